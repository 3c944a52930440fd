#include "dwarf/scan/sweep.h"

#include <pthread.h>
#include <sys/param.h>

#include "base/pages.h"

enum {
	BYTES_PER_MARK = 4 << 10,
	/* Linux maps this much around a fault. */
	FAULT_AROUND = 64 << 10,
	/* What one page table maps. Threads that shared one would wait for its lock. */
	CHUNK_SIZE = 2 << 20,
	/* Each call to unmap interrupts the other threads. */
	UNMAPPED_AT_ONCE = 32 << 20,
};

/* From `start` to before `end`, in .debug_info. */
struct span {
	size_t start, end;
};

struct sweep {
	struct pp_scan_file *file;
	const struct pp_needles *needles; /* or NULL */
	bool *marks;
	pp_unit_visitor *visit; /* or NULL */
	void *context;
	const atomic_size_t *limit; /* or NULL */
	bool release;
	pthread_mutex_t lock; /* over the list of units, and libdw */
};

/* Chunks and marks are aligned in memory, so they start this far before the section. */
static size_t lead_of(const struct pp_scan_file *file)
{
	return (uintptr_t)file->info.data % CHUNK_SIZE;
}

static size_t mark_of(const struct pp_scan_file *file, size_t offset)
{
	return (lead_of(file) + offset) / BYTES_PER_MARK;
}

static void unmap(const struct pp_scan_file *file, struct span span)
{
	pp_unmap_pages((struct pp_bytes){ file->info.data + span.start, span.end - span.start });
}

/* Gives whether it holds a needle. */
static bool search_chunk(const struct sweep *sweep, struct span chunk)
{
	const struct pp_scan_file *file = sweep->file;
	/* A needle may reach into the next chunk. */
	size_t end = MIN(chunk.end + PP_NEEDLE_SIZE - 1, file->info.size);
	bool found = false;

	for (size_t at = chunk.start; at < chunk.end;) {
		at += pp_find_needle(sweep->needles,
				     (struct pp_bytes){ file->info.data + at, end - at });
		if (at < chunk.end)
			found = sweep->marks[mark_of(file, at)] = true;
		at = (mark_of(file, at) + 1) * BYTES_PER_MARK - lead_of(file);
	}
	return found;
}

/* Lists the units up to the chunk's end, and copies those that start in it. */
static bool list_units(const struct sweep *sweep, struct span chunk, struct pp_scan_units *out)
{
	struct pp_scan_file *file = sweep->file;
	const struct pp_scan_units *units = &file->units;
	struct pp_error ignored;
	Dwarf_Die die;

	if (!pp_scan_file_list_units(file, chunk.end))
		return false;

	const struct pp_scan_unit *last = &units->items[units->count - 1];

	/*
	 * To open a unit, libdw reads all earlier unit headers, which would map these pages again.
	 * So let it read them now. Before DWARF 5 it would parse their abbreviations too, which
	 * costs more than the memory is worth.
	 */
	if (sweep->release && last->encoding.version >= 5)
		dwarf_offdie(file->handle, last->root - file->info.data, &die);
	for (size_t at = PP_COUNT_LEADING(i, units->count,
					  units->items[i].start < file->info.data + chunk.start);
	     sweep->visit && at < units->count &&
	     units->items[at].start < file->info.data + chunk.end;
	     at++)
		if (pp_vec_push(out, units->items[at], &ignored))
			return false;
	return true;
}

static bool visit_unit(const struct sweep *sweep, unsigned worker, struct pp_scan_unit unit)
{
	struct pp_abbrev_table table = { pp_abbrev_bytes_of(&unit), unit.encoding, false, NULL };

	unit.table = &table;
	return sweep->visit(sweep->context, worker, &unit);
}

static bool sweep_chunk(void *context, unsigned worker, size_t index)
{
	struct sweep *sweep = context;
	struct pp_scan_file *file = sweep->file;
	size_t end = (index + 1) * CHUNK_SIZE - lead_of(file);
	struct span chunk = { index ? end - CHUNK_SIZE : 0, MIN(end, file->info.size) };
	PP_AUTO_VEC struct pp_scan_units units = { 0 };

	if (sweep->limit && chunk.start > *sweep->limit)
		return true;
	/* Prefetches are dropped on unmapped pages, and a fault would hold up the lock. */
	for (size_t at = chunk.start; at < chunk.end; at += FAULT_AROUND)
		(void)*(const volatile uint8_t *)&file->info.data[at];

	bool stays = (sweep->needles && search_chunk(sweep, chunk)) || !sweep->release;

	pthread_mutex_lock(&sweep->lock);

	bool listed = list_units(sweep, chunk, &units);

	file->left_mapped += stays ? chunk.end - chunk.start : 0;
	pthread_mutex_unlock(&sweep->lock);
	PP_EACH(unit, &units)
		listed = listed && visit_unit(sweep, worker, *unit);
	if (!stays)
		unmap(file, chunk);
	return listed;
}

static bool run(struct sweep sweep, struct pp_task *task)
{
	struct pp_scan_file *file = sweep.file;

	/* A small section is not worth libdw's reading of every header. */
	sweep.release &= file->info_is_mapped && file->info.size > UNMAPPED_AT_ONCE;
	sweep.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	return file->info.size &&
	       pp_run_jobs(task, howmany(lead_of(file) + file->info.size, CHUNK_SIZE), sweep_chunk,
			   &sweep);
}

bool pp_sweep_for_units(struct pp_scan_file *file, struct pp_task *task)
{
	return file->tables || run((struct sweep){ .file = file }, task);
}

bool pp_sweep_roots(struct pp_scan_file *file, struct pp_task *task, pp_unit_visitor *visit,
		    void *context, const atomic_size_t *limit)
{
	/* After a second sweep, more are likely. */
	return run((struct sweep){ .file = file,
				   .visit = visit,
				   .context = context,
				   .limit = limit,
				   .release = !file->units.count },
		   task);
}

bool pp_sweep_for_needles(struct pp_scan_file *file, const struct pp_needles *needles, bool release,
			  struct pp_task *task, bool **marks)
{
	*marks = calloc(mark_of(file, file->info.size) + 1, sizeof(**marks));
	return *marks && run((struct sweep){ .file = file,
					     .needles = needles,
					     .marks = *marks,
					     .release = release },
			     task);
}

bool pp_unit_is_marked(const struct pp_scan_unit *unit, const bool *marks)
{
	const struct pp_scan_file *file = unit->file;
	size_t first = mark_of(file, (size_t)(unit->start - file->info.data));
	size_t last = mark_of(file, (size_t)(unit->end - 1 - file->info.data));

	return memchr(marks + first, true, last + 1 - first);
}

static bool unmap_part(void *context, unsigned worker, size_t index)
{
	const struct pp_scan_file *file = context;
	size_t start = index * UNMAPPED_AT_ONCE;

	(void)worker;
	unmap(file, (struct span){ start, MIN(start + UNMAPPED_AT_ONCE, file->info.size) });
	return true;
}

void pp_unmap_swept(struct pp_scan_file *file, const struct pp_work *work)
{
	if (!file->info_is_mapped || file->left_mapped < UNMAPPED_AT_ONCE)
		return;

	struct pp_task unreported = pp_unreported_task(work, file->info.size);

	pp_run_jobs(&unreported, howmany(file->info.size, UNMAPPED_AT_ONCE), unmap_part, file);
}
