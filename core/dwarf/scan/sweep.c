#include "dwarf/scan/sweep.h"

#include <sys/param.h>

#include "base/pages.h"

enum {
	BYTES_PER_MARK = 4 << 10,
	/* Linux maps this much around a fault. */
	FAULT_AROUND = 64 << 10,
	CHUNK_SIZE = 1 << 20,
	WINDOW_SIZE = 16 << 20,
};

/* From `start` to before `end`, in .debug_info. */
struct span {
	size_t start, end;
};

struct sweep {
	struct pp_scan_file *file;
	const struct pp_needles *needles; /* or NULL */
	bool *marks;
	bool release;
	struct span window, behind;
};

static bool is_marked(const bool *marks, struct span span)
{
	size_t first = span.start / BYTES_PER_MARK;

	return memchr(marks + first, true, howmany(span.end, BYTES_PER_MARK) - first);
}

static void search_chunk(const struct sweep *sweep, struct span chunk)
{
	struct pp_bytes info = sweep->file->info;
	/* A needle may reach into the next chunk. */
	size_t end = MIN(chunk.end + PP_NEEDLE_SIZE - 1, info.size);

	/* The search's prefetches are dropped on unmapped pages, so fault them in first. */
	for (size_t at = chunk.start; at < chunk.end; at += FAULT_AROUND)
		(void)*(const volatile uint8_t *)&info.data[at];
	for (size_t at = chunk.start; sweep->needles && at < chunk.end;
	     at = roundup(at + 1, BYTES_PER_MARK)) {
		at += pp_find_needle(sweep->needles, (struct pp_bytes){ info.data + at, end - at });
		if (at < chunk.end)
			sweep->marks[at / BYTES_PER_MARK] = true;
	}
}

static void unmap(const struct pp_scan_file *file, struct span span)
{
	pp_unmap_pages((struct pp_bytes){ file->info.data + span.start, span.end - span.start });
}

static void release_unmarked(const struct sweep *sweep)
{
	const struct pp_scan_file *file = sweep->file;
	const struct pp_scan_unit *last = &file->units.items[file->units.count - 1];
	struct span unmarked = { sweep->behind.start, sweep->behind.start };
	Dwarf_Die unit;

	/*
	 * To open a unit, libdw reads all earlier unit headers, which would map these pages again.
	 * So let it read them now. Before DWARF 5 it would parse their abbreviations too, which
	 * costs more than the memory is worth.
	 */
	if (last->encoding.version >= 5)
		dwarf_offdie(file->handle, last->root - file->info.data, &unit);
	for (size_t at = sweep->behind.start; at < sweep->behind.end; at += CHUNK_SIZE) {
		unmarked.end = at + CHUNK_SIZE;
		if (is_marked(sweep->marks, (struct span){ at, unmarked.end })) {
			unmap(file, (struct span){ unmarked.start, at });
			unmarked.start = unmarked.end;
		}
	}
	unmap(file, unmarked);
}

/* Job 0 lists the previous window's units and unmaps it. The others search this one's chunks. */
static bool run_job(void *context, unsigned worker, size_t index)
{
	const struct sweep *sweep = context;

	(void)worker;
	if (index) {
		size_t start = sweep->window.start + (index - 1) * CHUNK_SIZE;

		search_chunk(sweep,
			     (struct span){ start, MIN(start + CHUNK_SIZE, sweep->window.end) });
		return true;
	}
	if (!pp_scan_file_list_units(sweep->file, sweep->behind.end))
		return false;
	if (sweep->release && sweep->behind.end)
		release_unmarked(sweep);
	return true;
}

static bool run(struct sweep *sweep, struct pp_task *task)
{
	struct pp_task unreported = { .threads = task->threads };
	size_t size = sweep->file->info.size;

	while (sweep->window.end < size) {
		size_t start = sweep->window.end, length = MIN(size - start, WINDOW_SIZE);

		sweep->behind = sweep->window;
		sweep->window = (struct span){ start, start + length };
		if (!pp_task_report(task, start, size) ||
		    !pp_run_jobs(&unreported, 1 + howmany(length, CHUNK_SIZE), run_job, sweep))
			return false;
	}
	return size && pp_scan_file_list_units(sweep->file, size);
}

bool pp_sweep_for_units(struct pp_scan_file *file, struct pp_task *task)
{
	return file->tables || run(&(struct sweep){ .file = file }, task);
}

bool pp_sweep_for_needles(struct pp_scan_file *file, const struct pp_needles *needles, bool release,
			  struct pp_task *task, bool **marks)
{
	*marks = calloc(file->info.size / BYTES_PER_MARK + 1, sizeof(**marks));

	struct sweep sweep = { .file = file,
			       .needles = needles,
			       .marks = *marks,
			       .release = release && file->info_is_mapped };

	return *marks && run(&sweep, task);
}

bool pp_unit_is_marked(const struct pp_scan_unit *unit, const bool *marks)
{
	const uint8_t *info = unit->file->info.data;

	return is_marked(marks, (struct span){ unit->start - info, unit->end - info });
}
