/* A plan as JSON. docs/bpf.md has the format. */
#include <errno.h>

#include "cli/bpf/bpf.h"

static json_t *anchor_json(const struct pp_anchor *anchor)
{
	if (!anchor->symbol)
		return json_null();
	return json_pack("{s:o, s:o, s:o}", "module", pp_cli_json_text(anchor->module), "symbol",
			 pp_cli_json_text(anchor->symbol), "offset",
			 pp_cli_json_hex((uint64_t)anchor->offset));
}

static json_t *site_json(const struct pp_bpf_site *site)
{
	json_t *insns = json_array(), *relocations = json_array();

	PP_EACH(insn, &site->prologue.insns)
		pp_cli_json_append(&insns, json_pack("[i, i, i, i, i]", insn->code, insn->dst,
						     insn->src, insn->offset, insn->immediate));
	PP_EACH(relocation, &site->prologue.relocations)
		pp_cli_json_append(&relocations,
				   json_pack("{s:i, s:o}", "index", (int)relocation->index,
					     "anchor", anchor_json(&relocation->anchor)));
	return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "address",
			 pp_cli_json_hex(site->address), "anchor", anchor_json(&site->anchor),
			 "file_offset", pp_cli_json_hex(site->file_offset), "semaphore_offset",
			 pp_cli_json_hex(site->semaphore_offset), "prologue", insns, "relocations",
			 relocations);
}

static json_t *probe_json(const struct pp_bpf_probe *probe)
{
	json_t *sites = json_array();

	PP_EACH(site, &probe->sites)
		pp_cli_json_append(&sites, site_json(site));
	return json_pack("{s:o, s:s, s:b, s:o, s:s, s:o}", "section",
			 pp_cli_json_text(probe->section), "arch", probe->kernel->name, "return",
			 probe->is_return, "path", pp_cli_json_text(probe->path), "build_id",
			 probe->build_id, "sites", sites);
}

int pp_cli_bpf_write_plan(const struct pp_bpf_plan *plan, struct pp_error *err)
{
	json_t *probes = json_array();

	PP_EACH(probe, &plan->probes)
		pp_cli_json_append(&probes, probe_json(probe));
	return pp_cli_json_write(
		stdout, json_pack("{s:i, s:o}", "schema", PP_JSON_SCHEMA, "probes", probes), err);
}

struct reader {
	struct pp_bpf_plan *plan;
	json_error_t problem;
	struct pp_error *err;
};

#define unpack(r, value, ...)                                             \
	(json_unpack_ex(value, &(r)->problem, 0, __VA_ARGS__)             \
		 ? pp_fail((r)->err, PP_CORRUPT, "%s", (r)->problem.text) \
		 : 0)

static int read_hex(struct reader *r, json_t *object, const char *key, uint64_t *out)
{
	const char *text;
	char *end;

	if (unpack(r, object, "{s:s}", key, &text))
		return -1;
	errno = 0;
	*out = strtoull(text, &end, 16);
	if (!pp_starts_with(text, "0x") || *end || errno)
		return pp_fail(r->err, PP_CORRUPT, "'%s' is not a number in hex", key);
	return 0;
}

static int read_text(struct reader *r, json_t *object, const char *key, const char **out)
{
	return unpack(r, object, "{s:s}", key, out) ? -1 : pp_bpf_plan_keep(r->plan, out, r->err);
}

static int read_text_or_null(struct reader *r, json_t *object, const char *key, const char **out)
{
	return json_is_null(json_object_get(object, key)) ? 0 : read_text(r, object, key, out);
}

static int read_array(struct reader *r, json_t *object, const char *key, json_t **out)
{
	*out = json_object_get(object, key);
	return json_is_array(*out) ? 0 : pp_fail(r->err, PP_CORRUPT, "it has no array '%s'", key);
}

static int read_anchor(struct reader *r, json_t *owner, struct pp_anchor *out)
{
	json_t *anchor;
	uint64_t offset;

	if (unpack(r, owner, "{s:o}", "anchor", &anchor) ||
	    read_text_or_null(r, anchor, "module", &out->module) ||
	    read_text(r, anchor, "symbol", &out->symbol) || read_hex(r, anchor, "offset", &offset))
		return -1;
	out->offset = (int64_t)offset;
	return 0;
}

