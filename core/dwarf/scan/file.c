#include "dwarf/scan/file.h"

#include "dwarf/scan/abbrev.h"

struct pp_reader pp_read_contribution(struct pp_reader *section, uint8_t *offset_size)
{
	uint64_t length = pp_read_uint(section, 4);

	*offset_size = 4;
	if (length == DWARF3_LENGTH_64_BIT) {
		length = pp_read_uint(section, 8);
		*offset_size = 8;
	}

	const uint8_t *data = pp_read_bytes(section, length);

	return pp_reader_of((struct pp_bytes){ data, length }, section->big_endian);
}

static bool read_header(struct pp_reader *info, struct pp_scan_unit *unit)
{
	struct pp_encoding *encoding = &unit->encoding;
	unsigned type = DW_UT_compile;

	unit->start = info->at;

	struct pp_reader header = pp_read_contribution(info, &encoding->offset_size);
	unsigned version = pp_read_uint(&header, 2);

	encoding->version = version;
	if (version == 5) {
		type = pp_read_uint(&header, 1);
		encoding->address_size = pp_read_uint(&header, 1);
	}
	unit->abbrev_offset = pp_read_uint(&header, encoding->offset_size);
	if (version < 5)
		encoding->address_size = pp_read_uint(&header, 1);
	if (type == DW_UT_type)
		pp_read_bytes(&header, 8 + encoding->offset_size);
	unit->root = header.at;
	unit->end = header.end;
	return !header.overrun && version >= 2 && version <= 5 &&
	       (type == DW_UT_compile || type == DW_UT_partial || type == DW_UT_type) &&
	       (encoding->address_size == 4 || encoding->address_size == 8) &&
	       unit->abbrev_offset < unit->file->abbrev.size;
}

static int compare_by_table(const void *left, const void *right)
{
	const struct pp_scan_unit *a = *(void *const *)left, *b = *(void *const *)right;

	if (a->abbrev_offset != b->abbrev_offset)
		return PP_COMPARE(a->abbrev_offset, b->abbrev_offset);
	return memcmp(&a->encoding, &b->encoding, sizeof(a->encoding));
}

/* Ends a table where the next starts, if a table's terminator (three zeros) comes before that. */
static void trim_table(struct pp_abbrev_table *table, const uint8_t *next)
{
	if (next - table->bytes.data > 3 && memcmp(next - 3, "\0\0", 3) == 0)
		table->bytes.size = (size_t)(next - table->bytes.data);
}

static bool assign_tables(struct pp_scan_file *file)
{
	size_t count = file->units.count;
	PP_AUTO_FREE struct pp_scan_unit **order = calloc(count + 1, sizeof(*order));
	struct pp_abbrev_table *table = NULL;
	bool is_sorted = true;

	file->tables = calloc(count + 1, sizeof(*file->tables));
	if (!order || !file->tables)
		return false;
	for (size_t i = 0; i < count; i++) {
		order[i] = &file->units.items[i];
		is_sorted &= !i || compare_by_table(&order[i - 1], &order[i]) <= 0;
	}
	if (!is_sorted)
		qsort(order, count, sizeof(*order), compare_by_table);
	for (size_t i = 0; i < count; i++) {
		struct pp_scan_unit *unit = order[i];
		struct pp_bytes rest = pp_abbrev_bytes_of(unit);

		if (table && compare_by_table(&order[i - 1], &order[i]) == 0) {
			table->shared = true;
		} else {
			if (table)
				trim_table(table, rest.data);
			table = &file->tables[file->table_count++];
			table->bytes = rest;
			table->encoding = unit->encoding;
		}
		unit->table = table;
	}
	return true;
}

bool pp_scan_file_list_units(struct pp_scan_file *file, size_t limit)
{
	struct pp_reader info = pp_reader_of(file->info, file->big_endian);
	struct pp_error ignored;

	if (file->tables)
		return true;
	if (file->units.count)
		info.at = file->units.items[file->units.count - 1].end;
	while ((size_t)(info.at - file->info.data) < limit) {
		struct pp_scan_unit unit = { .file = file };

		if (!read_header(&info, &unit) || pp_vec_push(&file->units, unit, &ignored))
			return false;
	}
	return pp_reader_left(&info) || assign_tables(file);
}

static struct pp_scan_file *read_file(Dwarf *handle)
{
	const char *ident = elf_getident(dwarf_getelf(handle), NULL);
	struct pp_scan_file *file = malloc(sizeof(*file));

	if (file)
		*file = (struct pp_scan_file){
			.handle = handle,
			.info = pp_debug_section(handle, "info"),
			.abbrev = pp_debug_section(handle, "abbrev"),
			.line = pp_debug_section(handle, "line"),
			.str_offsets = pp_debug_section(handle, "str_offsets"),
			.str = pp_whole_strings(pp_debug_section(handle, "str")),
			.line_str = pp_whole_strings(pp_debug_section(handle, "line_str")),
			.big_endian = ident && ident[EI_DATA] == ELFDATA2MSB,
			.has_types = pp_debug_section(handle, "types").size,
			.has_addr = pp_debug_section(handle, "addr").size,
		};
	return file;
}

struct pp_scan_file *pp_scan_file_new(Dwarf *handle, struct pp_bytes mapping)
{
	struct pp_scan_file *file = read_file(handle);
	Dwarf *alt = dwarf_getalt(handle);

	if (!file)
		return NULL;
	file->info_is_mapped = (uintptr_t)file->info.data - (uintptr_t)mapping.data < mapping.size;
	if (!alt || ((file->alt = read_file(alt)) &&
		     pp_scan_file_list_units(file->alt, file->alt->info.size)))
		return file;
	pp_scan_file_free(file);
	return NULL;
}

void pp_scan_file_free(struct pp_scan_file *file)
{
	if (!file)
		return;
	for (size_t i = 0; i < file->table_count; i++)
		pp_abbrevs_free(file->tables[i].compiled);
	pp_scan_file_free(file->alt);
	free(file->tables);
	pp_vec_fini(&file->units);
	free(file);
}

const struct pp_scan_unit *pp_scan_unit_at(const struct pp_scan_file *file, uint64_t offset)
{
	if (!file || offset >= file->info.size)
		return NULL;

	const uint8_t *wanted = file->info.data + offset;
	/* The units fill the section, so one holds it. */
	size_t begun = PP_COUNT_LEADING(i, file->units.count, file->units.items[i].start <= wanted);

	return begun && wanted >= file->units.items[begun - 1].root ? &file->units.items[begun - 1]
								    : NULL;
}
