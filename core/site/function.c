/* The functions that a name stands for, from DWARF and from the symbols together. */
#include "base/names.h"
#include "dwarf/die.h"
#include "site/folded.h"

/* DWARF may start a function after the patchable instructions that its symbol covers. */
enum {
	MAX_ENTRY_PADDING = 16
};

static bool is_continuation(const struct pp_symbol *symbol)
{
	return symbol->role == PP_ROLE_PART || symbol->role == PP_ROLE_COLD;
}

static bool is_in_file(const char *wanted, struct pp_match *match)
{
	const char *declared = NULL, *compiled = match->symbol.file;
	Dwarf_Die origin, unit;

	if (match->has_dwarf || match->has_prototype) {
		declared = pp_die_file(&match->instance.die, DW_AT_decl_file);
		origin = pp_die_origin(&match->instance.die);
		compiled = dwarf_diecu(&origin, &unit, NULL, NULL) ? pp_die_name(&unit) : NULL;
	} else if (strrchr(wanted, '/')) {
		wanted = strrchr(wanted, '/') + 1; /* symbols record no directory */
	}
	return (declared && pp_path_matches(wanted, declared)) ||
	       (compiled && pp_path_matches(wanted, compiled));
}

static bool is_on_line(int wanted, struct pp_match *match)
{
	uint64_t line;

	return !wanted ||
	       (match->has_dwarf && pp_die_number(&match->instance.die, DW_AT_decl_line, &line) &&
		line == (uint64_t)wanted);
}

/* An overridden weak function keeps its code and DWARF, but its symbol points elsewhere. */
static int is_overridden(struct pp_locator *locator, Dwarf_Die *function, bool *out)
{
	const char *name = pp_die_linkage_name(function) ?: pp_die_name(function);
	PP_AUTO_VEC struct pp_symbols namesakes = { 0 };

	*out = false;
	if (!name || !pp_die_flag(function, DW_AT_external))
		return 0;
	if (pp_image_symbols_named(locator->image, name, &namesakes, locator->err))
		return -1;
	PP_EACH(symbol, &namesakes)
		*out |= symbol->global && pp_symbol_is_code(symbol);
	return 0;
}

static bool has_child(Dwarf_Die *die, int tag, const char *name)
{
	Dwarf_Die origin = pp_die_origin(die), child;

	pp_for_each_child(child, &origin)
		if (dwarf_tag(&child) == tag && strcmp(pp_die_name(&child) ?: "", name) == 0)
			return true;
	return false;
}

/*
 * 1 for an inlined resume or destroy part of a coroutine, which bears the coroutine's name; 0 for
 * any other instance; -1 on failure. Where the linkage name does not tell, GCC's part takes the
 * frame as its parameter, and LLVM's is called by a coroutine_handle.
 */
static int is_coroutine_part(struct pp_instance *instance, struct pp_error *err)
{
	const char *name = pp_die_linkage_name(&instance->die);
	PP_AUTO_VEC struct pp_dies path = { 0 };

	if (name && pp_is_mangled(name) && pp_symbol_role(name, NULL) == PP_ROLE_PART)
		return 1;
	if (pp_die_flag(&instance->die, DW_AT_artificial))
		return has_child(&instance->die, DW_TAG_formal_parameter, "frame_ptr");
	if (!name || !has_child(&instance->die, DW_TAG_variable, "__promise"))
		return 0;
	if (pp_die_path(&instance->function, &instance->die, &path, err))
		return -1;
	name = path.count > 1 ? pp_die_linkage_name(&path.items[path.count - 2]) : NULL;
	return name && pp_starts_with(name, "_ZNKSt") && strstr(name, "16coroutine_handle");
}

static int add_instance(struct pp_locator *locator, struct pp_instance *instance,
			struct pp_dies *discarded, struct pp_matches *out)
{
	struct pp_match match = { .has_dwarf = true,
				  .is_named_by_dwarf = true,
				  .inlined = !pp_same_die(&instance->die, &instance->function),
				  .instance = *instance };
	uint64_t outer_entry;

