#include "site/same_call.h"

#include "code/body.h"
#include "code/piece_index.h"

/* Whose value may be saved, a bit for each. */
enum {
	THIS_CALL = 1,
	OTHER_CALL = 2,
};

/* What happens at a piece, in this order; a bit for each. */
enum {
	ENDS_CALL = 1,
	SAVES = 2,
	SHOWS = 4,
};

struct flow {
	const struct pp_body *body;
	const struct pp_blocks *blocks;
	struct pp_piece_index *index;
	struct pp_body_instance *instance;
	uint8_t *events;  /* for each piece */
	uint8_t *states;  /* at the end of each block */
	bool *loop_saves; /* for each loop's head */
};

static void flow_fini(struct flow *flow)
{
	free(flow->events);
	free(flow->states);
	free(flow->loop_saves);
}

/* Markers keep the source's order. Without them, only calls and branches do. */
static bool is_between_calls(const struct flow *flow, const struct pp_piece *piece)
{
	if (flow->body->has_markers)
		return piece->is_marker &&
		       (!pp_body_is_within(flow->body, piece->row, flow->instance) ||
			pp_same_position(piece->row, &flow->instance->declared));
	return (piece->calls || piece->branches) &&
	       dwarf_haspc(&flow->instance->die, piece->last->address) <= 0;
}

static const struct pp_piece *piece_at(const struct pp_piece_index *index,
				       const struct pp_moment *moment)
{
	return index->body->has_markers && moment->view != PP_LAST_VIEW
		       ? pp_piece_of_view(index, moment->pc, moment->view)
		       : pp_piece_holding(index, moment->pc);
}

static bool mark(struct flow *flow, const struct pp_moment *moment, uint8_t event)
{
	const struct pp_piece *piece = piece_at(flow->index, moment);

	if (!piece)
		return false;
	flow->events[piece - flow->blocks->pieces.items] |= event;
	for (uint32_t loop = flow->blocks->items[piece->block].loop; loop && event == SAVES;
	     loop = flow->blocks->items[loop].outer_loop)
		flow->loop_saves[loop] = true;
	return true;
}

/* Probes at one address run in the order of their lines, though one call may end there. */
static bool runs_out_of_turn(const struct pp_saving_lines *lines, int line,
			     const struct pp_moment *moment)
{
	PP_EACH(other, lines)
		if (other->saves && other->moment.pc == moment->pc && other->line < line &&
		    other->moment.view > moment->view)
			return true;
	return false;
}

static uint8_t after_call(uint8_t state)
{
	return state ? OTHER_CALL : 0;
}

/* Other blocks that nothing leads to, such as handlers, may follow anything. */
static bool is_entry(const struct flow *flow, uint32_t index)
{
	return flow->blocks->items[index].first->address == flow->body->copies.items->entry;
}

/* Without markers, a branch of the instance may also close the loop around it. */
static uint8_t state_before(const struct flow *flow, uint32_t index)
{
	bool may_start_anew = !flow->body->has_markers && flow->loop_saves[index];
	uint8_t state = 0;

	PP_EACH(source, &flow->blocks->items[index].predecessors)
		if (!*source)
			state |= is_entry(flow, index) ? 0 : OTHER_CALL;
		else if (*source >= index && may_start_anew)
			state |= after_call(flow->states[*source]);
		else
			state |= flow->states[*source];
	return state;
}

static bool shows_other_call(struct flow *flow)
{
	for (bool has_changed = true; has_changed;) {
		has_changed = false;
		for (uint32_t index = 1; index < flow->blocks->count; index++) {
			const struct pp_block *block = &flow->blocks->items[index];
			uint8_t state = state_before(flow, index);

			for (uint32_t i = block->first_piece; i < block->end_piece; i++) {
				state = flow->events[i] & ENDS_CALL ? after_call(state) : state;
				state = flow->events[i] & SAVES ? THIS_CALL : state;
				if ((flow->events[i] & SHOWS) && (state & OTHER_CALL))
					return true;
			}
			has_changed |= state & ~flow->states[index];
			flow->states[index] |= state;
		}
	}
	return false;
}

int pp_is_saved_in_same_call(struct pp_image *image, struct pp_site *site,
			     const struct pp_saving_lines *lines, struct pp_error *err)
{
	PP_AUTO_FUNCTION struct pp_function *function = NULL;
	PP_CLEANUP(flow_fini) struct flow flow = { .instance = NULL };

	if (pp_function_of_die(image, &site->instance.function, &function, err) ||
	    pp_function_body(function, &flow.body, err) ||
	    pp_function_blocks(function, &flow.blocks, err) ||
	    pp_piece_index_of(flow.body, flow.blocks, &flow.index, err))
		return -1;
	flow.events = calloc(flow.blocks->pieces.count + 1, 1);
	flow.states = calloc(flow.blocks->count, 1);
	flow.loop_saves = calloc(flow.blocks->count, sizeof(*flow.loop_saves));
	if (!flow.events || !flow.states || !flow.loop_saves)
		return pp_fail_no_memory(err);
	PP_EACH(copy, &flow.body->copies)
		if (pp_same_die(&copy->die, &site->instance.die))
			flow.instance = copy;
	if (!flow.instance || runs_out_of_turn(lines, site->line, &site->moment) ||
	    !mark(&flow, &site->moment, SHOWS))
		return 0;
	PP_EACH(piece, &flow.blocks->pieces)
		if (is_between_calls(&flow, piece))
			flow.events[piece - flow.blocks->pieces.items] |= ENDS_CALL;
	PP_EACH(line, lines)
		if (runs_out_of_turn(lines, line->line, &line->moment) ||
		    !mark(&flow, &line->moment, line->saves ? SAVES : ENDS_CALL))
			return 0;
	return !shows_other_call(&flow);
}

static bool share_loop(const struct pp_blocks *blocks, uint32_t a, uint32_t b)
{
	for (uint32_t loop = blocks->items[a].loop; loop; loop = blocks->items[loop].outer_loop)
		if (pp_loop_holds(blocks, loop, b))
			return true;
	return false;
}

int pp_is_out_of_order(struct pp_image *image, const struct pp_site *site,
		       const struct pp_site *saving, struct pp_error *err)
{
	const struct pp_site *earlier = site->line < saving->line ? site : saving,
			     *later = earlier == site ? saving : site;
	PP_AUTO_FUNCTION struct pp_function *function = NULL;
	Dwarf_Die die = site->instance.function;
	const struct pp_blocks *blocks;
	const struct pp_body *body;
	struct pp_piece_index *index;

	if (pp_function_of_die(image, &die, &function, err) ||
	    pp_function_body(function, &body, err) || pp_function_blocks(function, &blocks, err) ||
	    pp_piece_index_of(body, blocks, &index, err))
		return -1;

	const struct pp_piece *first = piece_at(index, &earlier->moment),
			      *second = piece_at(index, &later->moment);

	if (!first || !second)
		return 0;
	if (earlier == site && !share_loop(blocks, first->block, second->block))
		return 1;
	return first->block == second->block ? later->address < earlier->address
					     : pp_dominates(blocks, second->block, first->block);
}
