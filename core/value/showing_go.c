/* What Go has beside its containers: errors, and several results. */
#include "dwarf/die.h"
#include "value/lookup.h"
#include "value/operator.h"
#include "value/result.h"
#include "value/showing.h"

enum {
	AT_GO_RUNTIME_TYPE = 0x2904 /* where a type's descriptor is, from runtime.types on */
};

/* An interface holds a table whose second word is its type's descriptor, and then a pointer. */
static const struct known_error {
	const char *type;   /* as DWARF names it */
	const char *member; /* that says all; or NULL */
} known_errors[] = {
	{ "*errors.errorString", "s" },
	{ "*fmt.wrapError", "msg" },
	{ "*io/fs.PathError", NULL },
	{ "syscall.Errno", NULL },
};

bool pp_is_go_error(struct pp_scope *scope, const struct pp_type_view *type)
{
	return pp_scope_language(scope) == PP_LANGUAGE_GO && type->ops->layout && type->alias &&
	       !strcmp(type->alias, "error");
}

static int read_word(struct pp_showing *s, struct pp_object record, const char *member,
		     const struct pp_expr **out)
{
	struct pp_number number;

	if (pp_select_member(s->scope, &record, member, s->err) ||
	    pp_number_of(s->scope, &record, &number, s->err))
		return -1;
	*out = number.expr;
	return 0;
}

/* 1, 0 or -1. The linker puts all types in one unit, so also that of `beside`. */
static int find_descriptor(struct pp_showing *s, Dwarf_Die beside, const char *name,
			   const struct pp_expr **out)
{
	PP_AUTO_VEC struct pp_symbols bases = { 0 };
	Dwarf_Attribute attr;
	Dwarf_Die unit, type;
	Dwarf_Addr offset;

	if (pp_image_symbols_named(s->scope->image, "runtime.types", &bases, s->err))
		return -1;
	if (!bases.count || !dwarf_diecu(&beside, &unit, NULL, NULL))
		return 0;
	pp_for_each_child(type, &unit)
		if (!strcmp(dwarf_diename(&type) ?: "", name) &&
		    !dwarf_formaddr(dwarf_attr(&type, AT_GO_RUNTIME_TYPE, &attr), &offset) &&
		    offset)
			return pp_data_address(s->scope, bases.items->address + offset, out, s->err)
				       ?: 1;
	return 0;
}

/* 1, 0 or -1. The one that is no pointer is an error's number. */
static int show_known(struct pp_showing *s, const struct known_error *known,
		      const struct pp_expr *data, struct pp_level level, struct pp_shown *out)
{
	const struct pp_builder *b = &s->scope->builder;
	struct pp_object object = { .bit_count = 0 };

	*out = (struct pp_shown){ .bit_count = 8 * b->arch->word_size };
	if (*known->type != '*')
		return pp_show_number(s, pp_expr_load(b, data, b->arch->word_size, false),
				      PP_FORM_ERRNO, false, out)
			       ?: 1;

	/* An error inside an error would otherwise multiply the reads at each level. */
	int found = s->is_in_error && !known->member
			    ? 0
			    : pp_dwarf_struct_named(s->scope->dwarf, known->type + 1, NULL,
						    &object.type, s->err);
	bool was_in_error = s->is_in_error;

	if (found <= 0)
		return found;
	if (pp_location_in_memory(b, data, false, &object.location, s->err) ||
	    (known->member && pp_select_member(s->scope, &object, known->member, s->err)))
		return pp_is_refusal(s->err) ? 0 : -1;
	s->is_in_error = true;
	found = pp_show_target(s, &object, level, out) ?: 1;
	s->is_in_error = was_in_error;
	return found;
}

/* `choice` has what is shown if the test holds, and perhaps what otherwise. */
static int choose(struct pp_showing *s, const struct pp_expr *test, struct pp_shown *choice,
		  size_t count, struct pp_shown *out)
{
	struct pp_shown parts[] = { { .read = PP_NO_READ }, choice[0], choice[count - 1] };

	*out = (struct pp_shown){ PP_FORM_OPTIONAL, PP_NO_READ, .name = out->name };
	return pp_show_number(s, test, PP_FORM_INTEGER, false, parts)
		       ?: pp_keep_members(s, &(struct pp_shown_list){ parts, 1 + count, 0 }, out);
}

int pp_show_go_error(struct pp_showing *s, const struct pp_object *error, struct pp_level level,
		     const struct pp_shown *raw, struct pp_shown *out)
{
	const struct pp_builder *b = &s->scope->builder;
	unsigned word = b->arch->word_size;
	const struct pp_expr *table, *data, *known = NULL;
	struct pp_shown choice[] = { *raw, *raw };

	if (read_word(s, *error, "tab", &table) || read_word(s, *error, "data", &data))
		return -1;

	const struct pp_expr *type = pp_expr_load(b, pp_expr_offset(b, table, word), word, false);

	for (size_t i = 0; i < PP_COUNT(known_errors); i++) {
		int found = find_descriptor(s, error->type.die, known_errors[i].type, &known);

		if (found > 0)
			found = show_known(s, &known_errors[i], data, level, &choice[0]);
		if (found < 0 || (found && choose(s, pp_expr_binary(b, PP_EXPR_EQUAL, type, known),
						  choice, 2, &choice[1])))
			return -1;
	}
	return choose(s, table, &choice[1], 1, out);
}

static int show_results(struct pp_showing *s, size_t count, struct pp_shown *out)
{
	PP_AUTO_VEC struct pp_shown_list results = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct pp_shown result = { PP_FORM_MISSING, .read = PP_NO_READ };
		struct pp_object object;

		if (pp_locate_go_result_at(s->scope, i, &object, s->err)) {
			if (!pp_is_refusal(s->err))
				return -1;
			result.reason = s->err->reason;
		} else if (pp_show_target(s, &object, (struct pp_level){ 0, 1 }, &result)) {
			return -1;
		}
		if (pp_vec_push(&results, result, s->err))
			return -1;
	}
	out->form = PP_FORM_ARRAY;
	out->type_name = "results";
	return pp_keep_members(s, &results, out);
}

int pp_show_go_results(struct pp_showing *s, struct pp_shown *out)
{
	const struct pp_capture before = *s->capture;
	size_t count = pp_count_go_results(s->scope);

	if (count < 2)
		return 0;
	do {
		if (show_results(s, count, out))
			return -1;
	} while (pp_try_fewer_elements(s, &before));
	return 1;
}
