/* Where the source of a C or C++ function assigns to its variables, and where their blocks end. */
#ifndef PP_CODE_ASSIGNMENTS_H
#define PP_CODE_ASSIGNMENTS_H

#include "base/arena.h"
#include "code/function.h"

struct pp_assignment {
	const char *name;
	int line;
	/* Each later line up to this one is reached only through it; 0 if it is no statement. */
	int reach;
	bool is_in_parentheses; /* as in the head of a loop */
	int loop_end;		/* if so, the last line of that loop, by its indentation; else 0 */
	bool has_call;		/* in what it assigns */
	int loop; /* the line of the brace that opens a loop whose every pass has it; else 0 */
};

PP_VEC(pp_assignment_list, struct pp_assignment);

/* For those to one variable, which are in the order of their lines. */
static inline size_t pp_assignments_before(const struct pp_assignment_list *assignments, int line)
{
	return PP_COUNT_LEADING(i, assignments->count, assignments->items[i].line < line);
}

/* The last of those, or NULL. */
static inline const struct pp_assignment *
pp_assignment_before(const struct pp_assignment_list *assignments, int line)
{
	size_t count = pp_assignments_before(assignments, line);

	return count ? &assignments->items[count - 1] : NULL;
}

static inline bool pp_is_assigned_on(const struct pp_assignment_list *assignments, int line)
{
	const struct pp_assignment *last = pp_assignment_before(assignments, line + 1);

	return last && last->line == line;
}

struct pp_braces {
	int first, last; /* lines */
};

struct pp_assignments {
	const void
		*origin; /* the source function's identity; NULL while the rest is not filled in */
	struct pp_assignment_list by_name;		/* and then by line */
	PP_VEC(pp_brace_list, struct pp_braces) blocks; /* in the order in which they end */
	bool has_source;
	struct pp_arena names;
};

/*
 * A view of those to `name` in the source of one of the body's instances, which lasts until the
 * next call for another function. There are none if the source is not at hand. "&NAME" gives the
 * places that take a variable's address, ".NAME" those that assign any member of that name, and
 * "?NAME" those that declare it with a first value from a test or a call.
 */
int pp_function_assignments(struct pp_function *function, struct pp_body_instance *instance,
			    const char *source_dir, const char *name,
			    struct pp_assignment_list *out, struct pp_error *err);
/*
 * The last line of the braces around the declaration of `name` on `line`. It is INT_MAX if they end
 * with the function, and 0 if the source does not show the declaration.
 */
int pp_function_block_end(struct pp_function *function, struct pp_body_instance *instance,
			  const char *source_dir, const char *name, int line, int *out,
			  struct pp_error *err);
/* The line of the last declaration of `name` that holds on `line` and no path passes; else 0. */
int pp_function_skipped_declaration(struct pp_function *function, struct pp_body_instance *instance,
				    const char *source_dir, const char *name, int line, int *out,
				    struct pp_error *err);
/* 1 if the head of the instance's source declares it, 0 if that does not show, -1 on failure. */
int pp_source_has_parameter(struct pp_function *function, Dwarf_Die *instance,
			    const char *source_dir, const char *name, struct pp_error *err);
void pp_assignments_fini(struct pp_assignments *assignments);

#endif
