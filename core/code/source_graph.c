#include "code/source_graph.h"

#include <ctype.h>
#include <sys/param.h>

#include "dwarf/query.h"

enum {
	MAX_NESTING = 256
};

struct edge {
	uint32_t from, to;
};

/* A label, or a goto to one. */
struct name {
	struct pp_token token;
	uint32_t statement;
};

PP_VEC(names, struct name);

/* Where the jumps inside a statement go. */
struct targets {
	uint32_t on_break, on_continue, on_case;
	bool *has_default;
	int nesting;
};

struct parser {
	struct pp_source_graph *graph;
	struct pp_macros *macros;
	const struct pp_token *at, *end;
	uint32_t last; /* control goes on from there; PP_NO_STATEMENT after a jump */
	uint32_t loop;
	PP_VEC(edges, struct edge) edges;
	struct names labels, gotos;
	bool is_lost, has_failed; /* the second is for want of memory */
	struct pp_error *err;
};

static void parser_fini(struct parser *parser)
{
	pp_vec_fini(&parser->edges);
	pp_vec_fini(&parser->labels);
	pp_vec_fini(&parser->gotos);
}

static bool has_stopped(const struct parser *parser)
{
	return parser->is_lost || parser->has_failed || parser->at >= parser->end;
}

static bool sees(const struct parser *parser, size_t ahead, const char *text)
{
	return ahead < (size_t)(parser->end - parser->at) && pp_token_is(parser->at + ahead, text);
}

static bool is_word(const struct pp_token *token)
{
	return pp_is_word_char(*token->text) && !isdigit((unsigned char)*token->text);
}

static uint32_t new_statement(struct parser *parser, enum pp_statement_kind kind)
{
	struct pp_statements *statements = &parser->graph->statements;

	if (pp_vec_push(statements, ((struct pp_statement){ kind, .loop = parser->loop }),
			parser->err))
		parser->has_failed = true;
	return statements->count - 1;
}

static void add_edge(struct parser *parser, uint32_t from, uint32_t to)
{
	if (from != PP_NO_STATEMENT && to != PP_NO_STATEMENT &&
	    pp_vec_push(&parser->edges, ((struct edge){ from, to }), parser->err))
		parser->has_failed = true;
}

static uint32_t go_to(struct parser *parser, uint32_t statement)
{
	add_edge(parser, parser->last, statement);
	return parser->last = statement;
}

static void take_token(struct parser *parser, uint32_t owner)
{
	if (has_stopped(parser)) {
		parser->is_lost = true;
		return;
	}

	const struct pp_token *token = parser->at++;

	parser->graph->owners[token - parser->graph->tokens.items] = owner;
	if (owner == PP_NO_STATEMENT)
		return;

	struct pp_statement *statement = &parser->graph->statements.items[owner];

	statement->end_token = parser->at - parser->graph->tokens.items;
	if (!statement->line) {
		statement->first_token = statement->end_token - 1;
		statement->line = token->line;
	}
	statement->last_line = token->line;
}

static void expect(struct parser *parser, const char *text, uint32_t owner)
{
	parser->is_lost |= !sees(parser, 0, text);
	take_token(parser, owner);
}

/* The first of `stops` outside any brackets, or the end. */
static const struct pp_token *find(const struct parser *parser, const struct pp_token *from,
				   const char *stops)
{
	for (int depth = 0; from < parser->end; from++) {
		if (depth <= 0 && from->length == 1 && strchr(stops, *from->text))
			break;
		depth += !!strchr("([{", *from->text) - !!strchr(")]}", *from->text);
	}
	return from;
}

/* Takes the tokens up to one of `stops`, and that one. */
static void take_through(struct parser *parser, const char *stops, uint32_t owner)
{
	for (const struct pp_token *last = find(parser, parser->at, stops);
	     !parser->is_lost && parser->at <= last;)
		take_token(parser, owner);
}

