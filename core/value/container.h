/*
 * The strings, sequences and smart pointers of C++, Rust and Go. One is known by its type's
 * name and its members together; any other record stays a plain one.
 */
#ifndef PP_VALUE_CONTAINER_H
#define PP_VALUE_CONTAINER_H

#include "value/parts.h"

struct pp_container {
	enum pp_container_kind {
		PP_CONTAINER_NONE,
		PP_CONTAINER_TEXT,
		PP_CONTAINER_SEQUENCE,
		PP_CONTAINER_POINTER,  /* `content` is the plain pointer inside */
		PP_CONTAINER_OPTIONAL, /* `content` is there if `count` is not 0 */
		PP_CONTAINER_WRAPPER,  /* it is only its `content` */
		PP_CONTAINER_LIST,     /* each element is in a node, which points to the next */
		PP_CONTAINER_TREE,     /* the same, but in a binary tree with pointers to parents */
	} kind;
	struct pp_object content; /* the first element; of a list or tree, only its type */
	const struct pp_expr *count;
	const struct pp_expr *stored_count; /* or NULL; the same, but absurd ones do not fault */
	struct pp_nodes {
		const struct pp_expr *first;
		int64_t element, next, left,
			parent; /* offsets; in a tree, `next` is the right child */
	} nodes;
};

/* No container has this many elements. */
#define PP_ABSURD_COUNT (UINT64_C(1) << 48)

static inline bool pp_has_nodes(const struct pp_container *container)
{
	return container->kind == PP_CONTAINER_LIST || container->kind == PP_CONTAINER_TREE;
}

/* It refuses only if a member that it needs has no location. */
int pp_open_container(struct pp_scope *scope, const struct pp_object *object,
		      struct pp_container *out, struct pp_error *err);

#endif
