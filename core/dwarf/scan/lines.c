/*
 * Searches for rows, without building the line tables. It finds the tables first and then their
 * units, since that spares it the rest of .debug_info.
 */
#include <stdalign.h>
#include <sys/param.h>

#include "base/pages.h"
#include "base/threads.h"
#include "dwarf/scan/die.h"
#include "dwarf/scan/line_table.h"
#include "dwarf/scan/scan.h"
#include "dwarf/scan/sweep.h"

enum {
	TABLE_CHUNK_SIZE = 512 << 10,
	USUAL_HEADER_SIZE = 1024,
	CACHE_LINE = 64,
};

/* Per-thread state, aligned to avoid false sharing. */
struct worker {
	alignas(128) struct pp_strings dirs;
	struct pp_addresses wanted; /* the numbers of the files, in order */
	struct pp_text path;
	struct pp_addresses found; /* tables, and later units */
};

struct scan {
	const struct pp_scan_file *file;
	const struct pp_row_query *rows;
	const char *base_name; /* what the file's name must end in */
	size_t base_length;
	/* No other part of .debug_line_str has a name that ends in it. */
	struct pp_bytes candidates;
	/* The offsets of the tables that may have the rows; unused unless all could be read. */
	struct pp_addresses tables;
	bool has_tables;
	atomic_uint *is_claimed; /* a unit has it. A byte would need libatomic on riscv64 */
	atomic_size_t next_table, claimed, limit;
	atomic_size_t furthest_claim; /* the offset of that unit */
	struct worker workers[PP_MAX_THREADS];
};

struct table {
	const struct scan *scan;
	struct worker *worker;
	bool has_unit; /* else only the base names of its files count */
	const char *build_dir;
	struct pp_line_table raw;
	uint64_t file_count;
};

static bool add_dir(struct table *table, const char *name, uint64_t unused)
{
	struct pp_error ignored;

	(void)unused;
	return !pp_vec_push(&table->worker->dirs, name, &ignored);
}

static struct pp_bytes find_candidates(struct pp_bytes strings, const char *ending)
{
	const char *at = (const char *)strings.data, *first = NULL, *end = NULL;
	size_t size = strlen(ending) + 1;

	for (const char *found;
	     strings.size &&
	     (found = memmem(at, (const char *)strings.data + strings.size - at, ending, size));) {
		first = first ?: found;
		at = end = found + size;
	}
	while (first && first > (const char *)strings.data && first[-1])
		first--;
	return (struct pp_bytes){ (const uint8_t *)first, (size_t)(end - first) };
}

static bool is_among(struct pp_bytes bytes, const char *name)
{
	return (uintptr_t)name - (uintptr_t)bytes.data < bytes.size;
}

static int file_is_wanted(struct table *table, const char *name, const char *dir)
{
	const struct scan *scan = table->scan;
	struct pp_text *path = &table->worker->path;
	size_t length = strlen(name);
	struct pp_error ignored;

	if (length < scan->base_length ||
	    memcmp(name + length - scan->base_length, scan->base_name, scan->base_length) != 0)
		return 0;
	if (!table->has_unit)
		return 1;
	path->length = 0;
	if (dir && *name != '/')
		pp_text_add(path, "%s/", dir);
	pp_text_add(path, "%s", name);
	return path->failed
		       ? -1
		       : pp_file_matches(scan->rows->file, table->build_dir, path->chars, &ignored);
}

static inline bool add_file(struct table *table, const char *name, uint64_t dir)
{
	const struct scan *scan = table->scan;
	struct worker *worker = table->worker;
	uint64_t number = table->file_count++;
	struct pp_error ignored;

	if (dir >= worker->dirs.count)
		return false;
	if (is_among(scan->file->line_str, name) && !is_among(scan->candidates, name))
		return true;

	int wanted = file_is_wanted(table, name, worker->dirs.items[dir]);

	return !wanted || (wanted > 0 && !pp_vec_push(&worker->wanted, number, &ignored));
}

static bool read_plain_files(struct table *table, uint64_t count)
{
	const struct pp_bytes strings = table->scan->file->line_str,
			      candidates = table->scan->candidates;
	struct pp_reader header = table->raw.names;

	for (uint64_t i = 0; i < count; i++) {
		const char *name = pp_string_at(strings, pp_read_uint(&header, 4));
		uint64_t dir = pp_read_short_uleb(&header);

		if (!name || header.overrun || dir >= table->worker->dirs.count)
			return false;
		if (!is_among(candidates, name))
			continue;
		table->file_count = i;
		if (!add_file(table, name, dir))
			return false;
	}
	return true;
}

