#include "image/steps.h"
#include "resolve/naming.h"
#include "resolve/resolver.h"

static void probes_fini(struct pp_probes *probes)
{
	PP_EACH(probe, probes) {
		pp_vec_fini(&probe->values);
		if (!probe->traced)
			continue;
		pp_vec_fini(&probe->traced->capture.reads);
		pp_vec_fini(&probe->traced->capture.values);
	}
	pp_vec_fini(probes);
}

void pp_resolution_free(struct pp_resolution *resolution)
{
	if (!resolution)
		return;
	probes_fini(&resolution->probes);
	pp_vec_fini(&resolution->events);
	pp_vec_fini(&resolution->sites);
	pp_report_fini(&resolution->report);
	free(resolution);
}

int pp_resolution_types(struct pp_resolution *resolution, struct pp_type_graph **out,
			struct pp_error *err)
{
	struct pp_arena *arena = &resolution->report.arena;

	if (!resolution->types && !(resolution->types = pp_arena_alloc(arena, sizeof(**out))))
		return pp_fail_no_memory(err);
	resolution->types->arena = arena;
	*out = resolution->types;
	return 0;
}

static void resolver_fini(struct pp_resolver *resolver)
{
	probes_fini(&resolver->probes);
	free(resolver->tallies);
	pp_resolution_free(resolver->resolution);
}

static int start(struct pp_resolver *resolver, struct pp_image *image,
		 const struct pp_target *target)
{
	const char *path = resolver->request->target_path ?: pp_image_info(image)->path;
	struct pp_resolution *resolution = resolver->resolution = calloc(1, sizeof(*resolution));

	resolver->tallies = calloc(resolver->spec->arguments.count + 1, sizeof(*resolver->tallies));
	if (!resolution || !resolver->tallies)
		return pp_fail_no_memory(resolver->err);
	resolution->image = image;
	resolution->target = target;
	resolution->output = resolver->request->output;
	resolution->kind = pp_image_probe_kind(image);
	resolution->is_return = resolver->spec->point.is_return;
	resolution->spec = pp_arena_printf(&resolution->report.arena, "%s", resolver->spec->text);
	resolution->path = pp_arena_printf(&resolution->report.arena, "%s", path);
	return resolution->spec && resolution->path ? 0 : pp_fail_no_memory(resolver->err);
}

static bool names_variable(const struct pp_term *term)
{
	return term && ((term->kind == PP_TERM_PATH && term->path.kind == PP_ARGUMENT_VARIABLE) ||
			names_variable(term->left) || names_variable(term->right));
}

bool pp_wants_variables(const struct pp_spec *spec)
{
	PP_EACH(argument, &spec->arguments)
		if (names_variable(argument->term) || names_variable(argument->cast.length) ||
		    argument->kind == PP_ARGUMENT_VARIABLE ||
		    argument->kind == PP_ARGUMENT_PARAMS || argument->kind == PP_ARGUMENT_VARS)
			return true;
	return names_variable(spec->condition);
}

static bool wants_result(const struct pp_spec *spec)
{
	return strstr(spec->text, "$retval");
}

static int place_probe(const struct pp_resolution *resolution, struct pp_probe *probe,
		       struct pp_error *err)
{
	const struct pp_site *site = &probe->site;

	if (site->hook == PP_HOOK_TRAP)
		return pp_place_probe(resolution, probe, err);
	probe->anchor = (struct pp_anchor){
		.module = site->symbol.module ?: pp_image_info(resolution->image)->module,
		.symbol = site->hook == PP_HOOK_TRACEPOINT ? site->function : site->symbol.name,
	};
	return 0;
}

static bool may_use_ftrace(const struct pp_resolver *resolver)
{
	return resolver->resolution->kind == PP_KPROBE &&
	       resolver->resolution->target->features.fprobe_events &&
	       resolver->request->output->takes_any_hook &&
	       !(resolver->resolution->is_return &&
		 resolver->request->returns == PP_RETURNS_INSTRUCTIONS);
}

struct pp_site_query pp_site_query_of(const struct pp_resolver *resolver, enum pp_hook hook)
{
	const struct pp_resolution *resolution = resolver->resolution;
	const struct pp_request *request = resolver->request;
	bool is_trace = request->output->check_traced;

	return (struct pp_site_query){
		.image = resolution->image,
		.target = resolution->target,
		.point = &resolver->spec->point,
		.source_dir = request->source_dir,
		.hook = hook,
		.may_use_ftrace = may_use_ftrace(resolver),
		.no_inlines = request->no_inlines,
		.no_quirks = request->no_quirks,
		.returns = resolver->returns,
		.has_raw_tracepoints = is_trace,
		.tests_branches = is_trace,
		.prefers_return_instructions = is_trace,
		.wants_values = resolver->spec->arguments.count || resolver->spec->condition,
		.wants_result = wants_result(resolver->spec),
		.sets_instances = request->output->sets_instances,
		.wants_variables = hook == PP_HOOK_TRAP &&
				   (request->wants_variables || pp_wants_variables(resolver->spec)),
	};
}

