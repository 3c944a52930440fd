/* Where the runs of one source line start in a function's code, and how sure that is. */
#ifndef PP_SITE_RUNS_H
#define PP_SITE_RUNS_H

#include <limits.h>

#include "base/text.h"
#include "code/extents.h"
#include "code/piece_index.h"
#include "quirks/quirks.h"

/* In place of a line, for code of the functions that this one is inlined into or beside. */
enum {
	PP_EARLIER = -1,
	PP_LATER = INT_MAX,
};

struct pp_start {
	const struct pp_piece *piece;
	/* Without markers: the call, branch or store that holds this run in its place; or NULL. */
	const struct pp_piece *anchor;
};

PP_VEC(pp_starts, struct pp_start);
PP_VEC(pp_piece_list, const struct pp_piece *);

/* Why a probe may not fire once for each run. */
struct pp_evidence {
	enum pp_miscount {
		PP_COUNT_IS_EXACT,
		PP_LOOP_HEAD,
		PP_MOVED_FROM_LOOP,
		PP_VECTORISED,
		PP_UNROLLED,
		PP_AMONG_UNROLLED,
		PP_SUNK,
		PP_SUNK_PAST_CALL,
		PP_HOISTED,
		PP_BRANCHLESS,
		PP_MERGED,
		PP_BYPASSED,
		PP_OVERLAPPING,
		PP_LINELESS,
		PP_ADRIFT,
	} kind;
	const struct pp_piece *piece; /* the code that shows it */
};

enum {
	PP_ANSWERS_KEPT = 32
};

/* What a pass over the pieces gave. A line that is inlined often asks the same for each start. */
struct pp_answer {
	void (*question)(void); /* or NULL */
	int64_t key;
	struct pp_evidence found;
};

/* A body, as seen from one line of one of its functions. */
struct pp_runs {
	struct pp_image *image;
	const struct pp_body *body;
	const struct pp_blocks *blocks;
	const struct pp_body_instance
		*copy; /* with markers, it stands for all copies of its function */
	const char *file;
	int line;
	bool is_unoptimized, is_by_gcc, is_by_go;
	struct pp_piece_index *index;
	int *lines;			      /* with markers: pp_line_of each piece */
	const struct pp_instance_pieces *own; /* for optimised code without markers */
	struct pp_extent extent; /* without markers: no piece of the line lies outside it */
	struct pp_starts starts;
	bool *is_start; /* for each piece */
	/* Code of the line that no start accounts for, and a start that a run may pass again. */
	const struct pp_piece *uncounted, *overlapping;
	bool only_continues; /* some code of the line was found to end other instances' runs */

	uint32_t *visited, visit; /* for each block, the last search that came by */
	bool has_returned;	  /* some path of the last walk came to a return */
	struct pp_error *err;

	/* The checks fill these in, once all starts are known. */
	struct pp_answer answers[PP_ANSWERS_KEPT];
	struct pp_piece_list looped; /* the line's pieces that are in some loop */
	bool has_looped;
	int *companions; /* with markers: for each block; or NULL */
};

#define PP_AUTO_RUNS PP_CLEANUP(pp_runs_fini)

/* runs.c */

/* `out` must be zeroed, and needs pp_runs_fini also after a failure. It has no starts yet. */
int pp_runs_init(struct pp_function *function, const struct pp_body_instance *copy,
		 const struct pp_row *row, struct pp_runs *out, struct pp_error *err);
void pp_runs_fini(struct pp_runs *runs);
int pp_runs_add_start(struct pp_runs *runs, const struct pp_piece *piece,
		      const struct pp_piece *anchor);

static inline struct pp_line_rows pp_pieces_on(const struct pp_runs *runs, int first, int last)
{
	return pp_pieces_of_lines(runs->index, first, last);
}

static inline struct pp_source_place pp_place_of_line(const struct pp_runs *runs)
{
	return (struct pp_source_place){ runs->copy - runs->body->copies.items, runs->line };
}

static inline const struct pp_piece *pp_piece_at(const struct pp_runs *runs, uint32_t index)
{
	return &runs->blocks->pieces.items[index];
}

enum pp_visit {
	PP_PASS,
	PP_TAKE_AND_PASS,
	PP_TAKE_AND_STOP,
	PP_STOP,
};

enum pp_direction {
	PP_FORWARD,
	PP_BACKWARD,
};

typedef enum pp_visit pp_piece_visitor(const struct pp_runs *runs, const struct pp_piece *from,
				       const struct pp_piece *piece);

/* Goes along every path from a piece, never round a loop. `out` gets only what is taken. */
int pp_runs_walk(struct pp_runs *runs, const struct pp_piece *from, enum pp_direction direction,
		 pp_piece_visitor *visit, struct pp_piece_list *out);
