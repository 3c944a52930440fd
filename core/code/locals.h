/* What one instance of a function declares, by name. It is the same at all of its sites. */
#ifndef PP_CODE_LOCALS_H
#define PP_CODE_LOCALS_H

#include "code/function.h"

enum pp_local_block_kind {
	PP_BLOCK_INSTANCE,
	PP_BLOCK_ABSTRACT_FUNCTION,
	PP_BLOCK_LEXICAL,
	/* The abstract DIE of its outer block, which need not repeat statics and imports. */
	PP_BLOCK_ORIGIN,
	PP_BLOCK_INLINED,
};

struct pp_local_block {
	Dwarf_Die die;
	enum pp_local_block_kind kind;
	uint32_t outer; /* an index; unset for the first two kinds */
};

/* A parameter, variable, constant or using-declaration. A using-directive is called PP_LINKS. */
struct pp_declared_local {
	const char *name;
	Dwarf_Die die;
	uint32_t block;
	uint32_t order;	 /* of declaration; the abstract function's come first */
	bool is_escaped; /* Go's "&name", which is listed as "name" */
};

PP_VEC(pp_local_blocks, struct pp_local_block);
PP_VEC(pp_declared_locals, struct pp_declared_local);

struct pp_instance_locals {
	const void *instance; /* its DIE's identity; NULL while the rest is not filled in */
	bool with_inlined;
	struct pp_local_blocks blocks;
	struct pp_declared_locals by_name; /* and then by order */
};

/*
 * For the function itself or an instance in it. `with_inlined` adds the locals of all that is
 * inlined there. The result is borrowed until the next call for another instance.
 */
int pp_function_locals(struct pp_function *function, Dwarf_Die *instance, bool with_inlined,
		       const struct pp_instance_locals **out, struct pp_error *err);
/* A view of those with that name. */
struct pp_declared_locals pp_locals_named(const struct pp_instance_locals *locals,
					  const char *name);

#endif
