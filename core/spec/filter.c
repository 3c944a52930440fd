#include <fnmatch.h>

#include "spec/filter.h"
#include "spec/parser.h"

enum {
	MAX_NESTING = 64
};

/* A glob, or a list of operands of which all or any must match. */
struct pp_filter {
	const char *glob;
	struct pp_filter *operands, *next;
	bool needs_all, negated;
};

static int parse_list(struct pp_parser *p, bool needs_all, unsigned depth, struct pp_filter *out);

static int parse_glob(struct pp_parser *p, struct pp_filter *out)
{
	const char *start = p->at, *end = start;

	while (*p->at && !strchr("&|!()", *p->at)) {
		bool is_space = pp_is_space(*p->at);

		p->at += (p->at[0] == '\\' && p->at[1]) || pp_starts_with(p->at, "[!") ? 2 : 1;
		if (!is_space)
			end = p->at;
	}
	if (end == start)
		return pp_parser_fail(p, start, "expected a name or a glob");
	return pp_parser_copy(p, start, end, &out->glob);
}

static int parse_operand(struct pp_parser *p, unsigned depth, struct pp_filter *out)
{
	for (pp_parser_skip_space(p); pp_parser_take(p, "!"); pp_parser_skip_space(p))
		out->negated = !out->negated;

	const char *opened = p->at;

	if (!pp_parser_take(p, "("))
		return parse_glob(p, out);
	if (depth == MAX_NESTING)
		return pp_parser_fail(p, opened, "more than %d nested parentheses", MAX_NESTING);
	if (parse_list(p, false, depth + 1, out))
		return -1;
	if (!pp_parser_take(p, ")"))
		return pp_parser_fail(p, opened, "this '(' is never closed");
	pp_parser_skip_space(p);
	return 0;
}

static int parse_list(struct pp_parser *p, bool needs_all, unsigned depth, struct pp_filter *out)
{
	out->needs_all = needs_all;
	do {
		struct pp_filter *operand = pp_arena_alloc(p->arena, sizeof(*operand));

		if (!operand)
			return pp_fail_no_memory(p->err);
		operand->next = out->operands;
		out->operands = operand;
		if (needs_all ? parse_operand(p, depth, operand)
			      : parse_list(p, true, depth, operand))
			return -1;
	} while (pp_parser_take(p, needs_all ? "&" : "|"));
	return 0;
}

int pp_filter_parse(const char *text, struct pp_arena *arena, const struct pp_filter **out,
		    struct pp_error *err)
{
	struct pp_filter *filter = pp_arena_alloc(arena, sizeof(*filter));
	struct pp_parser p;

	if (!filter)
		return pp_fail_no_memory(err);
	if (pp_parser_init(&p, text, arena, err) || parse_list(&p, false, 0, filter))
		return -1;
	if (*p.at)
		return pp_parser_fail(&p, p.at, "expected '&' or '|'; a backslash escapes '%c'",
				      *p.at);
	*out = filter;
	return 0;
}

bool pp_filter_matches_either(const struct pp_filter *filter, const char *name, const char *other)
{
	if (filter->glob)
		return (!fnmatch(filter->glob, name, 0) ||
			(other && !fnmatch(filter->glob, other, 0))) != filter->negated;
	for (const struct pp_filter *operand = filter->operands; operand; operand = operand->next)
		if (pp_filter_matches_either(operand, name, other) != filter->needs_all)
			return filter->needs_all == filter->negated;
	return filter->needs_all != filter->negated;
}

bool pp_filter_matches(const struct pp_filter *filter, const char *name)
{
	return pp_filter_matches_either(filter, name, NULL);
}
