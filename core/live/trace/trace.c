/* Running a plan, and reading its hits. */
#include <time.h>
#include <unistd.h>

#include "base/sized.h"
#include "live/live.h"
#include "live/stack/namer.h"
#include "live/trace/maps.h"
#include "live/trace/probes.h"
#include "live/trace/processes.h"
#include "live/trace/task_layout.h"
#include "live/trace/totals.h"
#include "render/trace/decode.h"

enum {
	/* How long a program that was running at the stop may take to finish its record. */
	SETTLING_STEPS = 500,
	STEP_NANOSECONDS = 1000000,
};

struct pp_trace {
	struct pp_trace_layout layout;
	struct pp_open_maps maps;
	struct pp_attachments attachments;
	struct pp_decoder decoder;
	struct pp_namer *namer; /* NULL if there is nothing to name */
	int fd;			/* as in pp_trace_info */
	uint64_t count;		/* as in the options */
	uint64_t hits, missed;
	uint64_t uncounted; /* the totals were full */
	bool is_stopped;
	bool tallies, has_totals;
	struct pp_totals totals;
	size_t totals_given;
};

static void set_on(struct pp_trace *trace, bool is_on)
{
	*(volatile uint64_t *)&trace->maps.state->is_on = is_on;
	__sync_synchronize();
}

static int check_plan(const struct pp_trace_plan *plan, struct pp_error *err)
{
	const struct pp_arch *host;

	if (pp_live_require_arch(&host, err))
		return -1;
	if (plan->kernel != host)
		return pp_fail(err, PP_USAGE, "the plan is for %s, but this kernel is for %s",
			       plan->kernel->name, host->name);
	PP_EACH(file, &plan->files)
		if (pp_live_check_identity(file->path, file->module, file->identity, err))
			return -1;
	return 0;
}

static int attach(struct pp_trace *trace, const struct pp_trace_options *options,
		  struct pp_error *err)
{
	PP_AUTO_FREE struct pp_traced_process *processes =
		calloc(options->pid_count + 1, sizeof(*processes));
	struct pp_trace_setup setup = { &trace->layout,
					trace->maps.descriptors,
					.own_pid = (uint32_t)getpid(),
					.processes = processes,
					.process_count = options->pid_count,
					.count = options->count,
					.rate = options->rate };

	if (!processes)
		return pp_fail_no_memory(err);
	/* Its time tells which files a hit's process had mapped. */
	setup.no_time = options->no_time && !pp_names_need_each_hit(&trace->layout);
	if (pp_own_pid_namespace(&setup.namespace, err))
		return -1;
	for (size_t i = 0; i < options->pid_count; i++)
		if (pp_describe_process(options->pids[i], setup.namespace, &processes[i], err))
			return -1;
	if (options->stack && pp_plan_probes_kernel(trace->layout.plan))
		setup.user_registers = pp_find_user_registers(&setup);
	return pp_find_thread_pointer(&setup, err)
		       ?: pp_attach_trace(&setup, &trace->attachments, err);
}

static int start_naming(struct pp_trace *trace, const struct pp_trace_options *options,
			struct pp_error *err)
{
	trace->fd = trace->maps.descriptors.ring;
	if (pp_namer_open(&trace->decoder, options, &trace->namer, err))
		return -1;
	return trace->namer ? pp_namer_watch(trace->namer, trace->fd, &trace->fd, err) : 0;
}

static int start(struct pp_trace *trace, const struct pp_trace_plan *plan,
		 const struct pp_trace_options *options, struct pp_error *err)
{
	if (options->pid_count > PP_MAX_TRACED_PROCESSES)
		return pp_fail(err, PP_LIMIT, "a trace takes at most %d processes",
			       PP_MAX_TRACED_PROCESSES);
	if (options->stack && options->histogram)
		return pp_fail(err, PP_USAGE, "a histogram has no stacks");
	trace->layout.has_stacks = options->stack;
	trace->count = options->count;
	trace->tallies = options->tally || options->histogram;
	trace->decoder.layout = &trace->layout;
	if (check_plan(plan, err) ||
	    pp_trace_lay_out(plan, options->histogram, &trace->layout, err) ||
	    pp_decoder_init(&trace->decoder, err) ||
	    pp_open_maps(&trace->layout, options->children,
			 trace->tallies && !pp_names_need_each_hit(&trace->layout), &trace->maps,
			 err) ||
	    attach(trace, options, err) || start_naming(trace, options, err))
		return -1;
	/* All probes start at once, so no return comes without the entry that it could have had. */
	set_on(trace, true);
	return 0;
}

int pp_trace_start(const struct pp_trace_plan *plan, const struct pp_trace_options *options,
		   struct pp_trace **out, struct pp_error *err)
{
	struct pp_trace *trace = calloc(1, sizeof(*trace));
	struct pp_trace_options given;

	if (!trace)
		return pp_fail_no_memory(err);
	trace->maps = PP_NO_MAPS;
	if (pp_take_sized(&given, options, err) || start(trace, plan, &given, err)) {
		pp_trace_close(trace);
		return -1;
	}
	*out = trace;
	return 0;
}

