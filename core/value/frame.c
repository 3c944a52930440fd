/* What DWARF expressions refer to at a site: the frame, and the image's data. */
#include "code/prologue.h"
#include "dwarf/die.h"
#include "value/scope.h"

struct frame {
	struct pp_scope *scope;
	struct pp_moment moment;
	Dwarf_Die *variable; /* whose location is being worked out, or NULL */
	bool is_static;	     /* that location is one address for all time */
};

int pp_scope_prologue_end(struct pp_scope *scope, uint64_t *out, struct pp_error *err)
{
	if (!scope->has_prologue_end &&
	    pp_prologue_end(scope->image, &scope->site.instance.function, &scope->prologue_end,
			    err))
		return -1;
	scope->has_prologue_end = true;
	*out = scope->prologue_end;
	return 0;
}

Dwarf_Frame *pp_frame_rules(struct pp_scope *scope, uint64_t pc)
{
	Dwarf_CFI *debug_frame = dwarf_getcfi(pp_dwarf_handle(scope->dwarf));
	Dwarf_Frame *frame;

	if (debug_frame && !dwarf_cfi_addrframe(debug_frame, pc, &frame))
		return frame;
	if (!scope->eh_frame)
		scope->eh_frame = dwarf_getcfi_elf(pp_image_elf(scope->image));
	if (scope->eh_frame && !dwarf_cfi_addrframe(scope->eh_frame, pc, &frame))
		return frame;
	return NULL;
}

static int data_address(void *context, uint64_t address, const struct pp_expr **out,
			struct pp_error *err)
{
	struct frame *at = context;

	if (pp_data_address(at->scope, address, out, err))
		return -1;
	/* In a computation, DWARF does not say which CPU's copy is meant, or if any is. */
	if ((*out)->kind == PP_EXPR_THIS_CPU && !at->is_static)
		return pp_fail_missing(PP_PER_CPU, err);
	return 0;
}

static int cfa(void *context, const struct pp_expr **out, struct pp_error *err)
{
	struct frame *at = context;
	struct pp_machine machine = { &at->scope->builder, .address = data_address, .context = at };
	PP_AUTO_FREE Dwarf_Frame *frame = pp_frame_rules(at->scope, at->moment.pc);
	struct pp_operations operations = { .count = 0 };
	Dwarf_Op *ops;

	if (!frame || dwarf_frame_cfa(frame, &ops, &operations.count) || !operations.count)
		return pp_fail(
			err, PP_NO_DEBUG_INFO,
			"is in the stack frame, and no call frame information covers this address");
	operations.ops = ops;
	return pp_evaluate_address(&machine, &operations, out, err);
}

int64_t pp_stack_depth(struct pp_scope *scope, uint64_t pc)
{
	const struct pp_arch *arch = scope->builder.arch;
	struct frame at = { scope, .moment.pc = pc };
	const struct pp_expr *address;
	struct pp_error ignored;
	int64_t depth;

	if (cfa(&at, &address, &ignored) ||
	    pp_expr_split_address(address, &depth) != pp_reg_by_name(arch, arch->sp))
		return -1;
	return depth;
}

static int stack_skew(void *context, int64_t *out, struct pp_error *err)
{
	struct frame *at = context;

	return pp_llvm_stack_skew(at->scope, at->moment.pc, out, err);
}

static int correct_frame_offset(void *context, int64_t *offset, struct pp_error *err)
{
	struct frame *at = context;

	return pp_correct_gcc_offset(at->scope, at->variable, at->moment.pc, offset, err);
}

static int correct_read(void *context, const struct pp_expr **address, uint64_t *size,
			struct pp_error *err)
{
	struct frame *at = context;

	return pp_correct_llvm_read(at->scope, at->variable, address, size, err);
}

static int frame_base(void *context, const struct pp_expr **out, struct pp_error *err)
{
	struct frame *at = context;
	struct pp_machine machine = { &at->scope->builder, .cfa = cfa, .stack_skew = stack_skew,
				      .address = data_address, .context = at };
	struct pp_operations operations;

	if (!at->scope->site.has_dwarf ||
	    !pp_location_at(&at->scope->site.instance.function, DW_AT_frame_base, at->moment,
			    &operations))
		return pp_fail(err, PP_OPTIMIZED_OUT,
			       "is in a stack frame whose base is not known here");
	return pp_evaluate_address(&machine, &operations, out, err);
}

/*
 * GCC keeps a lone bitfield in the low bits of its slot. Where the instruction set numbers bits
 * from the top, it gives their offset from there, even if memory is little-endian.
 */
static bool misplaces_bits(const struct frame *at)
{
	return !at->scope->builder.arch->big_endian && at->variable &&
	       pp_built_by_gcc(at->variable);
}

/* An inlined copy may start at its caller's first instruction. */
static bool has_entry_values(const struct frame *at)
{
	struct pp_site *site = &at->scope->site;

	return at->moment.pc == site->pc &&
	       (site->at_entry ||
		(site->inlined &&
		 pp_is_first_instruction(at->scope->image, &site->instance.function, &site->symbol,
					 site->address)));
}

