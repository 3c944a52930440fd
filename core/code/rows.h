/* The line table's rows for one function. */
#ifndef PP_CODE_ROWS_H
#define PP_CODE_ROWS_H

#include "base/names.h"
#include "dwarf/dwarf.h"

struct pp_row {
	uint64_t address;
	uint32_t view; /* it rises among the rows at this address, not always from 0 */
	const char *file;
	int line, column;
	bool is_statement;
	bool prologue_end;
	bool owns_instruction; /* it is the last at its address */
};

PP_VEC(pp_rows, struct pp_row);

/* Appends the rows in the ranges of a function or unit, by address and view. */
int pp_rows_of(Dwarf_Die *die, struct pp_rows *out, struct pp_error *err);

/* Appends the line of each of those rows that is in the file. */
int pp_add_lines_of(const struct pp_rows *rows, const char *file, struct pp_addresses *out,
		    struct pp_error *err);

/*
 * Sets the views and columns that libdw cannot give for GCC's own tables; false for any other.
 * `dwarf` only saves time, and may be NULL.
 */
bool pp_correct_gcc_rows(struct pp_dwarf *dwarf, Dwarf_Die *die, struct pp_rows *rows);

/* Refuses if the DIE's unit has a line table that cannot be read. */
int pp_check_line_table(Dwarf_Die *die, struct pp_error *err);

/* The row that the instruction at `address` belongs to. */
bool pp_row_at(Dwarf_Die *function, uint64_t address, struct pp_row *out);

/* Each unit spells a header's path as its #include found it. */
static inline bool pp_same_file(const char *a, const char *b)
{
	return a && b && (a == b || pp_same_path(a, b));
}

static inline bool pp_same_line(const struct pp_row *a, const struct pp_row *b)
{
	return a->line == b->line && pp_same_file(a->file, b->file);
}

static inline bool pp_same_position(const struct pp_row *a, const struct pp_row *b)
{
	return a->column == b->column && pp_same_line(a, b);
}

#endif
