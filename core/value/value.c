/* Follows an argument from its name, through members and casts, to a value. */
#include "value/numbered.h"
#include "value/result.h"
#include "value/scope.h"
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
	pp_scope_close_frame(scope);
	pp_vec_fini(&scope->directives);
	pp_vec_fini(&scope->locals);
	pp_vec_fini(&scope->locals_by_name);
	free(scope);
}

static int locate_retval(struct pp_scope *scope, struct pp_object *out, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	struct pp_piece word = { .kind = PP_PIECE_VALUE,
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

/* `subject` follows along, so that a message can name the part that failed. */
static int follow_argument(struct pp_scope *scope, const struct pp_argument *argument,
			   const struct pp_cast *name_cast, struct pp_text *subject,
			   struct pp_value *out, struct pp_error *err)
{
	bool is_retval = argument->kind == PP_ARGUMENT_RETVAL;
	struct pp_argument rest = *argument;
	struct pp_object object;
	size_t index;

	if (argument->kind == PP_ARGUMENT_RAW) {
		pp_text_add(subject, "%s", argument->text);
		return pp_raw_value(scope, argument, out, err);
	}
	pp_text_add(subject, "%s", is_retval ? "$retval" : argument->variable);
	if (!is_retval && pp_sdt_names_argument(&scope->site.marker, argument->variable, &index))
		return cast_marker_argument(scope, argument, index, out, err);
	if (is_retval ? locate_retval(scope, &object, err)
		      : pp_locate_name(scope, &rest, &object, err))
		return -1;
	object.name = argument->variable;
	if (rest.accessor_count < argument->accessor_count)
		pp_text_add(subject, ".%s", argument->accessors->member);
	for (size_t i = 0; i < rest.accessor_count; i++) {
		const struct pp_accessor *accessor = &rest.accessors[i];

		if (pp_object_access(scope, &object, accessor, argument->user, err))
			return -1;
		if (accessor->kind == PP_ACCESS_INDEX)
			pp_text_add(subject, "[%" PRId64 "]", accessor->index);
		else
			pp_text_add(subject, "%s%s", accessor->kind == PP_ACCESS_DOT ? "." : "->",
				    accessor->member);
	}
	if (name_cast && pp_check_has_name(&object.type, name_cast, err))
		return -1;
	/* Without a type, the result register is taken for the pointer that a string needs. */
	if (is_retval && !object.type.ops && pp_cast_reads_memory(&argument->cast))
		return pp_cast_memory(&scope->builder, object.location.pieces->expr, argument->user,
				      &argument->cast, out, err);
	return pp_object_value(scope, &object, &argument->cast, argument->user, out, err);
}

/* The casts that give a name first take the plain value, and then follow it. */
static int follow_and_cast(struct pp_scope *scope, const struct pp_argument *argument,
			   struct pp_text *subject, struct pp_value *out, struct pp_error *err)
{
	const struct pp_cast *cast = &argument->cast;
	struct pp_argument pointer = *argument;

	if (cast->kind != PP_CAST_DENTRY_NAME && cast->kind != PP_CAST_FILE_NAME)
		return follow_argument(scope, argument, NULL, subject, out, err);
	pointer.cast = (struct pp_cast){ .kind = PP_CAST_NONE };
	if (follow_argument(scope, &pointer, cast, subject, out, err))
		return -1;
	return pp_cast_to_name(scope, cast, out, err);
}

static bool reads_register(const struct pp_expr *expr, uint64_t dwarf_numbers)
{
	if (!expr || !dwarf_numbers)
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
	return expr && (expr->kind == PP_EXPR_LOAD || reads_memory(expr->left) ||
			reads_memory(expr->right) || reads_memory(expr->condition));
}

static int check_not_overwritten(const struct pp_scope *scope, const struct pp_argument *argument,
				 const struct pp_value *value, struct pp_error *err)
{
	if (reads_register(value->expr, scope->site.moment.overwritten))
		return pp_fail(
			err, PP_OPTIMIZED_OUT,
			"is not in its register at the nearest instruction that can be probed");
	if ((scope->site.moment.doubts & PP_DOUBT_MEMORY) && argument->kind != PP_ARGUMENT_RAW &&
	    (reads_memory(value->expr) || pp_cast_reads_memory(&argument->cast)))
		return pp_fail(err, PP_OPTIMIZED_OUT,
			       "is in memory, which code of this or a later line may have changed "
			       "before the probe");
	return 0;
}

/* In a return probe, the registers of a variable are those of the entry. */
static int keep_until_return(struct pp_scope *scope, const struct pp_argument *argument,
			     struct pp_value *value, struct pp_error *err)
{
	if (!scope->is_return || scope->site.returns.on_instruction ||
	    argument->kind != PP_ARGUMENT_VARIABLE || !reads_register(value->expr, UINT64_MAX))
		return 0;
	if (pp_scope_check_saves_arguments(scope, err))
		return -1;
	return pp_expr_by_number(&scope->builder, value->expr, &value->expr, err);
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
	if (!follow_and_cast(scope, argument, &subject, &value, err) &&
	    !check_not_overwritten(scope, argument, &value, err) &&
	    !keep_until_return(scope, argument, &value, err)) {
		*out = value;
		return 0;
	}
	if (pp_reason_class(err->reason) == PP_CLASS_ENVIRONMENT)
		return -1;
	return pp_fail_from(err, err, "'%s' %s", pp_text_chars(&subject), err->message);
}
