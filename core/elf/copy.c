#include "elf/copy.h"

#include <sys/param.h>

#include "base/pages.h"
#include "elf/tables.h"

enum {
	ALIGNMENT = 16
};

int pp_elf_copy_init(const struct pp_elf_file *original, struct pp_elf_copy *copy,
		     struct pp_error *err)
{
	*copy = (struct pp_elf_copy){
		.original = original,
		.sections = calloc(original->section_count + 1, sizeof(*copy->sections)),
	};
	return copy->sections ? 0 : pp_fail_no_memory(err);
}

void pp_elf_copy_fini(struct pp_elf_copy *copy)
{
	free(copy->sections);
	free(copy->buffer);
}

static void write_section_header(const struct pp_elf_copy *copy, size_t index, uint8_t *header)
{
	const struct pp_elf_copied_section *section = &copy->sections[index];
	const struct pp_elf_file *file = copy->original;
	uint64_t flags = file->sections[index].header.sh_flags;

	if (!section->kept) {
		memset(header, 0, gelf_fsize(file->elf, ELF_T_SHDR, 1, EV_CURRENT));
		return;
	}
	PP_ELF_SET_FIELD(file, header, Shdr, sh_flags, flags & ~(uint64_t)SHF_COMPRESSED);
	PP_ELF_SET_FIELD(file, header, Shdr, sh_offset, section->bytes - copy->buffer);
	PP_ELF_SET_FIELD(file, header, Shdr, sh_size, section->size);
	PP_ELF_SET_FIELD(file, header, Shdr, sh_addralign, 1);
}

/* The section table follows the ELF header. */
static void write_headers(const struct pp_elf_copy *copy, size_t entry_size)
{
	const struct pp_elf_file *file = copy->original;
	uint8_t *table = copy->buffer + sizeof(GElf_Ehdr);

	memcpy(copy->buffer, file->contents.data, sizeof(GElf_Ehdr));
	PP_ELF_SET_FIELD(file, copy->buffer, Ehdr, e_phoff, 0);
	PP_ELF_SET_FIELD(file, copy->buffer, Ehdr, e_phnum, 0);
	PP_ELF_SET_FIELD(file, copy->buffer, Ehdr, e_shoff, table - copy->buffer);
	memcpy(table, file->contents.data + file->header.e_shoff, file->section_count * entry_size);
	for (size_t i = 1; i < file->section_count; i++)
		write_section_header(copy, i, table + i * entry_size);
}

int pp_elf_copy_lay_out(struct pp_elf_copy *copy, struct pp_error *err)
{
	const struct pp_elf_file *file = copy->original;
	size_t entry_size = gelf_fsize(file->elf, ELF_T_SHDR, 1, EV_CURRENT), names_index = 0;
	size_t start = roundup(sizeof(GElf_Ehdr) + file->section_count * entry_size, ALIGNMENT);
	uint64_t most = MIN(pp_bit_mask(8 * file->word_size), SIZE_MAX) - ALIGNMENT;

	elf_getshdrstrndx(file->elf, &names_index);

	struct pp_bytes names = pp_elf_bytes(file, pp_elf_section(file, names_index));

	if (!names.size)
		return pp_fail(err, PP_CORRUPT, "'%s' is damaged: its sections have no names",
			       file->path);
	if (copy->sections[names_index].kept)
		return pp_fail(err, PP_CORRUPT, "'%s' is damaged: its section names are in %s",
			       file->path, file->sections[names_index].name);
	copy->sections[names_index] =
		(struct pp_elf_copied_section){ .kept = true, .size = names.size };
	copy->size = start;
	for (size_t i = 1; i < file->section_count; i++) {
		if (copy->size > most || copy->sections[i].size > most - copy->size)
			return pp_fail(err, PP_LIMIT,
				       "the sections of '%s' are too large to address", file->path);
		copy->size += roundup(copy->sections[i].size, ALIGNMENT);
	}
	if (!(copy->buffer = calloc(1, copy->size)))
		return pp_fail_no_memory(err);
	pp_prefer_huge_pages((struct pp_bytes){ copy->buffer, copy->size });
	for (size_t i = 1; i < file->section_count; i++) {
		copy->sections[i].bytes = copy->buffer + start;
		if (i == names_index)
			memcpy(copy->buffer + start, names.data, names.size);
		start += roundup(copy->sections[i].size, ALIGNMENT);
	}
	write_headers(copy, entry_size);
	return 0;
}

int pp_elf_copy_open(struct pp_elf_copy *copy, struct pp_elf_file **out, struct pp_error *err)
{
	return pp_elf_file_from_memory(copy->original->path, PP_TAKE(copy->buffer), copy->size, out,
				       err);
}
