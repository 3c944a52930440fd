/* One table of symbols, from an ELF file, kallsyms or Go. Entries are decoded only on request. */
#ifndef PP_IMAGE_SYMBOLS_TABLE_H
#define PP_IMAGE_SYMBOLS_TABLE_H

#include "elf/tables.h"
#include "image/image_private.h"

struct pp_symbol_table {
	struct pp_image *image;
	size_t count;
	const struct pp_symbol *decoded; /* kallsyms or Go's; else NULL, and the rest is set */
	struct pp_elf_symbols elf;
	struct pp_bytes version_indexes;
	struct pp_strings versions; /* by index */
	struct pp_addresses files;  /* the indexes of the STT_FILE entries */
	bool files_listed;
};

int pp_symbol_table_init(struct pp_image *image, const struct pp_elf_file *file,
			 const struct pp_elf_section *section, struct pp_symbol_table *out,
			 struct pp_error *err);
void pp_symbol_table_fini(struct pp_symbol_table *table);

/* The name before decoding: it may start with a dot, and end in a version. */
static inline const char *pp_symbol_table_name(const struct pp_symbol_table *table, size_t index)
{
	return table->decoded ? table->decoded[index].name : pp_elf_symbol_name(&table->elf, index);
}

/* Appends the symbol, unless it is undefined or names nothing. */
int pp_symbol_table_decode(struct pp_symbol_table *table, size_t index, struct pp_symbols *out,
			   struct pp_error *err);

/* Applies the architecture's decoding. False for a mapping symbol, a .L label or padding. */
bool pp_symbol_decode(struct pp_image *image, const struct pp_raw_symbol *raw,
		      struct pp_decoded_symbol *out);
uint64_t pp_symbol_table_code_address(const struct pp_symbol_table *table, size_t index);

/* The first index from `from` on whose symbol may touch those addresses, or else the count. */
size_t pp_symbol_table_next_near(const struct pp_symbol_table *table, size_t from, uint64_t start,
				 uint64_t size);

static inline bool pp_extents_touch(uint64_t a, uint64_t a_size, uint64_t b, uint64_t b_size)
{
	return a - b < b_size || b - a < a_size;
}

/* Whether the entry only describes a function that another entry names. */
static inline bool pp_symbol_is_descriptor(const struct pp_symbol_table *table,
					   const struct pp_elf_symbol *entry)
{
	return table->image->has_dot_symbols && entry->type == STT_FUNC && entry->section &&
	       !(entry->section->header.sh_flags & SHF_EXECINSTR);
}

/* The decoded address and size, without a look at the name where that can be avoided. */
static inline __attribute__((always_inline)) bool
pp_symbol_table_extent(const struct pp_symbol_table *table, size_t index, uint64_t *address,
		       uint64_t *size)
{
	if (table->decoded) {
		*address = table->decoded[index].address;
		*size = table->decoded[index].size;
		return true;
	}

	struct pp_elf_symbol symbol = pp_elf_symbol(&table->elf, index);

	if (!symbol.section || symbol.type == STT_TLS || pp_symbol_is_descriptor(table, &symbol))
		return false;
	*address = symbol.value;
	*size = symbol.size;
	/* Decoding moves only a function with a tag bit or a descriptor. */
	if ((symbol.type == STT_FUNC || symbol.type == STT_GNU_IFUNC) &&
	    (symbol.value & 1 || !(symbol.section->header.sh_flags & SHF_EXECINSTR)))
		*address = pp_symbol_table_code_address(table, index);
	return true;
}

#endif
