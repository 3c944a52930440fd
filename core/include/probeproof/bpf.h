/* Values for BPF programs: as instructions, as a C header, or through our own loader. */
#ifndef PROBEPROOF_BPF_H
#define PROBEPROOF_BPF_H

#include "expr.h"
#include "session.h"
#include "type.h"

PP_BEGIN_DECLS

/* Instructions for one site, which use nothing that the verifier of Linux 5.10 lacks. */
struct pp_bpf_code;

enum pp_bpf_form {
	/* Goes before `int program(void *ctx, int err, long a, long b, long c)`. */
	PP_BPF_ARGUMENTS,
	/*
	 * For any number of values. It starts and ends with the context in r1 and in r2 a pointer
	 * to a struct pp_bpf_slot for each of the site's values, which it fills. It may change any
	 * other register, and the top 128 bytes of the stack. For many values use a map or a ring
	 * buffer: the verifier follows each mix of failures into the stack apart.
	 */
	PP_BPF_RECORD,
	/* A whole program for the site's address: see pp_bpf_code_relocation. */
	PP_BPF_SAVE_ENTRY,
};

struct pp_bpf_slot {
	uint64_t value; /* as pp_resolution_expr describes it; 0 after a failure */
	int64_t error;	/* 0, or a negative errno */
};

/* The code borrows the resolution. */
int pp_resolution_code(const struct pp_resolution *resolution, size_t site, enum pp_bpf_form form,
		       struct pp_bpf_code **out, struct pp_error *err);
/* *count times the kernel's struct bpf_insn, in the target's byte order. */
const void *pp_bpf_code_instructions(const struct pp_bpf_code *code, size_t *count);
/*
 * The 64-bit immediate load at *instruction is to get the anchor's address. If the anchor has no
 * symbol, it is to get a hash map with 8-byte keys and values instead, which the PP_BPF_SAVE_ENTRY
 * program fills from a probe at the function's entry. False past the last.
 */
bool pp_bpf_code_relocation(const struct pp_bpf_code *code, size_t index, size_t *instruction,
			    struct pp_anchor_info *anchor);
void pp_bpf_code_free(struct pp_bpf_code *code);

/* A C header with a struct and a fetch function for all the values. Release it with free(). */
int pp_resolution_header(const struct pp_resolution *resolution, char **out, struct pp_error *err);
/* A value's name in that struct, given a site that has all the values. Release it with free(). */
int pp_resolution_header_member(const struct pp_resolution *resolution, size_t site, size_t value,
				char **out, struct pp_error *err);

/* A compiled BPF object whose section names may hold specs: "exec=/bin/sh;name=FUNC ARGS". */
struct pp_bpf_object;

struct pp_bpf_compile_options {
	size_t struct_size;
	const struct pp_arch *arch; /* else that of `kbuild_dir`, else this machine's */
	const char *kbuild_dir;	    /* a kernel's headers */
	const char *clang;	    /* else it is sought in PATH */
	const char *const *words;   /* more arguments for it, ending in NULL */
};

/* Whether the file can be read, and starts as an object does. */
bool pp_bpf_is_object(const char *path);
int pp_bpf_object_open(const char *path, struct pp_bpf_object **out, struct pp_error *err);
/* *log gets what clang said, or NULL, also after a failure. Release it with free(). */
int pp_bpf_object_compile(const char *source, const struct pp_bpf_compile_options *options,
			  struct pp_bpf_object **out, char **log, struct pp_error *err);
/* Why the structs in a compiled object may differ from the kernel's; or NULL. */
const char *pp_bpf_object_note(const struct pp_bpf_object *object);
const void *pp_bpf_object_bytes(const struct pp_bpf_object *object, size_t *size);
void pp_bpf_object_close(struct pp_bpf_object *object);

/* Where an object's programs go, with which prologues and types. It borrows nothing. */
struct pp_bpf_plan;

/*
 * Adds each section's spec to `batch`, which must be empty, and resolves it; the batch then tells
 * what was left out. The options' program and module stand in for those of the same name.
 */
int pp_bpf_plan_resolve(const struct pp_bpf_object *object, struct pp_batch *batch,
			const struct pp_batch_options *options, struct pp_bpf_plan **out,
			struct pp_error *err);
/* One line of JSON, for pp_bpf_plan_open. Release it with free(). */
int pp_bpf_plan_json(const struct pp_bpf_plan *plan, char **out, struct pp_error *err);
int pp_bpf_plan_open(const char *path, struct pp_bpf_plan **out, struct pp_error *err);
void pp_bpf_plan_free(struct pp_bpf_plan *plan);

struct pp_planned_value {
	size_t struct_size;
	const char *name;
	const struct pp_type *type; /* whole, but for what pointers lead to */
};

/* The arguments of a section's programs. False past the last; a plan of release 0.1 names none. */
bool pp_bpf_plan_value(const struct pp_bpf_plan *plan, const char *section, size_t index,
		       struct pp_planned_value *out);

/*
 * Programs in the running kernel. File descriptors hold them, one for each site, so they go when
 * the run is closed or the process ends. libbpf has one set of section handlers for the process:
 * no two threads may start a run at once.
 */
struct pp_bpf_run;

/* A line that a program wrote with bpf_trace_printk. */
struct pp_bpf_line {
	size_t struct_size;
	const char *text;
	uint64_t time; /* in nanoseconds since boot */
	uint32_t thread;
	int cpu;
};

struct pp_bpf_run_info {
	size_t struct_size;
	/* A program whose lines show only in trace_pipe, since it runs in a perf event; or NULL. */
	const char *unheard;
	/* After pp_bpf_run_stop and a last read: how many lines came too fast. */
	uint64_t lost_lines;
	int fd; /* becomes readable when lines pile up; -1 if no program prints */
	/* After pp_bpf_run_stop: the kprobe hits that ran no program. Linux 6.7 and later tell. */
	uint64_t missed_hits;
};

/* Whether this build has libbpf, which pp_bpf_run_start needs. */
int pp_bpf_check_loader(struct pp_error *err);
/*
 * Checks that the plan is for this object, kernel and these files, then loads and attaches every
 * program. It borrows the plan. *log gets the verifier's refusal, or NULL; release it with free().
 */
int pp_bpf_run_start(const struct pp_bpf_object *object, const struct pp_bpf_plan *plan,
		     struct pp_bpf_run **out, char **log, struct pp_error *err);
void pp_bpf_run_describe(const struct pp_bpf_run *run, struct pp_bpf_run_info *out);
/* Calls `take` for each waiting line, in the order of their times. It does not wait. */
int pp_bpf_run_read(struct pp_bpf_run *run,
		    void (*take)(void *context, const struct pp_bpf_line *line), void *context,
		    struct pp_error *err);
/* Takes no further lines. */
void pp_bpf_run_stop(struct pp_bpf_run *run);
void pp_bpf_run_close(struct pp_bpf_run *run);

PP_END_DECLS

#endif
