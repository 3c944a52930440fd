/*
 * What a trace records at a site. The kernel makes the *reads*, and a tree of *shown* parts says
 * how their bytes make the values. Neither refers to debug information, so a plan can keep them.
 */
#ifndef PP_VALUE_CAPTURE_H
#define PP_VALUE_CAPTURE_H

#include "type/saved.h"
#include "value/value.h"

enum {
	PP_MAX_READS = 512,		/* at one site */
	PP_MAX_READ_BYTES = 128 * 1024, /* all of them together */
	PP_MAX_SHOWN_DEPTH = 64,
};

enum pp_read_kind {
	PP_READ_NUMBER, /* `expr` itself */
	PP_READ_BLOCK,	/* `size` bytes at `expr`; or `second`, if that is given and fewer */
	PP_READ_STRING, /* at `expr`, up to its NUL or `size` bytes */
	PP_READ_PATH,	/* the names from the dentry `expr` up, in the vfsmount `second` if given */
};

/* The kernel's members that lead from a dentry to the root. */
enum pp_path_offset {
	PP_DENTRY_PARENT,
	PP_DENTRY_NAME,
	PP_VFSMOUNT_ROOT,
	/* Of struct mount, but counted from its vfsmount. */
	PP_MOUNT_START,
	PP_MOUNT_PARENT,
	PP_MOUNT_POINT,
	PP_PATH_OFFSETS,
};

struct pp_read {
	enum pp_read_kind kind;
	const struct pp_expr *expr, *second;
	uint32_t size;
	bool user;
	bool at_entry; /* it is made when the call begins */
	int32_t offsets[PP_PATH_OFFSETS];
	uint32_t cost; /* about how many instructions it takes; not kept in a plan */
};

PP_VEC(pp_reads, struct pp_read);

enum pp_form {
	PP_FORM_MISSING, /* for `reason` */
	/* Numbers: all of a number's read, or some bits of a block. */
	PP_FORM_INTEGER,
	PP_FORM_HEX,
	PP_FORM_CHARACTER,
	PP_FORM_BOOL,
	PP_FORM_FLOAT,
	PP_FORM_ENUM,
	PP_FORM_POINTER,
	PP_FORM_FUNCTION, /* an address that has a name */
	PP_FORM_ERRNO,	  /* whatever its sign */
	PP_FORM_RESULT,	  /* an errno only if it is negative */
	PP_FORM_DURATION,
	/* All of a read. */
	PP_FORM_STRING,
	PP_FORM_TEXT, /* which may hold NULs */
	PP_FORM_BYTES,
	PP_FORM_PATH,
	/* Bytes of a block, or else its members. */
	PP_FORM_CHARACTERS, /* up to a NUL */
	PP_FORM_WIDE_INTEGER,
	/* Of members. If they have a read, it is the block that holds those. */
	PP_FORM_RECORD,
	PP_FORM_ARRAY,
	PP_FORM_VARIANT, /* the discriminant, and then the variants */
	/* A number, then what is there unless that is 0, and perhaps what is there otherwise. */
	PP_FORM_OPTIONAL,
	PP_FORM_COUNTED, /* a number, and then elements, of which so many are there */
	PP_FORM_EARLIER, /* a line, and what was there; without a line it is missing for `reason` */
};

enum {
	PP_NO_READ = -1
};

struct pp_shown {
	enum pp_form form;
	int read;
	const char *name;		/* NULL for an element */
	const char *type_name;		/* of a whole value, for people; no plan keeps it */
	uint32_t bit_offset, bit_count; /* in a block, in memory order */
	bool is_signed;
	bool is_cut; /* a limit has left some of it out */
	enum pp_reason reason;
	const struct pp_type *enumeration;
	/* Of a variant: the discriminant that picks it, unless it is the one for all others. */
	uint64_t discriminant;
	bool is_default;
	const struct pp_shown *members;
	size_t member_count;
};

PP_VEC(pp_shown_list, struct pp_shown);

/* With the thread, this tells a call from all others that are under way. */
struct pp_call_key {
	const struct pp_expr *frame;
	const struct pp_expr *fibre; /* a goroutine, or NULL */
};

/* How a site finds what was saved when its call began. */
struct pp_pairing {
	struct pp_call_key here, there; /* the same at the site and at the entry */
};

/* Its parts lie in the scope's arena, but for the two vectors. */
struct pp_capture {
	struct pp_reads reads;
	struct pp_shown_list values;
	const struct pp_expr *condition; /* or NULL */
	size_t shown_count;		 /* at all depths */
};

struct pp_capture_options {
	unsigned depth, max_bytes;
	struct pp_type_graph *types; /* takes the enums */
};

/* It calls pp_scope_pair or pp_scope_lacks_entry, and fails only for what is no refusal. */
struct pp_entry_finder {
	int (*find)(void *context, struct pp_error *err);
	void *context;
};

/* Lets the scope use what only a trace has. */
void pp_scope_start_trace(struct pp_scope *scope, struct pp_entry_finder finder);
/* Lets it use the registers of the function's entry, and nothing else of a trace's; or no longer.
 */
void pp_scope_save_registers(struct pp_scope *scope, struct pp_entry_finder finder);
/* Refuses unless the start of the call is seen. */
int pp_scope_need_entry(struct pp_scope *scope, struct pp_error *err);
void pp_scope_use_raw_tracepoint(struct pp_scope *scope);
/* Gives the scope the start of its call. After a refusal, call pp_scope_lacks_entry. */
int pp_scope_pair(struct pp_scope *scope, const struct pp_site *entry, struct pp_pairing *out,
		  struct pp_error *err);
void pp_scope_lacks_entry(struct pp_scope *scope, const struct pp_error *why);

/* For any argument but $params and $vars. Appends its reads. *caution is as in pp_value. */
int pp_capture_value(struct pp_scope *scope, const struct pp_argument *argument,
		     const struct pp_capture_options *options, struct pp_capture *capture,
		     struct pp_shown *out, const char **caution, struct pp_error *err);
int pp_capture_condition(struct pp_scope *scope, const struct pp_term *condition,
			 const struct pp_expr **out, const char **caution, struct pp_error *err);

#endif
