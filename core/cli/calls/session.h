/* What `calls` and `annotate` share: their inputs, and the functions that they show. */
#ifndef PP_CLI_CALLS_SESSION_H
#define PP_CLI_CALLS_SESSION_H

#include "base/text.h"
#include "base/vec.h"
#include "cli/inputs.h"

enum {
	PP_OPTION_OBJDUMP = PP_OPTION_OWN,
	PP_OPTION_DEPTH,
	PP_OPTION_AFTER_CALLS, /* a command numbers its own from here */
};

// clang-format off
#define PP_CLI_CALLS_NAMES                                          \
	PP_CLI_INPUT_NAMES,                                         \
	{ "objdump", required_argument, NULL, PP_OPTION_OBJDUMP },  \
	{ "depth", required_argument, NULL, PP_OPTION_DEPTH },      \
	{ "help", no_argument, NULL, 'h' }
#define PP_CLI_CALLS_HELP \
	PP_CLI_INPUT_HELP \
	"      --objdump PATH         GNU objdump or llvm-objdump; by default one that fits\n"
// clang-format on

PP_VEC(pp_cli_functions, struct pp_function_info);

/* For a local: `PP_CLEANUP(pp_cli_session_fini) struct pp_cli_session session = { 0 };` */
struct pp_cli_session {
	struct pp_cli_inputs inputs;
	struct pp_strings patterns;
	const char *objdump;
	uint64_t depth; /* 0 if not given */
	bool help;

	struct pp_session *files;
	struct pp_image *image;
	struct pp_disassembly *code;
	struct pp_cli_functions functions; /* those of `code` */
};

/* Records a word, or an option of PP_CLI_CALLS_NAMES; fails for PP_OPTION_ERROR. */
int pp_cli_session_take(struct pp_cli_session *session, int option, const char *value,
			struct pp_error *err);
/*
 * Reads the functions that were named, and their callees to the depth. Without a depth, a non-zero
 * `enough` adds the direct callees, and then further ones until there are that many functions.
 */
int pp_cli_session_open(struct pp_cli_session *session, unsigned enough, struct pp_error *err);
void pp_cli_session_fini(struct pp_cli_session *session);

/* Appends the name, demangled. */
void pp_cli_add_name(struct pp_text *text, const char *symbol);
/* Appends where a branch leads: a name, else an address, else nothing. */
void pp_cli_add_destination(struct pp_text *text, const struct pp_instruction_info *branch);

#endif
