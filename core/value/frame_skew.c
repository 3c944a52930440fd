/*
 * GCC's var-tracking pass turns addresses into offsets from the CFA, and gets two distances wrong.
 * It misses what a register, a probing loop or a helper takes off the stack pointer. And it has a
 * frame pointer at the bottom of the frame where that was before any register was spilled:
 *
 *	mov x12, #5168				stp x29, x30, [sp, #-288]!
 *	sub sp, sp, x12				mov x29, sp
 *	str x0, [sp, #120]	fbreg 120	str x0, [x29, #168]	fbreg 136
 *
 * All offsets in the function's location lists are then off by one amount. Each variable that
 * moves from a register to a slot shows it, by the instruction that stores the register. One that
 * starts in its slot just after a store may be a coincidence, so it takes two of those.
 */
#include "value/frame_skew.h"

#include <sys/param.h>

#include "code/frame.h"
#include "dwarf/die.h"
#include "quirks/stale.h"
#include "value/loclist.h"

enum {
	MIN_LARGE_FRAME = 4096,
	MAX_FRAME_RECORD = 24, /* a frame pointer that near the CFA does not depend on spills */
	MAX_WITNESSES = 16,
	ENOUGH_WEIGHT = 2,
	MAX_ENTRIES = 32,	 /* of one list */
	MAX_INSTRUCTIONS = 64,	 /* from a store to the entry for its slot */
	MAX_DEPTH = 64,		 /* of scopes */
	MAX_UNKNOWN_ACCESS = 16, /* bytes; a pair of registers */
};

struct survey {
	struct pp_function *function;
	const struct pp_flow_graph *graph;
	struct pp_cfa_rule cfa; /* at the site */
	struct witness {
		int64_t named, skew;
		unsigned weight;
	} witnesses[MAX_WITNESSES];
	size_t count;
};

/* Whether the code loads, stores or makes the address at that offset from the register. */
static bool is_referred_to(const struct survey *survey, int base, int64_t offset)
{
	struct pp_image *image = survey->function->image;
	struct pp_dataflow data;
	uint64_t sets;

	PP_EACH(node, survey->graph) {
		struct pp_store access = pp_store_at(image, node, &sets);

		if (access.base != base && pp_decode_node(image, node, &data) && data.to != base &&
		    (data.kind == PP_DATA_LOAD || data.kind == PP_DATA_COPY))
			access = (struct pp_store){ data.base, data.offset,
						    data.kind == PP_DATA_COPY };
		if (access.base == base && (uint64_t)offset - (uint64_t)access.offset <
						   (access.size ?: (unsigned)MAX_UNKNOWN_ACCESS))
			return true;
	}
	return false;
}

/* Where the instruction stores one register, as an offset from the CFA. */
static bool stores_in_frame(const struct survey *survey, const struct pp_flow_node *node,
			    int64_t *out)
{
	struct pp_image *image = survey->function->image;
	uint64_t sets;
	struct pp_store store = pp_store_at(image, node, &sets);

	if (store.base != survey->cfa.base || store.size > pp_image_arch(image)->word_size)
		return false;

	struct pp_cfa_rule there = pp_cfa_rule_at(image, node->address);

	*out = (int64_t)((uint64_t)store.offset - (uint64_t)there.offset);
	return there.base == survey->cfa.base && there.offset == survey->cfa.offset;
}

/* The last instruction that ends by that address, or NULL. */
static const struct pp_flow_node *node_before(const struct survey *survey, uint64_t end)
{
	const struct pp_flow_node *all = survey->graph->items;
	size_t count = PP_COUNT_LEADING(i, survey->graph->count,
					all[i].address + all[i].step.length <= end);

	return count ? &all[count - 1] : NULL;
}

/* Where the register alone was stored. Its entry ends with `last`, which may overwrite it. */
static bool find_spill(const struct survey *survey, int reg, const struct pp_flow_node *last,
		       int64_t *out)
{
	struct pp_dataflow data;

	for (const struct pp_flow_node *node = last; last - node < MAX_INSTRUCTIONS; node--) {
		bool is_plain = node->step.flow == PP_FLOW_NEXT &&
				pp_decode_node(survey->function->image, node, &data) &&
				!(data.sets & pp_reg_bit(reg));

		if (is_plain && data.reads == (pp_reg_bit(reg) | pp_reg_bit(survey->cfa.base)) &&
		    stores_in_frame(survey, node, out))
			return true;
		if ((!is_plain && node != last) || node->jumped_to || !node->fallen_into)
			break;
	}
	return false;
}

