#include "dwarf/scan/sweep.h"

#include <pthread.h>
#include <sys/param.h>

#include "base/pages.h"

enum {
	BYTES_PER_MARK = 4 << 10,
	/* What one page table maps. Threads that shared one would wait for its lock. */
	TABLE_SPAN = 2 << 20,
	CHUNK_SIZE = 2 * TABLE_SPAN,
	/* Each call to unmap interrupts the other threads. */
	LEAST_GAP = 256 << 10,
	/* Less is not worth unmapping early. */
	WORTH_UNMAPPING = 32 << 20,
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
	size_t opened;	      /* as for pp_sweep_for_needles */
	pthread_mutex_t lock; /* over the list of units, and libdw */
};

/* In a mapping, chunks and marks are aligned, so they start this far before the section. */
static size_t lead_of(const struct pp_scan_file *file)
{
	return file->info_is_mapped ? (uintptr_t)file->info.data % TABLE_SPAN : 0;
}

static size_t count_chunks(const struct pp_scan_file *file)
{
	return howmany(lead_of(file) + file->info.size, CHUNK_SIZE);
}

static struct span chunk_at(const struct pp_scan_file *file, size_t index)
{
	size_t end = (index + 1) * CHUNK_SIZE - lead_of(file);

	return (struct span){ index ? end - CHUNK_SIZE : 0, MIN(end, file->info.size) };
}

static size_t mark_of(const struct pp_scan_file *file, size_t offset)
{
	return (lead_of(file) + offset) / BYTES_PER_MARK;
}

static void unmap(const struct pp_scan_file *file, struct span span)
{
	pp_unmap_pages((struct pp_bytes){ file->info.data + span.start, span.end - span.start });
}

static void search_chunk(const struct sweep *sweep, struct span chunk)
{
	const struct pp_scan_file *file = sweep->file;
	/* A needle may reach into the next chunk. */
	size_t end = MIN(chunk.end + PP_NEEDLE_SIZE - 1, file->info.size);

	for (size_t at = chunk.start; at < chunk.end;) {
		at += pp_find_needle(sweep->needles,
				     (struct pp_bytes){ file->info.data + at, end - at });
		if (at < chunk.end)
			sweep->marks[mark_of(file, at)] = true;
		at = (mark_of(file, at) + 1) * BYTES_PER_MARK - lead_of(file);
	}
}

/* Lists the units up to the chunk's end, and copies those that have bytes in it. */
static bool list_units(const struct sweep *sweep, struct span chunk, struct pp_scan_units *out)
{
	struct pp_scan_file *file = sweep->file;
	const struct pp_scan_units *units = &file->units;
	struct pp_error ignored;
	Dwarf_Die die;

	if (!pp_scan_file_list_units(file, chunk.end))
		return false;

	size_t begun = PP_COUNT_LEADING(i, units->count,
					units->items[i].start < file->info.data + chunk.end);
	const struct pp_scan_unit *last = &units->items[begun - 1];

	/*
	 * To open a unit, libdw reads all earlier unit headers, which would map these pages again.
	 * So let it read them now. Before DWARF 5 it would parse their abbreviations too, which
	 * costs more than the memory is worth.
	 */
	if (sweep->release && chunk.start < sweep->opened && last->encoding.version >= 5)
		dwarf_offdie(file->handle, last->root - file->info.data, &die);
	for (size_t at = PP_COUNT_LEADING(i, begun,
					  units->items[i].end <= file->info.data + chunk.start);
	     at < begun; at++)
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

static bool is_marked(const struct pp_scan_file *file, const bool *marks, struct span span)
{
	size_t first = mark_of(file, span.start);

	return memchr(marks + first, true, mark_of(file, span.end - 1) + 1 - first);
}

static struct span span_of(const struct pp_scan_unit *unit)
{
	return (struct span){ unit->start - unit->file->info.data,
			      unit->end - unit->file->info.data };
}

/* Unmaps the chunk but for the units that have needles in it. Gives how much stays. */
static size_t release_unmarked(const struct sweep *sweep, struct span chunk,
			       const struct pp_scan_units *units)
{
	size_t from = chunk.start, kept = 0;

	PP_EACH(unit, units) {
		struct span part = { MAX(span_of(unit).start, chunk.start),
				     MIN(span_of(unit).end, chunk.end) };

		if (!sweep->marks || !is_marked(sweep->file, sweep->marks, part))
			continue;
		if (part.start - from >= LEAST_GAP)
			unmap(sweep->file, (struct span){ from, part.start });
		kept += part.end - part.start;
		from = part.end;
	}
	unmap(sweep->file, (struct span){ from, chunk.end });
	return kept;
}

static bool sweep_chunk(void *context, unsigned worker, size_t index)
{
	struct sweep *sweep = context;
	struct pp_scan_file *file = sweep->file;
	struct span chunk = chunk_at(file, index);
	PP_AUTO_VEC struct pp_scan_units units = { 0 };

	if (sweep->limit && chunk.start > *sweep->limit)
		return true;
	/* A fault would hold up the lock. */
	pp_map_pages((struct pp_bytes){ file->info.data + chunk.start, chunk.end - chunk.start });

	if (sweep->needles)
		search_chunk(sweep, chunk);
	pthread_mutex_lock(&sweep->lock);

	bool listed = list_units(sweep, chunk, &units);

	pthread_mutex_unlock(&sweep->lock);
	PP_EACH(unit, &units)
		if (sweep->visit && unit->start >= file->info.data + chunk.start)
			listed = listed && visit_unit(sweep, worker, *unit);
	file->left_mapped +=
		sweep->release ? release_unmarked(sweep, chunk, &units) : chunk.end - chunk.start;
	return listed;
}

bool pp_sweep_can_release(const struct pp_scan_file *file)
{
	/* A small section is not worth libdw's reading of every header. */
	return file->info_is_mapped && file->info.size > WORTH_UNMAPPING;
}

static bool run(struct sweep sweep, struct pp_task *task)
{
	struct pp_scan_file *file = sweep.file;

	sweep.release &= pp_sweep_can_release(file);
	sweep.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	return file->info.size && pp_run_jobs(task, count_chunks(file), sweep_chunk, &sweep);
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
				   .release = !file->units.count,
				   .opened = SIZE_MAX },
		   task);
}

bool pp_sweep_for_needles(struct pp_scan_file *file, const struct pp_needles *needles, bool release,
			  size_t opened, struct pp_task *task, bool **marks)
{
	*marks = calloc(mark_of(file, file->info.size) + 1, sizeof(**marks));
	return *marks && run((struct sweep){ .file = file,
					     .needles = needles,
					     .marks = *marks,
					     .release = release,
					     .opened = opened },
			     task);
}

bool pp_unit_is_marked(const struct pp_scan_unit *unit, const bool *marks)
{
	return is_marked(unit->file, marks, span_of(unit));
}

bool pp_any_is_marked(const struct pp_scan_file *file, const bool *marks)
{
	return memchr(marks, true, mark_of(file, file->info.size) + 1);
}

static bool unmap_part(void *context, unsigned worker, size_t index)
{
	const struct pp_scan_file *file = context;

	(void)worker;
	unmap(file, chunk_at(file, index));
	return true;
}

void pp_unmap_swept(struct pp_scan_file *file, const struct pp_work *work)
{
	if (!file->info_is_mapped || file->left_mapped < WORTH_UNMAPPING)
		return;

	struct pp_task unreported = pp_unreported_task(work, file->info.size);

	pp_run_jobs(&unreported, count_chunks(file), unmap_part, file);
}
