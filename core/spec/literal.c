/* Numbers, characters and strings, as C writes them. */
#include <errno.h>

#include "spec/parser.h"

int pp_parse_number_term(struct pp_parser *p, struct pp_term *out)
{
	const char *start = p->at;
	bool is_binary = pp_starts_with(start, "0b") && pp_is_digit(start[2]);
	char *end;

	errno = 0;
	out->kind = PP_TERM_NUMBER;
	out->number.value = strtoull(start + (is_binary ? 2 : 0), &end, is_binary ? 2 : 0);
	out->number.is_decimal = *start != '0';
	if (errno)
		return pp_parser_fail(p, start, "this number does not fit 64 bits");
	for (p->at = end; *p->at && strchr("uUlL", *p->at); p->at++) {
		out->number.is_unsigned |= *p->at == 'u' || *p->at == 'U';
		out->number.longs += *p->at == 'l' || *p->at == 'L';
	}
	if (*p->at == '.')
		return pp_parser_fail(p, start, "the kernel cannot compute with fractions");
	return pp_is_word(*p->at) ? pp_parser_fail(p, start, "expected a number") : 0;
}

static int parse_code(struct pp_parser *p, const char *digits, size_t most, int base, char *out)
{
	size_t length = strspn(p->at, digits);
	char number[4] = "";

	if (!length)
		return pp_parser_fail(p, p->at, "expected a character's code");
	length = length < most ? length : most;
	*out = (char)strtoul(memcpy(number, p->at, length), NULL, base);
	p->at += length;
	return 0;
}

static int parse_character(struct pp_parser *p, char *out)
{
	static const char letters[] = "abefnrtv\\'\"?", meanings[] = "\a\b\033\f\n\r\t\v\\'\"?";
	const char *letter;

	if (!pp_parser_take(p, "\\")) {
		*out = *p->at++;
		return 0;
	}
	if (pp_parser_take(p, "x"))
		return parse_code(p, "0123456789abcdefABCDEF", 2, 16, out);
	if (pp_is_digit(*p->at))
		return parse_code(p, "01234567", 3, 8, out);
	letter = *p->at ? strchr(letters, *p->at) : NULL;
	if (!letter)
		return pp_parser_fail(p, p->at - 1, "C has no such escape");
	p->at++;
	*out = meanings[letter - letters];
	return 0;
}

/* Longer text in single quotes is a variable's name. */
bool pp_parser_at_quoted_term(const struct pp_parser *p)
{
	const char *at = p->at;

	return p->in_brackets &&
	       (*at == '"' || (*at == '\'' && at[1] && (at[1] == '\\' || at[2] == '\'')));
}

int pp_parse_quoted_term(struct pp_parser *p, struct pp_term *out)
{
	const char *opened = p->at++;
	char *text = pp_arena_alloc(p->arena, strlen(opened)), *end = text;

	if (!text)
		return pp_fail_no_memory(p->err);
	while (*p->at != *opened) {
		if (!*p->at)
			return pp_parser_fail(p, opened, "this quote is never closed");
		if (parse_character(p, end++))
			return -1;
	}
	p->at++;
	if (*opened == '"') {
		out->kind = PP_TERM_STRING;
		out->string = text;
		return text + strlen(text) == end
			       ? 0
			       : pp_parser_fail(p, opened, "a string cannot hold a zero byte");
	}
	out->kind = PP_TERM_NUMBER;
	out->number.value = (uint8_t)*text;
	/* Whether a higher one is negative depends on the compiler's options. */
	if (end != text + 1 || out->number.value > INT8_MAX)
		return pp_parser_fail(p, opened, "expected one ASCII character");
	return 0;
}
