/* [NAME=]VALUE[:TYPE][@user] */
#include "spec/parser.h"

enum {
	MAX_ARRAY_ELEMENTS = 64 /* the kernel's limit */
};

static const struct {
	const char *name;
	int kind;
} named_casts[] = {
	{ "string", PP_CAST_STRING },
	{ "ustring", PP_CAST_USER_STRING },
	{ "char", PP_CAST_CHAR },
	{ "symbol", PP_CAST_SYMBOL },
	{ "symstr", PP_CAST_SYMBOL_STRING },
	{ "%pd", PP_CAST_DENTRY_NAME },
	{ "%pD", PP_CAST_FILE_NAME },
	{ "s", PP_CAST_SIGNED },
	{ "u", PP_CAST_UNSIGNED },
	{ "x", PP_CAST_HEX },
};

static int parse_width(struct pp_parser *p, unsigned *bytes)
{
	const char *start = p->at;
	uint64_t bits;

	if (pp_parser_number(p, "a width", UINT64_MAX, &bits))
		return -1;
	if (bits != 8 && bits != 16 && bits != 32 && bits != 64)
		return pp_parser_fail(p, start, "the width must be 8, 16, 32 or 64");
	*bytes = (unsigned)bits / 8;
	return 0;
}

static int expect(struct pp_parser *p, const char *token)
{
	return pp_parser_take(p, token) ? 0 : pp_parser_fail(p, p->at, "expected '%s'", token);
}

/* After the 'b'. */
static int parse_bitfield(struct pp_parser *p, struct pp_cast *cast)
{
	const char *start = p->at;
	uint64_t count, offset;

	if (pp_parser_number(p, "a count of bits", 64, &count) || expect(p, "@") ||
	    pp_parser_number(p, "a bit offset", 63, &offset) || expect(p, "/") ||
	    parse_width(p, &cast->size))
		return -1;
	if (!count || count + offset > cast->size * 8)
		return pp_parser_fail(p, start,
				      "a bitfield needs at least one bit, all in its container");
	cast->kind = PP_CAST_BITFIELD;
	cast->bit_count = (unsigned)count;
	cast->bit_offset = (unsigned)offset;
	return 0;
}

static int parse_element_type(struct pp_parser *p, struct pp_cast *cast)
{
	size_t length;

	if (p->at[0] == 'b' && pp_is_digit(p->at[1])) {
		p->at++;
		return parse_bitfield(p, cast);
	}
	length = *p->at == '%';
	while (pp_is_letter(p->at[length]))
		length++;
	for (size_t i = 0; i < PP_COUNT(named_casts); i++) {
		if (strlen(named_casts[i].name) != length ||
		    !pp_parser_take(p, named_casts[i].name))
			continue;
		cast->kind = named_casts[i].kind;
		return length == 1 && pp_is_digit(*p->at) ? parse_width(p, &cast->size) : 0;
	}
	return pp_parser_fail(p, p->at,
			      "expected a type: u, s or x with an optional width, string, ustring, "
			      "char, symbol, symstr, %%pd, %%pD or bWIDTH@OFFSET/CONTAINER");
}

static int parse_cast(struct pp_parser *p, struct pp_cast *cast)
{
	const char *start = p->at;
	uint64_t elements;

	if (parse_element_type(p, cast))
		return -1;
	if (*start != '%' && pp_parser_take(p, "[")) {
		if (pp_parser_number(p, "a count of elements", MAX_ARRAY_ELEMENTS, &elements))
			return -1;
		if (!elements)
			return pp_parser_fail(p, p->at - 1, "an array needs at least one element");
		cast->elements = (unsigned)elements;
		if (expect(p, "]"))
			return -1;
	}
	return pp_parser_copy(p, start, p->at, &cast->text);
}

static int skip_template_arguments(struct pp_parser *p)
{
	const char *opened = p->at;
	size_t depth = 0;

	while (depth || *p->at == '<') {
		if (!*p->at)
			return pp_parser_fail(p, opened, "this '<' is never closed");
		depth += *p->at == '<';
		depth -= *p->at++ == '>';
	}
	return 0;
}

/* A variable's or member's name, which may be qualified. */
static int parse_name(struct pp_parser *p, const char *what, const char **out)
{
	const char *start = p->at;

	do {
		const char *part = p->at;

		/* A Go package goes by its import path. */
		while (pp_is_word(*p->at) || *p->at == '$' || (*p->at == '/' && p->at > part))
			p->at++;
		if (p->at > part && skip_template_arguments(p))
			return -1;
		if (p->at == part && (part > start || !pp_starts_with(part, "::")))
			return pp_parser_fail(p, part, "expected the name of %s", what);
	} while (pp_parser_take(p, "::"));
	return pp_parser_copy(p, start, p->at, out);
}

