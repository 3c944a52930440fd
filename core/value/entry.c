/* Values from the start of a call, which a second probe saves. */
#include <sys/param.h>

#include "arch/dataflow.h"
#include "dwarf/die.h"
#include "value/lookup.h"

enum {
	MAX_SAVED_PIECES = 128
};

PP_VEC(pieces, struct pp_value_piece);

void pp_scope_start_trace(struct pp_scope *scope, struct pp_entry_finder finder)
{
	scope->is_traced = scope->saves_registers = true;
	scope->entry_finder = finder;
}

void pp_scope_save_registers(struct pp_scope *scope, struct pp_entry_finder finder)
{
	scope->saves_registers = finder.find;
	if (!scope->entry && !scope->no_entry.reason)
		scope->entry_finder = finder;
}

static int fail_needs_trace(struct pp_error *err)
{
	return pp_fail_hint(err, PP_NOT_ENTRY, PP_HINT_USE_TRACE,
			    "needs a second probe, at the function's entry");
}

/* A second probe has its cost, so it is sought only once a value needs it. */
int pp_scope_need_entry(struct pp_scope *scope, struct pp_error *err)
{
	struct pp_entry_finder finder = scope->entry_finder;

	scope->entry_finder.find = NULL;
	if (finder.find && finder.find(finder.context, err))
		return -1;
	if (scope->entry)
		return 0;
	if (scope->no_entry.reason)
		return pp_fail_from(err, &scope->no_entry, "%s", scope->no_entry.message);
	return fail_needs_trace(err);
}

int pp_scope_entry(struct pp_scope *scope, struct pp_scope **out, struct pp_error *err)
{
	enum pp_moment_kind kind = scope->site.moment.kind;

	*out = scope;
	if (!scope->is_return && (kind == PP_MOMENT_CALL || kind == PP_MOMENT_INLINED_CALL))
		return 0;
	if (!scope->is_traced)
		return fail_needs_trace(err);
	if (scope->site.inlined)
		return pp_fail(
			err, PP_ENTRY_VALUE,
			"needs the start of this call: '%s' is inlined here, and has no frame "
			"that tells its calls apart",
			scope->site.function);
	if (pp_scope_need_entry(scope, err))
		return -1;
	*out = scope->entry;
	return 0;
}

/* LLVM names a register also where callers leave the argument out, or that only gets a copy. */
static int check_is_passed(struct pp_scope *entry, const struct pp_reg *reg, struct pp_error *err)
{
	struct pp_operations operations;
	struct pp_object object;
	Dwarf_Die parameter;

	if (entry->quirks.producer.compiler != PP_COMPILER_LLVM)
		return 0;
	if (!pp_may_hold_argument(entry->builder.arch, reg))
		return pp_fail(err, PP_OPTIMIZED_OUT,
			       "is lost: DWARF takes it from %s at the entry, where no argument is",
			       reg->name);
	pp_for_each_child(parameter, &entry->site.instance.function)
		if (dwarf_tag(&parameter) == DW_TAG_formal_parameter &&
		    pp_location_at(&parameter, DW_AT_location, entry->site.moment, &operations) &&
		    operations.ops->atom == DW_OP_reg0 + reg->dwarf &&
		    pp_locate_variable(entry, &parameter, &object, err))
			return -1;
	return 0;
}

int pp_entry_register(struct pp_scope *scope, const struct pp_reg *reg, const struct pp_expr **out,
		      struct pp_error *err)
{
	const struct pp_expr *passed = pp_expr_register(&scope->builder, reg);

	if (!scope->saves_registers)
		return pp_fail_missing(PP_ENTRY_VALUE, err);
	if (pp_scope_need_entry(scope, err))
		return pp_is_refusal(err)
			       ? pp_fail(err, PP_ENTRY_VALUE, "%s", scope->no_entry.message)
			       : -1;
	if (pp_check_not_overwritten(scope->entry, passed, false, err) ||
	    check_is_passed(scope->entry, reg, err))
		return -1;
	*out = pp_expr_at_entry(&scope->builder, passed);
	return pp_expr_check(*out, err);
}

static int add_saved(struct pp_scope *scope, const struct pp_object *object, uint64_t offset,
		     unsigned count, struct pieces *out, struct pp_error *err)
{
	struct pp_value_piece piece = { PP_PIECE_VALUE, count, .valid_bits = 64 };

	if (!pp_location_read(&scope->entry->builder, &object->location, offset, count, &piece.expr,
			      err) &&
	    !pp_check_not_overwritten(scope->entry, piece.expr, false, err))
		piece.expr = pp_expr_at_entry(&scope->builder, piece.expr);
	else if (pp_is_refusal(err))
		piece = (struct pp_value_piece){ PP_PIECE_MISSING, count,
						 .why_missing = err->reason };
	else
		return -1;
	return pp_vec_push(out, piece, err);
}

