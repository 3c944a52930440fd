/* DWARF records where a block's code is, and not where its text ends. Columns give a hint. */
#ifndef PP_CODE_INDENT_H
#define PP_CODE_INDENT_H

#include "code/body.h"

/* The column of the first statement on that line, or 0. */
static inline int pp_body_indent(const struct pp_body *body, const char *file, int line)
{
	struct pp_line_rows rows = pp_body_rows_on(body, line);
	int column = 0;

	PP_EACH(index, &rows) {
		const struct pp_row *row = &body->rows.items[*index];

		if (row->is_statement && pp_same_file(row->file, file) &&
		    (!column || row->column < column))
			column = row->column;
	}
	return column;
}

#endif
