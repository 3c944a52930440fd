#include "render/tracefs/event_type.h"

enum pp_event_type pp_event_type_of(const struct pp_resolution *resolution)
{
	if (resolution->hook != PP_HOOK_TRAP)
		return resolution->hook == PP_HOOK_FTRACE ? PP_EVENT_FPROBE : PP_EVENT_TPROBE;
	return resolution->kind == PP_KPROBE ? PP_EVENT_KPROBE : PP_EVENT_UPROBE;
}

const char *pp_event_type_name(enum pp_event_type type)
{
	static const char *const names[] = {
		[PP_EVENT_KPROBE] = "kprobe", [PP_EVENT_UPROBE] = "uprobe",
		[PP_EVENT_FPROBE] = "fprobe", [PP_EVENT_TPROBE] = "tprobe",
		[PP_EVENT_EPROBE] = "eprobe", [PP_EVENT_SYNTHETIC] = "synthetic",
		[PP_EVENT_USER] = "user",     [PP_EVENT_OTHER] = "other",
	};

	return names[type];
}

enum pp_events_file pp_events_file_of(enum pp_event_type type)
{
	if (type == PP_EVENT_KPROBE)
		return PP_KPROBE_EVENTS;
	return type == PP_EVENT_UPROBE ? PP_UPROBE_EVENTS : PP_DYNAMIC_EVENTS;
}

const char *pp_events_file_name(enum pp_events_file file)
{
	static const char *const names[] = {
		[PP_KPROBE_EVENTS] = "kprobe_events",
		[PP_UPROBE_EVENTS] = "uprobe_events",
		[PP_DYNAMIC_EVENTS] = "dynamic_events",
	};

	return names[file];
}
