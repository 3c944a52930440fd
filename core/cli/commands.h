/* The commands. Each takes its own name as argv[0], handles --help, and returns the exit code. */
#ifndef PP_CLI_COMMANDS_H
#define PP_CLI_COMMANDS_H

int pp_cli_probe(int argc, char **argv);
int pp_cli_trace(int argc, char **argv);
int pp_cli_calls(int argc, char **argv);
int pp_cli_annotate(int argc, char **argv);
int pp_cli_regs(int argc, char **argv);
int pp_cli_bpf(int argc, char **argv);
/* `conform` and `try`: becomes the runner, and returns only on failure. */
int pp_cli_runner(int argc, char **argv);

#endif
