#include "value/object.h"

#include "base/suggest.h"
#include "value/scope.h"

enum {
	MAX_ANONYMOUS_DEPTH = 32,
	MAX_MEMBERS_SEARCHED = 65536,
	MAX_MEMBERS_LISTED = 16
};

static int fail_type(const struct pp_type_view *type, const char *advice, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text spelling = { 0 };

	if (!type->ops)
		return pp_fail(err, PP_BAD_TYPE, "has no known type%s", advice);
	type->ops->spell(type, &spelling);
	return pp_fail(err, PP_BAD_TYPE, "has the type '%s'%s", pp_text_chars(&spelling), advice);
}

static bool is_in_user_space(struct pp_scope *scope, const struct pp_type_view *pointer, bool user)
{
	return pp_image_probe_kind(scope->image) == PP_KPROBE &&
	       (user || (pointer->points_to_user && scope->builder.arch->separate_user_space));
}

/* Where a pointer's value leads the code that is probed. */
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

/* Replaces a pointer or reference with what it leads to. */
static int follow(struct pp_scope *scope, struct pp_object *object, bool user, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	struct pp_type_view pointer = object->type, target;
	unsigned bits = 8 * b->arch->word_size;
	const struct pp_expr *address;
	uint64_t offset;
	const struct pp_piece *piece =
		pp_location_piece(&object->location, object->bit_offset, bits, &offset);

	if (pointer.ops->target(&pointer, &target, err))
		return -1;
	if (piece && piece->kind == PP_PIECE_POINTER) {
		Dwarf_Die pointee = piece->pointee;

		if (pp_locate_variable(scope, &pointee, object, err))
			return -1;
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
	object->type = target;
	return 0;
}

static int follow_reference(struct pp_scope *scope, struct pp_object *object, struct pp_error *err)
{
	return object->type.kind == PP_SHAPE_REFERENCE ? follow(scope, object, false, err) : 0;
}

struct member_search {
	const char *name;
	struct pp_member found; /* with its offset from the outermost record */
	size_t matches, searched;
	struct pp_strings names;
};

static void member_search_fini(struct member_search *search)
{
	pp_vec_fini(&search->names);
}

/* A record's own members hide those of its bases and anonymous members. */
static int search_members(struct member_search *search, const struct pp_member *outer,
			  unsigned depth, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_members members = { 0 };

	if (outer->type.ops->members(&outer->type, &members, err))
		return -1;
	search->searched += members.count;
	if (depth > MAX_ANONYMOUS_DEPTH || search->searched > MAX_MEMBERS_SEARCHED)
		return pp_fail(err, PP_LIMIT,
			       "has members nested more than %d deep, or more than %d",
			       MAX_ANONYMOUS_DEPTH, MAX_MEMBERS_SEARCHED);
	PP_EACH(member, &members) {
		member->bit_offset += outer->bit_offset;
		member->is_virtual_base |= outer->is_virtual_base;
		if (!member->name)
			continue;
		if (strcmp(member->name, search->name) == 0) {
			search->found = *member;
			search->matches++;
			return 0;
		}
		if (pp_vec_push(&search->names, member->name, err))
			return -1;
	}
	PP_EACH(member, &members)
		if (!member->name && member->type.kind == PP_SHAPE_RECORD &&
		    search_members(search, member, depth + 1, err))
			return -1;
	return 0;
}

/* Appends the record's type and the members that were passed to the error's message. */
static int fail_with_members(const struct pp_type_view *type, const struct member_search *search,
			     struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text spelling = { 0 }, listed = { 0 };
	struct pp_suggestions near = { .wanted = search->name };

	type->ops->spell(type, &spelling);
	PP_EACH(name, &search->names) {
		size_t index = name - search->names.items;

		pp_suggestions_offer(&near, *name);
		if (index <= MAX_MEMBERS_LISTED)
			pp_text_add(&listed, "%s%s", index ? ", " : "has ",
				    index < MAX_MEMBERS_LISTED ? *name : "...");
	}
	if (!listed.length)
		pp_text_add(
			&listed,
			type->size
				? "has none"
				: "is only declared here, and has no single definition elsewhere");
	pp_error_set_from(err, err, "%s: '%s' %s", err->message, pp_text_chars(&spelling),
			  pp_text_chars(&listed));
	if (*search->name)
		pp_suggestions_append(&near, err);
	return -1;
}

static int fail_whole_record(const struct pp_type_view *type, struct pp_error *err)
{
	PP_CLEANUP(member_search_fini) struct member_search search = { .name = "" };

	if (search_members(&search, &(struct pp_member){ .type = *type }, 0, err))
		return -1;
	pp_error_set(err, PP_BAD_TYPE, "does not fit one number; fetch its members");
	return fail_with_members(type, &search, err);
}

static int select_member(struct pp_object *object, const char *name, struct pp_error *err)
{
	PP_CLEANUP(member_search_fini) struct member_search search = { .name = name };
	struct pp_member whole = { .type = object->type, .bit_offset = object->bit_offset };

	if (object->type.kind != PP_SHAPE_RECORD)
		return fail_type(&object->type, ", which has no members", err);
	if (search_members(&search, &whole, 0, err))
		return -1;
	if (!search.matches) {
		pp_error_set(err, PP_NO_MEMBER, "has no member '%s'", name);
		return fail_with_members(&object->type, &search, err);
	}
	if (search.found.is_virtual_base)
		return pp_fail(
			err, PP_UNSUPPORTED,
			"has '%s' in a virtual base class, whose place only the object knows",
			name);
	if (search.matches > 1)
		return pp_fail(err, PP_AMBIGUOUS, "inherits %zu members called '%s'",
			       search.matches, name);
	object->type = search.found.type;
	object->bit_offset = search.found.bit_offset;
	object->bit_count = search.found.bit_count;
	return 0;
}

/* Moves the object by whole bytes, in either direction. */
static int advance(struct pp_scope *scope, struct pp_object *object, int64_t bytes,
		   struct pp_error *err)
{
	const struct pp_piece *piece = object->location.pieces;

	if (object->location.count != 1 || piece->bit_count != PP_WHOLE) {
		object->bit_offset += 8 * (uint64_t)bytes;
		return 0;
	}
	return pp_location_in_memory(&scope->builder,
				     pp_expr_offset(&scope->builder, piece->expr, bytes),
				     piece->user, &object->location, err);
}

static int select_element(struct pp_scope *scope, struct pp_object *object, int64_t index,
			  bool user, struct pp_error *err)
{
	struct pp_type_view container = object->type;
	int64_t bytes;

	if (container.kind != PP_SHAPE_POINTER && container.kind != PP_SHAPE_ARRAY)
		return fail_type(&container, ", which is neither an array nor a pointer", err);
	/* An array of one element is the old way to write an open one. */
	if (container.kind == PP_SHAPE_ARRAY &&
	    (index < 0 || (container.count > 1 && (uint64_t)index >= container.count)))
		return pp_fail(err, PP_BAD_TYPE, "has %" PRIu64 " elements, so no index %" PRId64,
			       container.count, index);
	if (container.kind == PP_SHAPE_POINTER
		    ? follow(scope, object, user, err)
		    : container.ops->target(&container, &object->type, err))
		return -1;
	if (index && !object->type.size)
		return fail_type(&container, ", whose elements have no known size", err);
	if (__builtin_mul_overflow(index, object->type.size, &bytes) || bytes > INT32_MAX ||
	    bytes < INT32_MIN)
		return pp_fail(err, PP_LIMIT, "cannot be indexed more than 2 GiB away");
	return advance(scope, object, bytes, err);
}

int pp_object_access(struct pp_scope *scope, struct pp_object *object,
		     const struct pp_accessor *accessor, bool user, struct pp_error *err)
{
	bool was_reference = object->type.kind == PP_SHAPE_REFERENCE;

	if (follow_reference(scope, object, err))
		return -1;
	if (accessor->kind == PP_ACCESS_INDEX)
		return select_element(scope, object, accessor->index, user, err);

	enum pp_type_shape kind = object->type.kind;

	if (accessor->kind == PP_ACCESS_DOT && kind == PP_SHAPE_POINTER)
		return fail_type(&object->type, ", a pointer: use '->' instead of '.'", err);
	if (accessor->kind == PP_ACCESS_ARROW && kind == PP_SHAPE_RECORD && !was_reference)
		return fail_type(&object->type, ", not a pointer: use '.' instead of '->'", err);
	if (accessor->kind == PP_ACCESS_ARROW &&
	    (kind == PP_SHAPE_POINTER || kind == PP_SHAPE_ARRAY) &&
	    select_element(scope, object, 0, user, err))
		return -1;
	return select_member(object, accessor->member, err);
}

static int memory_value(struct pp_scope *scope, struct pp_object *object,
			const struct pp_cast *cast, bool user, struct pp_value *out,
			struct pp_error *err)
{
	struct pp_type_view container = object->type;
	uint64_t offset;

	/* An untyped symbol is taken for the characters themselves, as tracefs takes it. */
	if (container.ops &&
	    (container.kind == PP_SHAPE_POINTER || container.kind == PP_SHAPE_ARRAY) &&
	    select_element(scope, object, 0, user, err))
		return -1;
	if (container.ops && !cast->elements &&
	    ((container.kind != PP_SHAPE_POINTER && container.kind != PP_SHAPE_ARRAY) ||
	     !(object->type.kind == PP_SHAPE_VOID ||
	       (object->type.kind == PP_SHAPE_INTEGER && object->type.size == 1))))
		return fail_type(&container,
				 "; a string needs a pointer to, or an array of, characters", err);

	const struct pp_piece *piece =
		pp_location_piece(&object->location, object->bit_offset, 8, &offset);

	if (piece && piece->kind == PP_PIECE_MISSING)
		return pp_fail_missing(piece->why_missing, err);
	if (!piece || piece->kind != PP_PIECE_MEMORY || piece->bit_count != PP_WHOLE || offset % 8)
		return pp_fail(err, PP_OPTIMIZED_OUT,
			       "is not kept in memory here; fetch single elements");

	struct pp_cast sized = *cast;

	sized.size = cast->size ? cast->size : object->type.size;
	return pp_cast_memory(&scope->builder,
			      pp_expr_offset(&scope->builder, piece->expr, (int64_t)(offset / 8)),
			      piece->user, &sized, out, err);
}

static bool is_number_size(uint64_t size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

int pp_object_value(struct pp_scope *scope, struct pp_object *object, const struct pp_cast *cast,
		    bool user, struct pp_value *out, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	const struct pp_type_view *type = &object->type;
	const struct pp_expr *number;

	if (follow_reference(scope, object, err))
		return -1;
	out->type = *type;
	if (pp_cast_reads_memory(cast))
		return memory_value(scope, object, cast, user, out, err);

	bool is_scalar = type->kind == PP_SHAPE_INTEGER || type->kind == PP_SHAPE_POINTER;
	uint64_t size = type->size, offset = object->bit_offset;

	/* A cast takes the low part of a wide number, and the first bytes of anything else. */
	if (cast->size && (!is_scalar || !is_number_size(size)) && (cast->size <= size || !size)) {
		offset += is_scalar && size && b->arch->big_endian ? 8 * (size - cast->size) : 0;
		size = cast->size;
	} else if (type->kind == PP_SHAPE_ARRAY) {
		return fail_type(type, "; fetch an element, or cast it to :string or :TYPE[N]",
				 err);
	}
	if (!is_number_size(size) && type->kind == PP_SHAPE_RECORD)
		return fail_whole_record(type, err);
	if (!is_number_size(size) || type->kind == PP_SHAPE_VOID || object->bit_count > 64)
		return fail_type(type,
				 size ? ", which does not fit 64 bits; a cast gives a part"
				      : "; give a cast, such as :u64",
				 err);
	if (type->kind == PP_SHAPE_FLOAT &&
	    (cast->kind == PP_CAST_SIGNED || cast->kind == PP_CAST_UNSIGNED))
		return fail_type(type, "; only its bits can be shown, in hexadecimal", err);

	unsigned bits = object->bit_count ? object->bit_count : 8 * size;
	/* An unsigned cast shows a signed bitfield's own bits. */
	bool is_signed = type->is_signed && !(object->bit_count && cast->kind != PP_CAST_NONE &&
					      cast->kind != PP_CAST_SIGNED);
	struct pp_cast natural = { .size = size,
				   .kind = is_signed	       ? PP_CAST_SIGNED
					   : object->bit_count ? PP_CAST_UNSIGNED
							       : PP_CAST_HEX };

	if (pp_location_read(b, &object->location, offset, bits, &number, err))
		return -1;
	return pp_cast_number(b, pp_expr_bits(b, number, 0, bits, is_signed), natural, cast, out,
			      err);
}
