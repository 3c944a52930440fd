#include "dwarf/scan/sieve.h"

#include "dwarf/scan/filter.h"

struct sieve {
	const struct pp_scan_file *file;
	const struct pp_needles *needles;
	bool *is_kept; /* for each unit */
};

bool pp_sieve_for_name(const struct pp_scan_file *file, const char *pattern, struct pp_needles *out)
{
	struct pp_query query = pp_query_of(PP_QUERY_FUNCTION, pattern);
	const struct pp_queries queries = { &query, 1, 1 };
	PP_CLEANUP(pp_matcher_fini) struct pp_matcher matcher;

	*out = (struct pp_needles){ 0 };
	return pp_matcher_init(&matcher, &queries) && pp_filter_add_queries(out, file, &matcher) &&
	       !pp_abbrevs_may_link_out(&(struct pp_abbrev_table){ .bytes = file->abbrev });
}

static bool sift_unit(void *context, unsigned worker, size_t index)
{
	const struct sieve *sieve = context;
	const struct pp_scan_unit *unit = &sieve->file->units.items[index];
	struct pp_bytes dies = { unit->root, (size_t)(unit->end - unit->root) };
	struct pp_open_unit open;

	(void)worker;
	if (unit->encoding.version < 5 || !pp_peek_unit(unit, &open))
		return false;
	sieve->is_kept[index] =
		pp_filter_finds(sieve->needles, dies) ||
		(open.str_offsets.size && pp_filter_finds(sieve->needles, open.str_offsets));
	return !sieve->is_kept[index] ||
	       (pp_open_unit(unit, NULL, &open) && !open.abbrevs->refers_out);
}

bool pp_sieve_units(struct pp_scan_file *file, const struct pp_needles *needles,
		    struct pp_task *task, struct pp_addresses *roots)
{
	struct pp_error ignored;

	if (!pp_scan_file_list_units(file, file->info.size))
		return false;

	PP_AUTO_FREE bool *is_kept = calloc(file->units.count + 1, sizeof(*is_kept));

	if (!is_kept || !pp_run_jobs(task, file->units.count, sift_unit,
				     &(struct sieve){ file, needles, is_kept }))
		return false;
	for (size_t i = 0; i < file->units.count; i++)
		if (is_kept[i] &&
		    pp_vec_push(roots, file->units.items[i].root - file->info.data, &ignored))
			return false;
	return true;
}
