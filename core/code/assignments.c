#include "code/assignments.h"

#include <ctype.h>
#include <limits.h>
#include <sys/param.h>

#include "base/names.h"
#include "code/analysis.h"
#include "code/source_tokens.h"
#include "dwarf/die.h"
#include "dwarf/language.h"
#include "dwarf/query.h"
#include "image/debug/source.h"

enum {
	MAX_HEAD_LINES = 64, /* of a function's parameters */
	SKIPPED_MARK = '!',  /* before the name of a declaration that no path passes */
};

/* An assignment whose reach has not ended. */
struct open_assignment {
	size_t index;
	size_t depth;
};

struct open_block {
	int line;
	int loop; /* as in an assignment that stands right in it */
};

struct reader {
	struct pp_tokens tokens;
	PP_VEC(open_blocks, struct open_block) blocks;
	const struct pp_token *head; /* what comes before the last outermost '(' */
	PP_VEC(open_assignments, struct open_assignment) open;
	int parentheses;
	size_t skipped_depth; /* of the block whose statements no path passes just now, or 0 */
	bool declares;	      /* the present one of those does */
	struct pp_assignments *out;
	struct pp_error *err;
};

static void reader_fini(struct reader *reader)
{
	pp_vec_fini(&reader->tokens);
	pp_vec_fini(&reader->blocks);
	pp_vec_fini(&reader->open);
}

static bool is_one_of(const struct pp_token *token, const char *characters)
{
	return token->length == 1 && strchr(characters, *token->text);
}

static bool is_step(const struct pp_token *token)
{
	return pp_token_is(token, "++") || pp_token_is(token, "--");
}

/* The lexer splits `+=` in two, and `<<=` into `<` and `<=`. */
static bool starts_operator(const struct pp_token *token)
{
	return is_one_of(token, "=") || is_step(token) ||
	       (is_one_of(token, "+-*/%&|^") && is_one_of(token + 1, "=")) ||
	       (is_one_of(token, "<>") && token[1].length == 2 && token[1].text[1] == '=');
}

/* Gives the token before the assignment whose target is this name alone, or NULL. */
static const struct pp_token *before_assignment(const struct pp_token *name)
{
	const struct pp_token *before = name - 1;

	if (!pp_is_word_char(*name->text))
		return NULL;
	if (is_step(before))
		return is_one_of(name + 1, ".[(") || pp_token_is(name + 1, "->") ? NULL
										 : before - 1;
	/* After a word it is declared, and after the others it is a part of the target. */
	if (!starts_operator(name + 1) || is_one_of(before, ".") || pp_token_is(before, "->") ||
	    pp_token_is(before, "::") || (is_one_of(before, "*") && !is_step(name + 1)) ||
	    (pp_is_word_char(*before->text) && !pp_token_is(before, "else") &&
	     !pp_token_is(before, "return")))
		return NULL;
	return before;
}

static bool has_call(const struct reader *reader, const struct pp_token *token)
{
	const struct pp_token *last = &reader->tokens.items[reader->tokens.count - 1];

	for (int depth = 0; token < last && depth >= 0 && !is_one_of(token, ";,{"); token++) {
		if (pp_is_word_char(*token->text) && is_one_of(token + 1, "(") &&
		    !pp_token_is(token, "sizeof"))
			return true;
		depth += is_one_of(token, "(") - is_one_of(token, ")");
	}
	return false;
}

static bool is_loop_word(const struct pp_token *token)
{
	return token && (pp_token_is(token, "for") || pp_token_is(token, "while"));
}

/* For the loop whose head is being read. */
static int find_loop_end(const struct reader *reader)
{
	const struct pp_token *token = reader->head,
			      *last = &reader->tokens.items[reader->tokens.count - 1];

	do
		token++;
	while (token < last && (token->column > reader->head->column || is_one_of(token, "{")));
	return is_one_of(token, "}") ? token->line : token[-1].line;
}

