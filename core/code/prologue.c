#include "code/prologue.h"

#include <ctype.h>

#include "code/flow.h"
#include "code/rows.h"
#include "dwarf/die.h"

static const char *producer_of(Dwarf_Die *die)
{
	const char *producer = NULL;
	Dwarf_Attribute attr;
	Dwarf_Die unit;

	if (dwarf_diecu(die, &unit, NULL, NULL))
		producer = dwarf_formstring(dwarf_attr_integrate(&unit, DW_AT_producer, &attr));
	return producer ? producer : "";
}

bool pp_built_by_gcc(Dwarf_Die *function)
{
	return pp_starts_with(producer_of(function), "GNU ");
}

/* The producer is "GNU", the language, the release and then the options. */
long pp_gcc_version(Dwarf_Die *function)
{
	const char *word = producer_of(function);

	while ((word = strchr(word, ' ')) && !isdigit((unsigned char)*++word))
		;
	return word ? strtol(word, NULL, 10) : 0;
}

bool pp_built_by_llvm(Dwarf_Die *function)
{
	return strstr(producer_of(function), "clang") || strstr(producer_of(function), "LLVM");
}

/* The last -O option counts, and none means -O0. */
static bool options_optimize(const char *options)
{
	bool optimized = false;

	while ((options = strstr(options, " -O"))) {
		options += strlen(" -O");
		optimized = *options != '0';
	}
	return optimized;
}

static bool starts_in_register(Dwarf_Attribute *location)
{
	Dwarf_Addr base, start, end;
	Dwarf_Op *ops;
	size_t count;

	return dwarf_getlocations(location, 0, &base, &start, &end, &ops, &count) > 0 && count &&
	       (ops->atom == DW_OP_regx || (ops->atom >= DW_OP_reg0 && ops->atom <= DW_OP_reg31));
}

bool pp_is_unoptimized(Dwarf_Die *function)
{
	const char *producer = producer_of(function);
	bool is_gcc = pp_built_by_gcc(function);
	Dwarf_Attribute attr;
	Dwarf_Die child;

	if (is_gcc && strstr(producer, " -"))
		return !options_optimize(producer);
	/* LLVM describes calls only when it optimises. */
	if (!is_gcc && (pp_die_flag(function, DW_AT_call_all_calls) ||
			pp_die_flag(function, DW_AT_GNU_all_call_sites)))
		return false;
	pp_for_each_child(child, function)
		if (dwarf_tag(&child) == DW_TAG_formal_parameter &&
		    dwarf_attr(&child, DW_AT_location, &attr) && starts_in_register(&attr))
			return false;
	return true;
}

/*
 * LLVM may mark a save that took a parameter's line. The spills then follow, with no line, and the
 * body starts after them.
 */
static const struct pp_row *skip_spills(const struct pp_rows *rows, const struct pp_row *marked,
					const struct pp_row *opening)
{
	const struct pp_row *end = rows->items + rows->count, *row = marked;

	if (marked->line > opening->line)
		return marked;
	/* Further rows on that line are further parameters; a statement would start a new one. */
	do
		row++;
	while (row < end && row->line && row->line <= opening->line &&
	       (!row->is_statement || row->line < opening->line) &&
	       (row->line < opening->line || row->column < row[-1].column));
	if (row == end || row->line)
		return marked;
	while (row < end && row->line < opening->line)
		row++;
	return row < end ? row : marked;
}

static uint64_t marked_end(const struct pp_rows *rows, uint64_t entry)
{
	const struct pp_row *opening = NULL;

	PP_EACH(row, rows) {
		if (row->address < entry)
			continue;
		opening = opening ? opening : row;
		if (row->prologue_end)
			return skip_spills(rows, row, opening)->address;
	}
	return 0;
}

/* GCC marks no end, but gives the unoptimised prologue one row. */
static uint64_t second_row(const struct pp_rows *rows, uint64_t entry)
{
	PP_EACH(row, rows)
		if (row->address > entry)
			return row->address;
	return 0;
}

/* An optimiser mixes the prologue into the first block, but leaves it the opening line or none. */
static uint64_t end_of_opening_line(const struct pp_rows *rows, const struct pp_flow_graph *graph,
				    uint64_t entry)
{
	uint64_t limit = pp_flow_block_end(graph, entry), end = entry;
	const struct pp_row *opening = NULL;
	bool in_opening = false;

	PP_EACH(row, rows) {
		if (row->address < entry)
			continue;
		opening = opening ? opening : row;
		if (in_opening)
			end = row->address;
		if (row->address >= limit)
			break;
		in_opening =
			row->owns_instruction && (!row->line || pp_same_position(row, opening));
	}
	return end;
}

int pp_prologue_end(struct pp_image *image, Dwarf_Die *function, uint64_t *out,
		    struct pp_error *err)
{
	PP_AUTO_VEC struct pp_flow_graph graph = { 0 };
	PP_AUTO_VEC struct pp_rows rows = { 0 };
	uint64_t entry;

	*out = 0;
	if (!pp_die_entry(function, &entry))
		return 0;
	if (pp_rows_of(function, &rows, err))
		return -1;
	*out = marked_end(&rows, entry);
	if (pp_is_unoptimized(function)) {
		*out = *out ? *out : second_row(&rows, entry);
		return 0;
	}
	if (*out || !rows.count)
		return 0;
	if (pp_flow_of_function(image, function, &graph, err))
		return -1;
	*out = end_of_opening_line(&rows, &graph, entry);
	return 0;
}

bool pp_is_first_instruction(struct pp_image *image, Dwarf_Die *function,
			     const struct pp_symbol *symbol, uint64_t address)
{
	PP_AUTO_VEC struct pp_flow_graph graph = { 0 };
	struct pp_error ignored;
	uint64_t entry;

	if (address != symbol->address + symbol->local_entry || !pp_die_entry(function, &entry) ||
	    entry != symbol->address || pp_flow_of_function(image, function, &graph, &ignored))
		return false;

	const struct pp_flow_node *node = pp_flow_at(&graph, address);

	return node && !node->jumped_to;
}
