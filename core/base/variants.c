#include "base/variants.h"

#include <libiberty/demangle.h>

#include "base/names.h"

static char *without_suffixes(const char *name)
{
	size_t length;

	pp_symbol_role(name, &length);
	return strndup(name, length);
}

/* Steps over "h" OFFSET "_", or "v" OFFSET "_" OFFSET "_". NULL if neither is there. */
static const char *skip_call_offset(const char *at)
{
	if (!at || (*at != 'h' && *at != 'v'))
		return NULL;
	for (int offsets = *at++ == 'v' ? 2 : 1; offsets; offsets--) {
		at += strspn(at, "n0123456789");
		if (*at++ != '_')
			return NULL;
	}
	return at;
}

/* The target's name after its "_Z", or NULL if `name` is no thunk. */
static const char *thunk_target(const char *name)
{
	if (!pp_starts_with(name, "_ZT"))
		return NULL;
	name += strlen("_ZT");
	return skip_call_offset(*name == 'c' ? skip_call_offset(name + 1) : name);
}

bool pp_is_thunk(const char *name)
{
	return thunk_target(name);
}

bool pp_thunk_adjustment(const char *thunk, int64_t *out)
{
	const char *at = thunk + strlen("_ZT");

	at += *at == 'c';
	if (*at++ != 'h')
		return false;
	*out = *at == 'n' ? -strtoll(at + 1, NULL, 10) : strtoll(at, NULL, 10);
	return true;
}

static enum pp_variant variant_of_destructor(const char *name)
{
	switch (is_gnu_v3_mangled_dtor(name)) {
	case gnu_v3_deleting_dtor:
		return PP_VARIANT_DELETING;
	case gnu_v3_complete_object_dtor:
		return PP_VARIANT_COMPLETE;
	case gnu_v3_base_object_dtor:
		return PP_VARIANT_BASE;
	case gnu_v3_unified_dtor:
		return PP_VARIANT_UNIFIED;
	default:
		return PP_VARIANT_NONE;
	}
}

enum pp_variant pp_variant_of(const char *name)
{
	if (!pp_starts_with(name, "_Z"))
		return PP_VARIANT_NONE;
	if (pp_is_thunk(name))
		return PP_VARIANT_THUNK;
	switch (is_gnu_v3_mangled_ctor(name)) {
	case gnu_v3_complete_object_ctor:
		return PP_VARIANT_COMPLETE;
	case gnu_v3_base_object_ctor:
		return PP_VARIANT_BASE;
	case gnu_v3_unified_ctor:
		return PP_VARIANT_UNIFIED;
	default:
		return variant_of_destructor(name);
	}
}

/* All variants of a function demangle to the same name. */
static char *source_name(const char *name)
{
	PP_AUTO_FREE char *target = pp_is_thunk(name) ? pp_next_variant(name) : NULL;
	PP_AUTO_FREE char *base = without_suffixes(target ?: name);

	return base ? pp_demangle(base, true) : NULL;
}

bool pp_same_source_function(const char *a, const char *b)
{
	PP_AUTO_FREE char *first = source_name(a), *second = source_name(b);

	return first && second && strcmp(first, second) == 0;
}

char *pp_next_variant(const char *name)
{
	PP_AUTO_FREE char *next = without_suffixes(name);
	const char *target = next ? thunk_target(next) : NULL;

	if (target) {
		memmove(next + strlen("_Z"), target, strlen(target) + 1);
		return PP_TAKE(next);
	}

	enum pp_variant variant = next ? variant_of_destructor(next) : PP_VARIANT_NONE;

	if (variant != PP_VARIANT_DELETING && variant != PP_VARIANT_COMPLETE)
		return NULL;
	/* A destructor has no parameters, so only ABI tags can follow its "D0" or "D1". */
	for (char *at = next + strlen(next) - 1; at > next; at--)
		if (at[-1] == 'D' && *at == (variant == PP_VARIANT_DELETING ? '0' : '1')) {
			++*at;
			return PP_TAKE(next);
		}
	return NULL;
}
