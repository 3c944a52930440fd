/* cmocka, with the headers that it needs first. */
#ifndef PP_TEST_UNIT_H
#define PP_TEST_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "arch/arch.h"

/* cmocka 1 has only the name that cmocka 2 deprecates. */
#ifndef assert_int_in_range
#define assert_int_in_range assert_in_range
#endif

static inline const struct pp_arch *arch_named(const char *name)
{
	const struct pp_arch *arch = NULL;
	struct pp_error err;

	assert_int_equal(pp_arch_find(name, &arch, &err), 0);
	return arch;
}

/* A kernel known by this kallsyms text. */
static inline struct pp_image *kernel_of(const char *arch, const char *symbols)
{
	struct pp_image *image = NULL;
	FILE *file = tmpfile();
	struct pp_error err;
	char path[32];

	assert_non_null(file);
	fputs(symbols, file);
	fflush(file);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fileno(file));
	assert_int_equal(pp_image_open_kallsyms(path, arch_named(arch), &image, &err), 0);
	fclose(file);
	return image;
}

#endif
