#include "code/rows.h"

#include "dwarf/die.h"

struct table {
	Dwarf_Lines *lines;
	size_t count;
};

/* A unit without a readable table has no rows. */
static struct table table_of(Dwarf_Die *die)
{
	struct table table;
	Dwarf_Die unit;

	if (!pp_die_line_unit(die, &unit) || dwarf_getsrclines(&unit, &table.lines, &table.count))
		return (struct table){ 0 };
	return table;
}

int pp_check_line_table(Dwarf_Die *die, struct pp_error *err)
{
	uint8_t offset_size = 0;
	struct table table;
	Dwarf_Die unit;

	if (!pp_die_line_unit(die, &unit) || !dwarf_hasattr(&unit, DW_AT_stmt_list) ||
	    !dwarf_getsrclines(&unit, &table.lines, &table.count))
		return 0;
	dwarf_cu_info(unit.cu, NULL, NULL, NULL, NULL, NULL, NULL, &offset_size);
	if (offset_size == sizeof(uint64_t))
		return pp_fail(
			err, PP_NO_DEBUG_INFO,
			"this libdw cannot read a 64-bit line table (%s); build without -gdwarf64",
			dwarf_errmsg(-1));
	return pp_fail_dwarf(err);
}

static uint64_t address_at(struct table table, size_t index)
{
	Dwarf_Addr address = 0;

	dwarf_lineaddr(dwarf_onesrcline(table.lines, index), &address);
	return address;
}

/* libdw sorts rows by address, and keeps the order of those that share one. */
static size_t first_at_or_after(struct table table, uint64_t address)
{
	return PP_COUNT_LEADING(i, table.count, address_at(table, i) < address);
}

/* False for the end of a sequence. */
static bool read_row(struct table table, size_t index, struct pp_row *out)
{
	Dwarf_Line *line = dwarf_onesrcline(table.lines, index);
	bool is_end = true;

	*out = (struct pp_row){ .address = address_at(table, index),
				.file = dwarf_linesrc(line, NULL, NULL),
				.owns_instruction = true };
	dwarf_lineendsequence(line, &is_end);
	dwarf_lineno(line, &out->line);
	dwarf_linecol(line, &out->column);
	dwarf_linebeginstatement(line, &out->is_statement);
	dwarf_lineprologueend(line, &out->prologue_end);
	return !is_end && out->file;
}

static int compare_rows(const void *left, const void *right)
{
	const struct pp_row *a = left, *b = right;

	return a->address != b->address ? PP_COMPARE(a->address, b->address)
					: PP_COMPARE(a->view, b->view);
}

static int add_range(struct table table, uint64_t start, uint64_t end, struct pp_rows *out,
		     struct pp_error *err)
{
	size_t first = out->count;
	struct pp_row row;

	for (size_t i = first_at_or_after(table, start);
	     i < table.count && address_at(table, i) < end; i++) {
		struct pp_row *previous = out->count > first ? &out->items[out->count - 1] : NULL;

		/* A function starts with a statement; rows before it trail the one before. */
		if (!read_row(table, i, &row) ||
		    (!previous && row.address == start && !row.is_statement))
			continue;
		if (previous && previous->address == row.address) {
			previous->owns_instruction = false;
			row.view = previous->view + 1;
		}
		if (pp_vec_push(out, row, err))
			return -1;
	}
	return 0;
}

int pp_rows_of(Dwarf_Die *die, struct pp_rows *out, struct pp_error *err)
{
	struct table table = table_of(die);
	Dwarf_Addr base, start, end;
	unsigned ranges = 0;
	Dwarf_Die skeleton;

	/* libdw 0.188 looks for a split unit's ranges in the wrong file. */
	if (dwarf_tag(die) == DW_TAG_compile_unit && pp_die_line_unit(die, &skeleton))
		die = &skeleton;
	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0; ranges++)
		if (start && add_range(table, start, end, out, err))
			return -1;
	if (ranges > 1)
		pp_vec_sort(out, compare_rows);
	return 0;
}

bool pp_row_at(Dwarf_Die *function, uint64_t address, struct pp_row *out)
{
	struct table table = table_of(function);
	size_t after = first_at_or_after(table, address + 1);

	return after > 0 && read_row(table, after - 1, out);
}

int pp_add_lines_of(const struct pp_rows *rows, const char *file, struct pp_addresses *out,
		    struct pp_error *err)
{
	PP_EACH(row, rows)
		if (row->line > 0 && pp_same_file(row->file, file) &&
		    pp_vec_push(out, (uint64_t)row->line, err))
			return -1;
	return 0;
}
