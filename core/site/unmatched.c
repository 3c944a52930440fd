/* Why a name gives no function to probe, and what to ask for instead. */
#include "base/names.h"
#include "base/suggest.h"
#include "base/text.h"
#include "site/locator.h"

enum {
	MAX_LISTED = 12,
	MAX_LENGTH_DIFFERENCE = 3,
};

/* Appends the symbols to the message, spelt so that each can be typed. */
static int append_names(const struct pp_symbols *symbols, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text listed = { 0 };

	for (size_t i = 0; i < symbols->count && i < MAX_LISTED; i++) {
		const struct pp_symbol *symbol = &symbols->items[i];
		PP_AUTO_FREE char *demangled = pp_demangle(symbol->name, true);

		pp_text_add(&listed, "%s%s", i ? ", " : "", demangled ?: symbol->name);
		if (symbol->version)
			pp_text_add(&listed, "@%s%s", symbol->default_version ? "@" : "",
				    symbol->version);
	}
	if (pp_text_check(&listed, err))
		return -1;
	return pp_fail_from(err, err, "%s%s%s", err->message, pp_text_chars(&listed),
			    symbols->count > MAX_LISTED ? ", ..." : "");
}

/* By convention: __strlen_avx2 in the C library, f.avx2 from the target_clones attribute. */
static bool is_named_as_implementation(const char *name, const void *ifunc_name)
{
	const char *stem = ifunc_name;

	stem += strspn(stem, "_");
	name += strspn(name, "_.");
	if (!pp_starts_with(name, stem))
		return false;
	name += strlen(stem);
	return (*name == '_' || *name == '.') && !strstr(name, "_chk");
}

int pp_fail_ifunc(struct pp_locator *locator, const struct pp_symbol *ifunc)
{
	PP_AUTO_VEC struct pp_symbols found = { 0 };
	struct pp_error *err = locator->err;
	size_t kept = 0;

	if (pp_image_symbols_where(locator->image, is_named_as_implementation, ifunc->name, &found,
				   err))
		return -1;
	PP_EACH(symbol, &found)
		if (symbol->type == PP_SYMBOL_FUNCTION && symbol->address != ifunc->address &&
		    symbol->role != PP_ROLE_COLD)
			found.items[kept++] = *symbol;
	found.count = kept;
	pp_error_set(err, PP_IFUNC,
		     "'%s' is an IFUNC: its symbol is a resolver that runs once, at load time; %s",
		     ifunc->name,
		     kept ? "probe its implementations: "
			  : "no implementation was found by name; the debug symbols may list them");
	return append_names(&found, err);
}

struct misspelling {
	size_t length;
	/* One typo leaves half of the last component intact, even in a mangled name. */
	const char *first_half, *second_half;
	size_t first_half_length;
	uint32_t letters;
};

static bool may_be_meant(const char *name, const void *context)
{
	const struct misspelling *typed = context;
	size_t length = strlen(name);

	if (pp_is_mangled(name))
		return memmem(name, length, typed->first_half, typed->first_half_length) ||
		       strstr(name, typed->second_half);
	return length <= typed->length + MAX_LENGTH_DIFFERENCE &&
	       typed->length <= length + MAX_LENGTH_DIFFERENCE &&
	       !pp_lacks_letters(name, typed->letters);
}

/* The last `count` components of a qualified name. */
static const char *last_components(const char *name, size_t count)
{
	for (const char *at = name + strlen(name); at > name + 1; at--)
		if (at[-1] == ':' && at[-2] == ':' && --count == 0)
			return at;
	return name;
}

/* Gives how many near matches it has appended to the message, or -1. */
static int append_near_matches(struct pp_image *image, const char *wanted, struct pp_error *err)
{
	const char *last = last_components(wanted, 1);
	const struct misspelling typed = { strlen(wanted), last, last + strlen(last) / 2,
					   strlen(last) / 2, pp_letters_of(wanted) };
	PP_CLEANUP(pp_arena_fini) struct pp_arena names = { 0 };
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };
	struct pp_suggestions near = { .wanted = wanted };
	size_t components = 1;

	for (const char *at = wanted; (at = strstr(at, "::")); at += strlen("::"))
		components++;
	if (pp_image_symbols_where(image, may_be_meant, &typed, &symbols, err))
		return -1;
	PP_EACH(symbol, &symbols) {
		if (!pp_symbol_is_code(symbol))
			continue;

		PP_AUTO_FREE char *demangled =
			pp_is_mangled(wanted) ? NULL : pp_demangle(symbol->name, false);
		const char *name = demangled
					   ? pp_arena_printf(&names, "%s",
							     last_components(demangled, components))
					   : symbol->name;

		if (!name)
			return pp_fail_no_memory(err);
		pp_suggestions_offer(&near, name);
	}
	pp_suggestions_append(&near, err);
	return (int)near.count;
}

