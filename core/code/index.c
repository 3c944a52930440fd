#include "code/index.h"

struct range {
	uint64_t start, end;
	uint32_t copy;
};

PP_VEC(ranges, struct range);

static int compare_spans(const void *a, const void *b)
{
	return PP_COMPARE(((const struct pp_span *)a)->start, ((const struct pp_span *)b)->start);
}

static int collect_ranges(struct pp_body *body, struct ranges *ranges, struct pp_error *err)
{
	struct pp_spans *spans = &body->index->spans;
	Dwarf_Addr base, start, end;

	for (uint32_t copy = 1; copy < body->copies.count; copy++)
		for (ptrdiff_t at = 0; (at = dwarf_ranges(&body->copies.items[copy].die, at, &base,
							  &start, &end)) > 0;)
			if (start < end &&
			    (pp_vec_push(ranges, ((struct range){ start, end, copy }), err) ||
			     pp_vec_push(spans, (struct pp_span){ .start = start }, err) ||
			     pp_vec_push(spans, (struct pp_span){ .start = end }, err)))
				return -1;
	return 0;
}

/* An instance comes after those around it, so it overwrites them. */
static int find_spans(struct pp_body *body, struct pp_error *err)
{
	PP_AUTO_VEC struct ranges ranges = { 0 };
	struct pp_spans *spans = &body->index->spans;
	size_t kept = 0;

	if (collect_ranges(body, &ranges, err))
		return -1;
	pp_vec_sort(spans, compare_spans);
	PP_EACH(span, spans)
		if (!kept || span->start != spans->items[kept - 1].start)
			spans->items[kept++] = *span;
	spans->count = kept;
	PP_EACH(range, &ranges)
		for (size_t at = PP_COUNT_LEADING(i, kept, spans->items[i].start < range->start);
		     at < kept && spans->items[at].start < range->end; at++)
			spans->items[at].copy = range->copy;
	return 0;
}

static int compare_origins(const void *left, const void *right, void *copies)
{
	const struct pp_body_instance *all = copies;
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

	return PP_COMPARE(all[a].origin.addr, all[b].origin.addr) ?: PP_COMPARE(a, b);
}

static int compare_lines(const void *left, const void *right, void *rows)
{
	const struct pp_row *all = rows;
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

	return PP_COMPARE(all[a].line, all[b].line) ?: PP_COMPARE(a, b);
}

/* NULL when out of memory. */
static uint32_t *sorted_indexes(void *items, size_t count,
				int (*compare)(const void *, const void *, void *))
{
	uint32_t *order = calloc(count + 1, sizeof(*order));

	for (uint32_t i = 0; order && i < count; i++)
		order[i] = i;
	if (order)
		qsort_r(order, count, sizeof(*order), compare, items);
	return order;
}

static int link_alike(struct pp_body *body, struct pp_error *err)
{
	struct pp_body_instance *copies = body->copies.items;
	PP_AUTO_FREE uint32_t *order = sorted_indexes(copies, body->copies.count, compare_origins);

	if (!order)
		return pp_fail_no_memory(err);
	for (size_t i = 0; i < body->copies.count; i++) {
		struct pp_body_instance *copy = &copies[order[i]];
		struct pp_body_instance *before = i ? &copies[order[i - 1]] : NULL;

		copy->first_alike = copy;
		if (before && pp_same_die(&before->origin, &copy->origin)) {
			copy->first_alike = before->first_alike;
			before->next_alike = copy;
		}
	}
	for (uint32_t i = 0; i < body->copies.count; i++)
		if (copies[i].first_alike == &copies[i] &&
		    pp_vec_push(&body->index->sources, i, err))
			return -1;
	return 0;
}

int pp_body_make_index(struct pp_body *body, struct pp_error *err)
{
	pp_body_free_index(body);

	struct pp_body_index *index = body->index = calloc(1, sizeof(*index));

	if (!index)
		return pp_fail_no_memory(err);
	index->by_line = sorted_indexes(body->rows.items, body->rows.count, compare_lines);
	index->owners = calloc(body->rows.count + 1, sizeof(*index->owners));
	index->is_held = calloc(body->copies.count, sizeof(*index->is_held));
	if (!index->by_line || !index->owners || !index->is_held)
		return pp_fail_no_memory(err);
	return find_spans(body, err) ?: link_alike(body, err);
}

size_t pp_body_index_bytes(const struct pp_body *body)
{
	if (!body->index)
		return 0;
	return body->index->spans.capacity * sizeof(struct pp_span) +
	       2 * body->rows.count * sizeof(uint32_t);
}

void pp_body_free_index(struct pp_body *body)
{
	struct pp_body_index *index = PP_TAKE(body->index);

	if (!index)
		return;
	pp_vec_fini(&index->spans);
	pp_vec_fini(&index->sources);
	pp_vec_fini(&index->nested);
	free(index->by_line);
	free(index->owners);
	free(index->is_held);
	free(index);
}

struct pp_line_rows pp_body_rows_on(const struct pp_body *body, int line)
{
	const uint32_t *order = body->index->by_line;
	const struct pp_row *rows = body->rows.items;
	size_t first = PP_COUNT_LEADING(i, body->rows.count, rows[order[i]].line < line);
	size_t end = PP_COUNT_LEADING(i, body->rows.count, rows[order[i]].line <= line);

	return (struct pp_line_rows){ order + first, end - first };
}

struct pp_body_instance *pp_body_innermost(const struct pp_body *body, uint64_t address)
{
	const struct pp_spans *spans = &body->index->spans;
	size_t after = PP_COUNT_LEADING(i, spans->count, spans->items[i].start <= address);

	return &body->copies.items[after ? spans->items[after - 1].copy : 0];
}
