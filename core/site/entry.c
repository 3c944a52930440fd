/* Sites at, or counted from, the start of an out-of-line function. */
#include "dwarf/die.h"
#include "image/steps.h"
#include "site/routine.h"
#include "site/stripped.h"
#include "site/wrappers.h"

static int find_entry(struct pp_locator *locator, const struct pp_symbol *symbol,
		      struct pp_entry *out)
{
	bool is_return = locator->query->point->is_return && locator->query->hook == PP_HOOK_TRAP &&
			 locator->query->returns != PP_RETURNS_INSTRUCTIONS;

	return pp_checker_find_entry(locator->checker, symbol, is_return, out, locator->err);
}

static int report_guess(struct pp_locator *locator, const struct pp_symbol *symbol)
{
	static const char way_out[] = "the kernel's image would, and so would the target itself";

	if (locator->query->point->is_return)
		return pp_fail_hint(
			locator->err, PP_AMBIGUOUS, PP_HINT_GIVE_KERNEL,
			"several functions are called '%s', and kallsyms does not show where "
			"this kernel takes their return probes; %s",
			symbol->name, way_out);
	return pp_report_note(locator->report, locator->err,
			      "several functions are called '%s', and kallsyms does not show their "
			      "entries: a probe may come one instruction late, and then miss calls "
			      "or read a changed argument; %s",
			      symbol->name, way_out);
}

static int move_to_entry(struct pp_locator *locator, struct pp_site *site)
{
	struct pp_entry entry;

	if (find_entry(locator, &site->symbol, &entry))
		return -1;
	site->address = entry.address;
	return entry.is_guess ? report_guess(locator, &site->symbol) : 0;
}

/* The graph is empty for code that no back end decodes. */
static int load_flow(struct pp_locator *locator, struct pp_site *site, struct pp_searched *searched,
		     const struct pp_flow_graph **out)
{
	static const struct pp_flow_graph empty;

	*out = &empty;
	if (site->has_dwarf ? pp_locator_search(locator, &site->instance.function, searched)
			    : pp_function_of_symbol(locator->image, &site->symbol,
						    &searched->function, locator->err))
		return -1;
	return site->symbol.alternate_isa ? 0
					  : pp_function_flow(searched->function, out, locator->err);
}

static bool is_loop_head(const struct pp_flow_graph *graph, uint64_t address)
{
	const struct pp_flow_node *node = pp_flow_at(graph, address);

	return node && node->loop_end;
}

static bool is_too_early(struct pp_locator *locator, const struct pp_function *function,
			 const struct pp_flow_graph *graph, struct pp_site *site)
{
	/* Go restarts the function from its entry after growing the stack. */
	if (pp_image_info(locator->image)->moving_stacks)
		return is_loop_head(graph, site->address);
	return locator->query->wants_variables && function->is_unoptimized;
}

/* LLVM may count the first instructions of a loop's body with the prologue, as they have no line.
 */
static bool is_in_loop(const struct pp_flow_graph *graph, const struct pp_flow_node *node,
		       uint64_t entry)
{
	for (const struct pp_flow_node *head = node; head > graph->items && head->address > entry;
	     head--)
		if (head->loop_end >= node->address)
			return true;
	return false;
}

static int leave_prologue(struct pp_locator *locator, struct pp_searched *searched,
			  const struct pp_flow_graph *graph, struct pp_site *site)
{
	uint64_t end;

	if (pp_quirks_prologue_end(&searched->quirks, searched->function, &end, locator->err))
		return -1;

	const struct pp_flow_node *node = pp_flow_at(graph, end);

	/* A body that opens with a loop would fire on each pass; the entry is the safer place. */
	if (!node || end <= site->address || is_in_loop(graph, node, site->address))
		return 0;
	site->address = site->moment.pc = end;
	site->moment.view = PP_LAST_VIEW;
	site->moment.at_entry = false;
	site->quirks |= searched->quirks.applied;
	return 0;
}

