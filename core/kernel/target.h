/* What differs by kernel. */
#ifndef PP_KERNEL_TARGET_H
#define PP_KERNEL_TARGET_H

#include "base/arena.h"
#include "image/image.h"

struct btf;

/* What the tracefs README offers. */
struct pp_features {
	bool hex_types;
	bool return_offset; /* a return probe at SYMBOL+OFFSET */
	bool semaphores;
	bool arrays;
	bool symbol_type;
	bool symbol_string_type;
	bool char_type;
	bool numbered_arguments; /* $argN */
	bool return_arguments;	 /* $argN in a return probe */
	bool user_memory;	 /* +uN(...) and ustring */
	bool multi_probe;
	bool immediates;
	bool comm;
	bool current_task; /* $current */
	bool per_cpu;	   /* this_cpu_ptr() and this_cpu_read() */
	bool name_types;   /* :%pd and :%pD */
	bool btf_names;	   /* an unnamed $argN takes its parameter's name */
	bool long_fetches; /* of 255 characters, but only 8 levels */
	bool file_offsets; /* @+OFFSET is known to count its offset once */
	/* Uprobes know APX and the 10-byte NOP, and no longer turn the 5-byte one into a call. */
	bool recent_uprobes;
	bool recent_kprobes;	/* more architectures refuse exception-table sites */
	bool fprobe_events;	/* f: in dynamic_events */
	bool tracepoint_events; /* t: in dynamic_events */
	bool only_fprobes;	/* it has f: but no kprobe events */
	bool group_hyphens;	/* recent enough to accept '-' in a group name */
};

/* The addresses are those of one boot, or zero if they were hidden. */
struct pp_blacklist_range {
	uint64_t start, end;
	const char *symbol;
	const char *module; /* or NULL */
};

PP_VEC(pp_blacklist, struct pp_blacklist_range);

struct pp_module_btf {
	const char *module;
	struct btf *btf; /* extends the kernel's */
};

PP_VEC(pp_module_btfs, struct pp_module_btf);

struct pp_target {
	const struct pp_arch *arch; /* the kernel's, whose words may be wider than a program's */
	struct pp_features features;
	bool has_readme; /* else the features are assumed */
	struct pp_lazy_kallsyms *kallsyms;
	struct pp_blacklist blacklist;
	bool has_blacklist;	     /* though it may be empty */
	struct pp_strings traceable; /* the functions that ftrace knows, sorted; empty if unknown */
	struct pp_addresses ftrace_sites; /* their call sites in this boot, if known */
	struct btf *btf;		  /* or NULL */
	struct pp_module_btfs module_btfs;
	struct pp_arena arena;
};

/*
 * Reads this kallsyms on first use, since /proc/kallsyms takes longer to read than most requests
 * take. Borrows `path`. If it cannot be read, the target has no kallsyms.
 */
void pp_target_defer_kallsyms(struct pp_target *target, const char *path);
/* Then the /proc/modules beside it, which is far shorter. Borrows `path`. */
void pp_target_defer_modules(struct pp_target *target, const char *path);
/* Whether the target has a kallsyms that, even unread, is known to lack the module's symbols. */
bool pp_target_lacks_module(const struct pp_target *target, const char *module);
/* Borrowed; NULL if the target has none. */
int pp_target_kallsyms(const struct pp_target *target, struct pp_image **out, struct pp_error *err);

/* Reads tracefs' available_filter_functions, or available_filter_functions_addrs. */
int pp_target_load_traceable(struct pp_target *target, const char *path, struct pp_error *err);
/* True also when the target has no list. */
bool pp_target_may_trace(const struct pp_target *target, const char *function);

#endif
