/* Finds parameters by the calling convention, where that can be trusted. */
#include "base/names.h"
#include "code/body.h"
#include "dwarf/die.h"
#include "dwarf/language.h"
#include "kernel/btf.h"
#include "type/abi_class.h"
#include "value/arrival.h"
#include "value/thunk.h"

enum {
	/* Every ABI returns a record of this size through an address that the caller passes. */
	LARGE_RECORD_SIZE = 1024,
};

static bool is_described_by_dwarf(struct pp_scope *scope)
{
	return (scope->site.has_dwarf || scope->site.has_prototype) &&
	       pp_function_language(&scope->site.instance.function) != PP_LANGUAGE_ASSEMBLY;
}

static int add_parameters(struct pp_scope *scope, Dwarf_Die *parent, bool in_pack,
			  struct pp_signature *out, struct pp_error *err)
{
	Dwarf_Die child;

	pp_for_each_child(child, parent) {
		struct pp_parameter parameter = { .name = pp_die_name(&child) };
		int tag = dwarf_tag(&child);

		out->variadic |= tag == DW_TAG_unspecified_parameters;
		if (tag == DW_TAG_GNU_formal_parameter_pack && !in_pack &&
		    add_parameters(scope, &child, true, out, err))
			return -1;
		if (tag == DW_TAG_formal_parameter &&
		    (pp_type_of_die(scope->dwarf, &child, &parameter.type, err) ||
		     pp_vec_push(&out->parameters, parameter, err)))
			return -1;
	}
	return 0;
}

int pp_scope_signature(struct pp_scope *scope, struct pp_signature *out, struct pp_error *err)
{
	if (is_described_by_dwarf(scope)) {
		Dwarf_Die origin = pp_die_origin(&scope->site.instance.function);

		if (pp_type_of_die(scope->dwarf, &origin, &out->result, err))
			return -1;
		return add_parameters(scope, &origin, false, out, err);
	}

	const char *module = pp_image_info(scope->image)->module ?: scope->site.symbol.module;

	if (pp_target_btf(scope->target, module) && scope->site.symbol.name &&
	    pp_image_probe_kind(scope->image) == PP_KPROBE)
		return pp_signature_from_btf(scope->target, scope->image, &scope->site.symbol, out,
					     err);
	if (scope->dwarf)
		return pp_fail(err, PP_NO_DEBUG_INFO, "DWARF does not describe '%s'",
			       scope->site.function ? scope->site.function : "this code");
	*err = scope->no_dwarf;
	return -1;
}

static bool unit_of(Dwarf_Die *function, Dwarf_Die *out)
{
	Dwarf_Die origin = pp_die_origin(function);

	return dwarf_diecu(&origin, out, NULL, NULL);
}

static const char *producer_text(struct pp_scope *scope)
{
	Dwarf_Attribute attr;
	Dwarf_Die unit;

	if (!is_described_by_dwarf(scope) || !unit_of(&scope->site.instance.function, &unit))
		return NULL;
	return dwarf_formstring(dwarf_attr_integrate(&unit, DW_AT_producer, &attr));
}

int pp_find_slot(struct pp_scope *scope, const struct pp_signature *signature, size_t index,
		 struct pp_abi_slot *out, struct pp_error *err)
{
	size_t count = signature->parameters.count;
	struct pp_type_view address = pp_untyped(scope->builder.arch->word_size);
	PP_AUTO_FREE struct pp_abi_type *types = calloc(count + 1, sizeof(*types));
	PP_AUTO_FREE struct pp_abi_slot *slots = calloc(count + 1, sizeof(*slots));
	struct pp_abi_call call = { .kind = pp_image_probe_kind(scope->image),
				    .e_flags = pp_image_info(scope->image)->e_flags,
				    .options = producer_text(scope),
				    .variadic = signature->variadic,
				    .params = types,
				    .param_count = count };

