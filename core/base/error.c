#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/base.h"

/* Callers allocate the struct, so the ABI fixes its size. The hint is the message's last byte. */
enum {
	HINT_BYTE = sizeof((struct pp_error){ 0 }.message) - 1
};

static const char *const reason_names[] = {
	[PP_OK] = "ok",
	[PP_USAGE] = "usage",
	[PP_BAD_SPEC] = "bad-spec",
	[PP_IO] = "io",
	[PP_CORRUPT] = "corrupt",
	[PP_NO_MEMORY] = "no-memory",
	[PP_MISSING_TOOL] = "missing-tool",
	[PP_PERMISSION] = "permission",
	[PP_NOT_FOUND] = "not-found",
	[PP_NO_LINE] = "no-line",
	[PP_NO_DEBUG_INFO] = "no-debug-info",
	[PP_AMBIGUOUS] = "ambiguous",
	[PP_IFUNC] = "ifunc",
	[PP_THUMB] = "thumb",
	[PP_MOVING_STACK] = "moving-stack",
	[PP_INIT_CODE] = "init-code",
	[PP_BLACKLISTED] = "blacklisted",
	[PP_NOTRACE] = "notrace",
	[PP_BAD_INSTRUCTION] = "bad-instruction",
	[PP_NOT_BOUNDARY] = "not-boundary",
	[PP_NOT_ENTRY] = "not-entry",
	[PP_INLINED_RETURN] = "inlined-return",
	[PP_TOO_MANY_PROBES] = "too-many-probes",
	[PP_NO_VARIABLE] = "no-variable",
	[PP_NO_MEMBER] = "no-member",
	[PP_BAD_TYPE] = "bad-type",
	[PP_OPTIMIZED_OUT] = "optimized-out",
	[PP_ENTRY_VALUE] = "entry-value",
	[PP_FLOAT_REGISTER] = "float-register",
	[PP_THREAD_LOCAL] = "thread-local",
	[PP_PER_CPU] = "per-cpu",
	[PP_POINTER_WIDTH] = "pointer-width",
	[PP_COMPUTED_VALUE] = "computed-value",
	[PP_SIGNED_BITFIELD] = "signed-bitfield",
	[PP_KERNEL_FEATURE] = "kernel-feature",
	[PP_LIMIT] = "limit",
	[PP_BAD_PATH] = "bad-path",
	[PP_EXISTS] = "exists",
	[PP_KERNEL_REJECTED] = "kernel-rejected",
	[PP_UNSUPPORTED] = "unsupported",
	[PP_CAUTIONED] = "cautioned",
	[PP_CANCELLED] = "cancelled",
	[PP_UNSEEN_RETURN] = "unseen-return",
};

const char *pp_reason_name(enum pp_reason reason)
{
	return (size_t)reason < PP_COUNT(reason_names) ? reason_names[reason] : "unknown";
}

static const char *const hint_names[] = {
	[PP_HINT_GIVE_ARCH] = "give-arch",
	[PP_HINT_GIVE_BTF] = "give-btf",
	[PP_HINT_GIVE_KALLSYMS] = "give-kallsyms",
	[PP_HINT_GIVE_README] = "give-readme",
	[PP_HINT_GIVE_KERNEL] = "give-kernel",
	[PP_HINT_GIVE_MODULE] = "give-module",
	[PP_HINT_GIVE_PROGRAM] = "give-program",
	[PP_HINT_GIVE_SOURCE] = "give-source",
	[PP_HINT_GIVE_TARGET_PATH] = "give-target-path",
	[PP_HINT_GIVE_OBJDUMP] = "give-objdump",
	[PP_HINT_GIVE_CLANG] = "give-clang",
	[PP_HINT_GIVE_KBUILD] = "give-kbuild",
	[PP_HINT_RENAME_EVENT] = "rename-event",
	[PP_HINT_DEFINE_ONLY] = "define-only",
	[PP_HINT_WITH_INLINES] = "with-inlines",
	[PP_HINT_WITHOUT_INLINES] = "without-inlines",
	[PP_HINT_USE_BPF] = "use-bpf",
	[PP_HINT_USE_BPF_HEADER] = "use-bpf-header",
	[PP_HINT_USE_BPF_LOADER] = "use-bpf-loader",
	[PP_HINT_RAISE_SIZE_LIMIT] = "raise-size-limit",
	[PP_HINT_CHOOSE_RETURNS] = "choose-returns",
	[PP_HINT_COMPILE_BPF] = "compile-bpf",
	[PP_HINT_USE_TRACE] = "use-trace",
	[PP_HINT_COMPILE_FOR_TARGET] = "compile-for-target",
};

enum pp_hint pp_error_hint(const struct pp_error *err)
{
	return (enum pp_hint)err->message[HINT_BYTE];
}

const char *pp_hint_name(enum pp_hint hint)
{
	return (size_t)hint < PP_COUNT(hint_names) ? hint_names[hint] : NULL;
}

enum pp_reason_class pp_reason_class(enum pp_reason reason)
{
	switch (reason) {
	case PP_USAGE:
	case PP_BAD_SPEC:
		return PP_CLASS_USAGE;
	case PP_IO:
	case PP_CORRUPT:
	case PP_NO_MEMORY:
	case PP_MISSING_TOOL:
	case PP_PERMISSION:
	case PP_CANCELLED:
		return PP_CLASS_ENVIRONMENT;
	default:
		return PP_CLASS_REFUSAL;
	}
}

static void set_message(struct pp_error *err, const char *format, va_list args)
{
	/* Formatted in a temporary buffer, since an argument may be the old message. */
	char message[HINT_BYTE];

	if (vsnprintf(message, sizeof(message), format, args) >= (int)sizeof(message))
		memcpy(message + sizeof(message) - sizeof("..."), "...", sizeof("..."));
	memcpy(err->message, message, strlen(message) + 1);
}

void pp_error_set_hint(struct pp_error *err, enum pp_reason reason, enum pp_hint hint,
		       const char *format, ...)
{
	va_list args;

	va_start(args, format);
	set_message(err, format, args);
	va_end(args);
	err->reason = reason;
	err->message[HINT_BYTE] = (char)hint;
}

void pp_error_set_errno(struct pp_error *err, const char *format, ...)
{
	int number = errno;
	enum pp_reason reason = PP_IO;
	char buffer[128];
	va_list args;

	if (number == ENOMEM)
		reason = PP_NO_MEMORY;
	else if (number == EACCES || number == EPERM)
		reason = PP_PERMISSION;
	va_start(args, format);
	set_message(err, format, args);
	va_end(args);
	pp_error_set(err, reason, "%s: %s", err->message,
		     strerror_r(number, buffer, sizeof(buffer)));
}
