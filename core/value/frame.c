/* What DWARF expressions refer to at a site: the frame, and the image's data. */
#include <sys/param.h>

#include "code/frame.h"
#include "dwarf/die.h"
#include "image/thread_local.h"
#include "quirks/stale.h"
#include "value/frame_skew.h"
#include "value/holder.h"

struct frame {
	struct pp_scope *scope;
	struct pp_moment moment;
	Dwarf_Die *variable; /* whose location is being worked out, or NULL */
	bool is_static;	     /* that location is one address for all time */
};

int pp_scope_open_frame(struct pp_scope *scope, struct pp_error *err)
{
	struct pp_site *site = &scope->site;
	Dwarf_Die *die = site->has_dwarf ? &site->instance.function : NULL;

	scope->quirks = pp_quirks_for(scope->image, die, site->no_quirks);
	if (die && pp_quirks_function(&scope->quirks, scope->image, die, &scope->function, err))
		return -1;
	scope->stack = (struct pp_stack){ &scope->quirks, scope->function,
					  .alternate_isa = site->symbol.alternate_isa };
	return 0;
}

void pp_scope_close_frame(struct pp_scope *scope)
{
	pp_stack_fini(&scope->stack);
	pp_function_release(scope->function);
}

uint64_t pp_scope_quirks(const struct pp_scope *scope)
{
	return scope->quirks.applied;
}

int pp_scope_prologue_end(struct pp_scope *scope, uint64_t *out, struct pp_error *err)
{
	*out = 0;
	return scope->function ? pp_quirks_prologue_end(&scope->quirks, scope->function, out, err)
			       : 0;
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
	struct pp_machine machine = { &at->scope->builder, &at->scope->quirks,
				      .address = data_address, .context = at };
	PP_AUTO_FREE Dwarf_Frame *frame = pp_frame_rules(at->scope->image, at->moment.pc);
	struct pp_operations operations = { .count = 0 };
	Dwarf_Op *ops;

	if (frame && dwarf_frame_cfa(frame, &ops, &operations.count))
		return pp_fail(err, PP_UNSUPPORTED,
			       "is in a stack frame whose rules libdw cannot read: %s",
			       dwarf_errmsg(-1));
	if (!operations.count)
		return pp_fail(
			err, PP_NO_DEBUG_INFO,
			"is in the stack frame, and no call frame information covers this address");
	operations.ops = ops;
	return pp_evaluate_address(&machine, &operations, out, err);
}

int pp_scope_cfa(struct pp_scope *scope, const struct pp_expr **out, struct pp_error *err)
{
	return cfa(&(struct frame){ scope, .moment = scope->site.moment }, out, err);
}

static int stack_skew(void *context, int64_t *out, struct pp_error *err)
{
	struct frame *at = context;

	return pp_stack_pointer_skew(&at->scope->stack, at->moment.pc, out, err);
}

static bool has_location_list(Dwarf_Die *variable)
{
	Dwarf_Attribute attr;

	return dwarf_attr(variable, DW_AT_location, &attr) && pp_is_location_list(&attr);
}

/* Before the first instruction, a location comes from the signature and not from the code. */
static bool is_incoming_slot(struct pp_scope *scope, Dwarf_Die *variable, int64_t offset)
{
	struct pp_moment start = { scope->function->entry, .at_entry = true };
	struct pp_operations first;

	if (!pp_location_at(variable, DW_AT_location, start, &first))
		return false;
	for (size_t i = 0; i < first.count; i++)
		if (first.ops[i].atom == DW_OP_fbreg && (int64_t)first.ops[i].number == offset)
			return true;
	return false;
}

static int correct_frame_offset(void *context, int64_t *offset, struct pp_error *err)
{
	struct frame *at = context;
	struct pp_scope *scope = at->scope;

	if (!scope->function || scope->quirks.producer.compiler != PP_COMPILER_GCC ||
	    !has_location_list(at->variable) || is_incoming_slot(scope, at->variable, *offset))
		return 0;
	return pp_correct_frame_offset(&scope->stack, at->moment.pc, offset, err)
		       ?: pp_correct_frame_skew(scope, at->moment.pc, offset, err);
}

static int correct_read(void *context, const struct pp_expr **address, uint64_t *size,
			struct pp_error *err)
{
	struct frame *at = context;
	struct pp_scope *scope = at->scope;

