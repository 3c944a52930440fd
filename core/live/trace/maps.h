/* A trace's maps. Their sizes bound its memory in the kernel. */
#ifndef PP_LIVE_TRACE_MAPS_H
#define PP_LIVE_TRACE_MAPS_H

#include "live/trace/ring.h"
#include "render/trace/program.h"

struct pp_open_maps {
	struct pp_trace_maps descriptors;
	struct pp_trace_state *state;
	size_t state_size;
	struct pp_ring ring;
};

#define PP_NO_MAPS ((struct pp_open_maps){ .descriptors = { -1, -1, -1, { -1, -1 }, -1, -1, -1 } })

/* `out` starts as PP_NO_MAPS, and needs pp_close_maps also after a failure. */
int pp_open_maps(const struct pp_trace_layout *layout, bool follows_children, bool tallies,
		 struct pp_open_maps *out, struct pp_error *err);
void pp_close_maps(struct pp_open_maps *maps);

#endif
