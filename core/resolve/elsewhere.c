#include "resolve/elsewhere.h"

#include "code/body.h"
#include "dwarf/die.h"
#include "site/nearby.h"

enum {
	MAX_SUGGESTED = 4,
	MAX_TRIED = 64,
};

struct wish {
	const struct pp_argument *argument;
	bool takes_computed; /* a value will do that only another output can compute */
};

/* These give 1 if it works, 0 if not, and -1 on failure. */

static int works_at_site(struct pp_resolver *resolver, struct wish wish, const struct pp_site *site)
{
	struct pp_resolution *resolution = resolver->resolution;
	struct pp_probe probe = { .site = *site };
	struct pp_error *err = resolver->err;
	struct pp_scope *scope = NULL;
	struct pp_value value;
	bool has_failed = pp_place_probe(resolution, &probe, err) ||
			  pp_scope_new(resolution->image, resolution->target, site, false,
				       &resolution->report.arena, &scope, err) ||
			  pp_scope_value(scope, wish.argument, &value, err);

	pp_scope_free(scope);
	value.name = "value";
	if (has_failed || (resolution->output->check_value &&
			   resolution->output->check_value(resolution, &probe, &value, err)))
		return pp_is_refusal(err) ? wish.takes_computed && err->reason == PP_COMPUTED_VALUE
					  : -1;
	return 1;
}

static int works_at_line(struct pp_resolver *resolver, struct wish wish, const struct pp_site *near,
			 int line)
{
	struct pp_site_query query = { .image = resolver->resolution->image,
				       .target = resolver->resolution->target,
				       .source_dir = resolver->request->source_dir,
				       .no_quirks = resolver->request->no_quirks,
				       .wants_variables = true };
	PP_AUTO_VEC struct pp_sites sites = { 0 };
	int works = 0;

	if (pp_find_sites_beside(&query, near, line, false, &sites, resolver->err))
		return -1;
	for (size_t i = 0; i < sites.count && !works; i++)
		works = works_at_site(resolver, wish, &sites.items[i]);
	return works;
}

static int find_candidates(struct pp_resolver *resolver, const char *variable,
			   const struct pp_site *site, struct pp_line_numbers *out)
{
	struct pp_resolution *resolution = resolver->resolution;
	struct pp_scope *scope;

	if (pp_scope_new(resolution->image, resolution->target, site, false,
			 &resolution->report.arena, &scope, resolver->err))
		return -1;

	int status = pp_scope_live_lines(scope, variable, out, resolver->err);

	pp_scope_free(scope);
	return status;
}

/* Goes outwards from the site's own line. */
static int find_nearest(struct pp_resolver *resolver, struct wish wish, struct pp_site *site,
			struct pp_addresses *out)
{
	PP_AUTO_VEC struct pp_line_numbers lines = { 0 };
	int declared = pp_declared_position(&site->instance.die).line, here = declared;
	const char *file;

	if (find_candidates(resolver, wish.argument->variable, site, &lines))
		return -1;
	pp_site_line(site, &file, &here);
	here -= declared;

	size_t above = PP_COUNT_LEADING(i, lines.count, lines.items[i] < here), below = above;

	while (above - below < MAX_TRIED && above - below < lines.count &&
	       out->count < MAX_SUGGESTED) {
		bool goes_down =
			above == lines.count ||
			(below && here - lines.items[below - 1] <= lines.items[above] - here);
		int line = lines.items[goes_down ? --below : above++];
		int works = works_at_line(resolver, wish, site, line);

		if (works < 0 || (works && pp_vec_push(out, line, resolver->err)))
			return -1;
	}
	pp_addresses_normalize(out);
	return 0;
}

int pp_suggest_live_lines(struct pp_resolver *resolver, const struct pp_argument *argument,
			  struct pp_tally *tally)
{
	PP_AUTO_VEC struct pp_addresses lines = { 0 };
	PP_AUTO_TEXT struct pp_text name = { 0 }, list = { 0 };
	struct pp_site *site = &tally->where;
	struct pp_argument plain = *argument;
	struct wish wish = { &plain, false };

	if (resolver->resolution->output->check_traced)
		plain.cast = (struct pp_cast){ .kind = PP_CAST_NONE };
	if (argument->kind != PP_ARGUMENT_VARIABLE || !site->has_dwarf ||
	    resolver->resolution->is_return)
		return 0;
	if (find_nearest(resolver, wish, site, &lines))
		return -1;
	wish.takes_computed = !lines.count;
	if (wish.takes_computed && find_nearest(resolver, wish, site, &lines))
		return -1;
	if (!lines.count)
		return 0;

	Dwarf_Die origin = pp_die_origin(&site->instance.die);

	if (pp_die_qualified_name(&origin, &name, resolver->err))
		return -1;
	PP_EACH(line, &lines)
		pp_text_add(&list, "%s%s:%" PRIu64, list.length ? ", " : "", pp_text_chars(&name),
			    *line);
	pp_error_set_from(&tally->why, &tally->why, "%s; %s at %s", tally->why.message,
			  wish.takes_computed ? "BPF can compute it" : "it is live",
			  pp_text_chars(&list));
	return pp_text_check(&list, resolver->err);
}
