/* Shows a value as its cast asks, or else by its type. */
#include <sys/param.h>

#include "value/operator.h"
#include "value/showing.h"

struct request {
	struct pp_showing showing;
	struct pp_argument argument;
	struct pp_text subject;
};

static void request_fini(struct request *request)
{
	pp_text_fini(&request->subject);
}

static int locate(struct request *r, struct pp_object *out)
{
	struct pp_showing *s = &r->showing;

	r->subject.length = 0;
	if (pp_locate_path(s->scope, &r->argument, &r->subject, out, s->err) ||
	    pp_follow_reference(s->scope, out, s->err))
		return -1;
	s->caution = s->caution ?: out->caution;
	return 0;
}

/* What tracefs would fetch for that cast. */
static int fetch(struct request *r, struct pp_cast cast, struct pp_value *out)
{
	struct pp_showing *s = &r->showing;
	struct pp_argument argument = r->argument;

	argument.cast = cast;
	r->subject.length = 0;
	if (pp_follow_and_cast(s->scope, &argument, &r->subject, out, s->err))
		return -1;
	if (!out->expr)
		return pp_fail(s->err, PP_UNSUPPORTED, "can be fetched only by tracefs");
	if (out->name_type)
		return pp_fail_hint(s->err, PP_NO_DEBUG_INFO, PP_HINT_GIVE_BTF,
				    "needs the kernel's DWARF or BTF for :%s", out->name_type);
	s->caution = s->caution ?: out->caution;
	return 0;
}

static enum pp_form form_of(const struct pp_cast *format)
{
	switch (format->kind) {
	case PP_CAST_HEX:
		return PP_FORM_HEX;
	case PP_CAST_CHAR:
		return PP_FORM_CHARACTER;
	case PP_CAST_SYMBOL:
	case PP_CAST_SYMBOL_STRING:
		return PP_FORM_FUNCTION;
	default:
		return PP_FORM_INTEGER;
	}
}

static bool is_string(const struct pp_cast *format)
{
	return format->kind == PP_CAST_STRING || format->kind == PP_CAST_USER_STRING;
}

/* :TYPE[N] */
static int show_cast_elements(struct pp_showing *s, const struct pp_value *value,
			      struct pp_shown *out)
{
	const struct pp_builder *b = &s->scope->builder;
	const struct pp_cast *format = &value->format;
	PP_AUTO_VEC struct pp_shown_list elements = { 0 };
	struct pp_read block = { PP_READ_BLOCK, value->expr,
				 .size = format->size * format->elements, .user = value->user };

	out->form = format->kind == PP_CAST_CHAR ? PP_FORM_CHARACTERS : PP_FORM_ARRAY;
	out->bit_count = 8 * block.size;
	if (pp_add_read(s, block, out))
		return -1;
	for (unsigned i = 0; i < format->elements && out->form == PP_FORM_ARRAY; i++) {
		struct pp_shown element = { form_of(format), .read = out->read,
					    .bit_offset = 8 * i * format->size,
					    .bit_count = 8 * format->size,
					    .is_signed = format->kind == PP_CAST_SIGNED };
		const struct pp_expr *slot =
			pp_expr_offset(b, value->expr, (int64_t)i * format->size);

		if ((is_string(format) &&
		     pp_show_string(s, pp_expr_load(b, slot, format->size, value->user),
				    value->user || format->kind == PP_CAST_USER_STRING,
				    &element)) ||
		    pp_vec_push(&elements, element, s->err))
			return -1;
	}
	return pp_keep_members(s, &elements, out);
}

static int show_fetched(struct request *r, struct pp_shown *out)
{
	struct pp_showing *s = &r->showing;
	struct pp_value value = { .expr = NULL };

	if (fetch(r, r->argument.cast, &value))
		return -1;
	if (value.format.elements)
		return show_cast_elements(s, &value, out);
	if (is_string(&value.format))
		return pp_show_string(s, value.expr, value.user, out);
	out->bit_count = 8 * value.format.size;
	return pp_show_number(s, value.expr, form_of(&value.format),
			      value.format.kind == PP_CAST_SIGNED, out);
}

static int number_of_term(struct request *r, const struct pp_term *term, struct pp_number *out)
{
	struct pp_showing *s = &r->showing;
	struct pp_object object;

	if (pp_locate_term(s->scope, term, false, &r->subject, &object, s->err))
		return -1;
	s->caution = s->caution ?: object.caution;
	return pp_number_of(s->scope, &object, out, s->err);
}

