/* An entry of a location list, and what the instructions around its site do. */
#ifndef PP_QUIRKS_ENTRY_CODE_H
#define PP_QUIRKS_ENTRY_CODE_H

#include "arch/dataflow.h"
#include "expr/expr.h"
#include "quirks/quirks.h"

/* Instructions on either side of the site; an entry may span a huge function. */
enum {
	PP_MAX_READ = 512
};

/* An entry that holds at `pc`, which is on `line` of `instance`. */
struct pp_listed {
	struct pp_quirks *quirks;
	struct pp_function *function;
	const struct pp_body *body;
	const struct pp_body_instance *instance;
	uint64_t start, end, pc;
	int line;
	bool is_computed;	    /* and not a place that holds the value */
	bool has_before, has_after; /* another entry ends at its start; starts at its end */
	uint64_t register_before;   /* a bit for it, if that earlier entry is just a register */
};

/* Bytes of the frame, from a register as it is at `pc`. */
struct pp_slot {
	const struct pp_reg *base;
	int64_t offset;
	uint64_t size;
};

/* What a location reads. */
struct pp_inputs {
	uint64_t registers; /* a bit for each DWARF number */
	uint64_t operands;  /* those of them that a formula takes */
	PP_VEC(pp_slots, struct pp_slot) slots;
	bool has_entry_value, has_other_memory;
};

static inline bool pp_has_no_inputs(const struct pp_inputs *inputs)
{
	return !inputs->registers && !inputs->slots.count && !inputs->has_entry_value &&
	       !inputs->has_other_memory;
}

/* Whether the row is of the entry's function, in any instance. */
static inline bool pp_is_own_row(const struct pp_listed *entry, const struct pp_row *row)
{
	return pp_same_die(&pp_body_function_of(entry->body, row)->origin,
			   &entry->instance->origin);
}

/* The line that the instruction has in the entry's instance; 0 if it has none there. */
int pp_line_in_instance(const struct pp_listed *entry, const struct pp_flow_node *node);
bool pp_stores_into(const struct pp_listed *entry, const struct pp_flow_node *node,
		    const struct pp_slot *slot);
/* The first node of the entry's range that is worth reading. */
const struct pp_flow_node *pp_first_to_read(const struct pp_listed *entry,
					    const struct pp_flow_node *site);
/* False for a call, a jump, or an instruction that the architecture does not know. */
bool pp_decode_plain(const struct pp_listed *entry, const struct pp_flow_node *node,
		     struct pp_dataflow *out);
/* The first instruction of the run before the site in which the register is not set. */
const struct pp_flow_node *pp_unset_since(const struct pp_listed *entry,
					  const struct pp_flow_node *site, uint64_t reg_bit);
bool pp_may_change(const struct pp_listed *entry, const struct pp_flow_node *node,
		   const struct pp_inputs *inputs);
/* The last instruction of the site's straight run that sets one of the registers; or NULL. */
const struct pp_flow_node *pp_find_writer(const struct pp_listed *entry, uint64_t registers);

#endif
