/* Running a raw line program, keeping nothing but the current row. */
#ifndef PP_DWARF_SCAN_LINE_TABLE_H
#define PP_DWARF_SCAN_LINE_TABLE_H

#include "dwarf/scan/form.h"

struct pp_line_row {
	uint64_t address, file, column;
	uint32_t line;
	bool is_statement;
};

struct pp_line_table {
	struct pp_encoding encoding; /* address_size is not set */
	struct pp_reader names;	     /* the lists of directories and files */
	struct pp_reader program;
	struct pp_line_row first_row, row;
	unsigned instruction_size, line_range, per_line_range, opcode_base;
	int line_base;
	bool is_by_gcc;		       /* written by GCC itself, not by the assembler */
	uint32_t address_settings;     /* how often DW_LNE_set_address has run */
	const uint8_t *operand_counts; /* from opcode 1 */
	struct pp_scan_span stop;      /* a row at these addresses ends the run; empty at first */
};

bool pp_line_table_open(const struct pp_scan_file *file, uint64_t offset,
			struct pp_line_table *out);

/*
 * Advances `row` to the next one with a line in that range, skipping end_sequence rows. Once it
 * returns false, `program.overrun` says whether the line program was damaged.
 */
bool pp_line_table_next(struct pp_line_table *table, uint32_t first_line, uint32_t last_line);

/* The column that the compiler meant for `row`. */
uint64_t pp_line_table_column(const struct pp_line_table *table);

#endif
