#include "base/json.h"

#include <errno.h>

#include "base/text.h"
#include "base/text_file.h"

json_t *pp_json_text(const char *text)
{
	return text ? pp_json_sized_text(text, strlen(text)) : json_null();
}

json_t *pp_json_sized_text(const char *text, size_t size)
{
	PP_AUTO_TEXT struct pp_text ascii = { 0 };
	json_t *value = json_stringn(text, size);

	if (value)
		return value;
	for (const unsigned char *byte = (const unsigned char *)text; size--; byte++)
		pp_text_add(&ascii, *byte < 0x80 ? "%c" : "\\x%02x", *byte);
	return ascii.failed ? NULL : json_stringn(pp_text_chars(&ascii), ascii.length);
}

json_t *pp_json_hex(uint64_t value)
{
	return json_sprintf("0x%" PRIx64, value);
}

void pp_json_append(json_t **array, json_t *item)
{
	if (json_array_append_new(*array, item))
		json_decref(PP_TAKE(*array));
}

int pp_json_dump(json_t *document, char **out, struct pp_error *err)
{
	char *text = document ? json_dumps(document, JSON_ENSURE_ASCII) : NULL;

	json_decref(document);
	if (!text)
		return pp_fail_no_memory(err);
	*out = text;
	return 0;
}

int pp_json_read_file(const char *path, const char *what,
		      int (*read)(void *context, json_t *document), void *context,
		      struct pp_error *err)
{
	PP_AUTO_FREE char *text = NULL;
	json_error_t problem;

	if (pp_read_text_file(path, what, &text, err))
		return -1;

	/* An editor may have added a byte-order mark, which jansson does not take. */
	json_auto_t *document =
		json_loads(text + (pp_starts_with(text, "\xef\xbb\xbf") ? 3 : 0), 0, &problem);

	if (!document)
		pp_error_set(err, PP_CORRUPT, "line %d: %s", problem.line, problem.text);
	else if (json_integer_value(json_object_get(document, "schema")) != PP_JSON_SCHEMA)
		pp_error_set(err, PP_CORRUPT, "its schema is not %d", PP_JSON_SCHEMA);
	else if (!read(context, document))
		return 0;
	if (err->reason == PP_NO_MEMORY)
		return -1;
	return pp_fail(err, PP_CORRUPT, "%s is not %s: %s", path, what, err->message);
}

int pp_json_unpack(struct pp_error *err, json_t *value, const char *format, ...)
{
	json_error_t problem;
	va_list args;
	int status;

	va_start(args, format);
	status = json_vunpack_ex(value, &problem, 0, format, args);
	va_end(args);
	return status ? pp_fail(err, PP_CORRUPT, "%s", problem.text) : 0;
}

int pp_json_read_hex(json_t *object, const char *key, uint64_t *out, struct pp_error *err)
{
	const char *text;
	char *end;

	if (pp_json_unpack(err, object, "{s:s}", key, &text))
		return -1;
	errno = 0;
	*out = strtoull(text, &end, 16);
	if (!pp_starts_with(text, "0x") || *end || errno)
		return pp_fail(err, PP_CORRUPT, "'%s' is not a number in hex", key);
	return 0;
}

int pp_json_read_array(json_t *object, const char *key, json_t **out, struct pp_error *err)
{
	*out = json_object_get(object, key);
	return json_is_array(*out) ? 0 : pp_fail(err, PP_CORRUPT, "it has no array '%s'", key);
}
