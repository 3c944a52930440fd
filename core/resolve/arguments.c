/* Gives each probe the values that can be fetched there, and accounts for the others. */
#include "resolve/elsewhere.h"
#include "resolve/naming.h"
#include "resolve/resolver.h"
#include "value/sdt.h"

enum {
	MAX_ARGUMENTS = 128
};

static void fetch_fini(struct pp_fetch *fetch)
{
	pp_scope_free(fetch->scope);
	pp_vec_fini(&fetch->names);
}

/* A value that exists but cannot be rendered has a way out; one that is absent has none. */
static int usefulness(enum pp_reason reason)
{
	if (reason == PP_NO_VARIABLE || reason == PP_NO_DEBUG_INFO)
		return 0;
	return reason == PP_OPTIMIZED_OUT || reason == PP_ENTRY_VALUE ? 1 : 2;
}

int pp_leave_out(struct pp_fetch *fetch, const char *text, struct pp_tally *tally)
{
	struct pp_error *err = fetch->resolver->err;
	const struct pp_site *site = &fetch->probe->site;
	if (!pp_is_refusal(err))
		return -1;
	if (tally &&
	    (!tally->refused++ || usefulness(err->reason) > usefulness(tally->why.reason))) {
		tally->why = *err;
		tally->where = *site;
	}
	return pp_report_omit(&fetch->resolver->resolution->report, text, site->address, err, err);
}

int pp_caution_value(struct pp_fetch *fetch, const char *text, const char *caution)
{
	if (!caution)
		return 0;
	return pp_report_caution(&fetch->resolver->resolution->report, PP_CAUTION_UNCHECKED,
				 fetch->probe->site.address, fetch->resolver->err, "'%s' %s", text,
				 caution);
}

static const char *take_name(struct pp_fetch *fetch, const struct pp_argument *argument)
{
	struct pp_error *err = fetch->resolver->err;
	const char *name =
		pp_argument_name(fetch->arena, argument, ++fetch->position, &fetch->names);

	if (!name)
		(void)pp_fail_no_memory(err);
	return name && !pp_vec_push(&fetch->names, name, err) ? name : NULL;
}

static int offer(struct pp_fetch *fetch, struct pp_value value, struct pp_tally *tally)
{
	struct pp_resolver *resolver = fetch->resolver;
	struct pp_error *err = resolver->err;

	if (resolver->request->output->check_value(resolver->resolution, fetch->probe, &value, err))
		return pp_leave_out(fetch, value.text, tally);
	if (fetch->probe->values.count == MAX_ARGUMENTS)
		return pp_fail(err, PP_LIMIT, "a probe takes at most %d arguments", MAX_ARGUMENTS);
	if (pp_caution_value(fetch, value.text, value.caution))
		return -1;
	if (tally)
		tally->fetched++;
	return pp_vec_push(&fetch->probe->values, value, err);
}

/* Whether the kernel gives the value that name by itself. */
static bool is_default_name(const struct pp_fetch *fetch, const struct pp_argument *argument,
			    const char *name)
{
	const struct pp_resolution *resolution = fetch->resolver->resolution;
	/* An event without registers has $argN in their place. */
	bool is_numbered = pp_starts_with(argument->text, "$arg") ||
			   (resolution->hook != PP_HOOK_TRAP && argument->text[0] == '%');
	char *end;

	if (argument->name || argument->kind == PP_ARGUMENT_VARIABLE ||
	    !pp_starts_with(name, "arg"))
		return false;
	if (resolution->kind == PP_KPROBE && resolution->target->features.btf_names && is_numbered)
		return false;
	return strtoul(name + strlen("arg"), &end, 10) == fetch->probe->values.count + 1 && !*end;
}

static int find_call(void *context, struct pp_error *err)
{
	struct pp_fetch *fetch = context;
	struct pp_call *call = fetch->probe->call = pp_arena_alloc(fetch->arena, sizeof(*call));

	return call ? pp_find_entry(fetch, &call->entry, &call->pairing, err)
		    : pp_fail_no_memory(err);
}

/* A call whose start was not seen loses all its values, so $vars alone does not ask for that. */
static void offer_entry(struct pp_fetch *fetch, bool is_named)
{
	const struct pp_resolver *resolver = fetch->resolver;
	bool saves = is_named && resolver->request->saves_entry && !resolver->resolution->is_return;

	pp_scope_save_registers(fetch->scope,
				(struct pp_entry_finder){ saves ? find_call : NULL, fetch });
}

static int add_argument(struct pp_fetch *fetch, const struct pp_argument *argument,
			struct pp_tally *tally)
{
	if (fetch->probe->traced)
		return pp_add_traced(fetch, argument, tally);

	const char *name = take_name(fetch, argument);
	struct pp_value value;

	if (!name)
		return -1;
	offer_entry(fetch, tally);
	if (pp_scope_value(fetch->scope, argument, &value, fetch->resolver->err))
		return pp_leave_out(fetch, argument->text, tally);
	value.name = name;
	value.unnamed = is_default_name(fetch, argument, name);
	return offer(fetch, value, tally);
}

