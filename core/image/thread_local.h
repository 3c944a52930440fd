/* What a program or library says of where its thread-local variables will be. */
#ifndef PP_IMAGE_THREAD_LOCAL_H
#define PP_IMAGE_THREAD_LOCAL_H

#include "image/image.h"

/* A place in the GOT, which the loader fills with the way to one byte of a file's block. */
struct pp_thread_slot {
	enum {
		PP_SLOT_OFFSET,	    /* its distance from the thread pointer */
		PP_SLOT_DESCRIPTOR, /* a function, and then what that needs */
		PP_SLOT_MODULE,	    /* the file's index in a thread's vector, and then an offset */
	} kind;
	uint64_t address;
	uint64_t leads_to; /* that byte's offset in the block, or in an imported variable */
};

/* The distance of a process's first block from the thread pointer. */
int64_t pp_first_thread_block(const struct pp_arch *arch, uint64_t size, uint64_t alignment);
/* The same for a program's own. False for a library. */
bool pp_image_thread_block(struct pp_image *image, int64_t *out);
/* Makes a number that stands for a place in the file's block its offset; false if it cannot. */
bool pp_image_thread_offset(struct pp_image *image, bool may_be_address, uint64_t *number);
/* The best slot for the variable at `offset` of the file's own block. */
bool pp_image_thread_slot(struct pp_image *image, uint64_t offset, struct pp_thread_slot *out);
bool pp_image_imported_thread_slot(struct pp_image *image, const char *name,
				   struct pp_thread_slot *out);

#endif
