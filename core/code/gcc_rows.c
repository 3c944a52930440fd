/*
 * Where the assembler cannot number views, as for RISC-V, GCC writes the line table itself. Its
 * views then do not start at 0 for each address, but only where it sets the address outright.
 */
#include "code/rows.h"
#include "dwarf/find.h"
#include "dwarf/scan/line_table.h"

static bool open_table(struct pp_dwarf *dwarf, Dwarf_Die *die, struct pp_line_table *out)
{
	const struct pp_scan_file *scanned = dwarf ? pp_dwarf_finder(dwarf)->file : NULL;
	struct pp_scan_file file = { .big_endian = pp_die_is_big_endian(die) };
	uint64_t offset;
	Dwarf_Die unit;

	if (!pp_die_line_unit(die, &unit) || !pp_die_number(&unit, DW_AT_stmt_list, &offset))
		return false;
	/* Finding a section by its name takes long where each function has one of its own. */
	if (scanned && scanned->handle == dwarf_cu_getdwarf(unit.cu))
		return pp_line_table_open(scanned, offset, out);
	file.line = pp_die_section(&unit, "line");
	return pp_line_table_open(&file, offset, out);
}

/* `rows` may lack the first ones at an address, so each enters last and pushes the others back. */
static void push_row(struct pp_rows *rows, uint64_t address, uint32_t view, int column)
{
	struct pp_row *row =
		rows->items + PP_COUNT_LEADING(i, rows->count, rows->items[i].address < address);

	for (; row < rows->items + rows->count && row->address == address; row++) {
		row->view = row->owns_instruction ? view : row[1].view;
		row->column = row->owns_instruction ? column : row[1].column;
	}
}

bool pp_correct_gcc_rows(struct pp_dwarf *dwarf, Dwarf_Die *die, struct pp_rows *rows)
{
	struct pp_line_table table;
	uint32_t view = 0, settings = 0;

	if (!rows->count || !open_table(dwarf, die, &table) || !table.is_by_gcc)
		return false;
	while (pp_line_table_next(&table, 0, UINT32_MAX)) {
		view = table.address_settings == settings ? view + 1 : 0;
		settings = table.address_settings;
		push_row(rows, table.row.address, view, (int)pp_line_table_column(&table));
	}
	return true;
}
