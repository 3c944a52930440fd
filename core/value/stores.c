/*
 * A value in memory is what memory holds when the probe fires, and a scheduler moves stores across
 * the starts of statements:
 *
 *	d84:	movl $7, 0x44(%rbx)	line 11, whose marker is at d98
 *	d94:	mov %rax, 0x70(%rbx)	line 10
 *	d98:	cmp %rcx, 8(%rsp)
 *
 * No store passes a call that may read it, so only the site's run between two calls is searched.
 */
#include <sys/param.h>

#include "code/addresses.h"
#include "code/body.h"
#include "quirks/paths.h"
#include "quirks/stale.h"
#include "value/listed.h"

enum {
	MAX_INSTRUCTIONS = 128, /* on each side of the site */
	MAX_LINES_AHEAD = 8, /* to an assignment whose store is merged with one before the site */
};

struct run {
	struct pp_scope *scope;
	const struct pp_flow_graph *graph;
	const struct pp_flow_node *first, *site, *end;
	const struct pp_body *body; /* loaded once a store matters */
};

/* Bytes at a constant distance from a pointer. */
struct place {
	const struct pp_expr *pointer;
	const struct pp_reg *base; /* NULL if that is not a register */
	int64_t offset;
	uint64_t size;
	bool is_in_frame;
};

static bool find_run(struct run *run)
{
	const struct pp_flow_node *site = pp_flow_at(run->graph, run->scope->site.address);

	if (!site)
		return false;
	run->first = pp_plain_run_start(site, MAX_INSTRUCTIONS);
	run->site = run->end = site;
	while (run->end < site + MIN(site->straight_rest + 1, MAX_INSTRUCTIONS) &&
	       run->end->step.flow == PP_FLOW_NEXT)
		run->end++;
	return true;
}

static struct pp_dataflow dataflow_of(const struct run *run, const struct pp_flow_node *node)
{
	struct pp_dataflow data;

	return pp_decode_node(run->scope->image, node, &data) ? data : pp_no_dataflow;
}

/* Whether the register is at the instruction as it is at the site. */
static bool is_kept(const struct run *run, const struct pp_flow_node *node, int reg)
{
	for (const struct pp_flow_node *at = MIN(node, run->site); at < MAX(node, run->site); at++)
		if (dataflow_of(run, at).sets & pp_reg_bit(reg))
			return false;
	return true;
}

/* Whether an instruction in the run, or not far before, copies one register to the other. */
static bool may_be_copies(const struct run *run, int a, int b)
{
	for (const struct pp_flow_node *node =
		     run->site - MIN(run->site - run->graph->items, MAX_INSTRUCTIONS);
	     node < run->end; node++) {
		struct pp_dataflow data = dataflow_of(run, node);

		if (data.kind == PP_DATA_COPY && !data.offset &&
		    (pp_reg_bit(data.to) | pp_reg_bit(data.base)) ==
			    (pp_reg_bit(a) | pp_reg_bit(b)))
			return true;
	}
	return false;
}

/* Whether the register was last set, before the instruction, by a load of that pointer. */
static bool is_loaded_with(const struct run *run, const struct pp_flow_node *node, int reg,
			   const struct pp_expr *pointer)
{
	int64_t offset;
	const struct pp_reg *base = pointer->kind == PP_EXPR_LOAD
					    ? pp_expr_split_address(pointer->left, &offset)
					    : NULL;

	while (base && node-- != run->first) {
		struct pp_dataflow data = dataflow_of(run, node);

		if (data.sets & pp_reg_bit(reg))
			return data.kind == PP_DATA_LOAD && data.base == base->dwarf &&
			       data.offset == offset;
	}
	return false;
}

static bool overlaps(const struct run *run, const struct pp_store *store, uint64_t base,
		     const struct place *place)
{
	uint64_t into_store =
		(uint64_t)pp_sign_extend((uint64_t)place->offset - (uint64_t)store->offset - base,
					 8 * run->scope->builder.arch->word_size);

	return into_store < (store->size ?: 1U) || -into_store < place->size;
}

