#include <stdarg.h>

#include "cli/print.h"
#include "cli/progress.h"

/* The length in bytes of the C0 or UTF-8 C1 control at the start of a non-empty `text`, or 0. */
static size_t control_length(const char *text)
{
	const unsigned char *bytes = (const unsigned char *)text;

	if (bytes[0] == 0xc2 && bytes[1] >= 0x80 && bytes[1] < 0xa0)
		return 2;
	return (bytes[0] < ' ' && bytes[0] != '\t') || bytes[0] == 0x7f;
}

static void write_escaped(FILE *stream, const char *text, size_t length)
{
	size_t written = 0;

	pp_cli_progress_erase();
	for (size_t at = 0; at < length;) {
		size_t control = control_length(text + at);

		if (!control) {
			at++;
			continue;
		}
		fwrite(text + written, 1, at - written, stream);
		for (; control; control--)
			fprintf(stream, "\\x%02x", (unsigned char)text[at++]);
		written = at;
	}
	fwrite(text + written, 1, length - written, stream);
}

void pp_cli_write(FILE *stream, const char *text)
{
	write_escaped(stream, text, strlen(text));
}

bool pp_cli_is_printable(const char *text)
{
	for (; *text; text++)
		if (control_length(text))
			return false;
	return true;
}

/* A result with a line missing must not pass for a whole one, and callers have no way on. */
static char *format_or_exit(const char *format, va_list args)
{
	char *text;

	if (vasprintf(&text, format, args) < 0) {
		fputs("probeproof: out of memory [no-memory]\n", stderr);
		exit(PP_CLASS_ENVIRONMENT);
	}
	return text;
}

void pp_cli_line(FILE *stream, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = format_or_exit(format, args);
	va_end(args);
	write_escaped(stream, text, strlen(text));
	fputc('\n', stream);
	free(text);
}

/* Further lines are indented, so that none can pass for a message of its own. */
static void write_message(const char *label, const char *text, const char *code)
{
	size_t length = strcspn(text, "\n");

	pp_cli_progress_erase();
	fprintf(stderr, "probeproof: %s", label);
	write_escaped(stderr, text, length);
	if (code)
		fprintf(stderr, " [%s]", code);
	while (text[length] && text[length + 1]) {
		text += length + 1;
		length = strcspn(text, "\n");
		fputs("\n  ", stderr);
		write_escaped(stderr, text, length);
	}
	fputc('\n', stderr);
}

void pp_cli_warn_with(const char *code, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = format_or_exit(format, args);
	va_end(args);
	write_message("warning: ", text, code);
	free(text);
}

int pp_cli_json(FILE *stream, json_t *document, struct pp_error *err)
{
	PP_AUTO_FREE char *text = NULL;

	if (pp_json_dump(document, &text, err))
		return -1;
	pp_cli_progress_erase();
	fprintf(stream, "%s\n", text);
	return 0;
}

static int write_json_error(const struct pp_error *err)
{
	struct pp_error unused;

	return pp_cli_json(stderr,
			   json_pack("{s:i, s:{s:s, s:o}}", "schema", PP_JSON_SCHEMA, "error",
				     "reason", pp_reason_name(err->reason), "message",
				     pp_json_text(PP_CLI_MESSAGE(err))),
			   &unused);
}

int pp_cli_fail(const struct pp_error *err, bool json)
{
	if (!json || write_json_error(err))
		write_message("", PP_CLI_MESSAGE(err), pp_reason_name(err->reason));
	return (int)pp_reason_class(err->reason);
}

int pp_cli_flush(struct pp_error *err)
{
	pp_cli_progress_erase();
	if (fflush(stdout))
		return pp_fail_errno(err, "cannot write the output");
	return ferror(stdout) ? pp_fail(err, PP_IO, "cannot write the output") : 0;
}
