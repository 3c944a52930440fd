/* How a function was compiled, and where its frame is ready. */
#ifndef PP_CODE_PROLOGUE_H
#define PP_CODE_PROLOGUE_H

#include "dwarf/dwarf.h"
#include "image/image.h"

bool pp_built_by_gcc(Dwarf_Die *function);
/* The major release of the GCC that built it. */
long pp_gcc_version(Dwarf_Die *function);
bool pp_built_by_llvm(Dwarf_Die *function);

/* Unoptimised code keeps its parameters in the frame, where the prologue spills them. */
bool pp_is_unoptimized(Dwarf_Die *function);

/* Whether only a call of the function reaches the address, with the registers as it left them. */
bool pp_is_first_instruction(struct pp_image *image, Dwarf_Die *function,
			     const struct pp_symbol *symbol, uint64_t address);

/* The first address at which the frame is set up and the spills are done; 0 if unknown. */
int pp_prologue_end(struct pp_image *image, Dwarf_Die *function, uint64_t *out,
		    struct pp_error *err);

#endif
