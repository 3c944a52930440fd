/* How control flows through one function's instructions. */
#ifndef PP_CODE_FLOW_H
#define PP_CODE_FLOW_H

#include "arch/dataflow.h"
#include "dwarf/dwarf.h"
#include "image/image.h"

struct pp_flow_node {
	uint64_t address;
	struct pp_step step;
	bool jumped_to;
	bool fallen_into;
	uint32_t straight_rest; /* how many more nodes its straight run has */
	uint64_t loop_end;	/* the last jump back to it, or 0 */
};

/* Whether the next instruction follows it in every run. */
static inline bool pp_is_straight(const struct pp_flow_node *node)
{
	return node->step.flow == PP_FLOW_NEXT || node->step.flow == PP_FLOW_CALL;
}

/* In address order. It ends early where an instruction cannot be decoded. */
PP_VEC(pp_flow_graph, struct pp_flow_node);

/* These decode anew, as for one inlined instance. pp_function_flow keeps a whole function's. */
int pp_flow_of_ranges(struct pp_image *image, Dwarf_Die *die, struct pp_flow_graph *out,
		      struct pp_error *err);
int pp_flow_of_symbol(struct pp_image *image, const struct pp_symbol *symbol,
		      struct pp_flow_graph *out, struct pp_error *err);

/* Sets each `straight_rest`, once the jumps are linked. The two above do it themselves. */
void pp_flow_measure_runs(struct pp_flow_graph *graph);

/* NULL unless an instruction starts there. */
struct pp_flow_node *pp_flow_at(const struct pp_flow_graph *graph, uint64_t address);
/* False for an instruction that the architecture does not know. */
bool pp_decode_node(struct pp_image *image, const struct pp_flow_node *node,
		    struct pp_dataflow *out);
/* The name of the symbol at the target of a call, or NULL. */
const char *pp_callee_name(struct pp_image *image, const struct pp_flow_node *call);

/* Goes back from `node` by at most `limit` instructions, and past no call, jump or label. */
static inline const struct pp_flow_node *pp_plain_run_start(const struct pp_flow_node *node,
							    int limit)
{
	for (; limit && node->fallen_into && !node->jumped_to && node[-1].step.flow == PP_FLOW_NEXT;
	     limit--)
		node--;
	return node;
}

/* The end of the straight run of instructions from `address`; calls do not end it. */
uint64_t pp_flow_block_end(const struct pp_flow_graph *graph, uint64_t address);

/* A point that belongs to a statement, or one that shows that the statement is over. */
struct pp_mark {
	uint64_t address;
	bool is_inside;
	bool is_start; /* the result */
	bool goes_on;  /* another: some path is already inside */
	void *item;    /* the caller's */
};

PP_VEC(pp_marks, struct pp_mark);

/* Finds the marks at which some path from `entry` goes inside. They must be in address order. */
int pp_flow_find_starts(const struct pp_flow_graph *graph, uint64_t entry, struct pp_marks *marks,
			struct pp_error *err);

/* 1 if `to` can be reached from `from` with no backward jump, 0 if not, -1 on failure. */
int pp_flow_leads_to(const struct pp_flow_graph *graph, uint64_t from, uint64_t to,
		     struct pp_error *err);

#endif
