/* The names of Linux's error numbers, which are the same on every ABI that has a back end. */
#ifndef PP_BASE_ERRNO_NAME_H
#define PP_BASE_ERRNO_NAME_H

#include "base/base.h"

enum {
	PP_MAX_ERRNO = 4095
};

/* Such as "ENOENT"; NULL if the number has none. */
const char *pp_errno_name(uint64_t number);
/* 0 if there is no such name. */
unsigned pp_errno_named(const char *name);

#endif
