/*
 * A BPF interpreter for prologues, written from the kernel's instruction set document. It fails
 * the test on what the verifier of Linux 5.10 refuses.
 */
#ifndef PP_TEST_BPF_MACHINE_H
#define PP_TEST_BPF_MACHINE_H

#include <errno.h>
#include <linux/bpf.h>

#include "render/bpf/prologue.h"
#include "unit.h"

enum {
	CONTEXT_SIZE = 512,
	STACK_SIZE = 512,
	REGISTERS = 11,
};

struct world {
	const struct pp_arch *kernel;
	uint8_t context[CONTEXT_SIZE];
	uint64_t task; /* as the helper gives it: a long of the kernel's, sign-extended */
	/* Gives false for an address that cannot be read. */
	bool (*read)(const struct world *world, uint64_t address, bool user, uint8_t *out);
};

struct machine {
	const struct world *world;
	struct cell {
		enum {
			UNSET,
			NUMBER,
			CONTEXT,
			STACK
		} kind;
		uint64_t value;
	} r[REGISTERS];
	uint8_t stack[STACK_SIZE];
	bool written[STACK_SIZE];
	int64_t lowest; /* stack offset in use */
};

static inline uint64_t decode(const struct pp_arch *arch, const uint8_t *bytes, unsigned size)
{
	struct pp_reader reader = pp_reader_of((struct pp_bytes){ bytes, size }, arch->big_endian);

	return pp_read_uint(&reader, size);
}

static inline void encode(const struct pp_arch *arch, uint8_t *bytes, unsigned size, uint64_t value)
{
	for (unsigned i = 0; i < size; i++)
		bytes[arch->big_endian ? size - 1 - i : i] = (uint8_t)(value >> (8 * i));
}

static inline uint64_t number(const struct machine *m, unsigned reg)
{
	assert_int_equal(m->r[reg].kind, NUMBER);
	return m->r[reg].value;
}

static inline uint8_t *stack_at(struct machine *m, unsigned reg, int offset, unsigned size,
				bool writes)
{
	int64_t at = (int64_t)m->r[reg].value + offset;

	assert_int_equal(m->r[reg].kind, STACK);
	assert_true(at >= -STACK_SIZE && at + size <= 0 && at % size == 0);
	for (unsigned i = 0; i < size; i++)
		assert_true(m->written[STACK_SIZE + at + i] |= writes);
	m->lowest = at < m->lowest ? at : m->lowest;
	return m->stack + STACK_SIZE + at;
}

static inline void run_load(struct machine *m, const struct pp_bpf_insn *insn)
{
	static const unsigned sizes[] = { 4, 2, 1, 8 };
	unsigned size = sizes[BPF_SIZE(insn->code) >> 3];
	const uint8_t *from;

	assert_int_equal(BPF_MODE(insn->code), BPF_MEM);
	if (m->r[insn->src].kind == CONTEXT) {
		assert_int_equal(size, m->world->kernel->word_size);
		assert_int_in_range(insn->offset, 0, CONTEXT_SIZE - size);
		assert_int_equal(insn->offset % size, 0);
		from = m->world->context + insn->offset;
	} else {
		from = stack_at(m, insn->src, insn->offset, size, false);
	}
	m->r[insn->dst] = (struct cell){ NUMBER, decode(m->world->kernel, from, size) };
}

static inline uint64_t operand(const struct machine *m, const struct pp_bpf_insn *insn)
{
	return BPF_SRC(insn->code) == BPF_X ? number(m, insn->src)
					    : (uint64_t)(int64_t)insn->immediate;
}

static inline uint64_t compute(const struct pp_bpf_insn *insn, uint64_t a, uint64_t b)
{
	unsigned operation = BPF_OP(insn->code);

	if (operation == BPF_DIV || operation == BPF_MOD)
		assert_true(b || BPF_SRC(insn->code) == BPF_X);
	if (operation == BPF_LSH || operation == BPF_RSH || operation == BPF_ARSH)
		assert_int_in_range(b, 0, 63);
	switch (operation) {
	case BPF_ADD:
		return a + b;
	case BPF_SUB:
		return a - b;
	case BPF_MUL:
		return a * b;
	case BPF_DIV:
		return b ? a / b : 0;
	case BPF_MOD:
		return b ? a % b : a;
	case BPF_AND:
		return a & b;
	case BPF_OR:
		return a | b;
	case BPF_XOR:
		return a ^ b;
	case BPF_LSH:
		return a << (b & 63);
	case BPF_RSH:
		return a >> (b & 63);
	case BPF_ARSH:
		return (uint64_t)((int64_t)a >> (b & 63));
	default:
		assert_int_equal(insn->code, BPF_ALU64 | BPF_NEG);
		return -a;
	}
}

