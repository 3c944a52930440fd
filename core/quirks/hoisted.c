/*
 * GCC's scheduler may lift a statement's is_stmt row above the branch of an earlier `if`, and leave
 * a copy after that `if`'s block. A probe on both fires twice whenever the block runs:
 *
 *	10  if (c)		is_stmt 10; is_stmt 12; branch of line 10, to 1f
 *	11	skipped();	is_stmt 11; call; is_stmt 12
 *	12  next();	     1:	call
 *
 * The evidence is a path that the source does not allow. It goes from the row, through a branch of
 * an earlier statement, to a statement that lies between the two in the source, and on to the row's
 * position again, while nothing starts that earlier statement anew as a loop would.
 *
 * The first statement of a loop's body may likewise overtake the branch that leaves the loop, with
 * no copy. The evidence is then a line whose code follows on one side, and never on the other.
 */
#include "dwarf/die.h"
#include "quirks/paths.h"
#include "quirks/quirks.h"

struct suspect {
	const struct pp_body *body;
	const struct pp_row *statement;
	const struct pp_flow_node *branch;
	/* The source function whose statements are out of order, and their lines. */
	const struct pp_body_instance *function;
	int branch_line;
	int first_line, last_line; /* of the statements that have overtaken the branch */
	bool starts_in_block;	   /* the branch's own statement starts in its block */
};

/* The branch that ends the row's block, unless a call of the row's own line comes first. */
static const struct pp_flow_node *branch_after(const struct pp_body *body, const struct pp_row *row)
{
	const struct pp_flow_node *node = pp_flow_at(&body->graph, row->address);
	uint64_t end = pp_flow_block_end(&body->graph, row->address);

	for (; node && node->address + node->step.length < end; node++)
		if (node->step.flow == PP_FLOW_CALL &&
		    pp_same_line(pp_body_row_of(body, node->address), row))
			return NULL;
	return node && node->step.flow == PP_FLOW_JUMP && node->step.conditional ? node : NULL;
}

static bool is_own(const struct suspect *suspect, const struct pp_row *row)
{
	return pp_same_die(&pp_body_function_of(suspect->body, row)->origin,
			   &suspect->function->origin);
}

/* Whether the statement, or the call that inlines it, has overtaken the branch in its block. */
static bool find_overtakers(struct suspect *suspect)
{
	const struct pp_body *body = suspect->body;
	const struct pp_flow_node *first = suspect->branch;
	bool has_overtaken = false;

	while (first->fallen_into && !first->jumped_to && pp_is_straight(first - 1))
		first--;
	suspect->last_line = 0;
	suspect->starts_in_block = false;
	for (const struct pp_row *row = pp_body_row_from(body, suspect->branch->address + 1);
	     row-- > body->rows.items && row->address >= first->address;) {
		if (!row->is_statement || !is_own(suspect, row))
			continue;
		if (row->line <= suspect->branch_line) {
			suspect->starts_in_block = row->line == suspect->branch_line;
			break;
		}
		if (!suspect->last_line || row->line < suspect->first_line)
			suspect->first_line = row->line;
		if (row->line > suspect->last_line)
			suspect->last_line = row->line;
		has_overtaken |= row <= suspect->statement;
	}
	return has_overtaken;
}

static enum pp_verdict look_for_copy(const void *context, const struct pp_row *row,
				     bool *has_run_skipped)
{
	const struct suspect *suspect = context;

	if (pp_same_position(row, suspect->statement))
		return *has_run_skipped && row != suspect->statement ? PP_FOUND : PP_MISSED;
	if (!is_own(suspect, row))
		return pp_body_is_within(suspect->body, row, suspect->function) ? PP_GO_ON
										: PP_MISSED;
	*has_run_skipped |= row->line < suspect->first_line;
	return row->line > suspect->branch_line && row->line <= suspect->last_line ? PP_GO_ON
										   : PP_MISSED;
}

static bool is_last_statement(const struct suspect *suspect)
{
	for (const struct pp_row *row = suspect->statement + 1;
	     row < pp_body_rows_end(suspect->body) && row->address <= suspect->branch->address;
	     row++)
		if (row->is_statement)
			return false;
	return true;
}

/* The first code of the statement's line on that side, unless another statement comes first. */
static const struct pp_row *resumption(const struct suspect *suspect, uint64_t side)
{
	const struct pp_body *body = suspect->body;
	uint64_t end = pp_flow_block_end(&body->graph, side);

	if (!is_last_statement(suspect))
		return NULL;
	for (const struct pp_row *row = pp_body_row_from(body, side);
	     row < pp_body_rows_end(body) && row->address < end && !row->is_statement; row++)
		if (pp_same_line(row, suspect->statement))
			return row;
	return NULL;
}

