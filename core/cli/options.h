/* Reading a command's arguments. */
#ifndef PP_CLI_OPTIONS_H
#define PP_CLI_OPTIONS_H

#include <getopt.h>

#include "base/sized.h"
#include "base/vec.h"
#include "probeproof.h"

enum {
	PP_OPTION_END = -1,
	PP_OPTION_WORD = 1, /* not an option, or after "--"; it is in `value` */
	PP_OPTION_ERROR = '?',
	PP_OPTION_OWN = 0x200, /* a command numbers its long-only options from here */
};

/* Set the first four members, and leave the rest zero. */
struct pp_cli_options {
	int argc;
	char **argv;
	const char *letters; /* as for getopt, with no leading '+', '-' or ':' */
	const struct option *names;

	const char *value; /* of the last option or word, or NULL */
	bool only_words;   /* "--" was seen */
};

/*
 * getopt_long, but arguments come in the order typed, long options cannot be abbreviated, and an
 * unknown option or a missing value fills *err.
 */
int pp_cli_next_option(struct pp_cli_options *options, struct pp_error *err);
/* For an option with an optional value: its value, or the next word unless that is an option. */
const char *pp_cli_optional_value(struct pp_cli_options *options);

/* Whether --json is among the arguments, so that usage errors before it are JSON too. */
bool pp_cli_wants_json(int argc, char **argv);
/* A whole number from `least` to `most`, in C's notation. `option` is for the message. */
int pp_cli_number(const char *option, const char *text, uint64_t least, uint64_t most,
		  uint64_t *out, struct pp_error *err);

/* The value of --returns. */
int pp_cli_take_returns(enum pp_returns *out, const char *value, struct pp_error *err);

/* Names a typographic dash, quote or space among the first `length` bytes. */
int pp_cli_check_not_pasted(const char *word, size_t length, struct pp_error *err);
/* For an option that can be repeated. NULL follows the last item, as the library wants. */
int pp_cli_list_add(struct pp_strings *list, const char *value, struct pp_error *err);

/* Without its dashes; NULL if `names` lacks the option. */
const char *pp_cli_long_name(const struct option *names, int option);

#endif
