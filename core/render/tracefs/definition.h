/* The text that kprobe_events, uprobe_events and dynamic_events take. */
#ifndef PP_RENDER_TRACEFS_DEFINITION_H
#define PP_RENDER_TRACEFS_DEFINITION_H

#include "resolve/resolve.h"

extern const struct pp_output pp_tracefs_output;

/* Appends "PLACE ARGS". A uprobe's file is `path`; PP_BAD_PATH if tracefs cannot take that. */
int pp_render_probe(const struct pp_resolution *resolution, const struct pp_probe *probe,
		    const char *path, struct pp_text *out, struct pp_error *err);
/* Appends "p:GROUP/EVENT PLACE ARGS" or its like, with no line end. */
int pp_render_definition(const struct pp_resolution *resolution, const struct pp_event *event,
			 const struct pp_probe *probe, const char *path, struct pp_text *out,
			 struct pp_error *err);

#endif
