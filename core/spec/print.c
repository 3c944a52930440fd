/* From a spec back to text. */
#include "spec/parser.h"

static void print_escaped(const char *name, bool first_too, const char *plain, struct pp_text *out)
{
	for (const char *at = name; *at; at++) {
		bool is_plain = pp_is_word(*at) || strchr(plain, *at);

		pp_text_add(out, is_plain && (at > name || !first_too) ? "%c" : "\\%c", *at);
	}
}

bool pp_spec_takes_function(const char *name)
{
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	struct pp_point point = { 0 };
	struct pp_parser parser;
	struct pp_error err;
	const char *end = name;

	/* Listings ask for every name, and most are one word. */
	while (pp_is_word(*end) && !(*end & 0x80))
		end++;
	if (!*end && pp_is_letter(*name) && end - name <= PP_MAX_SPEC_LENGTH)
		return true;
	return !pp_parser_init(&parser, name, &arena, &err) && !pp_parse_point(&parser, &point) &&
	       point.function && !strcmp(point.function, name);
}

void pp_spec_print_function(const char *name, struct pp_text *out)
{
	if (pp_spec_takes_function(name))
		pp_text_add(out, "%s", name);
	else
		print_escaped(name, !pp_is_letter(*name), "*?,&~-$#!", out);
}

static void print_place(const struct pp_point *point, struct pp_text *out)
{
	if (point->kind == PP_POINT_ADDRESS) {
		pp_text_add(out, "0x%" PRIx64, point->address);
	} else if (point->kind == PP_POINT_USDT && point->provider) {
		pp_text_add(out, "%%sdt_%s:%s", point->provider, point->marker);
	} else if (point->kind == PP_POINT_USDT) {
		pp_text_add(out, "%%%s", point->marker);
	} else if (point->module && point->function && !pp_is_letter(*point->function)) {
		print_escaped(point->function, true, "", out);
	} else if (point->function) {
		pp_spec_print_function(point->function, out);
	}
}

static void print_file(const struct pp_point *point, struct pp_text *out)
{
	const char *file = point->file;
	bool is_clear = pp_is_letter(*file) && pp_is_source_name(file, file + strlen(file));

	if (point->function || point->marker || !is_clear)
		pp_text_add(out, "@");
	/* A backslash tells a file from a symbol's version. */
	print_escaped(file, !is_clear, "./*?-", out);
}

static void print_point(const struct pp_point *point, struct pp_text *out)
{
	if (point->module)
		pp_text_add(out, "%s:", point->module);
	print_place(point, out);
	if (point->file)
		print_file(point, out);
	if (point->every_line)
		pp_text_add(out, ":*");
	else if (point->kind == PP_POINT_LINE)
		pp_text_add(out, ":%d", point->line);
	else if (point->kind == PP_POINT_OFFSET)
		pp_text_add(out, "+%" PRIu64, point->offset);
	else if (point->kind == PP_POINT_PATTERN)
		pp_text_add(out, ";%s", point->pattern);
	if (point->is_return)
		pp_text_add(out, "%%return");
}

void pp_spec_print(const struct pp_spec *spec, struct pp_text *out)
{
	if (spec->group)
		pp_text_add(out, "%s:", spec->group);
	if (spec->event)
		pp_text_add(out, "%s=", spec->event);
	print_point(&spec->point, out);
	PP_EACH(argument, &spec->arguments) {
		pp_text_add(out, " ");
		if (argument->name)
			pp_text_add(out, "%s=", argument->name);
		pp_text_add(out, "%s", argument->text);
		if (argument->cast.text)
			pp_text_add(out, ":%s", argument->cast.text);
		if (argument->user)
			pp_text_add(out, "@user");
	}
	if (spec->condition)
		pp_text_add(out, " if (%s)", spec->condition->text);
}
