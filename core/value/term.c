/* From an expression in C's notation to an object. */
#include "value/operator.h"
#include "value/type_name.h"

struct walk {
	struct pp_scope *scope;
	bool user;
	struct pp_text *subject; /* the part that a failure is about */
	const char *caution;
	struct pp_error *err;
};

static int locate(struct walk *w, const struct pp_term *term, struct pp_object *out);

static void turn_to(struct walk *w, const char *subject)
{
	w->subject->length = 0;
	pp_text_add(w->subject, "%s", subject);
}

static int to_object(struct walk *w, struct pp_number number, struct pp_object *out)
{
	return pp_object_of(w->scope, &number.type, number.expr, out, w->err);
}

static int number_of_term(struct walk *w, const struct pp_term *term, struct pp_number *out)
{
	struct pp_object object;

	return locate(w, term, &object) ?: pp_number_of(w->scope, &object, out, w->err);
}

static bool is_bare_name(const struct pp_term *term)
{
	return term->kind == PP_TERM_PATH && term->path.kind == PP_ARGUMENT_VARIABLE &&
	       !term->path.accessor_count;
}

static bool is_unknown_name(const struct pp_term *term, const struct pp_error *err)
{
	return is_bare_name(term) &&
	       (err->reason == PP_NO_VARIABLE || err->reason == PP_NO_DEBUG_INFO);
}

/* A parameter's register and the result's may be the same one, so they part here. */
static int keep_until_return(struct walk *w, struct pp_object *object)
{
	struct pp_location *location = &object->location;

	if (!w->scope->is_return || w->scope->entry)
		return 0;
	if (pp_location_of(&w->scope->builder, location->pieces, location->count, location, w->err))
		return -1;
	for (size_t i = 0; i < location->count; i++)
		if (pp_keep_until_return(
			    w->scope, &((struct pp_value_piece *)location->pieces)[i].expr, w->err))
			return -1;
	return 0;
}

/* `beside` is the type that it is compared with, which may have it as an enumerator; or NULL. */
static int locate_path(struct walk *w, const struct pp_term *term,
		       const struct pp_type_view *beside, struct pp_object *out)
{
	struct pp_argument path = term->path;
	struct pp_error unknown;
	int found = 0;

	turn_to(w, "");
	path.user = w->user;
	if (!pp_locate_path(w->scope, &path, w->subject, out, w->err))
		return path.kind == PP_ARGUMENT_VARIABLE ? keep_until_return(w, out) : 0;
	if (!is_unknown_name(term, w->err))
		return -1;
	unknown = *w->err;
	if (beside)
		found = pp_enumerator_of(w->scope, beside, path.variable, out, w->err);
	found = found ?: pp_find_constant(w->scope, path.variable, out, w->err);
	if (!found)
		*w->err = unknown;
	return found > 0 ? 0 : -1;
}

static int locate_context(struct walk *w, enum pp_context what, struct pp_object *out)
{
	struct pp_type_view type = pp_integer_type(w->scope, "int");

	return pp_object_of(w->scope, &type, pp_expr_context(&w->scope->builder, what), out,
			    w->err);
}

static int locate_duration(struct walk *w, struct pp_object *out)
{
	const struct pp_builder *b = &w->scope->builder;
	const struct pp_expr *now = pp_expr_context(b, PP_CONTEXT_TIME);
	struct pp_type_view type = pp_integer_type(w->scope, "s64");
	struct pp_scope *entry;

	if (pp_scope_entry(w->scope, &entry, w->err))
		return -1;
	if (entry == w->scope)
		return pp_fail(w->err, PP_BAD_SPEC, "needs a %%return probe");
	return pp_object_of(w->scope, &type,
			    pp_expr_binary(b, PP_EXPR_SUB, now, pp_expr_at_entry(b, now)), out,
			    w->err);
}

static int locate_at_entry(struct walk *w, const struct pp_term *term, struct pp_object *out)
{
	struct pp_scope *scope = w->scope;
	int status;

	if (pp_scope_entry(scope, &w->scope, w->err))
		return -1;

	bool is_here = w->scope == scope;

	status = locate(w, term->left, out) ?: pp_follow_reference(w->scope, out, w->err);
	w->scope = scope;
	return status || is_here ? status : pp_object_from_entry(scope, out, w->err);
}

static int type_of_term(struct walk *w, const struct pp_term *term, unsigned pointers,
			struct pp_type_view *out)
{
	const struct pp_builder *b = &w->scope->builder;

	turn_to(w, term->text);
	if (pp_scope_type_named(w->scope, term->type.name, out, w->err))
		return -1;
	while (pointers--)
		if (pp_pointer_to(b->arena, out, b->arch->word_size, out, w->err))
			return -1;
	return 0;
}

