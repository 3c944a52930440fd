/*
 * DWARF often places a parameter only after the prologue. Before that, the calling convention tells
 * where it is, but a function may have another one without saying so, and callers skip an argument
 * that it ignores. So the function's first instructions are checked too.
 */
#include "value/arrival.h"

#include <sys/param.h>

#include "code/opening.h"
#include "dwarf/die.h"

enum {
	/* Those that come in registers are among the first. */
	MAX_PARAMETERS_CHECKED = 16,
	MAX_SCALAR_WORDS = 2,
};

/* A parameter's location, seen from the code that leads up to it. */
struct trail {
	struct pp_opening opening; /* first, so that PP_AUTO_VEC frees a trail */
	enum {
		PLACE_UNKNOWN,
		PLACE_REGISTER,
		PLACE_SLOT, /* of the frame: at the register plus `offset` */
	} place;
	int reg;
	int64_t offset;
	bool is_indirect; /* the place holds the parameter's address */
};

static bool is_unoptimized(const struct pp_scope *scope)
{
	return scope->function->is_unoptimized;
}

static bool is_llvm(const struct pp_scope *scope)
{
	return scope->quirks.producer.compiler == PP_COMPILER_LLVM;
}

static uint64_t entry_of(const struct pp_scope *scope)
{
	return scope->site.moment.at_entry ? scope->site.moment.pc : scope->function->entry;
}

static void read_place(struct pp_scope *scope, const struct pp_value_piece *piece,
		       struct trail *trail)
{
	const struct pp_expr *expr = piece->expr;

	if (piece->kind != PP_PIECE_MEMORY && piece->kind != PP_PIECE_VALUE)
		return;

	bool is_loaded = piece->kind == PP_PIECE_MEMORY && expr->kind == PP_EXPR_LOAD;
	const struct pp_expr *address = is_loaded ? expr->left : expr;
	const struct pp_reg *reg = pp_expr_split_address(address, &trail->offset);

	if (!reg || reg->dwarf < 0 || reg->dwarf >= PP_FIRST_BRANCH_REGISTER)
		return;
	trail->reg = reg->dwarf;
	if (piece->kind == PP_PIECE_MEMORY && pp_is_stack_address(scope, address)) {
		trail->place = PLACE_SLOT;
		trail->is_indirect = is_loaded;
	} else if (!is_loaded && !trail->offset) {
		trail->place = PLACE_REGISTER;
		trail->is_indirect = piece->kind == PP_PIECE_MEMORY;
	}
}

static int find_trail(struct pp_scope *scope, Dwarf_Die *die,
		      const struct pp_operations *operations, uint64_t pc, struct trail *out,
		      struct pp_error *err)
{
	struct pp_moment present = scope->site.moment;
	uint64_t applied = scope->quirks.applied;
	struct pp_location location;

	scope->site.moment = (struct pp_moment){ pc, PP_LAST_VIEW, .kind = PP_MOMENT_INSTRUCTION };

	int status = pp_locate_operations(scope, die, operations, 0, &location, err);

	if (!status && location.count)
		read_place(scope, location.pieces, out);
	scope->site.moment = present;
	scope->quirks.applied = applied;
	if (status && !pp_is_refusal(err))
		return -1;
	return pp_read_opening(scope->image, entry_of(scope), pc, &out->opening, err);
}

/* The prologue's first store to a word of the slot, or NULL. */
static const struct pp_access *spill_of(const struct trail *trail, int64_t word_offset)
{
	PP_EACH(access, &trail->opening.accesses)
		if (trail->place == PLACE_SLOT && access->is_store &&
		    access->address < trail->opening.mark &&
		    pp_accesses_slot(&trail->opening, access, trail->reg,
				     trail->offset + word_offset))
			return access;
	return NULL;
}

static struct pp_origin origin_of(const struct trail *trail, int64_t word_offset)
{
	const struct pp_access *spill = spill_of(trail, word_offset);
	struct pp_origin none = { .reg = PP_NO_DWARF }, origin = spill ? spill->value : none;

