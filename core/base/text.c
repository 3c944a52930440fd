#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

enum {
	SHORT_TEXT_SIZE = 256
};

static bool reserve(struct pp_text *text, size_t more)
{
	if (text->length + more < text->capacity)
		return true;

	size_t capacity = 2 * (text->length + more) + 64;
	char *chars = realloc(text->chars, capacity);

	if (!chars)
		return false;
	text->chars = chars;
	text->capacity = capacity;
	return true;
}

void pp_text_add(struct pp_text *text, const char *format, ...)
{
	char first_try[SHORT_TEXT_SIZE];
	va_list args;

	va_start(args, format);
	int length = vsnprintf(first_try, sizeof(first_try), format, args);
	va_end(args);

	if (length < 0 || !reserve(text, (size_t)length)) {
		text->failed = true;
		return;
	}
	if ((size_t)length < sizeof(first_try)) {
		pp_text_add_bytes(text, first_try, (size_t)length);
		return;
	}
	va_start(args, format);
	vsnprintf(text->chars + text->length, (size_t)length + 1, format, args);
	va_end(args);
	text->length += (size_t)length;
}

void pp_text_add_bytes(struct pp_text *text, const void *bytes, size_t size)
{
	if (!reserve(text, size)) {
		text->failed = true;
		return;
	}
	if (size)
		memcpy(text->chars + text->length, bytes, size);
	text->length += size;
	text->chars[text->length] = '\0';
}

void pp_text_add_hex(struct pp_text *text, const void *bytes, size_t size)
{
	static const char digits[] = "0123456789abcdef";

	for (const uint8_t *byte = bytes; size--; byte++)
		pp_text_add_bytes(text, (char[]){ digits[*byte >> 4], digits[*byte & 15] }, 2);
}

const char *pp_text_chars(const struct pp_text *text)
{
	return text->chars ? text->chars : "";
}

int pp_text_check(const struct pp_text *text, struct pp_error *err)
{
	return text->failed ? pp_fail_no_memory(err) : 0;
}

void pp_text_fini(struct pp_text *text)
{
	free(text->chars);
	*text = (struct pp_text){ 0 };
}
