/*
 * Functions as objdump disassembles them, with the targets of their calls. Addresses are those that
 * objdump shows: in a module, they count from the section's start.
 */
#ifndef PROBEPROOF_CALLS_H
#define PROBEPROOF_CALLS_H

#include "target.h"

PP_BEGIN_DECLS

/* It borrows the image and the target. */
struct pp_disassembly;

/* For an index that leads nowhere. */
#define PP_NO_INDEX SIZE_MAX

/* `objdump` is GNU's or LLVM's; NULL takes the architecture's cross objdump, or the plain one. */
int pp_disassembly_new(struct pp_image *image, const struct pp_target *target, const char *objdump,
		       struct pp_disassembly **out, struct pp_error *err);
void pp_disassembly_free(struct pp_disassembly *disassembly);
/* Adds the functions that a name or glob picks, at depth 0, each followed by its cold parts. */
int pp_disassembly_add(struct pp_disassembly *disassembly, const char *pattern,
		       struct pp_error *err);
/* Adds callees, nearest first, as far as `depth` and until there are `max_functions`. */
int pp_disassembly_expand(struct pp_disassembly *disassembly, unsigned depth, size_t max_functions,
			  struct pp_error *err);

struct pp_function_info {
	size_t struct_size;
	const char *symbol;
	uint64_t address, size;
	const char *build_dir; /* for pp_source_open; or NULL */
	size_t owner;	       /* the function whose cold part this is; else its own index */
	size_t instruction_count;
	unsigned depth; /* the fewest calls from a function that was asked for */
	bool is_global;
	bool is_ifunc;
};

enum pp_call_kind {
	PP_CALL_NONE,
	PP_CALL_DIRECT,
	PP_CALL_INDIRECT,
	PP_CALL_TAIL, /* direct or not */
};

struct pp_instruction_info {
	size_t struct_size;
	uint64_t address;
	const char *text;
	size_t bare_length; /* of the text, without the symbol and comment after the operands */
	const char *file;   /* NULL without DWARF */
	int line;
	enum pp_branch_kind branch;
	enum pp_call_kind call;
	bool is_data;
	bool is_thunk;	  /* a jump that completes an indirect call */
	bool is_indirect; /* a call through a pointer that the program sets */
	bool has_target;
	uint64_t target; /* what the instruction names, which may be a stub */
	size_t jump;	 /* the instruction of this function that it goes to */
	/* Where it leaves the function for, through PLT entries, stubs and relocations. */
	const char *symbol; /* or NULL */
	uint64_t symbol_offset;
	uint64_t symbol_address; /* if it is defined */
	bool symbol_is_defined;	 /* in this file */
	bool symbol_is_global;
	size_t callee; /* that function, if it has been added */
};

/* False past the last. Strings last as long as the disassembly. */
bool pp_disassembly_function(const struct pp_disassembly *disassembly, size_t function,
			     struct pp_function_info *out);
bool pp_disassembly_instruction(const struct pp_disassembly *disassembly, size_t function,
				size_t instruction, struct pp_instruction_info *out);
/* The address of the function's entry probe. A cold part has none. */
int pp_disassembly_entry(struct pp_disassembly *disassembly, size_t function, uint64_t *out,
			 struct pp_error *err);
/* Refuses an instruction that takes no probe, as pp_resolve would. */
int pp_disassembly_check(struct pp_disassembly *disassembly, size_t function, size_t instruction,
			 struct pp_error *err);
/* The same, and gives a spec that probes just that instruction. Release it with free(). */
int pp_disassembly_spec(struct pp_disassembly *disassembly, size_t function, size_t instruction,
			char **out, struct pp_error *err);

PP_END_DECLS

#endif
