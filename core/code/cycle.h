/* Whether an instruction can run twice in one call. */
#ifndef PP_CODE_CYCLE_H
#define PP_CODE_CYCLE_H

#include "code/flow.h"

/* A cheap test that a cycle through `address` needs: some jump leads back to it or before it. */
bool pp_flow_jumps_back(const struct pp_flow_graph *graph, uint64_t address);

/* Which instructions a path may pass. */
struct pp_flow_filter {
	bool (*may_pass)(const struct pp_flow_node *node, const void *context);
	const void *context;
};

/* A filter for the calls and conditional branches that another graph holds, and all else. */
bool pp_flow_is_decided_by(const struct pp_flow_node *node, const void *graph);

/*
 * 1 if a path leads from the instruction at `address` back to it, 0 if none, -1 on failure.
 * `filter` may be NULL.
 */
int pp_flow_is_on_cycle(const struct pp_flow_graph *graph, uint64_t address,
			const struct pp_flow_filter *filter, struct pp_error *err);

#endif
