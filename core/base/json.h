/*
 * Conventions on top of jansson. Values are NULL when out of memory; json_pack's "o" and these
 * functions take NULL and pass it on, so only pp_json_dump needs a check.
 */
#ifndef PP_BASE_JSON_H
#define PP_BASE_JSON_H

#include <jansson.h>

#include "base/base.h"

enum {
	PP_JSON_SCHEMA = 1
};

/* JSON's null for NULL. In text that is not UTF-8, bytes above 127 are spelt \xNN. */
json_t *pp_json_text(const char *text);
/* The same for text that may hold NULs. */
json_t *pp_json_sized_text(const char *text, size_t size);
/* An address or offset: "0x7c8". */
json_t *pp_json_hex(uint64_t value);
/* Takes over `item`. On failure, frees the array and leaves NULL in its place. */
void pp_json_append(json_t **array, json_t *item);
/* Gives `document` as one line, which the caller frees, and frees the document. */
int pp_json_dump(json_t *document, char **out, struct pp_error *err);

/*
 * Hands the document in a file to `read`, if it has our schema. `what` names its kind in errors:
 * "a plan".
 */
int pp_json_read_file(const char *path, const char *what,
		      int (*read)(void *context, json_t *document), void *context,
		      struct pp_error *err);

/* These fail with PP_CORRUPT if a member is missing or has the wrong type. */
int pp_json_unpack(struct pp_error *err, json_t *value, const char *format, ...);
int pp_json_read_hex(json_t *object, const char *key, uint64_t *out, struct pp_error *err);
int pp_json_read_array(json_t *object, const char *key, json_t **out, struct pp_error *err);

#endif
