/* -L: source text, with a number on each line that can be probed. */
#include <limits.h>
#include <sys/param.h>

#include "cli/print.h"
#include "cli/probe/probe.h"

enum {
	/* Shown after the last numbered line of an open range, as perf does. */
	TRAILING_LINES = 3
};

struct listing {
	struct pp_line_list *lines;
	struct pp_line_list_info info;
	struct pp_source *source; /* NULL if it could not be read */
};

static void listing_fini(struct listing *listing)
{
	pp_line_list_free(listing->lines);
	pp_source_close(listing->source);
}

static const char *path_of(const struct listing *listing)
{
	return listing->source ? pp_source_path(listing->source) : listing->info.file;
}

/* NULL past the end of the source. */
static const char *text_of(const struct listing *listing, int64_t line)
{
	return listing->source ? pp_source_line(listing->source, line) : NULL;
}

/* Prints the lines from `first` to before `end`, as far as the source has them. */
static void print_unnumbered(const struct listing *listing, int64_t first, int64_t end)
{
	for (int64_t line = MAX(first, 1); line < end && text_of(listing, line); line++)
		pp_cli_line(stdout, "         %s", text_of(listing, line));
}

static int last_numbered(const struct listing *listing)
{
	size_t last = 0;

	while (pp_line_list_at(listing->lines, last + 1))
		last++;
	return pp_line_list_at(listing->lines, last);
}

static int64_t last_shown(const struct listing *listing)
{
	return listing->info.last == INT_MAX ? (int64_t)last_numbered(listing) + TRAILING_LINES
					     : (int64_t)listing->info.base + listing->info.last;
}

static void print_text(const struct listing *listing)
{
	const struct pp_line_list_info *info = &listing->info;
	int64_t base = info->base, next = base + info->first, line;

	/* Go records no declaration line for a function. */
	if (info->function && !next)
		next = pp_line_list_at(listing->lines, 0);
	if (info->function)
		pp_cli_line(stdout, "<%s@%s:%d>", info->function, path_of(listing), info->first);
	else
		pp_cli_line(stdout, "<%s:%d>", path_of(listing), info->first);
	for (size_t i = 0; (line = pp_line_list_at(listing->lines, i)); i++) {
		print_unnumbered(listing, next, line);
		pp_cli_line(stdout, "%7" PRId64 "  %s", line - base, text_of(listing, line) ?: "");
		next = line + 1;
	}
	print_unnumbered(listing, next, last_shown(listing) + 1);
}

static int print_json(const struct listing *listing, struct pp_error *err)
{
	json_t *lines = json_array();
	int line;

	for (size_t i = 0; (line = pp_line_list_at(listing->lines, i)); i++)
		pp_json_append(&lines, json_pack("{s:i, s:i, s:o}", "line", line, "number",
						 line - listing->info.base, "text",
						 pp_json_text(text_of(listing, line))));
	return pp_cli_json(stdout,
			   json_pack("{s:i, s:o, s:o, s:o}", "schema", PP_JSON_SCHEMA, "function",
				     pp_json_text(listing->info.function), "file",
				     pp_json_text(path_of(listing)), "lines", lines),
			   err);
}

/* The numbers are of use without the text, so a missing source only draws a warning. */
static int read_source(const struct pp_probe_options *options, struct listing *listing,
		       struct pp_error *err)
{
	if (pp_source_open_start(listing->info.file, listing->info.build_dir, options->source_dir,
				 (uint64_t)last_shown(listing), &listing->source, err)) {
		if (err->reason == PP_NO_MEMORY)
			return -1;
		if (!options->quiet)
			pp_cli_warn(err->reason, "%s", PP_CLI_MESSAGE(err));
	} else if (!text_of(listing, last_numbered(listing)) && !options->quiet) {
		pp_cli_warn(PP_OK, "%s is shorter than the file that was compiled",
			    path_of(listing));
	}
	return 0;
}

int pp_probe_show_lines(const struct pp_probe_options *options, const struct pp_probe_work *work,
			struct pp_error *err)
{
	PP_CLEANUP(listing_fini)
	struct listing listing = { .info.struct_size = sizeof(listing.info) };
	const struct pp_probe_operand *operand = &options->operands.items[0];
	struct pp_image *image;

	if (pp_session_image(work->session, operand->exec, operand->module, &image, err) ||
	    pp_list_lines_with_source(image, operand->text, options->source_dir, &listing.lines,
				      err))
		return -1;
	pp_line_list_describe(listing.lines, &listing.info);
	if (options->operands.count > 1 && !options->quiet)
		pp_cli_warn(PP_OK, "only the first -L is shown");
	if (read_source(options, &listing, err))
		return -1;
	if (options->json)
		return print_json(&listing, err);
	print_text(&listing);
	return 0;
}
