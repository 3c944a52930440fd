#include "resolve/naming.h"
#include "resolve/resolver.h"

static void probes_fini(struct pp_probes *probes)
{
	PP_EACH(probe, probes)
		pp_vec_fini(&probe->values);
	pp_vec_fini(probes);
}

void pp_resolution_free(struct pp_resolution *resolution)
{
	if (!resolution)
		return;
	PP_EACH(event, &resolution->events)
		probes_fini(&event->probes);
	pp_vec_fini(&resolution->events);
	pp_report_fini(&resolution->report);
	free(resolution);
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
	resolution->kind = pp_image_probe_kind(image);
	resolution->is_return = resolver->spec->point.is_return;
	resolution->spec = pp_arena_printf(&resolution->report.arena, "%s", resolver->spec->text);
	resolution->path = pp_arena_printf(&resolution->report.arena, "%s", path);
	return resolution->spec && resolution->path ? 0 : pp_fail_no_memory(resolver->err);
}

static bool wants_variables(const struct pp_spec *spec)
{
	PP_EACH(argument, &spec->arguments)
		if (argument->kind != PP_ARGUMENT_RAW && argument->kind != PP_ARGUMENT_RETVAL)
			return true;
	return false;
}

static int place_probes(struct pp_resolver *resolver)
{
	struct pp_resolution *resolution = resolver->resolution;
	const struct pp_request *request = resolver->request;
	struct pp_error *err = resolver->err;
	PP_AUTO_VEC struct pp_sites sites = { 0 };
	struct pp_site_query query = { .image = resolution->image,
				       .target = resolution->target,
				       .point = &resolver->spec->point,
				       .source_dir = request->source_dir,
				       .no_inlines = request->no_inlines,
				       .wants_variables = request->wants_variables ||
							  wants_variables(resolver->spec) };
	struct pp_error refusal = { .reason = PP_OK };

	if (pp_find_sites(&query, &sites, &resolution->report, err))
		return -1;
	PP_EACH(site, &sites) {
		struct pp_probe probe = { .site = *site };

		if (!pp_place_probe(resolution, &probe, &refusal)) {
			if (pp_vec_push(&resolver->probes, probe, err))
				return -1;
		} else if (!pp_is_refusal(&refusal)) {
			return pp_fail(err, refusal.reason, "%s", refusal.message);
		} else if (pp_report_omit(&resolution->report, NULL, site->address, &refusal,
					  err)) {
			return -1;
		}
	}
	if (!resolver->probes.count)
		return pp_fail(err, refusal.reason, "%s", refusal.message);
	if (request->max_probes && resolver->probes.count > request->max_probes)
		return pp_fail(
			err, PP_TOO_MANY_PROBES, "'%s' has %zu sites, more than the limit of %zu",
			resolver->spec->point_text, resolver->probes.count, request->max_probes);
	return 0;
}

int pp_resolve_request(struct pp_image *image, const struct pp_target *target,
		       const struct pp_spec *spec, const struct pp_request *request,
		       struct pp_resolution **out, struct pp_error *err)
{
	PP_CLEANUP(resolver_fini)
	struct pp_resolver resolver = { .spec = spec, .request = request, .err = err };

	if (pp_check_given_names(spec, err) || start(&resolver, image, target) ||
	    place_probes(&resolver))
		return -1;
	PP_EACH(probe, &resolver.probes)
		if (pp_fetch_arguments(&resolver, probe))
			return -1;
	if (pp_check_arguments(&resolver))
		return -1;

	const struct pp_omissions *omissions = &resolver.resolution->report.omissions;

	if (request->strict && omissions->count)
		return pp_fail(err, omissions->items->reason, "%s", omissions->items->message);
	if (pp_group_probes(&resolver))
		return -1;
	*out = PP_TAKE(resolver.resolution);
	return 0;
}
