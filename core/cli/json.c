#include "cli/json.h"
#include "base/text.h"

json_t *pp_cli_json_text(const char *text)
{
	PP_AUTO_TEXT struct pp_text ascii = { 0 };
	json_t *value = text ? json_string(text) : json_null();

	if (value || !text)
		return value;
	for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
		pp_text_add(&ascii, *byte < 0x80 ? "%c" : "\\x%02x", *byte);
	return ascii.failed ? NULL : json_string(pp_text_chars(&ascii));
}

json_t *pp_cli_json_hex(uint64_t value)
{
	return json_sprintf("0x%" PRIx64, value);
}

void pp_cli_json_append(json_t **array, json_t *item)
{
	if (json_array_append_new(*array, item))
		json_decref(PP_TAKE(*array));
}

int pp_cli_json_write(FILE *stream, json_t *document, struct pp_error *err)
{
	PP_AUTO_FREE char *text = document ? json_dumps(document, JSON_ENSURE_ASCII) : NULL;

	json_decref(document);
	if (!text)
		return pp_fail_no_memory(err);
	fprintf(stream, "%s\n", text);
	return 0;
}
