#include "image/imports.h"

#include "elf/tables.h"
#include "image/image_private.h"

/* A pointer among ordinary data will not do, since the program may change it. */
static bool is_in_got(struct pp_image *image, uint64_t address)
{
	struct pp_section section;

	return pp_image_section_at(image, address, &section) &&
	       (!strcmp(section.name, ".got") || !strcmp(section.name, ".toc"));
}

static uint64_t slot_of(struct pp_image *image, size_t symbol)
{
	PP_EACH(table, &image->loaded) {
		struct pp_elf_relocations relocations = pp_elf_relocations_of(image->file, *table);

		for (size_t i = 0; i < relocations.table.count; i++) {
			struct pp_elf_relocation relocation = pp_elf_relocation(&relocations, i);

			if (relocation.symbol == symbol && !relocation.addend &&
			    is_in_got(image, relocation.offset))
				return relocation.offset;
		}
	}
	return 0;
}

bool pp_image_find_import(struct pp_image *image, const char *name, struct pp_import *out)
{
	if (!image->file || image->info.kind == PP_IMAGE_KERNEL)
		return false;

	bool is_module = image->info.kind == PP_IMAGE_MODULE;
	struct pp_elf_symbols symbols = pp_elf_symbols_of(
		image->file,
		pp_elf_section_of_type(image->file, is_module ? SHT_SYMTAB : SHT_DYNSYM));

	for (size_t i = 1; i < symbols.table.count; i++) {
		struct pp_elf_symbol symbol = pp_elf_symbol(&symbols, i);

		if (symbol.section || symbol.absolute || symbol.type == STT_FUNC ||
		    strcmp(pp_elf_symbol_name(&symbols, i), name) != 0)
			continue;
		*out = (struct pp_import){ is_module ? 0 : slot_of(image, i),
					   symbol.type == STT_TLS };
		return true;
	}
	return false;
}