	if (trail->place == PLACE_REGISTER && trail->opening.reaches_mark && !word_offset)
		origin = trail->opening.at_mark[trail->reg];
	return trail->is_indirect && !origin.is_copy ? none : origin;
}

/* The registers from which the place is filled, a bit for each. Optimised code may spill late. */
static uint64_t sources_of(struct pp_scope *scope, const struct trail *trail)
{
	uint64_t sources = pp_reg_bit(origin_of(trail, 0).reg);

	if (trail->place != PLACE_SLOT || trail->is_indirect || is_unoptimized(scope))
		return sources;
	PP_EACH(access, &trail->opening.accesses)
		if (access->is_store &&
		    pp_accesses_slot(&trail->opening, access, trail->reg, trail->offset))
			sources |= pp_reg_bit(access->value.reg);
	return sources;
}

/*
 * GCC places a record only once it is taken apart. DWARF does not say whether one is packed, and
 * then it may start in a register that an aligned one would skip.
 */
static bool arrives_in_pieces(Dwarf_Die *die, uint64_t entry, struct pp_operations *out,
			      uint64_t *pc)
{
	return pp_location_first(die, entry, out, pc) && out->count > 1 &&
	       out->ops[1].atom == DW_OP_piece && out->ops->atom >= DW_OP_reg0 &&
	       out->ops->atom <= DW_OP_reg31;
}

/* The same for any parameter; 0 where neither DWARF nor the code shows them. */
static int find_sources(struct pp_scope *scope, Dwarf_Die *die, uint64_t *out, struct pp_error *err)
{
	struct pp_moment start = { entry_of(scope), .kind = PP_MOMENT_CALL, .at_entry = true };
	PP_AUTO_VEC struct trail trail = { .place = PLACE_UNKNOWN };
	struct pp_operations operations;
	uint64_t pc = 0;

	*out = 0;
	if (!pp_location_at(die, DW_AT_location, start, &operations) &&
	    (is_llvm(scope) || !arrives_in_pieces(die, start.pc, &operations, &pc)))
		return 0;

	unsigned atom = operations.ops->atom;
	bool is_tracked = !is_unoptimized(scope) && !is_llvm(scope) &&
			  ((atom >= DW_OP_reg0 && atom <= DW_OP_breg31));

	/* GCC's variable tracking gives a single register only if that holds from the start. */
	if ((!pp_is_location_list(&operations.attr) && !is_tracked &&
	     pp_scope_prologue_end(scope, &pc, err)) ||
	    find_trail(scope, die, &operations, MAX(pc, start.pc), &trail, err))
		return -1;
	*out = sources_of(scope, &trail);
	return 0;
}

static uint64_t registers_of(const struct pp_abi_slot *slot)
{
	uint64_t registers = 0;

	for (unsigned i = 0; i < slot->reg_count; i++)
		registers |= pp_reg_bit(slot->regs[i]->dwarf);
	return registers;
}

/*
 * DWARF does not tell whether a record is packed, which may move it and what follows on the stack.
 * 1 if GCC has this parameter elsewhere among the arguments, 0 if not, -1 on failure.
 */
static int is_displaced(struct pp_scope *scope, Dwarf_Die *die, const struct pp_abi_slot *slot,
			struct pp_error *err)
{
	struct pp_operations operations;
	struct pp_location location;
	int64_t offset;
	uint64_t body;

	if (slot->kind != PP_SLOT_STACK || slot->by_reference || is_llvm(scope) ||
	    !scope->site.moment.at_entry ||
	    !pp_location_at(die, DW_AT_location, scope->site.moment, &operations))
		return 0;
	if (pp_scope_prologue_end(scope, &body, err))
		return -1;

	bool is_listed = pp_is_location_list(&operations.attr);
	int found = pp_locate_stack_argument(
		scope, die, &operations, is_listed ? scope->site.moment.pc : body, &location, err);

