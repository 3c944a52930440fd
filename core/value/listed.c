/* Checks the location that DWARF gives a variable against the function's code and source. */
#include "value/listed.h"

#include "arch/dataflow.h"
#include "dwarf/die.h"
#include "quirks/escaped.h"
#include "quirks/listed.h"
#include "value/early_step.h"
#include "value/frozen_counter.h"
#include "value/hoisted_assignment.h"
#include "value/holder.h"

enum {
	/* A larger object is filled and changed member by member. */
	MAX_SLOT_SIZE = 16,
	MAX_EPILOGUE = 24, /* instructions */
};

static void inputs_fini(struct pp_inputs *inputs)
{
	pp_vec_fini(&inputs->slots);
}

static int add_memory(struct pp_scope *scope, const struct pp_expr *address, uint64_t size,
		      struct pp_inputs *out, struct pp_error *err)
{
	struct pp_slot slot = { .size = size };

	slot.base = pp_expr_split_address(address, &slot.offset);
	if (slot.base && size <= MAX_SLOT_SIZE && pp_is_stack_address(scope, address))
		return pp_vec_push(&out->slots, slot, err);
	out->has_other_memory = true;
	return 0;
}

static int add_inputs(struct pp_scope *scope, const struct pp_expr *expr, struct pp_inputs *out,
		      struct pp_error *err)
{
	if (!expr)
		return 0;
	if (expr->kind == PP_EXPR_LOAD)
		return add_memory(scope, expr->left, expr->size, out, err);
	out->has_entry_value |= expr->kind == PP_EXPR_AT_ENTRY;
	if (expr->kind == PP_EXPR_REGISTER && expr->reg->dwarf < PP_PROGRAM_COUNTER)
		out->registers |= pp_reg_bit(expr->reg->dwarf);
	if (expr->right && expr->left->kind == PP_EXPR_REGISTER &&
	    expr->left->reg->dwarf < PP_PROGRAM_COUNTER)
		out->operands |= pp_reg_bit(expr->left->reg->dwarf);
	if (add_inputs(scope, expr->left, out, err) || add_inputs(scope, expr->right, out, err))
		return -1;
	return add_inputs(scope, expr->condition, out, err);
}

static int find_inputs(struct pp_scope *scope, const struct pp_object *object,
		       struct pp_inputs *out, struct pp_error *err)
{
	for (size_t i = 0; i < object->location.count; i++) {
		const struct pp_value_piece *piece = &object->location.pieces[i];
		uint64_t size =
			piece->bit_count == PP_WHOLE ? object->type.size : piece->bit_count / 8;

		if ((piece->kind == PP_PIECE_MEMORY &&
		     add_memory(scope, piece->expr, size, out, err)) ||
		    (piece->kind == PP_PIECE_VALUE && add_inputs(scope, piece->expr, out, err)))
			return -1;
	}
	return 0;
}

/* Those of the registers that hold nothing of the function's when it is called. */
static uint64_t unfilled_at_entry(const struct pp_arch *arch, uint64_t registers)
{
	for (uint64_t rest = registers; rest; rest &= rest - 1) {
		int number = __builtin_ctzll(rest);
		const struct pp_reg *reg = pp_reg_by_dwarf(arch, number);

		if (!reg || number == pp_stack_register(arch) || pp_may_hold_argument(arch, reg))
			registers &= ~pp_reg_bit(number);
	}
	return registers;
}

/* The last earlier marker of the site's line that leads to it; failing that, the last; or NULL. */
static int find_earlier_marker(const struct pp_listed *entry, const struct pp_moment *site,
			       const struct pp_row **out, struct pp_error *err)
{
	struct pp_line_rows rows = pp_body_rows_on(entry->body, entry->line);
	size_t count = PP_COUNT_LEADING(
		i, rows.count, pp_row_is_before(&entry->body->rows.items[rows.items[i]], site));
	int leads = 0;

	for (*out = NULL; count-- && !leads;) {
		const struct pp_row *row = &entry->body->rows.items[rows.items[count]];

		if (!row->is_statement || !pp_same_file(row->file, entry->instance->declared.file))
			continue;
		leads = pp_flow_leads_to(&entry->body->graph, row->address, site->pc, err);
		*out = leads || !*out ? row : *out;
	}
	return leads < 0 ? -1 : 0;
}

