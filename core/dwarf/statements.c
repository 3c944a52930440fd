#include "dwarf/statements.h"

#include <sys/param.h>

enum {
	/* After this many, it is cheaper to have libdw decode the unit's table once. */
	MAX_SEARCHES = 16,
	/* A rough size of a line table, to choose the number of threads. */
	BYTES_PER_SEARCH = 64 << 10,
};

/* It serves the instances from `first` up to `end`. */
struct search {
	size_t first, end;
	uint64_t table, line, column;
	struct pp_scan_span stop;
	bool is_done;
	struct pp_addresses addresses; /* sorted, with repeats */
};

struct searches {
	const struct pp_scan_file *file;
	PP_VEC(search_list, struct search) list;
};

static void searches_fini(struct searches *searches)
{
	PP_EACH(search, &searches->list)
		pp_vec_fini(&search->addresses);
	pp_vec_fini(&searches->list);
}

static int plan(struct pp_statement_tally *tally, const struct pp_instances *instances,
		struct search_list *out, struct pp_error *err)
{
	for (size_t i = 0; i < instances->count; i++) {
		struct pp_instance *instance = &instances->items[i];
		struct search *last = out->count ? &out->items[out->count - 1] : NULL;
		struct search search = { .first = i, .end = i + 1 };
		Dwarf_Die unit;

		pp_die_number(&instance->die, DW_AT_decl_line, &search.line);
		pp_die_number(&instance->die, DW_AT_decl_column, &search.column);
		if (tally->unit != instance->function.cu) {
			*tally = (struct pp_statement_tally){ .unit = instance->function.cu };
		} else if (last && last->end == i && last->line == search.line &&
			   last->column == search.column) {
			last->end++;
			continue;
		}
		if (++tally->searches <= MAX_SEARCHES &&
		    pp_die_line_unit(&instance->function, &unit) &&
		    pp_die_number(&unit, DW_AT_stmt_list, &search.table) &&
		    pp_vec_push(out, search, err))
			return -1;
	}
	return 0;
}

/*
 * GCC gives each of a unit's ranges one sequence of rows, whose addresses rise. If only one range
 * has code of the search's functions, this gives the part of it that follows them.
 */
static struct pp_scan_span rest_of_sequence(const struct search *search,
					    const struct pp_instances *instances)
{
	Dwarf_Addr base, start, end, lowest = UINT64_MAX, highest = 0;
	struct pp_scan_span rest = { 0 };
	size_t overlapping = 0;
	Dwarf_Die unit;

	for (size_t i = search->first; i < search->end; i++)
		for (ptrdiff_t at = 0; (at = dwarf_ranges(&instances->items[i].function, at, &base,
							  &start, &end)) > 0;) {
			lowest = MIN(lowest, start);
			highest = MAX(highest, end);
		}
	if (!pp_die_line_unit(&instances->items[search->first].function, &unit))
		return rest;
	for (ptrdiff_t at = 0; (at = dwarf_ranges(&unit, at, &base, &start, &end)) > 0;)
		if (start <= lowest && lowest < highest && highest < end)
			rest = (struct pp_scan_span){ highest, end - highest };
	/* A linker that folds or discards functions leaves ranges that overlap. */
	for (ptrdiff_t at = 0; (at = dwarf_ranges(&unit, at, &base, &start, &end)) > 0;)
		overlapping += start < rest.start + rest.size && end > lowest;
	return overlapping == 1 ? rest : (struct pp_scan_span){ 0 };
}

static int compare_addresses(const void *a, const void *b)
{
	return PP_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static bool run_search(void *context, unsigned worker, size_t index)
{
	struct searches *searches = context;
	struct search *search = &searches->list.items[index];

	(void)worker;
	search->is_done = pp_scan_statements(searches->file, search->table, search->line,
					     search->column, search->stop, &search->addresses);
	pp_vec_sort(&search->addresses, compare_addresses);
	return true;
}

static size_t count_below(const struct pp_addresses *addresses, uint64_t limit)
{
	return PP_COUNT_LEADING(i, addresses->count, addresses->items[i] < limit);
}

static size_t count_in(const struct pp_addresses *addresses, Dwarf_Die *function)
{
	Dwarf_Addr base, start, end;
	size_t count = 0;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(function, at, &base, &start, &end)) > 0;)
		if (start < end)
			count += count_below(addresses, end) - count_below(addresses, start);
	return count;
}

int pp_statement_bounds(struct pp_statement_tally *tally, const struct pp_scan_file *file,
			const struct pp_work *work, const struct pp_instances *instances,
			size_t *out, struct pp_error *err)
{
	PP_CLEANUP(searches_fini) struct searches searches = { .file = file };

	for (size_t i = 0; i < instances->count; i++)
		out[i] = SIZE_MAX;
	if (file && plan(tally, instances, &searches.list, err))
		return -1;
	PP_EACH(search, &searches.list)
		search->stop = rest_of_sequence(search, instances);

	struct pp_task task = pp_task_of(work, "scanning", searches.list.count * BYTES_PER_SEARCH);

	if (searches.list.count && !pp_run_jobs(&task, searches.list.count, run_search, &searches))
		return pp_task_check(&task, err);
	PP_EACH(search, &searches.list)
		for (size_t i = search->first; search->is_done && i < search->end; i++)
			out[i] = count_in(&search->addresses, &instances->items[i].function);
	return 0;
}
