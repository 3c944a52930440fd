#include "site/result_use.h"

#include <sys/param.h>

#include "dwarf/die.h"

enum {
	MAX_LOOK_BACK = 32,
	MAX_LOOK_AHEAD = 256, /* instructions after one call, on all paths together */
	MAX_CALLERS = 64,
	MAX_FORWARDERS = 3, /* callers that only return the result in turn */
	NEARBY = 128 << 10, /* a unit's functions lie together */
};

/*
 * A value that is computed, and then only returned, would otherwise be dead. One that depends on
 * no other register may be what -fzero-call-used-regs clears it with.
 */
static bool is_set_for_return(const struct pp_routine *routine, const struct pp_flow_node *exit,
			      int reg)
{
	const struct pp_flow_node *node = exit;
	struct pp_dataflow data;

	while (exit - node < MAX_LOOK_BACK && node->fallen_into) {
		node--;
		if (node->step.flow != PP_FLOW_NEXT ||
		    !pp_dataflow_at(routine->image, node->address, &data))
			return false;
		/* A volatile load stays though nothing uses it, and a pop may only free stack. */
		if (data.sets & pp_reg_bit(reg))
			return data.sets == pp_reg_bit(reg) &&
			       ((data.reads & ~data.sets) || (data.reads && data.offset)) &&
			       data.kind != PP_DATA_LOAD && data.kind != PP_DATA_LOAD_INDEXED &&
			       data.kind != PP_DATA_STORE;
		if (data.reads & pp_reg_bit(reg))
			return false;
	}
	return false;
}

static int compare_calls(const void *left, const void *right)
{
	const struct pp_direct_call *a = left, *b = right;

	return PP_COMPARE(a->target, b->target) ?: PP_COMPARE(a->address, b->address);
}

static int read_calls(struct pp_result_uses *uses, uint64_t start, uint64_t end,
		      struct pp_error *err)
{
	const struct pp_arch *arch = pp_image_arch(uses->image);
	struct pp_bytes code = pp_image_bytes(uses->image, start, end - start);
	struct pp_far_branch far;
	struct pp_step step;

	if (uses->start <= start && end <= uses->end)
		return 0;
	uses->calls.count = uses->start = uses->end = 0;
	for (size_t at = 0, before = 0; at < code.size; before = at, at += step.length) {
		if (!arch->step((struct pp_bytes){ code.data + at, code.size - at }, start + at,
				&step))
			step = (struct pp_step){ .length = 1 };

		struct pp_far_query pair = { { code.data + before, at + step.length - before },
					     start + before,
					     0 };

		if (!step.target && step.flow != PP_FLOW_NEXT &&
		    arch->syntax->read_far_branch(&pair, &far) && !far.through_slot)
			step.target = far.address;
		if (step.target &&
		    pp_vec_push(&uses->calls, ((struct pp_direct_call){ step.target, start + at }),
				err))
			return -1;
	}
	pp_vec_sort(&uses->calls, compare_calls);
	uses->start = start;
	uses->end = end;
	return 0;
}

static int collect_callers(const struct pp_result_uses *uses, const struct pp_symbol *function,
			   struct pp_addresses *out, struct pp_error *err)
{
	const struct pp_direct_calls *calls = &uses->calls;

	for (size_t at =
		     PP_COUNT_LEADING(i, calls->count, calls->items[i].target < function->address);
	     at < calls->count && out->count < MAX_CALLERS &&
	     calls->items[at].target <= function->address + function->local_entry;
	     at++)
		if (pp_vec_push(out, calls->items[at].address, err))
			return -1;
	return 0;
}

/* Looks near the function, or else in its whole section. */
static int find_callers(struct pp_result_uses *uses, const struct pp_symbol *function,
			bool everywhere, struct pp_addresses *out, struct pp_error *err)
{
	struct pp_section section = { .address = function->address };

	pp_image_section_at(uses->image, function->address, &section);

	uint64_t before = function->address - section.address, after = section.size - before;

	if (!everywhere) {
		before = MIN(before, NEARBY);
		after = MIN(after, NEARBY);
	}
	out->count = 0;
	if (read_calls(uses, function->address - before, function->address + after, err))
		return -1;
	return collect_callers(uses, function, out, err);
}

/* What becomes of a register after a call. */
struct fate {
	bool is_read;
	bool is_returned; /* by the caller, untouched */
};

