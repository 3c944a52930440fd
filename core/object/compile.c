#include "object/compile.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"

/* Distributions may install only clang-N. Older ones than this cannot describe maps in BTF. */
enum {
	OLDEST_CLANG = 10,
	NEWEST_CLANG = 40,
};

struct command {
	struct pp_strings words;
	struct pp_arena arena;
	bool failed;
};

static void command_fini(struct command *command)
{
	pp_vec_fini(&command->words);
	pp_arena_fini(&command->arena);
}

static void add(struct command *command, const char *word)
{
	struct pp_error ignored;

	command->failed |= !word || pp_vec_push(&command->words, word, &ignored);
}

#define add_printf(command, ...) add(command, pp_arena_printf(&(command)->arena, __VA_ARGS__))

/* In the order of the kernel's LINUXINCLUDE. As system headers, they draw no warnings. */
static void add_kernel_headers(struct command *command, const struct pp_kbuild *kbuild)
{
	const char *arch = kbuild->arch->c.kernel_name;

	add_printf(command, "-isystem%s/arch/%s/include", kbuild->source, arch);
	add_printf(command, "-isystem%s/arch/%s/include/generated", kbuild->generated, arch);
	add_printf(command, "-isystem%s/include", kbuild->source);
	add_printf(command, "-isystem%s/include", kbuild->generated);
	add_printf(command, "-isystem%s/arch/%s/include/uapi", kbuild->source, arch);
	add_printf(command, "-isystem%s/arch/%s/include/generated/uapi", kbuild->generated, arch);
	add_printf(command, "-isystem%s/include/uapi", kbuild->source);
	add_printf(command, "-isystem%s/include/generated/uapi", kbuild->generated);
	add(command, "-D__KERNEL__");
	/* The kernel was probably configured for GCC, whose constraints clang does not all know. */
	add(command, "-DCONFIG_CC_IS_CLANG=1");
	add(command, "-DKBUILD_MODNAME=\"bpf\"");
	add(command, "-includelinux/kconfig.h");
	add(command, "-includelinux/compiler_types.h");
}

/* clang's BPF target knows no directory with the architecture's <asm/...>. */
static void add_user_headers(struct command *command, const struct pp_c_target *target)
{
	add_printf(command, "-isystem/usr/%s/include", target->triple);
	add_printf(command, "-idirafter/usr/include/%s",
		   target->multiarch ? target->multiarch : target->triple);
}

static void add_words(struct command *command, const char *prefix, const char *words)
{
	while (*words) {
		int length = (int)strcspn(words, " ");

		add_printf(command, "%s%.*s", prefix, length, words);
		words += length + (words[length] == ' ');
	}
}

static void start_command(struct command *command, const char *target)
{
	add(command, "clang");
	add_printf(command, "--target=%s", target);
	add_words(command, "", "-O2 -g -fno-stack-protector -o-");
}

static const char *bpf_target(const struct pp_arch *arch)
{
	return arch->big_endian ? "bpfeb" : "bpfel";
}

static bool is_for_back_end(const char *option)
{
	return pp_starts_with(option, "-mcpu=");
}

static void add_source(struct command *command, const struct pp_bpf_compilation *compilation)
{
	add_printf(command, "-DLINUX_VERSION_CODE=%" PRIu32, compilation->version_code);
	/* With these, a generated header can tell that it is for another pt_regs. */
	add(command, "-DPP_ARCH");
	add_printf(command, "-DPP_ARCH_%s", compilation->arch->name);
	add_printf(command, "-D__TARGET_ARCH_%s", compilation->arch->c.kernel_name);
	PP_EACH(option, &compilation->options)
		if (!compilation->kbuild || !is_for_back_end(*option))
			add(command, *option);
	add(command, "-xc");
	/* clang would take a leading '-' for an option, and '@' for a response file. */
	add_printf(command, "%s%s", strspn(compilation->source, "-@") ? "./" : "",
		   compilation->source);
}

static void build_plain(struct command *command, const struct pp_bpf_compilation *compilation)
{
	start_command(command, bpf_target(compilation->arch));
	add(command, "-c");
	add_words(command, "-D", compilation->arch->c.macros);
	add_user_headers(command, &compilation->arch->c);
	add_source(command, compilation);
}

/*
 * A kernel's headers hold assembly that only their own architecture accepts. So they are parsed
 * for that, and the unoptimised result, which lacks the unused functions, is compiled for BPF.
 */
static void build_front_end(struct command *command, const struct pp_bpf_compilation *compilation)
{
	start_command(command, compilation->arch->c.triple);
	add_words(command, "",
		  "-S -emit-llvm -Xclang -disable-llvm-passes -fno-jump-tables "
		  "-fno-asynchronous-unwind-tables -fno-unwind-tables "
		  "-Wno-macro-redefined -D__BPF_TRACING__");
	add_words(command, "-D", compilation->arch->c.macros);
	add_words(command, "", compilation->kbuild->options);
	add_kernel_headers(command, compilation->kbuild);
	add_source(command, compilation);
}

