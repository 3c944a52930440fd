/* A plan as JSON. docs/bpf.md has the format. */
#include "base/json.h"
#include "render/bpf/plan.h"

static json_t *anchor_json(const struct pp_anchor *anchor)
{
	if (!anchor->symbol)
		return json_null();
	return json_pack("{s:o, s:o, s:o}", "module", pp_json_text(anchor->module), "symbol",
			 pp_json_text(anchor->symbol), "offset",
			 pp_json_hex((uint64_t)anchor->offset));
}

static json_t *site_json(const struct pp_bpf_site *site)
{
	json_t *insns = json_array(), *relocations = json_array();

	PP_EACH(insn, &site->prologue.insns)
		pp_json_append(&insns, json_pack("[i, i, i, i, i]", insn->code, insn->dst,
						 insn->src, insn->offset, insn->immediate));
	PP_EACH(relocation, &site->prologue.relocations)
		pp_json_append(&relocations,
			       json_pack("{s:i, s:o}", "index", (int)relocation->index, "anchor",
					 anchor_json(&relocation->anchor)));

	json_t *object = json_pack(
		"{s:o, s:b, s:o, s:o, s:o, s:o, s:o}", "address", pp_json_hex(site->address),
		"return", site->is_return, "anchor", anchor_json(&site->anchor), "file_offset",
		pp_json_hex(site->file_offset), "semaphore_offset",
		pp_json_hex(site->semaphore_offset), "prologue", insns, "relocations", relocations);

	if (site->entry &&
	    json_object_update_new(object,
				   json_pack("{s:o, s:i}", "entry", site_json(site->entry),
					     "saved_registers", (int)site->saved_registers))) {
		json_decref(object);
		return NULL;
	}
	return object;
}

static json_t *probe_json(const struct pp_bpf_probe *probe)
{
	json_t *values = json_array(), *sites = json_array();
	/* Release 0.1 reads only this one, and a return probe off an entry would do harm. */
	bool is_return = true;

	PP_EACH(value, &probe->values)
		pp_json_append(&values, json_pack("{s:o, s:i}", "name", pp_json_text(value->name),
						  "type", (int)value->type->id));
	PP_EACH(site, &probe->sites) {
		pp_json_append(&sites, site_json(site));
		is_return &= site->is_return;
	}
	return json_pack("{s:o, s:s, s:b, s:o, s:s, s:o, s:o}", "section",
			 pp_json_text(probe->section), "arch", probe->kernel->name, "return",
			 is_return, "path", pp_json_text(probe->path), "build_id", probe->build_id,
			 "values", values, "sites", sites);
}

int pp_bpf_plan_json(const struct pp_bpf_plan *plan, char **out, struct pp_error *err)
{
	json_t *probes = json_array();

	PP_EACH(probe, &plan->probes)
		pp_json_append(&probes, probe_json(probe));
	return pp_json_dump(json_pack("{s:i, s:o, s:o}", "schema", PP_JSON_SCHEMA, "probes", probes,
				      "types", pp_saved_types_json(&plan->types)),
			    out, err);
}

struct reader {
	struct pp_bpf_plan *plan;
	struct pp_error *err;
};

static int read_text(struct reader *r, json_t *object, const char *key, const char **out)
{
	return pp_json_unpack(r->err, object, "{s:s}", key, out)
		       ? -1
		       : pp_arena_keep(&r->plan->arena, out, r->err);
}

static int read_text_or_null(struct reader *r, json_t *object, const char *key, const char **out)
{
	return json_is_null(json_object_get(object, key)) ? 0 : read_text(r, object, key, out);
}

static int read_anchor(struct reader *r, json_t *owner, struct pp_anchor *out)
{
	json_t *anchor;
	uint64_t offset;

	if (pp_json_unpack(r->err, owner, "{s:o}", "anchor", &anchor) ||
	    read_text_or_null(r, anchor, "module", &out->module) ||
	    read_text(r, anchor, "symbol", &out->symbol) ||
	    pp_json_read_hex(anchor, "offset", &offset, r->err))
		return -1;
	out->offset = (int64_t)offset;
	return 0;
}

static int read_insn(struct reader *r, json_t *row, struct pp_bpf_insns *out)
{
	json_int_t code, dst, src, offset, immediate;

	if (pp_json_unpack(r->err, row, "[I, I, I, I, I!]", &code, &dst, &src, &offset, &immediate))
		return -1;

	struct pp_bpf_insn insn = { code, dst & 0xf, src & 0xf, (int16_t)offset,
				    (int32_t)immediate };

	if (insn.code != code || insn.dst != dst || insn.src != src || insn.offset != offset ||
	    insn.immediate != immediate)
		return pp_fail(r->err, PP_CORRUPT, "a field of an instruction is out of range");
	return pp_vec_push(out, insn, r->err);
}

