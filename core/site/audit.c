#include "site/audit.h"

#include <limits.h>
#include <stdio.h>
#include <sys/param.h>

#include "site/audit_state.h"
#include "site/markers.h"
#include "site/ways.h"
#include "site/witnesses.h"

enum {
	MAX_TRACELESS_BYTES = 32 /* of a function whose inlined calls may all have vanished */
};

static void tied_fini(struct pp_tied *tied)
{
	pp_traffic_fini(&tied->traffic);
	pp_landmarks_fini(&tied->landmarks);
	pp_searched_fini(&tied->searched);
}

static void audit_fini(struct pp_audit *audit)
{
	for (size_t i = 0; i < PP_MAX_KEPT_TIED; i++)
		tied_fini(&audit->kept[i]);
	pp_source_function_fini(&audit->function);
	pp_vec_fini(&audit->miscounted);
	pp_vec_fini(&audit->stand_ins);
	free(audit->anywhere);
}

static const struct pp_statement *statement_of(const struct pp_audit *audit, uint32_t index)
{
	return &audit->function.graph.statements.items[index];
}

static bool wants_values(const struct pp_audit *audit)
{
	return audit->locator->query->wants_values || audit->locator->is_local;
}

/*
 * A loop's head runs with its test, as gcov has it, unless it shares the line with more. Its sites
 * may be at its start or step, where values are not the test's.
 */
static void check_loop_head(struct pp_audit *audit, const struct pp_token *token,
			    const struct pp_token *end)
{
	const struct pp_source_graph *graph = &audit->function.graph;
	uint32_t test = statement_of(audit, audit->statement)->loop_test ?: audit->statement;
	const struct pp_statement *own = statement_of(audit, test);
	bool has_loop = false, has_other = false;

	for (; token < end; token++) {
		uint32_t owner = pp_owner_of(graph, token);

		if (owner == PP_NO_STATEMENT)
			continue;
		has_loop |= statement_of(audit, owner)->kind == PP_LOOP_PART;
		has_other |= statement_of(audit, owner)->kind != PP_LOOP_PART ||
			     statement_of(audit, owner)->may_jump ||
			     (owner != audit->statement && statement_of(audit, owner)->loop_test);
	}
	if (!has_loop)
		return;
	if (!has_other && !wants_values(audit) && pp_is_loop_test(own) &&
	    own->line == audit->line && own->last_line == audit->line)
		audit->statement = test;
	else
		pp_note_finding(&audit->finding, PP_FOUND_LOOP_HEAD, 0);
}

/* The line's is its first statement, past any labels that something follows. */
static void find_statement(struct pp_audit *audit)
{
	const struct pp_source_graph *graph = &audit->function.graph;
	const struct pp_token *first = pp_token_from(graph, audit->line, 0), *end = first,
			      *start = NULL;

	if (audit->line == audit->function.declared.line) {
		audit->statement = PP_ENTRY;
		return;
	}
	audit->statement = PP_NO_STATEMENT;
	for (; end && end < graph->tokens.items + graph->tokens.count && end->line == audit->line;
	     end++) {
		uint32_t owner = pp_owner_of(graph, end);

		if (owner == PP_NO_STATEMENT)
			continue;
		if (!start || statement_of(audit, audit->statement)->kind >= PP_CASE) {
			audit->statement = owner;
			start = end;
		} else if (statement_of(audit, owner)->kind >= PP_CASE) {
			pp_note_finding(&audit->finding, PP_FOUND_LABEL, 0);
		}
		if (statement_of(audit, owner)->hides_entries)
			pp_note_finding(&audit->finding, PP_FOUND_OWN_LOOP, 0);
	}
	if (!start)
		return;
	if (pp_may_be_skipped(graph, start))
		pp_note_finding(&audit->finding, PP_FOUND_CHOICE, 0);
	check_loop_head(audit, first, end);
}