static int parse_accessor(struct pp_parser *p, struct pp_accessor *out)
{
	uint64_t index;

	if (!pp_parser_take(p, "[")) {
		out->kind = pp_parser_take(p, ".") ? PP_ACCESS_DOT : PP_ACCESS_ARROW;
		if (out->kind == PP_ACCESS_ARROW && expect(p, "->"))
			return -1;
		return parse_name(p, "a member", &out->member);
	}

	bool negative = pp_parser_take(p, "-");

	if (pp_parser_number(p, "a constant index", INT32_MAX, &index))
		return -1;
	out->kind = PP_ACCESS_INDEX;
	out->index = negative ? -(int64_t)index : (int64_t)index;
	return expect(p, "]");
}

static int parse_accessors(struct pp_parser *p, struct pp_argument *argument)
{
	struct pp_accessor accessors[PP_MAX_ACCESSORS] = { 0 }, *kept;
	size_t count = 0;

	while (*p->at && strchr("-.[", *p->at)) {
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
	argument->accessors = memcpy(kept, accessors, count * sizeof(*kept));
	argument->accessor_count = count;
	return 0;
}

static bool take_word(struct pp_parser *p, const char *word)
{
	return pp_starts_with(p->at, word) && !pp_is_word(p->at[strlen(word)]) &&
	       pp_parser_take(p, word);
}

static void skip_raw(struct pp_parser *p)
{
	const size_t suffix = strlen("@user");
	size_t length = strcspn(p->at, ":" PP_SPACES);

	if (length > suffix && pp_starts_with(p->at + length - suffix, "@user"))
		length -= suffix;
	p->at += length;
}

static int parse_value(struct pp_parser *p, struct pp_argument *argument)
{
	if (take_word(p, "$params")) {
		argument->kind = PP_ARGUMENT_PARAMS;
	} else if (take_word(p, "$vars")) {
		argument->kind = PP_ARGUMENT_VARS;
	} else if (take_word(p, "$retval")) {
		argument->kind = PP_ARGUMENT_RETVAL;
		return parse_accessors(p, argument);
	} else if (take_word(p, "$current")) {
		argument->kind = PP_ARGUMENT_VARIABLE;
		argument->variable = "$current";
		return parse_accessors(p, argument);
	} else if (pp_starts_raw_argument(p->at)) {
		argument->kind = PP_ARGUMENT_RAW;
		skip_raw(p);
	} else if (pp_is_letter(*p->at) || pp_starts_with(p->at, "::")) {
		argument->kind = PP_ARGUMENT_VARIABLE;
		if (parse_name(p, "a variable", &argument->variable))
			return -1;
		return parse_accessors(p, argument);
	} else if (pp_is_quote(*p->at) && pp_is_letter(p->at[1])) {
		const char *start = p->at;

		argument->kind = PP_ARGUMENT_VARIABLE;
		if (pp_parser_skip_quoted(p) ||
		    pp_parser_unescape(p, start, p->at, &argument->variable))
			return -1;
		return parse_accessors(p, argument);
	} else {
		return pp_parser_fail(p, p->at, "expected a variable or a fetch argument%s",
				      *p->at == '*'	    ? "; for *p, write p[0]"
				      : pp_is_digit(*p->at) ? "; for a constant, write \\N"
							    : "");
	}
	return 0;
}

int pp_parse_argument(struct pp_parser *p, struct pp_argument *argument)
{
	const char *start = p->at;
	/* A constant string may hold '='. */
	const char *equals = start + strcspn(start, "=\\" PP_SPACES);

	if (*equals == '=') {
		if (pp_parser_identifier(p, "an argument", start, equals, &argument->name))
			return -1;
		p->at = equals + 1;
	}

	const char *value = p->at;

	if (parse_value(p, argument) || pp_parser_copy(p, value, p->at, &argument->text))
		return -1;
	argument->user = pp_parser_take(p, "@user");
	if (pp_parser_take(p, ":") && parse_cast(p, &argument->cast))
		return -1;
	argument->user = argument->user || pp_parser_take(p, "@user");
	if (!pp_parser_at_break(p))
		return pp_parser_fail(p, p->at, "expected a space before the next argument");
	if ((argument->kind == PP_ARGUMENT_PARAMS || argument->kind == PP_ARGUMENT_VARS) &&
	    (argument->name || argument->cast.text || argument->user))
		return pp_parser_fail(p, start, "%s takes no name, type or @user", argument->text);
	return 0;
}
