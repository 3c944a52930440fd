#include "site/counts.h"

#include "base/variants.h"
#include "code/cycle.h"
#include "dwarf/die.h"
#include "image/steps.h"
#include "site/folded.h"
#include "site/wrappers.h"

struct instance_code {
	const struct pp_body *body;
	const struct pp_body_instance *copy;
	struct pp_flow_graph flow;
	uint64_t entry;
};

/* A loop around the call passes a branch or a statement of the caller. */
static bool is_in_instance(const struct pp_flow_node *node, const void *context)
{
	const struct instance_code *code = context;
	const struct pp_row *end = pp_body_rows_end(code->body);

	for (const struct pp_row *row = pp_body_row_from(code->body, node->address);
	     node->address != code->entry && row < end && row->address == node->address; row++)
		if (row->is_statement && row->line &&
		    !pp_body_is_within(code->body, row, code->copy))
			return false;
	return pp_flow_is_decided_by(node, &code->flow);
}

static int caution_own_loop(struct pp_locator *locator, struct pp_site *site)
{
	PP_AUTO_VEC struct pp_flow_graph own = { 0 };
	PP_AUTO_SEARCHED struct pp_searched searched = { 0 };
	const struct pp_flow_graph *graph;
	const struct pp_body *body;

	if (pp_flow_of_ranges(locator->image, &site->instance.die, &own, locator->err))
		return -1;
	if (!pp_flow_jumps_back(&own, site->address))
		return 0;
	if (pp_locator_search(locator, &site->instance.function, &searched) ||
	    pp_function_flow(searched.function, &graph, locator->err))
		return -1;

	/* This test needs no line table, and most instances fail it. */
	struct pp_flow_filter own_branches = { pp_flow_is_decided_by, &own };
	int may_cycle = pp_flow_is_on_cycle(graph, site->address, &own_branches, locator->err);

	if (may_cycle <= 0)
		return may_cycle;
	if (pp_function_body(searched.function, &body, locator->err))
		return -1;

	struct instance_code code = { body, pp_body_instance_of(body, &site->instance.die), own,
				      site->address };
	struct pp_flow_filter filter = { is_in_instance, &code };
	int cycles =
		code.copy ? pp_flow_is_on_cycle(&body->graph, site->address, &filter, locator->err)
			  : 0;

	if (cycles <= 0)
		return cycles;
	site->moment.doubts |= PP_DOUBT_PASS;
	return pp_report_caution(
		locator->report, PP_CAUTION_INEXACT_COUNT, site->address, locator->err,
		"the inlined '%s' starts inside its own loop, so the probe fires on "
		"every pass, not once per call",
		site->function ?: "function");
}

/* GCC describes nothing in a thunk: neither its lines nor what is inlined there. */
static int caution_thunk_copies(struct pp_locator *locator, struct pp_sites *sites)
{
	PP_AUTO_VEC struct pp_addresses copied = { 0 };
	PP_AUTO_VEC struct pp_matches holders = { 0 };
	bool is_entry = locator->query->point->kind == PP_POINT_ENTRY;

	PP_EACH(site, sites) {
		struct pp_match holder = { .has_dwarf = true,
					   .instance = { site->instance.function,
							 site->instance.function } };

		if (!site->has_dwarf || (is_entry && !site->inlined) ||
		    !pp_starts_with(site->symbol.name ?: "", "_Z") ||
		    pp_producer_of(locator->image, &holder.instance.die).compiler !=
			    PP_COMPILER_GCC)
			continue;
		holder.symbol = site->symbol;
		holder.entry = site->symbol.address;
		if (pp_vec_push(&holders, holder, locator->err))
			return -1;
	}
	if (pp_find_copied_into_thunks(locator, &holders, &copied))
		return -1;

	struct pp_site *original = NULL;

	PP_EACH(site, sites)
		if (!(is_entry && !site->inlined) &&
		    pp_addresses_contain(&copied, site->symbol.address))
			original = original ?: site;
	/* The thunk's runs are missed even if that site is left out. */
	PP_EACH(site, sites)
		if (original &&
		    pp_report_caution(
			    locator->report, PP_CAUTION_INEXACT_COUNT, site->address, locator->err,
			    "a thunk holds a copy of '%s' that DWARF does not describe, so "
			    "calls through another base class miss the probe",
			    pp_die_name(&original->instance.function) ?: original->symbol.name))
			return -1;
	return 0;
}

/* Any program may get a signal; only one that sends itself a stream of them is likely to. */
static int caution_signals(struct pp_locator *locator, struct pp_sites *sites)
{
	static const char *const timers[] = { "timer_create", "ualarm" };
	const struct pp_image_info *info = pp_image_info(locator->image);
	const char *sender = info->moving_stacks ? "Go's scheduler" : NULL;

	if (!info->arch->signals_repeat_hits || info->kind != PP_IMAGE_USER)
		return 0;
	/* Every static program has this one, for glibc's profiler. */
	if (!sender && pp_image_imports(locator->image, "setitimer"))
		sender = "setitimer";
	for (size_t i = 0; i < PP_COUNT(timers) && !sender; i++) {
		bool is_used;

		if (pp_image_uses(locator->image, timers[i], &is_used, locator->err))
			return -1;
		if (is_used)
			sender = timers[i];
	}
	if (!sender)
		return 0;
	PP_EACH(site, sites)
		if (pp_report_caution(
			    locator->report, PP_CAUTION_INEXACT_COUNT, site->address, locator->err,
			    "on %s the kernel repeats a hit that a signal interrupts, and "
			    "this file uses %s, which sends signals",
			    info->arch->name, sender))
			return -1;
	return 0;
}

int pp_caution_counts(struct pp_locator *locator, struct pp_sites *sites)
{
	enum pp_point_kind kind = locator->query->point->kind;

	if (caution_signals(locator, sites))
		return -1;
	/* A spec with an address asks for exactly the hits there. */
	if (kind == PP_POINT_OFFSET || kind == PP_POINT_ADDRESS || kind == PP_POINT_USDT ||
	    pp_image_info(locator->image)->symbols_only)
		return 0;
	PP_EACH(site, sites)
		if (pp_image_step(locator->image, site - sites->items, sites->count,
				  locator->err) ||
		    (site->moment.kind == PP_MOMENT_INLINED_CALL &&
		     (caution_own_loop(locator, site) ||
		      pp_caution_duplicated_instance(locator, site))))
			return -1;
	if (pp_caution_lost_recursion(locator, sites) || caution_thunk_copies(locator, sites))
		return -1;
	return pp_caution_folded(locator, sites);
}

int pp_caution_side_entries(struct pp_locator *locator)
{
	PP_EACH(site, &locator->sites)
		if (site->side_entry && !pp_is_count_cautioned(locator->report, site->address) &&
		    pp_report_caution(
			    locator->report, PP_CAUTION_INEXACT_COUNT, site->address, locator->err,
			    "this inlined call has no recorded entry, and other paths join it at "
			    "0x%" PRIx64 ": the probe may miss calls, or fire twice",
			    site->side_entry))
			return -1;
	return 0;
}
