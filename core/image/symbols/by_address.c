#include <sys/param.h>

#include "base/pages.h"
#include "base/sort.h"
#include "dwarf/die.h"
#include "image/frames.h"
#include "image/symbols/index.h"

enum {
	WINDOW_SIZE = 16 << 10,
	MAX_WINDOW_MOVES = 2,
	/* The sizes of the blocks by which symbols are hashed, as powers of two. */
	LEAST_BLOCK_BITS = 10,
	BLOCK_BITS_STEP = 6,
	MOST_BLOCK_BITS = 34,
	/* Sorting costs about as much as this many looks at each symbol. */
	STEPS_BEFORE_SORTING = 2,
	REACH_BLOCK = 16,
};

/* Code, then the innermost, then the best-known name: "free", not "cfree" or "__libc_free". */
static bool is_better(const struct pp_symbol *a, const struct pp_symbol *b)
{
	int order = PP_COMPARE(pp_symbol_is_code(b), pp_symbol_is_code(a));

	order = order ?: PP_COMPARE(b->address, a->address);
	order = order ?: PP_COMPARE(strspn(a->name, "_"), strspn(b->name, "_"));
	order = order ?: PP_COMPARE(b->default_version, a->default_version);
	order = order ?: PP_COMPARE(b->global, a->global);
	order = order ?: PP_COMPARE(strlen(a->name), strlen(b->name));
	return (order ?: strcmp(a->name, b->name)) < 0;
}

/* NULL if there are none. */
static const struct pp_symbol *best_of(const struct pp_symbols *symbols)
{
	const struct pp_symbol *best = NULL;

	PP_EACH(symbol, symbols)
		if (!best || is_better(symbol, best))
			best = symbol;
	return best;
}

static int move_window(struct pp_symbol_index *index, uint64_t address, struct pp_error *err)
{
	uint64_t start, size;

	index->window = address - WINDOW_SIZE / 2;
	index->in_window.count = 0;
	for (size_t t = 0, first_id = 0; t < index->table_count;
	     first_id += index->tables[t++].count) {
		struct pp_symbol_table *table = &index->tables[t];

		for (size_t i = 0; (i = pp_symbol_table_next_near(table, i, index->window,
								  WINDOW_SIZE)) < table->count;
		     i++)
			if (pp_symbol_table_extent(table, i, &start, &size) &&
			    pp_extents_touch(start, size, index->window, WINDOW_SIZE) &&
			    pp_vec_push(&index->in_window, first_id + i, err)) {
				index->in_window.count = 0;
				return -1;
			}
	}
	return 0;
}

static int add_if_holder(struct pp_symbol_index *index, size_t id, uint64_t address,
			 struct pp_symbols *out, struct pp_error *err)
{
	struct pp_symbol_table *table = pp_symbol_index_locate(index, &id);
	uint64_t start, size;

	index->address_steps++;
	if (!pp_symbol_table_extent(table, id, &start, &size) || address - start >= size)
		return 0;
	return pp_symbol_table_decode(table, id, out, err);
}

static uint32_t *block_at(const struct pp_symbol_index *index, unsigned bits, uint64_t number)
{
	return &index->blocks[(number + bits * UINT32_C(0x9e3779b1)) & index->block_mask];
}

static int hash_blocks(struct pp_symbol_index *index, struct pp_error *err)
{
	size_t count = 1, id = 0;
	uint64_t address, size;

	while (count < index->id_count / 4)
		count *= 2;
	index->block_mask = count - 1;
	index->block_chains =
		index->block_chains
			?: pp_calloc_prefaulted(index->id_count + 1, sizeof(*index->block_chains));
	if (!index->block_chains ||
	    !(index->blocks = pp_calloc_prefaulted(count, sizeof(*index->blocks))))
		return pp_fail_no_memory(err);
	for (size_t t = 0; t < index->table_count; t++)
		for (size_t i = 0; i < index->tables[t].count; i++, id++) {
			unsigned bits = LEAST_BLOCK_BITS;

			if (!pp_symbol_table_extent(&index->tables[t], i, &address, &size) || !size)
				continue;
			while (size >> bits && bits < MOST_BLOCK_BITS)
				bits += BLOCK_BITS_STEP;

			uint32_t *head = block_at(index, bits, address >> bits);

			index->block_chains[id] = *head;
			*head = id + 1;
		}
	return 0;
}

