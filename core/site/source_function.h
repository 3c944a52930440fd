/* The C or C++ function that has a point's line: its source, and all code that was made from it. */
#ifndef PP_SITE_SOURCE_FUNCTION_H
#define PP_SITE_SOURCE_FUNCTION_H

#include "code/source_graph.h"
#include "site/locator.h"

struct pp_source_function {
	const char *name;
	bool is_cpp;
	const struct pp_source *source;
	struct pp_macros *macros;
	struct pp_row declared; /* only its position is set */
	struct pp_dies holders; /* the out-of-line functions that have an instance of it */
	bool may_lack_holders;	/* some instances of a lambda cannot be told from others' */
	struct pp_source_graph graph;
};

/*
 * `out` must be zeroed, and needs pp_source_function_fini also after a failure. Its graph stays
 * empty unless the point is in one optimised function whose source can be read. The source, its
 * macros and the tokens last until the next call.
 */
int pp_find_source_function(struct pp_locator *locator, struct pp_source_function *out);
/* The same for the C function of one instance, with `holder` as its only one. */
int pp_read_source_function(struct pp_locator *locator, const struct pp_body_instance *copy,
			    Dwarf_Die *holder, struct pp_source_function *out);
void pp_source_function_fini(struct pp_source_function *function);

/* Each unit has a DIE of its own for a function in a header, so only the position tells. */
static inline bool pp_is_instance_of(const struct pp_body_instance *copy,
				     const struct pp_source_function *function)
{
	return pp_same_line(&copy->declared, &function->declared);
}

#endif
