/* Lists what can be asked for at a site, and where else a variable can be had. */
#include "code/body.h"
#include "dwarf/die.h"
#include "value/scope.h"

static int add_variable(struct pp_scope *scope, struct pp_variable variable,
			const struct pp_type_view *type, struct pp_variables *out,
			struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text spelling = { 0 };

	type->ops->spell(type, &spelling);
	variable.type = pp_arena_printf(scope->builder.arena, "%s", pp_text_chars(&spelling));
	variable.is_aggregate = type->kind == PP_SHAPE_RECORD || type->kind == PP_SHAPE_ARRAY;
	if (!variable.type || spelling.failed)
		return pp_fail_no_memory(err);
	return pp_vec_push(out, variable, err);
}

static int add_die(struct pp_scope *scope, Dwarf_Die *die, enum pp_variable_class class,
		   struct pp_variables *out, struct pp_error *err)
{
	struct pp_variable variable = { pp_die_name(die), class, .has_die = true, .die = *die };
	struct pp_type_view type;

	if (pp_type_of_die(scope->dwarf, die, &type, err))
		return -1;
	return add_variable(scope, variable, &type, out, err);
}

static int add_locals(struct pp_scope *scope, const struct pp_local_list *locals,
		      enum pp_variable_class class, struct pp_variables *out, struct pp_error *err)
{
	PP_EACH(local, locals) {
		struct pp_variable variable = { (*local)->name, class, .has_die = true,
						.die = (*local)->die };
		struct pp_type_view type;

		if ((*local)->is_parameter == (class == PP_VARIABLE_PARAMETER) &&
		    (pp_local_type(scope, *local, &type, err) ||
		     add_variable(scope, variable, &type, out, err)))
			return -1;
	}
	return 0;
}

static int compare_by_name(const void *left, const void *right)
{
	const struct pp_variable *a = *(void *const *)left, *b = *(void *const *)right;

	return strcmp(a->name, b->name) ?: PP_COMPARE(a, b);
}

/* The first of a name hides the rest. */
static int drop_hidden(struct pp_variables *variables, struct pp_error *err)
{
	PP_AUTO_VEC PP_VEC(sorted, struct pp_variable *) sorted = { 0 };
	size_t kept = 0;

	PP_EACH(variable, variables)
		if (pp_vec_push(&sorted, variable, err))
			return -1;
	pp_vec_sort(&sorted, compare_by_name);
	for (size_t i = sorted.count; i-- > 1;)
		if (strcmp(sorted.items[i]->name, sorted.items[i - 1]->name) == 0)
			sorted.items[i]->name = NULL;
	PP_EACH(variable, variables)
		if (variable->name)
			variables->items[kept++] = *variable;
	variables->count = kept;
	return 0;
}

static int add_globals(struct pp_scope *scope, struct pp_variables *out, struct pp_error *err)
{
	Dwarf_Die origin = pp_die_origin(&scope->site.instance.die), unit, child;

	if (!dwarf_diecu(&origin, &unit, NULL, NULL))
		return pp_fail_dwarf(err);
	pp_for_each_child(child, &unit)
		if (dwarf_tag(&child) == DW_TAG_variable && pp_die_name(&child) &&
		    add_die(scope, &child, PP_VARIABLE_GLOBAL, out, err))
			return -1;
	return drop_hidden(out, err);
}

static int add_signature(struct pp_scope *scope, struct pp_variables *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_signature signature = { .variadic = false };

	if (pp_scope_signature(scope, &signature, err))
		return -1;
	PP_EACH(parameter, &signature.parameters) {
		struct pp_variable variable = { .name = parameter->name,
						.class = PP_VARIABLE_PARAMETER };

		if (variable.name && add_variable(scope, variable, &parameter->type, out, err))
			return -1;
	}
	return 0;
}

static int add_visible(struct pp_scope *scope, enum pp_variable_class widest,
		       struct pp_variables *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_local_list locals = { 0 };

	if (!scope->site.has_dwarf)
		return add_signature(scope, out, err);
	if (pp_visible_locals(scope, &locals, err) ||
	    add_locals(scope, &locals, PP_VARIABLE_PARAMETER, out, err) ||
	    (widest >= PP_VARIABLE_LOCAL &&
	     add_locals(scope, &locals, PP_VARIABLE_LOCAL, out, err)))
		return -1;
	return widest >= PP_VARIABLE_GLOBAL ? add_globals(scope, out, err) : 0;
}

int pp_scope_variables(struct pp_scope *scope, enum pp_variable_class widest,
		       struct pp_variables *out, struct pp_error *err)
{
	size_t first = out->count, kept = first;

	if (add_visible(scope, widest, out, err))
		return -1;
	if (scope->site.hook != PP_HOOK_TRACEPOINT)
		return 0;
	/* The first parameter and the locals are the kernel's own, and not the tracepoint's. */
	for (size_t i = first + 1; i < out->count; i++)
		if (out->items[i].class != PP_VARIABLE_LOCAL)
			out->items[kept++] = out->items[i];
	out->count = kept;
	return 0;
}

static bool is_live_at(struct pp_local *local, const struct pp_row *row)
{
	struct pp_moment moment = { row->address, row->view, .kind = PP_MOMENT_LINE };
	struct pp_operations operations;

	return pp_location_at(&local->die, DW_AT_location, moment, &operations) &&
	       (pp_is_location_list(&operations.attr) || row->line > pp_local_line(local));
}

int pp_scope_local_identity(struct pp_scope *scope, const char *name, const void **out,
			    struct pp_error *err)
{
	struct pp_local *local, *hidden;

	*out = NULL;
	if (pp_find_local(scope, name, &local, &hidden, err))
		return pp_is_refusal(err) ? 0 : -1;
	if (local && !local->is_foreign)
		*out = local->origin;
	return 0;
}

int pp_scope_live_lines(struct pp_scope *scope, const char *variable, struct pp_line_numbers *out,
			struct pp_error *err)
{
	PP_AUTO_VEC struct pp_addresses live = { 0 };
	const struct pp_body *body;
	struct pp_local *local, *hidden;

	if (pp_find_local(scope, variable, &local, &hidden, err))
		return pp_is_refusal(err) ? 0 : -1;
	local = local ? local : hidden;
	if (!local)
		return 0;
	if (pp_function_body(scope->function, &body, err))
		return -1;

	Dwarf_Die origin = pp_die_origin(&scope->site.instance.die);
	struct pp_row declared = pp_declared_position(&origin);

	PP_EACH(row, &body->rows)
		if ((row->is_statement || !body->has_markers) && row->line > declared.line &&
		    pp_same_file(row->file, declared.file) && is_live_at(local, row) &&
		    pp_vec_push(&live, row->line - declared.line, err))
			return -1;
	pp_addresses_normalize(&live);
	PP_EACH(line, &live)
		if (pp_vec_push(out, (int)*line, err))
			return -1;
	return 0;
}
