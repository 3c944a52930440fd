#include "render/trace/layout.h"

#include <sys/param.h>

#include "value/numbered.h"

uint32_t pp_read_room(const struct pp_read *read)
{
	/* One byte more than is shown tells that a string goes on, and then comes a NUL. */
	uint32_t extra = read->kind == PP_READ_STRING ? 2
			 : read->kind == PP_READ_PATH ? PP_PATH_NAMES + PP_NAME_ROOM
						      : 0;

	return roundup(read->size + extra, sizeof(uint64_t));
}

/* Numbers come first, where an instruction's 16-bit offset reaches them. */
static int lay_out_reads(struct pp_trace_layout *layout, const struct pp_read *reads, size_t count,
			 uint32_t start, struct pp_slots *out, struct pp_error *err)
{
	out->offsets = pp_arena_alloc(&layout->arena, (count + 1) * sizeof(*out->offsets));
	if (!out->offsets)
		return pp_fail_no_memory(err);
	out->start = start;
	out->end = roundup(pp_status_offset(out, count), sizeof(uint64_t));
	for (int takes_numbers = 1; takes_numbers >= 0; takes_numbers--) {
		for (size_t i = 0; i < count; i++) {
			if ((reads[i].kind == PP_READ_NUMBER) != takes_numbers)
				continue;
			out->offsets[i] = out->end;
			out->end += pp_read_room(&reads[i]);
		}
	}
	return 0;
}

size_t pp_find_saved(const struct pp_saved_call *call, const struct pp_read *read)
{
	PP_EACH(saved, &call->reads)
		if (saved->kind == read->kind && saved->size == read->size &&
		    (saved->user == read->user || read->kind == PP_READ_NUMBER) &&
		    pp_expr_same(saved->expr, read->expr) &&
		    pp_expr_same(saved->second, read->second))
			return saved - call->reads.items;
	return call->reads.count;
}

static int save_read(struct pp_saved_call *call, struct pp_read read, struct pp_error *err)
{
	read.at_entry = false;
	if (pp_find_saved(call, &read) < call->reads.count)
		return 0;
	if (call->reads.count == 2UL * PP_MAX_READS)
		return pp_fail(err, PP_LIMIT, "'%s' saves more than %d values at its entry",
			       call->site->label, 2 * PP_MAX_READS);
	return pp_vec_push(&call->reads, read, err);
}

static int save_operands(struct pp_saved_call *call, const struct pp_expr *expr,
			 struct pp_error *err)
{
	if (!expr)
		return 0;
	if (expr->kind == PP_EXPR_AT_ENTRY)
		return save_read(call, pp_number_read(expr->left), err);
	return save_operands(call, expr->left, err) || save_operands(call, expr->right, err) ||
			       save_operands(call, expr->condition, err)
		       ? -1
		       : 0;
}

static bool shares_call(const struct pp_trace_site *a, const struct pp_trace_site *b)
{
	return a->entry.address == b->entry.address && !pp_compare_places(&a->entry, &b->entry) &&
	       pp_expr_same(a->pairing.there.frame, b->pairing.there.frame);
}

static int find_call(struct pp_trace_layout *layout, struct pp_laid_site *laid,
		     struct pp_error *err)
{
	struct pp_saved_calls *calls = &layout->calls;

	for (size_t i = calls->count; i-- && calls->items[i].site->spec == laid->site.spec;) {
		if (shares_call(calls->items[i].site, &laid->site)) {
			laid->call = i;
			return 0;
		}
	}
	laid->call = calls->count;
	if (pp_vec_push(calls, ((struct pp_saved_call){ .site = &laid->site }), err))
		return -1;
	return pp_vec_push(&layout->steps,
			   ((struct pp_trace_step){ &laid->site.entry, true, laid->call, NULL }),
			   err);
}

static int add_to_call(struct pp_trace_layout *layout, struct pp_laid_site *laid,
		       struct pp_error *err)
{
	const struct pp_trace_site *site = &laid->site;

	if (find_call(layout, laid, err))
		return -1;

	struct pp_saved_call *call = &layout->calls.items[laid->call];

	for (const struct pp_read *read = site->reads; read < site->reads + site->read_count;
	     read++)
		if (read->at_entry ? save_read(call, *read, err)
				   : save_operands(call, read->expr, err) ||
					     save_operands(call, read->second, err))
			return -1;
	for (size_t i = 0; i < site->update_count; i++) {
		const struct pp_trace_update *update = &site->updates[i];
		struct pp_trace_step step = { &update->place, false, laid - layout->sites, update };

		if (save_operands(call, update->read.expr, err) ||
		    pp_vec_push(&layout->steps, step, err))
			return -1;
	}
	return save_operands(call, site->condition, err);
}

static bool is_integer(const struct pp_trace_site *site, const struct pp_shown *value)
{
	return value->form != PP_FORM_FLOAT && value->form <= PP_FORM_DURATION &&
	       (value->form == PP_FORM_MISSING || site->reads[value->read].kind == PP_READ_NUMBER);
}

