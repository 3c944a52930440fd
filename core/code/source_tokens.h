/* The tokens of one C or Go function, as its source file has them: no macro is expanded. */
#ifndef PP_CODE_SOURCE_TOKENS_H
#define PP_CODE_SOURCE_TOKENS_H

#include "base/vec.h"

struct pp_token {
	const char *text; /* borrowed from the lines */
	size_t length;
	int line, column; /* as in a line table: from 1, and in bytes */
};

PP_VEC(pp_tokens, struct pp_token);

/*
 * Reads from the line `first` up to the brace that ends the first body, or else to the end of the
 * file. Of the branches of an #if it takes the first that has one of `lines_with_code`.
 */
int pp_read_tokens(const struct pp_strings *lines, int first,
		   const struct pp_addresses *lines_with_code, struct pp_tokens *out,
		   struct pp_error *err);
/*
 * Reads from the `func` on the line `first`, or else the last before it, to the end of its body.
 * The semicolons that Go inserts at the ends of lines have column 0.
 */
int pp_read_go_tokens(const struct pp_strings *lines, int first, struct pp_tokens *out,
		      struct pp_error *err);
/* Those of one line, which has no directive. */
int pp_split_tokens(const char *text, struct pp_tokens *out, struct pp_error *err);

/* What follows the line's '#', or NULL if it is no directive. */
const char *pp_directive_of(const char *line);
/* Whether the line ends in a backslash. */
bool pp_is_continued(const char *line);

static inline int pp_compare_tokens(const struct pp_token *a, const struct pp_token *b)
{
	return PP_COMPARE(a->length, b->length) ?: memcmp(a->text, b->text, a->length);
}

static inline bool pp_token_is(const struct pp_token *token, const char *text)
{
	return token->text[0] == text[0] && token->length == strlen(text) &&
	       !memcmp(token->text, text, token->length);
}

static inline bool pp_is_false(const struct pp_token *token)
{
	return pp_token_is(token, "0") || pp_token_is(token, "false");
}

#endif
