/* Where a variable is at a site. DWARF is checked where compilers are known to get it wrong. */
#include "arch/dataflow.h"
#include "code/body.h"
#include "quirks/stale.h"
#include "value/arrival.h"
#include "value/go.h"
#include "value/holder.h"

int pp_locate_constant(struct pp_scope *scope, Dwarf_Attribute *attr, struct pp_object *object,
		       struct pp_error *err)
{
	struct pp_value_piece piece = { .kind = PP_PIECE_BYTES,
					.bit_count = 8 * object->type.size };
	const char *text = dwarf_formstring(attr);
	Dwarf_Block block;
	Dwarf_Word number;

	if (text) {
		piece.bytes = (struct pp_bytes){ (const uint8_t *)text, strlen(text) + 1 };
	} else if (!dwarf_formblock(attr, &block)) {
		piece.bytes = (struct pp_bytes){ block.data, block.length };
	} else {
		/* Compilers zero-extend the fixed-size forms, and use sdata for negatives. */
		if (dwarf_formudata(attr, &number))
			return pp_fail(err, PP_UNSUPPORTED,
				       "is a constant in an unknown DWARF form");
		piece.kind = PP_PIECE_VALUE;
		piece.expr = pp_expr_constant(&scope->builder, number);
		piece.valid_bits = 64;
	}
	return pp_location_of(&scope->builder, &piece, 1, &object->location, err);
}

static bool is_static(const struct pp_operations *operations)
{
	for (size_t i = 0; i < operations->count; i++) {
		unsigned atom = operations->ops[i].atom;

		if (atom == DW_OP_fbreg || atom == DW_OP_call_frame_cfa || atom == DW_OP_regx ||
		    atom == DW_OP_bregx || (atom >= DW_OP_reg0 && atom <= DW_OP_breg31))
			return false;
	}
	return true;
}

bool pp_is_static_variable(Dwarf_Die *die)
{
	struct pp_operations operations;

	return pp_location_at(die, DW_AT_location, (struct pp_moment){ .pc = 0 }, &operations) &&
	       !pp_is_location_list(&operations.attr) && is_static(&operations);
}

bool pp_is_at_one_address(Dwarf_Die *die)
{
	struct pp_operations operations;

	return pp_location_at(die, DW_AT_location, (struct pp_moment){ .pc = 0 }, &operations) &&
	       operations.count == 1 && is_static(&operations);
}

int pp_check_variable_attributes(Dwarf_Die *die, struct pp_error *err)
{
	static const struct {
		unsigned code;
		const char *name;
	} attributes[] = {
		{ DW_AT_endianity, "DW_AT_endianity" },
		{ DW_AT_segment, "DW_AT_segment" },
		{ DW_AT_address_class, "DW_AT_address_class" },
		{ DW_AT_start_scope, "DW_AT_start_scope" },
		{ DW_AT_is_optional, "DW_AT_is_optional" },
	};
	Dwarf_Attribute attr;
	Dwarf_Word value;

	for (size_t i = 0; i < PP_COUNT(attributes); i++) {
		int found = pp_find_attribute(die, attributes[i].code, &attr, err);

		if (found < 0)
			return -1;
		/* For each of them, 0 is the default. */
		if (found && (dwarf_formudata(&attr, &value) || value))
			return pp_fail(err, PP_UNSUPPORTED, "has %s, which is not supported",
				       attributes[i].name);
	}
	return 0;
}

static bool is_in_register(const struct pp_operations *operations)
{
	unsigned atom = operations->ops->atom;

	return atom == DW_OP_regx || (atom >= DW_OP_reg0 && atom <= DW_OP_reg31);
}

static bool is_unoptimized(const struct pp_scope *scope)
{
	return scope->function && scope->function->is_unoptimized;
}

bool pp_is_own_parameter(struct pp_scope *scope, Dwarf_Die *die)
{
	const struct pp_instance *instance = &scope->site.instance;

	return dwarf_tag(die) == DW_TAG_formal_parameter &&
	       pp_same_die(&instance->die, &instance->function);
}

static bool is_arriving(struct pp_scope *scope, Dwarf_Die *die)
{
	return pp_moment_is_start(&scope->site.moment) && scope->site.moment.at_entry &&
	       pp_is_own_parameter(scope, die);
}

