#include "base/sized.h"

#include <sys/param.h>

int pp_take_sized_bytes(void *ours, size_t size, const void *theirs, struct pp_error *err)
{
	size_t given = theirs ? *(const size_t *)theirs : 0;

	if (theirs && given < sizeof(given))
		return pp_fail(err, PP_USAGE, "the options' struct_size is not set");
	for (size_t i = size; i < given; i++)
		if (((const char *)theirs)[i])
			return pp_fail(err, PP_UNSUPPORTED,
				       "an option is set that this library is too old for");
	memset(ours, 0, size);
	if (theirs)
		memcpy(ours, theirs, MIN(size, given));
	*(size_t *)ours = size;
	return 0;
}

bool pp_give_sized_bytes(void *theirs, const void *ours, size_t size)
{
	size_t room = *(size_t *)theirs;

	memset(theirs, 0, room);
	memcpy(theirs, ours, MIN(size, room));
	*(size_t *)theirs = room;
	return true;
}
