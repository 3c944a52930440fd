#include "live/trace/totals.h"

#include <search.h>

enum {
	MOST_TOTALS = 65536
};

static void *keep(struct pp_arena *arena, const void *bytes, size_t size)
{
	void *kept = pp_arena_alloc(arena, size + 1);

	return kept && size ? memcpy(kept, bytes, size) : kept;
}

/* Names last as long as the plan. NULL when out of memory. */
static const struct pp_datum *keep_data(struct pp_arena *arena, const struct pp_datum *data,
					size_t count)
{
	struct pp_datum *kept = keep(arena, data, count * sizeof(*data));

	for (size_t i = 0; kept && i < count; i++) {
		struct pp_datum *datum = &kept[i];

		if (datum->kind >= PP_DATUM_RECORD
			    ? !(datum->members = keep_data(arena, datum->members, datum->size))
			    : datum->kind >= PP_DATUM_NAME &&
				      !(datum->text = keep(arena, datum->text, datum->size)))
			return NULL;
	}
	return kept;
}

static int keep_frames(struct pp_arena *arena, struct pp_hit *hit, struct pp_error *err)
{
	struct pp_frame *frames = keep(arena, hit->frames, hit->frame_count * sizeof(*frames));

	if (!frames)
		return pp_fail_no_memory(err);
	hit->frames = frames;
	for (size_t i = 0; i < hit->frame_count; i++)
		if (pp_arena_keep(arena, &frames[i].function, err) ||
		    pp_arena_keep(arena, &frames[i].file, err) ||
		    pp_arena_keep(arena, &frames[i].object, err))
			return -1;
	return pp_arena_keep(arena, &hit->stack_end, err);
}

static int compare_keys(const void *left, const void *right)
{
	const struct pp_total *a = left, *b = right;

	return PP_COMPARE(a->hit.spec, b->hit.spec) ?: strcmp(a->hit.label, b->hit.label)
		?: strcmp(a->key, b->key);
}

static int add_total(struct pp_totals *totals, const struct pp_total *first, struct pp_error *err)
{
	struct pp_total *total = keep(&totals->arena, first, sizeof(*first));

	if (!total || !(total->hit.values = keep_data(&totals->arena, first->hit.values,
						      first->hit.value_count)))
		return pp_fail_no_memory(err);
	if (pp_arena_keep(&totals->arena, &total->key, err) ||
	    keep_frames(&totals->arena, &total->hit, err) || pp_vec_push(&totals->all, total, err))
		return -1;
	return tsearch(total, &totals->by_key, compare_keys) ? 1 : pp_fail_no_memory(err);
}

int pp_totals_add(struct pp_totals *totals, const struct pp_hit *hit, uint64_t count,
		  struct pp_error *err)
{
	struct pp_total total = { .hit = *hit }, **found;
	PP_AUTO_FREE char *key = NULL;

	total.hit.time = total.hit.pid = total.hit.tid = 0;
	total.hit.cpu = 0;
	total.hit.comm = "";
	total.hit.count = 1;

	/* The returns of one function have different lines, and count together. */
	struct pp_hit unplaced = total.hit;

	unplaced.file = NULL;
	if (pp_hit_json(&unplaced, &key, err))
		return -1;
	total.key = key;
	total.hit.count = count;
	found = tfind(&total, &totals->by_key, compare_keys);
	if (!found)
		return totals->all.count < MOST_TOTALS ? add_total(totals, &total, err) : 0;
	(*found)->hit.count += count;
	if ((*found)->hit.line != hit->line)
		(*found)->hit.file = NULL;
	return 1;
}

static int compare_counts(const void *left, const void *right)
{
	const struct pp_total *a = *(struct pp_total *const *)left,
			      *b = *(struct pp_total *const *)right;

	return PP_COMPARE(b->hit.count, a->hit.count) ?: compare_keys(a, b);
}

static int compare_buckets(const void *left, const void *right)
{
	const struct pp_hit *a = &(*(struct pp_total *const *)left)->hit;
	const struct pp_hit *b = &(*(struct pp_total *const *)right)->hit;
	const struct pp_datum *x = a->values, *y = b->values;

	return PP_COMPARE(a->spec, b->spec) ?: strverscmp(a->label, b->label)
		?: PP_COMPARE(y->kind != PP_DATUM_MISSING, x->kind != PP_DATUM_MISSING)
		?: x->kind == PP_DATUM_SIGNED ? PP_COMPARE((int64_t)x->number, (int64_t)y->number)
					      : PP_COMPARE(x->number, y->number);
}

void pp_totals_sort(struct pp_totals *totals, bool is_histogram)
{
	pp_vec_sort(&totals->all, is_histogram ? compare_buckets : compare_counts);
}

static void keep_total(void *total)
{
	(void)total; /* it is in the arena */
}

void pp_totals_fini(struct pp_totals *totals)
{
	tdestroy(totals->by_key, keep_total);
	pp_vec_fini(&totals->all);
	pp_arena_fini(&totals->arena);
}