	return found <= 0 ? found
			  : pp_expr_split_address(location.pieces->expr, &offset) &&
				    offset != slot->stack_offset;
}

/* 1 if a parameter shows another convention, 0 if none does, -1 on failure. */
static int shows_other_convention(struct pp_scope *scope, struct pp_error *err)
{
	uint64_t given = 0, sources;
	unsigned count = 0;
	bool follows_record = false;
	Dwarf_Die child;

	pp_for_each_child(child, &scope->site.instance.function) {
		struct pp_type_view type;
		struct pp_abi_slot slot;

		if (dwarf_tag(&child) != DW_TAG_formal_parameter || !pp_die_name(&child))
			continue;
		if (++count > MAX_PARAMETERS_CHECKED)
			break;
		if (pp_slot_by_abi(scope, pp_die_name(&child), &slot, err) ||
		    find_sources(scope, &child, &sources, err))
			return -1;
		given |= registers_of(&slot);
		/*
		 * LLVM may start a parameter in another's register. It does record every convention
		 * but regparm.
		 */
		if (is_llvm(scope) && !is_unoptimized(scope) &&
		    (given || slot.kind != PP_SLOT_STACK))
			return 0;
		if (slot.kind != PP_SLOT_UNKNOWN && sources && !(sources & registers_of(&slot)))
			return 1;

		int displaced = follows_record ? is_displaced(scope, &child, &slot, err) : 0;

		if (displaced)
			return displaced;
		if (slot.kind != PP_SLOT_STACK)
			continue;
		if (pp_type_of_die(scope->dwarf, &child, &type, err))
			return -1;
		follows_record |= type.kind == PP_SHAPE_RECORD;
	}
	return 0;
}

int pp_check_code_keeps_convention(struct pp_scope *scope, struct pp_error *err)
{
	if (!scope->function || !scope->site.has_dwarf)
		return 0;
	if (!scope->convention.is_checked) {
		int shows = shows_other_convention(scope, err);

		if (shows < 0)
			return -1;
		scope->convention.is_checked = true;
		scope->convention.is_contradicted = shows;
	}
	if (!scope->convention.is_contradicted)
		return 0;
	return pp_fail(err, PP_OPTIMIZED_OUT,
		       "is not placed by DWARF at the entry, and the code shows that this function "
		       "has a calling convention of its own");
}

static bool is_scalar(const struct pp_type_view *type)
{
	return type->kind == PP_SHAPE_INTEGER || type->kind == PP_SHAPE_FLOAT ||
	       type->kind == PP_SHAPE_POINTER || type->kind == PP_SHAPE_REFERENCE;
}

static int follow_address(struct pp_scope *scope, struct pp_location *location,
			  struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	const struct pp_expr *address;

	return pp_location_read(b, location, 0, 8 * b->arch->word_size, &address, err)
		       ?: pp_location_in_memory(b, address, false, location, err);
}

/* Places it in the registers from which it is copied: 1 if the code shows them, 0 if not, or -1. */
static int locate_at_origin(struct pp_scope *scope, const struct trail *trail,
			    struct pp_object *object, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	uint64_t word = b->arch->word_size, size = trail->is_indirect ? word : object->type.size;
	struct pp_value_piece pieces[MAX_SCALAR_WORDS];
	size_t count = 0;

	/* A convention may spread a record's members over registers in any way. */
	if (!(trail->is_indirect || is_scalar(&object->type)) || !size ||
	    size > MAX_SCALAR_WORDS * word)
		return 0;
	for (uint64_t at = 0; at < size; at += word) {
		int origin = origin_of(trail, (int64_t)at).reg;
		const struct pp_reg *reg = origin < 0 ? NULL : pp_reg_by_dwarf(b->arch, origin);

		if (!reg)
			return 0;
		pieces[count++] = (struct pp_value_piece){ .kind = PP_PIECE_VALUE,
							   .bit_count = 8 * MIN(word, size - at),
							   .expr = pp_expr_register(b, reg),
							   .valid_bits = 8 * word };
	}
	if (pp_location_of(b, pieces, count, &object->location, err) ||
	    (trail->is_indirect && follow_address(scope, &object->location, err)))
		return -1;
	return 1;
}

