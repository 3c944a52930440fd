/*
 * The kernel's return probe replaces the return address at the entry. That sees every return,
 * through tail calls too, but breaks whatever reads the stack meanwhile. Probes on the return
 * instructions harm nothing, but cannot see a return that another function makes.
 */
#include "site/returns.h"

#include "dwarf/die.h"
#include "dwarf/language.h"
#include "site/result_use.h"
#include "site/return_address.h"
#include "site/return_hazards.h"

enum {
	MAX_PENDING_USER_RETURNS = 64 /* the kernel's MAX_URETPROBE_DEPTH */
};

/* One function whose returns are wanted. */
struct candidate {
	struct pp_site entry;
	struct pp_verdict verdict;
	struct pp_transfers exits;
	bool is_refused;
	bool is_read;	/* `exits` is complete */
	bool is_exact;	/* and each is an instruction that fires just when the function returns */
	bool is_plain;	/* its language has no exceptions */
	bool has_calls; /* or may have */
	bool is_loop_head; /* its entry */
};

PP_VEC(candidates, struct candidate);

struct placer {
	struct pp_locator *locator;
	struct pp_image *image;
	const struct pp_image_info *info;
	struct pp_destinations destinations;
	struct pp_hazards hazards;
	struct pp_result_uses uses;
	struct candidates candidates;
	struct pp_error *err;
};

static void placer_fini(struct placer *placer)
{
	PP_EACH(candidate, &placer->candidates)
		pp_vec_fini(&candidate->exits);
	pp_vec_fini(&placer->candidates);
	pp_vec_fini(&placer->uses.calls);
	pp_hazards_fini(&placer->hazards);
	pp_destinations_fini(&placer->destinations);
}

static const char *name_of(const struct candidate *candidate, char buffer[PP_SITE_NAME_SIZE])
{
	return candidate->entry.function ?: pp_site_name(&candidate->entry, buffer);
}

/* Reading a function. */

static bool is_plain(struct pp_site *site)
{
	if (!site->has_dwarf)
		return !pp_is_mangled(site->symbol.name ?: "");

	enum pp_language language = pp_function_language(&site->instance.function);

	return language == PP_LANGUAGE_C || language == PP_LANGUAGE_ASSEMBLY;
}

/* Whether a probe on the instruction fires only when it leaves. */
static bool is_certain(struct placer *placer, const struct candidate *candidate,
		       const struct pp_transfer *exit)
{
	return !exit->conditional ||
	       pp_is_predicated(placer->image, &candidate->entry.symbol, exit->address);
}

/* GCC moves the rest of a function into "f.part.N", whose returns are then those of f. */
static bool is_own_part(const struct pp_routine *routine, const struct pp_symbol *function,
			const struct pp_transfer *jump)
{
	size_t length, part_length;

	if (jump->kind != PP_TRANSFER_TAIL_CALL || !jump->target || !jump->name ||
	    !function->name || !strstr(jump->name, ".part."))
		return false;
	PP_EACH(other, &routine->transfers)
		if (other->kind == PP_TRANSFER_CALL && other->target == jump->target)
			return false;
	pp_symbol_role(function->name, &length);
	pp_symbol_role(jump->name, &part_length);
	return length == part_length && strncmp(function->name, jump->name, length) == 0;
}

static int add_exits(struct placer *placer, struct candidate *candidate,
		     const struct pp_routine *routine, bool follows_parts)
{
	const struct pp_transfer *followed = NULL;

	candidate->is_read &= routine->is_complete;
	PP_EACH(transfer, &routine->transfers) {
		PP_AUTO_ROUTINE struct pp_routine part = { 0 };

		candidate->has_calls |= transfer->kind != PP_TRANSFER_RETURN;
		if (transfer->kind == PP_TRANSFER_CALL ||
		    (followed && followed->target == transfer->target))
			continue;
		if (follows_parts && is_own_part(routine, &candidate->entry.symbol, transfer)) {
			followed = transfer;
			if (pp_routine_at(&placer->destinations, transfer->target, &part,
					  placer->err) ||
			    add_exits(placer, candidate, &part, false))
				return -1;
			continue;
		}
		candidate->is_exact &= transfer->kind == PP_TRANSFER_RETURN &&
				       is_certain(placer, candidate, transfer);
		if (pp_vec_push(&candidate->exits, *transfer, placer->err))
			return -1;
	}
	return 0;
}

