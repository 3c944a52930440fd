/* Simplification, pieces and DWARF expressions, against values computed in plain C. */
#include "unit.h"
#include "value/evaluate.h"

struct world {
	struct pp_builder b;
	struct pp_arena arena;
	uint64_t regs[8];
	uint64_t seed;
};

/* An expression, beside the value that its unsimplified form has. */
struct sample {
	const struct pp_expr *expr;
	uint64_t value;
};

static uint64_t next(struct world *w)
{
	w->seed = w->seed * 6364136223846793005 + 1442695040888963407;
	return w->seed >> 32 ^ w->seed * 0x9e3779b97f4a7c15;
}

static void start(struct world *w, const char *arch, uint64_t seed)
{
	*w = (struct world){ .b = { arch_named(arch), &w->arena }, .seed = seed };
	for (size_t i = 0; i < PP_COUNT(w->regs); i++)
		w->regs[i] = next(w) & pp_bit_mask(8 * w->b.arch->word_size);
}

static uint64_t load(const struct world *w, uint64_t address, unsigned size)
{
	uint64_t value = 0;

	for (unsigned i = 0; i < size; i++) {
		uint64_t at = (address + i) & pp_bit_mask(8 * w->b.arch->word_size);

		value |= (at * 0x9e3779b97f4a7c15 >> 56)
			 << 8 * (w->b.arch->big_endian ? size - 1 - i : i);
	}
	return value;
}

static uint64_t bits(uint64_t value, unsigned offset, unsigned count, bool is_signed)
{
	value <<= 64 - offset - count;
	return is_signed ? (uint64_t)((int64_t)value >> (64 - count)) : value >> (64 - count);
}

static uint64_t run(const struct world *w, const struct pp_expr *e)
{
	switch (e->kind) {
	case PP_EXPR_CONSTANT:
		return e->value;
	case PP_EXPR_REGISTER:
		return w->regs[e->reg->dwarf];
	case PP_EXPR_LOAD:
		return load(w, run(w, e->left), e->size);
	case PP_EXPR_BITS:
		return bits(run(w, e->left), e->bit_offset, e->bit_count, e->is_signed);
	case PP_EXPR_SELECT:
		return run(w, run(w, e->condition) ? e->left : e->right);
	default:
		return pp_expr_apply(e->kind, run(w, e->left), run(w, e->right));
	}
}

static const struct pp_expr *reg(struct world *w, unsigned number)
{
	return pp_expr_register(&w->b, pp_reg_by_dwarf(w->b.arch, number));
}

static struct sample random_constant(struct world *w)
{
	uint64_t choices[] = { next(w), next(w) % 64, 8 * (next(w) % 8), pp_bit_mask(next(w) % 65),
			       -(next(w) % 64) };
	uint64_t value = choices[next(w) % PP_COUNT(choices)];

	return (struct sample){ pp_expr_constant(&w->b, value), value };
}

static struct sample random_sample(struct world *w, unsigned depth)
{
	unsigned number = next(w) % 8, choice = next(w) % 8;

	if (!depth)
		return choice < 2 ? random_constant(w)
				  : (struct sample){ reg(w, number), w->regs[number] };

	struct sample x = random_sample(w, depth - 1);

	if (choice == 0)
		return (struct sample){ pp_expr_load(&w->b, x.expr, 1 << number % 4, false),
					load(w, x.value, 1 << number % 4) };
	if (choice <= 3) {
		unsigned count = choice == 1 ? 1 + next(w) % 64 : 8U << number % 4;
		unsigned offset = next(w) % 2 * (next(w) % (65 - count)) & (choice == 1 ? 63 : 56);
		bool is_signed = next(w) % 2;

		return (struct sample){ pp_expr_bits(&w->b, x.expr, offset, count, is_signed),
					bits(x.value, offset, count, is_signed) };
	}

	struct sample y = choice <= 5 ? random_constant(w) : random_sample(w, depth - 1);
	enum pp_expr_kind kind = PP_EXPR_ADD + next(w) % (PP_EXPR_SIGNED_LESS + 1 - PP_EXPR_ADD);

	return (struct sample){ pp_expr_binary(&w->b, kind, x.expr, y.expr),
				pp_expr_apply(kind, x.value, y.value) };
}

