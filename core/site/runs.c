/* Puts a body's pieces in source order around one line, and walks among them. */
#include "site/runs.h"

#include "code/index.h"
#include "dwarf/die.h"

static int order_of(int line, int call_line)
{
	if (!line || !call_line || line == call_line)
		return 0;
	return line < call_line ? PP_EARLIER : PP_LATER;
}

int pp_unmarked_line_of(const struct pp_runs *runs, const struct pp_piece *piece)
{
	const struct pp_body_instance *copies = runs->body->copies.items;
	const struct pp_body_instance *other = &copies[piece->copy], *own = runs->copy;
	int line = piece->row->line, call_line = 0;

	if (other == own)
		return pp_same_file(piece->row->file, runs->file) ? line : 0;

	bool is_in_own = pp_body_common_caller(runs->body, own, &call_line, other, &line) == own;

	return is_in_own ? line : order_of(line, call_line);
}

/* A marker tells only its function. All that is not inlined into this one counts as earlier. */
static int number_marked(const struct pp_runs *runs, int *lines)
{
	const struct pp_body *body = runs->body;
	PP_AUTO_FREE struct {
		bool is_known, is_within;
	} *relations = calloc(body->copies.count, sizeof(*relations));

	if (!relations)
		return pp_fail_no_memory(runs->err);
	PP_EACH(piece, &runs->blocks->pieces) {
		int *line = &lines[piece - runs->blocks->pieces.items];

		if (pp_same_die(&body->copies.items[piece->copy].origin, &runs->copy->origin)) {
			*line = pp_same_file(piece->row->file, runs->file) ? piece->row->line : 0;
			continue;
		}
		if (!relations[piece->copy].is_known)
			relations[piece->copy].is_within =
				pp_body_is_within(body, piece->row, runs->copy);
		relations[piece->copy].is_known = true;
		*line = relations[piece->copy].is_within ? 0 : PP_EARLIER;
	}
	return 0;
}

/* All lines of a function number the pieces alike, so the body keeps that. */
static int number_marked_once(struct pp_runs *runs)
{
	struct pp_body_index *index = runs->body->index;
	const struct pp_pieces *pieces = &runs->blocks->pieces;
	size_t size = (pieces->count + 1) * sizeof(*runs->lines);

	if (!index->numbered.lines)
		index->numbered.lines = malloc(size);
	runs->lines = malloc(size);
	if (!runs->lines || !index->numbered.lines)
		return pp_fail_no_memory(runs->err);
	if ((index->numbered.origin != runs->copy->origin.addr ||
	     !pp_same_file(index->numbered.file, runs->file)) &&
	    number_marked(runs, index->numbered.lines))
		return -1;
	index->numbered.origin = runs->copy->origin.addr;
	index->numbered.file = runs->file;
	memcpy(runs->lines, index->numbered.lines, size);
	return 0;
}

int pp_runs_init(struct pp_function *function, const struct pp_body_instance *copy,
		 const struct pp_row *row, struct pp_runs *out, struct pp_error *err)
{
	*out = (struct pp_runs){ .image = function->image,
				 .copy = copy,
				 .file = row->file,
				 .line = row->line,
				 .is_unoptimized = function->is_unoptimized,
				 .is_by_gcc = function->producer.compiler == PP_COMPILER_GCC,
				 .is_by_go = function->producer.compiler == PP_COMPILER_GO,
				 .err = err };
	if (pp_function_body(function, &out->body, err) ||
	    pp_function_blocks(function, &out->blocks, err) ||
	    pp_piece_index_of(out->body, out->blocks, &out->index, err))
		return -1;
	out->is_start = calloc(out->blocks->pieces.count + 1, sizeof(*out->is_start));
	out->visited = calloc(out->blocks->count, sizeof(*out->visited));
	if (!out->is_start || !out->visited)
		return pp_fail_no_memory(err);
	if (out->body->has_markers)
		return number_marked_once(out);
	if (!out->is_unoptimized &&
	    pp_instance_pieces(out->index, pp_place_of_line(out).copy, out->file, &out->own, err))
		return -1;
	return pp_find_line_extent(out->body, out->blocks, copy, row->line, &out->extent, err);
}

void pp_runs_fini(struct pp_runs *runs)
{
	free(runs->lines);
	free(runs->is_start);
	free(runs->visited);
	free(runs->companions);
	pp_vec_fini(&runs->starts);
	pp_vec_fini(&runs->looped);
}

/* The most recently used come first. NULL if it is not among them. */
static const struct pp_answer *recall(struct pp_runs *runs, struct pp_answer wanted)
{
	for (struct pp_answer *kept = runs->answers; kept < runs->answers + PP_ANSWERS_KEPT;
	     kept++) {
		if (kept->question != wanted.question || kept->key != wanted.key)
			continue;
		wanted = *kept;
		memmove(runs->answers + 1, runs->answers,
			(size_t)(kept - runs->answers) * sizeof(*kept));
		runs->answers[0] = wanted;
		return runs->answers;
	}
	return NULL;
}