static int locate_cast(struct walk *w, const struct pp_term *term, struct pp_object *out)
{
	struct pp_type_view type;
	struct pp_number number;

	if (number_of_term(w, term->left, &number) ||
	    type_of_term(w, term, term->type.pointers, &type) ||
	    pp_convert(w->scope, &number, &type, w->err))
		return -1;
	return to_object(w, number, out);
}

/* The kernel's macro makes the same check. */
static int check_points_to(const struct pp_type_view *pointer, const struct pp_type_view *member,
			   struct pp_error *err)
{
	struct pp_type_view target;

	if (pointer->kind != PP_SHAPE_POINTER)
		return 0;
	if (pointer->ops->target(pointer, &target, err))
		return -1;
	if (!target.size || member->kind == PP_SHAPE_ARRAY ||
	    (target.kind == member->kind && target.size == member->size))
		return 0;
	return pp_fail(err, PP_BAD_TYPE, "has a pointer to another type than that member's");
}

static int locate_container(struct walk *w, const struct pp_term *term, struct pp_object *out)
{
	const struct pp_builder *b = &w->scope->builder;
	struct pp_object member = { .bit_count = 0 };
	struct pp_number pointer, offset;
	struct pp_type_view type;

	if (number_of_term(w, term->left, &pointer) || type_of_term(w, term, 0, &member.type) ||
	    pp_pointer_to(b->arena, &member.type, b->arch->word_size, &type, w->err) ||
	    pp_location_in_memory(b, pp_expr_constant(b, 0), false, &member.location, w->err))
		return -1;
	turn_to(w, term->type.name);
	if (pp_follow_accessors(w->scope, &term->path, w->subject, &member, w->err) ||
	    pp_take_address(w->scope, &member, &offset, w->err))
		return -1;
	if (offset.expr->kind != PP_EXPR_CONSTANT)
		return pp_fail(w->err, PP_BAD_TYPE, "is not at a fixed offset in that type");
	turn_to(w, term->text);
	pointer.expr = pp_expr_binary(b, PP_EXPR_SUB, pointer.expr, offset.expr);
	if (check_points_to(&pointer.type, &member.type, w->err) ||
	    pp_convert(w->scope, &pointer, &type, w->err))
		return -1;
	return to_object(w, pointer, out);
}

static int locate_member(struct walk *w, const struct pp_term *term, struct pp_object *out)
{
	struct pp_argument path = term->path;

	path.user = w->user;
	return locate(w, term->left, out)
		       ?: pp_follow_accessors(w->scope, &path, w->subject, out, w->err);
}

static int locate_element(struct walk *w, const struct pp_term *term, struct pp_object *out)
{
	struct pp_number index = { .expr = NULL };

	if ((term->right && number_of_term(w, term->right, &index)) || locate(w, term->left, out) ||
	    pp_follow_reference(w->scope, out, w->err))
		return -1;
	if (!term->right)
		return pp_select_element(
			w->scope, out,
			out->type.kind == PP_SHAPE_ARRAY ? pp_first_index(&out->type) : 0, w->user,
			w->err);
	if (index.type.kind == PP_SHAPE_POINTER)
		return pp_fail(w->err, PP_BAD_TYPE, "cannot be indexed by a pointer");
	return pp_select_computed_element(w->scope, out, index.expr, w->user, w->err);
}

static int locate_unary(struct walk *w, const struct pp_term *term, struct pp_object *out)
{
	struct pp_number number;

	if (locate(w, term->left, out))
		return -1;
	if (term->kind == PP_TERM_ADDRESS)
		return pp_take_address(w->scope, out, &number, w->err) ?: to_object(w, number, out);
	if (pp_number_of(w->scope, out, &number, w->err))
		return -1;
	turn_to(w, term->text);
	return pp_apply_unary(w->scope, term->kind, &number, w->err) ?: to_object(w, number, out);
}

static int compare_text(struct walk *w, const struct pp_term *string, const char *text,
			const struct pp_expr **out)
{
	struct pp_scope *scope = w->scope;
	const struct pp_builder *b = &scope->builder;
	struct pp_object object;
	int status;

	if (string->kind == PP_TERM_COMM) {
		*out = pp_expr_text_equal(b, PP_EXPR_TEXT_EQUAL,
					  pp_expr_context(b, PP_CONTEXT_COMM), false, text);
		if (strlen(text) >= PP_COMM_SIZE)
			return pp_fail(
				w->err, PP_LIMIT,
				"is never equal: the kernel keeps only %d bytes of a task's name",
				PP_COMM_SIZE - 1);
		return 0;
	}
	if (string->kind != PP_TERM_AT_ENTRY)
		return locate(w, string, &object)
			       ?: pp_compare_text(scope, &object, w->user, text, out, w->err);
	/* The characters, too, are those of the entry. */
	if (pp_scope_entry(scope, &w->scope, w->err))
		return -1;
	status = compare_text(w, string->left, text, out);
	if (!status && w->scope != scope)
		*out = pp_expr_at_entry(b, *out);
	w->scope = scope;
	return status;
}

