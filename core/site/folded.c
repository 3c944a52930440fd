#include "site/folded.h"

#include "base/variants.h"
#include "dwarf/die.h"
#include "dwarf/language.h"
#include "dwarf/query.h"
#include "image/steps.h"

/* The definitions without code in one unit. Neighbouring functions share them. */
struct codeless {
	const void *unit;
	struct pp_dies dies;
	bool is_sorted; /* by name; most searches need no order */
	/* The function last compared with them. Neighbouring sites share that too. */
	const void *compared;
	size_t parameters;
};

/* Another symbol at the start of a site's function. */
struct sharer {
	struct pp_site *site;
	struct pp_symbol symbol;
};

PP_VEC(sharers, struct sharer);

/* Orders a name and a symbol's, without the symbol's suffixes. */
static int compare_to_symbol(const char *name, const char *symbol)
{
	size_t length;

	pp_symbol_role(symbol, &length);
	return strncmp(name, symbol, length) ?: name[length] != '\0';
}

static bool is_same_function(const char *name, const char *symbol)
{
	size_t length, symbol_length;

	pp_symbol_role(name, &length);
	pp_symbol_role(symbol, &symbol_length);
	return (length == symbol_length && !strncmp(name, symbol, length)) ||
	       (pp_variant_of(name) && pp_same_source_function(name, symbol) &&
		pp_is_thunk(name) == pp_is_thunk(symbol));
}

/* GCC gives a C++ function with internal linkage only its plain name. */
static bool defines(Dwarf_Die *function, const char *symbol)
{
	if (pp_die_linkage_name(function) || !pp_is_mangled(symbol))
		return is_same_function(pp_die_symbol_name(function), symbol);

	PP_AUTO_FREE char *demangled = pp_demangle(symbol, true);

	return demangled && pp_name_matches(pp_die_symbol_name(function), demangled);
}

static int compare_definitions(const void *a, const void *b)
{
	return strcmp(pp_die_symbol_name(a), pp_die_symbol_name(b));
}

/* `dies` are sorted. NULL if none defines the symbol. */
static Dwarf_Die *find_definition(struct pp_dies *dies, const char *symbol)
{
	size_t at = PP_COUNT_LEADING(
		i, dies->count, compare_to_symbol(pp_die_symbol_name(&dies->items[i]), symbol) < 0);

	return at < dies->count && defines(&dies->items[at], symbol) ? &dies->items[at] : NULL;
}

static Dwarf_Die *find_codeless(struct codeless *codeless, const struct pp_symbol *symbol)
{
	if (!codeless->is_sorted)
		pp_vec_sort(&codeless->dies, compare_definitions);
	codeless->is_sorted = true;

	Dwarf_Die *found = find_definition(&codeless->dies, symbol->name);
	size_t count = 0;

	/* An exported alias may have the name of a header's static function. */
	if (found)
		return symbol->version && !pp_die_flag(found, DW_AT_external) ? NULL : found;
	if (!pp_is_mangled(symbol->name))
		return NULL;
	PP_EACH(die, &codeless->dies)
		if (!pp_die_linkage_name(die) && defines(die, symbol->name) && !count++)
			found = die;
	return count == 1 ? found : NULL;
}

static bool is_codeless(Dwarf_Die *die)
{
	return dwarf_tag(die) == DW_TAG_subprogram && !dwarf_hasattr(die, DW_AT_declaration) &&
	       !pp_die_has_code(die);
}

/* Only GCC leaves DIEs without code for folded functions. `die` is any DIE of the unit. */
static int load_codeless(struct pp_locator *locator, Dwarf_Die *die, struct codeless *codeless)
{
	Dwarf_Die unit;

	if (codeless->unit == die->cu)
		return 0;
	codeless->unit = die->cu;
	codeless->dies.count = 0;
	codeless->is_sorted = false;
	if (pp_producer_of(locator->image, die).compiler != PP_COMPILER_GCC ||
	    !dwarf_diecu(die, &unit, NULL, NULL))
		return 0;
	return pp_cached_collect(pp_dwarf_scope_cache(locator->dwarf), &unit, is_codeless,
				 &codeless->dies, locator->err);
}

static void codeless_fini(struct codeless *codeless)
{
	pp_vec_fini(&codeless->dies);
}

/* With LTO, the definitions are in the unit of the function's abstract origin. */
static int load_source_unit(struct pp_locator *locator, Dwarf_Die *function,
			    struct codeless *codeless)
{
	Dwarf_Die origin = pp_die_origin(function);

	return load_codeless(locator, &origin, codeless);
}