	if (scope->quirks.producer.compiler == PP_COMPILER_GCC ||
	    !has_location_list(at->variable) || !pp_is_stack_address(scope, *address))
		return 0;
	/* LLVM may apply the mask of a spilled half register to the slot's address. */
	if ((*address)->kind == PP_EXPR_BITS &&
	    (*address)->bit_count < 8 * scope->builder.arch->word_size &&
	    pp_quirk_apply(&scope->quirks, PP_LLVM_UNREAD_SPILL))
		return pp_fail(err, PP_OPTIMIZED_OUT,
			       "is lost: DWARF cuts its stack slot's address");
	return pp_correct_spill_read(&scope->stack, &scope->builder, at->moment.pc, address, size,
				     err)
		       ?: pp_expr_check(*address, err);
}

static int frame_base(void *context, const struct pp_expr **out, struct pp_error *err)
{
	struct frame *at = context;
	struct pp_machine machine = {
		&at->scope->builder,	  &at->scope->quirks,	   .cfa = cfa,
		.stack_skew = stack_skew, .address = data_address, .context = at
	};
	struct pp_operations operations;
	int found = at->scope->site.has_dwarf
			    ? pp_find_location(&at->scope->site.instance.function, DW_AT_frame_base,
					       at->moment, &operations, err)
			    : 0;

	if (found < 0)
		return pp_fail_from(err, err, "is in a stack frame whose base %s", err->message);
	if (!found)
		return pp_fail(err, PP_NO_DEBUG_INFO,
			       "is in a stack frame whose base is not known here");
	return pp_evaluate_address(&machine, &operations, out, err);
}

int pp_evaluate_property(struct pp_scope *scope, const struct pp_operations *operations,
			 const struct pp_expr *object_address, const struct pp_expr **out,
			 struct pp_error *err)
{
	struct frame at = { scope, .moment = scope->site.moment };
	struct pp_machine machine = { &scope->builder,
				      &scope->quirks,
				      .object_address = object_address,
				      .frame_base = frame_base,
				      .cfa = cfa,
				      .address = data_address,
				      .context = &at };

	return pp_evaluate_address(&machine, operations, out, err);
}

/* Whether only a call of the function reaches the site, with the registers as it left them. */
static bool is_first_instruction(struct pp_scope *scope)
{
	const struct pp_site *site = &scope->site;
	const struct pp_flow_graph *graph;
	struct pp_error ignored;

	if (site->address != site->symbol.address + site->symbol.local_entry ||
	    scope->function->entry != site->symbol.address ||
	    pp_function_flow(scope->function, &graph, &ignored))
		return false;

	const struct pp_flow_node *node = pp_flow_at(graph, site->address);

	return node && !node->jumped_to;
}

/* An inlined instance may start at its caller's first instruction. */
static bool has_entry_values(const struct frame *at)
{
	const struct pp_site *site = &at->scope->site;

	return at->moment.pc == site->moment.pc &&
	       (site->moment.at_entry || (site->inlined && is_first_instruction(at->scope)));
}

static int thread_local_address(void *context, uint64_t offset, const struct pp_expr **out,
				struct pp_error *err)
{
	struct pp_scope *scope = ((struct frame *)context)->scope;

	/* Where LLVM knows no relocation for an offset, some linkers give it an address. */
	if (!pp_image_thread_offset(scope->image,
				    scope->quirks.producer.compiler != PP_COMPILER_GCC, &offset))
		return pp_fail_missing(PP_THREAD_LOCAL, err);
	return pp_thread_local_address(scope, offset, out, err);
}

static int entry_register(void *context, const struct pp_reg *reg, const struct pp_expr **out,
			  struct pp_error *err)
{
	return pp_entry_register(((struct frame *)context)->scope, reg, out, err);
}

static int holder(void *context, const struct pp_reg *reg, bool at_entry, unsigned *bits,
		  bool *is_signed, struct pp_error *err)
{
	struct frame *at = context;
	struct pp_moment moment = at->moment;
	struct pp_type_view type;

	if (at_entry)
		moment = (struct pp_moment){ at->scope->function->entry, PP_LAST_VIEW,
					     .kind = PP_MOMENT_CALL };
	if (pp_widest_holder(at->scope, moment, at->variable, reg->dwarf, 0, &type, err))
		return -1;
	*bits = type.kind == PP_SHAPE_INTEGER ? 8 * type.size : 0;
	*is_signed = type.is_signed;
	return 0;
}

static int locate(struct frame *at, const struct pp_operations *operations, uint64_t size,
		  struct pp_location *out, struct pp_error *err)
{
	struct pp_machine machine = {
		.builder = &at->scope->builder,
		.quirks = &at->scope->quirks,
		.at_entry = has_entry_values(at),
		.doubt = &at->scope->doubt,
		.frame_base = frame_base,
		.correct_frame_offset = correct_frame_offset,
		.correct_read = correct_read,
		.stack_skew = stack_skew,
		.cfa = cfa,
		.address = data_address,
		.thread_local_address = thread_local_address,
		.entry_register = entry_register,
		.holder = at->variable && at->scope->site.has_dwarf ? holder : NULL,
		.context = at,
	};

