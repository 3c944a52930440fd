/*
 * An image's symbol tables, and the indexes of them, each built on first use. Sorting a kernel's
 * symbols takes as long as the rest of a request. So the first searches by address are linear, the
 * next use a hash table, and only many searches or one for a label sort them.
 */
#ifndef PP_IMAGE_SYMBOLS_INDEX_H
#define PP_IMAGE_SYMBOLS_INDEX_H

#include "image/symbols/table.h"

enum {
	/* .dynsym, .symtab and Go's. */
	PP_MAX_SYMBOL_TABLES = 3
};

/* An id is an index into all the tables, laid end to end. */
PP_VEC(pp_symbol_ids, uint32_t);

struct pp_symbol_extent {
	uint64_t address;
	uint32_t size, id;
};

struct pp_symbol_index {
	const struct pp_work *work;
	struct pp_symbol_table tables[PP_MAX_SYMBOL_TABLES];
	size_t table_count, id_count;

	size_t address_steps; /* how many symbols the searches have tried */
	/* The last pass over all kept those that touch the addresses around its own. */
	uint64_t window;
	struct pp_symbol_ids in_window;
	unsigned window_moves;
	/*
	 * A hash table by the block that a symbol starts in, of the least size that is longer than
	 * the symbol. It is linked as the names are.
	 */
	uint32_t *blocks, *block_chains;
	size_t block_mask;
	/*
	 * A hash table by name stem. A name waits in the group of its first characters until one of
	 * those is looked up, since few are. Each link is an id plus one, and 0 ends a chain.
	 */
	uint32_t *groups, *buckets, *chains;
	size_t bucket_mask;
	struct pp_symbol_ids mangled;
	bool was_searched; /* before there was that table */
	/* Sorted by address. reach[i] is the highest end in blocks 0 to i of the extents. */
	struct pp_symbol_extent *extents;
	uint64_t *reach;
	size_t extent_count;

	struct pp_symbols all;
};

int pp_symbol_index_get(struct pp_image *image, struct pp_symbol_index **out, struct pp_error *err);

/* Turns `*id` into an index in the table that is returned. */
static inline struct pp_symbol_table *pp_symbol_index_locate(struct pp_symbol_index *index,
							     size_t *id)
{
	struct pp_symbol_table *table = index->tables;

	for (; *id >= table->count; table++)
		*id -= table->count;
	return table;
}

static inline const char *pp_symbol_index_name(struct pp_symbol_index *index, size_t id)
{
	const struct pp_symbol_table *table = pp_symbol_index_locate(index, &id);

	return pp_symbol_table_name(table, id);
}

static inline int pp_symbol_index_decode(struct pp_symbol_index *index, size_t id,
					 struct pp_symbols *out, struct pp_error *err)
{
	struct pp_symbol_table *table = pp_symbol_index_locate(index, &id);

	return pp_symbol_table_decode(table, id, out, err);
}

/* Sorts the symbols from `first` on by address and name, and drops those that repeat another. */
void pp_symbols_normalize(struct pp_symbols *symbols, size_t first);

#endif
