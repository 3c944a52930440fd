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
	bool is_in_comment, is_done;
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

/* A directive's tokens are not kept, but a comment may start among them. */
static int read_line(struct lexer *lexer, int line, bool keeps_tokens)
{
	const char *start = lexer->lines->items[line - 1], *at = start;

	while (*at && !lexer->is_done) {
		if (lexer->is_in_comment) {
			at = strstr(at, "*/");
			if (!at)
				break;
			at += 2;
			lexer->is_in_comment = false;
		} else if (strchr(" \t\f\v\\", *at)) {
			at++;
		} else if (pp_starts_with(at, "//")) {
			break;
		} else if (pp_starts_with(at, "/*")) {
			at += 2;
			lexer->is_in_comment = true;
		} else {
			struct pp_token token = { at, token_length(at), line,
						  (int)(at - start) + 1 };

			at += token.length;
			if (!keeps_tokens)
				continue;
			if (pp_vec_push(lexer->tokens, token, lexer->err))
				return -1;
			lexer->depth += (*token.text == '{') - (*token.text == '}');
			lexer->is_done = *token.text == '}' && lexer->depth <= 0;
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
		if (!is_directive && !lexer.is_in_comment && directive_at(&lexer, line)) {
			line = skip_dead_branches(&lexer, line);
			is_directive = true;
		}
		if (read_line(&lexer, line, !is_directive))
			return -1;
		is_directive &= pp_is_continued(lines->items[line - 1]);
	}
	return 0;
}
