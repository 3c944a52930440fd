#include "base/pages.h"

#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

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

void pp_prefer_huge_pages(struct pp_bytes memory)
{
	advise(memory, MADV_HUGEPAGE);
}

void pp_prefault_pages(struct pp_bytes memory)
{
	advise(memory, MADV_POPULATE_WRITE);
}
