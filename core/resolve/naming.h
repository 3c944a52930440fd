/* Valid, stable and distinct names for groups, events and arguments. */
#ifndef PP_NAMING_H
#define PP_NAMING_H

#include "resolve/resolve.h"

/* Each returns a string in `arena`, or NULL when out of memory. */

const char *pp_group_name(struct pp_arena *arena, const struct pp_spec *spec,
			  struct pp_image *image, const struct pp_site *site);
/* Before any number is added, and without "__return". */
const char *pp_event_stem(struct pp_arena *arena, const struct pp_spec *spec, struct pp_site *site);
/* `number` is 0 for none. The stem is cut if the name would be too long. */
const char *pp_event_name(struct pp_arena *arena, const char *stem, bool is_return, size_t number);
/* `position` counts from 1. The name differs from all in `used`. */
const char *pp_argument_name(struct pp_arena *arena, const struct pp_argument *argument,
			     size_t position, const struct pp_strings *used);

/* Refuses names given in the spec that the kernel would not take. */
int pp_check_given_names(const struct pp_spec *spec, struct pp_error *err);

#endif
