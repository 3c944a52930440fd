#include "render/bpf/lower.h"

struct pp_bpf_place pp_bpf_place_of(const struct pp_resolution *resolution,
				    const struct pp_probe *probe)
{
	const struct pp_image_info *info = pp_image_info(resolution->image);
	struct pp_bpf_place place = { .kernel = resolution->target->arch,
				      .word_size = info->arch->word_size,
				      .kind = resolution->kind,
				      .address = probe->site.address,
				      .addressing = PP_BPF_ADDRESS_FROM_PC,
				      .resolution = resolution,
				      .is_traced = resolution->output &&
						   resolution->output->check_traced };

	place.saver = probe->call ? probe : NULL;
	/* At a return the program counter is the caller's, and a module's sections move apart. */
	if (resolution->kind == PP_KPROBE) {
		if (pp_is_kernel_return(resolution, probe) || info->kind == PP_IMAGE_MODULE ||
		    info->symbols_only || resolution->hook == PP_HOOK_TRACEPOINT)
			place.addressing = PP_BPF_ADDRESS_FROM_KALLSYMS;
	} else if (!info->position_independent) {
		place.addressing = PP_BPF_ADDRESS_FIXED;
	} else if (pp_is_kernel_return(resolution, probe)) {
		place.addressing = PP_BPF_ADDRESS_FROM_ENTRY;
	}
	return place;
}

int pp_bpf_anchor_of(const struct pp_resolution *resolution, uint64_t address,
		     struct pp_anchor *out, struct pp_error *err)
{
	struct pp_image *image = resolution->image;
	const char *module = pp_image_info(image)->module;
	struct pp_section section;

	if (!pp_anchor_data(resolution, address, out, err))
		return 0;
	/* kallsyms often has no data symbols, but sysfs says where a module's sections are. */
	if (!pp_is_refusal(err) || !module || !pp_image_section_at(image, address, &section) ||
	    section.name[0] != '.')
		return -1;
	*out = (struct pp_anchor){ module, section.name, (int64_t)(address - section.address) };
	return 0;
}

struct lowering {
	const struct pp_bpf_place *place;
	struct pp_builder builder;
	bool refused;
	struct pp_error *err;
};

static const struct pp_expr *cut_to_word(struct lowering *l, const struct pp_expr *expr)
{
	return pp_expr_bits(&l->builder, expr, 0, l->place->word_size * 8, false);
}

static const struct pp_expr *refuse(struct lowering *l, enum pp_reason reason, const char *why)
{
	pp_error_set(l->err, reason, "%s", why);
	l->refused = true;
	return NULL;
}

static const struct pp_expr *lower_register(struct lowering *l, const char *name)
{
	const struct pp_reg *reg = pp_reg_by_name(l->place->kernel, name);

	if (l->place->is_traced && l->place->resolution->hook == PP_HOOK_TRACEPOINT)
		return refuse(l, PP_UNSUPPORTED,
			      "a tracepoint has no registers; its arguments go by their names");
	if (reg)
		return cut_to_word(l, pp_expr_register(&l->builder, reg));
	pp_error_set(l->err, PP_UNSUPPORTED, "the %s kernel does not save the register %s",
		     l->place->kernel->name, name);
	l->refused = true;
	return NULL;
}

static const struct pp_expr *address_from_pc(struct lowering *l, uint64_t address)
{
	const struct pp_builder *b = &l->builder;
	const struct pp_expr *pc = lower_register(l, l->place->kernel->pc);
	const struct pp_expr *slide;

	if (l->place->kind == PP_UPROBE)
		return pp_expr_offset(b, pc, (int64_t)(address - l->place->address));
	/*
	 * A kprobe's saved counter is a few bytes off, by an amount that depends on whether the
	 * kernel used a trap or ftrace, or moved the probe. Rounding removes that, since a kernel
	 * is only ever moved by whole pages.
	 */
	slide = pp_expr_binary(
		b, PP_EXPR_AND,
		pp_expr_offset(b, pc, (int64_t)(PP_SMALLEST_PAGE / 2 - l->place->address)),
		pp_expr_constant(b, -(uint64_t)PP_SMALLEST_PAGE));
	return pp_expr_offset(b, slide, (int64_t)address);
}

static const struct pp_expr *lower(struct lowering *l, const struct pp_expr *expr);

static const struct pp_expr *lower_at_entry(struct lowering *l, const struct pp_expr *expr)
{
	const struct pp_bpf_place *here = l->place;

	if (!here->entry)
		return refuse(l, PP_NOT_ENTRY,
			      "it needs a second probe at the function's entry, which takes none");
	l->place = here->entry;
	expr = lower(l, expr);
	l->place = here;
	return pp_expr_at_entry(&l->builder, expr);
}

