/* The frames that the source has at one place in the code: a function, and those it is inlined in.
 */
#ifndef PP_UNWIND_SOURCE_H
#define PP_UNWIND_SOURCE_H

#include "base/arena.h"
#include "dwarf/dwarf.h"
#include "image/image.h"
#include "probeproof/trace.h"

PP_VEC(pp_frame_list, struct pp_frame);

/* Demangled. NULL when out of memory. */
const char *pp_frame_name(struct pp_arena *arena, const char *symbol);

/*
 * These append frames from the innermost on, with their text in `arena`. They set neither objects
 * nor addresses.
 */

/* `file` and `line` are those of the place in the instance. */
int pp_frames_of_instance(struct pp_instance *instance, const char *file, int line,
			  struct pp_arena *arena, struct pp_frame_list *out, struct pp_error *err);
/* At least one: by the DWARF, else by the symbols, else with no name. */
int pp_frames_at(struct pp_image *image, uint64_t address, struct pp_arena *arena,
		 struct pp_frame_list *out, struct pp_error *err);

#endif
