/* What the parts that capture one value share. Messages are worded to follow its name. */
#ifndef PP_VALUE_SHOWING_H
#define PP_VALUE_SHOWING_H

#include "value/capture.h"
#include "value/container.h"

struct pp_showing {
	struct pp_scope *scope;
	const struct pp_capture_options *options;
	struct pp_capture *capture;
	bool user;	  /* its pointers lead to user space */
	bool at_entry;	  /* `scope` is that of the call's start */
	bool is_in_error; /* one of Go's */
	bool is_full;	  /* a part was left out for lack of room */
	unsigned
		most_elements; /* of a sequence whose elements take reads of their own; 0 for any */
	const char *caution;
	struct pp_error *err;
};

/* How deep a part lies. */
struct pp_level {
	unsigned depth;	  /* the records and arrays around it that have a name or an index */
	unsigned nesting; /* all of them */
};

/* showing.c */

/* Sets the read of `out`. PP_LIMIT if the site has no room for it. */
int pp_add_read(struct pp_showing *s, struct pp_read read, struct pp_shown *out);
int pp_show_number(struct pp_showing *s, const struct pp_expr *number, enum pp_form form,
		   bool is_signed, struct pp_shown *out);
int pp_show_string(struct pp_showing *s, const struct pp_expr *address, bool user,
		   struct pp_shown *out);
/* Copies the members into the arena. */
int pp_keep_members(struct pp_showing *s, const struct pp_shown_list *members,
		    struct pp_shown *out);
/* As its type says. A part that cannot be read is marked so, unless that leaves nothing. */
int pp_show_object(struct pp_showing *s, struct pp_object *object, struct pp_shown *out);

/*
 * Call it after showing a value that began with `before`. If the first sequences left no room for
 * the rest, it takes all back and gives true: the next try shows fewer elements of each.
 */
bool pp_try_fewer_elements(struct pp_showing *s, const struct pp_capture *before);

/* For what a pointer leads to. A refusal becomes a missing part. */
int pp_show_target(struct pp_showing *s, struct pp_object *object, struct pp_level level,
		   struct pp_shown *out);

/* nodes.c */

/* The first elements of a list or tree. */
int pp_show_nodes(struct pp_showing *s, const struct pp_container *container, struct pp_level level,
		  struct pp_shown *out);

/* showing_go.c */

bool pp_is_go_error(struct pp_scope *scope, const struct pp_type_view *type);
/* The errors of the standard library by what they hold, and others as `raw` has them. */
int pp_show_go_error(struct pp_showing *s, const struct pp_object *error, struct pp_level level,
		     const struct pp_shown *raw, struct pp_shown *out);
/* 1 if the function has several results, which `out` then has; 0 if not, or -1. */
int pp_show_go_results(struct pp_showing *s, struct pp_shown *out);

/* path.c */

/* For a file, path or dentry, or a pointer to one. */
int pp_show_path(struct pp_showing *s, struct pp_object *object, struct pp_shown *out);

#endif
