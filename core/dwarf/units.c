#include "dwarf/units.h"

#include <search.h>
#include <sys/param.h>

#include "base/sort.h"
#include "dwarf/scan/file.h"
#include "dwarf/walk.h"

enum {
	/* Linkers move the code that they discard to 0 or 1. */
	LAST_DISCARDED_ADDRESS = 1,
	NEXT_DWARF_VERSION = 6,
	/* So many passes over .debug_aranges cost as much as libdw's table of it. */
	MAX_RAW_SEARCHES = 32,
};

struct unit_functions {
	const void *unit;
	struct pp_instances found;
	struct pp_owned_ranges ranges;
};

static void free_functions(void *node)
{
	struct unit_functions *functions = node;

	pp_vec_fini(&functions->found);
	pp_vec_fini(&functions->ranges);
	free(functions);
}

void pp_units_fini(struct pp_units *units)
{
	tdestroy(units->functions, free_functions);
	pp_vec_fini(&units->dies);
	pp_vec_fini(&units->ranges);
}

const char *pp_split_file_name(Dwarf_Die *skeleton, Dwarf_Attribute *attribute)
{
	return dwarf_formstring(dwarf_attr(skeleton, DW_AT_dwo_name, attribute)
					?: dwarf_attr(skeleton, DW_AT_GNU_dwo_name, attribute));
}

static int fail_missing_split(Dwarf_Die *skeleton, struct pp_error *err)
{
	Dwarf_Attribute attribute;

	return pp_fail(err, PP_NO_DEBUG_INFO,
		       "the split DWARF file %s is missing, or is from another build",
		       pp_split_file_name(skeleton, &attribute) ?: "of a unit");
}

static struct pp_reader reader_of_section(Dwarf *handle, const char *name)
{
	const char *ident = elf_getident(dwarf_getelf(handle), NULL);

	return pp_reader_of(pp_debug_section(handle, name), ident && ident[EI_DATA] == ELFDATA2MSB);
}

/* A DWARF version too new for libdw is not damage: the request can still use symbols. */
static int fail_unreadable(Dwarf *handle, const char *fault, struct pp_error *err)
{
	struct pp_reader info = reader_of_section(handle, "info");
	uint8_t offset_size;

	while (pp_reader_left(&info)) {
		struct pp_reader unit = pp_read_contribution(&info, &offset_size);

		if (pp_read_uint(&unit, 2) == NEXT_DWARF_VERSION)
			return pp_fail(err, PP_NO_DEBUG_INFO,
				       "this libdw cannot read DWARF %d; build with -gdwarf-5",
				       NEXT_DWARF_VERSION);
	}
	return pp_fail(err, PP_CORRUPT, "cannot read the DWARF: %s", fault);
}

static int list_own_units(struct pp_units *units, struct pp_error *err)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die die, split;
	uint8_t type;
	int end;

	while (!(end = dwarf_get_units(units->handle, unit, &unit, NULL, &type, &die, &split))) {
		if (!die.cu)
			return fail_unreadable(units->handle, "a unit is of an unknown kind", err);
		if (type == DW_UT_skeleton && !split.cu)
			return fail_missing_split(&die, err);
		if (pp_vec_push(&units->dies, type == DW_UT_skeleton ? split : die, err))
			return -1;
	}
	/* It also gives -1, with no error, for a file that has no units. */
	if (end < 0 && pp_debug_section(units->handle, "info").size)
		return fail_unreadable(units->handle, dwarf_errmsg(-1), err);
	return 0;
}

static int compare_pointers(const void *a, const void *b)
{
	return PP_COMPARE(a, b);
}

static void keep_node(void *node)
{
	(void)node;
}

static void forget_seen(void **seen)
{
	tdestroy(*seen, keep_node);
}

/* The dwz file also serves other programs, whose types and constants are not ours. */
static int list_imported_units(struct pp_units *units, struct pp_error *err)
{
	PP_CLEANUP(forget_seen) void *seen = NULL;

	if (!dwarf_getalt(units->handle))
		return 0;
	for (size_t i = 0; i < units->dies.count; i++) {
		Dwarf_Die unit = units->dies.items[i], child, imported;

		pp_for_each_child(child, &unit) {
			/* dwz puts the imports first. */
			if (dwarf_tag(&child) != DW_TAG_imported_unit)
				break;
			if (!pp_die_reference(&child, DW_AT_import, &imported) ||
			    dwarf_cu_getdwarf(imported.cu) == units->handle ||
			    tfind(imported.addr, &seen, compare_pointers))
				continue;
			if (!tsearch(imported.addr, &seen, compare_pointers))
				return pp_fail_no_memory(err);
			if (pp_vec_push(&units->dies, imported, err))
				return -1;
		}
	}
	return 0;
}

int pp_units_complete(struct pp_units *units, struct pp_error *err)
{
	if (units->partial && units->partial->complete(units->partial->context, err))
		return -1;
	units->partial = NULL;
	return 0;
}

