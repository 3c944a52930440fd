#include "value/go.h"

#include "arch/dataflow.h"
#include "code/body.h"

enum {
	/* Since Go 1.23: where a captured variable is in the closure. */
	AT_GO_CLOSURE_OFFSET = 0x2907,
	MAX_FIELDS = 256,
};

/* The length of the import path that starts a name, in which a dot after the last slash is %2e. */
static int package_length(const char *name)
{
	const char *slash = memrchr(name, '/', strcspn(name, "[("));
	const char *last = slash ? slash : name;

	return (int)(last + strcspn(last, ".") - name);
}

static const char *function_name(struct pp_scope *scope)
{
	return pp_die_name(&scope->site.instance.die) ?: "";
}

/* The length of "main.f" in the closures "main.f.func1", "main.f.func1.2" and "main.f-range1". */
static int outer_length(const char *name, int length)
{
	static const char *const marks[] = { ".func", "-range", "." };
	int digits = length;

	while (digits && name[digits - 1] >= '0' && name[digits - 1] <= '9')
		digits--;
	for (size_t i = 0; digits < length && i < PP_COUNT(marks); i++) {
		int start = digits - (int)strlen(marks[i]);

		if (start > package_length(name) && pp_starts_with(name + start, marks[i]))
			return start;
	}
	return 0;
}

static bool is_closure(struct pp_scope *scope)
{
	const char *name = function_name(scope);

	return outer_length(name, (int)strlen(name));
}

bool pp_is_go_capture(struct pp_scope *scope, struct pp_local *local)
{
	struct pp_operations operations;

	if (pp_scope_language(scope) != PP_LANGUAGE_GO || local->depth)
		return false;
	/* Earlier releases do not mark it, but nothing else has a value before its line. */
	return dwarf_hasattr(&local->die, AT_GO_CLOSURE_OFFSET) ||
	       (is_closure(scope) &&
		pp_location_at(&local->die, DW_AT_location, scope->site.moment, &operations) &&
		pp_is_location_list(&operations.attr));
}

/* Go's prologue only checks the stack and makes the frame. The body then copies the captures. */
static int is_in_prologue(struct pp_scope *scope, struct pp_error *err)
{
	uint64_t end;

	if (scope->site.moment.kind != PP_MOMENT_CALL || scope->is_return)
		return 0;
	return pp_scope_prologue_end(scope, &end, err)
		       ?: scope->site.moment.at_entry || scope->site.moment.pc <= end;
}

/* Where the register's contents are in a variable of `size` bytes; false if they are not in it. */
static bool offset_of_register(const struct pp_operations *operations, int reg, uint64_t size,
			       uint64_t *out)
{
	uint64_t offset = 0;
	bool found = false;

	for (const Dwarf_Op *op = operations->ops; op < operations->ops + operations->count; op++) {
		if (op->atom == DW_OP_piece) {
			offset += op->number;
		} else if (reg >= 0 && reg < 32 && op->atom == DW_OP_reg0 + reg) {
			*out = offset;
			found = true;
		}
	}
	return found && (operations->count == 1 || offset == size);
}

/*
 * Before Go 1.23, only the code shows where a capture is: its first location is a register that has
 * just been loaded from the closure. 1 if that is so, 0 if not, -1 on failure.
 */
static int find_capture(struct pp_scope *scope, struct pp_local *local, uint64_t size,
			const struct pp_reg *closure, uint64_t *out, struct pp_error *err)
{
	uint64_t pc = scope->site.moment.pc, start, within = 0;
	struct pp_dataflow data = pp_no_dataflow;
	const struct pp_flow_graph *graph;
	struct pp_operations first;

	if (!is_closure(scope) || !pp_location_first(&local->die, pc, &first, &start))
		return 0;
	if (pp_function_flow(scope->function, &graph, err))
		return -1;
	while (pc < start) {
		const struct pp_flow_node *node = pp_flow_at(graph, pc);

		if (!node || node->step.flow != PP_FLOW_NEXT ||
		    data.sets & pp_reg_bit(closure->dwarf) ||
		    !pp_decode_node(scope->image, node, &data))
			return 0;
		pc += node->step.length;
	}
	if (data.kind != PP_DATA_LOAD || data.base != closure->dwarf ||
	    !offset_of_register(&first, data.to, size, &within))
		return 0;
	*out = (uint64_t)data.offset - within;
	return 1;
}

