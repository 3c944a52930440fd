/* The annotated functions as one page, with no script and nothing to fetch. */
#include "base/path.h"
#include "cli/annotate/view.h"
#include "cli/output_file.h"

static const char page_head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width\">\n"
	"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
	"'unsafe-inline'\">\n"
	"<style>\n"
	":root { color-scheme: light dark; --dim: #667; --source: #176b3a; --jump: #7a3fb0;\n"
	"  --call: #0b57d0; --refused: #b3261e; --mark: #fff3b8; --rule: #ccd }\n"
	"@media (prefers-color-scheme: dark) { :root { --dim: #99a; --source: #7fd49b;\n"
	"  --jump: #cfa8f5; --call: #8ab4f8; --refused: #f2a39c; --mark: #453d14; --rule: #445 } "
	"}\n"
	"body { margin: 0; font: 13px/1.3 ui-monospace, monospace }\n"
	"nav { position: fixed; width: 14rem; height: 100vh; overflow: auto; background: Canvas;\n"
	"  border-right: 1px solid var(--rule) }\n"
	"nav a { display: block; padding: .2em 1em; overflow-wrap: anywhere }\n"
	"main { margin-left: 15rem; padding-bottom: 100vh; overflow-x: auto }\n"
	"main div { white-space: pre; scroll-margin-top: 30vh }\n"
	"h2 { margin: 2em 0 .5em; padding: .3em 0; border-bottom: 1px solid var(--rule) }\n"
	":target { background: var(--mark) }\n"
	".address, .arrow { color: var(--dim) }\n"
	".source { color: var(--source) }\n"
	".jump { color: var(--jump) }\n"
	".call, nav a { color: var(--call) }\n"
	".entry { font-weight: bold; background: var(--mark) }\n"
	".refused { color: var(--refused) }\n"
	"</style>\n";

static void write_text(FILE *stream, const char *text)
{
	for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
		if (strchr("&<>\"'", *at))
			fprintf(stream, "&#%d;", *at);
		else if ((*at < ' ' && *at != '\t') || *at == 0x7f)
			fprintf(stream, "\\x%02x", *at);
		else
			fputc(*at, stream);
	}
}

static void write_id(const struct pp_view_writer *writer, const struct pp_function_info *function,
		     const struct pp_instruction_info *insn)
{
	fprintf(writer->stream, "f%td", function - writer->first);
	if (insn)
		fprintf(writer->stream, "-%" PRIx64, insn->address - function->address);
}

static void write_span(const struct pp_view_writer *writer, const struct pp_span *span)
{
	static const char *const classes[PP_STYLE_COUNT] = {
		[PP_STYLE_ADDRESS] = "address", [PP_STYLE_ARROW] = "arrow",
		[PP_STYLE_SOURCE] = "source",	[PP_STYLE_JUMP] = "jump",
		[PP_STYLE_CALL] = "call",	[PP_STYLE_ENTRY] = "entry",
		[PP_STYLE_REFUSED] = "refused",
	};
	const char *tag = span->function ? "a" : "span";

	if (!classes[span->style]) {
		write_text(writer->stream, span->text);
		return;
	}
	fprintf(writer->stream, "<%s class=\"%s", tag, classes[span->style]);
	if (span->function) {
		fputs("\" href=\"#", writer->stream);
		write_id(writer, span->function, span->insn);
	}
	fputs("\">", writer->stream);
	write_text(writer->stream, span->text);
	fprintf(writer->stream, "</%s>", tag);
}

static void write_line(const struct pp_view_writer *writer, const struct pp_function_info *function,
		       const struct pp_instruction_info *insn, const struct pp_span *spans,
		       size_t count)
{
	bool is_title = spans[0].style == PP_STYLE_TITLE;
	const char *tag = is_title ? "h2" : "div";

	fprintf(writer->stream, "<%s", tag);
	if (is_title || insn) {
		fputs(" id=\"", writer->stream);
		write_id(writer, function, insn);
		fputc('"', writer->stream);
	}
	fputc('>', writer->stream);
	for (size_t i = 0; i < count; i++)
		write_span(writer, &spans[i]);
	fprintf(writer->stream, "</%s>\n", tag);
}

static const char *image_path(const struct pp_cli_session *session)
{
	PP_SIZED(pp_image_summary, image);

	pp_image_describe(session->image, &image);
	return image.path;
}

static int write_page(struct pp_cli_session *session, const char *source_dir, FILE *stream,
		      struct pp_error *err)
{
	const struct pp_view_writer writer = { .stream = stream,
					       .first = session->functions.items,
					       .write_line = write_line };

	fprintf(stream, "%s<title>", page_head);
	write_text(stream, session->patterns.items[0]);
	fputs(" in ", stream);
	write_text(stream, basename(image_path(session)));
	fputs("</title>\n<nav>\n", stream);
	PP_EACH(function, &session->functions) {
		PP_AUTO_TEXT struct pp_text name = { 0 };

		pp_cli_add_name(&name, function->symbol);
		if (pp_text_check(&name, err))
			return -1;
		fputs("<a href=\"#", stream);
		write_id(&writer, function, NULL);
		fputs("\">", stream);
		write_text(stream, pp_text_chars(&name));
		fputs("</a>\n", stream);
	}
	fputs("</nav>\n<main>\n", stream);
	if (pp_cli_write_view(session, source_dir, &writer, err))
		return -1;
	fputs("</main>\n</html>\n", stream);
	return 0;
}

int pp_cli_write_html(struct pp_cli_session *session, const char *source_dir, const char *path,
		      struct pp_error *err)
{
	PP_AUTO_FREE char *page = NULL;
	size_t size;
	FILE *stream;
	bool failed;

	if (pp_is_same_file(path, image_path(session)))
		return pp_fail(err, PP_USAGE, "--html would overwrite '%s', which is being read",
			       path);
	stream = open_memstream(&page, &size);
	if (!stream)
		return pp_fail_no_memory(err);
	if (write_page(session, source_dir, stream, err)) {
		fclose(stream);
		return -1;
	}
	failed = ferror(stream);
	if (fclose(stream) || failed)
		return pp_fail_no_memory(err);
	return pp_cli_save(path, page, size, err);
}
