/* The text files in which a kernel describes itself, live or as users save them. */
#ifndef PP_BASE_TEXT_FILE_H
#define PP_BASE_TEXT_FILE_H

#include "base/base.h"

/* The whole file, which the caller frees. `what` names its kind in errors: "a tracefs README". */
int pp_read_text_file(const char *path, const char *what, char **out, struct pp_error *err);

/*
 * For a file that starts with these bytes and is not the text that it should be: what it is, and
 * how to get that text. NULL if nothing is known.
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