/* The bytes that a pointer or an untyped number leads to; or those of anything else itself. */
static int find_buffer(struct request *r, struct pp_read *read, uint64_t *own_size)
{
	struct pp_showing *s = &r->showing;
	struct pp_value value = { .expr = NULL };
	struct pp_object object;

	*own_size = 0;
	if (r->argument.kind == PP_ARGUMENT_RAW && r->argument.text[0] != '%' &&
	    r->argument.text[0] != '$') {
		if (fetch(r, (struct pp_cast){ PP_CAST_HEX, 1, .elements = 1, .text = "x8[1]" },
			  &value))
			return -1;
		read->expr = value.expr;
		read->user |= value.user;
		return 0;
	}
	if (locate(r, &object))
		return -1;
	if (!object.type.ops && object.location.pieces->kind == PP_PIECE_VALUE) {
		read->expr = object.location.pieces->expr;
		return 0;
	}
	if (object.type.kind != PP_SHAPE_POINTER)
		*own_size = object.type.size;
	else if (pp_object_follow(s->scope, &object, s->user, s->err))
		return -1;
	if (object.type.kind == PP_SHAPE_ARRAY && pp_move_to_elements(s->scope, &object, s->err))
		return -1;
	read->user |= object.location.pieces->user;
	return pp_object_address(s->scope, &object, &read->expr, s->err);
}

/* :bytes, and :string with a length. */
static int show_buffer(struct request *r, struct pp_shown *out)
{
	struct pp_showing *s = &r->showing;
	const struct pp_builder *b = &s->scope->builder;
	const struct pp_cast *cast = &r->argument.cast;
	struct pp_read read = { PP_READ_BLOCK, .size = s->options->max_bytes,
				.user = s->user || cast->kind == PP_CAST_USER_STRING };
	struct pp_number length;
	uint64_t own_size;

	if ((cast->length && number_of_term(r, cast->length, &length)) ||
	    find_buffer(r, &read, &own_size))
		return -1;
	if (!cast->length && !own_size)
		return pp_fail(s->err, PP_BAD_TYPE, "has no size of its own; write :bytes[LENGTH]");
	read.second = cast->length ? length.expr : pp_expr_constant(b, own_size);
	/* A read takes its length as signed, so that an error code reads nothing. */
	if (cast->length && !length.type.is_signed && length.type.size == sizeof(uint64_t))
		read.second = pp_expr_select(b, pp_expr_bits(b, length.expr, 63, 1, false),
					     pp_expr_constant(b, INT64_MAX), length.expr);
	if (pp_expr_check(read.second, s->err))
		return -1;
	if (read.second->kind == PP_EXPR_CONSTANT && (int64_t)read.second->value > 0)
		read.size = (uint32_t)MIN(read.size, read.second->value);
	out->form = cast->kind == PP_CAST_BYTES ? PP_FORM_BYTES : PP_FORM_TEXT;
	return pp_add_read(s, read, out);
}

/* For tracefs, :string[N] is always N strings. Here that needs pointers to count. */
static int holds_pointers(struct request *r)
{
	struct pp_type_view element;
	struct pp_object object;

	if (!r->argument.cast.elements || r->argument.kind == PP_ARGUMENT_RAW)
		return r->argument.cast.elements > 0;
	if (locate(r, &object))
		return -1;
	if (object.type.kind != PP_SHAPE_POINTER && object.type.kind != PP_SHAPE_ARRAY)
		return 0;
	if (object.type.ops->target(&object.type, &element, r->showing.err))
		return -1;
	return element.kind == PP_SHAPE_POINTER;
}

static int show_text(struct request *r, struct pp_shown *out)
{
	int is_list = r->argument.cast.length ? holds_pointers(r) : 1;

	return is_list < 0 ? -1 : is_list ? show_fetched(r, out) : show_buffer(r, out);
}

static int show_errno(struct request *r, struct pp_shown *out)
{
	struct pp_showing *s = &r->showing;
	bool may_be_count = r->argument.kind == PP_ARGUMENT_RETVAL ||
			    pp_image_probe_kind(s->scope->image) == PP_KPROBE;
	struct pp_object object;
	struct pp_number number;

	if (locate(r, &object) || pp_number_of(s->scope, &object, &number, s->err))
		return -1;
	out->bit_count = 8 * number.type.size;
	return pp_show_number(s, number.expr, may_be_count ? PP_FORM_RESULT : PP_FORM_ERRNO,
			      number.type.is_signed, out);
}

static bool is_term(const struct pp_argument *argument, enum pp_term_kind kind)
{
	return argument->kind == PP_ARGUMENT_TERM && argument->term->kind == kind;
}

