/* A trace's plan as JSON. docs/trace.md has the format. */
#include "render/trace/expr_json.h"
#include "render/trace/plan.h"

static const char *const hooks[] = { [PP_TRACE_UPROBE] = "uprobe",
				     [PP_TRACE_KPROBE] = "kprobe",
				     [PP_TRACE_TRACEPOINT] = "tracepoint",
				     NULL };

static const char *const read_kinds[] = { [PP_READ_NUMBER] = "number",
					  [PP_READ_BLOCK] = "block",
					  [PP_READ_STRING] = "string",
					  [PP_READ_PATH] = "path",
					  NULL };

static const char *const forms[] = {
	[PP_FORM_MISSING] = "missing",
	[PP_FORM_INTEGER] = "integer",
	[PP_FORM_HEX] = "hex",
	[PP_FORM_CHARACTER] = "character",
	[PP_FORM_BOOL] = "bool",
	[PP_FORM_FLOAT] = "float",
	[PP_FORM_ENUM] = "enum",
	[PP_FORM_POINTER] = "pointer",
	[PP_FORM_FUNCTION] = "function",
	[PP_FORM_ERRNO] = "errno",
	[PP_FORM_RESULT] = "result",
	[PP_FORM_DURATION] = "duration",
	[PP_FORM_STRING] = "string",
	[PP_FORM_TEXT] = "text",
	[PP_FORM_BYTES] = "bytes",
	[PP_FORM_PATH] = "path",
	[PP_FORM_CHARACTERS] = "characters",
	[PP_FORM_WIDE_INTEGER] = "wide-integer",
	[PP_FORM_RECORD] = "record",
	[PP_FORM_ARRAY] = "array",
	[PP_FORM_VARIANT] = "variant",
	[PP_FORM_OPTIONAL] = "optional",
	[PP_FORM_COUNTED] = "counted",
	[PP_FORM_EARLIER] = "earlier",
	NULL,
};

/* With "o*", jansson leaves out a member that is NULL. */
static json_t *flag_json(bool is_set)
{
	return is_set ? json_true() : NULL;
}

static json_t *place_json(const struct pp_trace_place *place)
{
	return json_pack(
		"{s:s, s:i, s:o, s:o, s:o, s:o, s:o, s:o, s:b, s:b}", "hook", hooks[place->hook],
		"file", (int)place->file, "address", pp_json_hex(place->address), "file_offset",
		pp_json_hex(place->file_offset), "semaphore_offset",
		pp_json_hex(place->semaphore_offset), "module", pp_json_text(place->anchor.module),
		"symbol", pp_json_text(place->anchor.symbol), "offset",
		pp_json_hex((uint64_t)place->anchor.offset), "return", place->is_return, "start",
		place->starts_function);
}

static json_t *read_json(const struct pp_read *read)
{
	json_t *offsets = json_array();

	for (size_t i = 0; read->kind == PP_READ_PATH && i < PP_PATH_OFFSETS; i++)
		pp_json_append(&offsets, json_integer(read->offsets[i]));
	return json_pack("{s:s, s:o, s:o, s:i, s:b, s:b, s:o}", "kind", read_kinds[read->kind],
			 "expr", pp_expr_json(read->expr), "second", pp_expr_json(read->second),
			 "size", (int)read->size, "user", read->user, "at_entry", read->at_entry,
			 "offsets", offsets);
}

static json_t *shown_json(const struct pp_shown *shown)
{
	json_t *members = json_array();

	for (size_t i = 0; i < shown->member_count; i++)
		pp_json_append(&members, shown_json(&shown->members[i]));
	return json_pack("{s:s, s:o, s:i, s:[i, i], s:o*, s:o*, s:o*, s:s*, s:i, s:o, s:o}", "form",
			 forms[shown->form], "name", pp_json_text(shown->name), "read", shown->read,
			 "bits", (int)shown->bit_offset, (int)shown->bit_count, "signed",
			 flag_json(shown->is_signed), "cut", flag_json(shown->is_cut), "default",
			 flag_json(shown->is_default), "reason",
			 shown->reason ? pp_reason_name(shown->reason) : NULL, "enum",
			 shown->enumeration ? (int)shown->enumeration->id : -1, "discriminant",
			 pp_json_hex(shown->discriminant), "members", members);
}