/* It goes on into callees, since a result may be the next call's argument as it stands. */
static void follow_result(struct pp_image *image, uint64_t address, int reg, bool in_caller,
			  unsigned *budget, struct fate *fate)
{
	struct pp_dataflow data;
	struct pp_step step;

	for (; *budget && !fate->is_read; address += step.length) {
		--*budget;
		if (!pp_image_arch(image)->step(pp_image_bytes(image, address, UINT8_MAX), address,
						&step) ||
		    !pp_dataflow_at(image, address, &data))
			return;
		fate->is_read = data.reads & pp_reg_bit(reg);
		if (data.sets & pp_reg_bit(reg))
			return;
		if (step.flow == PP_FLOW_RETURN)
			fate->is_returned |= in_caller && !step.is_trap;
		if (step.target && step.flow == PP_FLOW_JUMP && !step.conditional) {
			address = step.target - step.length;
			continue;
		}
		if (step.target) {
			unsigned share = *budget / 2;

			*budget -= share;
			follow_result(image, step.target, reg,
				      in_caller && step.flow == PP_FLOW_JUMP, &share, fate);
			*budget += share;
		}
		if (step.flow == PP_FLOW_CALL || (step.flow != PP_FLOW_NEXT && !step.conditional))
			return;
	}
}

static int is_used_by_callers(struct pp_result_uses *uses, const struct pp_symbol *function,
			      int reg, unsigned depth, struct pp_error *err);

/* The caller returns what it got, which shows something only if it has a result of its own. */
static int is_forwarded(struct pp_result_uses *uses, uint64_t call, const struct pp_symbol *callee,
			int reg, unsigned depth, struct pp_error *err)
{
	struct pp_symbol caller;
	Dwarf_Die die;

	if (depth == MAX_FORWARDERS)
		return 0;
	if (pp_image_symbol_at(uses->image, call, &caller, err) ||
	    pp_dwarf_function_at(uses->dwarf, call, &die, err))
		return pp_is_refusal(err) ? 0 : -1;
	if (caller.address == callee->address || !dwarf_hasattr_integrate(&die, DW_AT_type))
		return 0;
	/* Of a pair, it may return only the first. */
	if (caller.global)
		return reg != pp_image_arch(uses->image)->linkage->second_result;
	return is_used_by_callers(uses, &caller, reg, depth + 1, err);
}

static int is_used_after(struct pp_result_uses *uses, uint64_t call,
			 const struct pp_symbol *function, int reg, unsigned depth,
			 struct pp_error *err)
{
	struct pp_image *image = uses->image;
	unsigned budget = MAX_LOOK_AHEAD;
	struct fate fate = { 0 };
	struct pp_step step;

	if (!pp_image_arch(image)->step(pp_image_bytes(image, call, UINT8_MAX), call, &step))
		return 0;
	if (step.flow == PP_FLOW_CALL)
		follow_result(image, call + step.length, reg, true, &budget, &fate);
	else
		fate.is_returned = true;
	if (fate.is_read || !fate.is_returned)
		return fate.is_read;
	return is_forwarded(uses, call, function, reg, depth, err);
}

static int is_used_by_callers(struct pp_result_uses *uses, const struct pp_symbol *function,
			      int reg, unsigned depth, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_addresses callers = { 0 };
	bool is_called = false;

	for (int everywhere = 0; everywhere <= !depth; everywhere++) {
		if (find_callers(uses, function, everywhere, &callers, err))
			return -1;
		PP_EACH(call, &callers) {
			int is_used = is_used_after(uses, *call, function, reg, depth, err);

			if (is_used)
				return is_used;
			is_called |= *call - function->address >= function->size;
		}
	}
	if (is_called || depth || pp_image_info(uses->image)->kind == PP_IMAGE_MODULE)
		return PP_RESULT_UNSEEN;
	return PP_RESULT_FIXED;
}

int pp_result_is_returned(struct pp_result_uses *uses, const struct pp_routine *routine,
			  const struct pp_symbol *function, int reg, struct pp_error *err)
{
	PP_EACH(transfer, &routine->transfers)
		if (transfer->kind == PP_TRANSFER_RETURN && !transfer->conditional &&
		    is_set_for_return(routine, pp_flow_at(&routine->graph, transfer->address), reg))
			return 1;
	return is_used_by_callers(uses, function, reg, 0, err);
}