/* Refuses unless the block or instance that declares the variable has code at the site. */
static int check_scope_covers_site(struct pp_site *site, Dwarf_Die *variable, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies path = { 0 };
	int covers = 0;

	if (pp_die_path(&site->instance.die, variable, &path, err)) {
		/* Here that only means that it is declared outside the instance. */
		if (err->reason != PP_CORRUPT)
			return -1;
	} else if (path.count > 1) {
		covers = dwarf_haspc(&path.items[path.count - 2], site->moment.pc);
	}
	if (covers)
		return covers < 0 ? pp_fail_dwarf(err) : 0;
	return pp_fail(err, PP_OPTIMIZED_OUT,
		       "is gone: the compiler has moved its whole block ahead of this place");
}

/* One location for a whole scope holds neither in the prologue nor after that scope. */
static int locate_fixed(struct pp_scope *scope, Dwarf_Die *die,
			const struct pp_operations *operations, struct pp_object *object,
			struct pp_error *err)
{
	struct pp_site *site = &scope->site;
	Dwarf_Die *function = &site->instance.function;
	uint64_t entry = 0, body = 0;

	if ((site->moment.doubts & PP_DOUBT_MEMORY) && !is_static(operations) &&
	    check_scope_covers_site(site, die, err))
		return -1;
	if (!is_static(operations) && !(is_in_register(operations) && !is_unoptimized(scope))) {
		entry = pp_entry_of(scope->image, function);
		if (pp_scope_prologue_end(scope, &body, err))
			return -1;
		if (site->moment.at_entry ? body != entry || pp_is_own_parameter(scope, die)
					  : site->moment.pc >= entry && site->moment.pc < body) {
			if (!pp_is_own_parameter(scope, die))
				return pp_fail(err, PP_OPTIMIZED_OUT,
					       "is in a stack frame that is not yet set up");
			return pp_locate_as_passed(scope, die, operations, body ? body : entry,
						   object, err);
		}
	}
	if (is_in_register(operations) && pp_doubt_fixed_register(scope, die, object, err))
		return -1;
	if (pp_check_fixed(scope, die, operations, err) ||
	    pp_locate_operations(scope, die, operations, object->type.size, &object->location, err))
		return -1;
	return pp_doubt_slot(scope, die, object, err);
}

static bool is_computed(const struct pp_location *location)
{
	for (size_t i = 0; i < location->count; i++) {
		const struct pp_expr *expr = location->pieces[i].expr;

		if (location->pieces[i].kind != PP_PIECE_VALUE)
			continue;
		if (expr->kind == PP_EXPR_BITS && expr->bit_offset == 0)
			expr = expr->left;
		if (expr->kind != PP_EXPR_REGISTER && expr->kind != PP_EXPR_CONSTANT &&
		    expr->kind != PP_EXPR_LOAD && expr->kind != PP_EXPR_ADDRESS)
			return true;
	}
	return false;
}

static bool is_partial(const struct pp_object *object)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < object->location.count; i++) {
		const struct pp_value_piece *piece = &object->location.pieces[i];

		if (piece->bit_count == PP_WHOLE)
			return false;
		bits += piece->kind == PP_PIECE_MISSING ? 0 : piece->bit_count;
	}
	return bits < 8 * object->type.size;
}

/* DWARF may place the pieces of a parameter only as the code takes it apart. */
static int complete_parameter(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *object,
			      struct pp_error *err)
{
	struct pp_object whole;

	if (!pp_locate_parameter(scope, pp_die_name(die), &whole, err))
		*object = whole;
	else if (!pp_is_refusal(err))
		return -1;
	return 0;
}

/* When LLVM spills the operand of a computed value, it may forget to read the stack slot. */
static int check_spills_are_read(struct pp_scope *scope, const struct pp_object *object,
				 struct pp_error *err)
{
	if (object->type.kind == PP_SHAPE_POINTER || object->type.kind == PP_SHAPE_REFERENCE ||
	    scope->site.moment.at_entry || !pp_quirk_is_on(&scope->quirks, PP_LLVM_UNREAD_SPILL))
		return 0;
	for (size_t i = 0; i < object->location.count; i++)
		if (object->location.pieces[i].kind == PP_PIECE_VALUE &&
		    pp_is_stack_address(scope, object->location.pieces[i].expr) &&
		    pp_quirk_apply(&scope->quirks, PP_LLVM_UNREAD_SPILL))
			return pp_fail(
				err, PP_OPTIMIZED_OUT,
				"is lost: DWARF gives a stack address in place of its value");
	return 0;
}