/* `spare` is for a holder that is not kept. NULL on failure. */
static struct pp_tied *tie(struct pp_audit *audit, Dwarf_Die *holder, struct pp_tied *spare)
{
	size_t index = holder - audit->function.holders.items;
	struct pp_tied *tied = index < PP_MAX_KEPT_TIED ? &audit->kept[index] : spare;

	if (!tied->landmarks.body && (pp_locator_search(audit->locator, holder, &tied->searched) ||
				      pp_find_landmarks(tied->searched.function, &audit->function,
							&tied->landmarks, audit->locator->err)))
		return NULL;
	return tied;
}

/* 1 if all the function's code fits its source, 0 if not, -1 on failure. */
static int survey(struct pp_audit *audit)
{
	size_t count = audit->function.graph.statements.count;

	audit->anywhere = calloc(count, 1);
	if (!audit->anywhere)
		return pp_fail_no_memory(audit->locator->err);
	PP_EACH(holder, &audit->function.holders) {
		PP_CLEANUP(tied_fini) struct pp_tied spare = { 0 };
		const struct pp_tied *tied = tie(audit, holder, &spare);

		if (!tied)
			return -1;
		if (tied->landmarks.is_stale)
			return 0;
		if (tied->landmarks.is_partial)
			pp_note_finding(&audit->finding, PP_RUNS_ARE_UNREAD, 0);
		audit->is_split |= tied->landmarks.is_split_off;
		audit->may_be_merged |=
			tied->landmarks.is_inlined && !tied->landmarks.body->has_markers;
		audit->has_lost_markers |=
			tied->searched.function->producer.compiler == PP_COMPILER_GCC &&
			!tied->landmarks.body->has_markers;
		audit->is_unoptimized |= tied->searched.function->is_unoptimized;
		audit->has_markers |= tied->landmarks.body->has_markers;
		for (size_t i = 0; i < count; i++)
			audit->anywhere[i] |= tied->landmarks.presence[i];
	}
	return pp_mark_named_like_calls(&audit->function.graph, audit->anywhere,
					audit->locator->err)
		       ?: 1;
}

/* The address may lie just outside an inlined instance, and any instance will do for no values. */
static int add_stand_in(struct pp_audit *audit, const struct pp_body *body, uint64_t address)
{
	struct pp_body_instance *all = body->copies.items, *copy = pp_body_innermost(body, address);

	while (copy != all && !pp_is_instance_of(copy, &audit->function))
		copy = &all[copy->outer];
	while (!pp_is_instance_of(copy, &audit->function))
		copy++;

	struct pp_site site = { .address = address,
				.inlined = copy != all,
				.has_dwarf = true,
				.instance = { copy->die, all->die },
				.file = audit->function.declared.file,
				.line = audit->line,
				.moment = { address, PP_LAST_VIEW, .kind = PP_MOMENT_LINE } };

	return pp_locator_describe(audit->locator, &site)
		       ?: pp_vec_push(&audit->stand_ins, site, audit->locator->err);
}

/* Code that nothing is known to reach may be behind a jump that the kernel patches in. */
static bool has_unknown_entries(const struct pp_landmarks *landmarks)
{
	PP_EACH(root, &landmarks->blocks->items[0].successors)
		if (!pp_is_entry_block(landmarks, *root) &&
		    landmarks->blocks->items[*root].successors.count)
			return true;
	return false;
}

/* For a holder whose sites miscount. `places` do not, unless there are none. */
static int add_stand_ins(struct pp_audit *audit, Dwarf_Die *holder, const struct pp_tied *tied,
			 const struct pp_addresses *places)
{
	audit->first_miscounted = audit->first_miscounted ?: tied->searched.function->entry;
	audit->lacks_stand_ins |= has_unknown_entries(&tied->landmarks);
	PP_EACH(address, places)
		if (add_stand_in(audit, tied->landmarks.body, *address))
			return -1;
	return pp_vec_push(&audit->miscounted, *holder, audit->locator->err);
}

static int compare_sites(const void *left, const void *right)
{
	const struct pp_site *a = left, *b = right;

	return PP_COMPARE(a->address, b->address) ?: PP_COMPARE(a->moment.view, b->moment.view);
}