	if (!types || !slots)
		return pp_fail_no_memory(err);
	if (pp_abi_class_of(&signature->result, &call.result, err))
		return -1;
	if (signature->result.is_passed_by_address)
		call.result = (struct pp_abi_type){ PP_ABI_INTEGER_RECORD, LARGE_RECORD_SIZE,
						    .alignment = 1 };
	for (size_t i = 0; i < count; i++) {
		const struct pp_type_view *type = &signature->parameters.items[i].type;

		if (pp_abi_class_of(type->is_passed_by_address ? &address : type, &types[i], err))
			return -1;
	}
	scope->builder.arch->assign_slots(scope->builder.arch, &call, slots, &slots[count]);
	*out = slots[index];
	out->by_reference |=
		index < count && signature->parameters.items[index].type.is_passed_by_address;
	return 0;
}

int pp_locate_slot(struct pp_scope *scope, const struct pp_abi_slot *slot,
		   const struct pp_type_view *type, struct pp_object *out, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	unsigned word = b->arch->word_size;
	uint64_t size = slot->by_reference ? word : type->size;
	struct pp_value_piece pieces[PP_MAX_SLOT_REGS + 1];
	const struct pp_expr *address = NULL;
	size_t count = slot->reg_count;
	int status;

	if (slot->kind == PP_SLOT_FLOAT_REGISTER)
		return pp_fail_missing(PP_FLOAT_REGISTER, err);
	if (slot->kind == PP_SLOT_UNKNOWN)
		return pp_fail(err, PP_OPTIMIZED_OUT,
			       "has no place here that the calling convention is sure of");
	*out = (struct pp_object){ .type = *type };
	for (unsigned i = 0; i < slot->reg_count; i++, size -= word)
		pieces[i] = (struct pp_value_piece){ .kind = PP_PIECE_VALUE,
						     .bit_count = 8 * (size < word ? size : word),
						     .expr = pp_expr_register(b, slot->regs[i]),
						     .valid_bits = 8 * word };
	if (slot->kind != PP_SLOT_REGISTERS)
		address =
			pp_expr_offset(b, pp_expr_register(b, pp_reg_by_name(b->arch, b->arch->sp)),
				       slot->stack_offset);
	if (slot->kind == PP_SLOT_SPLIT)
		pieces[count++] = (struct pp_value_piece){ .kind = PP_PIECE_MEMORY,
							   .bit_count = 8 * size,
							   .expr = address };
	status = slot->kind == PP_SLOT_STACK
			 ? pp_location_in_memory(b, address, false, &out->location, err)
			 : pp_location_of(b, pieces, count, &out->location, err);
	if (status || !slot->by_reference)
		return status;
	if (pp_location_read(b, &out->location, 0, 8 * word, &address, err))
		return -1;
	return pp_location_in_memory(b, address, false, &out->location, err);
}

static bool has_normal_convention(Dwarf_Die *function)
{
	uint64_t convention = DW_CC_normal;

	pp_die_number(function, DW_AT_calling_convention, &convention);
	return convention == DW_CC_normal;
}

/* Fortran, Ada and Pascal pass addresses and add arguments, and their signatures do not show it. */
static bool is_declared_as_in_c(Dwarf_Die *function)
{
	Dwarf_Die unit;

	return has_normal_convention(function) && unit_of(function, &unit) &&
	       (pp_unit_is_c_family(&unit) || !dwarf_hasattr(&unit, DW_AT_language));
}

/* An optimiser may call a function in its own way when it sees every caller. */
static bool keeps_convention(struct pp_scope *scope, const struct pp_abi_slot *slot)
{
	Dwarf_Die *function = &scope->site.instance.function, origin = pp_die_origin(function);
	const struct pp_symbol *symbol = &scope->site.symbol;

	if (!is_declared_as_in_c(function) ||
	    pp_die_count_children(function, DW_TAG_formal_parameter) !=
		    pp_die_count_children(&origin, DW_TAG_formal_parameter))
		return false;
	if (scope->function && scope->function->is_unoptimized)
		return true;
	if (!symbol->name || pp_symbol_role(symbol->name, NULL) != PP_ROLE_PLAIN)
		return false;
	/* GCC renames a function whose parameters it changes, but may move them off the stack. */
	return symbol->global ||
	       (pp_producer_of(scope->image, function).compiler == PP_COMPILER_GCC &&
		slot->kind != PP_SLOT_STACK && slot->kind != PP_SLOT_SPLIT);
}

