/* Hits counted by what they show. Records that differ only in padding become one here. */
#ifndef PP_LIVE_TRACE_TOTALS_H
#define PP_LIVE_TRACE_TOTALS_H

#include "base/arena.h"
#include "base/vec.h"
#include "probeproof/trace.h"

struct pp_total {
	const char *key;
	struct pp_hit hit; /* a whole copy, with the count */
};

PP_VEC(pp_total_list, struct pp_total *);

/* A zeroed one is empty. */
struct pp_totals {
	void *by_key; /* a tsearch tree */
	struct pp_total_list all;
	struct pp_arena arena;
};

/* 1 if it is counted, 0 if the totals are full, or -1. */
int pp_totals_add(struct pp_totals *totals, const struct pp_hit *hit, uint64_t count,
		  struct pp_error *err);
/* The most frequent first; or, for a histogram, by place and then by value. */
void pp_totals_sort(struct pp_totals *totals, bool is_histogram);
void pp_totals_fini(struct pp_totals *totals);

#endif
