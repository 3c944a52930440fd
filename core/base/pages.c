#include "base/pages.h"

#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum {
	/* Linux maps this much around a fault, in less time than MADV_POPULATE_READ takes. */
	FAULT_AROUND = 64 << 10,
	/* Below this, the heap most likely has the pages already. */
	LEAST_PREFAULTED = 64 << 10
};

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

static void advise(struct pp_bytes bytes, int advice)
{
	uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE), first = (uintptr_t)bytes.data;
	uintptr_t start = roundup(first, page), end = (first + bytes.size) / page * page;

	if (start < end)
		madvise((void *)start, end - start, advice);
}

void pp_unmap_pages(struct pp_bytes mapped)
{
	advise(mapped, MADV_DONTNEED);
}

void pp_discard_pages(struct pp_bytes memory)
{
	advise(memory, MADV_DONTNEED);
}

void pp_map_pages(struct pp_bytes mapped)
{
	for (size_t at = 0; at < mapped.size; at += FAULT_AROUND)
		(void)*(const volatile uint8_t *)&mapped.data[at];
}

void pp_prefer_huge_pages(struct pp_bytes memory)
{
	advise(memory, MADV_HUGEPAGE);
}

void pp_prefault_pages(struct pp_bytes memory)
{
	if (memory.size >= LEAST_PREFAULTED)
		advise(memory, MADV_POPULATE_WRITE);
}

void *pp_calloc_prefaulted(size_t count, size_t size)
{
	/* calloc would fault the pages in to clear them. */
	void *memory = reallocarray(NULL, count, size);

	if (!memory)
		return NULL;
	pp_prefault_pages((struct pp_bytes){ memory, count * size });
	return memset(memory, 0, count * size);
}