int pp_settle_entry(struct pp_locator *locator, struct pp_site *site)
{
	PP_AUTO_SEARCHED struct pp_searched searched = { 0 };
	const struct pp_flow_graph *graph;

	site->moment.at_entry = true;
	if ((site->symbol.name && move_to_entry(locator, site)) ||
	    load_flow(locator, site, &searched, &graph))
		return -1;
	if (locator->query->point->is_return)
		return 0; /* see pp_place_returns */
	if (site->has_dwarf && is_too_early(locator, searched.function, graph, site) &&
	    leave_prologue(locator, &searched, graph, site))
		return -1;
	if (!site->has_dwarf && is_loop_head(graph, site->address) &&
	    pp_pass_go_stack_check(locator, site))
		return -1;
	if (is_loop_head(graph, site->address) && site->moment.kind != PP_MOMENT_LINE)
		return pp_report_caution(locator->report, PP_CAUTION_INEXACT_COUNT, site->address,
					 locator->err,
					 "the first instruction of '%s' is also a loop head: "
					 "the probe fires on every pass, not once per call",
					 site->function);
	return 0;
}

int pp_start_of_call(struct pp_locator *locator, const struct pp_site *site, struct pp_site *out)
{
	PP_AUTO_SEARCHED struct pp_searched searched = { 0 };
	const struct pp_flow_graph *graph;

	*out = *site;
	out->returns = (struct pp_return_site){ .entry = 0 };
	out->marker = (struct pp_usdt_note){ .name = NULL };
	out->moment = (struct pp_moment){ site->moment.pc, .at_entry = true };
	if (!site->returns.entry && !site->has_dwarf)
		return pp_fail(locator->err, PP_NO_DEBUG_INFO, "no DWARF describes this function");
	if (site->inlined) {
		out->inlined = false;
		out->instance.die = site->instance.function;
		out->function = pp_die_name(&out->instance.die) ?: site->function;
	}
	if (!site->returns.entry)
		out->moment.pc = pp_entry_of(locator->image, &out->instance.function);
	out->address = site->returns.entry ?: out->moment.pc;
	if (out->address != site->address &&
	    out->address - out->symbol.address >= out->symbol.size &&
	    pp_code_around(locator->image, out->address, &out->symbol, locator->err))
		return -1;
	if (!site->returns.entry && out->symbol.role == PP_ROLE_PART)
		return pp_fail(locator->err, PP_ENTRY_VALUE,
			       "this code is in '%s', which only continues the call",
			       out->symbol.name);
	if ((!site->returns.entry && out->symbol.name && move_to_entry(locator, out)) ||
	    load_flow(locator, out, &searched, &graph))
		return -1;
	/* Go comes back only after growing its stack, with the arguments as they were. */
	if (is_loop_head(graph, out->address) && !pp_image_info(locator->image)->moving_stacks)
		return pp_fail(locator->err, PP_ENTRY_VALUE,
			       "the first instruction of '%s' is also a loop head", out->function);
	return 0;
}

static int site_of_match(struct pp_locator *locator, struct pp_match *match, struct pp_site *out)
{
	*out = (struct pp_site){ .address = match->entry,
				 .symbol = match->symbol,
				 .moment.pc = match->entry,
				 .has_dwarf = match->has_dwarf,
				 .has_prototype = match->has_prototype,
				 .is_alias = match->is_alias,
				 .instance = match->instance };
	if (match->has_dwarf && match->symbol.role != PP_ROLE_COLD)
		out->moment.pc = pp_entry_of(locator->image, &out->instance.function);
	return pp_locator_describe(locator, out);
}

static int add_entry(struct pp_locator *locator, struct pp_match *match)
{
	struct pp_site site;

	if (site_of_match(locator, match, &site))
		return -1;
	if (site.symbol.role == PP_ROLE_COLD) {
		site.moment.view = PP_LAST_VIEW;
		if (locator->query->point->is_return)
			return pp_fail(
				locator->err, PP_NOT_ENTRY,
				"'%s' is jumped to, not called, so it has no return to probe",
				site.symbol.name);
	} else if (pp_settle_entry(locator, &site)) {
		return pp_locator_leave_out(locator, site.address);
	}
	if (match->may_repeat &&
	    pp_report_caution(locator->report, PP_CAUTION_INEXACT_COUNT, site.address, locator->err,
			      "'%s' may hand its call on indirectly, and that call then fires "
			      "twice; DWARF would tell",
			      site.symbol.name))
		return -1;
	return pp_vec_push(&locator->sites, site, locator->err);
}

