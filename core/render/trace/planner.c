/* Copies a resolution into a plan, in terms of what BPF can reach. */
#include "base/names.h"
#include "render/bpf/lower.h"
#include "render/trace/plan.h"
#include "resolve/naming.h"
#include "unwind/source.h"

struct places {
	struct pp_bpf_place here, entry;
};

static void find_places(const struct pp_resolution *resolution, const struct pp_probe *probe,
			struct places *out)
{
	const struct pp_probe *entry = probe->traced->entry;

	out->here = pp_bpf_place_of(resolution, probe);
	if (!entry)
		return;

	/* That probe is an ordinary one, whatever the spec's is. */
	struct pp_resolution at_entry = *resolution;

	at_entry.is_return = false;
	out->entry = pp_bpf_place_of(&at_entry, entry);
	out->entry.resolution = resolution;
	out->here.entry = &out->entry;
}

static int check_traced(const struct pp_resolution *resolution, const struct pp_probe *probe,
			const struct pp_expr *expr, bool at_entry, struct pp_error *err)
{
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	struct places places;

	find_places(resolution, probe, &places);
	if (pp_bpf_lower(at_entry ? &places.entry : &places.here, expr, &arena, &expr, err))
		return -1;
	if (expr->weight > PP_MAX_EXPR_WEIGHT)
		return pp_fail(err, PP_LIMIT, "it takes more than %d operations",
			       PP_MAX_EXPR_WEIGHT);
	return 0;
}

const struct pp_output pp_trace_output = { .check_traced = check_traced };

struct planner {
	struct pp_trace_plan *plan;
	const struct pp_spec *spec;
	const struct pp_resolution *resolution;
	size_t file;
	struct pp_type_list copies;
	struct pp_arena scratch;
	struct places places;
	bool needs_entry;
	struct pp_error *err;
};

static void planner_fini(struct planner *p)
{
	pp_vec_fini(&p->copies);
	pp_arena_fini(&p->scratch);
}

static int keep(struct planner *p, const char **text)
{
	return pp_arena_keep(&p->plan->arena, text, p->err);
}

/* NULL when out of memory. */
static void *keep_bytes(struct planner *p, const void *bytes, size_t size)
{
	void *kept = pp_arena_alloc(&p->plan->arena, size + 1);

	if (!kept)
		(void)pp_fail_no_memory(p->err);
	return kept && size ? memcpy(kept, bytes, size) : kept;
}

static int keep_expr(struct planner *p, const struct pp_expr **expr)
{
	struct pp_expr *kept;

	if (!*expr)
		return 0;
	*expr = kept = keep_bytes(p, *expr, sizeof(**expr));
	if (!kept)
		return -1;
	p->needs_entry |= kept->kind == PP_EXPR_AT_ENTRY;
	if (keep(p, &kept->symbol) || keep_expr(p, &kept->left) || keep_expr(p, &kept->right))
		return -1;
	return keep_expr(p, &kept->condition);
}

static int lower(struct planner *p, bool at_entry, const struct pp_expr **expr)
{
	if (*expr && pp_bpf_lower(at_entry ? &p->places.entry : &p->places.here, *expr, &p->scratch,
				  expr, p->err))
		return -1;
	return keep_expr(p, expr);
}

static int lower_read(struct planner *p, struct pp_read *read)
{
	const struct pp_builder b = { p->plan->kernel, &p->scratch };
	unsigned word_size = p->places.here.word_size;

	p->needs_entry |= read->at_entry;
	read->user |= p->resolution->kind == PP_UPROBE;
	if (read->kind != PP_READ_NUMBER && word_size < b.arch->word_size &&
	    !pp_expr_is_comm(read->expr) &&
	    !(read->expr = pp_expr_bits(&b, read->expr, 0, 8 * word_size, false)))
		return pp_fail_no_memory(p->err);
	return lower(p, read->at_entry, &read->expr) ?: lower(p, read->at_entry, &read->second);
}

static int keep_shown(struct planner *p, struct pp_shown *shown)
{
	struct pp_shown *members = NULL;

	shown->type_name = NULL;
	if (keep(p, &shown->name) ||
	    (shown->enumeration && pp_save_type(&p->plan->types, &p->copies, shown->enumeration,
						&shown->enumeration, p->err)) ||
	    (shown->member_count &&
	     !(members = keep_bytes(p, shown->members, shown->member_count * sizeof(*members)))))
		return -1;
	shown->members = members;
	for (size_t i = 0; i < shown->member_count; i++)
		if (keep_shown(p, &members[i]))
			return -1;
	return 0;
}

