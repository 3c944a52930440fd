/* Pointer types, whatever format describes their targets. */
#include "type/type.h"

void pp_note_type_tag(struct pp_type_view *pointer, const char *tag)
{
	pointer->points_to_user |= tag && strcmp(tag, "user") == 0;
	pointer->points_to_own_copy |= tag && strcmp(tag, "percpu") == 0;
}

static int pointer_target(const struct pp_type_view *type, struct pp_type_view *out,
			  struct pp_error *err)
{
	(void)err;
	*out = *type->pointee;
	return 0;
}

static void pointer_spell(const struct pp_type_view *type, struct pp_text *out)
{
	type->pointee->ops->spell(type->pointee, out);
	pp_text_add(out, "*");
}

static enum pp_type_kind pointer_kind(const struct pp_type_view *type)
{
	(void)type;
	return PP_TYPE_POINTER;
}

static uint64_t pointer_identity(const struct pp_type_view *type)
{
	return type->pointee->ops->identity(type->pointee);
}

int pp_pointer_to(struct pp_arena *arena, const struct pp_type_view *pointee, unsigned size,
		  struct pp_type_view *out, struct pp_error *err)
{
	static const struct pp_type_ops ops = {
		.target = pointer_target,
		.kind = pointer_kind,
		.identity = pointer_identity,
		.spell = pointer_spell,
	};
	struct pp_type_view *kept = pp_arena_alloc(arena, sizeof(*kept));

	if (!kept)
		return pp_fail_no_memory(err);
	*kept = *pointee;
	*out = (struct pp_type_view){
		.ops = &ops, .kind = PP_SHAPE_POINTER, .size = size, .pointee = kept
	};
	return 0;
}
