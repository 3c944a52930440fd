/* The faults of compilers that the resolver works around. docs/quirks.md lists them. */
#ifndef PROBEPROOF_QUIRKS_H
#define PROBEPROOF_QUIRKS_H

#include "common.h"

PP_BEGIN_DECLS

/* What a quirk does where it finds its fault. */
enum pp_quirk_effect {
	PP_QUIRK_PLACES,   /* adds, moves or leaves out a site */
	PP_QUIRK_CORRECTS, /* changes where a value is read from */
	PP_QUIRK_REFUSES,  /* leaves out a value */
};

struct pp_quirk_info {
	size_t struct_size;
	const char *name;
	const char *fault;    /* one sentence */
	const char *compiler; /* "gcc" or "llvm" */
	const char *abis;     /* in words, such as "big-endian" */
	enum pp_quirk_effect effect;
	/* Major releases: those that its case was run with, and those that then needed it. */
	unsigned first_checked, last_checked;
	unsigned first_needed, last_needed;
	/* With a later release, it refuses what it would have changed. */
	bool refuses_unchecked;
};

/* There are at most 64. Names are stable, and indexes are not. NULL past the last. */
const char *pp_quirk_name(size_t index);
/* False past the last. */
bool pp_quirk_describe(size_t index, struct pp_quirk_info *out);

PP_END_DECLS

#endif
