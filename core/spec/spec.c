/* [[GROUP:]EVENT=]POINT [ARGUMENT]... [if CONDITION] */
#include "spec/parser.h"

static int parse_event(struct pp_parser *p, struct pp_spec *spec)
{
	const char *start = p->at, *colon = NULL;

	if (pp_parser_skip_function(p))
		return -1;
	if (*p->at == ':') {
		colon = p->at++;
		if (pp_parser_skip_function(p))
			return -1;
	}
	if (*p->at != '=') {
		p->at = start;
		return 0;
	}
	if (colon && pp_parser_group(p, start, colon, &spec->group))
		return -1;
	p->at++;
	return pp_parser_identifier(p, "an event", colon ? colon + 1 : start, p->at - 1,
				    &spec->event);
}

static bool take_if(struct pp_parser *p)
{
	return pp_parser_at_word(p, "if") && p->at[strlen("if")] != '=' && pp_parser_take(p, "if");
}

static int parse_condition(struct pp_parser *p, struct pp_spec *spec)
{
	if (pp_parse_expression(p, &spec->condition))
		return -1;
	return *p->at ? pp_parser_fail(p, p->at, "expected an operator; the condition comes last")
		      : 0;
}

static int parse_spec(const char *text, struct pp_spec *spec, struct pp_error *err)
{
	struct pp_parser parser, *p = &parser;

	if (pp_parser_init(p, text, &spec->arena, err) ||
	    pp_parser_copy(p, text, text + strlen(text), &spec->text) || parse_event(p, spec))
		return -1;

	const char *point = p->at;

	if (pp_parse_point(p, &spec->point) || pp_parser_copy(p, point, p->at, &spec->point_text))
		return -1;
	for (pp_parser_skip_space(p); *p->at; pp_parser_skip_space(p)) {
		struct pp_argument argument = { 0 };

		if (take_if(p))
			return parse_condition(p, spec);
		if (pp_parse_argument(p, &argument) || pp_vec_push(&spec->arguments, argument, err))
			return -1;
	}
	return 0;
}

int pp_spec_parse(const char *text, struct pp_spec **out, struct pp_error *err)
{
	struct pp_spec *spec = calloc(1, sizeof(*spec));

	if (!spec)
		return pp_fail_no_memory(err);
	if (parse_spec(text, spec, err)) {
		pp_spec_free(spec);
		return -1;
	}
	*out = spec;
	return 0;
}

void pp_spec_free(struct pp_spec *spec)
{
	if (!spec)
		return;
	pp_vec_fini(&spec->arguments);
	pp_arena_fini(&spec->arena);
	free(spec);
}
