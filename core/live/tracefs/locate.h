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
 * When the event's folder was made. From Linux 6.6 on, that is when it is first looked up, and
 * again after memory ran short; so whoever adds an event looks it up at once.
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