static void simplifying_keeps_the_value(void **state)
{
	static const char *const arches[] = { "x86_64", "arm", "s390x" };

	(void)state;
	for (uint64_t seed = 0; seed < 60000; seed++) {
		struct world w;

		start(&w, arches[seed % 3], seed);

		struct sample sample = random_sample(&w, 1 + seed % 7);

		if (run(&w, sample.expr) != sample.value)
			fail_msg("seed %" PRIu64, seed);
		pp_arena_fini(&w.arena);
	}
}

static void shift_pair_is_an_extension(void **state)
{
	struct world w;

	(void)state;
	start(&w, "x86_64", 1);

	const struct pp_expr *by = pp_expr_constant(&w.b, 32);
	const struct pp_expr *e = pp_expr_binary(
		&w.b, PP_EXPR_SIGNED_SHR, pp_expr_binary(&w.b, PP_EXPR_SHL, reg(&w, 5), by), by);

	assert_int_equal(e->kind, PP_EXPR_BITS);
	assert_int_equal(e->left->kind, PP_EXPR_REGISTER);
	assert_true(e->is_signed && e->bit_offset == 0 && e->bit_count == 32);
	pp_arena_fini(&w.arena);
}

#define OP(name, ...) ((Dwarf_Op){ .atom = DW_OP_##name, __VA_ARGS__ })
#define OPS(...)                                                     \
	((struct pp_operations){ .ops = (Dwarf_Op[]){ __VA_ARGS__ }, \
				 .count =                            \
					 sizeof((Dwarf_Op[]){ __VA_ARGS__ }) / sizeof(Dwarf_Op) })

/* Reads bits of an object of `size` bytes; gives the reason if that is refused. */
static enum pp_reason read_object(struct world *w, struct pp_operations operations, unsigned size,
				  unsigned offset, unsigned count, uint64_t *out)
{
	struct pp_quirks quirks = { .arch = w->b.arch };
	struct pp_machine machine = { .builder = &w->b, .quirks = &quirks };
	struct pp_location location;
	const struct pp_expr *expr;
	struct pp_error err;

	if (pp_evaluate_location(&machine, &operations, size, &location, &err) ||
	    pp_location_read(&w->b, &location, offset, count, &expr, &err))
		return err.reason;
	*out = run(w, expr);
	return PP_OK;
}

static uint64_t value_of(struct world *w, struct pp_operations operations, unsigned size)
{
	uint64_t value = 0;

	assert_int_equal(read_object(w, operations, size, 0, 8 * size, &value), PP_OK);
	return value;
}

static void stack_value_is_not_a_memory_read(void **state)
{
	struct world w;

	(void)state;
	start(&w, "x86_64", 2);
	assert_int_equal(value_of(&w, OPS(OP(breg5, .number = 5), OP(stack_value)), 8),
			 w.regs[5] + 5);
	assert_int_equal(value_of(&w, OPS(OP(breg5, .number = 5)), 4), load(&w, w.regs[5] + 5, 4));
	pp_arena_fini(&w.arena);
}

static void untyped_arithmetic_has_the_word_size(void **state)
{
	const Dwarf_Op r0 = OP(breg0), r1 = OP(breg1);
	const Dwarf_Op done = OP(stack_value);
	struct world w;

	(void)state;
	start(&w, "arm", 3);
	w.regs[0] = (uint32_t)-100;
	w.regs[1] = 7;
	assert_int_equal(value_of(&w, OPS(r0, r1, OP(div), done), 4), (uint32_t)-14);
	assert_int_equal(value_of(&w, OPS(r0, r1, OP(mod), done), 4), (uint32_t)-100 % 7);
	assert_int_equal(value_of(&w, OPS(r0, r1, OP(shra), done), 4), (uint32_t)-1);
	assert_int_equal(value_of(&w, OPS(r0, r1, OP(shr), done), 4), (uint32_t)-100 >> 7);
	assert_int_equal(value_of(&w, OPS(r1, r0, OP(shl), done), 4), 0);
	assert_int_equal(value_of(&w, OPS(r0, r1, OP(lt), done), 4), 1);
	assert_int_equal(value_of(&w, OPS(r0, r1, OP(ge), done), 4), 0);
	assert_int_equal(value_of(&w, OPS(r0, OP(abs), done), 4), 100);
	assert_int_equal(value_of(&w, OPS(r0, OP(not ), OP(neg), done), 4), (uint32_t)-99);
	/* The top entry becomes the third: 1 2 3 turns into 3 1 2. */
	assert_int_equal(
		value_of(&w, OPS(OP(lit1), OP(lit2), OP(lit3), OP(rot), OP(minus), OP(mul), done),
			 4),
		(uint32_t)-3);
	pp_arena_fini(&w.arena);
}