/* The probes take over the sites' array, since a glob's is large. There must be a site. */
static int make_probes(struct pp_sites *sites, struct pp_probes *out, struct pp_error *err)
{
	void *array = reallocarray(sites->items, sites->count, sizeof(*out->items));

	if (!array)
		return pp_fail_no_memory(err);
	free(out->items);
	*out = (struct pp_probes){ array, sites->count, sites->count };
	*sites = (struct pp_sites){ 0 };
	for (size_t i = out->count; i--;) {
		struct pp_probe probe = { 0 };

		memcpy(&probe.site, (struct pp_site *)array + i, sizeof(probe.site));
		probe.quirks = probe.site.quirks;
		memcpy(&out->items[i], &probe, sizeof(probe));
	}
	return 0;
}

static int place_probes(struct pp_resolver *resolver, enum pp_hook hook, struct pp_error *err)
{
	struct pp_resolution *resolution = resolver->resolution;
	PP_AUTO_VEC struct pp_sites sites = { 0 };
	struct pp_site_query query = pp_site_query_of(resolver, hook);
	struct pp_probes *probes = &resolver->probes;
	struct pp_error refusal = { .reason = PP_OK };
	size_t kept = 0;

	resolution->hook = hook;
	if (pp_find_sites(&query, &sites, &resolution->report, err) ||
	    make_probes(&sites, probes, err))
		return -1;
	PP_EACH(probe, probes) {
		if (!place_probe(resolution, probe, &refusal))
			probes->items[kept++] = *probe;
		else if (!pp_is_refusal(&refusal))
			return pp_fail_from(err, &refusal, "%s", refusal.message);
		else if (pp_report_omit(&resolution->report, NULL, probe->site.address, &refusal,
					err))
			return -1;
	}
	probes->count = kept;
	return kept ? 0 : pp_fail_from(err, &refusal, "%s", refusal.message);
}

/* The resolver's error says why no kprobe serves, and it stands if no fprobe does either. */
static int place_fprobes_instead(struct pp_resolver *resolver)
{
	struct pp_report *report = &resolver->resolution->report;
	struct pp_error *err = resolver->err, why;
	enum pp_reason reason = err->reason;

	report->omissions.count = report->cautions.count = report->notes.count = 0;
	if (place_probes(resolver, PP_HOOK_FTRACE, &why))
		return pp_is_refusal(&why) ? -1 : pp_fail_from(err, &why, "%s", why.message);
	if (pp_report_note(report, err,
			   "no kprobe can serve '%s' (%s), so it is an fprobe event, which is "
			   "defined in dynamic_events",
			   resolver->spec->point_text, pp_reason_name(reason)))
		return -1;
	if (reason != PP_BLACKLISTED || !resolver->spec->arguments.count)
		return 0;
	return pp_report_note(report, err,
			      "blacklisted code handles faults and traps, so a fetch from a bad "
			      "address may add a hit of its own");
}

/* The resolver's error says why the kernel's return probe does not serve. */
static int place_on_returns_instead(struct pp_resolver *resolver)
{
	struct pp_report *report = &resolver->resolution->report;
	struct pp_error why;

	report->omissions.count = report->cautions.count = report->notes.count = 0;
	resolver->returns = PP_RETURNS_INSTRUCTIONS;
	if (!place_probes(resolver, PP_HOOK_TRAP, &why))
		return 0;
	return pp_is_refusal(&why) ? -1 : pp_fail_from(resolver->err, &why, "%s", why.message);
}

