/* The options that say what is probed and for which kernel, and opening what they name. */
#ifndef PP_CLI_INPUTS_H
#define PP_CLI_INPUTS_H

#include "base/arena.h"
#include "cli/options.h"

/* As typed; NULL if not given. */
struct pp_cli_inputs {
	const char *exec, *module; /* the later of -x and -m clears the other */
	const char *vmlinux, *kallsyms, *arch, *symfs;
	const char *readme, *btf, *blacklist;
	uint64_t namespace_pid; /* -x is a path in this process's mount namespace; or 0 */
	/* Otherwise the options above tell whether the running kernel is the target. */
	bool for_adding, for_elsewhere;
};

enum {
	PP_OPTION_KALLSYMS = 0x100,
	PP_OPTION_ARCH,
	PP_OPTION_SYMFS,
	PP_OPTION_README,
	PP_OPTION_BTF,
	PP_OPTION_BLACKLIST,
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
	{ "blacklist", required_argument, NULL, PP_OPTION_BLACKLIST }
#define PP_CLI_INPUT_HELP                                                                \
	"  -x, --exec PATH            A program or library\n"                            \
	"  -k, --vmlinux PATH         A kernel image\n"                                  \
	"  -m, --module NAME|PATH     A kernel module\n"                                 \
	"      --kallsyms FILE        A saved /proc/kallsyms; alone, it needs --arch\n"  \
	"      --arch ARCH            The architecture; must agree with any ELF file\n"  \
	"      --symfs DIR[,flat]     The root under which files and debug files lie\n"  \
	"      --tracefs-readme FILE  The target kernel's tracefs README\n"              \
	"      --btf FILE             The target kernel's BTF\n"                         \
	"      --blacklist FILE       The target kernel's kprobe blacklist\n"
// clang-format on

/* Records an option of PP_CLI_INPUT_NAMES; false for any other. */
bool pp_cli_inputs_take(struct pp_cli_inputs *inputs, int option, const char *value);

/* Whether the value of -m is a path rather than a name. */
bool pp_cli_is_module_file(const char *module);
/* The kernel's spelling, with '_' for '-'; NULL when out of memory. */
const char *pp_cli_module_name(const char *typed, struct pp_arena *arena);

/* For a local: `PP_CLEANUP(pp_cli_close) struct pp_cli_opened opened = { 0 };` */
struct pp_cli_opened {
	struct pp_image *image;
	struct pp_target *target;
	const char *target_path; /* the -x file's path on the target, if it is not the image's */
};

/* Opens the image: -x, else -m, else -k, else --kallsyms, else the running kernel. */
int pp_cli_open_image(const struct pp_cli_inputs *inputs, struct pp_image **out,
		      struct pp_error *err);
/* Opens the image and describes the kernel that will take its probes. */
int pp_cli_open(const struct pp_cli_inputs *inputs, struct pp_cli_opened *out,
		struct pp_error *err);
void pp_cli_close(struct pp_cli_opened *opened);

#endif