/* For a symbol without DWARF. If it only jumps to a function that has some, that tells the unit. */
static int load_unit_of_stub(struct pp_locator *locator, const struct pp_match *match,
			     struct codeless *codeless)
{
	struct pp_bytes code = pp_image_bytes(locator->image, match->entry, match->symbol.size);
	struct pp_step step;
	Dwarf_Die die;

	if (!match->symbol.alternate_isa &&
	    pp_image_arch(locator->image)->step(code, match->entry, &step) &&
	    step.flow == PP_FLOW_JUMP && !step.conditional &&
	    step.target - match->entry >= code.size)
		return pp_dwarf_function_at(locator->dwarf, step.target, &die, locator->err)
			       ?: load_source_unit(locator, &die, codeless);
	return pp_dwarf_unit_at(locator->dwarf, match->entry, &die, locator->err)
		       ?: load_codeless(locator, &die, codeless);
}

static int restore(struct pp_locator *locator, struct pp_dies *discarded, struct codeless *codeless,
		   struct pp_match *match)
{
	Dwarf_Die *own = find_definition(discarded, match->symbol.name);

	if (!own) {
		if (match->has_dwarf
			    ? load_source_unit(locator, &match->instance.function, codeless)
			    : load_unit_of_stub(locator, match, codeless))
			return pp_is_refusal(locator->err) ? 0 : -1;
		own = find_codeless(codeless, &match->symbol);
	}
	if (own) {
		match->has_dwarf = false;
		match->has_prototype = true;
		match->instance = (struct pp_instance){ *own, *own };
	}
	return 0;
}

int pp_restore_folded(struct pp_locator *locator, struct pp_dies *discarded,
		      struct pp_matches *matches)
{
	PP_CLEANUP(codeless_fini) struct codeless codeless = { 0 };
	bool is_sorted = false;

	PP_EACH(match, matches) {
		if (!locator->dwarf || match->inlined || !match->symbol.name ||
		    match->symbol.role >= PP_ROLE_PART || pp_is_thunk(match->symbol.name) ||
		    match->is_named_by_dwarf ||
		    (match->has_dwarf && defines(&match->instance.function, match->symbol.name)))
			continue;
		match->is_alias = match->has_dwarf;
		if (!is_sorted)
			pp_vec_sort(discarded, compare_definitions);
		is_sorted = true;
		if (restore(locator, discarded, &codeless, match))
			return -1;
	}
	return 0;
}

static int caution(struct pp_locator *locator, const struct pp_site *site, const char *own,
		   const char *other)
{
	PP_AUTO_FREE char *first = pp_demangle(own, true), *second = pp_demangle(other, true);

	return pp_report_caution(locator->report, PP_CAUTION_INEXACT_COUNT, site->address,
				 locator->err,
				 "'%s' and '%s' have equal code and were folded into one, so the "
				 "probe fires for calls of both",
				 first ?: own, second ?: other);
}

/* The name under which the user knows the site's out-of-line function. */
static const char *own_name(struct pp_site *site)
{
	bool by_symbol = !site->has_dwarf || site->is_alias ||
			 defines(&site->instance.function, site->symbol.name);

	return by_symbol ? site->symbol.name : pp_die_symbol_name(&site->instance.function);
}

/* Recognises aliases such as "__libc_malloc" for "malloc", which saves a DWARF search. */
static bool is_named_as_alias(const char *a, const char *b)
{
	const char *longer = strlen(a) > strlen(b) ? a : b, *shorter = longer == a ? b : a;

	shorter += strspn(shorter, "_");
	longer += strlen(longer) - strlen(shorter);
	return (*a == '_' || *b == '_') && !pp_is_mangled(a) && !strcmp(longer, shorter) &&
	       longer != a && longer != b && longer[-1] == '_';
}

/* The overloads and instantiations that one name picks share an event anyway. */
static bool is_asked_for_too(const struct pp_locator *locator, const char *symbol)
{
	const char *pattern = locator->query->point->function;
	PP_AUTO_FREE char *demangled = pp_demangle(symbol, true);

	return pattern && demangled && !pp_is_glob(pattern) && pp_name_matches(pattern, demangled);
}

static int add_sharers(struct pp_locator *locator, struct pp_site *site, struct sharers *out)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };

	if (pp_image_symbols_at(locator->image, site->symbol.address, &symbols, locator->err))
		return -1;
	if (symbols.count < 2)
		return 0;

	const char *own = own_name(site);

	PP_EACH(symbol, &symbols)
		if (symbol->type == PP_SYMBOL_FUNCTION && symbol->size == site->symbol.size &&
		    !is_same_function(own, symbol->name) && !is_named_as_alias(own, symbol->name) &&
		    !(site->has_dwarf && !site->is_alias && !pp_is_mangled(own) &&
		      defines(&site->instance.function, symbol->name)) &&
		    !is_asked_for_too(locator, symbol->name) &&
		    pp_vec_push(out, ((struct sharer){ site, *symbol }), locator->err))
			return -1;
	return 0;
}