static bool may_write_through_pointer(const struct run *run, const struct pp_flow_node *node,
				      const struct pp_store *store, const struct place *place)
{
	if (store->base == PP_ABSOLUTE || store->base == PP_PROGRAM_COUNTER ||
	    !overlaps(run, store, 0, place))
		return false;
	if (place->base && store->base == place->base->dwarf)
		return is_kept(run, node, store->base);
	if (place->is_in_frame || store->base == pp_stack_register(run->scope->builder.arch))
		return false;
	if (place->base)
		return may_be_copies(run, place->base->dwarf, store->base);
	/* The pointer may have been loaded long before, and then only the offset suggests it. */
	return is_loaded_with(run, node, store->base, place->pointer) ||
	       (place->offset && place->offset == store->offset);
}

/* 1 if the store goes to the global, 0 if nothing shows that, -1 on failure. */
static int writes_global(const struct run *run, const struct pp_flow_node *node,
			 const struct pp_store *store, const struct place *place,
			 struct pp_error *err)
{
	PP_AUTO_VEC struct pp_addresses bases = { 0 };

	if (store->base == PP_ABSOLUTE || store->base == PP_PROGRAM_COUNTER
		    ? pp_vec_push(&bases, store->base == PP_ABSOLUTE ? 0 : node->address, err)
		    : pp_guess_addresses(run->scope->image, run->graph, node, store->base, &bases,
					 err))
		return -1;
	PP_EACH(base, &bases)
		if (overlaps(run, store, *base - place->pointer->value, place))
			return 1;
	return 0;
}

/*
 * An inlined function's store may have the line of the caller that computed its value. One that
 * follows the function's markers may then be the site's own, if the site has no code left.
 */
static bool may_be_lifted_own(const struct run *run, const struct pp_flow_node *node)
{
	const struct pp_site *site = &run->scope->site;
	const struct pp_body_instance *own = pp_body_instance_of(run->body, &site->instance.die);
	const struct pp_row *row = pp_body_row_of(run->body, site->address);

	if (node >= run->site || site->moment.kind != PP_MOMENT_LINE || !own ||
	    pp_body_innermost(run->body, node->address) >= own || (row && row->line == site->line))
		return false;
	for (row = pp_body_row_from(run->body, run->first->address);
	     row < pp_body_rows_end(run->body) && row->address <= node->address; row++)
		if (row->is_statement && pp_body_copy_of(run->body, row) == own)
			return true;
	return false;
}

/* The markers of the store's line tell on which side of the site its statement runs. */
static bool is_apart_from_marker(const struct run *run, const struct pp_flow_node *node,
				 const struct pp_row *own)
{
	const struct pp_row *row = pp_body_row_from(run->body, run->first->address);
	const struct pp_moment *moment = &run->scope->site.moment;
	bool is_marked_before = false, is_marked_after = false;

	for (; row < pp_body_rows_end(run->body) &&
	       row->address <= run->end[-1].address + run->end[-1].step.length;
	     row++)
		if (row->is_statement && pp_same_line(row, own))
			*(pp_row_is_before(row, moment) ? &is_marked_before : &is_marked_after) =
				true;
	if (!is_marked_before && !is_marked_after)
		return may_be_lifted_own(run, node);
	return node < run->site ? is_marked_after && !is_marked_before
				: is_marked_before && !is_marked_after;
}

/* Negative if the source has the row before the site, positive if not, 0 if that is unknown. */
static int compare_with_site(const struct run *run, const struct pp_row *row)
{
	const struct pp_site *site = &run->scope->site;
	const struct pp_body_instance *own = pp_body_instance_of(run->body, &site->instance.die),
				      *other = pp_body_innermost(run->body, row->address);
	int own_line = site->moment.kind == PP_MOMENT_LINE ? site->line : 0, line = row->line;

	if (!own || !line || !pp_same_file(row->file, other->declared.file))
		return 0;

	bool is_in_own = pp_body_common_caller(run->body, own, &own_line, other, &line) == own;

	return line ? PP_COMPARE(line, own_line) ?: is_in_own : 0;
}