/* Only an optimiser that sees all callers can drop a result, and GCC then renames the function. */
static bool may_drop_result(struct placer *placer, struct pp_site *site)
{
	PP_AUTO_FUNCTION struct pp_function *function = NULL;
	struct pp_error ignored;

	if (site->symbol.role == PP_ROLE_CLONE || site->symbol.role == PP_ROLE_PART)
		return true;
	if (site->symbol.global ||
	    pp_producer_of(placer->image, &site->instance.function).compiler != PP_COMPILER_LLVM)
		return false;
	return pp_function_of_die(placer->image, &site->instance.function, &function, &ignored) ||
	       !function->is_unoptimized ||
	       pp_function_language(&site->instance.function) == PP_LANGUAGE_RUST;
}

static int check_result(struct placer *placer, const struct pp_routine *routine,
			struct pp_site *site)
{
	const struct pp_arch *arch = placer->info->arch;
	int regs[] = { pp_reg_by_name(arch, arch->result)->dwarf, arch->linkage->second_result };
	Dwarf_Die type;
	Dwarf_Word size;

	if (!placer->locator->query->wants_result || !site->has_dwarf ||
	    !pp_die_reference(&site->instance.function, DW_AT_type, &type) ||
	    dwarf_peel_type(&type, &type))
		return 0;

	bool is_record = dwarf_tag(&type) == DW_TAG_structure_type;
	bool is_word = !is_record && !dwarf_aggregate_size(&type, &size) && size <= arch->word_size;

	site->returns.is_internal = may_drop_result(placer, site);
	/* The registers also tell Rust's convention from C's. */
	if (!site->returns.is_internal &&
	    !(is_record && pp_function_language(&site->instance.function) == PP_LANGUAGE_RUST))
		return 0;
	for (size_t i = 0; i < (is_word ? 1 : PP_COUNT(regs)); i++) {
		int use = pp_result_is_returned(&placer->uses, routine, &site->symbol, regs[i],
						placer->err);

		if (use < 0)
			return -1;
		if (use == PP_RESULT_SHOWN)
			site->returns.shown_results |= pp_reg_bit(regs[i]);
		site->returns.is_internal &= use != PP_RESULT_FIXED;
	}
	return 0;
}

static bool points_to_function(Dwarf_Die *parameter)
{
	Dwarf_Die type;

	return pp_die_reference(parameter, DW_AT_type, &type) && !dwarf_peel_type(&type, &type) &&
	       dwarf_tag(&type) == DW_TAG_pointer_type && pp_die_follow(&type, DW_AT_type) &&
	       !dwarf_peel_type(&type, &type) && dwarf_tag(&type) == DW_TAG_subroutine_type;
}

/* A library's user may pass a function that throws, whatever language the library is in. */
static bool takes_callback(const struct placer *placer, const struct pp_site *entry)
{
	Dwarf_Die function = entry->instance.die, child;

	if (!placer->info->is_library || !entry->has_dwarf)
		return false;
	pp_for_each_child(child, &function)
		if (dwarf_tag(&child) == DW_TAG_formal_parameter && points_to_function(&child))
			return true;
	return false;
}

