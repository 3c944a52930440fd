#include "image/module.h"

#include <sys/param.h>

enum {
	/* Leaves room for undefined symbols, which are at zero. */
	FIRST_ADDRESS = 0x10000,
	/* Also the gap that keeps one section's end from being the next one's start. */
	SECTION_ALIGNMENT = 64,
	/* struct module starts with its state and a list head. */
	WORDS_BEFORE_NAME = 3,
};

static const char this_module[] = ".gnu.linkonce.this_module";

bool pp_is_module(const struct pp_elf_file *file)
{
	return pp_elf_section_named(file, ".modinfo") || pp_elf_section_named(file, this_module);
}

static const char *module_name(const struct pp_elf_file *file)
{
	struct pp_reader reader = pp_elf_reader(file, pp_elf_section_named(file, ".modinfo"));

	while (pp_reader_left(&reader)) {
		const char *field = pp_read_string(&reader);

		if (pp_starts_with(field, "name="))
			return field + strlen("name=");
	}
	/* Before Linux 4.13, only struct module has it. */
	reader = pp_elf_reader(file, pp_elf_section_named(file, this_module));
	pp_read_bytes(&reader, WORDS_BEFORE_NAME * file->word_size);
	return pp_read_string(&reader);
}

static bool is_loaded(const struct pp_elf_section *section)
{
	return section->header.sh_flags & SHF_ALLOC;
}

static void link_relocations(struct pp_elf_file *file)
{
	for (size_t i = 1; i < file->section_count; i++) {
		const GElf_Shdr *header = &file->sections[i].header;
		struct pp_elf_section *target = pp_elf_section(file, header->sh_info);

		if (target && (header->sh_type == SHT_RELA || header->sh_type == SHT_REL))
			target->pending_relocations = &file->sections[i];
	}
}

int pp_module_init(struct pp_image *image, struct pp_error *err)
{
	struct pp_elf_file *file = image->file;
	uint64_t address = FIRST_ADDRESS;

	image->info.module = pp_arena_printf(&image->arena, "%s", module_name(file));
	if (!image->info.module)
		return pp_fail_no_memory(err);
	if (!*image->info.module)
		return pp_fail(err, PP_CORRUPT, "'%s' is damaged: it records no module name",
			       file->path);
	for (size_t i = 1; i < file->section_count; i++) {
		GElf_Shdr *header = &file->sections[i].header;

		header->sh_addr = is_loaded(&file->sections[i]) ? address : 0;
		if (!header->sh_addr)
			continue;
		if (header->sh_size > INT32_MAX || address > INT32_MAX)
			return pp_fail(err, PP_CORRUPT,
				       "'%s' is damaged: its sections take up over 2 GiB",
				       file->path);
		address += roundup(header->sh_size + 1, SECTION_ALIGNMENT);
	}
	link_relocations(file);
	return 0;
}

void pp_module_place_debug_file(const struct pp_image *image, struct pp_elf_file *debug_file)
{
	const struct pp_elf_file *file = image->file;
	size_t next = 0;

	for (size_t i = 1; i < debug_file->section_count; i++) {
		struct pp_elf_section *section = &debug_file->sections[i];

		section->header.sh_addr = 0;
		/* Stripping keeps the order, which tells apart sections of the same name. */
		for (size_t step = 0; is_loaded(section) && step < file->section_count; step++) {
			size_t at = (next + step) % file->section_count;

			if (strcmp(file->sections[at].name, section->name) == 0) {
				section->header.sh_addr = file->sections[at].header.sh_addr;
				next = at + 1;
				break;
			}
		}
	}
	link_relocations(debug_file);
}