/* Leaves the site only that value. */
static int keep_for_histogram(struct pp_trace_layout *layout, struct pp_trace_site *site,
			      const char *name, struct pp_error *err)
{
	const struct pp_shown *value = site->values.members,
			      *end = value + site->values.member_count;
	struct pp_shown *kept = pp_arena_alloc(&layout->arena, sizeof(*kept));
	PP_AUTO_TEXT struct pp_text names = { 0 };

	if (!kept)
		return pp_fail_no_memory(err);
	/* The text shows "$duration" without its sign, so that is taken too. */
	for (; value < end && strcmp(value->name, name) != 0 &&
	       (*value->name != '$' || strcmp(value->name + 1, name) != 0);
	     value++)
		pp_text_add(&names, "%s%s", names.length ? ", " : "; it has ", value->name);
	if (value == end)
		return pp_fail(err, PP_USAGE, "'%s' has no value '%s' for the histogram%s",
			       site->label, name, pp_text_chars(&names));
	if (!is_integer(site, value))
		return pp_fail(err, PP_BAD_TYPE, "a histogram needs an integer, which '%s' is not",
			       name);
	*kept = *value;
	site->update_count = 0;
	site->read_count = value->form != PP_FORM_MISSING;
	if (site->read_count) {
		site->reads += value->read;
		kept->read = 0;
	}
	site->values.members = kept;
	site->values.member_count = 1;
	return 0;
}

static bool is_other_register(const struct pp_expr *expr, const void *arch)
{
	return expr->kind == PP_EXPR_REGISTER && !pp_argument_number(arch, expr->reg);
}

bool pp_step_needs_only_arguments(const struct pp_trace_layout *layout,
				  const struct pp_trace_step *step)
{
	const struct pp_arch *arch = layout->plan->kernel;

	if (layout->has_stacks || step->saves_call || step->update ||
	    !step->place->starts_function || step->place->is_return)
		return false;

	const struct pp_trace_site *site = &layout->sites[step->index].site;

	for (const struct pp_read *read = site->reads; read < site->reads + site->read_count;
	     read++)
		if (pp_expr_any(read->expr, is_other_register, arch) ||
		    pp_expr_any(read->second, is_other_register, arch))
			return false;
	return !pp_expr_any(site->condition, is_other_register, arch);
}

static int compare_texts(const char *a, const char *b)
{
	return strcmp(a ?: "", b ?: "");
}

/*
 * Of the kprobes at one address, the last to be attached runs first. So return probes come first
 * here, and the others still see the true return address.
 */
int pp_compare_places(const struct pp_trace_place *a, const struct pp_trace_place *b)
{
	return PP_COMPARE(a->hook, b->hook) ?: PP_COMPARE(a->file, b->file)
		?: PP_COMPARE(b->is_return, a->is_return)
		?: PP_COMPARE(a->file_offset, b->file_offset)
		?: compare_texts(a->anchor.module, b->anchor.module)
		?: compare_texts(a->anchor.symbol, b->anchor.symbol)
		?: PP_COMPARE(a->anchor.offset, b->anchor.offset);
}

static int compare_steps(const void *left, const void *right)
{
	const struct pp_trace_step *a = left, *b = right;

	return pp_compare_places(a->place, b->place) ?: PP_COMPARE(b->saves_call, a->saves_call)
		?: PP_COMPARE(!a->update, !b->update) ?: PP_COMPARE(a->index, b->index)
		?: a->update ? PP_COMPARE(a->update->line, b->update->line) : 0;
}

int pp_trace_lay_out(const struct pp_trace_plan *plan, const char *histogram,
		     struct pp_trace_layout *out, struct pp_error *err)
{
	out->plan = plan;
	out->is_histogram = histogram;
	out->sites = pp_arena_alloc(&out->arena, plan->sites.count * sizeof(*out->sites));
	if (!out->sites)
		return pp_fail_no_memory(err);
	for (size_t i = 0; i < plan->sites.count; i++) {
		struct pp_laid_site *laid = &out->sites[i];
		struct pp_trace_site *site = &laid->site;

		*site = plan->sites.items[i];
		if ((histogram && keep_for_histogram(out, site, histogram, err)) ||
		    (site->pairing.here.frame && add_to_call(out, laid, err)) ||
		    lay_out_reads(out, site->reads, site->read_count, sizeof(struct pp_record_head),
				  &laid->slots, err) ||
		    pp_vec_push(&out->steps,
				((struct pp_trace_step){ &site->place, false, i, NULL }), err))
			return -1;
		out->largest_record = MAX(out->largest_record, pp_record_size(out, i));
	}
	PP_EACH(call, &out->calls) {
		if (lay_out_reads(out, call->reads.items, call->reads.count, 0, &call->slots, err))
			return -1;
		out->largest_call = MAX(out->largest_call, MAX(call->slots.end, sizeof(uint64_t)));
	}
	pp_vec_sort(&out->steps, compare_steps);
	return 0;
}

void pp_trace_layout_fini(struct pp_trace_layout *layout)
{
	PP_EACH(call, &layout->calls)
		pp_vec_fini(&call->reads);
	pp_vec_fini(&layout->calls);
	pp_vec_fini(&layout->steps);
	pp_arena_fini(&layout->arena);
}