static int add_variables(struct pp_fetch *fetch, const struct pp_argument *all,
			 struct pp_tally *tally)
{
	PP_AUTO_VEC struct pp_variables variables = { 0 };
	const struct pp_resolution *resolution = fetch->resolver->resolution;
	struct pp_error *err = fetch->resolver->err;
	bool is_gone = resolution->is_return && !fetch->probe->traced;

	if (is_gone && (all->kind == PP_ARGUMENT_VARS || resolution->kind != PP_KPROBE))
		return pp_fail(err, PP_BAD_SPEC, "%s is gone by the time that a function returns",
			       all->text);
	if (is_gone && pp_scope_check_saves_arguments(fetch->scope, err))
		return pp_fail_from(err, err, "%s %s", all->text, err->message);
	if (pp_scope_variables(fetch->scope,
			       all->kind == PP_ARGUMENT_VARS && !resolution->is_return
				       ? PP_VARIABLE_LOCAL
				       : PP_VARIABLE_PARAMETER,
			       &variables, err)) {
		pp_error_set_from(err, err, "%s cannot be listed: %s", all->text, err->message);
		return pp_leave_out(fetch, all->text, tally);
	}
	tally->fetched++;
	PP_EACH(variable, &variables) {
		struct pp_argument one = { .kind = PP_ARGUMENT_VARIABLE,
					   .text = variable->name,
					   .variable = variable->name };

		if (add_argument(fetch, &one, NULL))
			return -1;
	}
	return 0;
}

static int add_marker_arguments(struct pp_fetch *fetch)
{
	struct pp_image *image = fetch->resolver->resolution->image;
	const struct pp_usdt_note *marker = &fetch->probe->site.marker;
	struct pp_builder builder = { pp_image_arch(image), fetch->arena };
	struct pp_argument unnamed = { .kind = PP_ARGUMENT_RAW };

	for (size_t i = 0, count = pp_sdt_argument_count(marker); i < count; i++) {
		const char *name = take_name(fetch, &unnamed);
		struct pp_value value = { .name = name };

		if (!name)
			return -1;
		if (fetch->probe->traced) {
			struct pp_argument named = { PP_ARGUMENT_VARIABLE, name, .variable = name };

			if (pp_add_traced(fetch, &named, NULL))
				return -1;
			continue;
		}

		int status =
			pp_sdt_argument(image, &builder, marker, i, &value, fetch->resolver->err);

		value.name = value.text = name;
		if (status ? pp_leave_out(fetch, name, NULL) : offer(fetch, value, NULL))
			return -1;
	}
	return 0;
}

int pp_fetch_arguments(struct pp_resolver *resolver, struct pp_probe *probe)
{
	struct pp_resolution *resolution = resolver->resolution;
	const struct pp_arguments *arguments = &resolver->spec->arguments;
	bool is_trace = resolution->output->check_traced;
	PP_CLEANUP(fetch_fini)
	struct pp_fetch fetch = { resolver, probe, &resolution->report.arena, .position = 0 };

	PP_EACH(argument, arguments)
		if (argument->name && pp_vec_push(&fetch.names, argument->name, resolver->err))
			return -1;
	if ((arguments->count ||
	     (is_trace && (resolver->spec->condition || probe->site.marker.name))) &&
	    pp_scope_new(resolution->image, resolution->target, &probe->site, resolution->is_return,
			 fetch.arena, &fetch.scope, resolver->err))
		return -1;
	if ((is_trace && pp_start_traced(&fetch)) ||
	    (probe->site.marker.name && add_marker_arguments(&fetch)))
		return -1;
	PP_EACH(argument, arguments) {
		struct pp_tally *tally = &resolver->tallies[argument - arguments->items];
		bool is_many =
			argument->kind == PP_ARGUMENT_PARAMS || argument->kind == PP_ARGUMENT_VARS;

		if ((is_many ? add_variables : add_argument)(&fetch, argument, tally))
			return -1;
		probe->quirks |= pp_scope_quirks(fetch.scope);
	}
	return 0;
}

int pp_check_arguments(struct pp_resolver *resolver)
{
	PP_EACH(argument, &resolver->spec->arguments) {
		struct pp_tally *tally =
			&resolver->tallies[argument - resolver->spec->arguments.items];

		char place[PP_SITE_NAME_SIZE];

		if (tally->fetched)
			continue;
		pp_error_set_from(&tally->why, &tally->why, "at %s, %s",
				  pp_site_name(&tally->where, place), tally->why.message);
		if (usefulness(tally->why.reason) == 1 &&
		    pp_suggest_live_lines(resolver, argument, tally))
			return -1;
		if (tally->refused == 1)
			return pp_fail_from(resolver->err, &tally->why, "%s", tally->why.message);
		return pp_fail_from(resolver->err, &tally->why,
				    "%s (and none of the %zu sites has it)", tally->why.message,
				    tally->refused);
	}
	return 0;
}
