/*
 * How an architecture's branches look in disassembly, and how its linkers route calls.
 *
 * In a pattern, '*' is any text and '%' is one of the architecture's conditions, or none.
 * Lists end with NULL, and an absent one is empty.
 */
#ifndef PP_SYNTAX_H
#define PP_SYNTAX_H

#include "arch/arch.h"

#define PP_LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

struct pp_mnemonic {
	const char *name;     /* a pattern; a condition in it makes the branch conditional */
	const char *operands; /* a pattern in which '%' is itself, or NULL for any */
	enum pp_flow flow;
	/* NULL if the operands hold no target. They come without spaces, symbol or comment. */
	bool (*read_target)(const char *operands, uint64_t *out);
	bool conditional;
};

struct pp_far_query {
	struct pp_bytes code;
	uint64_t address;
	uint64_t got; /* where the global offset table starts, or 0 */
};

/* A branch whose destination the instructions before it compute: a stub, or a long call. */
struct pp_far_branch {
	uint64_t address;
	bool through_slot; /* `address` holds the destination */
	unsigned length;   /* of the instructions that were read */
};

struct pp_data_query {
	const char *mnemonic, *operands;
	struct pp_bytes code; /* from the instruction to the function's end */
	uint64_t address;
	bool alternate_isa;
};

struct pp_syntax {
	const char *triple;		  /* of the GNU cross tools */
	const char *objdump_advice;	  /* optional: what to add where none can read the code */
	const char *alternate_isa_option; /* makes GNU objdump assume pp_arch.alternate_isa */

	/* The first row that matches counts. The table ends with a NULL name. */
	const struct pp_mnemonic *mnemonics;
	const char *const *conditions;
	const char *const *prefixes; /* patterns of words before the mnemonic */
	const char *const *suffixes; /* hints and widths after it */
	const char *comment;	     /* the characters that start a comment */
	bool destination_is_last;
	bool targets_are_distances;   /* read_target gives one from the instruction */
	bool branches_count_from_end; /* of the instruction, not from its start */

	/*
	 * What tells a switch from an indirect tail call: patterns of "MNEMONIC OPERANDS" for the
	 * jump, or for the instruction that sets its register.
	 */
	const char *const *offset_table_reads, *const *address_table_reads;
	const char *jump_register_move; /* the mnemonic that loads an implicit jump register */

	/* Patterns of symbols. A stub's last '*' stands for the function that it leads to. */
	const char *const *stubs, *const *indirect_thunks, *const *return_thunks;

	bool (*read_far_branch)(const struct pp_far_query *query, struct pp_far_branch *out);
	/* Optional. The bytes among the code that an instruction reads as data. */
	bool (*find_data)(const struct pp_data_query *query, uint64_t *start, uint64_t *size);
};

#endif
