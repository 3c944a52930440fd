#include "unwind/step.h"

enum {
	MOST_OPERANDS = 16
};

static bool end(struct pp_unwinder *u, const char *why)
{
	u->end = u->end ?: why;
	return false;
}

static uint64_t to_word(const struct pp_unwinder *u, uint64_t value)
{
	return value & pp_bit_mask(8 * u->arch->word_size);
}

static uint64_t word_at(const struct pp_arch *arch, const uint8_t *bytes)
{
	struct pp_reader reader =
		pp_reader_of((struct pp_bytes){ bytes, arch->word_size }, arch->big_endian);

	return pp_read_uint(&reader, arch->word_size);
}

/* NULL, with the reason noted, if they were not copied. */
static const uint8_t *stack_bytes(struct pp_unwinder *u, uint64_t address, size_t size)
{
	const struct pp_stack_copy *stack = &u->stack;
	uint64_t offset = to_word(u, address) - stack->address;

	if (offset > stack->bytes.size || size > stack->bytes.size - offset)
		end(u, "the next frame is beyond the part of the stack that was copied");
	else if ((stack->missing_pages >> offset / PP_STACK_PAGE |
		  stack->missing_pages >> (offset + size - 1) / PP_STACK_PAGE) &
		 1)
		end(u, "the next frame is on a page that could not be read");
	else
		return stack->bytes.data + offset;
	return NULL;
}

static bool read_stack(struct pp_unwinder *u, uint64_t address, uint64_t *out)
{
	const uint8_t *bytes = stack_bytes(u, address, u->arch->word_size);

	if (bytes)
		*out = word_at(u->arch, bytes);
	return bytes;
}

/* Registers. */

static unsigned sp_column(const struct pp_unwinder *u)
{
	return (unsigned)pp_reg_by_name(u->arch, u->arch->sp)->dwarf;
}

/* PP_UNWOUND_COLUMNS if it has none. */
static unsigned column_of(const struct pp_unwinding *unwinding, const struct pp_reg *reg)
{
	if (unwinding->link && !strcmp(reg->name, unwinding->link))
		return unwinding->link_column;
	return (unsigned)reg->dwarf < PP_UNWOUND_COLUMNS ? (unsigned)reg->dwarf
							 : PP_UNWOUND_COLUMNS;
}

uint64_t pp_saved_register(const struct pp_arch *kernel, const uint8_t *pt_regs, const char *name)
{
	const struct pp_reg *reg = pp_reg_by_name(kernel, name);

	return reg ? word_at(kernel, pt_regs + reg->offset) : 0;
}

void pp_unwinder_start(struct pp_unwinder *u, const struct pp_arch *kernel, const uint8_t *pt_regs)
{
	const struct pp_unwinding *unwinding = u->arch->unwinding;

	u->registers = (struct pp_unwound_registers){
		.pc = to_word(u, pp_saved_register(kernel, pt_regs, kernel->pc)),
		.is_interrupted = true
	};
	for (const struct pp_reg *reg = u->arch->regs; reg < u->arch->regs + u->arch->reg_count;
	     reg++) {
		const struct pp_reg *saved =
			kernel == u->arch ? reg : pp_reg_by_name(kernel, reg->name);
		unsigned column = column_of(unwinding, reg);

		if (!saved || column == PP_UNWOUND_COLUMNS)
			continue;
		u->registers.values[column] = to_word(u, word_at(kernel, pt_regs + saved->offset));
		u->registers.is_known[column] = true;
	}
}

static bool read_register(struct pp_unwinder *u, uint64_t column, uint64_t offset, uint64_t *out)
{
	if (column >= PP_UNWOUND_COLUMNS || !u->registers.is_known[column])
		return end(u, "the next frame depends on a register that is not recorded");
	*out = to_word(u, u->registers.values[column] + offset);
	return true;
}

/* Call frame information. */

static bool not_understood(struct pp_unwinder *u)
{
	return end(u, "the call frame information of the last frame is not understood");
}

