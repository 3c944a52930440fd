/* The section names in a generated header. */
#include <gelf.h>

#include "render/bpf/header.h"
#include "render/bpf/literal.h"
#include "render/bpf/section.h"

/* libbpf would cut any other name short. */
static bool is_plain_name(const char *name)
{
	return name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz"
					  "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.")];
}

/* libbpf reads only the file's own tables, takes values undecoded, and ignores versions. */
static bool libbpf_finds(Elf *elf, const struct pp_symbol *wanted)
{
	size_t length = strlen(wanted->name);
	bool found = false;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		GElf_Shdr header;
		GElf_Sym symbol;
		Elf_Data *table;

		if (!gelf_getshdr(section, &header) ||
		    (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
			continue;
		table = elf_getdata(section, NULL);
		for (int i = 0; gelf_getsym(table, i, &symbol); i++) {
			const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);

			if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || !name ||
			    strcspn(name, "@") != length || !pp_starts_with(name, wanted->name))
				continue;
			if (symbol.st_value != wanted->address)
				return false;
			found = true;
		}
	}
	return found;
}

/* libbpf ends a path at ':', and from 1.2 on takes "!/" for the start of an archive's member. */
static bool libbpf_takes_path(const char *path)
{
	return !strchr(path, ':') && !strstr(path, "!/");
}

static void name_uprobe(const struct pp_resolution *resolution, const struct pp_probe *probe,
			struct pp_text *out)
{
	const struct pp_symbol *symbol = &probe->site.symbol;
	bool is_return = pp_is_kernel_return(resolution, probe);
	const char *kind = is_return ? "uretprobe" : "uprobe";
	uint64_t offset = probe->site.address - symbol->address;
	bool is_for_libbpf = is_plain_name(symbol->name) && libbpf_takes_path(resolution->path) &&
			     !(is_return && offset) &&
			     libbpf_finds(pp_image_elf(resolution->image), symbol);

	/* What no section name can say, the user's loader must attach. */
	if (probe->semaphore_offset || !pp_c_literal_suits_attribute(resolution->path) ||
	    (!is_for_libbpf && !pp_bpf_section_takes_value(resolution->path)))
		pp_text_add(out, "%s", kind);
	else if (is_for_libbpf)
		pp_text_add(out, "%s/%s:%s+%" PRIu64, kind, resolution->path, symbol->name, offset);
	else
		pp_text_add(out, "exec=%s;site=%#" PRIx64 "%s", resolution->path,
			    probe->site.address, is_return ? "%return" : "");
}

static bool is_unique(struct pp_image *image, const char *name)
{
	PP_AUTO_VEC struct pp_symbols named = { 0 };
	struct pp_error unused;

	return !pp_image_symbols_named(image, name, &named, &unused) && named.count == 1;
}

static void name_kprobe(const struct pp_resolution *resolution, const struct pp_probe *probe,
			struct pp_text *out)
{
	const struct pp_anchor *anchor = &probe->anchor;
	const char *symbol = probe->site.symbol.name;
	bool is_return = pp_is_kernel_return(resolution, probe);

	if (anchor->module) {
		pp_text_add(out, "module=%s;site=%s", anchor->module, anchor->symbol);
		if (is_return)
			pp_text_add(out, "%%return");
		else
			pp_text_add(out, "+%" PRId64, anchor->offset);
	} else if (is_plain_name(anchor->symbol) && !is_return) {
		pp_text_add(out, "kprobe/%s+%" PRId64, anchor->symbol, anchor->offset);
	} else if (is_return && is_plain_name(symbol) && is_unique(resolution->image, symbol)) {
		/* libbpf takes no offset here; the kernel finds the entry by itself. */
		pp_text_add(out, "kretprobe/%s", symbol);
	} else if (pp_image_info(resolution->image)->symbols_only) {
		/* The address is that of one boot, so the user's loader must attach it. */
		pp_text_add(out, "%s", is_return ? "kretprobe" : "kprobe");
	} else {
		pp_text_add(out, "site=%#" PRIx64 "%s", probe->site.address,
			    is_return ? "%return" : "");
	}
}

void pp_bpf_section_for_site(const struct pp_resolution *resolution, const struct pp_probe *probe,
			     struct pp_text *out)
{
	if (resolution->kind == PP_UPROBE)
		name_uprobe(resolution, probe, out);
	else
		name_kprobe(resolution, probe, out);
}
