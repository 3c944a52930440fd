#include "cli/hints.h"

#include <stdio.h>

static const char *wording(enum pp_hint hint)
{
	switch (hint) {
	case PP_HINT_NONE:
		break;
	case PP_HINT_GIVE_ARCH:
		return "--kallsyms needs --arch, or an image with -k";
	case PP_HINT_GIVE_BTF:
		return "give the kernel's BTF with --btf";
	case PP_HINT_GIVE_KALLSYMS:
		return "give one with --kallsyms";
	case PP_HINT_GIVE_README:
		return "give its README with --tracefs-readme";
	case PP_HINT_GIVE_KERNEL:
		return "name the kernel's vmlinux with -k";
	case PP_HINT_GIVE_MODULE:
		return "name a module's file with -m PATH";
	case PP_HINT_GIVE_PROGRAM:
		return "name a program with -x";
	case PP_HINT_GIVE_SOURCE:
		return "give its tree with -s DIR";
	case PP_HINT_GIVE_TARGET_PATH:
		return "name a link to it with --target-path, or add the probe with -a";
	case PP_HINT_GIVE_OBJDUMP:
		return "--objdump PATH names another objdump";
	case PP_HINT_GIVE_CLANG:
		return "--clang PATH names another clang";
	case PP_HINT_GIVE_KBUILD:
		return "for a kernel's own headers, give --kbuild-dir";
	case PP_HINT_RENAME_EVENT:
		return "delete it with -d, choose a name with NAME=, or number it with -f";
	case PP_HINT_DEFINE_ONLY:
		return "-D prints the definitions without adding them";
	case PP_HINT_WITH_INLINES:
		return "drop --no-inlines";
	case PP_HINT_WITHOUT_INLINES:
		return "see --no-inlines";
	case PP_HINT_USE_BPF:
		return "'probeproof bpf' can fetch it";
	case PP_HINT_USE_TRACE:
		return "'probeproof trace' can do that";
	case PP_HINT_USE_BPF_HEADER:
		return "'probeproof bpf header' fetches any number";
	case PP_HINT_USE_BPF_LOADER:
		return "take the value as an argument of a program for 'probeproof bpf run'";
	case PP_HINT_CHOOSE_RETURNS:
		return "name fewer functions, or give --returns=instructions";
	case PP_HINT_RAISE_SIZE_LIMIT:
		return "--max-debug-size raises the limit";
	case PP_HINT_COMPILE_BPF:
		return "'probeproof bpf compile' makes one";
	case PP_HINT_COMPILE_FOR_TARGET:
		return "compile it with that --arch";
	}
	return NULL;
}

struct pp_cli_advice pp_cli_advise(const char *message, enum pp_hint hint)
{
	const char *words = wording(hint);
	int length = (int)strlen(message);
	/* A closing question, such as "did you mean 'x'?", takes no semicolon. */
	const char *joint = length && message[length - 1] == '?' ? " Else " : "; ";
	struct pp_cli_advice advice;

	snprintf(advice.text, sizeof(advice.text), "%s%s%s", message, words ? joint : "",
		 words ?: "");
	return advice;
}