static void hear_entry(struct survey *survey, const struct pp_operations *before,
		       const struct pp_operations *entry)
{
	int64_t word = pp_image_arch(survey->function->image)->word_size, stored;
	const struct pp_flow_node *last = node_before(survey, entry->start);
	int reg = before->end == entry->start ? pp_register_of(before) : PP_NO_DWARF;

	if (!last || entry->count != 1 || entry->ops->atom != DW_OP_fbreg)
		return;

	struct witness witness = { .named = (int64_t)entry->ops->number };

	for (size_t i = 0; i < survey->count; i++)
		if (survey->witnesses[i].named == witness.named)
			return;
	if (reg != PP_NO_DWARF && find_spill(survey, reg, last, &stored))
		witness.weight = ENOUGH_WEIGHT;
	else if (last->address + last->step.length == entry->start &&
		 stores_in_frame(survey, last, &stored))
		witness.weight = 1;
	else
		return;
	/* A narrow value may be at the far end of the word that was stored. */
	witness.skew = (int64_t)((uint64_t)witness.named - (uint64_t)stored) & -word;
	survey->witnesses[survey->count++] = witness;
}

static void hear(struct survey *survey, Dwarf_Die *variable)
{
	struct pp_operations entry, before = { .end = 0 };
	uint64_t from = 0;

	for (int i = 0; i < MAX_ENTRIES && survey->count < MAX_WITNESSES &&
			pp_location_first(variable, from, &entry, &from);
	     i++, before = entry) {
		hear_entry(survey, &before, &entry);
		/* One that holds only between two views would be found again. */
		from = MAX(entry.end, from + 1);
	}
}

static void hear_all(struct survey *survey, Dwarf_Die *scope, int depth)
{
	Dwarf_Die child;

	pp_for_each_child(child, scope) {
		int tag = dwarf_tag(&child);

		if (survey->count == MAX_WITNESSES)
			return;
		if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
			hear(survey, &child);
		else if (tag != DW_TAG_subprogram && depth < MAX_DEPTH)
			hear_all(survey, &child, depth + 1);
	}
}

/* False unless enough witnesses agree, and outweigh the others. */
static bool measure_skew(struct survey *survey, int64_t *out)
{
	hear_all(survey, &survey->function->die, 0);
	for (size_t i = 0; i < survey->count; i++) {
		unsigned agreeing = 0, all = 0;

		*out = survey->witnesses[i].skew;
		for (size_t j = 0; j < survey->count; j++) {
			all += survey->witnesses[j].weight;
			agreeing +=
				survey->witnesses[j].skew == *out ? survey->witnesses[j].weight : 0;
		}
		if (agreeing >= ENOUGH_WEIGHT && 2 * agreeing > all)
			return true;
	}
	return false;
}

/* A variable that equals an argument on the stack may have that one's place, which is right. */
static bool may_be_argument(struct pp_function *function, int64_t offset)
{
	struct pp_moment start = { function->entry, .at_entry = true };
	struct pp_operations first;
	Dwarf_Die child, type;
	Dwarf_Word size;

	pp_for_each_child(child, &function->die)
		if (dwarf_tag(&child) == DW_TAG_formal_parameter &&
		    pp_location_at(&child, DW_AT_location, start, &first) &&
		    first.ops->atom == DW_OP_fbreg && pp_die_reference(&child, DW_AT_type, &type) &&
		    !dwarf_aggregate_size(&type, &size) &&
		    (uint64_t)offset - first.ops->number < size)
			return true;
	return false;
}

static int fail_misplaced(struct pp_quirks *quirks, enum pp_quirk quirk, struct pp_error *err)
{
	pp_quirk_apply(quirks, quirk);
	return pp_fail(err, PP_OPTIMIZED_OUT,
		       "is lost: DWARF misplaces the slots of this frame, and the code does not "
		       "show which is meant");
}