/* Takes a keyword or a macro's name, and the parentheses after it. */
static void take_head(struct parser *parser, uint32_t owner)
{
	take_token(parser, owner);
	expect(parser, "(", owner);
	take_through(parser, ")", owner);
}

static void parse_statement(struct parser *parser, struct targets targets);

static void parse_block(struct parser *parser, struct targets targets, uint32_t brace_owner)
{
	take_token(parser, PP_NO_STATEMENT);
	while (!has_stopped(parser) && !sees(parser, 0, "}"))
		parse_statement(parser, targets);
	take_token(parser, brace_owner);
}

/* A chain of `else if` is taken in a loop, since it may be longer than any nesting. */
static void parse_if(struct parser *parser, struct targets targets)
{
	uint32_t after = new_statement(parser, PP_JOIN);
	bool has_else;

	do {
		uint32_t test = go_to(parser, new_statement(parser, PP_TEST));

		take_head(parser, test);
		parse_statement(parser, targets);
		go_to(parser, after);
		parser->last = test;
		has_else = sees(parser, 0, "else");
		if (has_else)
			take_token(parser, PP_NO_STATEMENT);
	} while (has_else && sees(parser, 0, "if") && !has_stopped(parser));
	if (has_else)
		parse_statement(parser, targets);
	go_to(parser, after);
}

static void parse_switch(struct parser *parser, struct targets targets)
{
	bool has_default = false;

	targets.on_case = go_to(parser, new_statement(parser, PP_TEST));
	targets.on_break = new_statement(parser, PP_JOIN);
	targets.has_default = &has_default;
	take_head(parser, targets.on_case);
	parser->last = PP_NO_STATEMENT;
	parse_statement(parser, targets);
	go_to(parser, targets.on_break);
	if (!has_default)
		add_edge(parser, targets.on_case, targets.on_break);
}

static bool is_always_true(const struct parser *parser, const char *end)
{
	static const char *const truths[] = { "1", "true", "True", "TRUE" };

	for (size_t i = 0; i < PP_COUNT(truths); i++)
		if (sees(parser, 0, truths[i]))
			return sees(parser, 1, end);
	return sees(parser, 0, end);
}

static void parse_loop_body(struct parser *parser, struct targets targets, uint32_t test,
			    uint32_t next, bool can_end)
{
	uint32_t outer = parser->loop;

	targets.on_continue = next;
	targets.on_break = new_statement(parser, PP_JOIN);
	parser->loop = go_to(parser, test);
	parse_statement(parser, targets);
	parser->loop = outer;
	go_to(parser, next);
	if (next != test)
		go_to(parser, test);
	add_edge(parser, can_end ? test : PP_NO_STATEMENT, targets.on_break);
	parser->last = targets.on_break;
}

static void parse_for_or_while(struct parser *parser, struct targets targets)
{
	bool is_for = sees(parser, 0, "for");
	uint32_t start = go_to(parser, new_statement(parser, PP_LOOP_PART));
	uint32_t test = new_statement(parser, PP_LOOP_PART);
	uint32_t next = is_for ? new_statement(parser, PP_LOOP_PART) : test;

	parser->graph->statements.items[start].loop_test = test;
	take_token(parser, start);
	expect(parser, "(", start);
	if (is_for)
		take_through(parser, ";", start);

	bool can_end = !is_always_true(parser, is_for ? ";" : ")");

	if (is_for)
		take_through(parser, ";", test);
	take_through(parser, ")", next);
	parse_loop_body(parser, targets, test, next, can_end);
}

static bool sees_range_for(const struct parser *parser)
{
	const struct pp_token *stop = sees(parser, 0, "for") && sees(parser, 1, "(")
					      ? find(parser, parser->at + 2, ";)")
					      : parser->end;

	return stop < parser->end && pp_token_is(stop, ")");
}

static void parse_range_for(struct parser *parser, struct targets targets)
{
	uint32_t head = new_statement(parser, PP_LOOP_PART);

	take_head(parser, head);
	parse_loop_body(parser, targets, head, head, true);
}

