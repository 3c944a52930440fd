#include "base/string_set.h"

#include <search.h>

static int compare_strings(const void *a, const void *b)
{
	return strcmp(a, b);
}

int pp_string_set_add(struct pp_string_set *set, const char *text, struct pp_error *err)
{
	return tsearch(text, &set->tree, compare_strings) ? 0 : pp_fail_no_memory(err);
}

bool pp_string_set_has(const struct pp_string_set *set, const char *text)
{
	return tfind(text, &set->tree, compare_strings);
}

static void keep_string(void *text)
{
	(void)text;
}

void pp_string_set_fini(struct pp_string_set *set)
{
	tdestroy(PP_TAKE(set->tree), keep_string);
}
