#include <sys/param.h>

#include "base/names.h"
#include "base/pages.h"
#include "base/threads.h"
#include "dwarf/scan/host_search.h"
#include "image/symbols/index.h"

enum {
	LONGEST_KEYWORD = 128,
	/* A shorter keyword is in too many names. */
	SHORTEST_SEARCHED = 4,
	NAMES_PER_JOB = 8192,
	/* The string table is not in symbol order, so names are prefetched. */
	PREFETCH_AHEAD = 32,
};

/* A name's stem is what its versions, clones and parts share. */
static const char *stem_start(const char *name)
{
	return name + (*name == '.');
}

static bool ends_stem(char c)
{
	return !c || c == '.' || c == '@';
}

static bool stems_equal(const char *a, const char *b)
{
	for (a = stem_start(a), b = stem_start(b); !ends_stem(*a); a++, b++)
		if (*a != *b)
			return false;
	return ends_stem(*b);
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ hash >> 32;
}

static uint32_t stem_hash(const char *name)
{
	const char *stem = stem_start(name);
	size_t length = strcspn(stem, ".@");
	uint64_t hash = length, word = 0;

	/* A word at a time, of which the last may overlap the one before. */
	for (size_t at = 0; at + sizeof(word) < length; at += sizeof(word)) {
		memcpy(&word, stem + at, sizeof(word));
		hash = mix(hash, word);
	}
	if (length >= sizeof(word))
		memcpy(&word, stem + length - sizeof(word), sizeof(word));
	else
		for (size_t at = 0; at < length; at++)
			word = word << 8 | (uint8_t)stem[at];
	return mix(mix(hash, word), 0);
}

static uint32_t *bucket_of(const struct pp_symbol_index *index, const char *name)
{
	return &index->buckets[stem_hash(name) & index->bucket_mask];
}

/* The top bit is set in the lowest byte that is `c`, and in none below it. */
static inline uint64_t find_byte(uint64_t word, uint8_t c)
{
	const uint64_t ones = UINT64_MAX / UINT8_MAX;

	word ^= ones * c;
	return (word - ones) & ~word & ones << 7;
}

/*
 * By the stem's first eight characters, without a branch on its length. `strings` may be empty; if
 * they hold the name, the bytes after it can be read.
 */
static inline uint32_t group_of(const struct pp_symbol_index *index, const char *name,
				struct pp_bytes strings)
{
	const char *stem = stem_start(name);
	size_t offset = (uintptr_t)stem - (uintptr_t)strings.data;
	uint64_t word;

	if (offset < strings.size && strings.size - offset >= sizeof(word)) {
		memcpy(&word, stem, sizeof(word));
	} else {
		uint64_t padded = 0;

		memcpy(&padded, stem, strnlen(stem, sizeof(padded)));
		word = padded;
	}
	word = le64toh(word);

	uint64_t ends = find_byte(word, '\0') | find_byte(word, '.') | find_byte(word, '@');

	return mix(mix(0, word & (((ends & -ends) >> 7) - 1)), 0) & index->bucket_mask;
}

static void link_name(struct pp_symbol_index *index, uint32_t *head, uint32_t id)
{
	index->chains[id] = *head;
	*head = id + 1;
}

/* Until a name is linked, its place in `chains` holds its group, doubled, plus 1 if it is mangled.
 */
static bool classify_some_names(void *context, unsigned worker, size_t job)
{
	struct pp_symbol_index *index = context;
	size_t id = job * NAMES_PER_JOB, end = MIN(id + NAMES_PER_JOB, index->id_count);

	(void)worker;
	while (id < end) {
		size_t at = id;
		const struct pp_symbol_table table = *pp_symbol_index_locate(index, &at);

		for (; at < table.count && id < end; at++, id++) {
			const char *name = pp_symbol_table_name(&table, at);

			if (at + PREFETCH_AHEAD < table.count)
				__builtin_prefetch(
					pp_symbol_table_name(&table, at + PREFETCH_AHEAD));
			index->chains[id] = group_of(index, name, table.elf.names) * 2 +
					    pp_is_mangled(stem_start(name));
		}
	}
	return true;
}