/* A loop's step has the line of its head, which also has the branch that ends the run. */
static bool ends_with_line(const struct run *run, int line)
{
	const struct pp_flow_graph *graph = run->graph;
	const struct pp_row *row =
		run->end < graph->items + graph->count && !pp_is_straight(run->end)
			? pp_body_row_of(run->body, run->end->address)
			: NULL;

	/* A jump that the compiler added has no row of its own. */
	return row && row->line == line &&
	       (run->end->step.conditional || row->address == run->end->address);
}

static bool is_out_of_order(const struct run *run, const struct pp_flow_node *node,
			    const struct pp_row *row)
{
	if (run->body->has_markers)
		return is_apart_from_marker(run, node, row);
	if (node < run->site)
		return compare_with_site(run, row) > 0 &&
		       !ends_with_line(run, run->scope->site.line);
	return compare_with_site(run, row) < 0 && !ends_with_line(run, row->line);
}

static int refuse_moved(int line, bool is_ahead, struct pp_error *err)
{
	return pp_fail(
		err, PP_OPTIMIZED_OUT,
		"is in memory, and the compiler has moved line %d's store to it %s this place",
		line, is_ahead ? "ahead of" : "past");
}

/*
 * Branches that end with like stores share one, and jump to it. An earlier line's store behind the
 * site's jump is that, unless the jump starts a loop's next pass.
 */
static int check_shared_tail(struct run *run, const struct place *place, struct pp_error *err)
{
	const struct pp_flow_node *end = run->graph->items + run->graph->count, *jump = run->end;

	if (!place->base || jump == end || jump->step.flow != PP_FLOW_JUMP ||
	    jump->step.conditional || !is_kept(run, jump, place->base->dwarf))
		return 0;

	const struct pp_flow_node *first = pp_flow_at(run->graph, jump->step.target);

	for (const struct pp_flow_node *node = first;
	     node && node < end && node - first < MAX_INSTRUCTIONS &&
	     node->step.flow == PP_FLOW_NEXT;
	     node++) {
		uint64_t sets;
		struct pp_store store = pp_store_at(run->scope->image, node, &sets);

		if (sets & pp_reg_bit(place->base->dwarf))
			break;
		if (store.base != place->base->dwarf || !overlaps(run, &store, 0, place))
			continue;
		if (!run->body && pp_function_body(run->scope->function, &run->body, err))
			return -1;

		const struct pp_row *row = pp_body_row_of(run->body, node->address);
		int comes_back = row && compare_with_site(run, row) < 0
					 ? pp_has_path(run->body, node->address, run->site->address,
						       0, UINT64_MAX, err)
					 : 1;

		return comes_back ? MIN(comes_back, 0) : refuse_moved(row->line, false, err);
	}
	return 0;
}

static bool is_store(const struct run *run, const struct pp_flow_node *node)
{
	uint64_t sets;

	return pp_store_at(run->scope->image, node, &sets).base != PP_NO_DWARF ||
	       dataflow_of(run, node).kind == PP_DATA_STORE;
}

static bool has_store_to_come(const struct run *run)
{
	for (const struct pp_flow_node *node = run->site; node < run->end; node++)
		if (is_store(run, node))
			return true;
	return false;
}

/* Whether that line has made no store before the site, and no call or branch has come since. */
static bool is_pending(const struct run *run, const struct pp_listed *entry, int line)
{
	PP_EACH(node, run->graph) {
		int own = pp_line_in_instance(entry, node);

		if (own >= line && own < entry->line && (node < run->site || node >= run->end) &&
		    (node->step.flow != PP_FLOW_NEXT || (own == line && is_store(run, node))))
			return false;
	}
	return true;
}

static bool may_write(const struct run *run, const struct pp_flow_node *node,
		      const struct place *place)
{
	uint64_t sets;
	struct pp_store store = pp_store_at(run->scope->image, node, &sets);

	return store.base != PP_NO_DWARF && may_write_through_pointer(run, node, &store, place);
}

static bool is_written_in(const struct run *run, const struct pp_flow_node *first,
			  const struct pp_flow_node *end, const struct place *place)
{
	while (first < end && !may_write(run, first, place))
		first++;
	return first < end;
}

