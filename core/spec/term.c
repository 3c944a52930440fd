/* Expressions in C's notation. */
#include "spec/parser.h"

static const struct builtin {
	const char *name;
	enum pp_term_kind kind;
} builtins[] = {
	{ "$pid", PP_TERM_PID },   { "$tid", PP_TERM_TID },	      { "$cpu", PP_TERM_CPU },
	{ "$comm", PP_TERM_COMM }, { "$duration", PP_TERM_DURATION },
};

/* A token comes before any that it starts with. */
static const struct binary_operator {
	const char *token;
	enum pp_term_kind kind;
	int precedence;
} operators[] = {
	{ "||", PP_TERM_EITHER, 1 },  { "&&", PP_TERM_BOTH, 2 },     { "|", PP_TERM_OR, 3 },
	{ "^", PP_TERM_XOR, 4 },      { "&", PP_TERM_AND, 5 },	     { "==", PP_TERM_EQUAL, 6 },
	{ "!=", PP_TERM_UNEQUAL, 6 }, { "<<", PP_TERM_SHL, 8 },	     { ">>", PP_TERM_SHR, 8 },
	{ "<=", PP_TERM_AT_MOST, 7 }, { ">=", PP_TERM_AT_LEAST, 7 }, { "<", PP_TERM_LESS, 7 },
	{ ">", PP_TERM_GREATER, 7 },  { "+", PP_TERM_ADD, 9 },	     { "-", PP_TERM_SUB, 9 },
	{ "*", PP_TERM_MUL, 10 },     { "/", PP_TERM_DIV, 10 },	     { "%", PP_TERM_MOD, 10 },
};

static int parse_binary(struct pp_parser *p, int precedence, const struct pp_term **out);
static int parse_unary(struct pp_parser *p, const struct pp_term **out);

/* Counting terms as they open bounds the recursion, here and wherever they are walked. */
static int count_term(struct pp_parser *p)
{
	if (++p->terms <= PP_MAX_TERMS)
		return 0;
	return pp_parser_fail(p, p->at, "an expression has at most %d parts", PP_MAX_TERMS);
}

static int keep(struct pp_parser *p, const char *start, struct pp_term term,
		const struct pp_term **out)
{
	struct pp_term *kept = pp_arena_alloc(p->arena, sizeof(*kept));
	const char *end = p->at;

	if (!kept)
		return pp_fail_no_memory(p->err);
	while (end > start && pp_is_space(end[-1]))
		end--;
	*kept = term;
	*out = kept;
	return pp_parser_copy(p, start, end, &kept->text);
}

static void skip_inner_space(struct pp_parser *p)
{
	if (p->in_brackets)
		pp_parser_skip_space(p);
}

/* An expression and the white space after it. */
static int parse_inner(struct pp_parser *p, const struct pp_term **out)
{
	bool was_in_brackets = p->in_brackets;
	int status;

	p->in_brackets = true;
	status = parse_binary(p, 0, out);
	p->in_brackets = was_in_brackets;
	return status;
}

static bool at_any_word(const struct pp_parser *p, const char *const *words)
{
	while (*words && !pp_parser_at_word(p, *words))
		words++;
	return *words;
}

static void skip_qualifiers(struct pp_parser *p)
{
	do
		pp_parser_skip_space(p);
	while (pp_parser_take_word(p, "const") || pp_parser_take_word(p, "volatile"));
}

static int parse_type(struct pp_parser *p, struct pp_term *term)
{
	PP_AUTO_TEXT struct pp_text name = { 0 };
	const char *word;

	skip_qualifiers(p);
	do {
		if (pp_parse_name(p, "a type", &word))
			return -1;
		pp_text_add(&name, "%s%s", name.length ? " " : "", word);
		skip_qualifiers(p);
	} while (pp_is_letter(*p->at));
	for (; pp_parser_take(p, "*"); skip_qualifiers(p))
		term->type.pointers++;
	if (pp_text_check(&name, p->err))
		return -1;
	return pp_parser_copy(p, name.chars, name.chars + name.length, &term->type.name);
}

