#include "site/stripped.h"

#include "dwarf/die.h"
#include "image/frames.h"
#include "image/go/code.h"

static struct pp_frame_range dwarf_range_of(struct pp_site *site)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0;
	     (at = dwarf_ranges(&site->instance.function, at, &base, &start, &end)) > 0;)
		if (start <= site->address && site->address < end)
			return (struct pp_frame_range){ start, end - start };
	return (struct pp_frame_range){ 0 };
}

/* Sets the site's symbol, and says whether its start is entered by a call. */
static int find_function(struct pp_locator *locator, struct pp_site *site, bool *is_called)
{
	struct pp_frame_range range;
	uint64_t entry;

	if (site->has_dwarf) {
		range = dwarf_range_of(site);
		*is_called = pp_die_entry(&site->instance.function, &entry) && entry == range.start;
	} else {
		if (pp_image_frame_range(locator->image, site->address, &range, locator->err))
			return -1;
		*is_called = range.size && pp_image_frame_is_fresh(locator->image, range.start);
	}
	site->symbol = (struct pp_symbol){
		.address = range.start,
		.size = range.size,
		.local_entry = pp_image_local_entry(locator->image, range.start, range.size),
	};
	return 0;
}

static int fail_not_entry(struct pp_locator *locator, const struct pp_site *site, bool is_called)
{
	if (is_called)
		return pp_fail(locator->err, PP_NOT_ENTRY,
			       "a return probe must be at a function's entry, here 0x%" PRIx64,
			       site->symbol.address + site->symbol.local_entry);
	if (site->symbol.size)
		return pp_fail(locator->err, PP_NOT_ENTRY,
			       "the code at 0x%" PRIx64
			       " is not entered by a call, so it has no return to probe",
			       site->symbol.address);
	return pp_fail(locator->err, PP_NOT_ENTRY,
		       "neither a symbol nor .eh_frame shows that 0x%" PRIx64
		       " is a function's entry",
		       site->address);
}

int pp_add_unnamed_site(struct pp_locator *locator, struct pp_site *site)
{
	struct pp_report *report = locator->report;
	uint64_t address = site->address;
	bool is_called;

	if (find_function(locator, site, &is_called))
		return -1;

	uint64_t entry = site->symbol.address + site->symbol.local_entry;

	if (locator->query->point->is_return && !(is_called && address == entry))
		return fail_not_entry(locator, site, is_called);
	site->moment.kind = PP_MOMENT_INSTRUCTION;
	site->moment.at_entry = is_called && address <= entry;
	site->moment.pc = site->moment.at_entry ? site->symbol.address : address;
	site->moment.view = site->moment.at_entry ? 0 : PP_LAST_VIEW;
	if (address < entry &&
	    pp_report_caution(report, PP_CAUTION_INEXACT_COUNT, address, locator->err,
			      "calls from the same file enter this function at 0x%" PRIx64
			      ", so they miss a probe at 0x%" PRIx64,
			      entry, address))
		return -1;
	if (!site->symbol.size &&
	    pp_report_caution(report, PP_CAUTION_UNCHECKED, address, locator->err,
			      "neither a symbol nor .eh_frame shows where the code at 0x%" PRIx64
			      " starts; a probe inside an instruction would damage the program",
			      address))
		return -1;
	return pp_vec_push(&locator->sites, *site, locator->err);
}

int pp_pass_go_stack_check(struct pp_locator *locator, struct pp_site *site)
{
	struct pp_go_place place;

	if (pp_image_go_place(locator->image, site->address, &place, locator->err))
		return -1;
	if (place.frame_setup > site->address)
		site->address = place.frame_setup;
	return 0;
}

int pp_describe_from_go_tables(struct pp_locator *locator, struct pp_site *site)
{
	bool is_entry = locator->query->point->kind == PP_POINT_ENTRY, is_inlined;
	struct pp_go_place place;

	if (site->has_dwarf || !pp_image_info(locator->image)->moving_stacks)
		return 0;
	if (pp_image_go_place(locator->image, is_entry ? site->symbol.address : site->address,
			      &place, locator->err))
		return -1;
	site->file = place.file;
	site->line = place.line;
	if (!is_entry || locator->query->no_inlines)
		return 0;
	if (pp_image_go_is_inlined(locator->image, site->address, &is_inlined, locator->err))
		return -1;
	if (!is_inlined)
		return 0;
	return pp_report_caution(
		locator->report, PP_CAUTION_INEXACT_COUNT, site->address, locator->err,
		"'%s' is also inlined, and without DWARF those calls are missed", site->function);
}
