#include "dwarf/die.h"

#include <gelf.h>

static const char *string_attribute(Dwarf_Die *die, unsigned attribute)
{
	Dwarf_Attribute value;

	return dwarf_formstring(dwarf_attr_integrate(die, attribute, &value));
}

const char *pp_die_name(Dwarf_Die *die)
{
	return string_attribute(die, DW_AT_name);
}

const char *pp_die_linkage_name(Dwarf_Die *die)
{
	const char *name = string_attribute(die, DW_AT_linkage_name);

	return name ? name : string_attribute(die, DW_AT_MIPS_linkage_name);
}

const char *pp_die_symbol_name(const Dwarf_Die *die)
{
	Dwarf_Die copy = *die;

	return pp_die_linkage_name(&copy) ?: pp_die_name(&copy) ?: "";
}

bool pp_die_flag(Dwarf_Die *die, unsigned attribute)
{
	Dwarf_Attribute value;
	bool flag;
	/* A definition does not inherit this one from the declaration that it completes. */
	Dwarf_Attribute *found = attribute == DW_AT_declaration
					 ? dwarf_attr(die, attribute, &value)
					 : dwarf_attr_integrate(die, attribute, &value);

	return dwarf_formflag(found, &flag) == 0 && flag;
}

bool pp_die_number(Dwarf_Die *die, unsigned attribute, uint64_t *out)
{
	Dwarf_Attribute value;
	Dwarf_Word number;

	if (dwarf_formudata(dwarf_attr_integrate(die, attribute, &value), &number))
		return false;
	*out = number;
	return true;
}

static bool follow(Dwarf_Attribute *reference, Dwarf_Die *out)
{
	Dwarf_Die target;

	if (!dwarf_formref_die(reference, &target))
		return false;
	*out = target;
	return true;
}

bool pp_die_reference(Dwarf_Die *die, unsigned attribute, Dwarf_Die *out)
{
	Dwarf_Attribute value;

	return follow(dwarf_attr_integrate(die, attribute, &value), out);
}

bool pp_die_is_const(Dwarf_Die *variable)
{
	Dwarf_Die type = *variable;

	for (int i = 0; i < PP_MAX_DIE_LINKS && pp_die_reference(&type, DW_AT_type, &type); i++)
		if (dwarf_tag(&type) != DW_TAG_typedef)
			return dwarf_tag(&type) == DW_TAG_const_type;
	return false;
}

bool pp_die_follow(Dwarf_Die *die, unsigned attribute)
{
	Dwarf_Attribute value;

	return follow(dwarf_attr(die, attribute, &value), die);
}

static bool line_unit(Dwarf_CU *unit, Dwarf_Die *out)
{
	Dwarf_Attribute table;
	Dwarf_Die die;
	uint8_t type;

	if (dwarf_cu_info(unit, NULL, &type, &die, NULL, NULL, NULL, NULL))
		return false;
	/* libdw leads from a split unit to its skeleton only by way of an attribute. */
	if (type == DW_UT_split_compile && dwarf_attr_integrate(&die, DW_AT_stmt_list, &table))
		return dwarf_cu_info(table.cu, NULL, NULL, out, NULL, NULL, NULL, NULL) == 0;
	*out = die;
	return true;
}

bool pp_die_line_unit(Dwarf_Die *die, Dwarf_Die *out)
{
	return line_unit(die->cu, out);
}

/* Before 0.191, dwarf_decl_file refuses DWARF 5's file 0 and aborts on a split unit. */
const char *pp_die_file(Dwarf_Die *die, unsigned attribute)
{
	Dwarf_Attribute value;
	Dwarf_Files *files;
	Dwarf_Word index;
	Dwarf_Die unit;
	size_t count;

	if (dwarf_formudata(dwarf_attr_integrate(die, attribute, &value), &index) ||
	    !line_unit(value.cu, &unit) || dwarf_getsrcfiles(&unit, &files, &count) ||
	    index >= count)
		return NULL;

	const char *path = dwarf_filesrc(files, index, NULL, NULL);

	/* libdw's stand-in for file 0 in the older tables, where it means "none". */
	return path && !index && strcmp(path, "???") == 0 ? NULL : path;
}

