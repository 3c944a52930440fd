/* Reading a BPF ring buffer, as the kernel's Documentation/bpf/ringbuf.rst describes it. */
#ifndef PP_LIVE_TRACE_RING_H
#define PP_LIVE_TRACE_RING_H

#include "base/reader.h"

/* A zeroed one is closed. */
struct pp_ring {
	unsigned long *consumed;
	const unsigned long *produced;
	const uint8_t *data; /* mapped twice in a row, so no record wraps */
	size_t size, page_size;
	size_t taken; /* the room of the record last given */
};

int pp_ring_open(int map, size_t size, struct pp_ring *out, struct pp_error *err);
void pp_ring_close(struct pp_ring *ring);

/* The bytes that wait, of which the last may still be being written. */
size_t pp_ring_waiting(const struct pp_ring *ring);
/* False unless a whole record waits. It stays in place until pp_ring_release. */
bool pp_ring_peek(struct pp_ring *ring, struct pp_bytes *out);
void pp_ring_release(struct pp_ring *ring);

#endif
