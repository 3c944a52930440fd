#include "code/traffic.h"

static uint32_t multiply(uint32_t a, uint32_t b)
{
	return (uint64_t)a * b % PP_TRAFFIC_PRIME;
}

uint32_t pp_traffic_share(uint32_t some, uint32_t part, uint32_t whole)
{
	if (some == whole || part == whole)
		return some == whole ? part : some;

	uint32_t result = multiply(some, part);

	/* By Fermat's little theorem, this power of `whole` is its inverse. */
	for (uint32_t exponent = PP_TRAFFIC_PRIME - 2; exponent; exponent /= 2) {
		if (exponent & 1)
			result = multiply(result, whole);
		whole = multiply(whole, whole);
	}
	return result;
}

static uint32_t next_count(uint64_t *state)
{
	*state = *state * 6364136223846793005 + 1442695040888963407;
	return 1 + (*state >> 33) % (PP_TRAFFIC_PRIME - 1);
}

static bool may_leave(const struct pp_body *body, const struct pp_block *block)
{
	const struct pp_step *step = &block->last->step;

	return !block->successors.count || (step->flow == PP_FLOW_RETURN && !step->is_trap) ||
	       (step->flow == PP_FLOW_JUMP && !pp_flow_at(&body->graph, step->target));
}

int pp_traffic_init(const struct pp_body *body, const struct pp_blocks *blocks,
		    struct pp_traffic *out, struct pp_error *err)
{
	PP_AUTO_FREE uint32_t *entering = calloc(blocks->count, sizeof(*entering));
	/* One edge into each block, from an earlier one, takes what the others leave. */
	PP_AUTO_FREE uint32_t **balancing = calloc(blocks->count, sizeof(*balancing));
	uint64_t state = 1;

	out->through = calloc(blocks->count, sizeof(*out->through));
	out->out = calloc(blocks->count, sizeof(*out->out));
	out->along = calloc(2 * blocks->edge_count + 1, sizeof(*out->along));
	if (!entering || !balancing || !out->through || !out->out || !out->along)
		return pp_fail_no_memory(err);
	for (uint32_t block = 0; block < blocks->count; block++) {
		if (block && may_leave(body, &blocks->items[block]))
			out->out[block] = next_count(&state);
		PP_EACH(next, &blocks->items[block].successors) {
			uint32_t *count = &out->along[next - blocks->edges];

			if (*next > block && !balancing[*next]) {
				balancing[*next] = count;
				continue;
			}
			*count = next_count(&state);
			entering[*next] = pp_traffic_add(entering[*next], *count);
		}
	}
	for (uint32_t block = blocks->count; block-- > 0;) {
		out->through[block] = out->out[block];
		PP_EACH(next, &blocks->items[block].successors)
			out->through[block] = pp_traffic_add(out->through[block],
							     out->along[next - blocks->edges]);
		if (balancing[block])
			*balancing[block] = pp_traffic_add(out->through[block],
							   PP_TRAFFIC_PRIME - entering[block]);
	}
	return 0;
}

uint32_t pp_traffic_at(const struct pp_blocks *blocks, const struct pp_traffic *traffic,
		       const struct pp_addresses *addresses)
{
	uint32_t sum = 0;

	for (size_t index = 1; index < blocks->count; index++)
		for (size_t left = pp_addresses_in(&blocks->items[index], addresses); left; left--)
			sum = pp_traffic_add(sum, traffic->through[index]);
	return sum;
}

void pp_traffic_fini(struct pp_traffic *traffic)
{
	free(traffic->through);
	free(traffic->out);
	free(traffic->along);
	*traffic = (struct pp_traffic){ 0 };
}
