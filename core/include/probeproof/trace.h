/*
 * Showing values from a running kernel or program. A plan says what to record where, and needs
 * neither the debug information nor the machine that it was made on. A trace runs a plan.
 */
#ifndef PROBEPROOF_TRACE_H
#define PROBEPROOF_TRACE_H

#include "session.h"

PP_BEGIN_DECLS

/* A value of a resolution for PP_FOR_TRACE, which pp_resolution_value does not give. */
struct pp_traced_value {
	size_t struct_size;
	const char *name;	/* its key in a hit */
	const char *type;	/* spelt as in C, or the cast; NULL if it is missing here */
	enum pp_reason missing; /* or PP_OK */
};

/* False past the last. */
bool pp_resolution_traced(const struct pp_resolution *resolution, size_t site, size_t value,
			  struct pp_traced_value *out);

/* It borrows nothing. */
struct pp_trace_plan;

/* Resolves the batch, whose specs must all be for PP_FOR_TRACE and for one kernel. */
int pp_trace_plan_new(struct pp_batch *batch, struct pp_trace_plan **out, struct pp_error *err);
/* One line of JSON, for pp_trace_plan_open. Release it with free(). */
int pp_trace_plan_json(const struct pp_trace_plan *plan, char **out, struct pp_error *err);
int pp_trace_plan_open(const char *path, struct pp_trace_plan **out, struct pp_error *err);
void pp_trace_plan_free(struct pp_trace_plan *plan);

/* New kinds are only ever appended. */
enum pp_datum_kind {
	PP_DATUM_MISSING, /* `text` is a reason's name, "fault" or "not-captured" */
	PP_DATUM_NULL,	  /* a string or smart pointer that is null, or an empty optional */
	/* In `number`. */
	PP_DATUM_SIGNED,
	PP_DATUM_UNSIGNED,
	PP_DATUM_HEX, /* unsigned, and best shown so */
	PP_DATUM_CHARACTER,
	PP_DATUM_NANOSECONDS,
	PP_DATUM_BOOL,
	PP_DATUM_ADDRESS,
	PP_DATUM_FLOAT, /* in `real`; `size` tells a float from a double */
	/* `size` bytes at `text`, with no NUL after them. */
	PP_DATUM_NAME,	 /* of an enumerator, an error or a function; `number` has its value */
	PP_DATUM_DIGITS, /* a decimal number past 64 bits */
	PP_DATUM_STRING,
	PP_DATUM_BYTES,
	/* `size` members. */
	PP_DATUM_RECORD,
	PP_DATUM_ARRAY,
	/* It has no value here. Its one member is what it held when this call passed line `number`.
	 */
	PP_DATUM_EARLIER,
};

/* A value, or a part of one. */
struct pp_datum {
	enum pp_datum_kind kind;
	bool is_cut;	  /* a limit has shortened it */
	const char *name; /* NULL for an element */
	uint64_t number;
	double real;
	size_t size;
	const char *text;
	const struct pp_datum *members;
};

struct pp_frame {
	const char *function, *file; /* each NULL if unknown */
	const char *object;	     /* the program, library or module; NULL for the kernel */
	uint64_t address; /* in a file that could be read, at link time; else, and in the kernel, at
			     run time */
	int line;
	bool inlined; /* into the next frame */
};

/*
 * It may grow at its end. What it points to lasts until the callback returns; in a tally, until the
 * trace is closed.
 */
struct pp_hit {
	const char *event;
	const char *label; /* its place, for people: "vfs_read", "order.cc:42" */
	const char *file;  /* NULL if no line table tells */
	int line;
	size_t spec; /* its index in the batch */
	/* 0 for a single hit. In a tally, how many had these values; `time` to `comm` are unset. */
	uint64_t count;
	uint64_t time; /* in nanoseconds, as CLOCK_MONOTONIC counts */
	/* As the tracing process sees them; 0 for what is outside its PID namespace. */
	uint32_t pid, tid;
	int cpu;
	const char *comm;
	const struct pp_datum *values;
	size_t value_count;
	/* From the probed function outwards. */
	const struct pp_frame *frames;
	size_t frame_count;
	const char *stack_end; /* why no further frame follows; NULL without a stack */
};

/* The hit as one line of JSON, without its end. Release it with free(). */
int pp_hit_json(const struct pp_hit *hit, char **out, struct pp_error *err);

/* File descriptors hold its probes, so they go when it is closed or the process ends. */
struct pp_trace;

/* With neither `pids` nor `children`, everything is traced but the calling process. */
struct pp_trace_options {
	size_t struct_size;
	const uint32_t *pids; /* processes, with all their threads */
	size_t pid_count;
	uint64_t count; /* takes no more hits than this; 0 for no limit */
	uint64_t rate;	/* records a second for each spec; 0 for no limit */
	/*
	 * A tally of this value's powers of two. Each of its hits has the values "low" and "high",
	 * which both belong to it.
	 */
	const char *histogram;
	const struct pp_image_options *images; /* for the files that name frames and functions */
	const char *vmlinux; /* for the lines of kernel frames; NULL seeks an installed one */
	/* The programs that the caller starts from now on, and their descendants. */
	bool children;
	bool no_time; /* a hit's `time` may be 0, which spares the traced thread the clock */
	bool stack;
	bool tally; /* counts hits by their values, and gives them only after pp_trace_stop */
};

struct pp_trace_info {
	size_t struct_size;
	uint64_t hits;	     /* given to the callback, or counted in what was */
	uint64_t lost;	     /* a buffer or table was full */
	uint64_t throttled;  /* past `rate` */
	uint64_t unreadable; /* their condition could not be read */
	/* After pp_trace_stop: hits of any process that ran no program. Linux 6.7 and later tell.
	 */
	uint64_t missed;
	uint64_t unfollowed; /* children past the most that can be followed at once */
	/* Becomes readable when hits wait. Reading in batches costs the traced threads less. */
	int fd;
	bool is_complete; /* `count` is reached */
	bool is_filling;  /* so many hits wait that none should wait longer */
};

/*
 * Checks that the plan is for this kernel and these files, and attaches it. It borrows the plan.
 * Each site may take two descriptors, and before Linux 5.11 the maps count against RLIMIT_MEMLOCK.
 */
int pp_trace_start(const struct pp_trace_plan *plan, const struct pp_trace_options *options,
		   struct pp_trace **out, struct pp_error *err);
/* Calls `take` for the waiting hits, until it returns false. It does not wait for more. */
int pp_trace_read(struct pp_trace *trace, bool (*take)(void *context, const struct pp_hit *hit),
		  void *context, struct pp_error *err);
/* Takes no further hits. Those that wait can still be read; a tally's come most frequent first. */
void pp_trace_stop(struct pp_trace *trace);
void pp_trace_describe(const struct pp_trace *trace, struct pp_trace_info *out);
void pp_trace_close(struct pp_trace *trace);

PP_END_DECLS

#endif
