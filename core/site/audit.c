#include "site/audit.h"

#include <stdio.h>

#include "site/legs.h"
#include "site/lost_instances.h"

struct audit {
	struct pp_locator *locator;
	struct pp_source_function function;
	int line;
	uint32_t statement;
	uint8_t *anywhere; /* each statement's presence in all holders */
	bool has_markers;
	struct pp_finding finding; /* the weightiest */
	struct pp_sites stand_ins;
	bool lacks_stand_ins; /* in some holder */
};

static void audit_fini(struct audit *audit)
{
	pp_source_function_fini(&audit->function);
	pp_vec_fini(&audit->stand_ins);
	free(audit->anywhere);
}

static const struct pp_statement *statement_of(const struct audit *audit, uint32_t index)
{
	return &audit->function.graph.statements.items[index];
}

/* The line's is its first statement, past any labels that something follows. */
static void find_statement(struct audit *audit)
{
	const struct pp_source_graph *graph = &audit->function.graph;
	const struct pp_token *end = graph->tokens.items + graph->tokens.count;

	if (audit->line == audit->function.declared.line) {
		audit->statement = PP_ENTRY;
		return;
	}
	audit->statement = PP_NO_STATEMENT;
	for (const struct pp_token *token = pp_token_from(graph, audit->line, 0);
	     token && token < end && token->line == audit->line; token++) {
		uint32_t owner = pp_owner_of(graph, token);

		if (owner == PP_NO_STATEMENT)
			continue;
		if (audit->statement == PP_NO_STATEMENT ||
		    statement_of(audit, audit->statement)->kind >= PP_CASE)
			audit->statement = owner;
		if (statement_of(audit, owner)->kind == PP_LOOP_PART)
			pp_note_finding(&audit->finding, PP_FOUND_LOOP_HEAD, 0);
	}
	if (audit->statement == PP_NO_STATEMENT)
		return;

	const struct pp_statement *statement = statement_of(audit, audit->statement);

	if (statement->line < audit->line
		    ? statement->has_choice
		    : statement->last_line > audit->line && statement->has_conditional)
		pp_note_finding(&audit->finding, PP_FOUND_CHOICE, 0);
}

/* One holder, tied to the source. */
struct tied {
	struct pp_searched searched;
	struct pp_landmarks landmarks;
};

static void tied_fini(struct tied *tied)
{
	pp_landmarks_fini(&tied->landmarks);
	pp_searched_fini(&tied->searched);
}

static int tie(struct audit *audit, Dwarf_Die *holder, struct tied *out)
{
	return pp_locator_search(audit->locator, holder, &out->searched)
		       ?: pp_find_landmarks(out->searched.function, &audit->function,
					    &out->landmarks, audit->locator->err);
}

/* 1 if all the function's code fits its source, 0 if not, -1 on failure. */
static int survey(struct audit *audit)
{
	size_t count = audit->function.graph.statements.count;

	audit->anywhere = calloc(count, 1);
	if (!audit->anywhere)
		return pp_fail_no_memory(audit->locator->err);
	PP_EACH(holder, &audit->function.holders) {
		PP_CLEANUP(tied_fini) struct tied tied = { 0 };

		if (tie(audit, holder, &tied))
			return -1;
		if (tied.landmarks.is_stale)
			return 0;
		if (tied.landmarks.is_partial)
			pp_note_finding(&audit->finding, PP_RUNS_ARE_UNREAD, 0);
		audit->has_markers |= tied.landmarks.body->has_markers;
		for (size_t i = 0; i < count; i++)
			audit->anywhere[i] |= tied.landmarks.presence[i];
	}
	return 1;
}

/* The address may lie just outside an inlined instance, and any instance will do for no values. */
static int add_stand_in(struct audit *audit, const struct pp_body *body, uint64_t address)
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

