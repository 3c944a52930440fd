/*
 * libdw opens a .dwo only by the name in its skeleton unit. That fails for -gsplit-dwarf=single and
 * zstd in libdw 0.188, under a symfs, and for a relative name when libdw reads the program from
 * memory. So we find the file, put its split sections in a memfd, and point the skeleton's name at
 * /proc/self/fd/N while libdw opens it.
 */
#include "image/debug/split.h"

#include <libgen.h>
#include <stdio.h>

#include "base/descriptor.h"
#include "base/text.h"
#include "dwarf/units.h"
#include "elf/compression.h"
#include "elf/tables.h"

/* Weak: only a libdw that reads .dwp packages defines it. */
__attribute__((weak)) int dwarf_cu_dwp_section_info(Dwarf_CU *unit, unsigned section,
						    Dwarf_Off *offset, Dwarf_Off *size);

static bool has_package(const struct pp_elf_file *file)
{
	PP_AUTO_TEXT struct pp_text path = { 0 };

	pp_text_add(&path, "%s.dwp", file->path);
	return !access(pp_text_chars(&path), F_OK);
}

bool pp_has_usable_dwarf_package(const struct pp_elf_file *file)
{
	return dwarf_cu_dwp_section_info && has_package(file);
}

/* Visiting each unit would map much of a large file, so search the abbreviations first. */
static bool may_have_skeletons(Dwarf *handle)
{
	static const uint8_t name_attributes[][2] = {
		{ DW_AT_dwo_name, DW_FORM_strp },
		{ DW_AT_dwo_name, DW_FORM_strx1 },
		{ (DW_AT_GNU_dwo_name & 0x7f) | 0x80, DW_AT_GNU_dwo_name >> 7 },
	};
	struct pp_bytes abbrevs = pp_debug_section(handle, "abbrev");

	if (!abbrevs.size || !pp_debug_section(handle, "addr").size)
		return false;
	for (size_t i = 0; i < PP_COUNT(name_attributes); i++)
		if (memmem(abbrevs.data, abbrevs.size, name_attributes[i],
			   sizeof(*name_attributes)))
			return true;
	return false;
}

bool pp_lacks_split_units(Dwarf *handle)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die split;
	uint8_t type;

	if (!may_have_skeletons(handle))
		return false;
	while (!dwarf_get_units(handle, unit, &unit, NULL, &type, NULL, &split))
		if (type == DW_UT_skeleton && !split.cu)
			return true;
	return false;
}

/* Where a string attribute's offset in .debug_str is stored; NULL if it has none. */
static uint8_t *find_string_offset(Dwarf_Die *unit, Dwarf_Attribute *string, uint8_t offset_size)
{
	struct pp_bytes offsets = pp_die_section(unit, "str_offsets");
	struct pp_bytes info = pp_die_section(unit, "info");
	struct pp_reader operand = { string->valp, info.data + info.size,
				     pp_die_is_big_endian(unit), false };
	uint64_t base, index;

	if (string->form == DW_FORM_strp)
		return string->valp;
	if (string->form == DW_FORM_strx)
		index = pp_read_uleb(&operand);
	else if (string->form >= DW_FORM_strx1 && string->form <= DW_FORM_strx4)
		index = pp_read_uint(&operand, string->form - DW_FORM_strx1 + 1);
	else
		return NULL;
	if (!pp_die_number(unit, DW_AT_str_offsets_base, &base) || base > offsets.size ||
	    index >= (offsets.size - base) / offset_size)
		return NULL;
	return (uint8_t *)offsets.data + base + index * offset_size;
}

static uint64_t unit_id(Dwarf_CU *unit)
{
	uint64_t id = 0;

	dwarf_cu_info(unit, NULL, NULL, NULL, NULL, &id, NULL, NULL);
	return id;
}

static bool holds_split_unit(const struct pp_elf_file *file, uint64_t id)
{
	Dwarf *handle = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
	Dwarf_CU *unit = NULL;
	bool holds = false;
	uint8_t type;

	while (handle && !holds && !dwarf_get_units(handle, unit, &unit, NULL, &type, NULL, NULL))
		holds = type == DW_UT_split_compile && unit_id(unit) == id;
	dwarf_end(handle);
	return holds;
}