static int read_prologue(struct reader *r, json_t *site, struct pp_bpf_code_block *out)
{
	json_t *insns, *relocations, *item;
	size_t i;

	if (pp_json_read_array(site, "prologue", &insns, r->err) ||
	    pp_json_read_array(site, "relocations", &relocations, r->err))
		return -1;
	json_array_foreach(insns, i, item)
		if (read_insn(r, item, &out->insns))
			return -1;
	json_array_foreach(relocations, i, item) {
		struct pp_bpf_relocation relocation = { 0 };
		json_int_t index;

		if (pp_json_unpack(r->err, item, "{s:I}", "index", &index) ||
		    (!json_is_null(json_object_get(item, "anchor")) &&
		     read_anchor(r, item, &relocation.anchor)))
			return -1;
		relocation.index = (size_t)index;
		if (index < 0 || index >= (json_int_t)out->insns.count - 1)
			return pp_fail(r->err, PP_CORRUPT,
				       "a relocation lies outside its prologue");
		if (pp_vec_push(&out->relocations, relocation, r->err))
			return -1;
	}
	return 0;
}

static int read_place(struct reader *r, json_t *object, const struct pp_bpf_probe *probe,
		      struct pp_bpf_site *site)
{
	if (pp_json_read_hex(object, "address", &site->address, r->err) ||
	    pp_json_read_hex(object, "file_offset", &site->file_offset, r->err) ||
	    pp_json_read_hex(object, "semaphore_offset", &site->semaphore_offset, r->err) ||
	    (!probe->path && read_anchor(r, object, &site->anchor)))
		return -1;
	return read_prologue(r, object, &site->prologue);
}

static int read_site(struct reader *r, json_t *object, int is_return, struct pp_bpf_probe *probe)
{
	json_t *entry = NULL;
	json_int_t saved = 0;

	if (pp_json_unpack(r->err, object, "{s?b, s?o, s?I}", "return", &is_return, "entry", &entry,
			   "saved_registers", &saved) ||
	    pp_vec_push(&probe->sites, (struct pp_bpf_site){ .is_return = is_return }, r->err))
		return -1;

	struct pp_bpf_site *site = &probe->sites.items[probe->sites.count - 1];

	if (read_place(r, object, probe, site))
		return -1;
	if (!entry)
		return 0;
	if (saved < 1 || saved > PP_BPF_MAX_SAVED)
		return pp_fail(r->err, PP_CORRUPT, "an entry saves from 1 to %d registers",
			       PP_BPF_MAX_SAVED);
	site->saved_registers = (uint32_t)saved;
	site->entry = pp_arena_alloc(&r->plan->arena, sizeof(*site->entry));
	return site->entry ? read_place(r, entry, probe, site->entry) : pp_fail_no_memory(r->err);
}

/* Release 0.1 wrote none. */
static int read_values(struct reader *r, json_t *array, struct pp_planned_values *out)
{
	json_t *object;
	size_t i;

	json_array_foreach(array, i, object) {
		struct pp_planned_value value = { 0 };

		if (read_text(r, object, "name", &value.name) ||
		    pp_saved_type_at(&r->plan->types, json_object_get(object, "type"), &value.type,
				     r->err) ||
		    pp_vec_push(out, value, r->err))
			return -1;
	}
	return 0;
}

static int read_probe(struct reader *r, json_t *object)
{
	struct pp_bpf_probes *probes = &r->plan->probes;
	struct pp_bpf_probe probe = { 0 };
	json_t *sites, *site;
	const char *arch;
	int is_return;
	size_t i;

	if (pp_json_unpack(r->err, object, "{s:s, s:b}", "arch", &arch, "return", &is_return) ||
	    pp_arch_find(arch, &probe.kernel, r->err) ||
	    read_text(r, object, "section", &probe.section) ||
	    read_text_or_null(r, object, "path", &probe.path) ||
	    read_text(r, object, "build_id", &probe.build_id) ||
	    pp_json_read_array(object, "sites", &sites, r->err))
		return -1;
	if (pp_vec_push(probes, probe, r->err) ||
	    read_values(r, json_object_get(object, "values"),
			&probes->items[probes->count - 1].values))
		return -1;
	json_array_foreach(sites, i, site)
		if (read_site(r, site, is_return, &probes->items[probes->count - 1]))
			return -1;
	return 0;
}

static int read_document(void *context, json_t *document)
{
	struct reader *r = context;
	json_t *probes, *probe;
	size_t i;

	if (pp_saved_types_read(&r->plan->types, json_object_get(document, "types"), r->err) ||
	    pp_json_read_array(document, "probes", &probes, r->err))
		return -1;
	json_array_foreach(probes, i, probe)
		if (read_probe(r, probe))
			return -1;
	return 0;
}

int pp_bpf_plan_open(const char *path, struct pp_bpf_plan **out, struct pp_error *err)
{
	PP_CLEANUP(pp_bpf_plan_cleanup) struct pp_bpf_plan *plan = NULL;

	if (pp_bpf_plan_new(path, &plan, err) ||
	    pp_json_read_file(path, "a plan", read_document, &(struct reader){ plan, err }, err))
		return -1;
	*out = PP_TAKE(plan);
	return 0;
}
