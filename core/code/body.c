#include "code/body.h"

#include "code/analysis.h"
#include "code/index.h"
#include "code/nested.h"
#include "dwarf/die.h"

static int number_of(Dwarf_Die *die, unsigned attribute)
{
	uint64_t number = 0;

	pp_die_number(die, attribute, &number);
	return (int)number;
}

struct pp_row pp_declared_position(Dwarf_Die *function)
{
	struct pp_row declared = { .file = pp_die_file(function, DW_AT_decl_file),
				   .line = number_of(function, DW_AT_decl_line),
				   .column = number_of(function, DW_AT_decl_column) },
		      first;
	uint64_t entry;

	/* Go gives a function no line, but starts its code on that line. */
	if (!declared.line && dwarf_tag(function) == DW_TAG_subprogram &&
	    pp_die_entry(function, &entry) && pp_row_at(function, entry, &first))
		return first;
	return declared;
}

uint32_t pp_entry_view(Dwarf_Die *inlined)
{
	if (dwarf_hasattr(inlined, DW_AT_GNU_entry_view))
		return number_of(inlined, DW_AT_GNU_entry_view);
	return UINT32_MAX;
}

/*
 * GCC gives the call of the second half the position of the declaration. A macro that defines both
 * a function and its caller does so too, hence the search for an enclosing instance of the
 * function.
 */
static bool is_called_where_declared(Dwarf_Die *inlined)
{
	return number_of(inlined, DW_AT_call_line) == number_of(inlined, DW_AT_decl_line) &&
	       number_of(inlined, DW_AT_call_column) == number_of(inlined, DW_AT_decl_column);
}

int pp_is_inlined_continuation(struct pp_instance *instance, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies path = { 0 };
	Dwarf_Die origin = pp_die_origin(&instance->die);

	if (!is_called_where_declared(&instance->die))
		return 0;
	if (pp_die_path(&instance->function, &instance->die, &path, err))
		return -1;
	for (size_t i = path.count - 1; i-- > 0;) {
		Dwarf_Die outer = pp_die_origin(&path.items[i]);

		if (dwarf_tag(&path.items[i]) != DW_TAG_lexical_block)
			return pp_same_die(&outer, &origin);
	}
	return 0;
}

static int add_copy(struct pp_body *body, Dwarf_Die *die, struct pp_error *err)
{
	struct pp_body_instance copy = { .die = *die,
					 .origin = pp_die_origin(die),
					 .declared = pp_declared_position(die),
					 .entry_view =
						 body->copies.count ? pp_entry_view(die) : 0 };

	copy.has_entry = pp_die_entry(die, &copy.entry);
	return pp_vec_push(&body->copies, copy, err);
}

static int add_copies_within(struct pp_body *body, Dwarf_Die *scope, size_t outer, unsigned depth,
			     const void **last, struct pp_error *err)
{
	Dwarf_Die child;

	if (depth > PP_MAX_DIE_DEPTH)
		return pp_fail(err, PP_CORRUPT, "DWARF scopes are nested more than %d deep",
			       PP_MAX_DIE_DEPTH);
	pp_for_each_child(child, scope) {
		int tag = dwarf_tag(&child);
		size_t inner = outer;

		if (pp_die_check_order(&child, last, err))
			return -1;
		if (tag == DW_TAG_inlined_subroutine) {
			inner = body->copies.count;
			if (add_copy(body, &child, err))
				return -1;

			struct pp_body_instance *copies = body->copies.items;

			copies[inner].outer = outer;
			copies[inner].call_line = number_of(&child, DW_AT_call_line);
			copies[inner].is_continuation =
				pp_same_die(&copies[inner].origin, &copies[outer].origin) &&
				is_called_where_declared(&child);
		} else if (tag != DW_TAG_lexical_block) {
			continue;
		}
		if (add_copies_within(body, &child, inner, depth + 1, last, err))
			return -1;
	}
	return 0;
}

/* Without markers, GCC may set is_stmt for each part of a statement, or for each new line. */
static bool marks_every_row(const struct pp_body *body)
{
	bool has_parted_line = false;

	PP_EACH(row, &body->rows) {
		bool goes_on = row > body->rows.items && pp_same_line(row - 1, row) &&
			       (row[-1].owns_instruction || !row[-1].is_statement);

		if (!row->is_statement && !goes_on)
			return false;
		has_parted_line |= goes_on && row->is_statement && row[-1].is_statement &&
				   row->owns_instruction;
	}
	return has_parted_line;
}

