#include "quirks/listed.h"

#include <sys/param.h>

#include "code/frame.h"
#include "quirks/paths.h"

/*
 * GCC binds a variable to its slot at the statement's end, and may schedule the store after that:
 *
 *	1af8:	mov $238,%edi		line 137	[1af8, 1b01): DW_OP_fbreg -96
 *	1afd:	mov %al,16(%rsp)	line 136
 *
 * The evidence is an entry that starts in the site's straight run, whose first store into the slot
 * is an earlier line's and comes after the site. Or it starts at a label, and ends with a store on
 * a line that does not assign the variable. LLVM does so with a spill, which has no line.
 */
int pp_check_slot_is_filled(const struct pp_listed *entry, const struct pp_slot *slot,
			    const struct pp_assignment_list *assignments, struct pp_error *err)
{
	const struct pp_flow_graph *graph = &entry->body->graph;
	const struct pp_flow_node *site = pp_flow_at(graph, entry->pc);
	bool is_by_gcc = entry->quirks->producer.compiler == PP_COMPILER_GCC;
	enum pp_quirk quirk = is_by_gcc ? PP_GCC_EARLY_SLOT : PP_LLVM_LATE_STORE;

	if (!site || !pp_quirk_is_on(entry->quirks, quirk))
		return 0;

	const struct pp_flow_node *first = pp_first_to_read(entry, site);

	for (const struct pp_flow_node *node = first;
	     node < graph->items + graph->count && node - site < PP_MAX_READ &&
	     node->step.flow == PP_FLOW_NEXT && (node == first || !node->jumped_to);
	     node++) {
		if (!pp_stores_into(entry, node, slot))
			continue;

		int line = pp_line_in_instance(entry, node);
		uint64_t end = node->address + node->step.length;
		bool is_spill = assignments->count && !pp_is_assigned_on(assignments, line) &&
				first->jumped_to && end == entry->end;
		/* LLVM starts another entry for an assignment, and for each block. */
		bool is_due = is_by_gcc
				      ? line < entry->line || is_spill
				      : first->fallen_into && !first->jumped_to && end < entry->end;

		if (node < site || !is_due)
			return 0;
		pp_quirk_apply(entry->quirks, quirk);
		return pp_fail(err, PP_OPTIMIZED_OUT, "has yet to be stored in its stack slot");
	}
	return 0;
}

/* 1 if the store comes before the site. In a loop, one of a constant is likely an assignment. */
static int spoils_site(const struct pp_listed *entry, const struct pp_flow_node *store,
		       struct pp_error *err)
{
	int leads = pp_flow_leads_to(&entry->body->graph, store->address, entry->pc, err);
	struct pp_dataflow data;

	if (leads || !pp_decode_plain(entry, store, &data) || __builtin_popcountll(data.reads) < 2)
		return leads;
	return pp_has_path(entry->body, store->address, entry->pc, entry->start, entry->end, err);
}

/*
 * LLVM gives a dead variable's spill slot to another, and the entry goes on. An assignment would
 * have started a new entry, so the evidence is any store into the slot on the way to the site.
 */
int pp_check_slot_is_kept(const struct pp_listed *entry, const struct pp_slot *slot,
			  struct pp_error *err)
{
	const struct pp_flow_node *site = pp_flow_at(&entry->body->graph, entry->pc);

	if (!site || !pp_quirk_is_on(entry->quirks, PP_LLVM_REUSED_SLOT))
		return 0;
	for (const struct pp_flow_node *node = pp_first_to_read(entry, site); node < site; node++) {
		int leads = pp_stores_into(entry, node, slot) ? spoils_site(entry, node, err) : 0;

		if (leads < 0)
			return -1;
		if (leads && pp_quirk_apply(entry->quirks, PP_LLVM_REUSED_SLOT))
			return pp_fail(err, PP_OPTIMIZED_OUT,
				       "is lost: its stack slot has been overwritten");
	}
	return 0;
}

/* The instruction of the site's run that overwrites the register, unless one uses it before. */
static const struct pp_flow_node *find_overwriter(const struct pp_listed *entry,
						  const struct pp_flow_node *site, uint64_t reg_bit)
{
	struct pp_dataflow data;

	for (uint32_t i = 0; i <= MIN(site->straight_rest, PP_MAX_READ); i++) {
		/* A prologue stores it, to keep it for the caller. */
		if (!pp_decode_plain(entry, site + i, &data) ||
		    ((data.reads & reg_bit) && data.kind != PP_DATA_STORE))
			break;
		if (data.sets & reg_bit)
			return site + i;
	}
	return NULL;
}

static bool is_kept_for_caller(const struct pp_listed *entry, int reg)
{
	PP_AUTO_FREE Dwarf_Frame *rules = pp_frame_rules(entry->function->image, entry->pc);
	int32_t offset;

	return pp_is_saved_in_frame(rules, reg, &offset);
}

/*
 * LLVM's scheduler may move the instruction that computes a value below the start of its entry,
 * which that instruction then ends:
 *
 *	90f8:	addis 3, 2, -1		[90f8, 9100): DW_OP_regx r27
 *	90fc:	mr 27, 5
 *
 * The evidence is a register that is overwritten unused, and has not been set since the function
 * was called. For a lone entry in one that calls preserve, it is enough that it was not just set.
 */
