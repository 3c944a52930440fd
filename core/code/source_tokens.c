#include "code/source_tokens.h"

#include <limits.h>

#include "dwarf/query.h"

enum directive {
	NO_DIRECTIVE,
	OPENS_GROUP,
	NEXT_BRANCH,
	ENDS_GROUP,
	OTHER_DIRECTIVE,
};

struct lexer {
	const struct pp_strings *lines;
	const struct pp_addresses *lines_with_code;
	bool is_go, is_done;
	const char *awaited; /* what ends the comment or raw string that is open; or NULL */
	int bodies_to_skip;  /* in Go, those of the types that are being read */
	int depth;
	struct pp_tokens *tokens;
	struct pp_error *err;
};

static bool has_line(const struct lexer *lexer, int line)
{
	return line > 0 && line < INT_MAX && (size_t)line <= lexer->lines->count;
}

const char *pp_directive_of(const char *line)
{
	line += strspn(line, " \t");
	return *line == '#' ? line + 1 + strspn(line + 1, " \t") : NULL;
}

static enum directive directive_at(const struct lexer *lexer, int line)
{
	const char *text = pp_directive_of(lexer->lines->items[line - 1]);

	if (!text)
		return NO_DIRECTIVE;
	if (pp_starts_with(text, "if"))
		return OPENS_GROUP;
	if (pp_starts_with(text, "el"))
		return NEXT_BRANCH;
	return pp_starts_with(text, "endif") ? ENDS_GROUP : OTHER_DIRECTIVE;
}

/* The line of the #else, #elif or #endif that ends the branch, or the file's last. */
static int end_of_branch(const struct lexer *lexer, int line)
{
	for (int depth = 0; has_line(lexer, line + 1);) {
		enum directive directive = directive_at(lexer, ++line);

		if (!depth && (directive == NEXT_BRANCH || directive == ENDS_GROUP))
			break;
		depth += (directive == OPENS_GROUP) - (directive == ENDS_GROUP);
	}
	return line;
}

static bool has_code(const struct lexer *lexer, int first, int last)
{
	const struct pp_addresses *lines = lexer->lines_with_code;
	size_t at = PP_COUNT_LEADING(i, lines->count, lines->items[i] < (uint64_t)first);

	return at < lines->count && lines->items[at] <= (uint64_t)last;
}

/* From a directive, gives the one after which the compiler went on. */
static int skip_dead_branches(const struct lexer *lexer, int line)
{
	bool may_take = directive_at(lexer, line) == OPENS_GROUP;

	while (has_line(lexer, line + 1) && (directive_at(lexer, line) == OPENS_GROUP ||
					     directive_at(lexer, line) == NEXT_BRANCH)) {
		int end = end_of_branch(lexer, line);

		if (may_take && has_code(lexer, line, end))
			break;
		line = end;
	}
	return line;
}

static size_t token_length(const char *text)
{
	static const char pairs[][3] = {
		"&&", "||", "++", "--", "->", "==", "!=", "<=", ">=", "::"
	};
	size_t length = 1;

	if (pp_is_word_char(*text)) {
		while (pp_is_word_char(text[length]))
			length++;
	} else if (*text == '"' || *text == '\'') {
		while (text[length] && text[length] != *text)
			length += 1 + (text[length] == '\\' && text[length + 1]);
		length += text[length] != '\0';
	}
	for (size_t i = 0; i < PP_COUNT(pairs); i++)
		length += text[0] == pairs[i][0] && text[1] == pairs[i][1];
	return length;
}

static int add_token(struct lexer *lexer, const struct pp_token *token)
{
	if (lexer->is_go && !lexer->tokens->count && !pp_token_is(token, "func"))
		return 0;
	lexer->bodies_to_skip +=
		lexer->is_go && (pp_token_is(token, "struct") || pp_token_is(token, "interface")) &&
		!lexer->depth;
	lexer->depth += (*token->text == '{') - (*token->text == '}');
	lexer->is_done = *token->text == '}' && lexer->depth <= 0 && !lexer->bodies_to_skip--;
	return pp_vec_push(lexer->tokens, *token, lexer->err);
}

/* A directive's tokens are not kept, but a comment may start among them. */
static int read_line(struct lexer *lexer, int line, bool keeps_tokens)
{
	const char *start = lexer->lines->items[line - 1], *at = start;

	while (*at && !lexer->is_done) {
		if (lexer->awaited) {
			at = strstr(at, lexer->awaited);
			if (!at)
				break;
			at += strlen(lexer->awaited);
			lexer->awaited = NULL;
		} else if (strchr(" \t\f\v\\", *at)) {
			at++;
		} else if (pp_starts_with(at, "//")) {
			break;
		} else if (pp_starts_with(at, "/*")) {
			at += 2;
			lexer->awaited = "*/";
		} else {
			struct pp_token token = { at, token_length(at), line,
						  (int)(at - start) + 1 };

			at += token.length;
			if (lexer->is_go && *token.text == '`')
				lexer->awaited = "`";
			if (keeps_tokens && add_token(lexer, &token))
				return -1;
		}
	}
	return 0;
}

bool pp_is_continued(const char *line)
{
	return *line && line[strlen(line) - 1] == '\\';
}

int pp_split_tokens(const char *text, struct pp_tokens *out, struct pp_error *err)
{
	struct pp_strings lines = { .items = &text, .count = 1 };
	/* No brace is to end it. */
	struct lexer lexer = { &lines, .depth = INT_MAX / 2, .tokens = out, .err = err };

	return read_line(&lexer, 1, true);
}

int pp_read_tokens(const struct pp_strings *lines, int first,
		   const struct pp_addresses *lines_with_code, struct pp_tokens *out,
		   struct pp_error *err)
{
	struct lexer lexer = { lines, lines_with_code, .tokens = out, .err = err };
	bool is_directive = false;

	for (int line = first; has_line(&lexer, line) && !lexer.is_done; line++) {
		if (!is_directive && !lexer.awaited && directive_at(&lexer, line)) {
			line = skip_dead_branches(&lexer, line);
			is_directive = true;
		}
		if (read_line(&lexer, line, !is_directive))
			return -1;
		is_directive &= pp_is_continued(lines->items[line - 1]);
	}
	return 0;
}

static bool ends_go_statement(const struct pp_token *token)
{
	return pp_is_word_char(*token->text) || strchr(")]}\"'`", *token->text) ||
	       pp_token_is(token, "++") || pp_token_is(token, "--");
}

int pp_read_go_tokens(const struct pp_strings *lines, int first, struct pp_tokens *out,
		      struct pp_error *err)
{
	struct lexer lexer = { lines, .is_go = true, .tokens = out, .err = err };

	for (int line = first; has_line(&lexer, line) && !lexer.is_done;
	     line += out->count ? 1 : -1) {
		if (read_line(&lexer, line, true))
			return -1;
		if (!out->count)
			lexer.awaited = NULL;
		else if (!lexer.awaited && ends_go_statement(&out->items[out->count - 1]) &&
			 pp_vec_push(out, ((struct pp_token){ ";", 1, line, 0 }), err))
			return -1;
	}
	if (!lexer.is_done)
		out->count = 0;
	return 0;
}