/* A holder starts in the address's block or the one before. It may be found twice. */
static int search_blocks(struct pp_symbol_index *index, uint64_t address, struct pp_symbols *out,
			 struct pp_error *err)
{
	if (!index->blocks && hash_blocks(index, err))
		return -1;
	for (unsigned bits = LEAST_BLOCK_BITS; bits <= MOST_BLOCK_BITS; bits += BLOCK_BITS_STEP)
		for (unsigned back = 0; back <= 1; back++)
			for (uint32_t link = *block_at(index, bits, (address >> bits) - back); link;
			     link = index->block_chains[link - 1])
				if (add_if_holder(index, link - 1, address, out, err))
					return -1;
	return 0;
}

static int search_unsorted(struct pp_symbol_index *index, uint64_t address, struct pp_symbols *out,
			   struct pp_error *err)
{
	if (!index->in_window.count || address - index->window >= WINDOW_SIZE) {
		if (++index->window_moves > MAX_WINDOW_MOVES)
			return search_blocks(index, address, out, err);
		if (move_window(index, address, err))
			return -1;
	}
	PP_EACH(id, &index->in_window)
		if (add_if_holder(index, *id, address, out, err))
			return -1;
	return 0;
}

static int index_addresses(struct pp_symbol_index *index, struct pp_error *err)
{
	PP_AUTO_FREE struct pp_symbol_extent *extents =
		pp_calloc_prefaulted(index->id_count + 1, sizeof(*extents));
	PP_AUTO_FREE uint64_t *reach = calloc(index->id_count / REACH_BLOCK + 1, sizeof(*reach));
	uint64_t address, size, furthest = 0;
	size_t count = 0, id = 0;

	if (!extents || !reach)
		return pp_fail_no_memory(err);
	for (size_t t = 0; t < index->table_count; t++)
		for (size_t i = 0; i < index->tables[t].count; i++, id++)
			if (pp_symbol_table_extent(&index->tables[t], i, &address, &size))
				extents[count++] =
					(struct pp_symbol_extent){ address, MIN(size, UINT32_MAX),
								   id };
	if (pp_sort_by_key(extents, count, err))
		return -1;
	for (size_t i = 0; i < count; i++) {
		furthest = MAX(furthest, extents[i].address + extents[i].size);
		reach[i / REACH_BLOCK] = furthest;
	}
	index->extent_count = count;
	index->extents = PP_TAKE(extents);
	index->reach = PP_TAKE(reach);
	return 0;
}

/* How many extents start at or before `address`. */
static size_t count_up_to(const struct pp_symbol_index *index, uint64_t address)
{
	return PP_COUNT_LEADING(i, index->extent_count, index->extents[i].address <= address);
}

static int find_holders(struct pp_symbol_index *index, uint64_t address, struct pp_symbols *out,
			struct pp_error *err)
{
	for (size_t i = count_up_to(index, address);
	     i-- && index->reach[i / REACH_BLOCK] > address;) {
		const struct pp_symbol_extent *extent = &index->extents[i];

		if (address - extent->address < extent->size &&
		    pp_symbol_index_decode(index, extent->id, out, err))
			return -1;
	}
	return 0;
}

/*
 * Where the function at `address` starts, or 0. It may have no symbol: a weak one that another
 * replaced has none, nor a static one that was stripped.
 */
static int find_function_start(struct pp_image *image, uint64_t address, uint64_t *out,
			       struct pp_error *err)
{
	struct pp_frame_range range;
	struct pp_dwarf *dwarf;
	struct pp_error why;
	Dwarf_Die function;

