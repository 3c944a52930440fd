/*
 * Symbol and relocation entries, read in place. libelf would first copy and convert a whole table
 * of the other byte order, which takes longer than most requests.
 */
#ifndef PP_ELF_TABLES_H
#define PP_ELF_TABLES_H

#include <endian.h>

#include "elf/file.h"

/* The field of an ELF structure at `entry`, which the caller has checked to be in bounds. */
#define PP_ELF_FIELD(file, entry, type, field)                                                 \
	((file)->word_size == 8 ? pp_elf_number(file, (entry) + offsetof(Elf64_##type, field), \
						sizeof(((Elf64_##type *)0)->field))            \
				: pp_elf_number(file, (entry) + offsetof(Elf32_##type, field), \
						sizeof(((Elf32_##type *)0)->field)))

static inline __attribute__((always_inline)) uint64_t pp_elf_number(const struct pp_elf_file *file,
								    const uint8_t *at, size_t size)
{
	uint64_t raw = 0;

	memcpy(&raw, at, size);
	return file->big_endian ? be64toh(raw) >> (64 - 8 * size) : le64toh(raw);
}

#define PP_ELF_SET_FIELD(file, entry, type, field, value)                                          \
	((file)->word_size == 8 ? pp_elf_set_number(file, (entry) + offsetof(Elf64_##type, field), \
						    sizeof(((Elf64_##type *)0)->field), value)     \
				: pp_elf_set_number(file, (entry) + offsetof(Elf32_##type, field), \
						    sizeof(((Elf32_##type *)0)->field), value))

static inline void pp_elf_set_number(const struct pp_elf_file *file, uint8_t *at, size_t size,
				     uint64_t value)
{
	uint64_t raw = file->big_endian ? htobe64(value << (64 - 8 * size)) : htole64(value);

	memcpy(at, &raw, size);
}

struct pp_elf_table {
	const struct pp_elf_file *file;
	const uint8_t *entries;
	size_t count, entry_size;
};

static inline const uint8_t *pp_elf_entry(const struct pp_elf_table *table, size_t index)
{
	return table->entries + index * table->entry_size;
}

struct pp_elf_symbols {
	struct pp_elf_table table;
	struct pp_bytes names;		 /* ends in a NUL, or is empty */
	struct pp_bytes section_indexes; /* SHT_SYMTAB_SHNDX */
};

/* Empty unless `section` is a symbol table. */
struct pp_elf_symbols pp_elf_symbols_of(const struct pp_elf_file *file,
					const struct pp_elf_section *section);

struct pp_elf_symbol {
	uint64_t value; /* an address, also in a module */
	uint64_t size;
	const struct pp_elf_section *section; /* NULL if undefined or absolute */
	uint8_t type, binding, other;
	bool absolute;
};

static inline const char *pp_elf_string(const struct pp_elf_symbols *symbols, uint64_t offset)
{
	return offset < symbols->names.size ? (const char *)symbols->names.data + offset : "";
}

/* In these, `index` is below the table's count. */
static inline const char *pp_elf_symbol_name(const struct pp_elf_symbols *symbols, size_t index)
{
	const uint8_t *entry = pp_elf_entry(&symbols->table, index);

	return pp_elf_string(symbols, PP_ELF_FIELD(symbols->table.file, entry, Sym, st_name));
}

static inline __attribute__((always_inline)) struct pp_elf_symbol
pp_elf_symbol(const struct pp_elf_symbols *symbols, size_t index)
{
	const struct pp_elf_file *file = symbols->table.file;
	const uint8_t *entry = pp_elf_entry(&symbols->table, index);
	uint64_t section = PP_ELF_FIELD(file, entry, Sym, st_shndx);
	uint8_t info = PP_ELF_FIELD(file, entry, Sym, st_info);
	struct pp_elf_symbol symbol = { .value = PP_ELF_FIELD(file, entry, Sym, st_value),
					.size = PP_ELF_FIELD(file, entry, Sym, st_size),
					.type = GELF_ST_TYPE(info),
					.binding = GELF_ST_BIND(info),
					.other = PP_ELF_FIELD(file, entry, Sym, st_other),
					.absolute = section == SHN_ABS };

	if (section == SHN_XINDEX && index < symbols->section_indexes.size / 4)
		section = pp_elf_number(file, symbols->section_indexes.data + 4 * index, 4);
	else if (section >= SHN_LORESERVE)
		section = SHN_UNDEF;
	symbol.section = pp_elf_section(file, section);
	if (symbol.section && file->header.e_type == ET_REL)
		symbol.value += symbol.section->header.sh_addr;
	return symbol;
}

struct pp_elf_relocations {
	struct pp_elf_table table;
	bool has_addends; /* RELA; else the addend is in the relocated field */
};

/* Empty unless `section` is a table of relocations. */
struct pp_elf_relocations pp_elf_relocations_of(const struct pp_elf_file *file,
						const struct pp_elf_section *section);

struct pp_elf_relocation {
	uint64_t offset, addend;
	uint32_t type, symbol;
};

static inline struct pp_elf_relocation
pp_elf_relocation(const struct pp_elf_relocations *relocations, size_t index)
{
	const struct pp_elf_file *file = relocations->table.file;
	const uint8_t *entry = pp_elf_entry(&relocations->table, index);
	uint64_t info = PP_ELF_FIELD(file, entry, Rel, r_info);
	uint64_t addend = relocations->has_addends ? PP_ELF_FIELD(file, entry, Rela, r_addend) : 0;
	bool wide = file->word_size == 8;

	return (struct pp_elf_relocation){ .offset = PP_ELF_FIELD(file, entry, Rel, r_offset),
					   .addend = addend,
					   .type = wide ? ELF64_R_TYPE(info) : ELF32_R_TYPE(info),
					   .symbol = wide ? ELF64_R_SYM(info) : ELF32_R_SYM(info) };
}

#endif
