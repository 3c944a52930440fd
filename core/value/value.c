/* Follows an argument from its name, through members and casts, to a value. */
#include "value/numbered.h"
#include "value/parts.h"
#include "value/result.h"
#include "value/sdt.h"

int pp_scope_new(struct pp_image *image, const struct pp_target *target, const struct pp_site *site,
		 bool is_return, struct pp_arena *arena, struct pp_scope **out,
		 struct pp_error *err)
{
	PP_AUTO_FREE struct pp_scope *scope = calloc(1, sizeof(*scope));

	if (!scope)
		return pp_fail_no_memory(err);
	scope->image = image;
	scope->target = target;
	scope->site = *site;
	scope->is_return = is_return;
	scope->builder = (struct pp_builder){ pp_image_arch(image), arena };
	if (pp_image_dwarf(image, &scope->dwarf, &scope->no_dwarf) &&
	    !pp_is_refusal(&scope->no_dwarf)) {
		*err = scope->no_dwarf;
		return -1;
	}
	if (pp_scope_open_frame(scope, err))
		return -1;
	*out = PP_TAKE(scope);
	return 0;
}

void pp_scope_free(struct pp_scope *scope)
{
	if (!scope)
		return;
	pp_scope_free(scope->entry);
	pp_scope_close_frame(scope);
	pp_vec_fini(&scope->directives);
	pp_arena_fini(&scope->locals);
	free(scope);
}

static int locate_retval(struct pp_scope *scope, struct pp_object *out, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	struct pp_value_piece word = { .kind = PP_PIECE_VALUE,
				       .bit_count = 8UL * b->arch->word_size,
				       .valid_bits = 8 * b->arch->word_size };

	if (!scope->is_return)
		return pp_fail(err, PP_BAD_SPEC, "needs a %%return probe");
	if (!pp_locate_result(scope, out, err))
		return 0;
	if (err->reason != PP_NO_DEBUG_INFO && err->reason != PP_AMBIGUOUS)
		return -1;
	if (pp_locate_result_word(scope, &word.expr, err))
		return -1;
	*out = (struct pp_object){ .type = pp_untyped(b->arch->word_size) };
	return pp_location_of(b, &word, 1, &out->location, err);
}

/* USDT arguments have no types, so a cast that reads memory takes them for pointers. */
static int cast_marker_argument(struct pp_scope *scope, const struct pp_argument *argument,
				size_t index, struct pp_value *out, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	struct pp_value plain;

	if (argument->accessor_count)
		return pp_fail(err, PP_BAD_TYPE, "is a marker's argument, which has no type");
	if (pp_sdt_argument(scope->image, b, &scope->site.marker, index, &plain, err))
		return pp_fail_from(err, err, "cannot be fetched: %s", err->message);
	if (pp_cast_reads_memory(&argument->cast))
		return pp_cast_memory(b, plain.expr, argument->user, &argument->cast, out, err);
	return pp_cast_number(b, plain.expr, plain.format, &argument->cast, out, err);
}

int pp_follow_accessors(struct pp_scope *scope, const struct pp_argument *path,
			struct pp_text *subject, struct pp_object *object, struct pp_error *err)
{
	for (size_t i = 0; i < path->accessor_count; i++) {
		const struct pp_accessor *accessor = &path->accessors[i];

		if (pp_object_access(scope, object, accessor, path->user, err))
			return -1;
		if (accessor->kind == PP_ACCESS_INDEX)
			pp_text_add(subject, "[%" PRId64 "]", accessor->index);
		else
			pp_text_add(subject, "%s%s", accessor->kind == PP_ACCESS_DOT ? "." : "->",
				    accessor->member);
	}
	return 0;
}

static bool is_marker_argument(struct pp_scope *scope, const struct pp_argument *argument,
			       size_t *index)
{
	return argument->kind == PP_ARGUMENT_VARIABLE &&
	       pp_sdt_names_argument(&scope->site.marker, argument->variable, index);
}

static int follow_argument(struct pp_scope *scope, const struct pp_argument *argument,
			   const struct pp_cast *name_cast, struct pp_text *subject,
			   struct pp_value *out, struct pp_error *err);

static int locate_untyped(struct pp_scope *scope, const struct pp_argument *path,
			  struct pp_text *subject, struct pp_object *out, struct pp_error *err)
{
	struct pp_argument plain = *path;
	struct pp_value value = { .expr = NULL };

	plain.cast = (struct pp_cast){ .kind = PP_CAST_NONE };
	if (follow_argument(scope, &plain, NULL, subject, &value, err))
		return -1;
	if (!value.expr)
		return pp_fail(err, PP_UNSUPPORTED, "can be fetched only by tracefs, as it stands");

	struct pp_type_view type = pp_untyped(value.format.size);