/* The parser knows no types, so "(name)" is a cast only if an operand follows at once. */
static bool at_cast(const struct pp_parser *p)
{
	static const char *const keywords[] = { "struct",   "union",  "class",	  "enum", "const",
						"volatile", "signed", "unsigned", "char", "short",
						"int",	    "long",   NULL };
	struct pp_parser ahead = *p;
	struct pp_term type = { .kind = PP_TERM_CAST };
	struct pp_error ignored;

	ahead.err = &ignored;
	if (!pp_parser_take(&ahead, "("))
		return false;
	pp_parser_skip_space(&ahead);
	if (at_any_word(&ahead, keywords))
		return true;
	ahead.in_brackets = false;
	if (!pp_is_letter(*ahead.at) || parse_type(&ahead, &type) || !pp_parser_take(&ahead, ")"))
		return false;
	if (type.type.pointers)
		return true;
	if (p->in_brackets && pp_is_space(*ahead.at)) {
		pp_parser_skip_space(&ahead);
		return pp_is_word(*ahead.at) || *ahead.at == '$' || *ahead.at == '(';
	}
	if (pp_starts_with(ahead.at, "->") || pp_starts_with(ahead.at, "&&") ||
	    pp_starts_with(ahead.at, "@user"))
		return false;
	return pp_is_word(*ahead.at) || (*ahead.at && strchr("$@(*&-~", *ahead.at));
}

static int parse_cast(struct pp_parser *p, struct pp_term *term)
{
	bool was_in_brackets = p->in_brackets;

	term->kind = PP_TERM_CAST;
	p->at++;
	p->in_brackets = false; /* so that a '<' opens template arguments */
	if (parse_type(p, term) || pp_parser_expect(p, ")"))
		return -1;
	p->in_brackets = was_in_brackets;
	pp_parser_skip_space(p);
	return parse_unary(p, &term->left);
}

/* After "container_of(". */
static int parse_container(struct pp_parser *p, struct pp_term *term)
{
	struct pp_accessor member = { .kind = PP_ACCESS_DOT };

	term->kind = PP_TERM_CONTAINER;
	if (parse_inner(p, &term->left) || pp_parser_expect(p, ",") || parse_type(p, term))
		return -1;
	if (term->type.pointers)
		return pp_parser_fail(p, p->at,
				      "container_of takes the struct's type, with no '*'");
	if (pp_parser_expect(p, ","))
		return -1;
	pp_parser_skip_space(p);
	if (pp_parse_name(p, "a member", &member.member) ||
	    pp_parse_accessors(p, &member, &term->path))
		return -1;
	pp_parser_skip_space(p);
	return pp_parser_expect(p, ")");
}

static const struct builtin *builtin_at(const struct pp_parser *p)
{
	for (size_t i = 0; i < PP_COUNT(builtins); i++)
		if (pp_parser_at_word(p, builtins[i].name))
			return &builtins[i];
	return NULL;
}

static bool at_path_word(const struct pp_parser *p)
{
	return pp_parser_at_word(p, "$retval") || pp_parser_at_word(p, "$current");
}

bool pp_parser_at_builtin(const struct pp_parser *p)
{
	return builtin_at(p) || at_path_word(p) || pp_starts_with(p->at, "@entry(");
}

/* Of tracefs' syntax, a term takes what is one word: %REGISTER, $argN, @SYMBOL. */
static int parse_raw(struct pp_parser *p, struct pp_argument *out)
{
	const char *start = p->at++;

	while (pp_is_word(*p->at))
		p->at++;
	out->kind = PP_ARGUMENT_RAW;
	return pp_parser_copy(p, start, p->at, &out->text);
}

