/*
 * Ties a body's code to the statements of one source function. A *landmark* is code that compilers
 * keep in source order: GCC's marker, or else a call or a branch.
 */
#ifndef PP_SITE_LANDMARKS_H
#define PP_SITE_LANDMARKS_H

#include "site/source_function.h"

struct pp_tie {
	uint32_t statement; /* PP_CALLER outside the function; PP_NO_STATEMENT if it has no line */
	uint32_t
		instance; /* its index in the body plus one; 0 outside. With markers, all are one */
	/* With markers, for the code of a function that it inlines: the statement of that call. */
	uint32_t inlining;
	bool is_own; /* and not of a function that the statement inlines */
	bool is_landmark;
};

/* What a statement has in the body; a bit for each. */
enum pp_presence {
	PP_HAS_CODE = 1,
	PP_HAS_LANDMARK = 2,
	PP_HAS_CALL = 4,
	PP_HAS_BRANCH = 8,
	PP_HAS_LIFTED_MARKER = 16, /* which is no landmark */
	PP_HAS_STORE = 32,
	PP_IS_NAMED_LIKE_CALL = 64, /* see pp_mark_named_like_calls */
};

struct pp_landmarks {
	const struct pp_source_graph *graph;
	const struct pp_body *body;
	const struct pp_blocks *blocks;
	const struct pp_body_instance *first; /* of the function's instances */
	struct pp_tie *ties;		      /* for each piece */
	uint8_t *presence;		      /* for each statement */
	bool is_inlined;		      /* the body is another function's */
	bool is_stale;			      /* the rows do not fit the source */
	bool is_split_off;		      /* the body is the second half of the function */
	bool is_partial; /* without markers: it is inlined into itself, or has its other half */
};

/* `out` must be zeroed, and needs pp_landmarks_fini also after a failure. */
int pp_find_landmarks(struct pp_function *function, const struct pp_source_function *source,
		      struct pp_landmarks *out, struct pp_error *err);
void pp_landmarks_fini(struct pp_landmarks *landmarks);
/* 0 if DWARF does not give it. */
int pp_call_column(const struct pp_body_instance *copy);
/* Whether calls come in there. An ABI may have a second entry that runs into the first. */
bool pp_is_entry_block(const struct pp_landmarks *landmarks, uint32_t index);
/* The index of the statement's first landmark in the block; the block's end if it has none. */
uint32_t pp_first_landmark(const struct pp_landmarks *landmarks, const struct pp_block *block,
			   uint32_t statement);

#endif
