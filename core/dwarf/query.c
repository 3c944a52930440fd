#include "dwarf/query.h"

#include "base/names.h"

struct pp_query pp_query_of(enum pp_query_kind kind, const char *pattern)
{
	struct pp_query query = { .kind = kind,
				  .pattern = pattern,
				  .is_glob = kind == PP_QUERY_FUNCTION && pp_is_glob(pattern) };

	if (query.is_glob)
		pp_name_keyword(pattern, query.keyword, sizeof(query.keyword));
	else if (!pp_query_is_exact(&query))
		pp_name_own_keyword(pattern, query.keyword, sizeof(query.keyword));
	return query;
}

const char *pp_first_word(const char *text, size_t *length)
{
	while (*text && !pp_is_word_char(*text))
		text++;
	for (*length = 0; pp_is_word_char(text[*length]);)
		++*length;
	return *text ? text : NULL;
}

static bool may_match(const struct pp_query *query, const char *name)
{
	size_t wanted_length, length;
	const char *wanted =
		name && strstr(name, query->keyword) ? pp_first_word(name, &wanted_length) : NULL;

	for (const char *word = query->pattern; wanted && (word = pp_first_word(word, &length));
	     word += length)
		if (length == wanted_length && memcmp(word, wanted, length) == 0)
			return true;
	return false;
}

enum pp_verdict pp_query_verdict(const struct pp_query *query, const char *name,
				 const char *linkage_name)
{
	const char *pattern = query->pattern;
	/* A plain name cannot show that "::f" is outside every namespace. */
	bool anchored = pp_starts_with(pattern, "::");

	if (!query->is_glob && !may_match(query, name) && !may_match(query, linkage_name))
		return PP_NOT_PICKED;
	/* Most names fail this test, which needs no demangling. */
	if (query->is_glob && linkage_name && pp_is_mangled(linkage_name) &&
	    !strstr(linkage_name, query->keyword) && !(name && strstr(name, query->keyword)))
		return PP_NOT_PICKED;
	if (!anchored && ((name && pp_name_matches(pattern, name)) ||
			  (linkage_name && pp_name_matches(pattern, linkage_name))))
		return PP_PICKED;

	PP_AUTO_FREE char *demangled = linkage_name ? pp_demangle(linkage_name, true) : NULL;

	if (demangled && pp_name_matches(pattern, demangled))
		return PP_PICKED;
	/* The enclosing DIEs may give a qualified name that matches, but are slow to find. */
	if (!name || !strstr(pattern, "::") || (demangled && query->is_glob))
		return PP_NOT_PICKED;
	return PP_SCOPES_DECIDE;
}

static int names_match(const struct pp_query *query, Dwarf_Die *die, struct pp_error *err)
{
	enum pp_verdict verdict =
		pp_query_verdict(query, pp_die_name(die), pp_die_linkage_name(die));

	if (verdict != PP_SCOPES_DECIDE)
		return verdict == PP_PICKED;

	PP_AUTO_TEXT struct pp_text qualified = { 0 };

	if (pp_cached_qualified_name(query->scopes, die, &qualified, err))
		return -1;
	return pp_name_matches(query->pattern, pp_text_chars(&qualified));
}

bool pp_die_has_code(Dwarf_Die *die)
{
	return dwarf_hasattr(die, DW_AT_low_pc) || dwarf_hasattr(die, DW_AT_ranges) ||
	       dwarf_hasattr(die, DW_AT_entry_pc);
}

static bool is_called(Dwarf_Die *die, const char *wanted)
{
	const char *name = pp_die_name(die);

	return name && strcmp(name, wanted) == 0;
}

int pp_query_picks(const struct pp_query *query, Dwarf_Die *die, struct pp_error *err)
{
	int tag = dwarf_tag(die);

	switch (query->kind) {
	case PP_QUERY_FUNCTION:
		if ((tag != DW_TAG_subprogram && tag != DW_TAG_inlined_subroutine) ||
		    !pp_die_has_code(die))
			return 0;
		return names_match(query, die, err);
	case PP_QUERY_GLOBAL:
		if (tag != DW_TAG_variable ||
		    !(dwarf_hasattr(die, DW_AT_location) || dwarf_hasattr(die, DW_AT_const_value)))
			return 0;
		return names_match(query, die, err);
	case PP_QUERY_TYPE:
		return pp_is_aggregate_tag(tag) && !dwarf_hasattr(die, DW_AT_declaration) &&
		       !dwarf_hasattr(die, DW_AT_signature) && is_called(die, query->pattern);
	case PP_QUERY_EXTERN:
		return tag == DW_TAG_variable && dwarf_hasattr(die, DW_AT_declaration) &&
		       is_called(die, query->pattern);
	}
	return 0;
}

int pp_file_matches(const char *file, const char *build_dir, const char *path, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text whole = { 0 };

	if (pp_path_matches(file, path))
		return 1;
	if (!build_dir || *path == '/' || !strchr(file, '/'))
		return 0;
	pp_text_add(&whole, "%s/%s", build_dir, path);
	return pp_text_check(&whole, err) ? -1 : pp_path_matches(file, whole.chars);
}