	/* The linker leaves the DWARF of code that it discards. */
	if (!pp_die_entry(&instance->die, &match.entry) ||
	    !pp_die_entry(&instance->function, &outer_entry) || !outer_entry ||
	    !pp_image_is_code(locator->image, outer_entry))
		return match.inlined ? 0 : pp_vec_push(discarded, instance->die, locator->err);
	if (match.inlined) {
		int continues = pp_is_inlined_continuation(instance, locator->err)
					?: is_coroutine_part(instance, locator->err);

		match.is_continuation = continues;
		return continues < 0 ? -1 : pp_vec_push(out, match, locator->err);
	}
	match.entry = pp_entry_of(locator->image, &instance->die);
	if (pp_image_symbol_at(locator->image, match.entry, &match.symbol, locator->err) &&
	    !pp_is_refusal(locator->err))
		return -1;
	if (match.symbol.name && match.entry - match.symbol.address <= MAX_ENTRY_PADDING) {
		match.entry = match.symbol.address;
		match.is_continuation = is_continuation(&match.symbol);
	} else if (pp_image_probe_kind(locator->image) == PP_KPROBE) {
		return 0; /* a weak function that another replaced: dead code with no name */
	} else {
		bool is_dead;

		if (is_overridden(locator, &instance->die, &is_dead))
			return -1;
		if (is_dead)
			return 0;
		match.symbol = (struct pp_symbol){ 0 };
	}
	return pp_vec_push(out, match, locator->err);
}

static int add_instances(struct pp_locator *locator, struct pp_dies *discarded,
			 struct pp_matches *out)
{
	PP_AUTO_VEC struct pp_instances instances = { 0 };
	PP_AUTO_VEC struct pp_symbols named = { 0 };
	const char *name = locator->query->point->function;

	/* Only symbols have versions. */
	if (!locator->dwarf || strchr(name, '@'))
		return 0;
	if (pp_image_info(locator->image)->kind == PP_IMAGE_KERNEL && !pp_is_glob(name) &&
	    pp_image_symbols_named(locator->image, name, &named, locator->err))
		return -1;

	/* A kernel has thousands of units, which seldom inline a function that has a global symbol.
	 */
	uint64_t home = named.count == 1 && named.items->global ? named.items->address : 0;

	if (pp_dwarf_find_instances_near(locator->dwarf, name, home, &instances, locator->err)) {
		if (locator->err->reason != PP_NO_DEBUG_INFO)
			return -1;
		locator->no_dwarf = *locator->err;
		locator->dwarf = NULL;
		return 0;
	}
	PP_EACH(instance, &instances)
		if (add_instance(locator, instance, discarded, out))
			return -1;
	return 0;
}

static bool is_in_module(const struct pp_locator *locator, const struct pp_symbol *symbol)
{
	const char *wanted = locator->query->point->module;
	const char *module =
		symbol->module ? symbol->module : pp_image_info(locator->image)->module;

	return !wanted || (module && strcmp(wanted, module) == 0);
}

int pp_match_symbol(struct pp_locator *locator, const struct pp_symbol *symbol,
		    struct pp_matches *out)
{
	const char *name = locator->query->point->function;
	struct pp_match match = { .entry = symbol->address, .symbol = *symbol };
	struct pp_symbol sized;

	/* A spec that names "f.part.0" itself gets that part. */
	match.is_continuation = is_continuation(symbol) && strcmp(name, symbol->name) != 0;
	if (!symbol->size && symbol->address &&
	    !pp_image_symbol_at(locator->image, symbol->address, &sized, locator->err))
		match.symbol.size = sized.size;
	/* An alias is known to DWARF by its address only. */
	for (unsigned skip = 0; locator->dwarf && !match.has_dwarf && skip <= MAX_ENTRY_PADDING &&
				skip < match.symbol.size;
	     skip += 4) {
		match.has_dwarf = !pp_dwarf_function_at(locator->dwarf, symbol->address + skip,
							&match.instance.function, locator->err);
		if (!match.has_dwarf && !pp_is_refusal(locator->err))
			return -1;
	}
	match.instance.die = match.instance.function;
	return pp_vec_push(out, match, locator->err);
}

