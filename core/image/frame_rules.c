/*
 * libdw reads no rules for an ELF machine that it does not know. Where the architecture names a
 * stand-in, libdw is given a copy of the section in a file that claims to be of that machine.
 */
#include "image/frame_rules.h"

#include "arch/unwinding.h"
#include "dwarf/dwarf.h"
#include "elf/copy.h"
#include "elf/tables.h"
#include "image/debug/file.h"
#include "image/image_private.h"

struct pp_frame_rules {
	Dwarf_CFI *eh_frame;
	Dwarf *debug_frame; /* reads its copy */
	struct pp_elf_file *eh_frame_copy, *debug_frame_copy;
};

void pp_frame_rules_free(struct pp_frame_rules *rules)
{
	if (!rules)
		return;
	if (rules->eh_frame)
		dwarf_cfi_end(rules->eh_frame);
	dwarf_end(rules->debug_frame);
	pp_elf_file_close(rules->eh_frame_copy);
	pp_elf_file_close(rules->debug_frame_copy);
	free(rules);
}

static struct pp_frame_rules *rules_of(struct pp_image *image)
{
	if (!image->frame_rules)
		image->frame_rules = calloc(1, sizeof(*image->frame_rules));
	return image->frame_rules;
}

/* `contents` has the sections of `file`, inflated and relocated. NULL if none is named so. */
static struct pp_elf_file *disguise(const struct pp_elf_file *file, Elf *contents,
				    const char *const names[2], uint16_t machine)
{
	PP_AUTO_ELF_COPY struct pp_elf_copy copy = { 0 };
	struct pp_elf_file *disguised;
	const Elf_Data *data[2] = { 0 };
	struct pp_error ignored;
	size_t indexes[2];

	for (size_t i = 0; i < PP_COUNT(data); i++) {
		const struct pp_elf_section *section = pp_elf_section_named(file, names[i]);

		indexes[i] = section ? (size_t)(section - file->sections) : 0;
		if (pp_elf_bytes(file, section).size)
			data[i] = elf_getdata(elf_getscn(contents, indexes[i]), NULL);
	}
	if ((!data[0] && !data[1]) || pp_elf_copy_init(file, &copy, &ignored))
		return NULL;
	for (size_t i = 0; i < PP_COUNT(data); i++)
		if (data[i])
			copy.sections[indexes[i]] =
				(struct pp_elf_copied_section){ .kept = true,
								.size = data[i]->d_size };
	if (pp_elf_copy_lay_out(&copy, &ignored))
		return NULL;
	for (size_t i = 0; i < PP_COUNT(data); i++)
		if (data[i] && data[i]->d_buf)
			memcpy(copy.sections[indexes[i]].bytes, data[i]->d_buf, data[i]->d_size);
	PP_ELF_SET_FIELD(file, copy.buffer, Ehdr, e_machine, machine);
	return pp_elf_copy_open(&copy, &disguised, &ignored) ? NULL : disguised;
}

Dwarf_CFI *pp_image_eh_frame(struct pp_image *image)
{
	static const char *const names[] = { ".eh_frame", ".eh_frame_hdr" };
	uint16_t stand_in = image->info.arch->unwinding->stand_in_machine;
	struct pp_frame_rules *rules = rules_of(image);
	const struct pp_elf_file *file = image->file;

	if (!rules || !file)
		return NULL;
	if (stand_in && !rules->eh_frame_copy)
		rules->eh_frame_copy = disguise(file, file->elf, names, stand_in);
	if (!rules->eh_frame)
		rules->eh_frame = dwarf_getcfi_elf((rules->eh_frame_copy ?: file)->elf);
	return rules->eh_frame;
}

Dwarf_CFI *pp_image_debug_frame(struct pp_image *image)
{
	static const char *const names[] = { ".debug_frame", ".zdebug_frame" };
	uint16_t stand_in = image->info.arch->unwinding->stand_in_machine;
	struct pp_frame_rules *rules = rules_of(image);
	struct pp_elf_file *file;
	struct pp_error ignored;
	struct pp_dwarf *dwarf;

	if (!rules || pp_image_dwarf(image, &dwarf, &ignored))
		return NULL;
	if (!stand_in || !dwarf_getcfi(pp_dwarf_handle(dwarf)))
		return dwarf_getcfi(pp_dwarf_handle(dwarf));
	if (!rules->debug_frame_copy && !pp_image_dwarf_file(image, &file, &ignored) &&
	    (rules->debug_frame_copy =
		     disguise(file, dwarf_getelf(pp_dwarf_handle(dwarf)), names, stand_in)))
		rules->debug_frame =
			dwarf_begin_elf(rules->debug_frame_copy->elf, DWARF_C_READ, NULL);
	return dwarf_getcfi(rules->debug_frame);
}
