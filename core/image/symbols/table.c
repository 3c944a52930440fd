#include "image/symbols/table.h"

#include "arch/dataflow.h"

enum {
	VERSION_HIDDEN = 0x8000
};

static int read_versions(struct pp_symbol_table *table, struct pp_error *err)
{
	const struct pp_elf_file *file = table->elf.table.file;
	struct pp_bytes definitions =
		pp_elf_bytes(file, pp_elf_section_of_type(file, SHT_GNU_verdef));
	uint64_t at = 0, step = 1;

	table->version_indexes = pp_elf_bytes(file, pp_elf_section_of_type(file, SHT_GNU_versym));
	for (; step && at + sizeof(GElf_Verdef) <= definitions.size; at += step) {
		const uint8_t *entry = definitions.data + at;
		uint64_t index = PP_ELF_FIELD(file, entry, Verdef, vd_ndx);
		uint64_t name_at = at + PP_ELF_FIELD(file, entry, Verdef, vd_aux);

		step = PP_ELF_FIELD(file, entry, Verdef, vd_next);
		if (index <= VER_NDX_GLOBAL || name_at + sizeof(GElf_Verdaux) > definitions.size)
			continue;
		while (table->versions.count <= index)
			if (pp_vec_push(&table->versions, NULL, err))
				return -1;
		table->versions.items[index] =
			pp_elf_string(&table->elf, PP_ELF_FIELD(file, definitions.data + name_at,
								Verdaux, vda_name));
	}
	return 0;
}

int pp_symbol_table_init(struct pp_image *image, const struct pp_elf_file *file,
			 const struct pp_elf_section *section, struct pp_symbol_table *out,
			 struct pp_error *err)
{
	*out = (struct pp_symbol_table){ .image = image, .elf = pp_elf_symbols_of(file, section) };
	out->count = out->elf.table.count;
	if (out->count > 1 && !out->elf.names.size)
		return pp_fail(err, PP_CORRUPT, "'%s' is damaged: its symbols have no string table",
			       file->path);
	return section->header.sh_type == SHT_DYNSYM ? read_versions(out, err) : 0;
}

void pp_symbol_table_fini(struct pp_symbol_table *table)
{
	pp_vec_fini(&table->versions);
	pp_vec_fini(&table->files);
}

static bool read_word(void *image, uint64_t address, uint64_t *out)
{
	return pp_image_read_word(image, address, out);
}

static bool is_padding(const char *name)
{
	return name[0] == '_' && (pp_starts_with(name, "__pfx_") || pp_starts_with(name, "__cfi_"));
}

bool pp_symbol_decode(struct pp_image *image, const struct pp_raw_symbol *raw,
		      struct pp_decoded_symbol *out)
{
	/* Function descriptors are read from the image, since a debug file holds none. */
	const struct pp_abi_file file = { image->info.e_flags, read_word, image };

	*out = (struct pp_decoded_symbol){ .name = raw->name, .address = raw->value };
	if (image->info.arch->decode_symbol)
		image->info.arch->decode_symbol(&file, raw, out);
	/* The assembler keeps .L labels on architectures with linker relaxation. */
	if (raw->type != STT_FUNC && pp_starts_with(raw->name, ".L"))
		return false;
	/* GCC's thunks call their function by such an alias, which says nothing of what it is. */
	if (pp_starts_with(raw->name, ".LTHUNK"))
		return false;
	return !out->is_mapping && *out->name && !is_padding(out->name);
}

static bool decode_entry(const struct pp_symbol_table *table, size_t index,
			 const struct pp_elf_symbol *entry, struct pp_decoded_symbol *out)
{
	const struct pp_raw_symbol raw = { .name = pp_elf_symbol_name(&table->elf, index),
					   .section = entry->section ? entry->section->name : "",
					   .value = entry->value,
					   .type = entry->type,
					   .other = entry->other };

	return pp_symbol_decode(table->image, &raw, out);
}

uint64_t pp_symbol_table_code_address(const struct pp_symbol_table *table, size_t index)
{
	struct pp_elf_symbol entry = pp_elf_symbol(&table->elf, index);
	struct pp_decoded_symbol decoded = { .address = entry.value };

	if (table->image->info.arch->decode_symbol)
		decode_entry(table, index, &entry, &decoded);
	return decoded.address;
}

size_t pp_symbol_table_next_near(const struct pp_symbol_table *table, size_t from, uint64_t start,
				 uint64_t size)
{
	const struct pp_elf_table *raw = &table->elf.table;

	/* The loop below needs st_value to be the final address, which in these it is not. */
	if (table->decoded || raw->file->header.e_type == ET_REL ||
	    table->image->info.arch->decode_symbol)
		return from;
	for (; from < table->count; from++) {
		const uint8_t *entry = pp_elf_entry(raw, from);

		if (pp_extents_touch(PP_ELF_FIELD(raw->file, entry, Sym, st_value),
				     PP_ELF_FIELD(raw->file, entry, Sym, st_size), start, size))
			break;
	}
	return from;
}