/* The caller passes the closure's address in a register. */
static int locate_in_closure(struct pp_scope *scope, struct pp_local *local, struct pp_object *out,
			     struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	const struct pp_reg *closure = pp_reg_by_name(b->arch, b->arch->go_closure);
	uint64_t offset;

	*out = (struct pp_object){ .bit_count = 0 };
	if (pp_type_of_die(scope->dwarf, &local->die, &out->type, err))
		return -1;

	int found = pp_die_number(&local->die, AT_GO_CLOSURE_OFFSET, &offset)
			    ? 1
			    : find_capture(scope, local, out->type.size, closure, &offset, err);

	if (found < 0)
		return -1;
	if (!found)
		return pp_fail(err, PP_OPTIMIZED_OUT, "has no value yet at the function's entry%s",
			       is_closure(scope) ? ", or DWARF does not say where it is captured"
						 : "");
	return pp_location_in_memory(
		b, pp_expr_offset(b, pp_expr_register(b, closure), (int64_t)offset), false,
		&out->location, err);
}

int pp_locate_go_local(struct pp_scope *scope, struct pp_local *local, struct pp_object *out,
		       struct pp_error *err)
{
	const struct pp_accessor first = { .kind = PP_ACCESS_INDEX };
	int is_early = local->is_parameter ? 0 : is_in_prologue(scope, err);

	if (is_early < 0 || (is_early ? locate_in_closure(scope, local, out, err)
				      : pp_locate_variable(scope, &local->die, out, err)))
		return -1;
	return local->is_escaped ? pp_object_access(scope, out, &first, false, err) : 0;
}

/* 1 if the block, or one inside it, declares the name by that line; 0 if not; -1 on failure. */
static int declares(Dwarf_Die *block, const char *name, int line, unsigned depth,
		    struct pp_error *err)
{
	Dwarf_Die child;
	int end, found = 0;

	for (end = dwarf_child(block, &child); !end && !found;
	     end = dwarf_siblingof(&child, &child)) {
		const char *own = pp_die_name(&child);

		if (dwarf_tag(&child) == DW_TAG_lexical_block && depth < PP_MAX_DIE_LINKS)
			found = declares(&child, name, line, depth + 1, err);
		else if (own && strcmp(own + (*own == '&'), name) == 0)
			found = pp_declared_position(&child).line <= line;
	}
	return end < 0 ? pp_fail_dwarf(err) : found;
}

/* 1 if a function around the site's closure has such a local, which hides the package's; 0; -1. */
static int is_outer_local(struct pp_scope *scope, const char *name, struct pp_error *err)
{
	const char *closure = function_name(scope);
	int line = pp_declared_position(&scope->site.instance.die).line, found = 0;

	for (int length = (int)strlen(closure); (length = outer_length(closure, length));) {
		PP_AUTO_VEC struct pp_instances instances = { 0 };
		const char *outer = pp_arena_strndup(scope->builder.arena, closure, length);

		if (!outer)
			return pp_fail_no_memory(err);
		if (pp_dwarf_find_instances(scope->dwarf, outer, &instances, err))
			return -1;
		PP_EACH(instance, &instances)
			if ((found = declares(&instance->die, name, line, 0, err)))
				return found;
	}
	return 0;
}

static int find_in_package(struct pp_scope *scope, const char *package, int length,
			   const char *name, struct pp_meaning *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies variables = { 0 };
	const char *qualified = pp_arena_printf(scope->builder.arena, "%.*s%s%s", length, package,
						length ? "." : "", name);
	struct pp_declarations own = { .count = 0 };
	Dwarf_Die unit;

	if (!qualified)
		return pp_fail_no_memory(err);
	/* Only the unit's own index has the constants. */
	if ((pp_scope_unit(scope, &unit) &&
	     pp_declarations_named(pp_dwarf_scope_cache(scope->dwarf), &unit, qualified, &own,
				   err)) ||
	    pp_dwarf_find_globals(scope->dwarf, qualified, &variables, err))
		return -1;
	PP_EACH(declaration, &own)
		if (dwarf_tag(&declaration->die) == DW_TAG_constant)
			*out = (struct pp_meaning){ PP_MEANS_DECLARED, .die = declaration->die };
	if (variables.count)
		*out = (struct pp_meaning){ PP_MEANS_DECLARED, .die = *variables.items };
	return 0;
}

/* Whether a symbol is NAME of a package that is called PACKAGE: "a/b/PACKAGE/v2.NAME". */
static bool is_in_package(const char *symbol, const void *context)
{
	const struct pp_argument *argument = context;
	const char *end = symbol + package_length(symbol), *last;

	if (*end != '.' || strcmp(end + 1, argument->accessors->member) != 0)
		return false;
	last = memrchr(symbol, '/', end - symbol);
	if (last && last[1] == 'v' && last + 2 + strspn(last + 2, "0123456789") == end)
		last = memrchr(symbol, '/', (end = last) - symbol);
	last = last ? last + 1 : symbol;

	size_t length = strlen(argument->variable);

	return pp_starts_with(last, argument->variable) &&
	       (last + length == end || pp_starts_with(last + length, "%2e"));
}

