/* The public view of a resolution. Prologues are read as the kernel's instruction set has them. */
#include "image/image.h"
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

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sites_and_values_can_be_walked),
		cmocka_unit_test(prologues_have_the_targets_byte_order),
		cmocka_unit_test(a_prologue_that_needs_a_loader_is_refused),
		cmocka_unit_test(a_global_at_a_return_needs_a_second_probe),
		cmocka_unit_test(generated_code_is_no_module),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
