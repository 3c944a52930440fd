#include "site/exit.h"

#include <sys/param.h>

#include "site/routine.h"
#include "site/runs.h"

/* Where paths go next; a bit for each. */
enum {
	GOES_ON = 1, /* to another statement of the function */
	LEAVES = 2,
};

/* Which statement paths have last begun; a bit for each. */
enum {
	IN_GUARD = 1,
	ELSEWHERE = 2,
};

struct guard {
	struct pp_runs runs; /* of the exit's line */
	int line;
	int last_line;	   /* of the function: its epilogue has that */
	uint8_t *fates;	   /* from the start of each block */
	uint8_t *states;   /* at its end */
	bool *nears_guard; /* from its end, the next statement may be the guard */
};

static void guard_fini(struct guard *guard)
{
	pp_runs_fini(&guard->runs);
	free(guard->fates);
	free(guard->states);
	free(guard->nears_guard);
}

bool pp_read_branch_test(struct pp_image *image, uint64_t address, struct pp_branch_test *out)
{
	const struct pp_arch *arch = pp_image_arch(image);
	struct pp_step step;

	return arch->branch_test &&
	       arch->step(pp_image_bytes(image, address, UINT8_MAX), address, &step) &&
	       arch->branch_test(arch, pp_image_bytes(image, address, step.length), out);
}

static bool is_of_guard(const struct guard *guard, int line)
{
	return line >= guard->line && line <= guard->runs.line;
}

/* From one of the block's pieces on. */
static uint8_t fate_from(const struct guard *guard, uint32_t index, uint32_t first)
{
	const struct pp_blocks *blocks = guard->runs.blocks;
	const struct pp_block *block = &blocks->items[index];
	const struct pp_step *last = &block->last->step;
	bool is_dead_end =
		!block->successors.count && (last->flow == PP_FLOW_CALL || last->is_trap);
	uint8_t fate = 0;

	for (uint32_t i = first; i < block->end_piece; i++) {
		const struct pp_piece *piece = &blocks->pieces.items[i];
		int line = guard->runs.lines[i];

		if (!line || is_of_guard(guard, line))
			continue;
		if (piece->is_marker)
			return line == PP_EARLIER ? LEAVES : GOES_ON;
		if ((pp_is_fixed(piece) || (piece->traits & PP_TRAIT_STORE)) && line > 0 &&
		    line < guard->last_line && !is_dead_end)
			return GOES_ON;
	}
	if (!is_dead_end &&
	    (!block->successors.count || (last->flow == PP_FLOW_RETURN && !last->is_trap)))
		fate = LEAVES;
	PP_EACH(next, &block->successors)
		fate |= *next > index ? guard->fates[*next] : GOES_ON;
	return fate;
}

static uint8_t state_after(const struct guard *guard, uint32_t piece, uint8_t state)
{
	int line = guard->runs.lines[piece];

	if (!line || !guard->runs.blocks->pieces.items[piece].is_marker)
		return state;
	return is_of_guard(guard, line) ? IN_GUARD : ELSEWHERE;
}

static uint8_t state_before(const struct guard *guard, uint32_t index)
{
	uint8_t state = 0;

	PP_EACH(source, &guard->runs.blocks->items[index].predecessors)
		state |= *source && *source < index ? guard->states[*source] : ELSEWHERE;
	return state;
}

static bool opens_with_guard(const struct guard *guard, uint32_t index)
{
	const struct pp_block *block = &guard->runs.blocks->items[index];
	uint8_t state = 0;

	for (uint32_t i = block->first_piece; i < block->end_piece && !state; i++)
		state = state_after(guard, i, 0);
	return state ? state == IN_GUARD : guard->nears_guard[index];
}