static int judge(struct placer *placer, struct candidate *candidate,
		 const struct pp_routine *routine)
{
	const struct pp_site *entry = &candidate->entry;
	char place[PP_SITE_NAME_SIZE];
	int lacks = pp_lacks_return_address(placer->image, &entry->symbol, placer->err);

	if (lacks)
		return lacks < 0 ? -1
				 : pp_fail(placer->err, PP_NOT_ENTRY,
					   "no call leads to '%s', so it has no return address, "
					   "and no return to probe",
					   name_of(candidate, place));
	if (placer->info->moving_stacks)
		candidate->verdict.hazard =
			pp_switches_stack(routine) ? PP_HAZARD_IS_SWITCH : PP_HAZARD_UNWINDING;
	else if (pp_judge_return(&placer->hazards, routine, entry->symbol.name,
				 !candidate->is_plain || takes_callback(placer, entry),
				 &candidate->verdict, placer->err))
		return -1;
	if (candidate->verdict.hazard != PP_HAZARD_IS_SWITCH)
		return 0;
	return pp_fail(placer->err, PP_MOVING_STACK,
		       "'%s' switches stacks, so its return instructions end other calls than its "
		       "own, and the kernel's return probe would crash the program",
		       name_of(candidate, place));
}

static int read_candidate(struct placer *placer, struct candidate *candidate)
{
	struct pp_site *entry = &candidate->entry;
	PP_AUTO_ROUTINE struct pp_routine routine = { 0 };

	/* DWARF may be all that has the function. */
	if (!entry->symbol.size && !placer->info->symbols_only && !entry->symbol.name &&
	    pp_code_around(placer->image, entry->address, &entry->symbol, placer->err))
		return -1;
	entry->returns.entry = entry->address;
	candidate->is_plain = is_plain(entry);
	candidate->is_read = candidate->is_exact = true;
	if (pp_routine_read(&placer->destinations, &entry->symbol,
			    entry->has_dwarf ? &entry->instance.function : NULL, &routine,
			    placer->err) ||
	    add_exits(placer, candidate, &routine, true) || check_result(placer, &routine, entry))
		return -1;
	candidate->is_exact &= candidate->is_read && candidate->exits.count;
	candidate->has_calls |= !candidate->is_read;

	const struct pp_flow_node *first = pp_flow_at(&routine.graph, entry->address);

	candidate->is_loop_head = first && first->loop_end;
	if (placer->info->kind != PP_IMAGE_USER || entry->symbol.alternate_isa)
		return 0;
	return judge(placer, candidate, &routine);
}

/* The kernel's return probe. */

static void describe_hazard(const struct pp_verdict *verdict, struct pp_text *out)
{
	PP_AUTO_FREE char *demangled = verdict->cause ? pp_demangle(verdict->cause, false) : NULL;
	const char *cause = demangled ?: verdict->cause;

	if (verdict->hazard == PP_HAZARD_READS)
		pp_text_add(out, "%s its return address%s", cause ? "it hands" : "it uses",
			    verdict->returns_twice && !cause ? " to return twice" : "");
	else if (verdict->hazard == PP_HAZARD_SWITCH)
		pp_text_add(out, "another stack may run before it returns");
	else
		pp_text_add(out, "the stack may be unwound through it");
	if (cause && verdict->hazard == PP_HAZARD_READS)
		pp_text_add(out, " to '%s', which uses it", cause);
	else if (cause)
		pp_text_add(out, " (%s '%s')", verdict->is_direct ? "it reaches" : "the file uses",
			    cause);
}