static bool is_computed(const struct pp_operations *operations)
{
	return operations->ops[operations->count - 1].atom == DW_OP_stack_value;
}

/* A bit for the register that the operations give as it is; else 0. */
static uint64_t plain_register(const struct pp_operations *operations)
{
	const Dwarf_Op *op = operations->ops;
	bool is_copied = operations->count == 2 && is_computed(operations) &&
			 op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31 && !op->number;

	return pp_reg_bit(is_copied ? op->atom - DW_OP_breg0 : pp_register_of(operations));
}

static void find_neighbours(struct pp_listed *entry, Dwarf_Die *die)
{
	struct pp_moment before = { entry->start - 1, PP_LAST_VIEW, .kind = PP_MOMENT_INSTRUCTION };
	struct pp_moment after = { entry->end, PP_LAST_VIEW, .kind = PP_MOMENT_INSTRUCTION };
	struct pp_operations other;

	entry->has_before = pp_location_at(die, DW_AT_location, before, &other);
	entry->register_before = entry->has_before ? plain_register(&other) : 0;
	entry->has_after = pp_location_at(die, DW_AT_location, after, &other);
}

/* An epilogue in the function's middle cuts an entry in two. Gives the start of the first. */
static uint64_t start_before_epilogue(const struct pp_listed *entry, Dwarf_Die *die,
				      const struct pp_operations *operations)
{
	const struct pp_flow_graph *graph = &entry->body->graph;
	const struct pp_flow_node *first = pp_flow_at(graph, entry->start);
	struct pp_operations there;

	for (const struct pp_flow_node *node = first;
	     node && !first->fallen_into && node != graph->items && first - node < MAX_EPILOGUE;) {
		struct pp_moment moment = { (--node)->address, PP_LAST_VIEW,
					    .kind = PP_MOMENT_INSTRUCTION };

		if (pp_location_at(die, DW_AT_location, moment, &there))
			return node + 1 != first && pp_same_operations(operations, &there)
				       ? there.start
				       : entry->start;
	}
	return entry->start;
}

/* Also fills in the entry's body and line. `out` is NULL if the site has no line. */
static int find_instance(struct pp_scope *scope, struct pp_listed *entry,
			 struct pp_body_instance **out, struct pp_error *err)
{
	const char *file;

	if (pp_function_body(scope->function, &entry->body, err))
		return -1;
	entry->instance = *out =
		pp_site_line(&scope->site, &file, &entry->line)
			? pp_body_instance_of(entry->body, &scope->site.instance.die)
			: NULL;
	return 0;
}

int pp_find_assignments(struct pp_scope *scope, const char *name, struct pp_listed *entry,
			struct pp_assignment_list *out, struct pp_error *err)
{
	struct pp_body_instance *instance;

	*out = (struct pp_assignment_list){ 0 };
	if (find_instance(scope, entry, &instance, err))
		return -1;
	return instance ? pp_function_assignments(scope->function, instance, scope->site.source_dir,
						  name, out, err)
			: 0;
}

int pp_find_marked(struct pp_scope *scope, char mark, const char *name, struct pp_listed *entry,
		   struct pp_assignment_list *out, struct pp_error *err)
{
	const char *marked = pp_arena_printf(scope->builder.arena, "%c%s", mark, name);

	*out = (struct pp_assignment_list){ 0 };
	return marked ? pp_find_assignments(scope, marked, entry, out, err)
		      : pp_fail_no_memory(err);
}

/* The later kinds weigh more. */
enum agreement {
	IS_THERE_TOO,
	IS_NOWHERE,
	IS_ELSEWHERE,
};

static enum agreement compare_at(Dwarf_Die *die, const struct pp_operations *operations,
				 const struct pp_addresses *addresses)
{
	enum agreement worst = IS_THERE_TOO;

	PP_EACH(address, addresses) {
		struct pp_moment moment = { *address, PP_LAST_VIEW, .kind = PP_MOMENT_INSTRUCTION };
		struct pp_operations there;

		if (!pp_location_at(die, DW_AT_location, moment, &there))
			worst = IS_NOWHERE;
		else if (!pp_same_operations(operations, &there))
			return IS_ELSEWHERE;
	}
	return worst;
}

