#include "code/analysis.h"
#include "dwarf/die.h"

static bool starts_in_register(Dwarf_Attribute *location)
{
	Dwarf_Addr base, start, end;
	Dwarf_Op *ops;
	size_t count;

	return dwarf_getlocations(location, 0, &base, &start, &end, &ops, &count) > 0 && count &&
	       (ops->atom == DW_OP_regx || (ops->atom >= DW_OP_reg0 && ops->atom <= DW_OP_reg31));
}

static bool is_unoptimized(Dwarf_Die *die, const struct pp_producer *producer)
{
	Dwarf_Attribute attr;
	Dwarf_Die child;

	if (producer->has_options)
		return !producer->optimizes;
	/* LLVM describes calls only when it optimises. */
	if (producer->compiler != PP_COMPILER_GCC &&
	    (pp_die_flag(die, DW_AT_call_all_calls) || pp_die_flag(die, DW_AT_GNU_all_call_sites)))
		return false;
	pp_for_each_child(child, die)
		if (dwarf_tag(&child) == DW_TAG_formal_parameter &&
		    dwarf_attr(&child, DW_AT_location, &attr) && starts_in_register(&attr))
			return false;
	return true;
}

static bool is_fragment(struct pp_image *image, uint64_t address)
{
	struct pp_symbol symbol;
	struct pp_error ignored;

	return !pp_image_symbol_at(image, address, &symbol, &ignored) &&
	       symbol.role == PP_ROLE_COLD;
}

uint64_t pp_entry_of(struct pp_image *image, Dwarf_Die *function)
{
	Dwarf_Addr base, start, end;
	uint64_t first = 0;

	/* With basic block sections, LLVM may list the part that holds the entry last. */
	if (!pp_die_entry(function, &first) || !dwarf_hasattr(function, DW_AT_ranges) ||
	    !is_fragment(image, first))
		return first;
	for (ptrdiff_t at = 0; (at = dwarf_ranges(function, at, &base, &start, &end)) > 0;)
		if (!is_fragment(image, start))
			return start;
	return first;
}

static int function_of_die(struct pp_image *image, Dwarf_Die *die, bool as_written,
			   struct pp_function **out, struct pp_error *err)
{
	struct pp_analysis blank = { { image, .has_die = true, .die = *die },
				     .keeps_rows_as_written = as_written };
	bool is_new;

	if (pp_cache_analysis(&blank, out, &is_new, err))
		return -1;
	if (is_new) {
		(*out)->entry = pp_entry_of(image, die);
		(*out)->producer = pp_producer_of(image, die);
		(*out)->is_unoptimized = is_unoptimized(die, &(*out)->producer);
	}
	return 0;
}

int pp_function_of_die(struct pp_image *image, Dwarf_Die *die, struct pp_function **out,
		       struct pp_error *err)
{
	return function_of_die(image, die, false, out, err);
}

int pp_function_as_written(struct pp_image *image, Dwarf_Die *die, struct pp_function **out,
			   struct pp_error *err)
{
	return function_of_die(image, die, true, out, err);
}

int pp_function_of_symbol(struct pp_image *image, const struct pp_symbol *symbol,
			  struct pp_function **out, struct pp_error *err)
{
	struct pp_analysis blank = { .function = { image, symbol->address, .symbol = *symbol } };
	bool is_new;

	return pp_cache_analysis(&blank, out, &is_new, err);
}

int pp_function_flow(struct pp_function *function, const struct pp_flow_graph **out,
		     struct pp_error *err)
{
	struct pp_analysis *analysis = pp_analysis_of(function);
	struct pp_flow_graph *graph = &analysis->body.graph;

	if (!analysis->has_flow) {
		graph->count = 0;
		if (function->has_die
			    ? pp_flow_of_ranges(function->image, &function->die, graph, err)
			    : pp_flow_of_symbol(function->image, &function->symbol, graph, err))
			return -1;
		analysis->has_flow = true;
	}
	*out = graph;
	return 0;
}

int pp_function_rows(struct pp_function *function, const struct pp_rows **out, struct pp_error *err)
{
	struct pp_analysis *analysis = pp_analysis_of(function);
	struct pp_rows *rows = &analysis->body.rows;

	/* Callers compute the end of the rows, which C leaves undefined for a null pointer. */
	if (!rows->items &&
	    !(rows->items = pp_vec_grow(NULL, 0, &rows->capacity, sizeof(*rows->items), err)))
		return -1;
	if (!analysis->has_rows && function->has_die) {
		struct pp_dwarf *dwarf;

		rows->count = 0;
		if (pp_image_dwarf(function->image, &dwarf, err) ||
		    pp_rows_of(&function->die, rows, err))
			return -1;
		function->has_corrected_rows = !analysis->keeps_rows_as_written &&
					       pp_correct_gcc_rows(dwarf, &function->die, rows);
		analysis->has_rows = true;
	}
	*out = rows;
	return 0;
}

int pp_function_body(struct pp_function *function, const struct pp_body **out, struct pp_error *err)
{
	struct pp_analysis *analysis = pp_analysis_of(function);
	const struct pp_flow_graph *graph;
	const struct pp_rows *rows;

	if (!function->has_die)
		return pp_fail(err, PP_NO_DEBUG_INFO, "DWARF does not describe '%s'",
			       function->symbol.name);
	if (!analysis->has_body) {
		analysis->body.copies.count = 0;
		if (pp_function_rows(function, &rows, err) ||
		    pp_function_flow(function, &graph, err) ||
		    pp_find_instances(function, &analysis->body, err))
			return -1;
		analysis->has_body = true;
	}
	*out = &analysis->body;
	return 0;
}

int pp_function_prologue(struct pp_function *function, const struct pp_prologue **out,
			 struct pp_error *err)
{
	struct pp_analysis *analysis = pp_analysis_of(function);

	if (!analysis->has_prologue) {
		analysis->prologue = (struct pp_prologue){ 0 };
		if (pp_find_prologue(function, &analysis->prologue, err))
			return -1;
		analysis->has_prologue = true;
	}
	*out = &analysis->prologue;
	return 0;
}

int pp_function_outline(struct pp_function *function, const struct pp_outline **out,
			struct pp_error *err)
{
	struct pp_analysis *analysis = pp_analysis_of(function);

	if (!analysis->has_outline) {
		analysis->outline.parts.count = analysis->outline.exits.count = 0;
		if (pp_find_outline(function, &analysis->outline, err))
			return -1;
		analysis->has_outline = true;
	}
	*out = &analysis->outline;
	return 0;
}
