/* Finds a point's sites, and keeps those that the kernel can probe without harm. */
#include <fnmatch.h>
#include <stdio.h>

#include "base/suggest.h"
#include "dwarf/die.h"
#include "image/steps.h"
#include "site/audit.h"
#include "site/counts.h"
#include "site/returns.h"
#include "site/stripped.h"

static int find_marker_sites(struct pp_locator *locator)
{
	const struct pp_point *point = locator->query->point;
	struct pp_suggestions near = { .wanted = point->marker };
	PP_AUTO_VEC struct pp_usdt_notes markers = { 0 };

	if (pp_image_usdt_notes(locator->image, &markers, locator->err))
		return -1;
	PP_EACH(marker, &markers) {
		struct pp_site site = { .address = marker->address,
					.moment = { marker->address, PP_LAST_VIEW,
						    .kind = PP_MOMENT_USDT },
					.marker = *marker };

		pp_suggestions_offer(&near, marker->name);
		/* The note outlives code that the linker discards. */
		if (fnmatch(point->marker, marker->name, 0) ||
		    (point->provider && fnmatch(point->provider, marker->provider, 0)) ||
		    !pp_image_is_code(locator->image, marker->address))
			continue;
		if (pp_locator_describe(locator, &site) ||
		    pp_vec_push(&locator->sites, site, locator->err))
			return -1;
	}
	if (locator->sites.count)
		return 0;
	pp_error_set(locator->err, PP_NOT_FOUND, "no such SDT marker: '%s%s%s' in %s",
		     point->provider ? point->provider : "", point->provider ? ":" : "",
		     point->marker, pp_image_info(locator->image)->path);
	pp_suggestions_append(&near, locator->err);
	return -1;
}

static int find_candidates(struct pp_locator *locator)
{
	switch (locator->query->point->kind) {
	case PP_POINT_ENTRY:
		return pp_find_entry_sites(locator);
	case PP_POINT_OFFSET:
		return pp_find_offset_sites(locator);
	case PP_POINT_ADDRESS:
		return pp_find_address_site(locator);
	case PP_POINT_USDT:
		return locator->query->hook == PP_HOOK_TRACEPOINT
			       ? pp_find_tracepoint_sites(locator)
			       : find_marker_sites(locator);
	default:
		return pp_find_line_sites(locator);
	}
}

static int check_semaphore(struct pp_locator *locator, const struct pp_site *site)
{
	static const char why[] =
		"is on a page that two writable segments map, so the kernel raises it in the wrong "
		"one when the program starts; link with -Wl,-z,separate-loadable-segments";

	switch (site->marker.semaphore
			? pp_image_semaphore_page(locator->image, site->marker.semaphore)
			: PP_SEMAPHORE_MAPPED_ONCE) {
	case PP_SEMAPHORE_MAPPED_TWICE:
		return pp_fail(locator->err, PP_UNSUPPORTED, "the semaphore of '%s' %s",
			       site->marker.name, why);
	case PP_SEMAPHORE_MAPPED_TWICE_IN_LARGE_PAGES:
		return pp_report_caution(
			locator->report, PP_CAUTION_INEXACT_COUNT, site->address, locator->err,
			"where pages are larger than 4 KiB, the semaphore of '%s' %s",
			site->marker.name, why);
	default:
		return 0;
	}
}

static int check_site(struct pp_locator *locator, struct pp_site *site)
{
	struct pp_kernel_text *kernel = locator->checker->kernel;
	struct pp_error *err = locator->err;
	char place[PP_SITE_NAME_SIZE];

	if (site->hook == PP_HOOK_TRACEPOINT)
		return 0;
	if (kernel && !site->symbol.name)
		return pp_fail(err, PP_NOT_FOUND,
			       "0x%" PRIx64 " is in no function that has a symbol", site->address);
	if (site->hook == PP_HOOK_FTRACE)
		return pp_check_ftrace_hook(locator, site, err);
	if (kernel && pp_kernel_text_check(kernel, &site->symbol, site->address, err)) {
		if (locator->query->may_use_ftrace && err->reason == PP_BLACKLISTED)
			pp_suggest_ftrace_hook(locator, site);
		return -1;
	}
	if (kernel && pp_kernel_text_unchecked(kernel) &&
	    pp_report_caution(locator->report, PP_CAUTION_UNCHECKED, site->address, err, "%s",
			      pp_kernel_text_unchecked(kernel)))
		return -1;
	if (check_semaphore(locator, site) || pp_describe_from_go_tables(locator, site))
		return -1;
	if (pp_check_instruction(locator->checker, site, err))
		return pp_fail_from(err, err, "at %s, %s", pp_site_name(site, place), err->message);
	if (pp_caution_unread(locator->checker, site, locator->report, err))
		return -1;
	if (pp_step_repeats(locator->image, &site->symbol, site->address) &&
	    pp_report_caution(locator->report, PP_CAUTION_INEXACT_COUNT, site->address, err,
			      "the instruction repeats, and the kernel steps through it: the probe "
			      "fires for each element"))
		return -1;
	if (site->returns.on_instruction ||
	    !pp_is_predicated(locator->image, &site->symbol, site->address))
		return 0;
	return pp_report_note(locator->report, err, "at %s, " PP_PREDICATED_WORDS,
			      pp_site_name(site, place));
}

