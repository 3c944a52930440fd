/* What a name means at a site when the function itself does not declare it. */
#ifndef PP_VALUE_LOOKUP_H
#define PP_VALUE_LOOKUP_H

#include "dwarf/declarations.h"
#include "dwarf/language.h"
#include "value/scope.h"

struct pp_meaning {
	enum {
		PP_MEANS_NOTHING,
		PP_MEANS_DECLARED,    /* `die`: a variable of static storage, or a constant */
		PP_MEANS_SYMBOL,      /* `symbol`, which DWARF does not describe */
		PP_MEANS_MEMBER,      /* `die`: a member that each object has */
		PP_MEANS_OUTER_LOCAL, /* `die`: in the frame of a function around the site's */
	} kind;
	Dwarf_Die die;
	const char *symbol;
	/* DWARF does not show that it is declared by the time that the site is compiled. */
	bool is_doubtful;
};

/* lookup.c */

/* By the rules of C++, which cover C's. */
int pp_look_up(struct pp_scope *scope, const char *name, struct pp_meaning *out,
	       struct pp_error *err);
/* The unit that the site's function was compiled in; false without DWARF. */
bool pp_scope_unit(struct pp_scope *scope, Dwarf_Die *out);
enum pp_language pp_scope_language(struct pp_scope *scope);

/* rust.c */

int pp_look_up_rust(struct pp_scope *scope, const char *name, struct pp_meaning *out,
		    struct pp_error *err);

/* global.c */

/*
 * The object that a declaration names: a variable or static member, wherever it is defined; an
 * enumerator; or a using-declaration of one.
 */
int pp_locate_declared(struct pp_scope *scope, Dwarf_Die *declaration, struct pp_object *out,
		       struct pp_error *err);
/* A symbol has a type only where some unit declares it. PP_NO_VARIABLE if there is none. */
int pp_locate_symbol(struct pp_scope *scope, const char *name, struct pp_object *out,
		     struct pp_error *err);
/* For a name that means nothing at the site: the only variable so called, or PP_NO_VARIABLE. */
int pp_locate_anywhere(struct pp_scope *scope, const char *name, struct pp_object *out,
		       struct pp_error *err);
/* 1 if two DIEs declare or define one object, 0 if not, -1 on failure. */
int pp_is_same_object(struct pp_scope *scope, Dwarf_Die *a, Dwarf_Die *b, struct pp_error *err);
/* The symbol of a C or C++ variable with that qualified name, if it is seen outside, or NULL. */
int pp_find_external_symbol(struct pp_scope *scope, const char *qualified, const char **out,
			    struct pp_error *err);
/* In the scope's arena. */
int pp_qualified_name(struct pp_scope *scope, Dwarf_Die *die, const char **out,
		      struct pp_error *err);

#endif
