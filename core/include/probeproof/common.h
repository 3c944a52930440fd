/* What all of the interface shares. probeproof.h states the rules. */
#ifndef PROBEPROOF_COMMON_H
#define PROBEPROOF_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// clang-format off
#ifdef __cplusplus
#define PP_BEGIN_DECLS extern "C" { _Pragma("GCC visibility push(default)")
#define PP_END_DECLS _Pragma("GCC visibility pop") }
#else
#define PP_BEGIN_DECLS _Pragma("GCC visibility push(default)")
#define PP_END_DECLS _Pragma("GCC visibility pop")
#endif
// clang-format on

PP_BEGIN_DECLS

/* Why something was refused or failed. New reasons are only ever appended. */
enum pp_reason {
	PP_OK,
	/* The request is malformed. */
	PP_USAGE,
	PP_BAD_SPEC,
	/* The environment failed. */
	PP_IO,
	PP_CORRUPT,
	PP_NO_MEMORY,
	PP_MISSING_TOOL,
	PP_PERMISSION,
	/* The place cannot be probed. */
	PP_NOT_FOUND,
	PP_NO_LINE,
	PP_NO_DEBUG_INFO,
	PP_AMBIGUOUS,
	PP_IFUNC,
	PP_THUMB,
	PP_MOVING_STACK,
	PP_INIT_CODE,
	PP_BLACKLISTED,
	PP_NOTRACE,
	PP_BAD_INSTRUCTION,
	PP_NOT_BOUNDARY,
	PP_NOT_ENTRY,
	PP_INLINED_RETURN,
	PP_TOO_MANY_PROBES,
	/* The value cannot be fetched. */
	PP_NO_VARIABLE,
	PP_NO_MEMBER,
	PP_BAD_TYPE,
	PP_OPTIMIZED_OUT,
	PP_ENTRY_VALUE,
	PP_FLOAT_REGISTER,
	PP_THREAD_LOCAL,
	PP_PER_CPU,
	PP_POINTER_WIDTH,
	PP_COMPUTED_VALUE,
	PP_SIGNED_BITFIELD,
	/* The target cannot take the definition. */
	PP_KERNEL_FEATURE,
	PP_LIMIT,
	PP_BAD_PATH,
	PP_EXISTS,
	PP_KERNEL_REJECTED,
	PP_UNSUPPORTED,
	PP_CAUTIONED,	  /* by a strict request, of a probe that may be off */
	PP_CANCELLED,	  /* by your progress callback */
	PP_UNSEEN_RETURN, /* the place: no probe that is harmless sees this return */
};

/* A way out that your program can offer in its own words. New hints are only ever appended. */
enum pp_hint {
	PP_HINT_NONE,
	/* Supply something. */
	PP_HINT_GIVE_ARCH,
	PP_HINT_GIVE_BTF,
	PP_HINT_GIVE_KALLSYMS,
	PP_HINT_GIVE_README,
	PP_HINT_GIVE_KERNEL,
	PP_HINT_GIVE_MODULE,
	PP_HINT_GIVE_PROGRAM,
	PP_HINT_GIVE_SOURCE,
	PP_HINT_GIVE_TARGET_PATH,
	PP_HINT_GIVE_OBJDUMP,
	PP_HINT_GIVE_CLANG,
	PP_HINT_GIVE_KBUILD,
	/* Ask for something else. */
	PP_HINT_RENAME_EVENT,
	PP_HINT_DEFINE_ONLY, /* render the definitions, and leave the kernel alone */
	PP_HINT_WITH_INLINES,
	PP_HINT_WITHOUT_INLINES,
	PP_HINT_USE_BPF,
	PP_HINT_USE_BPF_HEADER,
	PP_HINT_USE_BPF_LOADER,
	PP_HINT_RAISE_SIZE_LIMIT,
	PP_HINT_COMPILE_BPF,
	PP_HINT_COMPILE_FOR_TARGET,
	PP_HINT_CHOOSE_RETURNS, /* one kind of return probe for all sites */
	PP_HINT_USE_TRACE,
};

struct pp_error {
	enum pp_reason reason;
	char message[1024];
};

/* The reason's code in JSON and case files, such as "optimized-out". */
const char *pp_reason_name(enum pp_reason reason);

enum pp_reason_class {
	PP_CLASS_REFUSAL = 1, /* may apply to one site or value only */
	PP_CLASS_USAGE = 2,
	PP_CLASS_ENVIRONMENT = 3,
};

/* The classes' values are the command's exit codes. */
enum pp_reason_class pp_reason_class(enum pp_reason reason);

/* Of an error that the library filled, or a whole copy of one. */
enum pp_hint pp_error_hint(const struct pp_error *err);
/* Such as "give-btf"; NULL for PP_HINT_NONE. */
const char *pp_hint_name(enum pp_hint hint);

PP_END_DECLS

#endif