/* No edge leads to a handler, in the source or in the code. */
static void parse_try(struct parser *parser, struct targets targets)
{
	uint32_t after = new_statement(parser, PP_JOIN);

	take_token(parser, PP_NO_STATEMENT);
	parse_statement(parser, targets);
	while (!has_stopped(parser) && sees(parser, 0, "catch")) {
		go_to(parser, after);
		parser->last = new_statement(parser, PP_SIMPLE);
		take_head(parser, parser->last);
		parse_statement(parser, targets);
	}
	go_to(parser, after);
}

static void parse_do(struct parser *parser, struct targets targets)
{
	uint32_t top = go_to(parser, new_statement(parser, PP_JOIN));
	uint32_t test = new_statement(parser, PP_LOOP_PART), outer = parser->loop;

	targets.on_continue = parser->loop = test;
	targets.on_break = new_statement(parser, PP_JOIN);
	take_token(parser, PP_NO_STATEMENT);
	/* LLVM places the test's branch at the body's closing brace. */
	if (sees(parser, 0, "{"))
		parse_block(parser, targets, test);
	else
		parse_statement(parser, targets);
	go_to(parser, test);
	parser->loop = outer;
	parser->is_lost |= !sees(parser, 0, "while");
	if (!sees(parser, 2, "0") || !sees(parser, 3, ")"))
		add_edge(parser, test, top);
	take_through(parser, ";", test);
	go_to(parser, targets.on_break);
}

static void add_name(struct parser *parser, struct names *names, const struct pp_token *token,
		     uint32_t statement)
{
	if (pp_vec_push(names, ((struct name){ *token, statement }), parser->err))
		parser->has_failed = true;
}

static void parse_label(struct parser *parser, struct targets targets)
{
	bool is_default = sees(parser, 0, "default"),
	     is_case = is_default || sees(parser, 0, "case");
	/* Labels with nothing between them are one place. */
	bool joins = is_case && parser->last != PP_NO_STATEMENT &&
		     parser->graph->statements.items[parser->last].kind == PP_CASE;
	uint32_t label = joins ? parser->last
			       : go_to(parser, new_statement(parser, is_case ? PP_CASE : PP_LABEL));

	if (is_default && targets.has_default)
		*targets.has_default = true;
	if (is_case)
		add_edge(parser, targets.on_case, label);
	else
		add_name(parser, &parser->labels, parser->at, label);
	take_through(parser, ":", label);
}

static void parse_jump(struct parser *parser, uint32_t target)
{
	uint32_t jump = go_to(parser, new_statement(parser, PP_JUMP));

	if (sees(parser, 0, "goto") && parser->at + 1 < parser->end)
		add_name(parser, &parser->gotos, parser->at + 1, jump);
	take_through(parser, ";", jump);
	add_edge(parser, jump, target);
	parser->last = PP_NO_STATEMENT;
}

/* What only declares has no run: "int a, *b;", and any static variable. */
static bool may_run(const struct parser *parser, const struct pp_token *last)
{
	if (sees(parser, 0, "static") || sees(parser, 0, "extern") || sees(parser, 0, "typedef"))
		return false;
	for (const struct pp_token *token = parser->at; token < last; token++)
		if (strchr("=(", token->text[token->length - 1]) || pp_token_is(token, "++") ||
		    pp_token_is(token, "--"))
			return true;
	return last == parser->at + 1;
}

static void parse_simple(struct parser *parser)
{
	const struct pp_token *last = find(parser, parser->at, ";}");
	uint32_t simple = PP_NO_STATEMENT;

	if (may_run(parser, last)) {
		simple = go_to(parser, new_statement(parser, PP_SIMPLE));
		parser->graph->statements.items[simple].may_jump =
			is_word(parser->at) && (sees(parser, 1, "(") || sees(parser, 1, ";"));
	}
	while (!has_stopped(parser) && parser->at < last)
		take_token(parser, simple);
	/* A macro may hold the semicolon. */
	if (!sees(parser, 0, "}"))
		take_token(parser, simple);
}

