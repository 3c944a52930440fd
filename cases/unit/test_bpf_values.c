/* Prologues and generated C, against the defined value of seeded random expressions. */
#include <stdio.h>
#include <unistd.h>

#include "bpf_machine.h"
#include "render/bpf/header.h"

/* One definition for this program and, as text, for the one that it generates. */
#define MEMORY_BYTE(address, user) \
	(unsigned char)((((address) + (user)) * 0x9e3779b97f4a7c15ULL) >> 56)
#define TEXT_OF(...) #__VA_ARGS__
#define EXPANDED_TEXT_OF(...) TEXT_OF(__VA_ARGS__)

struct trial {
	struct world world;
	struct pp_bpf_place place;
	struct pp_builder builder; /* for the probed code */
	struct pp_arena arena;
	uint64_t seed, slide;
	bool read_failed;
	bool runs_natively; /* so no helper can be called */
};

static uint64_t next(struct trial *t)
{
	uint64_t z = t->seed += 0x9e3779b97f4a7c15;

	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
	z = (z ^ z >> 27) * 0x94d049bb133111eb;
	return z ^ z >> 31;
}

static uint64_t next_number(struct trial *t)
{
	static const uint64_t edges[] = { 0,	      1,	 2,	     63,	 64,
					  UINT64_MAX, INT32_MAX, 0x80000000, UINT32_MAX, INT64_MIN,
					  INT32_MIN,  INT64_MAX, -3 };

	if (next(t) % 2)
		return edges[next(t) % PP_COUNT(edges)];
	return (uint64_t)pp_sign_extend(next(t), 1 + next(t) % 64);
}

/* The first page is never mapped. Where an address shows its space, a bit of it does here. */
static bool read_byte(const struct world *world, uint64_t address, bool user, uint8_t *out)
{
	*out = MEMORY_BYTE(address, user);
	return address >= 4096 && (world->kernel->separate_user_space || user || address >> 20 & 1);
}

static void start(struct trial *t, const char *kernel, const char *code, enum pp_probe_kind kind,
		  uint64_t seed)
{
	struct pp_error err;
	unsigned word;

	*t = (struct trial){ .seed = seed, .world.read = read_byte, .builder.arena = &t->arena };
	assert_int_equal(pp_arch_find(kernel, &t->world.kernel, &err), 0);
	assert_int_equal(pp_arch_find(code, &t->builder.arch, &err), 0);
	word = t->world.kernel->word_size;
	t->place = (struct pp_bpf_place){ .kernel = t->world.kernel,
					  .word_size = t->builder.arch->word_size,
					  .kind = kind,
					  .addressing = PP_BPF_ADDRESS_FROM_PC };
	t->place.address = next(t) & pp_bit_mask(8 * t->place.word_size);
	t->slide = next(t) << 12;
	t->world.task = (uint64_t)pp_sign_extend(next(t), 8 * word);
	for (size_t at = 0; at < CONTEXT_SIZE; at += word)
		encode(t->world.kernel, t->world.context + at, word, next_number(t));
	/* A kprobe's saved counter is up to an ftrace site's length past the probe. */
	encode(t->world.kernel,
	       t->world.context + pp_reg_by_name(t->world.kernel, t->world.kernel->pc)->offset,
	       word, t->place.address + t->slide + (kind == PP_KPROBE ? next(t) % 17 : 0));
}

static const struct pp_expr *register_of(struct trial *t, uint64_t choice)
{
	const struct pp_arch *arch = t->builder.arch;

	while (arch->regs[choice % arch->reg_count].dwarf == PP_NO_DWARF ||
	       !pp_reg_by_name(t->world.kernel, arch->regs[choice % arch->reg_count].name))
		choice++;
	return pp_expr_register(&t->builder, &arch->regs[choice % arch->reg_count]);
}

