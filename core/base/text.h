/* A growing string. A zeroed one is empty; a failed append is remembered for pp_text_check. */
#ifndef PP_TEXT_H
#define PP_TEXT_H

#include "base/base.h"

struct pp_text {
	char *chars;
	size_t length, capacity;
	bool failed;
};

/* For a local: `PP_AUTO_TEXT struct pp_text line = { 0 };` */
#define PP_AUTO_TEXT PP_CLEANUP(pp_text_fini)

void pp_text_add(struct pp_text *text, const char *format, ...) PP_PRINTF(2, 3);
void pp_text_add_bytes(struct pp_text *text, const void *bytes, size_t size);
/* Two digits for each byte. */
void pp_text_add_hex(struct pp_text *text, const void *bytes, size_t size);
/* Never NULL. */
const char *pp_text_chars(const struct pp_text *text);
int pp_text_check(const struct pp_text *text, struct pp_error *err);
void pp_text_fini(struct pp_text *text);

#endif
