#include "dwarf/statements.h"

/* After this many, it is cheaper to have libdw decode the unit's table once. */
enum {
	MAX_SEARCHES = 16
};

static int compare_addresses(const void *a, const void *b)
{
	return PP_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static bool search(struct pp_statement_cache *cache, const struct pp_scan_file *file,
		   Dwarf_Die *function)
{
	uint64_t table;
	Dwarf_Die unit;

	cache->addresses.count = 0;
	if (!pp_die_line_unit(function, &unit) || !pp_die_number(&unit, DW_AT_stmt_list, &table) ||
	    !pp_scan_statements(file, table, cache->line, cache->column, &cache->addresses))
		return false;
	pp_vec_sort(&cache->addresses, compare_addresses);
	return true;
}

static size_t count_below(const struct pp_addresses *addresses, uint64_t limit)
{
	return PP_COUNT_LEADING(i, addresses->count, addresses->items[i] < limit);
}

size_t pp_statement_bound(struct pp_statement_cache *cache, const struct pp_scan_file *file,
			  Dwarf_Die *function, Dwarf_Die *declared)
{
	uint64_t line = 0, column = 0;
	Dwarf_Addr base, start, end;
	size_t count = 0;

	pp_die_number(declared, DW_AT_decl_line, &line);
	pp_die_number(declared, DW_AT_decl_column, &column);
	if (cache->unit != function->cu || cache->line != line || cache->column != column) {
		cache->searches = cache->unit == function->cu ? cache->searches + 1 : 1;
		cache->unit = function->cu;
		cache->line = line;
		cache->column = column;
		cache->known =
			file && cache->searches <= MAX_SEARCHES && search(cache, file, function);
	}
	if (!cache->known)
		return SIZE_MAX;
	for (ptrdiff_t at = 0; (at = dwarf_ranges(function, at, &base, &start, &end)) > 0;)
		if (start < end)
			count += count_below(&cache->addresses, end) -
				 count_below(&cache->addresses, start);
	return count;
}
