/* The options that say what is probed and for which kernel, and opening what they name. */
#ifndef PP_CLI_INPUTS_H
#define PP_CLI_INPUTS_H

#include "cli/options.h"

/* As typed; NULL if not given. */
struct pp_cli_inputs {
	const char *exec, *module; /* the later of -x and -m clears the other */
	struct pp_session_options session;
	struct pp_image_options images;
};

enum {
	PP_OPTION_KALLSYMS = 0x100,
	PP_OPTION_ARCH,
	PP_OPTION_SYMFS,
	PP_OPTION_README,
	PP_OPTION_BTF,
	PP_OPTION_BLACKLIST,
	PP_OPTION_MAX_DEBUG_SIZE,
};

/* For a command's letters, table of long options and help. */
#define PP_CLI_INPUT_LETTERS "x:k:m:"
// clang-format off
#define PP_CLI_INPUT_NAMES                                              \
	{ "exec", required_argument, NULL, 'x' },                       \
	{ "vmlinux", required_argument, NULL, 'k' },                    \
	{ "module", required_argument, NULL, 'm' },                     \
	{ "kallsyms", required_argument, NULL, PP_OPTION_KALLSYMS },    \
	{ "arch", required_argument, NULL, PP_OPTION_ARCH },            \
	{ "symfs", required_argument, NULL, PP_OPTION_SYMFS },          \
	{ "tracefs-readme", required_argument, NULL, PP_OPTION_README },\
	{ "btf", required_argument, NULL, PP_OPTION_BTF },              \
	{ "blacklist", required_argument, NULL, PP_OPTION_BLACKLIST },  \
	{ "max-debug-size", required_argument, NULL, PP_OPTION_MAX_DEBUG_SIZE }
#define PP_CLI_INPUT_HELP                                                                \
	"  -x, --exec PATH|NAME       A program or library: ./prog, bash, libc\n"        \
	"  -k, --vmlinux PATH         A kernel image\n"                                  \
	"  -m, --module NAME|PATH     A kernel module\n"                                 \
	"      --kallsyms FILE        A saved /proc/kallsyms; alone, it needs --arch\n"  \
	"      --arch ARCH            The architecture; must agree with any ELF file\n"  \
	"      --symfs DIR[,flat]     The root under which files and debug files lie\n"  \
	"      --tracefs-readme FILE  The target kernel's tracefs README\n"              \
	"      --btf FILE             The target kernel's BTF\n"                         \
	"      --blacklist FILE       The target kernel's kprobe blacklist\n"           \
	"      --max-debug-size MIB   What compressed input may expand to (default: 1024)\n"
// clang-format on

/* Records an option of PP_CLI_INPUT_NAMES; fails for PP_OPTION_ERROR. */
int pp_cli_inputs_take(struct pp_cli_inputs *inputs, int option, const char *value,
		       struct pp_error *err);
int pp_cli_open_session(const struct pp_cli_inputs *inputs, enum pp_kernel_choice kernel,
			bool quiet, struct pp_session **out, struct pp_error *err);

#endif
