/* The numbers of a type that only the running program knows (DWARF 5, section 2.19). */
#include "dwarf/die.h"
#include "value/parts.h"

static int fail_form(struct pp_error *err)
{
	return pp_fail(err, PP_UNSUPPORTED,
		       "has a bound or offset that is computed in a way that is not supported");
}

/*
 * A function works out the bounds of its arrays after the prologue, and DWARF does not tell when.
 * They are ready by the first statement.
 */
static int check_frame_is_filled(struct pp_scope *scope, struct pp_error *err)
{
	const struct pp_moment *moment = &scope->site.moment;
	const struct pp_prologue *prologue = NULL;

	if (scope->function && pp_function_prologue(scope->function, &prologue, err))
		return -1;
	if (moment->kind == PP_MOMENT_LINE && !moment->at_entry && prologue && prologue->opening &&
	    scope->site.line > prologue->opening->line)
		return 0;
	return pp_fail(err, PP_OPTIMIZED_OUT,
		       "has bounds that the function may not have stored yet; probe one of its "
		       "statements");
}

static bool uses_frame(const struct pp_operations *operations)
{
	for (size_t i = 0; i < operations->count; i++) {
		unsigned atom = operations->ops[i].atom;

		if (atom == DW_OP_fbreg || atom == DW_OP_call_frame_cfa ||
		    (atom >= DW_OP_reg0 && atom <= DW_OP_bregx))
			return true;
	}
	return false;
}

static int read_operations(Dwarf_Die owner, unsigned attribute, struct pp_operations *out,
			   struct pp_error *err)
{
	Dwarf_Op *ops;

	if (!dwarf_attr_integrate(&owner, attribute, &out->attr) ||
	    pp_is_location_list(&out->attr) || dwarf_getlocation(&out->attr, &ops, &out->count) ||
	    !out->count)
		return fail_form(err);
	out->ops = ops;
	return 0;
}

static int variable_value(struct pp_scope *scope, Dwarf_Die *variable, const struct pp_expr **out,
			  struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies path = { 0 };
	int tag = dwarf_tag(variable);
	struct pp_object object;
	struct pp_value value;
	Dwarf_Attribute attr;

	if (tag != DW_TAG_variable && tag != DW_TAG_formal_parameter)
		return fail_form(err);
	if (dwarf_attr(variable, DW_AT_location, &attr) && !pp_is_static_variable(variable)) {
		if (!scope->site.has_dwarf ||
		    pp_die_path(&scope->site.instance.function, variable, &path, err))
			return pp_fail(err, PP_OPTIMIZED_OUT,
				       "has a bound in the frame of another function");
		if (tag == DW_TAG_variable && !pp_is_location_list(&attr) &&
		    check_frame_is_filled(scope, err))
			return -1;
	}
	if (pp_locate_variable(scope, variable, &object, err))
		return pp_fail_from(err, err, "has a bound that %s", err->message);
	if (object.type.kind != PP_SHAPE_INTEGER)
		return fail_form(err);
	if (pp_object_value(scope, &object, &(struct pp_cast){ .kind = PP_CAST_NONE }, false,
			    &value, err))
		return pp_fail_from(err, err, "has a bound that %s", err->message);
	*out = value.expr;
	return 0;
}

int pp_property_value(struct pp_scope *scope, const struct pp_property *property,
		      const struct pp_expr *descriptor, const struct pp_expr **out,
		      struct pp_error *err)
{
	Dwarf_Die owner = property->owner, variable;
	struct pp_operations operations;

	if (property->kind == PP_PROPERTY_CONSTANT) {
		*out = pp_expr_constant(&scope->builder, (uint64_t)property->value);
		return pp_expr_check(*out, err);
	}
	if (pp_die_reference(&owner, property->attribute, &variable))
		return variable_value(scope, &variable, out, err);
	if (read_operations(owner, property->attribute, &operations, err) ||
	    (uses_frame(&operations) && check_frame_is_filled(scope, err)))
		return -1;
	if (pp_evaluate_property(scope, &operations, descriptor, out, err))
		return pp_fail_from(err, err, "has a bound that %s", err->message);
	return 0;
}

int pp_member_address(struct pp_scope *scope, Dwarf_Die member, const struct pp_expr *record,
		      const struct pp_expr **out, struct pp_error *err)
{
	struct pp_operations operations;

	if (read_operations(member, DW_AT_data_member_location, &operations, err))
		return -1;

	/* The expression expects the record's address on the stack. */
	PP_AUTO_FREE Dwarf_Op *ops = calloc(operations.count + 1, sizeof(*ops));

	if (!ops)
		return pp_fail_no_memory(err);
	ops->atom = DW_OP_push_object_address;
	memcpy(ops + 1, operations.ops, operations.count++ * sizeof(*ops));
	operations.ops = ops;
	if (pp_evaluate_property(scope, &operations, record, out, err))
		return pp_fail_from(err, err, "has a member whose offset %s", err->message);
	return 0;
}