/* Sites at one address become one probe, unless their views tell them apart. */
static int list_probed(struct pp_locator *locator, struct pp_addresses *out)
{
	pp_vec_sort(&locator->sites, compare_sites);
	PP_EACH(site, &locator->sites)
		if ((site == locator->sites.items || compare_sites(site - 1, site)) &&
		    pp_vec_push(out, site->address, locator->err))
			return -1;
	return 0;
}

/* Of the statements that run once for each call, up to the first branch; or PP_NO_STATEMENT. */
static uint32_t first_landmark(const struct pp_landmarks *landmarks)
{
	uint32_t at = PP_ENTRY;

	while (at != PP_NO_STATEMENT && !(landmarks->presence[at] & PP_HAS_LANDMARK))
		at = pp_straight_neighbour(landmarks->graph, at, PP_AFTER);
	return at;
}

/* Without markers, a leg runs from one call or branch to the next. */
static bool are_on_legs(const struct pp_landmarks *landmarks, const struct pp_statement_runs *runs,
			const struct pp_addresses *probed)
{
	const struct pp_pieces *pieces = &landmarks->blocks->pieces;

	PP_EACH(piece, pieces) {
		size_t at = PP_COUNT_LEADING(i, probed->count, probed->items[i] < piece->address);
		bool is_on_leg = false;

		if (!piece->last || at == probed->count || probed->items[at] > piece->last->address)
			continue;
		PP_EACH(index, &runs->pieces)
			is_on_leg |= &pieces->items[*index] == piece;
		if (!is_on_leg)
			return false;
	}
	return true;
}

/* `kept` is NULL for a holder that will not be at hand when its callers are counted. */
static void note_runs(struct pp_audit *audit, const struct pp_counted *counted,
		      struct pp_tied *kept)
{
	const struct pp_statement_runs *runs = counted->runs;

	pp_note_finding(&audit->finding, runs->finding.kind, runs->finding.address);
	audit->may_vanish &= runs->may_vanish;
	audit->lacks_witness |= runs->count && !counted->witnesses;
	audit->lacks_own_branch |= runs->count && !(counted->witnesses & PP_OWN_BRANCH);
	if (kept && !audit->function.is_cpp && !audit->locator->is_local)
		kept->may_be_bypassed = runs->may_be_bypassed;
	else if (runs->may_be_bypassed)
		pp_note_finding(&audit->finding, PP_FOUND_EARLY_EXIT, 0);
}

