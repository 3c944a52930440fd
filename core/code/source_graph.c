#include "code/source_graph.h"

#include <ctype.h>

#include "dwarf/query.h"

enum {
	MAX_NESTING = 256
};

struct edge {
	uint32_t from, to;
};

/* A label, or a goto to one. */
struct name {
	const struct pp_token *token;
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

	statement->line = statement->line ?: token->line;
	statement->last_line = token->line;
	statement->has_conditional |= pp_token_is(token, "?");
	statement->has_choice |=
		pp_token_is(token, "&&") || pp_token_is(token, "||") || pp_token_is(token, "?");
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
		if (depth <= 0 && strchr(stops, *from->text))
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
	return sees(parser, 0, end) ||
	       ((sees(parser, 0, "1") || sees(parser, 0, "true")) && sees(parser, 1, end));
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
	if (token < parser->end &&
	    pp_vec_push(names, ((struct name){ token, statement }), parser->err))
		parser->has_failed = true;
}

static void parse_label(struct parser *parser, struct targets targets)
{
	bool is_default = sees(parser, 0, "default"),
	     is_case = is_default || sees(parser, 0, "case");
	uint32_t label = go_to(parser, new_statement(parser, is_case ? PP_CASE : PP_LABEL));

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

	if (sees(parser, 0, "goto"))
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
		if (strchr("=(", *token->text) || pp_token_is(token, "++") ||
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
	else if (sees(parser, 0, "goto"))
		parse_jump(parser, PP_NO_STATEMENT);
	else if (sees(parser, 0, "else"))
		parser->is_lost = true;
	else if (sees_open_macro(parser))
		parse_open_macro(parser, targets);
	else
		parse_simple(parser);
}

static int compare_names(const void *left, const void *right)
{
	const struct pp_token *a = ((const struct name *)left)->token;
	const struct pp_token *b = ((const struct name *)right)->token;

	return PP_COMPARE(a->length, b->length) ?: memcmp(a->text, b->text, a->length);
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

int pp_read_source_graph(const struct pp_strings *lines, int first,
			 const struct pp_addresses *lines_with_code, struct pp_source_graph *out,
			 struct pp_error *err)
{
	PP_CLEANUP(parser_fini) struct parser parser = { out, .last = PP_CALLER, .err = err };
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

const struct pp_token *pp_token_from(const struct pp_source_graph *graph, int line, int column)
{
	const struct pp_token *tokens = graph->tokens.items;
	size_t at = PP_COUNT_LEADING(i, graph->tokens.count,
				     tokens[i].line < line ||
					     (tokens[i].line == line && tokens[i].column < column));

	return at < graph->tokens.count && tokens[at].line == line ? &tokens[at] : NULL;
}
