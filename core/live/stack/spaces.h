/*
 * What was mapped where in the traced processes, and when. Where that is in doubt, or has had to
 * make way, nothing is found.
 */
#ifndef PP_LIVE_STACK_SPACES_H
#define PP_LIVE_STACK_SPACES_H

#include "live/stack/changes.h"
#include "probeproof/trace.h"

PP_VEC(pp_mappings, struct pp_mapping);

struct pp_space {
	uint32_t pid, parent;
	bool has_ended; /* the last sweep found no such process */
	uint64_t known_since;
	struct pp_mappings history; /* a later one hides those below it */
	size_t pruned_count;
};

PP_VEC(pp_space_list, struct pp_space);

/* A zeroed one is closed. */
struct pp_spaces {
	struct pp_changes changes;
	struct pp_space_list by_pid;
	size_t swept_count;
	bool takes_all, takes_children;
	bool is_fresh; /* /proc has been read since the last update */
};

/* Before the first hit. */
int pp_spaces_open(const struct pp_trace_options *options, struct pp_spaces *out,
		   struct pp_error *err);
void pp_spaces_close(struct pp_spaces *spaces);
/* Catches up with every hit that has been recorded. Earlier results become invalid. */
int pp_spaces_update(struct pp_spaces *spaces, struct pp_error *err);
/* At the time of the hit, in its process; or NULL. */
struct pp_mapping *pp_spaces_find(struct pp_spaces *spaces, const struct pp_hit *hit,
				  uint64_t address);

#endif
