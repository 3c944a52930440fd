#include "elf/tables.h"

static struct pp_elf_table table_of(const struct pp_elf_file *file,
				    const struct pp_elf_section *section, Elf_Type type)
{
	struct pp_bytes bytes = pp_elf_bytes(file, section);
	size_t entry_size = gelf_fsize(file->elf, type, 1, EV_CURRENT);

	return (struct pp_elf_table){ file, bytes.data, bytes.size / entry_size, entry_size };
}

struct pp_elf_symbols pp_elf_symbols_of(const struct pp_elf_file *file,
					const struct pp_elf_section *section)
{
	struct pp_elf_symbols symbols = { .table.file = file };

	if (!section ||
	    (section->header.sh_type != SHT_SYMTAB && section->header.sh_type != SHT_DYNSYM))
		return symbols;
	symbols.table = table_of(file, section, ELF_T_SYM);
	symbols.names =
		pp_whole_strings(pp_elf_bytes(file, pp_elf_section(file, section->header.sh_link)));
	if (section->header.sh_type == SHT_SYMTAB && file->section_count >= SHN_LORESERVE)
		symbols.section_indexes =
			pp_elf_bytes(file, pp_elf_section_of_type(file, SHT_SYMTAB_SHNDX));
	return symbols;
}

struct pp_elf_relocations pp_elf_relocations_of(const struct pp_elf_file *file,
						const struct pp_elf_section *section)
{
	bool has_addends = section->header.sh_type == SHT_RELA;

	if (!has_addends && section->header.sh_type != SHT_REL)
		return (struct pp_elf_relocations){ .table.file = file };
	return (struct pp_elf_relocations){
		table_of(file, section, has_addends ? ELF_T_RELA : ELF_T_REL), has_addends
	};
}
