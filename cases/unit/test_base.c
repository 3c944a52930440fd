/* Errors, containers, the byte reader and near matches. */
#include <errno.h>

#include "base/arena.h"
#include "base/sort.h"
#include "base/suggest.h"
#include "base/text.h"
#include "base/vec.h"
#include "unit.h"

static void reasons_have_distinct_codes_and_exit_classes(void **state)
{
	(void)state;
	for (int a = PP_OK; a <= PP_UNSUPPORTED; a++)
		for (int b = PP_OK; b < a; b++)
			assert_string_not_equal(pp_reason_name(a), pp_reason_name(b));
	assert_string_equal(pp_reason_name(PP_OPTIMIZED_OUT), "optimized-out");
	assert_int_equal(pp_reason_class(PP_NOT_FOUND), 1);
	assert_int_equal(pp_reason_class(PP_BAD_SPEC), 2);
	assert_int_equal(pp_reason_class(PP_CORRUPT), 3);
}

static void errors_take_context_and_show_a_cut(void **state)
{
	struct pp_error err;

	(void)state;
	errno = EACCES;
	assert_int_equal(pp_fail_errno(&err, "cannot open %s", "x"), -1);
	assert_int_equal(err.reason, PP_PERMISSION);
	pp_error_set(&err, PP_IO, "outer: %s", err.message);
	assert_string_equal(err.message, "outer: cannot open x: Permission denied");
	pp_error_set(&err, PP_IO, "%2000d", 1);
	assert_string_equal(err.message + strlen(err.message) - 3, "...");
}

static void reader_follows_byte_order_and_stops_at_the_end(void **state)
{
	uint8_t bytes[] = { 1, 2, 3, 4, 0xe5, 0x8e, 0x26, 'a', 0, 'b' };
	struct pp_reader big = pp_reader_of((struct pp_bytes){ bytes, sizeof(bytes) }, true);
	struct pp_reader little = pp_reader_of((struct pp_bytes){ bytes, 5 }, false);

	(void)state;
	assert_int_equal(pp_read_uint(&big, 4), 0x01020304);
	assert_int_equal(pp_read_uleb(&big), 624485);
	assert_string_equal(pp_read_string(&big), "a");
	assert_false(big.overrun);
	assert_string_equal(pp_read_string(&big), "");
	assert_true(big.overrun);
	assert_int_equal(pp_read_uint(&little, 4), 0x04030201);
	assert_int_equal(pp_read_uint(&little, 2), 0);
	assert_true(little.overrun);
}

static void containers_grow(void **state)
{
	struct pp_addresses addresses = { 0 };
	struct pp_arena arena = { 0 };
	struct pp_text text = { 0 };
	struct pp_error err;

	(void)state;
	for (unsigned i = 1000; i > 0; i--) {
		assert_int_equal(pp_vec_push(&addresses, i / 2 * 10ULL, &err), 0);
		pp_text_add(&text, "%s", pp_arena_printf(&arena, "%20u", i));
	}
	pp_addresses_normalize(&addresses);
	assert_int_equal(addresses.count, 501);
	assert_true(pp_addresses_contain(&addresses, 5000));
	assert_false(pp_addresses_contain(&addresses, 4999));
	assert_int_equal(text.length, 20000);
	assert_string_equal(pp_arena_printf(&arena, "%s", text.chars), text.chars);
	pp_vec_fini(&addresses);
	pp_text_fini(&text);
	pp_arena_fini(&arena);
}

static void near_names_come_nearest_first(void **state)
{
	static const char *const names[] = { "vfs_readv", "vfs_write", "vfs_read", "vfs_read",
					     "x" };
	struct pp_suggestions near = { .wanted = "vfs_raed" };
	struct pp_error err = { PP_NOT_FOUND, "no" };

	(void)state;
	for (size_t i = 0; i < PP_COUNT(names); i++)
		pp_suggestions_offer(&near, names[i]);
	pp_suggestions_append(&near, &err);
	assert_string_equal(err.message, "no; did you mean 'vfs_read', 'vfs_readv'?");
}

static void two_edits_never_lack_letters(void **state)
{
	uint32_t letters = pp_letters_of("vfs_read");

	(void)state;
	assert_false(pp_lacks_letters("VFS_READ", letters));
	assert_false(pp_lacks_letters("vfs_re", letters));
	assert_true(pp_lacks_letters("vfs_r", letters));
}

static void sort_by_key_is_stable_in_every_digit(void **state)
{
	struct pp_keyed items[200];
	struct pp_error err;

	(void)state;
	for (size_t i = 0; i < PP_COUNT(items); i++)
		items[i] = (struct pp_keyed){ UINT64_C(1) << (i * 37 % 64), i };
	assert_int_equal(pp_sort_by_key(items, PP_COUNT(items), &err), 0);
	for (size_t i = 1; i < PP_COUNT(items); i++) {
		assert_int_equal(items[i].key, UINT64_C(1) << (items[i].rest * 37 % 64));
		assert_true(items[i - 1].key < items[i].key || (items[i - 1].key == items[i].key &&
								items[i - 1].rest < items[i].rest));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(reasons_have_distinct_codes_and_exit_classes),
		cmocka_unit_test(errors_take_context_and_show_a_cut),
		cmocka_unit_test(reader_follows_byte_order_and_stops_at_the_end),
		cmocka_unit_test(containers_grow),
		cmocka_unit_test(near_names_come_nearest_first),
		cmocka_unit_test(two_edits_never_lack_letters),
		cmocka_unit_test(sort_by_key_is_stable_in_every_digit),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
