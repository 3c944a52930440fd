#include <ctype.h>
#include <errno.h>
#include <stdio.h>

#include "base/lookalike.h"
#include "base/suggest.h"
#include "cli/options.h"

static int check_long_name(const struct pp_cli_options *options, const char *word,
			   struct pp_error *err)
{
	char name[64];
	struct pp_suggestions near = { .wanted = name };

	snprintf(name, sizeof(name), "%.*s", (int)strcspn(word + 2, "="), word + 2);
	for (const struct option *known = options->names; known->name; known++) {
		if (strcmp(known->name, name)) {
			pp_suggestions_offer(&near, known->name);
			continue;
		}
		if (known->has_arg == no_argument && strchr(word, '='))
			return pp_fail(err, PP_USAGE, "option '--%s' takes no value", name);
		return 0;
	}
	pp_error_set(err, PP_USAGE, "unknown option '--%s'", name);
	pp_suggestions_append(&near, err);
	return -1;
}

int pp_cli_check_not_pasted(const char *word, size_t length, struct pp_error *err)
{
	for (size_t at = 0; at < length; at++) {
		const struct pp_lookalike *odd = pp_lookalike_at(word + at);

		if (odd)
			return pp_fail(err, PP_USAGE, "'%s' has %s, not a plain '%c'", word,
				       odd->name, odd->plain);
	}
	return 0;
}

/* Else a pasted option would be taken for a spec to add, or for another option's value. */
static int check_option_not_pasted(const char *word, struct pp_error *err)
{
	const struct pp_lookalike *first = pp_lookalike_at(word);

	if (word[0] != '-' && !(first && strchr("- ", first->plain)))
		return 0;
	return pp_cli_check_not_pasted(
		word, pp_starts_with(word, "--") ? strcspn(word, "=") : strnlen(word, 3), err);
}

static int next_word(struct pp_cli_options *options)
{
	if (optind >= options->argc)
		return PP_OPTION_END;
	options->value = options->argv[optind++];
	return PP_OPTION_WORD;
}

int pp_cli_next_option(struct pp_cli_options *options, struct pp_error *err)
{
	const char *word = optind < options->argc ? options->argv[optind] : "";
	bool is_long = pp_starts_with(word, "--") && word[2];
	char letters[128];
	int option;

	if (options->only_words)
		return next_word(options);
	if (check_option_not_pasted(word, err) || (is_long && check_long_name(options, word, err)))
		return PP_OPTION_ERROR;
	snprintf(letters, sizeof(letters), "-:%s", options->letters);
	option = getopt_long(options->argc, options->argv, letters, options->names, NULL);
	options->value = optarg;
	switch (option) {
	case PP_OPTION_END:
		options->only_words = true;
		return next_word(options);
	case ':':
		pp_error_set(err, PP_USAGE, "option '%s' needs a value", word);
		return PP_OPTION_ERROR;
	case '?':
		pp_error_set(err, PP_USAGE, "unknown option '-%c'", optopt);
		return PP_OPTION_ERROR;
	default:
		return option;
	}
}

const char *pp_cli_optional_value(struct pp_cli_options *options)
{
	if (!options->value && optind < options->argc && options->argv[optind][0] != '-')
		next_word(options);
	return options->value;
}

int pp_cli_list_add(struct pp_strings *list, const char *value, struct pp_error *err)
{
	if (pp_vec_push(list, value, err) || pp_vec_push(list, NULL, err))
		return -1;
	list->count--;
	return 0;
}

const char *pp_cli_long_name(const struct option *names, int option)
{
	while (names->name && names->val != option)
		names++;
	return names->name;
}

bool pp_cli_wants_json(int argc, char **argv)
{
	for (int i = 1; i < argc && strcmp(argv[i], "--"); i++)
		if (!strcmp(argv[i], "--json"))
			return true;
	return false;
}

int pp_cli_number(const char *option, const char *text, uint64_t least, uint64_t most,
		  uint64_t *out, struct pp_error *err)
{
	uint64_t value;
	char *end;

	errno = 0;
	value = strtoull(text, &end, 0);
	if (!isdigit((unsigned char)*text) || *end || errno || value < least || value > most)
		return pp_fail(err, PP_USAGE,
			       "%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'",
			       option, least, most, text);
	*out = value;
	return 0;
}

int pp_cli_take_returns(enum pp_returns *out, const char *value, struct pp_error *err)
{
	static const char *const words[] = { [PP_RETURNS_AUTO] = "auto",
					     [PP_RETURNS_KERNEL] = "kernel",
					     [PP_RETURNS_INSTRUCTIONS] = "instructions" };

	for (*out = 0; *out < PP_COUNT(words); ++*out)
		if (strcmp(value, words[*out]) == 0)
			return 0;
	return pp_fail(err, PP_USAGE, "--returns takes auto, kernel or instructions, not '%s'",
		       value);
}
