#include "image/debug/partial.h"

#include "base/pages.h"
#include "dwarf/scan/sieve.h"

enum {
	LEAST_INFO_SIZE = 128 << 20,
	/* The other sections must be at least this part of its size. */
	LEAST_SHARE = 4,
};

bool pp_is_worth_dropping_units(const struct pp_elf_file *file)
{
	const struct pp_elf_section *info = pp_elf_section_named(file, ".debug_info");
	uint64_t size = info ? pp_inflated_size(file, info) : 0, others = 0;

	if (size < LEAST_INFO_SIZE || pp_elf_section_named(file, ".debug_types"))
		return false;
	for (const struct pp_elf_section *section = file->sections + 1;
	     section < file->sections + file->section_count; section++)
		others += section == info ? 0 : pp_inflated_size(file, section);
	return others >= size / LEAST_SHARE;
}

static int inflate_again(void *context, struct pp_error *err)
{
	struct pp_inflater *inflater = context;

	return pp_inflate_sections(inflater, NULL, err);
}

static void free_scan_file(struct pp_scan_file **file)
{
	pp_scan_file_free(*file);
}

static int drop_units(struct pp_partial_copy *partial, struct pp_scan_file *file,
		      const struct pp_needles *needles, const char *pattern,
		      const struct pp_work *work, struct pp_error *err)
{
	struct pp_task task = pp_task_of(work, "scanning", file->info.size);
	struct pp_partial_info *units = &partial->units;

	if (!pp_sieve_units(file, needles, &task, &units->roots))
		return pp_task_check(&task, err);
	if (!(units->pattern = strdup(pattern)))
		return pp_fail_no_memory(err);
	units->complete = inflate_again;
	units->context = partial->inflater;
	/* libdw reads the headers of all units that come before one which it opens. */
	PP_EACH(unit, &file->units)
		if (!pp_addresses_contain(&units->roots, unit->root - file->info.data))
			pp_discard_pages(
				(struct pp_bytes){ unit->root, (size_t)(unit->end - unit->root) });
	return 0;
}

int pp_copy_debug_sections_for(const struct pp_elf_file *file, const char *pattern,
			       const struct pp_work *work, struct pp_partial_copy *partial,
			       struct pp_elf_file **out, struct pp_error *err)
{
	static const char *const for_names[] = { ".debug_str", ".debug_line_str", ".debug_abbrev",
						 NULL };
	static const char *const for_units[] = { ".debug_info", ".debug_str_offsets", NULL };
	PP_CLEANUP(free_scan_file) struct pp_scan_file *raw = calloc(1, sizeof(*raw));
	struct pp_needles needles;

	if (!raw)
		return pp_fail_no_memory(err);
	if (pp_inflater_new(file, &(struct pp_debug_copy_options){ 0 }, work, &partial->inflater,
			    err) ||
	    pp_inflate_sections(partial->inflater, for_names, err))
		return -1;

	struct pp_inflater *inflater = partial->inflater;

	raw->big_endian = file->big_endian;
	raw->str = pp_whole_strings(pp_inflater_bytes(inflater, ".debug_str"));
	raw->line_str = pp_whole_strings(pp_inflater_bytes(inflater, ".debug_line_str"));
	raw->abbrev = pp_inflater_bytes(inflater, ".debug_abbrev");
	raw->info = pp_inflater_bytes(inflater, ".debug_info");
	raw->str_offsets = pp_inflater_bytes(inflater, ".debug_str_offsets");
	if (pp_sieve_for_name(raw, pattern, &needles)) {
		pp_discard_pages(pp_inflater_bytes(inflater, ".debug_str"));
		pp_inflater_forget(inflater, ".debug_str");
		if (pp_inflate_sections(inflater, for_units, err) ||
		    drop_units(partial, raw, &needles, pattern, work, err))
			return -1;
	}
	if (pp_inflate_sections(inflater, NULL, err))
		return -1;
	if (partial->units.pattern)
		pp_inflater_forget(inflater, ".debug_info");
	return pp_inflater_open(inflater, out, err);
}

void pp_partial_copy_fini(struct pp_partial_copy *partial)
{
	pp_inflater_free(partial->inflater);
	free(partial->units.pattern);
	pp_vec_fini(&partial->units.roots);
}
