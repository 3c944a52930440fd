/* The running kernel's dynamic events, whoever made them. pp_batch_install adds ours. */
#ifndef PROBEPROOF_EVENTS_H
#define PROBEPROOF_EVENTS_H

#include "session.h"

PP_BEGIN_DECLS

/* Lines of kprobe_events, uprobe_events and dynamic_events. Those of one event are together. */
struct pp_event_list;

struct pp_listed_probe {
	size_t struct_size;
	const char *group, *event;
	const char *definition; /* as the kernel shows it */
	enum pp_event_type type;
	bool is_return;
	bool starts_event;
	const char *path;	      /* a uprobe's file, or NULL */
	const char *module;	      /* or NULL */
	const char *source;	      /* the tracepoint or event that it is attached to, or NULL */
	const char *const *arguments; /* their names */
	size_t argument_count;
	/* As far as the kernel tells, until pp_event_list_locate finds more. */
	const char *function; /* or NULL, and `offset` is then an address or a file offset */
	uint64_t offset;      /* 0 at the entry, or if a line says where */
	const char *file;     /* or NULL */
	int line;
	int relative_line;  /* from the function's declaration; 0 at its entry */
	bool file_is_newer; /* `path` has been replaced, and the probe is still in the old file */
};

/* Those whose EVENT or GROUP:EVENT the filter picks (see list.h); all for NULL. */
int pp_list_events(const char *filter, struct pp_event_list **out, struct pp_error *err);
/* False past the last. */
bool pp_event_list_at(const struct pp_event_list *list, size_t index, struct pp_listed_probe *out);
void pp_event_list_free(struct pp_event_list *list);

/*
 * Finds the probes' functions and lines, where their files can be had. The session's `vmlinux`, and
 * `module` if it is a path, must be what is running.
 */
int pp_event_list_locate(struct pp_event_list *list, struct pp_session *session, const char *module,
			 struct pp_error *err);
/*
 * Removes the events, or none if one is enabled. It first puts the list in the order of removal. An
 * event that perf holds shows only when its turn comes, so *removed counts the probes that are
 * gone, also after a failure.
 */
int pp_event_list_delete(struct pp_event_list *list, bool dry_run, size_t *removed,
			 struct pp_error *err);

PP_END_DECLS

#endif
