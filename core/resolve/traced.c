/* Gives each probe of a trace its condition and its values, and marks those that are missing. */
#include "resolve/resolver.h"

static struct pp_tally *condition_tally(struct pp_resolver *resolver)
{
	return &resolver->tallies[resolver->spec->arguments.count];
}

int pp_find_entry(struct pp_fetch *fetch, const struct pp_probe **out, struct pp_pairing *pairing,
		  struct pp_error *err)
{
	struct pp_resolver *resolver = fetch->resolver;
	struct pp_site_query query = pp_site_query_of(resolver, PP_HOOK_TRAP);
	struct pp_probe *entry = pp_arena_alloc(fetch->arena, sizeof(*entry));

	if (!entry)
		return pp_fail_no_memory(err);
	if (!pp_find_start_of_call(&query, &fetch->probe->site, &entry->site, err) &&
	    !pp_place_probe(resolver->resolution, entry, err) &&
	    !pp_scope_pair(fetch->scope, &entry->site, pairing, err))
		*out = entry;
	else if (pp_is_refusal(err))
		pp_scope_lacks_entry(fetch->scope, err);
	else
		return -1;
	return 0;
}

static int find_entry(void *context, struct pp_error *err)
{
	struct pp_fetch *fetch = context;
	struct pp_traced *traced = fetch->probe->traced;

	return pp_find_entry(fetch, &traced->entry, &traced->pairing, err);
}

static int check_expr(struct pp_resolver *resolver, const struct pp_probe *probe, const char *text,
		      const struct pp_expr *expr, bool at_entry)
{
	const struct pp_resolution *resolution = resolver->resolution;
	struct pp_error *err = resolver->err;

	if (!expr || !resolution->output->check_traced(resolution, probe, expr, at_entry, err))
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
	    check_expr(resolver, fetch->probe, condition->text, expr, false)) {
		pp_error_set_from(resolver->err, resolver->err, "in the condition, %s",
				  resolver->err->message);
		return pp_leave_out(fetch, NULL, condition_tally(resolver));
	}
	fetch->probe->traced->capture.condition = expr;
	return pp_caution_value(fetch, condition->text, caution);
}

static int start_scope(struct pp_fetch *fetch)
{
	const struct pp_term *condition = fetch->resolver->spec->condition;
	bool is_return = fetch->resolver->spec->point.is_return;

	if (fetch->probe->site.hook == PP_HOOK_TRACEPOINT)
		pp_scope_use_raw_tracepoint(fetch->scope);
	pp_scope_start_trace(fetch->scope,
			     (struct pp_entry_finder){ is_return ? NULL : find_entry, fetch });
	/* The entry also tells a return probe where its file is mapped. */
	if (is_return && find_entry(fetch, fetch->resolver->err))
		return -1;
	return condition ? add_condition(fetch, condition) : 0;
}

int pp_start_traced(struct pp_fetch *fetch)
{
	const struct pp_term *condition = fetch->resolver->spec->condition;

	fetch->probe->traced = pp_arena_alloc(fetch->arena, sizeof(*fetch->probe->traced));
	if (!fetch->probe->traced)
		return pp_fail_no_memory(fetch->resolver->err);
	if (fetch->scope && start_scope(fetch))
		return -1;
	/* A site that is still without its condition will be dropped. */
	return fetch->probe->site.way && (!condition || fetch->probe->traced->capture.condition)
		       ? pp_require_way(fetch)
		       : 0;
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

int pp_capture_at(struct pp_resolver *resolver, const struct pp_probe *probe,
		  struct pp_scope *scope, const struct pp_argument *argument,
		  struct pp_capture *capture, struct pp_shown *out, const char **caution)
{
	struct pp_capture_options options = { resolver->request->depth,
					      resolver->request->max_bytes, NULL };
	size_t first = capture->reads.count;

	if (pp_resolution_types(resolver->resolution, &options.types, resolver->err) ||
	    pp_capture_value(scope, argument, &options, capture, out, caution, resolver->err))
		return -1;
	for (size_t i = first; i < capture->reads.count; i++) {
		const struct pp_read *read = &capture->reads.items[i];

		if (check_expr(resolver, probe, argument->text, read->expr, read->at_entry) ||
		    check_expr(resolver, probe, argument->text, read->second, read->at_entry)) {
			capture->reads.count = first;
			return -1;
		}
	}
	return 0;
}

static int capture(struct pp_fetch *fetch, const struct pp_argument *argument, const char *key,
		   struct pp_shown *out)
{
	const char *caution;

	if (pp_capture_at(fetch->resolver, fetch->probe, fetch->scope, argument,
			  &fetch->probe->traced->capture, out, &caution) ||
	    report_missing_parts(fetch, key, out) < 0)
		return -1;
	return pp_caution_value(fetch, argument->text, caution);
}

/* An earlier value is still a gap in the report, but spares the spec a refusal. */
static int stand_in(struct pp_fetch *fetch, const struct pp_argument *argument,
		    struct pp_tally *tally, struct pp_shown *out)
{
	struct pp_error *err = fetch->resolver->err, why = *err;

	*out = (struct pp_shown){ PP_FORM_MISSING, .read = PP_NO_READ, .reason = why.reason };

	/* What $vars brings was not asked for by name. */
	int is_shown = tally ? pp_show_earlier(fetch, argument, out) : 0;

	if (is_shown < 0)
		return -1;
	*err = why;
	if (!is_shown)
		return pp_leave_out(fetch, argument->text, tally);
	tally->fetched++;
	pp_error_set_from(err, &why, "%s; it is shown as it was at an earlier line", why.message);
	return pp_leave_out(fetch, argument->text, NULL);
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
		if (stand_in(fetch, argument, tally, &shown))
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