static int check_is_extended(struct pp_scope *scope, Dwarf_Die *die,
			     const struct pp_operations *operations, const struct pp_object *object,
			     struct pp_error *err)
{
	struct pp_stay stay = { operations->start, operations->end, pp_register_of(operations),
				PP_NO_DWARF };
	struct pp_operations next;
	uint64_t start;

	if (!pp_quirk_is_on(&scope->quirks, PP_LLVM_UNEXTENDED_REGISTER) ||
	    stay.reg == PP_NO_DWARF || scope->site.moment.at_entry ||
	    object->type.kind != PP_SHAPE_INTEGER ||
	    object->type.size != scope->builder.arch->word_size)
		return 0;
	if (pp_location_first(die, stay.end, &next, &start) && start == stay.end)
		stay.next = pp_register_of(&next);
	return pp_check_is_extended(&scope->quirks, scope->function, &stay, err);
}

static bool ends_in_comparison(const struct pp_operations *operations)
{
	const Dwarf_Op *end = operations->ops + operations->count;

	return operations->count > 1 && end[-2].atom >= DW_OP_eq && end[-2].atom <= DW_OP_ne;
}

/* For `bool odd = x & 1`, GCC gives the location of x. A true bool loses nothing by the mask. */
static int keep_lowest_bit(struct pp_scope *scope, Dwarf_Die *die,
			   const struct pp_operations *operations, struct pp_object *object,
			   struct pp_error *err)
{
	struct pp_value_piece piece = *object->location.pieces;
	struct pp_type_view holder;

	if (!pp_quirk_is_on(&scope->quirks, PP_GCC_WIDE_BOOL) || object->location.count != 1 ||
	    piece.kind != PP_PIECE_VALUE || object->type.ops->kind(&object->type) != PP_TYPE_BOOL)
		return 0;
	if (ends_in_comparison(operations) ||
	    (piece.expr->kind == PP_EXPR_AT_ENTRY && pp_is_own_parameter(scope, die)))
		return 0;
	if (piece.expr->kind == PP_EXPR_REGISTER) {
		if (pp_widest_holder(scope, scope->site.moment, die, piece.expr->reg->dwarf, 0,
				     &holder, err))
			return -1;
		if (holder.kind == PP_SHAPE_VOID || holder.ops->kind(&holder) == PP_TYPE_BOOL)
			return 0;
	}

	const struct pp_expr *bit = pp_expr_bits(&scope->builder, piece.expr, 0, 1, false);

	if (pp_expr_check(bit, err))
		return -1;
	if (bit == piece.expr || (bit->kind == PP_EXPR_CONSTANT && bit->value == piece.expr->value))
		return 0;
	pp_quirk_apply(&scope->quirks, PP_GCC_WIDE_BOOL);
	piece.expr = bit;
	return pp_location_of(&scope->builder, &piece, 1, &object->location, err);
}

static bool has_entry_value(const struct pp_operations *operations)
{
	return operations->ops->atom == DW_OP_entry_value ||
	       operations->ops->atom == DW_OP_GNU_entry_value;
}

/*
 * LLVM keeps the entry value until the code computes the next, which may be lines too late. So does
 * GCC in a function that has lost its statement markers.
 */
static int check_is_unassigned(struct pp_scope *scope, Dwarf_Die *die,
			       struct pp_operations operations, struct pp_error *err)
{
	const struct pp_body *body;
	uint64_t start;

	if (!scope->saves_registers || scope->site.moment.at_entry || !has_entry_value(&operations))
		return 0;
	if (pp_function_body(scope->function, &body, err))
		return -1;
	if (body->has_markers)
		return 0;
	for (uint64_t from = operations.end; pp_location_first(die, from, &operations, &start);
	     from = start + 1)
		if (!has_entry_value(&operations))
			return pp_fail(err, PP_OPTIMIZED_OUT,
				       "is known only as it was at the entry, and may have been "
				       "assigned since");
	return 0;
}

/* A parameter that is passed starts in its register. GCC starts one that a clone lacks with
 * DW_OP_entry_value. */
static int check_is_not_removed(struct pp_scope *scope, Dwarf_Die *die,
				const struct pp_operations *operations, struct pp_error *err)
{
	struct pp_operations first;

	if (!has_entry_value(operations) || !pp_is_own_parameter(scope, die) ||
	    !pp_location_at(die, DW_AT_location,
			    (struct pp_moment){ scope->function->entry, PP_LAST_VIEW,
						.kind = PP_MOMENT_CALL },
			    &first) ||
	    !has_entry_value(&first) || !pp_quirk_apply(&scope->quirks, PP_GCC_REMOVED_PARAMETER))
		return 0;
	return pp_fail(err, PP_OPTIMIZED_OUT, "is not passed to this clone of the function");
}

