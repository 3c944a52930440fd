/* The types of dynamic event, and the files of tracefs that define them. */
#ifndef PP_RENDER_TRACEFS_EVENT_TYPE_H
#define PP_RENDER_TRACEFS_EVENT_TYPE_H

#include "resolve/resolve.h"

/* dynamic_events takes kprobes and uprobes too, but not every kernel has it. */
enum pp_events_file {
	PP_KPROBE_EVENTS,
	PP_UPROBE_EVENTS,
	PP_DYNAMIC_EVENTS,
	PP_EVENTS_FILE_COUNT,
};

enum pp_event_type pp_event_type_of(const struct pp_resolution *resolution);

enum pp_events_file pp_events_file_of(enum pp_event_type type);
const char *pp_events_file_name(enum pp_events_file file);

#endif
