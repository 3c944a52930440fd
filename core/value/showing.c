/* Walks an object's type, and reads as much of it at once as lies together in memory. */
#include "value/showing.h"

#include <sys/param.h>

#include "value/lookup.h"
#include "value/operator.h"

enum {
	MAX_BLOCK = 16 * 1024, /* of a larger record, the members are read one by one */
	MAX_SHOWN = 16384,     /* parts at one site */
	MAX_COST = 30000,      /* of its reads, which one BPF jump must be able to pass */
	FIRST_ELEMENT_LIMIT = 12,
};

/* Where the walk is. */
struct place {
	unsigned depth;	  /* the records and arrays around it that have a name or an index */
	unsigned nesting; /* all of them */
	bool in_union;	  /* so a pointer may be none */
	/* The block that has been read around it, if `pieces` is set. */
	const struct pp_value_piece *pieces;
	uint64_t start, bit_count;
	int read;
};

static int show(struct pp_showing *s, struct pp_object *object, struct place at,
		struct pp_shown *out);

static uint32_t cost_of(const struct pp_expr *expr, uint32_t of_load)
{
	if (!expr)
		return 0;

	uint32_t own = expr->kind == PP_EXPR_LOAD ? of_load : 3;

	if (expr->kind != PP_EXPR_SELECT && expr->right)
		own = expr->right->kind == PP_EXPR_CONSTANT ? 0 : 7;
	return own + cost_of(expr->left, of_load) + cost_of(expr->right, of_load) +
	       cost_of(expr->condition, of_load);
}

/* A kernel's probe may try each address in both spaces. */
static uint32_t cost_of_read(const struct pp_showing *s, const struct pp_read *read)
{
	uint32_t of_load = pp_image_probe_kind(s->scope->image) == PP_UPROBE ? 8 : 16;

	return (read->kind == PP_READ_NUMBER ? 4 : 40) + cost_of(read->expr, of_load) +
	       cost_of(read->second, of_load);
}

int pp_add_read(struct pp_showing *s, struct pp_read read, struct pp_shown *out)
{
	struct pp_reads *reads = &s->capture->reads;
	bool reads_memory = read.kind != PP_READ_NUMBER && read.expr && !pp_expr_is_comm(read.expr);
	uint64_t total = read.size, cost;

	if (pp_expr_check(read.expr, s->err) ||
	    pp_check_not_overwritten(s->scope, read.expr, reads_memory, s->err) ||
	    pp_check_not_overwritten(s->scope, read.second, false, s->err) ||
	    (read.kind == PP_READ_BLOCK && !s->caution && !s->at_entry &&
	     pp_doubt_store_order(s->scope, read.expr, read.size, &s->caution, s->err)))
		return -1;
	cost = read.cost = cost_of_read(s, &read);
	PP_EACH(other, reads) {
		total += other->size;
		cost += other->cost;
	}
	s->is_full |= reads->count == PP_MAX_READS || total > PP_MAX_READ_BYTES || cost > MAX_COST;
	if (cost > MAX_COST)
		return pp_fail(s->err, PP_LIMIT,
			       "does not fit: one hit follows too many pointers for a BPF program");
	if (reads->count == PP_MAX_READS || total > PP_MAX_READ_BYTES)
		return pp_fail(s->err, PP_LIMIT,
			       "does not fit: one hit takes at most %d reads and %d KiB",
			       PP_MAX_READS, PP_MAX_READ_BYTES / 1024);
	read.at_entry = s->at_entry;
	out->read = (int)reads->count;
	return pp_vec_push(reads, read, s->err);
}

int pp_show_number(struct pp_showing *s, const struct pp_expr *number, enum pp_form form,
		   bool is_signed, struct pp_shown *out)
{
	out->form = form;
	out->is_signed = is_signed;
	return pp_add_read(s, (struct pp_read){ PP_READ_NUMBER, number, .size = 8 }, out);
}

int pp_show_string(struct pp_showing *s, const struct pp_expr *address, bool user,
		   struct pp_shown *out)
{
	out->form = PP_FORM_STRING;
	return pp_add_read(s,
			   (struct pp_read){ PP_READ_STRING, address, .size = s->options->max_bytes,
					     .user = user },
			   out);
}

