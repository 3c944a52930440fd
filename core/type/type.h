/*
 * A view of one type in its DWARF or BTF, past typedefs and qualifiers. It costs no allocation, so
 * values are worked out on views; graph.h turns them into the nodes that users get.
 */
#ifndef PP_TYPE_H
#define PP_TYPE_H

#include "arch/arch.h"
#include "base/arena.h"
#include "base/text.h"
#include "dwarf/dwarf.h"
#include "probeproof/type.h"

/* As much of a type's kind as fetching needs. */
enum pp_type_shape {
	PP_SHAPE_VOID,
	PP_SHAPE_INTEGER, /* also enumerations and booleans */
	PP_SHAPE_FLOAT,
	PP_SHAPE_POINTER,
	PP_SHAPE_REFERENCE,
	PP_SHAPE_ARRAY,
	PP_SHAPE_RECORD,
	PP_SHAPE_OTHER, /* neither a number nor an aggregate, such as a function */
};

struct pp_type_view {
	const struct pp_type_ops *ops;
	enum pp_type_shape kind;
	uint64_t size;	/* 0 if unknown */
	uint64_t count; /* an array's elements; 0 if unknown */
	/* Why its bytes cannot be taken for its value, worded to follow "which": or NULL. */
	const char *obstacle;
	unsigned bit_count; /* of an integer that uses only its low bits; else 0 */
	bool is_signed;
	bool is_only_declared;
	bool has_alias;	     /* it was named by a typedef */
	bool is_reversed;    /* its numbers are in the byte order that the ABI does not use */
	bool points_to_user; /* tagged __user, where the format records that */
	/* Tagged __percpu, or into a segment: each CPU or thread has one. */
	bool points_to_own_copy;
	bool is_passed_by_address; /* DWARF says so of a class that cannot be copied as bytes */
	bool is_special;	   /* a class or vector that is not passed as plain bytes */
	union {
		struct {
			struct pp_dwarf *dwarf;
			Dwarf_Die die;
			unsigned dimension;
			const char *alias; /* the typedef that it was named by, or NULL */
		};
		struct {
			const struct btf *btf;
			uint32_t id;
		};
		const struct pp_type_view *pointee; /* see pp_pointer_to */
		const char *builtin;		    /* see pp_builtin_type */
	};
};

PP_VEC(pp_type_views, struct pp_type_view);

/* What a type's name starts with. */
enum pp_type_keyword {
	PP_KEYWORD_NONE,
	PP_KEYWORD_RECORD, /* struct, class or union */
	PP_KEYWORD_ENUM,
};

/* A number in a type's description, such as a bound or an offset. */
struct pp_property {
	enum {
		PP_PROPERTY_ABSENT,
		PP_PROPERTY_CONSTANT,
		PP_PROPERTY_COMPUTED, /* at run time, as `attribute` of `owner` says */
	} kind;
	int64_t value;
	Dwarf_Die owner;
	unsigned attribute;
};

struct pp_dimension {
	struct pp_property lower, upper, count; /* with no `lower`, the language's default holds */
	struct pp_property stride;		/* in bytes */
};

enum {
	PP_MAX_DIMENSIONS = 64
};

/* The dimensions are in the source's order, and the view stands for those from `next` on. */
struct pp_array_layout {
	unsigned rank, next;
	struct pp_dimension dimensions[PP_MAX_DIMENSIONS];
	bool is_column_major;
	struct pp_type_view element;
	struct pp_property stride; /* of the innermost dimension, in bytes */
	struct pp_property data;   /* the elements' address, if the object is only a descriptor */
};

struct pp_member {
	enum pp_member_role role;
	uint64_t value;	  /* of an enumerator or a variant */
	const char *name; /* NULL for an anonymous member or a base class */
	struct pp_type_view type;
	uint64_t bit_offset; /* in memory order, as DW_AT_data_bit_offset counts */
	unsigned bit_count;  /* 0 unless it is a bitfield */
	/* Only the object knows its offset, as for a virtual base; `die` tells the way. */
	bool has_computed_offset;
	Dwarf_Die die; /* only from DWARF */
};

PP_VEC(pp_members, struct pp_member);

struct pp_type_ops {
	/* What a pointer or reference leads to, or an array's element. */
	int (*target)(const struct pp_type_view *type, struct pp_type_view *out,
		      struct pp_error *err);
	/* Appends a record's own members. */
	int (*members)(const struct pp_type_view *type, struct pp_members *out,
		       struct pp_error *err);
	/* Optional. Finds the declaration of a class's own static member. */
	bool (*static_member)(const struct pp_type_view *type, const char *name, Dwarf_Die *out);
	/* Optional. Without it, an array has one dimension, laid out as in C. */
	int (*layout)(const struct pp_type_view *type, struct pp_array_layout *out,
		      struct pp_error *err);
	/* Appends an enum's enumerators, or a variant's discriminant and variants. */
	int (*cases)(const struct pp_type_view *type, struct pp_members *out, struct pp_error *err);
	enum pp_type_kind (*kind)(const struct pp_type_view *type);
	/* The same for two views of one source type, and for no others with these operations. */
	uint64_t (*identity)(const struct pp_type_view *type);
	/* Whether a record has that tag; template arguments and namespaces are optional. */
	bool (*is_called)(const struct pp_type_view *type, const char *name);
	/* Appends its spelling in C: "struct file*". */
	void (*spell)(const struct pp_type_view *type, struct pp_text *out);
};

/* The type of a variable, member or function result. */
int pp_type_of_die(struct pp_dwarf *dwarf, Dwarf_Die *die, struct pp_type_view *out,
		   struct pp_error *err);
/* The type that a type's own DIE describes. */
int pp_type_of_definition(struct pp_dwarf *dwarf, Dwarf_Die *die, struct pp_type_view *out,
			  struct pp_error *err);
/* 1 if such a struct is defined, 0 if not, or -1. The unit of `near` is searched first. */
int pp_dwarf_struct_named(struct pp_dwarf *dwarf, const char *name, Dwarf_Die *near,
			  struct pp_type_view *out, struct pp_error *err);
/* The default lower bound in the DIE's language; false if that language is unknown. */
bool pp_default_lower_bound(Dwarf_Die *die, int64_t *out);
/* The index of an array's first element; 0 if only the running program knows it. */
int64_t pp_first_index(const struct pp_type_view *array);
/* Records a pointer's btf_type_tag ("user" or "percpu"). `tag` may be NULL. */
void pp_note_type_tag(struct pp_type_view *pointer, const char *tag);
/* One that C itself has, such as "unsigned long", or a well-known one such as "u32". */
bool pp_builtin_type(const struct pp_arch *arch, const char *name, struct pp_type_view *out);
/* It lives as long as the arena. */
int pp_pointer_to(struct pp_arena *arena, const struct pp_type_view *pointee, unsigned size,
		  struct pp_type_view *out, struct pp_error *err);

#endif
