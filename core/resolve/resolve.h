/* From a spec to named events, with a record of all that was left out. */
#ifndef PP_RESOLVE_H
#define PP_RESOLVE_H

#include "base/string_set.h"
#include "value/capture.h"

/* A kernel address, in a form that holds after a reboot. */
struct pp_anchor {
	const char *module; /* or NULL */
	const char *symbol;
	int64_t offset;
};

/* What a trace has in place of a probe's values. */
struct pp_traced {
	struct pp_capture capture;
	const struct pp_probe *entry; /* where its call began, if that was needed; or NULL */
	struct pp_pairing pairing;
	const struct pp_earlier_source *sources; /* a list */
};

/* For BPF values that need registers from the start of the call. */
struct pp_call {
	const struct pp_probe *entry; /* NULL if it takes no probe */
	struct pp_pairing pairing;
};

struct pp_probe {
	struct pp_site site;
	struct pp_anchor anchor;   /* in a kernel; a tracepoint's name stands as its symbol */
	uint64_t file_offset;	   /* uprobes */
	uint64_t semaphore_offset; /* in the file; 0 if none */
	struct pp_values values;
	struct pp_traced *traced; /* in the report's arena; NULL for other outputs */
	struct pp_call *call;	  /* the same; NULL unless a value has asked for it */
	uint64_t quirks;	  /* those that shaped the site or its values, a bit for each */
};

PP_VEC(pp_probes, struct pp_probe);

/* A line that saves a value for a site which lacks it. Its `traced` has only the call's start. */
struct pp_earlier_source {
	struct pp_probe probe;
	struct pp_read read;
	size_t target; /* the site's read that stands for it; the next stands for its line */
	const struct pp_earlier_source *next;
};

/* Probes with the same arguments, in address order. */
struct pp_event {
	const char *group, *name;
	struct pp_probes probes; /* a part of the resolution's */
};

PP_VEC(pp_events, struct pp_event);

struct pp_event_probe {
	const struct pp_event *event;
	const struct pp_probe *probe;
};

PP_VEC(pp_event_probes, struct pp_event_probe);

/* It borrows the image and the target, but not the spec. */
struct pp_resolution {
	struct pp_image *image;
	const struct pp_target *target;
	const char *spec; /* as typed */
	enum pp_probe_kind kind;
	enum pp_hook hook;	 /* of all its sites */
	bool is_return;		 /* the spec has %return; see pp_is_kernel_return */
	const char *path;	 /* of a uprobe's file, on the target */
	struct pp_probes probes; /* by event */
	struct pp_events events;
	struct pp_event_probes
		sites; /* every event's probes, as the public interface counts them */
	struct pp_report report;
	const struct pp_output *output;
	struct pp_type_graph *types; /* in the report's arena; made on first use */
};

/* Whether the kernel hooks the probe's function and runs it after the return, in the caller. */
static inline bool pp_is_kernel_return(const struct pp_resolution *resolution,
				       const struct pp_probe *probe)
{
	return resolution->is_return && !probe->site.returns.on_instruction;
}

/* What the result is for: a value that its output cannot render exactly is left out. */
struct pp_output {
	int (*check_value)(const struct pp_resolution *resolution, const struct pp_probe *probe,
			   const struct pp_value *value, struct pp_error *err);
	/* Optional. Appends how an accepted value is stored: an event's probes must agree on it. */
	void (*field_type)(const struct pp_resolution *resolution, const struct pp_probe *probe,
			   const struct pp_value *value, struct pp_text *out);
	/* A trace has this in place of those two. `expr` is made at the entry if `at_entry`. */
	int (*check_traced)(const struct pp_resolution *resolution, const struct pp_probe *probe,
			    const struct pp_expr *expr, bool at_entry, struct pp_error *err);
	bool takes_any_hook; /* else only PP_HOOK_TRAP */
	bool sets_instances; /* of a kretprobe; else it has the few that are the default */
};

struct pp_request {
	const struct pp_output *output;
	const char *target_path;
	const char *source_dir;
	size_t max_probes; /* 0 for no limit */
	bool no_inlines, no_earlier;
	bool saves_entry; /* BPF values may need a second probe, at the function's entry */
	bool strict;
	enum pp_returns returns;
	unsigned depth, max_bytes; /* of a trace's values */
	uint64_t no_quirks;	   /* those that are turned off, a bit for each */
	/* Choose the sites as if the spec had variables, to see what could be asked for there. */
	bool wants_variables;
	/* Event names in use, without groups. A clash is PP_EXISTS, unless `force` numbers it. */
	const struct pp_string_set *taken;
	bool force;
};

int pp_resolve_request(struct pp_image *image, const struct pp_target *target,
		       const struct pp_spec *spec, const struct pp_request *request,
		       struct pp_resolution **out, struct pp_error *err);

/* The graph that its values' types go into. */
int pp_resolution_types(struct pp_resolution *resolution, struct pp_type_graph **out,
			struct pp_error *err);

/* Fills in where the kernel is told to put the probe. */
int pp_place_probe(const struct pp_resolution *resolution, struct pp_probe *probe,
		   struct pp_error *err);

/* How the target's kallsyms can name a kernel object's link-time address. */
int pp_anchor_data(const struct pp_resolution *resolution, uint64_t address, struct pp_anchor *out,
		   struct pp_error *err);

#endif
