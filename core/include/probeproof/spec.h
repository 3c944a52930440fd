/* Requests. */
#ifndef PROBEPROOF_SPEC_H
#define PROBEPROOF_SPEC_H

#include "common.h"

PP_BEGIN_DECLS

/* A request in perf probe's grammar, such as "vfs_read file->f_pos count". */
struct pp_spec;

int pp_spec_parse(const char *text, struct pp_spec **out, struct pp_error *err);
void pp_spec_free(struct pp_spec *spec);

PP_END_DECLS

#endif
