/* What the source says of a `return` under an `if`, for which GCC may have left no row at all. */
#ifndef PP_SITE_EXIT_SOURCE_H
#define PP_SITE_EXIT_SOURCE_H

#include "image/debug/source.h"
#include "site/exit.h"

/* False unless the line is a `return`, and all the body of an `if`. Sets the lines of the tests. */
bool pp_exit_in_source(const struct pp_source *source, int line, struct pp_exit_line *out);

#endif
