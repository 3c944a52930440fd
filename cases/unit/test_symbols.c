/* Symbol searches give the same answers before and after the indexes are built. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#include <cmocka.h>

#include "image/image.h"

enum {
	/* Past the number of searches at which any index is built. */
	ROUNDS = 20
};

/* A sized object within another, padding, and two labels without a size. */
__asm__(".pushsection .data\n"
	"sample_outer: .zero 8\n"
	"sample_inner: .zero 4\n"
	".zero 1012\n"
	".size sample_outer, 1024\n"
	".size sample_inner, 4\n"
	".zero 4\n"
	"__sample_alias:\n"
	"sample_label: .zero 24\n"
	"sample_next: .zero 1\n"
	".popsection");

static uint64_t address_of(struct pp_image *image, const char *name)
{
	struct pp_symbols symbols = { 0 };
	struct pp_error err;

	assert_int_equal(pp_image_symbols_named(image, name, &symbols, &err), 0);
	assert_int_equal(symbols.count, 1);

	uint64_t address = symbols.items ? symbols.items->address : 0;

	pp_vec_fini(&symbols);
	return address;
}

static void assert_holder(struct pp_image *image, uint64_t address, const char *name, uint64_t size)
{
	struct pp_symbol symbol;
	struct pp_error err;

	assert_int_equal(pp_image_symbol_at(image, address, &symbol, &err), 0);
	assert_string_equal(symbol.name, name);
	assert_int_equal(symbol.size, size);
}

static void assert_no_holder(struct pp_image *image, uint64_t address)
{
	struct pp_symbol symbol;
	struct pp_error err;

	assert_int_equal(pp_image_symbol_at(image, address, &symbol, &err), -1);
	assert_int_equal(err.reason, PP_NOT_FOUND);
}

static void test_elf_symbols(void **state)
{
	struct pp_image *image;
	struct pp_error err;

	(void)state;
	assert_int_equal(pp_image_open("/proc/self/exe", PP_IMAGE_USER, NULL, &image, &err), 0);
	assert_false(pp_image_info(image)->is_library);
	for (int round = 0; round < ROUNDS; round++) {
		uint64_t outer = address_of(image, "sample_outer");

		assert_holder(image, outer + 7, "sample_outer", 1024);
		assert_holder(image, outer + 8, "sample_inner", 4);
		assert_holder(image, outer + 1023, "sample_outer", 1024);
		assert_no_holder(image, outer + 1024);
		assert_holder(image, outer + 1028 + 23, "sample_label", 24);
	}
	pp_image_close(image);
}

static void test_kallsyms_sizes(void **state)
{
	static const char text[] = "c1000100 t second\n"
				   "c1000000 T _text\n"
				   "c1000000 T first\n"
				   "c10000f0 T __pfx_second\n"
				   "c1000200 t last\t[demo]\n";
	const struct pp_arch *arch;
	struct pp_image *image;
	struct pp_error err;
	char path[64];
	int ends[2];

	(void)state;
	assert_int_equal(pipe(ends), 0);
	assert_int_equal(write(ends[1], text, strlen(text)), strlen(text));
	close(ends[1]);
	snprintf(path, sizeof(path), "/dev/fd/%d", ends[0]);
	assert_int_equal(pp_arch_find("i386", &arch, &err), 0);
	assert_int_equal(pp_image_open_kallsyms(path, arch, &image, &err), 0);
	close(ends[0]);
	for (int round = 0; round < ROUNDS; round++) {
		assert_int_equal(address_of(image, "second"), 0xc1000100);
		assert_no_holder(image, 0xc0ffffff);
		assert_holder(image, 0xc10000ff, "first", 0x100);
		assert_holder(image, 0xc1000200, "last", 0);
		assert_no_holder(image, 0xc1000201);
	}
	pp_image_close(image);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_elf_symbols),
		cmocka_unit_test(test_kallsyms_sizes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
