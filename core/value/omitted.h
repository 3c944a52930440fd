/* Locals that DWARF leaves out. Their names would mean whatever they hide. */
#ifndef PP_VALUE_OMITTED_H
#define PP_VALUE_OMITTED_H

#include "value/lookup.h"

/* Refuses a name that the source declares nearer to the site than `local`, which may be NULL. */
int pp_check_is_not_omitted(struct pp_scope *scope, const char *name, struct pp_local *local,
			    struct pp_error *err);
/* Gives a caution to the global `name`, if the site's unit was compiled for its lines alone. */
int pp_doubt_global(struct pp_scope *scope, const char *name, struct pp_object *global,
		    struct pp_error *err);

#endif
