/* -L: source text, with a number on each line that can be probed. */
#include <limits.h>
#include <sys/param.h>

#include "cli/json.h"
#include "cli/print.h"
#include "cli/probe/probe.h"
#include "image/debug/source.h"

enum {
	/* Shown after the last numbered line of an open range, as perf does. */
	TRAILING_LINES = 3
};

struct listing {
	struct pp_line_range range;
	struct pp_probeable_lines found;
	struct pp_source source; /* its path is NULL if it could not be read */
	struct pp_arena arena;
};

static void listing_fini(struct listing *listing)
{
	pp_vec_fini(&listing->found.lines);
	pp_source_fini(&listing->source);
	pp_arena_fini(&listing->arena);
}

static const char *path_of(const struct listing *listing)
{
	return listing->source.path ? listing->source.path : listing->found.file;
}

/* NULL past the end of the source. */
static const char *text_of(const struct listing *listing, int64_t line)
{
	const struct pp_strings *lines = &listing->source.lines;

	return line >= 1 && (uint64_t)line <= lines->count ? lines->items[line - 1] : NULL;
}

static int compare_lines(const void *a, const void *b)
{
	return PP_COMPARE(*(const int *)a, *(const int *)b);
}

/* FUNC:0 is the entry, whether or not the declaration's line has code. */
static int add_entry_line(struct pp_probeable_lines *found, struct pp_error *err)
{
	if (!found->function_line)
		return 0;
	PP_EACH(line, &found->lines)
		if (*line == found->function_line)
			return 0;
	if (pp_vec_push(&found->lines, found->function_line, err))
		return -1;
	pp_vec_sort(&found->lines, compare_lines);
	return 0;
}

static void keep_lines_in_range(struct listing *listing)
{
	struct pp_line_numbers *lines = &listing->found.lines;
	size_t kept = 0;

	PP_EACH(line, lines) {
		int64_t number = (int64_t)*line - listing->found.function_line;

		if (number >= listing->range.first && number <= listing->range.last)
			lines->items[kept++] = *line;
	}
	lines->count = kept;
}

/* Prints the lines from `first` to before `end`, as far as the source has them. */
static void print_unnumbered(const struct listing *listing, int64_t first, int64_t end)
{
	for (int64_t line = MAX(first, 1); line < end && text_of(listing, line); line++)
		pp_cli_line(stdout, "         %s", text_of(listing, line));
}

static void print_text(const struct listing *listing)
{
	const struct pp_line_range *range = &listing->range;
	int64_t base = listing->found.function_line, next = base + range->first;

	/* Go records no declaration line for a function. */
	if (range->function && !next)
		next = listing->found.lines.items[0];
	if (range->function)
		pp_cli_line(stdout, "<%s@%s:%d>", range->function, path_of(listing), range->first);
	else
		pp_cli_line(stdout, "<%s:%d>", path_of(listing), range->first);
	PP_EACH(line, &listing->found.lines) {
		const char *text = text_of(listing, *line);

		print_unnumbered(listing, next, *line);
		pp_cli_line(stdout, "%7" PRId64 "  %s", *line - base, text ? text : "");
		next = (int64_t)*line + 1;
	}
	print_unnumbered(listing, next,
			 range->last == INT_MAX ? next + TRAILING_LINES : base + range->last + 1);
}

static int print_json(const struct listing *listing, struct pp_error *err)
{
	json_t *lines = json_array();

	PP_EACH(line, &listing->found.lines)
		pp_cli_json_append(&lines, json_pack("{s:i, s:i, s:o}", "line", *line, "number",
						     *line - listing->found.function_line, "text",
						     pp_cli_json_text(text_of(listing, *line))));
	return pp_cli_json_write(stdout,
				 json_pack("{s:i, s:o, s:o, s:o}", "schema", PP_JSON_SCHEMA,
					   "function", pp_cli_json_text(listing->range.function),
					   "file", pp_cli_json_text(path_of(listing)), "lines",
					   lines),
				 err);
}

/* The numbers are of use without the text, so a missing source only draws a warning. */
static int read_source(const struct pp_probe_options *options, struct listing *listing,
		       struct pp_error *err)
{
	const struct pp_probeable_lines *found = &listing->found;

	if (pp_source_read(found->file, found->build_dir, options->source_dir, &listing->source,
			   err)) {
		if (err->reason == PP_NO_MEMORY)
			return -1;
		if (!options->quiet)
			pp_cli_warn(err->reason, "%s", PP_CLI_MESSAGE(err));
	} else if (!text_of(listing, found->lines.items[found->lines.count - 1]) &&
		   !options->quiet) {
		pp_cli_warn(PP_OK, "%s is shorter than the file that was compiled",
			    path_of(listing));
	}
	return 0;
}

int pp_probe_show_lines(const struct pp_probe_options *options, struct pp_error *err)
{
	PP_CLEANUP(pp_cli_close) struct pp_cli_opened opened = { 0 };
	PP_CLEANUP(listing_fini) struct listing listing = { 0 };
	const struct pp_probe_operand *operand = &options->operands.items[0];
	struct pp_cli_inputs inputs = options->inputs;

	inputs.exec = operand->exec;
	inputs.module = operand->module;
	if (pp_line_range_parse(operand->text, &listing.arena, &listing.range, err) ||
	    pp_cli_open_image(&inputs, &opened.image, err) ||
	    pp_find_probeable_lines(opened.image, &listing.range, &listing.found, err) ||
	    add_entry_line(&listing.found, err))
		return -1;
	keep_lines_in_range(&listing);
	if (!listing.found.lines.count)
		return pp_fail(err, PP_NO_LINE, "no line of '%s' can be probed", operand->text);
	if (options->operands.count > 1 && !options->quiet)
		pp_cli_warn(PP_OK, "only the first -L is shown");
	if (read_source(options, &listing, err))
		return -1;
	if (options->json)
		return print_json(&listing, err);
	print_text(&listing);
	return 0;
}