static bool is_complete(const struct pp_trace *trace)
{
	return trace->count && trace->hits >= trace->count;
}

static int decode(struct pp_trace *trace, struct pp_bytes record, struct pp_hit *out,
		  struct pp_error *err)
{
	return trace->namer ? pp_namer_decode(trace->namer, record, out, err)
			    : pp_decode_record(&trace->decoder, record.data, record.size, out, err);
}

static int add_to_totals(struct pp_trace *trace, const struct pp_hit *hit, uint64_t count,
			 struct pp_error *err)
{
	int is_counted = pp_totals_add(&trace->totals, hit, count, err);

	*(is_counted ? &trace->hits : &trace->uncounted) += count;
	return is_counted < 0 ? -1 : 0;
}

/* After the stop, it waits a while for a record that is still being written. */
static bool next_record(struct pp_trace *trace, struct pp_bytes *out)
{
	struct pp_ring *ring = &trace->maps.ring;

	for (int step = 0; !pp_ring_peek(ring, out); step++) {
		if (!trace->is_stopped || !pp_ring_waiting(ring) || step == SETTLING_STEPS)
			return false;
		nanosleep(&(struct timespec){ .tv_nsec = STEP_NANOSECONDS }, NULL);
	}
	return true;
}

static int read_ring(struct pp_trace *trace, bool (*take)(void *, const struct pp_hit *),
		     void *context, struct pp_error *err)
{
	struct pp_ring *ring = &trace->maps.ring;
	size_t waiting = trace->is_stopped ? SIZE_MAX : pp_ring_waiting(ring);
	struct pp_bytes record;
	struct pp_hit hit;
	bool goes_on = true;

	/* A flood must not keep the caller here. */
	for (size_t read = 0;
	     goes_on && read < waiting && !is_complete(trace) && next_record(trace, &record);
	     read += ring->taken) {
		if (decode(trace, record, &hit, err) ||
		    (trace->tallies && add_to_totals(trace, &hit, 1, err)))
			return -1;
		if (!trace->tallies) {
			trace->hits++;
			goes_on = take(context, &hit);
		}
		pp_ring_release(ring);
	}
	return 0;
}

static int collect_tally(struct pp_trace *trace, struct pp_error *err)
{
	size_t size = trace->layout.largest_record;
	PP_AUTO_FREE struct pp_record_head *record = malloc(size);
	int map = trace->maps.descriptors.tally;
	struct pp_hit hit;
	uint64_t key;

	if (!record)
		return pp_fail_no_memory(err);
	for (const uint64_t *last = NULL; map >= 0 && pp_next_map_entry(map, last, &key, record);
	     last = &key)
		if (record->time &&
		    (decode(trace, (struct pp_bytes){ (const void *)record, size }, &hit, err) ||
		     add_to_totals(trace, &hit, record->time, err)))
			return -1;
	pp_totals_sort(&trace->totals, trace->layout.is_histogram);
	trace->has_totals = true;
	return 0;
}

int pp_trace_read(struct pp_trace *trace, bool (*take)(void *context, const struct pp_hit *hit),
		  void *context, struct pp_error *err)
{
	const struct pp_total_list *totals = &trace->totals.all;

	if ((trace->namer && pp_namer_catch_up(trace->namer, err)) ||
	    read_ring(trace, take, context, err) ||
	    (trace->tallies && trace->is_stopped && !trace->has_totals &&
	     collect_tally(trace, err)))
		return -1;
	while (trace->has_totals && trace->totals_given < totals->count)
		if (!take(context, &totals->items[trace->totals_given++]->hit))
			break;
	return 0;
}

void pp_trace_stop(struct pp_trace *trace)
{
	if (trace->is_stopped)
		return;
	set_on(trace, false);
	trace->missed = pp_attachments_missed(&trace->attachments);
	trace->is_stopped = true;
}

void pp_trace_describe(const struct pp_trace *trace, struct pp_trace_info *out)
{
	const volatile struct pp_trace_state *state = trace->maps.state;
	const struct pp_ring *ring = &trace->maps.ring;

	pp_give_sized(out, .hits = trace->hits, .lost = state->lost + trace->uncounted,
		      .throttled = state->throttled, .unreadable = state->unreadable,
		      .missed = trace->missed, .unfollowed = state->unfollowed, .fd = trace->fd,
		      .is_complete = trace->count && state->taken >= trace->count,
		      .is_filling = pp_ring_waiting(ring) > ring->size / 8);
}

void pp_trace_close(struct pp_trace *trace)
{
	if (!trace)
		return;
	pp_attachments_fini(&trace->attachments);
	pp_close_maps(&trace->maps);
	pp_totals_fini(&trace->totals);
	pp_namer_close(trace->namer);
	pp_decoder_fini(&trace->decoder);
	pp_trace_layout_fini(&trace->layout);
	free(trace);
}