static void build_back_end(struct command *command, const struct pp_bpf_compilation *compilation)
{
	start_command(command, bpf_target(compilation->arch));
	PP_EACH(option, &compilation->options)
		if (is_for_back_end(*option))
			add(command, *option);
	add_words(command, "", "-c -Wno-override-module -Wno-unused-command-line-argument -xir -");
}

static int run_clang(const char *chosen, struct command *command, int input,
		     struct pp_process *process, struct pp_error *err)
{
	if (command->failed || pp_vec_push(&command->words, NULL, err))
		return pp_fail_no_memory(err);

	const char **words = command->words.items;

	words[0] = chosen ? chosen : "clang";
	if (pp_process_run(words, input, process, err))
		return -1;
	for (int version = NEWEST_CLANG; !chosen && process->start_errno == ENOENT; version--) {
		if (version < OLDEST_CLANG)
			return pp_fail_hint(err, PP_MISSING_TOOL, PP_HINT_GIVE_CLANG,
					    "clang is not in PATH; install it");
		words[0] = pp_arena_printf(&command->arena, "clang-%d", version);
		if (!words[0])
			return pp_fail_no_memory(err);
		if (pp_process_run(words, input, process, err))
			return -1;
	}
	if (process->start_errno)
		return pp_fail(err, PP_MISSING_TOOL, "cannot run %s as clang: %s", words[0],
			       strerror(process->start_errno));
	return 0;
}

static int explain_failure(const struct pp_bpf_compilation *compilation, const char *diagnostics,
			   struct pp_error *err)
{
	static const char lead[] = "fatal error: '";
	const char *start = strstr(diagnostics, lead);
	const char *header = start ? start + strlen(lead) : "";
	const char *end = strstr(header, "' file not found");
	enum pp_hint hint = compilation->kbuild ? PP_HINT_NONE : PP_HINT_GIVE_KBUILD;
	const char *advice = "";

	if (!end)
		return pp_fail(err, PP_BAD_SPEC, "clang could not compile %s", compilation->source);
	if (pp_starts_with(header, "bpf/")) {
		advice = "; install libbpf's headers (libbpf-dev)";
		hint = PP_HINT_NONE;
	} else if (compilation->kbuild) {
		advice = "; the kernel's headers lack it too";
	} else if (pp_starts_with(header, "asm/")) {
		advice = "; the architecture's linux-libc-dev has it";
	}
	return pp_fail_hint(err, PP_IO, hint, "%s needs the header %.*s, which is missing%s",
			    compilation->source, (int)(end - header), header, advice);
}

static int run_step(const struct pp_bpf_compilation *compilation,
		    void (*build)(struct command *, const struct pp_bpf_compilation *), int input,
		    struct pp_process *step, struct pp_text *diagnostics, struct pp_error *err)
{
	PP_CLEANUP(command_fini) struct command command = { 0 };

	build(&command, compilation);
	if (run_clang(compilation->clang, &command, input, step, err))
		return -1;
	pp_text_add(diagnostics, "%s", step->errors);
	if (pp_text_check(diagnostics, err))
		return -1;
	if (WIFSIGNALED(step->status))
		return pp_fail(err, PP_IO, "clang was ended by signal %d", WTERMSIG(step->status));
	return WEXITSTATUS(step->status) ? explain_failure(compilation, step->errors, err) : 0;
}

/* Comments out the headers' file-scope asm in the LLVM IR, since it is not BPF assembly. */
static int drop_module_assembly(const struct pp_process *front_end, struct pp_error *err)
{
	PP_AUTO_FREE char *code = NULL;

	if (pp_process_output(front_end, &code, err))
		return -1;
	for (const char *at = code; (at = strstr(at, "\nmodule asm "));)
		if (pwrite(front_end->output, ";", 1, ++at - code) != 1)
			return pp_fail_errno(err, "cannot change clang's output");
	if (lseek(front_end->output, 0, SEEK_SET))
		return pp_fail_errno(err, "cannot rewind clang's output");
	return 0;
}

int pp_bpf_compile(const struct pp_bpf_compilation *compilation, struct pp_bpf_object *out,
		   struct pp_text *diagnostics, struct pp_error *err)
{
	PP_CLEANUP(pp_process_fini) struct pp_process front_end = PP_NO_PROCESS;
	PP_CLEANUP(pp_process_fini) struct pp_process last = PP_NO_PROCESS;

	if (access(compilation->source, R_OK))
		return pp_fail_errno(err, "cannot read %s", compilation->source);
	if (!compilation->kbuild) {
		if (run_step(compilation, build_plain, STDIN_FILENO, &last, diagnostics, err))
			return -1;
	} else if (run_step(compilation, build_front_end, STDIN_FILENO, &front_end, diagnostics,
			    err) ||
		   drop_module_assembly(&front_end, err) ||
		   run_step(compilation, build_back_end, front_end.output, &last, diagnostics,
			    err)) {
		return -1;
	}
	if (pp_bpf_object_read(last.output, compilation->source, out, err))
		return pp_fail_from(err, err, "clang made no BPF object of %s",
				    compilation->source);
	return 0;
}
