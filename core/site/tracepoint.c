/*
 * For each tracepoint the kernel defines __traceiter_NAME(void *data, ARGS...). A t: event fires in
 * __probestub_NAME, which has the same prototype. Compilers fold those empty stubs together, so the
 * site and the types come from __traceiter_NAME.
 */
#include <fnmatch.h>

#include "base/suggest.h"
#include "dwarf/die.h"
#include "site/locator.h"

#define PREFIX "__traceiter_"

static bool has_prefix(const char *name, const void *context)
{
	(void)context;
	return pp_starts_with(name + (*name == '.'), PREFIX);
}

static const char *tracepoint_of(const struct pp_symbol *symbol)
{
	return pp_symbol_is_code(symbol) && pp_starts_with(symbol->name, PREFIX) &&
			       !strchr(symbol->name, '.')
		       ? symbol->name + strlen(PREFIX)
		       : NULL;
}

static int check_exists(struct pp_locator *locator)
{
	const struct pp_point *point = locator->query->point;
	const struct pp_image_info *info = pp_image_info(locator->image);
	struct pp_suggestions near = { .wanted = point->marker };
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };

	if (pp_image_symbols_where(locator->image, has_prefix, NULL, &symbols, locator->err))
		return -1;
	PP_EACH(symbol, &symbols) {
		const char *name = tracepoint_of(symbol);

		if (!name ||
		    (point->module && symbol->module &&
		     strcmp(point->module, symbol->module) != 0) ||
		    (point->module && !symbol->module && !info->module))
			continue;
		if (!fnmatch(point->marker, name, 0))
			return 0;
		pp_suggestions_offer(&near, name);
	}
	pp_error_set(locator->err, PP_NOT_FOUND, "no such tracepoint: '%s' in %s%s", point->marker,
		     point->module ?: info->path,
		     info->module || point->module ? "" : " (modules are not searched)");
	pp_suggestions_append(&near, locator->err);
	return -1;
}

/* The kernel looks a tracepoint up by its name alone, and takes the first. */
static int check_unique(struct pp_locator *locator, const struct pp_site *site)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };

	if (pp_image_symbols_named(locator->image, site->symbol.name, &symbols, locator->err))
		return -1;
	PP_EACH(symbol, &symbols)
		if (strcmp(symbol->module ?: "", site->symbol.module ?: "") != 0)
			return pp_fail(
				locator->err, PP_AMBIGUOUS,
				"several modules have a tracepoint '%s', and an event cannot "
				"say which it means",
				site->function);
	return 0;
}

static int add_site(struct pp_locator *locator, const struct pp_match *match)
{
	struct pp_site site = { .address = match->entry,
				.symbol = match->symbol,
				.function = tracepoint_of(&match->symbol),
				.moment = { match->entry, .at_entry = true },
				.has_dwarf = match->has_dwarf,
				.instance = match->instance };

	if (!site.function)
		return 0;
	if (site.has_dwarf)
		pp_die_entry(&site.instance.function, &site.moment.pc);
	if (check_unique(locator, &site))
		return pp_locator_leave_out(locator, site.address);
	return pp_vec_push(&locator->sites, site, locator->err);
}

static int match_functions(struct pp_locator *locator, struct pp_matches *out)
{
	const struct pp_site_query *asked = locator->query;
	struct pp_point point = {
		.module = asked->point->module,
		.function =
			pp_arena_printf(&locator->report->arena, PREFIX "%s", asked->point->marker),
	};
	struct pp_site_query query = *asked;

	if (!point.function)
		return pp_fail_no_memory(locator->err);
	query.point = &point;
	locator->query = &query;

	int status = pp_match_functions(locator, out);

	locator->query = asked;
	return status;
}

int pp_find_tracepoint_sites(struct pp_locator *locator)
{
	const struct pp_point *point = locator->query->point;
	const struct pp_target *target = locator->query->target;
	PP_AUTO_VEC struct pp_matches matches = { 0 };

	if (point->provider || point->file)
		return pp_fail_hint(
			locator->err, PP_NOT_FOUND, PP_HINT_GIVE_PROGRAM,
			"a kernel has no SDT markers, and a tracepoint goes by its name "
			"alone: write '%%%s'",
			point->marker);
	if (!target->features.tracepoint_events && !locator->query->has_raw_tracepoints)
		return pp_fail_hint(
			locator->err, PP_KERNEL_FEATURE,
			target->has_readme ? PP_HINT_NONE : PP_HINT_GIVE_README,
			"the tracepoint '%s' needs a t: event (CONFIG_FPROBE_EVENTS), %s",
			point->marker,
			target->has_readme ? "which the target's tracefs README does not offer"
					   : "and nothing shows that the target has them");
	if (check_exists(locator) || match_functions(locator, &matches))
		return -1;
	PP_EACH(match, &matches)
		if (!match->inlined && add_site(locator, match))
			return -1;
	return 0;
}
