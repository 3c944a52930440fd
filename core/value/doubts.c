/* Locations that are often right, and that get a caution where something speaks against them. */
#include <sys/param.h>

#include "dwarf/die.h"
#include "dwarf/language.h"
#include "value/listed.h"
#include "value/loclist.h"

enum {
	FILL_PATTERN = 0xaaaa
};

static bool is_constant(const struct pp_value_piece *piece)
{
	return piece->kind == PP_PIECE_VALUE && piece->expr->kind == PP_EXPR_CONSTANT;
}

/* 1 if a later line passes on the address, in a loop that lies within the location's entry. */
static int is_lent_in_loop(struct pp_scope *scope, Dwarf_Die *die, struct pp_error *err)
{
	uint64_t pc = scope->site.moment.pc, loop_end = 0;
	struct pp_listed entry = { 0 };
	struct pp_assignment_list places;
	struct pp_operations operations;

	if (pp_find_marked(scope, '&', pp_die_name(die), &entry, &places, err))
		return -1;
	if (!places.count)
		return 0;
	if (!pp_location_at(die, DW_AT_location, scope->site.moment, &operations))
		operations.start = 0;
	PP_EACH(node, &entry.body->graph)
		if (node->address > operations.start && node->address <= pc)
			loop_end = MAX(loop_end, node->loop_end);
	PP_EACH(node, &entry.body->graph)
		if (node->address >= pc && node->address <= loop_end &&
		    pp_is_assigned_on(&places, pp_line_in_instance(&entry, node)))
			return 1;
	return 0;
}

/* LLVM need not follow what an inlined function stores through a pointer to the variable. */
static int doubt_if_lent(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *object,
			 struct pp_error *err)
{
	struct pp_listed entry = { 0 };
	int line;

	if (pp_find_lending(scope, die, &entry, &line, err))
		return -1;

	int is_lent = line ?: is_lent_in_loop(scope, die, err);

	if (is_lent < 0)
		return -1;
	if (is_lent)
		object->caution = "may have changed since: clang's DWARF gives a constant, "
				  "though the source has passed on its address";
	return 0;
}

/* With -ftrivial-auto-var-init, a member may keep the filling that came before its first value. */
static int doubt_constant_pieces(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *object,
				 struct pp_error *err)
{
	bool has_constant = false;

	for (size_t i = 0; i < object->location.count; i++) {
		const struct pp_value_piece *piece = &object->location.pieces[i];

		has_constant |= is_constant(piece);
		if (is_constant(piece) && piece->bit_count >= 16 &&
		    (uint16_t)piece->expr->value == FILL_PATTERN)
			object->caution = "may lack members: clang's DWARF still gives the pattern "
					  "of -ftrivial-auto-var-init for some";
	}
	return has_constant && !object->caution && scope->function && pp_die_name(die) &&
			       scope->site.moment.kind == PP_MOMENT_LINE
		       ? doubt_if_lent(scope, die, object, err)
		       : 0;
}

/* LLVM may keep the constant of one way of `int size = options ? options->size : 0`. */
static int doubt_initializer(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *object,
			     struct pp_error *err)
{
	struct pp_listed entry = { 0 };
	struct pp_assignment_list declarations;

	if (pp_find_marked(scope, '?', pp_die_name(die), &entry, &declarations, err))
		return -1;
	if (pp_is_assigned_on(&declarations, pp_declared_position(die).line))
		object->caution = "may be that of another path: DWARF gives a constant, though the "
				  "source sets it by a test or from a call";
	return 0;
}

/*
 * When LLVM merges paths on which a variable has different constants, it may keep that of one. If
 * GCC loses all of a variable's values but a constant, it gives that for the whole scope. Only the
 * source shows that there were others.
 */
int pp_doubt_constant(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *object,
		      struct pp_error *err)
{
	bool is_by_llvm = scope->quirks.producer.compiler == PP_COMPILER_LLVM;
	bool is_for_all = dwarf_hasattr(die, DW_AT_const_value);
	/* Of a parameter whose first value has no use, LLVM gives the next one from the start. */
	bool may_be_early = is_by_llvm && pp_is_own_parameter(scope, die);
	struct pp_listed entry = { 0 };
	struct pp_assignment_list assignments;