static int compare_symbols(const void *a, const void *b)
{
	const struct pp_symbol *x = a, *y = b;

	return x->address != y->address ? PP_COMPARE(x->address, y->address)
					: strcmp(x->name, y->name);
}

static int add_symbols(struct pp_locator *locator, struct pp_matches *out)
{
	const char *name = locator->query->point->function;
	bool distinct_addresses = !pp_image_info(locator->image)->addresses_hidden;
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };
	PP_AUTO_VEC struct pp_addresses known = { 0 };
	const struct pp_symbol *previous = NULL;

	if (pp_image_functions_matching(locator->image, name, &symbols, locator->err))
		return -1;
	PP_EACH(match, out)
		if (!match->inlined && pp_vec_push(&known, match->entry, locator->err))
			return -1;
	pp_addresses_normalize(&known);
	pp_vec_sort(&symbols, compare_symbols);
	PP_EACH(symbol, &symbols) {
		if (!is_in_module(locator, symbol))
			continue;
		if (symbol->type == PP_SYMBOL_IFUNC) {
			pp_fail_ifunc(locator, symbol);
			if (!pp_is_glob(name) || pp_locator_leave_out(locator, symbol->address))
				return -1;
			continue;
		}
		if (pp_addresses_contain(&known, symbol->address) ||
		    (distinct_addresses && previous && previous->address == symbol->address))
			continue;
		previous = symbol;
		if (pp_match_symbol(locator, symbol, out))
			return -1;
	}
	return 0;
}

static int keep_those_in_file(struct pp_locator *locator, struct pp_matches *matches)
{
	const struct pp_point *point = locator->query->point;
	struct pp_match first = matches->items[0];
	size_t kept = 0;

	PP_EACH(match, matches)
		if (is_in_file(point->file, match) && is_on_line(locator->declared_line, match))
			matches->items[kept++] = *match;
	matches->count = kept;
	if (kept)
		return 0;
	if (pp_locator_need_dwarf(locator, "choosing a function by its file"))
		return -1;

	const char *file =
		first.has_dwarf ? pp_die_file(&first.instance.die, DW_AT_decl_file) : NULL;

	return pp_fail(locator->err, PP_NOT_FOUND, "no such function: '%s' in %s%s%s",
		       point->function, point->file, file ? "; there is one in " : "",
		       file ? file : "");
}

int pp_match_functions(struct pp_locator *locator, struct pp_matches *out)
{
	const struct pp_point *point = locator->query->point;
	const struct pp_image_info *info = pp_image_info(locator->image);
	PP_AUTO_VEC struct pp_dies discarded = { 0 };

	if (point->module && !info->symbols_only &&
	    !(info->module && strcmp(info->module, point->module) == 0))
		return pp_fail_hint(locator->err, PP_NOT_FOUND, PP_HINT_GIVE_MODULE,
				    "%s is not the module '%s'", info->path, point->module);
	if (add_instances(locator, &discarded, out) || add_symbols(locator, out) ||
	    pp_restore_folded(locator, &discarded, out))
		return -1;
	if (!locator->dwarf && pp_image_has_debug_file(locator->image) &&
	    pp_report_note(locator->report, locator->err, "inlined copies cannot be found: %s",
			   locator->no_dwarf.message))
		return -1;
	if (!out->count)
		return locator->report->omissions.count ? 0 : pp_fail_no_function(locator);
	return point->file ? keep_those_in_file(locator, out) : 0;
}
