/* Public structs that start with their size, since the caller's version may differ from ours. */
#ifndef PP_BASE_SIZED_H
#define PP_BASE_SIZED_H

#include "base/base.h"

/* Declares one to pass to the library. */
#define PP_SIZED(type, name, ...) struct type name = { .struct_size = sizeof(name), __VA_ARGS__ }

/* Copies the caller's options, which may be NULL, into `ours`. */
#define pp_take_sized(ours, theirs, err) \
	pp_take_sized_bytes(ours, sizeof(*(ours)), 1 ? (theirs) : (ours), err)
/* Fills the caller's struct from these initializers, up to its struct_size. Returns true. */
#define pp_give_sized(theirs, ...) \
	pp_give_sized_bytes(theirs, &(__typeof__(*(theirs))){ __VA_ARGS__ }, sizeof(*(theirs)))

int pp_take_sized_bytes(void *ours, size_t size, const void *theirs, struct pp_error *err);
bool pp_give_sized_bytes(void *theirs, const void *ours, size_t size);

#endif
