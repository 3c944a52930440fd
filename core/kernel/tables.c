/*
 * Every entry of these tables begins with the address of an instruction, absolute or relative to
 * itself. Which of the two, and the size of an entry, vary with version and configuration, and the
 * image records neither. The layout is therefore the first known one that leads only into code.
 */
#include "kernel/tables.h"

#include "base/sort.h"

enum {
	MAX_LAYOUTS = 6,
	SAMPLED_ENTRIES = 32,
};

struct layout {
	bool relative;
	uint8_t bytes, words; /* an entry's size is their sum */
	uint8_t length_at;    /* the offset of a byte that holds the code's length, or 0 */
};

static const struct table {
	const char *start, *end; /* a kernel's symbols */
	const char *sections[2]; /* a module's; the first that it has counts */
	struct layout layouts[MAX_LAYOUTS];
} tables[PP_TABLE_COUNT] = {
	[PP_TABLE_NOKPROBE] = { "__start_kprobe_blacklist",
				"__stop_kprobe_blacklist",
				{ "_kprobe_blacklist" },
				{ { .words = 1 } } },
	/* Where a module has both sections, the second lists the padding before its functions. */
	[PP_TABLE_FTRACE] = { "__start_mcount_loc",
			      "__stop_mcount_loc",
			      { "__mcount_loc", "__patchable_function_entries" },
			      { { .words = 1 } } },
	[PP_TABLE_JUMP_LABELS] = { "__start___jump_table",
				   "__stop___jump_table",
				   { "__jump_table" },
				   { { true, 8, 1, 0 }, { .words = 3 } } },
	[PP_TABLE_STATIC_CALLS] = { "__start_static_call_sites",
				    "__stop_static_call_sites",
				    { ".static_call_sites" },
				    { { true, 8, 0, 0 } } },
	[PP_TABLE_BUGS] = { "__start___bug_table",
			    "__stop___bug_table",
			    { "__bug_table" },
			    { { true, 8, 0, 0 },
			      { true, 12, 0, 0 },
			      { true, 16, 0, 0 },
			      { .words = 1 },
			      { .words = 2 },
			      { .words = 3 } } },
	[PP_TABLE_EXCEPTIONS] = { "__start___ex_table",
				  "__stop___ex_table",
				  { "__ex_table" },
				  { { true, 12, 0, 0 }, { true, 8, 0, 0 } } },
	[PP_TABLE_ALTERNATIVES] = { "__alt_instructions",
				    "__alt_instructions_end",
				    { ".altinstructions" },
				    { { true, 11, 0, 10 },
				      { true, 12, 0, 10 },
				      { true, 13, 0, 10 },
				      { true, 14, 0, 12 } } },
	[PP_TABLE_CFI_TRAPS] = { "__start___kcfi_traps",
				 "__stop___kcfi_traps",
				 { "__kcfi_traps", ".kcfi_traps" },
				 { { true, 4, 0, 0 } } },
};

struct contents {
	struct pp_image *image;
	const struct pp_image_info *info;
	uint64_t address;
	struct pp_bytes bytes;
};

static int find_label(struct pp_image *image, const char *name, uint64_t *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };

	*out = 0;
	if (pp_image_symbols_named(image, name, &symbols, err))
		return -1;
	PP_EACH(symbol, &symbols)
		if (!symbol->module)
			*out = symbol->address;
	return 0;
}

int pp_count_kernel_symbols(struct pp_image *image, const char *name, const char *module,
			    size_t *count, struct pp_symbol *first, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };

	*count = 0;
	if (pp_image_symbols_named(image, name, &symbols, err))
		return -1;
	PP_EACH(symbol, &symbols)
		if ((!module || !symbol->module || strcmp(module, symbol->module) == 0) &&
		    !(*count)++)
			*first = *symbol;
	return 0;
}

int pp_kernel_bounds(struct pp_image *image, const char *start, const char *end,
		     struct pp_code_range *out, struct pp_error *err)
{
	struct pp_code_range range = { 0 };

	if (find_label(image, start, &range.start, err) ||
	    (range.start && find_label(image, end, &range.end, err)))
		return -1;
	*out = range.start < range.end ? range : (struct pp_code_range){ 0 };
	return 0;
}

static inline uint64_t read_field(const struct contents *table, uint64_t offset, unsigned size)
{
	struct pp_reader reader = pp_reader_of(table->bytes, table->info->arch->big_endian);

	pp_read_bytes(&reader, offset);
	return pp_read_uint(&reader, size);
}

static void open_in_module(const struct table *kind, struct contents *table)
{
	struct pp_section found;

	for (size_t i = 0; i < PP_COUNT(kind->sections) && kind->sections[i]; i++) {
		if (pp_image_section_named(table->image, kind->sections[i], &found)) {
			table->address = found.address;
			table->bytes = found.bytes;
			return;
		}
	}
}

static int open_in_kernel(const struct table *kind, struct contents *table, struct pp_error *err)
{
	struct pp_code_range bounds;

	if (pp_kernel_bounds(table->image, kind->start, kind->end, &bounds, err))
		return -1;
	table->address = bounds.start;
	if (bounds.end)
		table->bytes =
			pp_image_bytes(table->image, bounds.start, bounds.end - bounds.start);
	return 0;
}