static enum pp_verdict stop_at_copy(const void *context, const struct pp_row *row, bool *flag)
{
	const struct suspect *suspect = context;

	(void)flag;
	return pp_same_position(row, suspect->statement) ? PP_MISSED : PP_GO_ON;
}

static enum pp_verdict look_for_code(const void *context, const struct pp_flow_node *node)
{
	const struct suspect *suspect = context;
	const struct pp_row *row = pp_body_row_of(suspect->body, node->address);

	return row && pp_same_line(row, suspect->statement) ? PP_FOUND : PP_GO_ON;
}

/* 1 if the line goes on at `side`, and has no code on `other` until it starts again. */
static int runs_on_one_side(const struct suspect *suspect, uint64_t side, uint64_t other,
			    struct pp_error *err)
{
	struct pp_path_search search = { suspect->body, stop_at_copy, look_for_code,
					 .context = suspect };

	if (!suspect->starts_in_block || !resumption(suspect, side))
		return 0;
	return pp_search_paths(&search, other, NULL, err) ? -1 : !search.some_found;
}

static int check_sides(struct suspect *suspect, const struct pp_row **resumed, struct pp_error *err)
{
	const struct pp_flow_node *branch = suspect->branch;
	struct pp_path_search search = { suspect->body, look_for_copy, .context = suspect };
	uint64_t sides[] = { branch->address + branch->step.length, branch->step.target };

	if (!find_overtakers(suspect))
		return 0;
	for (size_t i = 0; i < PP_COUNT(sides); i++) {
		if (pp_search_paths(&search, sides[i], NULL, err))
			return -1;
		if (search.some_found) {
			*resumed = resumption(suspect, sides[!i]);
			return 1;
		}
	}
	for (size_t i = 0; i < PP_COUNT(sides); i++) {
		int found = runs_on_one_side(suspect, sides[i], sides[!i], err);

		if (found) {
			*resumed = resumption(suspect, sides[i]);
			return found;
		}
	}
	return 0;
}

int pp_statement_is_hoisted(struct pp_quirks *quirks, const struct pp_body *body,
			    const struct pp_row *statement, const struct pp_row **resumed,
			    struct pp_error *err)
{
	struct suspect suspect = { body, statement, .branch = branch_after(body, statement) };

	if (!suspect.branch || !pp_quirk_is_on(quirks, PP_GCC_HOISTED_STATEMENT))
		return 0;

	/* The statement is at or below the branch, so there is a row. */
	const struct pp_row *condition = pp_body_row_of(body, suspect.branch->address);
	struct pp_body_instance *inlined = pp_body_innermost(body, suspect.branch->address);
	uint64_t line;

	suspect.function = pp_body_function_of(body, condition);
	suspect.branch_line = condition->line;

	int found = check_sides(&suspect, resumed, err);

	/* A condition that is inlined counts for the line that calls it, too. */
	while (!found && inlined != body->copies.items &&
	       pp_die_number(&inlined->die, DW_AT_call_line, &line)) {
		suspect.function = inlined = &body->copies.items[inlined->outer];
		suspect.branch_line = (int)line;
		found = check_sides(&suspect, resumed, err);
	}
	if (found > 0)
		pp_quirk_apply(quirks, PP_GCC_HOISTED_STATEMENT);
	return found;
}

bool pp_statement_runs_into(const struct pp_body *body, const struct pp_row *statement,
			    const struct pp_row *resumed)
{
	const struct pp_flow_node *node = pp_flow_at(&body->graph, statement->address);
	const struct pp_row *row = statement + 1;

	/* A branch-free path that is longer than the function is an endless loop. */
	for (size_t steps = 0; node && steps < body->graph.count; steps++) {
		if (node->address == resumed->address)
			return true;
		for (; row < pp_body_rows_end(body) && row->address == node->address; row++)
			if (row->is_statement)
				return false;
		if (!pp_is_straight(node) &&
		    (node->step.flow != PP_FLOW_JUMP || node->step.conditional))
			return false;

		uint64_t next = pp_is_straight(node) ? node->address + node->step.length
						     : node->step.target;

		node = pp_flow_at(&body->graph, next);
		row = pp_body_row_from(body, next);
	}
	return false;
}
