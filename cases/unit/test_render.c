/* Names and fetch text, against the rules of the kernel's kprobetrace document. */
#include "render/tracefs/fetch.h"
#include "resolve/naming.h"
#include "unit.h"

struct bench {
	struct pp_arena arena;
	struct pp_builder b;
	struct pp_resolution resolution;
	struct pp_target *target;
};

/* A kernel of one symbol: the renderer asks its image for little but the architecture. */
static void start(struct bench *bench, const char *arch)
{
	struct pp_error err;

	*bench = (struct bench){ .b = { arch_named(arch), &bench->arena } };
	bench->resolution.image = kernel_of(arch, "1000 T _stext\n");
	assert_int_equal(pp_target_new(bench->b.arch, &bench->target, &err), 0);
	bench->resolution.target = bench->target;
}

static void finish(struct bench *bench)
{
	pp_target_free(bench->target);
	pp_image_close(bench->resolution.image);
	pp_arena_fini(&bench->arena);
}

/* `expected` is the text, or the code of the refusal. */
static void expect(struct bench *bench, const struct pp_expr *expr, int kind, unsigned size,
		   const char *expected)
{
	struct pp_value value = { .text = "v",
				  .expr = expr,
				  .format = { .kind = kind, .size = size } };
	char type[PP_FIELD_TYPE_SIZE];
	struct pp_probe probe = { .file_offset = 0 };
	struct pp_text text = { 0 };
	struct pp_error err;

	if (pp_render_fetch(&bench->resolution, &probe, &value, &text, type, &err))
		assert_string_equal(pp_reason_name(err.reason), expected);
	else
		assert_string_equal(text.chars, expected);
	pp_text_fini(&text);
}

static const struct pp_expr *reg(struct bench *bench, const char *name)
{
	return pp_expr_register(&bench->b, pp_reg_by_name(bench->b.arch, name));
}

static void registers_are_cut_but_not_computed_with(void **state)
{
	struct bench bench;
	const struct pp_builder *b = &bench.b;

	(void)state;
	start(&bench, "x86_64");

	const struct pp_expr *di = reg(&bench, "di");

	expect(&bench, pp_expr_bits(b, di, 0, 32, true), PP_CAST_SIGNED, 4, "%di:s32");
	expect(&bench, pp_expr_bits(b, di, 0, 8, false), PP_CAST_SIGNED, 4, "%di:u8");
	expect(&bench, pp_expr_bits(b, di, 32, 16, false), PP_CAST_HEX, 2, "%di:b16@32/64");
	expect(&bench, pp_expr_bits(b, di, 32, 32, true), PP_CAST_SIGNED, 4, "computed-value");
	expect(&bench, pp_expr_bits(b, di, 0, 32, true), PP_CAST_UNSIGNED, 8, "computed-value");
	expect(&bench, pp_expr_bits(b, di, 3, 5, true), PP_CAST_SIGNED, 4, "signed-bitfield");
	expect(&bench, pp_expr_offset(b, di, 5), PP_CAST_HEX, 8, "computed-value");
	expect(&bench, di, PP_CAST_STRING, 8, "+0(%di):string");
	expect(&bench, di, PP_CAST_CHAR, 1, "computed-value");
	finish(&bench);
}

static void narrow_reads_move_on_big_endian(void **state)
{
	struct bench bench;
	const struct pp_builder *b = &bench.b;

	(void)state;
	start(&bench, "s390x");

	const struct pp_expr *word =
		pp_expr_load(b, pp_expr_offset(b, reg(&bench, "r2"), -16), 8, true);

	expect(&bench, pp_expr_bits(b, word, 0, 16, false), PP_CAST_UNSIGNED, 2, "-u10(%r2):u16");
	bench.target->features.user_memory = false;
	expect(&bench, word, PP_CAST_HEX, 8, "kernel-feature");
	finish(&bench);
}

static void constants_fit_the_kernels_word(void **state)
{
	struct bench bench;

	(void)state;
	start(&bench, "arm");
	expect(&bench, pp_expr_constant(&bench.b, -5), PP_CAST_SIGNED, 8, "\\-5:s32");
	expect(&bench, pp_expr_constant(&bench.b, 0xffffffff), PP_CAST_HEX, 8, "\\4294967295:x64");
	expect(&bench, pp_expr_constant(&bench.b, 1ULL << 32), PP_CAST_HEX, 8, "computed-value");
	bench.target->features.immediates = false;
	expect(&bench, pp_expr_constant(&bench.b, 1), PP_CAST_HEX, 4, "kernel-feature");
	finish(&bench);
}

static void chains_stop_at_the_limits(void **state)
{
	struct bench bench;

	(void)state;
	start(&bench, "i386");

	const struct pp_expr *once = pp_expr_load(&bench.b, reg(&bench, "ax"), 4, false),
			     *chain = once;

	for (int i = 0; i < 14; i++)
		chain = pp_expr_load(&bench.b, chain, 4, false);
	expect(&bench, chain, PP_CAST_HEX, 4, "limit");
	bench.target->arch = arch_named("x86_64");
	expect(&bench, once, PP_CAST_HEX, 4, "+0(%ax):x32");
	expect(&bench, pp_expr_load(&bench.b, once, 4, false), PP_CAST_HEX, 4, "pointer-width");
	expect(&bench, once, PP_CAST_STRING, 4, "pointer-width");
	finish(&bench);
}

static void long_names_stay_valid_and_distinct(void **state)
{
	struct pp_arena arena = { 0 };
	const char *a = pp_event_name(&arena, pp_arena_printf(&arena, "f%070d", 1), true, 12);
	const char *b = pp_event_name(&arena, pp_arena_printf(&arena, "f%070d", 2), true, 12);
	struct pp_argument reserved = { .variable = "common_pid" },
			   foreign = { .variable = "gr\xc3\xb6\xc3\x9f" };
	struct pp_strings used = { (const char *[]){ "common_pid_1" }, 1, 0 };

	(void)state;
	assert_int_equal(strlen(a), 63);
	assert_string_equal(a + 63 - strlen("__return_12"), "__return_12");
	assert_string_not_equal(a, b);
	assert_string_equal(pp_argument_name(&arena, &reserved, 1, &used), "common_pid_2");
	assert_string_equal(pp_argument_name(&arena, &foreign, 1, &used), "grc3b6c39f");
	pp_arena_fini(&arena);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(registers_are_cut_but_not_computed_with),
		cmocka_unit_test(narrow_reads_move_on_big_endian),
		cmocka_unit_test(constants_fit_the_kernels_word),
		cmocka_unit_test(chains_stop_at_the_limits),
		cmocka_unit_test(long_names_stay_valid_and_distinct),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