static int follow_guard(struct guard *guard)
{
	const struct pp_blocks *blocks = guard->runs.blocks;

	guard->fates = calloc(blocks->count, 1);
	guard->states = calloc(blocks->count, 1);
	guard->nears_guard = calloc(blocks->count, sizeof(*guard->nears_guard));
	if (!guard->fates || !guard->states || !guard->nears_guard)
		return pp_fail_no_memory(guard->runs.err);
	PP_EACH(piece, &blocks->pieces)
		guard->last_line = MAX(guard->last_line, pp_line_of(&guard->runs, piece));
	for (uint32_t block = blocks->count; block-- > 1;) {
		guard->fates[block] = fate_from(guard, block, blocks->items[block].first_piece);
		PP_EACH(next, &blocks->items[block].successors)
			guard->nears_guard[block] |=
				*next > block && opens_with_guard(guard, *next);
	}
	for (uint32_t block = 1; block < blocks->count; block++) {
		guard->states[block] = state_before(guard, block);
		for (uint32_t i = blocks->items[block].first_piece;
		     i < blocks->items[block].end_piece; i++)
			guard->states[block] = state_after(guard, i, guard->states[block]);
	}
	return 0;
}

/* What kind of line it is. */

/* The rest of a test that takes several lines computes something that the test then uses. */
static bool is_lifted(const struct guard *guard, const struct pp_piece *piece)
{
	const struct pp_block *block = &guard->runs.blocks->items[piece->block];
	struct pp_dataflow use;
	uint64_t results = 0;

	if (guard->states[piece->block] != IN_GUARD)
		return false;
	for (const struct pp_flow_node *node = block->first; node <= block->last; node++) {
		if (node->address < piece->address)
			continue;
		if (node->step.flow == PP_FLOW_CALL ||
		    !pp_dataflow_at(guard->runs.image, node->address, &use) ||
		    (use.reads & results))
			return false;
		if (node <= piece->last && (!use.sets || use.kind >= PP_DATA_LOAD))
			return false;
		results |= node <= piece->last ? use.sets : 0;
	}
	return true;
}

static bool shows_exit(const struct guard *guard, const struct pp_piece *piece)
{
	return guard->fates[piece->block] == LEAVES || is_lifted(guard, piece);
}

/* Another such line before the next statement, as in a switch, would share the ways out. */
static bool is_only_exit(const struct guard *guard, int next_statement)
{
	const struct pp_runs *runs = &guard->runs;
	bool is_shown = false;

	PP_EACH(piece, &runs->blocks->pieces) {
		int line = pp_line_of(runs, piece);

		if (!piece->last || line <= guard->line || line >= next_statement)
			continue;
		if (line == runs->line ? pp_is_fixed(piece)
				       : line > runs->line || shows_exit(guard, piece))
			return false;
		is_shown |= line == runs->line && shows_exit(guard, piece);
	}
	return is_shown;
}

static struct pp_exit_line *find_line(struct pp_exit_lines *lines, const struct pp_row *row)
{
	PP_EACH(line, lines)
		if (pp_same_line(&line->row, row))
			return line;
	return NULL;
}

int pp_survey_exit(const struct pp_searched *searched, const struct pp_body *body,
		   const struct pp_row *row, struct pp_exit_lines *lines, struct pp_error *err)
{
	const struct pp_body_instance *function = pp_body_function_of(body, row);
	PP_CLEANUP(guard_fini) struct guard guard = { .line = 0 };
	struct pp_exit_line *known = find_line(lines, row);
	int next_statement = 0;

	if (pp_runs_init(searched->function, function, row, &guard.runs, err))
		return -1;
	PP_EACH(piece, &guard.runs.blocks->pieces) {
		int line = piece->is_marker ? pp_line_of(&guard.runs, piece) : 0;

		if (line < row->line && line > guard.line)
			guard.line = line;
		if (line > row->line && (!next_statement || line < next_statement))
			next_statement = line;
	}
	/* Another instance may have kept a statement between the two. */
	if (guard.line <= function->declared.line || (known && known->guard > guard.line))
		return 0;
	if (follow_guard(&guard))
		return -1;

	struct pp_exit_line found = { { .file = row->file, .line = row->line },
				      guard.line,
				      function->declared.line,
				      .is_shown = is_only_exit(&guard, next_statement) };

	if (!known)
		return pp_vec_push(lines, found, err);
	found.is_shown |= known->is_shown && known->guard == found.guard;
	*known = found;
	return 0;
}