Dwarf_Die pp_die_origin(Dwarf_Die *die)
{
	Dwarf_Die origin = *die;

	for (int i = 0; i < PP_MAX_DIE_LINKS && pp_die_follow(&origin, DW_AT_abstract_origin); i++)
		;
	return origin;
}

int pp_die_check_order(Dwarf_Die *die, const void **last, struct pp_error *err)
{
	if ((uintptr_t)die->addr <= (uintptr_t)*last)
		return pp_fail(err, PP_CORRUPT,
			       "the DWARF entry at %#" PRIx64 " overlaps the one before it",
			       (uint64_t)dwarf_dieoffset(die));
	*last = die->addr;
	return 0;
}

/* Compilers list the part that holds the entry first; a cold part may lie below it. */
static bool base_address(Dwarf_Die *die, Dwarf_Addr *out)
{
	Dwarf_Addr base, end;

	return dwarf_lowpc(die, out) == 0 || dwarf_ranges(die, 0, &base, out, &end) > 0;
}

size_t pp_die_count_children(Dwarf_Die *die, int tag)
{
	size_t count = 0;
	Dwarf_Die child;

	pp_for_each_child(child, die)
		count += dwarf_tag(&child) == tag;
	return count;
}

bool pp_die_entry(Dwarf_Die *die, uint64_t *out)
{
	Dwarf_Attribute value;
	Dwarf_Attribute *entry = dwarf_attr(die, DW_AT_entry_pc, &value);
	Dwarf_Word offset = 0;
	Dwarf_Addr address;

	if (!entry || dwarf_formaddr(entry, &address)) {
		/* DWARF 5 also allows an offset from the base address. */
		if (!base_address(die, &address) || (entry && dwarf_formudata(entry, &offset)))
			return false;
	}
	*out = address + offset;
	return true;
}

static bool is_debug_section(const char *section, const char *name)
{
	if (pp_starts_with(section, ".debug_"))
		section += strlen(".debug_");
	else if (pp_starts_with(section, ".zdebug_"))
		section += strlen(".zdebug_");
	else
		return false;
	if (!pp_starts_with(section, name))
		return false;
	section += strlen(name);
	return !*section || strcmp(section, ".dwo") == 0;
}

/* libdw has inflated the sections that it knows, in the Elf that it was opened on. */
struct pp_bytes pp_debug_section(Dwarf *handle, const char *name)
{
	Elf *elf = dwarf_getelf(handle);
	size_t names;

	if (!elf || elf_getshdrstrndx(elf, &names))
		return (struct pp_bytes){ 0 };
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		GElf_Shdr header;

		if (!gelf_getshdr(section, &header) ||
		    header.sh_flags & (SHF_COMPRESSED | SHF_GROUP))
			continue;

		const char *found = elf_strptr(elf, names, header.sh_name);
		Elf_Data *data =
			found && is_debug_section(found, name) ? elf_getdata(section, NULL) : NULL;

		if (data && data->d_buf)
			return (struct pp_bytes){ data->d_buf, data->d_size };
	}
	return (struct pp_bytes){ 0 };
}

struct pp_bytes pp_die_section(Dwarf_Die *die, const char *name)
{
	return pp_debug_section(dwarf_cu_getdwarf(die->cu), name);
}

bool pp_die_is_big_endian(Dwarf_Die *die)
{
	const char *ident = elf_getident(dwarf_getelf(dwarf_cu_getdwarf(die->cu)), NULL);

	return ident && ident[EI_DATA] == ELFDATA2MSB;
}

const char *pp_die_build_dir(Dwarf_Die *die)
{
	Dwarf_Attribute attr;
	Dwarf_Die unit;

	if (!pp_die_line_unit(die, &unit))
		return NULL;
	return dwarf_formstring(dwarf_attr_integrate(&unit, DW_AT_comp_dir, &attr));
}
