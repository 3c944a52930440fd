/*
 * Usage: scan_oracle -x|-k FILE COUNT [PATTERN]...
 * Asks the scanner and the plain walk the same questions, about COUNT names from FILE's own DWARF
 * and about each PATTERN. Prints what was compared; exits with 1 if an answer differs.
 */
#include <stdio.h>
#include <sys/param.h>

#include "code/rows.h"
#include "dwarf/find.h"
#include "dwarf/walk.h"
#include "image/image.h"

enum {
	/* A look-up that takes a walk of its own is made for fewer names. */
	MAX_WALKS = 12,
	MANY_THREADS = 5,
};

struct oracle {
	struct pp_dwarf *walk;
	struct pp_dwarf *single; /* one name a scan, so that the filter is at work; many threads */
	struct pp_dwarf *batch;	 /* all names in one scan; one thread */
	size_t count;
	unsigned functions, instances, globals, types, lines, differences;
};

static struct pp_error err;

static void check(int result)
{
	if (result < 0) {
		fprintf(stderr, "scan_oracle: %s\n", err.message);
		exit(3);
	}
}

static void expect(struct oracle *oracle, bool same, const char *what, const char *name)
{
	if (!same) {
		fprintf(stderr, "scan_oracle: the answers differ for the %s '%s'\n", what, name);
		oracle->differences++;
	}
}

