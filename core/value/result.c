#include "value/result.h"

#include <sys/param.h>

#include "arch/dataflow.h"
#include "dwarf/die.h"
#include "dwarf/language.h"
#include "value/arrival.h"

enum {
	MAX_RECORD_DEPTH = 16,
	MAX_RECORD_MEMBERS = 1024,
};

static enum pp_language language_of(struct pp_scope *scope)
{
	return scope->site.has_dwarf ? pp_function_language(&scope->site.instance.function)
				     : PP_LANGUAGE_ASSEMBLY;
}

static int fail_dropped(struct pp_error *err)
{
	return pp_fail(err, PP_OPTIMIZED_OUT,
		       "may have been dropped: the compiler sees every call of this function, and "
		       "neither they nor its code show that it still returns its result");
}

static int fail_other_convention(struct pp_error *err)
{
	return pp_fail(err, PP_OPTIMIZED_OUT,
		       "is returned by another calling convention than the platform's");
}

static bool is_shown(const struct pp_scope *scope, const struct pp_abi_slot *slot)
{
	for (unsigned i = 0; i < slot->reg_count; i++)
		if (!(scope->site.returns.shown_results & pp_reg_bit(slot->regs[i]->dwarf)))
			return false;
	return true;
}

static int check_still_returned(struct pp_scope *scope, const struct pp_abi_slot *slot,
				struct pp_error *err)
{
	uint64_t convention = DW_CC_normal;

	if (language_of(scope) == PP_LANGUAGE_ASSEMBLY)
		return 0;
	pp_die_number(&scope->site.instance.function, DW_AT_calling_convention, &convention);
	if (convention != DW_CC_normal && convention != DW_CC_nocall)
		return fail_other_convention(err);
	if ((scope->site.returns.is_internal || convention == DW_CC_nocall) &&
	    !is_shown(scope, slot))
		return fail_dropped(err);
	return 0;
}

/* The numbers and pointers of a record, as far as two. */
struct scalars {
	struct pp_member first[2];
	size_t count;
	unsigned budget;
	bool has_other; /* an array, a float, or the variants of an enum */
	bool has_vector;
};

static int find_scalars(const struct pp_member *object, unsigned depth, struct scalars *out,
			struct pp_error *err)
{
	const struct pp_type_view *type = &object->type;
	PP_AUTO_VEC struct pp_members members = { 0 };

	if (depth > MAX_RECORD_DEPTH || !out->budget--) {
		out->has_other = out->has_vector = true;
		out->budget = 0;
	} else if (type->kind == PP_SHAPE_INTEGER || type->kind == PP_SHAPE_POINTER) {
		if (out->count < PP_COUNT(out->first))
			out->first[out->count] = *object;
		out->count++;
	} else if (type->kind != PP_SHAPE_RECORD) {
		out->has_other |= type->size > 0;
		out->has_vector |= type->kind == PP_SHAPE_ARRAY && type->is_special;
	} else if (type->ops->members(type, &members, err)) {
		return -1;
	} else {
		out->has_other |= type->size && type->ops->kind(type) != PP_TYPE_STRUCT;
	}
	PP_EACH(member, &members) {
		member->bit_offset += object->bit_offset;
		if (find_scalars(member, depth + 1, out, err))
			return -1;
	}
	return 0;
}

/* Where C has a struct of integers with that size. */
static struct pp_abi_slot slot_of_plain_record(struct pp_scope *scope, uint64_t size)
{
	const struct pp_arch *arch = scope->builder.arch;
	struct pp_abi_call call = { .kind = pp_image_probe_kind(scope->image),
				    .e_flags = pp_image_info(scope->image)->e_flags,
				    .result = { PP_ABI_INTEGER_RECORD, size, .alignment = 1 } };
	struct pp_abi_slot none = { .kind = PP_SLOT_UNKNOWN }, slot = none;

	arch->assign_slots(arch, &call, &none, &slot);
	return slot;
}

static int locate_pair(struct pp_scope *scope, const struct pp_type_view *type,
		       const struct scalars *pair, const struct pp_abi_slot *slot,
		       struct pp_object *out, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	bool is_swapped = pair->first[1].bit_offset < pair->first[0].bit_offset;
	struct pp_value_piece pieces[4];
	uint64_t end = 0;
	size_t count = 0;

	for (unsigned i = 0; i < 2; i++) {
		const struct pp_member *scalar = &pair->first[i ^ is_swapped];

		if (scalar->bit_offset > end)
			pieces[count++] =
				(struct pp_value_piece){ .bit_count = scalar->bit_offset - end,
							 .why_missing = PP_OPTIMIZED_OUT };
		pieces[count++] =
			(struct pp_value_piece){ .kind = PP_PIECE_VALUE,
						 .bit_count = 8 * scalar->type.size,
						 .expr = pp_expr_register(b, slot->regs[i]),
						 .valid_bits = 8 * b->arch->word_size };
		end = scalar->bit_offset + 8 * scalar->type.size;
	}
	*out = (struct pp_object){ .type = *type };
	return pp_location_of(b, pieces, count, &out->location, err);
}

/*
 * Rust returns a struct of one or two scalars as those, a register each, and a large one through
 * memory. DWARF does not say that a function is extern "C" instead, so either C must agree, or the
 * code must show the registers.
 */
