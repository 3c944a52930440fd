#include "site/landmarks.h"

#include "dwarf/die.h"
#include "site/markers.h"

struct finder {
	const struct pp_source_function *source;
	struct pp_landmarks *out;
	/* For each instance in the body: the tie of its code, unless that has a row of its own. */
	struct pp_tie *of_copy;
};

static bool is_of_function(const struct finder *finder, const struct pp_body_instance *copy)
{
	return pp_is_instance_of(copy, finder->source);
}

/* A position that is not at a token shows that the file has changed since it was compiled. */
static uint32_t statement_at(const struct finder *finder, int line, int column)
{
	const struct pp_source_graph *graph = &finder->source->graph;
	const struct pp_token *token = pp_token_from(graph, line, column);

	if (line < graph->tokens.items->line ||
	    line > graph->tokens.items[graph->tokens.count - 1].line)
		return PP_NO_STATEMENT;
	finder->out->is_stale |= !token || (column && token->column != column);
	return pp_owner_of(graph, token);
}

int pp_call_column(const struct pp_body_instance *copy)
{
	Dwarf_Die die = copy->die;
	uint64_t column;

	return pp_die_number(&die, DW_AT_call_column, &column) ? (int)column : 0;
}

static void tie_copies(const struct finder *finder)
{
	const struct pp_body *body = finder->out->body;

	for (uint32_t i = 0; i < body->copies.count; i++) {
		const struct pp_body_instance *copy = &body->copies.items[i];
		struct pp_tie tie = i ? finder->of_copy[copy->outer] : (struct pp_tie){ PP_CALLER };

		if (is_of_function(finder, copy)) {
			finder->out->is_partial |=
				(tie.instance || copy->is_continuation) && !body->has_markers;
			tie = (struct pp_tie){ PP_NO_STATEMENT, .instance = i + 1 };
		} else if (i && is_of_function(finder, &body->copies.items[copy->outer]) &&
			   copy->call_line) {
			tie.statement = statement_at(finder, copy->call_line, pp_call_column(copy));
		}
		finder->of_copy[i] = tie;
	}
}

static uint32_t statement_of(const struct finder *finder, const struct pp_piece *piece)
{
	const struct pp_row *row = piece->row;
	uint32_t found = row->line && pp_same_file(row->file, finder->source->declared.file)
				 ? statement_at(finder, row->line, row->column)
				 : PP_NO_STATEMENT;

	if (found == PP_NO_STATEMENT || !piece->branches || piece->is_marker)
		return found;
	return finder->source->graph.statements.items[found].loop_test ?: found;
}

/* Such a branch stands for a test, but has the line of the function's end. */
static bool is_conditional_return(const struct finder *finder, const struct pp_piece *piece,
				  uint32_t statement)
{
	return piece->branches && piece->last->step.flow == PP_FLOW_RETURN &&
	       statement != PP_NO_STATEMENT &&
	       finder->source->graph.statements.items[statement].kind == PP_CLOSING_BRACE;
}

/* No call of the source is at a loop's keyword: this one computes what all the passes would. */
static bool replaces_loop(const struct finder *finder, const struct pp_piece *piece,
			  uint32_t statement)
{
	const struct pp_source_graph *graph = &finder->source->graph;

	if (!piece->calls || statement == PP_NO_STATEMENT ||
	    !graph->statements.items[statement].loop_test)
		return false;

	const struct pp_token *keyword =
		&graph->tokens.items[graph->statements.items[statement].first_token];

	return keyword->line == piece->row->line && keyword->column == piece->row->column;
}

static struct pp_tie tie_unmarked(const struct finder *finder, const struct pp_piece *piece)
{
	struct pp_tie tie = finder->of_copy[piece->copy];

	tie.is_own = tie.instance == piece->copy + 1;
	if (tie.is_own)
		tie.statement = statement_of(finder, piece);
	else if (!tie.instance && !piece->row->line)
		tie.statement = PP_NO_STATEMENT;
	if (is_conditional_return(finder, piece, tie.statement))
		tie.statement = PP_NO_STATEMENT;
	else if (tie.is_own && replaces_loop(finder, piece, tie.statement))
		tie.statement = finder->source->graph.statements.items[tie.statement].loop_test;
	tie.is_landmark = (piece->calls || piece->branches) && tie.statement != PP_NO_STATEMENT;
	return tie;
}

/* It falls into the code after its switch or loop, and the other ways in do not run it. */
static bool is_break_at_label(const struct finder *finder, const struct pp_piece *piece,
			      uint32_t statement)
{
	const struct pp_source_graph *graph = &finder->source->graph;
	const struct pp_flow_node *first = finder->out->blocks->items[piece->block].first;

	return !piece->last && piece->address == first->address && first->jumped_to &&
	       first->fallen_into && pp_opens_with(graph, statement, "break");
}

/* Only the blocks know where a jump table leads. */
static bool may_precede_case(const struct finder *finder, const struct pp_piece *piece)
{
	const struct pp_block *block = &finder->out->blocks->items[piece->block];

	return piece->address == block->first->address && block->predecessors.count > 1 &&
	       block->first->fallen_into && !block->first->jumped_to &&
	       pp_may_precede(finder->out->body, piece->row, block->first);
}