/*
 * A label has no view, so a marker at its address may stand before it. An entry that ends among
 * those views then holds for the path that falls in, and need not for the jumps. One that ends with
 * the line's assignment is taken to hold.
 */
static int check_holds_past_label(struct pp_scope *scope, Dwarf_Die *die,
				  const struct pp_operations *operations, struct pp_listed *entry,
				  struct pp_error *err)
{
	PP_AUTO_VEC struct pp_addresses jumps = { 0 };
	struct pp_assignment_list assignments;

	if (scope->site.moment.kind != PP_MOMENT_LINE || !pp_die_name(die))
		return 0;
	if (pp_function_jumps_into(scope->function, entry->pc, &jumps, err))
		return -1;

	enum agreement agreement = compare_at(die, operations, &jumps);

	if (agreement == IS_THERE_TOO)
		return 0;
	if (pp_find_assignments(scope, pp_die_name(die), entry, &assignments, err))
		return -1;
	PP_EACH(assignment, &assignments)
		if (assignment->line == entry->line)
			return 0;
	if (agreement == IS_ELSEWHERE || is_computed(operations))
		return pp_fail(err, PP_OPTIMIZED_OUT,
			       "is known on only one of the paths that join here");
	scope->doubt =
		"may be wrong on some of the paths that join here: DWARF places it for only one";
	return 0;
}

int pp_find_lending(struct pp_scope *scope, Dwarf_Die *die, struct pp_listed *entry, int *out,
		    struct pp_error *err)
{
	struct pp_assignment_list places;

	if (pp_find_marked(scope, '&', pp_die_name(die), entry, &places, err))
		return -1;

	size_t first = pp_assignments_before(&places, pp_declared_position(die).line);

	*out = first < places.count && places.items[first].line < entry->line
		       ? places.items[first].line
		       : 0;
	return 0;
}

static int check_is_not_escaped(struct pp_scope *scope, Dwarf_Die *die, struct pp_listed *entry,
				const struct pp_inputs *inputs,
				const struct pp_assignment_list *assignments, struct pp_error *err)
{
	struct pp_lent lent = { die, .assignments = assignments };

	if (!pp_quirk_is_on(&scope->quirks, PP_LLVM_ESCAPED_VARIABLE) || inputs->has_other_memory ||
	    pp_has_no_inputs(inputs))
		return 0;
	if (pp_find_lending(scope, die, &(struct pp_listed){ 0 }, &lent.since, err))
		return -1;
	return lent.since ? pp_check_is_not_escaped(entry, inputs, &lent, err) : 0;
}

static int check_by_gcc(struct pp_scope *scope, Dwarf_Die *die,
			const struct pp_operations *operations, struct pp_listed *entry,
			const struct pp_inputs *inputs,
			const struct pp_assignment_list *assignments, struct pp_error *err)
{
	int lent_since = 0;

	if (inputs->has_entry_value && operations->count == 2 &&
	    assignments->items->line < entry->line &&
	    pp_find_lending(scope, die, &(struct pp_listed){ 0 }, &lent_since, err))
		return -1;
	/* GCC does not follow assignments without its markers, nor those of a lambda. */
	if (inputs->has_entry_value && (!entry->body->has_markers || lent_since))
		return pp_fail(err, PP_OPTIMIZED_OUT,
			       "is known only as it was at the entry, and line %d assigns to it",
			       assignments->items->line);

	if ((inputs->has_entry_value && operations->count == 2 &&
	     pp_check_markers_remain(entry, assignments, err)) ||
	    (inputs->registers && pp_check_is_not_stepped(entry, die, assignments, err)) ||
	    (pp_has_no_inputs(inputs) && pp_check_is_not_frozen(entry, assignments, err)) ||
	    (entry->body->has_markers && !dwarf_hasattr(die, DW_AT_GNU_locviews) &&
	     pp_check_is_not_own(entry, inputs, assignments, pp_declared_position(die).line,
				 err)) ||
	    pp_check_is_not_hoisted(entry, inputs, die, operations, assignments, err))
		return -1;

	const struct pp_assignment *carried = pp_carried_assignment(assignments, entry->line);
	const struct pp_row *marker;

	if (!carried && !inputs->has_entry_value)
		return 0;
	if (find_earlier_marker(entry, &scope->site.moment, &marker, err))
		return -1;

	uint64_t twin = marker && pp_is_located_so(die, marker->address, marker->view, operations)
				? marker->address
				: 0;

	carried = carried ?: pp_assignment_since(entry, assignments, twin);
	return carried ? pp_check_is_carried(entry, inputs, carried, twin, err) : 0;
}

