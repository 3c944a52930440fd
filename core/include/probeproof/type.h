/*
 * Source types, as one graph whether DWARF or BTF describes them. A type has been seen through its
 * typedefs and qualifiers, but keeps the typedef's name. The graph reads its source only as far as
 * it is followed, and one source type is one node, so pointers to nodes can be compared.
 */
#ifndef PROBEPROOF_TYPE_H
#define PROBEPROOF_TYPE_H

#include "resolve.h"

PP_BEGIN_DECLS

struct pp_type;

/* New kinds are only ever appended. */
enum pp_type_kind {
	/*
	 * Also any type that is not laid out as in plain C: a number that is scaled, narrower than
	 * its bytes or in the other byte order; an array with strides, a descriptor or column
	 * order.
	 */
	PP_TYPE_UNKNOWN,
	PP_TYPE_VOID,
	PP_TYPE_INTEGER,
	PP_TYPE_BOOL,
	PP_TYPE_ENUM,
	PP_TYPE_FLOAT,
	PP_TYPE_POINTER,
	PP_TYPE_REFERENCE,
	PP_TYPE_ARRAY,
	PP_TYPE_STRUCT, /* or class */
	PP_TYPE_UNION,
	PP_TYPE_VARIANT, /* a tagged union, such as an enum of Rust with data */
	PP_TYPE_FUNCTION,
};

struct pp_type_info {
	size_t struct_size;
	enum pp_type_kind kind;
	const char *name; /* spelt as in C: "size_t", "struct file*" */
	uint64_t size;	  /* in bytes; 0 if unknown */
	uint64_t count;	  /* an array's elements; 0 if unknown */
	bool is_signed;
};

enum pp_member_role {
	PP_MEMBER_FIELD,
	PP_MEMBER_BASE,
	PP_MEMBER_VIRTUAL_BASE, /* only the object knows its offset */
	PP_MEMBER_ENUMERATOR,
	PP_MEMBER_DISCRIMINANT,	   /* the field that tells which variant is there */
	PP_MEMBER_VARIANT,	   /* a field that is there when the discriminant has `value` */
	PP_MEMBER_DEFAULT_VARIANT, /* one that is there when no other's value matches */
};

struct pp_member_info {
	size_t struct_size;
	enum pp_member_role role;
	const char *name;	    /* NULL if it has none */
	const struct pp_type *type; /* NULL for an enumerator */
	uint64_t bit_offset;	    /* in memory order, as DW_AT_data_bit_offset counts */
	unsigned bit_count;	    /* 0 unless it is a bitfield */
	uint64_t value; /* extended to 64 bits by the sign of the enum or the discriminant */
};

/* As in JSON: "enum", "default-variant". */
const char *pp_type_kind_name(enum pp_type_kind kind);
const char *pp_member_role_name(enum pp_member_role role);

void pp_type_describe(const struct pp_type *type, struct pp_type_info *out);
/* What a pointer or reference leads to, or an array's element. */
int pp_type_target(const struct pp_type *type, const struct pp_type **out, struct pp_error *err);
/* Reads the members, of which any kind but an enum, struct, union or variant has none. */
int pp_type_count_members(const struct pp_type *type, size_t *out, struct pp_error *err);
/* After pp_type_count_members; false past the last. */
bool pp_type_member(const struct pp_type *type, size_t index, struct pp_member_info *out);

struct pp_value_type {
	size_t struct_size;
	/*
	 * That of what the spec names, before any cast; pp_value_info says what is fetched of it. A
	 * value that the source gives no type has an integer such as "u64", or one of unknown kind.
	 */
	const struct pp_type *type;
	bool in_user_space; /* of a string or an array cast: where the bytes are */
};

/* The type lives as long as the resolution. */
int pp_resolution_type(const struct pp_resolution *resolution, size_t site, size_t value,
		       struct pp_value_type *out, struct pp_error *err);

/* The types of an image, and of its target's BTF. It borrows both; the target may be NULL. */
struct pp_types;

int pp_types_new(struct pp_image *image, const struct pp_target *target, struct pp_types **out,
		 struct pp_error *err);
/* A struct, class or union, by its name with or without that word before it. */
int pp_types_find(struct pp_types *types, const char *name, const struct pp_type **out,
		  struct pp_error *err);
void pp_types_free(struct pp_types *types);

PP_END_DECLS

#endif
