/*
 * Go's results, by its internal ABI specification. DWARF lists them among the parameters, but
 * places them badly or not at all. Each result is in registers if all of it fits; else it follows
 * the stack's arguments.
 */
#include <sys/param.h>

#include "arch/dataflow.h"
#include "dwarf/die.h"
#include "image/go/code.h"
#include "value/lookup.h"
#include "value/result.h"

enum {
	MAX_TYPE_DEPTH = 32,
	MAX_TYPE_PARTS = 4096,
};

PP_VEC(pieces, struct pp_value_piece);

/* The registers and stack that the arguments, or the results, have taken so far. */
struct cursor {
	unsigned regs, floats;
	uint64_t stack, spill;
};

struct assigner {
	struct pp_scope *scope;
	const struct pp_linkage *linkage;
	bool has_registers;
	struct cursor at;
	/* Of the value in hand. */
	struct pieces pieces;
	uint64_t bits;
	unsigned alignment, budget;
	bool fits;
	struct pp_error *err;
};

static void assigner_fini(struct assigner *a)
{
	pp_vec_fini(&a->pieces);
}

static uint64_t align_up(uint64_t size, unsigned alignment)
{
	return (size + alignment - 1) / alignment * alignment;
}

static int add_piece(struct assigner *a, uint64_t bit_offset, struct pp_value_piece piece)
{
	struct pp_value_piece padding = { .bit_count = bit_offset - a->bits,
					  .why_missing = PP_OPTIMIZED_OUT };

	if (bit_offset > a->bits && pp_vec_push(&a->pieces, padding, a->err))
		return -1;
	a->bits = bit_offset + piece.bit_count;
	return pp_vec_push(&a->pieces, piece, a->err);
}

static int assign_scalar(struct assigner *a, const struct pp_type_view *type, uint64_t bit_offset)
{
	const struct pp_builder *b = &a->scope->builder;
	struct pp_value_piece piece = { .bit_count = 8 * type->size,
					.why_missing = PP_FLOAT_REGISTER };
	Dwarf_Die die = type->die;
	uint64_t encoding = 0;

	pp_die_number(&die, DW_AT_encoding, &encoding);

	unsigned floats = encoding == DW_ATE_complex_float ? 2 : type->kind == PP_SHAPE_FLOAT;
	uint64_t size = (type->size ?: b->arch->word_size) / MAX(floats, 1);

	a->alignment = MAX(a->alignment, MIN(size, b->arch->word_size));
	a->at.floats += floats;
	a->fits &= floats ? a->at.floats <= a->linkage->go.float_count
			  : a->at.regs < a->linkage->go.reg_count;
	if (!a->fits)
		return 0;
	if (!floats)
		piece = (struct pp_value_piece){
			.kind = PP_PIECE_VALUE,
			.bit_count = 8 * size,
			.expr = pp_expr_register(
				b, pp_reg_by_dwarf(b->arch, a->linkage->go.regs[a->at.regs++])),
			.valid_bits = 8 * b->arch->word_size
		};
	return add_piece(a, bit_offset, piece);
}

static int assign_parts(struct assigner *a, const struct pp_type_view *type, uint64_t bit_offset,
			unsigned depth)
{
	PP_AUTO_VEC struct pp_members members = { 0 };
	struct pp_type_view element;

	if (depth > MAX_TYPE_DEPTH || !a->budget--)
		return pp_fail(a->err, PP_LIMIT, "has a signature that is too large to lay out");
	if (type->kind == PP_SHAPE_ARRAY) {
		if (type->ops->target(type, &element, a->err))
			return -1;
		a->fits &= type->size <= element.size;
		return type->size ? assign_parts(a, &element, bit_offset, depth + 1) : 0;
	}
	if (type->kind != PP_SHAPE_RECORD)
		return assign_scalar(a, type, bit_offset);
	if (type->ops->members(type, &members, a->err))
		return -1;
	PP_EACH(member, &members)
		if (assign_parts(a, &member->type, bit_offset + member->bit_offset, depth + 1))
			return -1;
	return 0;
}

/* Afterwards `fits` says whether it is in `pieces`; else it ends at `at.stack`. */
static int assign(struct assigner *a, struct pp_type_view *type)
{
	struct cursor before = a->at;

	/* A function value is a pointer, though DWARF may give it no size. */
	if (!type->size && type->kind == PP_SHAPE_OTHER)
		type->size = a->scope->builder.arch->word_size;
	a->pieces.count = a->bits = 0;
	a->alignment = 1;
	a->budget = MAX_TYPE_PARTS;
	a->fits = a->has_registers && type->size;
	if (assign_parts(a, type, 0, 0))
		return -1;
	if (a->fits) {
		a->at.spill = align_up(a->at.spill, a->alignment) + type->size;
	} else {
		a->at = before;
		a->at.stack = align_up(a->at.stack, a->alignment) + type->size;
	}
	return 0;
}

static bool has_registers(struct pp_scope *scope)
{
	const char *symbol = scope->site.symbol.name ?: "", *suffix = strrchr(symbol, '.');
	Dwarf_Attribute attr;
	Dwarf_Die unit;

	if (!dwarf_diecu(&scope->site.instance.function, &unit, NULL, NULL) ||
	    (suffix && strcmp(suffix, ".abi0") == 0))
		return false;
	return strstr(dwarf_formstring(dwarf_attr(&unit, DW_AT_producer, &attr)) ?: "", "regabi");
}

