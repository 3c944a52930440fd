#include "live/trace/ring.h"

#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum {
	HEADER_SIZE = 8
};

/* In a record's length. No program of ours discards one. */
#define IS_BUSY (UINT32_C(1) << 31)

int pp_ring_open(int map, size_t size, struct pp_ring *out, struct pp_error *err)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	void *consumer = mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_SHARED, map, 0);
	void *producer = consumer == MAP_FAILED ? MAP_FAILED
						: mmap(NULL, page + 2 * size, PROT_READ, MAP_SHARED,
						       map, (off_t)page);

	if (producer == MAP_FAILED) {
		pp_error_set_errno(err, "cannot map the ring buffer");
		if (consumer != MAP_FAILED)
			munmap(consumer, page);
		return -1;
	}
	*out =
		(struct pp_ring){ consumer, producer, (const uint8_t *)producer + page,
				  size,	    page,     0 };
	return 0;
}

void pp_ring_close(struct pp_ring *ring)
{
	if (!ring->consumed)
		return;
	munmap(ring->consumed, ring->page_size);
	munmap((void *)ring->produced, ring->page_size + 2 * ring->size);
}

size_t pp_ring_waiting(const struct pp_ring *ring)
{
	return ring->consumed ? __atomic_load_n(ring->produced, __ATOMIC_ACQUIRE) - *ring->consumed
			      : 0;
}

bool pp_ring_peek(struct pp_ring *ring, struct pp_bytes *out)
{
	if (!pp_ring_waiting(ring))
		return false;

	const uint8_t *header = ring->data + (*ring->consumed & (ring->size - 1));
	uint32_t length = __atomic_load_n((const uint32_t *)header, __ATOMIC_ACQUIRE);

	if (length & IS_BUSY)
		return false;
	*out = (struct pp_bytes){ header + HEADER_SIZE, length };
	ring->taken = roundup(HEADER_SIZE + length, HEADER_SIZE);
	return true;
}

void pp_ring_release(struct pp_ring *ring)
{
	__atomic_store_n(ring->consumed, *ring->consumed + ring->taken, __ATOMIC_RELEASE);
}
