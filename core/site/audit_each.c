/* Audits a pattern's lines, or a glob's inlined functions, one by one. */
#include "base/names.h"
#include "site/audit.h"
#include "site/source_function.h"

enum {
	/* Each audit follows a whole function, so more would take quadratic time. */
	MAX_AUDITS = 64
};

/* The sites of one line or function. */
struct group {
	struct pp_row position;
	struct pp_sites sites;
};

PP_VEC(groups, struct group);

static void groups_fini(struct groups *groups)
{
	PP_EACH(group, groups)
		pp_vec_fini(&group->sites);
	pp_vec_fini(groups);
}

/* A group, as if a spec had asked for it alone. */
struct part {
	struct pp_point point;
	struct pp_site_query query;
	struct pp_report report;
	struct pp_locator locator; /* its checker is borrowed */
};

static void part_fini(struct part *part)
{
	pp_vec_fini(&part->locator.sites);
	pp_report_fini(&part->report);
}

/* The site's line, or that of its function. It is 0 if the source has nothing to add. */
static struct pp_row position_of(const struct pp_locator *whole, struct pp_site *site)
{
	if (whole->query->point->kind != PP_POINT_ENTRY)
		return (struct pp_row){ .file = site->file, .line = site->line };
	return pp_may_be_inlined(site) ? pp_declared_position(&site->instance.die)
				       : (struct pp_row){ 0 };
}

/* Stops at one more than can be audited, since libdw keeps each file table that this reads. */
static int group_sites(struct pp_locator *whole, struct groups *out)
{
	for (size_t i = 0; i < whole->sites.count && out->count <= MAX_AUDITS; i++) {
		struct pp_site *site = &whole->sites.items[i];
		struct group fresh = { .position = position_of(whole, site) };
		size_t at = 0;

		if (fresh.position.line <= 0 || !fresh.position.file)
			continue;
		while (at < out->count && !pp_same_line(&out->items[at].position, &fresh.position))
			at++;
		if ((at == out->count && pp_vec_push(out, fresh, whole->err)) ||
		    pp_vec_push(&out->items[at].sites, *site, whole->err))
			return -1;
	}
	return 0;
}

/* Takes the group's sites. */
static void part_init(struct pp_locator *whole, struct group *group, struct part *out)
{
	bool is_entry = whole->query->point->kind == PP_POINT_ENTRY;

	out->point =
		(struct pp_point){ is_entry ? PP_POINT_ENTRY : PP_POINT_LINE,
				   .file = group->position.file, .line = group->position.line };
	out->query = *whole->query;
	out->query.point = &out->point;
	out->locator = *whole;
	out->locator.query = &out->query;
	out->locator.sites = group->sites;
	out->locator.is_local = true;
	out->locator.report = &out->report;
	group->sites = (struct pp_sites){ 0 };
}

static int audit_group(struct pp_locator *whole, struct group *group)
{
	PP_CLEANUP(part_fini) struct part part = { 0 };

	part_init(whole, group, &part);
	if (pp_is_count_cautioned(whole->report, part.locator.sites.items->address))
		return 0;
	if ((part.point.kind == PP_POINT_ENTRY ? pp_audit_entry : pp_audit_line)(&part.locator))
		return -1;
	PP_EACH(caution, &part.report.cautions)
		if (pp_report_caution(whole->report, caution->code, caution->address, whole->err,
				      "%s", caution->message))
			return -1;
	return 0;
}

/* That is only worth saying where the source could have helped. */
static int note_too_many(struct pp_locator *whole, struct group *first)
{
	PP_CLEANUP(part_fini) struct part part = { 0 };
	PP_CLEANUP(pp_source_function_fini) struct pp_source_function function = { 0 };

	part_init(whole, first, &part);
	if (pp_find_source_function(&part.locator, &function))
		return -1;
	if (!function.graph.statements.count)
		return 0;
	return pp_report_note(
		whole->report, whole->err,
		"the counts of more than %d %s are not checked against the source, so "
		"some may be off with no caution",
		MAX_AUDITS, part.point.kind == PP_POINT_ENTRY ? "inlined functions" : "lines");
}

int pp_audit_sites(struct pp_locator *locator)
{
	const struct pp_point *point = locator->query->point;
	bool is_entry = point->kind == PP_POINT_ENTRY;
	PP_CLEANUP(groups_fini) struct groups groups = { 0 };

	if (!locator->dwarf || locator->query->no_inlines)
		return 0;
	if (is_entry && !pp_is_glob(point->function))
		return pp_audit_entry(locator);
	if (is_entry ? point->is_return : !point->pattern && !point->every_line)
		return 0;
	if (group_sites(locator, &groups))
		return -1;
	if (groups.count > MAX_AUDITS)
		return note_too_many(locator, groups.items);
	PP_EACH(group, &groups)
		if (audit_group(locator, group))
			return -1;
	return 0;
}