static int locate(struct frame *at, const struct pp_operations *operations, uint64_t size,
		  struct pp_location *out, struct pp_error *err)
{
	struct pp_machine machine = {
		.builder = &at->scope->builder,
		.at_entry = has_entry_values(at),
		.ignores_bit_offsets_in_memory = misplaces_bits(at),
		.frame_base = frame_base,
		.correct_frame_offset = correct_frame_offset,
		.correct_read = correct_read,
		.stack_skew = stack_skew,
		.cfa = cfa,
		.address = data_address,
		.context = at,
	};

	return pp_evaluate_location(&machine, operations, size, out, err);
}

int pp_locate_operations(struct pp_scope *scope, Dwarf_Die *variable,
			 const struct pp_operations *operations, uint64_t size,
			 struct pp_location *out, struct pp_error *err)
{
	Dwarf_Attribute attr = operations->attr;
	struct frame at = { scope, pp_scope_moment(scope), variable,
			    .is_static = operations->count == 1 && !pp_is_location_list(&attr) };

	return locate(&at, operations, size, out, err);
}

/* How far an address is above the CFA at that moment; false if they count from different places. */
static bool distance_from_cfa(struct frame *at, const struct pp_expr *address, int64_t *out)
{
	int64_t offset, cfa_offset;
	const struct pp_reg *base = pp_expr_split_address(address, &offset);
	const struct pp_expr *frame;
	struct pp_error ignored;

	if (!base || cfa(at, &frame, &ignored) || base != pp_expr_split_address(frame, &cfa_offset))
		return false;
	*out = (int64_t)((uint64_t)offset - (uint64_t)cfa_offset);
	return true;
}

bool pp_is_argument_address(struct pp_scope *scope, const struct pp_expr *address)
{
	int64_t distance;

	return distance_from_cfa(&(struct frame){ scope, .moment = pp_scope_moment(scope) },
				 address, &distance) &&
	       distance >= scope->builder.arch->stack_arguments_offset;
}

int pp_locate_stack_argument(struct pp_scope *scope, Dwarf_Die *variable,
			     const struct pp_operations *operations, uint64_t pc,
			     struct pp_location *out, struct pp_error *err)
{
	struct frame later = { scope, { pc, PP_LAST_VIEW, false, false }, .variable = variable };
	struct frame now = { scope, .moment = pp_scope_moment(scope) };
	const struct pp_expr *present_cfa;
	struct pp_location location;
	int64_t offset;

	if (locate(&later, operations, 0, &location, err) || cfa(&now, &present_cfa, err))
		return pp_is_refusal(err) ? 0 : -1;
	if (location.count != 1 || location.pieces->kind != PP_PIECE_MEMORY ||
	    !distance_from_cfa(&later, location.pieces->expr, &offset) ||
	    offset < scope->builder.arch->stack_arguments_offset)
		return 0;
	return pp_location_in_memory(&scope->builder,
				     pp_expr_offset(&scope->builder, present_cfa, offset), false,
				     out, err)
		       ? -1
		       : 1;
}

static bool uses_register(const struct pp_expr *expr, const struct pp_reg *reg)
{
	if (!expr || expr->kind == PP_EXPR_LOAD)
		return false;
	if (expr->kind == PP_EXPR_REGISTER)
		return expr->reg == reg;
	return uses_register(expr->left, reg) || uses_register(expr->right, reg) ||
	       uses_register(expr->condition, reg);
}

bool pp_is_stack_address(struct pp_scope *scope, const struct pp_expr *expr)
{
	const struct pp_arch *arch = scope->builder.arch;
	struct frame at = { scope, .moment = pp_scope_moment(scope) };
	const struct pp_expr *base;
	struct pp_error ignored;
	int64_t offset;

	return uses_register(expr, pp_reg_by_name(arch, arch->sp)) ||
	       (!frame_base(&at, &base, &ignored) &&
		uses_register(expr, pp_expr_split_address(base, &offset)));
}

static int check_kernel_section(const struct pp_section *section, struct pp_error *err)
{
	if (pp_starts_with(section->name, ".init.") && !section->executable)
		return pp_fail(err, PP_INIT_CODE, "is in %s, which is freed after initialisation",
			       section->name);
	return 0;
}

int pp_data_address(struct pp_scope *scope, uint64_t address, const struct pp_expr **out,
		    struct pp_error *err)
{
	const struct pp_image_info *info = pp_image_info(scope->image);
	const struct pp_builder *b = &scope->builder;
	bool in_kernel = !info->symbols_only && info->kind != PP_IMAGE_USER;
	struct pp_section section;
	uint64_t slot;

	/* A pointer may stand just past the last object of a section. */
	if (!info->symbols_only && ((!address && info->kind == PP_IMAGE_USER) ||
				    (!pp_image_section_at(scope->image, address, &section) &&
				     !pp_image_section_at(scope->image, address - 1, &section))))
		return pp_fail(err, PP_OPTIMIZED_OUT, "was discarded by the linker");
	if (in_kernel && check_kernel_section(&section, err))
		return -1;
	/* The program may hold the live copy of a library's object. */
	if (info->is_library && pp_image_got_slot(scope->image, address, &slot))
		*out = pp_expr_load(b, pp_expr_address(b, slot), b->arch->word_size, false);
	else if (in_kernel && pp_starts_with(section.name, ".data..percpu"))
		*out = pp_expr_this_cpu(b, pp_expr_address(b, address));
	else
		*out = pp_expr_address(b, address);
	return pp_expr_check(*out, err);
}
