/* The parts of the command that work on the running kernel. Those that print use cli/print.h. */
#ifndef PP_CLI_LIVE_H
#define PP_CLI_LIVE_H

#include "cli/inputs.h"
#include "resolve/resolve.h"
#include "spec/filter.h"

/* The running kernel's image, found by its build-id; else its kallsyms. */
int pp_cli_live_kernel(const char *symfs, struct pp_image **out, struct pp_error *err);
/* One of the running kernel's modules, loaded or not. */
int pp_cli_live_module(const char *name, const char *symfs, struct pp_image **out,
		       struct pp_error *err);
/*
 * Describes the running kernel, as far as it lets us and probes in `image` need. With `for_adding`,
 * tracefs must be usable, and the image must be one that this kernel can run.
 */
int pp_cli_live_target(struct pp_image *image, bool for_adding, struct pp_target **out,
		       struct pp_error *err);
/* Appends the names, without groups, of the dynamic events that exist. They live in `arena`. */
int pp_cli_live_names(struct pp_arena *arena, struct pp_strings *out, struct pp_error *err);

/* Adds every event, or none. */
int pp_cli_live_add(struct pp_resolution *const *all, size_t count, bool dry_run, bool quiet,
		    struct pp_error *err);
/* A NULL filter lists all. Of `inputs`, -k, -m and --symfs say where source lines are found. */
int pp_cli_live_list(const struct pp_filter *filter, const struct pp_cli_inputs *inputs, bool json,
		     struct pp_error *err);
int pp_cli_live_delete(const struct pp_filter *filter, bool dry_run, bool quiet,
		       struct pp_error *err);

#endif
