/* What the parts of `probeproof probe` share. */
#ifndef PP_CLI_PROBE_H
#define PP_CLI_PROBE_H

#include "cli/json.h"
#include "cli/probe/options.h"
#include "resolve/resolve.h"
#include "spec/filter.h"

/* One spec of the command line, ready to resolve. */
struct pp_probe_job {
	struct pp_spec *spec;
	struct pp_cli_inputs inputs;
	struct pp_cli_opened opened;
	bool owns_opened; /* else an earlier job for the same target does */
	struct pp_request request;
};

PP_VEC(pp_probe_jobs, struct pp_probe_job);

/* Parses every operand, and then opens each target once. `out` always needs pp_probe_jobs_fini. */
int pp_probe_jobs_open(const struct pp_probe_options *options, struct pp_probe_jobs *out,
		       struct pp_error *err);
void pp_probe_jobs_fini(struct pp_probe_jobs *jobs);

PP_VEC(pp_resolutions, struct pp_resolution *);

/* Appends the job's resolution, which borrows from the job. */
int pp_probe_job_resolve(const struct pp_probe_job *job, struct pp_resolutions *out,
			 struct pp_error *err);
void pp_resolutions_fini(struct pp_resolutions *resolutions);

/* An object that says where the site is, with one more member. It takes over `value`. */
json_t *pp_probe_site_json(const struct pp_site *site, const char *key, json_t *value);
json_t *pp_probe_omissions_json(const struct pp_resolution *resolution);
json_t *pp_probe_cautions_json(const struct pp_resolution *resolution);
json_t *pp_probe_notes_json(const struct pp_resolution *resolution);

bool pp_probe_demangles(const struct pp_probe_options *options, const struct pp_image *image);
/* Appends the symbol's name, demangled as the options ask. */
void pp_probe_name_symbol(const struct pp_probe_options *options, const struct pp_image *image,
			  const struct pp_symbol *symbol, struct pp_text *out);
/* Tells on stderr what was left out, and with -v what was found. */
void pp_probe_explain(const struct pp_probe_options *options,
		      const struct pp_resolution *resolution);

/* The commands. Those that print do so only once nothing can be refused any more. */
int pp_probe_print_definitions(const struct pp_probe_options *options,
			       const struct pp_resolutions *resolutions, struct pp_error *err);
int pp_probe_show_lines(const struct pp_probe_options *options, struct pp_error *err);
int pp_probe_show_variables(const struct pp_probe_options *options, const struct pp_filter *filter,
			    struct pp_error *err);
int pp_probe_show_functions(const struct pp_probe_options *options, const struct pp_filter *filter,
			    struct pp_error *err);

#endif
