/* Types that outlive their DWARF or BTF, and their form in JSON. docs/bpf.md has that format. */
#ifndef PP_TYPE_SAVED_H
#define PP_TYPE_SAVED_H

#include "type/graph.h"

struct json_t;

PP_VEC(pp_type_list, const struct pp_type *);

/* A type's id is its index, and it refers only to earlier ones. Set the graph's arena. */
struct pp_saved_types {
	struct pp_type_graph graph;
	struct pp_type_list all;
};

/*
 * Saves a type whole, but for what pointers lead to. `copies` starts empty for each graph that
 * types come from, and spares repeats; the caller frees it.
 */
int pp_save_type(struct pp_saved_types *saved, struct pp_type_list *copies,
		 const struct pp_type *type, const struct pp_type **out, struct pp_error *err);

/* NULL when out of memory. */
struct json_t *pp_saved_types_json(const struct pp_saved_types *saved);
/* `saved` starts empty. */
int pp_saved_types_read(struct pp_saved_types *saved, struct json_t *array, struct pp_error *err);
/* The type whose id is this JSON value. */
int pp_saved_type_at(const struct pp_saved_types *saved, struct json_t *id,
		     const struct pp_type **out, struct pp_error *err);

#endif
