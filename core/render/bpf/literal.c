#include "render/bpf/literal.h"

/* '?' could start a trigraph. */
static const char escaped[] = "\"\\?\a\b\f\n\r\t\v", letters[] = "\"\\?abfnrtv";

/* The length of a UTF-8 character that has a universal name in C; else 0. */
static size_t read_universal(const unsigned char *at, uint32_t *code)
{
	static const uint32_t lowest[] = { [2] = 0xa0, [3] = 0x800, [4] = 0x10000 };
	size_t length = *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : 2;

	if (*at < 0xc0 || *at >= 0xf8)
		return 0;
	*code = *at & (0x7f >> length);
	for (size_t i = 1; i < length; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (at[i] & 0x3f);
	}

	bool is_surrogate = *code >= 0xd800 && *code < 0xe000;

	return *code >= lowest[length] && *code <= 0x10ffff && !is_surrogate ? length : 0;
}

/* Returns whether it needed no numeric escape. */
static bool add_characters(struct pp_text *out, const char *text)
{
	bool is_symbolic = true;

	for (const unsigned char *at = (const unsigned char *)text; *at;) {
		const char *special = strchr(escaped, *at);
		uint32_t code;
		size_t length = read_universal(at, &code);

		if (length) {
			pp_text_add(out, "\\U%08" PRIx32, code);
		} else if (special) {
			pp_text_add(out, "\\%c", letters[special - escaped]);
		} else if (*at >= ' ' && *at <= '~') {
			pp_text_add(out, "%c", *at);
		} else {
			/* In octal, since a hexadecimal escape has no end. */
			pp_text_add(out, "\\%03o", *at);
			is_symbolic = false;
		}
		at += length ?: 1;
	}
	return is_symbolic;
}

void pp_add_c_literal(struct pp_text *out, const char *text)
{
	pp_text_add(out, "\"");
	add_characters(out, text);
	pp_text_add(out, "\"");
}

bool pp_c_literal_suits_attribute(const char *text)
{
	PP_AUTO_TEXT struct pp_text discarded = { 0 };

	return add_characters(&discarded, text);
}
