/* Which assignments to a variable of a Go function may be the last before a line, by the source. */
#ifndef PP_CODE_GO_ASSIGNMENTS_H
#define PP_CODE_GO_ASSIGNMENTS_H

#include "code/source_tokens.h"

enum {
	PP_MAX_GO_ASSIGNMENTS = 64
};

/* The compiler keeps a string, a slice or a small struct as several variables. */
enum pp_go_part {
	PP_GO_SCALAR,
	PP_GO_NESTED,  /* a piece of a struct's member */
	PP_GO_ADDRESS, /* this and the rest are in a slice's order */
	PP_GO_LENGTH,
	PP_GO_CAPACITY,
};

struct pp_go_assignment {
	enum pp_go_value {
		PP_GO_ARGUMENT, /* a parameter's first */
		PP_GO_CONSTANT,
		PP_GO_COMPUTED, /* from its own value or others, so it is new */
		PP_GO_RESULT,	/* of a call or a conversion, which look alike */
		PP_GO_COPY,	/* any other, which may exist already */
	} value;
	int line, last_line;
	int horizon;   /* no line after this one runs before it */
	bool may_keep; /* it may give the value that the variable has already */
	const struct pp_token *target;
};

struct pp_go_variable {
	const char *name;
	int line; /* of its declaration */
	enum pp_go_kind {
		PP_GO_LOCAL,
		PP_GO_PARAMETER,
		PP_GO_NAMED_RESULT
	} kind;
	enum pp_go_part part;
	const char *member; /* of a struct, which holds the part; else NULL */
};

struct pp_go_assignments {
	struct pp_go_assignment items[PP_MAX_GO_ASSIGNMENTS];
	size_t count;
	uint64_t last; /* a bit for each that may be the last; 0 if the source does not tell */
};

/* `tokens` are from pp_read_go_tokens. */
int pp_find_go_assignments(const struct pp_tokens *tokens, const struct pp_go_variable *variable,
			   int line, struct pp_go_assignments *out, struct pp_error *err);

#endif
