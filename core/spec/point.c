/* The places that specs and line ranges name. */
#include <limits.h>

#include "spec/parser.h"

static int parse_line(struct pp_parser *p, const char *what, int *out)
{
	uint64_t line;

	/* Leaves room to add a function's first line, or a count. */
	if (pp_parser_number(p, what, INT_MAX / 4, &line))
		return -1;
	*out = (int)line;
	return 0;
}

/* After the '@'. */
static int parse_file(struct pp_parser *p, const char **file)
{
	const char *start = p->at;

	if (*file)
		return pp_parser_fail(p, start - 1, "a source file was given already");
	if (pp_parser_skip_file(p))
		return -1;
	if (p->at == start)
		return pp_parser_fail(p, start, "expected a source file");
	return pp_parser_unescape(p, start, p->at, file);
}

/* FUNC or FILE; neither before an "@FILE". */
static int parse_subject(struct pp_parser *p, const char **function, const char **file)
{
	const char *start = p->at;

	if (pp_parser_skip_function(p))
		return -1;
	if (p->at == start && *start != '@')
		return pp_parser_fail(p, start, "expected a function or a source file");
	if (p->at == start)
		return 0;

	bool is_file =
		(pp_parser_at_break(p) || strchr(":;", *p->at)) && pp_is_source_name(start, p->at);

	return pp_parser_unescape(p, start, p->at, is_file ? file : function);
}

static int parse_module(struct pp_parser *p, struct pp_point *point)
{
	const char *end = p->at;

	while (pp_is_word(*end) || *end == '-')
		end++;
	if (end == p->at || *end != ':' ||
	    !(pp_is_letter(end[1]) || (end[1] && strchr("@*?[.\\\"'", end[1]))))
		return 0;
	if (pp_parser_copy(p, p->at, end, &point->module))
		return -1;
	p->at = end + 1;
	return 0;
}

/* Escapes are kept, since they also quote the characters of a glob. */
static int parse_pattern(struct pp_parser *p, struct pp_point *point)
{
	const char *start = p->at;

	while (!pp_parser_at_break(p))
		p->at += p->at[0] == '\\' && p->at[1] ? 2 : 1;
	if (p->at == start)
		return pp_parser_fail(p, start, "expected a pattern");
	return pp_parser_copy(p, start, p->at, &point->pattern);
}

/* :LINE, +OFFSET, ;PATTERN or %return, of which a point has at most one. */
static int parse_position(struct pp_parser *p, struct pp_point *point)
{
	const char *sign = p->at;
	bool placed = point->kind != PP_POINT_ENTRY || point->is_return;

	if (!strchr(":+;%", *sign))
		return pp_parser_fail(p, sign, "unexpected '%c'", *sign);
	if (placed)
		return pp_parser_fail(
			p, sign, "only one of :LINE, +OFFSET, ;PATTERN and %%return can be given");
	switch (*p->at++) {
	case ':':
		if (point->function && pp_parser_take(p, "*")) {
			point->kind = PP_POINT_LINE;
			point->every_line = true;
			return 0;
		}
		if (parse_line(p, "a line number", &point->line))
			return -1;
		if (!point->line && !point->function)
			return pp_parser_fail(p, sign + 1, "a file's lines count from 1");
		point->kind = point->line ? PP_POINT_LINE : PP_POINT_ENTRY;
		return 0;
	case '+':
		point->kind = PP_POINT_OFFSET;
		return pp_parser_number(p, "an offset", UINT32_MAX, &point->offset);
	case ';':
		point->kind = PP_POINT_PATTERN;
		return parse_pattern(p, point);
	default:
		if (!pp_parser_take(p, "return") || pp_is_word(*p->at))
			return pp_parser_fail(p, sign, "expected %%return");
		point->is_return = true;
		return 0;
	}
}

