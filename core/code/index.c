#include "code/index.h"

#include <sys/param.h>

#include "code/piece_index.h"

static int compare_spans(const void *a, const void *b)
{
	return PP_COMPARE(((const struct pp_span *)a)->start, ((const struct pp_span *)b)->start);
}

static uint32_t source_of(const struct pp_body *body, const struct pp_body_instance *copy)
{
	return (uint32_t)(copy->first_alike - body->copies.items);
}

static int collect_ranges(struct pp_body *body, struct pp_error *err)
{
	Dwarf_Addr base, start, end;

	PP_EACH(copy, &body->copies) {
		for (ptrdiff_t at = 0;
		     (at = dwarf_ranges(&copy->die, at, &base, &start, &end)) > 0;) {
			struct pp_instance_range range = { start, end,
							   .copy = copy - body->copies.items,
							   .source = source_of(body, copy) };

			if (start < end && pp_vec_push(&body->index->ranges, range, err))
				return -1;
		}
	}
	return 0;
}

/* The ranges are still in the order of their instances, so each overwrites those around it. */
static int find_spans(struct pp_body *body, struct pp_error *err)
{
	const struct pp_instance_ranges *ranges = &body->index->ranges;
	struct pp_spans *spans = &body->index->spans;
	size_t kept = 0;

	PP_EACH(range, ranges)
		if (range->copy &&
		    (pp_vec_push(spans, (struct pp_span){ .start = range->start }, err) ||
		     pp_vec_push(spans, (struct pp_span){ .start = range->end }, err)))
			return -1;
	pp_vec_sort(spans, compare_spans);
	PP_EACH(span, spans)
		if (!kept || span->start != spans->items[kept - 1].start)
			spans->items[kept++] = *span;
	spans->count = kept;
	PP_EACH(range, ranges)
		for (size_t at = PP_COUNT_LEADING(i, kept, spans->items[i].start < range->start);
		     at < kept && spans->items[at].start < range->end; at++)
			spans->items[at].copy = range->copy;
	return 0;
}

static int compare_ranges(const void *left, const void *right)
{
	const struct pp_instance_range *a = left, *b = right;

	return PP_COMPARE(a->source, b->source) ?: PP_COMPARE(a->start, b->start);
}

static void sort_ranges(struct pp_instance_ranges *ranges)
{
	pp_vec_sort(ranges, compare_ranges);
	PP_EACH(range, ranges) {
		bool is_first = range == ranges->items || range[-1].source != range->source;

		range->reach = is_first ? range->end : MAX(range->end, range[-1].reach);
	}
}

/* Searches go backward, so that of equal entries the first instance's is found first. */
static int compare_entries(const void *left, const void *right, void *copies)
{
	const struct pp_body_instance *all = copies;
	const struct pp_body_instance *a = &all[*(const uint32_t *)left],
				      *b = &all[*(const uint32_t *)right];

	return PP_COMPARE(a->first_alike, b->first_alike) ?: PP_COMPARE(a->entry, b->entry) ?:
	       PP_COMPARE(a->entry_view, b->entry_view) ?: PP_COMPARE(b, a);
}