static const struct pp_expr *random_tree(struct trial *t, int depth)
{
	enum pp_expr_kind kind = next(t) % (depth ? PP_EXPR_SIGNED_LESS + 1 : PP_EXPR_LOAD);
	const struct pp_builder *b = &t->builder;
	const struct pp_expr *left, *right;
	unsigned count;

	if (kind == PP_EXPR_CONSTANT)
		return pp_expr_constant(b, next_number(t));
	if (kind == PP_EXPR_CURRENT && !t->runs_natively)
		return pp_expr_bits(b, pp_expr_current(b), 0, 8 * t->place.word_size, false);
	/* The others are refused, or need kallsyms. */
	if (kind == PP_EXPR_REGISTER || kind == PP_EXPR_SYMBOL || kind == PP_EXPR_ARGUMENT ||
	    kind == PP_EXPR_CURRENT || kind == PP_EXPR_THIS_CPU)
		return register_of(t, next(t) % 64);
	if (kind == PP_EXPR_ADDRESS)
		return pp_expr_bits(b, pp_expr_address(b, next(t)), 0, 8 * t->place.word_size,
				    false);
	left = random_tree(t, depth - 1);
	if (kind == PP_EXPR_LOAD) {
		count = 1U << next(t) % 4;
		return pp_expr_load(b, left, count, next(t) % 2);
	}
	if (kind == PP_EXPR_BITS) {
		bool is_signed = next(t) % 2;

		count = 1 + next(t) % 64;
		return pp_expr_bits(b, left, next(t) % (65 - count), count, is_signed);
	}
	right = random_tree(t, (int)(next(t) % depth));
	if (kind == PP_EXPR_SELECT)
		return pp_expr_select(b, random_tree(t, depth - 1), left, right);
	return next(t) % 2 ? pp_expr_binary(b, kind, left, right)
			   : pp_expr_binary(b, kind, right, left);
}

static uint64_t defined_load(struct trial *t, uint64_t address, unsigned size, bool user)
{
	uint64_t word = pp_bit_mask(8 * t->world.kernel->word_size);
	uint8_t bytes[8];
	bool readable = true;

	for (unsigned i = 0; i < size; i++)
		readable &= read_byte(&t->world, (address + i) & word, user, bytes + i);
	if (!readable && !user && !t->world.kernel->separate_user_space)
		return defined_load(t, address, size, true);
	t->read_failed |= !readable;
	return decode(t->world.kernel, bytes, size);
}

static uint64_t defined_value(struct trial *t, const struct pp_expr *expr)
{
	const struct pp_arch *kernel = t->world.kernel;
	uint64_t word = pp_bit_mask(8 * t->place.word_size), value;

	switch (expr->kind) {
	case PP_EXPR_CONSTANT:
		return expr->value;
	case PP_EXPR_REGISTER:
		value = pp_reg_by_name(kernel, expr->reg->name)->offset;
		return decode(kernel, t->world.context + value, kernel->word_size) & word;
	case PP_EXPR_CURRENT:
		return t->world.task & word;
	case PP_EXPR_ADDRESS:
		return (expr->value + t->slide) & word;
	case PP_EXPR_LOAD:
		return defined_load(t, defined_value(t, expr->left) & word, expr->size,
				    expr->user || t->place.kind == PP_UPROBE);
	case PP_EXPR_BITS:
		value = defined_value(t, expr->left) >> expr->bit_offset;
		return expr->is_signed ? (uint64_t)pp_sign_extend(value, expr->bit_count)
				       : value & pp_bit_mask(expr->bit_count);
	case PP_EXPR_SELECT:
		return defined_value(t,
				     defined_value(t, expr->condition) ? expr->left : expr->right);
	default:
		return pp_expr_apply(expr->kind, defined_value(t, expr->left),
				     defined_value(t, expr->right));
	}
}

/* Returns the number of instructions. */
static size_t run(struct trial *t, const struct pp_expr *const *values, size_t count,
		  struct machine *machine)
{
	struct pp_bpf_code_block prologue;
	struct pp_error err;
	size_t length;

