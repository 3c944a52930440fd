/* The analysis of a function, with this program as the subject; and the producer's parser. */
#include "code/function.h"
#include "site/check.h"
#include "unit.h"

/* The subject ends in a return: on its way there it traps, which is no exit. */
__attribute__((noinline, used, no_sanitize("address", "undefined"))) static int
returns_or_traps(int number)
{
	if (number == 7)
		__builtin_trap();
	return number + 1;
}

static struct pp_symbol symbol_named(struct pp_image *image, const char *name)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };
	struct pp_error err;

	assert_int_equal(pp_image_symbols_named(image, name, &symbols, &err), 0);
	assert_int_equal(symbols.count, 1);
	return symbols.count ? symbols.items[0] : (struct pp_symbol){ 0 };
}

static int open_self(void **state)
{
	struct pp_error err;

	return pp_image_open("/proc/self/exe", PP_IMAGE_USER, NULL, (struct pp_image **)state,
			     &err);
}

static int close_self(void **state)
{
	pp_image_close(*state);
	return 0;
}

static void an_outline_has_the_returns_and_no_trap(void **state)
{
	struct pp_symbol symbol = symbol_named(*state, "returns_or_traps");
	PP_AUTO_FUNCTION struct pp_function *function = NULL;
	const struct pp_outline *outline;
	struct pp_error err;

	assert_int_equal(pp_function_of_symbol(*state, &symbol, &function, &err), 0);
	assert_int_equal(pp_function_outline(function, &outline, &err), 0);
	assert_true(outline->is_complete);
	assert_int_equal(outline->parts.items[0].start, symbol.address);
	assert_false(outline->parts.items[0].is_cold);
	assert_int_equal(outline->exits.count, 1);
	assert_int_equal(outline->exits.items[0].kind, PP_EXIT_RETURN);
}

static void an_analysis_is_shared_and_outlives_any_number_of_others(void **state)
{
	struct pp_symbol symbol = symbol_named(*state, "returns_or_traps"), other = symbol;
	PP_AUTO_FUNCTION struct pp_function *held = NULL, *again = NULL;
	const struct pp_flow_graph *graph;
	struct pp_error err;

	assert_int_equal(pp_function_of_symbol(*state, &symbol, &held, &err), 0);
	assert_int_equal(pp_function_flow(held, &graph, &err), 0);
	for (unsigned i = 0; i < 20000; i++) {
		PP_AUTO_FUNCTION struct pp_function *passing = NULL;

		other.address++;
		assert_int_equal(pp_function_of_symbol(*state, &other, &passing, &err), 0);
	}
	assert_int_equal(pp_function_of_symbol(*state, &symbol, &again, &err), 0);
	assert_ptr_equal(again, held);
	assert_int_equal(graph->items[0].address, symbol.address);
}

static void the_checker_takes_an_entry_and_refuses_the_byte_after_the_end(void **state)
{
	struct pp_symbol symbol = symbol_named(*state, "returns_or_traps");
	struct pp_target target = { 0 };
	struct pp_checker *checker;
	struct pp_error err;
	uint64_t entry;

	assert_int_equal(pp_checker_new(*state, &target, &checker, &err), 0);
	assert_int_equal(pp_checker_entry(checker, &symbol, &entry, &err), 0);
	assert_int_equal(entry, symbol.address + symbol.local_entry);
	assert_int_equal(pp_checker_check(checker, &symbol, entry, &err), 0);
	assert_int_equal(pp_checker_check(checker, &symbol, symbol.address + symbol.size, &err),
			 -1);
	assert_int_equal(err.reason, PP_NOT_BOUNDARY);
	symbol.role = PP_ROLE_COLD;
	assert_int_equal(pp_checker_entry(checker, &symbol, &entry, &err), -1);
	assert_int_equal(err.reason, PP_NOT_ENTRY);
	pp_checker_free(checker);
}

static void a_producer_gives_compiler_release_and_options(void **state)
{
	static const struct {
		const char *text;
		struct pp_producer expected;
	} rows[] = {
		{ "GNU C17 12.2.0 -mtune=generic -g -O2", { PP_COMPILER_GCC, 12, true, true } },
		{ "GNU C++17 14.2.0 -O2 -O0", { PP_COMPILER_GCC, 14, true, false } },
		{ "GNU C23 16.0.1 20260101 (experimental)", { PP_COMPILER_GCC, 16, false, false } },
		{ "GNU C11 13.1.0 -fplugin=/opt/clang/LLVM.so",
		  { PP_COMPILER_GCC, 13, true, false } },
		{ "Debian clang version 14.0.6", { PP_COMPILER_LLVM, 14, false, false } },
		{ "clang LLVM (rustc version 1.63.0)", { PP_COMPILER_LLVM, 14, false, false } },
		{ "clang LLVM (rustc version 1.85.0)", { PP_COMPILER_LLVM, 19, false, false } },
		{ "LDC 1.30.0 (LLVM 14.0.6)", { PP_COMPILER_LLVM, 14, false, false } },
		{ "Go cmd/compile go1.19.8; -N -clang", { PP_COMPILER_GO, 0, false, false } },
		{ "Go cmd/compile go1.19.8; regabi", { PP_COMPILER_GO, 0, false, true } },
		{ "GNU AS 2.40", { PP_COMPILER_OTHER, 0, false, false } },
		{ "", { PP_COMPILER_OTHER, 0, false, false } },
	};

	(void)state;
	for (size_t i = 0; i < PP_COUNT(rows); i++) {
		struct pp_producer parsed = pp_producer_parse(rows[i].text);

		assert_int_equal(parsed.compiler, rows[i].expected.compiler);
		assert_int_equal(parsed.version, rows[i].expected.version);
		assert_int_equal(parsed.has_options, rows[i].expected.has_options);
		assert_int_equal(parsed.optimizes, rows[i].expected.optimizes);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_outline_has_the_returns_and_no_trap),
		cmocka_unit_test(an_analysis_is_shared_and_outlives_any_number_of_others),
		cmocka_unit_test(the_checker_takes_an_entry_and_refuses_the_byte_after_the_end),
		cmocka_unit_test(a_producer_gives_compiler_release_and_options),
	};

	return cmocka_run_group_tests(tests, open_self, close_self);
}