	type.is_signed = value.format.kind == PP_CAST_SIGNED;
	return pp_object_of(scope, &type, value.expr, out, err);
}

int pp_locate_path(struct pp_scope *scope, const struct pp_argument *path, struct pp_text *subject,
		   struct pp_object *out, struct pp_error *err)
{
	bool is_retval = path->kind == PP_ARGUMENT_RETVAL;
	struct pp_argument rest = *path;
	size_t index;

	if (path->kind == PP_ARGUMENT_TERM)
		return pp_locate_term(scope, path->term, path->user, subject, out, err);
	if (path->kind == PP_ARGUMENT_RAW || is_marker_argument(scope, path, &index))
		return locate_untyped(scope, path, subject, out, err);
	pp_text_add(subject, "%s", is_retval ? "$retval" : path->variable);
	/* A trace shows several results as a sequence, which an index then picks from. */
	if (is_retval && scope->is_traced && rest.accessor_count &&
	    rest.accessors->kind == PP_ACCESS_INDEX && pp_count_go_results(scope) > 1) {
		pp_text_add(subject, "[%" PRId64 "]", rest.accessors->index);
		rest.accessor_count--;
		return pp_locate_go_result_at(scope, (size_t)rest.accessors++->index, out, err)
			       ?: pp_follow_accessors(scope, &rest, subject, out, err);
	}
	if (is_retval ? locate_retval(scope, out, err) : pp_locate_name(scope, &rest, out, err))
		return -1;
	out->name = path->variable;
	if (rest.accessor_count < path->accessor_count)
		pp_text_add(subject, ".%s", path->accessors->member);
	return pp_follow_accessors(scope, &rest, subject, out, err);
}

/* `subject` follows along, so that a message can name the part that failed. */
static int follow_argument(struct pp_scope *scope, const struct pp_argument *argument,
			   const struct pp_cast *name_cast, struct pp_text *subject,
			   struct pp_value *out, struct pp_error *err)
{
	struct pp_object object;
	size_t index;

	if (argument->kind == PP_ARGUMENT_RAW) {
		pp_text_add(subject, "%s", argument->text);
		return pp_raw_value(scope, argument, out, err);
	}
	if (is_marker_argument(scope, argument, &index)) {
		pp_text_add(subject, "%s", argument->variable);
		return cast_marker_argument(scope, argument, index, out, err);
	}
	if (pp_locate_path(scope, argument, subject, &object, err) ||
	    (name_cast && pp_check_has_name(&object.type, name_cast, err)))
		return -1;
	/* Without a type, the result register is taken for the pointer that a string needs. */
	if (argument->kind != PP_ARGUMENT_VARIABLE && !object.type.ops &&
	    object.location.pieces->kind == PP_PIECE_VALUE && pp_cast_reads_memory(&argument->cast))
		return pp_cast_memory(&scope->builder, object.location.pieces->expr, argument->user,
				      &argument->cast, out, err);
	return pp_object_value(scope, &object, &argument->cast, argument->user, out, err);
}

static int swap_to_big_endian(const struct pp_builder *b, struct pp_value *value,
			      struct pp_error *err)
{
	const struct pp_expr *swapped = pp_expr_constant(b, 0);
	unsigned size = value->format.size;

	if (value->type.size && value->type.size < size)
		return pp_fail_type(&value->type, ", which is narrower than its cast", err);
	value->format.kind = PP_CAST_UNSIGNED;
	value->raw = NULL;
	if (b->arch->big_endian != value->type.is_reversed)
		return pp_expr_check(value->expr, err);
	for (unsigned i = 0; i < size; i++)
		swapped =
			pp_expr_binary(b, PP_EXPR_OR, swapped,
				       pp_expr_binary(b, PP_EXPR_SHL,
						      pp_expr_bits(b, value->expr, 8 * i, 8, false),
						      pp_expr_constant(b, 8UL * (size - 1 - i))));
	value->expr = swapped;
	return pp_expr_check(swapped, err);
}

/* Some casts first take the value by a plainer one, and then work on that. */
int pp_follow_and_cast(struct pp_scope *scope, const struct pp_argument *argument,
		       struct pp_text *subject, struct pp_value *out, struct pp_error *err)
{
	const struct pp_cast *cast = &argument->cast;
	struct pp_argument plainer = *argument;

