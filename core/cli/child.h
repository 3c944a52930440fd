/* The command that runs while probes are attached, and the signals that end the wait for it. */
#ifndef PP_CLI_CHILD_H
#define PP_CLI_CHILD_H

#include <signal.h>
#include <sys/resource.h>

#include "base/base.h"

/* For a local: `PP_CLEANUP(pp_cli_child_fini) struct pp_cli_child child = PP_NO_CHILD;` */
struct pp_cli_child {
	char **command;		       /* or NULL */
	struct rlimit usual_limits[2]; /* which the command gets back */
	int signals;		       /* becomes readable for pp_cli_child_take_signal */
	pid_t pid;		       /* 0 if there is none, or no longer */
	int status;
	bool interrupted;
};

#define PP_NO_CHILD ((struct pp_cli_child){ .signals = -1 })

/* Probes take descriptors, and before Linux 5.11 locked memory. Call it before attaching them. */
void pp_cli_raise_limits(struct pp_cli_child *child);
/* Starts to watch for signals, and then runs the command. With none, it says how to stop. */
int pp_cli_child_start(struct pp_cli_child *child, char **command, struct pp_error *err);
/* Whether to go on. The first signal is passed to the command, and a second ends the wait. */
bool pp_cli_child_take_signal(struct pp_cli_child *child);
/* Asks a command that still runs to end. */
void pp_cli_child_end(struct pp_cli_child *child);
/* Ends the command. After a closed pipe, this then ends us as that would have. */
void pp_cli_child_give_up(struct pp_cli_child *child);
/* Warns if the command failed by itself. */
void pp_cli_child_report(const struct pp_cli_child *child);
void pp_cli_child_fini(struct pp_cli_child *child);

#endif