/* A bit for each register whose value at the entry the expression takes. */
static uint64_t entry_registers(const struct pp_expr *expr)
{
	if (!expr)
		return 0;
	if (expr->kind == PP_EXPR_AT_ENTRY && expr->left->kind == PP_EXPR_REGISTER)
		return pp_reg_bit(expr->left->reg->dwarf);
	return entry_registers(expr->left) | entry_registers(expr->right) |
	       entry_registers(expr->condition);
}

/* The registers in which the function's parameters start; all of them if DWARF does not tell. */
static uint64_t parameter_registers(struct pp_function *function)
{
	struct pp_moment entry = { function->entry, PP_LAST_VIEW, .kind = PP_MOMENT_CALL };
	struct pp_operations first;
	uint64_t registers = 0;
	Dwarf_Die child;

	pp_for_each_child(child, &function->die) {
		int tag = dwarf_tag(&child);

		if (tag != DW_TAG_formal_parameter && tag != DW_TAG_GNU_formal_parameter_pack &&
		    tag != DW_TAG_unspecified_parameters)
			continue;
		if (!pp_location_at(&child, DW_AT_location, entry, &first) ||
		    pp_register_of(&first) == PP_NO_DWARF)
			return UINT64_MAX;
		registers |= pp_reg_bit(pp_register_of(&first));
	}
	return registers;
}

/* When GCC inlines a function, an unused parameter may keep the entry value of its own register. */
static int check_entry_values(struct pp_scope *scope, const struct pp_location *location,
			      struct pp_error *err)
{
	uint64_t registers = 0;

	for (size_t i = 0; i < location->count && scope->site.inlined; i++)
		if (location->pieces[i].kind == PP_PIECE_VALUE)
			registers |= entry_registers(location->pieces[i].expr);
	if (!registers || !(registers & ~parameter_registers(scope->function)) ||
	    !pp_quirk_apply(&scope->quirks, PP_GCC_REMOVED_PARAMETER))
		return 0;
	return pp_fail(err, PP_OPTIMIZED_OUT,
		       "is lost: DWARF takes it from an argument that '%s' does not have",
		       pp_die_name(&scope->function->die) ?: "the function");
}

/* GCC may bind a parameter after the entry's view, but does so before the first statement's. */
static bool is_bound_in_next_view(struct pp_scope *scope, Dwarf_Die *die, struct pp_operations *out)
{
	struct pp_moment next = scope->site.moment;

	return pp_moment_is_start(&next) && next.view++ != PP_LAST_VIEW &&
	       pp_location_at(die, DW_AT_location, next, out) &&
	       pp_quirk_apply(&scope->quirks, PP_GCC_LATE_BINDING);
}

static int locate_listed(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *object,
			 struct pp_error *err)
{
	struct pp_moment moment = scope->site.moment;
	bool is_passed = is_arriving(scope, die);
	struct pp_operations operations;
	uint64_t start;
	int found = pp_find_location(die, DW_AT_location, moment, &operations, err);

	if (found < 0)
		return -1;
	if (found || is_bound_in_next_view(scope, die, &operations)) {
		if (moment.kind == PP_MOMENT_INLINED_CALL && (moment.doubts & PP_DOUBT_PASS) &&
		    operations.end == moment.pc)
			return pp_fail(err, PP_OPTIMIZED_OUT,
				       "is known only on the way into the loop that starts here");
		if (check_is_not_removed(scope, die, &operations, err) ||
		    check_is_unassigned(scope, die, operations, err) ||
		    pp_locate_operations(scope, die, &operations, object->type.size,
					 &object->location, err) ||
		    pp_restore_cut_register(scope, die, &operations, object, err) ||
		    check_entry_values(scope, &object->location, err) ||
		    check_is_extended(scope, die, &operations, object, err) ||
		    pp_check_listed(scope, die, &operations, object, err) ||
		    keep_lowest_bit(scope, die, &operations, object, err) ||
		    pp_lay_out_go_pieces(scope, die, object, err) ||
		    pp_check_go_is_current(scope, die, object, err))
			return -1;
		/* If the first statement needs no code, LLVM starts with its result. */
		if (is_passed && is_computed(&object->location) &&
		    pp_quirk_apply(&scope->quirks, PP_LLVM_COMPUTED_AT_ENTRY))
			return pp_locate_parameter(scope, pp_die_name(die), object, err);
		return is_passed && is_partial(object) ? complete_parameter(scope, die, object, err)
						       : 0;
	}
	if (!is_passed || !pp_location_first(die, moment.pc, &operations, &start))
		return pp_fail_missing(PP_OPTIMIZED_OUT, err);
	return pp_locate_as_passed(scope, die, &operations, start, object, err);
}