static int add(struct reader *reader, const struct pp_token *name, const struct pp_token *before)
{
	struct pp_assignment_list *list = &reader->out->by_name;
	struct pp_assignment found = {
		pp_arena_printf(&reader->out->names, "%.*s", (int)name->length, name->text),
		.line = name->line, .is_in_parentheses = reader->parentheses > 0,
		.loop_end = reader->parentheses && is_loop_word(reader->head)
				    ? find_loop_end(reader)
				    : 0,
		.has_call = has_call(reader, name)
	};

	if (!found.name)
		return pp_fail_no_memory(reader->err);
	if (!reader->parentheses && is_one_of(before, ";{}:")) {
		struct open_assignment open = { list->count, reader->blocks.count };

		found.loop = reader->blocks.items[open.depth - 1].loop;
		if (pp_vec_push(&reader->open, open, reader->err))
			return -1;
	}
	return pp_vec_push(list, found, reader->err);
}

/* Whether the name follows a unary `&`, which takes the address of all of it. */
static bool has_address_taken(const struct pp_token *name)
{
	return pp_is_word_char(*name->text) && is_one_of(name - 1, "&") &&
	       is_one_of(name - 2, "({[,=?:") && is_one_of(name + 1, ")}],;:");
}

static int add_marked(struct reader *reader, char mark, const struct pp_token *name)
{
	struct pp_assignment found = { pp_arena_printf(&reader->out->names, "%c%.*s", mark,
						       (int)name->length, name->text),
				       .line = name->line };

	return found.name ? pp_vec_push(&reader->out->by_name, found, reader->err)
			  : pp_fail_no_memory(reader->err);
}

static void end_reach(struct reader *reader, size_t depth, int line)
{
	struct open_assignments *open = &reader->open;

	for (; open->count && open->items[open->count - 1].depth >= depth; open->count--)
		reader->out->by_name.items[open->items[open->count - 1].index].reach = line;
}

static int open_block(struct reader *reader, const struct pp_token *brace)
{
	struct open_blocks *blocks = &reader->blocks;
	struct open_block block = { .line = brace->line };

	if (pp_token_is(brace - 1, "do") ||
	    (is_one_of(brace - 1, ")") && is_loop_word(reader->head)))
		block.loop = brace->line;
	else if (blocks->count && is_one_of(brace - 1, ";{}"))
		block.loop = blocks->items[blocks->count - 1].loop;
	return pp_vec_push(blocks, block, reader->err);
}

static int close_block(struct reader *reader, int line)
{
	end_reach(reader, reader->blocks.count, line - 1);

	struct pp_braces braces = { reader->blocks.items[--reader->blocks.count].line, line };

	return pp_vec_push(&reader->out->blocks, braces, reader->err);
}

static bool is_label(const struct pp_token *token)
{
	return is_one_of(token + 1, ":") && is_one_of(token - 1, ";{}");
}

static bool is_case(const struct pp_token *token)
{
	return pp_token_is(token, "case") || pp_token_is(token, "default");
}

static bool is_jump(const struct pp_token *token)
{
	return pp_token_is(token, "goto") || pp_token_is(token, "break") ||
	       pp_token_is(token, "continue") || pp_token_is(token, "return");
}

/* Whether a declaration's type ends before the token, or another of its declarators does. */
static bool is_declarator(const struct pp_token *token)
{
	const struct pp_token *before = token - 1;

	while (is_one_of(before, "*"))
		before--;
	return pp_is_word_char(*token->text) && is_one_of(token + 1, ";,=[") &&
	       (pp_is_word_char(*before->text) || is_one_of(before, ","));
}

/* No path passes what follows the brace of a switch, or a jump, up to the next label. */
static int read_skipped(struct reader *reader, const struct pp_token *token)
{
	if (reader->parentheses)
		return 0;
	if (is_case(token) || is_label(token) || reader->blocks.count < reader->skipped_depth)
		reader->skipped_depth = 0;
	if (is_one_of(token - 1, ";{}:")) {
		reader->declares = !is_jump(token) && !pp_token_is(token, "extern") &&
				   !pp_token_is(token, "typedef") &&
				   (pp_is_word_char(*token[1].text) || is_one_of(token + 1, "*"));
		if (is_jump(token) ||
		    (is_one_of(token - 1, "{") && is_one_of(token - 2, ")") && reader->head &&
		     pp_token_is(reader->head, "switch") && !is_case(token)))
			reader->skipped_depth = reader->skipped_depth ?: reader->blocks.count;
		return 0;
	}
	return reader->skipped_depth && reader->declares && is_declarator(token)
		       ? add_marked(reader, SKIPPED_MARK, token)
		       : 0;
}