static bool is_written_in(Dwarf_Die *function, enum pp_language language)
{
	Dwarf_Die unit;

	return dwarf_diecu(function, &unit, NULL, NULL) && pp_unit_language(&unit) == language;
}

/* A kernel is linked without folding. */
static bool linker_may_fold(const struct pp_locator *locator)
{
	return locator->dwarf && pp_image_probe_kind(locator->image) == PP_UPROBE;
}

/* 1 if the symbol is another function, 0 if it is an alias, -1 on failure. */
static int is_other_function(struct pp_locator *locator, struct codeless *codeless,
			     struct sharer *sharer)
{
	PP_AUTO_VEC struct pp_instances instances = { 0 };
	struct pp_site *site = sharer->site;
	const char *name = sharer->symbol.name;
	uint64_t entry;

	/* Rust has no aliases, and C++ none but a destructor that only runs its base's. */
	if (site->has_prototype ||
	    (site->has_dwarf && is_written_in(&site->instance.function, PP_LANGUAGE_RUST)) ||
	    (pp_is_mangled(name) && pp_is_mangled(site->symbol.name) &&
	     (!site->has_dwarf || site->is_alias || !pp_variant_of(name))))
		return 1;
	if (!site->has_dwarf || (site->is_alias && defines(&site->instance.function, name)))
		return 0;
	if (load_source_unit(locator, &site->instance.function, codeless))
		return -1;
	if (find_codeless(codeless, &sharer->symbol) && !defines(&site->instance.function, name))
		return 1;
	if (linker_may_fold(locator) &&
	    pp_dwarf_find_instances(locator->dwarf, name, &instances, locator->err))
		return -1;
	PP_EACH(other, &instances)
		if (pp_same_die(&other->die, &other->function) &&
		    !pp_same_die(&other->die, &site->instance.function) &&
		    !is_written_in(&other->die, PP_LANGUAGE_ASSEMBLY) &&
		    pp_die_entry(&other->die, &entry) &&
		    (entry == sharer->symbol.address || !entry ||
		     !pp_image_is_code(locator->image, entry)))
			return 1;
	return 0;
}

static int caution_shared_addresses(struct pp_locator *locator, struct codeless *codeless,
				    struct sharers *sharers)
{
	PP_AUTO_VEC struct pp_strings names = { 0 };
	const struct pp_site *cautioned = NULL;

	PP_EACH(sharer, sharers)
		if (sharer->site->has_dwarf && !pp_is_mangled(sharer->symbol.name) &&
		    pp_vec_push(&names, sharer->symbol.name, locator->err))
			return -1;
	if (names.count > 1 && linker_may_fold(locator) &&
	    pp_dwarf_prefetch(locator->dwarf, &names, locator->err))
		return -1;
	PP_EACH(sharer, sharers) {
		int is_other = sharer->site == cautioned
				       ? 0
				       : is_other_function(locator, codeless, sharer);

		if (is_other < 0 ||
		    (is_other &&
		     caution(locator, sharer->site, own_name(sharer->site), sharer->symbol.name)))
			return -1;
		cautioned = is_other ? sharer->site : cautioned;
	}
	return 0;
}

/* Whether two functions' instructions have the same lengths, and call the same functions. */
static bool look_alike(const struct pp_flow_graph *a, const struct pp_flow_graph *b)
{
	if (a->count != b->count)
		return false;
	for (size_t i = 0; i < a->count; i++) {
		const struct pp_step *x = &a->items[i].step, *y = &b->items[i].step;

		if (x->length != y->length || x->flow != y->flow ||
		    (x->target != y->target &&
		     x->target - a->items->address != y->target - b->items->address))
			return false;
	}
	return true;
}

/* 1 if `stub` only calls `function` or is a copy of it, 0 if not, -1 on failure. */
static int stands_for(struct pp_locator *locator, const struct pp_symbol *stub,
		      const struct pp_symbol *function)
{
	PP_AUTO_VEC struct pp_flow_graph copy = { 0 }, original = { 0 };

	if (stub->alternate_isa || function->alternate_isa)
		return 0;
	if (pp_flow_of_symbol(locator->image, stub, &copy, locator->err))
		return -1;
	PP_EACH(node, &copy) {
		if (node->step.conditional)
			break;
		if (node->step.target - function->address <= function->local_entry)
			return 1;
	}
	if (stub->size != function->size)
		return 0;
	if (pp_flow_of_symbol(locator->image, function, &original, locator->err))
		return -1;
	return look_alike(&copy, &original);
}