static int locate_rust_record(struct pp_scope *scope, const struct pp_type_view *type,
			      const struct scalars *scalars, struct pp_object *out,
			      struct pp_error *err)
{
	const struct pp_arch *arch = scope->builder.arch;
	struct pp_abi_slot in_c = slot_of_plain_record(scope, type->size);
	struct pp_abi_slot slot = { PP_SLOT_REGISTERS,
				    .regs = { pp_reg_by_name(arch, arch->result),
					      pp_reg_by_dwarf(arch, arch->linkage->second_result) },
				    .reg_count = scalars->count };
	const struct pp_member *first = scalars->first;
	bool is_direct = !scalars->has_other && scalars->count && scalars->count <= 2 &&
			 first[0].type.size <= arch->word_size &&
			 (scalars->count == 1 ? first[0].type.size == type->size
					      : first[1].type.size <= arch->word_size);
	bool agrees = is_direct && !in_c.by_reference && in_c.reg_count == scalars->count &&
		      (scalars->count == 1 || type->size == 2UL * arch->word_size) &&
		      (scalars->count == 1 || !arch->big_endian);

	if (in_c.by_reference && type->size > 4UL * arch->word_size && !scalars->has_vector)
		slot = in_c;
	else if (in_c.by_reference && type->size > 2UL * arch->word_size && scalars->count > 2)
		slot = in_c;
	else if (!agrees && !(is_direct && scalars->count == 2 && is_shown(scope, &slot)))
		return pp_fail(err, PP_UNSUPPORTED,
			       "is returned by Rust's own convention, which is known only for "
			       "numbers, pointers and structs of up to two");
	if (check_still_returned(scope, &slot, err))
		return -1;
	return slot.reg_count == 2 ? locate_pair(scope, type, scalars, &slot, out, err)
				   : pp_locate_slot(scope, &slot, type, out, err);
}

int pp_locate_result(struct pp_scope *scope, struct pp_object *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_signature signature = { .variadic = false };
	const struct pp_type_view *type = &signature.result;
	struct scalars scalars = { .budget = MAX_RECORD_MEMBERS };
	enum pp_language language = language_of(scope);
	uint64_t pair_size = 2UL * scope->builder.arch->word_size;
	struct pp_abi_slot slot;

	if (language == PP_LANGUAGE_GO)
		return pp_locate_go_result(scope, NULL, out, err);
	if (pp_scope_signature(scope, &signature, err))
		return -1;
	if (type->kind == PP_SHAPE_VOID)
		return pp_fail(err, PP_BAD_TYPE, "does not exist: '%s' returns void",
			       scope->site.function);
	if (language == PP_LANGUAGE_SWIFT
		    ? type->kind == PP_SHAPE_RECORD || type->size > scope->builder.arch->word_size
		    : language == PP_LANGUAGE_RUST && type->kind != PP_SHAPE_RECORD &&
			      type->size > sizeof(uint64_t))
		return pp_fail(err, PP_UNSUPPORTED,
			       "is returned by a language's private convention");
	if (type->kind == PP_SHAPE_RECORD &&
	    find_scalars(&(struct pp_member){ .type = *type }, 0, &scalars, err))
		return -1;
	if (language == PP_LANGUAGE_RUST && type->kind == PP_SHAPE_RECORD)
		return locate_rust_record(scope, type, &scalars, out, err);
	/* The conventions of one ABI agree on where a number is returned, and on little else. */
	if ((type->kind == PP_SHAPE_RECORD || type->size > sizeof(uint64_t)) &&
	    pp_check_code_keeps_convention(scope, err))
		return pp_is_refusal(err) ? fail_other_convention(err) : -1;
	if (pp_find_slot(scope, &signature, signature.parameters.count, &slot, err))
		return -1;
	/* An ABI that hands back a large record's address does so whatever is in the record. */
	if (slot.kind == PP_SLOT_UNKNOWN && type->kind == PP_SHAPE_RECORD &&
	    type->size > pair_size && !scalars.has_vector &&
	    slot_of_plain_record(scope, type->size).by_reference)
		slot = slot_of_plain_record(scope, type->size);
	if (slot.kind == PP_SLOT_UNKNOWN && type->kind == PP_SHAPE_RECORD)
		return pp_fail(
			err, PP_OPTIMIZED_OUT,
			"is a record that this ABI returns in floating-point registers, or in "
			"memory whose address it does not keep");
	if (check_still_returned(scope, &slot, err))
		return -1;
	return pp_locate_slot(scope, &slot, type, out, err);
}

int pp_locate_result_word(struct pp_scope *scope, const struct pp_expr **out, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	const struct pp_linkage *linkage = b->arch->linkage;
	struct pp_object result;

	if (language_of(scope) == PP_LANGUAGE_GO) {
		if (pp_locate_go_result(scope, NULL, &result, err))
			return -1;
		return pp_location_read(b, &result.location, 0,
					8 * MIN(result.type.size, b->arch->word_size), out, err);
	}
	if (!scope->site.has_dwarf && pp_image_info(scope->image)->moving_stacks &&
	    (!linkage->go.reg_count || linkage->go.is_recent))
		return pp_fail(err, PP_NO_DEBUG_INFO,
			       "may be on the stack, where only DWARF tells a Go result's place");
	/* It is the register whatever the result's type, unless there is no result. */
	if (pp_locate_result(scope, &result, err) &&
	    (err->reason == PP_BAD_TYPE || err->reason == PP_NO_MEMORY))
		return -1;
	if (scope->site.returns.is_internal && !scope->site.returns.shown_results)
		return fail_dropped(err);
	*out = pp_expr_register(b, pp_reg_by_name(b->arch, b->arch->result));
	return pp_expr_check(*out, err);
}
