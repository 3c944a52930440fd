/* Where a statement starts, on control-flow graphs written by hand. */
#include "code/flow.h"
#include "unit.h"

/* Instructions are one byte long, so that an index is an address. */
#define NEXT(at)                                                     \
	{                                                            \
		at, { 1, .flow = PP_FLOW_NEXT }, .fallen_into = true \
	}
#define BRANCH(at, to)                                                           \
	{                                                                        \
		at, { 1, PP_FLOW_JUMP, true, .target = to }, .fallen_into = true \
	}
#define JUMP(at, to)                                                              \
	{                                                                         \
		at, { 1, PP_FLOW_JUMP, false, .target = to }, .fallen_into = true \
	}
#define TARGET(at)                                                 \
	{                                                          \
		at, { 1, .flow = PP_FLOW_NEXT }, .jumped_to = true \
	}
#define VEC(array)                        \
	{                                 \
		array, PP_COUNT(array), 0 \
	}

/* `text` has an 'i' at each address inside the statement, and an 'o' where another starts. */
static void expect_starts(struct pp_flow_graph graph, const char *text, const char *expected)
{
	struct pp_marks marks = { 0 };
	struct pp_error err;
	char starts[16] = "";

	for (uint64_t at = 0; text[at]; at++) {
		struct pp_mark mark = { .address = at, .is_inside = text[at] == 'i' };

		starts[at] = '.';
		if (text[at] != '.')
			assert_int_equal(pp_vec_push(&marks, mark, &err), 0);
	}
	assert_int_equal(pp_flow_find_starts(&graph, 0, &marks, &err), 0);
	PP_EACH(mark, &marks)
		starts[mark->address] = mark->is_start ? 's' : '.';
	assert_string_equal(starts, expected);
	pp_vec_fini(&marks);
}

static void a_macro_starts_once_and_an_unrolled_line_each_time(void **state)
{
	struct pp_flow_node straight[] = { NEXT(0), NEXT(1), NEXT(2), NEXT(3) };

	(void)state;
	expect_starts((struct pp_flow_graph)VEC(straight), "i.ii", "s...");
	expect_starts((struct pp_flow_graph)VEC(straight), "ioio", "s.s.");
}

static void a_duplicated_tail_starts_on_both_paths(void **state)
{
	struct pp_flow_node diamond[] = { BRANCH(0, 3), NEXT(1), JUMP(2, 4), TARGET(3), NEXT(4) };
	struct pp_flow_graph graph = VEC(diamond);
	struct pp_error err;

	(void)state;
	diamond[4].jumped_to = true;
	pp_flow_measure_runs(&graph);
	expect_starts(graph, ".i.ii", ".s.s.");
	assert_int_equal(pp_flow_leads_to(&graph, 1, 4, &err), 1);
	assert_int_equal(pp_flow_leads_to(&graph, 1, 3, &err), 0);
	assert_int_equal(pp_flow_block_end(&graph, 1), 3);
	assert_int_equal(pp_flow_block_end(&graph, 3), 4);
}

static void code_behind_a_jump_table_starts_too(void **state)
{
	struct pp_flow_node table[] = {
		{ 0, { 1, PP_FLOW_INDIRECT_JUMP, .conditional = false }, .loop_end = 0 },
		TARGET(1),
		JUMP(2, 0),
		TARGET(3),
		NEXT(4)
	};

	(void)state;
	expect_starts((struct pp_flow_graph)VEC(table), ".iiii", ".s.s.");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_macro_starts_once_and_an_unrolled_line_each_time),
		cmocka_unit_test(a_duplicated_tail_starts_on_both_paths),
		cmocka_unit_test(code_behind_a_jump_table_starts_too),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