static int report_unseen_returns(struct pp_locator *locator, const struct pp_matches *matches)
{
	const struct pp_match *first = NULL;
	size_t count = 0;

	PP_EACH(match, matches)
		if (match->inlined && !match->is_continuation && !count++)
			first = match;
	if (!first)
		return 0;
	pp_error_set(locator->err, PP_INLINED_RETURN,
		     "'%s' has %zu inlined cop%s, whose returns cannot be seen",
		     locator->query->point->function, count, count == 1 ? "y" : "ies");
	return pp_locator_leave_out(locator, first->entry);
}

int pp_find_entry_sites(struct pp_locator *locator)
{
	const struct pp_point *point = locator->query->point;
	PP_AUTO_VEC struct pp_matches matches = { 0 };

	if (pp_match_functions(locator, &matches) || pp_choose_among_wrappers(locator, &matches))
		return -1;
	PP_EACH(match, &matches)
		if (pp_image_step(locator->image, match - matches.items, matches.count,
				  locator->err) ||
		    (!match->inlined && !match->is_continuation && add_entry(locator, match)))
			return -1;
	if (!locator->query->no_inlines &&
	    (point->is_return ? report_unseen_returns(locator, &matches)
			      : pp_add_inlined_entries(locator, &matches)))
		return -1;
	if (locator->sites.count || locator->report->omissions.count)
		return 0;
	PP_EACH(match, &matches)
		if (match->inlined)
			return pp_fail_hint(locator->err, PP_NOT_FOUND, PP_HINT_WITH_INLINES,
					    "'%s' exists only inlined, and inlined instances are "
					    "to be left out",
					    point->function);
	return pp_fail(locator->err, PP_NOT_ENTRY,
		       "only a part of '%s' has a symbol ('%s'); its start is inlined, and "
		       "finding that needs DWARF",
		       point->function, matches.count ? matches.items[0].symbol.name : "");
}

/* Whether a probe at `address`, in the function that `site` starts, finds the frame untouched. */
static int is_still_entry(struct pp_locator *locator, struct pp_site *site,
			  const struct pp_entry *entry, uint64_t address, bool *out)
{
	PP_AUTO_SEARCHED struct pp_searched searched = { 0 };
	const struct pp_flow_graph *graph;

	*out = false;
	if (address < site->address || site->symbol.role == PP_ROLE_COLD)
		return 0;
	if (address <= entry->address) {
		*out = address == site->address || !entry->is_guess;
		return 0;
	}
	if (address > entry->padding_end)
		return 0;
	if (load_flow(locator, site, &searched, &graph))
		return -1;
	*out = !is_loop_head(graph, address);
	return 0;
}

static int place_exactly(struct pp_locator *locator, struct pp_site *site, uint64_t address)
{
	struct pp_entry entry = { .address = site->address };

	if ((site->symbol.name && find_entry(locator, &site->symbol, &entry)) ||
	    is_still_entry(locator, site, &entry, address, &site->moment.at_entry))
		return -1;
	if (entry.is_guess && locator->query->point->is_return)
		return report_guess(locator, &site->symbol);
	site->moment.kind = PP_MOMENT_INSTRUCTION;
	site->address = address;
	if (!site->moment.at_entry && address >= site->moment.pc) {
		site->moment.pc = address;
		site->moment.view = PP_LAST_VIEW;
	}
	if (locator->query->point->is_return && address != entry.address)
		return pp_fail(locator->err, PP_NOT_ENTRY,
			       "a return probe must be at a function's entry, here 0x%" PRIx64,
			       entry.address);
	if (address < site->symbol.address + site->symbol.local_entry &&
	    pp_report_note(locator->report, locator->err,
			   "calls from the same file enter '%s' at +%u, so they miss this probe",
			   site->symbol.name, site->symbol.local_entry))
		return -1;
	return pp_vec_push(&locator->sites, *site, locator->err);
}