static int compare_call_lines(const void *left, const void *right, void *copies)
{
	const struct pp_body_instance *all = copies;
	const struct pp_body_instance *a = &all[*(const uint32_t *)left],
				      *b = &all[*(const uint32_t *)right];

	return PP_COMPARE(a->first_alike, b->first_alike) ?: PP_COMPARE(a->call_line, b->call_line);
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

uint32_t *pp_sorted_indexes(void *items, size_t count,
			    int (*compare)(const void *, const void *, void *))
{
	uint32_t *order = calloc(count + 1, sizeof(*order));

	for (uint32_t i = 0; order && i < count; i++)
		order[i] = i;
	if (order)
		qsort_r(order, count, sizeof(*order), compare, items);
	return order;
}

/* Searches go backward, so that of those on one line the first instance is found first. */
static int compare_declarations(const void *left, const void *right, void *copies)
{
	const struct pp_body_instance *all = copies;
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

	return PP_COMPARE(all[a].declared.line, all[b].declared.line) ?: PP_COMPARE(b, a);
}

static int link_alike(struct pp_body *body, struct pp_error *err)
{
	struct pp_body_instance *copies = body->copies.items;
	PP_AUTO_FREE uint32_t *order =
		pp_sorted_indexes(copies, body->copies.count, compare_origins);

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
	if (body->index->sources.items)
		qsort_r(body->index->sources.items, body->index->sources.count, sizeof(uint32_t),
			compare_declarations, copies);
	return 0;
}

int pp_body_make_index(struct pp_body *body, struct pp_error *err)
{
	pp_body_free_index(body);

	struct pp_body_index *index = body->index = calloc(1, sizeof(*index));

	if (!index)
		return pp_fail_no_memory(err);
	index->by_line = pp_sorted_indexes(body->rows.items, body->rows.count, compare_lines);
	index->owners = calloc(body->rows.count + 1, sizeof(*index->owners));
	index->is_held = calloc(body->copies.count, sizeof(*index->is_held));
	if (!index->by_line || !index->owners || !index->is_held)
		return pp_fail_no_memory(err);
	if (link_alike(body, err) || collect_ranges(body, err) || find_spans(body, err))
		return -1;
	sort_ranges(&index->ranges);
	index->by_entry =
		pp_sorted_indexes(body->copies.items, body->copies.count, compare_entries);
	index->by_call_line =
		pp_sorted_indexes(body->copies.items, body->copies.count, compare_call_lines);
	return index->by_entry && index->by_call_line ? 0 : pp_fail_no_memory(err);
}

size_t pp_body_index_bytes(const struct pp_body *body)
{
	if (!body->index)
		return 0;
	return (body->index->pieces ? body->index->pieces->bytes : 0) +
	       body->index->spans.capacity * sizeof(struct pp_span) +
	       body->index->ranges.capacity * sizeof(struct pp_instance_range) +
	       body->index->line_pieces.capacity * sizeof(struct pp_keyed) +
	       2 * (body->rows.count + body->copies.count) * sizeof(uint32_t);
}

void pp_body_free_index(struct pp_body *body)
{
	struct pp_body_index *index = PP_TAKE(body->index);

	if (!index)
		return;
	pp_vec_fini(&index->spans);
	pp_vec_fini(&index->sources);
	pp_vec_fini(&index->nested);
	pp_vec_fini(&index->ranges);
	free(index->by_entry);
	free(index->by_call_line);
	free(index->by_line);
	free(index->owners);
	pp_piece_index_free(index->pieces);
	free(index->numbered.lines);
	pp_vec_fini(&index->line_pieces);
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

struct pp_body_instance *pp_body_instance_of(const struct pp_body *body, const Dwarf_Die *die)
{
	struct pp_body_instance *copies = body->copies.items;
	size_t at = PP_COUNT_LEADING(i, body->copies.count, copies[i].die.addr < die->addr);

	return at < body->copies.count && pp_same_die(&copies[at].die, die) ? &copies[at] : NULL;
}

static struct pp_body_instance *last_holding(const struct pp_body *body,
					     const struct pp_body_instance *function,
					     uint64_t address, bool must_end)
{
	const struct pp_instance_range *ranges = body->index->ranges.items;
	const struct pp_instance_range key = { address, .source = source_of(body, function) };
	size_t at = PP_COUNT_LEADING(i, body->index->ranges.count,
				     compare_ranges(&ranges[i], &key) <= 0);
	struct pp_body_instance *last = NULL;

	while (at-- && ranges[at].source == key.source && ranges[at].reach > address) {
		struct pp_body_instance *copy = &body->copies.items[ranges[at].copy];

		if (ranges[at].end > address && (!last || copy > last) &&
		    !(must_end && dwarf_haspc(&copy->die, address + 1) > 0))
			last = copy;
	}
	return last;
}

struct pp_body_instance *pp_body_alike_at(const struct pp_body *body,
					  const struct pp_body_instance *function, uint64_t address)
{
	return last_holding(body, function, address, false);
}

struct pp_body_instance *pp_body_ending_at(const struct pp_body *body,
					   const struct pp_body_instance *function,
					   uint64_t address)
{
	return last_holding(body, function, address - 1, true);
}

/* The instance at a place in one of the orders, if it is of that source function. */
static struct pp_body_instance *alike_in(const struct pp_body *body, const uint32_t *order,
					 size_t at, const struct pp_body_instance *function)
{
	struct pp_body_instance *copy =
		at < body->copies.count ? &body->copies.items[order[at]] : NULL;

	return copy && copy->first_alike == function->first_alike ? copy : NULL;
}

struct pp_body_instance *pp_body_alike_called_from(const struct pp_body *body,
						   const struct pp_body_instance *function,
						   int line)
{
	const struct pp_body_instance *copies = body->copies.items;
	const uint32_t *order = body->index->by_call_line;
	size_t at =
		PP_COUNT_LEADING(i, body->copies.count,
				 (PP_COMPARE(copies[order[i]].first_alike, function->first_alike)
					  ?: PP_COMPARE(copies[order[i]].call_line, line)) < 0);
	struct pp_body_instance *first = alike_in(body, order, at, function);
	struct pp_body_instance *next = alike_in(body, order, at + 1, function);

	return line && first && first->call_line == line && !(next && next->call_line == line)
		       ? first
		       : NULL;
}

/* The place in `by_entry` after the last of that source function that is entered by `address`. */
static size_t count_entered(const struct pp_body *body, const struct pp_body_instance *function,
			    uint64_t address)
{
	const struct pp_body_instance *copies = body->copies.items;
	const uint32_t *order = body->index->by_entry;

	return PP_COUNT_LEADING(i, body->copies.count,
				(PP_COMPARE(copies[order[i]].first_alike, function->first_alike)
					 ?: PP_COMPARE(copies[order[i]].entry, address)) <= 0);
}

bool pp_body_alike_enters_at(const struct pp_body *body, const struct pp_body_instance *function,
			     uint64_t address)
{
	const struct pp_body_instance *copy = alike_in(
		body, body->index->by_entry, count_entered(body, function, address) - 1, function);

	return copy && copy->has_entry && copy->entry == address;
}

struct pp_body_instance *pp_body_entered_before(const struct pp_body *body,
						const struct pp_body_instance *function,
						const struct pp_row *row)
{
	size_t at = count_entered(body, function, row->address);

	for (struct pp_body_instance *copy;
	     (copy = alike_in(body, body->index->by_entry, --at, function));) {
		uint64_t end = pp_flow_block_end(&body->graph, copy->entry);

		/* No straight run from an earlier entry gets past the end of this one's. */
		if (end > copy->entry && end <= row->address)
			break;
		if (copy->has_entry && copy->entry_view != UINT32_MAX &&
		    (copy->entry == row->address ? copy->entry_view <= row->view
						 : row->address < end))
			return copy;
	}
	return NULL;
}
