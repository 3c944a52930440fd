/* Whether an instruction can run twice in one call. */
#ifndef PP_CODE_CYCLE_H
#define PP_CODE_CYCLE_H

#include "code/flow.h"

/* A cheap test that a cycle through `address` needs: some jump leads back to it or before it. */
bool pp_flow_jumps_back(const struct pp_flow_graph *graph, uint64_t address);

/*
 * 1 if a path leads from the instruction at `address` back to it, 0 if none, -1 on failure. With
 * `within`, the path may pass only those calls and conditional branches that it holds.
 */
int pp_flow_is_on_cycle(const struct pp_flow_graph *graph, uint64_t address,
			const struct pp_flow_graph *within, struct pp_error *err);

#endif
