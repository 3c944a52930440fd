/* What `calls` and `annotate` share: their inputs, and how they describe an instruction. */
#ifndef PP_CLI_CALLS_SESSION_H
#define PP_CLI_CALLS_SESSION_H

#include "base/text.h"
#include "cli/inputs.h"
#include "insn/graph.h"
#include "kernel/text.h"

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

/* For a local: `PP_CLEANUP(pp_cli_session_fini) struct pp_cli_session session = { 0 };` */
struct pp_cli_session {
	struct pp_cli_inputs inputs;
	struct pp_strings functions;
	uint64_t depth; /* 0 if not given */
	bool help;

	struct pp_cli_opened opened;
	struct pp_kernel_text *kernel_text; /* NULL for a program */
	struct pp_graph graph;
};

/* Records a word, or an option of PP_CLI_CALLS_NAMES; fails for PP_OPTION_ERROR. */
int pp_cli_session_take(struct pp_cli_session *session, int option, const char *value,
			struct pp_error *err);
/* Opens the inputs, and reads the functions that were named. */
int pp_cli_session_open(struct pp_cli_session *session, struct pp_error *err);
void pp_cli_session_fini(struct pp_cli_session *session);

/* An address as objdump shows it: in a module, from its section's start. */
uint64_t pp_cli_shown_address(const struct pp_cli_session *session, uint64_t address);
/* Appends the name, demangled. */
void pp_cli_add_name(struct pp_text *text, const char *symbol);
/* Appends where a branch leads: a name, else an address, else nothing. */
void pp_cli_add_destination(const struct pp_cli_session *session, struct pp_text *text,
			    const struct pp_listed *branch);
/* Fills `why` if the instruction takes no probe, and else sets its reason to PP_OK. */
int pp_cli_check_probe(struct pp_cli_session *session, const struct pp_listing *listing,
		       const struct pp_listed *listed, struct pp_error *why, struct pp_error *err);

#endif