static int caution_of_bounds(struct placer *placer, const struct candidate *candidate)
{
	struct pp_locator *locator = placer->locator;
	uint64_t address = candidate->entry.address;
	char place[PP_SITE_NAME_SIZE];

	if (candidate->verdict.is_recursive)
		return pp_report_caution(
			locator->report, PP_CAUTION_MAY_LOSE_HITS, address, placer->err,
			"'%s' is recursive, and the kernel misses a thread's returns past a depth "
			"of %d; probes on its return instructions have no such bound",
			name_of(candidate, place), MAX_PENDING_USER_RETURNS);
	if (placer->info->kind == PP_IMAGE_USER || !candidate->has_calls ||
	    (locator->query->hook == PP_HOOK_TRAP && locator->query->sets_instances))
		return 0;
	return pp_report_caution(locator->report, PP_CAUTION_MAY_LOSE_HITS, address, placer->err,
				 "if '%s' sleeps, returns may be missed: %s follows only the "
				 "kernel's default of 10 calls at once, or 2 for each CPU",
				 name_of(candidate, place),
				 locator->query->hook == PP_HOOK_TRAP
					 ? "a BPF program's kretprobe"
					 : "before Linux 6.14 an fprobe");
}

static int place_on_entry(struct placer *placer, const struct candidate *candidate)
{
	struct pp_locator *locator = placer->locator;
	const struct pp_site *entry = &candidate->entry;
	PP_AUTO_TEXT struct pp_text why = { 0 };
	char place[PP_SITE_NAME_SIZE];

	if (placer->info->moving_stacks)
		return pp_fail(placer->err, PP_MOVING_STACK,
			       "the kernel's return probe would crash this program: Go moves its "
			       "stacks, and finds the return address that the kernel replaced");
	describe_hazard(&candidate->verdict, &why);
	if (candidate->verdict.hazard == PP_HAZARD_READS)
		return pp_fail(placer->err, PP_UNSUPPORTED,
			       "the kernel's return probe would break '%s': %s",
			       name_of(candidate, place), pp_text_chars(&why));
	if (candidate->verdict.hazard &&
	    pp_report_caution(locator->report, PP_CAUTION_REPLACES_RETURN, entry->address,
			      placer->err,
			      "the kernel replaces the return address of '%s', and %s, which "
			      "would then crash the program",
			      name_of(candidate, place), pp_text_chars(&why)))
		return -1;
	if (candidate->is_loop_head &&
	    pp_report_caution(locator->report, PP_CAUTION_INEXACT_COUNT, entry->address,
			      placer->err,
			      "the first instruction of '%s' is also a loop head, so each pass "
			      "adds a hit to its return",
			      name_of(candidate, place)))
		return -1;
	if (caution_of_bounds(placer, candidate))
		return -1;
	return pp_vec_push(&locator->sites, *entry, placer->err);
}

/* Return instructions. */

/* Such as an authenticated return: the instruction before it sees the same runs. */
static void move_off_unprobeable(struct placer *placer, struct pp_site *site)
{
	const struct pp_arch *arch = placer->info->arch;
	struct pp_bytes code = pp_image_bytes(placer->image, site->symbol.address,
					      site->symbol.size + arch->judged_bytes_after);
	PP_AUTO_FUNCTION struct pp_function *function = NULL;
	const struct pp_flow_graph *graph;
	const struct pp_flow_node *node;
	struct pp_dataflow data;
	struct pp_error ignored;

	if (!arch->unprobeable(pp_image_probe_kind(placer->image), code,
			       site->address - site->symbol.address) ||
	    pp_is_predicated(placer->image, &site->symbol, site->address) ||
	    pp_function_of_symbol(placer->image, &site->symbol, &function, &ignored) ||
	    pp_function_flow(function, &graph, &ignored) ||
	    !(node = pp_flow_at(graph, site->address)) || !(node = pp_only_predecessor(node)) ||
	    node->step.flow != PP_FLOW_NEXT ||
	    pp_is_predicated(placer->image, &site->symbol, node->address) ||
	    !pp_dataflow_at(placer->image, node->address, &data) || data.kind == PP_DATA_STORE)
		return;
	site->address = node->address;
	site->moment.overwritten |= data.sets;
}