static int add_offset(struct pp_locator *locator, struct pp_match *match)
{
	const struct pp_point *point = locator->query->point;
	struct pp_site site;

	if (site_of_match(locator, match, &site))
		return -1;
	if (site.symbol.size ? point->offset >= site.symbol.size : point->offset > UINT32_MAX) {
		pp_error_set(locator->err, PP_NOT_BOUNDARY,
			     "offset %" PRIu64 " is outside '%s', which has %" PRIu64 " bytes",
			     point->offset, site.function, site.symbol.size);
		return pp_locator_leave_out(locator, site.address);
	}
	return place_exactly(locator, &site, site.address + point->offset);
}

static bool is_clone(const struct pp_match *match)
{
	return match->symbol.role == PP_ROLE_CLONE;
}

int pp_find_offset_sites(struct pp_locator *locator)
{
	PP_AUTO_VEC struct pp_matches matches = { 0 };
	bool has_original = false, has_code = false;

	if (pp_match_functions(locator, &matches))
		return -1;
	PP_EACH(match, &matches)
		has_original |= !match->inlined && !match->is_continuation && !is_clone(match);
	/* An offset is read off one disassembly; it means nothing in a clone's. */
	PP_EACH(match, &matches) {
		if (match->inlined || match->is_continuation || (has_original && is_clone(match)))
			continue;
		has_code = true;
		if (add_offset(locator, match))
			return -1;
	}
	if (has_code)
		return 0;
	return pp_fail(locator->err, PP_NOT_FOUND,
		       "'%s' exists only inlined, so there is no symbol to count an offset from",
		       locator->query->point->function);
}

/* Subtracts the KASLR offset from an address that was read on the target. */
static int undo_relocation(struct pp_locator *locator, uint64_t *address)
{
	PP_AUTO_VEC struct pp_symbols bases = { 0 };
	struct pp_image *kallsyms = NULL;

	if (pp_image_info(locator->image)->kind == PP_IMAGE_KERNEL &&
	    pp_target_kallsyms(locator->query->target, &kallsyms, locator->err))
		return -1;
	if (!kallsyms)
		return 0;
	if (pp_image_symbols_named(locator->image, "_stext", &bases, locator->err) ||
	    pp_image_symbols_named(kallsyms, "_stext", &bases, locator->err))
		return -1;
	if (bases.count == 2 && bases.items[1].address)
		*address -= bases.items[1].address - bases.items[0].address;
	return 0;
}

int pp_find_address_site(struct pp_locator *locator)
{
	const struct pp_image_info *info = pp_image_info(locator->image);
	uint64_t given = locator->query->point->address, address = given;

	if (undo_relocation(locator, &address))
		return -1;
	if (info->kind == PP_IMAGE_USER && !pp_image_is_code(locator->image, address))
		pp_image_address_of_offset(locator->image, given, &address);

	struct pp_site site = { .address = address, .moment.pc = address };

	if (pp_locator_describe(locator, &site))
		return -1;
	if (info->symbols_only ? !site.symbol.name || site.symbol.type != PP_SYMBOL_FUNCTION
			       : !pp_image_is_code(locator->image, address))
		return pp_fail(locator->err, PP_NOT_FOUND,
			       "0x%" PRIx64 " is not in the code of %s%s", given, info->path,
			       info->addresses_hidden ? ", whose addresses are hidden" : "");
	if (!site.symbol.name)
		return pp_add_unnamed_site(locator, &site);
	site.address = site.symbol.address;
	if (site.has_dwarf)
		site.moment.pc = pp_entry_of(locator->image, &site.instance.function);
	if (site.symbol.role == PP_ROLE_COLD)
		site.moment.pc = site.symbol.address;
	return place_exactly(locator, &site, address);
}
