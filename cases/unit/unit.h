/* cmocka, with the headers that it needs first. */
#ifndef PP_TEST_UNIT_H
#define PP_TEST_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "arch/arch.h"

static inline const struct pp_arch *arch_named(const char *name)
{
	const struct pp_arch *arch = NULL;
	struct pp_error err;

	assert_int_equal(pp_arch_find(name, &arch, &err), 0);
	return arch;
}

#endif
