/* Corrects the stack offsets that compilers are known to miscount. */
#include <sys/param.h>

#include "code/flow.h"
#include "code/prologue.h"
#include "dwarf/die.h"
#include "value/scope.h"

/* The newest release in which the fault of pp_correct_gcc_offset has been seen. */
enum {
	LAST_CHECKED_GCC = 16
};

/* The depth with the frame set up and no arguments pushed, as it is between basic blocks. */
static int resting_depth(struct pp_scope *scope, int64_t *out, struct pp_error *err)
{
	Dwarf_Die *function = &scope->site.instance.function;
	PP_AUTO_VEC struct pp_flow_graph graph = { 0 };
	uint64_t entry = 0, body, first_call = 0;

	pp_die_entry(function, &entry);
	if (pp_scope_prologue_end(scope, &body, err) ||
	    pp_flow_of_function(scope->image, function, &graph, err))
		return -1;

	int64_t frameless = pp_stack_depth(scope, entry);

	*out = frameless;
	PP_EACH(node, &graph) {
		if (*out == frameless && node->step.flow == PP_FLOW_JUMP)
			*out = pp_stack_depth(scope, node->address);
		if (!first_call && node->step.flow == PP_FLOW_CALL &&
		    node->step.target != node->address + node->step.length)
			first_call = node->address;
	}
	if (*out == frameless && body)
		*out = pp_stack_depth(scope, body);
	/* A frame that is set up late, and taken down in the same block. */
	if (*out == frameless && first_call)
		*out = pp_stack_depth(scope, first_call);
	return 0;
}

int pp_llvm_stack_skew(struct pp_scope *scope, uint64_t pc, int64_t *out, struct pp_error *err)
{
	*out = 0;
	if (!scope->site.has_dwarf || !pp_built_by_llvm(&scope->site.instance.function))
		return 0;

	int64_t depth = pp_stack_depth(scope, pc);

	if (depth >= 0 && !scope->has_resting_depth) {
		if (resting_depth(scope, &scope->resting_depth, err))
			return -1;
		scope->has_resting_depth = true;
	}
	if (depth >= 0 && scope->resting_depth >= 0)
		*out = depth - scope->resting_depth;
	return 0;
}

static bool has_location_list(Dwarf_Die *variable)
{
	Dwarf_Attribute attr;

	return dwarf_attr(variable, DW_AT_location, &attr) && pp_is_location_list(&attr);
}

static int load_stores(struct pp_scope *scope, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_flow_graph graph = { 0 };
	struct pp_store store;

	if (scope->has_stores)
		return 0;
	scope->has_stores = true;
	if (pp_flow_of_function(scope->image, &scope->site.instance.function, &graph, err))
		return -1;
	PP_EACH(node, &graph)
		if (scope->builder.arch->store(
			    pp_image_bytes(scope->image, node->address, node->step.length),
			    &store) &&
		    pp_vec_push(&scope->stores, store, err))
			return -1;
	return 0;
}

/*
 * LLVM says where a spilled register starts, whatever the width of the variable. In big-endian
 * memory the variable is at the other end, which only the spilling instruction shows.
 */
