/* The matching rules of a look-up by name, shared by the libdw walk and the raw scanner. */
#ifndef PP_DWARF_QUERY_H
#define PP_DWARF_QUERY_H

#include "dwarf/scopes.h"

enum pp_query_kind {
	PP_QUERY_FUNCTION, /* subprograms and inlined subroutines that have code */
	PP_QUERY_GLOBAL,   /* variables outside functions that have a location or a value */
	PP_QUERY_TYPE,	   /* defined structs, classes and unions outside functions */
	PP_QUERY_EXTERN,   /* file-level declarations of variables; only the first is wanted */
};

struct pp_query {
	enum pp_query_kind kind;
	const char *pattern; /* for a type or an extern, its exact DW_AT_name */
	bool is_glob;
	char keyword[64];	       /* pp_name_keyword of a glob, else pp_name_own_keyword */
	struct pp_scope_cache *scopes; /* or NULL */
};

struct pp_query pp_query_of(enum pp_query_kind kind, const char *pattern);
static inline bool pp_query_is_exact(const struct pp_query *query)
{
	return query->kind == PP_QUERY_TYPE || query->kind == PP_QUERY_EXTERN;
}

/* 1 if the DIE matches, 0 if not, or -1. The caller checks that its scope fits the kind. */
int pp_query_picks(const struct pp_query *query, Dwarf_Die *die, struct pp_error *err);

enum pp_verdict {
	PP_NOT_PICKED,
	PP_PICKED,
	PP_SCOPES_DECIDE,
};

/* Matches a function or variable by its names alone, without scopes. Either may be NULL. */
enum pp_verdict pp_query_verdict(const struct pp_query *query, const char *name,
				 const char *linkage_name);

static inline bool pp_is_word_char(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
	       c == '_' || c == '$' || (uint8_t)c >= 0x80;
}

/*
 * The first run of identifier characters in `text`, or NULL. Except for globs, a name can match
 * only if its first word occurs in the pattern: "~T" in "a::T::~T", and "f<int>" in "a::f(int)".
 * It must hold the keyword too.
 */
const char *pp_first_word(const char *text, size_t *length);

/* Types with the same name, line and size count as one definition. 0 means unknown. */
static inline uint64_t pp_type_shape(uint64_t line, uint64_t size)
{
	return line ? line << 32 ^ size : 0;
}

/* Selects line-table rows by file and line. end_sequence rows never match. */
struct pp_row_query {
	const char *file;
	uint32_t first_line, last_line;
};

static inline bool pp_row_query_has_line(const struct pp_row_query *rows, uint32_t line)
{
	return line >= rows->first_line && line <= rows->last_line;
}

/* Whether a line table's `path`, alone or under `build_dir` (or NULL), is the file asked for. */
int pp_file_matches(const char *file, const char *build_dir, const char *path,
		    struct pp_error *err);

static inline bool pp_is_aggregate_tag(int tag)
{
	return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

bool pp_die_has_code(Dwarf_Die *die);

#endif