/* A spec has one hook, and a trap wherever that serves at all: its lines all go to one file. */
static int place_with_best_hook(struct pp_resolver *resolver)
{
	struct pp_resolution *resolution = resolver->resolution;
	const struct pp_spec *spec = resolver->spec;
	struct pp_error *err = resolver->err;

	if (resolution->kind == PP_KPROBE && spec->point.kind == PP_POINT_USDT) {
		if (!resolution->output->takes_any_hook && !resolution->output->check_traced)
			return pp_fail(
				err, PP_UNSUPPORTED,
				"'%s' is a tracepoint, where a BPF program gets no registers "
				"to fetch from; libbpf's SEC(\"tp_btf/%s\") gives it the "
				"arguments",
				spec->point_text, spec->point.marker);
		return place_probes(resolver, PP_HOOK_TRACEPOINT, err);
	}
	if (may_use_ftrace(resolver) && resolution->target->features.only_fprobes) {
		if (place_probes(resolver, PP_HOOK_FTRACE, err))
			return -1;
		return pp_report_note(
			&resolution->report, err,
			"the target has no kprobe events, so '%s' is an fprobe event, "
			"which is defined in dynamic_events",
			spec->point_text);
	}
	if (!place_probes(resolver, PP_HOOK_TRAP, err))
		return 0;
	if (resolution->output->check_traced && resolution->kind == PP_KPROBE &&
	    resolution->is_return && !resolver->returns && pp_is_refusal(err))
		return place_on_returns_instead(resolver);
	if (!may_use_ftrace(resolver) || !pp_is_refusal(err) || err->reason == PP_NOT_FOUND)
		return -1;
	return place_fprobes_instead(resolver);
}

static int check_probe_count(const struct pp_resolver *resolver)
{
	size_t limit = resolver->request->max_probes;

	if (limit && resolver->probes.count > limit)
		return pp_fail(resolver->err, PP_TOO_MANY_PROBES,
			       "'%s' has %zu sites, more than the limit of %zu",
			       resolver->spec->point_text, resolver->probes.count, limit);
	return 0;
}

/* Some older kernels accept '-' through a backport, which their README does not show. */
static int note_doubtful_group(struct pp_resolver *resolver)
{
	const char *group = resolver->spec->group;

	if (!group || !strchr(group, '-') || resolver->resolution->target->features.group_hyphens)
		return 0;
	return pp_report_note(&resolver->resolution->report, resolver->err,
			      "the target may reject the '-' in the group '%s', as Linux 5.10 does",
			      group);
}

static int drop_stray_cautions(struct pp_resolver *resolver)
{
	struct pp_cautions *cautions = &resolver->resolution->report.cautions;
	PP_AUTO_VEC struct pp_addresses probed = { 0 };
	size_t kept = 0;

	if (!cautions->count)
		return 0;
	PP_EACH(probe, &resolver->probes)
		if (pp_vec_push(&probed, probe->site.address, resolver->err))
			return -1;
	pp_addresses_normalize(&probed);
	PP_EACH(caution, cautions)
		if (pp_addresses_contain(&probed, caution->address))
			cautions->items[kept++] = *caution;
	cautions->count = kept;
	return 0;
}

static int check_strictly(const struct pp_report *report, struct pp_error *err)
{
	const struct pp_omission *omission = report->omissions.items;
	const struct pp_caution *caution = report->cautions.items;

	if (report->omissions.count)
		return pp_fail_hint(err, omission->reason, omission->hint, "%s", omission->message);
	if (report->cautions.count)
		return pp_fail(err, PP_CAUTIONED, "%s (%s)", caution->message,
			       pp_caution_name(caution->code));
	return 0;
}

static int index_sites(struct pp_resolution *resolution, struct pp_error *err)
{
	PP_EACH(event, &resolution->events)
		PP_EACH(probe, &event->probes)
			if (pp_vec_push(&resolution->sites,
					((struct pp_event_probe){ event, probe }), err))
				return -1;
	return 0;
}

int pp_resolve_request(struct pp_image *image, const struct pp_target *target,
		       const struct pp_spec *spec, const struct pp_request *request,
		       struct pp_resolution **out, struct pp_error *err)
{
	PP_CLEANUP(resolver_fini)
	struct pp_resolver resolver = {
		.spec = spec, .request = request, .returns = request->returns, .err = err
	};
	bool is_trace = request->output->check_traced;

	if (spec->condition && !is_trace)
		return pp_fail_hint(err, PP_UNSUPPORTED, PP_HINT_USE_TRACE,
				    "a definition or a prologue cannot test a condition");
	if (pp_check_given_names(spec, err) || start(&resolver, image, target) ||
	    place_with_best_hook(&resolver) || check_probe_count(&resolver) ||
	    note_doubtful_group(&resolver))
		return -1;
	PP_EACH(probe, &resolver.probes)
		if (pp_image_step(image, probe - resolver.probes.items, resolver.probes.count,
				  err) ||
		    pp_fetch_arguments(&resolver, probe))
			return -1;
	if ((is_trace && pp_drop_untestable_probes(&resolver)) || pp_check_arguments(&resolver) ||
	    drop_stray_cautions(&resolver) ||
	    (request->strict && check_strictly(&resolver.resolution->report, err)) ||
	    pp_group_probes(&resolver) || index_sites(resolver.resolution, err))
		return -1;
	*out = PP_TAKE(resolver.resolution);
	return 0;
}
