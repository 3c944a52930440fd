#include "dwarf/find.h"

#include <search.h>

#include "base/threads.h"
#include "dwarf/scan/sweep.h"
#include "dwarf/walk.h"

enum {
	/* In bytes of a scan that takes as long, to choose the number of threads. */
	WORK_OF_A_ROOT = 64 << 10
};

struct answer {
	struct pp_query query;
	size_t count;
	struct pp_scan_hit hits[];
};

void pp_finder_fini(struct pp_finder *finder)
{
	if (finder->file)
		pp_unmap_swept(finder->file, finder->work);
	tdestroy(finder->answers, free);
	pp_scan_file_free(finder->file);
	pp_scope_cache_fini(&finder->scopes);
	pp_arena_fini(&finder->arena);
	pp_units_fini(&finder->units);
}

static bool can_scan(struct pp_finder *finder)
{
	if (!finder->opened && !finder->walks)
		finder->file = pp_scan_file_new(finder->units.handle, finder->mapping);
	finder->opened = true;
	return finder->file;
}

static struct pp_task scanning_task(const struct pp_finder *finder)
{
	struct pp_task task =
		pp_task_of(finder->work, "scanning", finder->file ? finder->file->info.size : 0);

	task.threads = finder->threads ?: task.threads;
	return task;
}

/* After a failed scan that was not cancelled, all later queries use the libdw walk. */
static int give_up_scanning(struct pp_finder *finder, const struct pp_task *task,
			    struct pp_error *err)
{
	if (pp_task_check(task, err))
		return -1;
	pp_scan_file_free(PP_TAKE(finder->file));
	return 0;
}

static int report_walk(const struct pp_finder *finder, const struct pp_dies *units,
		       const Dwarf_Die *unit, struct pp_error *err)
{
	return pp_work_report(finder->work, "scanning", unit + 1 - units->items, units->count, err);
}

static int compare_queries(const void *left, const void *right)
{
	const struct pp_query *a = left, *b = right;

	return a->kind != b->kind ? PP_COMPARE(a->kind, b->kind) : strcmp(a->pattern, b->pattern);
}

static const struct answer *answer_to(const struct pp_finder *finder, const struct pp_query *query)
{
	void **node = tfind(query, &finder->answers, compare_queries);

	return node ? *node : NULL;
}

static int keep_answer(struct pp_finder *finder, const struct pp_query *query,
		       const struct pp_scan_hit *hits, size_t count, struct pp_error *err)
{
	PP_AUTO_FREE struct answer *answer = malloc(sizeof(*answer) + count * sizeof(*hits));
	const char *pattern = pp_arena_strndup(&finder->arena, query->pattern, SIZE_MAX);

	if (!answer || !pattern)
		return pp_fail_no_memory(err);
	*answer = (struct answer){ *query, count };
	answer->query.pattern = pattern;
	answer->query.scopes = &finder->scopes;
	if (count)
		memcpy(answer->hits, hits, count * sizeof(*hits));

	void **node = tsearch(answer, &finder->answers, compare_queries);

	if (!node)
		return pp_fail_no_memory(err);
	/* The tree now owns it, unless the same pattern was given twice. */
	if (*node == answer)
		answer = NULL;
	return 0;
}

static size_t likely_end(struct pp_finder *finder)
{
	uint64_t unit;

	return finder->likely_address && pp_sweep_can_release(finder->file) &&
			       pp_units_guess_offset(&finder->units, finder->likely_address, &unit)
		       ? unit + 1
		       : SIZE_MAX;
}

/* Brings in the units that a scan will read. `queries` is NULL for a scan of another kind. */
static int load_for(struct pp_finder *finder, const struct pp_queries *queries,
		    struct pp_error *err)
{
	const struct pp_partial_info *partial = finder->units.partial;
	bool suffices = partial && queries && queries->count == 1 &&
			queries->items->kind == PP_QUERY_FUNCTION &&
			!strcmp(queries->items->pattern, partial->pattern);

	finder->file->only_roots = suffices ? &partial->roots : NULL;
	return suffices ? 0 : pp_units_complete(&finder->units, err);
}

int pp_finder_prefetch(struct pp_finder *finder, enum pp_query_kind kind,
		       const struct pp_strings *patterns, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_queries queries = { 0 };
	PP_AUTO_VEC struct pp_scan_hits hits = { 0 };

	PP_EACH(pattern, patterns) {
		struct pp_query query = pp_query_of(kind, *pattern);

		if (!answer_to(finder, &query) && pp_vec_push(&queries, query, err))
			return -1;
	}
	if (!queries.count || !can_scan(finder))
		return 0;
	if (load_for(finder, &queries, err))
		return -1;

	struct pp_task task = scanning_task(finder);

	if (!pp_scan_names(finder->file, &queries, likely_end(finder), &task, &hits))
		return give_up_scanning(finder, &task, err);
	for (size_t i = 0, end = 0; i < queries.count; i++) {
		size_t start = end;

		while (end < hits.count && hits.items[end].query == i)
			end++;
		if (keep_answer(finder, &queries.items[i], end > start ? &hits.items[start] : NULL,
				end - start, err))
			return -1;
	}
	return 0;
}