/* Those that compilers, linkers and C libraries write. */
static bool combine(uint8_t atom, uint64_t *left, uint64_t right)
{
	switch (atom) {
	case DW_OP_plus:
		*left += right;
		return true;
	case DW_OP_minus:
		*left -= right;
		return true;
	case DW_OP_mul:
		*left *= right;
		return true;
	case DW_OP_and:
		*left &= right;
		return true;
	case DW_OP_shl:
		*left = right < 64 ? *left << right : 0;
		return true;
	case DW_OP_ge:
		*left = (int64_t)*left >= (int64_t)right;
		return true;
	default:
		return false;
	}
}

static bool operate(struct pp_unwinder *u, const Dwarf_Op *op, uint64_t cfa, uint64_t *stack,
		    size_t *depth)
{
	uint64_t *next = stack + *depth;

	if (*depth == MOST_OPERANDS)
		return not_understood(u);
	if (*depth && op->atom == DW_OP_deref)
		return read_stack(u, next[-1], next - 1);
	if (*depth && op->atom == DW_OP_plus_uconst)
		return combine(DW_OP_plus, next - 1, op->number);
	if ((*depth && op->atom == DW_OP_drop) ||
	    (*depth > 1 && combine(op->atom, next - 2, next[-1]))) {
		--*depth;
		return true;
	}
	++*depth;
	if (op->atom == DW_OP_bregx || op->atom == DW_OP_regx)
		return read_register(u, op->number, op->atom == DW_OP_bregx ? op->number2 : 0,
				     next);
	if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
		return read_register(u, op->atom - DW_OP_breg0, op->number, next);
	if (op->atom == DW_OP_call_frame_cfa)
		*next = cfa;
	else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
		*next = op->atom - DW_OP_lit0;
	else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
		*next = op->number;
	else
		return not_understood(u);
	return true;
}

static bool evaluate(struct pp_unwinder *u, const Dwarf_Op *ops, size_t count, uint64_t cfa,
		     uint64_t *out)
{
	uint64_t stack[MOST_OPERANDS] = { 0 };
	size_t depth = 0;

	for (size_t i = 0; i < count; i++)
		if (!operate(u, &ops[i], cfa, stack, &depth))
			return false;
	if (!depth)
		return not_understood(u);
	*out = to_word(u, stack[depth - 1]);
	return true;
}

enum recovery {
	UNDEFINED, /* or never mentioned, which libdw does not tell apart */
	UNCHANGED,
	RECOVERED,
	LOST, /* with the reason noted */
};

static enum recovery recover(struct pp_unwinder *u, Dwarf_Frame *rules, unsigned column,
			     uint64_t cfa, uint64_t *out)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	if (dwarf_frame_register(rules, (int)column, room, &ops, &count)) {
		not_understood(u);
		return LOST;
	}
	if (!count)
		return ops ? UNDEFINED : UNCHANGED;

	bool is_value = ops[count - 1].atom == DW_OP_stack_value;

	return evaluate(u, ops, count - is_value, cfa, out) &&
			       (is_value || ops->atom == DW_OP_regx || read_stack(u, *out, out))
		       ? RECOVERED
		       : LOST;
}

static bool recover_pc(struct pp_unwinder *u, Dwarf_Frame *rules, unsigned column, uint64_t cfa,
		       uint64_t *out)
{
	enum recovery how = recover(u, rules, column, cfa, out);

	if (how == UNDEFINED)
		return end(u, PP_OUTERMOST_FRAME);
	if (how != UNCHANGED)
		return how == RECOVERED;
	/* A call has overwritten the link register since. */
	if (!u->registers.is_interrupted)
		return end(u, "the last frame has not saved its return address");
	return read_register(u, column, 0, out);
}