int pp_units_list(struct pp_units *units, const struct pp_dies **out, struct pp_error *err)
{
	if (!units->listed) {
		units->dies.count = 0;
		if (pp_units_complete(units, err) || list_own_units(units, err) ||
		    list_imported_units(units, err))
			return -1;
		units->listed = true;
	}
	*out = &units->dies;
	return 0;
}

static int add_ranges(struct pp_owned_ranges *ranges, Dwarf_Die *die, size_t owner,
		      struct pp_error *err)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
		struct pp_owned_range range = { .start = start, .end = end, .owner = owner };

		if (start > LAST_DISCARDED_ADDRESS && start < end &&
		    pp_vec_push(ranges, range, err))
			return -1;
	}
	return 0;
}

/*
 * They come in the order of their owners, which equal ranges reverse. Searches go backward, so the
 * first owner's is found first.
 */
static int sort_ranges(struct pp_owned_ranges *ranges, struct pp_error *err)
{
	size_t count = ranges->count;
	PP_AUTO_FREE struct pp_keyed *order = calloc(count + 1, sizeof(*order));
	PP_AUTO_FREE struct pp_owned_range *sorted = calloc(count + 1, sizeof(*sorted));
	uint64_t reach = 0;

	if (!order || !sorted)
		return pp_fail_no_memory(err);
	for (size_t i = 0; i < count; i++)
		order[count - 1 - i] = (struct pp_keyed){ ranges->items[i].start, i };
	if (pp_sort_keyed(order, count, err))
		return -1;
	for (size_t i = 0; i < count; i++) {
		sorted[i] = ranges->items[order[i].rest];
		sorted[i].reach = reach = MAX(reach, sorted[i].end);
	}
	free(ranges->items);
	*ranges = (struct pp_owned_ranges){ PP_TAKE(sorted), count, count };
	return 0;
}

/* The next range that holds `address`, after `previous` or else NULL; the latest start first. */
static const struct pp_owned_range *range_at(const struct pp_owned_ranges *ranges, uint64_t address,
					     const struct pp_owned_range *previous)
{
	size_t count = previous ? (size_t)(previous - ranges->items) : ranges->count;
	size_t at = PP_COUNT_LEADING(i, count, ranges->items[i].start <= address);

	while (at-- && ranges->items[at].reach > address)
		if (ranges->items[at].end > address)
			return &ranges->items[at];
	return NULL;
}

/* From the units' own ranges, since clang writes no .debug_aranges. */
static int map_units(struct pp_units *units, struct pp_error *err)
{
	const struct pp_dies *dies;

	if (units->mapped)
		return 0;
	if (pp_units_list(units, &dies, err))
		return -1;
	units->ranges.count = 0;
	for (size_t i = 0; i < dies->count; i++) {
		Dwarf_Die skeleton;

		if (pp_die_line_unit(&dies->items[i], &skeleton) &&
		    add_ranges(&units->ranges, &skeleton, i, err))
			return -1;
	}
	if (sort_ranges(&units->ranges, err))
		return -1;
	units->mapped = true;
	return 0;
}

struct arange {
	Dwarf_Addr start;
	Dwarf_Off offset; /* of its unit's DIE; from count_holders, of that unit's header */
};

/* Counts the ranges that hold the address in one unit's part of .debug_aranges. */
static size_t count_holders(struct pp_reader *section, uint64_t address, struct arange *out)
{
	const uint8_t *start = section->at;
	uint8_t offset_size;
	struct pp_reader part = pp_read_contribution(section, &offset_size);
	uint64_t version = pp_read_uint(&part, 2), unit = pp_read_uint(&part, offset_size);
	unsigned size = pp_read_uint(&part, 1);
	size_t count = 0;

	if (pp_read_uint(&part, 1) || version != 2 || (size != 4 && size != 8)) {
		pp_read_bytes(section, UINT64_MAX);
		return 0;
	}
	pp_read_bytes(&part, (size_t)(start - part.at) % (2 * size));
	while (pp_reader_left(&part)) {
		uint64_t first = pp_read_uint(&part, size), length = pp_read_uint(&part, size);

		if (address - first < length && !count++)
			*out = (struct arange){ first, unit };
	}
	return count;
}

/*
 * libdw opens every unit to read .debug_aranges. This gives 1 if just one range has the address, 0
 * if none has, and -1 if libdw must decide.
 */
static int search_raw_aranges(Dwarf *handle, uint64_t address, struct arange *out)
{
	struct pp_reader section = reader_of_section(handle, "aranges");
	size_t count = 0, header_size;
	Dwarf_Off next;

	while (pp_reader_left(&section))
		count += count_holders(&section, address, out);
	if (!count && !section.overrun)
		return 0;
	if (count > 1 || section.overrun ||
	    dwarf_nextcu(handle, out->offset, &next, &header_size, NULL, NULL, NULL))
		return -1;
	out->offset += header_size;
	return 1;
}

