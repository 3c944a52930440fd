/* The public view of a resolution. Prologues are read as the kernel's instruction set has them. */
#include "image/image.h"
#include "probeproof.h"
#include "unit.h"

static const char symbols[] = "1000 T _stext\n2000 T first\n3000 t twin\n4000 t twin\n"
			      "5000 T _etext\n6000 D total\n8000 t helper\t[extra]\n"
			      "9000 t bpf_prog_1_run\t[bpf]\n"
			      "a000 t ftrace_trampoline\t[__builtin__ftrace]\n";

/* What the test of a program's global names. */
long watched_total = 1;

struct bench {
	struct pp_image *image;
	struct pp_target *target;
	struct pp_resolution *resolution;
	struct pp_error err;
};

static struct bench with_image(struct pp_image *image)
{
	struct bench bench = { .image = image };

	assert_int_equal(pp_target_new(pp_image_arch(image), &bench.target, &bench.err), 0);
	return bench;
}

static struct bench with_kernel(const char *arch)
{
	return with_image(kernel_of(arch, symbols));
}

static int resolve(struct bench *bench, const char *text, enum pp_purpose purpose)
{
	struct pp_resolve_options options = { .purpose = purpose };
	struct pp_spec *spec;

	pp_resolution_free(PP_TAKE(bench->resolution));
	assert_int_equal(pp_spec_parse(text, &spec, &bench->err), 0);

	int status = pp_resolve(bench->image, bench->target, spec, &options, &bench->resolution,
				&bench->err);

	pp_spec_free(spec);
	return status;
}

static void finish(struct bench *bench)
{
	pp_resolution_free(bench->resolution);
	pp_target_free(bench->target);
	pp_image_close(bench->image);
}

static void expect_no_prologue(struct bench *bench, const char *text, enum pp_purpose purpose,
			       const char *words)
{
	size_t count;
	void *insns;

	assert_int_equal(resolve(bench, text, purpose), 0);
	assert_int_equal(pp_resolution_prologue(bench->resolution, 0, &insns, &count, &bench->err),
			 -1);
	assert_int_equal(bench->err.reason, PP_UNSUPPORTED);
	assert_non_null(strstr(bench->err.message, words));
}

static void sites_and_values_can_be_walked(void **state)
{
	struct bench bench = with_kernel("x86_64");
	struct pp_value_info value;
	struct pp_site_info site;
	char *line;

	(void)state;
	assert_int_equal(resolve(&bench, "g:e=twin n=%di:s16 t=+0(%si):string a=+0(%dx):u8[3]",
				 PP_FOR_TRACEFS),
			 0);
	for (size_t i = 0; i < 2; i++) {
		assert_true(pp_resolution_site(bench.resolution, i, &site));
		assert_int_equal(site.address, 0x3000 + 0x1000 * i);
		assert_string_equal(site.symbol, "_stext");
		assert_int_equal(site.offset, site.address - 0x1000);
		assert_string_equal(site.group, "g");
		assert_string_equal(site.event, "e");
	}
	assert_false(pp_resolution_site(bench.resolution, 2, &site));

	assert_true(pp_resolution_value(bench.resolution, 1, 0, &value));
	assert_true(!strcmp(value.name, "n") && value.size == 2 && value.is_signed);
	assert_true(pp_resolution_value(bench.resolution, 1, 1, &value));
	assert_true(value.is_string && !value.is_signed);
	assert_true(pp_resolution_value(bench.resolution, 1, 2, &value));
	assert_true(value.size == 1 && value.elements == 3 && !value.is_string);
	assert_false(pp_resolution_value(bench.resolution, 1, 3, &value));
	assert_null(pp_resolution_omission(bench.resolution, 0));
	assert_null(pp_resolution_note(bench.resolution, SIZE_MAX));

	assert_int_equal(pp_resolution_definition(bench.resolution, 1, &line, &bench.err), 0);
	assert_string_equal(line, "p:g/e _stext+12288 n=%di:s16 t=+0(%si):string a=+0(%dx):u8[3]");
	free(line);
	assert_int_equal(pp_resolution_definition(bench.resolution, 2, &line, &bench.err), -1);
	assert_int_equal(bench.err.reason, PP_USAGE);
	finish(&bench);
}

/* r3 = *(u64 *)(r1 + OFFSET); r2 = 0 */
static void prologues_have_the_targets_byte_order(void **state)
{
	static const struct {
		const char *arch, *spec;
		uint8_t bytes[16];
	} rows[] = {
		{ "x86_64", "first %di", { 0x79, 0x13, 112, 0, 0, 0, 0, 0, 0xb7, 0x02 } },
		{ "s390x", "first %r2", { 0x79, 0x31, 0, 40, 0, 0, 0, 0, 0xb7, 0x20 } },
	};

	(void)state;
	for (size_t i = 0; i < PP_COUNT(rows); i++) {
		struct bench bench = with_kernel(rows[i].arch);
		size_t count;
		void *insns;

		assert_int_equal(resolve(&bench, rows[i].spec, PP_FOR_BPF), 0);
		assert_int_equal(
			pp_resolution_prologue(bench.resolution, 0, &insns, &count, &bench.err), 0);
		assert_int_equal(count, 2);
		assert_memory_equal(insns, rows[i].bytes, sizeof(rows[i].bytes));
		free(insns);
		finish(&bench);
	}
}