	*out = 0;
	if (image->info.kind != PP_IMAGE_USER || !pp_image_is_code(image, address))
		return 0;
	if (pp_image_frame_range(image, address, &range, err))
		return -1;
	if (range.size) {
		*out = range.start;
	} else if (!pp_image_dwarf(image, &dwarf, &why) &&
		   !pp_dwarf_function_at(dwarf, address, &function, &why)) {
		if (!pp_die_entry(&function, out) || *out > address)
			*out = 0;
	} else if (why.reason == PP_CANCELLED || why.reason == PP_NO_MEMORY) {
		*err = why;
		return -1;
	}
	return 0;
}

/* Appends the symbols of unknown size that reach `address`, with the size that they then have. */
static int find_labels(struct pp_image *image, struct pp_symbol_index *index, uint64_t address,
		       struct pp_symbols *out, struct pp_error *err)
{
	const struct pp_elf_section *section = pp_image_loaded_section(image, address);
	PP_AUTO_VEC struct pp_symbols before = { 0 }, after = { 0 };
	size_t split = count_up_to(index, address);

	if (image->file && !section)
		return 0;
	for (size_t i = split;
	     i-- && (!before.count || index->extents[i].address == before.items->address);)
		if (pp_symbol_index_decode(index, index->extents[i].id, &before, err))
			return -1;
	for (size_t i = split; i < index->extent_count && !after.count; i++)
		if (pp_symbol_index_decode(index, index->extents[i].id, &after, err))
			return -1;

	uint64_t start = section ? section->header.sh_addr : 0;
	uint64_t end = section ? start + section->header.sh_size : UINT64_MAX;
	uint64_t function = 0;

	if (before.count && before.items->address < address &&
	    find_function_start(image, address, &function, err))
		return -1;
	start = MAX(start, function);
	end = after.count ? MIN(end, after.items->address) : end;
	PP_EACH(symbol, &before) {
		/* Nothing tells where the last symbol of a kallsyms ends. */
		if (symbol->size || symbol->address < start ||
		    (end == UINT64_MAX && symbol->address != address))
			continue;
		symbol->size = end == UINT64_MAX ? 0 : end - symbol->address;
		if (pp_vec_push(out, *symbol, err))
			return -1;
	}
	return 0;
}

static int search(struct pp_image *image, struct pp_symbol_index *index, uint64_t address,
		  struct pp_symbols *out, struct pp_error *err)
{
	if (!index->extents && index->address_steps <= STEPS_BEFORE_SORTING * index->id_count) {
		if (search_unsorted(index, address, out, err))
			return -1;
		if (out->count)
			return 0;
	}
	if ((!index->extents && index_addresses(index, err)) ||
	    find_holders(index, address, out, err))
		return -1;
	return out->count ? 0 : find_labels(image, index, address, out, err);
}

int pp_image_symbol_at(struct pp_image *image, uint64_t address, struct pp_symbol *out,
		       struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols holders = { 0 };
	struct pp_symbol_index *index;

	if (image->info.addresses_hidden)
		return pp_fail(err, PP_NOT_FOUND,
			       "'%s' hides its addresses; save it again as root, with "
			       "kernel.kptr_restrict below 2",
			       image->info.path);
	if (pp_symbol_index_get(image, &index, err) || search(image, index, address, &holders, err))
		return -1;
	pp_symbols_normalize(&holders, 0);

	const struct pp_symbol *best = best_of(&holders);

	if (!best)
		return pp_fail(err, PP_NOT_FOUND, "no symbol in '%s' holds address %#" PRIx64,
			       image->info.path, address);
	*out = *best;
	return 0;
}

int pp_image_symbols_at(struct pp_image *image, uint64_t address, struct pp_symbols *out,
			struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols holders = { 0 };
	struct pp_symbol_index *index;

	if (pp_symbol_index_get(image, &index, err) || search(image, index, address, &holders, err))
		return -1;
	pp_symbols_normalize(&holders, 0);
	PP_EACH(symbol, &holders)
		if (symbol->address == address && pp_vec_push(out, *symbol, err))
			return -1;
	return 0;
}