/* What a walk over the signature finds. */
struct layout {
	struct cursor arguments, results;
	size_t wanted_index, result_count; /* the index counts where no name is wanted */
	bool is_found, is_on_stack;
	uint64_t offset; /* among the results on the stack */
};

static int take_result(struct assigner *a, const struct pp_type_view *type, struct layout *layout,
		       struct pp_object *out)
{
	*out = (struct pp_object){ .type = *type };
	layout->is_found = true;
	layout->is_on_stack = !a->fits;
	layout->offset = a->at.stack - type->size;
	return a->fits ? pp_location_of(&a->scope->builder, a->pieces.items, a->pieces.count,
					&out->location, a->err)
		       : 0;
}

/* One that has moved to the heap is listed as "&NAME", a pointer, but is passed as itself. */
static int type_of_parameter(struct assigner *a, Dwarf_Die *die, struct pp_type_view *out)
{
	if (pp_type_of_die(a->scope->dwarf, die, out, a->err))
		return -1;

	struct pp_type_view pointer = *out;

	if (!pp_starts_with(pp_die_name(die) ?: "", "&") || pointer.kind != PP_SHAPE_POINTER)
		return 0;
	return pointer.ops->target(&pointer, out, a->err);
}

static int lay_out(struct assigner *a, const char *wanted, struct layout *layout,
		   struct pp_object *out)
{
	PP_AUTO_VEC struct pp_strings names = { 0 };
	struct pp_type_view type;
	Dwarf_Die child;

	pp_for_each_child(child, &a->scope->site.instance.function) {
		const char *name = pp_die_name(&child) ?: "_";
		bool is_result = pp_die_flag(&child, DW_AT_variable_parameter);
		struct cursor *cursor = is_result ? &layout->results : &layout->arguments;

		name += *name == '&';
		/* Some releases list the results of a function with `defer` twice. */
		if (dwarf_tag(&child) != DW_TAG_formal_parameter ||
		    (strcmp(name, "_") != 0 && pp_strings_contain(&names, name)))
			continue;
		a->at = *cursor;
		if (pp_vec_push(&names, name, a->err) || type_of_parameter(a, &child, &type) ||
		    assign(a, &type))
			return -1;
		*cursor = a->at;
		if (is_result && !layout->is_found &&
		    (wanted ? strcmp(name, wanted) == 0
			    : layout->result_count == layout->wanted_index) &&
		    take_result(a, &type, layout, out))
			return -1;
		layout->result_count += is_result;
	}
	return 0;
}

/* DWARF may omit blank parameters and generics' dictionaries; Go's tables have the total. */
static int find_stack_results(struct assigner *a, const struct layout *layout, uint64_t *out)
{
	struct pp_scope *scope = a->scope;
	unsigned word = scope->builder.arch->word_size;
	uint64_t results = align_up(layout->results.stack, word);
	struct pp_go_place place;

	if (pp_image_go_place(scope->image, scope->site.address, &place, a->err))
		return -1;
	*out = a->has_registers ? align_up(layout->arguments.stack, word)
				: place.argument_size - results;
	if (a->has_registers ? place.argument_size ==
				       *out + results + align_up(layout->arguments.spill, word)
			     : place.argument_size >= results + layout->arguments.stack &&
				       place.argument_size <= INT32_MAX)
		return 0;
	return pp_fail(a->err, PP_OPTIMIZED_OUT,
		       "is on the stack, after parameters of which DWARF lacks some");
}

static int locate(struct pp_scope *scope, const char *name, size_t index, struct pp_object *out,
		  struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	PP_CLEANUP(assigner_fini)
	struct assigner a = { scope, b->arch->linkage, has_registers(scope), .err = err };
	struct layout layout = { .wanted_index = index };
	uint64_t start;

	if (a.has_registers && !a.linkage->go.reg_count)
		return pp_fail(err, PP_UNSUPPORTED,
			       "is in registers that are not known for Go on %s", b->arch->name);
	if (lay_out(&a, name, &layout, out))
		return -1;
	if (!layout.is_found)
		return pp_fail(err, name ? PP_NO_VARIABLE : PP_BAD_TYPE,
			       "does not exist: '%s' has no %sresult", scope->site.function,
			       name || index ? "such " : "");
	if (!layout.is_on_stack)
		return 0;
	if (find_stack_results(&a, &layout, &start))
		return -1;
	start += a.linkage->go.stack_offset + layout.offset;

	const struct pp_expr *sp = pp_expr_register(b, pp_reg_by_name(b->arch, b->arch->sp));

	return pp_location_in_memory(
		b, pp_expr_offset(b, sp, (int64_t)start + scope->site.returns.stack_left), false,
		&out->location, err);
}

int pp_locate_go_result(struct pp_scope *scope, const char *name, struct pp_object *out,
			struct pp_error *err)
{
	return locate(scope, name, 0, out, err);
}

int pp_locate_go_result_at(struct pp_scope *scope, size_t index, struct pp_object *out,
			   struct pp_error *err)
{
	return locate(scope, NULL, index, out, err);
}

size_t pp_count_go_results(struct pp_scope *scope)
{
	struct pp_error ignored;
	PP_CLEANUP(assigner_fini)
	struct assigner a = { scope, scope->builder.arch->linkage, .err = &ignored };
	struct layout layout = { .wanted_index = SIZE_MAX };

	if (!scope->is_return || !scope->site.has_dwarf ||
	    pp_scope_language(scope) != PP_LANGUAGE_GO || lay_out(&a, NULL, &layout, NULL))
		return 0;
	return layout.result_count;
}
