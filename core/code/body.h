/* One out-of-line function: its rows, its control flow and all that is inlined into it. */
#ifndef PP_CODE_BODY_H
#define PP_CODE_BODY_H

#include "code/flow.h"
#include "code/moment.h"
#include "code/rows.h"

/* The function itself, or an inlined instance in it. */
struct pp_body_instance {
	Dwarf_Die die, origin;
	struct pp_row declared; /* only its position is set */
	/*
	 * For one that is written inside another function; else `file` is NULL. The positions, each
	 * a line and column in one number, are those of its start, of its last instruction, and of
	 * the first instruction after that which is not its own.
	 */
	struct {
		const char *file;
		uint64_t start, last, next;
	} nested;
	bool has_entry;
	uint64_t entry;
	uint32_t entry_view;
	size_t outer;	      /* the index of the instance that it is inlined into */
	int call_line;	      /* in that instance; 0 if unknown */
	bool is_continuation; /* the second half of a function that GCC split */
	struct pp_body_instance *first_alike, *next_alike; /* the list of those with its origin */
};

PP_VEC(pp_body_instances, struct pp_body_instance);

struct pp_body {
	struct pp_body_instances copies; /* the function first; each before those inlined into it */
	struct pp_rows rows;
	struct pp_flow_graph graph;
	/*
	 * Its is_stmt rows are GCC's statement markers ("markers" here and in site/), which come in
	 * source order and may cover no instruction.
	 */
	bool has_markers;
	bool is_by_gcc;
	struct pp_body_index *index;
};

/* Indexes of a body's rows, in their order. */
struct pp_line_rows {
	const uint32_t *items;
	size_t count;
};

/* 1 if an inlined instance is the second half of a split function; 0 if not; -1 on failure. */
int pp_is_inlined_continuation(struct pp_instance *instance, struct pp_error *err);
/* The view in which an inlined instance is entered; UINT32_MAX if none is recorded. */
uint32_t pp_entry_view(Dwarf_Die *inlined);
struct pp_row pp_declared_position(Dwarf_Die *function);

static inline bool pp_row_is_before(const struct pp_row *row, const struct pp_moment *moment)
{
	return row->address != moment->pc ? row->address < moment->pc : row->view < moment->view;
}

/* The instance that the instruction at `address` belongs to. */
struct pp_body_instance *pp_body_innermost(const struct pp_body *body, uint64_t address);
/* Any instance of the source function that the line of one of the body's rows is in. */
struct pp_body_instance *pp_body_function_of(const struct pp_body *body, const struct pp_row *row);
/* Whether the row is a marker of `function`, or of something that is inlined into it. */
bool pp_body_is_within(const struct pp_body *body, const struct pp_row *row,
		       const struct pp_body_instance *function);
/* The one instance that runs the row; NULL when several might. */
struct pp_body_instance *pp_body_copy_of(const struct pp_body *body, const struct pp_row *row);

/* The innermost instance that holds both. The line of one that is not it becomes that of its call
 * there. */
const struct pp_body_instance *pp_body_common_caller(const struct pp_body *body,
						     const struct pp_body_instance *a, int *a_line,
						     const struct pp_body_instance *b, int *b_line);

/* The instance that has this DIE, or NULL. */
struct pp_body_instance *pp_body_instance_of(const struct pp_body *body, const Dwarf_Die *die);

/* These three look among the instances of the same source function as `function`. */

/* The last that holds the address, or NULL. */
struct pp_body_instance *pp_body_alike_at(const struct pp_body *body,
					  const struct pp_body_instance *function,
					  uint64_t address);
/* NULL unless just one is called from that line. */
struct pp_body_instance *pp_body_alike_called_from(const struct pp_body *body,
						   const struct pp_body_instance *function,
						   int line);
bool pp_body_alike_enters_at(const struct pp_body *body, const struct pp_body_instance *function,
			     uint64_t address);

/* Those with that line, in any file. */
struct pp_line_rows pp_body_rows_on(const struct pp_body *body, int line);
/* The first row at or after `address`, or the end of the rows. */
const struct pp_row *pp_body_row_from(const struct pp_body *body, uint64_t address);
/* The row that the instruction at `address` belongs to, or NULL. */
const struct pp_row *pp_body_row_of(const struct pp_body *body, uint64_t address);
/* Whether later markers share the row's address. */
bool pp_statements_follow(const struct pp_body *body, const struct pp_row *row);

static inline const struct pp_row *pp_body_rows_end(const struct pp_body *body)
{
	return body->rows.items + body->rows.count;
}

static inline bool pp_same_die(const Dwarf_Die *a, const Dwarf_Die *b)
{
	return a->addr == b->addr;
}

#endif
