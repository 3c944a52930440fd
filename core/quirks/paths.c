#include "quirks/paths.h"

struct visit {
	const struct pp_flow_node *node; /* NULL outside the function */
	bool flag;
};

PP_VEC(visits, struct visit);

static enum pp_verdict pass(const struct pp_path_search *search, struct visit *at,
			    const struct pp_row *after)
{
	const struct pp_body *body = search->body;
	enum pp_verdict verdict = PP_GO_ON;

	for (const struct pp_row *row = after ? after + 1
					      : pp_body_row_from(body, at->node->address);
	     !verdict && row < pp_body_rows_end(body) && row->address == at->node->address; row++)
		if (row->is_statement && search->at_statement)
			verdict = search->at_statement(search->context, row, &at->flag);
	return verdict || !search->at_instruction
		       ? verdict
		       : search->at_instruction(search->context, at->node);
}

static int push_successors(const struct pp_flow_graph *graph, struct visit at,
			   struct visits *pending, struct pp_error *err)
{
	const struct pp_step *step = &at.node->step;
	struct visit next = { pp_flow_at(graph, at.node->address + step->length), at.flag };
	struct visit taken = { step->flow == PP_FLOW_JUMP ? pp_flow_at(graph, step->target) : NULL,
			       at.flag };
	bool branches = step->flow != PP_FLOW_NEXT && step->flow != PP_FLOW_CALL;

	if (branches && pp_vec_push(pending, taken, err))
		return -1;
	return !branches || step->conditional ? pp_vec_push(pending, next, err) : 0;
}

int pp_search_paths(struct pp_path_search *search, uint64_t address, const struct pp_row *after,
		    struct pp_error *err)
{
	const struct pp_flow_graph *graph = &search->body->graph;
	/* For each instruction, a bit for each value of the flag with which it has been reached. */
	PP_AUTO_FREE uint8_t *seen = calloc(graph->count + 1, 1);
	PP_AUTO_VEC struct visits pending = { 0 };

	search->some_found = false;
	if (!seen)
		return pp_fail_no_memory(err);
	if (pp_vec_push(&pending, ((struct visit){ pp_flow_at(graph, address), false }), err))
		return -1;
	for (; pending.count && !search->some_found; after = NULL) {
		struct visit at = pending.items[--pending.count];

		if (at.node && seen[at.node - graph->items] & 1 << at.flag)
			continue;
		if (at.node && !after)
			seen[at.node - graph->items] |= 1 << at.flag;

		enum pp_verdict verdict = at.node ? pass(search, &at, after) : PP_MISSED;

		search->some_found |= verdict == PP_FOUND;
		if (!verdict && push_successors(graph, at, &pending, err))
			return -1;
	}
	return 0;
}

struct journey {
	uint64_t to, start, end;
};

static enum pp_verdict arrive(const void *context, const struct pp_flow_node *node)
{
	const struct journey *journey = context;

	if (node->address == journey->to)
		return PP_FOUND;
	return node->address >= journey->start && node->address < journey->end ? PP_GO_ON
									       : PP_MISSED;
}

int pp_has_path(const struct pp_body *body, uint64_t from, uint64_t to, uint64_t start,
		uint64_t end, struct pp_error *err)
{
	struct pp_path_search search = { body, .at_instruction = arrive,
					 .context = &(struct journey){ to, start, end } };

	return pp_search_paths(&search, from, NULL, err) ? -1 : search.some_found;
}
