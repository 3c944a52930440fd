/*
 * JSON output. Values are NULL when out of memory; json_pack's "o" and these functions take NULL
 * and pass it on, so only pp_cli_json_write needs a check.
 */
#ifndef PP_CLI_JSON_H
#define PP_CLI_JSON_H

#include <jansson.h>
#include <stdio.h>

#include "base/base.h"

enum {
	PP_JSON_SCHEMA = 1
};

/* JSON's null for NULL. In text that is not UTF-8, bytes above 127 are spelt \xNN. */
json_t *pp_cli_json_text(const char *text);
/* An address or offset: "0x7c8". */
json_t *pp_cli_json_hex(uint64_t value);
/* Takes over `item`. On failure, frees the array and leaves NULL in its place. */
void pp_cli_json_append(json_t **array, json_t *item);
/* Writes `document` as one line, and frees it. */
int pp_cli_json_write(FILE *stream, json_t *document, struct pp_error *err);

#endif