static bool step_by_rules(struct pp_unwinder *u, Dwarf_Frame *rules)
{
	struct pp_unwound_registers caller = u->registers;
	int return_column = dwarf_frame_info(rules, NULL, NULL, &caller.is_interrupted);
	unsigned sp = sp_column(u);
	uint64_t cfa;
	Dwarf_Op *ops;
	size_t count;

	if (return_column < 0 || dwarf_frame_cfa(rules, &ops, &count))
		return not_understood(u);
	if (!evaluate(u, ops, count, 0, &cfa) ||
	    !recover_pc(u, rules, (unsigned)return_column, cfa, &caller.pc))
		return false;
	for (unsigned column = 0; column < PP_UNWOUND_COLUMNS; column++) {
		enum recovery how = recover(u, rules, column, cfa, &caller.values[column]);

		if (how >= RECOVERED)
			caller.is_known[column] = how == RECOVERED;
		/* Only a signal's frame may lie elsewhere than on top of its caller's. */
		if (column == sp && (how != RECOVERED || !caller.is_interrupted)) {
			caller.values[sp] = cfa - u->arch->unwinding->cfa_offset;
			caller.is_known[sp] = true;
		}
	}
	/* A lost register matters only once a rule needs it. */
	u->end = NULL;
	u->registers = caller;
	return true;
}

/* Without it. */

struct table_reader {
	struct pp_unwinder *unwinder;
	struct pp_image *image;
};

static bool read_file_word(void *context, uint64_t address, uint64_t *out)
{
	const struct table_reader *reader = context;
	const struct pp_arch *arch = reader->unwinder->arch;
	struct pp_bytes bytes = pp_image_bytes(reader->image, address, arch->word_size);

	if (bytes.size == arch->word_size)
		*out = word_at(arch, bytes.data);
	return bytes.size == arch->word_size;
}

static bool read_stack_word(void *context, uint64_t address, uint64_t *out)
{
	return read_stack(((const struct table_reader *)context)->unwinder, address, out);
}

static bool step_by_table(struct pp_unwinder *u, struct pp_image *image, uint64_t address)
{
	const struct pp_unwinding *unwinding = u->arch->unwinding;
	struct table_reader reader = { u, image };
	struct pp_section index;

	if (unwinding->step_by_table &&
	    pp_image_section_named(image, unwinding->table_section, &index) &&
	    unwinding->step_by_table(&(struct pp_unwind_table){ index.bytes, index.address,
								read_file_word, read_stack_word,
								&reader },
				     address, &u->registers))
		return true;
	return end(u, "no call frame information covers the last frame");
}

static bool step_over_signal(struct pp_unwinder *u, const struct pp_signal_return *signal_return)
{
	const uint8_t *saved =
		stack_bytes(u, u->registers.values[sp_column(u)] + signal_return->registers,
			    pp_pt_regs_size(u->arch));
	uint64_t pc_at = u->registers.values[sp_column(u)] + signal_return->pc;

	if (!saved)
		return false;
	pp_unwinder_start(u, u->arch, saved);
	return !signal_return->pc || read_stack(u, pc_at, &u->registers.pc);
}

bool pp_unwinder_step(struct pp_unwinder *u, struct pp_image *image, uint64_t address,
		      const struct pp_frame_exit *exit)
{
	const uint64_t *sp = &u->registers.values[sp_column(u)], callee_sp = *sp;

	if (exit->starts_program)
		return end(u, PP_OUTERMOST_FRAME);
	if (exit->signal_return)
		return step_over_signal(u, exit->signal_return);
	if (!(exit->rules ? step_by_rules(u, exit->rules) : step_by_table(u, image, address)))
		return false;
	if (u->registers.is_interrupted)
		return true;
	if (!u->registers.pc)
		return end(u, PP_OUTERMOST_FRAME);
	return *sp >= callee_sp || end(u, "the next frame would lie below the last");
}

bool pp_unwinder_step_from_entry(struct pp_unwinder *u)
{
	const struct pp_unwinding *unwinding = u->arch->unwinding;
	uint64_t *sp = &u->registers.values[sp_column(u)];

	u->registers.is_interrupted = false;
	if (unwinding->link)
		return read_register(u, unwinding->link_column, 0, &u->registers.pc);
	*sp += u->arch->word_size;
	return read_stack(u, *sp - u->arch->word_size, &u->registers.pc);
}
