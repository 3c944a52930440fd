/* A set of borrowed strings. A zeroed one is empty. */
#ifndef PP_BASE_STRING_SET_H
#define PP_BASE_STRING_SET_H

#include "base/base.h"

struct pp_string_set {
	void *tree;
};

int pp_string_set_add(struct pp_string_set *set, const char *text, struct pp_error *err);
bool pp_string_set_has(const struct pp_string_set *set, const char *text);
/* Leaves it empty. */
void pp_string_set_fini(struct pp_string_set *set);

#endif
