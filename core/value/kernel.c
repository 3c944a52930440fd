/* What only the kernel has: the current task, tracepoints, and the names of dentries and files. */
#include "type/btf.h"
#include "value/capture.h"
#include "value/scope.h"

int pp_kernel_struct(struct pp_scope *scope, const char *name, struct pp_type_view *out,
		     struct pp_error *err)
{
	Dwarf_Die *near = scope->site.has_dwarf ? &scope->site.instance.function : NULL;
	int found = scope->dwarf ? pp_dwarf_struct_named(scope->dwarf, name, near, out, err) : 0;

	if (!found && scope->target->btf)
		found = pp_btf_struct_named(scope->target->btf, name, out, err);
	if (found)
		return found < 0 ? -1 : 0;
	return pp_fail_hint(err, PP_NO_DEBUG_INFO, PP_HINT_GIVE_BTF,
			    "needs the layout of 'struct %s', from the kernel's DWARF or BTF",
			    name);
}

static bool is_kernel(const struct pp_scope *scope)
{
	return pp_image_probe_kind(scope->image) == PP_KPROBE;
}

bool pp_names_current(const struct pp_scope *scope, const char *name)
{
	return !strcmp(name, "$current") || (is_kernel(scope) && !strcmp(name, "current"));
}

int pp_locate_current(struct pp_scope *scope, bool needs_type, struct pp_object *out,
		      struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	unsigned word = b->arch->word_size;
	struct pp_value_piece piece = { .kind = PP_PIECE_VALUE,
					.bit_count = 8UL * word,
					.valid_bits = 8 * word,
					.expr = pp_expr_current(b) };
	struct pp_type_view task;

	if (!is_kernel(scope))
		return pp_fail(err, PP_NO_VARIABLE, "exists only in kernel probes");
	*out = (struct pp_object){ .type = pp_untyped(word) };
	if (!pp_kernel_struct(scope, "task_struct", &task, err)) {
		if (pp_pointer_to(b->arena, &task, word, &out->type, err))
			return -1;
	} else if (needs_type || !pp_is_refusal(err)) {
		return -1;
	}
	return pp_location_of(b, &piece, 1, &out->location, err);
}

void pp_scope_use_raw_tracepoint(struct pp_scope *scope)
{
	scope->is_raw_tracepoint = true;
}

int pp_locate_tracepoint_argument(struct pp_scope *scope, const char *name, struct pp_object *out,
				  struct pp_error *err)
{
	PP_AUTO_VEC struct pp_signature signature = { .variadic = false };

	if (pp_scope_signature(scope, &signature, err))
		return pp_is_refusal(err) ? 0 : -1;
	/* The first parameter is the kernel's own. */
	for (unsigned i = 1; i < signature.parameters.count; i++) {
		const struct pp_parameter *parameter = &signature.parameters.items[i];

		if (parameter->name && !strcmp(parameter->name, name))
			return pp_object_of(scope, &parameter->type,
					    pp_expr_context(&scope->builder,
							    PP_CONTEXT_ARGUMENT + i - 1),
					    out, err)
				       ?: 1;
	}
	return 0;
}

static const char *struct_of(const struct pp_cast *cast)
{
	return cast->kind == PP_CAST_FILE_NAME ? "file" : "dentry";
}

int pp_check_has_name(const struct pp_type_view *type, const struct pp_cast *cast,
		      struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text spelling = { 0 };
	struct pp_type_view target = { .kind = PP_SHAPE_OTHER };

	if (!type->ops || type->kind == PP_SHAPE_INTEGER)
		return 0;
	if (type->kind == PP_SHAPE_POINTER && type->ops->target(type, &target, err))
		return -1;
	if (target.kind == PP_SHAPE_VOID ||
	    (target.kind == PP_SHAPE_RECORD && target.ops->is_called(&target, struct_of(cast))))
		return 0;
	type->ops->spell(type, &spelling);
	return pp_fail(err, PP_BAD_TYPE, "has the type '%s', and :%s needs a 'struct %s*'",
		       pp_text_chars(&spelling), cast->text, struct_of(cast));
}

static int follow_to_name(struct pp_scope *scope, struct pp_object *object, bool is_file,
			  struct pp_value *out, struct pp_error *err)
{
	static const struct pp_accessor from_file[] = {
		{ .kind = PP_ACCESS_DOT, .member = "f_path" },
		{ .kind = PP_ACCESS_DOT, .member = "dentry" },
		{ .kind = PP_ACCESS_INDEX },
		{ .kind = PP_ACCESS_DOT, .member = "d_name" },
		{ .kind = PP_ACCESS_DOT, .member = "name" },
	};
	const size_t from_dentry = 3;

	for (size_t i = is_file ? 0 : from_dentry; i < PP_COUNT(from_file); i++)
		if (pp_object_access(scope, object, &from_file[i], false, err))
			return -1;
	return pp_object_value(scope, object, &(struct pp_cast){ .kind = PP_CAST_STRING }, false,
			       out, err);
}

int pp_cast_to_name(struct pp_scope *scope, const struct pp_cast *cast, struct pp_value *value,
		    struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	struct pp_object object = { .bit_count = 0 };
	bool is_file = cast->kind == PP_CAST_FILE_NAME;

	if (!is_kernel(scope))
		return pp_fail(err, PP_BAD_TYPE, "is not in the kernel, so it is no 'struct %s*'",
			       struct_of(cast));
	if (!value->expr || value->format.size != b->arch->word_size)
		return pp_fail(err, PP_BAD_TYPE, "is not a pointer, and :%s needs a 'struct %s*'",
			       cast->text, struct_of(cast));
	value->raw = NULL;
	if (!pp_kernel_struct(scope, struct_of(cast), &object.type, err))
		return pp_location_in_memory(b, value->expr, false, &object.location, err)
			       ? -1
			       : follow_to_name(scope, &object, is_file, value, err);
	if (err->reason != PP_NO_DEBUG_INFO || !scope->target->features.name_types)
		return -1;
	value->name_type = is_file ? "%pD" : "%pd";
	return pp_cast_memory(b, value->expr, false, &(struct pp_cast){ .kind = PP_CAST_STRING },
			      value, err);
}