/* Its sites. */

/* The block's successor on which the line runs, or 0. */
static uint32_t way_out(const struct guard *guard, uint32_t index)
{
	const struct pp_edges *next = &guard->runs.blocks->items[index].successors;

	for (size_t i = 0; next->count == 2 && i < 2 && (guard->states[index] & IN_GUARD); i++)
		if (next->items[i] > index && guard->fates[next->items[i]] == LEAVES &&
		    (next->items[!i] <= index || (guard->fates[next->items[!i]] & GOES_ON)))
			return next->items[i];
	return 0;
}

static bool has_code_of_line(const struct guard *guard, uint32_t index)
{
	const struct pp_block *block = &guard->runs.blocks->items[index];

	for (uint32_t i = block->first_piece; i < block->end_piece; i++)
		if (guard->runs.lines[i] == guard->runs.line)
			return true;
	return false;
}

static bool has_statement_at(const struct guard *guard, int line)
{
	PP_EACH(piece, &guard->runs.blocks->pieces)
		if (piece->is_marker && pp_line_of(&guard->runs, piece) == line)
			return true;
	return false;
}

/* Whether the block ends in another statement's own test, with a line after it for its exit. */
static bool is_other_guard(const struct guard *guard, uint32_t index)
{
	const struct pp_block *block = &guard->runs.blocks->items[index];

	if (block->end_piece == block->first_piece)
		return false;

	int line = guard->runs.lines[block->end_piece - 1];

	return line > 0 && guard->runs.blocks->pieces.items[block->end_piece - 1].branches &&
	       !has_statement_at(guard, line + 1);
}

/*
 * Where GCC knows how the guard ends, as after an inlined call's own error path, it jumps to the
 * exit and drops the guard's marker. The line's own block then still sees all of its runs.
 */
static bool is_only_way_in(const struct guard *guard, uint32_t index)
{
	bool follows_guard = false;

	PP_EACH(source, &guard->runs.blocks->items[index].predecessors) {
		if (*source && guard->states[*source] == IN_GUARD &&
		    way_out(guard, *source) == index)
			follows_guard = true;
		else if (!*source || !guard->nears_guard[*source] ||
			 is_other_guard(guard, *source) || !has_code_of_line(guard, index))
			return false;
	}
	return follows_guard;
}

/* Whether the line may run on a way from this block that no site would see. */
static bool may_bypass(const struct guard *guard, uint32_t index)
{
	const struct pp_block *block = &guard->runs.blocks->items[index];

	if (guard->fates[index] == LEAVES || way_out(guard, index))
		return false;
	if (has_code_of_line(guard, index) && !guard->nears_guard[index] &&
	    !(guard->states[index] == IN_GUARD && (guard->fates[index] & LEAVES) &&
	      block->successors.count))
		return true;
	PP_EACH(next, &block->successors)
		if (guard->fates[*next] == LEAVES && guard->states[index] != IN_GUARD &&
		    (guard->nears_guard[index] || has_code_of_line(guard, *next)) &&
		    !is_other_guard(guard, index) && !is_only_way_in(guard, *next))
			return true;
	return false;
}

struct placer {
	struct pp_locator *locator;
	const struct guard *guard;
	const struct pp_exit_line *line;
};

static int refuse(const struct placer *p, uint64_t address, enum pp_hint hint, const char *why)
{
	return pp_fail_hint(p->locator->err, PP_NO_LINE, hint,
			    "line %d has no code of its own at 0x%" PRIx64
			    ", where %s; its test at line %d can be probed",
			    p->line->row.line, address, why, p->line->guard);
}

