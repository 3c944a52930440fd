/* From a spec to its sites and values. */
#ifndef PROBEPROOF_RESOLVE_H
#define PROBEPROOF_RESOLVE_H

#include "spec.h"
#include "target.h"

PP_BEGIN_DECLS

/* A spec's sites and values in one image. It borrows the image and the target, but not the spec. */
struct pp_resolution;

/* A value that cannot be fetched exactly for this purpose is left out. */
enum pp_purpose {
	PP_FOR_TRACEFS,
	PP_FOR_BPF,
	PP_FOR_TRACE, /* only in a batch: see trace.h */
};

/* What a %return probe is put on. */
enum pp_returns {
	/*
	 * The return instructions, if unwinding or a stack switch could meet the kernel's return
	 * probe; otherwise that probe.
	 */
	PP_RETURNS_AUTO,
	PP_RETURNS_KERNEL, /* the entry, where the kernel replaces the return address */
	PP_RETURNS_INSTRUCTIONS,
};

/* Zero is the default of each member. */
struct pp_resolve_options {
	enum pp_purpose purpose;
	const char *target_path; /* of a uprobe's file on the target, if not the image's own */
	const char *source_dir;	 /* for lazy patterns */
	size_t max_probes;	 /* more sites are a refusal; 0 for no limit */
	bool no_inlines;
	bool strict; /* refuse instead of leaving anything out, or giving a caution */
};

/* `options` may be NULL. */
int pp_resolve(struct pp_image *image, const struct pp_target *target, const struct pp_spec *spec,
	       const struct pp_resolve_options *options, struct pp_resolution **out,
	       struct pp_error *err);
void pp_resolution_free(struct pp_resolution *resolution);

/* The kinds of dynamic event. A resolution has one of the first four. */
enum pp_event_type {
	PP_EVENT_KPROBE,
	PP_EVENT_UPROBE,
	PP_EVENT_FPROBE,
	PP_EVENT_TPROBE,
	PP_EVENT_EPROBE,
	PP_EVENT_SYNTHETIC,
	PP_EVENT_USER,
	PP_EVENT_OTHER, /* of a later kernel */
};

/* As in JSON: "kprobe". */
const char *pp_event_type_name(enum pp_event_type type);

struct pp_resolution_info {
	size_t struct_size;
	const char *spec;
	struct pp_image *image;
	const struct pp_arch *kernel; /* the target's, which may be wider than a program's */
	enum pp_event_type type;
	const char *path; /* of a uprobe's file, on the target; else NULL */
	size_t site_count;
	bool is_return; /* the spec has %return, however its sites see that */
};

void pp_resolution_describe(const struct pp_resolution *resolution, struct pp_resolution_info *out);

/* The sites of one event follow each other, in address order. */
struct pp_site_info {
	const char *group, *event;
	const char *function; /* the source name, or NULL */
	bool inlined;
	bool is_return;	  /* attach it as a return probe; false on a return instruction */
	uint64_t address; /* at link time */
	/* A kprobe is `offset` bytes from `symbol`. A uprobe has none, and counts from its file's
	 * start. */
	const char *module, *symbol;
	uint64_t offset;
	uint64_t semaphore_offset; /* of a marker's, in the file; or 0 */
};

/* Where a site is in the symbols and the source. */
struct pp_site_source {
	size_t struct_size;
	const char *symbol; /* the one that holds the address, or NULL */
	uint64_t symbol_offset;
	const char *file; /* NULL if no line table tells */
	int line;
};

struct pp_value_info {
	const char *name;  /* of its field in the event */
	const char *text;  /* what was asked for */
	unsigned size;	   /* in bytes, of the number or of one element */
	unsigned elements; /* of an array cast, else 0 */
	bool is_signed;
	bool is_string;
};

/* Something that was asked for and is not in the result. */
struct pp_omission {
	const char *value; /* the argument; NULL when the whole site is left out */
	uint64_t address;
	enum pp_reason reason;
	const char *message;
	enum pp_hint hint;
};

/* In what way a probe may be off. New codes are only ever appended. */
enum pp_caution_code {
	PP_CAUTION_INEXACT_COUNT,   /* it may fire more or less often than the source runs */
	PP_CAUTION_UNCHECKED,	    /* a check could not be made */
	PP_CAUTION_MAY_LOSE_HITS,   /* the kernel bounds pending returns */
	PP_CAUTION_REPLACES_RETURN, /* unwinding or a stack switch could meet its return address */
};

/* Such as "inexact-count". */
const char *pp_caution_name(enum pp_caution_code code);

struct pp_caution {
	size_t struct_size;
	enum pp_caution_code code;
	uint64_t address; /* of the site */
	const char *message;
};

/* Indexes count from 0. Past the last, these give false or NULL. */
bool pp_resolution_site(const struct pp_resolution *resolution, size_t site,
			struct pp_site_info *out);
bool pp_resolution_source(const struct pp_resolution *resolution, size_t site,
			  struct pp_site_source *out);
/* The names of the quirks that shaped the site or its values: see quirks.h. */
const char *pp_resolution_quirk(const struct pp_resolution *resolution, size_t site, size_t index);
bool pp_resolution_value(const struct pp_resolution *resolution, size_t site, size_t value,
			 struct pp_value_info *out);
const struct pp_omission *pp_resolution_omission(const struct pp_resolution *resolution,
						 size_t index);
bool pp_resolution_caution(const struct pp_resolution *resolution, size_t index,
			   struct pp_caution *out);
/* What else a person should be told. */
const char *pp_resolution_note(const struct pp_resolution *resolution, size_t index);

/*
 * A line without its end: for kprobe_events or uprobe_events if it starts with 'p' or 'r', else for
 * dynamic_events. Release it with free().
 */
int pp_resolution_definition(const struct pp_resolution *resolution, size_t site, char **out,
			     struct pp_error *err);

/* Every event as a line of a bootconfig file, for boot-time tracing. Release it with free(). */
int pp_resolution_bootconfig(const struct pp_resolution *resolution, char **out,
			     struct pp_error *err);

/*
 * Instructions to put before `int program(void *ctx, int err, long a, long b, long c)`: `count`
 * times the kernel's struct bpf_insn, in the target's byte order. Release them with free().
 * It refuses code that needs a relocation; pp_resolution_code in bpf.h does not.
 */
int pp_resolution_prologue(const struct pp_resolution *resolution, size_t site, void **out,
			   size_t *count, struct pp_error *err);

PP_END_DECLS

#endif
