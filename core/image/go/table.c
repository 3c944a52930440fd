/* The structures are pcHeader, moduledata and _func of Go's package runtime. */
#include "image/go/table.h"

#include <sys/param.h>

#define MAGIC_1_18 UINT32_C(0xfffffff0)
#define MAGIC_1_20 UINT32_C(0xfffffff1)

enum {
	RECORD_SIZE_1_18 = 40,
	RECORD_SIZE_1_20 = 44,
	/* A function's offset in the text, and its record's in `functions`. */
	INDEX_ENTRY_SIZE = 8,
	/* PCDATA_InlTreeIndex, among the pcdata tables that follow a record. */
	INLINED_TABLE = 2,
	/* In words, from the start of moduledata. */
	MODULE_NAMES = 1,
	MODULE_FIRST_PC = 20,
	MODULE_LAST_PC = 21,
	MODULE_TEXT = 22,
};

void pp_go_table_free(struct pp_go_table *table)
{
	if (!table)
		return;
	pp_vec_fini(&table->symbols);
	pp_vec_fini(&table->inlined_lines);
	free(table);
}

static struct pp_reader reader_at(const struct pp_go_table *table, struct pp_bytes part,
				  uint64_t offset)
{
	struct pp_reader reader = pp_reader_of(part, table->big_endian);

	pp_read_bytes(&reader, offset);
	return reader;
}

/* The index has one extra entry, for the end of the last function. */
static uint64_t entry_offset(const struct pp_go_table *table, size_t index)
{
	struct pp_reader reader = reader_at(table, table->functions, index * INDEX_ENTRY_SIZE);

	return pp_read_uint(&reader, 4);
}

static bool read_header(const struct pp_arch *arch, struct pp_bytes bytes, struct pp_go_table *out)
{
	struct pp_bytes *parts[] = { &out->names, &out->units, &out->files, &out->runs,
				     &out->functions };
	struct pp_reader reader = pp_reader_of(bytes, arch->big_endian);
	uint64_t magic = pp_read_uint(&reader, 4), padding = pp_read_uint(&reader, 2);
	uint64_t offsets[PP_COUNT(parts) + 1] = { [PP_COUNT(parts)] = bytes.size };

	out->pc_unit = pp_read_uint(&reader, 1);
	if ((magic != MAGIC_1_18 && magic != MAGIC_1_20) || padding || !out->pc_unit ||
	    pp_read_uint(&reader, 1) != arch->word_size)
		return false;

	uint64_t count = pp_read_uint(&reader, arch->word_size);

	/* The number of files, and the start of the text, which later releases leave out. */
	pp_read_bytes(&reader, 2 * arch->word_size);
	for (size_t i = 0; i < PP_COUNT(parts); i++)
		offsets[i] = pp_read_uint(&reader, arch->word_size);
	for (size_t i = PP_COUNT(parts); i--;) {
		if (reader.overrun || offsets[i] > offsets[i + 1])
			return false;
		*parts[i] =
			(struct pp_bytes){ bytes.data + offsets[i], offsets[i + 1] - offsets[i] };
	}
	out->names = pp_whole_strings(out->names);
	out->files = pp_whole_strings(out->files);
	out->big_endian = arch->big_endian;
	out->record_size = magic == MAGIC_1_18 ? RECORD_SIZE_1_18 : RECORD_SIZE_1_20;
	out->function_count = count;
	return count && count < out->functions.size / INDEX_ENTRY_SIZE;
}

static uint64_t module_word(struct pp_image *image, uint64_t module, unsigned index)
{
	uint64_t word = 0;

	pp_image_read_word(image, module + (uint64_t)index * image->info.arch->word_size, &word);
	return word;
}

static bool has_ordered_entries(const struct pp_go_table *table)
{
	for (size_t i = 0; i < table->function_count; i++)
		if (entry_offset(table, i) > entry_offset(table, i + 1))
			return false;
	return true;
}

/*
 * Whether a moduledata lies at that address. It agrees with its table on where the code starts and
 * ends, unless an external linker has put stubs in between, which moves the functions after them.
 */
static bool read_module(struct pp_image *image, uint64_t module, struct pp_go_table *out)
{
	uint64_t header = module_word(image, module, 0);
	struct pp_bytes bytes = pp_image_bytes(image, header, UINT64_MAX);

	if (!read_header(image->info.arch, bytes, out) ||
	    module_word(image, module, MODULE_NAMES) != header + (out->names.data - bytes.data))
		return false;
	out->text = module_word(image, module, MODULE_TEXT);

	uint64_t first = out->text + entry_offset(out, 0);
	uint64_t last = out->text + entry_offset(out, out->function_count);

	return first == module_word(image, module, MODULE_FIRST_PC) &&
	       last == module_word(image, module, MODULE_LAST_PC) && first < last &&
	       last - first <= image->file->contents.size && pp_image_is_code(image, first) &&
	       pp_image_is_code(image, last - 1);
}