static int fail_unseen(struct placer *placer, const struct candidate *candidate,
		       const struct pp_transfer *exit, const char *place)
{
	PP_AUTO_FREE char *demangled = exit->name ? pp_demangle(exit->name, false) : NULL;
	PP_AUTO_TEXT struct pp_text text = { 0 };

	if (exit->kind == PP_TRANSFER_RETURN)
		pp_text_add(&text,
			    "the return at %s is conditional, and a probe would fire also "
			    "when it is not taken",
			    place);
	else if (exit->kind == PP_TRANSFER_UNSURE_JUMP)
		pp_text_add(&text,
			    "the computed jump at %s may be a tail call, whose return "
			    "would be missed",
			    place);
	else if (exit->kind == PP_TRANSFER_FALL)
		pp_text_add(&text,
			    "after %s the code runs on into the next function, which makes "
			    "the return",
			    place);
	else if (exit->name)
		pp_text_add(&text, "at %s a tail call leaves the return to '%s'", place,
			    demangled ?: exit->name);
	else
		pp_text_add(&text, "at %s a tail call leaves the return to another function",
			    place);
	if (placer->info->moving_stacks) {
		pp_text_add(&text, "; the kernel's return probe would crash a Go program");
	} else if (candidate->verdict.hazard) {
		pp_text_add(&text, "; the kernel's return probe is unsafe here, since ");
		describe_hazard(&candidate->verdict, &text);
	}
	return pp_fail(placer->err, PP_UNSEEN_RETURN, "%s", pp_text_chars(&text));
}

static int place_on_exit(struct placer *placer, const struct candidate *candidate,
			 const struct pp_transfer *exit)
{
	struct pp_locator *locator = placer->locator;
	struct pp_site site = candidate->entry;
	bool is_tail_call = exit->kind == PP_TRANSFER_TAIL_CALL;
	int sp = pp_stack_register(placer->info->arch);
	char place[PP_SITE_NAME_SIZE];
	struct pp_dataflow data;

	site.address = exit->address;
	if (exit->address - site.symbol.address >= site.symbol.size &&
	    pp_code_around(placer->image, exit->address, &site.symbol, placer->err))
		return -1;
	/* Before a tail call, the number of returns is known, but nothing of their values. */
	if (!is_certain(placer, candidate, exit) ||
	    (is_tail_call ? locator->query->wants_values : exit->kind != PP_TRANSFER_RETURN)) {
		fail_unseen(placer, candidate, exit, pp_site_name(&site, place));
		return pp_locator_leave_out(locator, exit->address);
	}
	pp_dataflow_at(placer->image, exit->address, &data);
	site.moment.kind = PP_MOMENT_CALL;
	site.moment.at_entry = false;
	site.moment.overwritten = data.sets & ~pp_reg_bit(sp);
	/* Nothing tells how much of the frame is left if a load or a shared epilogue frees it. */
	if ((data.kind == PP_DATA_LOAD && data.to == sp) ||
	    pp_is_shared_epilogue(placer->info->arch, exit->name))
		site.moment.overwritten |= pp_reg_bit(sp);
	site.returns.on_instruction = true;
	site.returns.stack_left = data.popped;
	move_off_unprobeable(placer, &site);
	if (is_tail_call &&
	    pp_report_caution(locator->report, PP_CAUTION_INEXACT_COUNT, site.address, placer->err,
			      "the probe is on a tail call: it fires before the callee runs, and "
			      "also if that never returns"))
		return -1;
	return pp_vec_push(&locator->sites, site, placer->err);
}

/* What was said of the entry holds for the function's returns. */
static int move_cautions(struct placer *placer, const struct candidate *candidate, uint64_t to)
{
	struct pp_report *report = placer->locator->report;
	char place[PP_SITE_NAME_SIZE];

	PP_EACH(caution, &report->cautions)
		if (caution->address == candidate->entry.address)
			caution->address = to;
	if (!candidate->verdict.returns_twice)
		return 0;
	return pp_report_caution(
		report, PP_CAUTION_INEXACT_COUNT, to, placer->err,
		"'%s' can return twice, and the second time need not pass the probe",
		name_of(candidate, place));
}

