/* Gives each probe of a trace its condition and its values, and marks those that are missing. */
#include "resolve/resolver.h"

static struct pp_tally *condition_tally(struct pp_resolver *resolver)
{
	return &resolver->tallies[resolver->spec->arguments.count];
}

static bool needs_entry(const struct pp_fetch *fetch)
{
	const struct pp_spec *spec = fetch->resolver->spec;
	enum pp_moment_kind kind = fetch->probe->site.moment.kind;

	/* The entry also tells a return probe where its file is mapped. */
	if (spec->point.is_return)
		return fetch->scope;
	return kind != PP_MOMENT_CALL && kind != PP_MOMENT_INLINED_CALL &&
	       (pp_spec_has_term(spec, PP_TERM_AT_ENTRY) ||
		pp_spec_has_term(spec, PP_TERM_DURATION));
}

static int find_entry(struct pp_fetch *fetch)
{
	struct pp_resolver *resolver = fetch->resolver;
	struct pp_traced *traced = fetch->probe->traced;
	struct pp_site_query query = pp_site_query_of(resolver, PP_HOOK_TRAP);
	struct pp_probe *entry = pp_arena_alloc(fetch->arena, sizeof(*entry));
	struct pp_error *err = resolver->err;

	if (!entry)
		return pp_fail_no_memory(err);
	if (!pp_find_start_of_call(&query, &fetch->probe->site, &entry->site, err) &&
	    !pp_place_probe(resolver->resolution, entry, err) &&
	    !pp_scope_pair(fetch->scope, &entry->site, &traced->pairing, err))
		traced->entry = entry;
	else if (pp_is_refusal(err))
		pp_scope_lacks_entry(fetch->scope, err);
	else
		return -1;
	return 0;
}

static int check_expr(struct pp_fetch *fetch, const char *text, const struct pp_expr *expr,
		      bool at_entry)
{
	const struct pp_resolution *resolution = fetch->resolver->resolution;
	struct pp_error *err = fetch->resolver->err;

	if (!expr ||
	    !resolution->output->check_traced(resolution, fetch->probe, expr, at_entry, err))
		return 0;
	return pp_is_refusal(err)
		       ? pp_fail_from(err, err, "'%s' cannot be fetched: %s", text, err->message)
		       : -1;
}

static int add_condition(struct pp_fetch *fetch, const struct pp_term *condition)
{
	struct pp_resolver *resolver = fetch->resolver;
	const struct pp_expr *expr;
	const char *caution;

	if (pp_capture_condition(fetch->scope, condition, &expr, &caution, resolver->err) ||
	    check_expr(fetch, condition->text, expr, false)) {
		pp_error_set_from(resolver->err, resolver->err, "in the condition, %s",
				  resolver->err->message);
		return pp_leave_out(fetch, NULL, condition_tally(resolver));
	}
	fetch->probe->traced->capture.condition = expr;
	return pp_caution_value(fetch, condition->text, caution);
}

int pp_start_traced(struct pp_fetch *fetch)
{
	const struct pp_term *condition = fetch->resolver->spec->condition;

	fetch->probe->traced = pp_arena_alloc(fetch->arena, sizeof(*fetch->probe->traced));
	if (!fetch->probe->traced)
		return pp_fail_no_memory(fetch->resolver->err);
	if (fetch->scope && fetch->probe->site.hook == PP_HOOK_TRACEPOINT)
		pp_scope_use_raw_tracepoint(fetch->scope);
	if (needs_entry(fetch) && find_entry(fetch))
		return -1;
	return condition ? add_condition(fetch, condition) : 0;
}

static bool has_key(const struct pp_shown_list *values, const char *key)
{
	PP_EACH(value, values)
		if (!strcmp(value->name, key))
			return true;
	return false;
}

static size_t count_unnamed(const struct pp_spec *spec, const char *text)
{
	size_t count = 0;

	PP_EACH(argument, &spec->arguments)
		count += !argument->name && !strcmp(argument->text, text);
	return count;
}

static bool is_given_name(const struct pp_spec *spec, const char *name)
{
	PP_EACH(argument, &spec->arguments)
		if (argument->name && !strcmp(argument->name, name))
			return true;
	return false;
}

