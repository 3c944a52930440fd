/*
 * Walks the statements with the set of assignments that may have been the last. A jump leaves its
 * set at its target's token, and the walk is repeated until none of those grows.
 */
#include "code/go_assignments.h"

#include "dwarf/query.h"

enum {
	MAX_NESTING = 256
};

typedef const struct pp_token *cursor;

/* A `for`, `switch` or `select` around the statement. */
struct breakable {
	cursor keyword, brace;
	const struct breakable *outer;
};

struct walk {
	cursor first, end;
	uint32_t *spans;   /* for each token, how far on its closing bracket is */
	uint64_t *arrived; /* for each token, what jumps bring to it */
	const struct pp_go_variable *variable;
	int line;
	struct pp_go_assignments *out;
	uint64_t live;
	/* Of scopes: the present one, the variable's, and that of a namesake; or 0. */
	unsigned depth, own_depth, hidden_depth;
	const struct breakable *breakable;
	bool has_grown, has_passed_line, has_passed_label, is_lost;
};

static void walk_fini(struct walk *walk)
{
	free(walk->spans);
	free(walk->arrived);
}

static bool is(cursor token, const char *text)
{
	return pp_token_is(token, text);
}

static bool is_one_of(cursor token, const char *characters)
{
	return token->length == 1 && strchr(characters, *token->text);
}

static cursor closer(const struct walk *walk, cursor token)
{
	return token + walk->spans[token - walk->first];
}

static cursor opener(const struct walk *walk, cursor token, cursor bracket)
{
	while (token < bracket && closer(walk, token) != bracket)
		token++;
	return token;
}

/* The first of those characters outside brackets, or `end`. */
static cursor find(const struct walk *walk, cursor token, cursor end, const char *characters)
{
	while (token < end && !is_one_of(token, characters))
		token = closer(walk, token) + 1;
	return token;
}

static bool is_named(const struct walk *walk, cursor token)
{
	return is(token, walk->variable->name) && !is(token - 1, ".");
}

static bool is_literal(cursor token)
{
	return strchr("0123456789\"'`", *token->text) || is(token, "true") || is(token, "false") ||
	       is(token, "nil");
}

/* Whether a part of a string or slice is left as it is by `s = s[:n]` or `s = append(s, x)`. */
static bool leaves_extent(const struct walk *walk, cursor value, cursor end)
{
	enum pp_go_part part = walk->variable->part;

	if ((part != PP_GO_ADDRESS && part != PP_GO_CAPACITY) || end - value < 4)
		return false;
	if (is(value, "append"))
		return is_named(walk, value + 2);
	return is_named(walk, value) && is(value + 1, "[") &&
	       is(value + 2 + is(value + 2, "0"), ":");
}

static enum pp_go_value classify(const struct walk *walk, cursor value, cursor end)
{
	enum pp_go_part part = walk->variable->part;
	bool has_itself = false;

	if (value == end || (value + is(value, "-") + 1 == end && is_literal(end - 1)))
		return PP_GO_CONSTANT;
	if (is(value, "make") || is(value, "range"))
		return PP_GO_COPY;
	if (is(value, "append"))
		return part == PP_GO_LENGTH ? PP_GO_COMPUTED : PP_GO_COPY;
	for (cursor token = value; token < end; token = closer(walk, token) + 1)
		has_itself |= is_named(walk, token);
	if (part == PP_GO_SCALAR &&
	    find(walk, value + is_one_of(value, "*&<"), end, "+-*/%&|^<>!") < end)
		return PP_GO_COMPUTED;
	if (has_itself && part >= PP_GO_ADDRESS && is(value + 1, "[") &&
	    closer(walk, value + 1) + 1 == end && !is(value + 2 + is(value + 2, "0"), ":") &&
	    find(walk, value + 2, end - 1, ":") < end - 1)
		return PP_GO_COMPUTED;
	if (is(end - 1, "]") &&
	    find(walk, opener(walk, value, end - 1) + 1, end - 1, ":") == end - 1)
		return PP_GO_COMPUTED;
	return is(end - 1, ")") ? PP_GO_RESULT : PP_GO_COPY;
}

/* `s = s[:n]` would be pointless if it kept the length. */
static bool may_keep(const struct walk *walk, cursor token, cursor end)
{
	if (walk->variable->part == PP_GO_LENGTH && is(end - 1, "]"))
		return false;
	while (token < end && !is_named(walk, token))
		token++;
	return token < end;
}

