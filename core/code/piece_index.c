#include "code/piece_index.h"

#include <limits.h>
#include <sys/param.h>

#include "code/index.h"

static const struct pp_piece *piece_in(const struct pp_piece_index *index, uint32_t link)
{
	return link ? &index->blocks->pieces.items[link - 1] : NULL;
}

static struct pp_source_place place_of(const struct pp_piece *piece)
{
	return (struct pp_source_place){ piece->copy, piece->row->line };
}

/* A total order, in which line 0 counts as `unknown`, and a line's instances follow its own code.
 */
static int compare_places(const struct pp_piece_index *index, struct pp_source_place a,
			  struct pp_source_place b, int unknown)
{
	const struct pp_body_instance *copies = index->body->copies.items;
	uint32_t a_inner = 0, b_inner = 0;

	while (a.copy != b.copy) {
		struct pp_source_place *deeper = a.copy > b.copy ? &a : &b;

		*(deeper == &a ? &a_inner : &b_inner) = deeper->copy;
		*deeper = (struct pp_source_place){ copies[deeper->copy].outer,
						    copies[deeper->copy].call_line };
	}
	return PP_COMPARE(a.line ?: unknown, b.line ?: unknown) ?: PP_COMPARE(a_inner, b_inner);
}

static bool may_precede(const struct pp_piece_index *index, const struct pp_piece *piece,
			struct pp_source_place place)
{
	return piece && compare_places(index, place_of(piece), place, INT_MAX) < 0;
}

bool pp_piece_may_follow(const struct pp_piece_index *index, const struct pp_piece *piece,
			 struct pp_source_place place)
{
	return piece && compare_places(index, place_of(piece), place, 0) > 0;
}

static void fill_earliest(struct pp_piece_index *index)
{
	const struct pp_pieces *pieces = &index->blocks->pieces;

	for (uint32_t i = 0; i < pieces->count; i++)
		if (pp_is_fixed(&pieces->items[i]) || pieces->items[i].traits & PP_TRAIT_SELECT)
			index->earliest[index->leaves + i] = i + 1;
	for (size_t node = index->leaves; --node;) {
		uint32_t left = index->earliest[2 * node], right = index->earliest[2 * node + 1];

		index->earliest[node] = left && !may_precede(index, piece_in(index, right),
							     place_of(piece_in(index, left)))
						? left
						: right;
	}
}

uint32_t pp_next_earlier_piece(const struct pp_piece_index *index, uint32_t from,
			       struct pp_source_place place)
{
	size_t node = index->leaves + from;

	if (from >= index->blocks->pieces.count)
		return index->blocks->pieces.count;
	/* Over ever larger subtrees to the right, and then down the first that has one. */
	while (!may_precede(index, piece_in(index, index->earliest[node]), place)) {
		while (node % 2)
			node /= 2;
		if (!node++)
			return index->blocks->pieces.count;
	}
	while (node < index->leaves)
		node = 2 * node +
		       !may_precede(index, piece_in(index, index->earliest[2 * node]), place);
	return node - index->leaves;
}

const struct pp_piece *pp_latest_effect_before(const struct pp_piece_index *index,
					       const struct pp_piece *piece)
{
	return piece_in(index, index->latest_effects[piece - index->blocks->pieces.items]);
}

static void note_in_loop(struct pp_piece_index *index, const struct pp_piece *piece)
{
	const struct pp_block *items = index->blocks->items;
	uint32_t loop = items[piece->block].loop;

	index->facts[loop].has_call_or_loop |= piece->calls;
	if (piece->traits & PP_TRAIT_VECTOR)
		index->facts[loop].vector = piece;
	for (uint32_t outer = loop; outer; outer = items[outer].outer_loop) {
		index->facts[outer].loop_end = piece + 1 - index->blocks->pieces.items;
		index->facts[outer].has_call_or_loop |= outer != loop;
	}
}