/* `marker` is the guard's, which tells the instance. */
static int add_site(const struct placer *p, const struct pp_piece *marker, uint64_t address,
		    uint64_t pc, enum pp_way way)
{
	const struct pp_body *body = p->guard->runs.body;
	struct pp_body_instance *copy = pp_body_copy_of(body, marker->row);
	struct pp_body_instance *function = copy ?: pp_body_function_of(body, marker->row);
	struct pp_site site = { .address = address,
				.inlined = function != body->copies.items &&
					   !function->is_continuation,
				.has_dwarf = true,
				.instance = { function->die, body->copies.items->die },
				.file = p->line->row.file,
				.line = p->line->row.line,
				.moment = { pc, PP_LAST_VIEW, PP_MOMENT_LINE,
					    .doubts = copy ? 0 : PP_DOUBT_INSTANCE },
				.way = way };

	if (site.inlined && p->locator->query->no_inlines)
		return 0;
	return pp_locator_describe(p->locator, &site)
		       ?: pp_vec_push(&p->locator->sites, site, p->locator->err);
}

static int add_way_out(const struct placer *p, const struct pp_piece *marker, uint32_t index)
{
	const struct guard *guard = p->guard;
	const struct pp_blocks *blocks = guard->runs.blocks;
	const struct pp_flow_node *branch = blocks->items[index].last;
	uint32_t out = way_out(guard, index);
	struct pp_branch_test test;

	if (blocks->items[index].successors.count > 2 && (guard->states[index] & IN_GUARD))
		return refuse(p, branch->address, PP_HINT_NONE, "a table of jumps leads to it");
	if (!out)
		return 0;
	if (guard->states[index] != IN_GUARD)
		return refuse(p, branch->address, PP_HINT_NONE, "other tests share its branch");

	const struct pp_block *target = &blocks->items[out];

	if (is_only_way_in(guard, out))
		return add_site(p, marker, target->first->address,
				target->predecessors.count > 1 ? target->first->address
							       : branch->address,
				PP_ANY_WAY);
	if (!pp_read_branch_test(p->locator->image, branch->address, &test))
		return refuse(p, branch->address, PP_HINT_NONE, "it is only one way of a branch");
	if (!p->locator->query->tests_branches)
		return refuse(p, branch->address, PP_HINT_USE_TRACE,
			      "it is only one way of a branch");
	return add_site(p, marker, branch->address, branch->address,
			target->first->address == branch->step.target ? PP_TAKEN : PP_NOT_TAKEN);
}

/* Whether paths part after the marker at that index, before another statement starts. */
static bool leads_to_branch(const struct guard *guard, uint32_t marker)
{
	const struct pp_blocks *blocks = guard->runs.blocks;
	const int *lines = guard->runs.lines;
	uint32_t index = blocks->pieces.items[marker].block;

	for (uint32_t i = marker;; i = blocks->items[index].first_piece) {
		const struct pp_block *block = &blocks->items[index];

		for (; i < block->end_piece; i++)
			if (blocks->pieces.items[i].is_marker && lines[i] &&
			    lines[i] != lines[marker])
				return false;
		if (block->successors.count != 1 || block->successors.items[0] <= index)
			return block->successors.count > 1;
		index = block->successors.items[0];
	}
}

/* A test that has lost its branch may have joined the guard's. */
static bool has_own_branches(const struct guard *guard, int test)
{
	const struct pp_blocks *blocks = guard->runs.blocks;

	for (uint32_t i = 0; i < blocks->pieces.count; i++)
		if (blocks->pieces.items[i].is_marker && guard->runs.lines[i] == test &&
		    !leads_to_branch(guard, i))
			return false;
	return has_statement_at(guard, test);
}

/* A way from such a test only skips those between, whose outcome it has shown. */
static bool is_earlier_test(const struct guard *guard, const struct pp_piece *other,
			    const struct pp_piece *own)
{
	int line = pp_line_of(&guard->runs, other);

	PP_EACH(piece, &guard->runs.blocks->pieces)
		if (piece->branches && pp_line_of(&guard->runs, piece) == line)
			return line > 0 && line < guard->line &&
			       other->row->column <= own->row->column;
	return false;
}

