/* Where a call through the procedure linkage table goes. */
#ifndef PP_IMAGE_PLT_H
#define PP_IMAGE_PLT_H

#include "image/image.h"

/* Entries have one size and one indirect jump each, and come in the order of their slots. */
struct pp_plt {
	uint64_t start, end; /* of the entries; both 0 if the file has no such table */
	uint64_t first_jump, entry_size;
	uint64_t first_slot;
};

struct pp_plt pp_plt_of(struct pp_image *image);

/* False unless `address` is an entry. `out` is 0 if only another file defines the function. */
bool pp_plt_target(struct pp_image *image, const struct pp_plt *plt, uint64_t address,
		   uint64_t *out);

#endif
