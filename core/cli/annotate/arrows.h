/* Lanes for drawing a function's jumps beside its instructions. */
#ifndef PP_CLI_ANNOTATE_ARROWS_H
#define PP_CLI_ANNOTATE_ARROWS_H

#include "base/base.h"
#include "probeproof/calls.h"

enum {
	PP_MAX_LANES = 12
};

/* What is drawn beside one instruction. Bit 0 is the lane nearest to it. */
struct pp_arrow_row {
	uint16_t up, down; /* the lanes that go on to the previous and to the next instruction */
	uint16_t joined;   /* the lanes that start or end here */
	bool is_target;
};

/*
 * Fills one zeroed row per instruction. Jumps to one place share a lane, and shorter ones get the
 * nearer lanes; those for which none is left are not drawn.
 */
int pp_arrows_lay_out(const struct pp_instruction_info *insns, size_t count,
		      struct pp_arrow_row *rows, unsigned *lane_count, struct pp_error *err);

#endif
