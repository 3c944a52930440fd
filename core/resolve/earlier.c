/*
 * A variable that has no location at a line may have one at others. Probes there write its value,
 * and their line, into what was saved when the call began.
 */
#include "code/body.h"
#include "dwarf/die.h"
#include "resolve/resolver.h"
#include "site/nearby.h"
#include "site/same_call.h"

enum {
	MAX_LINES = 16 /* that save one value; each costs the call a probe */
};

struct search {
	struct pp_fetch *fetch;
	const struct pp_argument *argument;
	const void *variable;
	struct pp_shown shown; /* as the first source has it */
	const struct pp_earlier_source *first;
	size_t count;
	struct pp_saving_lines lines;
};

static void search_fini(struct search *search)
{
	pp_vec_fini(&search->lines);
}

static void free_scope(struct pp_scope **scope)
{
	pp_scope_free(*scope);
}

static void capture_fini(struct pp_capture *capture)
{
	pp_vec_fini(&capture->reads);
}

/* All sources write one place, so each must take the same single read. */
static bool fits(const struct search *search, const struct pp_reads *reads,
		 const struct pp_shown *shown)
{
	const struct pp_read *read = reads->items;

	if (reads->count != 1 || shown->read != 0 || read->second || read->kind == PP_READ_PATH)
		return false;
	return !search->count ||
	       (read->kind == search->first->read.kind && read->size == search->first->read.size &&
		shown->form == search->shown.form);
}

static int add_source(struct search *search, const struct pp_site *site)
{
	struct pp_fetch *fetch = search->fetch;
	struct pp_resolution *resolution = fetch->resolver->resolution;
	struct pp_traced *holder = fetch->probe->traced;
	struct pp_error *err = fetch->resolver->err;
	struct pp_earlier_source *source = pp_arena_alloc(fetch->arena, sizeof(*source));
	struct pp_traced *traced = pp_arena_alloc(fetch->arena, sizeof(*traced));
	PP_CLEANUP(capture_fini) struct pp_capture capture = { .condition = NULL };
	PP_CLEANUP(free_scope) struct pp_scope *scope = NULL;
	const void *variable;
	const char *caution;
	struct pp_shown shown;

	if (!source || !traced)
		return pp_fail_no_memory(err);
	traced->entry = holder->entry;
	source->probe = (struct pp_probe){ .site = *site, .traced = traced };
	if (pp_place_probe(resolution, &source->probe, err) ||
	    pp_scope_new(resolution->image, resolution->target, site, false, fetch->arena, &scope,
			 err))
		return -1;
	pp_scope_start_trace(scope, (struct pp_entry_finder){ .find = NULL });
	if (pp_scope_local_identity(scope, search->argument->variable, &variable, err) ||
	    pp_scope_pair(scope, &holder->entry->site, &traced->pairing, err) ||
	    pp_capture_at(fetch->resolver, &source->probe, scope, search->argument, &capture,
			  &shown, &caution))
		return -1;
	if (variable != search->variable || caution || !fits(search, &capture.reads, &shown))
		return 0;
	source->read = capture.reads.items[0];
	source->target = holder->capture.reads.count;
	source->next = holder->sources;
	holder->sources = source;
	if (!search->count++) {
		search->first = source;
		search->shown = shown;
	}
	return 0;
}

static bool may_be_of_same_call(const struct pp_site *own, const struct pp_site *site)
{
	if (!own->inlined)
		return !site->inlined;
	return pp_same_die(&own->instance.die, &site->instance.die) ||
	       (site->moment.doubts & PP_DOUBT_INSTANCE);
}

/* 1 if it may, 0 if not, -1 on failure. */
static int may_save(const struct search *search, const struct pp_site *site)
{
	const struct pp_resolver *resolver = search->fetch->resolver;
	const struct pp_site *own = &search->fetch->probe->site;

	if (own->inlined && (site->moment.doubts & PP_DOUBT_INSTANCE))
		return 0;
	/* At one address the sources run first, which a later line or a later pass must not. */
	if (site->address == own->address)
		return site->line < own->line &&
		       (site->moment.view == PP_LAST_VIEW || site->moment.view <= own->moment.view);

	int is_out_of_order =
		pp_is_out_of_order(resolver->resolution->image, own, site, resolver->err);

	return is_out_of_order < 0 ? -1 : !is_out_of_order;
}

/* Gives the number of the line's sites that do not save, or -1. */
static int add_sources(struct search *search, const struct pp_sites *sites)
{
	const struct pp_site *own = &search->fetch->probe->site;
	struct pp_error *err = search->fetch->resolver->err;
	int lacking = 0;

	PP_EACH(site, sites) {
		if (!may_be_of_same_call(own, site))
			continue;

		size_t count = search->count;
		int may = may_save(search, site);

		if (may < 0 || (may && add_source(search, site) && !pp_is_refusal(err)))
			return -1;

		struct pp_saving_line seen = { site->line, site->moment, search->count > count };

		lacking += !seen.saves;
		if ((seen.saves || site->line < own->line) &&
		    pp_vec_push(&search->lines, seen, err))
			return -1;
	}
	return lacking;
}