static int count_in(struct pp_audit *audit, Dwarf_Die *holder, const struct pp_addresses *probed)
{
	PP_CLEANUP(tied_fini) struct pp_tied spare = { 0 };
	PP_CLEANUP(pp_statement_runs_fini) struct pp_statement_runs runs = { 0 };
	PP_AUTO_VEC struct pp_addresses places = { 0 };
	struct pp_tied *tied = tie(audit, holder, &spare);
	struct pp_error *err = audit->locator->err;

	if (!tied)
		return -1;

	const struct pp_landmarks *landmarks = &tied->landmarks;

	/* Only the first statement then tells where one call ends and the next starts. */
	uint32_t statement = !audit->line && pp_lacks_entry_markers(landmarks)
				     ? first_landmark(landmarks)
				     : audit->statement;

	if (statement == PP_NO_STATEMENT) {
		pp_note_finding(&audit->finding, PP_RUNS_ARE_UNREAD, 0);
		return 0;
	}
	/* It is inlined into itself, as a destructor is into the one that deletes. */
	if (audit->line && landmarks->is_partial)
		return 0;
	/* The other half has it, unless LTO has left its code here without the marker. */
	if (audit->is_split && !(landmarks->presence[audit->statement] & PP_HAS_LANDMARK)) {
		if (landmarks->body->has_markers &&
		    (landmarks->presence[audit->statement] & PP_HAS_CODE))
			pp_note_finding(&audit->finding, PP_FOUND_MISCOUNT,
					landmarks->body->copies.items->entry);
		return 0;
	}
	if (pp_traffic_init(landmarks->body, landmarks->blocks, &tied->traffic, err) ||
	    pp_count_runs(landmarks, &tied->traffic, audit->anywhere, statement, &runs, err))
		return -1;

	bool miscounts = runs.count != pp_traffic_at(landmarks->blocks, &tied->traffic, probed);
	struct pp_counted counted = { landmarks,       &tied->traffic,
				      audit->anywhere, &runs,
				      probed,	       .stand_ins = miscounts ? &places : NULL };

	if (audit->line && !audit->function.is_cpp)
		counted.witnesses = pp_find_witnesses(&counted);
	if (pp_witnesses_overrule(&counted))
		runs.finding = (struct pp_finding){ .kind = PP_RUNS_ARE_LIKELY };
	note_runs(audit, &counted, tied == &spare ? NULL : tied);
	if (runs.finding.kind > PP_RUNS_ARE_LIKELY)
		return 0;
	if ((miscounts && pp_place_on_legs(landmarks, &tied->traffic, &runs, &places, err)) ||
	    (audit->line && pp_cross_check(&counted, &audit->finding, err)))
		return -1;
	if (audit->function.is_cpp && !landmarks->body->has_markers &&
	    !are_on_legs(landmarks, &runs, probed))
		audit->has_stray_site = true;
	if (!miscounts)
		return 0;
	audit->lacks_stand_ins |= !places.count;
	return add_stand_ins(audit, holder, tied, &places);
}

/* A loop's test is in that loop. */
static uint32_t loop_of(const struct pp_audit *audit, uint32_t index)
{
	const struct pp_statement *statement = statement_of(audit, index);

	return pp_is_loop_test(statement) ? index : statement->loop;
}

/* What the statements have whose innermost loop is that of the audited one. */
static unsigned presence_in_loop(const struct pp_audit *audit)
{
	uint32_t loop = loop_of(audit, audit->statement);
	unsigned presence = 0;

	for (size_t i = 0; i < audit->function.graph.statements.count; i++)
		if (statement_of(audit, i)->loop == loop)
			presence |= audit->anywhere[i];
	return presence;
}

/* A loop with no call may have been unrolled or vectorised, and no leg need show that. */
static bool is_in_tight_loop(const struct pp_audit *audit)
{
	return loop_of(audit, audit->statement) && !(presence_in_loop(audit) & PP_HAS_CALL);
}

/* Without markers, the loop's test must have kept its branch. An endless loop has no such test. */
static bool shows_passes(const struct pp_audit *audit)
{
	uint32_t loop = loop_of(audit, audit->statement);

	return (presence_in_loop(audit) & PP_HAS_LANDMARK) &&
	       (audit->has_markers || (audit->anywhere[loop] & PP_HAS_LANDMARK) ||
		!pp_is_loop_test(statement_of(audit, loop)));
}

static int count_everywhere(struct pp_audit *audit)
{
	PP_AUTO_VEC struct pp_addresses probed = { 0 };

	if (audit->is_split && !(audit->anywhere[audit->statement] & PP_HAS_LANDMARK))
		pp_note_finding(&audit->finding, PP_RUNS_ARE_UNREAD, 0);
	if (list_probed(audit->locator, &probed))
		return -1;
	PP_EACH(holder, &audit->function.holders)
		if (count_in(audit, holder, &probed))
			return -1;
	if (is_in_tight_loop(audit) && !shows_passes(audit))
		pp_note_finding(&audit->finding, PP_FOUND_BARE_LOOP, 0);
	return 0;
}