static void share_names(struct pp_symbol_index *index, bool (*job)(void *, unsigned, size_t),
			void *context)
{
	struct pp_task task =
		pp_unreported_task(index->work, index->id_count * sizeof(struct pp_symbol));

	pp_run_jobs(&task, howmany(index->id_count, NAMES_PER_JOB), job, context);
}

static int group_names(struct pp_symbol_index *index, struct pp_error *err)
{
	size_t size = 1;

	if (index->groups)
		return 0;
	while (size < index->id_count / 8)
		size *= 2;
	index->bucket_mask = size - 1;
	index->buckets = index->buckets ?: calloc(size, sizeof(*index->buckets));
	index->chains =
		index->chains ?: pp_calloc_prefaulted(index->id_count + 1, sizeof(*index->chains));
	if (pp_work_report(index->work, "indexing", 0, index->id_count, err))
		return -1;
	if (!index->buckets || !index->chains ||
	    !(index->groups = pp_calloc_prefaulted(size, sizeof(*index->groups))))
		return pp_fail_no_memory(err);
	index->mangled.count = 0;
	share_names(index, classify_some_names, index);
	for (size_t id = 0; id < index->id_count; id++) {
		uint32_t class = index->chains[id];

		link_name(index, &index->groups[class / 2], id);
		if (class % 2 && pp_vec_push(&index->mangled, id, err)) {
			free(PP_TAKE(index->groups));
			return -1;
		}
	}
	return pp_work_report(index->work, "indexing", index->id_count, index->id_count, err);
}

/* A group's ids fall, so those of one stem rise in their bucket. */
static void hash_group(struct pp_symbol_index *index, uint32_t *group)
{
	while (*group) {
		uint32_t id = *group - 1;

		*group = index->chains[id];
		link_name(index, bucket_of(index, pp_symbol_index_name(index, id)), id);
	}
}

struct selection {
	struct pp_symbol_index *index;
	bool (*wanted)(const char *name, const void *context);
	const void *context;
	bool *is_wanted; /* by id */
};

static bool select_some_names(void *context, unsigned worker, size_t job)
{
	const struct selection *selection = context;
	struct pp_symbol_index *index = selection->index;
	size_t end = MIN((job + 1) * NAMES_PER_JOB, index->id_count);

	(void)worker;
	for (size_t id = job * NAMES_PER_JOB; id < end; id++) {
		if (id + PREFETCH_AHEAD < end)
			__builtin_prefetch(pp_symbol_index_name(index, id + PREFETCH_AHEAD));
		selection->is_wanted[id] =
			selection->wanted(pp_symbol_index_name(index, id), selection->context);
	}
	return true;
}

static int find_where(struct pp_symbol_index *index, bool (*wanted)(const char *, const void *),
		      const void *context, struct pp_symbols *out, struct pp_error *err)
{
	PP_AUTO_FREE bool *is_wanted = malloc(index->id_count + 1);
	struct selection selection = { index, wanted, context, is_wanted };

	if (!is_wanted)
		return pp_fail_no_memory(err);
	share_names(index, select_some_names, &selection);
	for (size_t id = 0; id < index->id_count; id++)
		if (is_wanted[id] && pp_symbol_index_decode(index, id, out, err))
			return -1;
	return 0;
}

static bool holds_keyword(const char *name, const void *keyword)
{
	return strstr(name, keyword);
}

static int find_by_stem(struct pp_symbol_index *index, const char *name, struct pp_symbols *out,
			struct pp_error *err)
{
	if (group_names(index, err))
		return -1;
	hash_group(index, &index->groups[group_of(index, name, (struct pp_bytes){ 0 })]);
	for (uint32_t link = *bucket_of(index, name); link; link = index->chains[link - 1])
		if (stems_equal(name, pp_symbol_index_name(index, link - 1)) &&
		    pp_symbol_index_decode(index, link - 1, out, err))
			return -1;
	return 0;
}

/* With hidden addresses, distinct symbols of one name would look like duplicates. */
static void drop_repeats(const struct pp_image *image, struct pp_symbols *symbols, size_t first)
{
	if (!image->info.addresses_hidden)
		pp_symbols_normalize(symbols, first);
}