static json_t *entry_json(const struct pp_trace_site *site)
{
	const struct pp_pairing *pairing = &site->pairing;

	if (!pairing->here.frame)
		return json_null();
	return json_pack("{s:o, s:[o, o], s:[o, o]}", "place", place_json(&site->entry), "frames",
			 pp_expr_json(pairing->here.frame), pp_expr_json(pairing->there.frame),
			 "fibres", pp_expr_json(pairing->here.fibre),
			 pp_expr_json(pairing->there.fibre));
}

static json_t *frames_json(const struct pp_trace_site *site)
{
	json_t *frames = json_array();

	for (const struct pp_frame *frame = site->frames; frame < site->frames + site->frame_count;
	     frame++)
		pp_json_append(&frames, json_pack("{s:o, s:o, s:i}", "function",
						  pp_json_text(frame->function), "file",
						  pp_json_text(frame->file), "line", frame->line));
	return frames;
}

static json_t *updates_json(const struct pp_trace_site *site)
{
	json_t *updates = json_array();

	for (size_t i = 0; i < site->update_count; i++) {
		const struct pp_trace_update *update = &site->updates[i];

		pp_json_append(&updates, json_pack("{s:o, s:o, s:o, s:o, s:i, s:i}", "place",
						   place_json(&update->place), "frame",
						   pp_expr_json(update->key.frame), "fibre",
						   pp_expr_json(update->key.fibre), "read",
						   read_json(&update->read), "target",
						   (int)update->target, "line", update->line));
	}
	return updates;
}

static json_t *site_json(const struct pp_trace_site *site)
{
	json_t *reads = json_array();

	for (size_t i = 0; i < site->read_count; i++)
		pp_json_append(&reads, read_json(&site->reads[i]));
	return json_pack("{s:i, s:o, s:o, s:o, s:o, s:i, s:o, s:o, s:b, s:o, s:o, s:o, s:o, s:o}",
			 "spec", (int)site->spec, "event", pp_json_text(site->event), "label",
			 pp_json_text(site->label), "function", pp_json_text(site->function),
			 "file", pp_json_text(site->file), "line", site->line, "frames",
			 frames_json(site), "place", place_json(&site->place), "ends_call",
			 site->ends_call, "entry", entry_json(site), "condition",
			 pp_expr_json(site->condition), "reads", reads, "values",
			 shown_json(&site->values), "updates", updates_json(site));
}

int pp_trace_plan_json(const struct pp_trace_plan *plan, char **out, struct pp_error *err)
{
	json_t *files = json_array(), *sites = json_array();

	PP_EACH(file, &plan->files)
		pp_json_append(&files,
			       json_pack("{s:o, s:o, s:s, s:s}", "path", pp_json_text(file->path),
					 "module", pp_json_text(file->module), "build_id",
					 file->identity, "arch", file->arch->name));
	PP_EACH(site, &plan->sites)
		pp_json_append(&sites, site_json(site));
	return pp_json_dump(json_pack("{s:i, s:s, s:s, s:o, s:o, s:o}", "schema", PP_JSON_SCHEMA,
				      "kind", "trace", "arch", plan->kernel->name, "files", files,
				      "sites", sites, "types", pp_saved_types_json(&plan->types)),
			    out, err);
}

/* Reading checks what would crash the loader. The verifier and the decoder check the rest. */

struct reader {
	struct pp_trace_plan *plan;
	struct pp_error *err;
};

static int fail_range(struct reader *r, const char *key)
{
	return pp_fail(r->err, PP_CORRUPT, "'%s' is out of range", key);
}

static int read_text(struct reader *r, json_t *object, const char *key, bool may_be_null,
		     const char **out)
{
	if (may_be_null && json_is_null(json_object_get(object, key)))
		return 0;
	return pp_json_unpack(r->err, object, "{s:s}", key, out)
		       ?: pp_arena_keep(&r->plan->arena, out, r->err);
}

