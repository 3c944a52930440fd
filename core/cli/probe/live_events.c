#include "cli/probe/live_events.h"

#include "cli/print.h"

enum {
	NAME_COLUMN = 20
};

int pp_cli_find_events(const struct pp_filter *filter, struct pp_arena *arena,
		       struct pp_tracefs *tracefs, struct pp_defined_probes *out,
		       struct pp_error *err)
{
	PP_AUTO_VEC struct pp_defined_probes all = { 0 };

	if (pp_tracefs_find(tracefs, err) || pp_tracefs_list(tracefs, arena, &all, err))
		return -1;
	PP_EACH(probe, &all) {
		const char *full_name = pp_arena_printf(arena, "%s:%s", probe->group, probe->event);

		if (!full_name)
			return pp_fail_no_memory(err);
		if ((!filter || pp_filter_matches_either(filter, probe->event, full_name)) &&
		    pp_vec_push(out, *probe, err))
			return -1;
	}
	return 0;
}

bool pp_cli_starts_event(const struct pp_defined_probes *probes,
			 const struct pp_defined_probe *probe)
{
	return probe == probes->items || !pp_same_event(probe - 1, probe);
}

void pp_cli_print_event(FILE *stream, const char *group, const char *event, const char *where)
{
	int width = NAME_COLUMN - (int)strlen(group) - 1;

	pp_cli_line(stream, "  %s:%-*s (on %s)", group, width > 0 ? width : 0, event, where);
}
