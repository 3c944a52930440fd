/* Tables that spare a question about one row or address a pass over the whole body. */
#ifndef PP_CODE_INDEX_H
#define PP_CODE_INDEX_H

#include "base/sort.h"
#include "code/body.h"

/* From `start` to the next span's, the code is that instance's. */
struct pp_span {
	uint64_t start;
	uint32_t copy;
};

/* One address range of an instance. */
struct pp_instance_range {
	uint64_t start, end;
	uint64_t reach; /* the highest end up to here, among the ranges of its source function */
	uint32_t copy, source;
};

PP_VEC(pp_instance_ranges, struct pp_instance_range);
PP_VEC(pp_spans, struct pp_span);

struct pp_body_index {
	struct pp_spans spans;
	struct pp_indexes sources; /* the first instance of each source function, by its line */
	struct pp_indexes nested;  /* the instances that are written inside another function */
	uint32_t *by_line;	   /* the rows by line, and then in their own order */
	/* These are by source function first. */
	struct pp_instance_ranges ranges;
	uint32_t *by_entry, *by_call_line;

	/* These are filled as they are asked for. */
	uint32_t *owners; /* for each row, one more than the index of its function; or 0 */
	struct pp_piece_index *pieces;
	struct {
		const void *origin;
		const char *file;
		int *lines;
	} numbered; /* the `lines` of the last struct pp_runs, if the body has markers */
	PP_VEC(pp_line_pieces, struct pp_keyed) line_pieces; /* see extents.c */
	const void *holder;
	bool *is_held; /* for a source's first instance: that origin has some instance inside it */
};

/* The items' indexes in that order, to be freed. NULL when out of memory. */
uint32_t *pp_sorted_indexes(void *items, size_t count,
			    int (*compare)(const void *, const void *, void *));

/* For a body that has its instances and rows. It also links the instances of each function. */
int pp_body_make_index(struct pp_body *body, struct pp_error *err);
size_t pp_body_index_bytes(const struct pp_body *body);
void pp_body_free_index(struct pp_body *body);

/* Of the instances of the same source function as `function`: */

/* The last whose entry leads straight to the row; or NULL. */
struct pp_body_instance *pp_body_entered_before(const struct pp_body *body,
						const struct pp_body_instance *function,
						const struct pp_row *row);
/* The last that holds the byte before `address`, but not the one there; or NULL. */
struct pp_body_instance *pp_body_ending_at(const struct pp_body *body,
					   const struct pp_body_instance *function,
					   uint64_t address);

#endif
