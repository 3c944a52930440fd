/* Follows an object's pointers, and reads its value. */
#include "quirks/pieces.h"
#include "value/container.h"

void pp_error_set_type(const struct pp_type_view *type, const char *advice, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text spelling = { 0 };

	if (!type->ops) {
		pp_error_set(err, PP_BAD_TYPE, "has no known type%s", advice);
		return;
	}
	type->ops->spell(type, &spelling);
	pp_error_set(err, PP_BAD_TYPE, "has the type '%s'%s", pp_text_chars(&spelling), advice);
}

static int fail_obstacle(const struct pp_type_view *type, const char *obstacle, bool has_bits,
			 struct pp_error *err)
{
	struct pp_error subject;

	pp_error_set_type(type, ", which ", &subject);
	return pp_fail(err, PP_UNSUPPORTED, "%s%s%s", subject.message, obstacle,
		       has_bits ? "; a cast such as :x32 shows the bits that are stored" : "");
}

int pp_check_no_obstacle(const struct pp_type_view *type, struct pp_error *err)
{
	return type->obstacle ? fail_obstacle(type, type->obstacle, false, err) : 0;
}

int pp_object_of(struct pp_scope *scope, const struct pp_type_view *type,
		 const struct pp_expr *number, struct pp_object *out, struct pp_error *err)
{
	struct pp_value_piece piece = { .kind = PP_PIECE_VALUE,
					.bit_count = 8 * type->size,
					.valid_bits = 64,
					.expr = number };

	*out = (struct pp_object){ .type = *type };
	return pp_location_of(&scope->builder, &piece, 1, &out->location, err);
}

int pp_object_address(struct pp_scope *scope, const struct pp_object *object,
		      const struct pp_expr **out, struct pp_error *err)
{
	uint64_t offset;
	const struct pp_value_piece *piece =
		pp_location_piece(&object->location, object->bit_offset, 8, &offset);

	if (piece && piece->kind == PP_PIECE_MISSING)
		return pp_fail_missing(piece->why_missing, err);
	if (!piece || piece->kind != PP_PIECE_MEMORY || piece->bit_count != PP_WHOLE || offset % 8)
		return pp_fail(err, PP_OPTIMIZED_OUT, "is not kept in memory here");
	*out = pp_expr_offset(&scope->builder, piece->expr, (int64_t)(offset / 8));
	return pp_expr_check(*out, err);
}

int pp_object_move_to(struct pp_scope *scope, struct pp_object *object,
		      const struct pp_expr *address, struct pp_error *err)
{
	object->bit_offset = 0;
	return pp_location_in_memory(&scope->builder, address, object->location.pieces->user,
				     &object->location, err);
}

static bool is_in_user_space(struct pp_scope *scope, const struct pp_type_view *pointer, bool user)
{
	return pp_image_probe_kind(scope->image) == PP_KPROBE &&
	       (user || (pointer->points_to_user && scope->builder.arch->separate_user_space));
}

/* Adds this CPU's offset to a __percpu pointer; refuses a user pointer into a segment. */
static int destination(struct pp_scope *scope, const struct pp_type_view *pointer,
		       const struct pp_expr **address, struct pp_error *err)
{
	if (!pointer->points_to_own_copy)
		return 0;
	if (pp_image_probe_kind(scope->image) != PP_KPROBE)
		return pp_fail(err, PP_THREAD_LOCAL,
			       "points into a segment, whose base a probe cannot read");
	*address = pp_expr_this_cpu(&scope->builder, *address);
	return pp_expr_check(*address, err);
}

static bool says_per_cpu(const char *name)
{
	return name && (strstr(name, "percpu") || strstr(name, "pcpu") || strstr(name, "per_cpu"));
}

/*
 * Most builds of the kernel leave no trace of __percpu, which leaves the names as evidence. A local
 * with such a name mostly holds one CPU's copy already, and the likes of percpu_ref are plain
 * structs.
 */