/* Whether it is declared there, and set by a test or from a call that takes a variable. */
static bool has_open_initializer(const struct reader *reader, const struct pp_token *name)
{
	const struct pp_token *last = &reader->tokens.items[reader->tokens.count - 1];

	if (reader->parentheses || !reader->declares || !is_declarator(name) ||
	    !is_one_of(name + 1, "="))
		return false;
	for (const struct pp_token *at = name; at < last && !is_one_of(at, ";,{"); at++)
		if (is_one_of(at, "?") ||
		    (is_one_of(at, "(") && islower((unsigned char)*at[1].text) &&
		     has_call(reader, name)))
			return true;
	return false;
}

static int read_token(struct reader *reader, const struct pp_token *token)
{
	if (reader->blocks.count && read_skipped(reader, token))
		return -1;
	if (is_one_of(token, "(") && !reader->parentheses)
		reader->head = token - 1;
	reader->parentheses += is_one_of(token, "(") - is_one_of(token, ")");
	if (is_one_of(token, "{"))
		return open_block(reader, token);
	if (!reader->blocks.count)
		return 0;
	if (is_one_of(token, "}"))
		return close_block(reader, token->line);

	const struct pp_token *before = before_assignment(token);

	/* A case is reached from its switch, and a label from anywhere. */
	if (is_case(token))
		end_reach(reader, reader->blocks.count, token->line - 1);
	else if (is_label(token))
		end_reach(reader, 0, token->line - 1);
	if (has_open_initializer(reader, token) && add_marked(reader, '?', token))
		return -1;
	if (has_address_taken(token))
		return add_marked(reader, '&', token);
	if ((is_one_of(token - 1, ".") || pp_token_is(token - 1, "->")) &&
	    pp_is_word_char(*token->text) && starts_operator(token + 1) &&
	    !is_one_of(token - 2, "{,"))
		return add_marked(reader, '.', token);
	return before ? add(reader, token, before) : 0;
}

static int compare(const void *left, const void *right)
{
	const struct pp_assignment *a = left, *b = right;

	return strcmp(a->name, b->name) ?: PP_COMPARE(a->line, b->line);
}

static int read_assignments(struct pp_function *function, struct pp_body_instance *instance,
			    const char *source_dir, struct pp_assignments *out,
			    struct pp_error *err)
{
	PP_CLEANUP(reader_fini) struct reader reader = { .out = out, .err = err };
	PP_AUTO_VEC struct pp_addresses lines_with_code = { 0 };
	const struct pp_row *declared = &instance->declared;
	const struct pp_source *source;

	if (pp_image_source_if_any(function->image, declared->file,
				   pp_die_build_dir(&function->die), source_dir, &source, err))
		return -1;
	if (!source->lines.count)
		return 0;
	if (pp_add_lines_of(&pp_analysis_of(function)->body.rows, declared->file, &lines_with_code,
			    err))
		return -1;
	pp_addresses_normalize(&lines_with_code);
	if (pp_read_tokens(&source->lines, declared->line, &lines_with_code, &reader.tokens, err))
		return -1;
	/* A token is read with its neighbours, and the last two only end the function. */
	for (size_t i = 1; i + 2 < reader.tokens.count; i++)
		if (read_token(&reader, &reader.tokens.items[i]))
			return -1;
	out->has_source = reader.tokens.count;
	if (reader.tokens.count)
		end_reach(&reader, 0, reader.tokens.items[reader.tokens.count - 1].line);
	pp_vec_sort(&out->by_name, compare);
	return 0;
}

static int load(struct pp_function *function, struct pp_body_instance *instance,
		const char *source_dir, struct pp_error *err)
{
	struct pp_assignments *kept = &pp_analysis_of(function)->assignments;

	if (kept->origin == instance->origin.addr)
		return 0;
	pp_assignments_fini(kept);
	/* The lexer would take Rust's lifetimes for quotes. */
	if (instance->declared.file && instance->declared.line &&
	    pp_function_language(&instance->die) != PP_LANGUAGE_RUST &&
	    read_assignments(function, instance, source_dir, kept, err))
		return -1;
	kept->origin = instance->origin.addr;
	return 0;
}

