/* A thunk that holds a copy of a virtual function's body gets a pointer to another base class. */
#ifndef PP_VALUE_THUNK_H
#define PP_VALUE_THUNK_H

#include "value/scope.h"

/* Turns a parameter as it arrives at the site into the one that the function would get. */
int pp_adjust_for_thunk(struct pp_scope *scope, const char *name, struct pp_object *parameter,
			struct pp_error *err);

#endif
