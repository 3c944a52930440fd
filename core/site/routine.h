/* All the code of one function, and each place where control leaves it. */
#ifndef PP_SITE_ROUTINE_H
#define PP_SITE_ROUTINE_H

#include "arch/dataflow.h"
#include "code/function.h"
#include "insn/destination.h"

struct pp_transfer {
	uint64_t address;
	enum {
		PP_TRANSFER_RETURN, /* also a jump to a routine that only returns */
		PP_TRANSFER_CALL,
		PP_TRANSFER_TAIL_CALL,
		PP_TRANSFER_UNSURE_JUMP, /* computed: a switch, or a tail call */
		PP_TRANSFER_FALL,	 /* the code runs on past its end */
	} kind;
	bool conditional;
	/* The callee. An imported one has only a name, and one behind a pointer neither. */
	const char *name;
	uint64_t target;
};

PP_VEC(pp_transfers, struct pp_transfer);

/* Names are borrowed from the destinations that it was read with. */
struct pp_routine {
	struct pp_image *image;
	uint64_t entry;
	struct pp_parts parts;
	struct pp_flow_graph graph; /* of all parts, without the data among them */
	struct pp_transfers transfers;
	bool is_complete; /* it has code, and all of that was decoded */
};

#define PP_AUTO_ROUTINE PP_CLEANUP(pp_routine_fini)

/* `out` must be zeroed, and needs pp_routine_fini also after a failure. `die` may be NULL. */
int pp_routine_read(struct pp_destinations *destinations, const struct pp_symbol *symbol,
		    Dwarf_Die *die, struct pp_routine *out, struct pp_error *err);
/* The same for the function that holds an address, by the symbols or else .eh_frame. */
int pp_routine_at(struct pp_destinations *destinations, uint64_t address, struct pp_routine *out,
		  struct pp_error *err);
void pp_routine_fini(struct pp_routine *routine);

/* The code around an address as a symbol, which may have no name; its size is 0 if unknown. */
int pp_code_around(struct pp_image *image, uint64_t address, struct pp_symbol *out,
		   struct pp_error *err);

/* Whether a function of that name, which may be NULL, frees its caller's frame and returns for it.
 */
bool pp_is_shared_epilogue(const struct pp_arch *arch, const char *name);

/* False, with nothing read or set, for an instruction that the back end does not know. */
bool pp_dataflow_at(struct pp_image *image, uint64_t address, struct pp_dataflow *out);
/* The instruction before `node`, if no other leads to it; else NULL. */
const struct pp_flow_node *pp_only_predecessor(const struct pp_flow_node *node);

#endif