static int add_stand_ins(struct audit *audit, const struct pp_landmarks *landmarks,
			 const struct pp_traffic *traffic, const struct pp_statement_runs *runs)
{
	PP_AUTO_VEC struct pp_addresses places = { 0 };

	if (pp_place_on_legs(landmarks, traffic, runs, &places, audit->locator->err))
		return -1;
	audit->lacks_stand_ins |= runs->count && !places.count;
	/* Code that nothing is known to reach may be behind a jump that the kernel patches in. */
	PP_EACH(root, &landmarks->blocks->items[0].successors)
		audit->lacks_stand_ins |= !pp_is_entry_block(landmarks, *root) &&
					  landmarks->blocks->items[*root].successors.count;
	PP_EACH(address, &places)
		if (add_stand_in(audit, landmarks->body, *address))
			return -1;
	return 0;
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

static int count_in(struct audit *audit, Dwarf_Die *holder, const struct pp_addresses *probed)
{
	PP_CLEANUP(tied_fini) struct tied tied = { 0 };
	PP_CLEANUP(pp_traffic_fini) struct pp_traffic traffic = { 0 };
	PP_CLEANUP(pp_statement_runs_fini) struct pp_statement_runs runs = { 0 };
	const struct pp_landmarks *landmarks = &tied.landmarks;
	struct pp_error *err = audit->locator->err;

	if (tie(audit, holder, &tied) ||
	    pp_traffic_init(landmarks->body, landmarks->blocks, &traffic, err) ||
	    pp_count_runs(landmarks, &traffic, audit->anywhere, audit->statement, &runs, err))
		return -1;
	pp_note_finding(&audit->finding, runs.finding.kind, runs.finding.address);
	if (runs.finding.kind > PP_RUNS_ARE_LIKELY)
		return 0;
	if (!probed->count)
		return add_stand_ins(audit, landmarks, &traffic, &runs);
	if (runs.count != pp_traffic_at(landmarks->blocks, &traffic, probed))
		pp_note_finding(&audit->finding, PP_FOUND_MISCOUNT, tied.searched.function->entry);
	return 0;
}

/* What the statements have whose innermost loop is that of the audited one. */
static unsigned presence_in_loop(const struct audit *audit)
{
	uint32_t loop = statement_of(audit, audit->statement)->loop;
	unsigned presence = 0;

	for (size_t i = 0; i < audit->function.graph.statements.count; i++)
		if (statement_of(audit, i)->loop == loop)
			presence |= audit->anywhere[i];
	return presence;
}

/* A loop with no call may have been unrolled or vectorised, and no leg need show that. */
static bool is_in_tight_loop(const struct audit *audit)
{
	return statement_of(audit, audit->statement)->loop &&
	       !(presence_in_loop(audit) & PP_HAS_CALL);
}

static int count_everywhere(struct audit *audit)
{
	uint32_t loop = statement_of(audit, audit->statement)->loop;
	PP_AUTO_VEC struct pp_addresses probed = { 0 };

	if (list_probed(audit->locator, &probed))
		return -1;
	PP_EACH(holder, &audit->function.holders)
		if (count_in(audit, holder, &probed))
			return -1;
	if (is_in_tight_loop(audit) &&
	    (!(presence_in_loop(audit) & PP_HAS_LANDMARK) ||
	     !(audit->has_markers || (audit->anywhere[loop] & PP_HAS_LANDMARK))))
		pp_note_finding(&audit->finding, PP_FOUND_BARE_LOOP, 0);
	return 0;
}

static bool is_cautioned(const struct pp_report *report)
{
	PP_EACH(caution, &report->cautions)
		if (caution->code == PP_CAUTION_INEXACT_COUNT)
			return true;
	return false;
}

static int caution_sites(struct audit *audit)
{
	static const char *const words[] = {
		[PP_FOUND_FOREIGN] =
			"shares its code with another path: the probe may fire for other lines too",
		[PP_FOUND_UNDECIDED] =
			"may run on a path that has no code of it: the probe may miss those runs",
		[PP_FOUND_LOST_TEST] = "follows a test whose branch is gone: the probe may fire "
				       "when the line does not run",
		[PP_FOUND_BARE_LOOP] = "is in a loop with no call or branch to mark each pass: one "
				       "hit may stand for several",
		[PP_FOUND_BARE_COPY] = "is inlined with no call or branch to hold it in place: the "
				       "probe may not fire for each run",
		[PP_FOUND_TORN] = "is inlined where a part of its function has lost its lines: the "
				  "probe may miss the runs there",
		[PP_FOUND_OWN_LOOP] =
			"holds a loop: the probe fires once for the line, not for each pass",
		[PP_FOUND_LOST_COPY] = "is in a function of which an inlined call has left no "
				       "code: the probe may miss the runs there",
		[PP_FOUND_MISCOUNT] = "runs on other paths than its code does: the probe may fire "
				      "more or less often",
		[PP_FOUND_CHOICE] = "is a part of a condition that spans lines: the probe may not "
				    "fire each time that the line is entered",
		[PP_FOUND_LOOP_HEAD] =
			"heads a loop: the probe may fire once for the loop, or once for a pass",
	};
	struct pp_locator *locator = audit->locator;
	char where[32] = "";

	if (is_cautioned(locator->report))
		return 0;
	if (audit->finding.address)
		snprintf(where, sizeof(where), " (see 0x%" PRIx64 ")", audit->finding.address);
	PP_EACH(site, &locator->sites)
		if (pp_report_caution(locator->report, PP_CAUTION_INEXACT_COUNT, site->address,
				      locator->err, "line %d %s%s", audit->line,
				      words[audit->finding.kind], where))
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

/* The program is in another state there, so they show no values. */
static int take_stand_ins(struct audit *audit)
{
	struct pp_locator *locator = audit->locator;
	enum pp_statement_kind kind = statement_of(audit, audit->statement)->kind;

	if (locator->query->wants_values || audit->lacks_stand_ins || !audit->stand_ins.count ||
	    (kind != PP_SIMPLE && kind != PP_JUMP && kind != PP_TEST && kind != PP_CASE) ||
	    (audit->has_markers && is_in_tight_loop(audit)))
		return 0;
	drop_doubts(locator->report);
	PP_EACH(site, &audit->stand_ins)
		if (pp_vec_push(&locator->sites, *site, locator->err))
			return -1;
	return pp_report_note(
		locator->report, locator->err,
		"line %d has no code of its own, so the probe is on code that runs just "
		"when it does",
		audit->line);
}

/* Its condition stands for a branch that the legs do not have. */
static bool has_predicated_site(const struct pp_locator *locator)
{
	PP_EACH(site, &locator->sites)
		if (pp_is_predicated(locator->image, &site->symbol, site->address))
			return true;
	return false;
}

static bool applies(const struct pp_locator *locator)
{
	const struct pp_point *point = locator->query->point;

	PP_EACH(site, &locator->sites)
		if (site->way)
			return false;
	return locator->dwarf && !point->pattern && !point->every_line &&
	       !locator->query->no_inlines;
}

int pp_audit_line(struct pp_locator *locator)
{
	PP_CLEANUP(audit_fini) struct audit audit = { .locator = locator };
	const struct pp_point *point = locator->query->point;
	uint64_t lost = 0;

	if (!applies(locator))
		return 0;
	if (pp_find_source_function(locator, &audit.function))
		return -1;
	if (!audit.function.graph.statements.count)
		return 0;
	audit.line = point->line + (point->function ? audit.function.declared.line : 0);
	find_statement(&audit);

	int fits = audit.statement == PP_NO_STATEMENT ? 0 : survey(&audit);

	if (fits <= 0)
		return fits;
	if (!audit.finding.kind && count_everywhere(&audit))
		return -1;
	if (audit.finding.kind <= PP_RUNS_ARE_UNREAD && !locator->is_local &&
	    pp_find_lost_instance(locator, &audit.function.declared, &audit.function.holders,
				  &lost))
		return -1;
	if (lost)
		pp_note_finding(&audit.finding, PP_FOUND_LOST_COPY, lost);
	if (audit.finding.kind > PP_RUNS_ARE_UNREAD)
		return caution_sites(&audit);
	if (audit.finding.kind != PP_RUNS_ARE_KNOWN)
		return 0;
	if (!locator->sites.count)
		return take_stand_ins(&audit);
	if (!is_in_tight_loop(&audit) && !has_predicated_site(locator))
		drop_doubts(locator->report);
	return 0;
}