/* Whether an assignment before the site may have made one of the run's stores. */
static bool has_earlier_code(const struct run *run, const struct pp_listed *entry, int last)
{
	for (const struct pp_flow_node *node = run->first; node < run->site; node++) {
		int line = pp_line_in_instance(entry, node);

		if (line && line <= last)
			return true;
	}
	return false;
}

/* The line of the member's next assignment, if that comes at once and has no store; or 0. */
static int find_storeless(const struct run *run, const struct pp_listed *entry,
			  const struct pp_assignment_list *assignments)
{
	size_t at = pp_assignments_before(assignments, entry->line);
	const struct pp_assignment *next = at < assignments->count ? &assignments->items[at] : NULL;

	if (!next || next->line > entry->line + MAX_LINES_AHEAD || next->is_in_parentheses ||
	    next->has_call || (at && has_earlier_code(run, entry, next[-1].line)))
		return 0;
	PP_EACH(node, run->graph) {
		int line = pp_line_in_instance(entry, node);

		if (line >= entry->line && line <= next->line &&
		    (node->step.flow != PP_FLOW_NEXT ||
		     (line == next->line && is_store(run, node))))
			return 0;
	}
	return next->line;
}

/*
 * A member's store may be merged with another line's, be dropped for a later one, or go through
 * another pointer. Then only the source shows when it is due.
 */
static int check_member(const struct run *run, const struct place *place, struct pp_error *err)
{
	struct pp_scope *scope = run->scope;
	struct pp_listed entry = { 0 };
	struct pp_assignment_list assignments;
	bool is_late = false;

	if (!scope->member || scope->site.moment.kind != PP_MOMENT_LINE)
		return 0;

	bool was_written = is_written_in(run, run->first, run->site, place);

	if (!was_written && !has_store_to_come(run))
		return 0;

	if (pp_find_marked(scope, '.', scope->member, &entry, &assignments, err))
		return -1;
	if (was_written) {
		int line = is_written_in(run, run->site, run->end, place)
				   ? 0
				   : find_storeless(run, &entry, &assignments);

		return line ? refuse_moved(line, true, err) : 0;
	}

	const struct pp_assignment *last = pp_assignment_before(&assignments, entry.line);

	for (const struct pp_flow_node *node = run->first; last && node < run->end; node++) {
		bool may_be_it =
			may_write(run, node, place) ||
			(is_store(run, node) && pp_line_in_instance(&entry, node) == last->line);

		if (may_be_it && node < run->site)
			return 0;
		is_late |= may_be_it;
	}
	return is_late && is_pending(run, &entry, last->line) ? refuse_moved(last->line, false, err)
							      : 0;
}

/* No store's operands show a thread's variable, so it is told by the lines that assign that. */
static int check_thread_local(struct run *run, struct pp_error *err)
{
	struct pp_scope *scope = run->scope;
	struct pp_listed entry = { 0 };
	struct pp_assignment_list assignments;

	if (!scope->is_thread_local || !scope->variable || scope->member)
		return 0;
	if (pp_find_assignments(scope, scope->variable, &entry, &assignments, err))
		return -1;
	run->body = entry.body;
	for (const struct pp_flow_node *node = run->first; assignments.count && node < run->end;
	     node++) {
		const struct pp_row *row = pp_body_row_of(run->body, node->address);

		if (row && is_store(run, node) &&
		    dataflow_of(run, node).base != pp_stack_register(scope->builder.arch) &&
		    pp_is_assigned_on(&assignments, pp_line_in_instance(&entry, node)) &&
		    is_out_of_order(run, node, row))
			return refuse_moved(row->line, node < run->site, err);
	}
	return 0;
}

