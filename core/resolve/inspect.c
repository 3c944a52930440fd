#include "resolve/inspect.h"

#include <sys/param.h>

#include "dwarf/scopes.h"
#include "type/type.h"
#include "value/loclist.h"

/* A hint at what an aggregate holds, not an inventory: the kernel's have hundreds of members. */
enum {
	MAX_PARTS = 8,
	MAX_PARTS_TRIED = 64,
};

struct inspector {
	const struct pp_inspect_query *query;
	struct pp_scope *scope;
	struct pp_arena *arena;
	struct pp_inspection *out;
	struct pp_error *err;
	/* For the variable at hand. */
	const struct pp_variable *variable;
	unsigned parts, parts_tried;
	struct pp_error first_refusal;
};

/* Parses and resolves the text exactly as -D would. */
static int try_argument(const struct inspector *in, const char *text, struct pp_error *why)
{
	const struct pp_inspect_query *query = in->query;
	const char *line = pp_arena_printf(in->arena, "f %s", text);
	struct pp_spec *spec;
	struct pp_value value;
	int result;

	if (!line)
		return pp_fail_no_memory(why);
	if (pp_spec_parse(line, &spec, why))
		return why->reason != PP_BAD_SPEC
			       ? -1
			       : pp_fail(why, PP_UNSUPPORTED, "a spec cannot name '%s'", text);
	if (spec->arguments.count != 1 || spec->arguments.items[0].kind != PP_ARGUMENT_VARIABLE)
		result = pp_fail(why, PP_UNSUPPORTED, "a spec cannot name '%s'", text);
	else if (pp_scope_value(in->scope, spec->arguments.items, &value, why))
		result = -1;
	else
		result = query->output->check_value(query->resolution, query->probe, &value, why);
	pp_spec_free(spec);
	return result;
}

static int add_entry(struct inspector *in, const char *name, const char *type,
		     const struct pp_error *why)
{
	struct pp_inspected entry = { .name = name, .type = type, .variable = *in->variable };

	if (why) {
		entry.reason = why->reason;
		entry.hint = pp_error_hint(why);
		entry.message = pp_arena_printf(in->arena, "%s", why->message);
	}
	if (!type || (why && !entry.message))
		return pp_fail_no_memory(in->err);
	return pp_vec_push(in->out, entry, in->err);
}

/* Remembers a refusal, and passes any other failure on. */
static int note_refusal(struct inspector *in, const struct pp_error *why)
{
	if (!pp_is_refusal(why)) {
		*in->err = *why;
		return -1;
	}
	if (in->first_refusal.reason == PP_OK)
		in->first_refusal = *why;
	return 0;
}

static int add_leaf(struct inspector *in, const char *name, const struct pp_type_view *type)
{
	PP_AUTO_TEXT struct pp_text spelt = { 0 };
	struct pp_error why;

	if (try_argument(in, name, &why))
		return note_refusal(in, &why);
	type->ops->spell(type, &spelt);
	if (pp_text_check(&spelt, in->err))
		return -1;
	in->parts++;
	return add_entry(in, name, pp_arena_printf(in->arena, "%s", pp_text_chars(&spelt)), NULL);
}

static int add_parts(struct inspector *in, const char *name, const struct pp_type_view *type)
{
	PP_AUTO_VEC struct pp_members members = { 0 };
	struct pp_type_view element;
	struct pp_error why;

	if (!name)
		return pp_fail_no_memory(in->err);
	if (in->parts == MAX_PARTS || ++in->parts_tried > MAX_PARTS_TRIED)
		return 0;
	if (type->kind == PP_SHAPE_ARRAY || type->kind == PP_SHAPE_REFERENCE) {
		if (type->ops->target(type, &element, &why))
			return note_refusal(in, &why);
		if (type->kind == PP_SHAPE_ARRAY)
			name = pp_arena_printf(in->arena, "%s[%" PRId64 "]", name,
					       pp_first_index(type));
		return add_parts(in, name, &element);
	}
	if (type->kind != PP_SHAPE_RECORD)
		return add_leaf(in, name, type);
	if (type->ops->members(type, &members, &why))
		return note_refusal(in, &why);
	PP_EACH(member, &members) {
		const char *path = member->name
					   ? pp_arena_printf(in->arena, "%s.%s", name, member->name)
					   : name;

		if ((member->name || member->type.kind == PP_SHAPE_RECORD) &&
		    add_parts(in, path, &member->type))
			return -1;
	}
	return 0;
}