int pp_correct_llvm_read(struct pp_scope *scope, Dwarf_Die *variable,
			 const struct pp_expr **address, uint64_t *size, struct pp_error *err)
{
	const struct pp_arch *arch = scope->builder.arch;
	int64_t start, end = 0, skew = 0;
	const struct pp_reg *base = pp_expr_split_address(*address, &start);
	bool is_stored = false;

	if (!arch->store || !base || !*size || *size > arch->word_size ||
	    !pp_built_by_llvm(variable) || !has_location_list(variable) ||
	    !pp_is_stack_address(scope, *address))
		return 0;
	if (load_stores(scope, err) || (base == pp_reg_by_name(arch, arch->sp) &&
					pp_llvm_stack_skew(scope, scope->site.pc, &skew, err)))
		return -1;
	start = (int64_t)((uint64_t)start - (uint64_t)skew);
	PP_EACH(store, &scope->stores) {
		if (store->base != base->dwarf || start < store->offset ||
		    start >= store->offset + store->size)
			continue;
		if (is_stored && end != store->offset + store->size)
			return pp_fail(err, PP_OPTIMIZED_OUT,
				       "is lost: DWARF does not tell which bytes of its stack slot "
				       "hold it");
		end = store->offset + store->size;
		is_stored = true;
	}
	if (is_stored) {
		*size = MIN(*size, (uint64_t)(end - start));
		*address = pp_expr_offset(&scope->builder, *address, end - start - (int64_t)*size);
	}
	return pp_expr_check(*address, err);
}

/* The room between the CFA and the saved registers; negative if none is saved at `pc`. */
static int64_t pushed_argument_bytes(struct pp_scope *scope, uint64_t pc)
{
	const struct pp_arch *arch = scope->builder.arch;
	PP_AUTO_FREE Dwarf_Frame *rules = pp_frame_rules(scope, pc);
	int64_t highest = INT32_MIN;

	for (const struct pp_reg *reg = arch->regs; rules && reg < arch->regs + arch->reg_count;
	     reg++) {
		Dwarf_Op room[3], *ops;
		size_t count;

		if (reg->dwarf >= arch->argument_pointer.first_saved_register &&
		    !dwarf_frame_register(rules, reg->dwarf, room, &ops, &count) && count == 2 &&
		    ops[0].atom == DW_OP_call_frame_cfa && ops[1].atom == DW_OP_plus_uconst)
			highest = MAX(highest, (int32_t)ops[1].number);
	}
	return highest == INT32_MIN ? -1 : -highest - arch->word_size;
}

/* Before the first instruction, a location comes from the signature and not from the code. */
static bool is_incoming_slot(struct pp_scope *scope, Dwarf_Die *variable, int64_t offset)
{
	struct pp_moment start = { .is_start = true };
	struct pp_operations first;

	if (!pp_die_entry(&scope->site.instance.function, &start.pc) ||
	    !pp_location_at(variable, DW_AT_location, start, &first))
		return false;
	for (size_t i = 0; i < first.count; i++)
		if (first.ops[i].atom == DW_OP_fbreg && (int64_t)first.ops[i].number == offset)
			return true;
	return false;
}

/*
 * GCC's variable tracking restates the stack pointer in terms of its argument pointer, and gives
 * the distance between that and the CFA the wrong sign. So every slot that it learns of from an
 * instruction is too low by twice that distance. Only a location list comes from there, and a
 * frame pointer is restated rightly.
 */
int pp_correct_gcc_offset(struct pp_scope *scope, Dwarf_Die *variable, uint64_t pc, int64_t *offset,
			  struct pp_error *err)
{
	const struct pp_arch *arch = scope->builder.arch;
	Dwarf_Die *function = &scope->site.instance.function;

	if (!arch->argument_pointer.is_below_cfa || !pp_built_by_gcc(function) ||
	    !has_location_list(variable) || pp_stack_depth(scope, pc) < 0 ||
	    is_incoming_slot(scope, variable, *offset))
		return 0;

	int64_t pushed = pushed_argument_bytes(scope, pc);
	int64_t gap = scope->site.symbol.alternate_isa ? 0 : arch->argument_pointer.gap;
	int64_t skew = 2 * (gap + MAX(pushed, 0));

	if (!skew)
		return 0;
	/* Among the arguments, a right offset and a skewed one look alike. */
	if (pushed < 0 || *offset >= -pushed || pp_gcc_version(function) > LAST_CHECKED_GCC)
		return pp_fail(err, PP_OPTIMIZED_OUT,
			       "is lost: GCC's DWARF for it could mean either of two stack slots");
	*offset += skew;
	return 0;
}
