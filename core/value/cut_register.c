/*
 * LLVM may leave DW_OP_stack_value off the low bits of a register. With conversions, the operations
 * show that (evaluate.c). DWARF 4 and split DWARF have none, and only `DW_OP_breg3 0` is left, as
 * for a variable in memory. But a narrow number is there only if its address is taken.
 */
#include "dwarf/die.h"
#include "dwarf/language.h"
#include "value/listed.h"

/* Whether the code that last set the register may have made an address in the frame. */
static bool may_point_into_frame(const struct pp_listed *entry, int reg)
{
	const struct pp_arch *arch = pp_image_arch(entry->function->image);
	const struct pp_flow_graph *graph = &entry->body->graph;
	const struct pp_flow_node *site = pp_flow_at(graph, entry->pc), *node = site;
	struct pp_dataflow data;

	while (node && node != graph->items && site - node < PP_MAX_READ) {
		if (!pp_decode_plain(entry, --node, &data) || !(data.sets & pp_reg_bit(reg)))
			continue;
		if (data.kind != PP_DATA_COPY || data.base == PP_NO_DWARF)
			return false;
		if (data.base == pp_stack_register(arch) ||
		    (data.offset && (pp_reg_bit(data.base) & arch->linkage->frame_pointers)))
			return true;
		reg = data.base;
	}
	return false;
}

int pp_restore_cut_register(struct pp_scope *scope, Dwarf_Die *die,
			    const struct pp_operations *operations, struct pp_object *object,
			    struct pp_error *err)
{
	struct pp_value_piece piece = *object->location.pieces;
	enum pp_language language = pp_function_language(die);
	struct pp_listed entry = { &scope->quirks, scope->function, .pc = scope->site.moment.pc };
	int lent_since;

	if (!pp_quirk_is_on(&scope->quirks, PP_LLVM_VALUE_AS_ADDRESS) || operations->count != 1 ||
	    piece.kind != PP_PIECE_MEMORY || piece.expr->kind != PP_EXPR_REGISTER ||
	    object->type.kind != PP_SHAPE_INTEGER ||
	    object->type.size >= scope->builder.arch->word_size ||
	    (language != PP_LANGUAGE_C && language != PP_LANGUAGE_CXX) || !scope->function ||
	    scope->function->is_unoptimized || !pp_die_name(die) ||
	    pp_is_stack_address(scope, piece.expr))
		return 0;
	if (pp_find_lending(scope, die, &entry, &lent_since, err))
		return -1;
	if (lent_since || may_point_into_frame(&entry, piece.expr->reg->dwarf))
		return 0;
	pp_quirk_apply(&scope->quirks, PP_LLVM_VALUE_AS_ADDRESS);
	piece.kind = PP_PIECE_VALUE;
	return pp_location_of(&scope->builder, &piece, 1, &object->location, err);
}
