/* The flow that is read from a C function's text. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/text.h"
#include "code/source_graph.h"

/* Sets a bit for each line that may run next; bit 0 is the caller. */
static void find_next(const struct pp_source_graph *graph, uint32_t from, uint32_t *lines)
{
	PP_EACH(next, &graph->statements.items[from].successors) {
		int line = graph->statements.items[*next].line;

		if (line || *next == PP_CALLER)
			*lines |= UINT32_C(1) << line;
		else
			find_next(graph, *next, lines);
	}
}

/* `expected` has "LINE>NEXT,NEXT" for each line that has a statement. The code is on `live_line`.
 */
static void check(const char *source, uint64_t live_line, const char *expected)
{
	PP_CLEANUP(pp_source_graph_fini) struct pp_source_graph graph = { 0 };
	struct pp_addresses with_code = { &live_line, 1, 1 };
	PP_AUTO_VEC struct pp_strings lines = { 0 };
	PP_AUTO_TEXT struct pp_text found = { 0 };
	PP_AUTO_FREE char *copy = strdup(source);
	struct pp_macros *macros;
	struct pp_error err;

	for (char *rest = copy; rest;)
		assert_int_equal(pp_vec_push(&lines, strsep(&rest, "\n"), &err), 0);
	assert_int_equal(
		pp_read_macros(&(struct pp_source){ .path = "f.c", .lines = lines }, &macros, &err),
		0);
	assert_int_equal(pp_read_source_graph(&lines, macros, 1, &with_code, &graph, &err), 0);
	pp_macros_free(macros);
	for (int line = 1; line < 32; line++) {
		const char *before = ">";
		uint32_t next = 0;

		for (uint32_t i = 0; i < graph.statements.count; i++)
			if (graph.statements.items[i].line == line)
				find_next(&graph, i, &next);
		if (next)
			pp_text_add(&found, "%s%d", found.length ? " " : "", line);
		for (int other = 0; other < 32; other++) {
			if (!(next >> other & 1))
				continue;
			pp_text_add(&found, "%s%d", before, other);
			before = ",";
		}
	}
	assert_string_equal(pp_text_chars(&found), expected);
}

static void test_branches(void **state)
{
	(void)state;
	check("f() {\nif (a)\nif (b)\nx++;\nelse\nreturn;\ny = 1;\n}", 0,
	      "2>3,7 3>4,6 4>7 6>0 7>8 8>0");
	check("f() {\nif (a) {\ng();\n} else if (b) {\nh();\n}\n}", 0, "2>3,4 3>7 4>5,7 5>7 7>0");
	check("f() {\nswitch (a) {\ncase ':':\ng();\ncase 2:\nbreak;\n}\n}", 0,
	      "2>3,5,8 3>4 4>5 5>6 6>8 8>0");
	check("f() {\nswitch (a) {\ndefault:\ngoto out;\n}\ng();\nout:\n}", 0,
	      "2>3 3>4 4>7 6>7 7>8 8>0");
	check("f() {\nint a, *b;\na <<= 1;\na >>= 2;\n}", 0, "3>4 4>5 5>0");
}

static void test_loops(void **state)
{
	(void)state;
	check("f() {\nfor (i = 0;\ni < n;\ni++)\nif (a)\ncontinue;\n}", 0,
	      "2>3 3>5,7 4>3 5>4,6 6>4 7>0");
	check("f() {\nwhile (1)\nif (a)\nbreak;\n}", 0, "2>2,3 3>2,4 4>5 5>0");
	check("f() {\ndo\ng();\nwhile (a);\ndo\nh();\nwhile (0);\n}", 0, "3>4 4>3,6 6>7 7>8 8>0");
	check("f() {\neach(item, list)\n\tg();\n}", 0, "2>3,4 3>2 4>0");
	check("f() {\nDECLARE(item)\ng();\n}", 0, "2>3 3>4 4>0");
}

static void test_cpp(void **state)
{
	(void)state;
	check("f() {\nfor (auto &x : all)\nstd::g(x);\n}", 0, "2>3,4 3>2 4>0");
	check("f() {\nswitch (a) {\ncase A::b:\nthrow c;\n}\n}", 0, "2>3,6 3>4 6>0");
	check("f() {\ntry {\ng();\n} catch (...) {\nh();\n}\n}", 0, "3>7 4>5 5>7 7>0");
	check("f() {\nauto g = [] {\nreturn;\n};\n}", 0, "2>5 5>0");
}

static void test_macros(void **state)
{
	(void)state;
	check("f() {\nNEED(a);\ng();\n}\n#define NEED(x) do { if (!(x)) \\\nreturn; } while (0)", 0,
	      "2>0,3 3>4 4>0");
	check("f() {\nFAIL;\ng();\nout:\n}\n#define FAIL { h(); LEAVE; }\n#define LEAVE goto out",
	      0, "2>4 3>4 4>5 5>0");
	check("f() {\nswitch (a) {\nON(1)\ndefault:\ng();\n}\n}\n#define ON(n) case n: h(); break;",
	      0, "2>3,4 3>7 4>5 5>7 7>0");
	check("f() {\nwhile (a) {\nSTEP;\ng();\n}\n}\n#define STEP do { if (b) break; } while (0)",
	      0, "2>2,3,6 3>4 4>2 6>0");
	check("f() {\nEND;\ng();\n}\n#if A\n#define END return\n#else\n#define END\n#endif", 0,
	      "2>0,3 3>4 4>0");
	check("f() {\nA;\n}\n#define A B\n#define B A\n#define\n#define C(\n#define D goto \\", 0,
	      "2>3 3>0");
}

static void test_text_that_is_no_code(void **state)
{
	(void)state;
	check("f(a)\nint a;\n{\nint b, *c;\nstatic int d = 1;\ng(\"}\\\"\", '{'); // }\n/* }\n*/ }",
	      0, "6>8 8>0");
	check("f() {\n#if A\ng();\n#elif B\nh();\n#else\nreturn;\n#endif\n}", 5, "5>9 9>0");
	check("f() {\n#define M \\\n}\ng();\n}", 0, "4>5 5>0");
}

static void test_text_that_cannot_be_read(void **state)
{
	PP_AUTO_TEXT struct pp_text deep = { 0 };

	(void)state;
	check("", 0, "");
	check("f() {\ng(", 0, "");
	check("f() {\nTRY g();\nelse h();\n}", 0, "");
	check("f() {\n#if", 0, "");
	pp_text_add(&deep, "f() {");
	for (int i = 0; i < 100000; i++)
		pp_text_add(&deep, "do ");
	check(deep.chars, 0, "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_branches),
		cmocka_unit_test(test_loops),
		cmocka_unit_test(test_cpp),
		cmocka_unit_test(test_macros),
		cmocka_unit_test(test_text_that_is_no_code),
		cmocka_unit_test(test_text_that_cannot_be_read),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
