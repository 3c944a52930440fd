/* The steps from an object to its parts. Messages are worded to follow the object's name. */
#ifndef PP_VALUE_PARTS_H
#define PP_VALUE_PARTS_H

#include "value/scope.h"

/* object.c */

/* "has the type 'T'", and then the advice. */
void pp_error_set_type(const struct pp_type_view *type, const char *advice, struct pp_error *err);
#define pp_fail_type(type, advice, err) (pp_error_set_type(type, advice, err), -1)
int pp_check_no_obstacle(const struct pp_type_view *type, struct pp_error *err);
/* Refuses an object that is not wholly in memory. */
int pp_object_address(struct pp_scope *scope, const struct pp_object *object,
		      const struct pp_expr **out, struct pp_error *err);
/* To another place in the memory that it is in. */
int pp_object_move_to(struct pp_scope *scope, struct pp_object *object,
		      const struct pp_expr *address, struct pp_error *err);
/* Replaces a pointer or reference with what it leads to. */
int pp_object_follow(struct pp_scope *scope, struct pp_object *object, bool user,
		     struct pp_error *err);

/* The same for a reference; anything else stays as it is. */
int pp_follow_reference(struct pp_scope *scope, struct pp_object *object, struct pp_error *err);

/* member.c */

/* For one of the members that its type lists. */
int pp_step_into(struct pp_scope *scope, struct pp_object *object, const struct pp_member *member,
		 struct pp_error *err);
/* `name` may be qualified by a base class: "Base::m". */
int pp_select_member(struct pp_scope *scope, struct pp_object *object, const char *name,
		     struct pp_error *err);
/* Refuses a record as one number, and lists its members. */
int pp_fail_whole_record(const struct pp_type_view *type, struct pp_error *err);

/* element.c */

/* The index is the source's own: it counts from the dimension's lower bound. */
int pp_select_element(struct pp_scope *scope, struct pp_object *object, int64_t index, bool user,
		      struct pp_error *err);
/* The same for an index that only the running program knows. Past an array's end, it faults. */
int pp_select_computed_element(struct pp_scope *scope, struct pp_object *object,
			       const struct pp_expr *index, bool user, struct pp_error *err);
/* How many elements an array has, though only the running program may know. */
int pp_count_elements(struct pp_scope *scope, const struct pp_object *object,
		      const struct pp_expr **out, struct pp_error *err);
/* Moves an array to its first element, and refuses unless the others follow without gaps. */
int pp_move_to_elements(struct pp_scope *scope, struct pp_object *object, struct pp_error *err);

/* property.c */

/* A bound, stride or address of an array. `descriptor` is its address, or NULL if it has none. */
int pp_property_value(struct pp_scope *scope, const struct pp_property *property,
		      const struct pp_expr *descriptor, const struct pp_expr **out,
		      struct pp_error *err);
/* The address of a member that has a computed offset, in the record at `record`. */
int pp_member_address(struct pp_scope *scope, Dwarf_Die member, const struct pp_expr *record,
		      const struct pp_expr **out, struct pp_error *err);

#endif