/* A marker tells only its function, and not which instance of it. */
static struct pp_tie tie_marked(const struct finder *finder, const struct pp_piece *piece,
				const struct pp_body_instance *function)
{
	const struct pp_body *body = finder->out->body;
	struct pp_tie tie = { PP_NO_STATEMENT, .instance = 1 };

	tie.is_own = is_of_function(finder, &body->copies.items[piece->copy]);
	if (tie.is_own)
		tie.statement = statement_of(finder, piece);
	else if (!pp_body_is_within(body, piece->row, function))
		tie = (struct pp_tie){ PP_CALLER };
	else
		tie.inlining = finder->of_copy[piece->copy].statement;
	tie.is_landmark = piece->is_marker && tie.statement != PP_NO_STATEMENT &&
			  !pp_may_precede_label(body, piece->row) &&
			  !may_precede_case(finder, piece) &&
			  !is_break_at_label(finder, piece, tie.statement);
	return tie;
}

static bool is_split_off(struct pp_function *function)
{
	struct pp_symbol symbol;
	struct pp_error ignored;

	return !pp_image_symbol_at(function->image, function->entry, &symbol, &ignored) &&
	       symbol.role == PP_ROLE_PART;
}

/* A store is the landmark of an inlined instance that has no other, and lies in one block. */
static int mark_bare_instances(struct pp_landmarks *out, struct pp_error *err)
{
	struct instance {
		uint32_t block;
		bool is_unfit;
		struct pp_tie *store;
	};
	PP_AUTO_FREE struct instance *instances =
		calloc(out->body->copies.count + 1, sizeof(*instances));

	if (!instances)
		return pp_fail_no_memory(err);
	PP_EACH(piece, &out->blocks->pieces) {
		struct pp_tie *tie = &out->ties[piece - out->blocks->pieces.items];
		struct instance *instance = &instances[tie->instance];

		instance->block = instance->block ?: piece->block;
		instance->is_unfit |= tie->is_landmark || piece->block != instance->block;
		if ((piece->traits & PP_TRAIT_STORE) && tie->statement != PP_NO_STATEMENT)
			instance->store = tie;
	}
	for (size_t i = 2; i <= out->body->copies.count; i++)
		if (instances[i].store && !instances[i].is_unfit) {
			instances[i].store->is_landmark = true;
			out->presence[instances[i].store->statement] |= PP_HAS_LANDMARK;
		}
	return 0;
}

int pp_find_landmarks(struct pp_function *function, const struct pp_source_function *source,
		      struct pp_landmarks *out, struct pp_error *err)
{
	if (pp_function_body(function, &out->body, err) ||
	    pp_function_blocks(function, &out->blocks, err))
		return -1;

	const struct pp_body *body = out->body;
	PP_AUTO_FREE struct pp_tie *of_copy = calloc(body->copies.count, sizeof(*of_copy));
	struct finder finder = { source, out, of_copy };
	const struct pp_body_instance *first = NULL;

	out->ties = calloc(out->blocks->pieces.count + 1, sizeof(*out->ties));
	out->presence = calloc(source->graph.statements.count, sizeof(*out->presence));
	if (!of_copy || !out->ties || !out->presence)
		return pp_fail_no_memory(err);
	PP_EACH(copy, &body->copies)
		if (!first && is_of_function(&finder, copy))
			first = copy;
	out->is_inlined = first != body->copies.items;
	out->is_stale = !first;
	out->is_split_off = !out->is_inlined && is_split_off(function);
	out->graph = &source->graph;
	out->first = first;
	if (!first)
		return 0;
	tie_copies(&finder);
	PP_EACH(piece, &out->blocks->pieces) {
		struct pp_tie *tie = &out->ties[piece - out->blocks->pieces.items];

		*tie = body->has_markers ? tie_marked(&finder, piece, first)
					 : tie_unmarked(&finder, piece);
	}
	if (body->has_markers)
		pp_drop_displaced_markers(out);
	PP_EACH(piece, &out->blocks->pieces) {
		const struct pp_tie *tie = &out->ties[piece - out->blocks->pieces.items];

		if (tie->statement != PP_NO_STATEMENT)
			out->presence[tie->statement] |=
				(piece->last ? PP_HAS_CODE : 0) |
				(tie->is_landmark ? PP_HAS_LANDMARK : 0) |
				(piece->calls ? PP_HAS_CALL : 0) |
				(piece->traits & PP_TRAIT_STORE ? PP_HAS_STORE : 0) |
				(piece->branches ? PP_HAS_BRANCH : 0);
	}
	return body->has_markers ? 0 : mark_bare_instances(out, err);
}

void pp_landmarks_fini(struct pp_landmarks *landmarks)
{
	free(landmarks->ties);
	free(landmarks->presence);
}

bool pp_is_entry_block(const struct pp_landmarks *landmarks, uint32_t index)
{
	const struct pp_block *block = &landmarks->blocks->items[index];
	uint64_t entry = landmarks->body->copies.items->entry;

	return block->first->address == entry ||
	       (block->last->step.flow == PP_FLOW_NEXT &&
		block->last->address + block->last->step.length == entry);
}

uint32_t pp_first_landmark(const struct pp_landmarks *landmarks, const struct pp_block *block,
			   uint32_t statement)
{
	uint32_t i = block->first_piece;

	while (i < block->end_piece &&
	       !(landmarks->ties[i].is_landmark && landmarks->ties[i].statement == statement))
		i++;
	return i;
}