static int survey_pieces(struct pp_piece_index *index, struct pp_error *err)
{
	const struct pp_pieces *pieces = &index->blocks->pieces;
	uint32_t latest = 0;

	index->first_looped = pieces->count;
	for (uint32_t i = 0; i < pieces->count; i++) {
		const struct pp_piece *piece = &pieces->items[i];

		if (index->blocks->items[piece->block].loop) {
			index->first_looped = MIN(index->first_looped, i);
			note_in_loop(index, piece);
		}
		index->latest_effects[i] = latest;
		if (!piece->calls && !(piece->traits & PP_TRAIT_STORE))
			continue;
		if (!pp_piece_may_follow(index, piece_in(index, latest), place_of(piece)))
			latest = i + 1;
		if (!piece->row->line && pp_vec_push(&index->lineless, i, err))
			return -1;
	}
	return 0;
}

static uint32_t leader_of(const struct pp_piece_index *index, uint32_t block)
{
	const struct pp_blocks *blocks = index->blocks;

	for (uint32_t at = block; at && pp_post_dominates(blocks, block, at);) {
		at = blocks->items[at].dominator.parent;
		if (pp_run_together(blocks, at, block))
			return index->facts[at].leader;
	}
	return block;
}

static void survey_blocks(struct pp_piece_index *index)
{
	const struct pp_blocks *blocks = index->blocks;
	struct pp_block_facts *facts = index->facts;

	for (uint32_t i = 1; i < blocks->count; i++) {
		const struct pp_block *block = &blocks->items[i];
		const struct pp_piece *last = block->end_piece > block->first_piece
						      ? piece_in(index, block->end_piece)
						      : NULL;
		const struct pp_piece *above = facts[block->dominator.parent].latest_branch;

		facts[i].leader = leader_of(index, i);
		facts[i].latest_branch =
			last && last->branches && !pp_piece_may_follow(index, above, place_of(last))
				? last
				: above;
		facts[i].last_dominated = facts[block->loop].last_dominated = i;
		if (facts[i].has_call_or_loop)
			facts[i].vector = NULL;
	}
	for (size_t i = blocks->count; --i;) {
		struct pp_block_facts *parent = &facts[blocks->items[i].dominator.parent];

		parent->last_dominated = MAX(parent->last_dominated, facts[i].last_dominated);
	}
}

static uint64_t copy_of(const struct pp_piece *piece)
{
	return piece->copy;
}

static uint64_t line_of(const struct pp_piece *piece)
{
	return (uint64_t)((int64_t)piece->row->line - INT_MIN);
}

static uint64_t address_of(const struct pp_piece *piece)
{
	return piece->address;
}

/* NULL when out of memory. */
static uint32_t *sorted_by(const struct pp_pieces *pieces, uint64_t (*key)(const struct pp_piece *))
{
	PP_AUTO_FREE struct pp_keyed *keyed = calloc(pieces->count + 1, sizeof(*keyed));
	PP_AUTO_FREE uint32_t *order = calloc(pieces->count + 1, sizeof(*order));
	struct pp_error ignored;

	if (!keyed || !order)
		return NULL;
	for (size_t i = 0; i < pieces->count; i++)
		keyed[i] = (struct pp_keyed){ key(&pieces->items[i]), i };
	if (pp_sort_keyed(keyed, pieces->count, &ignored))
		return NULL;
	for (size_t i = 0; i < pieces->count; i++)
		order[i] = keyed[i].rest;
	return PP_TAKE(order);
}