static bool looks_per_cpu(struct pp_scope *scope, const struct pp_object *pointer,
			  const struct pp_type_view *target)
{
	const struct pp_value_piece *piece = pointer->location.pieces;
	PP_AUTO_TEXT struct pp_text spelling = { 0 };

	if (pp_image_probe_kind(scope->image) != PP_KPROBE || pointer->type.points_to_own_copy ||
	    piece->kind != PP_PIECE_MEMORY)
		return false;
	if (target->kind == PP_SHAPE_RECORD)
		target->ops->spell(target, &spelling);

	const char *type = pp_text_chars(&spelling), *last_word = strrchr(type, '_');

	return (says_per_cpu(pointer->name) || (last_word && strcmp(last_word, "_cpu") == 0) ||
		(says_per_cpu(type) && !pp_starts_with(type, "struct percpu_"))) &&
	       !pp_is_stack_address(scope, piece->expr);
}

int pp_object_follow(struct pp_scope *scope, struct pp_object *object, bool user,
		     struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	struct pp_type_view pointer = object->type, target;
	unsigned bits = 8 * b->arch->word_size;
	const struct pp_expr *address;
	uint64_t offset;
	const struct pp_value_piece *piece =
		pp_location_piece(&object->location, object->bit_offset, bits, &offset);

	if (pp_check_no_obstacle(&pointer, err) || pointer.ops->target(&pointer, &target, err))
		return -1;
	if (pointer.size != b->arch->word_size)
		return fail_obstacle(&pointer, "is not as wide as an address", true, err);
	if (looks_per_cpu(scope, object, &target))
		object->caution =
			"follows a pointer that may be __percpu, by its name or its type's. "
			"If so, the value is wrong: write +OFFSET(this_cpu_ptr(POINTER))";
	if (piece && piece->kind == PP_PIECE_POINTER) {
		Dwarf_Die pointee = piece->pointee;
		const char *caution = object->caution;

		if (pp_locate_variable(scope, &pointee, object, err))
			return -1;
		object->caution = caution;
		object->bit_offset = 8 * (uint64_t)piece->pointee_offset;
	} else {
		if (pp_location_read(b, &object->location, object->bit_offset, bits, &address,
				     err) ||
		    destination(scope, &pointer, &address, err) ||
		    pp_location_in_memory(b, address, is_in_user_space(scope, &pointer, user),
					  &object->location, err))
			return -1;
		object->bit_offset = 0;
	}
	object->name = NULL;
	object->type = target;
	object->bit_count = 0;
	return 0;
}

int pp_follow_reference(struct pp_scope *scope, struct pp_object *object, struct pp_error *err)
{
	return object->type.kind == PP_SHAPE_REFERENCE ? pp_object_follow(scope, object, false, err)
						       : 0;
}

static int take_inner_pointer(struct pp_scope *scope, struct pp_object *object,
			      struct pp_error *err)
{
	struct pp_container container;

	if (pp_open_container(scope, object, &container, err))
		return -1;
	if (container.kind == PP_CONTAINER_POINTER)
		*object = container.content;
	return 0;
}

int pp_object_access(struct pp_scope *scope, struct pp_object *object,
		     const struct pp_accessor *accessor, bool user, struct pp_error *err)
{
	bool was_reference = object->type.kind == PP_SHAPE_REFERENCE;

	if (pp_follow_reference(scope, object, err))
		return -1;
	if (accessor->kind == PP_ACCESS_INDEX)
		return pp_select_element(scope, object, accessor->index, user, err);

	if (accessor->kind == PP_ACCESS_ARROW && !was_reference &&
	    take_inner_pointer(scope, object, err))
		return -1;

	enum pp_type_shape kind = object->type.kind;

	if (accessor->kind == PP_ACCESS_DOT && kind == PP_SHAPE_POINTER)
		return pp_fail_type(&object->type, ", a pointer: use '->' instead of '.'", err);
	if (accessor->kind == PP_ACCESS_ARROW && kind == PP_SHAPE_RECORD && !was_reference)
		return pp_fail_type(&object->type, ", not a pointer: use '.' instead of '->'", err);
	if (accessor->kind == PP_ACCESS_ARROW &&
	    (kind == PP_SHAPE_POINTER || kind == PP_SHAPE_ARRAY) &&
	    pp_select_element(scope, object, 0, user, err))
		return -1;
	return pp_select_member(scope, object, accessor->member, err);
}

