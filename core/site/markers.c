#include "site/markers.h"

/* The test of the function whose branch ends the block, or PP_NO_STATEMENT. */
static uint32_t ending_test(const struct pp_landmarks *landmarks, const struct pp_block *block)
{
	uint32_t last = block->end_piece - 1;

	if (block->end_piece == block->first_piece ||
	    !landmarks->blocks->pieces.items[last].branches || !landmarks->ties[last].is_own ||
	    landmarks->ties[last].statement == PP_NO_STATEMENT)
		return PP_NO_STATEMENT;

	uint32_t index = landmarks->ties[last].statement;
	const struct pp_statement *test = &landmarks->graph->statements.items[index];

	return test->kind == PP_TEST || pp_is_loop_test(test) ? index : PP_NO_STATEMENT;
}

static void mark_lifted(struct pp_landmarks *landmarks, struct pp_tie *tie)
{
	tie->is_landmark = false;
	landmarks->presence[tie->statement] |= PP_HAS_LIFTED_MARKER;
}

static bool calls_in(const struct pp_landmarks *landmarks, const struct pp_block *block,
		     uint32_t statement)
{
	for (uint32_t i = block->first_piece; i < block->end_piece; i++)
		if (landmarks->blocks->pieces.items[i].calls &&
		    landmarks->ties[i].statement == statement)
			return true;
	return false;
}

/*
 * The scheduler lifts markers into an earlier block, whose test then branches after them. Nothing
 * belongs between a test's marker and its branch. A later statement may come before that marker
 * only if the source goes round a loop from there, as it must if that statement's call is here too.
 */
static void drop_lifted(struct pp_landmarks *landmarks, const struct pp_block *block)
{
	const struct pp_statement *statements = landmarks->graph->statements.items;
	uint32_t index = ending_test(landmarks, block);

	if (index == PP_NO_STATEMENT)
		return;

	const struct pp_statement *test = &statements[index];
	uint32_t marker = pp_first_landmark(landmarks, block, index);
	bool is_before_marker = false;

	for (uint32_t i = block->end_piece; i-- > block->first_piece;) {
		struct pp_tie *tie = &landmarks->ties[i];

		if (!tie->is_landmark)
			continue;

		const struct pp_statement *own = &statements[tie->statement];

		is_before_marker |= own == test;
		if (is_before_marker &&
		    (!tie->is_own || own->kind == PP_LOOP_PART || own->kind == PP_JUMP ||
		     (own->first_token >= test->end_token &&
		      calls_in(landmarks, block, tie->statement))))
			return;
		if (!tie->is_own || (own->kind == PP_LOOP_PART && own->line == test->line))
			continue;
		if (own->first_token >= test->end_token || (!is_before_marker && i > marker))
			mark_lifted(landmarks, tie);
	}
}

/* Nothing belongs between a `for`'s step and its test, so the next pass's markers there are lifted.
 */
static void drop_after_step(struct pp_landmarks *landmarks, const struct pp_block *block)
{
	const struct pp_statement *statements = landmarks->graph->statements.items;
	uint32_t test = ending_test(landmarks, block), step = block->end_piece;

	if (test == PP_NO_STATEMENT || !pp_is_loop_test(&statements[test]))
		return;

	uint32_t marker = pp_first_landmark(landmarks, block, test);

	for (uint32_t i = block->first_piece; i < marker && marker < block->end_piece; i++) {
		struct pp_tie tie = landmarks->ties[i];

		if (tie.is_landmark && tie.is_own &&
		    statements[tie.statement].first_token > statements[test].first_token &&
		    statements[tie.statement].kind == PP_LOOP_PART &&
		    statements[tie.statement].line == statements[test].line)
			step = i;
	}
	for (uint32_t i = step + 1; i < marker; i++) {
		struct pp_tie *tie = &landmarks->ties[i];

		if (tie->is_landmark && tie->is_own && statements[tie->statement].loop == test &&
		    !calls_in(landmarks, block, tie->statement))
			mark_lifted(landmarks, tie);
	}
}