static int fill(struct pp_piece_index *index, struct pp_error *err)
{
	const struct pp_pieces *pieces = &index->blocks->pieces;

	for (index->leaves = 1; index->leaves < pieces->count;)
		index->leaves *= 2;
	index->by_copy = sorted_by(pieces, copy_of);
	index->by_line = sorted_by(pieces, line_of);
	index->by_address = sorted_by(pieces, address_of);
	index->facts = calloc(index->blocks->count, sizeof(*index->facts));
	index->earliest = calloc(2 * index->leaves, sizeof(*index->earliest));
	index->latest_effects = calloc(pieces->count + 1, sizeof(*index->latest_effects));
	index->instances = calloc(index->body->copies.count, sizeof(*index->instances));
	index->bytes = (4 * pieces->count + 2 * index->leaves) * sizeof(uint32_t) +
		       index->blocks->count * sizeof(*index->facts) +
		       index->body->copies.count * sizeof(*index->instances);
	if (!index->by_copy || !index->by_line || !index->by_address || !index->facts ||
	    !index->earliest || !index->latest_effects || !index->instances)
		return pp_fail_no_memory(err);
	if (survey_pieces(index, err))
		return -1;
	survey_blocks(index);
	fill_earliest(index);
	return 0;
}

int pp_piece_index_of(const struct pp_body *body, const struct pp_blocks *blocks,
		      struct pp_piece_index **out, struct pp_error *err)
{
	if (!body->index->pieces) {
		struct pp_piece_index *index = malloc(sizeof(*index));

		if (!index)
			return pp_fail_no_memory(err);
		*index = (struct pp_piece_index){ .body = body, .blocks = blocks };
		if (fill(index, err)) {
			pp_piece_index_free(index);
			return -1;
		}
		body->index->pieces = index;
	}
	*out = body->index->pieces;
	return 0;
}

void pp_piece_index_free(struct pp_piece_index *index)
{
	if (!index)
		return;
	for (size_t i = 0; index->instances && i < index->body->copies.count; i++) {
		pp_vec_fini(&index->instances[i].fixed);
		pp_vec_fini(&index->instances[i].effects);
	}
	free(index->by_copy);
	free(index->by_line);
	free(index->by_address);
	free(index->facts);
	pp_vec_fini(&index->lineless);
	free(index->earliest);
	free(index->latest_effects);
	free(index->instances);
	free(index);
}

const struct pp_piece *pp_piece_holding(const struct pp_piece_index *index, uint64_t address)
{
	const struct pp_pieces *pieces = &index->blocks->pieces;
	size_t after = PP_COUNT_LEADING(i, pieces->count,
					pieces->items[index->by_address[i]].address <= address);
	/* Of the pieces at one address, only the last has instructions. */
	const struct pp_piece *piece = after ? &pieces->items[index->by_address[after - 1]] : NULL;

	return piece && piece->last && address <= piece->last->address ? piece : NULL;
}

const struct pp_piece *pp_piece_of_view(const struct pp_piece_index *index, uint64_t address,
					uint32_t view)
{
	const struct pp_pieces *pieces = &index->blocks->pieces;
	const uint32_t *order = index->by_address;

	for (size_t at =
		     PP_COUNT_LEADING(i, pieces->count, pieces->items[order[i]].address < address);
	     at < pieces->count && pieces->items[order[at]].address == address; at++)
		if (pieces->items[order[at]].row->view == view)
			return &pieces->items[order[at]];
	return NULL;
}

struct pp_line_rows pp_pieces_of_lines(const struct pp_piece_index *index, int first, int last)
{
	const struct pp_pieces *pieces = &index->blocks->pieces;
	const uint32_t *order = index->by_line;
	size_t start =
		PP_COUNT_LEADING(i, pieces->count, pieces->items[order[i]].row->line < first);
	size_t end = PP_COUNT_LEADING(i, pieces->count, pieces->items[order[i]].row->line <= last);

	return (struct pp_line_rows){ order + start, end > start ? end - start : 0 };
}

/* The place as `copy` sees it, if that holds it; else one in an instance before `copy`. */
static struct pp_source_place lift(const struct pp_piece_index *index, struct pp_source_place place,
				   uint32_t copy)
{
	const struct pp_body_instance *copies = index->body->copies.items;

	while (place.copy > copy)
		place = (struct pp_source_place){ copies[place.copy].outer,
						  copies[place.copy].call_line };
	return place;
}

