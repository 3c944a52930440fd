/* A resolution's values for BPF: as expressions, as instructions and as a header. */
#include "api/resolution.h"
#include "base/sized.h"
#include "render/bpf/header.h"
#include "render/bpf/plan.h"

enum {
	INSN_SIZE = 8
};

/* The resolution may have been made for tracefs. */
static int check_fetchable(const struct pp_resolution *resolution, const struct pp_probe *probe,
			   const struct pp_value *value, struct pp_error *err)
{
	if (resolution->hook != PP_HOOK_TRAP)
		return pp_fail(err, PP_UNSUPPORTED,
			       "'%s' is no kprobe or uprobe, so it has no registers",
			       resolution->spec);
	return pp_bpf_output.check_value(resolution, probe, value, err);
}

/* Only a header and a plan bring the probe that saves the entry's registers. */
static int check_stands_alone(const struct pp_value *value, struct pp_error *err)
{
	if (!pp_bpf_needs_saved(value->expr))
		return 0;
	return pp_fail_hint(err, PP_ENTRY_VALUE, PP_HINT_USE_BPF_HEADER,
			    "'%s' needs a second probe, at the function's entry", value->text);
}

int pp_resolution_expr(const struct pp_resolution *resolution, size_t site, size_t value,
		       const struct pp_expr **out, struct pp_error *err)
{
	const struct pp_probe *probe;
	const struct pp_value *found;

	if (pp_probe_at(resolution, site, &probe, err) ||
	    pp_value_at(resolution, site, value, &found, err) || check_stands_alone(found, err) ||
	    check_fetchable(resolution, probe, found, err))
		return -1;

	struct pp_bpf_place place = pp_bpf_place_of(resolution, probe);

	place.keeps_this_cpu = true;
	return pp_bpf_lower(&place, found->expr, &pp_resolution_to_fill(resolution)->report.arena,
			    out, err);
}

static bool give_anchor(struct pp_anchor_info *out, const struct pp_anchor *anchor)
{
	return pp_give_sized(out, .module = anchor->module, .symbol = anchor->symbol,
			     .offset = anchor->offset);
}

int pp_resolution_anchor(const struct pp_resolution *resolution, uint64_t address,
			 struct pp_anchor_info *out, struct pp_error *err)
{
	struct pp_anchor anchor;

	if (resolution->kind != PP_KPROBE)
		return pp_fail(err, PP_UNSUPPORTED, "only the process knows where %s is loaded",
			       resolution->path);
	if (pp_bpf_anchor_of(resolution, address, &anchor, err))
		return -1;
	give_anchor(out, &anchor);
	return 0;
}

struct pp_bpf_code {
	struct pp_bpf_code_block code;
	uint8_t *bytes;
};

static void put_number(uint8_t *bytes, unsigned size, uint32_t value, bool big_endian)
{
	for (unsigned i = 0; i < size; i++)
		bytes[big_endian ? size - 1 - i : i] = value >> 8 * i;
}

static int encode(struct pp_bpf_code *code, bool big_endian, struct pp_error *err)
{
	uint8_t *bytes = code->bytes = calloc(code->code.insns.count + 1, INSN_SIZE);

	if (!bytes)
		return pp_fail_no_memory(err);
	PP_EACH(insn, &code->code.insns) {
		bytes[0] = insn->code;
		bytes[1] = big_endian ? insn->dst << 4 | insn->src : insn->src << 4 | insn->dst;
		put_number(bytes + 2, 2, (uint16_t)insn->offset, big_endian);
		put_number(bytes + 4, 4, (uint32_t)insn->immediate, big_endian);
		bytes += INSN_SIZE;
	}
	return 0;
}

static int render(const struct pp_resolution *resolution, const struct pp_probe *probe,
		  enum pp_bpf_form form, struct pp_bpf_code_block *out, struct pp_error *err)
{
	struct pp_bpf_place place = pp_bpf_place_of(resolution, probe);
	const struct pp_probe *model;