static int caution_sites(struct pp_audit *audit)
{
	static const char *const words[] = {
		[PP_FOUND_FOREIGN] =
			"shares its code with another path: the probe may fire for other lines too",
		[PP_FOUND_UNDECIDED] =
			"may run on a path that has no code of it: the probe may miss those runs",
		[PP_FOUND_TWIN] = "reads like another statement that has no code left: the probe "
				  "may fire for both",
		[PP_FOUND_LOST_TEST] = "follows a test whose branch is gone: the probe may fire "
				       "when the line does not run",
		[PP_FOUND_BARE_LOOP] = "is in a loop with no call or branch to mark each pass: one "
				       "hit may stand for several",
		[PP_FOUND_LOST_PASS] = "is in a loop whose passes were unrolled or merged: the "
				       "probe may miss some",
		[PP_FOUND_BARE_COPY] = "is inlined with no call or branch to hold it in place: the "
				       "probe may not fire for each run",
		[PP_FOUND_TORN] = "is inlined where a part of its function has lost its lines: the "
				  "probe may miss the runs there",
		[PP_FOUND_EARLY_EXIT] =
			"opens an inlined function that may return at once: the probe misses the "
			"calls where the compiler knew that it would",
		[PP_FOUND_OWN_LOOP] =
			"holds a loop: the probe fires once for the line, not for each pass",
		[PP_FOUND_LOST_COPY] = "is in a function of which an inlined call has left no "
				       "code: the probe may miss the runs there",
		[PP_FOUND_UNNAMED_CALLS] =
			"is in a short constructor, destructor or operator, whose "
			"inlined calls may leave no code: the probe misses those",
		[PP_FOUND_MISCOUNT] = "runs on other paths than its code does: the probe may fire "
				      "more or less often",
		[PP_FOUND_CHOICE] = "is a part of a condition that spans lines: the probe may not "
				    "fire each time that the line is entered",
		[PP_FOUND_LABEL] = "has a label after its first statement: the probe misses the "
				   "runs that start there",
		[PP_FOUND_COMBINED] = "is in one of two tests that lead to the same place, and "
				      "that were combined: the probe may count the runs of both",
		[PP_FOUND_LOOP_HEAD] =
			"heads a loop: the probe may fire once for the loop, or once for a pass",
	};
	struct pp_locator *locator = audit->locator;
	const struct pp_row *call = &audit->vanished_call;
	char subject[NAME_MAX], where[NAME_MAX + 32] = "";

	if (pp_doubts_count(locator->report))
		return 0;
	if (audit->line)
		snprintf(subject, sizeof(subject), "line %d", audit->line);
	else
		snprintf(subject, sizeof(subject), "the entry of '%s'", audit->function.name);
	if (audit->finding.address)
		snprintf(where, sizeof(where), " (see 0x%" PRIx64 ")", audit->finding.address);
	else if (pp_same_file(call->file, audit->function.declared.file))
		snprintf(where, sizeof(where), " (see line %d)", call->line);
	else if (call->line)
		snprintf(where, sizeof(where), " (see %s:%d)", basename(call->file), call->line);
	PP_EACH(site, &locator->sites)
		if (pp_report_caution(locator->report, PP_CAUTION_INEXACT_COUNT, site->address,
				      locator->err, "%s %s%s", subject, words[audit->finding.kind],
				      where))
			return -1;
	return 0;
}

/* The sites have all the runs, so none is missing either. */
static void drop_doubts(struct pp_report *report)
{
	size_t cautions = 0, omissions = 0;

	PP_EACH(caution, &report->cautions)
		if (caution->code != PP_CAUTION_INEXACT_COUNT)
			report->cautions.items[cautions++] = *caution;
	report->cautions.count = cautions;
	PP_EACH(omission, &report->omissions)
		if (omission->reason != PP_NO_LINE)
			report->omissions.items[omissions++] = *omission;
	report->omissions.count = omissions;
}

/*
 * With markers, a leg holds calls that may throw. A closing brace runs destructors, and the lines
 * inside a statement may be a lambda's. Lost calls of a function with no name are not found.
 */
static bool may_stand_in_for_cpp(const struct pp_audit *audit)
{
	const struct pp_statement *statement = statement_of(audit, audit->statement);

	return !audit->locator->sites.count && !audit->has_markers && !audit->has_lost_markers &&
	       statement->kind != PP_CLOSING_BRACE && statement->line == audit->line &&
	       !pp_is_called_unnamed(audit);
}

