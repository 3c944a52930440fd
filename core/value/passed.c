/*
 * Whether callers pass a parameter at all. LLVM lets them skip an argument whose value the function
 * ignores, even where the signature stays. DWARF then starts with what the function assigns to it.
 */
#include <sys/param.h>

#include "dwarf/die.h"
#include "value/scope.h"

/* A register, or the stack slots from `start` to `end` above the stack pointer. */
struct source {
	const struct pp_reg *reg;
	bool is_stack;
	int64_t start, end;
};

static bool reads(const struct pp_expr *expr, const struct source *source);

static bool reads_at(const struct pp_expr *address, const struct source *source)
{
	int64_t offset;

	if (source->is_stack && pp_expr_split_address(address, &offset) == source->reg)
		return offset >= source->start && offset < source->end;
	return reads(address, source);
}

static bool reads(const struct pp_expr *expr, const struct source *source)
{
	if (!expr)
		return false;
	if (expr->kind == PP_EXPR_REGISTER)
		return expr->reg == source->reg;
	if (expr->kind == PP_EXPR_LOAD)
		return reads_at(expr->left, source);
	return reads(expr->left, source) || reads(expr->right, source) ||
	       reads(expr->condition, source);
}

static bool comes_from(const struct pp_arch *arch, const struct pp_location *location,
		       const struct pp_object *passed)
{
	for (size_t i = 0; i < passed->location.count; i++) {
		int64_t offset = 0;
		struct source source = { .reg = pp_expr_split_address(
						 passed->location.pieces[i].expr, &offset) };

		if (!source.reg)
			return true;
		source.is_stack = source.reg == pp_reg_by_name(arch, arch->sp);
		source.start = offset - offset % arch->word_size;
		source.end = offset + (int64_t)MIN(passed->type.size, INT32_MAX);
		for (size_t j = 0; j < location->count; j++) {
			const struct pp_value_piece *piece = &location->pieces[j];

			if ((piece->kind == PP_PIECE_MEMORY && reads_at(piece->expr, &source)) ||
			    (piece->kind == PP_PIECE_VALUE && reads(piece->expr, &source)))
				return true;
		}
	}
	return false;
}

static bool has_computed_part(const struct pp_operations *operations)
{
	for (size_t i = 0; i < operations->count; i++)
		if (operations->ops[i].atom == DW_OP_stack_value)
			return true;
	return false;
}

/* 1 if the scalar's first location derives from what was passed, 0 if not, -1 on failure. */
static int starts_as_passed(struct pp_scope *scope, Dwarf_Die *die, const struct pp_object *passed,
			    struct pp_error *err)
{
	struct pp_operations first;
	struct pp_location location;
	uint64_t start;

	if (!pp_location_at(die, DW_AT_location, scope->site.moment, &first))
		return pp_location_first(die, scope->site.moment.pc, &first, &start) &&
		       first.count && !has_computed_part(&first);
	if (!pp_is_location_list(&first.attr) && !has_computed_part(&first))
		return 1;
	if (pp_locate_operations(scope, die, &first, passed->type.size, &location, err))
		return -1;
	return comes_from(scope->builder.arch, &location, passed);
}

/* What every caller gives alike becomes a constant, and is no longer passed. */
static bool is_constant(const Dwarf_Op *op)
{
	return op->atom == DW_OP_stack_value || op->atom == DW_OP_implicit_value ||
	       (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31) ||
	       (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts);
}

static bool describes(const struct pp_operations *operations, uint64_t from_bit, uint64_t to_bit)
{
	uint64_t start = 0;
	bool has_place = false;

	for (const Dwarf_Op *op = operations->ops; op < operations->ops + operations->count; op++) {
		if (op->atom != DW_OP_piece && op->atom != DW_OP_bit_piece) {
			has_place |= !is_constant(op);
			continue;
		}

		uint64_t end = start + op->number * (op->atom == DW_OP_piece ? 8 : 1);

		if (has_place && start < to_bit && end > from_bit)
			return true;
		start = end;
		has_place = false;
	}
	return has_place;
}