	if (is_by_llvm && object->location.count > 1)
		return doubt_constant_pieces(scope, die, object, err);
	if (object->location.count != 1 || !is_constant(object->location.pieces) ||
	    !(scope->site.moment.kind == PP_MOMENT_LINE ||
	      (may_be_early && scope->site.moment.at_entry)) ||
	    !(is_by_llvm || is_for_all) || !scope->function || !pp_die_name(die) ||
	    pp_die_is_const(die))
		return 0;
	if (pp_find_assignments(scope, pp_die_name(die), &entry, &assignments, err))
		return -1;

	const struct pp_assignment *last = pp_assignment_before(&assignments, entry.line);
	/* Inside an unrolled loop, its counter rightly is one. */
	bool is_past_loop = last && last->loop_end && last->loop_end < entry.line;

	if (last && last->line >= pp_declared_position(die).line &&
	    (last->has_call || (last->reach < entry.line &&
				(is_for_all || !last->is_in_parentheses || is_past_loop))))
		object->caution = "may be that of another path: DWARF gives a constant, though the "
				  "source assigns it under a condition, in a loop or from a call";
	if (may_be_early && !last && assignments.count)
		object->caution = "may be what is assigned to it later: clang's DWARF gives a "
				  "constant for this parameter";
	if (is_by_llvm && !is_for_all && !last && doubt_initializer(scope, die, object, err))
		return -1;
	return object->caution || !is_by_llvm ? 0 : doubt_if_lent(scope, die, object, err);
}

int pp_doubt_slot(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *object,
		  struct pp_error *err)
{
	const struct pp_value_piece *piece = object->location.pieces;
	struct pp_listed entry = { &scope->quirks, scope->function, .pc = scope->site.moment.pc };
	struct pp_slot slot = { .size = object->type.size };
	struct pp_assignment_list assignments;

	if (!scope->function || scope->function->is_unoptimized || !pp_die_name(die) ||
	    scope->site.moment.kind != PP_MOMENT_LINE || object->type.kind == PP_SHAPE_RECORD ||
	    object->location.count != 1 || piece->kind != PP_PIECE_MEMORY)
		return 0;
	slot.base = pp_expr_split_address(piece->expr, &slot.offset);
	if (!slot.base || slot.size > sizeof(uint64_t) || !pp_is_stack_address(scope, piece->expr))
		return 0;
	if (pp_find_assignments(scope, pp_die_name(die), &entry, &assignments, err))
		return -1;
	if (pp_lacks_store(&entry, &slot, &assignments, pp_declared_position(die).line))
		object->caution =
			"may be out of date: the code never stores its last assignment in "
			"its stack slot";
	return 0;
}

/* A structured binding has the registers of the nameless object that comes just before it. */
static int is_binding(struct pp_scope *scope, Dwarf_Die *die, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies path = { 0 };
	int line = pp_declared_position(die).line;
	bool follows_nameless = false;
	Dwarf_Die sibling;

	if (dwarf_tag(die) != DW_TAG_variable || pp_function_language(die) != PP_LANGUAGE_CXX)
		return 0;
	if (pp_die_path(&scope->site.instance.function, die, &path, err))
		return err->reason == PP_CORRUPT ? 0 : -1;
	pp_for_each_child(sibling, &path.items[path.count - 2]) {
		if (pp_same_die(&sibling, die))
			break;
		if (dwarf_tag(&sibling) == DW_TAG_variable && !pp_die_name(&sibling))
			follows_nameless = dwarf_hasattr(&sibling, DW_AT_location);
		else
			follows_nameless &= pp_declared_position(&sibling).line == line;
	}
	return follows_nameless;
}

/* What GCC does not follow from place to place has one register, which it does not keep for it. */
int pp_doubt_fixed_register(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *object,
			    struct pp_error *err)
{
	if (scope->quirks.producer.compiler != PP_COMPILER_GCC || !scope->function ||
	    scope->site.moment.at_entry || dwarf_hasattr_integrate(die, DW_AT_external))
		return 0;

	int is_untracked = scope->function->is_unoptimized ? 1 : is_binding(scope, die, err);

	if (is_untracked > 0)
		object->caution =
			"may not be in its register here: GCC names one for all the scope of "
			"a structured binding, or of an unoptimised 'register' variable";
	return is_untracked < 0 ? -1 : 0;
}
