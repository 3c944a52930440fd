/* Where a name ends. Those of C++, Rust and Go hold the grammar's own punctuation, and spaces. */
#include <ctype.h>

#include "spec/parser.h"

/* Longest first. "()" and "[]" are covered by bracket matching. */
static const char *const operators[] = {
	"<=>", "<<=", ">>=", "->*", "\"\" ", "<<", ">>", "<=", ">=", "==", "!=", "++", "+=",
	"-=",  "*=",  "/=",  "%=",  "^=",    "&=", "|=", "->", "<",  ">",  "=",	 "+",  "%",
};

static const char *const source_suffixes[] = {
	"c",   "h",   "S",   "s",   "C",   "H",	  "cc",	 "cp",	"cpp", "cxx", "c++", "hh",
	"hpp", "hxx", "h++", "tcc", "ipp", "inl", "inc", "def", "rs",  "go",  "y",   "yy",
	"l",   "ll",  "asm", "cu",  "zig", "adb", "ads", "f90", "F90", "mm",  "pyx", "i",
};

static bool starts_with_word(const char *text, const char *word)
{
	return pp_starts_with(text, word) && !pp_is_word(text[strlen(word)]);
}

/* The length of "operator<" or its like at `at`, else 0. */
static size_t operator_length(const char *start, const char *at)
{
	const size_t keyword = strlen("operator");
	const char *sign = at + keyword;

	if (*at != 'o' || !starts_with_word(at, "operator") || (at > start && pp_is_word(at[-1])))
		return 0;
	if (*sign == ' ' && ((at > start && at[-1] == ':') || starts_with_word(sign, " new") ||
			     starts_with_word(sign, " delete")))
		return keyword + 1;
	for (size_t i = 0; i < PP_COUNT(operators); i++) {
		size_t length = strlen(operators[i]);

		/* In "operator++4" and "operator%return", the last sign is the grammar's. */
		if (pp_starts_with(sign, operators[i]) &&
		    (*sign == '"' || !pp_is_word(sign[length])))
			return keyword + length;
	}
	return 0;
}

/* Whether the text before a '(' or '<' is the start of a value or a condition. */
static bool starts_term(const char *start, const char *end)
{
	if (starts_with_word(start, "if") || starts_with_word(start, "container_of"))
		return true;
	for (const char *at = start; at < end; at++)
		if (*at == '[' && at[1] != ']' && !pp_starts_with(at, "[abi:"))
			return true;
	return false;
}

/* Whether these words lead to a signature, as in "long f<long>(long)", and not to arguments. */
static bool signature_follows(const char *at)
{
	while (pp_is_letter(*at) && !pp_starts_raw_argument(at)) {
		const char *word = at;

		at += strcspn(at, "(<=;" PP_SPACES);
		if (starts_term(word, at))
			return false;
		if (*at == '(' || *at == '<')
			return strchr(at, '(');
		at += strspn(at, PP_SPACES);
	}
	return pp_starts_with(at, "(anonymous ");
}

/* Whether the name goes on after the space at `at`. */
static bool continues_after(const char *at)
{
	const char *next = at + strspn(at, PP_SPACES);

	if (starts_with_word(next, "const") || starts_with_word(next, "volatile") || *next == '<' ||
	    pp_starts_with(next, "[clone "))
		return true;
	if (*next == '&')
		return !pp_is_word(next[1]) && !(next[1] && strchr("(*$", next[1]));
	return signature_follows(next);
}

/* As in "include/c++/12/bits/move.h". */
static bool is_plus_in_path(const char *at)
{
	return !pp_is_digit(at[1]) && at[strcspn(at, "./:" PP_SPACES)] &&
	       strchr("./:", at[strcspn(at, "./:" PP_SPACES)]);
}

