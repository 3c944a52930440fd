/* Tables that spare a question about one line or instance a pass over all of a body's pieces. */
#ifndef PP_CODE_PIECE_INDEX_H
#define PP_CODE_PIECE_INDEX_H

#include "code/blocks.h"

/* A line of one of a body's instances. */
struct pp_source_place {
	uint32_t copy;
	int line;
};

/* A call or branch, under its line in some instance that holds it. */
struct pp_fixed_piece {
	int line;
	uint32_t piece;
};

PP_VEC(pp_fixed_pieces, struct pp_fixed_piece);

/* A call, branch or store of an instance's own. */
struct pp_effect {
	uint32_t company; /* twice its block's leader, plus one for a call */
	int line;
	uint32_t piece;
};

/* One instance's pieces, in a body without markers. Each list is sorted by its items' members. */
struct pp_instance_pieces {
	const char *file; /* its own pieces of other files are left out; NULL until it is filled */
	struct pp_fixed_pieces fixed;
	PP_VEC(pp_effects, struct pp_effect) effects;
};

struct pp_block_facts {
	uint32_t leader; /* the first of the blocks that run together with it */
	/* No later block is dominated by it, or directly in a loop whose head is. */
	uint32_t last_dominated;
	/* The branch that ends it or a dominator, and comes last in the source; or NULL. */
	const struct pp_piece *latest_branch;
	/* The rest is of a loop's head. */
	uint32_t loop_end;	       /* the index after the last piece in it */
	const struct pp_piece *vector; /* its last with vectors, unless it has calls or loops */
	bool has_call_or_loop;
};

struct pp_piece_index {
	const struct pp_body *body;
	const struct pp_blocks *blocks;
	uint32_t *by_copy, *by_line, *by_address; /* each then in the pieces' own order */
	struct pp_block_facts *facts;		  /* for each block */
	struct pp_indexes lineless;		  /* the calls and stores of line 0 */
	uint32_t first_looped; /* the first piece in a loop, or else their count */
	/* The rest is private. These hold indexes of pieces plus one, or 0 for none. */
	uint32_t *earliest; /* a binary tree, with the root at 1 and the pieces from `leaves` on */
	size_t leaves;
	uint32_t *latest_effects;
	struct pp_instance_pieces *instances;
	size_t bytes;
};

/* The body keeps it. */
int pp_piece_index_of(const struct pp_body *body, const struct pp_blocks *blocks,
		      struct pp_piece_index **out, struct pp_error *err);
void pp_piece_index_free(struct pp_piece_index *index);

/* The piece that has the instruction at `address`, or NULL. */
const struct pp_piece *pp_piece_holding(const struct pp_piece_index *index, uint64_t address);
/* The first piece of that address and view, or NULL. */
const struct pp_piece *pp_piece_of_view(const struct pp_piece_index *index, uint64_t address,
					uint32_t view);
/* Those whose rows, of any file, have lines from `first` to `last`. */
struct pp_line_rows pp_pieces_of_lines(const struct pp_piece_index *index, int first, int last);
/* Those of the instance, and then of each that is inlined into it. */
struct pp_line_rows pp_pieces_within(const struct pp_piece_index *index, uint32_t copy);
/* It lasts until the next call for that instance with another file. */
int pp_instance_pieces(struct pp_piece_index *index, uint32_t copy, const char *file,
		       const struct pp_instance_pieces **out, struct pp_error *err);

/*
 * In a body without markers, these compare by the lines in the innermost instance that holds both
 * sides. They may also pick what has the same line there, or none.
 */

/* The first call, branch or select from `from` on that precedes the place; or else the count. */
uint32_t pp_next_earlier_piece(const struct pp_piece_index *index, uint32_t from,
			       struct pp_source_place place);
/* False for NULL. */
bool pp_piece_may_follow(const struct pp_piece_index *index, const struct pp_piece *piece,
			 struct pp_source_place place);
/* Of the calls and stores before that piece, the last in the source; or NULL. */
const struct pp_piece *pp_latest_effect_before(const struct pp_piece_index *index,
					       const struct pp_piece *piece);

#endif
