/* The probe events of the running kernel. Files are only ever appended to, never truncated. */
#ifndef PP_LIVE_TRACEFS_H
#define PP_LIVE_TRACEFS_H

#include <limits.h>

#include "render/tracefs/event_type.h"
#include "resolve/resolve.h"

struct pp_tracefs {
	char path[PATH_MAX];
};

/* Where tracefs is mounted. The error says how to mount it, or to get access to it. */
int pp_tracefs_find(struct pp_tracefs *out, struct pp_error *err);

/* One line of kprobe_events, uprobe_events or dynamic_events. */
struct pp_defined_probe {
	enum pp_event_type type;
	enum pp_probe_kind kind; /* whether it is in the kernel or in a file */
	bool is_return;
	const char *group, *event;
	const char *module; /* or NULL */
	const char *symbol; /* an fprobe's, or a kprobe's that is not at a bare address */
	const char *path;   /* a uprobe's file */
	const char *source; /* the tracepoint or the event that it is attached to; or NULL */
	uint64_t
		offset; /* from the symbol, or in the file; or the address as the kernel shows it */
	const char *const *arguments; /* their names */
	size_t argument_count;
	const char *definition;
};

PP_VEC(pp_defined_probes, struct pp_defined_probe);

bool pp_same_event(const struct pp_defined_probe *a, const struct pp_defined_probe *b);

/* Appends every dynamic event's lines, sorted by type and event. Strings are in `arena`. */
int pp_tracefs_list(const struct pp_tracefs *tracefs, struct pp_arena *arena,
		    struct pp_defined_probes *out, struct pp_error *err);

/*
 * Adds every event or none. Signals wait until it returns, and one that would end the program
 * makes it add none. A dry run does all but write.
 */
int pp_tracefs_add(const struct pp_tracefs *tracefs, struct pp_resolution *const *resolutions,
		   size_t count, bool dry_run, struct pp_error *err);

/*
 * Removes the events of `probes`, which pp_tracefs_list gave, whole; none if one is enabled. It
 * first sorts them, since an event must go before that which it is attached to. A user that holds
 * an event through perf shows only when its turn comes, so *removed counts the probes that are
 * gone, also after a failure.
 */
int pp_tracefs_delete(const struct pp_tracefs *tracefs, struct pp_defined_probes *probes,
		      bool dry_run, size_t *removed, struct pp_error *err);

#endif
