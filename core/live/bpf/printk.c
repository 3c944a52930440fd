#include "live/bpf/printk.h"

#ifdef PP_HAVE_LIBBPF

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/text.h"
#include "base/text_file.h"
#include "base/vec.h"
#include "live/bpf/printk_format.h"

enum {
	BUFFER_BYTES = 1 << 21, /* for each CPU */
};

/* With the sample types that are asked for below. */
struct sample {
	struct perf_event_header header;
	uint32_t process, thread;
	uint64_t time;
	uint32_t size;
	uint8_t record[];
};

PP_VEC(messages, struct pp_bpf_message);

struct pp_bpf_printk {
	struct pp_bpf_printk_format format;
	int map;
	struct perf_buffer *buffer;
	struct messages messages;
	struct pp_arena texts;
	uint64_t sent, received;
};

static bool keep_sample(struct pp_bpf_printk *printk, int cpu, const struct sample *sample)
{
	struct pp_bpf_message message = { .time = sample->time,
					  .pid = sample->thread,
					  .cpu = cpu,
					  .order = printk->messages.count };
	struct pp_bytes record = { sample->record, sample->size }, text;
	struct pp_error ignored;

	if (!pp_bpf_printk_text(&printk->format, record, &text))
		return false;
	message.text = pp_arena_strndup(&printk->texts, (const char *)text.data, text.size);
	return message.text && !pp_vec_push(&printk->messages, message, &ignored);
}

static enum bpf_perf_event_ret on_record(void *context, int cpu, struct perf_event_header *header)
{
	struct pp_bpf_printk *printk = context;

	if (header->type == PERF_RECORD_SAMPLE)
		printk->received += keep_sample(printk, cpu, (const struct sample *)header);
	return LIBBPF_PERF_EVENT_CONT;
}

static int open_buffers(struct pp_bpf_printk *printk, struct pp_error *err)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.size = sizeof(attr),
		.config = printk->format.event_id,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_RAW,
		.watermark = 1,
		.wakeup_watermark = BUFFER_BYTES / 4,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
	};

	/* No program uses the map, but libbpf's reader wants one to keep its events in. */
	printk->map = bpf_map_create(BPF_MAP_TYPE_PERF_EVENT_ARRAY, NULL, sizeof(int), sizeof(int),
				     libbpf_num_possible_cpus(), NULL);
	if (printk->map >= 0)
		printk->buffer = perf_buffer__new_raw(printk->map, BUFFER_BYTES / getpagesize(),
						      &attr, on_record, printk, NULL);
	if (!printk->buffer)
		return pp_fail_errno(err, "cannot open the output of bpf_trace_printk");
	return 0;
}

int pp_bpf_printk_open(const char *tracefs, struct pp_bpf_printk **out, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text path = { 0 };
	PP_AUTO_FREE char *text = NULL;
	struct pp_bpf_printk_format format;
	struct pp_bpf_printk *printk;

	pp_text_add(&path, "%s/events/bpf_trace/bpf_trace_printk/format", tracefs);
	if (pp_text_check(&path, err) ||
	    pp_read_text_file(path.chars, "an event's format", &text, err))
		return -1;
	if (!pp_bpf_printk_format_parse(text, &format))
		return pp_fail(err, PP_CORRUPT, "%s gives no ID or no text field", path.chars);
	printk = calloc(1, sizeof(*printk));
	if (!printk)
		return pp_fail_no_memory(err);
	printk->format = format;
	if (open_buffers(printk, err)) {
		pp_bpf_printk_close(printk);
		return -1;
	}
	*out = printk;
	return 0;
}

int pp_bpf_printk_fd(const struct pp_bpf_printk *printk)
{
	return perf_buffer__epoll_fd(printk->buffer);
}

static int by_time(const void *a, const void *b)
{
	const struct pp_bpf_message *left = a, *right = b;

	return left->time != right->time ? PP_COMPARE(left->time, right->time)
					 : PP_COMPARE(left->order, right->order);
}

int pp_bpf_printk_read(struct pp_bpf_printk *printk, const struct pp_bpf_message **out,
		       size_t *count, struct pp_error *err)
{
	printk->messages.count = 0;
	pp_arena_fini(&printk->texts);
	if (perf_buffer__consume(printk->buffer))
		return pp_fail_errno(err, "cannot read the output of bpf_trace_printk");
	pp_vec_sort(&printk->messages, by_time);
	*out = printk->messages.items;
	*count = printk->messages.count;
	return 0;
}

/* The events' own counts also cover a loss at the very end, which no record would report. */
void pp_bpf_printk_stop(struct pp_bpf_printk *printk)
{
	for (size_t i = 0; i < perf_buffer__buffer_cnt(printk->buffer); i++) {
		int event = perf_buffer__buffer_fd(printk->buffer, i);
		uint64_t count;

		if (!ioctl(event, PERF_EVENT_IOC_DISABLE, 0) &&
		    read(event, &count, sizeof(count)) == sizeof(count))
			printk->sent += count;
	}
}

uint64_t pp_bpf_printk_lost(const struct pp_bpf_printk *printk)
{
	return printk->sent > printk->received ? printk->sent - printk->received : 0;
}

void pp_bpf_printk_close(struct pp_bpf_printk *printk)
{
	if (!printk)
		return;
	perf_buffer__free(printk->buffer);
	if (printk->map >= 0)
		close(printk->map);
	pp_vec_fini(&printk->messages);
	pp_arena_fini(&printk->texts);
	free(printk);
}

#endif
