/* Running another program to its end. */
#ifndef PP_PROCESS_H
#define PP_PROCESS_H

#include "base/base.h"

/* For a local: `PP_CLEANUP(pp_process_fini) struct pp_process process = PP_NO_PROCESS;` */
struct pp_process {
	int start_errno; /* why it did not start; if set, the rest is not */
	int status;	 /* as waitpid gives it */
	int output;	 /* a memfd, which cannot fill up as a pipe would */
	char *errors;
};

#define PP_NO_PROCESS ((struct pp_process){ .output = -1 })

/*
 * Looks for argv[0] in PATH. `input` becomes its standard input; -1 stands for /dev/null. A program
 * that cannot start, or that fails, is no error here. What `process` held before is released.
 */
int pp_process_run(const char *const *argv, int input, struct pp_process *process,
		   struct pp_error *err);
/* Its standard output as text, to be freed. */
int pp_process_output(const struct pp_process *process, char **out, struct pp_error *err);
void pp_process_fini(struct pp_process *process);

#endif