static void a_prologue_that_needs_a_loader_is_refused(void **state)
{
	struct bench bench = with_kernel("x86_64");

	(void)state;
	expect_no_prologue(&bench, "first $comm", PP_FOR_TRACEFS, "only tracefs");
	expect_no_prologue(&bench, "first @total", PP_FOR_BPF, "in the running kernel");
	finish(&bench);
}

static void a_global_at_a_return_needs_a_second_probe(void **state)
{
	struct pp_image *self;
	struct pp_error err;

	(void)state;
	assert_int_equal(pp_image_open("/proc/self/exe", PP_IMAGE_USER, NULL, &self, &err), 0);

	struct bench bench = with_image(self);

	assert_true(pp_image_info(self)->position_independent);
	expect_no_prologue(&bench, "main%return @watched_total", PP_FOR_BPF, "second probe");
	finish(&bench);
}

/* The kernel would take "bpf:NAME", and wait for that module. */
static void generated_code_is_no_module(void **state)
{
	struct bench bench = with_kernel("x86_64");
	struct pp_site_info site;

	(void)state;
	assert_int_equal(resolve(&bench, "helper", PP_FOR_TRACEFS), 0);
	assert_true(pp_resolution_site(bench.resolution, 0, &site));
	assert_string_equal(site.module, "extra");
	assert_int_equal(resolve(&bench, "bpf_prog_1_run", PP_FOR_TRACEFS), -1);
	assert_int_equal(resolve(&bench, "*_trampoline", PP_FOR_TRACEFS), -1);
	assert_int_equal(bench.err.reason, PP_NOT_FOUND);
	finish(&bench);
}

static void code_names_the_kernel_addresses_that_it_needs(void **state)
{
	struct pp_anchor_info anchor = { .struct_size = sizeof(anchor) };
	struct bench bench = with_kernel("x86_64");
	const uint8_t load_wide = 0x18;
	struct pp_bpf_code *code;
	size_t at, count;

	(void)state;
	assert_int_equal(resolve(&bench, "first %di %si %dx %cx @total:u32", PP_FOR_BPF), 0);
	assert_int_equal(pp_resolution_code(bench.resolution, 0, PP_BPF_RECORD, &code, &bench.err),
			 0);

	const uint8_t *bytes = pp_bpf_code_instructions(code, &count);

	assert_true(pp_bpf_code_relocation(code, 0, &at, &anchor));
	assert_true(at < count && bytes[8 * at] == load_wide);
	assert_string_equal(anchor.symbol, "total");
	assert_false(pp_bpf_code_relocation(code, 1, &at, &anchor));
	pp_bpf_code_free(code);
	finish(&bench);
}

static int take_constant(void *context, uint64_t value)
{
	*(uint64_t *)context = value;
	return 0;
}

static void a_visitor_is_refused_a_node_that_it_does_not_know(void **state)
{
	const struct pp_expr_visitor older = { .struct_size = offsetof(struct pp_expr_visitor, reg),
					       .constant = take_constant };
	struct bench bench = with_kernel("x86_64");
	const struct pp_expr *expr;
	uint64_t value = 0;

	(void)state;
	assert_int_equal(resolve(&bench, "first \\42 %di", PP_FOR_BPF), 0);
	assert_int_equal(pp_resolution_expr(bench.resolution, 0, 0, &expr, &bench.err), 0);
	assert_int_equal(pp_expr_visit(expr, &older, &value, &bench.err), 0);
	assert_int_equal(value, 42);
	assert_int_equal(pp_resolution_expr(bench.resolution, 0, 1, &expr, &bench.err), 0);
	assert_int_equal(pp_expr_visit(expr, &older, &value, &bench.err), -1);
	assert_int_equal(bench.err.reason, PP_UNSUPPORTED);
	finish(&bench);
}

static void structs_may_be_older_or_newer_than_the_library(void **state)
{
	struct pp_arch_info older = { .struct_size = offsetof(struct pp_arch_info, big_endian),
				      .big_endian = true };
	struct {
		struct pp_session_options known;
		long later;
	} newer = { .known.struct_size = sizeof(newer) };
	struct pp_session *session;
	const struct pp_arch *arch;
	struct pp_error err;

	(void)state;
	assert_int_equal(pp_arch_find("i386", &arch, &err), 0);
	pp_arch_describe(arch, &older);
	assert_int_equal(older.word_size, 4);
	assert_true(older.big_endian); /* it lies past the end, so it was not written */
	assert_int_equal(pp_session_new(&newer.known, &session, &err), 0);
	pp_session_free(session);
	newer.later = 1;
	assert_int_equal(pp_session_new(&newer.known, &session, &err), -1);
	assert_int_equal(err.reason, PP_UNSUPPORTED);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sites_and_values_can_be_walked),
		cmocka_unit_test(prologues_have_the_targets_byte_order),
		cmocka_unit_test(a_prologue_that_needs_a_loader_is_refused),
		cmocka_unit_test(a_global_at_a_return_needs_a_second_probe),
		cmocka_unit_test(generated_code_is_no_module),
		cmocka_unit_test(code_names_the_kernel_addresses_that_it_needs),
		cmocka_unit_test(a_visitor_is_refused_a_node_that_it_does_not_know),
		cmocka_unit_test(structs_may_be_older_or_newer_than_the_library),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
