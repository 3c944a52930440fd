/* How control flows through the statements of one C or C++ function, by its source. */
#ifndef PP_CODE_SOURCE_GRAPH_H
#define PP_CODE_SOURCE_GRAPH_H

#include "code/blocks.h"
#include "code/source_macros.h"

/* The statement that stands for the caller: it leads to the first, and returns lead to it. */
#define PP_CALLER 0
/* The statement that every call passes first. It has no text. */
#define PP_ENTRY 1
#define PP_NO_STATEMENT UINT32_MAX

/* A simple statement, or a part of another, such as an `if`'s test or a `for`'s step. */
struct pp_statement {
	enum pp_statement_kind {
		PP_JOIN, /* has no text */
		PP_SIMPLE,
		PP_JUMP,
		PP_TEST,
		PP_LOOP_PART,
		PP_CLOSING_BRACE, /* of the function */
		PP_CASE,	  /* this and the next are labels */
		PP_LABEL,
	} kind;
	int line, last_line;
	bool may_jump;	    /* it may be a macro with a return or the like in it */
	bool hides_entries; /* it is a macro with a loop or a case label in it */
	uint32_t first_token, end_token;
	uint32_t loop;	    /* the test of the innermost loop that repeats it, or 0 */
	uint32_t loop_test; /* for a loop's keyword, where LLVM places that test's branch; else 0 */
	struct pp_edges successors, predecessors;
};

struct pp_source_graph {
	PP_VEC(pp_statements, struct pp_statement) statements;
	struct pp_tokens tokens;
	uint32_t *owners; /* each token's statement */
	uint32_t *edges;
};

/*
 * `out` must be zeroed, and needs pp_source_graph_fini also after a failure. It has no statements
 * if the text from that line on is not a function that can be read without expanding macros.
 */
int pp_read_source_graph(const struct pp_strings *lines, struct pp_macros *macros, int first,
			 const struct pp_addresses *lines_with_code, struct pp_source_graph *out,
			 struct pp_error *err);
void pp_source_graph_fini(struct pp_source_graph *graph);

/* Whether its text has an &&, || or ?:. */
bool pp_has_choice(const struct pp_source_graph *graph, uint32_t statement);
/* Whether one of the token's statement may skip it. An operator goes with what follows. */
bool pp_may_be_skipped(const struct pp_source_graph *graph, const struct pp_token *token);
/*
 * Whether they may have compiled to the same code: they differ at most in the names of members, or
 * in any names if each opens a case.
 */
bool pp_are_twins(const struct pp_source_graph *graph, uint32_t a, uint32_t b);

/* Whether it is an assignment that calls nothing, as far as its text shows. */
bool pp_only_assigns(const struct pp_source_graph *graph, uint32_t statement);

/* The first token at or after that position, or NULL if there is none on the line. */
const struct pp_token *pp_token_from(const struct pp_source_graph *graph, int line, int column);

static inline bool pp_is_loop_test(const struct pp_statement *statement)
{
	return statement->kind == PP_LOOP_PART && statement->successors.count > 1;
}

static inline bool pp_opens_with(const struct pp_source_graph *graph, uint32_t statement,
				 const char *word)
{
	return pp_token_is(&graph->tokens.items[graph->statements.items[statement].first_token],
			   word);
}

static inline uint32_t pp_owner_of(const struct pp_source_graph *graph,
				   const struct pp_token *token)
{
	return token ? graph->owners[token - graph->tokens.items] : PP_NO_STATEMENT;
}

#endif
