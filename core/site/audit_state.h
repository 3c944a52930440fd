/* What audit.c shares with lost_calls.c. */
#ifndef PP_SITE_AUDIT_STATE_H
#define PP_SITE_AUDIT_STATE_H

#include "site/legs.h"

enum {
	/* A holder that stays tied keeps its analysis in memory. Any others are tied twice. */
	PP_MAX_KEPT_TIED = 64,
	PP_MAX_ACCESSOR_SIZE = 4, /* one statement, with the caller, the entry and the brace */
};

/* One holder, tied to the source. */
struct pp_tied {
	struct pp_searched searched;
	struct pp_landmarks landmarks;
	struct pp_traffic traffic; /* once it has been counted */
	bool may_be_bypassed;	   /* as in struct pp_statement_runs */
};

struct pp_audit {
	struct pp_locator *locator;
	struct pp_source_function function;
	int line; /* 0 if the point names only the function */
	uint32_t statement;
	uint8_t *anywhere; /* each statement's presence in all holders */
	bool has_markers, is_unoptimized;
	bool has_lost_markers; /* GCC then gives a shared call one statement's line */
	bool is_split;	       /* GCC has moved a part of the function out of line */
	bool may_be_merged;    /* LLVM has inlined it */
	bool may_vanish;       /* a call that runs the line need leave no code */
	bool lacks_witness;    /* in some holder that runs the line */
	bool lacks_own_branch; /* the same for that kind of witness */
	bool has_stray_site;   /* a call, which may throw, lies between it and the line's legs */
	struct pp_tied kept[PP_MAX_KEPT_TIED];
	struct pp_finding finding;   /* the weightiest */
	struct pp_row vanished_call; /* its line is 0 if there is none */

	/* The holders in which the sites do not have the line's runs, and other sites that do. */
	struct pp_dies miscounted;
	uint64_t first_miscounted; /* its entry */
	struct pp_sites stand_ins;
	bool lacks_stand_ins; /* in one of them */
};

static inline bool pp_doubts_count(const struct pp_report *report)
{
	PP_EACH(caution, &report->cautions)
		if (caution->code == PP_CAUTION_INEXACT_COUNT)
			return true;
	return false;
}

/* Whether it is a constructor, a destructor or an operator. */
bool pp_is_called_unnamed(const struct pp_audit *audit);
/* Notes a finding if calls of the function have left no code. Its source is gone afterwards. */
int pp_find_lost_calls(struct pp_audit *audit);

#endif