int pp_keep_members(struct pp_showing *s, const struct pp_shown_list *members, struct pp_shown *out)
{
	struct pp_shown *kept =
		pp_arena_alloc(s->scope->builder.arena, (members->count + 1) * sizeof(*kept));

	if (!kept)
		return pp_fail_no_memory(s->err);
	PP_EACH(member, members)
		kept[member - members->items] = *member;
	out->members = kept;
	out->member_count = members->count;
	return 0;
}

static enum pp_type_kind kind_of(const struct pp_type_view *type)
{
	return type->ops ? type->ops->kind(type) : PP_TYPE_INTEGER;
}

/* A typedef such as u8 stands for a number. Only a pointer can be told from a small buffer. */
static bool is_character(const struct pp_type_view *type, bool is_pointed_to)
{
	if (!type->ops || type->kind != PP_SHAPE_INTEGER || type->size != 1)
		return false;
	return type->ops->is_called(type, "char") || type->ops->is_called(type, "char8_t") ||
	       (is_pointed_to && !type->has_alias &&
		(type->ops->is_called(type, "unsigned char") ||
		 type->ops->is_called(type, "signed char")));
}

/* Whether the block that was read holds those bits of the object; if so, `out` gets them. */
static bool take_from_block(const struct pp_object *object, uint64_t bit_count, struct place at,
			    struct pp_shown *out)
{
	uint64_t offset = object->bit_offset - at.start;

	if (object->location.pieces != at.pieces || offset > at.bit_count ||
	    bit_count > at.bit_count - offset)
		return false;
	out->read = at.read;
	out->bit_offset = (uint32_t)offset;
	out->bit_count = (uint32_t)bit_count;
	return true;
}

/* The address of the object's first `size` bytes, or NULL unless they lie together in memory. */
static const struct pp_expr *block_address(struct pp_showing *s, const struct pp_object *object,
					   uint64_t size, bool *user)
{
	uint64_t offset = 0;
	const struct pp_value_piece *piece =
		pp_location_piece(&object->location, object->bit_offset, 8 * size, &offset);

	if (!piece || piece->kind != PP_PIECE_MEMORY || (piece->skip_bits + offset) % 8)
		return NULL;
	*user = piece->user;
	return pp_expr_offset(&s->scope->builder, piece->expr,
			      (int64_t)((piece->skip_bits + offset) / 8));
}

/* Reads the object's first bytes at once, if they are in memory and not yet read. */
static int open_block(struct pp_showing *s, const struct pp_object *object, uint64_t size,
		      const struct pp_expr *length, struct place *at, struct pp_shown *out)
{
	struct pp_read read = { PP_READ_BLOCK, .second = length, .size = (uint32_t)size };

	if (!size || size > MAX(MAX_BLOCK, s->options->max_bytes) ||
	    take_from_block(object, 8 * size, *at, out) ||
	    !(read.expr = block_address(s, object, size, &read.user)))
		return 0;
	if (pp_add_read(s, read, out))
		return -1;
	at->pieces = object->location.pieces;
	at->start = object->bit_offset;
	at->bit_count = 8 * size;
	at->read = out->read;
	out->bit_count = (uint32_t)at->bit_count;
	return 0;
}

static int show_bits(struct pp_showing *s, struct pp_object *object, struct place at,
		     enum pp_form form, struct pp_shown *out)
{
	const struct pp_type_view *type = &object->type;
	struct pp_value value;

	out->form = form;
	out->is_signed = type->is_signed;
	if (kind_of(type) != PP_TYPE_UNKNOWN && type->size && type->size <= sizeof(uint64_t) &&
	    take_from_block(object, object->bit_count ?: 8 * type->size, at, out))
		return 0;
	if (pp_object_value(s->scope, object, &(struct pp_cast){ .kind = PP_CAST_NONE }, s->user,
			    &value, s->err))
		return -1;
	out->bit_count = 8 * value.format.size;
	return pp_show_number(s, value.expr, form, type->is_signed, out);
}