/* 1 if the site's entry of a location list has held since the call, while the register has not. */
static int outlasts_register(struct pp_scope *scope, Dwarf_Die *die, const struct pp_reg *reg,
			     struct pp_error *err)
{
	const struct pp_flow_graph *graph;
	struct pp_operations operations;
	struct pp_dataflow data;

	if (!scope->function ||
	    !pp_location_at(die, DW_AT_location, scope->site.moment, &operations) ||
	    operations.start != scope->function->entry)
		return 0;
	if (pp_function_flow(scope->function, &graph, err))
		return -1;
	PP_EACH(node, graph)
		if (node->address >= operations.start &&
		    (node->step.flow == PP_FLOW_CALL ||
		     (pp_decode_node(scope->image, node, &data) &&
		      (data.sets & pp_reg_bit(reg->dwarf)))))
			return node->address < scope->site.moment.pc;
	return 0;
}

/* 1 if only a straight run that leaves the register alone leads from the entry to the site. */
static int is_as_passed(struct pp_scope *scope, const struct pp_reg *reg, struct pp_error *err)
{
	const struct pp_flow_graph *graph;
	struct pp_dataflow data;

	if (pp_function_flow(scope->function, &graph, err))
		return -1;

	const struct pp_flow_node *node = pp_flow_at(graph, scope->function->entry),
				  *site = pp_flow_at(graph, scope->site.moment.pc);

	if (!node || !site || site < node)
		return 0;
	for (; node < site; node++)
		if (node->step.flow != PP_FLOW_NEXT || node[1].jumped_to ||
		    !pp_decode_node(scope->image, node, &data) ||
		    (data.sets & pp_reg_bit(reg->dwarf)))
			return 0;
	return 1;
}

/*
 * Of a struct that comes by address, LLVM may give the stack slot of that address. GCC gives the
 * register that first holds it, for the whole function.
 */
static int check_reference(struct pp_scope *scope, Dwarf_Die *die, bool is_fixed,
			   struct pp_object *object, struct pp_error *err)
{
	const struct pp_value_piece *piece = object->location.pieces;
	int64_t offset;

	if (object->type.kind != PP_SHAPE_RECORD || piece->bit_count != PP_WHOLE ||
	    !pp_is_own_parameter(scope, die) ||
	    !(object->type.is_passed_by_address ||
	      pp_is_passed_by_reference(scope->builder.arch, object->type.size)))
		return 0;

	bool is_slot = pp_quirk_is_on(&scope->quirks, PP_LLVM_INDIRECT_PARAMETER) &&
		       pp_is_argument_address(scope, piece->expr);
	const struct pp_reg *base = pp_expr_split_address(piece->expr, &offset);
	int is_everywhere = is_fixed;

	if (!is_fixed && base && pp_may_hold_argument(scope->builder.arch, base) &&
	    pp_quirk_is_on(&scope->quirks, PP_GCC_INDIRECT_PARAMETER) &&
	    (is_everywhere = outlasts_register(scope, die, base, err)) < 0)
		return -1;

	/* Unoptimised code copies the address to a saved register, unless it never reads it. */
	bool is_register =
		is_everywhere && base && !pp_is_stack_address(scope, piece->expr) &&
		(!is_unoptimized(scope) ||
		 (!scope->site.moment.at_entry && pp_may_hold_argument(scope->builder.arch, base)));

	if (!(is_slot || is_register) ||
	    !pp_quirk_apply(&scope->quirks,
			    is_slot ? PP_LLVM_INDIRECT_PARAMETER : PP_GCC_INDIRECT_PARAMETER))
		return 0;
	if (scope->site.moment.at_entry)
		return is_slot ? pp_locate_parameter(scope, pp_die_name(die), object, err) : 0;

	/* Optimised code need not keep the caller's copy up to date. */
	bool is_callers_copy = is_register && !offset && is_unoptimized(scope);
	int is_intact = is_callers_copy ? is_as_passed(scope, base, err) : 0;

