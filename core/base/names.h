/* How the names that users type match those in a file. */
#ifndef PP_BASE_NAMES_H
#define PP_BASE_NAMES_H

#include "base/base.h"
#include "probeproof/list.h"

/* "operator*", "operator[]" and Go's "(*T).Method" are not globs. */
bool pp_is_glob(const char *pattern);

/*
 * Whether `pattern`, a name or a glob, picks the function called `name`, which is plain or
 * demangled. A pattern with no signature or template arguments picks every overload and instance;
 * "b::f" and "f" also pick "a::b::f", but "::f" does not. White space and Rust's hash do not count.
 */
bool pp_name_matches(const char *pattern, const char *name);

/*
 * Copies a word that every name picked by `pattern` holds, mangled or not; "" if there is none.
 * Looking for it is much cheaper than demangling.
 */
void pp_name_keyword(const char *pattern, char *out, size_t size);
/* The same from the pattern's last component alone, which a name without its scopes holds too. */
void pp_name_own_keyword(const char *pattern, char *out, size_t size);

/* Whether `tail` is `path`, or its last whole components. `tail` may be a glob. */
bool pp_path_matches(const char *tail, const char *path);
/*
 * Whether they differ at most by components such as "./" and "x/../", or in that one has the folder
 * that the other is relative to. With LTO, one line table spells a file in both ways.
 */
bool pp_same_path(const char *a, const char *b);

static inline bool pp_is_mangled(const char *name)
{
	return name[0] == '_' && (name[1] == 'Z' || name[1] == 'R');
}

enum pp_symbol_role {
	PP_ROLE_PLAIN,
	PP_ROLE_RENAMED, /* f.llvm.N, f.lto_priv.N: the same function and signature */
	PP_ROLE_CLONE,	 /* f.isra.N, f.constprop.N: an entry, with other parameters */
	PP_ROLE_PART,	 /* f.part.N, f.resume: continues a call of f */
	PP_ROLE_COLD,	 /* f.cold, f.__part.N: jumped to from the middle of f */
};

/* What a compiler's suffixes say. `base_length`, if given, gets the length without them. */
enum pp_symbol_role pp_symbol_role(const char *name, size_t *base_length);

#endif