static bool is_placed_in_prologue(struct pp_scope *scope, Dwarf_Die *die, uint64_t body,
				  uint64_t from_bit, uint64_t to_bit)
{
	struct pp_operations operations;
	uint64_t start = scope->site.moment.pc;

	if (pp_location_at(die, DW_AT_location, scope->site.moment, &operations) &&
	    describes(&operations, from_bit, to_bit))
		return true;
	for (; pp_location_first(die, start, &operations, &start) && start <= body; start++)
		if (describes(&operations, from_bit, to_bit))
			return true;
	return false;
}

/* Each word of such a record is an argument of its own, and can be skipped alone. */
static int drop_unused_words(struct pp_scope *scope, Dwarf_Die *die, const struct pp_object *passed,
			     struct pp_object *object, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	uint64_t word = 8UL * b->arch->word_size, bits = 8 * passed->type.size, body;
	struct pp_value_piece pieces[PP_MAX_SLOT_REGS];
	size_t count = 0;
	bool is_whole = true;

	if (passed->type.is_passed_by_address || bits > b->arch->split_record_words * word)
		return 0;
	if (pp_scope_prologue_end(scope, &body, err))
		return -1;
	for (uint64_t at = 0; at < bits; at += word) {
		struct pp_value_piece *piece = &pieces[count++];

		*piece = (struct pp_value_piece){ .bit_count = MIN(word, bits - at),
						  .valid_bits = word,
						  .why_missing = PP_OPTIMIZED_OUT };
		if (is_placed_in_prologue(scope, die, body, at, at + word))
			piece->kind = PP_PIECE_VALUE;
		else
			is_whole = false;
		if (pp_location_read(b, &passed->location, at, piece->bit_count, &piece->expr, err))
			return -1;
	}
	return is_whole || !pp_quirk_apply(&scope->quirks, PP_LLVM_SKIPPED_WORD)
		       ? 0
		       : pp_location_of(b, pieces, count, &object->location, err);
}

static int register_at_entry(struct pp_scope *scope, Dwarf_Die *die)
{
	struct pp_operations operations;

	if (dwarf_tag(die) != DW_TAG_formal_parameter ||
	    !pp_location_at(die, DW_AT_location, scope->site.moment, &operations))
		return PP_NO_DWARF;
	return pp_register_of(&operations);
}

/* Without a known convention, refuse both of two parameters that start in one register. */
static int check_register_is_its_own(struct pp_scope *scope, Dwarf_Die *die, struct pp_error *err)
{
	int own = register_at_entry(scope, die);
	Dwarf_Die other;

	if (own == PP_NO_DWARF)
		return 0;
	pp_for_each_child(other, &scope->site.instance.function)
		if (other.addr != die->addr && register_at_entry(scope, &other) == own &&
		    pp_quirk_apply(&scope->quirks, PP_LLVM_SKIPPED_ARGUMENT))
			return pp_fail(
				err, PP_OPTIMIZED_OUT,
				"starts in the same register as '%s': one is assigned the other "
				"before it is used, and DWARF does not tell which",
				pp_die_name(&other) ?: "another parameter");
	return 0;
}

int pp_check_llvm_passes(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *object,
			 struct pp_error *err)
{
	const struct pp_arch *arch = scope->builder.arch;
	struct pp_object passed;

	if (pp_locate_parameter(scope, pp_die_name(die), &passed, err)) {
		if (!pp_is_refusal(err))
			return -1;
		/* The slot of its first piece may have been taken for that of the whole. */
		if (object->type.kind != PP_SHAPE_RECORD || object->location.count != 1 ||
		    object->location.pieces->bit_count != PP_WHOLE)
			return check_register_is_its_own(scope, die, err);
		passed = *object;
	}
	if (passed.type.kind == PP_SHAPE_RECORD)
		return drop_unused_words(scope, die, &passed, object, err);
	if (passed.type.is_passed_by_address)
		return 0;

	int is_used = comes_from(arch, &object->location, &passed)
			      ? starts_as_passed(scope, die, &passed, err)
			      : 0;

	if (is_used || !pp_quirk_apply(&scope->quirks, PP_LLVM_SKIPPED_ARGUMENT))
		return is_used < 0 ? -1 : 0;
	return pp_fail(err, PP_OPTIMIZED_OUT,
		       "is assigned before it is used, so callers need not pass it");
}
