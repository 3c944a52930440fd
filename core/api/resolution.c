/* The public view of a resolution, which joins the resolver with both outputs. */
#include "base/sized.h"
#include "render/bpf/plan.h"
#include "render/tracefs/definition.h"

enum {
	INSN_SIZE = 8
};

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

	return pp_resolve_request(image, target, spec, &request, out, err);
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
		.is_return = resolution->is_return,
		.address = probe->site.address,
		.module = probe->anchor.module,
		.symbol = probe->anchor.symbol,
		.offset =
			probe->anchor.symbol ? (uint64_t)probe->anchor.offset : probe->file_offset,
		.semaphore_offset = probe->semaphore_offset,
	};
	return true;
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

static int fail_no_site(size_t site, struct pp_error *err)
{
	return pp_fail(err, PP_USAGE, "the resolution has no site %zu", site);
}

int pp_resolution_definition(const struct pp_resolution *resolution, size_t site, char **out,
			     struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text line = { 0 };
	const struct pp_event *event;
	const struct pp_probe *probe = probe_at(resolution, site, &event);

	if (!probe)
		return fail_no_site(site, err);
	if (pp_render_definition(resolution, event, probe, resolution->path, &line, err))
		return -1;
	*out = PP_TAKE(line.chars);
	return 0;
}

static void put_number(uint8_t *bytes, unsigned size, uint32_t value, bool big_endian)
{
	for (unsigned i = 0; i < size; i++)
		bytes[big_endian ? size - 1 - i : i] = value >> 8 * i;
}

static void encode(const struct pp_bpf_insn *insn, bool big_endian, uint8_t *bytes)
{
	bytes[0] = insn->code;
	bytes[1] = big_endian ? insn->dst << 4 | insn->src : insn->src << 4 | insn->dst;
	put_number(bytes + 2, 2, (uint16_t)insn->offset, big_endian);
	put_number(bytes + 4, 4, (uint32_t)insn->immediate, big_endian);
}

int pp_resolution_prologue(const struct pp_resolution *resolution, size_t site, void **out,
			   size_t *count, struct pp_error *err)
{
	PP_CLEANUP(pp_bpf_prologue_fini) struct pp_bpf_prologue prologue = { 0 };
	const struct pp_event *event;
	const struct pp_probe *probe = probe_at(resolution, site, &event), *model;

	if (!probe)
		return fail_no_site(site, err);
	if (pp_bpf_argument_model(resolution, &model, err) ||
	    pp_bpf_site_prologue(resolution, probe, model, &prologue, err))
		return -1;
	if (prologue.relocations.count && !prologue.relocations.items->anchor.symbol)
		return pp_fail_hint(
			err, PP_UNSUPPORTED, PP_HINT_USE_BPF_LOADER,
			"at a return, a global of a position-independent file needs a second "
			"probe at the entry");
	if (prologue.relocations.count)
		return pp_fail_hint(err, PP_UNSUPPORTED, PP_HINT_USE_BPF_LOADER,
				    "the prologue needs the address of '%s' in the running kernel",
				    prologue.relocations.items->anchor.symbol);

	uint8_t *bytes = calloc(prologue.insns.count + 1, INSN_SIZE);

	if (!bytes)
		return pp_fail_no_memory(err);
	for (size_t i = 0; i < prologue.insns.count; i++)
		encode(&prologue.insns.items[i], resolution->target->arch->big_endian,
		       bytes + i * INSN_SIZE);
	*out = bytes;
	*count = prologue.insns.count;
	return 0;
}