static size_t count_parameters(Dwarf_Die *function)
{
	Dwarf_Die origin = pp_die_origin(function);

	return pp_die_count_children(&origin, DW_TAG_formal_parameter);
}

/*
 * Where addresses must differ, GCC keeps the folded function as a jump to the survivor or as a
 * copy of it. Direct calls may go to the survivor either way.
 */
static int caution_survivor(struct pp_locator *locator, struct codeless *codeless,
			    struct pp_site *site)
{
	PP_AUTO_VEC struct pp_symbols stubs = { 0 };
	Dwarf_Die described;

	if (load_source_unit(locator, &site->instance.function, codeless))
		return -1;
	if (codeless->compared != site->instance.function.addr)
		codeless->parameters = count_parameters(&site->instance.function);
	codeless->compared = site->instance.function.addr;
	PP_EACH(die, &codeless->dies)
		if (!dwarf_hasattr(die, DW_AT_inline) &&
		    count_parameters(die) == codeless->parameters &&
		    pp_image_symbols_named(locator->image, pp_die_symbol_name(die), &stubs,
					   locator->err))
			return -1;
	PP_EACH(stub, &stubs) {
		if (stub->type != PP_SYMBOL_FUNCTION || stub->address == site->symbol.address)
			continue;

		/* The code is asked first, since the DWARF would be that of another unit. */
		int found = stands_for(locator, stub, &site->symbol);

		if (found < 0)
			return -1;
		if (found &&
		    pp_dwarf_function_at(locator->dwarf, stub->address, &described, locator->err))
			return pp_is_refusal(locator->err)
				       ? caution(locator, site, own_name(site), stub->name)
				       : -1;
	}
	return 0;
}

static int caution_stub(struct pp_locator *locator, const struct pp_site *site)
{
	return pp_report_caution(
		locator->report, PP_CAUTION_INEXACT_COUNT, site->address, locator->err,
		"the compiler folded '%s' into a function with equal code, so direct "
		"calls may go there and miss the probe",
		site->function);
}

/* A line's other sites are then in inlined instances. The copy or jump has no lines at all. */
static int caution_lineless_body(struct pp_locator *locator, struct pp_sites *sites)
{
	struct pp_site *site = sites->items;
	PP_AUTO_VEC struct pp_symbols bodies = { 0 };
	Dwarf_Die origin = pp_die_origin(&site->instance.die), described;

	if (!pp_die_flag(&origin, DW_AT_external) ||
	    pp_producer_of(locator->image, &origin).compiler != PP_COMPILER_GCC)
		return 0;
	if (pp_image_symbols_named(locator->image, pp_die_symbol_name(&origin), &bodies,
				   locator->err))
		return -1;
	if (bodies.count != 1 || bodies.items->type != PP_SYMBOL_FUNCTION ||
	    !pp_dwarf_function_at(locator->dwarf, bodies.items->address, &described, locator->err))
		return 0;
	if (!pp_is_refusal(locator->err))
		return -1;
	PP_EACH(each, sites)
		if (pp_report_caution(
			    locator->report, PP_CAUTION_INEXACT_COUNT, each->address, locator->err,
			    "'%s' has no lines where it is not inlined, as when the compiler folds "
			    "equal functions: the probe misses those calls",
			    pp_die_name(&origin) ?: bodies.items->name))
			return -1;
	return 0;
}

static bool are_all_inlined(const struct pp_sites *sites)
{
	PP_EACH(site, sites)
		if (!site->inlined)
			return false;
	return sites->count;
}

int pp_caution_folded(struct pp_locator *locator, struct pp_sites *sites)
{
	PP_CLEANUP(codeless_fini) struct codeless codeless = { 0 };
	PP_AUTO_VEC struct sharers sharers = { 0 };

	if (locator->query->point->kind == PP_POINT_LINE && are_all_inlined(sites) &&
	    caution_lineless_body(locator, sites))
		return -1;
	PP_EACH(site, sites) {
		size_t before = sharers.count;

		if (pp_image_step(locator->image, site - sites->items, sites->count, locator->err))
			return -1;
		if (!site->symbol.name)
			continue;
		if (add_sharers(locator, site, &sharers))
			return -1;
		if (site->has_prototype && sharers.count == before &&
		    !pp_is_thunk(site->symbol.name) && !site->is_alias &&
		    caution_stub(locator, site))
			return -1;
		/* An inlined function has sites in too many units for each to be read. */
		if (site->has_dwarf && !site->inlined && caution_survivor(locator, &codeless, site))
			return -1;
	}
	return caution_shared_addresses(locator, &codeless, &sharers);
}
