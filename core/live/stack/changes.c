#include "live/stack/changes.h"

#include <errno.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

enum {
	RING_BYTES = 256 * 1024,
	LARGEST_RECORD = PATH_MAX + 256,
};

/* As perf_event_open(2) has them. The time follows each. */
union record {
	struct perf_event_header header;
	struct {
		struct perf_event_header header;
		uint32_t pid, tid;
		uint64_t address, length, offset;
		uint32_t major, minor;
		uint64_t inode, generation;
		uint32_t protection, flags;
		char path[PATH_MAX];
	} map;
	struct {
		struct perf_event_header header;
		uint32_t pid, parent;
	} task;
	char bytes[LARGEST_RECORD];
};

static int open_ring(struct pp_changes *changes, int cpu, struct pp_error *err)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.size = sizeof(attr),
					.config = PERF_COUNT_SW_DUMMY,
					.sample_type = PERF_SAMPLE_TIME,
					.sample_id_all = 1,
					.mmap = 1,
					.mmap2 = 1,
					.comm = 1,
					.comm_exec = 1,
					.task = 1,
					.use_clockid = 1,
					.clockid = CLOCK_MONOTONIC,
					.watermark = 1,
					.wakeup_watermark = RING_BYTES / 8 };
	struct pp_change_ring ring = { .fd = (int)syscall(SYS_perf_event_open, &attr, -1, cpu, -1,
							  PERF_FLAG_FD_CLOEXEC) };

	if (ring.fd < 0 && errno == ENODEV) /* it is offline */
		return 0;
	if (ring.fd < 0)
		return pp_fail_errno(err, "cannot watch which files processes map");
	if (pp_vec_push(&changes->rings, ring, err)) {
		close(ring.fd);
		return -1;
	}
	ring.page = mmap(NULL, changes->page_size + changes->ring_size, PROT_READ | PROT_WRITE,
			 MAP_SHARED, ring.fd, 0);
	if (ring.page == MAP_FAILED)
		return pp_fail_errno(err, "cannot map the record of which files processes map");
	changes->rings.items[changes->rings.count - 1] = ring;
	return 0;
}

int pp_changes_open(struct pp_changes *out, struct pp_error *err)
{
	long cpus = sysconf(_SC_NPROCESSORS_CONF);

	out->page_size = (size_t)sysconf(_SC_PAGESIZE);
	out->ring_size = MAX(out->page_size, RING_BYTES);
	for (int cpu = 0; cpu < cpus; cpu++)
		if (open_ring(out, cpu, err))
			return -1;
	return 0;
}

void pp_changes_close(struct pp_changes *changes)
{
	PP_EACH(ring, &changes->rings) {
		if (ring->page)
			munmap(ring->page, changes->page_size + changes->ring_size);
		close(ring->fd);
	}
	pp_changes_release(changes, changes->waiting.count);
	pp_vec_fini(&changes->waiting);
	pp_vec_fini(&changes->rings);
}

static void copy_out(const struct pp_changes *changes, const struct pp_change_ring *ring,
		     uint64_t position, void *out, size_t size)
{
	const char *data = (const char *)ring->page + changes->page_size;
	size_t start = position & (changes->ring_size - 1);
	size_t first = MIN(size, changes->ring_size - start);

	memcpy(out, data + start, first);
	memcpy((char *)out + first, data, size - first);
}

static int add_change(struct pp_changes *changes, const union record *record, uint64_t time,
		      struct pp_error *err)
{
	const struct perf_event_header *header = &record->header;
	struct pp_change change = { .pid = record->task.pid, .mapping.since = time };

	if (header->type == PERF_RECORD_COMM && header->misc & PERF_RECORD_MISC_COMM_EXEC) {
		change.kind = PP_CHANGE_EXEC;
	} else if (header->type == PERF_RECORD_FORK && record->task.pid != record->task.parent) {
		change.kind = PP_CHANGE_FORK;
		change.parent = record->task.parent;
	} else if (header->type == PERF_RECORD_MMAP2) {
		change.mapping = (struct pp_mapping){
			time,
			time,
			record->map.address,
			record->map.address + record->map.length,
			record->map.offset,
			makedev(record->map.major, record->map.minor),
			record->map.inode,
			.path = strndup(record->map.path, sizeof(record->map.path)),
		};
		if (!change.mapping.path)
			return pp_fail_no_memory(err);
	} else {
		return 0;
	}
	if (!pp_vec_push(&changes->waiting, change, err))
		return 0;
	free(change.mapping.path);
	return -1;
}

static int drain(struct pp_changes *changes, const struct pp_change_ring *ring,
		 struct pp_error *err)
{
	const volatile struct perf_event_mmap_page *page = ring->page;
	uint64_t start = page->data_tail, at = start, head = page->data_head, time, whole_until = 0;
	union record record;

	if (at == head)
		return 0;
	__sync_synchronize();
	for (; at < head; at += record.header.size) {
		copy_out(changes, ring, at, &record, sizeof(record.header));
		if (record.header.size < sizeof(record.task) || record.header.size > sizeof(record))
			return pp_fail(err, PP_CORRUPT,
				       "the kernel has sent a damaged perf record");
		copy_out(changes, ring, at, &record, record.header.size);
		memcpy(&time, record.bytes + record.header.size - sizeof(time), sizeof(time));
		/* A small record may still fit after a larger one was lost. */
		if (at - start + LARGEST_RECORD < changes->ring_size)
			whole_until = time;
		if (add_change(changes, &record, time, err))
			return -1;
	}
	__sync_synchronize();
	ring->page->data_tail = head;
	/* The kernel would tell of a loss only with its next record, which may be too late. */
	if (page->data_head - start + LARGEST_RECORD < changes->ring_size)
		return 0;
	return pp_vec_push(&changes->waiting,
			   ((struct pp_change){ PP_CHANGE_LOSS, .mapping.since = whole_until }),
			   err);
}

static int drain_all(struct pp_changes *changes, struct pp_error *err)
{
	PP_EACH(ring, &changes->rings)
		if (drain(changes, ring, err))
			return -1;
	return 0;
}

/* A coarse clock gives equal times, and then the order is that in which a process starts. */
static int compare_changes(const void *left, const void *right)
{
	const struct pp_change *a = left, *b = right;

	return PP_COMPARE(a->mapping.since, b->mapping.since) ?: PP_COMPARE(b->kind, a->kind);
}

int pp_changes_collect(struct pp_changes *changes, size_t *ready, struct pp_error *err)
{
	struct pp_change_list *waiting = &changes->waiting;
	uint64_t latest = 0;

	*ready = 0;
	if (drain_all(changes, err))
		return -1;
	if (!waiting->count)
		return 0;
	PP_EACH(change, waiting)
		latest = MAX(latest, change->mapping.since);
	/* What led to a change may have gone to a ring that had just been read. */
	if (drain_all(changes, err))
		return -1;
	pp_vec_sort(waiting, compare_changes);
	*ready = PP_COUNT_LEADING(i, waiting->count, waiting->items[i].mapping.since <= latest);
	return 0;
}

void pp_changes_release(struct pp_changes *changes, size_t count)
{
	struct pp_change_list *waiting = &changes->waiting;

	if (!count)
		return;
	for (size_t i = 0; i < count; i++)
		free(waiting->items[i].mapping.path);
	waiting->count -= count;
	memmove(waiting->items, waiting->items + count, waiting->count * sizeof(*waiting->items));
}