static const struct pp_expr *address_from_anchor(struct lowering *l, const struct pp_anchor *anchor)
{
	const struct pp_builder *b = &l->builder;
	const char *symbol = pp_arena_printf(b->arena, "%s%s%s", anchor->module ?: "",
					     anchor->module ? ":" : "", anchor->symbol);

	return symbol ? pp_expr_offset(b, pp_expr_symbol(b, symbol), anchor->offset) : NULL;
}

static const struct pp_expr *lower_address(struct lowering *l, const struct pp_expr *expr)
{
	struct pp_anchor anchor;

	switch (l->place->addressing) {
	case PP_BPF_ADDRESS_FIXED:
		return pp_expr_constant(&l->builder, expr->value);
	case PP_BPF_ADDRESS_FROM_PC:
		return cut_to_word(l, address_from_pc(l, expr->value));
	case PP_BPF_ADDRESS_FROM_KALLSYMS:
		if (pp_bpf_anchor_of(l->place->resolution, expr->value, &anchor, l->err))
			l->refused = true;
		else if (l->place->is_traced)
			return cut_to_word(l, address_from_anchor(l, &anchor));
		return expr;
	default:
		return l->place->is_traced ? lower_at_entry(l, expr) : cut_to_word(l, expr);
	}
}

/* The read helpers cut an address to the kernel's word themselves. */
static const struct pp_expr *lower_read_address(struct lowering *l, const struct pp_expr *expr)
{
	if (l->place->word_size < l->place->kernel->word_size && !pp_expr_is_comm(expr))
		return cut_to_word(l, lower(l, expr));
	return lower(l, expr);
}

/* The kernel's table of each CPU's distance from the template. */
static const struct pp_expr *lower_cpu_offsets(struct lowering *l)
{
	static const char name[] = "__per_cpu_offset";
	const struct pp_resolution *resolution = l->place->resolution;
	const struct pp_image_info *info = pp_image_info(resolution->image);
	bool is_placed = info->kind == PP_IMAGE_KERNEL && !info->symbols_only;
	PP_AUTO_VEC struct pp_symbols found = { 0 };
	struct pp_image *holder = resolution->image;

	if ((info->kind == PP_IMAGE_MODULE &&
	     pp_target_kallsyms(resolution->target, &holder, l->err)) ||
	    (holder && pp_image_symbols_named(holder, name, &found, l->err))) {
		l->refused = true;
		return NULL;
	}
	if (holder && !found.count)
		return refuse(l, PP_PER_CPU,
			      "it is per-CPU data, and the kernel's symbols lack __per_cpu_offset");
	return lower(l, is_placed && found.count
				? pp_expr_address(&l->builder, found.items->address)
				: pp_expr_symbol(&l->builder, name));
}

/* Where per-CPU addresses count from zero, they do not move with the kernel's text. */
static bool counts_from_zero(const struct lowering *l, const struct pp_expr *address)
{
	const struct pp_image_info *info = pp_image_info(l->place->resolution->image);

	return address->kind == PP_EXPR_ADDRESS && info->kind == PP_IMAGE_KERNEL &&
	       (address->value ^ l->place->address) >> 63;
}

static const struct pp_expr *lower_this_cpu(struct lowering *l, const struct pp_expr *address)
{
	const struct pp_builder *b = &l->builder;
	unsigned word = b->arch->word_size;

	address = counts_from_zero(l, address) ? pp_expr_constant(b, address->value)
					       : lower(l, address);
	if (l->place->keeps_this_cpu)
		return pp_expr_this_cpu(b, address);

	const struct pp_expr *slot =
		pp_expr_binary(b, PP_EXPR_ADD, lower_cpu_offsets(l),
			       pp_expr_binary(b, PP_EXPR_MUL, pp_expr_context(b, PP_CONTEXT_CPU),
					      pp_expr_constant(b, word)));

	return cut_to_word(
		l, pp_expr_binary(b, PP_EXPR_ADD, address, pp_expr_load(b, slot, word, false)));
}

static const struct pp_expr *lower_traced(struct lowering *l, const struct pp_expr *expr)
{
	if (expr->kind == PP_EXPR_AT_ENTRY && l->place->saver)
		return pp_expr_at_entry(&l->builder, lower(l, expr->left));
	if (!l->place->is_traced)
		return refuse(l, PP_UNSUPPORTED, "only a trace can compute it");
	if (expr->kind == PP_EXPR_AT_ENTRY)
		return lower_at_entry(l, expr->left);
	if (expr->kind == PP_EXPR_CONTEXT)
		return expr;
	return pp_expr_text_equal(&l->builder, expr->kind, lower_read_address(l, expr->left),
				  expr->user || l->place->kind == PP_UPROBE, expr->symbol);
}

