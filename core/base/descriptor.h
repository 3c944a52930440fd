/* File descriptors that close themselves. */
#ifndef PP_DESCRIPTOR_H
#define PP_DESCRIPTOR_H

#include <unistd.h>

#include "base/base.h"

/* For a local: `PP_AUTO_CLOSE int fd = -1;` */
#define PP_AUTO_CLOSE PP_CLEANUP(pp_close_descriptor)

static inline void pp_close_descriptor(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}

#endif