int pp_check_register_is_filled(const struct pp_listed *entry, int reg, struct pp_error *err)
{
	const struct pp_flow_node *site = pp_flow_at(&entry->body->graph, entry->pc);
	const struct pp_flow_node *overwriter =
		site ? find_overwriter(entry, site, pp_reg_bit(reg)) : NULL;

	if (!overwriter)
		return 0;

	uint64_t since = pp_unset_since(entry, site, pp_reg_bit(reg))->address;
	bool is_early = since == entry->function->entry ||
			(since < entry->start && !entry->has_before && !entry->has_after &&
			 overwriter->address + overwriter->step.length == entry->end &&
			 is_kept_for_caller(entry, reg));

	/* Or the variable leaves a register that still holds it, for just that instruction. */
	is_early |= overwriter == site && entry->start == entry->pc && since < entry->start &&
		    site->address + site->step.length == entry->end && entry->register_before &&
		    pp_unset_since(entry, site, entry->register_before) != site;
	if (!is_early || !pp_quirk_apply(entry->quirks, PP_LLVM_EARLY_REGISTER))
		return 0;
	return pp_fail(err, PP_OPTIMIZED_OUT, "has yet to be computed in its register");
}

static int refuse_overwritten(struct pp_error *err)
{
	return pp_fail(err, PP_OPTIMIZED_OUT,
		       "is lost: a register that it is computed from has been overwritten");
}

/*
 * LLVM may rewrite a formula in terms of a register that has since been loaded for a call:
 *
 *	38a4:	li 3, 1541		the site's line
 *	38bc:	isel ...		[38bc, 38c8): DW_OP_bregx r3 0; DW_OP_constu 81; DW_OP_minus
 *
 * The evidence is an operand that the site's line or a later one has set to a constant. LLVM folds
 * a formula that really has one.
 */
int pp_check_operand_is_kept(const struct pp_listed *entry, int reg, struct pp_error *err)
{
	struct pp_image *image = entry->function->image;
	const struct pp_flow_node *writer = pp_find_writer(entry, pp_reg_bit(reg));
	const struct pp_arch *arch = pp_image_arch(image);
	struct pp_dataflow data;

	if (!writer || !pp_decode_plain(entry, writer, &data) || data.kind != PP_DATA_COPY ||
	    data.reads || pp_line_in_instance(entry, writer) < entry->line ||
	    (arch->is_predicated &&
	     arch->is_predicated(pp_image_bytes(image, writer->address, writer->step.length))) ||
	    !pp_quirk_apply(entry->quirks, PP_LLVM_REUSED_SLOT))
		return 0;
	return refuse_overwritten(err);
}

/*
 * In an unrolled loop, each pass states such a formula anew, even if an earlier one has put its
 * result where an operand was:
 *
 *	4978:	eor r6, r0, r5		[4964, 4998): DW_OP_breg6 0; DW_OP_breg5 0; DW_OP_xor
 *
 * The evidence is that one of several registers is computed inside the entry, ahead of the site, on
 * a line that does not assign the variable. A step by a constant is what a next pass does.
 */
int pp_check_operands_stay(const struct pp_listed *entry, uint64_t registers,
			   const struct pp_assignment_list *assignments, struct pp_error *err)
{
	const struct pp_flow_node *site = pp_flow_at(&entry->body->graph, entry->pc);
	struct pp_dataflow data;

	if (!site)
		return 0;
	for (const struct pp_flow_node *node = site, *first = pp_first_to_read(entry, site);
	     node > first && node->fallen_into && !node->jumped_to;) {
		if (!pp_decode_plain(entry, --node, &data) || !(data.sets & registers) ||
		    data.kind == PP_DATA_COPY || data.kind == PP_DATA_LOAD)
			continue;

		int line = pp_line_in_instance(entry, node);

		if ((!line || line >= entry->line) && !pp_is_assigned_on(assignments, line) &&
		    pp_quirk_apply(entry->quirks, PP_LLVM_REUSED_SLOT))
			return refuse_overwritten(err);
	}
	return 0;
}

/*
 * GCC follows only the first register of a parameter that comes in two:
 *
 *	c00:	ldrsh r3, [sp, #60]	[be0, c0f): pieces in DW_OP_reg2 and DW_OP_reg3
 *
 * The evidence is an instruction that sets one of them, in the straight run from the entry.
 */
int pp_check_pair_is_kept(const struct pp_listed *entry, uint64_t registers, struct pp_error *err)
{
	const struct pp_flow_node *site = pp_flow_at(&entry->body->graph, entry->pc),
				  *node = pp_flow_at(&entry->body->graph, entry->start);
	struct pp_dataflow data;

	if (__builtin_popcountll(registers) != 2 || entry->start != entry->function->entry || !site)
		return 0;
	for (; node && node < site && node->step.flow == PP_FLOW_NEXT; node++)
		if (pp_decode_plain(entry, node, &data) && (data.sets & registers) &&
		    !(data.reads & registers) && pp_quirk_apply(entry->quirks, PP_GCC_LOST_HALF))
			return pp_fail(err, PP_OPTIMIZED_OUT,
				       "is lost: one of its two registers has been overwritten");
	return 0;
}

/*
 * LLVM may also state a formula just after the instruction that computes it in place:
 *
 *	133b:	add %edi,%ebp		[133d, 1385): DW_OP_breg7 0; DW_OP_breg5 0; DW_OP_plus
 *
 * The evidence is that the entry starts after one that reads all its registers and sets one.
 */
int pp_check_formula_is_due(const struct pp_listed *entry, uint64_t registers, struct pp_error *err)
{
	const struct pp_flow_node *first = pp_flow_at(&entry->body->graph, entry->start);
	struct pp_dataflow data;

	if (!first || !first->fallen_into || first->jumped_to ||
	    !pp_decode_plain(entry, first - 1, &data) || data.reads != registers ||
	    !(data.sets & registers) || !pp_quirk_apply(entry->quirks, PP_LLVM_REUSED_SLOT))
		return 0;
	return refuse_overwritten(err);
}
