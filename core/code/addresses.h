/* Which global a register points to, by the instructions that have put its address together. */
#ifndef PP_CODE_ADDRESSES_H
#define PP_CODE_ADDRESSES_H

#include "arch/dataflow.h"
#include "code/flow.h"

/* For an instruction that sets the register. False unless it adds a constant to at most one. */
bool pp_read_address_part(struct pp_image *image, struct pp_bytes code, uint64_t address, int reg,
			  struct pp_address_part *out);
/*
 * Appends the link-time addresses that the register may hold as the instruction starts. They are
 * evidence and no proof: the code is read backwards by address, whichever paths lead there.
 */
int pp_guess_addresses(struct pp_image *image, const struct pp_flow_graph *graph,
		       const struct pp_flow_node *node, int reg, struct pp_addresses *out,
		       struct pp_error *err);
/* The address from which the ABI reaches globals; 0 if the file has none. */
int pp_find_data_pointer(struct pp_image *image, uint64_t *out, struct pp_error *err);

#endif
