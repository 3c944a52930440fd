#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/param.h>

#include "base/pages.h"

enum {
	/* Blocks start small, since each spec has arenas of its own. */
	FIRST_BLOCK_SIZE = 256,
	LARGEST_BLOCK_SIZE = 8192,
	SHORT_TEXT_SIZE = 256,
};

struct pp_arena_block {
	struct pp_arena_block *next;
	size_t used, size;
	alignas(max_align_t) char bytes[];
};

void *pp_arena_alloc(struct pp_arena *arena, size_t size)
{
	struct pp_arena_block *block = arena->blocks;

	if (size > SIZE_MAX / 2)
		return NULL;
	size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
	if (!block || size > block->size - block->used) {
		size_t room =
			block ? 2 * MIN(block->size, LARGEST_BLOCK_SIZE / 2) : FIRST_BLOCK_SIZE;

		room = MAX(room, size);
		block = pp_calloc_prefaulted(1, sizeof(*block) + room);
		if (!block)
			return NULL;
		block->size = room;
		block->next = arena->blocks;
		arena->blocks = block;
	}
	block->used += size;
	return block->bytes + block->used - size;
}

char *pp_arena_strndup(struct pp_arena *arena, const char *text, size_t length)
{
	length = strnlen(text, length);

	char *copy = pp_arena_alloc(arena, length + 1);

	return copy ? memcpy(copy, text, length) : NULL;
}

char *pp_arena_printf(struct pp_arena *arena, const char *format, ...)
{
	char first_try[SHORT_TEXT_SIZE];
	va_list args;

	va_start(args, format);
	int length = vsnprintf(first_try, sizeof(first_try), format, args);
	va_end(args);

	char *text = length < 0 ? NULL : pp_arena_alloc(arena, (size_t)length + 1);

	if (text && (size_t)length < sizeof(first_try)) {
		memcpy(text, first_try, (size_t)length);
	} else if (text) {
		va_start(args, format);
		vsnprintf(text, (size_t)length + 1, format, args);
		va_end(args);
	}
	return text;
}

int pp_arena_keep(struct pp_arena *arena, const char **text, struct pp_error *err)
{
	if (*text && !(*text = pp_arena_strndup(arena, *text, strlen(*text))))
		return pp_fail_no_memory(err);
	return 0;
}

size_t pp_arena_bytes(const struct pp_arena *arena)
{
	size_t bytes = 0;

	for (const struct pp_arena_block *block = arena->blocks; block; block = block->next)
		bytes += sizeof(*block) + block->size;
	return bytes;
}

void pp_arena_fini(struct pp_arena *arena)
{
	while (arena->blocks) {
		struct pp_arena_block *next = arena->blocks->next;

		free(arena->blocks);
		arena->blocks = next;
	}
}