/* Gives the word's index, or -1. */
static int read_word(struct reader *r, json_t *object, const char *key, const char *const *words)
{
	const char *word;

	if (pp_json_unpack(r->err, object, "{s:s}", key, &word))
		return -1;
	for (int i = 0; words[i]; i++)
		if (!strcmp(words[i], word))
			return i;
	return pp_fail(r->err, PP_CORRUPT, "this release knows no %s '%s'", key, word);
}

static int read_arch(struct reader *r, json_t *object, const struct pp_arch **out)
{
	const char *name;

	return pp_json_unpack(r->err, object, "{s:s}", "arch", &name)
		       ?: pp_arch_find(name, out, r->err);
}

static int read_expr(struct reader *r, json_t *json, const struct pp_expr **out)
{
	return pp_expr_from_json(&(struct pp_builder){ r->plan->kernel, &r->plan->arena }, json,
				 out, r->err);
}

static int read_place(struct reader *r, json_t *owner, struct pp_trace_place *out)
{
	json_t *object = json_object_get(owner, "place");
	int hook = read_word(r, object, "hook", hooks), file, is_return, is_start;
	uint64_t offset;

	if (hook < 0 ||
	    pp_json_unpack(r->err, object, "{s:i, s:b, s:b}", "file", &file, "return", &is_return,
			   "start", &is_start) ||
	    pp_json_read_hex(object, "address", &out->address, r->err) ||
	    pp_json_read_hex(object, "file_offset", &out->file_offset, r->err) ||
	    pp_json_read_hex(object, "semaphore_offset", &out->semaphore_offset, r->err) ||
	    pp_json_read_hex(object, "offset", &offset, r->err) ||
	    read_text(r, object, "module", true, &out->anchor.module) ||
	    read_text(r, object, "symbol", hook == PP_TRACE_UPROBE, &out->anchor.symbol))
		return -1;
	out->hook = hook;
	out->file = (size_t)file;
	out->is_return = is_return;
	out->starts_function = is_start;
	out->anchor.offset = (int64_t)offset;
	if (out->file >= r->plan->files.count ||
	    (hook == PP_TRACE_UPROBE) != (r->plan->files.items[out->file].path != NULL))
		return fail_range(r, "file");
	return 0;
}

static int read_read(struct reader *r, json_t *object, struct pp_read *out)
{
	int kind = read_word(r, object, "kind", read_kinds), size, user, at_entry;
	json_t *offsets;

	if (kind < 0 ||
	    pp_json_unpack(r->err, object, "{s:i, s:b, s:b}", "size", &size, "user", &user,
			   "at_entry", &at_entry) ||
	    pp_json_read_array(object, "offsets", &offsets, r->err) ||
	    read_expr(r, json_object_get(object, "expr"), &out->expr) ||
	    read_expr(r, json_object_get(object, "second"), &out->second))
		return -1;
	out->kind = kind;
	out->size = (uint32_t)size;
	out->user = user;
	out->at_entry = at_entry;
	for (size_t i = 0; i < PP_PATH_OFFSETS; i++)
		out->offsets[i] = (int32_t)json_integer_value(json_array_get(offsets, i));
	if (!out->expr)
		return pp_fail(r->err, PP_CORRUPT, "a read has no expression");
	return size < 1 || size > PP_TRACE_MAX_BYTES || (kind == PP_READ_NUMBER && size != 8)
		       ? fail_range(r, "size")
		       : 0;
}

static enum pp_reason reason_named(const char *name)
{
	for (enum pp_reason reason = PP_USAGE; reason <= PP_UNSEEN_RETURN; reason++)
		if (!strcmp(pp_reason_name(reason), name))
			return reason;
	return PP_UNSUPPORTED;
}

/* NULL after a failure. */
static void *make_array(struct reader *r, json_t *owner, const char *key, size_t item_size,
			size_t *count)
{
	json_t *array;
	void *items;

	if (pp_json_read_array(owner, key, &array, r->err))
		return NULL;
	*count = json_array_size(array);
	items = pp_arena_alloc(&r->plan->arena, (*count + 1) * item_size);
	if (!items)
		(void)pp_fail_no_memory(r->err);
	return items;
}

static int read_shown(struct reader *r, json_t *object, size_t read_count, bool needs_name,
		      struct pp_shown *out)
{
	int form = read_word(r, object, "form", forms), offset, count;
	int is_signed = 0, is_cut = 0, is_default = 0;
	const char *reason = NULL;
	struct pp_shown *members;

