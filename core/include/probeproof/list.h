/*
 * What there is to probe: symbols, functions, lines and variables. Indexes count from 0, and past
 * the last they give NULL, false or 0. A filter is globs joined by '!', '&', '|' and parentheses.
 */
#ifndef PROBEPROOF_LIST_H
#define PROBEPROOF_LIST_H

#include "resolve.h"

PP_BEGIN_DECLS

struct pp_image_summary {
	size_t struct_size;
	enum pp_image_kind kind;
	const char *path;   /* absolute */
	const char *module; /* a module's name, else NULL */
};

void pp_image_describe(const struct pp_image *image, struct pp_image_summary *out);

struct pp_symbol_info {
	size_t struct_size;
	const char *name;
	uint64_t address, size;
};

/* The function, or else the data object, that holds a link-time address. */
int pp_image_find_symbol(struct pp_image *image, uint64_t address, struct pp_symbol_info *out,
			 struct pp_error *err);
/* How many symbols have exactly that name. */
int pp_image_count_symbols(struct pp_image *image, const char *name, size_t *out,
			   struct pp_error *err);
/* The C++ or Rust name, to be released with free(); NULL if `name` is not mangled. */
char *pp_demangle(const char *name, bool with_signature);

/* Sorted names, each spelt so that a spec takes it. It borrows the image. */
struct pp_function_list;

struct pp_function_options {
	size_t struct_size;
	const char *filter; /* of names as they are shown */
	const char *module; /* whose functions to take from a kallsyms; else the kernel's own */
	bool demangle;
	bool signatures;
};

int pp_list_functions(struct pp_image *image, const struct pp_function_options *options,
		      struct pp_function_list **out, struct pp_error *err);
const char *pp_function_list_at(const struct pp_function_list *list, size_t index);
void pp_function_list_free(struct pp_function_list *list);

/* The lines that take a probe; never none. It borrows the image. */
struct pp_line_list;

struct pp_line_list_info {
	size_t struct_size;
	const char *function;	      /* NULL if the range names a file */
	const char *file, *build_dir; /* for pp_source_open */
	int base; /* the function's declaring line, from which specs and the range count; or 0 */
	int first, last; /* of the range; `last` is INT_MAX if it is open */
};

/* `range` is FUNC[@FILE] or FILE, then [:LINE[+COUNT|-LAST]]. */
int pp_list_lines(struct pp_image *image, const char *range, struct pp_line_list **out,
		  struct pp_error *err);
/* Only the source shows some error returns. `source_dir` is as for pp_source_open. */
int pp_list_lines_with_source(struct pp_image *image, const char *range, const char *source_dir,
			      struct pp_line_list **out, struct pp_error *err);
void pp_line_list_describe(const struct pp_line_list *list, struct pp_line_list_info *out);
/* Rising numbers, from the file's start. */
int pp_line_list_at(const struct pp_line_list *list, size_t index);
void pp_line_list_free(struct pp_line_list *list);

/* The text of a file that debug information names. */
struct pp_source;

/*
 * A relative `path` counts from `build_dir`. With `source_dir`, leading components are dropped
 * until the file opens under it. Either may be NULL.
 */
int pp_source_open(const char *path, const char *build_dir, const char *source_dir,
		   struct pp_source **out, struct pp_error *err);
/* Reads no more than the first `most_lines` lines. */
int pp_source_open_start(const char *path, const char *build_dir, const char *source_dir,
			 uint64_t most_lines, struct pp_source **out, struct pp_error *err);
const char *pp_source_path(const struct pp_source *source);
/* From 1, without its end; NULL outside the file. */
const char *pp_source_line(const struct pp_source *source, int64_t line);
void pp_source_close(struct pp_source *source);

/* The variables at a site, by type and then by name. It borrows the resolution. */
struct pp_variable_list;

enum pp_variable_class {
	PP_VARIABLE_PARAMETER,
	PP_VARIABLE_LOCAL,
	PP_VARIABLE_GLOBAL, /* at the top level of the site's unit */
};

struct pp_variable_options {
	size_t struct_size;
	const char *filter;
	bool globals;
	bool ranges;
};

/* Offsets from the site's symbol; `end` is outside. */
struct pp_range {
	uint64_t start, end;
};

struct pp_variable_info {
	size_t struct_size;
	/* As a spec takes it. A struct or array stands for its first parts: "s.a". */
	const char *name;
	const char *type_name;
	enum pp_variable_class scope;
	/* PP_OK if it can be fetched for the resolution's purpose; else why not. */
	enum pp_reason reason;
	enum pp_hint hint;
	const char *message;
	const struct pp_range *ranges; /* where a local has a location, if that was asked for */
	size_t range_count;
};

/* An entry moves in unoptimised code when it has variables: see `for_listing` in session.h. */
int pp_list_variables(const struct pp_resolution *resolution, size_t site,
		      const struct pp_variable_options *options, struct pp_variable_list **out,
		      struct pp_error *err);
bool pp_variable_list_at(const struct pp_variable_list *list, size_t index,
			 struct pp_variable_info *out);
void pp_variable_list_free(struct pp_variable_list *list);

PP_END_DECLS

#endif
