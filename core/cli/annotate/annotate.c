/* probeproof annotate: source, instructions, jumps, calls and probe points together. */
#include <unistd.h>

#include "cli/annotate/view.h"
#include "cli/commands.h"
#include "cli/print.h"

static const char help[] =
	"Usage: probeproof annotate (-x BIN | -k VMLINUX | -m MODULE) [OPTION]... FUNC...\n\n"
	"Shows a function's source and instructions, with its jumps and calls, the place of its\n"
	"entry probe, and the instructions that take no probe.\n\n" PP_CLI_CALLS_HELP
	"  -s, --source DIR           Where the source files are\n"
	"      --depth N              Show N levels of functions: 2 adds the callees\n"
	"      --html FILE            Write a page in which each call links to its callee\n\n"
	"Example:\n"
	"  probeproof annotate -x ./prog --html parse.html parse";

enum {
	/* Without --depth, a page has the callees, and then further ones up to this many. */
	PAGE_FUNCTIONS = 32
};

static void write_spans(FILE *stream, const struct pp_span *spans, size_t count, bool coloured)
{
	static const char *const colours[PP_STYLE_COUNT] = {
		[PP_STYLE_TITLE] = "1",	   [PP_STYLE_ADDRESS] = "2",  [PP_STYLE_ARROW] = "35",
		[PP_STYLE_SOURCE] = "32",  [PP_STYLE_JUMP] = "35",    [PP_STYLE_CALL] = "36",
		[PP_STYLE_ENTRY] = "1;33", [PP_STYLE_REFUSED] = "31",
	};

	for (size_t i = 0; i < count; i++) {
		const char *colour = coloured ? colours[spans[i].style] : NULL;

		if (colour)
			fprintf(stream, "\033[%sm", colour);
		pp_cli_write(stream, spans[i].text);
		if (colour)
			fputs("\033[0m", stream);
	}
	fputc('\n', stream);
}

static void write_line(const struct pp_view_writer *writer, const struct pp_function_info *function,
		       const struct pp_instruction_info *insn, const struct pp_span *spans,
		       size_t count)
{
	(void)insn;
	if (spans[0].style == PP_STYLE_TITLE && function != writer->first)
		fputc('\n', writer->stream);
	write_spans(writer->stream, spans, count, writer->coloured);
}

static bool wants_colour(void)
{
	const char *refused = getenv("NO_COLOR"), *terminal = getenv("TERM");

	return isatty(STDOUT_FILENO) && !(refused && *refused) &&
	       !(terminal && strcmp(terminal, "dumb") == 0);
}

static int run(int argc, char **argv, struct pp_error *err)
{
	enum {
		HTML = PP_OPTION_AFTER_CALLS
	};
	static const struct option names[] = { PP_CLI_CALLS_NAMES,
					       { "source", required_argument, NULL, 's' },
					       { "html", required_argument, NULL, HTML },
					       { 0 } };
	struct pp_cli_options options = {
		.argc = argc, .argv = argv, .letters = PP_CLI_INPUT_LETTERS "hs:", .names = names
	};
	PP_CLEANUP(pp_cli_session_fini) struct pp_cli_session session = { 0 };
	const char *source_dir = NULL, *page = NULL;

	for (int option; (option = pp_cli_next_option(&options, err)) != PP_OPTION_END;) {
		if (option == 's')
			source_dir = options.value;
		else if (option == HTML)
			page = options.value;
		else if (pp_cli_session_take(&session, option, options.value, err))
			return -1;
	}
	if (session.help) {
		puts(help);
		return 0;
	}
	if (pp_cli_session_open(&session, page ? PAGE_FUNCTIONS : 0, err))
		return -1;

	const struct pp_view_writer terminal = { .stream = stdout,
						 .first = session.functions.items,
						 .write_line = write_line,
						 .coloured = wants_colour() };

	return page ? pp_cli_write_html(&session, source_dir, page, err)
		    : pp_cli_write_view(&session, source_dir, &terminal, err);
}

int pp_cli_annotate(int argc, char **argv)
{
	struct pp_error err;

	return run(argc, argv, &err) ? pp_cli_fail(&err, false) : 0;
}