	return pp_evaluate_location(&machine, operations, size, out, err);
}

static int check_slot_is_stored(struct frame *at, const struct pp_expr *address, uint64_t size,
				struct pp_error *err)
{
	struct pp_scope *scope = at->scope;

	if (!pp_is_stack_address(scope, address) || pp_is_argument_address(scope, address))
		return 0;

	/* An inlined parameter with a list may be in a slot that its caller filled long before. */
	uint64_t entry = scope->function->is_unoptimized ? at->moment.pc
			 : has_location_list(at->variable)
				 ? scope->function->entry
				 : pp_entry_of(scope->image, &scope->site.instance.die);

	return pp_check_is_stored(&scope->quirks, scope->function, entry, at->moment.pc, address,
				  size, err);
}

static int check_loads_are_stored(struct frame *at, const struct pp_expr *expr,
				  struct pp_error *err)
{
	if (!expr)
		return 0;
	if (expr->kind == PP_EXPR_LOAD && check_slot_is_stored(at, expr->left, expr->size, err))
		return -1;
	return check_loads_are_stored(at, expr->left, err)
		       ?: check_loads_are_stored(at, expr->right, err);
}

/*
 * Unoptimised code stores its parameters in the prologue, where they are placed in other ways. An
 * inlined call's site follows the stores, but for the last one before a loop.
 */
static int check_is_stored(struct frame *at, const struct pp_location *location, uint64_t size,
			   struct pp_error *err)
{
	struct pp_scope *scope = at->scope;

	if (!scope->function ||
	    (scope->function->is_unoptimized && !(at->moment.doubts & PP_DOUBT_LAST_STORE)) ||
	    at->moment.at_entry || !pp_quirk_is_on(&scope->quirks, PP_LLVM_LATE_STORE) ||
	    dwarf_tag(at->variable) != DW_TAG_formal_parameter)
		return 0;
	for (size_t i = 0; i < location->count; i++) {
		const struct pp_value_piece *piece = &location->pieces[i];
		uint64_t bytes = piece->bit_count == PP_WHOLE ? size : piece->bit_count / 8;

		if ((piece->kind == PP_PIECE_MEMORY &&
		     check_slot_is_stored(at, piece->expr, bytes, err)) ||
		    (piece->kind == PP_PIECE_VALUE && check_loads_are_stored(at, piece->expr, err)))
			return -1;
	}
	return 0;
}

static int check_realigned(struct frame *at, const struct pp_location *location,
			   struct pp_error *err)
{
	if (!at->scope->function || !pp_is_own_parameter(at->scope, at->variable))
		return 0;
	for (size_t i = 0; i < location->count; i++)
		if (location->pieces[i].kind == PP_PIECE_MEMORY &&
		    pp_check_realigned_argument(at->scope, location->pieces[i].expr, err))
			return -1;
	return 0;
}

int pp_locate_operations(struct pp_scope *scope, Dwarf_Die *variable,
			 const struct pp_operations *operations, uint64_t size,
			 struct pp_location *out, struct pp_error *err)
{
	Dwarf_Attribute attr = operations->attr;
	struct frame at = { scope, scope->site.moment, variable,
			    .is_static = operations->count == 1 && !pp_is_location_list(&attr) };

	if (locate(&at, operations, size, out, err) || check_is_stored(&at, out, size, err))
		return -1;
	return check_realigned(&at, out, err);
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

	return distance_from_cfa(&(struct frame){ scope, .moment = scope->site.moment }, address,
				 &distance) &&
	       distance >= scope->builder.arch->stack_arguments_offset;
}

static int drop_unfilled_words(struct pp_scope *scope, struct pp_object *record, int64_t distance,
			       struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	uint64_t word = b->arch->word_size, size = record->type.size;
	struct pp_value_piece pieces[PP_MAX_SLOT_REGS];
	size_t count = 0;
	bool is_whole = true;

	if (scope->site.moment.at_entry || record->location.pieces->kind != PP_PIECE_MEMORY ||
	    size > PP_COUNT(pieces) * word)
		return 0;
	for (uint64_t at = 0; at < size; at += word) {
		int is_unfilled =
			pp_is_word_unfilled(&scope->quirks, scope->function, scope->site.moment.pc,
					    distance + (int64_t)at, err);
		struct pp_value_piece *piece = &pieces[count++];

		*piece = *record->location.pieces;
		piece->kind = is_unfilled ? PP_PIECE_MISSING : PP_PIECE_MEMORY;
		piece->bit_count = 8 * MIN(word, size - at);
		piece->expr = pp_expr_offset(b, piece->expr, (int64_t)at);
		piece->why_missing = PP_OPTIMIZED_OUT;
		if (is_unfilled < 0 || pp_expr_check(piece->expr, err))
			return -1;
		is_whole &= !is_unfilled;
	}
	return is_whole ? 0 : pp_location_of(b, pieces, count, &record->location, err);
}

