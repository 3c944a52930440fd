/* A file's raw DWARF sections and unit headers. Once they are listed, threads share them. */
#ifndef PP_DWARF_SCAN_FILE_H
#define PP_DWARF_SCAN_FILE_H

#include <stdatomic.h>

#include "dwarf/die.h"

struct pp_scan_span {
	uint64_t start, size;
};

/* What the size of a form depends on. */
struct pp_encoding {
	uint8_t version, address_size, offset_size;
};

/* An abbreviation table, as the units of one encoding use it. */
struct pp_abbrev_table {
	struct pp_bytes bytes; /* may extend past the table's end */
	struct pp_encoding encoding;
	bool shared;			       /* by several units */
	_Atomic(struct pp_abbrevs *) compiled; /* set once, by any thread */
};

struct pp_scan_unit {
	const struct pp_scan_file *file;
	const uint8_t *start, *root, *end;
	struct pp_encoding encoding;
	uint64_t abbrev_offset;
	struct pp_abbrev_table *table;
};

PP_VEC(pp_scan_units, struct pp_scan_unit);

struct pp_scan_file {
	Dwarf *handle;
	struct pp_bytes info, abbrev, line, str_offsets;
	struct pp_bytes str, line_str; /* each ends in a NUL */
	bool big_endian;
	bool info_is_mapped;	   /* .debug_info is a file mapping, so MADV_DONTNEED is safe */
	atomic_size_t left_mapped; /* how much of it the sweeps have left so */
	bool has_types;		   /* .debug_types, which is not scanned */
	bool has_addr;		   /* .debug_addr, without which no unit is split */
	/* Unless NULL, only these units are in memory, by their roots' offsets: see sieve.h. */
	const struct pp_addresses *only_roots;
	struct pp_scan_units units;
	struct pp_abbrev_table *tables; /* NULL until all units are listed */
	size_t table_count;
	struct pp_scan_file *alt; /* the dwz file, or NULL */
};

/* Its units are not yet listed. `mapping` is as for pp_dwarf_new. NULL on failure. */
struct pp_scan_file *pp_scan_file_new(Dwarf *handle, struct pp_bytes mapping);
/* Extends the list to the units that start before `limit`. False if a header is unreadable. */
bool pp_scan_file_list_units(struct pp_scan_file *file, size_t limit);
void pp_scan_file_free(struct pp_scan_file *file);

/* From the start of the unit's abbreviations to the end of their section. */
static inline struct pp_bytes pp_abbrev_bytes_of(const struct pp_scan_unit *unit)
{
	struct pp_bytes all = unit->file->abbrev;

	return (struct pp_bytes){ all.data + unit->abbrev_offset, all.size - unit->abbrev_offset };
}

/* The unit whose DIEs include this offset of .debug_info, or NULL. */
const struct pp_scan_unit *pp_scan_unit_at(const struct pp_scan_file *file, uint64_t offset);

/* Reads a DWARF initial length, and returns a reader of the bytes that it covers. */
struct pp_reader pp_read_contribution(struct pp_reader *section, uint8_t *offset_size);

static inline struct pp_reader pp_reader_from(struct pp_bytes section, uint64_t offset,
					      bool big_endian)
{
	struct pp_reader reader = pp_reader_of(section, big_endian);

	pp_read_bytes(&reader, offset);
	return reader;
}

#endif
