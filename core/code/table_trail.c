/*
 * Where an instruction does one thing, a switch takes these steps. Others may lie between them,
 * and a loop may keep the constants in registers or on the stack:
 *
 *	li s2, LAST; bltu s2, a0, default
 *	lla s1, TABLE; slli a0, a0, 2; add a0, a0, s1; lw a0, 0(a0)
 *	add a0, a0, s1			only if the entries are distances
 *	jr a0
 */
#include "code/table_trail.h"

#include "code/addresses.h"

enum {
	MAX_ENTRIES = 1 << 16,
	MAX_LOADS = 2, /* on the way to a constant: from a spill slot, and from the GOT */
};

struct tracer {
	struct pp_image *image;
	const struct pp_arch *arch;
	uint64_t data_pointer;
};

/* A place on the trail, and what its instruction does. */
struct cursor {
	const struct pp_trail *at;
	struct pp_dataflow data;
};

static bool move_to(const struct tracer *tracer, struct cursor *cursor, const struct pp_trail *at)
{
	*cursor = (struct cursor){ at, pp_no_dataflow };
	if (at && !tracer->arch->linkage->decode(at->code, &cursor->data))
		cursor->data = pp_no_dataflow;
	return at;
}

static bool move_back(const struct tracer *tracer, struct cursor *cursor)
{
	return move_to(tracer, cursor, cursor->at->previous);
}

static bool back_to_setter(const struct tracer *tracer, struct cursor *cursor, uint64_t registers)
{
	while (move_back(tracer, cursor))
		if (cursor->data.sets & registers)
			return true;
	return false;
}

/* From a load, to the store that filled its slot. Gives the stored register, or PP_NO_DWARF. */
static int back_to_spill(const struct tracer *tracer, struct cursor *cursor)
{
	const struct pp_dataflow load = cursor->data, *data = &cursor->data;

	while (move_back(tracer, cursor)) {
		uint64_t stored = data->reads & ~pp_reg_bit(load.base);

		if (data->kind == PP_DATA_STORE && data->base == load.base &&
		    data->offset == load.offset)
			return stored ? __builtin_ctzll(stored) : PP_NO_DWARF;
	}
	return PP_NO_DWARF;
}

/* What the register holds as the cursor's instruction starts. */
static bool find_constant(const struct tracer *tracer, struct cursor cursor, int reg, int loads,
			  uint64_t *out)
{
	uint64_t address;

	for (*out = 0; reg != PP_NO_DWARF;) {
		struct pp_address_part part;

		if (tracer->data_pointer &&
		    (tracer->arch->linkage->data_pointer.registers & pp_reg_bit(reg))) {
			*out += tracer->data_pointer;
			return true;
		}
		if (!back_to_setter(tracer, &cursor, pp_reg_bit(reg)))
			return false;
		if (pp_read_address_part(tracer->image, cursor.at->code, cursor.at->address, reg,
					 &part)) {
			*out += part.amount;
			reg = part.base;
		} else if (cursor.data.kind != PP_DATA_LOAD || cursor.data.to != reg ||
			   loads++ == MAX_LOADS) {
			return false;
		} else if (cursor.data.base == pp_stack_register(tracer->arch)) {
			reg = back_to_spill(tracer, &cursor);
			if (reg == PP_NO_DWARF)
				return false;
		} else {
			if (!find_constant(tracer, cursor, cursor.data.base, loads, &address) ||
			    !pp_image_read_word(tracer->image,
						address + (uint64_t)cursor.data.offset, &address))
				return false;
			*out += address;
			return true;
		}
	}
	return true;
}

/*
 * A bit for the operand that is a constant, or 0. On this one path an index may be one too, so it
 * is the largest.
 */
static uint64_t find_constant_operand(const struct tracer *tracer, const struct cursor *cursor,
				      uint64_t *out)
{
	uint64_t found = 0, value;

	for (uint64_t rest = cursor->data.reads; rest; rest &= rest - 1) {
		if (find_constant(tracer, *cursor, __builtin_ctzll(rest), 0, &value) &&
		    (!found || value > *out)) {
			found = rest & -rest;
			*out = value;
		}
	}
	return found;
}

/* Passes copies, extensions and shifts. False if nothing on the trail sets the value. */
static bool back_to_source(const struct tracer *tracer, struct cursor *cursor, uint64_t registers)
{
	const struct pp_dataflow *data = &cursor->data;

	while (back_to_setter(tracer, cursor, registers)) {
		if ((data->kind != PP_DATA_COPY && data->kind != PP_DATA_OTHER) ||
		    __builtin_popcountll(data->reads) != 1)
			return true;
		registers = data->reads;
	}
	return false;
}

static bool is_branch(const struct tracer *tracer, const struct pp_trail *at)
{
	struct pp_step step;

	return tracer->arch->step(at->code, at->address, &step) && step.conditional;
}

/* Moves to the last comparison with a constant, and gives a bit for the other operand; or 0. */
static uint64_t back_to_test(const struct tracer *tracer, struct cursor *cursor, uint64_t *constant)
{
	do {
		if (!move_back(tracer, cursor))
			return 0;
	} while (!is_branch(tracer, cursor->at));
	if (cursor->data.reads & ~(UINT64_MAX << PP_FIRST_BRANCH_REGISTER)) {
		uint64_t operand = find_constant_operand(tracer, cursor, constant);

		return operand ? cursor->data.reads & ~operand : 0;
	}
	while (!cursor->data.compares_with_offset)
		if (!move_back(tracer, cursor))
			return 0;
	*constant = (uint64_t)cursor->data.offset;
	return cursor->data.reads;
}

/* For the instruction that adds the index to the table. 0 unless the last test was of that. */
static uint32_t count_entries(const struct tracer *tracer, struct cursor jump, struct cursor sum,
			      uint64_t index)
{
	uint64_t last, tested = back_to_test(tracer, &jump, &last);

	if (!tested || last >= MAX_ENTRIES)
		return 0;
	back_to_source(tracer, &jump, tested);
	back_to_source(tracer, &sum, index);
	return jump.at == sum.at ? last + 1 : 0;
}

bool pp_trace_table(struct pp_image *image, uint64_t data_pointer, const struct pp_trail *jump,
		    struct pp_jump_table *out)
{
	const struct tracer tracer = { image, pp_image_arch(image), data_pointer };
	struct cursor start, cursor;
	const struct pp_dataflow *data = &cursor.data;
	uint64_t constant, offset = 0;

	*out = (struct pp_jump_table){ .is_signed = true };
	move_to(&tracer, &start, jump);
	cursor = start;
	if (data->kind == PP_DATA_COPY && !back_to_source(&tracer, &cursor, data->reads))
		return false;
	if (data->kind == PP_DATA_SUM) {
		constant = find_constant_operand(&tracer, &cursor, &out->base);
		if (!constant || !back_to_source(&tracer, &cursor, data->reads & ~constant))
			return false;
	}
	if (data->kind == PP_DATA_LOAD) {
		offset = (uint64_t)data->offset;
		if (!back_to_setter(&tracer, &cursor, data->reads))
			return false;
	}
	constant = find_constant_operand(&tracer, &cursor, &out->address);
	if (!constant || data->reads == constant)
		return false;
	out->address += offset;
	out->count = count_entries(&tracer, start, cursor, data->reads & ~constant);
	/* Past its end, the distances in the next function's table may lead into this one. */
	return out->count || !out->base;
}
