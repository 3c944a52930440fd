#include "image/symbols/index.h"
#include "image/symbols/dots.h"

#include "base/sort.h"
#include "image/debug/file.h"
#include "image/go/table.h"

enum {
	MANY_SYMBOLS = 512
};

void pp_symbol_index_free(struct pp_symbol_index *index)
{
	if (!index)
		return;
	for (size_t i = 0; i < index->table_count; i++)
		pp_symbol_table_fini(&index->tables[i]);
	free(index->groups);
	free(index->buckets);
	free(index->chains);
	free(index->blocks);
	free(index->block_chains);
	free(index->extents);
	free(index->reach);
	pp_vec_fini(&index->mangled);
	pp_vec_fini(&index->in_window);
	pp_vec_fini(&index->all);
	free(index);
}

static bool has_dot_symbols(const struct pp_symbol_table *table)
{
	struct pp_section descriptors;

	if (table->image->info.kind == PP_IMAGE_USER ||
	    !pp_image_section_named(table->image, ".opd", &descriptors))
		return false;
	for (size_t i = 0; i < table->count; i++)
		if (pp_elf_symbol(&table->elf, i).type == STT_FUNC &&
		    *pp_symbol_table_name(table, i) == '.')
			return true;
	return false;
}

bool pp_image_has_dot_symbols(const struct pp_image *image)
{
	return image->has_dot_symbols;
}

static int add_table(struct pp_image *image, struct pp_symbol_index *index,
		     const struct pp_elf_file *file, uint32_t type, struct pp_error *err)
{
	const struct pp_elf_section *section = file ? pp_elf_section_of_type(file, type) : NULL;

	if (!section)
		return 0;

	struct pp_symbol_table *table = &index->tables[index->table_count++];

	if (pp_symbol_table_init(image, file, section, table, err))
		return -1;
	image->has_dot_symbols |= has_dot_symbols(table);
	index->id_count += table->count;
	if (index->id_count >= UINT32_MAX)
		return pp_fail(err, PP_LIMIT, "'%s' has over 2^32 symbols", file->path);
	return 0;
}

static void add_decoded(struct pp_image *image, struct pp_symbol_index *index,
			const struct pp_symbols *symbols)
{
	if (!symbols->count)
		return;
	index->id_count += symbols->count;
	index->tables[index->table_count++] = (struct pp_symbol_table){ .image = image,
									.count = symbols->count,
									.decoded = symbols->items };
}

static int add_tables(struct pp_image *image, struct pp_symbol_index *index, struct pp_error *err)
{
	const struct pp_elf_file *full;
	const struct pp_symbols *go;

	if (!image->file) {
		add_decoded(image, index, &image->kallsyms);
		return 0;
	}
	if (pp_image_symtab_file(image, &full, err))
		return -1;
	/* A relocatable kernel's .dynsym adds nothing to its .symtab. */
	if (image->info.kind == PP_IMAGE_USER &&
	    add_table(image, index, image->file, SHT_DYNSYM, err))
		return -1;
	if (add_table(image, index, full, SHT_SYMTAB, err))
		return -1;
	if (full && full != image->mini_debug_file)
		return 0;
	if (pp_go_symbols(image, &go, err))
		return -1;
	add_decoded(image, index, go);
	return 0;
}

int pp_symbol_index_get(struct pp_image *image, struct pp_symbol_index **out, struct pp_error *err)
{
	if (!image->symbols) {
		struct pp_symbol_index *index = calloc(1, sizeof(*index));

		if (!index)
			return pp_fail_no_memory(err);
		index->work = &image->work;
		if (add_tables(image, index, err)) {
			pp_symbol_index_free(index);
			return -1;
		}
		image->symbols = index;
	}
	*out = image->symbols;
	return 0;
}

static int compare_optional(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) : PP_COMPARE(!a, !b);
}

/* Of one name and address, those with a version come first. */
static int compare_symbols(const void *first, const void *second)
{
	const struct pp_symbol *a = first, *b = second;

	return PP_COMPARE(a->address, b->address) ?: strcmp(a->name, b->name) ?:
		compare_optional(a->version, b->version) ?: compare_optional(a->module, b->module) ?:
		PP_COMPARE(b->global, a->global);
}

static bool repeats(const struct pp_symbol *symbol, const struct pp_symbol *earlier)
{
	return symbol->address == earlier->address && strcmp(symbol->name, earlier->name) == 0 &&
	       (!symbol->version || compare_optional(symbol->version, earlier->version) == 0);
}

/* Far faster than qsort. False, with nothing done, when out of memory. */
static bool sort_by_address(struct pp_symbol *symbols, size_t count)
{
	PP_AUTO_FREE struct pp_keyed *order = calloc(count, sizeof(*order));
	struct pp_error ignored;

	if (!order)
		return false;
	for (size_t i = 0; i < count; i++)
		order[i] = (struct pp_keyed){ symbols[i].address, i };
	if (pp_sort_keyed(order, count, &ignored))
		return false;
	/* In place, along each cycle of the permutation. */
	for (size_t i = 0; i < count; i++) {
		struct pp_symbol displaced = symbols[i];
		size_t at = i;

		for (size_t from; (from = order[at].rest) != i; at = from) {
			symbols[at] = symbols[from];
			order[at].rest = at;
		}
		symbols[at] = displaced;
		order[at].rest = at;
	}
	return true;
}

static void sort_symbols(struct pp_symbol *symbols, size_t count)
{
	bool is_by_address = count >= MANY_SYMBOLS && sort_by_address(symbols, count);

	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count &&
		       (!is_by_address || symbols[end].address == symbols[first].address))
			end++;
		qsort(symbols + first, end - first, sizeof(*symbols), compare_symbols);
	}
}

void pp_symbols_normalize(struct pp_symbols *symbols, size_t first)
{
	size_t kept = first + 1;

	if (!symbols->items || symbols->count <= kept)
		return;
	sort_symbols(symbols->items + first, symbols->count - first);
	for (size_t i = kept; i < symbols->count; i++)
		if (!repeats(&symbols->items[i], &symbols->items[kept - 1]))
			symbols->items[kept++] = symbols->items[i];
	symbols->count = kept;
}

int pp_image_symbols(struct pp_image *image, const struct pp_symbols **out, struct pp_error *err)
{
	struct pp_symbol_index *index;

	if (!image->file) {
		*out = &image->kallsyms;
		return 0;
	}
	if (pp_symbol_index_get(image, &index, err))
		return -1;
	if (!index->all.items) {
		for (size_t id = 0; id < index->id_count; id++)
			if (pp_symbol_index_decode(index, id, &index->all, err)) {
				pp_vec_fini(&index->all);
				return -1;
			}
		if (index->table_count > 1)
			pp_symbols_normalize(&index->all, 0);
	}
	*out = &index->all;
	return 0;
}