struct pp_line_rows pp_pieces_within(const struct pp_piece_index *index, uint32_t copy)
{
	const struct pp_pieces *pieces = &index->blocks->pieces;
	size_t start =
		PP_COUNT_LEADING(i, pieces->count, pieces->items[index->by_copy[i]].copy < copy);
	const uint32_t *rest = index->by_copy + start;

	return (struct pp_line_rows){
		rest,
		PP_COUNT_LEADING(i, pieces->count - start,
				 lift(index, place_of(&pieces->items[rest[i]]), copy).copy == copy)
	};
}

static int compare_fixed(const void *left, const void *right)
{
	const struct pp_fixed_piece *a = left, *b = right;

	return PP_COMPARE(a->line, b->line) ?: PP_COMPARE(a->piece, b->piece);
}

static int compare_effects(const void *left, const void *right)
{
	const struct pp_effect *a = left, *b = right;

	return PP_COMPARE(a->company, b->company) ?: PP_COMPARE(a->line, b->line) ?: PP_COMPARE(a->piece, b->piece);
}

static int list_instance(const struct pp_piece_index *index, uint32_t copy, const char *file,
			 struct pp_instance_pieces *out, struct pp_error *err)
{
	struct pp_line_rows within = pp_pieces_within(index, copy);

	PP_EACH(at, &within) {
		const struct pp_piece *piece = &index->blocks->pieces.items[*at];
		int line = lift(index, place_of(piece), copy).line;
		struct pp_effect effect = { 2 * index->facts[piece->block].leader + piece->calls,
					    line, *at };
		bool is_own = piece->copy == copy;

		if (line <= 0 || line == INT_MAX ||
		    (is_own && !pp_same_file(piece->row->file, file)))
			continue;
		if (pp_is_fixed(piece) &&
		    pp_vec_push(&out->fixed, ((struct pp_fixed_piece){ line, *at }), err))
			return -1;
		if (is_own && (pp_is_fixed(piece) || piece->traits & PP_TRAIT_STORE) &&
		    pp_vec_push(&out->effects, effect, err))
			return -1;
	}
	pp_vec_sort(&out->fixed, compare_fixed);
	pp_vec_sort(&out->effects, compare_effects);
	return 0;
}

static size_t bytes_of(const struct pp_instance_pieces *instance)
{
	return instance->fixed.capacity * sizeof(*instance->fixed.items) +
	       instance->effects.capacity * sizeof(*instance->effects.items);
}

int pp_instance_pieces(struct pp_piece_index *index, uint32_t copy, const char *file,
		       const struct pp_instance_pieces **out, struct pp_error *err)
{
	struct pp_instance_pieces *instance = &index->instances[copy];
	size_t before = bytes_of(instance);

	*out = instance;
	if (pp_same_file(instance->file, file))
		return 0;
	instance->file = NULL;
	instance->fixed.count = instance->effects.count = 0;
	if (list_instance(index, copy, file, instance, err))
		return -1;
	instance->file = file;
	index->bytes += bytes_of(instance) - before;
	return 0;
}

int pp_function_jumps_into(struct pp_function *function, uint64_t address, struct pp_addresses *out,
			   struct pp_error *err)
{
	const struct pp_blocks *blocks;
	const struct pp_body *body;
	struct pp_piece_index *index;

	if (pp_function_body(function, &body, err) || pp_function_blocks(function, &blocks, err) ||
	    pp_piece_index_of(body, blocks, &index, err))
		return -1;

	const struct pp_piece *piece = pp_piece_holding(index, address);
	const struct pp_block *block = piece ? &blocks->items[piece->block] : NULL;

	if (!block || block->first->address != address || !block->first->fallen_into)
		return 0;
	PP_EACH(source, &block->predecessors) {
		const struct pp_flow_node *last = blocks->items[*source].last;

		if (*source && last + 1 != block->first && pp_vec_push(out, last->address, err))
			return -1;
	}
	return 0;
}
