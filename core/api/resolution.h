/* From the public indexes to a resolution's parts. Past the last, these give PP_USAGE. */
#ifndef PP_API_RESOLUTION_H
#define PP_API_RESOLUTION_H

#include "resolve/resolve.h"

int pp_probe_at(const struct pp_resolution *resolution, size_t site, const struct pp_probe **out,
		struct pp_error *err);
int pp_value_at(const struct pp_resolution *resolution, size_t site, size_t value,
		const struct pp_value **out, struct pp_error *err);

/* For what is worked out on demand, which changes nothing that a caller has seen. */
static inline struct pp_resolution *pp_resolution_to_fill(const struct pp_resolution *resolution)
{
	return (struct pp_resolution *)resolution;
}

#endif
