/* Finding things in an image's DWARF. Results have a fixed order, and live as long as the image. */
#ifndef PP_DWARF_H
#define PP_DWARF_H

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "base/reader.h"
#include "base/vec.h"
#include "base/work.h"

struct pp_dwarf;

PP_VEC(pp_dies, Dwarf_Die);

/* A function's code: an out-of-line instance or clone, or an inlined instance. */
struct pp_instance {
	Dwarf_Die die;
	Dwarf_Die
		function; /* the out-of-line function that holds it; `die` itself if not inlined */
};

PP_VEC(pp_instances, struct pp_instance);

/*
 * Borrows `handle`, which has its relocations applied and its dwz file set. `mapping` is its file's
 * read-only mapping, or empty. It borrows `work` too.
 */
int pp_dwarf_new(Dwarf *handle, struct pp_bytes mapping, const struct pp_work *work,
		 struct pp_dwarf **out, struct pp_error *err);

/* A .debug_info of which only the headers and the units that may have one function are in memory.
 */
struct pp_partial_info {
	char *pattern;		   /* of that function */
	struct pp_addresses roots; /* the offsets of those units' first DIEs; normalized */
	int (*complete)(void *context, struct pp_error *err); /* brings in the rest */
	void *context;
};

/* Call it before any search. It borrows `partial`. */
void pp_dwarf_set_partial(struct pp_dwarf *dwarf, const struct pp_partial_info *partial);

void pp_dwarf_free(struct pp_dwarf *dwarf);
/* Not for finding DIEs: some units may not be in memory. */
Dwarf *pp_dwarf_handle(const struct pp_dwarf *dwarf);

/* A hint that these patterns will be looked up, so that one pass can answer them all. */
int pp_dwarf_prefetch(struct pp_dwarf *dwarf, const struct pp_strings *patterns,
		      struct pp_error *err);

/*
 * Appends the instances, with addresses, of each function whose plain, qualified, linkage or
 * demangled name `pattern` picks (pp_name_matches). The linker may have discarded their code.
 */
int pp_dwarf_find_instances(struct pp_dwarf *dwarf, const char *pattern, struct pp_instances *out,
			    struct pp_error *err);
/* The same, but faster if all are in the unit that has code at `address`; 0 for no such guess. */
int pp_dwarf_find_instances_near(struct pp_dwarf *dwarf, const char *pattern, uint64_t address,
				 struct pp_instances *out, struct pp_error *err);

/* These give PP_NOT_FOUND when there is none. For split DWARF, DIEs are in the split unit. */
int pp_dwarf_function_at(struct pp_dwarf *dwarf, uint64_t address, Dwarf_Die *out,
			 struct pp_error *err);
int pp_dwarf_unit_at(struct pp_dwarf *dwarf, uint64_t address, Dwarf_Die *out,
		     struct pp_error *err);

/* Appends the file- or namespace-level variables of that name that have a location or a value. */
int pp_dwarf_find_globals(struct pp_dwarf *dwarf, const char *name, struct pp_dies *out,
			  struct pp_error *err);
/* The first file-level `extern` declaration of that variable, in any unit; or PP_NOT_FOUND. */
int pp_dwarf_find_declaration(struct pp_dwarf *dwarf, const char *name, Dwarf_Die *out,
			      struct pp_error *err);
/*
 * The definition of a struct, class or union that `declaration` only names: PP_NOT_FOUND if there
 * is none, PP_AMBIGUOUS if other units give it different members.
 */
int pp_dwarf_complete_type(struct pp_dwarf *dwarf, Dwarf_Die *declaration, Dwarf_Die *out,
			   struct pp_error *err);
/* Appends the units whose line table has rows in `file` (pp_path_matches). */
int pp_dwarf_units_with_file(struct pp_dwarf *dwarf, const char *file, struct pp_dies *out,
			     struct pp_error *err);
/* The same for rows from `first_line` to `last_line`: far fewer units, if the file is a header. */
int pp_dwarf_units_with_lines(struct pp_dwarf *dwarf, const char *file, uint32_t first_line,
			      uint32_t last_line, struct pp_dies *out, struct pp_error *err);

/*
 * For each instance, an upper bound on the is_stmt rows in its `function` at the line and column
 * where its `die` is declared; SIZE_MAX if unknown. Far cheaper than libdw's line tables.
 */
int pp_dwarf_statement_bounds(struct pp_dwarf *dwarf, const struct pp_instances *instances,
			      size_t *out, struct pp_error *err);

#endif