	if (form < 0 ||
	    pp_json_unpack(r->err, object, "{s:i, s:[i, i], s?b, s?b, s?b, s?s}", "read",
			   &out->read, "bits", &offset, &count, "signed", &is_signed, "cut",
			   &is_cut, "default", &is_default, "reason", &reason) ||
	    read_text(r, object, "name", !needs_name, &out->name) ||
	    pp_json_read_hex(object, "discriminant", &out->discriminant, r->err) ||
	    (form == PP_FORM_ENUM &&
	     pp_saved_type_at(&r->plan->types, json_object_get(object, "enum"), &out->enumeration,
			      r->err)) ||
	    !(out->members = members =
		      make_array(r, object, "members", sizeof(*members), &out->member_count)))
		return -1;
	out->form = form;
	out->bit_offset = (uint32_t)offset;
	out->bit_count = (uint32_t)count;
	out->is_signed = is_signed;
	out->is_cut = is_cut;
	out->is_default = is_default;
	out->reason = reason ? reason_named(reason) : PP_OK;
	if (out->read < PP_NO_READ || out->read >= (int)read_count ||
	    (out->read == PP_NO_READ && form != PP_FORM_MISSING && form < PP_FORM_CHARACTERS))
		return fail_range(r, "read");
	for (size_t i = 0; i < out->member_count; i++)
		if (read_shown(r, json_array_get(json_object_get(object, "members"), i), read_count,
			       form == PP_FORM_RECORD, &members[i]))
			return -1;
	return 0;
}

static int read_entry(struct reader *r, json_t *object, struct pp_trace_site *site)
{
	json_t *frames = json_object_get(object, "frames"),
	       *fibres = json_object_get(object, "fibres");
	struct pp_pairing *pairing = &site->pairing;

	if (json_is_null(object))
		return 0;
	if (read_place(r, object, &site->entry) ||
	    read_expr(r, json_array_get(frames, 0), &pairing->here.frame) ||
	    read_expr(r, json_array_get(frames, 1), &pairing->there.frame) ||
	    read_expr(r, json_array_get(fibres, 0), &pairing->here.fibre) ||
	    read_expr(r, json_array_get(fibres, 1), &pairing->there.fibre))
		return -1;
	return pairing->here.frame && pairing->there.frame
		       ? 0
		       : pp_fail(r->err, PP_CORRUPT, "an entry has no frames");
}

static int read_frames(struct reader *r, json_t *object, struct pp_trace_site *site)
{
	struct pp_frame *frames =
		make_array(r, object, "frames", sizeof(*frames), &site->frame_count);

	site->frames = frames;
	for (size_t i = 0; frames && i < site->frame_count; i++) {
		json_t *frame = json_array_get(json_object_get(object, "frames"), i);

		frames[i].inlined = i + 1 < site->frame_count;
		if (pp_json_unpack(r->err, frame, "{s:i}", "line", &frames[i].line) ||
		    read_text(r, frame, "function", true, &frames[i].function) ||
		    read_text(r, frame, "file", true, &frames[i].file))
			return -1;
	}
	return frames ? 0 : -1;
}

/* The site's two reads tell where it writes, and how much. */
static bool has_targets(const struct pp_trace_site *site, const struct pp_trace_update *update)
{
	if (!site->pairing.here.frame || site->read_count < 2 ||
	    update->target > site->read_count - 2)
		return false;

	const struct pp_read *value = &site->reads[update->target], *line = value + 1;

	return value->at_entry && value->kind == update->read.kind &&
	       value->size == update->read.size && line->at_entry && line->kind == PP_READ_NUMBER;
}

