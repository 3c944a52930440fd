/* The addresses that a point stands for. */
#ifndef PP_SITE_H
#define PP_SITE_H

#include "code/moment.h"
#include "dwarf/dwarf.h"
#include "image/image.h"
#include "kernel/target.h"
#include "spec/spec.h"

/* How the kernel comes to run a probe. Only a trap shows it the registers. */
enum pp_hook {
	PP_HOOK_TRAP,	    /* a kprobe or a uprobe */
	PP_HOOK_FTRACE,	    /* an fprobe, at a function's entry or return */
	PP_HOOK_TRACEPOINT, /* the site is the function that calls the tracepoint's probes */
};

/* How a site sees its function's return. All zero for other sites. */
struct pp_return_site {
	/* An ordinary probe on a return instruction; else the kernel's return probe. */
	bool on_instruction;
	uint64_t entry;	    /* where a probe sees the call begin */
	int64_t stack_left; /* how much of the frame that instruction has yet to free */
	/* The compiler may have dropped the result, unless the code shows it in these registers. */
	bool is_internal;
	uint64_t shown_results;
};

/* A place where the kernel stops, and the moment of the source program that it stands for. */
/* A glob has hundreds of thousands, so the members are ordered to leave no holes. */
struct pp_site {
	enum pp_hook hook;
	/* It is on a branch, and its line runs only where that goes this way. */
	enum pp_way {
		PP_ANY_WAY,
		PP_TAKEN,
		PP_NOT_TAKEN,
	} way;
	uint64_t address;
	struct pp_symbol symbol; /* the one that holds the address; its name is NULL if none does */
	const char *function;	 /* the source name of the function probed, or NULL */
	bool inlined;
	bool has_dwarf;
	bool has_prototype; /* DWARF does not describe this code, but `instance` has its signature
			     */
	bool is_alias;	    /* it was asked for by a symbol that the code's DIE does not name */
	int line;
	const char *file; /* known already for a line; else see pp_site_line */
	struct pp_instance
		instance; /* the one that was asked for; any one, with PP_DOUBT_INSTANCE */
	struct pp_usdt_note marker; /* its name is NULL for other sites */
	struct pp_moment moment;
	/* For an inlined call with no recorded entry: where a path may come in past it; else 0. */
	uint64_t side_entry;
	struct pp_return_site returns;
	/* The quirks that chose the place or the moment, and those that are off; a bit for each. */
	uint64_t quirks, no_quirks;
	const char *source_dir; /* the query's */
};

PP_VEC(pp_sites, struct pp_site);

PP_VEC(pp_omissions, struct pp_omission);
PP_VEC(pp_cautions, struct pp_caution);

/* What the user should be told beside the result. */
struct pp_report {
	struct pp_omissions omissions;
	struct pp_cautions cautions;
	struct pp_strings notes;
	struct pp_arena arena;
};

int pp_report_omit(struct pp_report *report, const char *value, uint64_t address,
		   const struct pp_error *why, struct pp_error *err);
/* `address` is the site's final one: a caution for an address that takes no probe is dropped. */
int pp_report_caution(struct pp_report *report, enum pp_caution_code code, uint64_t address,
		      struct pp_error *err, const char *format, ...) PP_PRINTF(5, 6);
bool pp_is_count_cautioned(const struct pp_report *report, uint64_t address);
int pp_report_note(struct pp_report *report, struct pp_error *err, const char *format, ...)
	PP_PRINTF(3, 4);
void pp_report_fini(struct pp_report *report);

struct pp_site_query {
	struct pp_image *image;
	const struct pp_target *target;
	const struct pp_point *point;
	const char *source_dir;
	enum pp_hook hook;
	bool has_raw_tracepoints; /* the output needs no t: event */
	bool may_use_ftrace;	  /* a query with PP_HOOK_FTRACE could follow */
	bool tests_branches;	  /* the output can tell which way one goes */
	bool no_inlines;
	uint64_t no_quirks; /* those that are turned off, a bit for each */
	enum pp_returns returns;
	bool wants_values, wants_result;
	/* Each function takes its return instructions if they see all its returns. */
	bool prefers_return_instructions;
	bool sets_instances;  /* the output can ask for enough instances of a kretprobe */
	bool wants_variables; /* an entry in unoptimised code then moves past the spills */
};

/*
 * Gives the sites that can be probed, in address order, and reports the others. It fails if there
 * are none. `out` starts empty. Strings are borrowed from the image and the report.
 */
int pp_find_sites(const struct pp_site_query *query, struct pp_sites *out, struct pp_report *report,
		  struct pp_error *err);

/* Where the call began that is at `site`: a place that it passes once, with nothing yet changed. */
int pp_find_start_of_call(const struct pp_site_query *query, const struct pp_site *site,
			  struct pp_site *out, struct pp_error *err);

/* The source position of a site; false if DWARF has none. */
bool pp_site_line(struct pp_site *site, const char **file, int *line);

enum {
	PP_SITE_NAME_SIZE = 256
};

/* "SYMBOL+OFFSET", for messages. Returns `buffer`. */
const char *pp_site_name(const struct pp_site *site, char buffer[PP_SITE_NAME_SIZE]);

PP_VEC(pp_line_numbers, int);

/* The lines that pp_find_sites takes, for -L. Numbers count from the file's start. */
struct pp_probeable_lines {
	const char *file, *build_dir;
	int function_line;	      /* the declaration's; 0 when a file was asked for */
	struct pp_line_numbers lines; /* sorted; the caller frees it */
};

int pp_find_probeable_lines(struct pp_image *image, const struct pp_line_range *range,
			    const char *source_dir, struct pp_probeable_lines *out,
			    struct pp_error *err);

#endif
