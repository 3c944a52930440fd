/* The arguments of a USDT probe (perf's SDT marker). */
#ifndef PP_SDT_H
#define PP_SDT_H

#include "value/value.h"

size_t pp_sdt_argument_count(const struct pp_usdt_note *marker);
/* Whether `name` is one of "arg1", "arg2" and so on that `marker` has. It may be unset. */
bool pp_sdt_names_argument(const struct pp_usdt_note *marker, const char *name, size_t *index);
/* Fills `expr` and `format` for the argument at `index`, from 0; or refuses that one. */
int pp_sdt_argument(struct pp_image *image, const struct pp_builder *builder,
		    const struct pp_usdt_note *marker, size_t index, struct pp_value *out,
		    struct pp_error *err);

#endif
