#include "image/code_relocations.h"

#include <unistd.h>

#include "elf/tables.h"
#include "image/image_private.h"

static bool is_applied(const struct pp_image *image, uint32_t type)
{
	const struct pp_relocation *row = image->info.arch->relocations;

	while (row && row->type && row->type != type)
		row++;
	return image->info.kind == PP_IMAGE_MODULE && row && row->type;
}

static int collect(struct pp_image *image, const struct pp_elf_section *table,
		   const GElf_Shdr *range, struct pp_code_relocations *out, struct pp_error *err)
{
	const struct pp_elf_file *file = image->file;
	struct pp_elf_relocations entries = pp_elf_relocations_of(file, table);
	struct pp_elf_symbols symbols =
		pp_elf_symbols_of(file, pp_elf_section(file, table->header.sh_link));
	uint64_t base = image->info.kind == PP_IMAGE_MODULE ? range->sh_addr : 0;

	for (size_t i = 0; i < entries.table.count; i++) {
		struct pp_elf_relocation entry = pp_elf_relocation(&entries, i);
		struct pp_code_relocation relocation = { .place = base + entry.offset,
							 .value = entry.addend,
							 .addend_in_place = !entries.has_addends };

		if (!entry.type || relocation.place - range->sh_addr >= range->sh_size)
			continue;
		if (entry.symbol && entry.symbol < symbols.table.count) {
			struct pp_elf_symbol symbol = pp_elf_symbol(&symbols, entry.symbol);

			relocation.symbol = pp_elf_symbol_name(&symbols, entry.symbol);
			relocation.undefined = !symbol.section;
			relocation.value += symbol.section ? symbol.value : 0;
		}
		relocation.applied = is_applied(image, entry.type);
		if (pp_vec_push(out, relocation, err))
			return -1;
	}
	return 0;
}

static int compare_places(const void *a, const void *b)
{
	const struct pp_code_relocation *first = a, *second = b;

	return PP_COMPARE(first->place, second->place);
}

int pp_image_section_relocations(struct pp_image *image, uint64_t address,
				 struct pp_code_relocations *out, struct pp_error *err)
{
	const struct pp_elf_section *section = pp_image_loaded_section(image, address);

	for (size_t i = 1; section && i < image->file->section_count; i++) {
		const struct pp_elf_section *table = &image->file->sections[i];
		bool applies =
			image->info.kind == PP_IMAGE_MODULE
				? pp_elf_section(image->file, table->header.sh_info) == section
				: table->header.sh_flags & SHF_ALLOC;

		if (applies && collect(image, table, &section->header, out, err))
			return -1;
	}
	pp_vec_sort(out, compare_places);
	return 0;
}

int pp_image_open_decompressed(struct pp_image *image, int *fd, struct pp_error *err)
{
	/* Opened again, since the image's own copy has been relocated. */
	PP_AUTO_ELF_FILE struct pp_elf_file *file = NULL;
	char magic[SELFMAG];

	if (pread(image->file->fd, magic, SELFMAG, 0) == SELFMAG &&
	    memcmp(magic, ELFMAG, SELFMAG) == 0) {
		*fd = -1;
		return 0;
	}
	if (pp_elf_file_open(image->file->path, &image->work, &file, err))
		return -1;
	return pp_elf_file_to_memfd(file, fd, err);
}
