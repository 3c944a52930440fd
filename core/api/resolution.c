/* The public view of a resolution's sites and values. */
#include "api/resolution.h"

#include "base/sized.h"
#include "probeproof/quirks.h"
#include "render/bpf/lower.h"
#include "render/tracefs/definition.h"
#include "render/tracefs/event_type.h"

int pp_resolve(struct pp_image *image, const struct pp_target *target, const struct pp_spec *spec,
	       const struct pp_resolve_options *options, struct pp_resolution **out,
	       struct pp_error *err)
{
	struct pp_resolve_options given = options ? *options : (struct pp_resolve_options){ 0 };
	struct pp_request request = {
		.output = given.purpose == PP_FOR_BPF ? &pp_bpf_output : &pp_tracefs_output,
		.target_path = given.target_path,
		.source_dir = given.source_dir,
		.max_probes = given.max_probes,
		.no_inlines = given.no_inlines,
		.strict = given.strict,
	};

	if (given.purpose == PP_FOR_TRACE)
		return pp_fail(err, PP_USAGE, "a trace's specs are resolved in a batch");
	return pp_resolve_request(image, target, spec, &request, out, err);
}

void pp_resolution_describe(const struct pp_resolution *resolution, struct pp_resolution_info *out)
{
	pp_give_sized(out, .spec = resolution->spec, .image = resolution->image,
		      .kernel = resolution->target->arch, .type = pp_event_type_of(resolution),
		      .path = resolution->kind == PP_UPROBE ? resolution->path : NULL,
		      .site_count = resolution->sites.count, .is_return = resolution->is_return);
}

/* NULL past the last site. */
static const struct pp_probe *probe_at(const struct pp_resolution *resolution, size_t site,
				       const struct pp_event **holder)
{
	if (site >= resolution->sites.count)
		return NULL;
	*holder = resolution->sites.items[site].event;
	return resolution->sites.items[site].probe;
}

bool pp_resolution_site(const struct pp_resolution *resolution, size_t site,
			struct pp_site_info *out)
{
	const struct pp_event *event;
	const struct pp_probe *probe = probe_at(resolution, site, &event);

	if (!probe)
		return false;
	*out = (struct pp_site_info){
		.group = event->group,
		.event = event->name,
		.function = probe->site.function,
		.inlined = probe->site.inlined,
		.is_return = pp_is_kernel_return(resolution, probe),
		.address = probe->site.address,
		.module = probe->anchor.module,
		.symbol = probe->anchor.symbol,
		.offset =
			probe->anchor.symbol ? (uint64_t)probe->anchor.offset : probe->file_offset,
		.semaphore_offset = probe->semaphore_offset,
	};
	return true;
}

bool pp_resolution_source(const struct pp_resolution *resolution, size_t site,
			  struct pp_site_source *out)
{
	if (site >= resolution->sites.count)
		return false;

	struct pp_site copy = resolution->sites.items[site].probe->site;
	const char *file = NULL;
	int line = 0;
	bool has_line = pp_site_line(&copy, &file, &line);

	return pp_give_sized(out, .symbol = copy.symbol.name,
			     .symbol_offset =
				     copy.symbol.name ? copy.address - copy.symbol.address : 0,
			     .file = has_line ? file : NULL, .line = has_line ? line : 0);
}

const char *pp_resolution_quirk(const struct pp_resolution *resolution, size_t site, size_t index)
{
	uint64_t quirks =
		site < resolution->sites.count ? resolution->sites.items[site].probe->quirks : 0;

	for (; quirks && index; index--)
		quirks &= quirks - 1;
	return quirks ? pp_quirk_name((size_t)__builtin_ctzll(quirks)) : NULL;
}

bool pp_resolution_value(const struct pp_resolution *resolution, size_t site, size_t value,
			 struct pp_value_info *out)
{
	const struct pp_event *event;
	const struct pp_probe *probe = probe_at(resolution, site, &event);

	if (!probe || value >= probe->values.count)
		return false;

	const struct pp_value *found = &probe->values.items[value];

	*out = (struct pp_value_info){
		.name = found->name,
		.text = found->text,
		.size = found->format.size,
		.elements = found->format.elements,
		.is_signed = found->format.kind == PP_CAST_SIGNED,
		.is_string = found->format.kind == PP_CAST_STRING ||
			     found->format.kind == PP_CAST_USER_STRING,
	};
	return true;
}

const struct pp_omission *pp_resolution_omission(const struct pp_resolution *resolution,
						 size_t index)
{
	const struct pp_omissions *omissions = &resolution->report.omissions;

	return index < omissions->count ? &omissions->items[index] : NULL;
}

bool pp_resolution_caution(const struct pp_resolution *resolution, size_t index,
			   struct pp_caution *out)
{
	const struct pp_cautions *cautions = &resolution->report.cautions;

	return index < cautions->count &&
	       pp_give_sized_bytes(out, &cautions->items[index], sizeof(*out));
}

const char *pp_resolution_note(const struct pp_resolution *resolution, size_t index)
{
	return index < resolution->report.notes.count ? resolution->report.notes.items[index]
						      : NULL;
}

int pp_probe_at(const struct pp_resolution *resolution, size_t site, const struct pp_probe **out,
		struct pp_error *err)
{
	if (site >= resolution->sites.count)
		return pp_fail(err, PP_USAGE, "the resolution has no site %zu", site);
	*out = resolution->sites.items[site].probe;
	return 0;
}

int pp_value_at(const struct pp_resolution *resolution, size_t site, size_t value,
		const struct pp_value **out, struct pp_error *err)
{
	const struct pp_probe *probe;

	if (pp_probe_at(resolution, site, &probe, err))
		return -1;
	if (value >= probe->values.count)
		return pp_fail(err, PP_USAGE, "site %zu has no value %zu", site, value);
	*out = &probe->values.items[value];
	return 0;
}

int pp_resolution_definition(const struct pp_resolution *resolution, size_t site, char **out,
			     struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text line = { 0 };
	const struct pp_probe *probe;

	if (pp_probe_at(resolution, site, &probe, err) ||
	    pp_render_definition(resolution, resolution->sites.items[site].event, probe,
				 resolution->path, &line, err) ||
	    pp_text_check(&line, err))
		return -1;
	*out = PP_TAKE(line.chars);
	return 0;
}