/* A DWARF 5 list of directories or files, which starts with the layout of its entries. */
static bool read_entries(struct table *table,
			 bool (*add)(struct table *table, const char *name, uint64_t dir))
{
	struct pp_reader *header = &table->raw.names;
	size_t field_count = pp_read_uint(header, 1);
	struct {
		uint64_t content, form;
	} fields[UINT8_MAX];

	for (size_t i = 0; i < field_count; i++) {
		fields[i].content = pp_read_uleb(header);
		fields[i].form = pp_read_uleb(header);
	}

	uint64_t left = pp_read_uleb(header);

	/* A kernel has half a million of these, as GCC lays them out. */
	if (field_count == 2 && fields[0].content == DW_LNCT_path &&
	    fields[0].form == DW_FORM_line_strp && fields[1].content == DW_LNCT_directory_index &&
	    fields[1].form == DW_FORM_udata && table->raw.encoding.offset_size == 4 &&
	    add == add_file)
		return read_plain_files(table, left);
	for (; left; left--) {
		const char *name = NULL;
		uint64_t dir = 0;

		for (size_t i = 0; i < field_count; i++) {
			struct pp_form_value value =
				pp_read_form(header, fields[i].form, table->raw.encoding);

			if (fields[i].content == DW_LNCT_path)
				name = pp_form_string(table->scan->file, &value);
			else if (fields[i].content == DW_LNCT_directory_index)
				dir = value.number;
		}
		if (!name || header->overrun || !add(table, name, dir))
			return false;
	}
	return true;
}

/* Before DWARF 5, directory 0 and file 0 are not listed. */
static bool read_old_entries(struct table *table)
{
	struct pp_reader *header = &table->raw.names;

	table->file_count = 1;
	if (!add_dir(table, table->build_dir, 0))
		return false;
	for (const char *name; *(name = pp_read_string(header));)
		if (!add_dir(table, name, 0))
			return false;
	for (const char *name; *(name = pp_read_string(header));) {
		if (!add_file(table, name, pp_read_uleb(header)))
			return false;
		pp_read_uleb(header); /* time */
		pp_read_uleb(header); /* size */
	}
	return true;
}

__attribute__((flatten)) static bool read_names(struct table *table)
{
	table->worker->dirs.count = table->worker->wanted.count = 0;
	if (table->raw.encoding.version == 5
		    ? !read_entries(table, add_dir) || !read_entries(table, add_file)
		    : !read_old_entries(table))
		return false;
	return !table->raw.names.overrun;
}

static bool has_wanted_row(struct table *table)
{
	const struct pp_row_query *rows = table->scan->rows;

	while (pp_line_table_next(&table->raw, rows->first_line, rows->last_line))
		if (pp_addresses_contain(&table->worker->wanted, table->raw.row.file))
			return true;
	return false;
}

/* If the table has a wanted row, the worker has found `result`. */
static bool search_table(struct table *table, uint64_t offset, uint64_t result)
{
	struct pp_error ignored;

	if (!pp_line_table_open(table->scan->file, offset, &table->raw) || !read_names(table))
		return false;
	if (table->worker->wanted.count && has_wanted_row(table) &&
	    pp_vec_push(&table->worker->found, result, &ignored))
		return false;
	return !table->raw.program.overrun;
}

static bool take_found(struct scan *scan, struct pp_addresses *out)
{
	struct pp_error ignored;

	for (struct worker *worker = scan->workers; worker < scan->workers + PP_MAX_THREADS;
	     worker++)
		for (; worker->found.count; worker->found.count--)
			if (pp_vec_push(out, worker->found.items[worker->found.count - 1],
					&ignored))
				return false;
	pp_addresses_normalize(out);
	return true;
}

/* Takes the tables that start before the chunk's end. Only each one's length leads to the next. */
static bool scan_tables(void *context, unsigned worker, size_t chunk)
{
	struct scan *scan = context;
	struct pp_bytes section = scan->file->line;
	size_t start = chunk * TABLE_CHUNK_SIZE, end = MIN(start + TABLE_CHUNK_SIZE, section.size);
	uint8_t offset_size;

	pp_map_pages((struct pp_bytes){ section.data + start, end - start });
	for (size_t offset; (offset = scan->next_table) < end;) {
		struct pp_reader rest = pp_reader_from(section, offset, scan->file->big_endian);
		struct table table = { .scan = scan, .worker = &scan->workers[worker] };

		pp_read_contribution(&rest, &offset_size);
		if (!atomic_compare_exchange_strong(&scan->next_table, &offset,
						    (size_t)(rest.at - section.data)))
			continue;
		for (size_t ahead = 0; ahead < USUAL_HEADER_SIZE; ahead += CACHE_LINE)
			__builtin_prefetch((const void *)((uintptr_t)rest.at + ahead));
		if (!search_table(&table, offset, offset))
			return false;
	}
	return true;
}