/* The object is cut into numbers, and only those that are then read will be saved. */
int pp_object_from_entry(struct pp_scope *scope, struct pp_object *object, struct pp_error *err)
{
	uint64_t size = object->bit_count ?: 8 * object->type.size;
	PP_AUTO_VEC struct pieces pieces = { 0 };

	for (uint64_t done = 0, count; done < size || !done; done += count) {
		uint64_t offset = object->bit_offset + done, inside = 0;
		const struct pp_value_piece *piece =
			pp_location_piece(&object->location, offset, 1, &inside);

		if (!size || pieces.count == MAX_SAVED_PIECES)
			return pp_fail(err, PP_LIMIT,
				       "is too large to be saved at the entry; put only a member "
				       "inside @entry()");
		count = MIN(MIN(size - done, 64), piece ? piece->bit_count - inside : 64);
		/* A load has one of four sizes, and must not run past the object. */
		if (count % 8 == 0)
			count = UINT64_C(1) << (63 - __builtin_clzll(count));
		if (add_saved(scope, object, offset, (unsigned)count, &pieces, err))
			return -1;
	}
	object->bit_offset = 0;
	return pp_location_of(&scope->builder, pieces.items, pieces.count, &object->location, err);
}

/* Telling calls apart. */

static const struct pp_expr *stack_pointer(const struct pp_builder *b)
{
	return pp_expr_register(b, pp_reg_by_name(b->arch, b->arch->sp));
}

static int find_frames(struct pp_scope *scope, struct pp_pairing *out, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	const struct pp_linkage *linkage = b->arch->linkage;
	const struct pp_return_site *returns = &scope->site.returns;

	if (!scope->is_return)
		return pp_scope_cfa(scope->entry, &out->there.frame, err)
			       ?: pp_scope_cfa(scope, &out->here.frame, err);
	out->there.frame = stack_pointer(b);
	if (returns->on_instruction)
		out->here.frame = pp_expr_offset(b, stack_pointer(b), returns->stack_left);
	else if (pp_image_probe_kind(scope->image) == PP_KPROBE &&
		 linkage->kretprobe_lacks_stack_pointer)
		out->here.frame = out->there.frame = pp_expr_register(
			b, pp_reg_by_dwarf(b->arch, __builtin_ctzll(linkage->frame_pointers)));
	else
		out->here.frame =
			pp_expr_offset(b, stack_pointer(b),
				       linkage->link == PP_NO_DWARF ? -b->arch->word_size : 0);
	return 0;
}

/* Go moves a stack as it grows, but keeps its top in the second word of the goroutine. */
static int count_from_stack_top(struct pp_scope *scope, struct pp_call_key *key,
				struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	const struct pp_arch *arch = b->arch;

	if (arch->linkage->go.goroutine)
		key->fibre =
			pp_expr_register(b, pp_reg_by_dwarf(arch, arch->linkage->go.goroutine));
	else if (pp_thread_goroutine(scope, &key->fibre, err))
		return -1;
	key->frame = pp_expr_binary(b, PP_EXPR_SUB,
				    pp_expr_load(b, pp_expr_offset(b, key->fibre, arch->word_size),
						 arch->word_size, false),
				    key->frame);
	return 0;
}

static int find_keys(struct pp_scope *scope, struct pp_pairing *out, struct pp_error *err)
{
	bool may_move = pp_image_info(scope->image)->moving_stacks &&
			(!scope->site.has_dwarf || pp_scope_language(scope) == PP_LANGUAGE_GO);

	if (find_frames(scope, out, err))
		return -1;
	if (may_move && (count_from_stack_top(scope, &out->here, err) ||
			 count_from_stack_top(scope, &out->there, err)))
		return -1;
	if (pp_expr_check(out->here.frame, err) || pp_expr_check(out->there.frame, err))
		return -1;

	/* Memory that a line has changed does not matter here. */
	unsigned doubts = scope->site.moment.doubts;
	int status;

	scope->site.moment.doubts = 0;
	status = pp_check_not_overwritten(scope, out->here.frame, false, err)
			 ?: pp_check_not_overwritten(scope->entry, out->there.frame, false, err);
	scope->site.moment.doubts = doubts;
	return status ? pp_fail(err, PP_NOT_ENTRY, "the frame is not known at this instruction")
		      : 0;
}

void pp_scope_lacks_entry(struct pp_scope *scope, const struct pp_error *why)
{
	pp_scope_free(PP_TAKE(scope->entry));
	pp_error_set_from(&scope->no_entry, why, "needs the start of this call: %s", why->message);
}

int pp_scope_pair(struct pp_scope *scope, const struct pp_site *entry, struct pp_pairing *out,
		  struct pp_error *err)
{
	if (pp_scope_new(scope->image, scope->target, entry, false, scope->builder.arena,
			 &scope->entry, err))
		return -1;
	scope->entry->is_traced = scope->entry->saves_registers = true;
	scope->entry->no_entry =
		(struct pp_error){ .reason = PP_ENTRY_VALUE,
				   .message = "is not known at the function's entry" };
	return find_keys(scope, out, err);
}
