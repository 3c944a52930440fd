/* What the readers of DWARF's types share. `depth` counts the types passed, which ends a cycle. */
#ifndef PP_TYPE_DWARF_TYPE_H
#define PP_TYPE_DWARF_TYPE_H

#include "dwarf/die.h"
#include "type/type.h"

/* Older dwarf.h lacks it. */
enum {
	PP_AT_GNU_ANNOTATION = 0x2139
};

/* dwarf.c */

int pp_describe_type(struct pp_dwarf *dwarf, Dwarf_Die *owner, unsigned depth,
		     struct pp_type_view *out, struct pp_error *err);

/* understood.c */

/* Gives `type` an obstacle if the DIE has a tag or an attribute that no reader here follows. */
void pp_check_understood(Dwarf_Die *die, struct pp_type_view *type);

/* dwarf_number.c: these and pp_describe_array finish a view that has its DIE and its size. */

/* The obstacle of an integer that may be narrower than its bytes. */
extern const char pp_unknown_width[];

void pp_describe_base(struct pp_type_view *type);
int pp_describe_enumeration(struct pp_type_view *type, unsigned depth, struct pp_error *err);
int pp_describe_subrange(struct pp_type_view *type, unsigned depth, struct pp_error *err);

/* dwarf_array.c */

struct pp_property pp_read_property(Dwarf_Die *die, unsigned attribute);
int pp_describe_array(struct pp_type_view *type, unsigned depth, struct pp_error *err);
/* What one index leads to: an array of the remaining dimensions, if there are any. */
int pp_array_element(const struct pp_type_view *type, struct pp_type_view *out,
		     struct pp_error *err);
int pp_array_layout(const struct pp_type_view *type, struct pp_array_layout *out,
		    struct pp_error *err);
/* Whether its elements follow each other from its own address on, row by row. */
bool pp_array_is_plain(const struct pp_type_view *type);
/* Whether it is a number, or an array of them that is no vector. */
bool pp_holds_numbers(const struct pp_type_view *type);

/* dwarf_members.c */

int pp_dwarf_members(const struct pp_type_view *type, struct pp_members *out, struct pp_error *err);
bool pp_dwarf_static_member(const struct pp_type_view *type, const char *name, Dwarf_Die *out);
int pp_dwarf_cases(const struct pp_type_view *type, struct pp_members *out, struct pp_error *err);
bool pp_find_variant_part(Dwarf_Die record, Dwarf_Die *out);

#endif