static int compare_strings(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Keeps up to `count` distinct names, evenly spread. */
static void thin_out(struct pp_strings *names, size_t count)
{
	size_t distinct = 0;

	pp_vec_sort(names, compare_strings);
	PP_EACH(name, names)
		if (!distinct || strcmp(*name, names->items[distinct - 1]) != 0)
			names->items[distinct++] = *name;
	names->count = MIN(count, distinct);
	for (size_t i = 0; i < names->count; i++)
		names->items[i] = names->items[i * distinct / names->count];
}

static const struct pp_dies *units_of(struct oracle *oracle)
{
	const struct pp_dies *units;

	check(pp_units_list(&pp_dwarf_finder(oracle->walk)->units, &units, &err));
	return units;
}

static void walk_everything(struct oracle *oracle, enum pp_query_kind kind,
			    struct pp_instances *out, struct pp_strings *names)
{
	struct pp_query everything = { .kind = kind, .pattern = "*", .is_glob = true };

	PP_EACH(unit, units_of(oracle))
		check(pp_walk_find(unit, &everything, out, &err));
	PP_EACH(found, out) {
		const char *both[] = { pp_die_name(&found->die), pp_die_linkage_name(&found->die) };

		for (size_t i = 0; i < PP_COUNT(both); i++)
			if (both[i])
				check(pp_vec_push(names, both[i], &err));
	}
}

static bool same_dies(const struct pp_dies *a, const struct pp_dies *b)
{
	for (size_t i = 0; i < a->count && i < b->count; i++)
		if (a->items[i].addr != b->items[i].addr)
			return false;
	return a->count == b->count;
}

static bool finds(struct pp_dwarf *dwarf, const char *pattern, const struct pp_instances *expected)
{
	PP_AUTO_VEC struct pp_instances found = { 0 };

	check(pp_dwarf_find_instances(dwarf, pattern, &found, &err));
	for (size_t i = 0; i < found.count && i < expected->count; i++)
		if (found.items[i].die.addr != expected->items[i].die.addr ||
		    found.items[i].function.addr != expected->items[i].function.addr)
			return false;
	return found.count == expected->count;
}

static void compare_function(struct oracle *oracle, const char *pattern,
			     const struct pp_instances *expected)
{
	expect(oracle, finds(oracle->single, pattern, expected), "function", pattern);
	expect(oracle, finds(oracle->batch, pattern, expected), "prefetched function", pattern);
	oracle->functions++;
	oracle->instances += expected->count;
}

static void compare_pattern(struct oracle *oracle, const char *pattern)
{
	PP_AUTO_VEC struct pp_instances expected = { 0 };

	check(pp_dwarf_find_instances(oracle->walk, pattern, &expected, &err));
	compare_function(oracle, pattern, &expected);
}

/* One bit for each pair of neighbouring characters in the first word, or in all words. */
static uint64_t fingerprint(const char *text, bool first_word)
{
	size_t length = text ? strlen(text) : 0;
	uint64_t bits = 0;

	if (text && first_word)
		text = pp_first_word(text, &length);
	for (size_t i = 1; text && i < length; i++)
		bits |= UINT64_C(1) << ((text[i - 1] * 7U + text[i]) % 64);
	return text ? bits : UINT64_MAX;
}

/* A walk for each name would take an hour in a kernel, so one walk lists every instance. */
static void compare_functions(struct oracle *oracle, const struct pp_instances *all,
			      const struct pp_strings *names)
{
	PP_AUTO_VEC struct pp_addresses prints = { 0 };

	PP_EACH(instance, all) {
		check(pp_vec_push(&prints, fingerprint(pp_die_name(&instance->die), true), &err));
		check(pp_vec_push(&prints, fingerprint(pp_die_linkage_name(&instance->die), true),
				  &err));
	}
	check(pp_dwarf_prefetch(oracle->batch, names, &err));
	PP_EACH(name, names) {
		PP_AUTO_VEC struct pp_instances expected = { 0 };
		struct pp_query query = pp_query_of(PP_QUERY_FUNCTION, *name);
		uint64_t absent = query.is_glob ? 0 : ~fingerprint(*name, false);

		query.scopes = pp_dwarf_scope_cache(oracle->walk);

		for (size_t i = 0; i < prints.count / 2; i++) {
			if (prints.items[2 * i] & absent && prints.items[2 * i + 1] & absent)
				continue;

			int picked = pp_query_picks(&query, &all->items[i].die, &err);

			check(picked > 0 ? pp_vec_push(&expected, all->items[i], &err) : picked);
		}
		compare_function(oracle, *name, &expected);
	}
}

static void compare_globals(struct oracle *oracle)
{
	PP_AUTO_VEC struct pp_instances all = { 0 };
	PP_AUTO_VEC struct pp_strings names = { 0 };

	walk_everything(oracle, PP_QUERY_GLOBAL, &all, &names);
	thin_out(&names, MIN(oracle->count, MAX_WALKS));
	PP_EACH(name, &names) {
		PP_AUTO_VEC struct pp_dies expected = { 0 }, found = { 0 };

		check(pp_dwarf_find_globals(oracle->walk, *name, &expected, &err));
		check(pp_dwarf_find_globals(oracle->single, *name, &found, &err));
		expect(oracle, same_dies(&expected, &found), "global", *name);

		Dwarf_Die walked = { 0 }, scanned = { 0 };

		pp_dwarf_find_declaration(oracle->walk, *name, &walked, &err);
		pp_dwarf_find_declaration(oracle->single, *name, &scanned, &err);
		expect(oracle, walked.addr == scanned.addr, "extern", *name);
		oracle->globals++;
	}
}

static void list_declarations(Dwarf_Die *scope, struct pp_dies *out)
{
	Dwarf_Die child;

	pp_for_each_child(child, scope) {
		if (dwarf_tag(&child) == DW_TAG_namespace)
			list_declarations(&child, out);
		else if (pp_is_aggregate_tag(dwarf_tag(&child)) && pp_die_name(&child) &&
			 pp_die_flag(&child, DW_AT_declaration))
			check(pp_vec_push(out, child, &err));
	}
}

static void compare_types(struct oracle *oracle)
{
	PP_AUTO_VEC struct pp_dies all = { 0 };

	PP_EACH(unit, units_of(oracle))
		list_declarations(unit, &all);
	for (size_t i = 0; i < all.count; i += all.count / MAX_WALKS + 1) {
		struct pp_error by_walk = { 0 }, by_scan = { 0 };
		Dwarf_Die expected = { 0 }, found = { 0 };
		int walked =
			pp_dwarf_complete_type(oracle->walk, &all.items[i], &expected, &by_walk);
		int scanned =
			pp_dwarf_complete_type(oracle->single, &all.items[i], &found, &by_scan);

		expect(oracle,
		       walked == scanned && by_walk.reason == by_scan.reason &&
			       expected.addr == found.addr,
		       "type", pp_die_name(&all.items[i]));
		oracle->types++;
	}
}

static void compare_lines(struct oracle *oracle, const struct pp_instances *all)
{
	for (size_t i = 0; i < all->count; i += all->count / MAX_WALKS + 1) {
		PP_AUTO_VEC struct pp_dies expected = { 0 }, found = { 0 };
		const char *file = pp_die_file(&all->items[i].die, DW_AT_decl_file);
		uint64_t line;

		if (!file || !pp_die_number(&all->items[i].die, DW_AT_decl_line, &line))
			continue;
		/* The whole path and the base name, by turns. */
		if (oracle->lines++ % 2 && strchr(file, '/'))
			file = strrchr(file, '/') + 1;
		check(pp_dwarf_units_with_lines(oracle->walk, file, line, line + 2, &expected,
						&err));
		check(pp_dwarf_units_with_lines(oracle->single, file, line, line + 2, &found,
						&err));
		expect(oracle, same_dies(&expected, &found), "file", file);
	}
}

static size_t count_statements(struct pp_instance *instance)
{
	PP_AUTO_VEC struct pp_rows rows = { 0 };
	uint64_t line = 0, column = 0;
	size_t count = 0;

	pp_die_number(&instance->die, DW_AT_decl_line, &line);
	pp_die_number(&instance->die, DW_AT_decl_column, &column);
	check(pp_rows_of(&instance->function, &rows, &err));
	pp_correct_gcc_rows(NULL, &instance->function, &rows);
	PP_EACH(row, &rows)
		count += row->is_statement && row->line == (int)line && row->column == (int)column;
	return count;
}

static void compare_statements(struct oracle *oracle, const struct pp_instances *all)
{
	for (size_t i = 0; i < all->count; i += all->count / (oracle->count + 1) + 1) {
		struct pp_instance *instance = &all->items[i];
		uint64_t entry;
		size_t bound;

		check(pp_dwarf_statement_bounds(
			oracle->single, &(struct pp_instances){ instance, 1, 1 }, &bound, &err));
		/* Code that the linker discarded has rows that mean nothing. */
		if (bound != SIZE_MAX && pp_die_entry(&instance->function, &entry) && entry > 1)
			expect(oracle, bound == count_statements(instance), "statements of",
			       pp_die_name(&instance->die) ?: "");
	}
}

static struct pp_dwarf *open_again(struct pp_dwarf *dwarf, bool walks, unsigned threads)
{
	struct pp_dwarf *again;

	check(pp_dwarf_new(pp_dwarf_handle(dwarf), pp_dwarf_finder(dwarf)->mapping, NULL, &again,
			   &err));
	pp_dwarf_finder(again)->walks = walks;
	pp_dwarf_finder(again)->threads = threads;
	return again;
}

int main(int argc, char **argv)
{
	PP_AUTO_VEC struct pp_instances all = { 0 };
	PP_AUTO_VEC struct pp_strings names = { 0 };
	struct pp_image *image;
	struct pp_dwarf *dwarf;

	if (argc < 4) {
		fputs("usage: scan_oracle -x|-k FILE COUNT [PATTERN]...\n", stderr);
		return 2;
	}
	check(pp_image_open(argv[2], strcmp(argv[1], "-k") == 0 ? PP_IMAGE_KERNEL : PP_IMAGE_USER,
			    NULL, &image, &err));
	check(pp_image_dwarf(image, &dwarf, &err));

	struct oracle oracle = { .walk = open_again(dwarf, true, 0),
				 .single = open_again(dwarf, false, MANY_THREADS),
				 .batch = open_again(dwarf, false, 1),
				 .count = strtoul(argv[3], NULL, 10) };

	walk_everything(&oracle, PP_QUERY_FUNCTION, &all, &names);
	thin_out(&names, oracle.count);
	compare_functions(&oracle, &all, &names);
	for (int i = 4; i < argc; i++)
		compare_pattern(&oracle, argv[i]);
	compare_globals(&oracle);
	compare_types(&oracle);
	compare_lines(&oracle, &all);
	compare_statements(&oracle, &all);
	printf("{\"scanned\": %s, \"functions\": %u, \"instances\": %u, \"globals\": %u, "
	       "\"types\": %u, \"lines\": %u}\n",
	       pp_dwarf_finder(oracle.single)->file && pp_dwarf_finder(oracle.batch)->file
		       ? "true"
		       : "false",
	       oracle.functions, oracle.instances, oracle.globals, oracle.types, oracle.lines);
	pp_dwarf_free(oracle.walk);
	pp_dwarf_free(oracle.single);
	pp_dwarf_free(oracle.batch);
	pp_image_close(image);
	return oracle.differences ? 1 : 0;
}
