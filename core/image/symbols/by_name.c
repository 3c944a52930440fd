#include <sys/param.h>

#include "base/names.h"
#include "base/threads.h"
#include "image/symbols/index.h"

enum {
	LONGEST_KEYWORD = 128,
	NAMES_PER_JOB = 8192,
	/* The string table is not in symbol order, so names are prefetched. */
	PREFETCH_AHEAD = 16,
	/* The bit of a name's hash that says whether it is mangled. */
	MANGLED = 1,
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

static uint32_t *bucket_of(const struct pp_symbol_index *index, uint32_t hash)
{
	return &index->buckets[hash >> 1 & index->bucket_mask];
}

/* Stores each name's hash in `chains`, where index_names then replaces it with a link. */
static bool hash_some_names(void *context, unsigned worker, size_t job)
{
	struct pp_symbol_index *index = context;
	size_t end = MIN((job + 1) * NAMES_PER_JOB, index->id_count);

	(void)worker;
	for (size_t id = job * NAMES_PER_JOB; id < end; id++) {
		const char *name = pp_symbol_index_name(index, id);

		if (id + PREFETCH_AHEAD < end)
			__builtin_prefetch(pp_symbol_index_name(index, id + PREFETCH_AHEAD));
		index->chains[id] = (stem_hash(name) & ~MANGLED) |
				    (pp_is_mangled(stem_start(name)) ? MANGLED : 0);
	}
	return true;
}

static int index_names(struct pp_symbol_index *index, struct pp_error *err)
{
	size_t size = 1;

	if (index->buckets)
		return 0;
	while (size < index->id_count / 4)
		size *= 2;
	if (!index->chains &&
	    !(index->chains = calloc(index->id_count + 1, sizeof(*index->chains))))
		return pp_fail_no_memory(err);

	struct pp_task task =
		pp_task_of(index->work, "indexing", index->id_count * sizeof(struct pp_symbol));

	pp_run_jobs(&task, howmany(index->id_count, NAMES_PER_JOB), hash_some_names, index);
	if (pp_task_check(&task, err))
		return -1;
	index->mangled.count = 0;
	for (size_t id = 0; id < index->id_count; id++)
		if (index->chains[id] & MANGLED && pp_vec_push(&index->mangled, id, err))
			return -1;
	if (!(index->buckets = calloc(size, sizeof(*index->buckets))))
		return pp_fail_no_memory(err);
	index->bucket_mask = size - 1;
	for (size_t id = index->id_count; id--;) {
		uint32_t *bucket = bucket_of(index, index->chains[id]);

		index->chains[id] = *bucket;
		*bucket = id + 1;
	}
	return 0;
}

static inline int find_where(struct pp_symbol_index *index,
			     bool (*wanted)(const char *, const void *), const void *context,
			     struct pp_symbols *out, struct pp_error *err)
{
	for (size_t t = 0; t < index->table_count; t++) {
		struct pp_symbol_table *table = &index->tables[t];

		for (size_t i = 0; i < table->count; i++) {
			if (i + PREFETCH_AHEAD < table->count)
				__builtin_prefetch(pp_symbol_table_name(table, i + PREFETCH_AHEAD));
			if (wanted(pp_symbol_table_name(table, i), context) &&
			    pp_symbol_table_decode(table, i, out, err))
				return -1;
		}
	}
	return 0;
}

static bool holds_keyword(const char *name, const void *keyword)
{
	return strstr(name, keyword);
}

static int find_by_stem(struct pp_symbol_index *index, const char *name, struct pp_symbols *out,
			struct pp_error *err)
{
	if (index_names(index, err))
		return -1;
	for (uint32_t link = *bucket_of(index, stem_hash(name)); link;
	     link = index->chains[link - 1])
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

/* Appends at least the symbols that `pattern` picks, and few others. */
static int find_candidates(struct pp_symbol_index *index, const char *pattern,
			   struct pp_symbols *out, struct pp_error *err)
{
	char keyword[LONGEST_KEYWORD];

	pp_name_keyword(pattern, keyword, sizeof(keyword));
	if (strpbrk(pattern, "*?["))
		return find_where(index, holds_keyword, keyword, out, err);
	if (pp_starts_with(pattern, "::"))
		pattern += strlen("::");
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