/* Whether the slot is in the argument area, but the callee fills it and has not yet. */
static bool awaits_spill(struct pp_scope *scope, const struct trail *trail,
			 const struct pp_abi_slot *slot, const struct pp_location *location)
{
	const struct pp_access *spill = spill_of(trail, 0);
	bool comes_in_register = slot->reg_count || slot->kind == PP_SLOT_FLOAT_REGISTER;

	if (spill && is_unoptimized(scope))
		return spill->address >= scope->site.moment.pc;
	if (slot->kind != PP_SLOT_STACK && sources_of(scope, trail))
		return true;

	unsigned home = scope->builder.arch->home_area_size;
	const struct pp_expr *below =
		pp_expr_offset(&scope->builder, location->pieces->expr, -(int64_t)home);

	return comes_in_register && home && below && !pp_is_argument_address(scope, below);
}

/* 1 if the caller left it, or its address, in the slot that DWARF gives; 0 if not; or -1. */
static int locate_on_stack(struct pp_scope *scope, Dwarf_Die *die, struct pp_operations later,
			   const struct trail *trail, const struct pp_abi_slot *slot,
			   struct pp_object *object, struct pp_error *err)
{
	bool is_indirect = later.count > 1 && later.ops[later.count - 1].atom == DW_OP_deref;

	later.count -= is_indirect;

	int found = pp_locate_stack_argument(scope, die, &later, trail->opening.mark,
					     &object->location, err);

	if (found <= 0)
		return found;
	if (awaits_spill(scope, trail, slot, &object->location))
		return scope->site.moment.at_entry && is_unoptimized(scope)
			       ? 0
			       : pp_fail(err, PP_OPTIMIZED_OUT,
					 "is not yet stored where DWARF places it");
	return is_indirect && follow_address(scope, &object->location, err) ? -1 : 1;
}

static bool copies_through_argument(const struct pp_opening *opening)
{
	PP_EACH(access, &opening->accesses)
		if (!access->is_store && access->address < opening->mark && access->value.is_copy)
			return true;
	return false;
}

static bool leaves_unread(const struct pp_opening *opening, const struct pp_abi_slot *slot)
{
	return slot->kind == PP_SLOT_REGISTERS && opening->is_complete && opening->reaches_mark &&
	       !(opening->used & registers_of(slot));
}

/* Whether an unoptimised prologue seems to copy the parameter from somewhere other than `slot`. */
static bool prologue_disagrees(const struct trail *trail, const struct pp_abi_slot *slot,
			       const struct pp_type_view *type)
{
	const struct pp_opening *opening = &trail->opening;

	/* A sanitizer branches before it copies, which hides the source. */
	if (opening->is_complete && !opening->reaches_mark)
		return true;
	if (slot->by_reference || trail->place == PLACE_UNKNOWN)
		return false;
	return leaves_unread(opening, slot) ||
	       (type->kind == PP_SHAPE_RECORD && slot->kind == PP_SLOT_STACK &&
		copies_through_argument(opening));
}

/* Whether optimised code puts a scalar in its place without reading what was passed. */
static bool ignores_argument(struct pp_scope *scope, const struct trail *trail,
			     const struct pp_abi_slot *slot, const struct pp_type_view *type)
{
	uint64_t sources = sources_of(scope, trail);

	if (!is_scalar(type) || trail->place == PLACE_UNKNOWN)
		return false;
	/* A copy of a register was not loaded from the stack, whatever else the code loads. */
	if (slot->kind == PP_SLOT_STACK)
		return (trail->place == PLACE_REGISTER && sources && origin_of(trail, 0).is_copy) ||
		       !pp_may_load_argument(&trail->opening, entry_of(scope), slot->stack_offset,
					     type->size);
	if (sources && trail->place == PLACE_REGISTER)
		return !(sources & registers_of(slot));
	return leaves_unread(&trail->opening, slot);
}

