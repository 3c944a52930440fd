/* The variables at a probe, and which of them an output can fetch. */
#ifndef PP_INSPECT_H
#define PP_INSPECT_H

#include "resolve/resolve.h"
#include "spec/filter.h"

struct pp_inspected {
	/* An argument, as a spec takes it. A struct or array stands for its first parts: "s.a". */
	const char *name;
	const char *type;
	struct pp_variable variable; /* the one that it is, or is a part of */
	enum pp_reason reason;	     /* PP_OK if it can be fetched */
	const char *message;
	enum pp_hint hint;
};

PP_VEC(pp_inspection, struct pp_inspected);

struct pp_inspect_query {
	const struct pp_resolution *resolution;
	const struct pp_probe *probe;
	const struct pp_output *output;
	enum pp_variable_class widest;
	const struct pp_filter *filter; /* of variables' names */
};

/* Appends to `out`. Strings live in `arena` or the image. */
int pp_inspect_variables(const struct pp_inspect_query *query, struct pp_arena *arena,
			 struct pp_inspection *out, struct pp_error *err);

PP_VEC(pp_ranges, struct pp_range);

/* Appends the parts of the site's symbol in which DWARF gives a local variable a location. */
int pp_inspect_ranges(const struct pp_inspect_query *query, const struct pp_variable *variable,
		      struct pp_ranges *out, struct pp_error *err);

#endif
