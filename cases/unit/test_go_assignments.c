/* Which assignments may be the last, by the rules of the Go specification. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/text.h"
#include "code/go_assignments.h"

static const struct row {
	const char *source;
	int declared, asked; /* lines; the variable is `v`, and a parameter if declared on line 1 */
	uint32_t expected;   /* a bit for the line of each assignment; bit 0 is the argument */
} rows[] = {
	{ "func f(v int) {\ng()\nv++\ng()\n}", 1, 2, 1 },
	{ "func f(v int) {\ng()\nv <<= 1\ng()\n}", 1, 4, 1 << 3 },
	{ "func f(v int) {\nif v <= 1 {\nv = 2\n}\ng()\n}", 1, 5, 1 | 1 << 3 },
	{ "func f(v int) {\nif a {\nv = 2\nreturn\n} else if b {\nv = 3\n} else {\nv--\n}\ng()\n}",
	  1, 10, 1 << 6 | 1 << 8 },
	{ "func f(v int) {\nif v := g(); v > 0 {\nv = 1\n}\no.v = 2\ng()\n}", 1, 6, 1 },
	{ "func f() {\nvar (\na, v int\n)\nfor a < 9 {\ng()\na, v = v, a\n}\n}", 3, 6,
	  1 << 3 | 1 << 7 },
	{ "func f() {\nv := 0\nfor {\nv = g()\nif a {\nbreak\n}\nv = 1\n}\ng()\n}", 2, 10, 1 << 4 },
	{ "func f(v int) {\nout:\nfor a {\nfor b {\nv = 1\ncontinue out\n}\ng()\nv = 2\n}\n}", 1, 8,
	  1 | 1 << 5 | 1 << 9 },
	{ "func f(v int) {\nswitch a {\ncase 1:\nv = 1\nfallthrough\ndefault:\ng()\n}\n}", 1, 7,
	  1 | 1 << 4 },
	{ "func f(v int) {\nswitch {\ncase a:\nv = 1\ndefault:\nv = 2\n}\ng()\n}", 1, 8,
	  1 << 4 | 1 << 6 },
	{ "func f(v int) {\nagain:\ng()\nv++\ngoto again\n}", 1, 3, 1 | 1 << 4 },
	{ "func f(v int) {\nfor _, v = range []int{1} {\ng()\n}\n}", 1, 3, 1 << 2 },
	{ "func f(v int, a interface{}) {\ng(`\nv = 1 }\n`) /*\nv = 2 */\ng() // v = 3\n}", 1, 6,
	  1 },
	{ "func f(v int) {\nv = 1\ng()\n", 1, 3, 0 },
};

static uint32_t find_last(const char *source, const struct row *row)
{
	struct pp_go_variable variable = { "v", row->declared,
					   .kind = row->declared == 1 ? PP_GO_PARAMETER
								      : PP_GO_LOCAL };
	PP_AUTO_VEC struct pp_strings lines = { 0 };
	PP_AUTO_VEC struct pp_tokens tokens = { 0 };
	PP_AUTO_FREE char *copy = strdup(source);
	struct pp_go_assignments found;
	struct pp_error err;
	uint32_t last = 0;

	for (char *rest = copy; rest;)
		assert_int_equal(pp_vec_push(&lines, strsep(&rest, "\n"), &err), 0);
	assert_int_equal(pp_read_go_tokens(&lines, 1, &tokens, &err), 0);
	/* No spare room, so that a sanitizer sees a read past the last token. */
	if (tokens.count)
		tokens.items = reallocarray(tokens.items, tokens.count, sizeof(*tokens.items));
	assert_int_equal(pp_find_go_assignments(&tokens, &variable, row->asked, &found, &err), 0);
	assert_int_equal(found.last >> found.count, 0);
	for (size_t i = 0; i < found.count; i++)
		last |= (uint32_t)(found.last >> i & 1) << found.items[i].line;
	return last;
}

static void test_last_assignments(void **state)
{
	(void)state;
	for (size_t i = 0; i < PP_COUNT(rows); i++)
		if (find_last(rows[i].source, &rows[i]) != rows[i].expected)
			fail_msg("%#x for %s", find_last(rows[i].source, &rows[i]), rows[i].source);
}

/* The file may have been edited since it was compiled. */
static void test_damaged_source(void **state)
{
	(void)state;
	for (const struct row *row = rows; row < rows + PP_COUNT(rows); row++)
		for (size_t at = 0; row->source[at]; at++)
			for (const char *damage = " {}()[];:,=.`\""; *damage; damage++) {
				PP_AUTO_FREE char *source = strdup(row->source);

				source[at] = *damage;
				find_last(source, row);
			}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_last_assignments),
		cmocka_unit_test(test_damaged_source),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