static inline void run_arithmetic(struct machine *m, const struct pp_bpf_insn *insn)
{
	struct cell *dst = &m->r[insn->dst];

	/* Later kernels give the offset a meaning: signed division and extending moves. */
	assert_int_equal(insn->offset, 0);
	if (insn->code == (BPF_ALU64 | BPF_MOV | BPF_X)) {
		assert_int_not_equal(m->r[insn->src].kind, UNSET);
		*dst = m->r[insn->src];
	} else if (BPF_OP(insn->code) == BPF_MOV) {
		*dst = (struct cell){ NUMBER, operand(m, insn) };
	} else if (dst->kind == STACK && insn->code == (BPF_ALU64 | BPF_ADD | BPF_K)) {
		dst->value += operand(m, insn);
	} else {
		dst->value = compute(insn, number(m, insn->dst), operand(m, insn));
	}
}

static inline void end_call(struct machine *m, uint64_t result)
{
	memset(m->r, 0, BPF_REG_6 * sizeof(m->r[0]));
	m->r[BPF_REG_0] = (struct cell){ NUMBER, result };
}

static inline void run_read(struct machine *m, int32_t helper)
{
	const struct world *world = m->world;
	unsigned size = (unsigned)number(m, BPF_REG_2);
	uint8_t *to = stack_at(m, BPF_REG_1, 0, size, true);
	uint64_t word = pp_bit_mask(8 * world->kernel->word_size);
	bool readable = true;

	assert_true(helper == BPF_FUNC_probe_read_user || helper == BPF_FUNC_probe_read_kernel);
	for (unsigned i = 0; i < size; i++)
		readable &= world->read(world, (number(m, BPF_REG_3) + i) & word,
					helper == BPF_FUNC_probe_read_user, to + i);
	if (!readable)
		memset(to, 0, size);
	end_call(m, readable ? 0 : (uint64_t)-EFAULT);
}

static inline void run_call(struct machine *m, int32_t helper)
{
	if (helper == BPF_FUNC_get_current_task)
		end_call(m, m->world->task);
	else
		run_read(m, helper);
}

static inline bool jump_is_taken(const struct machine *m, const struct pp_bpf_insn *insn)
{
	if (BPF_OP(insn->code) == BPF_JA)
		return true;

	uint64_t a = number(m, insn->dst), b = operand(m, insn);

	switch (BPF_OP(insn->code)) {
	case BPF_JEQ:
		return a == b;
	case BPF_JNE:
		return a != b;
	case BPF_JLT:
		return a < b;
	case BPF_JSLT:
		return (int64_t)a < (int64_t)b;
	default:
		assert_int_equal(BPF_OP(insn->code), BPF_JSGE);
		return (int64_t)a >= (int64_t)b;
	}
}

/* Every instruction can be reached, and jumps lead forward, at most to the user's program. */
static inline void check_flow(const struct pp_bpf_insns *code)
{
	bool *reached = test_calloc(code->count + 1, sizeof(*reached));

	reached[0] = true;
	for (size_t i = 0; i < code->count; i++) {
		const struct pp_bpf_insn *insn = &code->items[i];

		assert_true(reached[i]);
		reached[i + 1] |= insn->code != (BPF_JMP | BPF_JA);
		if (BPF_CLASS(insn->code) != BPF_JMP || BPF_OP(insn->code) == BPF_CALL)
			continue;
		assert_int_in_range(insn->offset, 0, code->count - i - 1);
		reached[i + 1 + insn->offset] = true;
	}
	test_free(reached);
}

static inline void run_prologue(struct machine *m, const struct world *world,
				const struct pp_bpf_insns *code)
{
	*m = (struct machine){ .world = world,
			       .r = { [BPF_REG_1] = { CONTEXT, 0 }, [BPF_REG_10] = { STACK, 0 } } };
	check_flow(code);
	for (size_t i = 0; i < code->count; i++) {
		const struct pp_bpf_insn *insn = &code->items[i];

		if (insn->code == (BPF_STX | BPF_MEM | BPF_DW)) {
			encode(world->kernel, stack_at(m, insn->dst, insn->offset, 8, true), 8,
			       number(m, insn->src));
			continue;
		}
		assert_int_in_range(insn->dst, BPF_REG_0, BPF_REG_9);
		if (insn->code == (BPF_LD | BPF_IMM | BPF_DW)) {
			uint64_t high = (uint32_t)code->items[++i].immediate;

			m->r[insn->dst] =
				(struct cell){ NUMBER, high << 32 | (uint32_t)insn->immediate };
		} else if (BPF_CLASS(insn->code) == BPF_LDX) {
			run_load(m, insn);
		} else if (BPF_CLASS(insn->code) == BPF_ALU64) {
			run_arithmetic(m, insn);
		} else if (insn->code == (BPF_JMP | BPF_CALL)) {
			run_call(m, insn->immediate);
		} else {
			assert_int_equal(BPF_CLASS(insn->code), BPF_JMP);
			i += jump_is_taken(m, insn) ? insn->offset : 0;
		}
	}
	assert_int_equal(m->r[BPF_REG_1].kind, CONTEXT);
}

#endif