/* Sets `*out` to the split sections of the file, if they hold that unit. */
static int try_split_file(const struct pp_image *image, const char *path, uint64_t id,
			  struct pp_elf_file **out, struct pp_error *err)
{
	const struct pp_debug_copy_options options = { .only_split = true };
	PP_AUTO_ELF_FILE struct pp_elf_file *file = NULL, *copy = NULL;
	struct pp_work silent = image->work;

	/* The caller reports progress, once for each unit. */
	silent.progress = NULL;
	if (pp_elf_file_open(path, &silent, &file, err) ||
	    pp_copy_debug_sections(file, &options, &silent, &copy, err))
		return err->reason == PP_NO_MEMORY || err->reason == PP_LIMIT ? -1 : 0;
	if (holds_split_unit(copy, id))
		*out = PP_TAKE(copy);
	return 0;
}

/* `name` is relative to DW_AT_comp_dir, which may be relative to the program's directory. */
static int find_split_file(const struct pp_image *image, const struct pp_elf_file *owner,
			   Dwarf_Die *skeleton, const char *name, struct pp_elf_file **out,
			   struct pp_error *err)
{
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	PP_AUTO_FREE char *real = realpath(owner->path, NULL);
	Dwarf_Attribute value;
	const char *build_dir = dwarf_formstring(dwarf_attr(skeleton, DW_AT_comp_dir, &value));
	const char *built = *name == '/' || !build_dir
				    ? name
				    : pp_arena_printf(&arena, "%s/%s", build_dir, name);
	const char *home = real ? dirname(real) : ".";

	if (!built)
		return pp_fail_no_memory(err);

	const char *paths[] = {
		pp_arena_printf(&arena, "%s/%s", home, name),
		pp_arena_printf(&arena, "%s/%s", *built == '/' ? image->symfs : home, built),
		built,
	};

	for (size_t i = 0; i < PP_COUNT(paths) && !*out; i++)
		if (paths[i] ? try_split_file(image, paths[i], unit_id(skeleton->cu), out, err)
			     : pp_fail_no_memory(err))
			return -1;
	return 0;
}

static int link_split_unit(const struct pp_image *image, const struct pp_elf_file *owner,
			   Dwarf_Die *skeleton, struct pp_error *err)
{
	struct pp_bytes strings = pp_die_section(skeleton, "str");
	PP_AUTO_ELF_FILE struct pp_elf_file *split = NULL;
	PP_AUTO_CLOSE int fd = -1;
	Dwarf_Attribute attribute;
	const char *name = pp_split_file_name(skeleton, &attribute);
	uint8_t *offset, offset_size;
	Dwarf_Die linked;

	if (!name || strings.size < PP_SPLIT_PATH_SIZE ||
	    dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, NULL, NULL, NULL, &offset_size) ||
	    !(offset = find_string_offset(skeleton, &attribute, offset_size)))
		return 0;
	if (find_split_file(image, owner, skeleton, name, &split, err))
		return -1;
	if (!split)
		return 0;
	if (pp_elf_file_to_memfd(split, &fd, err))
		return -1;

	uint64_t original = pp_elf_number(owner, offset, offset_size);
	size_t spare = strings.size - PP_SPLIT_PATH_SIZE;

	snprintf((char *)strings.data + spare, PP_SPLIT_PATH_SIZE, "/proc/self/fd/%d", fd);
	pp_elf_set_number(owner, offset, offset_size, spare);
	dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, &linked, NULL, NULL, NULL);
	pp_elf_set_number(owner, offset, offset_size, original);
	return 0;
}

int pp_link_split_units(const struct pp_image *image, const struct pp_elf_file *file, Dwarf *handle,
			struct pp_error *err)
{
	size_t size = pp_debug_section(handle, "info").size;
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;
	uint8_t type;

	while (!dwarf_get_units(handle, unit, &unit, NULL, &type, &die, NULL))
		if (type == DW_UT_skeleton &&
		    (pp_work_report(&image->work, "scanning", dwarf_dieoffset(&die), size, err) ||
		     link_split_unit(image, file, &die, err)))
			return -1;
	if (!has_package(file) || !pp_lacks_split_units(handle))
		return 0;
	return pp_fail(err, PP_NO_DEBUG_INFO, "the split DWARF package '%s.dwp' %s", file->path,
		       dwarf_cu_dwp_section_info
			       ? "lacks a unit, or is from another build"
			       : "needs libdw 0.191 or later; with this one, keep the .dwo files");
}
