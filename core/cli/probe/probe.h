/* What the parts of `probeproof probe` share, and `probeproof bpf` with them. */
#ifndef PP_CLI_PROBE_H
#define PP_CLI_PROBE_H

#include <stdio.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/probe/options.h"

/* One run's hold on the library. Start with it zeroed. */
struct pp_probe_work {
	struct pp_session *session;
	struct pp_batch *batch;
};

#define PP_AUTO_WORK PP_CLEANUP(pp_probe_work_fini)
#define PP_EACH_RESOLUTION(resolution, work)                           \
	for (size_t index_ = 0; index_ != SIZE_MAX; index_ = SIZE_MAX) \
		for (const struct pp_resolution *(resolution);         \
		     ((resolution) = pp_batch_resolution((work)->batch, index_)); index_++)

/* Makes the session and the batch, and adds the operands if they are specs. */
int pp_probe_work_start(const struct pp_probe_options *options, struct pp_probe_work *work,
			struct pp_error *err);
void pp_probe_work_fini(struct pp_probe_work *work);
/* What the command line says of every spec, with the last -x or -m. */
struct pp_batch_options pp_probe_batch_options(const struct pp_probe_options *options);

static inline struct pp_resolution_info pp_probe_describe(const struct pp_resolution *resolution)
{
	PP_SIZED(pp_resolution_info, info);

	pp_resolution_describe(resolution, &info);
	return info;
}

bool pp_probe_starts_event(const struct pp_resolution *resolution, size_t site);
size_t pp_probe_count_values(const struct pp_resolution *resolution, size_t site);

/* json.c */

/* An object that says where the site is, with one more member. It takes over `value`. */
json_t *pp_probe_site_json(const struct pp_resolution *resolution, size_t site, const char *key,
			   json_t *value);
/* "PATH:OFFSET", or without a path "[MODULE:]SYMBOL+OFFSET". */
json_t *pp_probe_place_json(const char *path, const struct pp_site_info *site);
int pp_probe_type_json(const struct pp_type *type, json_t **out, struct pp_error *err);
/* Adds `omitted`, `cautions` and `notes` to the object, and returns it. */
json_t *pp_probe_add_report(json_t *object, const struct pp_resolution *resolution);

/* explain.c */

bool pp_probe_demangles(const struct pp_probe_options *options, const struct pp_image *image);
/* Appends a symbol's name, demangled as the options ask. */
void pp_probe_name_symbol(const struct pp_probe_options *options, const struct pp_image *image,
			  const char *symbol, struct pp_text *out);
/* Tells on stderr what was left out and what may be off, and with -v what was found. */
void pp_probe_explain(const struct pp_probe_options *options,
		      const struct pp_resolution *resolution);

/* The commands. Those that print do so only once nothing can be refused any more. */

int pp_probe_print_definitions(const struct pp_probe_options *options,
			       const struct pp_probe_work *work, struct pp_error *err);
int pp_probe_add(const struct pp_probe_options *options, const struct pp_probe_work *work,
		 struct pp_error *err);
int pp_probe_delete(const struct pp_probe_options *options, struct pp_error *err);
int pp_probe_list(const struct pp_probe_options *options, const struct pp_probe_work *work,
		  struct pp_error *err);
int pp_probe_show_lines(const struct pp_probe_options *options, const struct pp_probe_work *work,
			struct pp_error *err);
int pp_probe_show_variables(const struct pp_probe_options *options,
			    const struct pp_probe_work *work, struct pp_error *err);
int pp_probe_show_functions(const struct pp_probe_options *options,
			    const struct pp_probe_work *work, struct pp_error *err);

/* "  GROUP:EVENT          (on WHERE)" */
void pp_probe_print_event(FILE *stream, const char *group, const char *event, const char *where);

#endif