/*
 * The program is in another state there, so they show no values. Legs that skip a test may instead
 * have come through merged code. Without a witness, they cannot tell the passes of a tight loop,
 * and GCC's markers are more often right than they, unless those were lifted.
 */
static bool may_take_stand_ins(const struct pp_audit *audit)
{
	enum pp_statement_kind kind = statement_of(audit, audit->statement)->kind;
	bool is_lifted = audit->anywhere[audit->statement] & PP_HAS_LIFTED_MARKER;

	if (wants_values(audit) || (audit->function.is_cpp && !may_stand_in_for_cpp(audit)) ||
	    audit->lacks_stand_ins || audit->finding.kind > PP_RUNS_ARE_LIKELY ||
	    audit->statement == PP_ENTRY)
		return false;
	if (audit->has_lost_markers && audit->locator->sites.count)
		return false;
	if (kind == PP_LOOP_PART ? !audit->lacks_own_branch
				 : !audit->lacks_witness && !audit->locator->sites.count)
		return true;
	if (audit->finding.kind == PP_RUNS_ARE_KNOWN)
		return is_lifted || kind != PP_LOOP_PART || !is_in_tight_loop(audit);
	if (is_in_tight_loop(audit))
		return false;
	return !audit->has_markers || (kind != PP_JUMP && kind != PP_LOOP_PART &&
				       (is_lifted || !audit->locator->sites.count));
}

static bool is_in_miscounted(const struct pp_audit *audit, const struct pp_site *site)
{
	PP_EACH(holder, &audit->miscounted)
		if (pp_same_die(holder, &site->instance.function))
			return true;
	return false;
}

static int take_stand_ins(struct pp_audit *audit)
{
	struct pp_locator *locator = audit->locator;
	bool had_sites = locator->sites.count;
	size_t kept = 0;

	PP_EACH(site, &locator->sites)
		if (!is_in_miscounted(audit, site))
			locator->sites.items[kept++] = *site;
	locator->sites.count = kept;
	drop_doubts(locator->report);
	PP_EACH(site, &audit->stand_ins)
		if (pp_vec_push(&locator->sites, *site, locator->err))
			return -1;
	return pp_report_note(
		locator->report, locator->err,
		"line %d %s, so the probe is on code that runs just when it does", audit->line,
		had_sites ? "starts more or less often than it runs" : "has no code of its own");
}

/* Its condition stands for a branch that the legs do not have. */
static bool has_predicated_site(const struct pp_locator *locator)
{
	PP_EACH(site, &locator->sites)
		if (pp_is_predicated(locator->image, &site->symbol, site->address))
			return true;
	return false;
}

/* Such a site fires for one way of its branch, which no sum over blocks tells. */
static bool has_site_on_branch(const struct pp_locator *locator)
{
	PP_EACH(site, &locator->sites)
		if (site->way)
			return true;
	return false;
}

static bool applies(const struct pp_locator *locator)
{
	const struct pp_point *point = locator->query->point;

	return locator->dwarf && !point->pattern && !point->every_line &&
	       !locator->query->no_inlines;
}

/* The line's own sites are better than only some of the stand-ins. */
static int check_stand_ins(struct pp_audit *audit)
{
	struct pp_locator *locator = audit->locator;

	PP_EACH(stand_in, &audit->stand_ins) {
		struct pp_site site = *stand_in;

		if (pp_move_to_probeable(locator, &site))
			return -1;
		if (!pp_check_instruction(locator->checker, &site, locator->err))
			continue;
		if (!pp_is_refusal(locator->err))
			return -1;
		audit->lacks_stand_ins = true;
	}
	return 0;
}