int pp_function_block_end(struct pp_function *function, struct pp_body_instance *instance,
			  const char *source_dir, const char *name, int line, int *out,
			  struct pp_error *err)
{
	const struct pp_assignments *kept = &pp_analysis_of(function)->assignments;
	const struct pp_source *source;

	*out = 0;
	if (load(function, instance, source_dir, err))
		return -1;
	if (!kept->has_source)
		return 0;
	if (pp_image_source_if_any(function->image, instance->declared.file,
				   pp_die_build_dir(&function->die), source_dir, &source, err))
		return -1;
	/* Otherwise a macro declares it, or the file has changed. */
	if (line < 1 || (size_t)line > source->lines.count ||
	    !strstr(source->lines.items[line - 1], name))
		return 0;
	*out = INT_MAX;
	PP_EACH(block, &kept->blocks) {
		if (block->first < line && line < block->last) {
			*out = block->last;
			break;
		}
		/* It may stand on either side of that brace. */
		if (block->first == line || block->last == line)
			*out = 0;
	}
	return 0;
}

int pp_source_has_parameter(struct pp_function *function, Dwarf_Die *instance,
			    const char *source_dir, const char *name, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_tokens tokens = { 0 };
	struct pp_row declared = pp_declared_position(instance);
	const struct pp_source *source;
	int depth = 0;

	if (!declared.file || declared.line <= 0)
		return 0;
	if (pp_image_source_if_any(function->image, declared.file, pp_die_build_dir(&function->die),
				   source_dir, &source, err))
		return -1;

	struct pp_strings head = source->lines;

	head.count = MIN(head.count, (size_t)declared.line + MAX_HEAD_LINES);
	if (pp_read_tokens(&head, declared.line, &(struct pp_addresses){ 0 }, &tokens, err))
		return -1;
	for (size_t i = 1; i + 1 < tokens.count && !is_one_of(&tokens.items[i], "{;"); i++) {
		const struct pp_token *token = &tokens.items[i];

		depth += is_one_of(token, "(") - is_one_of(token, ")");
		if (depth == 1 && pp_token_is(token, name) && is_one_of(token + 1, ",)") &&
		    (pp_is_word_char(*token[-1].text) || is_one_of(token - 1, "*&>")))
			return 1;
	}
	return 0;
}

int pp_function_assignments(struct pp_function *function, struct pp_body_instance *instance,
			    const char *source_dir, const char *name,
			    struct pp_assignment_list *out, struct pp_error *err)
{
	const struct pp_assignment_list *all = &pp_analysis_of(function)->assignments.by_name;

	if (load(function, instance, source_dir, err))
		return -1;

	size_t first = PP_COUNT_LEADING(i, all->count, strcmp(all->items[i].name, name) < 0);
	size_t end = PP_COUNT_LEADING(i, all->count, strcmp(all->items[i].name, name) <= 0);

	*out = (struct pp_assignment_list){ .items = end ? all->items + first : NULL,
					    .count = end - first };
	return 0;
}

int pp_function_skipped_declaration(struct pp_function *function, struct pp_body_instance *instance,
				    const char *source_dir, const char *name, int line, int *out,
				    struct pp_error *err)
{
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	const char *marked = pp_arena_printf(&arena, "%c%s", SKIPPED_MARK, name);
	struct pp_assignment_list found;
	int end = 0;

	*out = 0;
	if (!marked)
		return pp_fail_no_memory(err);
	if (pp_function_assignments(function, instance, source_dir, marked, &found, err))
		return -1;
	for (size_t i = pp_assignments_before(&found, line); !*out && i--;) {
		if (pp_function_block_end(function, instance, source_dir, name, found.items[i].line,
					  &end, err))
			return -1;
		*out = end > line ? found.items[i].line : 0;
	}
	return 0;
}

void pp_assignments_fini(struct pp_assignments *assignments)
{
	pp_vec_fini(&assignments->by_name);
	pp_vec_fini(&assignments->blocks);
	pp_arena_fini(&assignments->names);
	*assignments = (struct pp_assignments){ .origin = NULL };
}