/* A value goes by its name, or else by its text; with its cast if that tells it from another. */
static const char *key_of(struct pp_fetch *fetch, const struct pp_argument *argument)
{
	if (!argument->name && argument->cast.text &&
	    count_unnamed(fetch->resolver->spec, argument->text) > 1)
		return pp_arena_printf(fetch->arena, "%s:%s", argument->text, argument->cast.text);
	return pp_arena_printf(fetch->arena, "%s", argument->name ?: argument->text);
}

static int report_missing_parts(struct pp_fetch *fetch, const char *key,
				const struct pp_shown *shown)
{
	if (shown->form == PP_FORM_MISSING) {
		pp_error_set(fetch->resolver->err, shown->reason,
			     "only a part of '%s', such as %s; the rest is shown", key,
			     shown->name ?: "an element");
		return pp_leave_out(fetch, key, NULL) ?: 1;
	}
	for (size_t i = 0; i < shown->member_count; i++) {
		int reported = report_missing_parts(fetch, key, &shown->members[i]);

		if (reported)
			return reported;
	}
	return 0;
}

static int capture(struct pp_fetch *fetch, const struct pp_argument *argument, const char *key,
		   struct pp_shown *out)
{
	struct pp_resolver *resolver = fetch->resolver;
	struct pp_capture *all = &fetch->probe->traced->capture;
	struct pp_capture_options options = { resolver->request->depth,
					      resolver->request->max_bytes, NULL };
	size_t first = all->reads.count;
	const char *caution;

	if (pp_resolution_types(resolver->resolution, &options.types, resolver->err) ||
	    pp_capture_value(fetch->scope, argument, &options, all, out, &caution, resolver->err))
		return -1;
	for (size_t i = first; i < all->reads.count; i++) {
		const struct pp_read *read = &all->reads.items[i];

		if (check_expr(fetch, argument->text, read->expr, read->at_entry) ||
		    check_expr(fetch, argument->text, read->second, read->at_entry)) {
			all->reads.count = first;
			return -1;
		}
	}
	if (report_missing_parts(fetch, key, out) < 0)
		return -1;
	return pp_caution_value(fetch, argument->text, caution);
}

int pp_add_traced(struct pp_fetch *fetch, const struct pp_argument *argument,
		  struct pp_tally *tally)
{
	struct pp_shown_list *values = &fetch->probe->traced->capture.values;
	struct pp_error *err = fetch->resolver->err;
	const char *key = key_of(fetch, argument);
	struct pp_shown shown;

	if (!key)
		return pp_fail_no_memory(err);
	if (!argument->name && is_given_name(fetch->resolver->spec, key))
		return tally ? pp_fail(err, PP_BAD_SPEC, "two values are called '%s'", key) : 0;
	/* One that $params or a marker also gives is shown once, as it was asked for by itself. */
	if (has_key(values, key) || (!tally && count_unnamed(fetch->resolver->spec, key))) {
		if (tally)
			tally->fetched++;
		return 0;
	}
	if (capture(fetch, argument, key, &shown)) {
		shown = (struct pp_shown){ PP_FORM_MISSING, .read = PP_NO_READ,
					   .reason = err->reason };
		if (pp_leave_out(fetch, argument->text, tally))
			return -1;
	} else if (tally) {
		tally->fetched++;
	}
	shown.name = key;
	return pp_vec_push(values, shown, err);
}

int pp_drop_untestable_probes(struct pp_resolver *resolver)
{
	struct pp_probes *probes = &resolver->probes;
	struct pp_tally *tally = condition_tally(resolver);
	char place[PP_SITE_NAME_SIZE];
	size_t kept = 0;

	if (!tally->refused)
		return 0;
	if (tally->refused == probes->count)
		return pp_fail_from(resolver->err, &tally->why, "at %s, %s",
				    pp_site_name(&tally->where, place), tally->why.message);
	PP_EACH(probe, probes) {
		if (probe->traced->capture.condition) {
			probes->items[kept++] = *probe;
			continue;
		}
		pp_vec_fini(&probe->traced->capture.reads);
		pp_vec_fini(&probe->traced->capture.values);
	}
	probes->count = kept;
	return 0;
}