	if (cast->kind == PP_CAST_DENTRY_NAME || cast->kind == PP_CAST_FILE_NAME) {
		plainer.cast = (struct pp_cast){ .kind = PP_CAST_NONE };
		return follow_argument(scope, &plainer, cast, subject, out, err)
			       ?: pp_cast_to_name(scope, cast, out, err);
	}
	if (cast->kind == PP_CAST_BIG_ENDIAN) {
		plainer.cast.kind = PP_CAST_HEX;
		return follow_argument(scope, &plainer, NULL, subject, out, err)
			       ?: swap_to_big_endian(&scope->builder, out, err);
	}
	if (cast->kind == PP_CAST_BYTES && cast->elements) {
		plainer.cast =
			(struct pp_cast){ PP_CAST_HEX, 1, .elements = cast->elements,
					  .text = pp_arena_printf(scope->builder.arena, "x8[%u]",
								  cast->elements) };
		if (!plainer.cast.text)
			return pp_fail_no_memory(err);
	} else if (cast->kind > PP_CAST_FILE_NAME || (cast->length && !cast->elements)) {
		pp_text_add(subject, "%s", argument->text);
		return pp_fail_hint(err, PP_UNSUPPORTED, PP_HINT_USE_TRACE,
				    "cannot be shown as :%s here", cast->text);
	}
	return follow_argument(scope, &plainer, NULL, subject, out, err);
}

/* What was saved at the entry has had its own check. */
static bool reads_register(const struct pp_expr *expr, uint64_t dwarf_numbers)
{
	if (!expr || !dwarf_numbers || expr->kind == PP_EXPR_AT_ENTRY)
		return false;
	if (expr->kind == PP_EXPR_REGISTER)
		return expr->reg->dwarf >= 0 && expr->reg->dwarf < 64 &&
		       dwarf_numbers >> expr->reg->dwarf & 1;
	return reads_register(expr->left, dwarf_numbers) ||
	       reads_register(expr->right, dwarf_numbers) ||
	       reads_register(expr->condition, dwarf_numbers);
}

static bool reads_memory(const struct pp_expr *expr)
{
	if (!expr || expr->kind == PP_EXPR_AT_ENTRY)
		return false;
	return expr->kind == PP_EXPR_LOAD || expr->kind == PP_EXPR_BYTES_EQUAL ||
	       (expr->kind == PP_EXPR_TEXT_EQUAL && !pp_expr_is_comm(expr->left)) ||
	       reads_memory(expr->left) || reads_memory(expr->right) ||
	       reads_memory(expr->condition);
}

static int check_registers(const struct pp_scope *scope, const struct pp_expr *expr,
			   struct pp_error *err)
{
	if (!reads_register(expr, scope->site.moment.overwritten))
		return 0;
	return pp_fail(err, PP_OPTIMIZED_OUT,
		       "is not in its register at the nearest instruction that can be probed");
}

int pp_check_not_overwritten(struct pp_scope *scope, const struct pp_expr *expr, bool is_address,
			     struct pp_error *err)
{
	if (check_registers(scope, expr, err))
		return -1;
	if ((scope->site.moment.doubts & PP_DOUBT_MEMORY) && (is_address || reads_memory(expr)))
		return pp_fail(err, PP_OPTIMIZED_OUT,
			       "is in memory, which code of this or a later line may have changed "
			       "before the probe");
	return reads_memory(expr) ? pp_check_store_order(scope, expr, err) : 0;
}

int pp_keep_until_return(struct pp_scope *scope, const struct pp_expr **expr, struct pp_error *err)
{
	const struct pp_arch *arch = scope->builder.arch;
	uint64_t lost = UINT64_MAX;

	if (arch->threads.reg && pp_image_probe_kind(scope->image) == PP_UPROBE)
		lost &= ~(UINT64_C(1) << pp_reg_by_name(arch, arch->threads.reg)->dwarf);
	if (!scope->is_return || scope->site.returns.on_instruction || !reads_register(*expr, lost))
		return 0;
	if (pp_scope_check_saves_arguments(scope, err))
		return -1;
	return pp_expr_by_number(&scope->builder, *expr, expr, err);
}

int pp_fail_about(const struct pp_text *subject, struct pp_error *err)
{
	if (pp_reason_class(err->reason) == PP_CLASS_ENVIRONMENT)
		return -1;
	return pp_fail_from(err, err, "'%s' %s", pp_text_chars(subject), err->message);
}

int pp_scope_value(struct pp_scope *scope, const struct pp_argument *argument, struct pp_value *out,
		   struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text subject = { 0 };
	struct pp_value value = { .text = pp_arena_printf(scope->builder.arena, "%s",
							  argument->text ? argument->text
									 : argument->variable) };

	if (!value.text)
		return pp_fail_no_memory(err);
	if (pp_follow_and_cast(scope, argument, &subject, &value, err) ||
	    (argument->kind == PP_ARGUMENT_RAW
		     ? check_registers(scope, value.expr, err)
		     : pp_check_not_overwritten(scope, value.expr,
						pp_cast_reads_memory(&argument->cast), err)) ||
	    (argument->kind == PP_ARGUMENT_VARIABLE &&
	     pp_keep_until_return(scope, &value.expr, err)))
		return pp_fail_about(&subject, err);
	*out = value;
	return 0;
}