static int read_updates(struct reader *r, json_t *owner, struct pp_trace_site *site)
{
	struct pp_trace_update *updates =
		make_array(r, owner, "updates", sizeof(*updates), &site->update_count);

	site->updates = updates;
	for (size_t i = 0; updates && i < site->update_count; i++) {
		json_t *object = json_array_get(json_object_get(owner, "updates"), i);
		struct pp_trace_update *update = &updates[i];
		int target;

		if (pp_json_unpack(r->err, object, "{s:i, s:i}", "target", &target, "line",
				   &update->line) ||
		    read_place(r, object, &update->place) ||
		    read_expr(r, json_object_get(object, "frame"), &update->key.frame) ||
		    read_expr(r, json_object_get(object, "fibre"), &update->key.fibre) ||
		    read_read(r, json_object_get(object, "read"), &update->read))
			return -1;
		update->target = (size_t)target;
		if (!update->key.frame || !has_targets(site, update))
			return fail_range(r, "updates");
	}
	return updates ? 0 : -1;
}

static int read_site(struct reader *r, json_t *object)
{
	struct pp_trace_plan *plan = r->plan;
	struct pp_trace_site site = { .spec = 0 };
	struct pp_read *reads;
	int spec, ends_call;

	if (pp_json_unpack(r->err, object, "{s:i, s:i, s:b}", "spec", &spec, "line", &site.line,
			   "ends_call", &ends_call) ||
	    read_text(r, object, "event", false, &site.event) ||
	    read_text(r, object, "label", false, &site.label) ||
	    read_text(r, object, "function", true, &site.function) ||
	    read_text(r, object, "file", true, &site.file) || read_frames(r, object, &site) ||
	    read_place(r, object, &site.place) ||
	    read_entry(r, json_object_get(object, "entry"), &site) ||
	    read_expr(r, json_object_get(object, "condition"), &site.condition) ||
	    !(site.reads = reads =
		      make_array(r, object, "reads", sizeof(*reads), &site.read_count)))
		return -1;
	site.spec = (size_t)spec;
	site.ends_call = ends_call;
	if (site.spec > plan->spec_count || site.spec + 1 < plan->spec_count)
		return fail_range(r, "spec");
	if (site.read_count > PP_MAX_READS)
		return fail_range(r, "reads");
	plan->spec_count = site.spec + 1;
	for (size_t i = 0; i < site.read_count; i++)
		if (read_read(r, json_array_get(json_object_get(object, "reads"), i), &reads[i]))
			return -1;
	if (read_shown(r, json_object_get(object, "values"), site.read_count, false,
		       &site.values) ||
	    read_updates(r, object, &site))
		return -1;
	if (site.values.form != PP_FORM_RECORD || site.values.read != PP_NO_READ)
		return pp_fail(r->err, PP_CORRUPT, "a site's values are no record");
	return pp_vec_push(&plan->sites, site, r->err);
}

static int read_file(struct reader *r, json_t *object)
{
	struct pp_trace_file file = { .path = NULL };

	if (read_text(r, object, "path", true, &file.path) ||
	    read_text(r, object, "module", true, &file.module) ||
	    read_text(r, object, "build_id", false, &file.identity) ||
	    read_arch(r, object, &file.arch))
		return -1;
	return pp_vec_push(&r->plan->files, file, r->err);
}

static int read_document(void *context, json_t *document)
{
	struct reader *r = context;
	json_t *files, *sites, *item;
	size_t i;

	if (json_object_get(document, "probes"))
		return pp_fail(r->err, PP_CORRUPT, "it is one for a BPF object");
	if (read_arch(r, document, &r->plan->kernel) ||
	    pp_saved_types_read(&r->plan->types, json_object_get(document, "types"), r->err) ||
	    pp_json_read_array(document, "files", &files, r->err) ||
	    pp_json_read_array(document, "sites", &sites, r->err))
		return -1;
	json_array_foreach(files, i, item)
		if (read_file(r, item))
			return -1;
	json_array_foreach(sites, i, item)
		if (read_site(r, item))
			return -1;
	return r->plan->sites.count ? 0 : pp_fail(r->err, PP_CORRUPT, "it has no sites");
}

int pp_trace_plan_open(const char *path, struct pp_trace_plan **out, struct pp_error *err)
{
	PP_CLEANUP(pp_trace_plan_cleanup) struct pp_trace_plan *plan = NULL;

	if (pp_trace_plan_create(&plan, err) ||
	    pp_json_read_file(path, "a trace's plan", read_document, &(struct reader){ plan, err },
			      err))
		return -1;
	*out = PP_TAKE(plan);
	return 0;
}