static const struct pp_expr *lower(struct lowering *l, const struct pp_expr *expr)
{
	const struct pp_builder *b = &l->builder;

	if (!expr)
		return NULL;
	switch (expr->kind) {
	case PP_EXPR_CONSTANT:
		return expr;
	case PP_EXPR_REGISTER:
		return lower_register(l, expr->reg->name);
	case PP_EXPR_ADDRESS:
		return lower_address(l, expr);
	case PP_EXPR_SYMBOL:
		return expr;
	case PP_EXPR_ARGUMENT:
		return refuse(l, PP_NOT_ENTRY,
			      "an argument is gone by the time that the function returns, and only "
			      "tracefs saves it");
	case PP_EXPR_CURRENT:
		return cut_to_word(l, expr);
	case PP_EXPR_THIS_CPU:
		return lower_this_cpu(l, expr->left);
	case PP_EXPR_LOAD:
		return pp_expr_load(b, lower_read_address(l, expr->left), expr->size,
				    expr->user || l->place->kind == PP_UPROBE);
	case PP_EXPR_ANY_TRACED:
		return lower_traced(l, expr);
	case PP_EXPR_BITS:
		return pp_expr_bits(b, lower(l, expr->left), expr->bit_offset, expr->bit_count,
				    expr->is_signed);
	case PP_EXPR_SELECT:
		return pp_expr_select(b, lower(l, expr->condition), lower(l, expr->left),
				      lower(l, expr->right));
	case PP_EXPR_ANY_BINARY:
		break;
	}
	return pp_expr_binary(b, expr->kind, lower(l, expr->left), lower(l, expr->right));
}

int pp_bpf_lower(const struct pp_bpf_place *place, const struct pp_expr *expr,
		 struct pp_arena *arena, const struct pp_expr **out, struct pp_error *err)
{
	struct lowering lowering = { .place = place,
				     .builder = { .arch = place->kernel, .arena = arena },
				     .err = err };
	const struct pp_expr *lowered = lower(&lowering, expr);

	if (lowering.refused)
		return -1;
	if (!lowered)
		return pp_fail_no_memory(err);
	*out = lowered;
	return 0;
}

static int check_value(const struct pp_resolution *resolution, const struct pp_probe *probe,
		       const struct pp_value *value, struct pp_error *err)
{
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	struct pp_bpf_place place = pp_bpf_place_of(resolution, probe);
	const struct pp_expr *lowered;

	if (!value->expr)
		return pp_fail(err, PP_UNSUPPORTED, "only tracefs can fetch '%s'", value->text);
	if (value->name_type)
		return pp_fail_hint(
			err, PP_NO_DEBUG_INFO, PP_HINT_GIVE_BTF,
			"'%s:%s' needs the kernel's DWARF or BTF; only tracefs does without",
			value->text, value->name_type);
	if (!pp_bpf_lower(&place, value->expr, &arena, &lowered, err))
		return 0;
	if (pp_is_refusal(err))
		pp_error_set_from(err, err, "'%s' cannot be fetched: %s", value->text,
				  err->message);
	return -1;
}

const struct pp_output pp_bpf_output = { .check_value = check_value };

const struct pp_value *pp_bpf_value_named(const struct pp_probe *probe, const char *name)
{
	PP_EACH(value, &probe->values)
		if (!strcmp(value->name, name))
			return value;
	return NULL;
}

bool pp_bpf_has_values_of(const struct pp_probe *probe, const struct pp_probe *model)
{
	PP_EACH(value, &model->values)
		if (!pp_bpf_value_named(probe, value->name))
			return false;
	return true;
}

static const struct pp_omission *omission_at(const struct pp_resolution *resolution,
					     const struct pp_probe *probe)
{
	PP_EACH(omission, &resolution->report.omissions)
		if (omission->value && omission->address == probe->site.address)
			return omission;
	return NULL;
}

int pp_bpf_model_probe(const struct pp_resolution *resolution, bool by_position,
		       const struct pp_probe **out, struct pp_error *err)
{
	const struct pp_probe *model = NULL;
	const struct pp_omission *omission;
	bool covers_all = true;

	PP_EACH(event, &resolution->events)
		PP_EACH(probe, &event->probes)
			if (!model || probe->values.count > model->values.count)
				model = probe;
	if (!model)
		return pp_fail(err, PP_NOT_FOUND, "'%s' has no sites", resolution->spec);
	PP_EACH(event, &resolution->events)
		PP_EACH(probe, &event->probes)
			covers_all &= pp_bpf_has_values_of(model, probe);

	omission = omission_at(resolution, model);
	if (omission && (by_position || !covers_all))
		return pp_fail_hint(err, omission->reason, omission->hint,
				    "no site of '%s' has all of its values: %s", resolution->spec,
				    omission->message);
	if (!covers_all)
		return pp_fail(err, PP_AMBIGUOUS,
			       "the sites of '%s' have different variables; name those you want",
			       resolution->spec);
	*out = model;
	return 0;
}
