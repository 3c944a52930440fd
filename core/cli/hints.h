/* The library's hints, in the words of the command line. */
#ifndef PP_CLI_HINTS_H
#define PP_CLI_HINTS_H

#include "base/base.h"

/* Has room for any message of the library with its advice. */
struct pp_cli_advice {
	char text[sizeof((struct pp_error){ 0 }.message) + 128];
};

struct pp_cli_advice pp_cli_advise(const char *message, enum pp_hint hint);

/* An error's message with its advice. It lasts to the end of the statement. */
#define PP_CLI_MESSAGE(cause) (pp_cli_advise((cause)->message, pp_error_hint(cause)).text)

#endif
