/* Reading a kernel's text files, such as the tracefs README, live or from a saved copy. */
#ifndef PP_BASE_TEXT_FILE_H
#define PP_BASE_TEXT_FILE_H

#include "base/base.h"

/* The whole file, which the caller frees. `what` names its kind in errors: "a tracefs README". */
int pp_read_text_file(const char *path, const char *what, char **out, struct pp_error *err);

/*
 * Recognises a compressed or UTF-16 file by its first bytes, and returns advice on converting it.
 * NULL for any other file.
 */
const char *pp_text_file_mistake(const void *start, size_t size);

/* Cuts text into lines, in place. Start with `rest` at the text and `number` zero. */
struct pp_line_reader {
	char *rest;
	size_t number; /* of the line last given, from 1 */
};

/* The next line that is not blank, without white space around it; NULL at the end. */
char *pp_next_line(struct pp_line_reader *reader);

#endif