static int add_variable_parts(struct inspector *in)
{
	Dwarf_Die die = in->variable->die;
	struct pp_dwarf *dwarf;
	struct pp_type_view type = { 0 };
	struct pp_error why;

	if (pp_image_dwarf(in->query->resolution->image, &dwarf, &why) ||
	    pp_type_of_die(dwarf, &die, &type, &why))
		return note_refusal(in, &why);
	if (!in->variable->is_aggregate && type.kind != PP_SHAPE_REFERENCE)
		return 0;

	struct pp_type_view declared = type;

	/* The DIE of what Go has moved to the heap is that of its address. */
	if (declared.kind == PP_SHAPE_POINTER && declared.ops->target(&declared, &type, &why))
		return note_refusal(in, &why);
	return add_parts(in, in->variable->name, &type);
}

static int add_variable(struct inspector *in, const struct pp_variable *variable)
{
	struct pp_error why;

	in->variable = variable;
	in->parts = in->parts_tried = 0;
	in->first_refusal.reason = PP_OK;
	if (!try_argument(in, variable->name, &why))
		return add_entry(in, variable->name, variable->type, NULL);
	if (variable->has_die && (variable->is_aggregate || why.reason == PP_BAD_TYPE) &&
	    add_variable_parts(in))
		return -1;
	if (note_refusal(in, &why))
		return -1;
	return in->parts ? 0 : add_entry(in, variable->name, variable->type, &in->first_refusal);
}

static void free_scope(struct inspector *in)
{
	pp_scope_free(in->scope);
}

int pp_inspect_variables(const struct pp_inspect_query *query, struct pp_arena *arena,
			 struct pp_inspection *out, struct pp_error *err)
{
	PP_CLEANUP(free_scope)
	struct inspector in = { .query = query, .arena = arena, .out = out, .err = err };
	PP_AUTO_VEC struct pp_variables variables = { 0 };
	const struct pp_resolution *resolution = query->resolution;

	if (pp_scope_new(resolution->image, resolution->target, &query->probe->site,
			 resolution->is_return, arena, &in.scope, err) ||
	    pp_scope_variables(in.scope, query->widest, &variables, err))
		return -1;
	PP_EACH(variable, &variables)
		if (pp_filter_matches(query->filter, variable->name) && add_variable(&in, variable))
			return -1;
	return 0;
}

static int add_range(const struct pp_symbol *symbol, uint64_t start, uint64_t end,
		     struct pp_ranges *out, struct pp_error *err)
{
	start = MAX(start, symbol->address);
	end = MIN(end, symbol->address + symbol->size);
	if (start >= end)
		return 0;

	struct pp_range range = { start - symbol->address, end - symbol->address };

	return pp_vec_push(out, range, err);
}

/* A variable with one location has it throughout the block that declares it. */
static int add_block_ranges(const struct pp_inspect_query *query, Dwarf_Die *variable,
			    struct pp_ranges *out, struct pp_error *err)
{
	const struct pp_site *site = &query->probe->site;
	PP_AUTO_VEC struct pp_dies path = { 0 };
	Dwarf_Die block = site->instance.function;
	Dwarf_Addr base, start, end;
	ptrdiff_t at = 0;
	struct pp_dwarf *dwarf;
	struct pp_error why;

	if (pp_image_dwarf(query->resolution->image, &dwarf, err))
		return -1;
	/* A variable that only the abstract function has is not on the path. */
	if (pp_cached_die_path(pp_dwarf_scope_cache(dwarf), &block, variable, &path, &why) ||
	    path.count < 2)
		block = site->instance.die;
	else
		block = path.items[path.count - 2];
	while ((at = dwarf_ranges(&block, at, &base, &start, &end)) > 0)
		if (add_range(&site->symbol, start, end, out, err))
			return -1;
	return at < 0 ? pp_fail_dwarf(err) : 0;
}

int pp_inspect_ranges(const struct pp_inspect_query *query, const struct pp_variable *variable,
		      struct pp_ranges *out, struct pp_error *err)
{
	Dwarf_Die die = variable->die;
	Dwarf_Attribute attribute;
	Dwarf_Addr base, start, end;
	Dwarf_Op *operations;
	size_t count;

	if (!variable->has_die || variable->class == PP_VARIABLE_GLOBAL)
		return 0;
	if (!dwarf_attr_integrate(&die, DW_AT_location, &attribute))
		return dwarf_hasattr_integrate(&die, DW_AT_const_value)
			       ? add_block_ranges(query, &die, out, err)
			       : 0;
	if (!pp_is_location_list(&attribute))
		return add_block_ranges(query, &die, out, err);
	for (ptrdiff_t at = 0; (at = dwarf_getlocations(&attribute, at, &base, &start, &end,
							&operations, &count)) > 0;)
		if (count && add_range(&query->probe->site.symbol, start, end, out, err))
			return -1;
	return 0;
}