/* 0 for an entry that the linker has emptied. */
static inline uint64_t entry_at(const struct contents *table, const struct layout *layout,
				uint64_t offset)
{
	if (layout->relative)
		return (table->address + offset +
			(uint64_t)pp_sign_extend(read_field(table, offset, 4), 32)) &
		       pp_bit_mask(8U * table->info->arch->word_size);

	/* Only a word that the file leaves empty needs the slower search for its relocation. */
	uint64_t address = read_field(table, offset, table->info->arch->word_size);

	if (!address)
		pp_image_read_word(table->image, table->address + offset, &address);
	return address;
}

static size_t entry_size(const struct contents *table, const struct layout *layout)
{
	return layout->bytes + (size_t)layout->words * table->info->arch->word_size;
}

static bool layout_fits(const struct contents *table, const struct layout *layout)
{
	size_t size = entry_size(table, layout);

	if (!size || table->bytes.size % size)
		return false;
	for (size_t i = 0; i < SAMPLED_ENTRIES && i * size < table->bytes.size; i++)
		if (!pp_image_is_code(table->image, entry_at(table, layout, i * size)))
			return false;
	return true;
}

/* False if none fits. */
static bool choose_layout(enum pp_kernel_table table, const struct contents *contents,
			  struct layout *out)
{
	const struct layout *layouts = tables[table].layouts;
	const struct pp_arch *arch = contents->info->arch;

	*out = (struct layout){ true, arch->alternative_entry.size, 0,
				arch->alternative_entry.length_at };
	if (table == PP_TABLE_ALTERNATIVES && layout_fits(contents, out))
		return true;
	for (size_t i = 0; i < MAX_LAYOUTS; i++) {
		*out = layouts[i];
		if (!entry_size(contents, &layouts[1]) || layout_fits(contents, out))
			return true;
	}
	return false;
}

/* Sorts by start. Of ranges with the same start, the last gets the highest end. */
static int sort_ranges(struct pp_code_ranges *ranges, struct pp_error *err)
{
	if (pp_sort_by_key(ranges->items, ranges->count, err))
		return -1;
	PP_EACH(range, ranges)
		if (range > ranges->items && range[-1].start == range->start &&
		    range[-1].end > range->end)
			range->end = range[-1].end;
	return 0;
}

static int read_table(struct pp_image *image, enum pp_kernel_table table,
		      struct pp_code_ranges *out, struct pp_error *err)
{
	struct contents contents = { .image = image, .info = pp_image_info(image) };
	const struct table *kind = &tables[table];

	if (contents.info->symbols_only)
		return 0;
	if (contents.info->kind == PP_IMAGE_MODULE)
		open_in_module(kind, &contents);
	else if (open_in_kernel(kind, &contents, err))
		return -1;

	struct layout layout;
	size_t size = choose_layout(table, &contents, &layout) ? entry_size(&contents, &layout) : 0;

	if (size && pp_vec_reserve(out, contents.bytes.size / size, err))
		return -1;
	for (size_t offset = 0; size && offset + size <= contents.bytes.size; offset += size) {
		uint64_t start = entry_at(&contents, &layout, offset);

		/* A pointer to a function may lead to its descriptor. */
		if (table == PP_TABLE_NOKPROBE && !pp_image_is_code(image, start))
			pp_image_read_word(image, start, &start);
		if (!start)
			continue;

		struct pp_code_range range = { start, start + 1 };

		if (layout.length_at)
			range.end = start + read_field(&contents, offset + layout.length_at, 1);
		if (pp_vec_push(out, range, err))
			return -1;
	}
	return sort_ranges(out, err);
}

struct kept_tables {
	struct pp_code_ranges ranges[PP_TABLE_COUNT];
	bool is_read[PP_TABLE_COUNT];
};

static void free_tables(void *data)
{
	struct kept_tables *kept = data;

	for (size_t i = 0; i < PP_TABLE_COUNT; i++)
		pp_vec_fini(&kept->ranges[i]);
	free(kept);
}

int pp_kernel_table_read(struct pp_image *image, enum pp_kernel_table table,
			 struct pp_code_ranges *out, struct pp_error *err)
{
	struct pp_image_cache *slot = pp_image_cache(image, PP_CACHED_KERNEL_TABLES);

	if (!slot->data)
		*slot = (struct pp_image_cache){ calloc(1, sizeof(struct kept_tables)),
						 free_tables };

	struct kept_tables *kept = slot->data;

	if (!kept)
		return pp_fail_no_memory(err);
	if (!kept->is_read[table]) {
		kept->ranges[table].count = 0;
		if (read_table(image, table, &kept->ranges[table], err))
			return -1;
		kept->is_read[table] = true;
	}
	*out = kept->ranges[table];
	return 0;
}

bool pp_module_table_first(struct pp_image *module, enum pp_kernel_table table, uint64_t *out)
{
	struct contents contents = { .image = module, .info = pp_image_info(module) };
	struct layout layout;

	open_in_module(&tables[table], &contents);
	*out = contents.bytes.size && choose_layout(table, &contents, &layout)
		       ? entry_at(&contents, &layout, 0)
		       : 0;
	return *out;
}

bool pp_is_ftrace_prefix(struct pp_image *image, uint64_t entry)
{
	struct pp_symbol function;
	struct pp_error ignored;

	return pp_image_arch(image)->may_have_ftrace_prefix &&
	       !pp_image_symbol_at(image, entry + PP_FTRACE_PREFIX, &function, &ignored) &&
	       function.address == entry + PP_FTRACE_PREFIX;
}

const struct pp_code_range *pp_code_range_below(const struct pp_code_ranges *ranges, uint64_t limit)
{
	size_t low = 0, high = ranges->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (ranges->items[middle].start < limit)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? &ranges->items[low - 1] : NULL;
}