static bool is_in_memory(const struct pp_symbol_table *table, size_t index,
			 const struct pp_elf_symbol *entry)
{
	const struct pp_image *image = table->image;
	const char *data_pointer = image->info.arch->linkage->data_pointer.symbol;

	if (entry->type == STT_SECTION || entry->type == STT_FILE)
		return false;
	if (entry->section)
		return entry->section->header.sh_flags & SHF_ALLOC;
	if (!entry->absolute)
		return false;
	if (data_pointer && !strcmp(pp_elf_symbol_name(&table->elf, index), data_pointer))
		return true;
	/* A kernel's linker script makes some addresses absolute. Elsewhere these are numbers. */
	return image->info.kind == PP_IMAGE_KERNEL && pp_image_loaded_section(image, entry->value);
}

static enum pp_symbol_type type_of(const struct pp_elf_symbol *entry)
{
	bool in_code = entry->section && entry->section->header.sh_flags & SHF_EXECINSTR;

	switch (entry->type) {
	case STT_FUNC:
		return PP_SYMBOL_FUNCTION;
	case STT_GNU_IFUNC:
		return PP_SYMBOL_IFUNC;
	case STT_TLS:
		return PP_SYMBOL_THREAD_LOCAL;
	case STT_NOTYPE:
		return in_code ? PP_SYMBOL_FUNCTION : PP_SYMBOL_DATA;
	default:
		return PP_SYMBOL_DATA;
	}
}

/* .dynsym has a table of versions; .symtab spells them in the names. */
static int set_version(struct pp_symbol_table *table, size_t index, struct pp_symbol *symbol,
		       struct pp_error *err)
{
	const char *at = table->image->info.moving_stacks ? NULL : strchr(symbol->name, '@');

	symbol->default_version = true;
	if (index < table->version_indexes.size / 2) {
		uint64_t version = pp_elf_number(table->elf.table.file,
						 table->version_indexes.data + 2 * index, 2);

		symbol->default_version = !(version & VERSION_HIDDEN);
		version &= VERSION_HIDDEN - 1;
		if (version < table->versions.count)
			symbol->version = table->versions.items[version];
	} else if (at) {
		symbol->default_version = at[1] == '@';
		symbol->version = at + 1 + symbol->default_version;
		symbol->name = pp_arena_strndup(&table->image->arena, symbol->name,
						(size_t)(at - symbol->name));
	}
	return symbol->name ? 0 : pp_fail_no_memory(err);
}

/* A local symbol belongs to the last STT_FILE entry before it. */
static int set_file(struct pp_symbol_table *table, size_t index, struct pp_symbol *symbol,
		    struct pp_error *err)
{
	for (size_t i = 0; !table->files_listed && i < table->count; i++)
		if (pp_elf_symbol(&table->elf, i).type == STT_FILE &&
		    pp_vec_push(&table->files, i, err))
			return -1;
	table->files_listed = true;

	size_t before = PP_COUNT_LEADING(i, table->files.count, table->files.items[i] < index);
	const char *name =
		before ? pp_elf_symbol_name(&table->elf, table->files.items[before - 1]) : "";

	symbol->file = *name ? name : NULL;
	return 0;
}

int pp_symbol_table_decode(struct pp_symbol_table *table, size_t index, struct pp_symbols *out,
			   struct pp_error *err)
{
	if (table->decoded)
		return pp_vec_push(out, table->decoded[index], err);

	struct pp_elf_symbol entry = pp_elf_symbol(&table->elf, index);
	struct pp_decoded_symbol decoded;

	if (!is_in_memory(table, index, &entry) || pp_symbol_is_descriptor(table, &entry) ||
	    !decode_entry(table, index, &entry, &decoded))
		return 0;

	struct pp_symbol symbol = { .name = decoded.name,
				    .address = decoded.address,
				    .size = entry.size,
				    .type = type_of(&entry),
				    .local_entry = decoded.local_entry,
				    .global = entry.binding != STB_LOCAL,
				    .alternate_isa = decoded.alternate_isa };

	if (set_version(table, index, &symbol, err) ||
	    (!symbol.global && set_file(table, index, &symbol, err)))
		return -1;
	/* In Go, "main.cold" is just a function of the package main. */
	if (!table->image->info.moving_stacks)
		symbol.role = pp_symbol_role(symbol.name, NULL);
	return pp_vec_push(out, symbol, err);
}