/* The guard's branch must be its own. */
static int check_guard_is_alone(const struct placer *p, struct guard *guard)
{
	PP_EACH(piece, &guard->runs.blocks->pieces) {
		struct pp_evidence merged = { 0 };

		if (!piece->is_marker || pp_line_of(&guard->runs, piece) != guard->line)
			continue;
		if (pp_check_merged_marker(&guard->runs, &(struct pp_start){ .piece = piece },
					   &merged))
			return -1;
		if (merged.kind && !is_earlier_test(guard, merged.piece, piece))
			return refuse(p, piece->address, PP_HINT_NONE,
				      "other lines share its test");
		if (p->line->next && !has_statement_at(guard, p->line->next))
			return refuse(p, piece->address, PP_HINT_NONE,
				      "the other way of its test may leave just like it");
		for (size_t i = 0; i < PP_COUNT(p->line->rivals); i++)
			if (p->line->rivals[i] && !has_own_branches(guard, p->line->rivals[i]))
				return refuse(p, piece->address, PP_HINT_NONE,
					      "its test may be folded with the one beside it");
	}
	return 0;
}

static int add_ways_out(const struct placer *p)
{
	const struct guard *guard = p->guard;
	const struct pp_blocks *blocks = guard->runs.blocks;
	/* For each block, the marker that began the guard; an index past it, so that 0 is none. */
	PP_AUTO_FREE uint32_t *begun = calloc(blocks->count, sizeof(*begun));

	if (!begun)
		return pp_fail_no_memory(p->locator->err);
	for (uint32_t index = 1; index < blocks->count; index++) {
		const struct pp_block *block = &blocks->items[index];
		uint8_t state = state_before(guard, index);

		PP_EACH(source, &block->predecessors)
			if (guard->states[*source] & IN_GUARD)
				begun[index] = begun[index] ?: begun[*source];
		for (uint32_t i = block->first_piece; i < block->end_piece; i++) {
			uint8_t before = state;

			state = state_after(guard, i, state);
			if (state != IN_GUARD || before == IN_GUARD)
				continue;
			begun[index] = i + 1;
			if (fate_from(guard, index, i) != (GOES_ON | LEAVES))
				return refuse(p, blocks->pieces.items[i].address, PP_HINT_NONE,
					      "no branch tells its runs from the others");
		}
		if (may_bypass(guard, index))
			return refuse(p, block->last->address, PP_HINT_NONE,
				      "the compiler may have led it past its test");
		if (begun[index] && add_way_out(p, &blocks->pieces.items[begun[index] - 1], index))
			return -1;
	}
	return 0;
}

int pp_add_exit_sites(struct pp_locator *locator, const struct pp_searched *searched,
		      const struct pp_body *body, const struct pp_exit_line *line)
{
	PP_CLEANUP(guard_fini) struct guard guard = { .line = line->guard };
	const struct pp_body_instance *function = NULL;
	size_t first = locator->sites.count;

	PP_EACH(copy, &body->copies)
		if (line->declared_line && copy->declared.line == line->declared_line &&
		    pp_same_file(copy->declared.file, line->row.file))
			function = function ?: copy;
	PP_EACH(row, &body->rows)
		if (!line->declared_line && row->line == line->guard &&
		    pp_same_file(row->file, line->row.file))
			function = function ?: pp_body_function_of(body, row);
	if (!function || !body->has_markers)
		return 0;
	if (pp_runs_init(searched->function, function, &line->row, &guard.runs, locator->err) ||
	    follow_guard(&guard))
		return -1;

	const struct placer placer = { locator, &guard, line };

	if (!check_guard_is_alone(&placer, &guard) && !add_ways_out(&placer))
		return 0;
	/* Some of the ways would pass for all of them. */
	locator->sites.count = first;
	return pp_locator_leave_out(locator, function->entry ?: body->copies.items->entry);
}
