/* NAME, and then .MEMBER, ->MEMBER and [NUMBER]: all that perf takes of C. */
#include "spec/parser.h"

/* Past the template arguments at `at`, which may be none; NULL if they are never closed. */
static const char *skip_template_arguments(const char *at)
{
	size_t depth = 0;

	while (depth || *at == '<') {
		if (!*at)
			return NULL;
		depth += *at == '<';
		depth -= *at++ == '>';
	}
	return at;
}

/* Where operators may come, '/' divides, and '<' compares unless a '::' follows its '>'. */
static int skip_name_part(struct pp_parser *p)
{
	const char *part = p->at, *end;

	/* A Go package goes by its import path. */
	while (pp_is_word(*p->at) || *p->at == '$' ||
	       (*p->at == '/' && p->at > part && !p->in_brackets))
		p->at++;
	if (p->at == part)
		return 0;
	end = skip_template_arguments(p->at);
	if (!end && !p->in_brackets)
		return pp_parser_fail(p, p->at, "this '<' is never closed");
	if (end && (!p->in_brackets || pp_starts_with(end, "::")))
		p->at = end;
	return 0;
}

int pp_parse_name(struct pp_parser *p, const char *what, const char **out)
{
	const char *start = p->at;

	do {
		const char *part = p->at;

		if (skip_name_part(p))
			return -1;
		if (p->at == part && (part > start || !pp_starts_with(part, "::")))
			return pp_parser_fail(p, part, "expected the name of %s", what);
	} while (pp_parser_take(p, "::"));
	return pp_parser_copy(p, start, p->at, out);
}

static bool at_constant_index(const char *at)
{
	if (*at++ != '[')
		return false;
	at += *at == '-';
	return pp_is_digit(*at) && at[strspn(at, "0123456789abcdefABCDEFxX")] == ']';
}

static int parse_accessor(struct pp_parser *p, struct pp_accessor *out)
{
	uint64_t index;

	if (!pp_parser_take(p, "[")) {
		out->kind = pp_parser_take(p, "->") ? PP_ACCESS_ARROW : PP_ACCESS_DOT;
		p->at += out->kind == PP_ACCESS_DOT;
		if (p->in_brackets)
			pp_parser_skip_space(p);
		return pp_parse_name(p, "a member", &out->member);
	}

	bool negative = pp_parser_take(p, "-");

	if (pp_parser_number(p, "a constant index", INT32_MAX, &index))
		return -1;
	out->kind = PP_ACCESS_INDEX;
	out->index = negative ? -(int64_t)index : (int64_t)index;
	return pp_parser_expect(p, "]");
}

int pp_parse_accessors(struct pp_parser *p, const struct pp_accessor *first,
		       struct pp_argument *out)
{
	struct pp_accessor accessors[PP_MAX_ACCESSORS] = { 0 }, *kept;
	size_t count = 0;

	if (first)
		accessors[count++] = *first;
	while (*p->at == '.' || pp_starts_with(p->at, "->") || at_constant_index(p->at)) {
		if (count == PP_COUNT(accessors))
			return pp_parser_fail(p, p->at, "more than %d members and indexes in a row",
					      PP_MAX_ACCESSORS);
		if (parse_accessor(p, &accessors[count++]))
			return -1;
	}
	if (!count)
		return 0;
	kept = pp_arena_alloc(p->arena, count * sizeof(*kept));
	if (!kept)
		return pp_fail_no_memory(p->err);
	out->accessors = memcpy(kept, accessors, count * sizeof(*kept));
	out->accessor_count = count;
	return 0;
}

int pp_parse_path(struct pp_parser *p, struct pp_argument *out)
{
	const char *start = p->at;

	out->kind = PP_ARGUMENT_VARIABLE;
	if (pp_parser_take_word(p, "$retval")) {
		out->kind = PP_ARGUMENT_RETVAL;
	} else if (pp_parser_take_word(p, "$current")) {
		out->variable = "$current";
	} else if (pp_is_letter(*p->at) || pp_starts_with(p->at, "::")) {
		if (pp_parse_name(p, "a variable", &out->variable))
			return -1;
	} else if (pp_is_quote(*p->at) && pp_is_letter(p->at[1])) {
		if (pp_parser_skip_quoted(p) || pp_parser_unescape(p, start, p->at, &out->variable))
			return -1;
	} else {
		return pp_parser_fail(p, p->at, "expected a %s",
				      p->in_brackets ? "value" : "variable or a fetch argument");
	}
	return pp_parse_accessors(p, NULL, out) ?: pp_parser_copy(p, start, p->at, &out->text);
}