static bool find_tables(struct scan *scan, struct pp_task *task)
{
	/* Damage in a table that no unit has is harmless, so the units decide then. */
	scan->has_tables = pp_run_jobs(task, howmany(scan->file->line.size, TABLE_CHUNK_SIZE),
				       scan_tables, scan);
	return !task->cancellation.reason && take_found(scan, &scan->tables) &&
	       (scan->is_claimed = calloc(scan->tables.count + 1, sizeof(*scan->is_claimed)));
}

/*
 * Whether the unit's table may have the rows. Units that share a table are neighbours, so the sweep
 * can end at a later table's unit once each has been claimed. Another thread may have made a claim
 * beyond this unit.
 */
static bool claims_table(struct scan *scan, const struct pp_scan_unit *unit, uint64_t offset)
{
	const struct pp_addresses *tables = &scan->tables;
	size_t at = PP_COUNT_LEADING(i, tables->count, tables->items[i] < offset);
	size_t place = (size_t)(unit->start - scan->file->info.data);

	if (at == tables->count && scan->claimed == tables->count && place >= scan->furthest_claim)
		scan->limit = place;
	if (at == tables->count || tables->items[at] != offset)
		return false;
	for (size_t known = scan->furthest_claim;
	     known < place && !atomic_compare_exchange_weak(&scan->furthest_claim, &known, place);)
		;
	scan->claimed += !atomic_exchange(&scan->is_claimed[at], true);
	return true;
}

static bool scan_unit(void *context, unsigned worker, const struct pp_scan_unit *unit)
{
	enum {
		LINES,
		BUILD_DIR,
		LOW_PC,
		RANGES,
		SPLIT,
		COUNT
	};
	static const unsigned names[COUNT] = { DW_AT_stmt_list, DW_AT_comp_dir, DW_AT_low_pc,
					       DW_AT_ranges, DW_AT_GNU_dwo_id };
	struct scan *scan = context;
	struct table table = { .scan = scan, .worker = &scan->workers[worker], .has_unit = true };
	struct pp_form_value root[COUNT];
	struct pp_open_unit open;

	if (!pp_peek_unit(unit, &open) ||
	    !pp_read_attributes(&open, unit->root, COUNT, names, root) || root[SPLIT].form)
		return false;
	if (!root[LINES].form || !(root[LOW_PC].form || root[RANGES].form) ||
	    (scan->has_tables && !claims_table(scan, unit, root[LINES].number)))
		return true;
	table.build_dir = pp_unit_string(&open, root[BUILD_DIR]);
	return search_table(&table, root[LINES].number, unit->root - scan->file->info.data);
}

static void scan_fini(struct scan *scan)
{
	for (size_t i = 0; i < PP_MAX_THREADS; i++) {
		pp_vec_fini(&scan->workers[i].dirs);
		pp_vec_fini(&scan->workers[i].wanted);
		pp_text_fini(&scan->workers[i].path);
		pp_vec_fini(&scan->workers[i].found);
	}
	pp_vec_fini(&scan->tables);
	free(scan->is_claimed);
}

bool pp_scan_lines(struct pp_scan_file *file, const struct pp_row_query *rows, struct pp_task *task,
		   struct pp_addresses *out)
{
	PP_CLEANUP(scan_fini) struct scan scan = { .file = file, .rows = rows, .limit = SIZE_MAX };
	const char *slash = strrchr(rows->file, '/');

	scan.base_name = strpbrk(rows->file, "*?[\\") ? "" : slash ? slash + 1 : rows->file;
	scan.base_length = strlen(scan.base_name);
	scan.candidates = find_candidates(file->line_str, scan.base_name);
	return find_tables(&scan, task) &&
	       pp_sweep_roots(file, task, scan_unit, &scan, &scan.limit) && take_found(&scan, out);
}

bool pp_scan_statements(const struct pp_scan_file *file, uint64_t table_offset, uint32_t line,
			uint64_t column, struct pp_scan_span stop, struct pp_addresses *out)
{
	struct pp_line_table table;
	struct pp_error ignored;

	if (!pp_line_table_open(file, table_offset, &table))
		return false;
	table.stop = stop;
	while (pp_line_table_next(&table, line, line))
		if (table.row.is_statement && pp_line_table_column(&table) == column &&
		    pp_vec_push(out, table.row.address, &ignored))
			return false;
	return !table.program.overrun;
}