static void remember(struct pp_runs *runs, struct pp_answer answer)
{
	memmove(runs->answers + 1, runs->answers, sizeof(runs->answers) - sizeof(answer));
	runs->answers[0] = answer;
}

const struct pp_piece *pp_search_once(pp_piece_search *search, struct pp_runs *runs, int line)
{
	struct pp_answer answer = { (void (*)(void))search, .key = line };
	const struct pp_answer *known = recall(runs, answer);

	if (known)
		return known->found.piece;
	answer.found.piece = search(runs, line);
	remember(runs, answer);
	return answer.found.piece;
}

int pp_check_once(pp_count_check *check, int64_t key, struct pp_runs *runs,
		  const struct pp_start *start, struct pp_evidence *out)
{
	struct pp_answer answer = { (void (*)(void))check, .key = key };
	const struct pp_answer *known = recall(runs, answer);

	if (known)
		answer = *known;
	else if (check(runs, start, &answer.found))
		return -1;
	else
		remember(runs, answer);
	if (answer.found.kind)
		*out = answer.found;
	return 0;
}

int pp_runs_add_start(struct pp_runs *runs, const struct pp_piece *piece,
		      const struct pp_piece *anchor)
{
	runs->is_start[piece - runs->blocks->pieces.items] = true;
	return pp_vec_push(&runs->starts, ((struct pp_start){ piece, anchor }), runs->err);
}

struct walk {
	struct pp_runs *runs;
	const struct pp_piece *from;
	bool is_forward;
	uint32_t end; /* the pieces from here on stop it */
	pp_piece_visitor *visit;
	struct pp_piece_list *taken;
	struct pp_indexes pending;
};

static void walk_fini(struct walk *walk)
{
	pp_vec_fini(&walk->pending);
}

/* Visits the block's pieces from `first` up to `end`, and queues its neighbours unless stopped. */
static int walk_block(struct walk *walk, uint32_t index, uint32_t first, uint32_t end)
{
	struct pp_runs *runs = walk->runs;
	const struct pp_block *block = &runs->blocks->items[index];
	const struct pp_edges *edges = walk->is_forward ? &block->successors : &block->predecessors;

	for (uint32_t i = 0; i < end - first; i++) {
		const struct pp_piece *piece =
			&runs->blocks->pieces.items[walk->is_forward ? first + i : end - 1 - i];
		enum pp_visit verdict = piece < pp_piece_at(runs, walk->end)
						? walk->visit(runs, walk->from, piece)
						: PP_STOP;

		if ((verdict == PP_TAKE_AND_PASS || verdict == PP_TAKE_AND_STOP) &&
		    pp_vec_push(walk->taken, piece, runs->err))
			return -1;
		if (verdict == PP_TAKE_AND_STOP || verdict == PP_STOP)
			return 0;
	}
	runs->has_returned |= walk->is_forward && index &&
			      block->last->step.flow == PP_FLOW_RETURN &&
			      !block->last->step.is_trap;
	PP_EACH(next, edges) {
		if ((walk->is_forward ? *next <= index : *next >= index) ||
		    runs->visited[*next] == runs->visit)
			continue;
		runs->visited[*next] = runs->visit;
		if (pp_vec_push(&walk->pending, *next, runs->err))
			return -1;
	}
	return 0;
}

static int walk_from(struct pp_runs *runs, const struct pp_piece *from, enum pp_direction direction,
		     uint32_t end, pp_piece_visitor *visit, struct pp_piece_list *out)
{
	PP_CLEANUP(walk_fini)
	struct walk walk = { runs, from, direction == PP_FORWARD, end, visit, .taken = out };
	const struct pp_block *block = &runs->blocks->items[from->block];
	uint32_t at = from - runs->blocks->pieces.items;

	runs->visit++;
	runs->has_returned = false;
	out->count = 0;
	if (walk.is_forward ? walk_block(&walk, from->block, at + 1, block->end_piece)
			    : walk_block(&walk, from->block, block->first_piece, at))
		return -1;
	while (walk.pending.count) {
		uint32_t next = walk.pending.items[--walk.pending.count];

		block = &runs->blocks->items[next];
		if (walk_block(&walk, next, block->first_piece, block->end_piece))
			return -1;
	}
	return 0;
}

int pp_runs_walk(struct pp_runs *runs, const struct pp_piece *from, enum pp_direction direction,
		 pp_piece_visitor *visit, struct pp_piece_list *out)
{
	return walk_from(runs, from, direction, runs->blocks->pieces.count, visit, out);
}

int pp_runs_walk_until(struct pp_runs *runs, const struct pp_piece *from, uint32_t end,
		       pp_piece_visitor *visit, struct pp_piece_list *out)
{
	return walk_from(runs, from, PP_FORWARD, end, visit, out);
}
