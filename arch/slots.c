/* The steps that calling conventions are made of. */
#include "arch/backend.h"

static uint64_t words_in(const struct pp_slot_cursor *cursor, uint64_t size)
{
	return (size + cursor->arch->word_size - 1) / cursor->arch->word_size;
}

bool pp_slot_take_registers(struct pp_slot_cursor *cursor, uint64_t size, struct pp_abi_slot *slot)
{
	uint64_t words = words_in(cursor, size);

	if (cursor->next_reg + words > cursor->reg_count)
		return false;
	slot->kind = PP_SLOT_REGISTERS;
	slot->reg_count = (unsigned)words;
	for (unsigned i = 0; i < words; i++)
		slot->regs[i] = pp_reg_by_dwarf(cursor->arch, cursor->regs[cursor->next_reg++]);
	return true;
}

bool pp_slot_take_float(struct pp_slot_cursor *cursor, struct pp_abi_slot *slot)
{
	if (!cursor->floats_left)
		return false;
	cursor->floats_left--;
	slot->kind = PP_SLOT_FLOAT_REGISTER;
	return true;
}

void pp_slot_take_stack(struct pp_slot_cursor *cursor, uint64_t size, unsigned alignment,
			struct pp_abi_slot *slot)
{
	unsigned word = cursor->arch->word_size;
	uint64_t padding = cursor->arch->big_endian && size < word ? word - size : 0;

	if (alignment > word)
		cursor->stack_used = (cursor->stack_used + alignment - 1) / alignment * alignment;
	slot->kind = PP_SLOT_STACK;
	slot->stack_offset = (int64_t)(cursor->stack_base + cursor->stack_used + padding);
	cursor->stack_used += words_in(cursor, size) * word;
}

void pp_slot_take_reference(struct pp_slot_cursor *cursor, struct pp_abi_slot *slot)
{
	slot->by_reference = true;
	if (!pp_slot_take_registers(cursor, cursor->arch->word_size, slot))
		pp_slot_take_stack(cursor, cursor->arch->word_size, 0, slot);
}

void pp_slot_take_split(struct pp_slot_cursor *cursor, uint64_t size, struct pp_abi_slot *slot)
{
	uint64_t word = cursor->arch->word_size;
	uint64_t in_registers = (cursor->reg_count - cursor->next_reg) * word;

	pp_slot_take_registers(cursor, in_registers, slot);
	pp_slot_take_stack(cursor, words_in(cursor, size) * word - in_registers, 0, slot);
	slot->kind = PP_SLOT_SPLIT;
}

bool pp_abi_type_is_plain(const struct pp_abi_type *type)
{
	/* Languages and compilers disagree about empty and over-aligned records. */
	return type->class != PP_ABI_VOID && type->class != PP_ABI_OTHER && type->size > 0 &&
	       type->size <= UINT32_MAX && !type->is_overaligned &&
	       type->alignment <= (type->is_packed ? 8 : 16);
}

void pp_slots_assign(struct pp_slot_cursor *cursor, const struct pp_abi_call *call,
		     pp_slot_rule *rule, struct pp_abi_slot *params)
{
	for (size_t i = 0; i < call->param_count; i++)
		if (!pp_abi_type_is_plain(&call->params[i]) ||
		    !rule(cursor, &call->params[i], &params[i]))
			return;
}

static bool place_by_pairs(struct pp_slot_cursor *cursor, const struct pp_abi_type *type,
			   struct pp_abi_slot *slot)
{
	if (type->class == PP_ABI_FLOAT && type->size <= 8 && pp_slot_take_float(cursor, slot))
		return true;
	if (type->size > 16)
		pp_slot_take_reference(cursor, slot);
	else if (cursor->next_reg == cursor->reg_count)
		pp_slot_take_stack(cursor, type->size, type->alignment, slot);
	else if (!pp_slot_take_registers(cursor, type->size, slot))
		pp_slot_take_split(cursor, type->size, slot);
	return true;
}

void pp_slots_assign_by_pairs(const struct pp_arch *arch, const uint8_t regs[8], bool has_floats,
			      const struct pp_abi_call *call, struct pp_abi_slot *params,
			      struct pp_abi_slot *result)
{
	struct pp_slot_cursor in = {
		.arch = arch, .regs = regs, .reg_count = 8, .floats_left = has_floats ? 8 : 0
	};
	struct pp_slot_cursor out = in;

	if (call->result.class != PP_ABI_VOID) {
		if (!pp_abi_type_is_plain(&call->result))
			return;
		if (call->result.size > 16)
			in.next_reg++;
		else
			place_by_pairs(&out, &call->result, result);
	}
	pp_slots_assign(&in, call, place_by_pairs, params);
}

bool pp_may_hold_argument(const struct pp_arch *arch, const struct pp_reg *reg)
{
	struct pp_abi_type words[PP_MAX_SLOT_REGS];
	struct pp_abi_slot slots[PP_MAX_SLOT_REGS] = { 0 }, result = { 0 };
	struct pp_abi_call call = { PP_UPROBE, .params = words, .param_count = PP_COUNT(words) };

	for (size_t i = 0; i < PP_COUNT(words); i++)
		words[i] = (struct pp_abi_type){ PP_ABI_INTEGER, arch->word_size,
						 .alignment = arch->word_size };
	arch->assign_slots(arch, &call, slots, &result);
	for (size_t i = 0; i < PP_COUNT(slots); i++)
		if (slots[i].kind == PP_SLOT_REGISTERS && slots[i].regs[0] == reg)
			return true;
	return slots->kind != PP_SLOT_REGISTERS;
}