static int place_on_instructions(struct placer *placer, const struct candidate *candidate)
{
	const struct pp_sites *sites = &placer->locator->sites;
	size_t first = sites->count;
	char place[PP_SITE_NAME_SIZE];

	/* The check of its instruction refuses it. */
	if (candidate->entry.symbol.alternate_isa && placer->info->kind == PP_IMAGE_USER)
		return pp_vec_push(&placer->locator->sites, candidate->entry, placer->err);
	if (!candidate->is_read)
		return pp_fail(placer->err, PP_UNSEEN_RETURN,
			       "the return instructions of '%s' cannot be found: %s",
			       name_of(candidate, place),
			       placer->info->symbols_only ? "kallsyms has no code"
			       : placer->info->kind == PP_IMAGE_MODULE
				       ? "a module's jumps are not yet relocated"
				       : "not all of its code can be decoded");
	if (!candidate->exits.count)
		return pp_fail(placer->err, PP_UNSEEN_RETURN,
			       "'%s' never returns: its code has no return instruction",
			       name_of(candidate, place));
	PP_EACH(exit, &candidate->exits)
		if (place_on_exit(placer, candidate, exit))
			return -1;
	return sites->count > first ? move_cautions(placer, candidate, sites->items[first].address)
				    : 0;
}

/* The choice. */

/* What the functions of one event need. The kernel lets an event have only one kind of probe. */
struct needs {
	bool instructions, kernel;
	bool prefers_instructions;
};

static void add_needs(const struct candidate *candidate, struct needs *needs)
{
	if (candidate->is_refused)
		return;
	needs->instructions |= candidate->verdict.hazard != PP_HAZARD_NONE;
	needs->kernel |= !candidate->verdict.hazard && !candidate->is_exact;
	needs->prefers_instructions |= !candidate->is_plain || candidate->is_loop_head;
}

static bool takes_instructions(const struct placer *placer, const struct candidate *candidate,
			       const struct needs *shared)
{
	struct needs needs = *shared;

	if (placer->locator->query->returns != PP_RETURNS_AUTO)
		return placer->locator->query->returns == PP_RETURNS_INSTRUCTIONS;
	if (placer->info->kind != PP_IMAGE_USER)
		return false;
	if (candidate->verdict.hazard || !candidate->is_exact)
		return candidate->verdict.hazard;
	if (placer->locator->query->prefers_return_instructions)
		return true;
	add_needs(candidate, &needs);
	return needs.instructions || (needs.prefers_instructions && !needs.kernel);
}

int pp_place_returns(struct pp_locator *locator)
{
	const struct pp_point *point = locator->query->point;
	PP_CLEANUP(placer_fini)
	struct placer placer = { locator,
				 locator->image,
				 pp_image_info(locator->image),
				 .destinations.image = locator->image,
				 .hazards.destinations = &placer.destinations,
				 .uses = { .image = locator->image, .dwarf = locator->dwarf },
				 .err = locator->err };
	struct needs shared = { 0 };

	PP_EACH(site, &locator->sites)
		if (pp_vec_push(&placer.candidates, ((struct candidate){ .entry = *site }),
				placer.err))
			return -1;
	locator->sites.count = 0;
	PP_EACH(candidate, &placer.candidates) {
		candidate->is_refused = read_candidate(&placer, candidate);
		if (candidate->is_refused &&
		    pp_locator_leave_out(locator, candidate->entry.address))
			return -1;
		if (!point->function || !pp_is_glob(point->function))
			add_needs(candidate, &shared);
	}
	PP_EACH(candidate, &placer.candidates) {
		if (candidate->is_refused)
			continue;
		if ((takes_instructions(&placer, candidate, &shared)
			     ? place_on_instructions
			     : place_on_entry)(&placer, candidate) &&
		    pp_locator_leave_out(locator, candidate->entry.address))
			return -1;
	}
	return 0;
}