static int locate_by_convention(struct pp_scope *scope, Dwarf_Die *die, const struct trail *trail,
				const struct pp_abi_slot *slot, struct pp_object *object,
				struct pp_error *err)
{
	struct pp_object passed;

	if (pp_locate_parameter(scope, pp_die_name(die), &passed, err))
		return -1;
	if (is_unoptimized(scope) && prologue_disagrees(trail, slot, &passed.type))
		return pp_fail(
			err, PP_OPTIMIZED_OUT,
			"is not placed by DWARF at the entry, and the prologue is not seen to "
			"take it from where the calling convention puts it");
	if (!is_unoptimized(scope) && is_llvm(scope) &&
	    ignores_argument(scope, trail, slot, &passed.type) &&
	    pp_quirk_apply(&scope->quirks, PP_LLVM_SKIPPED_ARGUMENT))
		return pp_fail(err, PP_OPTIMIZED_OUT,
			       "is assigned before it is used, so callers need not pass it");
	*object = passed;
	return 0;
}

/* Whether the code moves the slot's register to the one in which DWARF first has the parameter. */
static bool is_moved_from(const struct trail *trail, const struct pp_abi_slot *slot)
{
	struct pp_origin origin = origin_of(trail, 0);

	return trail->place == PLACE_REGISTER && origin.is_copy &&
	       (pp_reg_bit(origin.reg) & registers_of(slot) & trail->opening.used);
}

/* GCC names the register that passed an unread struct's address, which the prologue may reuse. */
static bool is_left_as_passed(const struct pp_scope *scope, const struct trail *trail,
			      const struct pp_abi_slot *slot)
{
	return is_unoptimized(scope) && !is_llvm(scope) && slot->by_reference &&
	       trail->is_indirect && trail->place == PLACE_REGISTER &&
	       registers_of(slot) == pp_reg_bit(trail->reg);
}

int pp_locate_as_passed(struct pp_scope *scope, Dwarf_Die *die, const struct pp_operations *later,
			uint64_t later_pc, struct pp_object *object, struct pp_error *err)
{
	PP_AUTO_VEC struct trail trail = { .place = PLACE_UNKNOWN };
	Dwarf_Attribute attr = later->attr;
	struct pp_abi_slot slot;
	uint64_t body;

	if (pp_scope_prologue_end(scope, &body, err) ||
	    pp_slot_by_abi(scope, pp_die_name(die), &slot, err) ||
	    find_trail(scope, die, later, later_pc, &trail, err))
		return -1;

	int found = locate_on_stack(scope, die, *later, &trail, &slot, object, err);

	if (found)
		return found < 0 ? -1 : 0;
	if (!scope->site.moment.at_entry)
		return pp_fail(err, PP_OPTIMIZED_OUT, "is not yet stored where DWARF places it");
	/* A list that starts after the prologue may mean that callers do not pass the value. */
	if (pp_is_location_list(&attr) && later_pc > body && !is_moved_from(&trail, &slot))
		return pp_fail_missing(PP_OPTIMIZED_OUT, err);
	if (is_left_as_passed(scope, &trail, &slot)) {
		const struct pp_builder *b = &scope->builder;

		return pp_location_in_memory(
			b, pp_expr_register(b, pp_reg_by_dwarf(b->arch, trail.reg)), false,
			&object->location, err);
	}
	if (is_unoptimized(scope) && (found = locate_at_origin(scope, &trail, object, err)))
		return found < 0 ? -1 : 0;
	if (!locate_by_convention(scope, die, &trail, &slot, object, err))
		return 0;
	/* An object passed by address keeps that address, but GCC's register may be stale. */
	if (!pp_is_refusal(err) || !trail.is_indirect ||
	    (!is_llvm(scope) && origin_of(&trail, 0).reg != trail.reg))
		return -1;
	return locate_at_origin(scope, &trail, object, err) > 0 ? 0 : -1;
}