/* With -msave-restore, a function's first instructions call a routine that pushes its registers. */
static bool calls_for_frame(const struct survey *survey)
{
	const struct pp_flow_node *node = pp_flow_at(survey->graph, survey->function->entry);
	struct pp_image *image = survey->function->image;

	if (!node || pp_image_arch(image)->linkage->link == PP_NO_DWARF)
		return false;
	/* A far call takes two instructions. */
	if (node->step.flow == PP_FLOW_NEXT &&
	    node + 1 < survey->graph->items + survey->graph->count)
		node++;
	return node->step.flow != PP_FLOW_NEXT &&
	       pp_stack_depth(image, node->address + node->step.length) >
		       pp_stack_depth(image, node->address);
}

int pp_correct_frame_skew(struct pp_scope *scope, uint64_t pc, int64_t *offset,
			  struct pp_error *err)
{
	struct survey survey = { scope->function, .cfa = pp_cfa_rule_at(scope->image, pc) };
	bool is_by_stack = survey.cfa.base == pp_stack_register(scope->builder.arch);
	int64_t named = (int64_t)((uint64_t)*offset + (uint64_t)survey.cfa.offset), skew;

	if (survey.cfa.offset <= MAX_FRAME_RECORD ||
	    !pp_quirk_is_on(&scope->quirks, PP_GCC_FRAME_SKEW))
		return 0;
	if (pp_function_flow(scope->function, &survey.graph, err))
		return -1;

	bool is_likely = !is_by_stack || calls_for_frame(&survey);

	if (!is_likely && survey.cfa.offset < MIN_LARGE_FRAME)
		return 0;

	bool is_argument = may_be_argument(scope->function, *offset);
	/* Most large frames are right. A skewed offset mostly names a place that the code avoids.
	 */
	bool seems_right = !is_likely && is_referred_to(&survey, survey.cfa.base, named);

	if (!measure_skew(&survey, &skew))
		return is_argument || seems_right || (!is_likely && *offset < 0)
			       ? 0
			       : fail_misplaced(&scope->quirks, PP_GCC_FRAME_SKEW, err);
	if (!skew || skew > named || (seems_right && skew < MIN_LARGE_FRAME))
		return 0;
	/* pp_correct_frame_offset has made up for those already. */
	if (skew < 0 && pp_quirk_is_on(&scope->quirks, PP_GCC_ARGUMENT_POINTER))
		return 0;
	if (is_argument)
		return is_referred_to(&survey, survey.cfa.base,
				      (int64_t)((uint64_t)named - (uint64_t)skew))
			       ? fail_misplaced(&scope->quirks, PP_GCC_FRAME_SKEW, err)
			       : 0;
	pp_quirk_apply(&scope->quirks, PP_GCC_FRAME_SKEW);
	*offset = (int64_t)((uint64_t)*offset - (uint64_t)skew);
	return 0;
}

/*
 * Where LLVM realigns a frame and keeps the old stack pointer in another register, it may count the
 * arguments from the frame base all the same. The evidence is that the code never does.
 */
int pp_check_realigned_argument(struct pp_scope *scope, const struct pp_expr *address,
				struct pp_error *err)
{
	int64_t offset;
	const struct pp_reg *base = pp_expr_split_address(address, &offset);

	if (!base || !pp_quirk_is_on(&scope->quirks, PP_LLVM_REALIGNED_ARGUMENT) ||
	    !(scope->builder.arch->linkage->frame_pointers & pp_reg_bit(base->dwarf)))
		return 0;

	struct survey survey = { scope->function,
				 .cfa = pp_cfa_rule_at(scope->image, scope->site.moment.pc) };

	if (survey.cfa.base == PP_NO_DWARF || survey.cfa.base == base->dwarf ||
	    survey.cfa.base == pp_stack_register(scope->builder.arch))
		return 0;
	if (pp_function_flow(scope->function, &survey.graph, err))
		return -1;
	return is_referred_to(&survey, base->dwarf, offset)
		       ? 0
		       : fail_misplaced(&scope->quirks, PP_LLVM_REALIGNED_ARGUMENT, err);
}
