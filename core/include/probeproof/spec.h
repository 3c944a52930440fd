/* Requests. */
#ifndef PROBEPROOF_SPEC_H
#define PROBEPROOF_SPEC_H

#include "common.h"

PP_BEGIN_DECLS

/* A request in perf probe's grammar, such as "vfs_read file->f_pos count". */
struct pp_spec;

int pp_spec_parse(const char *text, struct pp_spec **out, struct pp_error *err);
void pp_spec_free(struct pp_spec *spec);

/* The parts of a spec, as they were typed. One that is absent is NULL. */
struct pp_spec_info {
	size_t struct_size;
	const char *group, *event;
	const char *point;
	size_t argument_count;
};

struct pp_argument_info {
	size_t struct_size;
	const char *name, *value, *cast; /* NAME=VALUE:CAST */
};

void pp_spec_describe(const struct pp_spec *spec, struct pp_spec_info *out);
/* False past the last. */
bool pp_spec_argument(const struct pp_spec *spec, size_t index, struct pp_argument_info *out);

PP_END_DECLS

#endif
