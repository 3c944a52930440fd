/* What adding, listing and deleting share. */
#ifndef PP_CLI_PROBE_LIVE_EVENTS_H
#define PP_CLI_PROBE_LIVE_EVENTS_H

#include <stdio.h>

#include "live/tracefs/tracefs.h"
#include "spec/filter.h"

/* Finds tracefs, and the probes whose EVENT or GROUP:EVENT the filter picks; all for NULL. */
int pp_cli_find_events(const struct pp_filter *filter, struct pp_arena *arena,
		       struct pp_tracefs *tracefs, struct pp_defined_probes *out,
		       struct pp_error *err);
bool pp_cli_starts_event(const struct pp_defined_probes *probes,
			 const struct pp_defined_probe *probe);
/* "  GROUP:EVENT          (on WHERE)" */
void pp_cli_print_event(FILE *stream, const char *group, const char *event, const char *where);

#endif