static bool read_root(void *context, unsigned worker, size_t index)
{
	const struct pp_dies *roots = context;

	(void)worker;
	dwarf_tag(&roots->items[index]);
	return true;
}

/*
 * A function's ranges and producer need its unit's root, whose abbreviation GCC puts among the
 * last. libdw parses all before it, and since 0.178 it lets threads do that side by side.
 */
static int read_roots_ahead(struct pp_finder *finder, const struct answer *answer,
			    struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies roots = { 0 };

	for (const struct pp_scan_hit *hit = answer->hits; hit < answer->hits + answer->count;
	     hit++) {
		Dwarf_Die die, root;

		if (dwarf_offdie(finder->units.handle, hit->die, &die) &&
		    (!roots.count || roots.items[roots.count - 1].cu != die.cu) &&
		    dwarf_diecu(&die, &root, NULL, NULL) && pp_vec_push(&roots, root, err))
			return -1;
	}

	struct pp_task task = pp_unreported_task(finder->work, roots.count * WORK_OF_A_ROOT);

	if (task.threads > 1)
		pp_run_jobs(&task, roots.count, read_root, &roots);
	return 0;
}

static int confirm(struct pp_finder *finder, const struct answer *answer, struct pp_instances *out,
		   struct pp_error *err)
{
	/* Opening every unit that repeats a header's type would cost more than the scan. */
	PP_AUTO_VEC struct pp_addresses shapes = { 0 };

	if (answer->query.kind == PP_QUERY_FUNCTION && read_roots_ahead(finder, answer, err))
		return -1;
	for (const struct pp_scan_hit *hit = answer->hits; hit < answer->hits + answer->count;
	     hit++) {
		struct pp_instance found;

		if (pp_addresses_contain(&shapes, hit->shape))
			continue;
		if (!dwarf_offdie(finder->units.handle, hit->die, &found.die) ||
		    !dwarf_offdie(finder->units.handle, hit->function, &found.function))
			return pp_fail_dwarf(err);

		int picked = pp_query_picks(&answer->query, &found.die, err);

		if (picked < 0 || (picked && pp_vec_push(out, found, err)) ||
		    (picked && hit->shape && pp_vec_push(&shapes, hit->shape, err)))
			return -1;
		if (picked && answer->query.kind == PP_QUERY_EXTERN)
			break;
		pp_addresses_normalize(&shapes);
	}
	return 0;
}

static bool is_scanned(const struct pp_finder *finder, const Dwarf_Die *unit)
{
	return (uintptr_t)unit->addr - (uintptr_t)finder->file->info.data < finder->file->info.size;
}

/* No code is described in .debug_types or a dwz file, but types and constants are. */
static bool scan_sees_all(const struct pp_finder *finder, enum pp_query_kind kind)
{
	return kind == PP_QUERY_FUNCTION || (!finder->file->alt && !finder->file->has_types);
}

int pp_finder_find(struct pp_finder *finder, enum pp_query_kind kind, const char *pattern,
		   struct pp_instances *out, struct pp_error *err)
{
	struct pp_query query = pp_query_of(kind, pattern);
	const struct pp_dies *units;

	query.scopes = &finder->scopes;
	if (pp_finder_prefetch(finder, kind, &(struct pp_strings){ &pattern, 1, 1 }, err))
		return -1;

	const struct answer *answer = finder->file ? answer_to(finder, &query) : NULL;

	if (answer && confirm(finder, answer, out, err))
		return -1;
	if (answer && scan_sees_all(finder, kind))
		return 0;
	if (pp_units_list(&finder->units, &units, err))
		return -1;
	PP_EACH(unit, units)
		if (!(answer && is_scanned(finder, unit)) &&
		    (report_walk(finder, units, unit, err) || pp_walk_find(unit, &query, out, err)))
			return -1;
	return 0;
}

static int walk_rows(struct pp_finder *finder, const struct pp_row_query *rows, struct pp_dies *out,
		     struct pp_error *err)
{
	const struct pp_dies *units;

	if (pp_units_list(&finder->units, &units, err))
		return -1;
	PP_EACH(unit, units) {
		int found =
			report_walk(finder, units, unit, err) ?: pp_walk_has_rows(unit, rows, err);

		if (found < 0 || (found && pp_vec_push(out, *unit, err)))
			return -1;
	}
	return 0;
}

int pp_finder_find_rows(struct pp_finder *finder, const struct pp_row_query *rows,
			struct pp_dies *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_addresses offsets = { 0 };

	if (!can_scan(finder))
		return walk_rows(finder, rows, out, err);
	if (load_for(finder, NULL, err))
		return -1;

	struct pp_task task = scanning_task(finder);

	if (!pp_scan_lines(finder->file, rows, &task, &offsets))
		return give_up_scanning(finder, &task, err) ?: walk_rows(finder, rows, out, err);
	PP_EACH(offset, &offsets) {
		Dwarf_Die unit;

		if (!dwarf_offdie(finder->units.handle, *offset, &unit))
			return pp_fail_dwarf(err);
		if (pp_vec_push(out, unit, err))
			return -1;
	}
	return 0;
}