/* Such as "list_for_each(item, list) {", where no operator or semicolon follows the call. */
static bool sees_open_macro(const struct parser *parser)
{
	if (!is_word(parser->at) || !sees(parser, 1, "("))
		return false;

	const struct pp_token *next = find(parser, parser->at + 2, ")");

	return parser->end - next > 1 && (pp_token_is(next + 1, "{") || is_word(next + 1));
}

/* It is taken for a loop over what follows, unless that is a word that is not indented. */
static void parse_open_macro(struct parser *parser, struct targets targets)
{
	const struct pp_token *next = find(parser, parser->at + 2, ")") + 1;
	bool is_loop = !is_word(next) || next->column > parser->at->column;
	uint32_t macro = new_statement(parser, is_loop ? PP_LOOP_PART : PP_SIMPLE);

	parser->graph->statements.items[macro].may_jump = true;
	take_head(parser, macro);
	if (is_loop)
		parse_loop_body(parser, targets, macro, macro, true);
	else
		go_to(parser, macro);
}

/* False, with nothing taken, unless the statement is just a macro that is known to steer control.
 */
static bool parse_known_macro(struct parser *parser, struct targets targets)
{
	struct pp_macro_flow flow = { 0 };
	const struct pp_token *last =
		sees(parser, 1, "(") ? find(parser, parser->at + 2, ")") : parser->at;
	bool has_semicolon = sees(parser, last + 1 - parser->at, ";");

	parser->has_failed |= pp_macro_flow(parser->macros, parser->at, &flow, parser->err) < 0;
	if (has_semicolon ? !flow.traits && !flow.label.text : !(flow.traits & PP_MACRO_IS_CLOSED))
		return false;

	uint32_t macro = go_to(parser, new_statement(parser, PP_SIMPLE));
	struct pp_statement *statement = &parser->graph->statements.items[macro];

	statement->may_jump = flow.traits & PP_MACRO_ROAMS;
	statement->hides_entries = flow.traits & (PP_MACRO_LOOPS | PP_MACRO_HAS_CASE);
	while (!parser->is_lost && parser->at <= last + has_semicolon)
		take_token(parser, macro);
	if (flow.traits & PP_MACRO_HAS_CASE)
		add_edge(parser, targets.on_case, macro);
	if (flow.traits & PP_MACRO_RETURNS)
		add_edge(parser, macro, PP_CALLER);
	if (flow.traits & PP_MACRO_BREAKS)
		add_edge(parser, macro, targets.on_break);
	if (flow.traits & PP_MACRO_CONTINUES)
		add_edge(parser, macro, targets.on_continue);
	if (flow.label.text)
		add_name(parser, &parser->gotos, &flow.label, macro);
	if (flow.traits & PP_MACRO_DIVERTS)
		parser->last = PP_NO_STATEMENT;
	return true;
}

static void parse_other(struct parser *parser, struct targets targets)
{
	if (parse_known_macro(parser, targets))
		return;
	if (sees_open_macro(parser))
		parse_open_macro(parser, targets);
	else
		parse_simple(parser);
}

