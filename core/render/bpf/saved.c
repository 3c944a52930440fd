#include "render/bpf/saved.h"

/* Lowering may have cut it to the program's word. */
static const char *register_name(const struct pp_expr *expr)
{
	while (expr->kind != PP_EXPR_REGISTER)
		expr = expr->left;
	return expr->reg->name;
}

size_t pp_bpf_saved_slot(const struct pp_bpf_saved *saved, const struct pp_expr *node)
{
	size_t slot = 0;

	while (slot < saved->count &&
	       strcmp(register_name(saved->registers[slot]), register_name(node)) != 0)
		slot++;
	return slot;
}

static bool is_at_entry(const struct pp_expr *node, const void *context)
{
	(void)context;
	return node->kind == PP_EXPR_AT_ENTRY;
}

bool pp_bpf_needs_saved(const struct pp_expr *expr)
{
	return pp_expr_any(expr, is_at_entry, NULL);
}

static int collect(struct pp_bpf_saved *saved, const struct pp_expr *expr, struct pp_error *err)
{
	if (!expr)
		return 0;
	if (expr->kind != PP_EXPR_AT_ENTRY)
		return collect(saved, expr->left, err) ?: collect(saved, expr->right, err) ?: collect(saved, expr->condition, err);
	if (pp_bpf_saved_slot(saved, expr) < saved->count)
		return 0;
	if (saved->count == PP_BPF_MAX_SAVED)
		return pp_fail(err, PP_LIMIT, "the values need more than %d registers of the entry",
			       PP_BPF_MAX_SAVED);
	saved->registers[saved->count++] = expr->left;
	return 0;
}

int pp_bpf_find_saved(const struct pp_bpf_place *place, struct pp_arena *arena,
		      struct pp_bpf_saved *out, struct pp_error *err)
{
	const struct pp_probe *probe = place->saver;
	const struct pp_expr *lowered;

	*out = (struct pp_bpf_saved){ .count = 0 };
	if (!probe)
		return 0;
	PP_EACH(value, &probe->values)
		if (pp_bpf_lower(place, value->expr, arena, &lowered, err) ||
		    collect(out, lowered, err))
			return -1;
	if (!out->count)
		return 0;

	const struct pp_pairing *pairing = &probe->call->pairing;

	out->entry = pp_bpf_place_of(place->resolution, probe->call->entry);
	return pp_bpf_lower(place, pairing->here.frame, arena, &out->frame_at_site, err)
		       ?: pp_bpf_lower(&out->entry, pairing->there.frame, arena,
				       &out->frame_at_entry, err);
}
