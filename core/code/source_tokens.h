/* The tokens of one C function, as its source file has them: no macro is expanded. */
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

static inline bool pp_token_is(const struct pp_token *token, const char *text)
{
	return token->text[0] == text[0] && token->length == strlen(text) &&
	       !memcmp(token->text, text, token->length);
}

#endif