static void parse_statement(struct parser *parser, struct targets targets)
{
	parser->is_lost |= ++targets.nesting > MAX_NESTING;
	while (!has_stopped(parser) &&
	       (sees(parser, 0, "case") || (is_word(parser->at) && sees(parser, 1, ":"))))
		parse_label(parser, targets);
	if (has_stopped(parser) || sees(parser, 0, "}"))
		return;
	if (sees(parser, 0, "{"))
		parse_block(parser, targets, PP_NO_STATEMENT);
	else if (sees(parser, 0, "if"))
		parse_if(parser, targets);
	else if (sees(parser, 0, "switch"))
		parse_switch(parser, targets);
	else if (sees_range_for(parser))
		parse_range_for(parser, targets);
	else if (sees(parser, 0, "try") && sees(parser, 1, "{"))
		parse_try(parser, targets);
	else if (sees(parser, 0, "for") || sees(parser, 0, "while"))
		parse_for_or_while(parser, targets);
	else if (sees(parser, 0, "do"))
		parse_do(parser, targets);
	else if (sees(parser, 0, "return"))
		parse_jump(parser, PP_CALLER);
	else if (sees(parser, 0, "break"))
		parse_jump(parser, targets.on_break);
	else if (sees(parser, 0, "continue"))
		parse_jump(parser, targets.on_continue);
	else if (sees(parser, 0, "goto") || sees(parser, 0, "throw"))
		parse_jump(parser, PP_NO_STATEMENT);
	else if (sees(parser, 0, "else"))
		parser->is_lost = true;
	else
		parse_other(parser, targets);
}

static int compare_names(const void *left, const void *right)
{
	return pp_compare_tokens(&((const struct name *)left)->token,
				 &((const struct name *)right)->token);
}

static void link_gotos(struct parser *parser)
{
	const struct names *labels = &parser->labels;

	pp_vec_sort(&parser->labels, compare_names);
	PP_EACH(jump, &parser->gotos) {
		size_t at = PP_COUNT_LEADING(i, labels->count,
					     compare_names(&labels->items[i], jump) < 0);

		if (at < labels->count && !compare_names(&labels->items[at], jump))
			add_edge(parser, jump->statement, labels->items[at].statement);
		else
			parser->graph->statements.items[jump->statement].may_jump = true;
	}
}

static int lay_out(const struct parser *parser)
{
	struct pp_source_graph *graph = parser->graph;
	struct pp_statement *statements = graph->statements.items;
	uint32_t *space = graph->edges = calloc(2 * parser->edges.count + 1, sizeof(*space));

	if (!space)
		return pp_fail_no_memory(parser->err);
	PP_EACH(edge, &parser->edges) {
		statements[edge->from].successors.count++;
		statements[edge->to].predecessors.count++;
	}
	PP_EACH(statement, &graph->statements)
		space = pp_edges_reserve(&statement->predecessors,
					 pp_edges_reserve(&statement->successors, space));
	PP_EACH(edge, &parser->edges) {
		pp_edges_append(graph->edges, &statements[edge->from].successors, edge->to);
		pp_edges_append(graph->edges, &statements[edge->to].predecessors, edge->from);
	}
	return 0;
}

int pp_read_source_graph(const struct pp_strings *lines, struct pp_macros *macros, int first,
			 const struct pp_addresses *lines_with_code, struct pp_source_graph *out,
			 struct pp_error *err)
{
	PP_CLEANUP(parser_fini)
	struct parser parser = { out, macros, .last = PP_CALLER, .err = err };
	struct targets none = { PP_NO_STATEMENT, PP_NO_STATEMENT, PP_NO_STATEMENT, NULL, 0 };

	if (pp_read_tokens(lines, first, lines_with_code, &out->tokens, err))
		return -1;
	if (!out->tokens.count)
		return 0;
	out->owners = calloc(out->tokens.count, sizeof(*out->owners));
	if (!out->owners)
		return pp_fail_no_memory(err);
	parser.at = out->tokens.items;
	parser.end = parser.at + out->tokens.count;
	new_statement(&parser, PP_JOIN);
	go_to(&parser, new_statement(&parser, PP_JOIN));

	uint32_t closing = new_statement(&parser, PP_CLOSING_BRACE);

	if (parser.has_failed)
		return -1;
	while (!has_stopped(&parser) && !sees(&parser, 0, "{"))
		take_token(&parser, PP_NO_STATEMENT);
	parse_block(&parser, none, closing);
	go_to(&parser, closing);
	go_to(&parser, PP_CALLER);
	link_gotos(&parser);
	if (parser.has_failed)
		return -1;
	if (!parser.is_lost && parser.at == parser.end)
		return lay_out(&parser);
	out->statements.count = 0;
	return 0;
}

