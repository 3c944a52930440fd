/* From a probe that the kernel lists back to its function and line. */
#ifndef PP_LIVE_TRACEFS_LOCATE_H
#define PP_LIVE_TRACEFS_LOCATE_H

#include <time.h>

#include "live/tracefs/tracefs.h"

/* Strings are borrowed from the image. */
struct pp_source_place {
	const char *function;
	uint64_t offset;   /* from the function's symbol; 0 at its entry, or if a line says where */
	int relative_line; /* from the function's declaration; 0 at its entry */
	const char *file;  /* NULL without DWARF */
	int line;
};

/*
 * The mtime of the event's directory. From Linux 6.6, eventfs sets it at the first look-up, and
 * again after reclaiming the inode. So look an event up right after adding it.
 */
bool pp_event_time(const struct pp_tracefs *tracefs, const char *group, const char *event,
		   struct timespec *out);
/*
 * Whether the file at a uprobe's path has changed since the probe was added. The probe stays in the
 * old one, and the kernel lists only the path.
 */
bool pp_probe_file_is_newer(const struct pp_defined_probe *probe);

/*
 * False if `image`, which must be the probe's file, module or kernel, has no function there, or if
 * the file is newer than the probe.
 */
bool pp_locate_probe(struct pp_image *image, const struct pp_defined_probe *probe,
		     struct pp_source_place *out);

#endif
