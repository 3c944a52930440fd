/* A radix sort, since qsort on a kernel's tables takes as long as the rest of a request. */
#ifndef PP_SORT_H
#define PP_SORT_H

#include "base/base.h"

/* How the sort sees an item: any struct of this size that starts with its key. */
struct __attribute__((may_alias)) pp_keyed {
	uint64_t key, rest;
};

/* A stable sort. */
#define pp_sort_by_key(items, count, err)                                                         \
	({                                                                                        \
		_Static_assert(sizeof(*(items)) == sizeof(struct pp_keyed), "a key and 8 bytes"); \
		pp_sort_keyed((struct pp_keyed *)(items), count, err);                            \
	})

int pp_sort_keyed(struct pp_keyed *items, size_t count, struct pp_error *err);

#endif
