/*
 * probeproof: turn a probe request into kprobe or uprobe definitions for any architecture.
 *
 * Errors: a function that returns int gives 0, or -1 with *err filled. Outputs are written only
 * on success. The library never prints or exits. It reads BTF through libbpf, which may report a
 * damaged file to the callback that your program sets with libbpf_set_print.
 *
 * Ownership: what _open, _new, _parse or pp_resolve gives is yours until the matching _close or
 * _free, which accept NULL. Every other pointer is borrowed from the handle that it came from.
 *
 * Threads: there is no global state. A handle, with all that was made from it, is for one thread
 * at a time; separate handles are independent. Architectures are constants.
 */
#ifndef PROBEPROOF_H
#define PROBEPROOF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PP_VERSION "0.1.0"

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
};

/* A way out that your program can offer in its own words. New hints are only ever appended. */
enum pp_hint {
	PP_HINT_NONE,
	/* Supply something. */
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
};

struct pp_error {
	enum pp_reason reason;
	char message[1024];
	enum pp_hint hint;
};

/* The reason's code in JSON and case files, such as "optimized-out". */
const char *pp_reason_name(enum pp_reason reason);
/* Such as "give-btf"; NULL for PP_HINT_NONE. */
const char *pp_hint_name(enum pp_hint hint);

/* An ABI: x86_64, i386, aarch64, arm, ppc64le, ppc64, s390x or riscv64. */
struct pp_arch;

int pp_arch_find(const char *name, const struct pp_arch **out, struct pp_error *err);
const char *pp_arch_name(const struct pp_arch *arch);
/* The byte offset in the kernel's pt_regs of a register, by tracefs name with or without '%'. */
int pp_arch_register_offset(const struct pp_arch *arch, const char *name, uint32_t *out,
			    struct pp_error *err);

enum pp_branch_kind {
	PP_BRANCH_NONE, /* also an unknown instruction */
	PP_BRANCH_CALL,
	PP_BRANCH_JUMP,
	PP_BRANCH_RETURN,
};

struct pp_branch {
	uint64_t address;
	uint64_t target; /* if direct */
	enum pp_branch_kind kind;
	bool direct, conditional;
};

/* Reads one line of GNU objdump's or llvm-objdump's output; false if it holds no instruction. */
bool pp_disassembly_parse(const struct pp_arch *arch, const char *line, struct pp_branch *out);

/* What is probed: a program, a library, a kernel or a module. */
struct pp_image;

enum pp_image_kind {
	PP_IMAGE_USER,
	PP_IMAGE_KERNEL,
	PP_IMAGE_MODULE,
};

/*
 * `symfs` is the root under which separate debug files are sought; NULL means "/". With ",flat"
 * after it, they may also lie right in that directory.
 */
int pp_image_open(const char *path, enum pp_image_kind kind, const char *symfs,
		  struct pp_image **out, struct pp_error *err);
/* A kernel known only by a saved /proc/kallsyms. */
int pp_image_open_kallsyms(const char *path, const struct pp_arch *arch, struct pp_image **out,
			   struct pp_error *err);
const struct pp_arch *pp_image_arch(const struct pp_image *image);
void pp_image_close(struct pp_image *image);

/* The kernel that will take the definitions. A new one has the features of Linux 5.10. */
struct pp_target;

enum pp_target_file {
	PP_TARGET_README, /* tracefs README */
	PP_TARGET_KALLSYMS,
	PP_TARGET_BLACKLIST, /* debugfs kprobes/blacklist */
	PP_TARGET_BTF,
};

int pp_target_new(const struct pp_arch *arch, struct pp_target **out, struct pp_error *err);
int pp_target_load(struct pp_target *target, enum pp_target_file what, const char *path,
		   struct pp_error *err);
/*
 * Takes what a kernel or module image knows and no file has told yet: the features, from the README
 * text inside it, and its BTF if it holds no DWARF.
 */
void pp_target_read_image(struct pp_target *target, struct pp_image *kernel);
void pp_target_free(struct pp_target *target);

/* A request in perf probe's grammar, such as "vfs_read file->f_pos count". */
struct pp_spec;

int pp_spec_parse(const char *text, struct pp_spec **out, struct pp_error *err);
void pp_spec_free(struct pp_spec *spec);

/* A spec's sites and values in one image. It borrows the image and the target, but not the spec. */
struct pp_resolution;

/* A value that cannot be fetched exactly for this purpose is left out. */
enum pp_purpose {
	PP_FOR_TRACEFS,
	PP_FOR_BPF,
};

/* Zero is the default of each member. */
struct pp_resolve_options {
	enum pp_purpose purpose;
	const char *target_path; /* of a uprobe's file on the target, if not the image's own */
	const char *source_dir;	 /* for lazy patterns */
	size_t max_probes;	 /* more sites are a refusal; 0 for no limit */
	bool no_inlines;
	bool strict; /* refuse instead of leaving anything out */
};

/* `options` may be NULL. */
int pp_resolve(struct pp_image *image, const struct pp_target *target, const struct pp_spec *spec,
	       const struct pp_resolve_options *options, struct pp_resolution **out,
	       struct pp_error *err);
void pp_resolution_free(struct pp_resolution *resolution);

struct pp_site_info {
	const char *group, *event;
	const char *function; /* the source name, or NULL */
	bool inlined;
	bool is_return;
	uint64_t address; /* at link time */
	/* A kprobe is `offset` bytes from `symbol`. A uprobe has none, and counts from its file's
	 * start. */
	const char *module, *symbol;
	uint64_t offset;
	uint64_t semaphore_offset; /* of a marker's, in the file; or 0 */
};

struct pp_value_info {
	const char *name;  /* of its field in the event */
	const char *text;  /* what was asked for */
	unsigned size;	   /* in bytes, of the number or of one element */
	unsigned elements; /* of an array cast, else 0 */
	bool is_signed;
	bool is_string;
};

/* Something that was asked for and is not in the result. */
struct pp_omission {
	const char *value; /* the argument; NULL when the whole site is left out */
	uint64_t address;
	enum pp_reason reason;
	const char *message;
	enum pp_hint hint;
};

/* Indexes count from 0. Past the last, these give false or NULL. */
bool pp_resolution_site(const struct pp_resolution *resolution, size_t site,
			struct pp_site_info *out);
bool pp_resolution_value(const struct pp_resolution *resolution, size_t site, size_t value,
			 struct pp_value_info *out);
const struct pp_omission *pp_resolution_omission(const struct pp_resolution *resolution,
						 size_t index);
/* What else a person should be told. */
const char *pp_resolution_note(const struct pp_resolution *resolution, size_t index);

/*
 * A line without its end: for kprobe_events or uprobe_events if it starts with 'p' or 'r', else for
 * dynamic_events. Release it with free().
 */
int pp_resolution_definition(const struct pp_resolution *resolution, size_t site, char **out,
			     struct pp_error *err);

/*
 * Instructions to put before `int program(void *ctx, int err, long a, long b, long c)`: `count`
 * times the kernel's struct bpf_insn, in the target's byte order. Release them with free().
 */
int pp_resolution_prologue(const struct pp_resolution *resolution, size_t site, void **out,
			   size_t *count, struct pp_error *err);

#ifdef __cplusplus
}
#endif

#endif
