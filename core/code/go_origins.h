/* Where the contents of a register or stack slot were made, in code by Go's compiler. */
#ifndef PP_CODE_GO_ORIGINS_H
#define PP_CODE_GO_ORIGINS_H

#include "code/blocks.h"

struct pp_holding {
	int reg;	/* a DWARF number; PP_NO_DWARF for a slot */
	int64_t offset; /* of a slot, from the CFA */
};

struct pp_go_origin {
	enum {
		PP_ORIGIN_CALLER,   /* it was in `held` at the entry */
		PP_ORIGIN_CONSTANT, /* this and the rest have a node */
		PP_ORIGIN_CALL,
		PP_ORIGIN_COMPUTED,
		PP_ORIGIN_UNKNOWN, /* the node may have made it, or have passed it on */
	} kind;
	const struct pp_flow_node *node;
	struct pp_holding held;
};

PP_VEC(pp_go_origins, struct pp_go_origin);

/* Follows every path back from `pc`, through moves, spills and reloads. */
int pp_find_go_origins(struct pp_function *function, uint64_t pc, struct pp_holding held,
		       struct pp_go_origins *out, struct pp_error *err);

#endif
