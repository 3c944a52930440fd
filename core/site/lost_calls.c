/* The last step of an audit: whether some inlined calls of the function are in no instance. */
#include <sys/param.h>

#include "base/variants.h"
#include "dwarf/die.h"
#include "site/audit_state.h"
#include "site/callers.h"
#include "site/lost_instances.h"
#include "site/markers.h"
#include "site/named_calls.h"

enum {
	MAX_VANISHING_SIZE = 32, /* statements, as is the next */
	MAX_VANISHING_START = 8,
};

bool pp_is_called_unnamed(const struct pp_audit *audit)
{
	const struct pp_tied *first = audit->kept;

	return pp_starts_with(audit->function.name, "operator") ||
	       (first->landmarks.body && !first->landmarks.is_inlined &&
		pp_variant_of(pp_die_linkage_name(&first->searched.function->die) ?: ""));
}

/* Without their entry markers, two instances in a row look like one. */
static bool has_countable_entries(const struct pp_tied *tied)
{
	const struct pp_landmarks *landmarks = &tied->landmarks;

	return tied->traffic.through && landmarks->is_inlined &&
	       !(landmarks->first->next_alike && pp_lacks_entry_markers(landmarks));
}

/* Reading the callers' sources ends the life of the function's own, so that comes last. */
static int find_bypassed_call(struct pp_audit *audit)
{
	struct pp_entered holders[PP_MAX_KEPT_TIED] = { 0 };
	size_t count = MIN(audit->function.holders.count, PP_MAX_KEPT_TIED);

	for (size_t i = 0; i < count; i++) {
		PP_CLEANUP(pp_statement_runs_fini) struct pp_statement_runs entries = { 0 };
		struct pp_tied *tied = &audit->kept[i];

		if (!(audit->may_vanish || tied->may_be_bypassed) || !has_countable_entries(tied))
			continue;
		if (pp_count_runs(&tied->landmarks, &tied->traffic, audit->anywhere, PP_ENTRY,
				  &entries, audit->locator->err))
			return -1;
		holders[i] = (struct pp_entered){ tied->searched.function, &tied->traffic,
						  entries.count };
	}
	for (size_t i = 0; i < count && !audit->vanished_call.line; i++) {
		int is_counted = holders[i].function
					 ? pp_find_bypassed_call(audit->locator, &audit->function,
								 &holders[i], &audit->vanished_call)
					 : 0;

		if (is_counted < 0)
			return -1;
		if (!is_counted && audit->kept[i].may_be_bypassed)
			pp_note_finding(&audit->finding, PP_FOUND_EARLY_EXIT, 0);
	}
	return 0;
}

static unsigned presence_of_all(const struct pp_audit *audit)
{
	unsigned presence = 0;

	for (size_t i = 0; i < audit->function.graph.statements.count; i++)
		presence |= audit->anywhere[i];
	return presence;
}

/* A call of a long function that calls or stores leaves none only if it returns at once. */
static bool may_leave_no_code(const struct pp_audit *audit)
{
	return audit->function.graph.statements.count <= MAX_VANISHING_SIZE ||
	       audit->statement <= MAX_VANISHING_START ||
	       !(presence_of_all(audit) & (PP_HAS_CALL | PP_HAS_STORE));
}

/* Looks for calls of the function that have left no code, or that LLVM has merged whole. */
static int search(struct pp_audit *audit)
{
	uint64_t holder = 0;
	/* GCC loses an instance that it has folded away, which it cannot do to a witness. */
	bool may_be_lost = !audit->has_markers || audit->lacks_witness;

	if ((!audit->locator->is_local && may_be_lost &&
	     pp_find_lost_instance(audit->locator, &audit->function.declared,
				   &audit->function.holders, &holder)) ||
	    (!holder && (audit->may_vanish || audit->may_be_merged) && may_leave_no_code(audit) &&
	     pp_find_vanished_call(audit->locator, &audit->function, &audit->vanished_call)))
		return -1;
	if (!holder && !audit->vanished_call.line && !audit->locator->is_local &&
	    find_bypassed_call(audit))
		return -1;
	if (holder || audit->vanished_call.line)
		pp_note_finding(&audit->finding, PP_FOUND_LOST_COPY, holder);
	return 0;
}

/*
 * C++ has many namesakes, so a search by name pays only for the functions that often vanish, and
 * where the audit is about to vouch for a line.
 */
static int search_cpp(struct pp_audit *audit)
{
	bool is_accessor = audit->function.graph.statements.count <= PP_MAX_ACCESSOR_SIZE;

	if (audit->is_unoptimized ||
	    !(is_accessor || audit->miscounted.count || pp_doubts_count(audit->locator->report)))
		return 0;
	if (!is_accessor || audit->has_markers || !pp_is_called_unnamed(audit))
		return search(audit);
	if (!(presence_of_all(audit) & PP_HAS_CALL))
		pp_note_finding(&audit->finding, PP_FOUND_UNNAMED_CALLS, 0);
	return 0;
}

int pp_find_lost_calls(struct pp_audit *audit)
{
	return audit->function.is_cpp ? search_cpp(audit) : search(audit);
}
