/* Saving a result under a name that the user gave. */
#ifndef PP_CLI_OUTPUT_FILE_H
#define PP_CLI_OUTPUT_FILE_H

#include "base/base.h"

/* A regular file is replaced whole or not at all. A link, device or pipe is simply written. */
int pp_cli_save(const char *path, const void *bytes, size_t size, struct pp_error *err);

#endif
