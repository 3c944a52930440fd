/* The scanner's parts. Whole look-ups are compared with the walk in cases/offline/test_scan.py. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

#include "base/threads.h"
#include "dwarf/scan/bearers.h"
#include "dwarf/scan/filter.h"
#include "dwarf/scan/scan.h"
#include "dwarf/scan/sweep.h"

#define ON_THREADS(count) (&(struct pp_task){ .threads = (count) })

static const struct pp_needles needles = {
	3,
	{ { { 0x12, 0x34, 0x56, 0 }, 4 }, { { 0, 0x56, 0x34, 0x12 }, 4 }, { { 'f', 'l', 's' }, 3 } }
};

static void check_needle_at_every_place(pp_search_fn *search, const struct pp_needle *needle)
{
	enum {
		SIZE = 700
	};

	for (size_t at = 0; at + needle->size <= SIZE; at++) {
		uint8_t *bytes = test_malloc(SIZE);
		size_t end = at + needle->size;

		memset(bytes, 0xee, SIZE);
		memcpy(bytes + at, needle->bytes, needle->size);
		assert_int_equal(search(&needles, (struct pp_bytes){ bytes, SIZE }), at);
		assert_int_equal(
			search(&needles, (struct pp_bytes){ bytes + at / 3, SIZE - at / 3 }),
			at - at / 3);
		assert_int_equal(search(&needles, (struct pp_bytes){ bytes, end }), at);
		assert_int_equal(search(&needles, (struct pp_bytes){ bytes, end - 1 }), end - 1);
		assert_int_equal(
			search(&needles, (struct pp_bytes){ bytes + at + 1, SIZE - at - 1 }),
			SIZE - at - 1);
		test_free(bytes);
	}
}

static void every_search_finds_a_needle_at_every_place(void **state)
{
	(void)state;
	assert_non_null(pp_host_search(0));
	for (unsigned rank = 0; pp_host_search(rank); rank++)
		for (size_t n = 0; n < needles.count; n++)
			check_needle_at_every_place(pp_host_search(rank), &needles.items[n]);
}

static size_t first_by_memmem(struct pp_bytes bytes)
{
	size_t first = bytes.size;

	for (size_t n = 0; n < needles.count; n++) {
		const uint8_t *found = memmem(bytes.data, bytes.size, needles.items[n].bytes,
					      needles.items[n].size);

		if (found && (size_t)(found - bytes.data) < first)
			first = found - bytes.data;
	}
	return first;
}

static void every_search_finds_the_first_among_near_misses(void **state)
{
	static const uint8_t alphabet[] = { 0, 0x12, 0x34, 0x56, 'f', 'l', 's', 1, 2, 3, 4 };
	uint8_t noise[8192];
	uint32_t seed = 1;

	(void)state;
	for (size_t i = 0; i < sizeof(noise); i++) {
		seed = seed * 1103515245 + 12345;
		noise[i] = alphabet[(seed >> 16) % sizeof(alphabet)];
	}
	assert_true(first_by_memmem((struct pp_bytes){ noise, sizeof(noise) }) < sizeof(noise));
	for (size_t from = 0; from < sizeof(noise); from++) {
		struct pp_bytes rest = { noise + from, sizeof(noise) - from };

		for (unsigned rank = 0; pp_host_search(rank); rank++)
			assert_int_equal(pp_host_search(rank)(&needles, rest),
					 first_by_memmem(rest));
	}
}

static void a_text_is_found_where_memmem_finds_it(void **state)
{
	char noise[3000];
	uint32_t seed = 1;
	const struct pp_bytes bytes = { (uint8_t *)noise, sizeof(noise) };

	(void)state;
	for (size_t i = 0; i < sizeof(noise); i++) {
		seed = seed * 1103515245 + 12345;
		noise[i] = "_ez"[(seed >> 16) % 3];
	}
	for (size_t length = 1; length < 12; length++)
		for (size_t at = 0; at + length <= sizeof(noise); at++) {
			size_t from = at * 7 % sizeof(noise);
			const char *found =
				memmem(noise + from, sizeof(noise) - from, noise + at, length);

			assert_int_equal(pp_find_text(bytes, from, noise + at, length),
					 found ? (size_t)(found - noise) : sizeof(noise));
		}
}

/* Empty DWARF 4 units of one size, in a file that is several windows long. */
static void sweep_marks_the_units_that_hold_needles(void **state)
{
	enum {
		UNIT_SIZE = 700000,
		UNITS = 50,
		TABLE_SPAN = 2 << 20,
	};
	/* Across the ends of chunks, once the mapping starts amid one, and at the very end. */
	static const size_t places[] = { (3 << 20) - 1, (31 << 20) - 2,
					 (size_t)UNITS * UNIT_SIZE - 3 };
	const size_t size = (size_t)UNITS * UNIT_SIZE;
	const uint32_t length = htole32(UNIT_SIZE - 4);
	uint8_t header[] = { 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 8 };
	int fd = memfd_create("info", MFD_CLOEXEC);
	struct pp_scan_file *file = calloc(1, sizeof(*file));
	PP_AUTO_FREE bool *marks = NULL;

	(void)state;
	if (!file)
		abort();
	memcpy(header, &length, sizeof(length));
	assert_int_equal(ftruncate(fd, size), 0);
	for (size_t at = 0; at < size; at += UNIT_SIZE)
		assert_int_equal(pwrite(fd, header, sizeof(header), at), sizeof(header));
	for (size_t i = 0; i < PP_COUNT(places); i++)
		assert_int_equal(pwrite(fd, "fls", 3, places[i]), 3);

	uint8_t *room =
		mmap(NULL, size + TABLE_SPAN, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	uint8_t *mapping = room + (TABLE_SPAN / 2 - (uintptr_t)room) % TABLE_SPAN;

	assert_true(room != MAP_FAILED);
	assert_ptr_equal(mmap(mapping, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, fd, 0), mapping);
	*file = (struct pp_scan_file){ .info = { mapping, size },
				       .abbrev = { header, 1 },
				       .info_is_mapped = true };
	assert_true(pp_sweep_for_needles(file, &needles, true, SIZE_MAX, ON_THREADS(3), &marks));
	assert_int_equal(file->units.count, UNITS);
	for (size_t i = 0; i < UNITS; i++)
		assert_int_equal(pp_unit_is_marked(&file->units.items[i], marks),
				 i == places[0] / UNIT_SIZE || i == places[1] / UNIT_SIZE ||
					 i == UNITS - 1);
	pp_scan_file_free(file);
	munmap(room, size + TABLE_SPAN);
	close(fd);
}

static bool filter_has_offset(const struct pp_needles *filter, uint8_t offset)
{
	return pp_filter_finds(filter, (struct pp_bytes){ (uint8_t[]){ 0, 0, 0, offset }, 4 });
}

static void filter_takes_every_string_that_starts_with_the_word(void **state)
{
	static const char strings[] = "Box\0InBox\0~Box\0Box<int>\0Boxer";
	struct pp_scan_file file = { .str = { (const uint8_t *)strings, sizeof(strings) },
				     .big_endian = true };
	struct pp_needles filter = { 0 };

	(void)state;
	assert_true(pp_filter_add_word(&filter, &file, "Box", 3, ""));
	for (size_t offset = 0; offset < sizeof(strings); offset++)
		assert_int_equal(filter_has_offset(&filter, offset),
				 offset == 0 || offset == 6 || offset == 10 || offset == 11 ||
					 offset == 15);
	assert_false(pp_filter_add_word(&filter, &file, "f", 1, ""));

	filter.count = 0;
	assert_true(pp_filter_add_word(&filter, &file, "Box", 3, "int"));
	for (size_t offset = 0; offset < sizeof(strings); offset++)
		assert_int_equal(filter_has_offset(&filter, offset), offset == 15);
}

static bool count_job(void *context, unsigned worker, size_t index)
{
	((unsigned *)context)[index]++;
	return worker < 4 && index != 1000;
}

static void jobs_run_once_each_and_a_failure_is_reported(void **state)
{
	unsigned runs[1001] = { 0 };

	(void)state;
	assert_true(pp_run_jobs(ON_THREADS(4), 1000, count_job, runs));
	for (size_t i = 0; i < 1000; i++)
		assert_int_equal(runs[i], 1);
	assert_false(pp_run_jobs(ON_THREADS(4), 1001, count_job, runs));
}

/* clang-format off */
static const uint8_t abbrev[] = {
	1, DW_TAG_compile_unit, 1, DW_AT_stmt_list, DW_FORM_sec_offset, DW_AT_low_pc, DW_FORM_addr,
		DW_AT_str_offsets_base, DW_FORM_sec_offset, 0, 0,
	2, DW_TAG_structure_type, 1, DW_AT_name, DW_FORM_string, DW_AT_sibling, DW_FORM_ref4,
		DW_AT_decl_line, DW_FORM_implicit_const, 7, 0, 0,
	3, DW_TAG_subprogram, 0, DW_AT_name, DW_FORM_strx1, DW_AT_frame_base, DW_FORM_exprloc, 0, 0,
	4, DW_TAG_subprogram, 0, DW_AT_abstract_origin, DW_FORM_ref_addr, DW_AT_low_pc, DW_FORM_addr,
		0, 0,
	0,
};
static const uint8_t info[] = {
	43, 0, 0, 0, 5, 0, DW_UT_compile, 4, 0, 0, 0, 0,
	/* 12 */ 1, 0, 0, 0, 0, 0, 16, 0, 0, 8, 0, 0, 0,
	/* 25 */ 2, 's', 0, 33, 0, 0, 0, 0,
	/* 33 */ 3, 0, 1, DW_OP_call_frame_cfa,
	/* 37 */ 4, 33, 0, 0, 0, 0, 16, 0, 0,
	0,
};
static const uint8_t str_offsets[] = { 8, 0, 0, 0, 5, 0, 0, 0, 1, 0, 0, 0 };
static const uint8_t str[] = "_wanted";
static const uint8_t line[] = {
	46, 0, 0, 0, 5, 0, 4, 0, 30, 0, 0, 0,
	1, 1, 1, 0xfb, 14, 5, 0, 1, 1, 1,
	1, DW_LNCT_path, DW_FORM_string, 1, '/', 0,
	2, DW_LNCT_path, DW_FORM_string, DW_LNCT_directory_index, DW_FORM_udata, 1, 'd', '/', 'a', '.',
		'c', 0, 0, 0,
	DW_LNS_set_file, 0, DW_LNS_advance_line, 9, DW_LNS_copy, 0, 1, DW_LNE_end_sequence,
};
/* clang-format on */

enum {
	INFO,
	ABBREV,
	LINE,
	STR_OFFSETS,
	STR,
	SECTIONS
};

static const struct pp_bytes intact[SECTIONS] = {
	{ info, sizeof(info) }, { abbrev, sizeof(abbrev) },
	{ line, sizeof(line) }, { str_offsets, sizeof(str_offsets) },
	{ str, sizeof(str) },
};

static size_t count_hits(struct pp_scan_file *file, enum pp_query_kind kind, const char *name)
{
	struct pp_query query = pp_query_of(kind, name);
	PP_AUTO_VEC struct pp_scan_hits hits = { 0 };

	if (!pp_scan_names(file, &(struct pp_queries){ &query, 1, 1 }, SIZE_MAX, ON_THREADS(1),
			   &hits))
		return 0;
	PP_EACH(hit, &hits)
		assert_true(hit->die < file->info.size && hit->function <= hit->die);
	return hits.count;
}

/* Returns how many of the function, the type and the line are found. */
static size_t scan(const struct pp_bytes *sections)
{
	struct pp_scan_file *file = calloc(1, sizeof(*file));
	PP_AUTO_VEC struct pp_addresses units = { 0 };
	size_t found = 0;

	if (!file)
		abort();
	*file = (struct pp_scan_file){ .info = sections[INFO],
				       .abbrev = sections[ABBREV],
				       .line = sections[LINE],
				       .str_offsets = sections[STR_OFFSETS],
				       .str = pp_whole_strings(sections[STR]) };
	if (pp_sweep_for_units(file, ON_THREADS(1))) {
		found = count_hits(file, PP_QUERY_FUNCTION, "wanted") +
			count_hits(file, PP_QUERY_TYPE, "s");
		if (pp_scan_lines(file, &(struct pp_row_query){ "a.c", 10, 10 }, ON_THREADS(1),
				  &units))
			found += units.count;
	}
	pp_scan_file_free(file);
	return found;
}

static void a_search_for_lines_ends_only_after_all_units_of_a_table(void **state)
{
	enum {
		UNIT_SIZE = 3 << 20,
		UNITS = 6,
		ROOT = 12,
		LINE_ADVANCE = sizeof(line) - 5,
	};
	/* The second table has line 20. Its units come first, and two share each table. */
	static const uint8_t tables[UNITS] = { 1, 1, 0, 0, 2, 2 };
	static const size_t first_units[] = { 2, 0, 4 };
	const uint32_t length = htole32(UNIT_SIZE - 4);
	PP_AUTO_FREE uint8_t *units = calloc(UNITS, UNIT_SIZE);
	uint8_t lines[PP_COUNT(first_units)][sizeof(line)];

	(void)state;
	if (!units)
		abort();
	for (size_t i = 0; i < PP_COUNT(lines); i++) {
		memcpy(lines[i], line, sizeof(line));
		lines[i][LINE_ADVANCE] += 10 * i;
	}
	for (size_t i = 0; i < UNITS; i++) {
		uint8_t *unit = memcpy(units + i * UNIT_SIZE, info, sizeof(info));

		memcpy(unit, &length, sizeof(length));
		unit[ROOT + 1] = tables[i] * sizeof(line);
	}
	for (uint32_t i = 0; i < PP_COUNT(lines); i++) {
		struct pp_row_query rows = { "a.c", 10 * (i + 1), 10 * (i + 1) };
		struct pp_scan_file *file = calloc(1, sizeof(*file));
		PP_AUTO_VEC struct pp_addresses found = { 0 };

		if (!file)
			abort();
		*file = (struct pp_scan_file){ .info = { units, (size_t)UNITS * UNIT_SIZE },
					       .abbrev = intact[ABBREV],
					       .line = { (uint8_t *)lines, sizeof(lines) } };
		assert_true(pp_scan_lines(file, &rows, ON_THREADS(3), &found));
		assert_int_equal(found.count, 2);
		PP_EACH(root, &found)
			assert_int_equal(
				*root, (first_units[i] + (root - found.items)) * UNIT_SIZE + ROOT);
		pp_scan_file_free(file);
	}
}

/* Each section is its own allocation, so that the sanitizer sees a read past its end. */
static size_t scan_changed(size_t section, size_t size, size_t at, uint8_t value)
{
	struct pp_bytes sections[SECTIONS];
	PP_AUTO_FREE uint8_t *copy = malloc(size);

	if (!copy)
		abort();
	memcpy(sections, intact, sizeof(sections));
	memcpy(copy, intact[section].data, size);
	copy[at] = value;
	sections[section] = (struct pp_bytes){ copy, size };
	return scan(sections);
}

static void damage_stays_in_bounds(void **state)
{
	(void)state;
	assert_int_equal(scan(intact), 3);
	for (size_t section = 0; section < SECTIONS; section++) {
		struct pp_bytes bytes = intact[section];

		for (size_t at = 0; at < bytes.size; at++) {
			if (at)
				assert_true(scan_changed(section, at, 0, bytes.data[0]) < 3);
			for (unsigned value = 0; value <= UINT8_MAX; value++)
				scan_changed(section, bytes.size, at, value);
		}
	}
}

/* As GCC lays a unit out: with siblings, and links within it. */
/* clang-format off */
static const uint8_t linked_abbrev[] = {
	1, DW_TAG_compile_unit, 1, 0, 0,
	2, DW_TAG_subprogram, 1, DW_AT_name, DW_FORM_string, DW_AT_low_pc, DW_FORM_addr,
		DW_AT_sibling, DW_FORM_ref4, 0, 0,
	3, DW_TAG_inlined_subroutine, 0, DW_AT_abstract_origin, DW_FORM_ref4,
		DW_AT_low_pc, DW_FORM_addr, 0, 0,
	4, DW_TAG_subprogram, 0, DW_AT_specification, DW_FORM_ref4, 0, 0,
	5, DW_TAG_subprogram, 0, DW_AT_name, DW_FORM_string, 0, 0,
	6, DW_TAG_lexical_block, 1, 0, 0,
	0,
};
static const uint8_t linked_info[] = {
	74, 0, 0, 0, 5, 0, DW_UT_compile, 4, 0, 0, 0, 0,
	/* 12 */ 1,
	/* 13 */ 2, 'f', 0, 0, 16, 0, 0, 54, 0, 0, 0,
	/* 24 */ 6,
	/* 25 */ 3, 54, 0, 0, 0, 1, 16, 0, 0,
	/* 34 */ 0,
	/* 35 */ 3, 25, 0, 0, 0, 2, 16, 0, 0,
	/* 44: its address looks like a link to 54. */ 3, 67, 0, 0, 0, 54, 0, 0, 0,
	/* 53 */ 0,
	/* 54 */ 4, 59, 0, 0, 0,
	/* 59 */ 5, 'w', 'a', 'n', 't', 'e', 'd', 0,
	/* 67 */ 5, 'w', 'a', 'n', 't', 'e', 'd', '_', '2', 0,
	0,
};
/* clang-format on */

static void bearers_are_found_through_links(void **state)
{
	static const size_t expected[] = { 59, 54, 25, 35 };
	struct pp_scan_file *file = calloc(1, sizeof(*file));
	struct pp_query query = pp_query_of(PP_QUERY_FUNCTION, "wanted");
	const struct pp_queries queries = { &query, 1, 1 };
	PP_CLEANUP(pp_bearers_fini) struct pp_bearers bearers = { 0 };
	PP_CLEANUP(pp_matcher_fini) struct pp_matcher matcher;
	struct pp_needles filter = { 0 };
	struct pp_open_unit open;

	(void)state;
	if (!pp_matcher_init(&matcher, &queries) || !file)
		abort();
	*file = (struct pp_scan_file){ .info = { linked_info, sizeof(linked_info) },
				       .abbrev = { linked_abbrev, sizeof(linked_abbrev) } };
	assert_int_equal(count_hits(file, PP_QUERY_FUNCTION, "wanted"), 2);
	assert_true(pp_filter_add_word(&filter, file, "wanted", 6, ""));
	assert_true(pp_open_unit(file->units.items, NULL, &open));
	assert_true(pp_find_bearers(&open, &filter, &matcher, PP_OPENS_CODE, &bearers));
	assert_int_equal(bearers.found.count, PP_COUNT(expected));
	for (size_t i = 0; i < PP_COUNT(expected); i++) {
		const struct pp_bearer *bearer = &bearers.found.items[i];

		assert_ptr_equal(bearer->die, linked_info + expected[i]);
		assert_ptr_equal(bearer->outer_function, i < 2 ? NULL : linked_info + 13);
		assert_true(bearer->is_searched);
	}
	pp_scan_file_free(file);
}

static void damage_among_bearers_stays_in_bounds(void **state)
{
	(void)state;
	for (size_t at = 0; at < sizeof(linked_info); at++)
		for (unsigned value = 0; value <= UINT8_MAX; value++) {
			PP_AUTO_FREE uint8_t *copy = malloc(sizeof(linked_info));

			if (!copy)
				abort();
			memcpy(copy, linked_info, sizeof(linked_info));
			copy[at] = value;
			scan((struct pp_bytes[SECTIONS]){
				[INFO] = { copy, sizeof(linked_info) },
				[ABBREV] = { linked_abbrev, sizeof(linked_abbrev) } });
		}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_search_finds_a_needle_at_every_place),
		cmocka_unit_test(every_search_finds_the_first_among_near_misses),
		cmocka_unit_test(a_text_is_found_where_memmem_finds_it),
		cmocka_unit_test(sweep_marks_the_units_that_hold_needles),
		cmocka_unit_test(filter_takes_every_string_that_starts_with_the_word),
		cmocka_unit_test(a_search_for_lines_ends_only_after_all_units_of_a_table),
		cmocka_unit_test(jobs_run_once_each_and_a_failure_is_reported),
		cmocka_unit_test(damage_stays_in_bounds),
		cmocka_unit_test(bearers_are_found_through_links),
		cmocka_unit_test(damage_among_bearers_stays_in_bounds),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
