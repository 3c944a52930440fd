/* Go's names and variables, where its DWARF departs from C's. */
#ifndef PP_VALUE_GO_H
#define PP_VALUE_GO_H

#include "value/lookup.h"

/* Among the variables of packages. For "PACKAGE.NAME", it takes the argument's first accessor. */
int pp_look_up_go(struct pp_scope *scope, struct pp_argument *argument, struct pp_meaning *out,
		  struct pp_error *err);

/* Whether a closure takes the local from the function around it. Its line is then that of a use. */
bool pp_is_go_capture(struct pp_scope *scope, struct pp_local *local);
int pp_locate_go_local(struct pp_scope *scope, struct pp_local *local, struct pp_object *out,
		       struct pp_error *err);

/*
 * For an object that a location list has placed. Go gives a piece for each field that it tracks,
 * and none for padding or for other fields. It does nothing in other languages.
 */
int pp_lay_out_go_pieces(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *object,
			 struct pp_error *err);

/*
 * go_current.c. For the same objects, once they are laid out. Drops each piece whose place holds
 * another value than the variable has now, or gives a caution. It does nothing unless Go's own
 * compiler has optimised the code.
 */
int pp_check_go_is_current(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *object,
			   struct pp_error *err);

#endif