/* The last line from which control may come back to the present statement. */
static int last_line_of_loops(const struct walk *walk, int line)
{
	for (const struct breakable *at = walk->breakable; at; at = at->outer)
		if (is(at->keyword, "for"))
			line = closer(walk, at->brace)->line;
	return walk->has_passed_label ? walk->end[-1].line : line;
}

static void assign(struct walk *walk, struct pp_go_assignment assignment, bool may_be_kept)
{
	struct pp_go_assignments *all = walk->out;
	size_t index = 0;

	while (index < all->count && all->items[index].target != assignment.target)
		index++;
	if (index == PP_MAX_GO_ASSIGNMENTS) {
		walk->is_lost = true;
		return;
	}
	all->count += index == all->count;
	all->items[index] = assignment;
	walk->live = (may_be_kept ? walk->live : 0) | UINT64_C(1) << index;
}

/* Gives whether the name means the variable from here on. */
static bool declare(struct walk *walk, cursor name)
{
	if (!walk->own_depth && name->line == walk->variable->line)
		walk->own_depth = walk->depth;
	else if (walk->own_depth && walk->own_depth != walk->depth && !walk->hidden_depth)
		walk->hidden_depth = walk->depth;
	return walk->own_depth && !walk->hidden_depth;
}

/* The site is at the first statement of its line, or at any part of a loop's head. */
static void pass(struct walk *walk, cursor first, cursor last, bool repeats)
{
	if (first->line > walk->line || last->line < walk->line ||
	    (walk->has_passed_line && !repeats))
		return;
	walk->has_passed_line = true;
	walk->out->last |= walk->live;
}

/* The last token of an assignment's operator, or `end`. The lexer splits `<<=` into `<` and `<=`.
 */
static cursor find_operator(const struct walk *walk, cursor token, cursor end)
{
	while (token < end && !is(token, "=") && !is(token, "++") && !is(token, "--") &&
	       !(is_one_of(token - 1, "<>") && (is(token, "<=") || is(token, ">="))))
		token = closer(walk, token) + 1;
	return token;
}

/* The value for the target that has `index` others before it. One call may give them all. */
static cursor find_value(const struct walk *walk, cursor value, cursor *end, size_t index)
{
	for (cursor comma; (comma = find(walk, value, *end, ",")) < *end; value = comma + 1)
		if (!index--) {
			*end = comma;
			break;
		}
	return value;
}

enum target {
	IS_OTHER,
	IS_WITHIN, /* it lies in the same member as the part, and may be another */
	HOLDS_PART,
};

static enum target read_target(struct walk *walk, cursor name, bool declares)
{
	const struct pp_go_variable *variable = walk->variable;

	if (!is_named(walk, name) ||
	    !(declares ? declare(walk, name) : walk->own_depth && !walk->hidden_depth))
		return IS_OTHER;
	if (declares || !is_one_of(name + 1, ".[("))
		return HOLDS_PART;
	if (!variable->member || !is(name + 1, ".") || !is(name + 2, variable->member))
		return IS_OTHER;
	if (variable->part == PP_GO_NESTED)
		return IS_WITHIN;
	return is_one_of(name + 3, ".[(") ? IS_OTHER : HOLDS_PART;
}

/* An assignment, any other simple statement, or with `is_var` one line of a declaration. */
static void walk_simple(struct walk *walk, cursor first, cursor end, bool is_var)
{
	cursor sign = find_operator(walk, first, end);
	bool declares = is_var || is(sign - 1, ":");
	bool changes = !declares && (!is(sign, "=") || is_one_of(sign - 1, "+-*/%&|^"));
	size_t index = 0;

	pass(walk, first, end > first ? end - 1 : first, false);
	for (cursor name = first; name < sign && (sign < end || is_var);
	     name = find(walk, name, sign, ",") + 1, index++) {
		enum target target = read_target(walk, name, declares);

		if (target == IS_OTHER)
			continue;

		cursor last = end, value = find_value(walk, sign + (sign < end), &last, index);
		bool is_left = target == IS_WITHIN || leaves_extent(walk, value, last);
		struct pp_go_assignment assignment = {
			.value = is_left   ? PP_GO_COPY
				 : changes ? PP_GO_COMPUTED
					   : classify(walk, value, last),
			.line = first->line,
			.last_line = end[-1].line,
			.horizon = last_line_of_loops(walk, end[-1].line),
			.may_keep = is_left || may_keep(walk, value, last),
			.target = name,
		};

		if (!is_left || target == IS_WITHIN || is(value, "append"))
			assign(walk, assignment, is_left);
	}
}