static int show_comm(struct request *r, struct pp_shown *out)
{
	struct pp_showing *s = &r->showing;
	const struct pp_cast *cast = &r->argument.cast;

	pp_text_add(&r->subject, "$comm");
	if (cast->kind && (cast->kind != PP_CAST_STRING || cast->length))
		return pp_fail(s->err, PP_BAD_TYPE, "is a string");
	out->form = PP_FORM_CHARACTERS;
	out->bit_count = 8 * PP_COMM_SIZE;
	return pp_add_read(s,
			   (struct pp_read){ PP_READ_BLOCK,
					     pp_expr_context(&s->scope->builder, PP_CONTEXT_COMM),
					     .size = PP_COMM_SIZE },
			   out);
}

static int show_by_type(struct request *r, struct pp_shown *out)
{
	PP_AUTO_TEXT struct pp_text type = { 0 };
	struct pp_object object;

	if (r->argument.kind == PP_ARGUMENT_RETVAL && !r->argument.accessor_count) {
		int has_several = pp_show_go_results(&r->showing, out);

		if (has_several)
			return has_several < 0 ? -1 : 0;
	}
	if (locate(r, &object))
		return -1;
	if (object.type.ops)
		object.type.ops->spell(&object.type, &type);
	else
		pp_text_add(&type, "%c%" PRIu64, object.type.is_signed ? 's' : 'u',
			    8 * object.type.size);
	if (pp_show_object(&r->showing, &object, out))
		return -1;
	if (is_term(&r->argument, PP_TERM_DURATION))
		out->form = PP_FORM_DURATION;
	out->type_name =
		pp_arena_printf(r->showing.scope->builder.arena, "%s", pp_text_chars(&type));
	return out->type_name ? 0 : pp_fail_no_memory(r->showing.err);
}

static int show_argument(struct request *r, struct pp_shown *out)
{
	const struct pp_argument *argument = &r->argument;
	struct pp_object object;

	if (is_term(argument, PP_TERM_COMM) ||
	    (argument->kind == PP_ARGUMENT_RAW && !strcasecmp(argument->text, "$comm")))
		return show_comm(r, out);
	switch (argument->cast.kind) {
	case PP_CAST_NONE:
		return show_by_type(r, out);
	case PP_CAST_STRING:
	case PP_CAST_USER_STRING:
		return show_text(r, out);
	case PP_CAST_BYTES:
		return show_buffer(r, out);
	case PP_CAST_PATH:
		return locate(r, &object) ?: pp_show_path(&r->showing, &object, out);
	case PP_CAST_ERRNO:
		return show_errno(r, out);
	default:
		return show_fetched(r, out);
	}
}

/* A whole @entry(VALUE) is captured there, with all that its pointers lead to. */
static int move_to_entry(struct request *r)
{
	struct pp_showing *s = &r->showing;
	struct pp_scope *here = s->scope;

	if (!is_term(&r->argument, PP_TERM_AT_ENTRY))
		return 0;
	pp_text_add(&r->subject, "%s", r->argument.text);
	if (pp_scope_entry(here, &s->scope, s->err))
		return -1;
	s->at_entry = s->scope != here;
	r->argument.term = r->argument.term->left;
	return 0;
}

static const char *take_caution(struct request *r)
{
	bool is_late = r->showing.scope->reads_late_thread_pointer;

	r->showing.scope->reads_late_thread_pointer = false;
	if (r->showing.caution || !is_late)
		return r->showing.caution;
	return "is thread-local, and a fault in a program's first thread until that has once slept "
	       "or been preempted: only then does the kernel note the thread's pointer";
}

int pp_capture_value(struct pp_scope *scope, const struct pp_argument *argument,
		     const struct pp_capture_options *options, struct pp_capture *capture,
		     struct pp_shown *out, const char **caution, struct pp_error *err)
{
	PP_CLEANUP(request_fini)
	struct request request = { { scope, options, capture, argument->user, .err = err },
				   *argument,
				   .subject = { 0 } };
	size_t read_count = capture->reads.count;

	*out = (struct pp_shown){ .read = PP_NO_READ,
				  .type_name = argument->cast.text ?: "string" };
	if (pp_arena_keep(scope->builder.arena, &out->type_name, err) || move_to_entry(&request) ||
	    show_argument(&request, out)) {
		capture->reads.count = read_count;
		take_caution(&request);
		return pp_fail_about(&request.subject, err);
	}
	*caution = take_caution(&request);
	return 0;
}

int pp_capture_condition(struct pp_scope *scope, const struct pp_term *condition,
			 const struct pp_expr **out, const char **caution, struct pp_error *err)
{
	PP_CLEANUP(request_fini) struct request request = { .showing = { scope, .err = err } };
	struct pp_number number;

	if (number_of_term(&request, condition, &number) ||
	    pp_check_not_overwritten(scope, number.expr, false, err))
		return pp_fail_about(&request.subject, err);
	*out = number.expr;
	*caution = take_caution(&request);
	return 0;
}