static const struct pp_parameter *parameter_named(const struct pp_signature *signature,
						  const char *name)
{
	PP_EACH(parameter, &signature->parameters)
		if (name && parameter->name && strcmp(parameter->name, name) == 0)
			return parameter;
	return NULL;
}

int pp_slot_by_abi(struct pp_scope *scope, const char *name, struct pp_abi_slot *out,
		   struct pp_error *err)
{
	PP_AUTO_VEC struct pp_signature signature = { .variadic = false };

	*out = (struct pp_abi_slot){ .kind = PP_SLOT_UNKNOWN };
	if (!is_described_by_dwarf(scope) || !is_declared_as_in_c(&scope->site.instance.function))
		return 0;
	if (pp_scope_signature(scope, &signature, err))
		return pp_is_refusal(err) ? 0 : -1;

	const struct pp_parameter *parameter = parameter_named(&signature, name);

	return parameter ? pp_find_slot(scope, &signature, parameter - signature.parameters.items,
					out, err)
			 : 0;
}

int pp_locate_parameter(struct pp_scope *scope, const char *name, struct pp_object *out,
			struct pp_error *err)
{
	PP_AUTO_VEC struct pp_signature signature = { .variadic = false };
	struct pp_abi_slot slot;

	if (pp_scope_signature(scope, &signature, err))
		return -1;

	const struct pp_parameter *parameter = parameter_named(&signature, name);

	if (!parameter)
		return pp_fail(err, PP_NO_VARIABLE, "is not a parameter");
	if (!scope->site.moment.at_entry)
		return pp_fail(err, PP_NO_DEBUG_INFO,
			       "BTF describes a function's entry only; other places need DWARF");
	if (pp_find_slot(scope, &signature, parameter - signature.parameters.items, &slot, err))
		return -1;
	if (is_described_by_dwarf(scope) && !keeps_convention(scope, &slot))
		return pp_fail(err, PP_OPTIMIZED_OUT,
			       "is not placed by DWARF at the entry, and this function need not "
			       "follow the calling convention");
	return pp_check_code_keeps_convention(scope, err)
		       ?: pp_locate_slot(scope, &slot, &parameter->type, out, err)
		       ?: pp_adjust_for_thunk(scope, name, out, err);
}

bool pp_is_passed_by_reference(const struct pp_arch *arch, uint64_t size)
{
	struct pp_abi_type record = { PP_ABI_INTEGER_RECORD, size, .alignment = 1 };
	struct pp_abi_call call = { .params = &record, .param_count = 1 };
	struct pp_abi_slot slot = { .kind = PP_SLOT_UNKNOWN }, result = slot;

	arch->assign_slots(arch, &call, &slot, &result);
	return slot.by_reference;
}

/* The kernel defines $argN for kprobes. For uprobes we compute it, so check the convention. */
static int check_takes_numbered_arguments(struct pp_scope *scope, struct pp_error *err)
{
	Dwarf_Die *function = &scope->site.instance.function;

	if (pp_image_probe_kind(scope->image) != PP_UPROBE || !is_described_by_dwarf(scope))
		return 0;
	if (has_normal_convention(function) && pp_function_language(function) != PP_LANGUAGE_GO) {
		if (!pp_check_code_keeps_convention(scope, err))
			return 0;
		if (!pp_is_refusal(err))
			return -1;
	}
	return pp_fail(
		err, PP_UNSUPPORTED,
		"counts by the ABI's calling convention, which this function does not follow; "
		"name the parameter");
}

int pp_locate_word_argument(struct pp_scope *scope, size_t index, const struct pp_expr **out,
			    struct pp_error *err)
{
	PP_AUTO_VEC struct pp_signature signature = { .result.kind = PP_SHAPE_VOID };
	struct pp_parameter word = { .type = pp_untyped(scope->builder.arch->word_size) };
	struct pp_abi_slot slot;
	struct pp_object object;

	while (signature.parameters.count <= index)
		if (pp_vec_push(&signature.parameters, word, err))
			return -1;
	if (check_takes_numbered_arguments(scope, err) ||
	    pp_find_slot(scope, &signature, index, &slot, err) ||
	    pp_locate_slot(scope, &slot, &word.type, &object, err))
		return -1;
	return pp_location_read(&scope->builder, &object.location, 0, 8 * word.type.size, out, err);
}