static bool is_version(const char *start)
{
	const char *end = start + strcspn(start, ":;+%@" PP_SPACES);
	const char *dot = memrchr(start, '.', (size_t)(end - start));

	if (start == end || pp_is_quote(*start) || start + strcspn(start, "/*?[\\") < end)
		return false;
	return !(dot && pp_is_letter(dot[1])) && !(*end == '+' && is_plus_in_path(end));
}

static bool ends_file(const char *at)
{
	switch (*at) {
	case '+':
		return !is_plus_in_path(at);
	case '%':
		/* Go spells a dot in an import path as %2e. */
		return !isxdigit((unsigned char)at[1]) || !isxdigit((unsigned char)at[2]);
	default:
		return !*at || *at == ':' || *at == ';' || *at == '@' || pp_is_space(*at);
	}
}

/* The length of what is part of a name at `at` whatever the brackets around it, else 0. */
static size_t literal_length(const char *start, const char *at)
{
	if ((at[0] == '\\' && at[1]) || pp_starts_with(at, "::") || pp_starts_with(at, "@@"))
		return 2;
	/* Rust's function types, as its two manglings spell them. */
	if (pp_starts_with(at, "->") || pp_starts_with(at, ".>"))
		return 2;
	return operator_length(start, at);
}

static bool ends_function(const char *start, const char *at)
{
	if (pp_is_space(*at))
		return at == start || !continues_after(at);
	if (*at == '@')
		return at == start || !is_version(at + 1);
	return *at == '=' || ends_file(at);
}

int pp_parser_skip_function(struct pp_parser *p)
{
	const char *start = p->at, *opened = NULL;
	/* Inside other brackets, '<' and '>' may be comparisons. */
	size_t brackets = 0, angles = 0;

	if (pp_parser_skip_quoted(p))
		return -1;
	while (*p->at) {
		/* A fast path, since -F parses every name that it prints. */
		if (p->at > start && pp_is_word(p->at[-1]) && pp_is_word(*p->at)) {
			const char *end = p->at;

			while (pp_is_word(*end))
				end++;
			p->at = end;
			continue;
		}

		size_t literal = literal_length(start, p->at);

		if (literal) {
			p->at += literal;
			continue;
		}
		if (!brackets && !angles) {
			if (ends_function(start, p->at))
				return 0;
			opened = p->at;
		}
		if (*p->at == '(' || *p->at == '[' || *p->at == '{')
			brackets++;
		else if (*p->at == '<' && !brackets)
			angles++;
		else if (*p->at == ')' || *p->at == ']' || *p->at == '}'
				 ? !brackets--
				 : *p->at == '>' && !brackets && !angles--)
			return pp_parser_fail(p, p->at, "this '%c' closes nothing", *p->at);
		p->at++;
	}
	if (brackets || angles)
		return pp_parser_fail(p, opened, "this '%c' is never closed", *opened);
	return 0;
}

int pp_parser_skip_file(struct pp_parser *p)
{
	if (pp_parser_skip_quoted(p))
		return -1;
	while (!ends_file(p->at))
		p->at += p->at[0] == '\\' && p->at[1] ? 2 : 1;
	return 0;
}

bool pp_is_source_name(const char *start, const char *end)
{
	if (end - start > 2 && pp_is_quote(*start) && end[-1] == *start) {
		start++;
		end--;
	}

	const char *slash = memrchr(start, '/', (size_t)(end - start));
	const char *base = slash ? slash + 1 : start;
	const char *dot = memrchr(base, '.', (size_t)(end - base));

	/* A Go function has a dot after its import path's last slash; "operator/" has no file. */
	if (!dot)
		return slash && slash > start && slash[-1] != '\\' && pp_is_word(*base) &&
		       start + strcspn(start, "(<:") >= end;
	if (dot > start && dot[-1] == '\\')
		return false;
	for (size_t i = 0; i < PP_COUNT(source_suffixes); i++)
		if (strlen(source_suffixes[i]) == (size_t)(end - dot - 1) &&
		    pp_starts_with(dot + 1, source_suffixes[i]))
			return true;
	return *start == '/';
}
