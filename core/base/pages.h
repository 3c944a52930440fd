/* Advice to the kernel about the whole pages among some bytes. */
#ifndef PP_BASE_PAGES_H
#define PP_BASE_PAGES_H

#include "base/reader.h"

/* For a file's read-only mapping. The pages stay in the page cache, and a read maps one again. */
void pp_unmap_pages(struct pp_bytes mapped);
/* For memory whose contents are of no more use. Only this one changes them. */
void pp_discard_pages(struct pp_bytes memory);
/* For a file's mapping that is about to be read. Prefetches are dropped on unmapped pages. */
void pp_map_pages(struct pp_bytes mapped);
/* For new memory that will be filled whole, which then takes far fewer page faults. */
void pp_prefer_huge_pages(struct pp_bytes memory);
/* For new memory that is about to be filled: one call is cheaper than a fault for each page. */
void pp_prefault_pages(struct pp_bytes memory);
void *pp_calloc_prefaulted(size_t count, size_t size);

#endif