/* `line` counts from the function's declaration. */
static int add_line(struct search *search, int line)
{
	struct pp_resolver *resolver = search->fetch->resolver;
	const struct pp_probe *probe = search->fetch->probe;
	struct pp_site_query query = pp_site_query_of(resolver, PP_HOOK_TRAP);
	const struct pp_earlier_source *of_other_lines = probe->traced->sources;
	PP_AUTO_VEC struct pp_sites sites = { 0 };
	size_t count = search->count, lines = search->lines.count;

	if (pp_find_sites_beside(&query, &probe->site, line, true, &sites, resolver->err))
		return -1;

	int lacking = add_sources(search, &sites);

	/*
	 * After a copy that saves nothing, the value would not be from the line's last run. In
	 * inlined code, such copies of earlier lines are followed along the flow instead.
	 */
	if (lacking > 0 && (!probe->site.inlined || sites.items->line >= probe->site.line)) {
		search->lines.count = lines;
		probe->traced->sources = of_other_lines;
		search->count = count;
	}
	return lacking < 0 ? -1 : 0;
}

/* The nearest lines before the site come first, and then those that only a loop leads back from. */
static int find_sources(struct search *search)
{
	struct pp_fetch *fetch = search->fetch;
	struct pp_site *site = &fetch->probe->site;
	PP_AUTO_VEC struct pp_line_numbers lines = { 0 };
	int here = site->line - pp_declared_position(&site->instance.die).line;
	size_t taken = 0;

	if (pp_scope_live_lines(fetch->scope, search->argument->variable, &lines,
				fetch->resolver->err))
		return -1;

	size_t before = PP_COUNT_LEADING(i, lines.count, lines.items[i] < here);

	for (size_t i = 0; i < lines.count && taken < MAX_LINES; i++) {
		size_t count = search->count;

		if (add_line(search, lines.items[i < before ? before - 1 - i : i]))
			return -1;
		taken += search->count > count;
	}
	return 0;
}

static void move_reads(struct pp_shown *shown, int read)
{
	if (shown->read != PP_NO_READ)
		shown->read = read;
	for (size_t i = 0; i < shown->member_count; i++)
		move_reads((struct pp_shown *)&shown->members[i], read);
}

/* The entry fills the two places with numbers that no others have, and that are no line. */
static int reserve_places(struct search *search, struct pp_shown *out)
{
	struct pp_fetch *fetch = search->fetch;
	struct pp_error *err = fetch->resolver->err;
	const struct pp_builder b = { pp_image_arch(fetch->resolver->resolution->image),
				      fetch->arena };
	struct pp_reads *reads = &fetch->probe->traced->capture.reads;
	struct pp_shown *members = pp_arena_alloc(fetch->arena, 2 * sizeof(*members));
	uint64_t mark = (UINT64_C(1) << 63) + 2 * (uint64_t)fetch->resolver->earlier_count++;
	struct pp_read value = search->first->read;
	struct pp_read line = { PP_READ_NUMBER, pp_expr_constant(&b, mark + 1),
				.size = sizeof(uint64_t), .at_entry = true };

	value.expr = pp_expr_constant(&b, mark);
	value.at_entry = true;
	if (!members || !value.expr || !line.expr)
		return pp_fail_no_memory(err);
	members[0] = (struct pp_shown){ PP_FORM_INTEGER, (int)reads->count + 1, .is_signed = true };
	members[1] = search->shown;
	move_reads(&members[1], (int)reads->count);
	out->form = PP_FORM_EARLIER;
	out->members = members;
	out->member_count = 2;
	return pp_vec_push(reads, value, err) ?: pp_vec_push(reads, line, err);
}

/* `FUNC:*` shows those lines anyway. */
static bool may_have_earlier(const struct pp_fetch *fetch, const struct pp_argument *argument,
			     enum pp_reason why_missing)
{
	const struct pp_site *site = &fetch->probe->site;

	return why_missing == PP_OPTIMIZED_OUT && argument->kind == PP_ARGUMENT_VARIABLE &&
	       !fetch->resolver->request->no_earlier && !fetch->resolver->request->strict &&
	       site->moment.kind == PP_MOMENT_LINE &&
	       !(site->inlined && (site->moment.doubts & PP_DOUBT_INSTANCE)) &&
	       !fetch->resolver->spec->point.every_line &&
	       fetch->probe->traced->capture.reads.count + 2 <= PP_MAX_READS;
}

int pp_show_earlier(struct pp_fetch *fetch, const struct pp_argument *argument,
		    struct pp_shown *missing)
{
	PP_CLEANUP(search_fini) struct search search = { fetch, argument, .count = 0 };
	const struct pp_earlier_source *of_others = fetch->probe->traced->sources;
	struct pp_error *err = fetch->resolver->err;

	if (!may_have_earlier(fetch, argument, missing->reason))
		return 0;
	if (pp_scope_local_identity(fetch->scope, argument->variable, &search.variable, err))
		return -1;
	if (!search.variable)
		return 0;
	if (pp_scope_need_entry(fetch->scope, err))
		return pp_is_refusal(err) ? 0 : -1;
	if (find_sources(&search))
		return -1;

	int is_usable = search.count > 0;

	if (is_usable && fetch->probe->site.inlined)
		is_usable = pp_is_saved_in_same_call(fetch->resolver->resolution->image,
						     &fetch->probe->site, &search.lines, err);
	if (is_usable > 0)
		return reserve_places(&search, missing) ?: 1;
	fetch->probe->traced->sources = of_others;
	return is_usable;
}
