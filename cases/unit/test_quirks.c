/* The table of quirks, its switches, and its copy in the manual. */
#include "base/sized.h"
#include "base/text.h"
#include "quirks/table.h"
#include "unit.h"

static void add_releases(struct pp_text *text, unsigned first, unsigned last)
{
	pp_text_add(text, " %u", first);
	if (last != first)
		pp_text_add(text, "-%u", last);
	pp_text_add(text, " |");
}

static void add_row(struct pp_text *text, const struct pp_quirk_info *info)
{
	static const char *const effects[] = { [PP_QUIRK_PLACES] = "places",
					       [PP_QUIRK_CORRECTS] = "corrects",
					       [PP_QUIRK_REFUSES] = "refuses" };

	pp_text_add(text, "| `%s` | %s | %s | %s%s |", info->name, info->fault, info->abis,
		    effects[info->effect], info->refuses_unchecked ? " (*)" : "");
	add_releases(text, info->first_checked, info->last_checked);
	add_releases(text, info->first_needed, info->last_needed);
	pp_text_add(text, "\n");
}

/* Like every unit test, it runs at the top of the source tree. */
static void the_manual_has_the_same_table(void **state)
{
	PP_AUTO_TEXT struct pp_text rows = { 0 }, documented = { 0 };
	PP_SIZED(pp_quirk_info, info);
	FILE *manual = fopen("docs/quirks.md", "r");
	char line[512];

	(void)state;
	assert_non_null(manual);
	while (fgets(line, sizeof(line), manual))
		if (pp_starts_with(line, "| `"))
			pp_text_add(&documented, "%s", line);
	fclose(manual);
	for (size_t i = 0; pp_quirk_describe(i, &info); i++) {
		assert_string_equal(info.name, pp_quirk_name(i));
		assert_true(pp_starts_with(info.name, info.compiler));
		add_row(&rows, &info);
	}
	assert_null(pp_quirk_name(PP_QUIRK_COUNT));
	if (strcmp(pp_text_chars(&rows), pp_text_chars(&documented)) != 0) {
		fputs(pp_text_chars(&rows), stderr);
		fail_msg("docs/quirks.md must have the rows above");
	}
}

static void a_quirk_keeps_to_its_compiler_its_abis_and_its_switch(void **state)
{
	struct pp_quirks quirks = { arch_named("s390x"), .producer.compiler = PP_COMPILER_GCC };

	(void)state;
	assert_false(pp_quirk_apply(&quirks, PP_LLVM_NARROW_SPILL));
	assert_false(pp_quirk_apply(&quirks, PP_GCC_BIT_PIECE_OFFSET));
	assert_true(pp_quirk_is_on(&quirks, PP_GCC_LATE_BINDING));
	quirks.off = UINT64_C(1) << PP_GCC_LATE_BINDING;
	assert_false(pp_quirk_apply(&quirks, PP_GCC_LATE_BINDING));
	assert_int_equal(quirks.applied, 0);
	quirks.producer.compiler = PP_COMPILER_LLVM;
	assert_true(pp_quirk_apply(&quirks, PP_LLVM_NARROW_SPILL));
	assert_int_equal(quirks.applied, UINT64_C(1) << PP_LLVM_NARROW_SPILL);
}

static void a_correction_without_evidence_refuses_a_later_or_unknown_release(void **state)
{
	PP_SIZED(pp_quirk_info, info);
	struct pp_error err;

	(void)state;
	for (size_t i = 0; pp_quirk_describe(i, &info); i++) {
		struct pp_quirks quirks = { .producer.version = info.last_checked };

		assert_int_equal(pp_quirk_check_release(&quirks, i, &err), 0);
		quirks.producer.version++;
		assert_int_equal(pp_quirk_check_release(&quirks, i, &err), -info.refuses_unchecked);
		quirks.producer.version = 0;
		assert_int_equal(pp_quirk_check_release(&quirks, i, &err), -info.refuses_unchecked);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_manual_has_the_same_table),
		cmocka_unit_test(a_quirk_keeps_to_its_compiler_its_abis_and_its_switch),
		cmocka_unit_test(a_correction_without_evidence_refuses_a_later_or_unknown_release),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