static int keep_place(struct planner *p, const struct pp_probe *probe, bool is_return,
		      struct pp_trace_place *out)
{
	*out = (struct pp_trace_place){
		.hook = p->resolution->hook == PP_HOOK_TRACEPOINT ? PP_TRACE_TRACEPOINT
			: p->resolution->kind == PP_KPROBE	  ? PP_TRACE_KPROBE
								  : PP_TRACE_UPROBE,
		.file = p->file,
		.address = probe->site.address,
		.file_offset = probe->file_offset,
		.semaphore_offset = probe->semaphore_offset,
		.anchor = probe->anchor,
		.is_return = is_return,
		.starts_function = probe->site.moment.at_entry &&
				   probe->site.address == probe->site.symbol.address,
	};
	return keep(p, &out->anchor.module) ?: keep(p, &out->anchor.symbol);
}

static int keep_pairing(struct planner *p, const struct pp_traced *traced,
			struct pp_trace_site *site)
{
	struct pp_pairing *pairing = &site->pairing;

	*pairing = traced->pairing;
	if (lower(p, false, &pairing->here.frame) || lower(p, false, &pairing->here.fibre) ||
	    lower(p, true, &pairing->there.frame) || lower(p, true, &pairing->there.fibre))
		return -1;
	return keep_place(p, traced->entry, false, &site->entry);
}

static const char *label_of(struct planner *p, const struct pp_probe *probe,
			    const struct pp_trace_site *site)
{
	const struct pp_point *point = &p->spec->point;
	struct pp_arena *arena = &p->plan->arena;
	const char *event = p->spec->event;

	if ((point->every_line || point->pattern) && site->file)
		return pp_arena_printf(arena, "%s%s%s:%d", event ?: "", event ? " " : "",
				       basename(site->file), site->line);
	if (event)
		return pp_arena_printf(arena, "%s", event);
	if (probe->site.marker.name)
		return pp_arena_printf(arena, "%s:%s", probe->site.marker.provider,
				       probe->site.marker.name);
	if (site->function &&
	    (point->marker || (point->kind == PP_POINT_ENTRY && pp_is_glob(point->function))))
		return pp_arena_printf(arena, "%s%s", site->function,
				       point->is_return ? "%return" : "");
	return pp_arena_printf(arena, "%s", p->spec->point_text);
}

static int name_site(struct planner *p, const struct pp_probe *probe, struct pp_trace_site *site)
{
	struct pp_site found = probe->site;

	pp_site_line(&found, &site->file, &site->line);
	site->function = found.function;
	site->label = label_of(p, probe, site);
	site->event =
		p->spec->event
			?: pp_event_name(&p->scratch, pp_event_stem(&p->scratch, p->spec, &found),
					 site->ends_call, 0);
	if (!site->label || !site->event)
		return pp_fail_no_memory(p->err);
	return keep(p, &site->event) || keep(p, &site->function) || keep(p, &site->file) ? -1 : 0;
}

/* An address alone would not tell which of the functions that share it is meant. */
static int keep_frames(struct planner *p, const struct pp_site *found, struct pp_trace_site *site)
{
	struct pp_frame first = { found->function ?: found->symbol.name, site->file,
				  .line = site->line };
	PP_AUTO_VEC struct pp_frame_list frames = { 0 };
	struct pp_instance instance = found->instance;
	struct pp_arena *arena = &p->plan->arena;

	if (found->has_dwarf && found->hook != PP_HOOK_TRACEPOINT
		    ? pp_frames_of_instance(&instance, site->file, site->line, arena, &frames,
					    p->err)
		    : pp_vec_push(&frames, first, p->err))
		return -1;
	if (first.function &&
	    (!found->has_dwarf || found->is_alias || found->hook == PP_HOOK_TRACEPOINT) &&
	    !(frames.items->function = pp_frame_name(arena, first.function)))
		return pp_fail_no_memory(p->err);
	site->frame_count = frames.count;
	site->frames = keep_bytes(p, frames.items, frames.count * sizeof(*frames.items));
	return site->frames ? 0 : -1;
}

static int keep_update(struct planner *p, const struct pp_earlier_source *source,
		       struct pp_trace_update *out)
{
	*out = (struct pp_trace_update){ .key = source->probe.traced->pairing.here,
					 .read = source->read,
					 .target = source->target,
					 .line = source->probe.site.line };
	find_places(p->resolution, &source->probe, &p->places);
	if (lower(p, false, &out->key.frame) || lower(p, false, &out->key.fibre) ||
	    lower_read(p, &out->read))
		return -1;
	return keep_place(p, &source->probe, false, &out->place);
}

