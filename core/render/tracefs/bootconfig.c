/* Kprobes as boot-time tracing reads them from a bootconfig file. */
#include "render/tracefs/definition.h"
#include "render/tracefs/event_type.h"

enum {
	BOOT_COMMAND_SIZE = 256 /* MAX_BUF_LEN in the kernel's trace_boot.c */
};

static int add_event(const struct pp_resolution *resolution, const struct pp_event *event,
		     struct pp_text *out, struct pp_error *err)
{
	/* perf writes the key "probe", which the kernel does not read. */
	pp_text_add(out, "ftrace.event.kprobes.%s.probes = ", event->name);
	PP_EACH(probe, &event->probes) {
		PP_AUTO_TEXT struct pp_text line = { 0 };

		if (pp_render_probe(resolution, probe, NULL, &line, err) ||
		    pp_text_check(&line, err))
			return -1;
		if (strpbrk(line.chars, "'\n"))
			return pp_fail(err, PP_UNSUPPORTED, "bootconfig cannot quote the ' in %s",
				       line.chars);
		if (strlen("p:kprobes/ %return") + strlen(event->name) + line.length >=
		    BOOT_COMMAND_SIZE)
			return pp_fail(err, PP_LIMIT,
				       "'%s' needs more than the %d characters that boot-time "
				       "tracing takes",
				       resolution->spec, BOOT_COMMAND_SIZE - 1);

		int place = (int)strcspn(line.chars, " ");

		pp_text_add(out, "%s'%.*s%s%s'", probe == event->probes.items ? "" : ", ", place,
			    line.chars, pp_is_kernel_return(resolution, probe) ? "%return" : "",
			    line.chars + place);
	}
	pp_text_add(out, "\n");
	return 0;
}

int pp_resolution_bootconfig(const struct pp_resolution *resolution, char **out,
			     struct pp_error *err)
{
	enum pp_event_type type = pp_event_type_of(resolution);
	PP_AUTO_TEXT struct pp_text text = { 0 };

	if (type != PP_EVENT_KPROBE)
		return pp_fail(err, PP_UNSUPPORTED, "bootconfig cannot define %ss",
			       pp_event_type_name(type));
	PP_EACH(event, &resolution->events)
		if (add_event(resolution, event, &text, err))
			return -1;
	if (pp_text_check(&text, err))
		return -1;
	*out = PP_TAKE(text.chars);
	return 0;
}