	if (pp_bpf_render_prologue(&t->place, values, count, &prologue, &err))
		fail_msg("%s", err.message);
	run_prologue(machine, &t->world, &prologue.insns);
	length = prologue.insns.count;
	pp_bpf_code_block_fini(&prologue);
	return length;
}

static size_t check(struct trial *t, const struct pp_expr *const *values, size_t count,
		    struct machine *machine)
{
	size_t length = run(t, values, count, machine);
	uint64_t wanted[PP_BPF_MAX_VALUES];

	for (size_t i = 0; i < count; i++)
		wanted[i] = defined_value(t, values[i]);
	assert_int_equal(number(machine, BPF_REG_2), t->read_failed ? -EFAULT : 0);
	for (size_t i = 0; i < count; i++)
		assert_int_equal(number(machine, BPF_REG_3 + i), t->read_failed ? 0 : wanted[i]);
	return length;
}

static void random_prologues_give_the_defined_values(void **state)
{
	const struct pp_arch *arch;
	size_t failed_reads = 0, runs = 0;
	struct machine machine;
	struct trial t;

	(void)state;
	for (size_t a = 0; (arch = pp_arch_at(a)); a++)
		for (uint64_t seed = 0; seed < 1500; seed++, runs++) {
			const struct pp_expr *values[PP_BPF_MAX_VALUES];
			size_t count = seed % (PP_BPF_MAX_VALUES + 1);

			start(&t, arch->name, arch->name, seed / 4 % 2, seed << 8 | a);
			for (size_t i = 0; i < count; i++)
				values[i] = random_tree(&t, 1 + (int)(seed % 5));
			check(&t, values, count, &machine);
			failed_reads += t.read_failed;
			pp_arena_fini(&t.arena);
		}
	assert_int_in_range(failed_reads, runs / 50, runs / 2);
}

static void a_narrow_process_uses_the_wide_kernels_registers(void **state)
{
	struct machine machine;
	struct trial t;

	(void)state;
	for (uint64_t seed = 0; seed < 1500; seed++) {
		const struct pp_expr *value;

		start(&t, "x86_64", "i386", PP_UPROBE, seed);
		value = random_tree(&t, 3);
		check(&t, &value, 1, &machine);
		pp_arena_fini(&t.arena);
	}
}

static void registers_cost_three_instructions_each_plus_two(void **state)
{
	const struct pp_arch *arch;
	struct machine machine;
	struct trial t;

	(void)state;
	for (size_t a = 0; (arch = pp_arch_at(a)); a++)
		for (uint64_t seed = 0; seed < 200; seed++) {
			const struct pp_expr *values[PP_BPF_MAX_VALUES];
			size_t count = seed % (PP_BPF_MAX_VALUES + 1);

			start(&t, arch->name, arch->name, seed / 4 % 2, seed);
			for (size_t i = 0; i < count; i++) {
				unsigned bits = 1 + next(&t) % 64;

				values[i] =
					pp_expr_bits(&t.builder, register_of(&t, seed + i),
						     next(&t) % (65 - bits), bits, seed / 8 % 2);
			}
			assert_int_in_range(check(&t, values, count, &machine), 1, 3 * count + 2);
			pp_arena_fini(&t.arena);
		}
}

/* The user's program and its subprograms share the 512 bytes. */
static void the_heaviest_expression_needs_little_stack(void **state)
{
	const struct pp_expr *chain, *balanced;
	struct machine machine;
	struct trial t;

	(void)state;
	start(&t, "s390x", "s390x", PP_UPROBE, 1);
	chain = balanced = pp_expr_load(&t.builder, pp_expr_address(&t.builder, 8), 8, true);
	while (chain->weight < PP_MAX_EXPR_WEIGHT - 4)
		chain = pp_expr_binary(&t.builder, PP_EXPR_SUB, balanced, chain);
	while (balanced->weight < PP_MAX_EXPR_WEIGHT / 2)
		balanced = pp_expr_binary(&t.builder, PP_EXPR_ADD, balanced, balanced);
	check(&t, (const struct pp_expr *[]){ chain, balanced, chain }, 3, &machine);
	assert_false(t.read_failed);
	assert_int_in_range(-machine.lowest, 8, 80);
	pp_arena_fini(&t.arena);
}

