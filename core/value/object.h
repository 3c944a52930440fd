/* A typed object, and the way from it to a member, an element or a value. */
#ifndef PP_VALUE_OBJECT_H
#define PP_VALUE_OBJECT_H

#include "type/type.h"
#include "value/location.h"
#include "value/value.h"

struct pp_object {
	struct pp_type_view type;
	struct pp_location location;
	uint64_t bit_offset; /* in the location */
	unsigned bit_count;  /* 0 unless it is a bitfield */
	const char *name; /* of the variable or member that it is, or is an element of; or NULL */
	/* The address of an array's descriptor, while only some of its indexes have been given. */
	const struct pp_expr *descriptor;
	const char *caution; /* see pp_value */
};

/* Messages are worded to follow the object's name: "has no member 'x'". */

/* An object that is nowhere in memory, whose value is `number`. */
int pp_object_of(struct pp_scope *scope, const struct pp_type_view *type,
		 const struct pp_expr *number, struct pp_object *out, struct pp_error *err);
/* `user` says that the pointers followed lead to user space. */
int pp_object_access(struct pp_scope *scope, struct pp_object *object,
		     const struct pp_accessor *accessor, bool user, struct pp_error *err);
int pp_object_value(struct pp_scope *scope, struct pp_object *object, const struct pp_cast *cast,
		    bool user, struct pp_value *out, struct pp_error *err);

/* Sets the value to `number` as a cast shows it; what the cast leaves open comes from `natural`. */
int pp_cast_number(const struct pp_builder *b, const struct pp_expr *number, struct pp_cast natural,
		   const struct pp_cast *cast, struct pp_value *out, struct pp_error *err);
/* Sets the value to the string or array at `address`. */
int pp_cast_memory(const struct pp_builder *b, const struct pp_expr *address, bool user,
		   const struct pp_cast *cast, struct pp_value *out, struct pp_error *err);

static inline bool pp_cast_reads_memory(const struct pp_cast *cast)
{
	return cast->kind == PP_CAST_STRING || cast->kind == PP_CAST_USER_STRING || cast->elements;
}

#endif