/* For what is shown whole, but lies in registers: its bytes, as members. */
static int show_bytes_apart(struct pp_showing *s, const struct pp_object *object, uint64_t size,
			    struct pp_shown *out)
{
	PP_AUTO_VEC struct pp_shown_list bytes = { 0 };

	for (uint64_t i = 0; i < size; i++) {
		struct pp_shown byte = { .bit_count = 8 };
		const struct pp_expr *expr;

		if (pp_location_read(&s->scope->builder, &object->location,
				     object->bit_offset + 8 * i, 8, &expr, s->err) ||
		    pp_show_number(s, expr, PP_FORM_INTEGER, false, &byte) ||
		    pp_vec_push(&bytes, byte, s->err))
			return -1;
		if (out->form == PP_FORM_CHARACTERS && expr->kind == PP_EXPR_CONSTANT &&
		    !expr->value)
			break;
	}
	return pp_keep_members(s, &bytes, out);
}

static int show_whole_bytes(struct pp_showing *s, const struct pp_object *object, uint64_t size,
			    struct place at, struct pp_shown *out)
{
	if (open_block(s, object, size, NULL, &at, out))
		return -1;
	return out->read == PP_NO_READ ? show_bytes_apart(s, object, size, out) : 0;
}

static int show_integer(struct pp_showing *s, struct pp_object *object, struct place at,
			struct pp_shown *out)
{
	const struct pp_type_view *type = &object->type;
	enum pp_type_kind kind = kind_of(type);

	if (kind == PP_TYPE_INTEGER && type->size == 16 && !object->bit_count) {
		out->form = PP_FORM_WIDE_INTEGER;
		out->is_signed = type->is_signed;
		return show_whole_bytes(s, object, type->size, at, out);
	}
	if (kind == PP_TYPE_ENUM)
		return pp_type_graph_intern(s->options->types, type, &out->enumeration, s->err)
			       ?: show_bits(s, object, at, PP_FORM_ENUM, out);
	return show_bits(s, object, at,
			 kind == PP_TYPE_BOOL		? PP_FORM_BOOL
			 : type->ops || type->is_signed ? PP_FORM_INTEGER
							: PP_FORM_HEX,
			 out);
}

static int show_as_string(struct pp_showing *s, struct pp_object *object, struct pp_shown *out)
{
	struct pp_value value;

	if (pp_object_value(s->scope, object, &(struct pp_cast){ .kind = PP_CAST_STRING }, s->user,
			    &value, s->err))
		return -1;
	s->caution = s->caution ?: value.caution;
	return pp_show_string(s, value.expr, value.user, out);
}

static int show_optional(struct pp_showing *s, struct pp_container *container, struct place at,
			 struct pp_shown *out);

/* DWARF has Rust's references and boxes as pointers with a name. */
static bool stands_for_target(struct pp_showing *s, const struct pp_type_view *pointer)
{
	Dwarf_Die die = pointer->die;
	const char *name = pointer->ops->layout && pp_scope_language(s->scope) == PP_LANGUAGE_RUST
				   ? dwarf_diename(&die)
				   : NULL;

	return name && (*name == '&' || pp_starts_with(name, "alloc::boxed::Box<"));
}

static int show_pointer(struct pp_showing *s, struct pp_object *object, struct place at,
			struct pp_shown *out)
{
	struct pp_type_view target;

	if (object->type.ops->target(&object->type, &target, s->err))
		return -1;
	if (!at.in_union && target.size && stands_for_target(s, &object->type) &&
	    ++at.nesting < PP_MAX_SHOWN_DEPTH)
		return show_optional(
			s, &(struct pp_container){ PP_CONTAINER_POINTER, *object, .count = NULL },
			at, out);
	if (is_character(&target, true) && !at.in_union)
		return show_as_string(s, object, out);
	return show_bits(s, object, at,
			 kind_of(&target) == PP_TYPE_FUNCTION ? PP_FORM_FUNCTION : PP_FORM_POINTER,
			 out);
}

/* A refusal becomes a missing part. */
static int show_part(struct pp_showing *s, struct pp_object *object, int status, struct place at,
		     struct pp_shown *out)
{
	size_t read_count = s->capture->reads.count;
	struct pp_shown blank = *out;

