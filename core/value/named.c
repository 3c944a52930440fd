/* Chooses among a local, a member and a global of one name, and locates the one that is meant. */
#include "base/suggest.h"
#include "value/go.h"
#include "value/omitted.h"
#include "value/result.h"

/* Rewords the reason why nothing describes the site's function. */
static int fail_undescribed(struct pp_scope *scope, struct pp_error *err)
{
	bool suggest_btf = pp_image_probe_kind(scope->image) == PP_KPROBE && !scope->target->btf;

	if (!pp_is_refusal(err))
		return -1;
	return pp_fail_hint(err, err->reason,
			    suggest_btf && !pp_error_hint(err) ? PP_HINT_GIVE_BTF
							       : pp_error_hint(err),
			    "cannot be looked up: %s%s", err->message,
			    suggest_btf ? "; for parameters, BTF will do" : "");
}

static int fail_no_variable(struct pp_scope *scope, const char *name, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_variables variables = { 0 };
	struct pp_suggestions near = { .wanted = name };

	if (pp_scope_variables(scope, PP_VARIABLE_GLOBAL, &variables, err))
		return fail_undescribed(scope, err);
	PP_EACH(variable, &variables)
		pp_suggestions_offer(&near, variable->name);
	pp_error_set(err, PP_NO_VARIABLE, "is unknown: no such name in '%s' or among the globals",
		     scope->site.function ? scope->site.function : "this code");
	pp_suggestions_append(&near, err);
	return -1;
}

/* DWARF from GCC does not record __user, but a system call's pointers all are. */
static bool is_system_call(const struct pp_scope *scope)
{
	const char *function = scope->site.function;

	return function && pp_image_probe_kind(scope->image) == PP_KPROBE &&
	       (pp_starts_with(function, "__do_sys_") ||
		pp_starts_with(function, "__do_compat_sys_"));
}

static int fail_gone(const char *why, struct pp_error *err)
{
	return pp_fail(err, PP_NOT_ENTRY,
		       "is gone by the time that the function returns%s; fetch it with a second "
		       "probe, at the entry",
		       why);
}

int pp_scope_check_saves_arguments(const struct pp_scope *scope, struct pp_error *err)
{
	if (scope->no_entry.reason)
		return pp_fail_from(err, &scope->no_entry, "%s", scope->no_entry.message);
	if (pp_image_probe_kind(scope->image) != PP_KPROBE || scope->site.returns.on_instruction)
		return fail_gone("", err);
	if (!scope->target->features.return_arguments)
		return fail_gone(", and the target's tracefs README offers no $arg<N> there", err);
	return 0;
}

/* A record that is passed by its address is the function's own copy, which it may overwrite. */
static int check_outlasts_call(struct pp_scope *scope, const struct pp_object *parameter,
			       struct pp_error *err)
{
	const struct pp_arch *arch = scope->builder.arch;
	int64_t offset;

	if (!scope->is_return)
		return 0;
	for (size_t i = 0; i < parameter->location.count; i++) {
		const struct pp_value_piece *piece = &parameter->location.pieces[i];

		if (piece->kind == PP_PIECE_MEMORY &&
		    pp_expr_split_address(piece->expr, &offset) != pp_reg_by_name(arch, arch->sp))
			return fail_gone(", since it is passed in memory", err);
	}
	return pp_scope_check_saves_arguments(scope, err);
}

static int locate_local(struct pp_scope *scope, struct pp_local *local, struct pp_object *out,
			struct pp_error *err)
{
	if (scope->is_return && pp_scope_language(scope) == PP_LANGUAGE_GO &&
	    pp_die_flag(&local->die, DW_AT_variable_parameter))
		return pp_locate_go_result(scope, local->name, out, err);
	if (!local->is_parameter || local->is_escaped) {
		if (scope->is_return && !pp_is_static_variable(&local->die))
			return fail_gone("", err);
		if (pp_scope_language(scope) == PP_LANGUAGE_GO)
			return pp_locate_go_local(scope, local, out, err);
		return pp_locate_variable(scope, &local->die, out, err);
	}
	if (scope->is_return && scope->entry)
		return locate_local(scope->entry, local, out, err)
			       ?: pp_object_from_entry(scope, out, err);
	if ((scope->is_return && pp_scope_check_saves_arguments(scope, err)) ||
	    pp_locate_variable(scope, &local->die, out, err))
		return -1;
	out->type.points_to_user |= is_system_call(scope);
	return check_outlasts_call(scope, out, err);
}