/*
 * LTO loses the markers of some functions. Only a marker shares its address with other rows, or one
 * whose instruction the linker has relaxed away.
 */
static bool shows_markers(const struct pp_body *body)
{
	if (marks_every_row(body))
		return false;
	PP_EACH(row, &body->rows)
		if (row->is_statement && !row->owns_instruction &&
		    (row[1].is_statement ? row->view || row->address != body->copies.items[0].entry
					 : !pp_same_position(row, row + 1)))
			return true;
	return false;
}

int pp_find_instances(struct pp_function *function, struct pp_body *body, struct pp_error *err)
{
	const void *last = NULL;
	struct pp_symbol symbol;

	if (add_copy(body, &function->die, err) ||
	    add_copies_within(body, &function->die, 0, 0, &last, err))
		return -1;
	body->copies.items[0].entry = function->entry;
	if (!pp_image_symbol_at(function->image, function->entry, &symbol, err))
		body->copies.items[0].is_continuation = symbol.role == PP_ROLE_PART;
	else if (!pp_is_refusal(err))
		return -1;
	body->is_by_gcc = function->producer.compiler == PP_COMPILER_GCC;
	body->has_markers = body->is_by_gcc && !function->is_unoptimized && shows_markers(body);
	return pp_body_make_index(body, err) ?: pp_measure_nested(function, body, err);
}

static bool is_twin(const struct pp_body_instance *a, const struct pp_body_instance *b)
{
	return a->declared.line == b->declared.line && !a->nested.file &&
	       pp_same_file(a->declared.file, b->declared.file);
}

static struct pp_body_instance *source_at(const struct pp_body *body, size_t place)
{
	return &body->copies.items[body->index->sources.items[place]];
}

/*
 * A template's instantiations share their lines, so the one whose code is there has the row.
 * `place` is that of the first among the sources.
 */
static struct pp_body_instance *choose_twin(const struct pp_body *body, const struct pp_row *row,
					    size_t place)
{
	struct pp_body_instance *first = source_at(body, place), *chosen = NULL;
	bool has_twin = false;

	for (uint64_t back = 0; back < 2 && !chosen; back++) {
		for (size_t at = place + 1;
		     at-- && source_at(body, at)->declared.line == first->declared.line;) {
			if (!is_twin(source_at(body, at), first))
				continue;

			struct pp_body_instance *copy =
				pp_body_alike_at(body, source_at(body, at), row->address - back);

			has_twin |= at != place;
			if (copy && (!chosen || copy > chosen))
				chosen = copy;
		}
	}
	return has_twin && chosen ? chosen : first;
}

/* The source function whose text has the row, as far as positions tell; or NULL. */
static struct pp_body_instance *owner_by_position(const struct pp_body *body,
						  const struct pp_row *row)
{
	struct pp_body_instance *nested = pp_nested_function_of(body, row);
	size_t at = PP_COUNT_LEADING(i, body->index->sources.count,
				     source_at(body, i)->declared.line <= row->line);

	if (nested)
		return nested;
	while (at--)
		if (!source_at(body, at)->nested.file &&
		    pp_same_file(source_at(body, at)->declared.file, row->file))
			return choose_twin(body, row, at);
	return NULL;
}

/* Whether the row comes before the text of `copy`, or in that of a later function, `owner`. */
static bool lies_outside(const struct pp_row *row, const struct pp_body_instance *copy,
			 const struct pp_body_instance *owner)
{
	return pp_same_file(row->file, copy->declared.file) && !copy->nested.file &&
	       !owner->nested.file &&
	       (row->line < copy->declared.line || owner->declared.line > copy->declared.line);
}

static struct pp_body_instance *find_owner(const struct pp_body *body, const struct pp_row *row)
{
	struct pp_body_instance *all = body->copies.items,
				*innermost = pp_body_innermost(body, row->address), *owner;