	if (!status && !show(s, object, at, out))
		return 0;
	if (!pp_is_refusal(s->err))
		return -1;
	s->capture->reads.count = read_count;
	*out = blank;
	out->form = PP_FORM_MISSING;
	out->reason = s->err->reason;
	return 0;
}

int pp_show_target(struct pp_showing *s, struct pp_object *object, struct pp_level level,
		   struct pp_shown *out)
{
	*out = (struct pp_shown){ .read = PP_NO_READ };
	return show_part(s, object, 0,
			 (struct place){ level.depth, level.nesting, .read = PP_NO_READ }, out);
}

static int show_member(struct pp_showing *s, const struct pp_object *record,
		       const struct pp_member *member, struct place at, struct pp_shown *out)
{
	struct pp_object object = *record;

	*out = (struct pp_shown){ .name = member->name,
				  .read = PP_NO_READ,
				  .discriminant = member->value,
				  .is_default = member->role == PP_MEMBER_DEFAULT_VARIANT };
	return show_part(s, &object, pp_step_into(s->scope, &object, member, s->err), at, out);
}

static bool has_member(const struct pp_shown_list *list, const char *name)
{
	PP_EACH(member, list)
		if (!strcmp(member->name, name))
			return true;
	return false;
}

static bool declares(const struct pp_members *members, const char *name)
{
	PP_EACH(member, members)
		if (member->name && !strcmp(member->name, name))
			return true;
	return false;
}

static const char *name_in_base(struct pp_showing *s, const struct pp_type_view *base,
				const char *name)
{
	PP_AUTO_TEXT struct pp_text spelling = { 0 };
	const char *tag;

	base->ops->spell(base, &spelling);
	tag = pp_text_chars(&spelling);
	tag += pp_starts_with(tag, "struct ") ? strlen("struct ") : 0;
	return pp_arena_printf(s->scope->builder.arena, "%s%s%s", tag, name ? "::" : "",
			       name ?: "");
}

/* The members of a base or an anonymous member count as the record's own, unless it hides them. */
static int inherit(struct pp_showing *s, const struct pp_members *own, const struct pp_member *base,
		   struct pp_shown inherited, struct pp_shown_list *out)
{
	if (inherited.form != PP_FORM_RECORD) {
		inherited.name = name_in_base(s, &base->type, NULL);
		return inherited.name ? pp_vec_push(out, inherited, s->err)
				      : pp_fail_no_memory(s->err);
	}
	for (size_t i = 0; i < inherited.member_count; i++) {
		struct pp_shown member = inherited.members[i];

		if ((declares(own, member.name) || has_member(out, member.name)) &&
		    !(member.name = name_in_base(s, &base->type, member.name)))
			return pp_fail_no_memory(s->err);
		if (!has_member(out, member.name) && pp_vec_push(out, member, s->err))
			return -1;
	}
	return 0;
}

static bool is_worth_showing(const struct pp_member *member)
{
	if (!member->name)
		return member->type.kind == PP_SHAPE_RECORD;
	return !pp_starts_with(member->name, "_vptr.") && !pp_starts_with(member->name, "_vptr$");
}

static int show_record(struct pp_showing *s, struct pp_object *object, struct place at,
		       struct pp_shown *out)
{
	const struct pp_type_view *type = &object->type;
	PP_AUTO_VEC struct pp_members members = { 0 };
	PP_AUTO_VEC struct pp_shown_list shown = { 0 };

	if (type->ops->members(type, &members, s->err) ||
	    open_block(s, object, type->size, NULL, &at, out))
		return -1;
	if (type->is_only_declared && !members.count)
		return pp_fail_whole_record(type, s->err);
	at.in_union |= kind_of(type) == PP_TYPE_UNION;
	PP_EACH(member, &members) {
		struct place inside = at;
		struct pp_shown part;

		if (!is_worth_showing(member))
			continue;
		inside.depth += member->name != NULL;
		if (show_member(s, object, member, inside, &part) ||
		    (member->name ? pp_vec_push(&shown, part, s->err)
				  : inherit(s, &members, member, part, &shown)))
			return -1;
		out->is_cut |= !member->name && part.is_cut;
	}
	return pp_keep_members(s, &shown, out);
}

