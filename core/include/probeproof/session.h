/* Choosing the kernel and the files as the command does, and resolving many specs at once. */
#ifndef PROBEPROOF_SESSION_H
#define PROBEPROOF_SESSION_H

#include "resolve.h"

PP_BEGIN_DECLS

/* One target kernel, and the images that have been opened for it. */
struct pp_session;

enum pp_kernel_choice {
	/* The running one, if the file has its architecture and no option describes another. */
	PP_KERNEL_AUTO,
	/* The running one, whose tracefs must be usable. Each image must be one that it can run. */
	PP_KERNEL_RUNNING,
	PP_KERNEL_OTHER,
	PP_KERNEL_TRACED, /* as PP_KERNEL_RUNNING, but for a trace, which needs no tracefs */
};

/* The session copies them. */
struct pp_session_options {
	size_t struct_size;
	const struct pp_image_options *images;
	/* The kernel. Beside a program or a module, `vmlinux` only describes it. */
	const char *vmlinux, *kallsyms, *readme, *btf, *blacklist;
	const char *arch; /* needed with `kallsyms` alone; every ELF file must agree */
	/* Told of what is amiss but stops nothing. */
	void (*warn)(void *context, const struct pp_error *warning);
	void *warn_context;
	enum pp_kernel_choice kernel;
	uint32_t namespace_pid; /* programs are paths in this process's mount namespace */
	/* A program's name or path means the file that these processes run, in whatever root. */
	const uint32_t *pids;
	size_t pid_count;
};

/* It opens nothing yet. `options` may be NULL. */
int pp_session_new(const struct pp_session_options *options, struct pp_session **out,
		   struct pp_error *err);
void pp_session_free(struct pp_session *session);

/*
 * Opens a program or library; else a module, by name or, with a '/' or '.', by path; else, if both
 * are NULL, the kernel. Each is opened once, and belongs to the session. A program's name that
 * is no file is sought in the processes, then in PATH, and then among the libraries: "libc".
 */
int pp_session_image(struct pp_session *session, const char *program, const char *module,
		     struct pp_image **out, struct pp_error *err);
/* The kernel, as far as probes in that image depend on it. It belongs to the session. */
int pp_session_target(struct pp_session *session, const char *program, const char *module,
		      const struct pp_target **out, struct pp_error *err);

/*
 * Specs that are resolved together: one pass over each image's DWARF serves them all, and their
 * tracefs events get distinct names. It borrows the session.
 */
struct pp_batch;

enum {
	PP_TRACE_MAX_DEPTH = 32,
	PP_TRACE_MAX_BYTES = 32768,
};

/* The batch copies them. */
struct pp_batch_options {
	size_t struct_size;
	/* As for pp_session_image. A spec may name its own: MODULE:FUNC, or %MARKER@FILE. */
	const char *program, *module;
	const char *target_path; /* of the program on the target, if not the one that it has here */
	const char *source_dir;	 /* for lazy patterns */
	const char *const *no_quirks; /* names of quirks to turn off, ending in NULL */
	size_t max_probes;	      /* more sites are a refusal; 0 for no limit */
	enum pp_purpose purpose;
	bool no_inlines;
	bool strict; /* refuse instead of leaving anything out, or giving a caution */
	bool force;  /* number an event whose name is in use, instead of refusing */
	/* Choose the sites as if the spec had variables, for pp_list_variables. */
	bool for_listing;
	enum pp_returns returns;
	/* For a trace: how deep nested values go (4), and the bytes of a string or array (256). */
	unsigned depth, max_bytes;
	bool no_earlier; /* adds no probes for the earlier values of what has no location */
	/* For pp_resolution_header: a value may come from a second probe, at the function's entry.
	 */
	bool saves_entry;
};

int pp_batch_new(struct pp_session *session, struct pp_batch **out, struct pp_error *err);
void pp_batch_free(struct pp_batch *batch);
/* Only parses it. `options` may be NULL. */
int pp_batch_add(struct pp_batch *batch, const char *spec, const struct pp_batch_options *options,
		 struct pp_error *err);
/* Resolves the specs that have no resolution yet, in order, until one fails. */
int pp_batch_resolve(struct pp_batch *batch, struct pp_error *err);
/* NULL past the last spec that was resolved. It belongs to the batch. */
const struct pp_resolution *pp_batch_resolution(const struct pp_batch *batch, size_t index);
/*
 * Resolves the specs anew, with the names of the running kernel's events taken, and adds every
 * event or none. Signals wait while it writes, and one that would end the program makes it add
 * none. A dry run does all but write. The session must have PP_KERNEL_RUNNING.
 */
int pp_batch_install(struct pp_batch *batch, bool dry_run, struct pp_error *err);

PP_END_DECLS

#endif
