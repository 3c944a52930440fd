#include "site/callers.h"

#include "dwarf/die.h"
#include "site/legs.h"

enum {
	/* Each takes an audit of its own. */
	MAX_CALLS = 16
};

struct call {
	const struct pp_body_instance *caller;
	int line, column;
};

struct tally {
	struct pp_locator *locator;
	const struct pp_source_function *callee;
	const struct pp_entered *holder;
	PP_VEC(calls, struct call) calls;
	uint32_t runs;
	bool is_unknown;
};

static void tally_fini(struct tally *tally)
{
	pp_vec_fini(&tally->calls);
}

static bool have_one_caller(const struct call *a, const struct call *b)
{
	return pp_same_line(&a->caller->declared, &b->caller->declared);
}

static bool is_listed(const struct tally *tally, const struct call *call)
{
	PP_EACH(other, &tally->calls)
		if (other->line == call->line && other->column == call->column &&
		    have_one_caller(other, call))
			return true;
	return false;
}

static int list_calls(struct tally *tally, const struct pp_body *body)
{
	PP_EACH(copy, &body->copies) {
		struct call call = { &body->copies.items[copy->outer], copy->call_line,
				     pp_call_column(copy) };

		if (!pp_is_instance_of(copy, tally->callee) || is_listed(tally, &call))
			continue;
		tally->is_unknown =
			!call.column || copy->is_continuation || tally->calls.count == MAX_CALLS;
		if (tally->is_unknown)
			return 0;
		if (pp_vec_push(&tally->calls, call, tally->locator->err))
			return -1;
	}
	return 0;
}

/* The statement that makes the call each time that it runs, or PP_NO_STATEMENT. */
static uint32_t statement_of(const struct tally *tally, const struct pp_source_graph *graph,
			     const struct call *call)
{
	const struct pp_token *token = pp_token_from(graph, call->line, call->column);
	uint32_t owner = pp_owner_of(graph, token);

	return owner != PP_NO_STATEMENT && pp_token_is(token, tally->callee->name) &&
			       !pp_may_be_skipped(graph, token)
		       ? owner
		       : PP_NO_STATEMENT;
}

static int add_runs(struct tally *tally, const struct pp_landmarks *landmarks,
		    const struct call *call)
{
	PP_CLEANUP(pp_statement_runs_fini) struct pp_statement_runs runs = { 0 };
	uint32_t statement = statement_of(tally, landmarks->graph, call);

	if (statement != PP_NO_STATEMENT &&
	    pp_count_runs(landmarks, tally->holder->traffic, landmarks->presence, statement, &runs,
			  tally->locator->err))
		return -1;
	tally->is_unknown = statement == PP_NO_STATEMENT || runs.finding.kind > PP_RUNS_ARE_LIKELY;
	tally->runs = pp_traffic_add(tally->runs, runs.count);
	return 0;
}

/* Adds all calls of the caller that makes `first`, unless an earlier one has done that. */
static int add_caller(struct tally *tally, const struct call *first)
{
	PP_CLEANUP(pp_source_function_fini) struct pp_source_function caller = { 0 };
	PP_CLEANUP(pp_landmarks_fini) struct pp_landmarks landmarks = { 0 };
	struct pp_function *holder = tally->holder->function;

	for (const struct call *earlier = tally->calls.items; earlier < first; earlier++)
		if (have_one_caller(earlier, first))
			return 0;
	if (pp_read_source_function(tally->locator, first->caller, &holder->die, &caller) ||
	    (caller.graph.statements.count &&
	     pp_find_landmarks(holder, &caller, &landmarks, tally->locator->err)))
		return -1;
	tally->is_unknown = !caller.graph.statements.count || landmarks.is_stale ||
			    landmarks.is_partial || landmarks.is_split_off;
	PP_EACH(call, &tally->calls)
		if (!tally->is_unknown && have_one_caller(call, first) &&
		    add_runs(tally, &landmarks, call))
			return -1;
	return 0;
}

int pp_find_bypassed_call(struct pp_locator *locator, const struct pp_source_function *callee,
			  const struct pp_entered *holder, struct pp_row *out)
{
	PP_CLEANUP(tally_fini) struct tally tally = { locator, callee, .holder = holder };
	const struct pp_body *body;

	if (pp_function_body(holder->function, &body, locator->err) || list_calls(&tally, body))
		return -1;
	PP_EACH(call, &tally.calls)
		if (!tally.is_unknown && add_caller(&tally, call))
			return -1;
	if (!tally.is_unknown && tally.calls.count && tally.runs != holder->entries)
		*out = (struct pp_row){ .file = tally.calls.items->caller->declared.file,
					.line = tally.calls.items->line };
	return !tally.is_unknown;
}