static void walk_var(struct walk *walk, cursor first, cursor end)
{
	if (is(first, "(")) {
		end = closer(walk, first);
		first++;
	}
	for (cursor stop; first < end; first = stop + 1) {
		stop = find(walk, first, end, ";");
		walk_simple(walk, first, stop, true);
	}
}

static uint64_t *arrived(const struct walk *walk, cursor token)
{
	return &walk->arrived[token - walk->first];
}

/* The walk does not go on from here. */
static void jump(struct walk *walk, cursor target)
{
	walk->has_grown |= walk->live & ~*arrived(walk, target);
	*arrived(walk, target) |= walk->live;
	walk->live = 0;
}

/* A `continue` goes to the loop's opening brace, and a `break` to the closing one. */
static void walk_break(struct walk *walk, cursor keyword, cursor label)
{
	bool continues = is(keyword, "continue");
	const struct breakable *at = walk->breakable;

	while (at &&
	       !(label ? is(at->keyword - 1, ":") && !pp_compare_tokens(at->keyword - 2, label)
		       : !continues || is(at->keyword, "for")))
		at = at->outer;
	walk->is_lost |= !at;
	if (at)
		jump(walk, continues ? at->brace : closer(walk, at->brace));
}

static bool is_label(cursor token)
{
	return pp_is_word_char(*token->text) && is_one_of(token - 1, ";{:") && is(token + 1, ":") &&
	       !is(token + 2, "=") && !is(token, "default");
}

static void walk_goto(struct walk *walk, cursor label)
{
	cursor token = walk->first + 1;

	while (token + 2 < walk->end && !(is_label(token) && !pp_compare_tokens(token, label)))
		token++;
	jump(walk, token);
}

/* A literal in the head has braces too, but the statement does not end with them. */
static cursor find_body(struct walk *walk, cursor token, cursor end)
{
	for (; (token = find(walk, token, end, "{")) < end; token = closer(walk, token) + 1) {
		cursor next = closer(walk, token) + 1;

		if (next == end || is(next, "else") || !next->column)
			return token;
	}
	walk->is_lost = true;
	return NULL;
}

static void leave_scope(struct walk *walk)
{
	if (walk->hidden_depth == walk->depth)
		walk->hidden_depth = 0;
	if (walk->own_depth == walk->depth) {
		walk->own_depth = 0;
		walk->live = 0;
	}
	walk->depth--;
}

static cursor walk_statement(struct walk *walk, cursor token, cursor end);

/* Up to `end`, or to the next case. */
static cursor walk_list(struct walk *walk, cursor token, cursor end)
{
	walk->is_lost |= ++walk->depth > MAX_NESTING;
	while (token < end && !walk->is_lost && !is(token, "case") && !is(token, "default"))
		token = is(token, ";") ? token + 1 : walk_statement(walk, token, end);
	if (walk->depth == 1)
		pass(walk, end, end, false);
	leave_scope(walk);
	return token;
}

static cursor walk_block(struct walk *walk, cursor brace)
{
	walk_list(walk, brace + 1, closer(walk, brace));
	return closer(walk, brace) + 1;
}

static void walk_head(struct walk *walk, cursor token, cursor brace)
{
	for (cursor stop; token <= brace; token = stop + 1) {
		stop = find(walk, token, brace, ";");
		walk_simple(walk, token, stop, false);
	}
}

static cursor walk_if(struct walk *walk, cursor keyword, cursor brace, cursor end)
{
	walk_head(walk, keyword + 1, brace);

	uint64_t skipped = walk->live;
	cursor next = walk_block(walk, brace);
	uint64_t taken = walk->live;

	walk->live = skipped;
	if (is(next, "else") && !walk->is_lost)
		next = walk_statement(walk, next + 1, end);
	walk->live |= taken;
	return next;
}

static void walk_for(struct walk *walk, cursor keyword, cursor brace)
{
	cursor first = keyword + 1, test = first, step = brace;
	cursor semicolon = find(walk, first, brace, ";");

	if (semicolon < brace) {
		walk_simple(walk, first, semicolon, false);
		test = semicolon + 1;
		step = find(walk, test, brace, ";");
	}
	walk->live |= *arrived(walk, keyword);
	pass(walk, keyword, brace, true);

	uint64_t done = test < step ? walk->live : 0;

	walk_simple(walk, test, step, false);
	walk_block(walk, brace);
	walk->live |= *arrived(walk, brace);
	pass(walk, keyword, brace, true);
	if (step < brace)
		walk_simple(walk, step + 1, brace, false);
	jump(walk, keyword);
	walk->live = done;
}

