#include "insn/branches.h"

#include "base/names.h"
#include "insn/pattern.h"
#include "insn/switches.h"

enum {
	/* The upper part of an address, and a load. */
	MAX_INSNS_BEFORE_FAR_BRANCH = 2
};

struct resolver {
	struct pp_destinations *destinations;
	struct pp_image *image;
	const struct pp_arch *arch;
	struct pp_listing *listing;
	struct pp_error *err;
};

/* Whether the instructions up to `branch` fix where it goes. `start` gets where they begin. */
static bool ends_far_branch(const struct resolver *resolver, const struct pp_listed *branch,
			    uint64_t *start, struct pp_far_branch *out)
{
	uint64_t end = branch->insn.address + branch->length;

	for (const struct pp_listed *first = branch;; first--) {
		uint64_t size = end - first->insn.address;

		if (pp_read_far_branch(resolver->image, first->insn.address, size, out)) {
			*start = first->insn.address;
			return true;
		}
		if (first == resolver->listing->insns.items ||
		    branch - first == MAX_INSNS_BEFORE_FAR_BRANCH)
			return false;
	}
}

/* A PC-relative relocation counts from its field; the CPU counts from the branch or its end. */
static uint64_t relocated_target(const struct resolver *resolver, const struct pp_listed *branch,
				 const struct pp_code_relocation *relocation, uint64_t start)
{
	const struct pp_arch *arch = resolver->arch;
	uint64_t origin = arch->syntax->branches_count_from_end
				  ? branch->insn.address + branch->length
				  : start;
	struct pp_step step;

	if (relocation->addend_in_place && !resolver->listing->function.alternate_isa &&
	    arch->step(pp_image_bytes(resolver->image, start, branch->length), start, &step)) {
		if (relocation->applied)
			return step.target;
		origin = step.target;
	}
	return (relocation->value + origin - relocation->place) & pp_bit_mask(8 * arch->word_size);
}

static bool is_inside(const struct pp_symbol *function, uint64_t address)
{
	return address - function->address < function->size;
}

static int follow_direct(const struct resolver *resolver, struct pp_listed *branch, uint64_t start)
{
	const struct pp_code_relocation *relocation;
	struct pp_insn *insn = &branch->insn;

	if (pp_module_relocation_in(resolver->destinations, start,
				    insn->address + branch->length - start, &relocation,
				    resolver->err))
		return -1;
	if (relocation && relocation->undefined) {
		insn->has_target = false;
		branch->destination.name = relocation->symbol + (relocation->symbol[0] == '.');
		return 0;
	}
	if (relocation)
		insn->target = pp_code_address(
			resolver->image, relocated_target(resolver, branch, relocation, start));
	if (insn->flow == PP_FLOW_JUMP && is_inside(&resolver->listing->function, insn->target))
		return 0;
	return pp_destination_at(resolver->destinations, insn->target, &branch->destination,
				 resolver->err);
}

static int follow(const struct resolver *resolver, struct pp_listed *branch)
{
	struct pp_insn *insn = &branch->insn;
	uint64_t start = insn->address;
	struct pp_far_branch far;

	if (insn->has_target)
		return follow_direct(resolver, branch, start);
	if (resolver->listing->function.alternate_isa ||
	    !ends_far_branch(resolver, branch, &start, &far)) {
		branch->is_indirect = true;
		return 0;
	}
	if (far.through_slot) {
		if (pp_destination_in_slot(resolver->destinations, far.address,
					   &branch->destination, resolver->err))
			return -1;
		branch->is_indirect = !branch->destination.name;
		return 0;
	}
	insn->has_target = true;
	insn->target = far.address;
	if (insn->flow == PP_FLOW_INDIRECT_JUMP)
		insn->flow = PP_FLOW_JUMP;
	return follow_direct(resolver, branch, start);
}

static bool enters_function(const struct resolver *resolver, const struct pp_listed *jump)
{
	const struct pp_destination *to = &jump->destination;
	struct pp_section symbols;

	if (to->name)
		return !to->offset && pp_symbol_role(to->name, NULL) != PP_ROLE_COLD;
	/* A stripped file names no static function. Conditional jumps go to cold parts. */
	return !jump->insn.conditional &&
	       !is_inside(&resolver->listing->function, jump->insn.target) &&
	       !pp_image_section_named(resolver->image, ".symtab", &symbols);
}

/*
 * A call into the function's own body reads the program counter, steps over constants, or enters a
 * hardening thunk: a move, and a jump through a register.
 */
static void classify_inner_call(struct pp_listing *listing, struct pp_listed *call)
{
	const struct pp_listed *target;
	size_t second;

	call->insn.flow = PP_FLOW_JUMP;
	call->destination = (struct pp_destination){ 0 };
	target = pp_listing_jump_target(listing, call);
	if (!target || target <= call + 1)
		return;
	second = (size_t)(target - listing->insns.items) + 1;
	if (second < listing->insns.count &&
	    listing->insns.items[second].insn.flow == PP_FLOW_INDIRECT_JUMP) {
		listing->insns.items[second].is_thunk = true;
		call->insn.flow = PP_FLOW_CALL;
		call->call = PP_CALL_INDIRECT;
		call->is_indirect = true;
	}
}

static void classify(const struct resolver *resolver, struct pp_listed *branch)
{
	const struct pp_syntax *syntax = resolver->arch->syntax;
	const char *name = branch->destination.name;
	struct pp_insn *insn = &branch->insn;

	if (name && insn->flow != PP_FLOW_CALL &&
	    pp_patterns_match(syntax->return_thunks, name, NULL)) {
		insn->flow = PP_FLOW_RETURN;
		return;
	}
	if (name && pp_patterns_match(syntax->indirect_thunks, name, NULL)) {
		branch->is_indirect = true;
		branch->destination = (struct pp_destination){ 0 };
	}
	if (insn->flow != PP_FLOW_CALL) {
		if (branch->is_indirect || enters_function(resolver, branch))
			branch->call = PP_CALL_TAIL;
	} else if (branch->is_indirect) {
		branch->call = PP_CALL_INDIRECT;
	} else if (branch->destination.offset &&
		   is_inside(&resolver->listing->function, insn->target)) {
		classify_inner_call(resolver->listing, branch);
	} else {
		branch->call = PP_CALL_DIRECT;
	}
}

int pp_resolve_branches(struct pp_destinations *destinations, struct pp_listing *listing,
			struct pp_error *err)
{
	const struct resolver resolver = { destinations, destinations->image,
					   pp_image_info(destinations->image)->arch, listing, err };

	PP_EACH(listed, &listing->insns) {
		if (listed->is_thunk || listed->insn.flow == PP_FLOW_NEXT ||
		    listed->insn.flow == PP_FLOW_RETURN)
			continue;
		if (follow(&resolver, listed))
			return -1;
		classify(&resolver, listed);
	}
	return pp_unmark_switches(resolver.arch->syntax, listing, err);
}
