#include "base/errno_name.h"

#include <errno.h>

/* The kernel uses those from here on only inside itself, so the C library lacks them. */
enum {
	FIRST_INTERNAL = 512
};

const char *pp_errno_name(uint64_t number)
{
	static const char *const internal[] = {
		"ERESTARTSYS",
		"ERESTARTNOINTR",
		"ERESTARTNOHAND",
		"ENOIOCTLCMD",
		"ERESTART_RESTARTBLOCK",
		"EPROBE_DEFER",
		"EOPENSTALE",
		"ENOPARAM",
		NULL,
		"EBADHANDLE",
		"ENOTSYNC",
		"EBADCOOKIE",
		"ENOTSUPP",
		"ETOOSMALL",
		"ESERVERFAULT",
		"EBADTYPE",
		"EJUKEBOX",
		"EIOCBQUEUED",
		"ERECALLCONFLICT",
		"ENOGRACE",
	};

	if (number < FIRST_INTERNAL)
		return number ? strerrorname_np((int)number) : NULL;
	return number - FIRST_INTERNAL < PP_COUNT(internal) ? internal[number - FIRST_INTERNAL]
							    : NULL;
}

unsigned pp_errno_named(const char *name)
{
	if (!strcmp(name, "EWOULDBLOCK"))
		return EAGAIN;
	if (!strcmp(name, "ENOTSUP"))
		return EOPNOTSUPP;
	for (unsigned number = 1; number <= PP_MAX_ERRNO; number++)
		if (!strcmp(pp_errno_name(number) ?: "", name))
			return number;
	return 0;
}
