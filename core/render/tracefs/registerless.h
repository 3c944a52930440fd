/* f: and t: events cannot name a register. They have $argN, $retval and $stack for that. */
#ifndef PP_RENDER_TRACEFS_REGISTERLESS_H
#define PP_RENDER_TRACEFS_REGISTERLESS_H

#include "resolve/resolve.h"

/* Appends what such an event calls the register. The error's text follows the value's name. */
int pp_render_register_role(const struct pp_resolution *resolution, const struct pp_reg *reg,
			    struct pp_text *out, struct pp_error *err);

/* As pp_render_fetch. */
int pp_render_registerless_fetch(const struct pp_resolution *resolution,
				 const struct pp_probe *probe, const struct pp_value *value,
				 struct pp_text *out, char *field_type, struct pp_error *err);

#endif
