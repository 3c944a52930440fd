/* Reading one DIE, avoiding libdw's pitfalls. Attributes follow origins and declarations. */
#ifndef PP_DWARF_DIE_H
#define PP_DWARF_DIE_H

#include "base/reader.h"
#include "base/text.h"
#include "dwarf/dwarf.h"

#define pp_for_each_child(child, parent)                                    \
	for (int end_##child = dwarf_child(parent, &(child)); !end_##child; \
	     end_##child = dwarf_siblingof(&(child), &(child)))

enum {
	/* Deeper nesting is taken for corruption, which bounds every recursion over DIEs. */
	PP_MAX_DIE_DEPTH = 1024,
	/* libdw too follows no more origins and specifications than this, which ends a cycle. */
	PP_MAX_DIE_LINKS = 16,
};

/* For a libdw call that has just failed. */
#define pp_fail_dwarf(err) pp_fail(err, PP_CORRUPT, "cannot read the DWARF: %s", dwarf_errmsg(-1))

/* These give NULL, 0 or false when the attribute is absent. */
const char *pp_die_name(Dwarf_Die *die);
const char *pp_die_linkage_name(Dwarf_Die *die);
bool pp_die_flag(Dwarf_Die *die, unsigned attribute);
bool pp_die_number(Dwarf_Die *die, unsigned attribute, uint64_t *out);
bool pp_die_reference(Dwarf_Die *die, unsigned attribute, Dwarf_Die *out);
/* The linkage name, or else the name, or else "". */
const char *pp_die_symbol_name(const Dwarf_Die *die);
/* Whether a variable is declared const, directly or by a typedef. */
bool pp_die_is_const(Dwarf_Die *variable);
/* DW_AT_decl_file or DW_AT_call_file, as the line table spells it. */
const char *pp_die_file(Dwarf_Die *die, unsigned attribute);

/* Moves `die` along its own reference attribute, ignoring inherited ones. */
bool pp_die_follow(Dwarf_Die *die, unsigned attribute);
/* The end of the DIE's chain of abstract origins: itself, if it has none. */
Dwarf_Die pp_die_origin(Dwarf_Die *die);
/*
 * For a walk down the tree, which starts with *last NULL and must only meet later DIEs. A sibling
 * link that points among the children would otherwise double its work at each level.
 */
int pp_die_check_order(Dwarf_Die *die, const void **last, struct pp_error *err);
size_t pp_die_count_children(Dwarf_Die *die, int tag);
/* Where control enters, which need not be the lowest address. */
bool pp_die_entry(Dwarf_Die *die, uint64_t *out);
/* The unit whose line table describes the DIE's code: the skeleton, for split DWARF. */
bool pp_die_line_unit(Dwarf_Die *die, Dwarf_Die *out);
/* Where the compiler ran, or NULL. */
const char *pp_die_build_dir(Dwarf_Die *die);
/* Appends the DIEs from `ancestor` down to `die`, both included. */
int pp_die_path(Dwarf_Die *ancestor, Dwarf_Die *die, struct pp_dies *out, struct pp_error *err);
/* Appends the name with its namespaces and classes: "a::b::f". */
int pp_die_qualified_name(Dwarf_Die *die, struct pp_text *out, struct pp_error *err);
bool pp_die_is_big_endian(Dwarf_Die *die);
/* A section, such as "loclists", of the file that holds the DIE; empty if it has none. */
struct pp_bytes pp_die_section(Dwarf_Die *die, const char *name);
struct pp_bytes pp_debug_section(Dwarf *handle, const char *name);

#endif