bool pp_units_guess_offset(struct pp_units *units, uint64_t address, uint64_t *out)
{
	struct pp_reader section = reader_of_section(units->handle, "aranges");
	struct arange range;

	while (pp_reader_left(&section))
		if (count_holders(&section, address, &range)) {
			*out = range.offset;
			return true;
		}
	return false;
}

static bool search_aranges(Dwarf *handle, uint64_t address, struct arange *out)
{
	Dwarf_Aranges *aranges;

	return !dwarf_getaranges(handle, &aranges, NULL) &&
	       !dwarf_getarangeinfo(dwarf_getarange_addr(aranges, address), &out->start, NULL,
				    &out->offset);
}

/* Where .debug_aranges has the address, the DIEs of no other unit need be read. Gives 1, 0 or -1.
 */
static int unit_from_aranges(struct pp_units *units, uint64_t address, Dwarf_Die *out,
			     struct pp_error *err)
{
	struct arange range;
	uint8_t type;
	int found = -1;

	if (units->raw_searches < MAX_RAW_SEARCHES) {
		found = search_raw_aranges(units->handle, address, &range);
		units->raw_searches = found < 0 ? MAX_RAW_SEARCHES : units->raw_searches + 1;
	}
	if (!(found < 0 ? search_aranges(units->handle, address, &range) : found) ||
	    range.start <= LAST_DISCARDED_ADDRESS)
		return 0;
	if (units->partial && !pp_addresses_contain(&units->partial->roots, range.offset) &&
	    pp_units_complete(units, err))
		return -1;
	return dwarf_offdie(units->handle, range.offset, out) &&
	       !dwarf_cu_info(out->cu, NULL, &type, NULL, NULL, NULL, NULL, NULL) &&
	       type == DW_UT_compile;
}

int pp_units_unit_at(struct pp_units *units, uint64_t address, Dwarf_Die *out, struct pp_error *err)
{
	Dwarf_Die unit;
	int found = unit_from_aranges(units, address, &unit, err);

	if (found > 0)
		*out = unit;
	if (found)
		return found < 0 ? -1 : 0;
	if (map_units(units, err))
		return -1;

	const struct pp_owned_range *range = range_at(&units->ranges, address, NULL);

	if (!range)
		return pp_fail(err, PP_NOT_FOUND, "no DWARF unit covers %#" PRIx64, address);
	*out = units->dies.items[range->owner];
	return 0;
}

static int map_functions(Dwarf_Die *unit, struct unit_functions *functions, struct pp_error *err)
{
	functions->unit = unit->addr;
	if (pp_walk_functions(unit, &functions->found, err))
		return -1;
	for (size_t i = 0; i < functions->found.count; i++)
		if (add_ranges(&functions->ranges, &functions->found.items[i].die, i, err))
			return -1;
	return sort_ranges(&functions->ranges, err);
}

static int compare_units(const void *a, const void *b)
{
	return compare_pointers(((const struct unit_functions *)a)->unit,
				((const struct unit_functions *)b)->unit);
}

static const struct unit_functions *functions_of(struct pp_units *units, Dwarf_Die *unit,
						 struct pp_error *err)
{
	void **node = tfind(&(struct unit_functions){ .unit = unit->addr }, &units->functions,
			    compare_units);

	if (node)
		return *node;

	struct unit_functions *functions = calloc(1, sizeof(*functions));

	if (functions && map_functions(unit, functions, err)) {
		free_functions(functions);
		return NULL;
	}
	if (functions && tsearch(functions, &units->functions, compare_units))
		return functions;
	if (functions)
		free_functions(functions);
	(void)pp_fail_no_memory(err);
	return NULL;
}

/* 1 if one of the unit's functions holds the address; else 0, or -1. */
static int function_in(struct pp_units *units, Dwarf_Die *unit, uint64_t address, Dwarf_Die *out,
		       struct pp_error *err)
{
	const struct unit_functions *functions = functions_of(units, unit, err);

	if (!functions)
		return -1;

	const struct pp_owned_range *range = range_at(&functions->ranges, address, NULL);

	if (range)
		*out = functions->found.items[range->owner].die;
	return range != NULL;
}

int pp_units_function_at(struct pp_units *units, uint64_t address, Dwarf_Die *out,
			 struct pp_error *err)
{
	const struct pp_owned_range *range = NULL;
	Dwarf_Die unit;
	int found = unit_from_aranges(units, address, &unit, err);

	if (found > 0)
		found = function_in(units, &unit, address, out, err);
	if (!found && map_units(units, err))
		return -1;
	while (!found && (range = range_at(&units->ranges, address, range)))
		found = function_in(units, &units->dies.items[range->owner], address, out, err);
	if (!found)
		return pp_fail(err, PP_NOT_FOUND, "no function in the DWARF covers %#" PRIx64,
			       address);
	return found < 0 ? -1 : 0;
}