/* The same for a branch in a function that the test inlines. */
static void drop_lifted_into_callee(struct pp_landmarks *landmarks, const struct pp_block *block)
{
	const struct pp_statement *statements = landmarks->graph->statements.items;
	uint32_t end = block->end_piece;

	if (end == block->first_piece || !landmarks->blocks->pieces.items[end - 1].branches)
		return;

	uint32_t index = landmarks->ties[end - 1].inlining;

	if (index == PP_CALLER || index == PP_NO_STATEMENT ||
	    (statements[index].kind != PP_TEST && !pp_is_loop_test(&statements[index])))
		return;
	while (end-- > block->first_piece) {
		struct pp_tie *tie = &landmarks->ties[end];

		if (!tie->is_landmark)
			continue;
		if (!tie->is_own || statements[tie->statement].kind == PP_LOOP_PART ||
		    statements[tie->statement].first_token < statements[index].end_token)
			return;
		mark_lifted(landmarks, tie);
	}
}

static bool is_at_label(const struct pp_block *block, const struct pp_piece *piece)
{
	return piece->is_marker && piece->address == block->first->address;
}

/* If a marker of the function may precede a loop's label, so may its caller's before it. */
static void drop_before_loop(struct pp_landmarks *landmarks, const struct pp_block *block)
{
	bool is_before = false;

	for (uint32_t i = block->end_piece; block->first->loop_end && i-- > block->first_piece;) {
		const struct pp_piece *piece = &landmarks->blocks->pieces.items[i];
		struct pp_tie *tie = &landmarks->ties[i];

		if (!is_at_label(block, piece))
			continue;
		if (tie->is_own)
			is_before = is_before || pp_may_precede_label(landmarks->body, piece->row);
		else if (is_before)
			tie->is_landmark = false;
	}
}

static bool is_entry_marker(const struct pp_landmarks *landmarks, const struct pp_piece *piece)
{
	return piece->is_marker && pp_same_line(piece->row, &landmarks->first->declared);
}

/*
 * A marker of the caller does not end a call that goes on in the same block. Without entry markers,
 * a statement that is not further on shows that another call has begun.
 */
static void drop_interleaved(struct pp_landmarks *landmarks, const struct pp_block *block,
			     bool lacks_entries)
{
	uint32_t last_own = block->end_piece;

	for (uint32_t i = block->first_piece; i < block->end_piece; i++) {
		if (is_entry_marker(landmarks, &landmarks->blocks->pieces.items[i]))
			last_own = block->end_piece;
		if (!landmarks->ties[i].is_landmark || !landmarks->ties[i].is_own)
			continue;
		if (lacks_entries && last_own < i &&
		    landmarks->ties[i].statement <= landmarks->ties[last_own].statement)
			last_own = i;
		for (uint32_t between = last_own + 1; between < i; between++)
			landmarks->ties[between].is_landmark = false;
		last_own = i;
	}
}

/* The caller cannot branch in the middle of a call, so the markers just before that were lifted. */
static void drop_lifted_into_caller(struct pp_landmarks *landmarks, const struct pp_block *block)
{
	const struct pp_statement *statements = landmarks->graph->statements.items;
	uint32_t end = block->end_piece;

	if (end == block->first_piece || !landmarks->blocks->pieces.items[end - 1].branches ||
	    landmarks->ties[end - 1].statement != PP_CALLER)
		return;
	for (bool is_last = true; end-- > block->first_piece;) {
		struct pp_tie *tie = &landmarks->ties[end];

		if (!tie->is_landmark)
			continue;

		const struct pp_statement *own = &statements[tie->statement];

		if (!tie->is_own ||
		    (is_last && (own->kind != PP_SIMPLE || own->successors.count != 1 ||
				 statements[own->successors.items[0]].kind != PP_SIMPLE)))
			return;
		is_last = false;
		mark_lifted(landmarks, tie);
	}
}

