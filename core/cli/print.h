/*
 * Printing. Names, paths and source lines come from files that others made, so control characters
 * are shown as \xNN. Write errors are found once, by the flush that main() does.
 */
#ifndef PP_CLI_PRINT_H
#define PP_CLI_PRINT_H

#include <stdio.h>

#include "base/json.h"
#include "cli/hints.h"

/* Writes one line and ends it. Of control characters, only tabs pass. */
void pp_cli_line(FILE *stream, const char *format, ...) PP_PRINTF(2, 3);
/* Part of a line, escaped in the same way. */
void pp_cli_write(FILE *stream, const char *text);
/* Whether pp_cli_line would write `text` as it stands. */
bool pp_cli_is_printable(const char *text);

/* "probeproof: warning: TEXT [reason]" on stderr. PP_OK leaves the reason out. */
#define pp_cli_warn(reason, ...) \
	pp_cli_warn_with((reason) == PP_OK ? NULL : pp_reason_name(reason), __VA_ARGS__)
/* The same with any code, such as a caution's. */
void pp_cli_warn_with(const char *code, const char *format, ...) PP_PRINTF(2, 3);
/* Writes the error to stderr, as text or as one line of JSON, and returns its exit code. */
int pp_cli_fail(const struct pp_error *err, bool json);

/* Writes `document` as one line, and frees it. */
int pp_cli_json(FILE *stream, json_t *document, struct pp_error *err);

int pp_cli_flush(struct pp_error *err);

#endif