static bool is_formula(const struct pp_listed *entry, const struct pp_inputs *inputs,
		       const struct pp_object *object)
{
	return entry->is_computed && object->location.count == 1 &&
	       __builtin_popcountll(inputs->registers) > 1;
}

static bool may_lose_half(const struct pp_listed *entry, const struct pp_object *object)
{
	return !entry->is_computed && object->location.count > 1 &&
	       pp_quirk_is_on(entry->quirks, PP_GCC_LOST_HALF);
}

static int check_registers(const struct pp_listed *entry, const struct pp_inputs *inputs,
			   const struct pp_object *object, uint64_t to_fill, struct pp_error *err)
{
	for (; to_fill; to_fill &= to_fill - 1)
		if (pp_check_register_is_filled(entry, __builtin_ctzll(to_fill), err))
			return -1;
	for (uint64_t rest = inputs->operands; rest; rest &= rest - 1)
		if (pp_check_operand_is_kept(entry, __builtin_ctzll(rest), err))
			return -1;
	if (is_formula(entry, inputs, object))
		return pp_check_formula_is_due(entry, inputs->registers, err);
	return may_lose_half(entry, object) ? pp_check_pair_is_kept(entry, inputs->registers, err)
					    : 0;
}

/*
 * LLVM may let an entry run on past the load that fills its register with a new variable. A macro
 * may hide an assignment to the old one, so the evidence is that the load's line declares the new.
 */
static int check_is_not_succeeded(struct pp_scope *scope, Dwarf_Die *die,
				  const struct pp_operations *operations,
				  const struct pp_listed *entry,
				  const struct pp_assignment_list *assignments,
				  struct pp_error *err)
{
	int reg = pp_register_of(operations);
	const struct pp_flow_node *writer =
		reg != PP_NO_DWARF && pp_quirk_is_on(entry->quirks, PP_LLVM_REUSED_SLOT)
			? pp_find_writer(entry, pp_reg_bit(reg))
			: NULL;
	int line = writer ? pp_line_in_instance(entry, writer) : 0;
	struct pp_type_view successor;
	struct pp_dataflow data;

	if (!line || writer->address < entry->start || pp_is_assigned_on(assignments, line) ||
	    !pp_decode_plain(entry, writer, &data) || data.kind != PP_DATA_LOAD || data.base != reg)
		return 0;
	if (pp_widest_holder(scope, scope->site.moment, die, reg, line, &successor, err))
		return -1;
	return successor.size && pp_quirk_apply(entry->quirks, PP_LLVM_REUSED_SLOT)
		       ? pp_fail(err, PP_OPTIMIZED_OUT,
				 "is lost: line %d has loaded another variable into its register",
				 line)
		       : 0;
}

static int check_by_source(struct pp_scope *scope, Dwarf_Die *die,
			   const struct pp_operations *operations, struct pp_listed *entry,
			   const struct pp_inputs *inputs,
			   const struct pp_assignment_list *assignments, struct pp_error *err)
{
	if (check_is_not_escaped(scope, die, entry, inputs, assignments, err) ||
	    check_is_not_succeeded(scope, die, operations, entry, assignments, err))
		return -1;
	if (!assignments->count)
		return pp_check_is_in_turn(entry, inputs, assignments, err);
	if (pp_check_is_ahead(entry, inputs, assignments, err))
		return -1;
	if (scope->quirks.producer.compiler == PP_COMPILER_GCC)
		return check_by_gcc(scope, die, operations, entry, inputs, assignments, err);
	return pp_check_is_assigned(entry, inputs, assignments, err)
		       ?: pp_check_is_in_turn(entry, inputs, assignments, err)
		       ?: pp_check_pass_is_own(entry, inputs, assignments, err)
		       ?: pp_check_is_due(entry, inputs, assignments, pp_declared_position(die).line,
					  err);
}

