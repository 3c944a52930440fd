/*
 * The table by which Go's run time names its functions and unwinds them (pclntab), in the formats
 * of Go 1.18 and later. A stripped program still has it.
 */
#ifndef PP_IMAGE_GO_TABLE_H
#define PP_IMAGE_GO_TABLE_H

#include "image/image_private.h"

struct pp_go_table {
	size_t function_count; /* 0 if the file has no table that we can read */
	uint64_t text;	       /* entries count from here */
	bool big_endian;
	uint8_t pc_unit;
	uint8_t record_size; /* of a function's fixed part */
	struct pp_bytes names, units, files, runs, functions;

	struct pp_symbols symbols;	   /* made on first use */
	struct pp_addresses inlined_lines; /* likewise; see code.c */
	bool knows_inlined_lines;
};

struct pp_go_function {
	const char *name;
	uint64_t entry, size;
	uint32_t unit, argument_size;
	/* The offsets in `runs` of its pc-value tables (pcsp, pcfile, pcln, inline index), or 0. */
	uint32_t frame_sizes, files, lines, inlined;
};

/* Borrowed. */
int pp_go_table_get(struct pp_image *image, struct pp_go_table **out, struct pp_error *err);
/* These are false for a damaged record, or an address that no function holds. */
bool pp_go_function(const struct pp_go_table *table, size_t index, struct pp_go_function *out);
bool pp_go_function_at(const struct pp_go_table *table, uint64_t address,
		       struct pp_go_function *out);

/* An iterator over a pc-value table: runs of addresses that share a value. */
struct pp_go_runs {
	struct pp_reader reader;
	uint8_t pc_unit;
	uint64_t start, end, limit;
	int32_t value; /* -1 where there is none */
};

struct pp_go_runs pp_go_runs_of(const struct pp_go_table *table,
				const struct pp_go_function *function, uint32_t offset);
/* Moves on to the run that holds `address`. Past the last, the value is -1 up to the limit. */
int32_t pp_go_runs_seek(struct pp_go_runs *runs, uint64_t address);

/* The offset of a file name in table->files, given a value from the function's pcfile table. */
uint32_t pp_go_file_offset(const struct pp_go_table *table, const struct pp_go_function *function,
			   int32_t number);
/* NULL if there is none. */
const char *pp_go_file_at(const struct pp_go_table *table, const struct pp_go_function *function,
			  uint64_t address);

/* Borrowed. */
int pp_go_symbols(struct pp_image *image, const struct pp_symbols **out, struct pp_error *err);

#endif
