#include "code/nested.h"

#include "code/indent.h"
#include "code/index.h"
#include "dwarf/scopes.h"

static uint64_t position_of(const struct pp_row *row)
{
	return (uint64_t)(uint32_t)row->line << 32 | (uint32_t)row->column;
}

/* Sets `start` if the instance is nested. GCC gives a lambda no position, but its class has one. */
static int find_start(struct pp_scope_cache *cache, struct pp_body_instance *copy,
		      struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies scopes = { 0 };

	if (!dwarf_hasattr_integrate(&copy->die, DW_AT_object_pointer))
		return 0;
	if (pp_enclosing_scopes(cache, &copy->die, &scopes, err))
		return -1;
	if (!scopes.count)
		return 0;

	bool is_nested = !copy->declared.line;

	PP_EACH(scope, &scopes)
		is_nested |= dwarf_tag(scope) == DW_TAG_subprogram;
	if (is_nested) {
		struct pp_row start =
			copy->declared.line ? copy->declared : pp_declared_position(scopes.items);

		copy->nested.file = start.file;
		copy->nested.start = copy->nested.last = position_of(&start);
	}
	return 0;
}

/* It ends before a later line of the function around it calls it. */
static uint64_t bound_by_call(const struct pp_body *body, const struct pp_body_instance *copy)
{
	const struct pp_row *caller = &body->copies.items[copy->outer].declared;
	struct pp_row call = { .line = copy->call_line };

	return position_of(&call) > copy->nested.start &&
			       position_of(caller) < copy->nested.start &&
			       pp_same_file(caller->file, copy->nested.file)
		       ? position_of(&call)
		       : UINT64_MAX;
}

/* A stray instruction of the caller may lie among the instance's own. */
static void find_end(const struct pp_body *body, struct pp_body_instance *copy)
{
	copy->nested.next = bound_by_call(body, copy);
	PP_EACH(row, &body->rows)
		if (row->owns_instruction && !row->is_statement &&
		    position_of(row) > copy->nested.last && position_of(row) < copy->nested.next &&
		    pp_same_file(row->file, copy->nested.file) &&
		    dwarf_haspc(&copy->die, row->address) > 0 &&
		    pp_body_innermost(body, row->address) == copy)
			copy->nested.last = position_of(row);
	PP_EACH(row, &body->rows)
		if (row->owns_instruction && !row->is_statement &&
		    position_of(row) > copy->nested.last && position_of(row) < copy->nested.next &&
		    pp_same_file(row->file, copy->nested.file) &&
		    dwarf_haspc(&copy->die, row->address) <= 0)
			copy->nested.next = position_of(row);
}

int pp_measure_nested(struct pp_function *function, struct pp_body *body, struct pp_error *err)
{
	struct pp_dwarf *dwarf;

	if (!body->has_markers)
		return 0;
	if (pp_image_dwarf(function->image, &dwarf, err))
		return -1;
	for (size_t i = 1; i < body->copies.count; i++) {
		struct pp_body_instance *copy = &body->copies.items[i];

		if (find_start(pp_dwarf_scope_cache(dwarf), copy, err))
			return -1;
		if (!copy->nested.file)
			continue;
		find_end(body, copy);
		if (pp_vec_push(&body->index->nested, (uint32_t)i, err))
			return -1;
	}
	return 0;
}

/* Whether the row is on a later line, and no further in than the statement that holds the copy. */
static bool is_outdented(const struct pp_body *body, const struct pp_body_instance *copy,
			 const struct pp_row *row)
{
	int line = (int)(copy->nested.start >> 32), column = (int)(uint32_t)copy->nested.start;
	int indent = pp_body_indent(body, row->file, line);

	return row->line > line && row->column && row->column <= indent && indent < column;
}

static bool holds(const struct pp_body *body, struct pp_body_instance *copy,
		  const struct pp_row *row)
{
	uint64_t position = position_of(row);

	/* The statement that holds a lambda may have the lambda's own position. */
	if (!copy->nested.file || position <= copy->nested.start || position >= copy->nested.next ||
	    !pp_same_file(row->file, copy->nested.file))
		return false;
	if (position <= copy->nested.last)
		return true;
	if (is_outdented(body, copy, row))
		return false;
	/* Past its last instruction's position, only the address tells. */
	if (row->address == copy->entry)
		return copy->entry_view != UINT32_MAX && row->view > copy->entry_view &&
		       dwarf_haspc(&copy->die, row->address) > 0;
	return dwarf_haspc(&copy->die, row->address - 1) > 0;
}

struct pp_body_instance *pp_nested_function_of(const struct pp_body *body, const struct pp_row *row)
{
	struct pp_body_instance *innermost = NULL;

	PP_EACH(nested, &body->index->nested) {
		struct pp_body_instance *copy = &body->copies.items[*nested];

		if (holds(body, copy, row) &&
		    (!innermost || copy->nested.start > innermost->nested.start))
			innermost = copy;
	}
	return innermost;
}