static int parse_primary(struct pp_parser *p, const struct pp_term **out)
{
	const struct builtin *builtin = builtin_at(p);
	struct pp_term term = { .kind = PP_TERM_PATH };
	const char *start = p->at;
	int status = 0;

	if (pp_parser_take(p, "("))
		return parse_inner(p, out) ?: pp_parser_expect(p, ")");
	if (builtin) {
		term.kind = builtin->kind;
		p->at += strlen(builtin->name);
	} else if (pp_parser_take(p, "@entry(")) {
		term.kind = PP_TERM_AT_ENTRY;
		status = parse_inner(p, &term.left) ?: pp_parser_expect(p, ")");
	} else if (pp_parser_take(p, "container_of(")) {
		status = parse_container(p, &term);
	} else if (pp_is_digit(*p->at)) {
		status = pp_parse_number_term(p, &term);
	} else if (pp_parser_at_quoted_term(p)) {
		status = pp_parse_quoted_term(p, &term);
	} else if (*p->at && strchr("%$@", *p->at) && !at_path_word(p)) {
		status = parse_raw(p, &term.path);
	} else {
		status = pp_parse_path(p, &term.path);
	}
	return status ?: keep(p, start, term, out);
}

static int parse_postfix(struct pp_parser *p, const struct pp_term **out)
{
	const char *start = p->at;

	if (parse_primary(p, out))
		return -1;
	for (;;) {
		struct pp_term term = { .kind = PP_TERM_MEMBER, .left = *out };

		skip_inner_space(p);
		if (pp_parse_accessors(p, NULL, &term.path))
			return -1;
		if (!term.path.accessor_count) {
			if (!pp_parser_take(p, "["))
				return 0;
			term.kind = PP_TERM_ELEMENT;
			if (parse_inner(p, &term.right) || pp_parser_expect(p, "]"))
				return -1;
		}
		if (count_term(p) || keep(p, start, term, out))
			return -1;
	}
}

static int parse_unary(struct pp_parser *p, const struct pp_term **out)
{
	static const char signs[] = "*&-~!";
	static const enum pp_term_kind kinds[] = { PP_TERM_POINTEE, PP_TERM_ADDRESS,
						   PP_TERM_NEGATIVE, PP_TERM_COMPLEMENT,
						   PP_TERM_NOT };
	struct pp_term term = { .left = NULL };

	skip_inner_space(p);

	const char *start = p->at, *sign = *start ? strchr(signs, *start) : NULL;

	if (count_term(p))
		return -1;
	if (at_cast(p))
		return parse_cast(p, &term) ?: keep(p, start, term, out);
	if (!sign)
		return parse_postfix(p, out);
	p->at++;
	term.kind = kinds[sign - signs];
	return parse_unary(p, &term.left) ?: keep(p, start, term, out);
}

static const struct binary_operator *operator_at(const struct pp_parser *p)
{
	for (size_t i = 0; i < PP_COUNT(operators); i++)
		if (pp_starts_with(p->at, operators[i].token))
			return &operators[i];
	return NULL;
}

/* Takes the operators that bind more tightly than `precedence`. */
static int parse_binary(struct pp_parser *p, int precedence, const struct pp_term **out)
{
	const struct binary_operator *next;

	pp_parser_skip_space(p);

	const char *start = p->at;

	if (parse_unary(p, out))
		return -1;
	while ((next = operator_at(p)) && next->precedence > precedence) {
		struct pp_term term = { .kind = next->kind, .left = *out };

		p->at += strlen(next->token);
		if (parse_binary(p, next->precedence, &term.right) || keep(p, start, term, out))
			return -1;
	}
	if (!next && *p->at == '=')
		return pp_parser_fail(p, p->at, "nothing can be assigned; to compare, write '=='");
	return 0;
}

int pp_parse_operand(struct pp_parser *p, const struct pp_term **out)
{
	p->terms = 0;
	return parse_unary(p, out);
}

int pp_parse_expression(struct pp_parser *p, const struct pp_term **out)
{
	p->terms = 0;
	return parse_inner(p, out);
}