static int locate_text_comparison(struct walk *w, const struct pp_term *term, struct pp_object *out)
{
	bool is_first = term->left->kind == PP_TERM_STRING;
	const char *text = (is_first ? term->left : term->right)->string;
	const struct pp_expr *equal;

	if (strlen(text) > PP_MAX_COMPARED_TEXT)
		return pp_fail(w->err, PP_LIMIT, "compares more than %d bytes",
			       PP_MAX_COMPARED_TEXT);
	if (pp_arena_keep(w->scope->builder.arena, &text, w->err) ||
	    compare_text(w, is_first ? term->right : term->left, text, &equal))
		return -1;
	return to_object(w, pp_truth(w->scope, equal, term->kind == PP_TERM_UNEQUAL), out);
}

/* Of two operands, a bare name comes second, as it may be an enumerator of the other's type. */
static int locate_binary(struct walk *w, const struct pp_term *term, struct pp_object *out)
{
	const struct pp_term *terms[] = { term->left, term->right };
	struct pp_number numbers[2];
	struct pp_object first, second;
	bool swaps = is_bare_name(term->left) && !is_bare_name(term->right);

	if ((term->kind == PP_TERM_EQUAL || term->kind == PP_TERM_UNEQUAL) &&
	    (term->left->kind == PP_TERM_STRING || term->right->kind == PP_TERM_STRING))
		return locate_text_comparison(w, term, out);
	if (locate(w, terms[swaps], &first) || pp_follow_reference(w->scope, &first, w->err) ||
	    pp_number_of(w->scope, &first, &numbers[swaps], w->err) ||
	    (is_bare_name(terms[!swaps]) ? locate_path(w, terms[!swaps], &first.type, &second)
					 : locate(w, terms[!swaps], &second)) ||
	    pp_number_of(w->scope, &second, &numbers[!swaps], w->err))
		return -1;
	turn_to(w, term->text);
	return pp_apply_binary(w->scope, term->kind, &numbers[0], numbers[1], w->err)
		       ?: to_object(w, numbers[0], out);
}

static int locate_by_kind(struct walk *w, const struct pp_term *term, struct pp_object *out)
{
	switch (term->kind) {
	case PP_TERM_PATH:
		return locate_path(w, term, NULL, out);
	case PP_TERM_NUMBER:
		return to_object(w, pp_literal_number(w->scope, term), out);
	case PP_TERM_STRING:
	case PP_TERM_COMM:
		return pp_fail(w->err, PP_BAD_SPEC,
			       "is text, which only '==' and '!=' take, beside a literal");
	case PP_TERM_PID:
		return locate_context(w, PP_CONTEXT_PID, out);
	case PP_TERM_TID:
		return locate_context(w, PP_CONTEXT_TID, out);
	case PP_TERM_CPU:
		return locate_context(w, PP_CONTEXT_CPU, out);
	case PP_TERM_DURATION:
		return locate_duration(w, out);
	case PP_TERM_MEMBER:
		return locate_member(w, term, out);
	case PP_TERM_CAST:
		return locate_cast(w, term, out);
	case PP_TERM_CONTAINER:
		return locate_container(w, term, out);
	case PP_TERM_AT_ENTRY:
		return locate_at_entry(w, term, out);
	case PP_TERM_POINTEE:
	case PP_TERM_ELEMENT:
		return locate_element(w, term, out);
	default:
		return (term->right ? locate_binary : locate_unary)(w, term, out);
	}
}

static int locate(struct walk *w, const struct pp_term *term, struct pp_object *out)
{
	turn_to(w, term->text);
	if (locate_by_kind(w, term, out))
		return -1;
	turn_to(w, term->text);
	w->caution = w->caution ?: out->caution;
	return 0;
}

int pp_locate_term(struct pp_scope *scope, const struct pp_term *term, bool user,
		   struct pp_text *subject, struct pp_object *out, struct pp_error *err)
{
	struct walk walk = { scope, user, subject, .err = err };

	if (locate(&walk, term, out))
		return -1;
	out->caution = walk.caution;
	return 0;
}
