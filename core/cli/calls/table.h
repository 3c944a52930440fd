/* The calls in a session's functions, in the order of a tree. */
#ifndef PP_CLI_CALLS_TABLE_H
#define PP_CLI_CALLS_TABLE_H

#include "base/arena.h"
#include "cli/calls/session.h"

struct pp_call_row {
	const struct pp_function_info *function;
	struct pp_instruction_info call;
	const char *caller, *target; /* for people; the target is "" if unknown */
	const char *spec;	     /* NULL if it takes no probe */
	enum pp_reason reason;
	const char *refusal;
};

PP_VEC(pp_call_rows, struct pp_call_row);

/* Start with `session` set and the rest zero. */
struct pp_call_table {
	struct pp_cli_session *session;
	struct pp_call_rows rows;
	bool *listed; /* by function */
	struct pp_arena arena;
};

/* Opens the session, and follows the calls to its depth. */
int pp_call_table_fill(struct pp_call_table *table, struct pp_error *err);
void pp_call_table_fini(struct pp_call_table *table);

int pp_call_table_print_dot(const struct pp_call_table *table, struct pp_error *err);

#endif
