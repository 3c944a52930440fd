/* What the parsers of specs, line ranges and filters share. */
#ifndef PP_PARSER_H
#define PP_PARSER_H

#include "spec/spec.h"

#define PP_SPACES " \t\n\v\f\r"

struct pp_parser {
	const char *text, *at;
	struct pp_arena *arena;
	struct pp_error *err;
	/* While a term is parsed. */
	unsigned terms;
	bool in_brackets; /* or in a condition: white space ends nothing, and operators may come */
};

/* These ignore the locale. Bytes above 127 are letters of names in UTF-8. */
static inline bool pp_is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool pp_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool pp_is_letter(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80);
}

static inline bool pp_is_word(char c)
{
	return pp_is_letter(c) || pp_is_digit(c);
}

static inline bool pp_is_quote(char c)
{
	return c == '"' || c == '\'';
}

static inline bool pp_parser_at_break(const struct pp_parser *p)
{
	return !*p->at || pp_is_space(*p->at);
}

static inline void pp_parser_skip_space(struct pp_parser *p)
{
	p->at += strspn(p->at, PP_SPACES);
}

/* Steps over `token` if that comes next. */
static inline bool pp_parser_take(struct pp_parser *p, const char *token)
{
	if (!pp_starts_with(p->at, token))
		return false;
	p->at += strlen(token);
	return true;
}

static inline bool pp_parser_at_word(const struct pp_parser *p, const char *word)
{
	return pp_starts_with(p->at, word) && !pp_is_word(p->at[strlen(word)]);
}

static inline bool pp_parser_take_word(struct pp_parser *p, const char *word)
{
	return pp_parser_at_word(p, word) && pp_parser_take(p, word);
}

/* Whether tracefs' own fetch syntax starts here. */
static inline bool pp_starts_raw_argument(const char *text)
{
	return (*text && strchr("%@$+-\\", *text)) || pp_starts_with(text, "this_cpu_read(") ||
	       pp_starts_with(text, "this_cpu_ptr(");
}

/* Checks the text's length and characters, and steps over leading space. */
int pp_parser_init(struct pp_parser *p, const char *text, struct pp_arena *arena,
		   struct pp_error *err);

/* PP_BAD_SPEC. Two further lines of the message show the text and a caret under `where`. */
void pp_parser_error(const struct pp_parser *p, const char *where, const char *format, ...)
	PP_PRINTF(3, 4);
#define pp_parser_fail(p, where, ...) (pp_parser_error(p, where, __VA_ARGS__), -1)

int pp_parser_expect(struct pp_parser *p, const char *token);

/* A number in C's notation. `what` is for the message: "a line number". */
int pp_parser_number(struct pp_parser *p, const char *what, uint64_t most, uint64_t *out);
int pp_parser_copy(struct pp_parser *p, const char *start, const char *end, const char **out);
/* Copies a name without its backslashes, and without the quotes that it may start with. */
int pp_parser_unescape(struct pp_parser *p, const char *start, const char *end, const char **out);
/* Refuses what the kernel does not take as the name of an event or an argument. */
int pp_parser_identifier(struct pp_parser *p, const char *what, const char *start, const char *end,
			 const char **out);
/* Likewise for a group, whose name may also hold '-'. */
int pp_parser_group(struct pp_parser *p, const char *start, const char *end, const char **out);
/* Steps over the quoted text that comes next, if any does. */
int pp_parser_skip_quoted(struct pp_parser *p);

/* Steps over a function's name, which may be empty, with its signature and symbol version. */
int pp_parser_skip_function(struct pp_parser *p);
/* Steps over a file's name, which may be empty. */
int pp_parser_skip_file(struct pp_parser *p);
/* Whether a name, as typed, is a source file's rather than a function's. */
bool pp_is_source_name(const char *start, const char *end);

int pp_parse_point(struct pp_parser *p, struct pp_point *out);
int pp_parse_argument(struct pp_parser *p, struct pp_argument *out);

/* path.c */

/* A variable's or member's name, which may be qualified. `what` is for the message. */
int pp_parse_name(struct pp_parser *p, const char *what, const char **out);
/* The members and constant indexes that come next; `first`, unless NULL, goes before them. */
int pp_parse_accessors(struct pp_parser *p, const struct pp_accessor *first,
		       struct pp_argument *out);
/* A variable, $retval or $current, with its accessors. */
int pp_parse_path(struct pp_parser *p, struct pp_argument *out);

/* literal.c */

int pp_parse_number_term(struct pp_parser *p, struct pp_term *out);
/* "text" or 'c'. */
int pp_parse_quoted_term(struct pp_parser *p, struct pp_term *out);
bool pp_parser_at_quoted_term(const struct pp_parser *p);

/* term.c */

/* Whether a term starts here that looks like a raw argument. */
bool pp_parser_at_builtin(const struct pp_parser *p);
/* A value, in which only brackets may hold white space and binary operators. */
int pp_parse_operand(struct pp_parser *p, const struct pp_term **out);
int pp_parse_expression(struct pp_parser *p, const struct pp_term **out);

#endif