static bool needs_source(const struct pp_quirks *quirks)
{
	return pp_quirk_is_on(quirks, PP_LLVM_LOST_ASSIGNMENT) ||
	       pp_quirk_is_on(quirks, PP_LLVM_EARLY_ASSIGNMENT) ||
	       pp_quirk_is_on(quirks, PP_GCC_LOST_PASS) ||
	       pp_quirk_is_on(quirks, PP_GCC_EARLY_STEP) ||
	       pp_quirk_is_on(quirks, PP_GCC_FROZEN_COUNTER) ||
	       pp_quirk_is_on(quirks, PP_GCC_HOISTED_ASSIGNMENT);
}

int pp_check_listed(struct pp_scope *scope, Dwarf_Die *die, const struct pp_operations *operations,
		    const struct pp_object *object, struct pp_error *err)
{
	PP_CLEANUP(inputs_fini) struct pp_inputs inputs = { 0 };
	struct pp_site *site = &scope->site;
	struct pp_listed entry = { &scope->quirks,
				   scope->function,
				   .start = operations->start,
				   .end = operations->end,
				   .pc = site->moment.pc,
				   .is_computed = is_computed(operations) };
	bool reads_source = needs_source(&scope->quirks) && site->moment.kind == PP_MOMENT_LINE &&
			    pp_die_name(die);
	struct pp_assignment_list assignments = { 0 };
	struct pp_body_instance *instance;

	if (site->moment.at_entry)
		return 0;
	if (operations->end == entry.pc &&
	    check_holds_past_label(scope, die, operations, &entry, err))
		return -1;
	if (find_inputs(scope, object, &inputs, err))
		return -1;

	uint64_t to_fill = pp_quirk_is_on(&scope->quirks, PP_LLVM_EARLY_REGISTER)
				   ? unfilled_at_entry(scope->builder.arch, inputs.registers)
				   : 0;

	if (!inputs.slots.count && !to_fill && !reads_source && !may_lose_half(&entry, object) &&
	    !is_formula(&entry, &inputs, object))
		return 0;
	if (find_instance(scope, &entry, &instance, err))
		return -1;
	if (!instance)
		return 0;
	find_neighbours(&entry, die);
	if (check_registers(&entry, &inputs, object, to_fill, err) ||
	    (reads_source && pp_function_assignments(scope->function, instance, site->source_dir,
						     pp_die_name(die), &assignments, err)))
		return -1;

	struct pp_listed whole = entry;

	if (inputs.slots.count)
		whole.start = start_before_epilogue(&entry, die, operations);
	PP_EACH(slot, &inputs.slots)
		if (pp_check_slot_is_filled(&entry, slot, &assignments, err) ||
		    pp_check_slot_is_kept(&whole, slot, err))
			return -1;
	if (!reads_source)
		return 0;
	if (is_formula(&entry, &inputs, object) &&
	    pp_check_operands_stay(&entry, inputs.registers, &assignments, err))
		return -1;
	return check_by_source(scope, die, operations, &entry, &inputs, &assignments, err);
}

int pp_check_fixed(struct pp_scope *scope, Dwarf_Die *die, const struct pp_operations *operations,
		   struct pp_error *err)
{
	struct pp_listed entry = { .quirks = &scope->quirks, .function = scope->function };
	struct pp_assignment_list assignments;

	if (dwarf_tag(die) != DW_TAG_formal_parameter || !is_computed(operations) ||
	    scope->site.moment.kind != PP_MOMENT_LINE || !pp_die_name(die) ||
	    !pp_quirk_is_on(&scope->quirks, PP_LLVM_LOST_ASSIGNMENT))
		return 0;
	if (pp_find_assignments(scope, pp_die_name(die), &entry, &assignments, err))
		return -1;
	return pp_check_is_never_assigned(&entry, &assignments, err);
}
