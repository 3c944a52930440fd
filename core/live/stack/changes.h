/*
 * Changes to all address spaces, from the side-band records of perf events. They outlast a process,
 * which may be gone before its hits are read.
 */
#ifndef PP_LIVE_STACK_CHANGES_H
#define PP_LIVE_STACK_CHANGES_H

#include "base/vec.h"

/* Executable memory. Times are those of CLOCK_MONOTONIC. */
struct pp_mapping {
	uint64_t since; /* in this process */
	uint64_t seen;	/* when the file was last known to be there; a fork keeps it */
	uint64_t start, end, offset;
	uint64_t device, inode; /* the inode is 0 without a file */
	char *path;		/* or a name such as "[vdso]"; NULL if it has neither */
	uint32_t parent; /* of the process, or 0. It may show the same files, and live longer */
	uint64_t file;	 /* what files.c has found it to be; 0 at first */
};

struct pp_change {
	enum {
		PP_CHANGE_MAP,
		PP_CHANGE_EXEC,
		PP_CHANGE_FORK,
		PP_CHANGE_LOSS, /* later changes may be missing */
	} kind;
	uint32_t pid, parent;
	struct pp_mapping mapping; /* of the other kinds, only `since` */
};

PP_VEC(pp_change_list, struct pp_change);

struct pp_change_ring {
	int fd;
	struct perf_event_mmap_page *page;
};

PP_VEC(pp_change_rings, struct pp_change_ring);

/* A zeroed one is closed. */
struct pp_changes {
	struct pp_change_rings rings; /* one for each CPU. Each is readable once it fills up */
	size_t page_size, ring_size;
	struct pp_change_list waiting; /* it owns their paths */
};

int pp_changes_open(struct pp_changes *out, struct pp_error *err);
void pp_changes_close(struct pp_changes *changes);

/* Sorts `waiting` by time. Before its first `ready` changes, none can come any more. */
int pp_changes_collect(struct pp_changes *changes, size_t *ready, struct pp_error *err);
/* Drops the first ones. */
void pp_changes_release(struct pp_changes *changes, size_t count);

#endif
