#include "elf/compression.h"
#include "elf/tables.h"
#include "image/module.h"

/* One section's contents, being relocated. */
struct contents {
	const struct pp_arch *arch;
	uint8_t *bytes;
	size_t size;
	uint64_t address;
};

static const struct pp_relocation *find_type(const struct pp_arch *arch, uint32_t type)
{
	for (const struct pp_relocation *row = arch->relocations; row && row->type; row++)
		if (row->type == type)
			return row;
	return NULL;
}

static uint64_t combine(enum pp_relocation_effect effect, uint64_t old, uint64_t value,
			uint64_t place)
{
	switch (effect) {
	case PP_RELOCATION_SET:
		return value;
	case PP_RELOCATION_RELATIVE:
		return value - place;
	case PP_RELOCATION_ADD:
		return old + value;
	case PP_RELOCATION_SUBTRACT:
		return old - value;
	default:
		return old;
	}
}

/* `target` is the symbol plus any explicit addend. False if the field is out of bounds. */
static bool patch(const struct contents *contents, const struct pp_relocation *type,
		  uint64_t offset, uint64_t target, bool addend_in_place)
{
	if (offset >= contents->size)
		return false;

	uint8_t *field = contents->bytes + offset;
	bool big_endian = contents->arch->big_endian, is_uleb = type->bits == PP_RELOCATION_ULEB128;
	struct pp_reader reader =
		pp_reader_of((struct pp_bytes){ field, contents->size - offset }, big_endian);
	uint64_t old =
		is_uleb ? pp_read_uleb(&reader) : pp_read_uint(&reader, (type->bits + 7) / 8);
	size_t size = (size_t)(reader.at - field);
	uint64_t mask = is_uleb ? UINT64_MAX : pp_bit_mask(type->bits);
	uint64_t value = combine(type->effect, old, target + (addend_in_place ? old : 0),
				 contents->address + offset);

	if (reader.overrun)
		return false;
	value = (old & ~mask) | (value & mask);
	for (size_t i = 0; i < size; i++, value >>= is_uleb ? 7 : 8)
		if (is_uleb)
			field[i] = (field[i] & 0x80) | (value & 0x7f);
		else
			field[big_endian ? size - 1 - i : i] = (uint8_t)value;
	return true;
}

/* Applies all that it can. Fails if that was not everything. */
static int relocate(const struct pp_elf_file *file, const struct pp_elf_section *table,
		    const struct contents *contents, struct pp_error *err)
{
	struct pp_elf_relocations relocations = pp_elf_relocations_of(file, table);
	struct pp_elf_symbols symbols =
		pp_elf_symbols_of(file, pp_elf_section(file, table->header.sh_link));
	uint32_t unknown_type = 0;
	bool damaged = false;

	for (size_t i = 0; i < relocations.table.count; i++) {
		struct pp_elf_relocation entry = pp_elf_relocation(&relocations, i);
		const struct pp_relocation *type = find_type(contents->arch, entry.type);

		if (!type)
			unknown_type = unknown_type ?: entry.type;
		else if (entry.symbol >= symbols.table.count ||
			 !patch(contents, type, entry.offset,
				pp_elf_symbol(&symbols, entry.symbol).value + entry.addend,
				!relocations.has_addends))
			damaged = true;
	}
	if (damaged)
		return pp_fail(err, PP_CORRUPT, "'%s' is damaged: %s points out of bounds",
			       file->path, table->name);
	if (unknown_type)
		return pp_fail(err, PP_NO_DEBUG_INFO,
			       "'%s': %s has a relocation of the unknown type %" PRIu32, file->path,
			       table->name, unknown_type);
	return 0;
}

static int relocate_loaded(const struct pp_image *image, struct pp_elf_section *section,
			   struct pp_error *err)
{
	struct pp_bytes bytes = pp_elf_bytes(image->file, section);
	const struct contents contents = { image->info.arch, (uint8_t *)bytes.data, bytes.size,
					   section->header.sh_addr };

	if (!section->pending_relocations || !(section->header.sh_flags & SHF_ALLOC))
		return 0;
	return relocate(image->file, PP_TAKE(section->pending_relocations), &contents, err);
}

void pp_module_relocate_loaded(struct pp_image *image, struct pp_elf_section *section)
{
	struct pp_error ignored;

	relocate_loaded(image, section, &ignored);
}

/* .eh_frame is PC-relative, and libdw takes its address from libelf's section header. */
static int relocate_eh_frame(const struct pp_image *image, struct pp_error *err)
{
	struct pp_elf_section *section = pp_elf_section_named(image->file, ".eh_frame");

	if (!section)
		return 0;
	if (!gelf_update_shdr(pp_elf_scn(image->file, section), &section->header))
		return pp_fail(err, PP_CORRUPT, "'%s' is damaged: .eh_frame: %s", image->file->path,
			       elf_errmsg(-1));
	return relocate_loaded(image, section, err);
}

int pp_module_relocate_dwarf(const struct pp_image *image, const struct pp_elf_file *file,
			     const struct pp_elf_file *plain, struct pp_error *err)
{
	for (size_t i = 1; i < file->section_count; i++) {
		struct pp_elf_section *section = &file->sections[i];
		const struct pp_elf_section *table = section->pending_relocations;
		struct pp_bytes bytes = pp_elf_bytes(plain, pp_elf_section(plain, i));
		const struct contents contents = { image->info.arch, (uint8_t *)bytes.data,
						   bytes.size, 0 };

		if (!table || !pp_is_debug_section(section))
			continue;
		/* If only a copy is relocated, a later copy will need the relocations again. */
		if (plain == file)
			section->pending_relocations = NULL;
		if (relocate(file, table, &contents, err))
			return -1;
	}
	return relocate_eh_frame(image, err);
}
