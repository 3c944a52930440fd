/* Histograms, drawn or as JSON. */
#include <sys/param.h>

#include "cli/trace/trace.h"

enum {
	BAR_WIDTH = 40
};

static bool is_same_place(const struct pp_hit *a, const struct pp_hit *b)
{
	return a->spec == b->spec && !strcmp(a->label, b->label);
}

static void add_row(struct pp_text *out, struct pp_datum low, struct pp_datum high, uint64_t count,
		    uint64_t most)
{
	PP_AUTO_TEXT struct pp_text range = { 0 };
	char bar[BAR_WIDTH];

	pp_add_datum_text(&range, &low);
	if (high.number != low.number) {
		pp_text_add(&range, " .. ");
		pp_add_datum_text(&range, &high);
	}
	/* No bucket with a hit looks empty. */
	pp_text_add(out, "%24s %10" PRIu64 " |%.*s\n", pp_text_chars(&range), count,
		    (int)MAX((double)count / (double)most * BAR_WIDTH, count > 0),
		    (char *)memset(bar, '#', sizeof(bar)));
	out->failed |= range.failed;
}

/* The buckets between two that have hits. */
static void add_empty_rows(struct pp_text *out, const struct pp_hit *before,
			   const struct pp_hit *after)
{
	struct pp_datum low = before->values[1], high = low;

	if (after->values->kind != low.kind || low.kind == PP_DATUM_MISSING)
		return;
	for (int row = 0; row < 128 && (low.number = high.number + 1) != after->values->number;
	     row++) {
		if (low.kind == PP_DATUM_SIGNED && (int64_t)low.number < 0)
			high.number =
				low.number == UINT64_MAX ? UINT64_MAX : ~(~low.number / 2 + 1);
		else
			high.number = low.number ? 2 * low.number - 1 : 0;
		add_row(out, low, high, 0, 1);
	}
}

static void draw(struct pp_text *out, const char *name, const struct pp_hit *first,
		 const struct pp_hit *end)
{
	uint64_t most = 1;

	for (const struct pp_hit *bucket = first; bucket < end; bucket++)
		most = MAX(most, bucket->count);
	pp_add_escaped(out, first->label, strlen(first->label));
	pp_text_add(out, "  ");
	pp_add_escaped(out, name, strlen(name));
	pp_text_add(out, "\n");
	for (const struct pp_hit *bucket = first; bucket < end; bucket++) {
		if (bucket > first)
			add_empty_rows(out, bucket - 1, bucket);
		add_row(out, bucket->values[0], bucket->values[1], bucket->count, most);
	}
}

/* A bucket's ends are spelt as any hit's values are. */
static int add_bucket_json(json_t *histogram, const struct pp_hit *bucket, struct pp_error *err)
{
	json_int_t count = (json_int_t)bucket->count;
	PP_AUTO_FREE char *text = NULL;

	if (bucket->values->kind == PP_DATUM_MISSING)
		return json_object_set_new(json_object_get(histogram, "missing"),
					   bucket->values->text, json_integer(count))
			       ? pp_fail_no_memory(err)
			       : 0;
	if (pp_hit_json(bucket, &text, err))
		return -1;

	json_auto_t *hit = json_loads(text, 0, NULL);
	json_t *ends = json_object_get(hit, "values");

	if (json_object_set_new(ends, "count", json_integer(count)) ||
	    json_array_append(json_object_get(histogram, "buckets"), ends))
		return pp_fail_no_memory(err);
	return 0;
}

static int add_json(struct pp_text *out, const char *name, const struct pp_hit *first,
		    const struct pp_hit *end, struct pp_error *err)
{
	json_auto_t *histogram =
		json_pack("{s:o, s:[], s:{}}", "name", pp_json_text(name), "buckets", "missing");
	PP_AUTO_FREE char *text = NULL;

	for (const struct pp_hit *bucket = first; bucket < end; bucket++)
		if (add_bucket_json(histogram, bucket, err))
			return -1;
	if (pp_json_dump(json_pack("{s:i, s:o, s:o, s:O}", "schema", PP_JSON_SCHEMA, "event",
				   pp_json_text(first->event), "place", pp_json_text(first->label),
				   "histogram", histogram),
			 &text, err))
		return -1;
	pp_text_add(out, "%s\n", text);
	return 0;
}

int pp_add_histograms(struct pp_text *out, const struct pp_trace_command *command,
		      const struct pp_buckets *buckets, struct pp_error *err)
{
	const char *name = command->trace.histogram;

	for (size_t first = 0, end = 0; first < buckets->count; first = end) {
		while (end < buckets->count &&
		       is_same_place(&buckets->items[first], &buckets->items[end]))
			end++;
		if (!command->probe.json)
			draw(out, name, buckets->items + first, buckets->items + end);
		else if (add_json(out, name, buckets->items + first, buckets->items + end, err))
			return -1;
	}
	return 0;
}