static int read_insn(struct reader *r, json_t *row, struct pp_bpf_insns *out)
{
	json_int_t code, dst, src, offset, immediate;

	if (unpack(r, row, "[I, I, I, I, I!]", &code, &dst, &src, &offset, &immediate))
		return -1;

	struct pp_bpf_insn insn = { code, dst & 0xf, src & 0xf, (int16_t)offset,
				    (int32_t)immediate };

	if (insn.code != code || insn.dst != dst || insn.src != src || insn.offset != offset ||
	    insn.immediate != immediate)
		return pp_fail(r->err, PP_CORRUPT, "a field of an instruction is out of range");
	return pp_vec_push(out, insn, r->err);
}

static int read_prologue(struct reader *r, json_t *site, struct pp_bpf_prologue *out)
{
	json_t *insns, *relocations, *item;
	size_t i;

	if (read_array(r, site, "prologue", &insns) ||
	    read_array(r, site, "relocations", &relocations))
		return -1;
	json_array_foreach(insns, i, item)
		if (read_insn(r, item, &out->insns))
			return -1;
	json_array_foreach(relocations, i, item) {
		struct pp_bpf_relocation relocation = { 0 };
		json_int_t index;

		if (unpack(r, item, "{s:I}", "index", &index) ||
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

static int read_site(struct reader *r, json_t *object, struct pp_bpf_probe *probe)
{
	struct pp_bpf_site site = { 0 };

	if (read_hex(r, object, "address", &site.address) ||
	    read_hex(r, object, "file_offset", &site.file_offset) ||
	    read_hex(r, object, "semaphore_offset", &site.semaphore_offset) ||
	    (!probe->path && read_anchor(r, object, &site.anchor)) ||
	    pp_vec_push(&probe->sites, site, r->err))
		return -1;
	return read_prologue(r, object, &probe->sites.items[probe->sites.count - 1].prologue);
}

static int read_probe(struct reader *r, json_t *object)
{
	struct pp_bpf_probes *probes = &r->plan->probes;
	struct pp_bpf_probe probe = { 0 };
	json_t *sites, *site;
	const char *arch;
	int is_return;
	size_t i;

	if (unpack(r, object, "{s:s, s:b}", "arch", &arch, "return", &is_return) ||
	    pp_arch_find(arch, &probe.kernel, r->err) ||
	    read_text(r, object, "section", &probe.section) ||
	    read_text_or_null(r, object, "path", &probe.path) ||
	    read_text(r, object, "build_id", &probe.build_id) ||
	    read_array(r, object, "sites", &sites))
		return -1;
	probe.is_return = is_return;
	if (pp_vec_push(probes, probe, r->err))
		return -1;
	json_array_foreach(sites, i, site)
		if (read_site(r, site, &probes->items[probes->count - 1]))
			return -1;
	return 0;
}

static int read_document(struct reader *r, json_t *document)
{
	json_t *probes, *probe;
	size_t i;

	if (!document)
		return pp_fail(r->err, PP_CORRUPT, "line %d: %s", r->problem.line, r->problem.text);
	if (json_integer_value(json_object_get(document, "schema")) != PP_JSON_SCHEMA)
		return pp_fail(r->err, PP_CORRUPT, "its schema is not %d", PP_JSON_SCHEMA);
	if (read_array(r, document, "probes", &probes))
		return -1;
	json_array_foreach(probes, i, probe)
		if (read_probe(r, probe))
			return -1;
	return 0;
}

int pp_cli_bpf_read_plan(const char *path, struct pp_bpf_plan *plan, struct pp_error *err)
{
	struct reader reader = { .plan = plan, .err = err };
	FILE *file = fopen(path, "re");
	json_t *document;
	int status;

	if (!file)
		return pp_fail_errno(err, "cannot read %s", path);
	document = json_loadf(file, 0, &reader.problem);
	fclose(file);
	status = read_document(&reader, document);
	json_decref(document);
	if (status && err->reason != PP_NO_MEMORY)
		return pp_fail(err, PP_CORRUPT, "%s is not a plan from 'probeproof bpf plan': %s",
			       path, err->message);
	return status;
}
