#include "dwarf/scan/line_table.h"

enum {
	RECIPROCAL_BITS = 16,
	GCC_LINE_BASE = -10,
	GCC_LINE_RANGE = 242,
};

bool pp_line_table_open(const struct pp_scan_file *file, uint64_t offset, struct pp_line_table *out)
{
	struct pp_reader section = pp_reader_from(file->line, offset, file->big_endian);
	struct pp_reader *header = &out->names;

	*out = (struct pp_line_table){ .first_row = { .file = 1, .line = 1 } };
	out->program = pp_read_contribution(&section, &out->encoding.offset_size);

	unsigned version = pp_read_uint(&out->program, 2);

	out->encoding.version = version;
	if (version == 5)
		pp_read_bytes(&out->program, 2); /* the sizes of addresses and segments */

	uint64_t size = pp_read_uint(&out->program, out->encoding.offset_size);

	*header = pp_reader_of((struct pp_bytes){ pp_read_bytes(&out->program, size), size },
			       file->big_endian);
	out->instruction_size = pp_read_uint(header, 1);

	bool has_bundles = version >= 4 && pp_read_uint(header, 1) != 1;

	out->first_row.is_statement = pp_read_uint(header, 1);
	out->row = out->first_row;
	out->line_base = (int)pp_sign_extend(pp_read_uint(header, 1), 8);
	out->line_range = pp_read_uint(header, 1);
	out->opcode_base = pp_read_uint(header, 1);
	out->operand_counts = pp_read_bytes(header, (uint64_t)out->opcode_base - 1);
	if (header->overrun || version < 2 || version > 5 || has_bundles || !out->line_range)
		return false;
	out->is_by_gcc = out->line_base == GCC_LINE_BASE && out->line_range == GCC_LINE_RANGE;
	out->per_line_range = (1 << RECIPROCAL_BITS) / out->line_range + 1;
	return true;
}

static inline uint64_t read_sleb(struct pp_reader *reader)
{
	const uint8_t *start = reader->at;
	uint64_t value = pp_read_short_uleb(reader);
	size_t bits = 7 * (size_t)(reader->at - start);

	return bits && bits < 64 ? (uint64_t)pp_sign_extend(value, bits) : value;
}

static void run_extended(struct pp_line_table *table)
{
	uint64_t length = pp_read_short_uleb(&table->program);
	struct pp_bytes bytes = { pp_read_bytes(&table->program, length), length };
	struct pp_reader operation = pp_reader_of(bytes, table->program.big_endian);
	unsigned opcode = pp_read_uint(&operation, 1);

	table->address_settings += opcode == DW_LNE_set_address;
	if (opcode == DW_LNE_end_sequence)
		table->row = table->first_row;
	else if (opcode == DW_LNE_set_address && length <= 1 + sizeof(table->row.address))
		table->row.address = pp_read_uint(&operation, length - 1);
	else if (operation.overrun || opcode == DW_LNE_set_address || opcode == DW_LNE_define_file)
		pp_read_bytes(&table->program, UINT64_MAX);
}

static inline void advance(struct pp_line_table *table, uint64_t instructions)
{
	table->row.address += instructions * table->instruction_size;
}

/* special / line_range, by a reciprocal: exact for one-byte values, and much faster. */
static inline unsigned divide(const struct pp_line_table *table, unsigned special)
{
	return special * table->per_line_range >> RECIPROCAL_BITS;
}

/* Returns whether the operation makes a row. */
static inline bool run_operation(struct pp_line_table *table, unsigned opcode)
{
	struct pp_reader *program = &table->program;
	struct pp_line_row *row = &table->row;

	if (opcode >= table->opcode_base) {
		unsigned special = opcode - table->opcode_base,
			 instructions = divide(table, special);

		advance(table, instructions);
		row->line += table->line_base + special - instructions * table->line_range;
		return true;
	}
	switch (opcode) {
	case 0:
		run_extended(table);
		break;
	case DW_LNS_copy:
		return true;
	case DW_LNS_advance_pc:
		advance(table, pp_read_short_uleb(program));
		break;
	case DW_LNS_advance_line:
		row->line += read_sleb(program);
		break;
	case DW_LNS_set_file:
		row->file = pp_read_short_uleb(program);
		break;
	case DW_LNS_set_column:
		row->column = pp_read_short_uleb(program);
		break;
	case DW_LNS_negate_stmt:
		row->is_statement = !row->is_statement;
		break;
	case DW_LNS_const_add_pc:
		advance(table, divide(table, UINT8_MAX - table->opcode_base));
		break;
	case DW_LNS_fixed_advance_pc:
		row->address += pp_read_uint(program, 2);
		break;
	default:
		for (unsigned i = table->operand_counts[opcode - 1]; i; i--)
			pp_read_short_uleb(program);
	}
	return false;
}

__attribute__((flatten)) bool pp_line_table_next(struct pp_line_table *table, uint32_t first_line,
						 uint32_t last_line)
{
	/* A copy, which can stay in registers. */
	struct pp_line_table running = *table;
	bool found = false;

	while (!found && pp_reader_left(&running.program)) {
		if (!run_operation(&running, *running.program.at++))
			continue;
		if (running.row.address - running.stop.start < running.stop.size)
			running.program.at = running.program.end;
		found = running.row.line - first_line <= last_line - first_line;
	}
	table->program = running.program;
	table->row = running.row;
	table->address_settings = running.address_settings;
	return found && first_line <= last_line;
}

/* When GCC writes the line table itself, DW_LNS_set_column follows the row that it is for. */
uint64_t pp_line_table_column(const struct pp_line_table *table)
{
	struct pp_reader rest = table->program;

	if (table->is_by_gcc && pp_read_uint(&rest, 1) == DW_LNS_set_column)
		return pp_read_uleb(&rest);
	return table->row.column;
}