/* Source code names a package by its path's last part. DWARF has no imports, so try all. */
static int find_imported(struct pp_scope *scope, const struct pp_argument *argument,
			 struct pp_meaning *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };
	const char *package = argument->variable;

	if (pp_image_symbols_where(scope->image, is_in_package, argument, &symbols, err))
		return -1;
	if (symbols.count > 1)
		return pp_fail(err, PP_AMBIGUOUS,
			       "is the name of several packages; write \"%s\" or \"%s\", with the "
			       "quotes",
			       symbols.items[0].name, symbols.items[1].name);
	if (symbols.count)
		return find_in_package(scope, "", 0, symbols.items->name, out, err);
	return find_in_package(scope, package, (int)strlen(package), argument->accessors->member,
			       out, err);
}

int pp_look_up_go(struct pp_scope *scope, struct pp_argument *argument, struct pp_meaning *out,
		  struct pp_error *err)
{
	const char *function = function_name(scope), *name = argument->variable;
	bool is_qualified = strchr(name, '.');
	int is_hidden = is_qualified ? 0 : is_outer_local(scope, name, err);

	*out = (struct pp_meaning){ .kind = is_hidden ? PP_MEANS_OUTER_LOCAL : PP_MEANS_NOTHING };
	if (is_hidden)
		return is_hidden < 0 ? -1 : 0;
	if (find_in_package(scope, function, is_qualified ? 0 : package_length(function), name, out,
			    err))
		return -1;
	if (out->kind || !argument->accessor_count || argument->accessors->kind != PP_ACCESS_DOT)
		return 0;
	if (find_imported(scope, argument, out, err))
		return -1;
	if (out->kind) {
		argument->accessors++;
		argument->accessor_count--;
	}
	return 0;
}

PP_VEC(piece_list, struct pp_value_piece);

/* Pairs the pieces that DWARF gives with the fields of a type, in order. */
struct layout {
	const struct pp_value_piece *next, *end;
	struct piece_list pieces;
	uint64_t bits;
	unsigned fields;
	bool fits;
};

static void layout_fini(struct layout *layout)
{
	pp_vec_fini(&layout->pieces);
}

static int place_scalar(struct layout *layout, uint64_t offset, uint64_t bits, struct pp_error *err)
{
	struct pp_value_piece padding = { .bit_count = offset - layout->bits,
					  .why_missing = PP_OPTIMIZED_OUT };

	layout->fits = layout->next < layout->end && layout->next->bit_count == bits &&
		       offset >= layout->bits;
	if (!layout->fits)
		return 0;
	layout->bits = offset + bits;
	if (padding.bit_count && pp_vec_push(&layout->pieces, padding, err))
		return -1;
	return pp_vec_push(&layout->pieces, *layout->next++, err);
}

static int place_fields(struct layout *layout, const struct pp_type_view *type, uint64_t offset,
			struct pp_error *err)
{
	PP_AUTO_VEC struct pp_members members = { 0 };
	struct pp_type_view element;

	layout->fits &= ++layout->fields <= MAX_FIELDS;
	if (!layout->fits || !type->size)
		return 0;
	if (type->kind == PP_SHAPE_ARRAY && type->count == 1)
		return type->ops->target(type, &element, err)
			       ?: place_fields(layout, &element, offset, err);
	if (type->kind != PP_SHAPE_RECORD)
		return place_scalar(layout, offset, 8 * type->size, err);
	if (type->ops->members(type, &members, err))
		return -1;
	PP_EACH(member, &members)
		if (place_fields(layout, &member->type, offset + member->bit_offset, err))
			return -1;
	return 0;
}

int pp_lay_out_go_pieces(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *object,
			 struct pp_error *err)
{
	const struct pp_location *location = &object->location;
	PP_CLEANUP(layout_fini)
	struct layout layout = { location->pieces, location->pieces + location->count,
				 .fits = true };
	uint64_t bits = 0;

	if (pp_scope_language(scope) != PP_LANGUAGE_GO)
		return 0;
	for (size_t i = 0; i < location->count; i++)
		bits += location->pieces[i].bit_count;
	/* Without pieces, a register or its spill slot holds one field, and nothing says which. */
	if (location->count == 1 && object->type.kind == PP_SHAPE_RECORD &&
	    pp_is_ever_in_register(die))
		bits = 0;
	if (bits == PP_WHOLE || bits == 8 * object->type.size)
		return 0;
	if (place_fields(&layout, &object->type, 0, err))
		return -1;
	if (!layout.fits || layout.next != layout.end)
		return pp_fail(
			err, PP_OPTIMIZED_OUT,
			"is lost: DWARF places only some of its fields, and does not say which");
	return pp_location_of(&scope->builder, layout.pieces.items, layout.pieces.count,
			      &object->location, err);
}