int pp_image_symbols_named(struct pp_image *image, const char *name, struct pp_symbols *out,
			   struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols candidates = { 0 };
	struct pp_symbol_index *index;
	size_t first = out->count;

	if (pp_symbol_index_get(image, &index, err) || find_by_stem(index, name, &candidates, err))
		return -1;
	PP_EACH(symbol, &candidates)
		if (strcmp(symbol->name, name) == 0 && pp_vec_push(out, *symbol, err))
			return -1;
	drop_repeats(image, out, first);
	return 0;
}

int pp_image_symbols_where(struct pp_image *image, bool (*wanted)(const char *, const void *),
			   const void *context, struct pp_symbols *out, struct pp_error *err)
{
	struct pp_symbol_index *index;
	size_t first = out->count;

	if (pp_symbol_index_get(image, &index, err) || find_where(index, wanted, context, out, err))
		return -1;
	if (index->table_count > 1)
		drop_repeats(image, out, first);
	return 0;
}

/* Offsets in a string table, at each of which a string starts that holds the keyword. */
struct span {
	size_t first, last;
};

PP_VEC(spans, struct span);

/* Linkers merge the tails of strings, so a name may start anywhere in one. */
static int find_spans(struct pp_bytes strings, const char *keyword, struct spans *out,
		      struct pp_error *err)
{
	size_t length = strlen(keyword), known = 0;

	for (size_t at = 0; (at = pp_find_text(strings, at, keyword, length)) < strings.size;
	     known = at++) {
		const uint8_t *before = memrchr(strings.data + known, '\0', at - known);

		if (!before && out->count)
			out->items[out->count - 1].last = at;
		else if (pp_vec_push(out,
				     ((struct span){ before ? before + 1 - strings.data : 0, at }),
				     err))
			return -1;
	}
	return 0;
}

/* One search of all the strings is much faster than one of each name. */
static int find_in_strings(struct pp_symbol_table *table, const char *keyword,
			   struct pp_symbols *out, struct pp_error *err)
{
	PP_AUTO_VEC struct spans spans = { 0 };

	if (find_spans(table->elf.names, keyword, &spans, err))
		return -1;
	for (size_t id = 0; spans.count && id < table->count; id++) {
		size_t offset = (uintptr_t)pp_elf_symbol_name(&table->elf, id) -
				(uintptr_t)table->elf.names.data;
		size_t begun = PP_COUNT_LEADING(i, spans.count, spans.items[i].first <= offset);

		if (begun && offset <= spans.items[begun - 1].last &&
		    pp_symbol_table_decode(table, id, out, err))
			return -1;
	}
	return 0;
}

static int find_holding(struct pp_symbol_index *index, const char *keyword, struct pp_symbols *out,
			struct pp_error *err)
{
	bool has_strings = strlen(keyword) >= SHORTEST_SEARCHED;

	for (size_t t = 0; t < index->table_count; t++)
		has_strings &= !index->tables[t].decoded;
	if (!has_strings)
		return find_where(index, holds_keyword, keyword, out, err);
	for (size_t t = 0; t < index->table_count; t++)
		if (find_in_strings(&index->tables[t], keyword, out, err))
			return -1;
	return 0;
}

/* What the rest of find_candidates would give, but for names that lack the keyword. */
static int find_without_index(struct pp_symbol_index *index, const char *pattern,
			      const char *keyword, struct pp_symbols *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols holding = { 0 };

	index->was_searched = true;
	if (pp_work_report(index->work, "indexing", 0, index->id_count, err) ||
	    find_holding(index, keyword, &holding, err))
		return -1;
	PP_EACH(symbol, &holding)
		if ((stems_equal(pattern, symbol->name) ||
		     (!pp_is_mangled(pattern) && pp_is_mangled(stem_start(symbol->name)))) &&
		    pp_vec_push(out, *symbol, err))
			return -1;
	return pp_work_report(index->work, "indexing", index->id_count, index->id_count, err);
}

/* Appends at least the symbols that `pattern` picks, and few others. */
static int find_candidates(struct pp_symbol_index *index, const char *pattern,
			   struct pp_symbols *out, struct pp_error *err)
{
	char keyword[LONGEST_KEYWORD];

