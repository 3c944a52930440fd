/* What a unit, namespace, class or block declares, by name. Each is indexed on first use. */
#ifndef PP_DWARF_DECLARATIONS_H
#define PP_DWARF_DECLARATIONS_H

#include "dwarf/scopes.h"

/* As pp_die_qualified_name spells it. */
#define PP_ANONYMOUS_NAMESPACE "(anonymous namespace)"
/*
 * The name under which a scope lists what brings in the names of another: using-directives, inline
 * and anonymous namespaces, base classes, anonymous members and imported units.
 */
#define PP_LINKS ""

struct pp_declaration {
	const char *name;
	Dwarf_Die die;
};

/* Borrowed from the cache, in the order of the DIEs. */
struct pp_declarations {
	struct pp_declaration *items;
	size_t count;
};

/*
 * Variables, constants, members, using-declarations, and the namespaces and types that may qualify
 * a name; if there are none, enumerators. A definition is listed where its DIE stands, which need
 * not be the scope of the declaration that it completes.
 */
int pp_declarations_named(struct pp_scope_cache *cache, Dwarf_Die *scope, const char *name,
			  struct pp_declarations *out, struct pp_error *err);
/*
 * The variables that stand in a unit's out-of-line instances and nameless functions alone. With no
 * name it gives them all, in the order of their names.
 */
int pp_stray_statics_named(struct pp_scope_cache *cache, Dwarf_Die *unit, const char *name,
			   struct pp_declarations *out, struct pp_error *err);
void pp_declarations_free(void *tree);

/* The name that a DIE declares, or NULL. A using-declaration takes that of its target. */
int pp_declared_name(Dwarf_Die *die, const char **out, struct pp_error *err);
/* Moves from a using-declaration, using-directive or alias to what it stands for. */
int pp_follow_imports(Dwarf_Die *die, struct pp_error *err);

/* dwarf_attr_integrate, telling absence from damage: 1 if there is one, 0 if not, or -1. */
int pp_find_attribute(Dwarf_Die *die, unsigned name, Dwarf_Attribute *out, struct pp_error *err);

#endif
