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
	{ "bytes", PP_CAST_BYTES },
	{ "path", PP_CAST_PATH },
	{ "errno", PP_CAST_ERRNO },
	{ "be", PP_CAST_BIG_ENDIAN },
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

/* After the 'b'. */
static int parse_bitfield(struct pp_parser *p, struct pp_cast *cast)
{
	const char *start = p->at;
	uint64_t count, offset;

	if (pp_parser_number(p, "a count of bits", 64, &count) || pp_parser_expect(p, "@") ||
	    pp_parser_number(p, "a bit offset", 63, &offset) || pp_parser_expect(p, "/") ||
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
		return cast->kind == PP_CAST_BIG_ENDIAN || (length == 1 && pp_is_digit(*p->at))
			       ? parse_width(p, &cast->size)
			       : 0;
	}
	return pp_parser_fail(
		p, p->at,
		"expected a type: u, s or x with an optional width, string, ustring, "
		"char, symbol, symstr, %%pd, %%pD, bWIDTH@OFFSET/CONTAINER, bytes, path, "
		"errno or be with a width");
}

/* After the '['. */
static int parse_count(struct pp_parser *p, struct pp_cast *cast)
{
	uint64_t elements;

	if (pp_parser_number(p, "a count of elements", MAX_ARRAY_ELEMENTS, &elements))
		return -1;
	if (!elements)
		return pp_parser_fail(p, p->at - 1, "an array needs at least one element");
	cast->elements = (unsigned)elements;
	return 0;
}

static int parse_length(struct pp_parser *p, struct pp_cast *cast)
{
	if (pp_parse_expression(p, &cast->length))
		return -1;
	if (cast->length->kind != PP_TERM_NUMBER)
		return 0;
	if (!cast->length->number.value)
		return pp_parser_fail(p, p->at - 1, "an array needs at least one element");
	if (cast->length->number.value <= MAX_ARRAY_ELEMENTS)
		cast->elements = (unsigned)cast->length->number.value;
	return 0;
}

static int parse_cast(struct pp_parser *p, struct pp_cast *cast)
{
	const char *start = p->at;

	if (parse_element_type(p, cast))
		return -1;

	bool has_length = cast->kind == PP_CAST_STRING || cast->kind == PP_CAST_USER_STRING ||
			  cast->kind == PP_CAST_BYTES;

	if ((has_length || cast->kind < PP_CAST_DENTRY_NAME) && pp_parser_take(p, "[") &&
	    ((has_length ? parse_length : parse_count)(p, cast) || pp_parser_expect(p, "]")))
		return -1;
	return pp_parser_copy(p, start, p->at, &cast->text);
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
	const char *name = argument->name;
	const struct pp_term *term;

	if (pp_parser_take_word(p, "$params")) {
		argument->kind = PP_ARGUMENT_PARAMS;
	} else if (pp_parser_take_word(p, "$vars")) {
		argument->kind = PP_ARGUMENT_VARS;
	} else if (pp_starts_raw_argument(p->at) &&
		   (pp_parser_at_word(p, "$comm") || !pp_parser_at_builtin(p))) {
		argument->kind = PP_ARGUMENT_RAW;
		skip_raw(p);
	} else if (pp_is_digit(*p->at)) {
		return pp_parser_fail(
			p, p->at,
			"expected a variable or a fetch argument; for a constant, write \\N");
	} else if (pp_parse_operand(p, &term)) {
		return -1;
	} else if (term->kind == PP_TERM_PATH && term->path.kind != PP_ARGUMENT_RAW) {
		*argument = term->path;
		argument->name = name;
	} else {
		argument->kind = PP_ARGUMENT_TERM;
		argument->term = term;
	}
	return 0;
}

int pp_parse_argument(struct pp_parser *p, struct pp_argument *argument)
{
	const char *start = p->at;
	/* A constant string or a comparison may hold '='. */
	const char *equals = start + strcspn(start, "=\\([" PP_SPACES);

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
		return pp_parser_fail(
			p, p->at, "expected a space before the next argument%s",
			strchr("+-*/%&|^<>", *p->at) ? "; arithmetic goes in parentheses" : "");
	if ((argument->kind == PP_ARGUMENT_PARAMS || argument->kind == PP_ARGUMENT_VARS) &&
	    (argument->name || argument->cast.text || argument->user))
		return pp_parser_fail(p, start, "%s takes no name, type or @user", argument->text);
	return 0;
}
