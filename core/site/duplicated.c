/*
 * LLVM records no entry for an inlined instance, nor does GCC where it writes no statement markers.
 * Its lowest address then stands in. Once the caller's loop is unrolled or a path is duplicated,
 * one DIE covers several runs, and that address starts only one of them.
 */
#include "code/piece_index.h"
#include "site/counts.h"

struct instance {
	const struct pp_body *body;
	const struct pp_blocks *blocks;
	size_t copy;
	struct pp_line_rows pieces; /* its own, and those of what it inlines */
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

/* A search backward for a path on which the caller decided last. */
struct search {
	const struct instance *instance;
	bool *is_seen; /* for each block */
	struct pp_indexes pending;
};

static void search_fini(struct search *search)
{
	free(search->is_seen);
	pp_vec_fini(&search->pending);
}

/* Goes back from before `end`. 1 if it finds such a path, 0 if not or not yet, -1 on failure. */
static int search_block(struct search *search, uint32_t index, uint32_t end, struct pp_error *err)
{
	const struct instance *instance = search->instance;
	const struct pp_block *block = &instance->blocks->items[index];

	while (end-- > block->first_piece) {
		const struct pp_piece *piece = &instance->blocks->pieces.items[end];

		if (is_inside(instance, piece) ? piece == instance->start || has_effect(piece)
					       : piece->branches && piece->row->line)
			return !is_inside(instance, piece);
	}
	if (block->first->address == instance->body->copies.items->entry)
		return 1;
	PP_EACH(source, &block->predecessors) {
		if (*source && !search->is_seen[*source] &&
		    pp_vec_push(&search->pending, *source, err))
			return -1;
		search->is_seen[*source] = true;
	}
	return 0;
}

/* 1 if the caller can reach an effect of the instance without passing the start, 0 if not, or -1.
 */
static int is_bypassed(const struct instance *instance, struct pp_error *err)
{
	const struct pp_blocks *blocks = instance->blocks;
	PP_CLEANUP(search_fini)
	struct search search = { instance, calloc(blocks->count, sizeof(bool)), { 0 } };
	int found = search.is_seen ? 0 : pp_fail_no_memory(err);

	PP_EACH(index, &instance->pieces) {
		const struct pp_piece *piece = &blocks->pieces.items[*index];

		if (!found && piece != instance->start && has_effect(piece) &&
		    !pp_run_together(blocks, instance->start->block, piece->block))
			found = search_block(&search, piece->block, *index, err);
	}
	while (!found && search.pending.count) {
		uint32_t block = search.pending.items[--search.pending.count];

		found = search_block(&search, block, blocks->items[block].end_piece, err);
	}
	return found;
}

/* Whether the first effect, which every run has once, is in the code twice. */
static bool is_repeated(const struct instance *instance)
{
	const struct pp_piece *all = instance->blocks->pieces.items, *first = NULL, *last = NULL;

	PP_EACH(index, &instance->pieces)
		if (&all[*index] >= instance->start && has_effect(&all[*index]) &&
		    (!first || &all[*index] < first))
			first = &all[*index];
	if (!first || first->block != instance->start->block || first->branches ||
	    !first->row->line)
		return false;
	PP_EACH(index, &instance->pieces) {
		const struct pp_piece *piece = &all[*index];

		if (piece->copy == first->copy && pp_same_position(piece->row, first->row) &&
		    piece->calls == first->calls &&
		    (first->calls ? piece->last->step.target == first->last->step.target
				  : piece->traits & PP_TRAIT_STORE))
			last = piece;
	}
	/* One assignment may take several stores, but makes no call between them. */
	for (const struct pp_piece *piece = first; last && piece < last; piece++)
		if (piece->calls)
			return true;
	return false;
}

static bool only_computes(const struct instance *instance)
{
	PP_EACH(index, &instance->pieces)
		if (has_effect(&instance->blocks->pieces.items[*index]))
			return false;
	return true;
}

static bool lacks_entry(const struct pp_function *function, struct pp_site *site)
{
	return function->producer.compiler == PP_COMPILER_LLVM ||
	       (function->producer.compiler == PP_COMPILER_GCC &&
		!dwarf_hasattr(&site->instance.die, DW_AT_GNU_entry_view));
}

int pp_caution_duplicated_instance(struct pp_locator *locator, struct pp_site *site)
{
	PP_AUTO_SEARCHED struct pp_searched searched = { 0 };
	struct instance instance = { 0 };
	struct pp_piece_index *index;

	if (pp_locator_search(locator, &site->instance.function, &searched))
		return -1;
	if (searched.function->is_unoptimized || !lacks_entry(searched.function, site))
		return 0;
	if (pp_function_body(searched.function, &instance.body, locator->err))
		return -1;
	if (instance.body->has_markers)
		return 0;
	if (pp_function_blocks(searched.function, &instance.blocks, locator->err) ||
	    pp_piece_index_of(instance.body, instance.blocks, &index, locator->err))
		return -1;

	const struct pp_body_instance *copy =
		pp_body_instance_of(instance.body, &site->instance.die);

	instance.copy = copy ? copy - instance.body->copies.items : 0;
	instance.pieces = pp_pieces_within(index, instance.copy);
	instance.start = pp_piece_holding(index, site->moment.pc);
	if (!instance.copy || !instance.start || !is_inside(&instance, instance.start))
		return 0;

	if (only_computes(&instance))
		return pp_report_caution(
			locator->report, PP_CAUTION_INEXACT_COUNT, site->address, locator->err,
			"the inlined '%s' has no call, branch or store to hold it in place: the "
			"probe may not fire once for each call",
			site->function ?: "function");

	int found = is_repeated(&instance) ? 1 : is_bypassed(&instance, locator->err);

	if (found <= 0)
		return found;
	return pp_report_caution(
		locator->report, PP_CAUTION_INEXACT_COUNT, site->address, locator->err,
		"the inlined '%s' was duplicated or moved in its caller, and DWARF gives "
		"it one start: some calls may miss the probe",
		site->function ?: "function");
}