static void walk_cases(struct walk *walk, cursor keyword, cursor brace)
{
	cursor end = closer(walk, brace);
	bool may_skip = is(keyword, "switch");
	uint64_t fallen = 0;

	walk_head(walk, keyword + 1, brace);

	const uint64_t entered = walk->live;

	for (cursor token = brace + 1; token < end && !walk->is_lost;) {
		cursor colon = find(walk, token, end, ":");

		if (is(colon + 1, "="))
			colon = find(walk, colon + 1, end, ":");
		may_skip &= !is(token, "default");
		walk->live = entered;
		walk->depth++;
		walk_simple(walk, token + 1, colon, false);
		walk->live |= fallen;
		token = walk_list(walk, colon + 1, end);
		leave_scope(walk);
		fallen = is(token - 2, "fallthrough") ? walk->live : 0;
		if (!fallen)
			jump(walk, end);
	}
	walk->live = may_skip ? entered : 0;
}

static cursor walk_compound(struct walk *walk, cursor keyword, cursor end)
{
	struct breakable breakable = { keyword, find_body(walk, keyword, end), walk->breakable };
	cursor brace = breakable.brace, next;

	if (!brace)
		return end;
	walk->depth++;
	if (is(keyword, "if")) {
		next = walk_if(walk, keyword, brace, end);
	} else {
		walk->breakable = &breakable;
		(is(keyword, "for") ? walk_for : walk_cases)(walk, keyword, brace);
		walk->breakable = breakable.outer;
		walk->live |= *arrived(walk, closer(walk, brace));
		next = closer(walk, brace) + 1;
	}
	leave_scope(walk);
	return next;
}

static cursor walk_statement(struct walk *walk, cursor token, cursor end)
{
	if (is(token, "{"))
		return walk_block(walk, token);
	if (is(token, "if") || is(token, "for") || is(token, "switch") || is(token, "select"))
		return walk_compound(walk, token, end);
	if (is_label(token)) {
		walk->live |= *arrived(walk, token);
		pass(walk, token, token, false);
		walk->has_passed_label |= *arrived(walk, token);
		return token + 2;
	}
	end = find(walk, token, end, ";");
	if (is(token, "var"))
		walk_var(walk, token + 1, end);
	else
		walk_simple(walk, token, end, false);
	if (is(token, "break") || is(token, "continue"))
		walk_break(walk, token, token + 1 < end ? token + 1 : NULL);
	else if (is(token, "goto"))
		walk_goto(walk, token + 1);
	else if (is(token, "return") || is(token, "panic"))
		walk->live = 0;
	return end;
}

/* Gives the brace that opens the function's body, or NULL if the brackets are not in pairs. */
static cursor pair_brackets(struct walk *walk)
{
	cursor open[MAX_NESTING], body = NULL;
	size_t count = 0;

	for (cursor token = walk->first; token < walk->end; token++) {
		if (is_one_of(token, "([{")) {
			if (count == MAX_NESTING)
				return NULL;
			open[count++] = token;
		} else if (is_one_of(token, ")]}")) {
			if (!count)
				return NULL;
			body = open[--count];
			walk->spans[body - walk->first] = (uint32_t)(token - body);
		}
	}
	return count ? NULL : body;
}

int pp_find_go_assignments(const struct pp_tokens *tokens, const struct pp_go_variable *variable,
			   int line, struct pp_go_assignments *out, struct pp_error *err)
{
	PP_CLEANUP(walk_fini)
	struct walk walk = { tokens->items,
			     tokens->items + tokens->count,
			     calloc(tokens->count + 1, sizeof(*walk.spans)),
			     calloc(tokens->count + 1, sizeof(*walk.arrived)),
			     variable,
			     line,
			     .out = out };

	out->count = out->last = 0;
	if (!walk.spans || !walk.arrived)
		return pp_fail_no_memory(err);

	cursor body = pair_brackets(&walk);

	for (walk.has_grown = body; walk.has_grown && !walk.is_lost;) {
		walk.has_grown = walk.has_passed_line = walk.has_passed_label = false;
		walk.own_depth = variable->kind != PP_GO_LOCAL && variable->line <= body->line;
		if (walk.own_depth)
			assign(&walk,
			       (struct pp_go_assignment){ .value = variable->kind == PP_GO_PARAMETER
									   ? PP_GO_ARGUMENT
									   : PP_GO_CONSTANT },
			       false);
		pass(&walk, walk.first, body, false);
		walk_block(&walk, body);
	}
	if (walk.is_lost)
		out->last = 0;
	return 0;
}
