#include "dwarf/walk.h"

struct walk {
	const struct pp_query *query; /* NULL for every out-of-line function */
	struct pp_instances *out;
	struct pp_error *err;
	const void *last;
};

bool pp_walk_enters(enum pp_query_kind kind, int tag)
{
	switch (tag) {
	case DW_TAG_namespace:
	case DW_TAG_module:
	case DW_TAG_class_type:
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
	case DW_TAG_interface_type:
	case DW_TAG_enumeration_type: /* Rust's have methods */
		return kind != PP_QUERY_EXTERN;
	case DW_TAG_subprogram:
	case DW_TAG_inlined_subroutine:
	case DW_TAG_lexical_block:
	case DW_TAG_try_block:
	case DW_TAG_catch_block:
		return kind == PP_QUERY_FUNCTION;
	default:
		return false;
	}
}

static int visit(const struct walk *walk, Dwarf_Die *die, Dwarf_Die *function)
{
	bool inlined = dwarf_tag(die) == DW_TAG_inlined_subroutine;
	int picked;

	if (inlined && !function)
		return 0;
	if (walk->query)
		picked = pp_query_picks(walk->query, die, walk->err);
	else
		picked = dwarf_tag(die) == DW_TAG_subprogram && pp_die_has_code(die);
	if (picked <= 0)
		return picked;

	struct pp_instance found = { *die, inlined ? *function : *die };

	return pp_vec_push(walk->out, found, walk->err);
}

/* `function` is the nearest subprogram around the children, or NULL. */
static int visit_children(struct walk *walk, Dwarf_Die *parent, Dwarf_Die *function, unsigned depth)
{
	enum pp_query_kind kind = walk->query ? walk->query->kind : PP_QUERY_FUNCTION;
	Dwarf_Die die;
	int end;

	if (depth == PP_MAX_DIE_DEPTH)
		return pp_fail(walk->err, PP_CORRUPT, "DWARF entries are nested over %d deep",
			       PP_MAX_DIE_DEPTH);
	for (end = dwarf_child(parent, &die); !end; end = dwarf_siblingof(&die, &die)) {
		int tag = dwarf_tag(&die);

		if (pp_die_check_order(&die, &walk->last, walk->err) || visit(walk, &die, function))
			return -1;
		if (pp_walk_enters(kind, tag) &&
		    visit_children(walk, &die, tag == DW_TAG_subprogram ? &die : function,
				   depth + 1))
			return -1;
	}
	return end < 0 ? pp_fail_dwarf(walk->err) : 0;
}

int pp_walk_find(Dwarf_Die *unit, const struct pp_query *query, struct pp_instances *out,
		 struct pp_error *err)
{
	return visit_children(&(struct walk){ query, out, err, NULL }, unit, NULL, 0);
}

int pp_walk_functions(Dwarf_Die *unit, struct pp_instances *out, struct pp_error *err)
{
	return pp_walk_find(unit, NULL, out, err);
}

int pp_walk_has_rows(Dwarf_Die *unit, const struct pp_row_query *rows, struct pp_error *err)
{
	const char *rejected = NULL;
	Dwarf_Attribute value;
	Dwarf_Lines *lines;
	Dwarf_Die owner;
	size_t count;

	/* Partial and type units borrow the line table of a unit that has code. */
	if (!pp_die_line_unit(unit, &owner) || !dwarf_hasattr(&owner, DW_AT_stmt_list) ||
	    !pp_die_has_code(&owner))
		return 0;
	if (dwarf_getsrclines(&owner, &lines, &count))
		return pp_fail_dwarf(err);

	const char *build_dir = dwarf_formstring(dwarf_attr(&owner, DW_AT_comp_dir, &value));

	for (size_t i = 0; i < count; i++) {
		Dwarf_Line *row = dwarf_onesrcline(lines, i);
		const char *path = dwarf_linesrc(row, NULL, NULL);
		bool ends;
		int line;

		if (!path || path == rejected || dwarf_lineno(row, &line) ||
		    !pp_row_query_has_line(rows, line) || dwarf_lineendsequence(row, &ends) || ends)
			continue;

		int matches = pp_file_matches(rows->file, build_dir, path, err);

		if (matches)
			return matches;
		rejected = path;
	}
	return 0;
}