/* The same, forward, for a visitor that takes nothing from the piece at index `end` on. */
int pp_runs_walk_until(struct pp_runs *runs, const struct pp_piece *from, uint32_t end,
		       pp_piece_visitor *visit, struct pp_piece_list *out);

int pp_unmarked_line_of(const struct pp_runs *runs, const struct pp_piece *piece);

/*
 * The piece's line in the function, or 0. Without markers, what is inlined there has the line of
 * its call.
 */
static inline int pp_line_of(const struct pp_runs *runs, const struct pp_piece *piece)
{
	return runs->lines ? runs->lines[piece - runs->blocks->pieces.items]
			   : pp_unmarked_line_of(runs, piece);
}

static inline bool pp_is_start(const struct pp_runs *runs, const struct pp_piece *piece)
{
	return runs->is_start[piece - runs->blocks->pieces.items];
}

/* Whether the piece is of the function itself, and not of what that inlines or is inlined into. */
static inline bool pp_is_own(const struct pp_runs *runs, const struct pp_piece *piece)
{
	return runs->body->has_markers ? pp_line_of(runs, piece) > 0
				       : &runs->body->copies.items[piece->copy] == runs->copy;
}

/* Whether the two may be copies of one call, branch or other operation. */
static inline bool pp_look_alike(const struct pp_piece *a, const struct pp_piece *b)
{
	return a->copy == b->copy && pp_same_position(a->row, b->row) && a->calls == b->calls &&
	       a->branches == b->branches &&
	       (!a->calls || a->last->step.target == b->last->step.target);
}

/* LLVM gives no line to a call that it has merged from several, and `own` may be like them. */
static inline bool pp_may_be_merged_into(const struct pp_piece *own, const struct pp_piece *merged)
{
	return own->calls && merged->calls && !merged->row->line &&
	       own->last->step.target == merged->last->step.target;
}

/* unmarked.c */

/* Without markers, GCC gives is_stmt to few rows: in a template's code, only to the first. */
static inline bool pp_may_start(const struct pp_quirks *quirks, const struct pp_body *body,
				const struct pp_row *row)
{
	return pp_row_may_start_line(quirks, row) || (row->owns_instruction && !body->has_markers &&
						      quirks->producer.compiler == PP_COMPILER_GCC);
}

/* Finds the starts in a body that has no markers. */
int pp_find_unmarked_starts(struct pp_runs *runs, const struct pp_quirks *quirks);
/* overtaken.c. Where to probe a start: further on, if an earlier line's code lies between. */
const struct pp_piece *pp_past_earlier_code(const struct pp_runs *runs,
					    const struct pp_start *start);
/* 1 if the start was moved below a later line's call or store, 0 if not, -1 on failure. */
int pp_start_is_late(struct pp_runs *runs, const struct pp_start *start);

/* inexact.c, and inexact_marked.c and inexact_unmarked.c for what is special to either kind. */

/* Sets the evidence, and gives 0. */
static inline int pp_found(struct pp_evidence *out, enum pp_miscount kind,
			   const struct pp_piece *piece)
{
	*out = (struct pp_evidence){ kind, piece };
	return 0;
}

/* It leaves `out` alone if it finds nothing. */
typedef int pp_count_check(struct pp_runs *runs, const struct pp_start *start,
			   struct pp_evidence *out);

/* A search among all pieces, which gives one or NULL. */
typedef const struct pp_piece *pp_piece_search(const struct pp_runs *runs, int line);

/* Runs a search, unless it has run for that line. */
const struct pp_piece *pp_search_once(pp_piece_search *search, struct pp_runs *runs, int line);
/* Runs a check, unless it has run for another start with the same `key`. */
int pp_check_once(pp_count_check *check, int64_t key, struct pp_runs *runs,
		  const struct pp_start *start, struct pp_evidence *out);

/* Each ends with NULL. */
extern pp_count_check *const pp_marked_checks[], *const pp_unmarked_checks[], *const pp_go_checks[];
/* One of the first: whether other lines share the start's code. */
pp_count_check pp_check_merged_marker;

/* Appends the words of a caution for that start, or nothing if none is due. */
int pp_explain_miscount(struct pp_runs *runs, const struct pp_start *start, struct pp_text *out);

/*
 * Another line of the function that runs just when the start does; 0 if none does. It is the
 * nearest call if there is one, since an instance with constant arguments loses its tests but no
 * calls. -1 on failure.
 */
int pp_companion_line(struct pp_runs *runs, const struct pp_start *start);

/* Whether the piece's branch ends a pass of the loop, which must hold it. */
bool pp_ends_pass(const struct pp_blocks *blocks, const struct pp_piece *piece, uint32_t loop);

#endif
