/* Many small allocations that are freed together. A zeroed arena is empty. */
#ifndef PP_ARENA_H
#define PP_ARENA_H

#include "base/base.h"

struct pp_arena {
	struct pp_arena_block *blocks;
};

/* These return NULL when out of memory. The memory is zeroed and aligned for any type. */
void *pp_arena_alloc(struct pp_arena *arena, size_t size);
char *pp_arena_strndup(struct pp_arena *arena, const char *text, size_t length);
char *pp_arena_printf(struct pp_arena *arena, const char *format, ...) PP_PRINTF(2, 3);
/* Replaces *text, unless it is NULL, with a copy in the arena. */
int pp_arena_keep(struct pp_arena *arena, const char **text, struct pp_error *err);

size_t pp_arena_bytes(const struct pp_arena *arena);
void pp_arena_fini(struct pp_arena *arena);

#endif