static int compare_sites(const void *left, const void *right)
{
	const struct pp_site *a = left, *b = right;

	if (a->address != b->address)
		return PP_COMPARE(a->address, b->address);
	if (a->moment.view != b->moment.view)
		return PP_COMPARE(a->moment.view, b->moment.view);
	if (a->line != b->line)
		return PP_COMPARE(a->line, b->line);
	if (a->instance.die.addr != b->instance.die.addr)
		return PP_COMPARE(a->instance.die.addr, b->instance.die.addr);
	return strcmp(a->symbol.name ?: "", b->symbol.name ?: "");
}

/* Views tell apart calls or statements that really do follow each other at one address. */
static bool is_repeat(const struct pp_locator *locator, const struct pp_site *a,
		      const struct pp_site *b)
{
	if (a->address != b->address || a->way != b->way ||
	    pp_image_info(locator->image)->addresses_hidden)
		return false;
	if (locator->query->point->every_line && a->line != b->line &&
	    pp_same_die(&a->instance.function, &b->instance.function))
		return false;
	return a->moment.view == b->moment.view ||
	       !pp_same_die(&a->instance.function, &b->instance.function) || a->line != b->line;
}

static int keep_probeable(struct pp_locator *locator)
{
	struct pp_sites *sites = &locator->sites;
	struct pp_site previous = { 0 };
	size_t kept = 0;

	pp_vec_sort(sites, compare_sites);
	for (size_t i = 0; i < sites->count; i++) {
		struct pp_site site = sites->items[i];
		bool repeats = i && is_repeat(locator, &previous, &site);

		previous = site;
		if (repeats)
			continue;
		site.hook = locator->query->hook;
		site.no_quirks = locator->query->no_quirks;
		site.source_dir = locator->query->source_dir;
		if (pp_image_step(locator->image, i, sites->count, locator->err) ||
		    (site.hook == PP_HOOK_TRAP && pp_move_to_probeable(locator, &site)))
			return -1;
		if (!check_site(locator, &site))
			sites->items[kept++] = site;
		else if (pp_locator_leave_out(locator, site.address))
			return -1;
	}
	sites->count = kept;
	return 0;
}

static bool is_first_of_its_reason(const struct pp_omissions *all, const struct pp_omission *one)
{
	const struct pp_omission *first = all->items;

	while (first->reason != one->reason)
		first++;
	return first == one;
}

/* Each reason is given once. Inlining comes last, since users can seldom change it. */
static int fail_all_left_out(const struct pp_report *report, struct pp_error *err)
{
	const struct pp_omissions *all = &report->omissions;
	const struct pp_omission *chief = all->items;
	size_t given = 1;

	if (!all->count)
		return pp_fail(err, PP_NOT_FOUND, "no code matches");
	if (chief->reason == PP_INLINED_RETURN && all->count > 1)
		chief++;
	pp_error_set_hint(err, chief->reason, chief->hint, "%s", chief->message);
	PP_EACH(other, all) {
		if (other->reason == chief->reason || !is_first_of_its_reason(all, other))
			continue;
		pp_error_set_from(err, err, "%s; also, %s", err->message, other->message);
		given++;
	}
	if (given == all->count)
		return -1;
	return pp_fail_from(err, err, "%s (and no other site can be probed)", err->message);
}

int pp_find_sites(const struct pp_site_query *query, struct pp_sites *out, struct pp_report *report,
		  struct pp_error *err)
{
	PP_CLEANUP(pp_locator_fini) struct pp_locator locator = { 0 };

	if (pp_locator_init(&locator, query, report, err) || find_candidates(&locator) ||
	    (query->point->is_return && pp_place_returns(&locator)) || keep_probeable(&locator) ||
	    pp_caution_counts(&locator, &locator.sites) || pp_audit_sites(&locator) ||
	    pp_caution_side_entries(&locator))
		return -1;
	/* A glob's array is too large to copy. */
	*out = locator.sites;
	locator.sites = (struct pp_sites){ 0 };
	return out->count ? 0 : fail_all_left_out(report, err);
}

int pp_find_start_of_call(const struct pp_site_query *query, const struct pp_site *site,
			  struct pp_site *out, struct pp_error *err)
{
	PP_CLEANUP(pp_report_fini) struct pp_report report = { 0 };
	PP_CLEANUP(pp_locator_fini) struct pp_locator locator = { 0 };

	if (pp_locator_init(&locator, query, &report, err) ||
	    pp_start_of_call(&locator, site, out) || pp_move_start_to_probeable(&locator, out))
		return -1;
	return check_site(&locator, out);
}

bool pp_site_line(struct pp_site *site, const char **file, int *line)
{
	struct pp_row row = { .file = site->file, .line = site->line };

	if (!site->has_dwarf && !site->file)
		return false;
	if (site->returns.on_instruction && site->has_dwarf)
		pp_row_at(&site->instance.function, site->address, &row);
	if (!row.file && site->moment.kind != PP_MOMENT_INSTRUCTION && !site->marker.name)
		row = pp_declared_position(&site->instance.die);
	if (!row.file && !pp_row_at(&site->instance.function, site->moment.pc, &row))
		return false;
	*file = row.file;
	*line = row.line;
	return true;
}

const char *pp_site_name(const struct pp_site *site, char buffer[PP_SITE_NAME_SIZE])
{
	if (site->hook == PP_HOOK_TRACEPOINT)
		snprintf(buffer, PP_SITE_NAME_SIZE, "%%%.200s", site->function);
	else if (site->symbol.name)
		snprintf(buffer, PP_SITE_NAME_SIZE, "%.200s+%" PRIu64, site->symbol.name,
			 site->address - site->symbol.address);
	else
		snprintf(buffer, PP_SITE_NAME_SIZE, "0x%" PRIx64, site->address);
	return buffer;
}
