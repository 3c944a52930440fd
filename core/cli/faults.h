/* libdw can fault on a damaged file, and so can a read of a mapped file that has shrunk. */
#ifndef PP_CLI_FAULTS_H
#define PP_CLI_FAULTS_H

/* From here on, a fault ends the command with a message and the exit code of a corrupt file. */
void pp_cli_catch_faults(void);

#endif