static int parse_address(struct pp_parser *p, struct pp_point *point)
{
	point->kind = PP_POINT_ADDRESS;
	if (pp_parser_number(p, "an address", UINT64_MAX, &point->address))
		return -1;
	point->is_return = pp_parser_take(p, "%return");
	if (!pp_parser_at_break(p))
		return pp_parser_fail(p, p->at, "only %%return can follow an address");
	return 0;
}

static bool at_marker(const struct pp_parser *p)
{
	const char *colon = p->at + strcspn(p->at, ":@;+\\" PP_SPACES);

	return *p->at == '%' || (pp_starts_with(p->at, "sdt_") && *colon == ':' && colon[1] &&
				 colon[1] != ':' && !pp_is_digit(colon[1]));
}

static int parse_marker_word(struct pp_parser *p, const char *what, const char **out)
{
	const char *start = p->at;

	p->at += strcspn(start, ":@%;+=" PP_SPACES);
	if (p->at == start)
		return pp_parser_fail(p, start, "expected the name of %s", what);
	return pp_parser_copy(p, start, p->at, out);
}

static int parse_marker(struct pp_parser *p, struct pp_point *point)
{
	point->kind = PP_POINT_USDT;
	pp_parser_take(p, "%");
	if (p->at[strcspn(p->at, ":@%;+=" PP_SPACES)] == ':') {
		pp_parser_take(p, "sdt_");
		if (parse_marker_word(p, "a provider", &point->provider))
			return -1;
		p->at++;
	}
	if (parse_marker_word(p, "a marker", &point->marker) ||
	    (pp_parser_take(p, "@") && parse_file(p, &point->file)))
		return -1;
	if (!pp_parser_at_break(p))
		return pp_parser_fail(p, p->at, "a marker takes no line, offset or %%return");
	return 0;
}

int pp_parse_point(struct pp_parser *p, struct pp_point *point)
{
	if (pp_starts_with(p->at, "0x") || pp_starts_with(p->at, "0X"))
		return parse_address(p, point);
	if (at_marker(p))
		return parse_marker(p, point);
	if (parse_module(p, point) || parse_subject(p, &point->function, &point->file))
		return -1;
	/* In any order, since --list prints the file last. */
	while (!pp_parser_at_break(p))
		if (pp_parser_take(p, "@") ? parse_file(p, &point->file) : parse_position(p, point))
			return -1;
	if (!point->function && point->kind != PP_POINT_LINE && point->kind != PP_POINT_PATTERN)
		return pp_parser_fail(p, p->at, "a source file needs :LINE or ;PATTERN");
	return 0;
}

/* After the ':'. */
static int parse_lines(struct pp_parser *p, struct pp_line_range *range)
{
	if (parse_line(p, "a line number", &range->first))
		return -1;

	const char *end = p->at + 1;

	if (pp_parser_take(p, "+")) {
		if (parse_line(p, "a count of lines", &range->last))
			return -1;
		range->last += range->first - 1;
	} else if (pp_parser_take(p, "-") && parse_line(p, "a line number", &range->last)) {
		return -1;
	}
	if (range->last < range->first)
		return pp_parser_fail(p, end, "the range ends before it starts");
	return 0;
}

int pp_line_range_parse(const char *text, struct pp_arena *arena, struct pp_line_range *out,
			struct pp_error *err)
{
	struct pp_line_range range = { .last = INT_MAX };
	struct pp_parser parser, *p = &parser;

	if (pp_parser_init(p, text, arena, err) || parse_subject(p, &range.function, &range.file) ||
	    (pp_parser_take(p, "@") && parse_file(p, &range.file)) ||
	    (pp_parser_take(p, ":") && parse_lines(p, &range)) ||
	    (pp_parser_take(p, "@") && parse_file(p, &range.file)))
		return -1;
	pp_parser_skip_space(p);
	if (*p->at)
		return pp_parser_fail(p, p->at,
				      "expected FUNC[@FILE] or FILE, then [:LINE[+COUNT|-LAST]]");
	*out = range;
	return 0;
}
