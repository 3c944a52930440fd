/*
 * What could meet the return address that the kernel's return probe puts on a program's stack. The
 * evidence is in the code that a function can reach; names stand in for what other files do.
 */
#ifndef PP_SITE_RETURN_HAZARDS_H
#define PP_SITE_RETURN_HAZARDS_H

#include "site/routine.h"

enum pp_hazard {
	PP_HAZARD_NONE,
	PP_HAZARD_UNWINDING, /* an exception, a thread's exit or a backtrace passes through */
	PP_HAZARD_SWITCH,    /* another stack runs before it returns */
	PP_HAZARD_READS,     /* it uses its return address, perhaps to return again */
	PP_HAZARD_IS_SWITCH, /* it is what changes stacks, so its returns end other calls */
};

struct pp_verdict {
	enum pp_hazard hazard;
	const char *cause; /* the function that shows it, or NULL */
	bool is_direct;	   /* it reaches `cause` by direct calls; else the file only has that */
	bool returns_twice;
	bool is_recursive;
};

/* Start with `destinations` set and the rest zero. It remembers the functions that it has read. */
struct pp_hazards {
	struct pp_destinations *destinations;
	void *functions; /* a tree, for tsearch */
	struct pp_callee *stack;
	size_t visited, budget;
	bool knows_file;
	struct pp_verdict file; /* for code that cannot be followed */
	bool cancels;
};

/* `may_throw` says that its language has exceptions, so that any unknown callee may unwind. */
int pp_judge_return(struct pp_hazards *hazards, const struct pp_routine *routine, const char *name,
		    bool may_throw, struct pp_verdict *out, struct pp_error *err);
void pp_hazards_fini(struct pp_hazards *hazards);

#endif