void pp_drop_displaced_markers(struct pp_landmarks *landmarks)
{
	bool lacks_entries = pp_lacks_entry_markers(landmarks);

	for (size_t i = 1; i < landmarks->blocks->count; i++) {
		drop_before_loop(landmarks, &landmarks->blocks->items[i]);
		drop_lifted(landmarks, &landmarks->blocks->items[i]);
		drop_after_step(landmarks, &landmarks->blocks->items[i]);
		drop_lifted_into_callee(landmarks, &landmarks->blocks->items[i]);
		drop_lifted_into_caller(landmarks, &landmarks->blocks->items[i]);
		drop_interleaved(landmarks, &landmarks->blocks->items[i], lacks_entries);
	}
}

bool pp_has_lifted_marker(const struct pp_landmarks *landmarks, uint32_t test)
{
	const struct pp_pieces *pieces = &landmarks->blocks->pieces;
	uint32_t block = 0; /* where the test's marker was last seen */
	bool is_followed = false;

	for (size_t i = 0; i < pieces->count; i++) {
		const struct pp_piece *piece = &pieces->items[i];
		struct pp_tie tie = landmarks->ties[i];

		if (tie.is_own && tie.is_landmark) {
			is_followed = tie.statement != test;
			block = is_followed ? block : piece->block;
		}
		if (piece->branches && piece->block == block && tie.statement == test &&
		    is_followed)
			return true;
	}
	return false;
}

/* DWARF does not say on which side of the label the marker is. */
static bool ends_call_at_label(const struct pp_landmarks *landmarks, const struct pp_block *block,
			       uint32_t statement)
{
	bool is_marked = false, has_left = false;

	for (uint32_t i = block->first_piece; i < block->end_piece; i++) {
		const struct pp_piece *piece = &landmarks->blocks->pieces.items[i];
		struct pp_tie tie = landmarks->ties[i];

		has_left |= is_marked && is_at_label(block, piece) && tie.statement == PP_CALLER;
		if (tie.statement != statement)
			continue;
		if (piece->last && !(has_left && piece->address == block->first->address))
			return false;
		is_marked |= tie.is_landmark && is_at_label(block, piece);
	}
	return has_left;
}

uint64_t pp_find_label_after_call(const struct pp_landmarks *landmarks, uint32_t statement)
{
	PP_EACH(block, landmarks->blocks)
		if (block->predecessors.count > 1 && block->first->fallen_into &&
		    ends_call_at_label(landmarks, block, statement))
			return block->first->address;
	return 0;
}

uint64_t pp_find_unmarked_call(const struct pp_landmarks *landmarks, uint32_t statement)
{
	PP_EACH(block, landmarks->blocks) {
		bool is_due = false; /* the function was entered, and the marker is yet to come */
		uint64_t call = 0;

		for (uint32_t i = block->first_piece; i < block->end_piece; i++) {
			const struct pp_piece *piece = &landmarks->blocks->pieces.items[i];

			if (is_entry_marker(landmarks, piece)) {
				if (call)
					break;
				is_due = true;
			} else if (landmarks->ties[i].statement == statement) {
				is_due &= !piece->is_marker;
				call = !is_due ? 0 : piece->calls ? piece->last->address : call;
			}
		}
		if (call)
			return call;
	}
	return 0;
}

bool pp_lacks_entry_markers(const struct pp_landmarks *landmarks)
{
	PP_EACH(piece, &landmarks->blocks->pieces)
		if (is_entry_marker(landmarks, piece))
			return false;
	return landmarks->is_inlined && landmarks->body->has_markers;
}

bool pp_has_unmarked_instance(const struct pp_landmarks *landmarks, uint32_t statement)
{
	const struct pp_pieces *pieces = &landmarks->blocks->pieces;
	size_t instances = 0, entries = 0, own = 0;

	for (size_t i = 0; i < pieces->count; i++) {
		if (!pieces->items[i].is_marker)
			continue;
		entries += is_entry_marker(landmarks, &pieces->items[i]);
		own += landmarks->ties[i].statement == statement;
	}
	for (const struct pp_body_instance *copy = landmarks->first; copy; copy = copy->next_alike)
		instances += !copy->is_continuation && copy->has_entry;
	return entries < instances && own < instances;
}