	/* A marker's address may belong to any neighbour, so only the source position tells. */
	if (body->has_markers)
		return owner_by_position(body, row) ?: innermost;
	if (!body->is_by_gcc || !(owner = owner_by_position(body, row)) ||
	    !lies_outside(row, innermost, owner))
		return innermost;
	/* GCC gives an instruction with no line that of the one before it, of whatever instance. */
	for (struct pp_body_instance *copy = innermost; copy != all;) {
		copy = &all[copy->outer];
		if (pp_same_position(&copy->declared, &owner->declared))
			return copy;
	}
	return owner;
}

struct pp_body_instance *pp_body_function_of(const struct pp_body *body, const struct pp_row *row)
{
	uint32_t *owner = &body->index->owners[row - body->rows.items];

	if (!*owner)
		*owner = 1 + (uint32_t)(find_owner(body, row) - body->copies.items);
	return &body->copies.items[*owner - 1];
}

static void find_held(const struct pp_body *body, const struct pp_body_instance *function)
{
	struct pp_body_index *index = body->index;
	const struct pp_body_instance *copies = body->copies.items;
	size_t count = body->copies.count;

	index->holder = function->origin.addr;
	memset(index->is_held, 0, count * sizeof(*index->is_held));
	/* What is inlined into an instance follows it, up to one whose caller comes before it. */
	for (const struct pp_body_instance *top = function->first_alike; top;
	     top = top->next_alike) {
		size_t first = (size_t)(top - copies);

		for (size_t i = first; i < count && (i == first || copies[i].outer >= first); i++)
			index->is_held[copies[i].first_alike - copies] = true;
	}
}

bool pp_body_is_within(const struct pp_body *body, const struct pp_row *row,
		       const struct pp_body_instance *function)
{
	if (body->index->holder != function->origin.addr)
		find_held(body, function);
	return body->index
		->is_held[pp_body_function_of(body, row)->first_alike - body->copies.items];
}

/* Markers keep the source's order, so one of a caller after the entry ends that call. */
static bool has_returned_before(const struct pp_body *body, const struct pp_body_instance *copy,
				const struct pp_row *row)
{
	struct pp_moment entry = { .pc = copy->entry, .view = copy->entry_view };

	while (row-- != body->rows.items && !pp_row_is_before(row, &entry))
		if (row->is_statement && !pp_body_is_within(body, row, copy))
			return true;
	return false;
}

struct pp_body_instance *pp_body_copy_of(const struct pp_body *body, const struct pp_row *row)
{
	struct pp_body_instance *function = pp_body_function_of(body, row);

	if (!body->has_markers || !function->first_alike->next_alike)
		return function;

	struct pp_body_instance *entered = pp_body_entered_before(body, function, row);
	struct pp_body_instance *holding = pp_body_alike_at(body, function, row->address);

	/* The next call in the same straight run may have no recorded entry. */
	if (entered && (!holding || holding == entered || !has_returned_before(body, entered, row)))
		return entered;

	struct pp_body_instance *ending = pp_body_ending_at(body, function, row->address);

	if (holding && ending)
		return NULL;
	return holding ? holding : ending;
}

bool pp_statements_follow(const struct pp_body *body, const struct pp_row *row)
{
	while (body->has_markers && !row->owns_instruction)
		if ((++row)->is_statement)
			return true;
	return false;
}

const struct pp_row *pp_body_row_from(const struct pp_body *body, uint64_t address)
{
	const struct pp_rows *rows = &body->rows;

	return rows->items + PP_COUNT_LEADING(i, rows->count, rows->items[i].address < address);
}

const struct pp_row *pp_body_row_of(const struct pp_body *body, uint64_t address)
{
	const struct pp_row *after = pp_body_row_from(body, address + 1);

	return after > body->rows.items ? after - 1 : NULL;
}

const struct pp_body_instance *pp_body_common_caller(const struct pp_body *body,
						     const struct pp_body_instance *a, int *a_line,
						     const struct pp_body_instance *b, int *b_line)
{
	/* An instance has a lower index than all that it holds. */
	while (a != b) {
		if (b > a) {
			*b_line = b->call_line;
			b = &body->copies.items[b->outer];
		} else {
			*a_line = a->call_line;
			a = &body->copies.items[a->outer];
		}
	}
	return a;
}