/* The table is found through its moduledata, since an external linker may merge .gopclntab away. */
static bool find_table(struct pp_image *image, struct pp_go_table *out)
{
	static const char *const homes[] = { ".go.module", ".noptrdata" };
	struct pp_section section;

	for (size_t i = 0; image->info.moving_stacks && i < PP_COUNT(homes); i++) {
		if (!pp_image_section_named(image, homes[i], &section))
			continue;
		for (size_t at = 0; at < section.bytes.size; at += image->info.arch->word_size)
			if (read_module(image, section.address + at, out))
				return has_ordered_entries(out);
	}
	return false;
}

int pp_go_table_get(struct pp_image *image, struct pp_go_table **out, struct pp_error *err)
{
	if (!image->go_table) {
		if (!(image->go_table = calloc(1, sizeof(*image->go_table))))
			return pp_fail_no_memory(err);
		if (!find_table(image, image->go_table))
			*image->go_table = (struct pp_go_table){ 0 };
	}
	*out = image->go_table;
	return 0;
}

bool pp_go_function(const struct pp_go_table *table, size_t index, struct pp_go_function *out)
{
	struct pp_reader reader = reader_at(table, table->functions, index * INDEX_ENTRY_SIZE);
	uint64_t entry = pp_read_uint(&reader, 4), record = pp_read_uint(&reader, 4);

	*out = (struct pp_go_function){ .entry = table->text + entry,
					.size = pp_read_uint(&reader, 4) - entry };
	reader = reader_at(table, table->functions, record);
	if (pp_read_uint(&reader, 4) != entry)
		return false;

	uint64_t name = pp_read_uint(&reader, 4);

	out->argument_size = pp_read_uint(&reader, 4);
	pp_read_bytes(&reader, 4); /* where deferred calls resume */
	out->frame_sizes = pp_read_uint(&reader, 4);
	out->files = pp_read_uint(&reader, 4);
	out->lines = pp_read_uint(&reader, 4);

	uint64_t table_count = pp_read_uint(&reader, 4);

	out->unit = pp_read_uint(&reader, 4);
	if (reader.overrun || name >= table->names.size)
		return false;
	out->name = (const char *)table->names.data + name;
	reader = reader_at(table, table->functions,
			   record + table->record_size + INLINED_TABLE * sizeof(uint32_t));
	out->inlined = table_count > INLINED_TABLE ? pp_read_uint(&reader, 4) : 0;
	return true;
}

bool pp_go_function_at(const struct pp_go_table *table, uint64_t address,
		       struct pp_go_function *out)
{
	size_t begun = PP_COUNT_LEADING(i, table->function_count,
					table->text + entry_offset(table, i) <= address);

	return begun && pp_go_function(table, begun - 1, out) && address - out->entry < out->size;
}

struct pp_go_runs pp_go_runs_of(const struct pp_go_table *table,
				const struct pp_go_function *function, uint32_t offset)
{
	return (struct pp_go_runs){ .reader = reader_at(table, table->runs, offset ?: UINT64_MAX),
				    .pc_unit = table->pc_unit,
				    .start = function->entry,
				    .end = function->entry,
				    .limit = function->entry + function->size,
				    .value = -1 };
}

/* A run is the change of the value, with its sign in the lowest bit, and then its length. */
static void next_run(struct pp_go_runs *runs)
{
	uint32_t change = pp_read_uleb(&runs->reader);
	bool is_first = runs->start == runs->end;
	uint32_t length = change || is_first ? pp_read_uleb(&runs->reader) : 0;

	runs->start = runs->end;
	runs->end = length ? MIN(runs->end + (uint64_t)length * runs->pc_unit, runs->limit)
			   : runs->limit;
	runs->value =
		length ? (int32_t)((uint32_t)runs->value + (-(change & 1) ^ change >> 1)) : -1;
}

int32_t pp_go_runs_seek(struct pp_go_runs *runs, uint64_t address)
{
	while (runs->end <= address && runs->end < runs->limit)
		next_run(runs);
	return runs->value;
}

uint32_t pp_go_file_offset(const struct pp_go_table *table, const struct pp_go_function *function,
			   int32_t number)
{
	struct pp_reader reader =
		reader_at(table, table->units,
			  ((uint64_t)function->unit + (uint32_t)number) * sizeof(uint32_t));
	uint32_t offset = pp_read_uint(&reader, 4);

	return number < 0 || reader.overrun ? UINT32_MAX : offset;
}

const char *pp_go_file_at(const struct pp_go_table *table, const struct pp_go_function *function,
			  uint64_t address)
{
	struct pp_go_runs files = pp_go_runs_of(table, function, function->files);
	uint32_t offset = pp_go_file_offset(table, function, pp_go_runs_seek(&files, address));

	return offset < table->files.size ? (const char *)table->files.data + offset : NULL;
}
