#include "site/locator.h"

#include "dwarf/die.h"

int pp_locator_init(struct pp_locator *locator, const struct pp_site_query *query,
		    struct pp_report *report, struct pp_error *err)
{
	/* The type of a value may be defined in any unit. */
	const char *only_name =
		query->wants_values || query->wants_variables ? NULL : query->point->function;

	*locator = (struct pp_locator){
		.query = query, .image = query->image, .report = report, .err = err
	};
	if (pp_image_dwarf_for(query->image, only_name, &locator->dwarf, &locator->no_dwarf) &&
	    !pp_is_refusal(&locator->no_dwarf)) {
		*err = locator->no_dwarf;
		return -1;
	}
	return pp_checker_new(query->image, query->target, &locator->checker, err);
}

void pp_locator_fini(struct pp_locator *locator)
{
	pp_checker_free(locator->checker);
	pp_vec_fini(&locator->sites);
}

int pp_locator_leave_out(struct pp_locator *locator, uint64_t address)
{
	if (!pp_is_refusal(locator->err))
		return -1;
	return pp_report_omit(locator->report, NULL, address, locator->err, locator->err);
}

int pp_locator_need_dwarf(struct pp_locator *locator, const char *purpose)
{
	if (locator->dwarf)
		return 0;
	return pp_fail_from(locator->err, &locator->no_dwarf, "%s needs DWARF: %s", purpose,
			    locator->no_dwarf.message);
}

int pp_locator_describe(struct pp_locator *locator, struct pp_site *site)
{
	struct pp_error *err = locator->err;

	if (!site->symbol.name &&
	    pp_image_symbol_at(locator->image, site->address, &site->symbol, err) &&
	    !pp_is_refusal(err))
		return -1;
	if (locator->dwarf && !site->has_dwarf && !site->has_prototype) {
		site->has_dwarf = !pp_dwarf_function_at(locator->dwarf, site->moment.pc,
							&site->instance.function, err);
		if (!site->has_dwarf && !pp_is_refusal(err))
			return -1;
		site->instance.die = site->instance.function;
	}
	if ((site->has_dwarf || site->has_prototype) && !site->function)
		site->function = pp_die_name(&site->instance.die);
	if (!site->function)
		site->function = site->symbol.name;
	return 0;
}

int pp_locator_search(struct pp_locator *locator, Dwarf_Die *function, struct pp_searched *out)
{
	out->quirks = pp_quirks_for(locator->image, function, locator->query->no_quirks);
	return pp_quirks_function(&out->quirks, locator->image, function, &out->function,
				  locator->err);
}

void pp_searched_fini(struct pp_searched *searched)
{
	pp_function_release(searched->function);
}
