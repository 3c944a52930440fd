/*
 * A point in the run of the source program, at which variables have their values. A site's place
 * says where the kernel stops; its moment says what DWARF is asked, and how far to trust the
 * answer.
 */
#ifndef PP_CODE_MOMENT_H
#define PP_CODE_MOMENT_H

#include "base/base.h"

/* The state just before the instruction runs, after every statement that shares its address. */
#define PP_LAST_VIEW UINT32_MAX

enum pp_moment_kind {
	PP_MOMENT_CALL,		/* an out-of-line function starts, or returns */
	PP_MOMENT_INLINED_CALL, /* an inlined instance starts */
	PP_MOMENT_LINE,
	PP_MOMENT_INSTRUCTION, /* asked for by offset or address */
	PP_MOMENT_USDT,
};

/* Why what DWARF says at this address may describe another point of the program. */
enum pp_doubt {
	PP_DOUBT_INSTANCE = 1,	  /* which inlined instance runs here is not known */
	PP_DOUBT_STATEMENT = 2,	  /* later statements share the address */
	PP_DOUBT_PASS = 4,	  /* the same statement runs again at the address */
	PP_DOUBT_MEMORY = 8,	  /* calls or stores of this or later lines have run already */
	PP_DOUBT_LAST_STORE = 16, /* the instruction may store a parameter of the inlined call */
};

struct pp_moment {
	/* May differ from the probe's address: DWARF can leave out an entry's padding. */
	uint64_t pc;
	uint32_t view; /* several statements may share an address, and views count them */
	enum pp_moment_kind kind;
	bool at_entry;	 /* registers and stack are as the caller left them */
	unsigned doubts; /* of enum pp_doubt */
	/* An instruction of the line itself, which `pc` need not be: it tells the block. Or 0. */
	uint64_t block_pc;
	uint64_t overwritten; /* DWARF registers set between `pc` and the probe, a bit for each */
};

/* Whether the function or inlined instance starts here, before any of its statements. */
static inline bool pp_moment_is_start(const struct pp_moment *moment)
{
	return moment->kind == PP_MOMENT_INLINED_CALL ||
	       (moment->at_entry && moment->kind != PP_MOMENT_LINE);
}

#endif