/* By the calling convention. */
static int locate_parameter(struct pp_scope *scope, const char *name, struct pp_object *out,
			    struct pp_error *err)
{
	if (scope->is_return && scope->entry)
		return pp_locate_parameter(scope->entry, name, out, err)
			       ?: pp_object_from_entry(scope, out, err);
	return pp_locate_parameter(scope, name, out, err) ?: check_outlasts_call(scope, out, err);
}

/* 1 if the object's type has such a member, 0 if not, -1 on failure. */
static int select_member(struct pp_scope *scope, struct pp_object *object, const char *name,
			 struct pp_error *err)
{
	struct pp_accessor member = { object->type.kind == PP_SHAPE_POINTER ? PP_ACCESS_ARROW
									    : PP_ACCESS_DOT,
				      .member = name };

	if (!pp_object_access(scope, object, &member, false, err))
		return 1;
	return err->reason == PP_NO_MEMBER ? 0 : -1;
}

/* In clang's lambdas, `this` is the closure, and the source's `this` is one of its members. */
static int locate_this(struct pp_scope *scope, struct pp_local *self, struct pp_object *out,
		       struct pp_error *err)
{
	if (locate_local(scope, self, out, err))
		return -1;

	struct pp_object captured = *out;
	int found = self->is_parameter && pp_die_flag(&self->die, DW_AT_artificial)
			    ? select_member(scope, &captured, "this", err)
			    : 0;

	if (found > 0)
		*out = captured;
	return found < 0 ? -1 : 0;
}

/* In a C++ method or lambda, a bare name may be a member of the closure or of *this. */
static int locate_own_member(struct pp_scope *scope, const char *name, struct pp_object *out,
			     struct pp_error *err)
{
	struct pp_local *self, *hidden;
	int found = 0;

	if (pp_find_local(scope, "this", &self, &hidden, err))
		return -1;
	if (self)
		found = locate_local(scope, self, out, err) ?: select_member(scope, out, name, err);
	else if (scope->site.has_prototype && (!scope->is_return || scope->entry) &&
		 !locate_parameter(scope, "this", out, err))
		found = select_member(scope, out, name, err);
	if (self && !found)
		found = locate_this(scope, self, out, err) ?: select_member(scope, out, name, err);
	if (found)
		return found < 0 ? -1 : 0;
	return pp_fail(err, PP_OPTIMIZED_OUT,
		       "is a member of an object that '%s' has no 'this' for",
		       scope->site.function);
}

static int locate_meaning(struct pp_scope *scope, const char *name, struct pp_meaning *meaning,
			  struct pp_object *out, struct pp_error *err)
{
	switch (meaning->kind) {
	case PP_MEANS_DECLARED:
		return pp_locate_declared(scope, &meaning->die, out, err);
	case PP_MEANS_SYMBOL:
		return pp_locate_symbol(scope, meaning->symbol, out, err);
	case PP_MEANS_MEMBER:
		return locate_own_member(scope, name, out, err);
	case PP_MEANS_OUTER_LOCAL:
		return pp_fail(err, PP_OPTIMIZED_OUT,
			       "belongs to the function around this one, and is not captured");
	case PP_MEANS_NOTHING:
		break;
	}
	if (!pp_locate_anywhere(scope, name, out, err))
		return 0;
	return err->reason == PP_NO_VARIABLE ? fail_no_variable(scope, name, err) : -1;
}

/* A block's `extern` in C may name the file's own static. */
static int locate_foreign(struct pp_scope *scope, struct pp_local *local, struct pp_object *out,
			  struct pp_error *err)
{
	struct pp_meaning outer = { .kind = PP_MEANS_NOTHING };

	if (dwarf_tag(&local->die) == DW_TAG_variable &&
	    pp_scope_language(scope) == PP_LANGUAGE_C &&
	    pp_look_up(scope, local->name, &outer, err))
		return -1;
	return pp_locate_declared(scope, outer.kind == PP_MEANS_DECLARED ? &outer.die : &local->die,
				  out, err);
}

/* It is a macro, or in the C library itself a symbol that DWARF may not describe. */
static bool names_errno(struct pp_scope *scope, const char *name, const struct pp_meaning *meaning)
{
	return !strcmp(name, "errno") && pp_image_probe_kind(scope->image) == PP_UPROBE &&
	       (meaning->kind == PP_MEANS_NOTHING || meaning->kind == PP_MEANS_SYMBOL);
}

/* `hidden` is a local of that name that is out of scope, or NULL. */
static int locate_outside(struct pp_scope *scope, struct pp_argument *argument,
			  struct pp_local *hidden, struct pp_object *out, struct pp_error *err)
{
	enum pp_language language = pp_scope_language(scope);
	const char *name = argument->variable;
	struct pp_meaning meaning;