/* GCC's way to say min(r0, r1). */
static void branch_selects(void **state)
{
	struct pp_operations least =
		OPS(OP(breg0, .offset = 0), OP(dup, .offset = 2), OP(breg1, .offset = 3),
		    OP(swap, .offset = 5), OP(over, .offset = 6), OP(lt, .offset = 7),
		    OP(bra, .number = 1, .offset = 8), OP(swap, .offset = 11),
		    OP(drop, .offset = 12), OP(stack_value, .offset = 13));
	struct world w;

	(void)state;
	start(&w, "aarch64", 4);
	w.regs[0] = -5;
	w.regs[1] = 9;
	assert_int_equal(value_of(&w, least, 8), (uint64_t)-5);
	w.regs[0] = 12;
	assert_int_equal(value_of(&w, least, 8), 9);
	pp_arena_fini(&w.arena);
}

static void pieces_follow_the_byte_order(void **state)
{
	struct pp_operations pair =
		OPS(OP(reg2), OP(piece, .number = 4), OP(reg3), OP(piece, .number = 4));
	uint64_t member = 0;
	struct world w;

	(void)state;
	start(&w, "arm", 5);
	assert_int_equal(value_of(&w, pair, 8), w.regs[3] << 32 | w.regs[2]);
	pp_arena_fini(&w.arena);
	start(&w, "s390x", 5);
	assert_int_equal(value_of(&w, pair, 8), w.regs[2] << 32 | (uint32_t)w.regs[3]);
	/* The first half of a struct that fills one register is the register's high half. */
	assert_int_equal(read_object(&w, OPS(OP(reg2)), 8, 0, 32, &member), PP_OK);
	assert_int_equal(member, w.regs[2] >> 32);
	/* A bitfield that spans nine bytes. */
	assert_int_equal(read_object(&w, OPS(OP(breg2)), 16, 5, 62, &member), PP_OK);
	assert_int_equal(member, (load(&w, w.regs[2], 8) << 3 | load(&w, w.regs[2] + 8, 1) >> 5) &
					 pp_bit_mask(62));
	pp_arena_fini(&w.arena);
}

static void what_cannot_be_had_is_refused(void **state)
{
	struct pp_operations half = OPS(OP(reg2), OP(piece, .number = 4), OP(piece, .number = 4));
	uint64_t value = 0;
	struct world w;

	(void)state;
	start(&w, "i386", 6);
	assert_int_equal(read_object(&w, half, 8, 0, 64, &value), PP_OPTIMIZED_OUT);
	assert_int_equal(read_object(&w, half, 8, 0, 32, &value), PP_OK);
	assert_int_equal(read_object(&w, OPS(OP(reg2)), 8, 0, 64, &value), PP_OPTIMIZED_OUT);
	assert_int_equal(read_object(&w, OPS(OP(reg21)), 4, 0, 32, &value), PP_FLOAT_REGISTER);
	assert_int_equal(read_object(&w, OPS(OP(entry_value, .number = 1), OP(stack_value)), 4, 0,
				     32, &value),
			 PP_ENTRY_VALUE);
	assert_int_equal(read_object(&w, OPS(OP(lit0), OP(form_tls_address)), 4, 0, 32, &value),
			 PP_THREAD_LOCAL);
	assert_int_equal(read_object(&w, OPS(OP(plus)), 4, 0, 32, &value), PP_UNSUPPORTED);
	assert_int_equal(read_object(&w, OPS(OP(skip, .number = -3)), 4, 0, 32, &value),
			 PP_UNSUPPORTED);
	pp_arena_fini(&w.arena);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(simplifying_keeps_the_value),
		cmocka_unit_test(shift_pair_is_an_extension),
		cmocka_unit_test(stack_value_is_not_a_memory_read),
		cmocka_unit_test(untyped_arithmetic_has_the_word_size),
		cmocka_unit_test(branch_selects),
		cmocka_unit_test(pieces_follow_the_byte_order),
		cmocka_unit_test(what_cannot_be_had_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