	pp_name_keyword(pattern, keyword, sizeof(keyword));
	if (strpbrk(pattern, "*?["))
		return find_holding(index, keyword, out, err);
	if (pp_starts_with(pattern, "::"))
		pattern += strlen("::");
	/* Many requests look up only one name, which is not worth an index. */
	if (!index->groups && !index->was_searched && strlen(keyword) >= SHORTEST_SEARCHED)
		return find_without_index(index, pattern, keyword, out, err);
	if (find_by_stem(index, pattern, out, err))
		return -1;
	if (pp_is_mangled(pattern))
		return 0;
	PP_EACH(id, &index->mangled)
		if (strstr(pp_symbol_index_name(index, *id), keyword) &&
		    pp_symbol_index_decode(index, *id, out, err))
			return -1;
	return 0;
}

/* Gives 1 if `pattern` picks the function, 0 if not, or -1. */
static int picks(const struct pp_image *image, const char *pattern, const char *name,
		 struct pp_error *err)
{
	size_t base_length;

	if (pp_name_matches(pattern, name))
		return 1;
	/* In Go, a suffix names another function: a closure, or a package's next init. */
	if (image->info.moving_stacks && !pp_is_mangled(name))
		return 0;
	if (pp_symbol_role(name, &base_length) == PP_ROLE_PLAIN && !pp_is_mangled(name))
		return 0;

	PP_AUTO_FREE char *base = strndup(name, base_length);

	if (!base)
		return pp_fail_no_memory(err);
	if (pp_name_matches(pattern, base))
		return 1;

	PP_AUTO_FREE char *demangled = pp_demangle(base, true);

	return demangled && pp_name_matches(pattern, demangled);
}

/* `wanted` is "", "@VERSION" or "@@VERSION". */
static bool has_version(const struct pp_symbol *symbol, const char *wanted)
{
	return !*wanted ||
	       (symbol->version && strcmp(symbol->version, wanted + strspn(wanted, "@")) == 0);
}

int pp_image_functions_matching(struct pp_image *image, const char *pattern, struct pp_symbols *out,
				struct pp_error *err)
{
	const char *version = strchrnul(pattern, image->info.moving_stacks ? '\0' : '@');
	PP_AUTO_FREE char *name = strndup(pattern, (size_t)(version - pattern));
	PP_AUTO_VEC struct pp_symbols candidates = { 0 };
	struct pp_symbol_index *index;
	size_t first = out->count;

	if (!name)
		return pp_fail_no_memory(err);
	if (pp_symbol_index_get(image, &index, err) ||
	    find_candidates(index, name, &candidates, err))
		return -1;
	PP_EACH(symbol, &candidates) {
		if (!pp_symbol_is_code(symbol) || !has_version(symbol, version))
			continue;

		int picked = picks(image, name, symbol->name, err);

		if (picked < 0 || (picked && pp_vec_push(out, *symbol, err)))
			return -1;
	}
	drop_repeats(image, out, first);
	return 0;
}

bool pp_image_imports(struct pp_image *image, const char *pattern)
{
	if (image->info.kind == PP_IMAGE_KERNEL)
		return false;

	uint32_t type = image->info.kind == PP_IMAGE_MODULE ? SHT_SYMTAB : SHT_DYNSYM;
	struct pp_elf_symbols symbols =
		pp_elf_symbols_of(image->file, pp_elf_section_of_type(image->file, type));
	struct pp_error ignored;

	for (size_t i = 1; i < symbols.table.count; i++) {
		struct pp_elf_symbol symbol = pp_elf_symbol(&symbols, i);

		if (!symbol.section && !symbol.absolute &&
		    picks(image, pattern, pp_elf_symbol_name(&symbols, i), &ignored) > 0)
			return true;
	}
	return false;
}

/* A library that defines the function, as libc does, need not use it. Rust's have their own. */
int pp_image_uses(struct pp_image *image, const char *name, bool *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols found = { 0 };

	if ((!image->info.is_library || pp_starts_with(name, "rust_")) &&
	    pp_image_symbols_named(image, name, &found, err))
		return -1;
	*out = found.count || pp_image_imports(image, name);
	return 0;
}