static int conclude(struct pp_audit *audit)
{
	struct pp_locator *locator = audit->locator;

	if (has_site_on_branch(locator))
		return audit->finding.kind == PP_FOUND_COMBINED ? caution_sites(audit) : 0;
	if (locator->sites.count && may_take_stand_ins(audit) && check_stand_ins(audit))
		return -1;
	if (audit->miscounted.count && !may_take_stand_ins(audit))
		pp_note_finding(&audit->finding, PP_FOUND_MISCOUNT, audit->first_miscounted);
	if (audit->has_stray_site || audit->function.may_lack_holders)
		pp_note_finding(&audit->finding, PP_RUNS_ARE_UNREAD, 0);
	if (audit->finding.kind <= PP_RUNS_ARE_UNREAD && !locator->is_local &&
	    (locator->sites.count || audit->stand_ins.count) && pp_find_lost_calls(audit))
		return -1;
	if (audit->finding.kind > PP_RUNS_ARE_UNREAD)
		return caution_sites(audit);
	if (audit->finding.kind == PP_RUNS_ARE_UNREAD)
		return 0;
	if (audit->miscounted.count)
		return take_stand_ins(audit);
	if (!locator->report->omissions.count && !has_predicated_site(locator) &&
	    !audit->has_lost_markers)
		drop_doubts(locator->report);
	return 0;
}

int pp_audit_line(struct pp_locator *locator)
{
	PP_CLEANUP(audit_fini) struct pp_audit audit = { .locator = locator, .may_vanish = true };
	const struct pp_point *point = locator->query->point;

	if (!applies(locator))
		return 0;
	if (pp_find_source_function(locator, &audit.function))
		return -1;
	if (!audit.function.graph.statements.count)
		return 0;
	audit.line = point->line + (point->function ? audit.function.declared.line : 0);
	find_statement(&audit);

	bool is_countable = !audit.finding.kind;
	int fits = audit.statement == PP_NO_STATEMENT ? 0 : survey(&audit);

	if (fits <= 0)
		return fits;
	if (is_countable && count_everywhere(&audit))
		return -1;
	return conclude(&audit);
}

/* LLVM keeps no trace of inlining a function unless some instance has code. */
static bool may_lack_instances(const struct pp_locator *locator, struct pp_site *site)
{
	return site->has_dwarf && site->symbol.size <= MAX_TRACELESS_BYTES &&
	       pp_producer_of(locator->image, &site->instance.function).compiler ==
		       PP_COMPILER_LLVM;
}

int pp_audit_entry(struct pp_locator *locator)
{
	PP_CLEANUP(audit_fini)
	struct pp_audit audit = { .locator = locator, .statement = PP_ENTRY, .may_vanish = true };
	bool may_be_inlined = false;

	PP_EACH(site, &locator->sites)
		may_be_inlined |= pp_may_be_inlined(site) || may_lack_instances(locator, site);
	if (!may_be_inlined || locator->report->omissions.count || pp_doubts_count(locator->report))
		return 0;
	if (pp_find_source_function(locator, &audit.function))
		return -1;
	if (!audit.function.graph.statements.count ||
	    (audit.function.is_cpp && audit.function.graph.statements.count > PP_MAX_ACCESSOR_SIZE))
		return 0;

	int fits = survey(&audit);

	if (fits <= 0)
		return fits;
	if (count_everywhere(&audit))
		return -1;
	/* Only a lost call tells against C++, or against a return's sites, which may be elsewhere.
	 */
	if (locator->query->point->is_return || audit.function.is_cpp)
		audit.finding = (struct pp_finding){ 0 };
	else if (audit.miscounted.count)
		pp_note_finding(&audit.finding, PP_FOUND_MISCOUNT, audit.first_miscounted);
	if (audit.finding.kind <= PP_RUNS_ARE_UNREAD && pp_find_lost_calls(&audit))
		return -1;
	if (audit.finding.kind < PP_RUNS_ARE_UNREAD && !audit.function.is_cpp)
		PP_EACH(site, &locator->sites)
			site->side_entry = 0;
	return audit.finding.kind > PP_RUNS_ARE_UNREAD ? caution_sites(&audit) : 0;
}
