/* Where a branch really leads: through PLT entries, linker stubs and relocations. */
#ifndef PP_DESTINATION_H
#define PP_DESTINATION_H

#include "arch/syntax.h"
#include "base/arena.h"
#include "image/code_relocations.h"

struct pp_destination {
	const char *name;	 /* the plain symbol name; NULL if none is known */
	uint64_t offset;	 /* into that symbol; 0 also for its local entry */
	struct pp_symbol symbol; /* its name is NULL unless it is in this file */
};

struct pp_relocated_section {
	uint64_t address;
	struct pp_code_relocations relocations;
};

PP_VEC(pp_relocated_sections, struct pp_relocated_section);

/* Start with `image` set and the rest zero. Destinations borrow from both. */
struct pp_destinations {
	struct pp_image *image;
	struct pp_relocated_sections sections;
	struct pp_arena arena;
};

void pp_destinations_fini(struct pp_destinations *all);

/* Reads the far branch at `address`, if the `size` bytes there are just that. */
bool pp_read_far_branch(struct pp_image *image, uint64_t address, uint64_t size,
			struct pp_far_branch *out);

/* A function pointer may be a descriptor's address, or carry a mode bit. */
uint64_t pp_code_address(struct pp_image *image, uint64_t pointer);

/* Not finding a name is no error in these. */
int pp_destination_at(struct pp_destinations *all, uint64_t address, struct pp_destination *out,
		      struct pp_error *err);
/* Only the linker's own slots count: the program may change any other pointer. */
int pp_destination_in_slot(struct pp_destinations *all, uint64_t slot, struct pp_destination *out,
			   struct pp_error *err);

/* The first relocation with a symbol among the `size` bytes at `address` in a module, or NULL. */
int pp_module_relocation_in(struct pp_destinations *all, uint64_t address, uint64_t size,
			    const struct pp_code_relocation **out, struct pp_error *err);

#endif
