/* Audits a pattern's lines, or a glob's inlined functions, one by one. */
#include "base/names.h"
#include "site/audit.h"
#include "site/source_function.h"

enum {
	/* Each audit follows a whole function, so more would take quadratic time. */
	MAX_AUDITS = 64
};

/* The sites of one line or function, as if a spec had asked for those alone. */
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

/* Stops at one more than can be audited. */
static int list_positions(struct pp_locator *whole, struct pp_rows *out)
{
	PP_EACH(site, &whole->sites) {
		struct pp_row position = position_of(whole, site);
		bool is_new = position.line > 0 && position.file;

		PP_EACH(known, out)
			is_new = is_new && !pp_same_line(known, &position);
		if (is_new && pp_vec_push(out, position, whole->err))
			return -1;
		if (out->count > MAX_AUDITS)
			break;
	}
	return 0;
}

static int part_init(struct pp_locator *whole, const struct pp_row *position, struct part *out)
{
	bool is_entry = whole->query->point->kind == PP_POINT_ENTRY;

	out->point = (struct pp_point){ is_entry ? PP_POINT_ENTRY : PP_POINT_LINE,
					.file = position->file, .line = position->line };
	out->query = *whole->query;
	out->query.point = &out->point;
	out->locator = *whole;
	out->locator.query = &out->query;
	out->locator.sites = (struct pp_sites){ 0 };
	out->locator.is_local = true;
	out->locator.report = &out->report;
	PP_EACH(site, &whole->sites) {
		struct pp_row own = position_of(whole, site);

		if (pp_same_line(&own, position) &&
		    pp_vec_push(&out->locator.sites, *site, whole->err))
			return -1;
	}
	return 0;
}

static bool is_cautioned_at(const struct pp_report *report, uint64_t address)
{
	PP_EACH(caution, &report->cautions)
		if (caution->code == PP_CAUTION_INEXACT_COUNT && caution->address == address)
			return true;
	return false;
}

static int audit_part(struct pp_locator *whole, const struct pp_row *position)
{
	PP_CLEANUP(part_fini) struct part part = { 0 };

	if (part_init(whole, position, &part))
		return -1;
	if (part.locator.sites.count &&
	    is_cautioned_at(whole->report, part.locator.sites.items->address))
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
static int note_too_many(struct pp_locator *whole, const struct pp_row *position)
{
	PP_CLEANUP(part_fini) struct part part = { 0 };
	PP_CLEANUP(pp_source_function_fini) struct pp_source_function function = { 0 };

	if (part_init(whole, position, &part) || pp_find_source_function(&part.locator, &function))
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
	PP_AUTO_VEC struct pp_rows positions = { 0 };

	if (!locator->dwarf || locator->query->no_inlines)
		return 0;
	if (is_entry && !pp_is_glob(point->function))
		return pp_audit_entry(locator);
	if (is_entry ? point->is_return : !point->pattern && !point->every_line)
		return 0;
	if (list_positions(locator, &positions))
		return -1;
	if (positions.count > MAX_AUDITS)
		return note_too_many(locator, positions.items);
	PP_EACH(position, &positions)
		if (audit_part(locator, position))
			return -1;
	return 0;
}
