/* Follows every path through a function, from one statement to the next. */
#ifndef PP_QUIRKS_PATHS_H
#define PP_QUIRKS_PATHS_H

#include "code/body.h"

enum pp_verdict {
	PP_GO_ON,
	PP_MISSED, /* the path ends here */
	PP_FOUND,  /* the path ends here, at what was looked for */
};

struct pp_path_search {
	const struct pp_body *body;
	/* Optional. Sees each is_stmt row. It may set `flag`, which the rest of that path keeps. */
	enum pp_verdict (*at_statement)(const void *context, const struct pp_row *row, bool *flag);
	/* Optional. Sees each instruction, after its rows. */
	enum pp_verdict (*at_instruction)(const void *context, const struct pp_flow_node *node);
	const void *context;
	bool some_found; /* the result */
};

/* Starts at `address`, with the rows there that come after `after`, or with all if it is NULL. */
int pp_search_paths(struct pp_path_search *search, uint64_t address, const struct pp_row *after,
		    struct pp_error *err);
/* 1 if any path leads there within `start` to `end`, 0 if none, -1 on failure. */
int pp_has_path(const struct pp_body *body, uint64_t from, uint64_t to, uint64_t start,
		uint64_t end, struct pp_error *err);

#endif
