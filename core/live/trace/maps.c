#include "live/trace/maps.h"

#include <sys/mman.h>
#include <sys/param.h>

#include "base/descriptor.h"
#include "live/trace/syscalls.h"

enum {
	SMALLEST_RING = 2 << 20,
	LARGEST_RING = 64 << 20,
	LARGEST_NARROW_RING = 16 << 20, /* a 32-bit kernel has few addresses to map it twice */
	RECORDS_IN_RING = 2048,
	TABLE_BYTES = 8 << 20,
	ENTRY_OVERHEAD = 80, /* of a hash map */
	FEWEST_ENTRIES = 256,
	MOST_CALLS = 65536,
	MOST_TASKS = 16384,
	MOST_TALLIED = 32768,
	MOST_DRAFTS = 1024,
	LARGEST_TALLIED = 16 * 1024, /* past that, a jump cannot reach over the hash */
};

static struct pp_map_shape table(uint32_t type, size_t key_size, uint32_t value_size, uint32_t most)
{
	uint32_t fitting = TABLE_BYTES / (value_size + ENTRY_OVERHEAD);

	return (struct pp_map_shape){ type, (uint32_t)key_size, value_size,
				      MAX(MIN(fitting, most), FEWEST_ENTRIES), 0 };
}

static struct pp_map_shape single(size_t size, uint32_t flags)
{
	return (struct pp_map_shape){ BPF_MAP_TYPE_ARRAY, sizeof(uint32_t), (uint32_t)size, 1,
				      flags };
}

static int open_state(const struct pp_trace_layout *layout, struct pp_open_maps *out,
		      struct pp_error *err)
{
	size_t size = sizeof(*out->state) + layout->plan->spec_count * sizeof(*out->state->windows);
	void *mapped;

	if (pp_create_map("state", single(size, BPF_F_MMAPABLE), &out->descriptors.state, err))
		return -1;
	mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, out->descriptors.state, 0);
	if (mapped == MAP_FAILED)
		return pp_fail_errno(err, "cannot map the trace's counters");
	out->state = mapped;
	out->state_size = size;
	return 0;
}

static int open_ring(const struct pp_trace_layout *layout, struct pp_open_maps *out,
		     struct pp_error *err)
{
	uint32_t largest =
		layout->plan->kernel->word_size == 4 ? LARGEST_NARROW_RING : LARGEST_RING;
	uint32_t size = SMALLEST_RING;

	while (size < largest && size / RECORDS_IN_RING < layout->largest_record)
		size *= 2;
	return pp_create_map("ring", (struct pp_map_shape){ PP_BPF_RING_MAP, .entries = size },
			     &out->descriptors.ring, err)
		       ?: pp_ring_open(out->descriptors.ring, size, &out->ring, err);
}

static int open_tally(const struct pp_trace_layout *layout, struct pp_trace_maps *out,
		      struct pp_error *err)
{
	uint32_t size = layout->largest_record;

	if (size > LARGEST_TALLIED)
		return pp_fail(err, PP_LIMIT, "a tally takes at most %d KiB of values for a hit",
			       LARGEST_TALLIED / 1024);
	return pp_create_map(
		       "drafts",
		       table(BPF_MAP_TYPE_HASH, sizeof(struct pp_draft_key), size, MOST_DRAFTS),
		       &out->drafts, err)
		       ?: pp_create_map(
				  "tally",
				  table(BPF_MAP_TYPE_HASH, sizeof(uint64_t), size, MOST_TALLIED),
				  &out->tally, err);
}

/* A call that ends by an exception or a longjmp is never deleted, so the oldest make way. */
static int open_calls(const struct pp_trace_layout *layout, struct pp_trace_maps *out,
		      struct pp_error *err)
{
	PP_EACH(call, &layout->calls) {
		int *map = &out->calls[call->site->entry.hook == PP_TRACE_UPROBE ? PP_UPROBE
										 : PP_KPROBE];

		if (*map < 0 &&
		    pp_create_map("calls",
				  table(BPF_MAP_TYPE_LRU_HASH, sizeof(struct pp_call_map_key),
					layout->largest_call, MOST_CALLS),
				  map, err))
			return -1;
	}
	return 0;
}

int pp_open_maps(const struct pp_trace_layout *layout, bool follows_children, bool tallies,
		 struct pp_open_maps *out, struct pp_error *err)
{
	struct pp_trace_maps *maps = &out->descriptors;
	uint32_t zeros = MAX(layout->largest_call, tallies ? layout->largest_record : 0);

	if (open_state(layout, out, err) ||
	    (tallies ? open_tally(layout, maps, err) : open_ring(layout, out, err)) ||
	    open_calls(layout, maps, err) ||
	    (zeros && pp_create_map("zeros", single(zeros, 0), &maps->zeros, err)))
		return -1;
	if (!follows_children)
		return 0;
	return pp_create_map(
		"tasks", table(BPF_MAP_TYPE_HASH, sizeof(uint64_t), sizeof(uint64_t), MOST_TASKS),
		&maps->tasks, err);
}

void pp_close_maps(struct pp_open_maps *maps)
{
	const struct pp_trace_maps *open = &maps->descriptors;
	const int all[] = { open->state,    open->ring,	 open->zeros,  open->calls[0],
			    open->calls[1], open->tasks, open->drafts, open->tally };

	pp_ring_close(&maps->ring);
	if (maps->state)
		munmap(maps->state, maps->state_size);
	for (size_t i = 0; i < PP_COUNT(all); i++)
		pp_close_descriptor(&all[i]);
}
