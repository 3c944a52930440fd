/* A function's parameters and result, for finding them by the calling convention. */
#ifndef PP_SIGNATURE_H
#define PP_SIGNATURE_H

#include "kernel/target.h"
#include "type/type.h"

struct pp_parameter {
	const char *name; /* or NULL */
	struct pp_type_view type;
};

PP_VEC(pp_parameters, struct pp_parameter);

struct pp_signature {
	struct pp_parameters parameters; /* first, so that PP_AUTO_VEC frees a signature */
	struct pp_type_view result;
	bool variadic;
};

/*
 * From the target's BTF. PP_NO_DEBUG_INFO if that lacks the function; PP_AMBIGUOUS if the name does
 * not identify one function whose code keeps its declared parameters.
 */
int pp_signature_from_btf(const struct pp_target *target, struct pp_image *image,
			  const struct pp_symbol *function, struct pp_signature *out,
			  struct pp_error *err);

#endif
