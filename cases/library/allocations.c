/*
 * Usage: allocations SPEC PROGRAM [survey]. Fails each of the library's allocations in turn, and
 * prints how many there were. Every run must give the undisturbed result or PP_NO_MEMORY.
 */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "define.h"
#include "survey.h"

static long allocations_left = -1;

static bool refuses(void)
{
	if (__atomic_fetch_sub(&allocations_left, 1, __ATOMIC_RELAXED))
		return false;
	errno = ENOMEM;
	return true;
}

/* The linker's --wrap sends the library's calls here. */
#define WRAP(name, parameters, arguments)                          \
	void *__real_##name parameters;                            \
	void *__wrap_##name parameters;                            \
	void *__wrap_##name parameters                             \
	{                                                          \
		return refuses() ? NULL : __real_##name arguments; \
	}

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))
WRAP(reallocarray, (void *old, size_t count, size_t size), (old, count, size))

int main(int argc, char **argv)
{
	__typeof__(survey) *use = argc == 4 ? survey : define_first_site;
	char *expected, *seen;
	struct pp_error err;
	long count = 0;

	if (argc < 3 || use(argv[2], argv[1], &expected, &err))
		return 2;
	for (bool disturbed = true; disturbed; count++) {
		allocations_left = count;
		seen = NULL;

		int status = use(argv[2], argv[1], &seen, &err);

		disturbed = allocations_left < 0;
		if (status ? err.reason != PP_NO_MEMORY : strcmp(seen, expected) != 0) {
			printf("allocation %ld: %s\n", count, status ? err.message : seen);
			return 1;
		}
		free(seen);
	}
	printf("%ld\n", count);
	free(expected);
	return 0;
}