	if (is_intact)
		return is_intact < 0 ? -1 : 0;
	if (is_callers_copy && scope->saves_registers) {
		struct pp_value_piece passed = *piece;

		return pp_entry_register(scope, base, &passed.expr, err)
			       ?: pp_location_of(&scope->builder, &passed, 1, &object->location,
						 err);
	}
	return pp_fail(err, PP_OPTIMIZED_OUT,
		       "is lost: it is passed by address, and DWARF does not follow that address");
}

/* Where GCC records an entry after the instance's first calls, it may keep only later values. */
static bool may_be_assigned(const struct pp_moment *moment, Dwarf_Die *die)
{
	return moment->kind == PP_MOMENT_INLINED_CALL && (moment->doubts & PP_DOUBT_STATEMENT) &&
	       dwarf_tag(die) == DW_TAG_formal_parameter && !pp_die_is_const(die);
}

static bool has_constant_piece(const struct pp_location *location)
{
	for (size_t i = 0; i < location->count; i++)
		if (location->pieces[i].kind == PP_PIECE_VALUE &&
		    location->pieces[i].expr->kind == PP_EXPR_CONSTANT)
			return true;
	return false;
}

/* If a loop's passes share one address, GCC may keep only the last one's constant for them all. */
static int check_is_not_collapsed(struct pp_scope *scope, Dwarf_Die *die, struct pp_error *err)
{
	if (!(scope->site.moment.doubts & PP_DOUBT_PASS) || pp_die_is_const(die) ||
	    !pp_quirk_apply(&scope->quirks, PP_GCC_COLLAPSED_CONSTANT))
		return 0;
	return pp_fail(err, PP_OPTIMIZED_OUT,
		       "has one recorded value for several runs that share this address");
}

static int locate_as_described(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *out,
			       struct pp_error *err)
{
	struct pp_operations operations;
	Dwarf_Attribute attr;

	*out = (struct pp_object){ .bit_count = 0 };
	if (pp_check_variable_attributes(die, err) ||
	    pp_type_of_die(scope->dwarf, die, &out->type, err))
		return -1;

	int has_location = pp_find_attribute(die, DW_AT_location, &attr, err);

	if (has_location < 0)
		return -1;

	bool is_fixed = has_location && !pp_is_location_list(&attr) &&
			pp_location_at(die, DW_AT_location, scope->site.moment, &operations);
	bool differs_by_copy =
		dwarf_hasattr(die, DW_AT_abstract_origin) &&
		!(is_fixed && is_static(&operations) && !dwarf_hasattr(die, DW_AT_location));

	if ((scope->site.moment.doubts & PP_DOUBT_INSTANCE) && differs_by_copy)
		return pp_fail(
			err, PP_OPTIMIZED_OUT,
			"belongs to one of several inlined copies, and DWARF does not tell which");
	if (may_be_assigned(&scope->site.moment, die))
		return pp_fail(err, PP_OPTIMIZED_OUT,
			       "may have been assigned: the function's first statements run before "
			       "the entry that DWARF gives");
	if (has_location) {
		if (is_fixed ? locate_fixed(scope, die, &operations, out, err)
			     : locate_listed(scope, die, out, err))
			return -1;
		if (is_fixed && has_constant_piece(&out->location) &&
		    check_is_not_collapsed(scope, die, err))
			return -1;
		return check_spills_are_read(scope, out, err)
			       ?: check_reference(scope, die, is_fixed, out, err);
	}
	if (dwarf_hasattr(die, DW_AT_const_value) && check_is_not_collapsed(scope, die, err))
		return -1;
	if (dwarf_attr_integrate(die, DW_AT_const_value, &attr))
		return pp_locate_constant(scope, &attr, out, err);
	return pp_fail_missing(PP_OPTIMIZED_OUT, err);
}

int pp_locate_variable(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *out,
		       struct pp_error *err)
{
	scope->doubt = scope->member = NULL;
	scope->is_thread_local = false;
	if (locate_as_described(scope, die, out, err))
		return -1;
	out->caution = out->caution ?: scope->doubt;
	if (!out->caution && pp_doubt_constant(scope, die, out, err))
		return -1;
	if (out->type.kind == PP_SHAPE_RECORD && pp_is_own_parameter(scope, die) &&
	    !is_unoptimized(scope) && pp_check_record_is_filled(scope, out, err))
		return -1;
	if (is_arriving(scope, die) && scope->quirks.producer.compiler == PP_COMPILER_LLVM &&
	    !is_unoptimized(scope))
		return pp_check_llvm_passes(scope, die, out, err);
	return 0;
}