/* All variants are read, and only the one that is there is shown. */
static int show_variant(struct pp_showing *s, struct pp_object *object, struct place at,
			struct pp_shown *out)
{
	const struct pp_type_view *type = &object->type;
	PP_AUTO_VEC struct pp_members cases = { 0 };
	PP_AUTO_VEC struct pp_shown_list shown = { 0 };
	struct pp_shown part = { .read = PP_NO_READ };

	out->form = PP_FORM_VARIANT;
	if (type->ops->cases(type, &cases, s->err) ||
	    open_block(s, object, type->size, NULL, &at, out) || pp_vec_push(&shown, part, s->err))
		return -1;
	PP_EACH(each, &cases) {
		if (show_member(s, object, each, at, &part))
			return -1;
		if (each->role == PP_MEMBER_DISCRIMINANT)
			shown.items[0] = part;
		else if (pp_vec_push(&shown, part, s->err))
			return -1;
	}
	/* A lone variant needs no discriminant. */
	if (shown.items[0].form == PP_FORM_MISSING && !shown.items[0].reason &&
	    pp_show_number(s, pp_expr_constant(&s->scope->builder, 0), PP_FORM_INTEGER, false,
			   shown.items))
		return -1;
	return pp_keep_members(s, &shown, out);
}

static int show_elements(struct pp_showing *s, const struct pp_object *array, uint64_t count,
			 struct place at, struct pp_shown *out)
{
	PP_AUTO_VEC struct pp_shown_list shown = { 0 };
	struct pp_object element = *array;
	bool is_plain = kind_of(&array->type) == PP_TYPE_ARRAY;

	at.depth++;
	for (uint64_t i = 0; i < count && s->capture->shown_count < MAX_SHOWN; i++) {
		struct pp_shown part = { .read = PP_NO_READ };
		int status;

		element = *array;
		status = is_plain ? array->type.ops->target(&array->type, &element.type, s->err)
				  : pp_select_element(s->scope, &element,
						      pp_first_index(&array->type) + (int64_t)i,
						      s->user, s->err);
		element.bit_offset += is_plain ? 8 * i * element.type.size : 0;
		if (show_part(s, &element, status, at, &part) || pp_vec_push(&shown, part, s->err))
			return -1;
	}
	out->is_cut |= shown.count < count;
	return pp_keep_members(s, &shown, out);
}

/* Elements, from `array` on, whose count only the running program knows. */
static int show_counted(struct pp_showing *s, struct pp_object *array,
			const struct pp_type_view *element, const struct pp_expr *count,
			struct place at, struct pp_shown *out)
{
	const struct pp_builder *b = &s->scope->builder;
	uint64_t most = MAX(s->options->max_bytes / element->size, 1);
	const struct pp_expr *length =
		pp_expr_binary(b, PP_EXPR_MUL, count, pp_expr_constant(b, element->size));
	PP_AUTO_VEC struct pp_shown_list shown = { 0 };

	at.pieces = NULL;
	if (pp_expr_check(length, s->err) ||
	    open_block(s, array, most * element->size, length, &at, out))
		return -1;
	if (out->read == PP_NO_READ)
		return pp_fail(s->err, PP_OPTIMIZED_OUT, "is not kept in memory here");
	if (array->type.kind == PP_SHAPE_ARRAY && is_character(element, false)) {
		out->form = PP_FORM_CHARACTERS;
		return 0;
	}
	array->type = *element;
	for (at.depth++; shown.count < most; array->bit_offset += 8 * element->size) {
		struct pp_shown part = { .read = PP_NO_READ };
		struct pp_object each = *array;
		size_t read_count = s->capture->reads.count;

		if (show_part(s, &each, 0, at, &part) || pp_vec_push(&shown, part, s->err))
			return -1;
		if (s->most_elements && s->capture->reads.count > read_count)
			most = MIN(most, s->most_elements);
	}
	s->capture->reads.items[out->read].size = (uint32_t)(shown.count * element->size);
	out->bit_count = (uint32_t)(8 * shown.count * element->size);
	return pp_keep_members(s, &shown, out);
}

