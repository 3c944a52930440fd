/* One value in tracefs' fetch syntax, exactly or not at all. */
#ifndef PP_RENDER_TRACEFS_FETCH_H
#define PP_RENDER_TRACEFS_FETCH_H

#include "resolve/resolve.h"

enum {
	PP_FIELD_TYPE_SIZE = 24
};

/* Appends "FETCH:TYPE". `field_type` gets the type by which the kernel compares fields. */
int pp_render_fetch(const struct pp_resolution *resolution, const struct pp_probe *probe,
		    const struct pp_value *value, struct pp_text *out,
		    char field_type[PP_FIELD_TYPE_SIZE], struct pp_error *err);

/* Whether a symbol or module name can stand in a definition and mean only itself. */
bool pp_is_tracefs_symbol(const char *name);

#endif