void pp_source_graph_fini(struct pp_source_graph *graph)
{
	pp_vec_fini(&graph->statements);
	pp_vec_fini(&graph->tokens);
	free(graph->owners);
	free(graph->edges);
	*graph = (struct pp_source_graph){ 0 };
}

static bool is_choice(const struct pp_token *token)
{
	return pp_token_is(token, "&&") || pp_token_is(token, "||") || pp_token_is(token, "?");
}

bool pp_has_choice(const struct pp_source_graph *graph, uint32_t statement)
{
	const struct pp_statement *own = &graph->statements.items[statement];

	for (uint32_t i = own->first_token; i < own->end_token; i++)
		if (is_choice(&graph->tokens.items[i]))
			return true;
	return false;
}

bool pp_may_be_skipped(const struct pp_source_graph *graph, const struct pp_token *token)
{
	const struct pp_token *first =
		graph->tokens.items +
		graph->statements.items[pp_owner_of(graph, token)].first_token;
	int depth = 0, outermost = 0; /* brackets between there and the token hide what they hold */
	bool is_parted = false;	      /* by a comma, at the outermost depth */

	for (const struct pp_token *at = token; at > first; at--) {
		if (at < token)
			depth += !!strchr(")]}", *at->text) - !!strchr("([{", *at->text);
		is_parted = depth >= outermost &&
			    (is_parted || (depth == outermost && *at->text == ','));
		outermost = MIN(outermost, depth);
		if (depth == outermost && !is_parted && is_choice(at))
			return true;
	}
	return false;
}

static bool opens_case(const struct pp_source_graph *graph, const struct pp_statement *statement)
{
	return statement->predecessors.count == 1 &&
	       graph->statements.items[statement->predecessors.items[0]].kind == PP_CASE;
}

bool pp_are_twins(const struct pp_source_graph *graph, uint32_t a, uint32_t b)
{
	const struct pp_statement *one = &graph->statements.items[a];
	const struct pp_statement *other = &graph->statements.items[b];
	const struct pp_token *left = graph->tokens.items + one->first_token;
	const struct pp_token *right = graph->tokens.items + other->first_token;
	uint32_t count = one->end_token - one->first_token;

	if (!count || one->kind != other->kind || count != other->end_token - other->first_token)
		return false;

	bool are_cases = opens_case(graph, one) && opens_case(graph, other);

	for (uint32_t i = 0; i < count; i++)
		if (pp_compare_tokens(left + i, right + i) &&
		    !(are_cases && is_word(left + i) && is_word(right + i)) &&
		    !(i && i + 1 < count && pp_token_is(left + i + 1, ".")))
			return false;
	return true;
}

bool pp_only_assigns(const struct pp_source_graph *graph, uint32_t index)
{
	const struct pp_statement *statement = &graph->statements.items[index];
	const struct pp_token *tokens = graph->tokens.items;
	bool assigns = false;

	for (uint32_t i = statement->first_token + 1; i < statement->end_token; i++) {
		if (pp_token_is(tokens + i, "(") &&
		    (is_word(tokens + i - 1) || strchr(")]", *tokens[i - 1].text)))
			return false;
		assigns |= pp_token_is(tokens + i, "=") || pp_token_is(tokens + i, "++") ||
			   pp_token_is(tokens + i, "--");
	}
	return assigns && statement->kind == PP_SIMPLE;
}

const struct pp_token *pp_token_from(const struct pp_source_graph *graph, int line, int column)
{
	const struct pp_token *tokens = graph->tokens.items;
	size_t at = PP_COUNT_LEADING(i, graph->tokens.count,
				     tokens[i].line < line ||
					     (tokens[i].line == line && tokens[i].column < column));

	return at < graph->tokens.count && tokens[at].line == line ? &tokens[at] : NULL;
}