static int show_array(struct pp_showing *s, struct pp_object *object, struct place at,
		      struct pp_shown *out)
{
	const struct pp_type_view *type = &object->type;
	bool is_plain = kind_of(type) == PP_TYPE_ARRAY;
	struct pp_type_view element;
	const struct pp_expr *count;

	if (type->ops->target(type, &element, s->err))
		return -1;
	if (!type->count && element.size && !pp_count_elements(s->scope, object, &count, s->err))
		return count->kind == PP_EXPR_CONSTANT && !count->value
			       ? 0
			       : pp_move_to_elements(s->scope, object, s->err) ?: show_counted(s, object, &element, count, at, out);
	if (!type->count && element.size && s->err->reason != PP_BAD_TYPE)
		return -1;
	/* Of a flexible array member, nothing tells the length. */
	if (!type->count && !at.depth)
		return is_character(&element, false)
			       ? show_as_string(s, object, out)
			       : pp_fail_type(type, ", of unknown length; give one, as in :u32[4]",
					      s->err);

	uint64_t shown = MIN(type->count, MAX(s->options->max_bytes / (element.size ?: 1), 1));

	out->is_cut = shown < type->count || !type->count;
	if (is_plain && shown && is_character(&element, false)) {
		out->form = PP_FORM_CHARACTERS;
		return show_whole_bytes(s, object, shown, at, out);
	}
	if (is_plain && open_block(s, object, shown * element.size, NULL, &at, out))
		return -1;
	return show_elements(s, object, shown, at, out);
}

static bool is_text_array(const struct pp_type_view *type)
{
	struct pp_type_view element;
	struct pp_error ignored;

	return type->kind == PP_SHAPE_ARRAY && !type->ops->target(type, &element, &ignored) &&
	       is_character(&element, false);
}

static int show_optional(struct pp_showing *s, struct pp_container *container, struct place at,
			 struct pp_shown *out)
{
	struct pp_shown parts[] = { { .read = PP_NO_READ }, { .read = PP_NO_READ } };
	struct pp_number flag = { .expr = container->count };
	struct pp_object *content = &container->content;

	out->form = PP_FORM_OPTIONAL;
	if ((container->kind == PP_CONTAINER_POINTER &&
	     (pp_number_of(s->scope, content, &flag, s->err) ||
	      pp_object_follow(s->scope, content, s->user, s->err))) ||
	    pp_show_number(s, flag.expr, PP_FORM_INTEGER, false, &parts[0]) ||
	    show_part(s, content, 0, at, &parts[1]))
		return -1;
	return pp_keep_members(s, &(struct pp_shown_list){ parts, PP_COUNT(parts), 0 }, out);
}

static int show_container(struct pp_showing *s, struct pp_container *container, struct place at,
			  struct pp_shown *out)
{
	struct pp_object *content = &container->content;
	struct pp_type_view element = content->type;
	struct pp_read text = { PP_READ_BLOCK, .second = container->count,
				.size = s->options->max_bytes };

	switch (container->kind) {
	case PP_CONTAINER_TEXT:
		out->form = PP_FORM_TEXT;
		return pp_object_address(s->scope, content, &text.expr, s->err)
			       ?: pp_add_read(s, text, out);
	case PP_CONTAINER_SEQUENCE:
		out->form = PP_FORM_ARRAY;
		out->is_cut = at.depth >= s->options->depth;
		return out->is_cut ? 0
				   : show_counted(s, content, &element, container->count, at, out);
	case PP_CONTAINER_WRAPPER:
		return show(s, content, at, out);
	case PP_CONTAINER_LIST:
	case PP_CONTAINER_TREE:
		return pp_show_nodes(s, container, (struct pp_level){ at.depth, at.nesting }, out);
	default:
		return show_optional(s, container, at, out);
	}
}

static int show_aggregate(struct pp_showing *s, struct pp_object *object, struct place at,
			  struct pp_shown *out)
{
	const struct pp_type_view *type = &object->type;
	struct pp_container container = { .kind = PP_CONTAINER_NONE };