	if (language == PP_LANGUAGE_GO	   ? pp_look_up_go(scope, argument, &meaning, err)
	    : language == PP_LANGUAGE_RUST ? pp_look_up_rust(scope, name, &meaning, err)
					   : pp_look_up(scope, name, &meaning, err))
		return -1;
	if (!hidden && names_errno(scope, name, &meaning))
		return pp_locate_errno(scope, out, err);
	if (!hidden)
		return locate_meaning(scope, name, &meaning, out, err);
	if (meaning.kind && hidden->in_scope && pp_may_precede_site(scope, &hidden->die))
		return pp_fail(err, PP_AMBIGUOUS,
			       "is declared again by 'using', and DWARF does not tell whether that "
			       "comes before this line; qualify it with its namespace");
	if (meaning.kind && !meaning.is_doubtful)
		return pp_check_out_of_scope(scope, hidden, err)
			       ?: locate_meaning(scope, name, &meaning, out, err);
	if (hidden->is_foreign)
		return meaning.kind ? locate_meaning(scope, name, &meaning, out, err)
				    : locate_foreign(scope, hidden, out, err);
	/* A static lives outside its block too. */
	if (scope->is_return || !(hidden->in_scope || pp_is_static_variable(&hidden->die)))
		return pp_fail(err, PP_OPTIMIZED_OUT,
			       "belongs to a block that does not cover this address");
	if (meaning.kind)
		return pp_fail(err, PP_AMBIGUOUS,
			       "is not yet, or no longer, the one declared at line %d; for the "
			       "global, write ::%s",
			       pp_local_line(hidden), name);
	return locate_local(scope, hidden, out, err);
}

/*
 * clang lists a static at the top of its function, whichever block declares it. One that follows a
 * statement may be in a block that has ended, and then hides nothing.
 */
static int check_static_hides(struct pp_scope *scope, struct pp_local *local, struct pp_error *err)
{
	struct pp_row function = pp_declared_position(&scope->site.instance.die);
	int line = pp_local_line(local), end;
	bool follows_statement = false;
	const struct pp_rows *rows;
	struct pp_meaning outer;

	if (scope->quirks.producer.compiler != PP_COMPILER_LLVM || local->depth ||
	    scope->site.moment.kind != PP_MOMENT_LINE || !pp_is_at_one_address(&local->die))
		return 0;
	if (pp_function_rows(scope->function, &rows, err))
		return -1;
	PP_EACH(row, rows)
		follows_statement |= row->line > function.line && row->line < line &&
				     pp_same_file(row->file, function.file);
	if (!follows_statement)
		return 0;
	if (pp_local_braces_end(scope, local, &end, err))
		return -1;
	if (end >= scope->site.line)
		return 0;
	if (pp_look_up(scope, local->name, &outer, err))
		return -1;
	if (!outer.kind || outer.is_doubtful)
		return 0;
	return pp_fail(
		err, PP_AMBIGUOUS,
		"is declared outside the function and as a static at line %d, and DWARF does "
		"not tell where that one's block ends",
		line);
}

int pp_locate_name(struct pp_scope *scope, struct pp_argument *argument, struct pp_object *out,
		   struct pp_error *err)
{
	const char *name = argument->variable;
	int found =
		scope->is_raw_tracepoint ? pp_locate_tracepoint_argument(scope, name, out, err) : 0;
	struct pp_local *local, *hidden;

	if (found)
		return found < 0 ? -1 : 0;
	if (pp_find_local(scope, name, &local, &hidden, err))
		return -1;
	if (local && local->is_foreign)
		return locate_foreign(scope, local, out, err);
	if (pp_check_is_not_omitted(scope, name, local, err) ||
	    (local && check_static_hides(scope, local, err)))
		return -1;
	if (local)
		return (strcmp(name, "this") ? locate_local : locate_this)(scope, local, out, err);
	if (pp_names_current(scope, name))
		return pp_locate_current(
			scope, argument->accessor_count || pp_cast_reads_memory(&argument->cast),
			out, err);
	if (!scope->site.has_dwarf && (!scope->is_return || scope->entry || scope->target->btf)) {
		if (!locate_parameter(scope, name, out, err))
			return 0;
		/* If there is BTF but it lacks this function, do not guess at a global. */
		if (err->reason == PP_NO_DEBUG_INFO || err->reason == PP_AMBIGUOUS) {
			if (scope->target->btf && !scope->is_return)
				return fail_undescribed(scope, err);
		} else if (err->reason != PP_NO_VARIABLE) {
			return -1;
		}
	}
	return locate_outside(scope, argument, hidden, out, err)
		       ?: pp_doubt_global(scope, name, out, err);
}
