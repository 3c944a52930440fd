/* From a probe that the kernel lists back to its function and line. */
#ifndef PP_LIVE_TRACEFS_LOCATE_H
#define PP_LIVE_TRACEFS_LOCATE_H

#include "live/tracefs/tracefs.h"

/* Strings are borrowed from the image. */
struct pp_source_place {
	const char *function;
	uint64_t offset;   /* from the function's symbol; 0 at its entry, or if a line says where */
	int relative_line; /* from the function's declaration; 0 at its entry */
	const char *file;  /* NULL without DWARF */
	int line;
};

/* False if `image`, which must be the probe's file, module or kernel, has no function there. */
bool pp_locate_probe(struct pp_image *image, const struct pp_defined_probe *probe,
		     struct pp_source_place *out);

#endif