	out->form = type->kind == PP_SHAPE_ARRAY ? PP_FORM_ARRAY : PP_FORM_RECORD;
	if (pp_check_no_obstacle(type, s->err))
		return -1;
	if (!at.in_union && pp_open_container(s->scope, object, &container, s->err))
		return -1;
	/* The way from node to node goes through the record, which an entry has not. */
	if (s->at_entry && pp_has_nodes(&container))
		container.kind = PP_CONTAINER_NONE;
	s->is_full |= s->capture->shown_count >= MAX_SHOWN;
	out->is_cut = ++at.nesting >= PP_MAX_SHOWN_DEPTH || s->capture->shown_count >= MAX_SHOWN ||
		      (at.depth >= s->options->depth && !container.kind && !is_text_array(type));
	if (out->is_cut)
		return 0;
	if (container.kind)
		return show_container(s, &container, at, out);
	if (type->kind == PP_SHAPE_ARRAY)
		return show_array(s, object, at, out);
	if (pp_is_go_error(s->scope, type)) {
		struct pp_shown raw = *out;

		return show_record(s, object, at, &raw)
			       ?: pp_show_go_error(s, object,
						   (struct pp_level){ at.depth, at.nesting }, &raw,
						   out);
	}
	return (kind_of(type) == PP_TYPE_VARIANT ? show_variant : show_record)(s, object, at, out);
}

static int show(struct pp_showing *s, struct pp_object *object, struct place at,
		struct pp_shown *out)
{
	const struct pp_type_view *type = &object->type;

	s->capture->shown_count++;
	if (type->kind == PP_SHAPE_REFERENCE && at.in_union)
		return show_bits(s, object, at, PP_FORM_POINTER, out);
	if (pp_follow_reference(s->scope, object, s->err))
		return -1;
	switch (type->kind) {
	case PP_SHAPE_INTEGER:
		return show_integer(s, object, at, out);
	case PP_SHAPE_POINTER:
		return show_pointer(s, object, at, out);
	case PP_SHAPE_ARRAY:
	case PP_SHAPE_RECORD:
		return show_aggregate(s, object, at, out);
	case PP_SHAPE_FLOAT:
		if (type->size == sizeof(float) || type->size == sizeof(double))
			return show_bits(s, object, at, PP_FORM_FLOAT, out);
		return pp_fail_type(
			type, ", and only float and double are decoded; :bytes shows its bits",
			s->err);
	default:
		return pp_check_no_obstacle(type, s->err)
			       ?: pp_fail_type(type, ", which has no value to show", s->err);
	}
}

/* The first missing part, if nothing else is there. */
static const struct pp_shown *all_missing(const struct pp_shown *shown)
{
	if (shown->form == PP_FORM_VARIANT)
		return all_missing(shown->members);
	if (shown->form == PP_FORM_MISSING)
		return shown;
	for (size_t i = 1; i < shown->member_count; i++)
		if (!all_missing(&shown->members[i]))
			return NULL;
	return shown->member_count ? all_missing(shown->members) : NULL;
}

bool pp_try_fewer_elements(struct pp_showing *s, const struct pp_capture *before)
{
	if (!s->is_full || s->most_elements == 1)
		return false;
	s->is_full = false;
	s->most_elements = s->most_elements ? s->most_elements * 2 / 3 : FIRST_ELEMENT_LIMIT;
	s->capture->reads.count = before->reads.count;
	s->capture->shown_count = before->shown_count;
	return true;
}

int pp_show_object(struct pp_showing *s, struct pp_object *object, struct pp_shown *out)
{
	const struct pp_capture before = *s->capture;
	const struct pp_object whole = *object;
	const struct pp_shown blank = *out;
	int status;

	s->caution = s->caution ?: object->caution;
	do {
		*object = whole;
		*out = blank;
		status = show(s, object, (struct place){ .depth = 0 }, out);
	} while ((!status || pp_is_refusal(s->err)) && pp_try_fewer_elements(s, &before));
	if (status)
		return -1;

	const struct pp_shown *missing = all_missing(out);

	/* The error is still that of the last part. */
	if (missing && missing->reason != s->err->reason)
		return pp_fail_missing(missing->reason, s->err);
	return missing ? -1 : 0;
}