static int check_place(struct run *run, const struct place *place, struct pp_error *err)
{
	bool is_global = place->pointer->kind == PP_EXPR_ADDRESS;

	for (const struct pp_flow_node *node = run->first; node < run->end; node++) {
		uint64_t sets;
		struct pp_store store = pp_store_at(run->scope->image, node, &sets);

		if (store.base == PP_NO_DWARF ||
		    (is_global ? store.base == pp_stack_register(run->scope->builder.arch)
			       : !may_write_through_pointer(run, node, &store, place)))
			continue;
		if (!run->body && pp_function_body(run->scope->function, &run->body, err))
			return -1;

		const struct pp_row *row = pp_body_row_of(run->body, node->address);

		if (!row || !is_out_of_order(run, node, row))
			continue;

		int writes = is_global ? writes_global(run, node, &store, place, err) : 1;

		if (writes < 0)
			return -1;
		if (writes)
			return refuse_moved(row->line, node < run->site, err);
	}
	return place->is_in_frame ? 0 : check_shared_tail(run, place, err) ?: check_member(run, place, err);
}

/* Where the address leads if its indexes are in bounds. NULL without memory. */
static const struct pp_expr *without_guards(const struct pp_builder *b,
					    const struct pp_expr *address)
{
	if (pp_expr_may_fault(address))
		return without_guards(b, address->left);
	if (address->kind != PP_EXPR_ADD && address->kind != PP_EXPR_MUL &&
	    address->kind != PP_EXPR_SHL)
		return address;

	const struct pp_expr *left = without_guards(b, address->left),
			     *right = without_guards(b, address->right);

	return left == address->left && right == address->right
		       ? address
		       : pp_expr_binary(b, address->kind, left, right);
}

static struct place place_of(const struct run *run, const struct pp_expr *address, uint64_t size)
{
	bool has_offset = address->kind == PP_EXPR_ADD && address->right->kind == PP_EXPR_CONSTANT;
	const struct pp_expr *pointer = has_offset ? address->left : address;
	unsigned bits = 8 * run->scope->builder.arch->word_size;

	return (struct place){ pointer, pointer->kind == PP_EXPR_REGISTER ? pointer->reg : NULL,
			       has_offset ? pp_sign_extend(address->right->value, bits) : 0, size,
			       pp_is_stack_address(run->scope, address) };
}

static int check_bytes(struct run *run, const struct pp_expr *address, uint64_t size,
		       struct pp_error *err)
{
	address = without_guards(&run->scope->builder, address);
	if (pp_expr_check(address, err))
		return -1;

	struct place place = place_of(run, address, size);

	return check_place(run, &place, err);
}

static int check_loads(struct run *run, const struct pp_expr *expr, struct pp_error *err)
{
	if (!expr || expr->kind == PP_EXPR_AT_ENTRY)
		return 0;
	if (expr->kind == PP_EXPR_LOAD && check_bytes(run, expr->left, expr->size, err))
		return -1;
	return check_loads(run, expr->left, err)
		       ?: check_loads(run, expr->right, err) ?: check_loads(run, expr->condition, err);
}

/* 1 if stores may have moved at the site, 0 if not, -1 on failure. */
static int open_run(struct pp_scope *scope, struct run *out, struct pp_error *err)
{
	enum pp_moment_kind kind = scope->site.moment.kind;

	*out = (struct run){ .scope = scope };
	if (!scope->function || scope->function->is_unoptimized ||
	    (kind != PP_MOMENT_LINE && kind != PP_MOMENT_INLINED_CALL))
		return 0;
	return pp_function_flow(scope->function, &out->graph, err) ?: find_run(out);
}

int pp_check_store_order(struct pp_scope *scope, const struct pp_expr *expr, struct pp_error *err)
{
	struct run run;
	int is_open = open_run(scope, &run, err);

	return is_open > 0 ? check_loads(&run, expr, err) ?: check_thread_local(&run, err)
			   : is_open;
}

int pp_doubt_store_order(struct pp_scope *scope, const struct pp_expr *address, uint64_t size,
			 const char **caution, struct pp_error *err)
{
	struct run run;
	int is_open = open_run(scope, &run, err);

	if (is_open <= 0 || !check_bytes(&run, address, size, err))
		return MIN(is_open, 0);
	if (!pp_is_refusal(err))
		return -1;
	*caution = "may be partly of another line: the compiler has moved a store into it across "
		   "this place";
	return 0;
}