	PP_EACH(value, &probe->values)
		if (check_stands_alone(value, err))
			return -1;
	switch (form) {
	case PP_BPF_ARGUMENTS:
		if (pp_bpf_argument_model(resolution, &model, err))
			return -1;
		return pp_bpf_site_prologue(resolution, probe, model, out, err);
	case PP_BPF_RECORD:
		PP_EACH(value, &probe->values)
			if (check_fetchable(resolution, probe, value, err))
				return -1;
		return pp_bpf_render_record(&place, &probe->values, out, err);
	case PP_BPF_SAVE_ENTRY:
		return pp_bpf_render_entry(place.kernel, out, err);
	}
	return pp_fail(err, PP_USAGE, "there is no form %d of BPF code", form);
}

int pp_resolution_code(const struct pp_resolution *resolution, size_t site, enum pp_bpf_form form,
		       struct pp_bpf_code **out, struct pp_error *err)
{
	struct pp_bpf_code *code = calloc(1, sizeof(*code));
	const struct pp_probe *probe;

	if (!code)
		return pp_fail_no_memory(err);
	if (pp_probe_at(resolution, site, &probe, err) ||
	    render(resolution, probe, form, &code->code, err) ||
	    encode(code, resolution->target->arch->big_endian, err)) {
		pp_bpf_code_free(code);
		return -1;
	}
	*out = code;
	return 0;
}

const void *pp_bpf_code_instructions(const struct pp_bpf_code *code, size_t *count)
{
	*count = code->code.insns.count;
	return code->bytes;
}

bool pp_bpf_code_relocation(const struct pp_bpf_code *code, size_t index, size_t *instruction,
			    struct pp_anchor_info *anchor)
{
	if (index >= code->code.relocations.count)
		return false;
	*instruction = code->code.relocations.items[index].index;
	return give_anchor(anchor, &code->code.relocations.items[index].anchor);
}

void pp_bpf_code_free(struct pp_bpf_code *code)
{
	if (!code)
		return;
	pp_bpf_code_block_fini(&code->code);
	free(code->bytes);
	free(code);
}

static int check_no_relocation(const struct pp_bpf_relocations *relocations, struct pp_error *err)
{
	if (!relocations->count)
		return 0;
	if (!relocations->items->anchor.symbol)
		return pp_fail_hint(err, PP_UNSUPPORTED, PP_HINT_USE_BPF_LOADER,
				    "at a return, a global of a position-independent file needs a "
				    "second probe at the entry");
	return pp_fail_hint(err, PP_UNSUPPORTED, PP_HINT_USE_BPF_LOADER,
			    "the prologue needs the address of '%s' in the running kernel",
			    relocations->items->anchor.symbol);
}

int pp_resolution_prologue(const struct pp_resolution *resolution, size_t site, void **out,
			   size_t *count, struct pp_error *err)
{
	struct pp_bpf_code *code;

	if (pp_resolution_code(resolution, site, PP_BPF_ARGUMENTS, &code, err))
		return -1;

	int status = check_no_relocation(&code->code.relocations, err);

	if (!status) {
		*out = PP_TAKE(code->bytes);
		*count = code->code.insns.count;
	}
	pp_bpf_code_free(code);
	return status;
}

int pp_resolution_header(const struct pp_resolution *resolution, char **out, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text header = { 0 };
	struct pp_spec *spec;

	PP_EACH(site, &resolution->sites)
		PP_EACH(value, &site->probe->values)
			if (check_fetchable(resolution, site->probe, value, err))
				return -1;
	if (pp_spec_parse(resolution->spec, &spec, err))
		return -1;
	pp_text_add(&header, "/* Made by probeproof for one build of a file for %s. */\n",
		    resolution->target->arch->name);
	pp_bpf_render_support(&header);

	int status = pp_bpf_render_header(
		resolution, spec->event ?: resolution->events.items[0].name, &header, err);

	pp_spec_free(spec);
	if (!status)
		*out = PP_TAKE(header.chars);
	return status;
}

int pp_resolution_header_member(const struct pp_resolution *resolution, size_t site, size_t value,
				char **out, struct pp_error *err)
{
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	const struct pp_probe *probe;
	const struct pp_value *found;

	if (pp_probe_at(resolution, site, &probe, err) ||
	    pp_value_at(resolution, site, value, &found, err))
		return -1;

	const char *name = pp_bpf_member_name(probe, found->name, &arena);
	char *copy = name ? strdup(name) : NULL;

	if (!copy)
		return pp_fail_no_memory(err);
	*out = copy;
	return 0;
}