/* Appends the functions that the name picks without its version or signature. */
static int find_siblings(struct pp_image *image, const char *name, struct pp_symbols *out,
			 struct pp_error *err)
{
	const char *detail = strchr(name, '@') ?: strrchr(name, '(');
	PP_AUTO_FREE char *plain = NULL;

	if (!detail || detail == name || pp_image_info(image)->moving_stacks)
		return 0;
	plain = strndup(name, (size_t)(detail - name));
	return plain ? pp_image_functions_matching(image, plain, out, err) : pp_fail_no_memory(err);
}

/* The kernel wraps a system call for each ABI: "__x64_sys_openat" takes the saved registers. */
static bool is_system_call_wrapper(const char *name, const void *call)
{
	const char *stem =
		name[0] == '_' && name[1] == '_' ? strchr(name + strlen("__"), '_') : NULL;

	return stem && pp_starts_with(stem, "_sys_") && !strcmp(stem + strlen("_sys_"), call) &&
	       !pp_starts_with(name, "__do_") && !pp_starts_with(name, "__se_");
}

/* 1 if the name is a system call's, whose functions it has appended to the message; 0; or -1. */
static int append_system_call(struct pp_locator *locator, const char *name)
{
	const char *call = strncasecmp(name, "sys_", strlen("sys_")) ? name : name + strlen("sys_");
	PP_AUTO_VEC struct pp_symbols wrappers = { 0 };
	PP_AUTO_VEC struct pp_instances bodies = { 0 };
	PP_AUTO_TEXT struct pp_text body = { 0 };
	struct pp_error *err = locator->err;

	if (pp_image_probe_kind(locator->image) != PP_KPROBE)
		return 0;
	if (pp_image_symbols_where(locator->image, is_system_call_wrapper, call, &wrappers, err))
		return -1;
	if (!wrappers.count)
		return 0;
	pp_text_add(&body, "__do_sys_%s", call);
	if (pp_text_check(&body, err) ||
	    (locator->dwarf && pp_dwarf_find_instances(locator->dwarf, body.chars, &bodies, err)))
		return -1;
	pp_error_set(err, PP_NOT_FOUND,
		     "no such function: '%s' in %s; %s%s%sthe system call enters at ", name,
		     pp_image_info(locator->image)->path, bodies.count ? "'" : "",
		     bodies.count ? body.chars : "",
		     bodies.count ? "' has the named parameters, and " : "");
	append_names(&wrappers, err);
	return 1;
}

int pp_fail_no_function(struct pp_locator *locator)
{
	const struct pp_point *point = locator->query->point;
	const struct pp_image_info *info = pp_image_info(locator->image);
	PP_AUTO_VEC struct pp_symbols namesakes = { 0 }, siblings = { 0 };
	const char *name = point->function;
	struct pp_error *err = locator->err;

	if (pp_image_symbols_named(locator->image, name, &namesakes, err) ||
	    find_siblings(locator->image, name, &siblings, err))
		return -1;
	if (namesakes.count && !pp_symbol_is_code(namesakes.items))
		return pp_fail(err, PP_NOT_FOUND, "'%s' in %s is data, not a function", name,
			       info->path);
	if (!siblings.count && pp_image_imports(locator->image, name))
		return pp_fail(err, PP_NOT_FOUND,
			       "%s only imports '%s'; probe the %s that defines it", info->path,
			       name, info->module ? "kernel or module" : "library");
	if (!point->module && append_system_call(locator, name))
		return -1;
	pp_error_set(err, PP_NOT_FOUND, "no such function: '%s%s%s' in %s%s", point->module ?: "",
		     point->module ? ":" : "", name, info->path, siblings.count ? "; it has " : "");
	if (siblings.count)
		return append_names(&siblings, err);
	if (append_near_matches(locator->image, name, err) == 0 && !locator->dwarf &&
	    !info->symbols_only)
		pp_error_set_hint(err, PP_NOT_FOUND, pp_error_hint(&locator->no_dwarf),
				  "%s; static and inlined ones may need DWARF: %s", err->message,
				  locator->no_dwarf.message);
	return -1;
}