static bool shows_stored_bits(const struct pp_cast *cast)
{
	return cast->kind == PP_CAST_HEX || cast->kind == PP_CAST_BITFIELD;
}

/* The kernel copies a string or an array as it is in memory. */
static int check_can_be_copied(const struct pp_type_view *type, const struct pp_cast *cast,
			       struct pp_error *err)
{
	if (type->is_reversed && cast->elements && (cast->size ?: type->size) > 1)
		return fail_obstacle(type,
				     "is stored in the other byte order; fetch single elements",
				     false, err);
	if (shows_stored_bits(cast))
		return 0;
	if (type->bit_count)
		return fail_obstacle(type, "has padding bits; fetch single elements", false, err);
	return pp_check_no_obstacle(type, err);
}

static int memory_value(struct pp_scope *scope, struct pp_object *object,
			const struct pp_cast *cast, bool user, struct pp_value *out,
			struct pp_error *err)
{
	struct pp_type_view container = object->type;
	bool is_pointer = container.kind == PP_SHAPE_POINTER;
	bool is_array = container.kind == PP_SHAPE_ARRAY;
	struct pp_cast sized = *cast;
	const struct pp_expr *address = NULL;

	if ((is_pointer && pp_object_follow(scope, object, user, err)) ||
	    (object->type.kind == PP_SHAPE_ARRAY && pp_move_to_elements(scope, object, err)) ||
	    (is_array && container.ops->target(&container, &object->type, err)))
		return -1;

	bool has_characters = (is_pointer || is_array) &&
			      (object->type.kind == PP_SHAPE_VOID ||
			       (object->type.kind == PP_SHAPE_INTEGER && object->type.size == 1));

	/* An untyped symbol is taken for the characters themselves, as tracefs takes it. */
	if (container.ops && !cast->elements && !has_characters)
		return pp_fail_type(&container,
				    "; a string needs a pointer to, or an array of, characters",
				    err);
	if (check_can_be_copied(&object->type, cast, err))
		return -1;
	if (pp_object_address(scope, object, &address, err))
		return err->reason == PP_OPTIMIZED_OUT && object->location.count > 1
			       ? pp_fail_from(err, err, "%s; fetch single elements", err->message)
			       : -1;
	sized.size = cast->size ? cast->size : object->type.size;
	return pp_cast_memory(&scope->builder, address, object->location.pieces->user, &sized, out,
			      err);
}

