#include "image/go/code.h"

#include <sys/param.h>

#include "image/go/table.h"

/* The pcsp table shows the first change of frame size just after the instruction that makes it. */
static uint64_t find_frame_setup(struct pp_image *image, const struct pp_go_table *table,
				 const struct pp_go_function *function)
{
	struct pp_go_runs sizes = pp_go_runs_of(table, function, function->frame_sizes);
	uint64_t at = function->entry;
	struct pp_step step;

	if (pp_go_runs_seek(&sizes, at) || pp_go_runs_seek(&sizes, sizes.end) <= 0)
		return 0;
	for (; at < sizes.start; at += step.length) {
		if (!image->info.arch->step(pp_image_bytes(image, at, sizes.start - at), at, &step))
			return 0;
		if (at + step.length == sizes.start)
			return at;
	}
	return 0;
}

int pp_image_go_place(struct pp_image *image, uint64_t address, struct pp_go_place *out,
		      struct pp_error *err)
{
	struct pp_go_function function;
	struct pp_go_table *table;

	if (pp_go_table_get(image, &table, err))
		return -1;
	*out = (struct pp_go_place){ 0 };
	if (!pp_go_function_at(table, address, &function))
		return 0;

	struct pp_go_runs lines = pp_go_runs_of(table, &function, function.lines);

	if (pp_go_runs_seek(&lines, address) > 0) {
		out->file = pp_go_file_at(table, &function, address);
		out->line = lines.value;
	}
	out->argument_size = function.argument_size;
	out->frame_setup = find_frame_setup(image, table, &function);
	return 0;
}

/* Appends the function's own lines, or those inlined into it, as file << 32 | line. */
static int list_lines(const struct pp_go_table *table, const struct pp_go_function *function,
		      bool inlined, struct pp_addresses *out, struct pp_error *err)
{
	struct pp_go_runs files = pp_go_runs_of(table, function, function->files);
	struct pp_go_runs lines = pp_go_runs_of(table, function, function->lines);
	struct pp_go_runs instances = pp_go_runs_of(table, function, function->inlined);

	for (uint64_t at = function->entry; at < lines.limit;
	     at = MIN(MIN(files.end, lines.end), instances.end)) {
		uint64_t file = pp_go_file_offset(table, function, pp_go_runs_seek(&files, at));
		int32_t line = pp_go_runs_seek(&lines, at);
		bool is_inlined = pp_go_runs_seek(&instances, at) >= 0;

		if (is_inlined == inlined && line > 0 && pp_vec_push(out, file << 32 | line, err))
			return -1;
	}
	return 0;
}

/* Go's inline tree would name the inlined functions, but its location varies by release. */
static int list_inlined_lines(struct pp_go_table *table, struct pp_error *err)
{
	struct pp_go_function function;

	table->inlined_lines.count = 0;
	for (size_t i = 0; i < table->function_count; i++)
		if (pp_go_function(table, i, &function) && function.inlined &&
		    list_lines(table, &function, true, &table->inlined_lines, err))
			return -1;
	pp_addresses_normalize(&table->inlined_lines);
	table->knows_inlined_lines = true;
	return 0;
}

int pp_image_go_is_inlined(struct pp_image *image, uint64_t address, bool *out,
			   struct pp_error *err)
{
	PP_AUTO_VEC struct pp_addresses own = { 0 };
	struct pp_go_function function;
	struct pp_go_table *table;

	if (pp_go_table_get(image, &table, err))
		return -1;
	*out = false;
	if (!pp_go_function_at(table, address, &function))
		return 0;
	if ((!table->knows_inlined_lines && list_inlined_lines(table, err)) ||
	    list_lines(table, &function, false, &own, err))
		return -1;
	PP_EACH(line, &own)
		*out |= pp_addresses_contain(&table->inlined_lines, *line);
	return 0;
}
