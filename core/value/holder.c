/*
 * GCC's DWARF takes a register whole, where the code uses only a part of it. Another variable that
 * lives in the register tells how much of it is meant.
 */
#include "value/holder.h"

#include <dwarf.h>

#include "dwarf/die.h"

struct search {
	struct pp_scope *scope;
	struct pp_moment moment;
	Dwarf_Die *asker;
	int reg;
	int line; /* if not 0, that on which it must be declared */
	struct pp_type_view *widest;
	struct pp_error *err;
	bool is_signed; /* the asker; of two that are as wide, the one like it is the likelier
			   operand */
};

static int consider(struct search *search, Dwarf_Die *variable)
{
	struct pp_operations operations;
	struct pp_type_view type;

	if (variable->addr == search->asker->addr ||
	    !pp_location_at(variable, DW_AT_location, search->moment, &operations) ||
	    pp_register_of(&operations) != search->reg ||
	    (search->line && pp_declared_position(variable).line != search->line))
		return 0;
	if (pp_type_of_die(search->scope->dwarf, variable, &type, search->err))
		return pp_is_refusal(search->err) ? 0 : -1;
	if (type.size > search->widest->size ||
	    (type.size == search->widest->size && type.is_signed == search->is_signed))
		*search->widest = type;
	return 0;
}

static int search_in(struct search *search, Dwarf_Die *parent)
{
	Dwarf_Die child;

	pp_for_each_child(child, parent) {
		int tag = dwarf_tag(&child);

		if ((tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) &&
		    consider(search, &child))
			return -1;
	}
	return 0;
}

int pp_widest_holder(struct pp_scope *scope, struct pp_moment moment, Dwarf_Die *asker, int reg,
		     int line, struct pp_type_view *out, struct pp_error *err)
{
	struct search search = { scope, moment, asker, reg, line, out, .err = err };
	PP_AUTO_VEC struct pp_dies path = { 0 };

	*out = (struct pp_type_view){ .kind = PP_SHAPE_VOID };
	if (reg == PP_NO_DWARF)
		return 0;

	struct pp_type_view own;

	if (pp_type_of_die(scope->dwarf, asker, &own, err))
		return -1;
	search.is_signed = own.is_signed;
	/* Here that only means that it is declared outside the function. */
	if (pp_die_path(&scope->site.instance.function, asker, &path, err))
		return err->reason == PP_CORRUPT ? 0 : -1;
	for (size_t i = 0; i + 1 < path.count; i++)
		if (search_in(&search, &path.items[i]))
			return -1;
	return 0;
}