/* For a record that DWARF already gives in pieces. */
static int drop_unfilled_pieces(struct pp_scope *scope, struct pp_object *record,
				struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	struct frame now = { scope, .moment = scope->site.moment };
	size_t count = record->location.count;
	PP_AUTO_FREE struct pp_value_piece *pieces = calloc(count, sizeof(*pieces));

	if (!pieces)
		return pp_fail_no_memory(err);
	for (size_t i = 0; i < count; i++) {
		struct pp_value_piece *piece = &pieces[i];
		int64_t distance;

		*piece = record->location.pieces[i];
		if (piece->kind != PP_PIECE_MEMORY || piece->bit_count > 8U * b->arch->word_size ||
		    !distance_from_cfa(&now, piece->expr, &distance) || distance >= 0)
			continue;

		int is_unfilled = pp_is_word_unfilled(&scope->quirks, scope->function,
						      now.moment.pc, distance, err);

		if (is_unfilled < 0)
			return -1;
		if (is_unfilled) {
			piece->kind = PP_PIECE_MISSING;
			piece->why_missing = PP_OPTIMIZED_OUT;
		}
	}
	return pp_location_of(b, pieces, count, &record->location, err);
}

int pp_check_record_is_filled(struct pp_scope *scope, struct pp_object *record,
			      struct pp_error *err)
{
	const struct pp_value_piece *piece = record->location.pieces;
	int64_t distance;

	if (piece->bit_count != PP_WHOLE)
		return scope->site.moment.at_entry ? 0 : drop_unfilled_pieces(scope, record, err);
	if (!distance_from_cfa(&(struct frame){ scope, .moment = scope->site.moment }, piece->expr,
			       &distance))
		return 0;
	if (distance < scope->builder.arch->stack_arguments_offset)
		return drop_unfilled_words(scope, record, distance, err);
	return pp_check_record_is_read(&scope->quirks, scope->function, distance, record->type.size,
				       err);
}

int pp_locate_stack_argument(struct pp_scope *scope, Dwarf_Die *variable,
			     const struct pp_operations *operations, uint64_t pc,
			     struct pp_location *out, struct pp_error *err)
{
	struct frame later = { scope,
			       { pc, PP_LAST_VIEW, .kind = PP_MOMENT_INSTRUCTION },
			       .variable = variable };
	struct frame now = { scope, .moment = scope->site.moment };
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

/*
 * In a frame that is realigned and also grows, LLVM keeps the slots' base in a third register. The
 * prologue copies the stack pointer there, after it has set up the frame pointer.
 */
static const struct pp_reg *find_base_pointer(struct pp_scope *scope)
{
	int stack = pp_stack_register(scope->builder.arch);
	const struct pp_flow_graph *graph;
	struct pp_dataflow data;
	struct pp_error ignored;
	uint64_t body;

	if (scope->quirks.producer.compiler != PP_COMPILER_LLVM || !scope->function ||
	    pp_stack_depth(scope->image, scope->site.moment.pc) >= 0 ||
	    pp_scope_prologue_end(scope, &body, &ignored) ||
	    pp_function_flow(scope->function, &graph, &ignored))
		return NULL;
	for (const struct pp_flow_node *node = pp_flow_at(graph, scope->function->entry);
	     node && node < graph->items + graph->count && node->address < body; node++)
		if (pp_decode_node(scope->image, node, &data) && data.kind == PP_DATA_COPY &&
		    data.base == stack && data.to != stack && !data.offset &&
		    !(scope->builder.arch->linkage->frame_pointers & pp_reg_bit(data.to)))
			return pp_reg_by_dwarf(scope->builder.arch, data.to);
	return NULL;
}

bool pp_is_stack_address(struct pp_scope *scope, const struct pp_expr *expr)
{
	const struct pp_arch *arch = scope->builder.arch;
	struct frame at = { scope, .moment = scope->site.moment };
	const struct pp_expr *base;
	struct pp_error ignored;
	int64_t offset;

	/* Only the base's register matters here, which no quirk changes. */
	uint64_t applied = scope->quirks.applied;
	bool has_base = !frame_base(&at, &base, &ignored);
	bool is_in_frame =
		uses_register(expr, pp_reg_by_name(arch, arch->sp)) ||
		(has_base && uses_register(expr, pp_expr_split_address(base, &offset))) ||
		uses_register(expr, find_base_pointer(scope));

	scope->quirks.applied = applied;
	return is_in_frame;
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