static void a_site_without_the_values_sets_err(void **state)
{
	struct machine machine;
	struct trial t;

	(void)state;
	start(&t, "arm", "arm", PP_KPROBE, 1);
	run(&t, NULL, 2, &machine);
	assert_int_equal(number(&machine, BPF_REG_2), -ENODATA);
	assert_int_equal(number(&machine, BPF_REG_3) | number(&machine, BPF_REG_4), 0);
}

/* Replaces the two things that only a kernel can do. */
static const char native_support[] =
	"#undef pp_register\n"
	"#define pp_register(ctx, bits, offset) ctx[offset / 8]\n"
	"#define pp_load(err, size, from, first, second) load(size, from, first == 112)\n"
	"static pp_u64 load(int size, pp_u64 from, int user)\n"
	"{\n"
	"	pp_u64 value = 0;\n"
	"	for (int i = 0; i < size; i++)\n"
	"		value = value << 8 | " EXPANDED_TEXT_OF(
		MEMORY_BYTE(from + i, user)) ";\n"
					     "	return value;\n"
					     "}\n"
					     "int main(void)\n"
					     "{\n";

static void add_c_check(struct pp_text *program, uint64_t seed)
{
	const struct pp_expr *value, *lowered;
	struct pp_error err;
	uint64_t wanted;
	struct trial t;

	start(&t, "s390x", "s390x", seed % 2, seed);
	t.runs_natively = true;
	value = random_tree(&t, 3);
	wanted = defined_value(&t, value);
	if (!t.read_failed) {
		pp_text_add(program, "{ static const pp_u64 ctx[] = {");
		for (size_t at = 0; at < 160; at += 8)
			pp_text_add(program, "%#" PRIx64 ",",
				    decode(t.world.kernel, t.world.context + at, 8));
		pp_text_add(program, "}; if (");
		assert_int_equal(pp_bpf_lower(&t.place, value, &t.arena, &lowered, &err), 0);
		assert_int_equal(pp_bpf_render_c(&t.place, NULL, lowered, program, &err), 0);
		pp_text_add(program,
			    " != %#" PRIx64 ") return __builtin_printf(\"seed %" PRIu64
			    "\\n\"); }\n",
			    wanted, seed);
	}
	pp_arena_fini(&t.arena);
}

static void generated_c_gives_the_defined_values(void **state)
{
	struct pp_text program = { 0 };
	FILE *compiler;

	(void)state;
	pp_text_add(&program, "#define __bpf__\n");
	pp_bpf_render_support(&program);
	pp_text_add(&program, "%s", native_support);
	for (uint64_t seed = 0; seed < 400; seed++)
		add_c_check(&program, seed);
	compiler = popen("f=$(mktemp) && cc -w -xc -o \"$f\" - && \"$f\"; s=$?; rm \"$f\"; exit $s",
			 "w");
	assert_non_null(compiler);
	fprintf(compiler, "%s}\n", pp_text_chars(&program));
	pp_text_fini(&program);
	assert_int_equal(pclose(compiler), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_prologues_give_the_defined_values),
		cmocka_unit_test(a_narrow_process_uses_the_wide_kernels_registers),
		cmocka_unit_test(registers_cost_three_instructions_each_plus_two),
		cmocka_unit_test(the_heaviest_expression_needs_little_stack),
		cmocka_unit_test(a_site_without_the_values_sets_err),
		cmocka_unit_test(generated_c_gives_the_defined_values),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
