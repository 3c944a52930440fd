/* Finding an architecture, and a register in it. */
#include <fnmatch.h>
#include <sys/param.h>

#include "arch/backend.h"
#include "base/suggest.h"
#include "base/text.h"

#define ADDRESS_OF(name) &pp_arch_##name,
static const struct pp_arch *const architectures[] = { PP_ARCHITECTURES(ADDRESS_OF) };

const struct pp_arch *pp_arch_at(size_t index)
{
	return index < PP_COUNT(architectures) ? architectures[index] : NULL;
}

const struct pp_arch *pp_arch_for_elf(uint16_t machine, unsigned word_size, bool big_endian)
{
	const struct pp_arch *arch;

	for (size_t i = 0; (arch = pp_arch_at(i)); i++)
		if (arch->machine == machine && arch->word_size == word_size &&
		    arch->big_endian == big_endian)
			break;
	return arch;
}

const struct pp_arch *pp_arch_for_uname(const char *machine)
{
	const struct pp_arch *arch;

	for (size_t i = 0; (arch = pp_arch_at(i)); i++)
		if (fnmatch(arch->uname, machine, 0) == 0)
			break;
	return arch;
}

static bool is_called(const struct pp_arch *arch, const char *name)
{
	for (const char *const *other = arch->spellings; other && *other; other++)
		if (strcasecmp(*other, name) == 0)
			return true;
	return strcasecmp(arch->name, name) == 0;
}

int pp_arch_find(const char *name, const struct pp_arch **out, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text known = { 0 };
	const struct pp_arch *arch;

	for (size_t i = 0; (arch = pp_arch_at(i)); i++) {
		if (is_called(arch, name)) {
			*out = arch;
			return 0;
		}
		pp_text_add(&known, "%s%s", i ? ", " : "", arch->name);
	}
	return pp_fail(err, PP_USAGE, "unknown architecture '%s'; choose from %s", name,
		       pp_text_chars(&known));
}

const char *pp_arch_name(const struct pp_arch *arch)
{
	return arch->name;
}

const struct pp_reg *pp_reg_by_name(const struct pp_arch *arch, const char *name)
{
	for (const struct pp_reg *reg = arch->regs; reg < arch->regs + arch->reg_count; reg++)
		if (strcmp(reg->name, name) == 0 || (reg->alias && strcmp(reg->alias, name) == 0))
			return reg;
	return NULL;
}

const struct pp_reg *pp_reg_by_dwarf(const struct pp_arch *arch, uint64_t number)
{
	if (number - arch->dwarf_synonyms.first < arch->dwarf_synonyms.count)
		number -= arch->dwarf_synonyms.first;
	for (const struct pp_reg *reg = arch->regs; reg < arch->regs + arch->reg_count; reg++)
		if (reg->dwarf != PP_NO_DWARF && (uint64_t)reg->dwarf == number)
			return reg;
	return NULL;
}

uint32_t pp_pt_regs_size(const struct pp_arch *arch)
{
	uint32_t last = 0;

	for (size_t i = 0; i < arch->reg_count; i++)
		last = MAX(last, arch->regs[i].offset);
	return last + arch->word_size;
}

int pp_reg_find(const struct pp_arch *arch, const char *name, const struct pp_reg **out,
		struct pp_error *err)
{
	struct pp_suggestions near = { .wanted = name + (name[0] == '%') };
	const struct pp_reg *reg = pp_reg_by_name(arch, near.wanted);

	if (reg) {
		*out = reg;
		return 0;
	}
	for (size_t i = 0; i < arch->reg_count; i++)
		pp_suggestions_offer(&near, arch->regs[i].name);
	pp_error_set(err, PP_NOT_FOUND, "%s has no register '%s'", arch->name, name);
	pp_suggestions_append(&near, err);
	return -1;
}

int pp_arch_register_offset(const struct pp_arch *arch, const char *name, uint32_t *out,
			    struct pp_error *err)
{
	const struct pp_reg *reg;

	if (pp_reg_find(arch, name, &reg, err))
		return -1;
	*out = reg->offset;
	return 0;
}
