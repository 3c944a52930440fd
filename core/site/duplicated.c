/*
 * LLVM records no entry for an inlined instance, nor does GCC where it writes no statement markers.
 * Its lowest address then stands in. Once the caller's loop is unrolled or a path is duplicated,
 * one DIE covers several runs, and that address starts only one of them.
 */
#include "code/blocks.h"
#include "site/counts.h"

struct instance {
	const struct pp_body *body;
	const struct pp_blocks *blocks;
	size_t copy;
	const struct pp_piece *start;
};

static bool is_inside(const struct instance *instance, const struct pp_piece *piece)
{
	size_t copy = piece->copy;

	while (copy > instance->copy)
		copy = instance->body->copies.items[copy].outer;
	return copy == instance->copy;
}

/* A compiler moves other instructions to where the source would not run them. */
static bool has_effect(const struct pp_piece *piece)
{
	return piece->calls || piece->branches || (piece->traits & PP_TRAIT_STORE);
}

/* Gives whether the caller decided last at the block's end. `is_found` is as in is_bypassed. */
static bool pass_block(const struct instance *instance, uint32_t index, bool is_outside,
		       bool *is_found)
{
	const struct pp_blocks *blocks = instance->blocks;

	for (uint32_t i = blocks->items[index].first_piece; i < blocks->items[index].end_piece;
	     i++) {
		const struct pp_piece *piece = &blocks->pieces.items[i];

		if (!is_inside(instance, piece)) {
			is_outside |= piece->branches && piece->row && piece->row->line;
		} else if (piece == instance->start) {
			is_outside = false;
		} else if (is_outside && has_effect(piece)) {
			*is_found |= !pp_run_together(blocks, instance->start->block, index);
			is_outside = false;
		}
	}
	return is_outside;
}

/* Whether the caller can reach an effect of the instance without passing the start. */
static int is_bypassed(const struct instance *instance, bool *out, struct pp_error *err)
{
	const struct pp_blocks *blocks = instance->blocks;
	PP_AUTO_FREE bool *is_outside = calloc(blocks->count, sizeof(*is_outside));
	PP_AUTO_VEC PP_VEC(indexes, uint32_t) pending = { 0 };

	if (!is_outside)
		return pp_fail_no_memory(err);
	for (uint32_t i = 1; i < blocks->count; i++) {
		is_outside[i] =
			blocks->items[i].first->address == instance->body->copies.items->entry;
		if (pp_vec_push(&pending, i, err))
			return -1;
	}
	while (pending.count && !*out) {
		uint32_t index = pending.items[--pending.count];

		if (!pass_block(instance, index, is_outside[index], out))
			continue;
		PP_EACH(next, &blocks->items[index].successors) {
			if (!is_outside[*next] && pp_vec_push(&pending, *next, err))
				return -1;
			is_outside[*next] = true;
		}
	}
	return 0;
}

/* Whether the first effect, which every run has once, is in the code twice. */
static bool is_repeated(const struct instance *instance)
{
	const struct pp_pieces *pieces = &instance->blocks->pieces;
	const struct pp_piece *end = pieces->items + pieces->count, *first = instance->start;
	bool is_parted = false;

	while (first < end && !(is_inside(instance, first) && has_effect(first)))
		first++;
	if (first == end || first->block != instance->start->block || first->branches ||
	    !first->row || !first->row->line)
		return false;
	for (const struct pp_piece *piece = first + 1; piece < end; piece++) {
		/* One assignment may take several stores, but makes no call between them. */
		is_parted |= piece[-1].calls;
		if (is_parted && piece->copy == first->copy && piece->row &&
		    pp_same_position(piece->row, first->row) && piece->calls == first->calls &&
		    (first->calls ? piece->last->step.target == first->last->step.target
				  : piece->traits & PP_TRAIT_STORE))
			return true;
	}
	return false;
}

static bool lacks_entry(const struct pp_function *function, struct pp_site *site)
{
	return function->producer.compiler == PP_COMPILER_LLVM ||
	       (function->producer.compiler == PP_COMPILER_GCC &&
		!dwarf_hasattr(&site->instance.die, DW_AT_entry_pc));
}

int pp_caution_duplicated_instance(struct pp_locator *locator, struct pp_site *site)
{
	PP_AUTO_SEARCHED struct pp_searched searched = { 0 };
	struct instance instance = { 0 };

	if (pp_locator_search(locator, &site->instance.function, &searched))
		return -1;
	if (searched.function->is_unoptimized || !lacks_entry(searched.function, site))
		return 0;
	if (pp_function_body(searched.function, &instance.body, locator->err))
		return -1;
	if (instance.body->has_markers)
		return 0;
	if (pp_function_blocks(searched.function, &instance.blocks, locator->err))
		return -1;
	PP_EACH(copy, &instance.body->copies)
		if (pp_same_die(&copy->die, &site->instance.die))
			instance.copy = copy - instance.body->copies.items;
	PP_EACH(piece, &instance.blocks->pieces)
		if (piece->last && piece->address <= site->moment.pc &&
		    site->moment.pc <= piece->last->address)
			instance.start = piece;
	if (!instance.copy || !instance.start || !is_inside(&instance, instance.start))
		return 0;

	bool is_found = is_repeated(&instance);

	if (!is_found && is_bypassed(&instance, &is_found, locator->err))
		return -1;
	if (!is_found)
		return 0;
	return pp_report_caution(
		locator->report, PP_CAUTION_INEXACT_COUNT, site->address, locator->err,
		"the inlined '%s' was duplicated or moved in its caller, and DWARF gives "
		"it one start: some calls may miss the probe",
		site->function ?: "function");
}
