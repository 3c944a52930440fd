#include "dwarf/children.h"

#include "dwarf/die.h"

struct collector {
	int nested;
	bool (*wanted)(Dwarf_Die *);
	const void *last;
	struct pp_dies *out;
	struct pp_error *err;
};

static int collect(struct collector *collector, Dwarf_Die *scope, unsigned depth)
{
	Dwarf_Die child;

	if (depth > PP_MAX_DIE_DEPTH)
		return pp_fail(collector->err, PP_CORRUPT,
			       "DWARF scopes are nested more than %d deep", PP_MAX_DIE_DEPTH);
	pp_for_each_child(child, scope)
		if (pp_die_check_order(&child, &collector->last, collector->err) ||
		    (dwarf_tag(&child) == collector->nested &&
		     collect(collector, &child, depth + 1)) ||
		    (collector->wanted(&child) &&
		     pp_vec_push(collector->out, child, collector->err)))
			return -1;
	return 0;
}

int pp_die_collect(Dwarf_Die *parent, int nested, bool (*wanted)(Dwarf_Die *), struct pp_dies *out,
		   struct pp_error *err)
{
	struct collector collector = { nested, wanted, NULL, out, err };

	return collect(&collector, parent, 0);
}
