/*
 * The analysis of one out-of-line function. The image caches it, and each part is worked out on
 * first use. Results are borrowed until the function is released.
 */
#ifndef PP_CODE_FUNCTION_H
#define PP_CODE_FUNCTION_H

#include "code/body.h"
#include "dwarf/producer.h"

struct pp_function {
	struct pp_image *image;
	uint64_t entry; /* 0 if DWARF gives none */
	/* Without a DIE, the function is its symbol, and has no rows, body or prologue. */
	bool has_die;
	Dwarf_Die die;
	struct pp_symbol symbol; /* only without a DIE */
	struct pp_producer producer;
	/* Unoptimised code keeps its parameters in the frame, where the prologue spills them. */
	bool is_unoptimized;
	bool has_corrected_rows; /* by pp_correct_gcc_rows, once they are read */
};

#define PP_AUTO_FUNCTION PP_CLEANUP(pp_function_release_pointee)

int pp_function_of_die(struct pp_image *image, Dwarf_Die *die, struct pp_function **out,
		       struct pp_error *err);
/* The same, with rows that pp_correct_gcc_rows has not touched. */
int pp_function_as_written(struct pp_image *image, Dwarf_Die *die, struct pp_function **out,
			   struct pp_error *err);
int pp_function_of_symbol(struct pp_image *image, const struct pp_symbol *symbol,
			  struct pp_function **out, struct pp_error *err);
/* It accepts NULL. The image drops those that were released longest ago, to bound its memory. */
void pp_function_release(struct pp_function *function);

static inline void pp_function_release_pointee(struct pp_function **function)
{
	pp_function_release(*function);
}

/* Its instructions, which need no line table. A DIE's include the cold parts. */
int pp_function_flow(struct pp_function *function, const struct pp_flow_graph **out,
		     struct pp_error *err);
/* Its rows, which need no decoding of instructions. */
int pp_function_rows(struct pp_function *function, const struct pp_rows **out,
		     struct pp_error *err);
/* Both, with the inlined instances. */
int pp_function_body(struct pp_function *function, const struct pp_body **out,
		     struct pp_error *err);

struct pp_prologue {
	/* The first address at which the frame is set up and the spills are done; 0 if unknown. */
	uint64_t end;
	/* The row at the entry, and the first with prologue_end; or NULL. */
	const struct pp_row *opening, *marked;
};

/* As the line table has it. pp_quirks_prologue_end knows where that is wrong. */
int pp_function_prologue(struct pp_function *function, const struct pp_prologue **out,
			 struct pp_error *err);

/* Whether the row has exactly the line and column at which a parameter of the DIE is declared. */
bool pp_declares_parameter(Dwarf_Die *function, const struct pp_row *row);

/* A run of the function's code. */
struct pp_part {
	uint64_t start, end;
	bool is_cold; /* it does not hold the entry */
};

/* An instruction by which control may leave the function for good. */
struct pp_exit {
	uint64_t address;
	enum {
		PP_EXIT_RETURN,
		PP_EXIT_TAIL_JUMP,     /* to another function, or to a return thunk */
		PP_EXIT_INDIRECT_JUMP, /* a tail call, or a switch's jump */
	} kind;
	bool conditional;
	uint64_t target; /* of a tail jump */
};

PP_VEC(pp_parts, struct pp_part);
PP_VEC(pp_exits, struct pp_exit);

/*
 * Where the function's code is, and every way out of it but traps and calls that never return. A
 * module's jumps that await a relocation seem to stay inside, so its outline is never complete.
 */
struct pp_outline {
	struct pp_parts parts;
	struct pp_exits exits; /* by address */
	bool is_complete;      /* every byte of every part was decoded */
};

int pp_function_outline(struct pp_function *function, const struct pp_outline **out,
			struct pp_error *err);

/* Where calls enter an out-of-line function; 0 if DWARF gives it no address. */
uint64_t pp_entry_of(struct pp_image *image, Dwarf_Die *function);

/* The producer of the unit that holds the DIE, parsed once for each unit. */
struct pp_producer pp_producer_of(struct pp_image *image, Dwarf_Die *die);

/* Appends the jumps that lead to an instruction, if the one before it does so too. */
int pp_function_jumps_into(struct pp_function *function, uint64_t address, struct pp_addresses *out,
			   struct pp_error *err);

#endif