/* Of the updates at one address, the last one's value stays. */
static int compare_sources(const void *left, const void *right)
{
	const struct pp_site *a = &((const struct pp_earlier_source *)left)->probe.site;
	const struct pp_site *b = &((const struct pp_earlier_source *)right)->probe.site;

	return PP_COMPARE(a->address, b->address)
		       ?: PP_COMPARE(a->moment.view, b->moment.view) ?: PP_COMPARE(a->line, b->line);
}

static int keep_updates(struct planner *p, const struct pp_traced *traced,
			struct pp_trace_site *site)
{
	PP_AUTO_VEC PP_VEC(sources, struct pp_earlier_source) sources = { 0 };
	struct pp_trace_update *update;

	for (const struct pp_earlier_source *source = traced->sources; source;
	     source = source->next)
		if (pp_vec_push(&sources, *source, p->err))
			return -1;
	pp_vec_sort(&sources, compare_sources);
	site->update_count = sources.count;
	site->updates = update =
		pp_arena_alloc(&p->plan->arena, (site->update_count + 1) * sizeof(*update));
	if (!update)
		return pp_fail_no_memory(p->err);
	PP_EACH(source, &sources)
		if (keep_update(p, source, update++))
			return -1;
	return 0;
}

static int add_site(struct planner *p, const struct pp_probe *probe)
{
	const struct pp_capture *capture = &probe->traced->capture;
	struct pp_read *reads =
		keep_bytes(p, capture->reads.items, capture->reads.count * sizeof(*reads));
	struct pp_trace_site site = {
		.spec = p->plan->spec_count,
		.ends_call = p->resolution->is_return,
		.condition = capture->condition,
		.reads = reads,
		.read_count = capture->reads.count,
		.values = { PP_FORM_RECORD, PP_NO_READ, .members = capture->values.items,
			    .member_count = capture->values.count },
	};

	find_places(p->resolution, probe, &p->places);
	p->needs_entry = false;
	if (!reads || name_site(p, probe, &site) || keep_frames(p, &probe->site, &site) ||
	    keep_place(p, probe, pp_is_kernel_return(p->resolution, probe), &site.place) ||
	    lower(p, false, &site.condition) || keep_shown(p, &site.values))
		return -1;
	for (size_t i = 0; i < site.read_count; i++)
		if (lower_read(p, &reads[i]))
			return -1;
	if ((p->needs_entry && keep_pairing(p, probe->traced, &site)) ||
	    keep_updates(p, probe->traced, &site))
		return -1;
	pp_arena_fini(&p->scratch);
	return pp_vec_push(&p->plan->sites, site, p->err);
}

static bool is_same_text(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}

static int find_file(struct planner *p)
{
	const struct pp_resolution *resolution = p->resolution;
	struct pp_trace_files *files = &p->plan->files;
	PP_AUTO_TEXT struct pp_text identity = { 0 };
	struct pp_trace_file file = { .path = resolution->kind == PP_UPROBE ? resolution->path
									    : NULL,
				      .module = pp_image_info(resolution->image)->module,
				      .arch = pp_image_arch(resolution->image) };

	pp_spell_identity(resolution->image, &identity);
	file.identity = pp_text_chars(&identity);
	for (p->file = 0; p->file < files->count; p->file++) {
		const struct pp_trace_file *known = &files->items[p->file];

		if (is_same_text(known->path, file.path) &&
		    is_same_text(known->module, file.module) &&
		    is_same_text(known->identity, file.identity))
			return 0;
	}
	if (pp_text_check(&identity, p->err) || keep(p, &file.path) || keep(p, &file.module) ||
	    keep(p, &file.identity))
		return -1;
	return pp_vec_push(files, file, p->err);
}

int pp_trace_plan_add(struct pp_trace_plan *plan, const struct pp_spec *spec,
		      const struct pp_resolution *resolution, struct pp_error *err)
{
	PP_CLEANUP(planner_fini) struct planner planner = { plan, spec, resolution, .err = err };
	const struct pp_arch *kernel = resolution->target->arch;

	if (plan->kernel && plan->kernel != kernel)
		return pp_fail(err, PP_USAGE, "'%s' is for %s, but an earlier spec is for %s",
			       spec->text, kernel->name, plan->kernel->name);
	plan->kernel = kernel;
	if (find_file(&planner))
		return -1;
	PP_EACH(each, &resolution->sites)
		if (add_site(&planner, each->probe))
			return -1;
	plan->spec_count++;
	return 0;
}
