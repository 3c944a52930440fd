/* Runs DWARF expressions on value expressions instead of numbers. */
#ifndef PP_EVALUATE_H
#define PP_EVALUATE_H

#include "quirks/table.h"
#include "value/location.h"

struct pp_operations {
	Dwarf_Attribute attr; /* where they came from; zero for the CFI's */
	const Dwarf_Op *ops;
	size_t count;
	uint64_t start, end; /* of a location list's entry, if known */
};

/* What an expression may refer to. */
struct pp_machine {
	const struct pp_builder *builder;
	struct pp_quirks *quirks;
	bool at_entry;			      /* entry values are the registers' present ones */
	const struct pp_expr *object_address; /* for a type's bounds and offsets; else NULL */
	const char *
		*doubt; /* optional; gets a caution if the operations may not mean what they say */
	int (*frame_base)(void *context, const struct pp_expr **out, struct pp_error *err);
	int (*cfa)(void *context, const struct pp_expr **out, struct pp_error *err);
	/* Optional. Sees each offset from the frame base. */
	int (*correct_frame_offset)(void *context, int64_t *offset, struct pp_error *err);
	/* Optional. Sees each read of memory, and may move or shorten it. */
	int (*correct_read)(void *context, const struct pp_expr **address, uint64_t *size,
			    struct pp_error *err);
	/* Optional. The amount to add to DWARF's offsets from the stack pointer. */
	int (*stack_skew)(void *context, int64_t *out, struct pp_error *err);
	int (*address)(void *context, uint64_t address, const struct pp_expr **out,
		       struct pp_error *err);
	/* Optional. The address of that offset in the file's thread-local block. */
	int (*thread_local_address)(void *context, uint64_t offset, const struct pp_expr **out,
				    struct pp_error *err);
	/* Optional. What a register held at the function's entry. */
	int (*entry_register)(void *context, const struct pp_reg *reg, const struct pp_expr **out,
			      struct pp_error *err);
	/*
	 * Optional. The width and sign of an integer variable that is in the register, here or at
	 * the function's entry; else 0.
	 */
	int (*holder)(void *context, const struct pp_reg *reg, bool at_entry, unsigned *bits,
		      bool *is_signed, struct pp_error *err);
	void *context;
};

/* The location of an object of `size` bytes. A piece that cannot be had is marked, not an error. */
int pp_evaluate_location(const struct pp_machine *machine, const struct pp_operations *operations,
			 uint64_t size, struct pp_location *out, struct pp_error *err);

/* A frame base or CFA: the address computed, or the contents of the register named. */
int pp_evaluate_address(const struct pp_machine *machine, const struct pp_operations *operations,
			const struct pp_expr **out, struct pp_error *err);

#endif