static bool is_number_size(uint64_t size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

/* Reads `bits` bits at `offset`, both counted in the reversed byte order. */
static int read_reversed(struct pp_scope *scope, const struct pp_object *object, uint64_t offset,
			 unsigned bits, const struct pp_expr **out, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	unsigned skip = offset % 8, bytes = (skip + bits + 7) / 8;
	bool is_big = !b->arch->big_endian;
	const struct pp_expr *whole = pp_expr_constant(b, 0), *byte;

	if (object->location.pieces->bit_count != PP_WHOLE)
		return pp_fail(
			err, PP_OPTIMIZED_OUT,
			"is not kept in memory here, and DWARF does not tell whether its bytes "
			"have been swapped");
	if (bytes > 8)
		return fail_obstacle(&object->type, "spans nine bytes in the other byte order",
				     false, err);
	for (unsigned i = 0; i < bytes; i++) {
		if (pp_location_read(b, &object->location, offset - skip + 8UL * i, 8, &byte, err))
			return -1;
		byte = pp_expr_binary(b, PP_EXPR_SHL, byte,
				      pp_expr_constant(b, 8UL * (is_big ? bytes - 1 - i : i)));
		whole = pp_expr_binary(b, PP_EXPR_OR, whole, byte);
	}
	*out = pp_expr_bits(b, whole, is_big ? 8 * bytes - skip - bits : skip, bits, false);
	return pp_expr_check(*out, err);
}

/* How many of the object's bytes make the number, and the bit at which they start. */
static int measure(struct pp_scope *scope, struct pp_object *object, const struct pp_cast *cast,
		   uint64_t *size, uint64_t *offset, struct pp_error *err)
{
	const struct pp_type_view *type = &object->type;
	bool is_scalar = type->kind == PP_SHAPE_INTEGER || type->kind == PP_SHAPE_POINTER;
	bool is_big = scope->builder.arch->big_endian != type->is_reversed;
	unsigned wanted = cast->kind == PP_CAST_CHAR && !type->size ? 1 : cast->size;

	*size = type->size;
	/* A cast takes the low part of a wide number, and the first bytes of anything else. */
	if (wanted && (!is_scalar || !is_number_size(*size)) && (wanted <= *size || !*size)) {
		if (type->kind == PP_SHAPE_ARRAY && pp_move_to_elements(scope, object, err))
			return -1;
		*offset = object->bit_offset;
		if (is_scalar && *size && is_big && !object->bit_count)
			*offset += 8 * (*size - wanted);
		*size = wanted;
		return 0;
	}
	*offset = object->bit_offset;
	if (type->kind == PP_SHAPE_ARRAY)
		return pp_fail_type(type, "; fetch an element, or cast it to :string or :TYPE[N]",
				    err);
	if (type->kind == PP_SHAPE_RECORD &&
	    (!is_number_size(*size) || type->ops->kind(type) == PP_TYPE_VARIANT))
		return pp_fail_whole_record(type, err);
	if (!*size || (type->kind == PP_SHAPE_OTHER && !cast->kind))
		return pp_fail_type(type, "; give a cast, such as :u64", err);
	if (!is_number_size(*size))
		return pp_fail_type(type, ", which does not fit 64 bits; a cast gives a part", err);
	return 0;
}

static int number_value(struct pp_scope *scope, struct pp_object *object,
			const struct pp_cast *cast, struct pp_value *out, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	const struct pp_type_view *type = &object->type;
	const struct pp_expr *number;
	uint64_t size, offset;

	if (type->obstacle && !shows_stored_bits(cast))
		return fail_obstacle(type, type->obstacle, true, err);
	if (measure(scope, object, cast, &size, &offset, err))
		return -1;
	if (object->bit_count > 64)
		return pp_fail_type(type, ", in a bitfield that does not fit 64 bits", err);
	if (type->kind == PP_SHAPE_FLOAT &&
	    (cast->kind == PP_CAST_SIGNED || cast->kind == PP_CAST_UNSIGNED))
		return pp_fail_type(type, "; only its bits can be shown, in hexadecimal", err);

	unsigned stored = object->bit_count ? object->bit_count : 8 * size;
	unsigned bits = type->bit_count && type->bit_count < stored ? type->bit_count : stored;
	bool is_field = object->bit_count || bits < stored;
	/* An unsigned cast shows a signed field's own bits. */
	bool is_signed = type->is_signed &&
			 !(is_field && cast->kind != PP_CAST_NONE && cast->kind != PP_CAST_SIGNED);
	struct pp_cast natural = { .size = size,
				   .kind = is_signed  ? PP_CAST_SIGNED
					   : is_field ? PP_CAST_UNSIGNED
						      : PP_CAST_HEX };

	if (type->is_reversed
		    ? read_reversed(scope, object, offset, stored, &number, err)
		    : pp_location_read(b, &object->location, offset, stored, &number, err))
		return -1;

	uint64_t in_piece;
	const struct pp_value_piece *piece =
		pp_location_piece(&object->location, offset, 1, &in_piece);

	if (object->bit_count && piece && piece->kind == PP_PIECE_VALUE &&
	    pp_member_is_masked_out(&scope->quirks, piece->expr, number))
		return pp_fail_missing(PP_OPTIMIZED_OUT, err);
	return pp_cast_number(b, pp_expr_bits(b, number, 0, bits, is_signed), natural, cast, out,
			      err);
}

int pp_object_value(struct pp_scope *scope, struct pp_object *object, const struct pp_cast *cast,
		    bool user, struct pp_value *out, struct pp_error *err)
{
	if (pp_follow_reference(scope, object, err))
		return -1;
	out->type = object->type;
	if (pp_cast_reads_memory(cast) ? memory_value(scope, object, cast, user, out, err)
				       : number_value(scope, object, cast, out, err))
		return -1;
	out->caution = object->caution;
	return 0;
}
