#include "live/tracefs/locate.h"

#include <sys/stat.h>

#include "base/text.h"
#include "dwarf/die.h"
#include "image/go/code.h"

enum {
	MAX_SCOPE_DEPTH = 256
};

bool pp_event_time(const struct pp_tracefs *tracefs, const char *group, const char *event,
		   struct timespec *out)
{
	PP_AUTO_TEXT struct pp_text path = { 0 };
	struct stat folder;

	pp_text_add(&path, "%s/events/%s/%s", tracefs->path, group, event);
	if (path.failed || stat(path.chars, &folder))
		return false;
	*out = folder.st_mtim;
	return true;
}

bool pp_probe_file_is_newer(const struct pp_defined_probe *probe)
{
	struct pp_tracefs tracefs;
	struct pp_error ignored;
	struct timespec added;
	struct stat file;

	if (!probe->path || stat(probe->path, &file) || pp_tracefs_find(&tracefs, &ignored) ||
	    !pp_event_time(&tracefs, probe->group, probe->event, &added))
		return false;
	/* Use ctime: a file installed from a package has its build time as mtime. */
	return (PP_COMPARE(file.st_ctim.tv_sec, added.tv_sec)
			?: PP_COMPARE(file.st_ctim.tv_nsec, added.tv_nsec)) > 0;
}

static bool find_address(struct pp_image *image, const struct pp_defined_probe *probe,
			 uint64_t *out)
{
	const struct pp_image_info *info = pp_image_info(image);
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };
	struct pp_error ignored;

	if (probe->kind == PP_UPROBE)
		return !pp_probe_file_is_newer(probe) &&
		       pp_image_address_of_offset(image, probe->offset, out);
	if (!probe->symbol || info->addresses_hidden ||
	    pp_image_symbols_named(image, probe->symbol, &symbols, &ignored) || symbols.count != 1)
		return false;
	*out = symbols.items[0].address + probe->offset;
	return true;
}

static bool is_entry(struct pp_image *image, const struct pp_defined_probe *probe,
		     const struct pp_symbol *symbol, uint64_t offset)
{
	const struct pp_image_info *info = pp_image_info(image);
	const struct pp_entry_query query = {
		.kind = probe->kind,
		.is_return = probe->is_return,
		.has_elf_symbol = !info->symbols_only,
		.local_entry = symbol->local_entry,
		.code = pp_image_bytes(image, symbol->address, symbol->size),
	};
	struct pp_error ignored;
	uint64_t entry;

	return !offset || (info->arch->entry_offset &&
			   !info->arch->entry_offset(&query, &entry, &ignored) && offset == entry);
}

static bool find_inner_scope(Dwarf_Die *scope, uint64_t address, Dwarf_Die *out)
{
	Dwarf_Die child;

	pp_for_each_child(child, scope) {
		if (dwarf_haspc(&child, address) > 0) {
			*out = child;
			return true;
		}
	}
	return false;
}

/* The last is_stmt row at the address; else the row that covers it. */
static Dwarf_Line *find_row(Dwarf_Die *unit, uint64_t address)
{
	Dwarf_Line *found = dwarf_getsrc_die(unit, address);
	Dwarf_Lines *rows;
	size_t count;

	if (!found || dwarf_getsrclines(unit, &rows, &count))
		return found;
	for (size_t i = 0; i < count; i++) {
		Dwarf_Line *row = dwarf_onesrcline(rows, i);
		bool is_statement, is_end;
		Dwarf_Addr at;

		if (!dwarf_lineaddr(row, &at) && at == address &&
		    !dwarf_linebeginstatement(row, &is_statement) && is_statement &&
		    !dwarf_lineendsequence(row, &is_end) && !is_end)
			found = row;
	}
	return found;
}

/*
 * Narrows *function to the inlined instance that holds the address. The entry of an instance counts
 * as the line of its call, as in perf.
 */
static void find_line(Dwarf_Die *function, uint64_t address, struct pp_source_place *out)
{
	Dwarf_Die scope = *function, unit;
	uint64_t entry, line;

	for (int depth = 0; depth < MAX_SCOPE_DEPTH && find_inner_scope(&scope, address, &scope);
	     depth++) {
		if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine)
			continue;
		if (pp_die_entry(&scope, &entry) && entry == address &&
		    pp_die_number(&scope, DW_AT_call_line, &line)) {
			out->file = pp_die_file(&scope, DW_AT_call_file);
			out->line = (int)line;
			return;
		}
		*function = scope;
	}

	Dwarf_Line *row = pp_die_line_unit(function, &unit) ? find_row(&unit, address) : NULL;

	if (row && !dwarf_lineno(row, &out->line))
		out->file = dwarf_linesrc(row, NULL, NULL);
}

static void add_go_source(struct pp_image *image, uint64_t address, struct pp_source_place *out)
{
	struct pp_go_place place;
	struct pp_error ignored;

	if (pp_image_go_place(image, address, &place, &ignored) || !place.file)
		return;
	out->file = place.file;
	out->line = place.line;
	if (address == place.frame_setup)
		out->offset = 0;
}

static void add_source(struct pp_image *image, uint64_t address, struct pp_source_place *out)
{
	struct pp_dwarf *dwarf;
	struct pp_error ignored;
	Dwarf_Die function;
	uint64_t first_line;

	if (pp_image_dwarf(image, &dwarf, &ignored) ||
	    pp_dwarf_function_at(dwarf, address, &function, &ignored)) {
		add_go_source(image, address, out);
		return;
	}
	if (out->offset)
		find_line(&function, address, out);

	const char *name = pp_die_name(&function), *file = pp_die_file(&function, DW_AT_decl_file);

	if (!name || !file || !pp_die_number(&function, DW_AT_decl_line, &first_line))
		return;
	if (!out->offset)
		*out = (struct pp_source_place){ .function = name,
						 .file = file,
						 .line = (int)first_line };
	else if (out->file && !strcmp(out->file, file) && out->line > (int)first_line)
		*out = (struct pp_source_place){ .function = name,
						 .relative_line = out->line - (int)first_line,
						 .file = file,
						 .line = out->line };
}

bool pp_locate_probe(struct pp_image *image, const struct pp_defined_probe *probe,
		     struct pp_source_place *out)
{
	struct pp_symbol symbol;
	struct pp_error ignored;
	uint64_t address;

	if (!find_address(image, probe, &address) ||
	    pp_image_symbol_at(image, address, &symbol, &ignored))
		return false;

	uint64_t offset = address - symbol.address;

	*out = (struct pp_source_place){
		.function = symbol.name,
		.offset = is_entry(image, probe, &symbol, offset) ? 0 : offset,
	};
	add_source(image, address, out);
	return true;
}
