#include "live/trace/syscalls.h"

#include <errno.h>
#include <stdio.h>
#include <sys/syscall.h>

#include "base/descriptor.h"
#include "base/text_file.h"

enum {
	LOG_SIZE = UINT32_MAX >> 8, /* pages that stay untouched cost nothing */
	SLEEPABLE = 1 << 4,
	NOT_SUPPORTED = 524, /* the kernel's own ENOTSUPP */
	MAX_SYMBOL = 512,
};

static int bpf(int command, void *attr, size_t size)
{
	return (int)syscall(SYS_bpf, command, attr, size);
}

static int fail_refused(const char *what, int cause, struct pp_error *err)
{
	if (cause == EPERM && !geteuid())
		return pp_fail(
			err, PP_PERMISSION,
			"the kernel refuses root %s: a container needs CAP_SYS_ADMIN, lockdown "
			"must be off, and before Linux 5.11 'ulimit -l' must be raised",
			what);
	if (cause == EPERM)
		return pp_fail(
			err, PP_PERMISSION,
			"tracing needs root: run it with sudo, or with CAP_BPF, CAP_PERFMON and "
			"CAP_SYS_ADMIN");
	if (cause == ENOSYS)
		return pp_fail(err, PP_KERNEL_FEATURE,
			       "this kernel has no BPF; build it with CONFIG_BPF_SYSCALL and "
			       "CONFIG_BPF_EVENTS");
	errno = cause;
	return pp_fail_errno(err, "cannot make %s", what);
}

int pp_create_map(const char *name, struct pp_map_shape shape, int *out, struct pp_error *err)
{
	union bpf_attr attr;
	int map;

	memset(&attr, 0, sizeof(attr));
	attr.map_type = shape.type;
	attr.key_size = shape.key_size;
	attr.value_size = shape.value_size;
	attr.max_entries = shape.entries;
	attr.map_flags = shape.flags;
	snprintf(attr.map_name, sizeof(attr.map_name), "pp_%s", name);
	map = bpf(BPF_MAP_CREATE, &attr, sizeof(attr));
	if (map < 0 && errno == EINVAL)
		return pp_fail(
			err, PP_KERNEL_FEATURE,
			"this kernel lacks the BPF maps of a trace; it needs Linux 5.10 or later");
	if (map < 0)
		return fail_refused("a BPF map", errno, err);
	*out = map;
	return 0;
}

bool pp_next_map_entry(int map, const void *key, void *next_key, void *value)
{
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.map_fd = (uint32_t)map;
	attr.key = (uintptr_t)key;
	attr.next_key = (uintptr_t)next_key;
	if (bpf(BPF_MAP_GET_NEXT_KEY, &attr, sizeof(attr)))
		return false;
	attr.key = (uintptr_t)next_key;
	attr.value = (uintptr_t)value;
	return !bpf(BPF_MAP_LOOKUP_ELEM, &attr, sizeof(attr));
}

/* `log` may be NULL. */
static int load(struct pp_program_kind kind, const struct bpf_insn *insns, size_t count, char *log)
{
	union bpf_attr attr;
	int program;

	memset(&attr, 0, sizeof(attr));
	attr.prog_type = kind.type;
	attr.expected_attach_type = kind.attach_type;
	attr.prog_flags = kind.may_sleep ? SLEEPABLE : 0;
	attr.insns = (uintptr_t)insns;
	attr.insn_cnt = (uint32_t)count;
	/* The helpers that read memory are only for programs that the GPL could cover. */
	attr.license = (uintptr_t) "Dual MIT/GPL";
	attr.log_buf = (uintptr_t)log;
	attr.log_size = log ? LOG_SIZE : 0;
	attr.log_level = log != NULL;
	strcpy(attr.prog_name, "probeproof");
	do
		program = bpf(BPF_PROG_LOAD, &attr, sizeof(attr));
	while (program < 0 && errno == EAGAIN);
	return program;
}

/* The verifier ends with its complaint, and then a line of statistics. */
static const char *complaint_in(char *log)
{
	char *statistics = strstr(log, "\nprocessed "), *start;

	if (!statistics)
		return "";
	*statistics = '\0';
	start = strrchr(log, '\n');
	return start ? start + 1 : log;
}

/* Some helpers need the JIT, and some JITs lack atomic operations, with no way back from them. */
static int fail_without_engine(struct pp_error *err)
{
	PP_AUTO_FREE char *setting = NULL;
	bool is_on = !pp_read_text_file("/proc/sys/net/core/bpf_jit_enable", "the JIT's setting",
					&setting, err) &&
		     *setting != '0';

	return pp_fail(err, PP_KERNEL_FEATURE,
		       "this kernel cannot %s the program; try 'sysctl net.core.bpf_jit_enable=%d'",
		       is_on ? "compile" : "interpret", !is_on);
}

static int explain_load(struct pp_program_kind kind, const struct bpf_insn *insns, size_t count,
			struct pp_error *err)
{
	int cause = errno;
	PP_AUTO_FREE char *log = calloc(1, LOG_SIZE);
	PP_AUTO_CLOSE int again = log ? load(kind, insns, count, log) : -1;
	const char *complaint = log && again < 0 ? complaint_in(log) : "";

	if (cause == NOT_SUPPORTED || strstr(complaint, "JIT"))
		return fail_without_engine(err);
	if (cause == EINVAL && log && !*log)
		return pp_fail(
			err, PP_KERNEL_FEATURE,
			"this kernel runs no BPF at probes; build it with CONFIG_BPF_EVENTS");
	if (strstr(complaint, "bpf_probe_read_kernel"))
		return pp_fail(
			err, PP_PERMISSION,
			"reading kernel memory is forbidden: it needs CAP_PERFMON, and lockdown "
			"below 'confidentiality'");
	if (!*complaint)
		return fail_refused("a BPF program", cause, err);
	return pp_fail(err, PP_KERNEL_REJECTED,
		       "the verifier refused a program, which is a fault of probeproof: %s",
		       complaint);
}

static int find_address(struct pp_bpf_kernel *kernel, const struct pp_arch *arch, const char *name,
			uint64_t *out, struct pp_error *err)
{
	const char *colon = strchr(name, ':');
	char module[MAX_SYMBOL];
	struct pp_anchor anchor = { colon ? module : NULL, colon ? colon + 1 : name, 0 };

	snprintf(module, sizeof(module), "%.*s", colon ? (int)(colon - name) : 0, name);
	return pp_bpf_kernel_address(kernel, arch, &anchor, out, err);
}

int pp_load_program(struct pp_bpf_kernel *kernel, const struct pp_arch *arch,
		    struct pp_program_kind kind, const struct pp_bpf_code_block *code, int *out,
		    struct pp_error *err)
{
	PP_AUTO_FREE struct bpf_insn *insns = calloc(code->insns.count, sizeof(*insns));
	uint64_t address;

	if (!insns)
		return pp_fail_no_memory(err);
	PP_EACH(insn, &code->insns)
		insns[insn - code->insns.items] = (struct bpf_insn){ .code = insn->code,
								     .dst_reg = insn->dst,
								     .src_reg = insn->src,
								     .off = insn->offset,
								     .imm = insn->immediate };
	PP_EACH(relocation, &code->relocations) {
		if (find_address(kernel, arch, relocation->anchor.symbol, &address, err))
			return -1;
		insns[relocation->index].imm = (int32_t)address;
		insns[relocation->index + 1].imm = (int32_t)(address >> 32);
	}
	*out = load(kind, insns, code->insns.count, NULL);
	return *out < 0 ? explain_load(kind, insns, code->insns.count, err) : 0;
}

uint64_t pp_program_misses(int program)
{
	struct {
		uint8_t before[208]; /* of struct bpf_prog_info */
		uint64_t recursion_misses;
	} info = { .recursion_misses = 0 };
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.info.bpf_fd = (uint32_t)program;
	attr.info.info_len = sizeof(info);
	attr.info.info = (uintptr_t)&info;
	return bpf(BPF_OBJ_GET_INFO_BY_FD, &attr, sizeof(attr)) ? 0 : info.recursion_misses;
}

int pp_attach_tracepoint(int program, const char *name)
{
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.raw_tracepoint.name = (uintptr_t)name;
	attr.raw_tracepoint.prog_fd = (uint32_t)program;
	return bpf(BPF_RAW_TRACEPOINT_OPEN, &attr, sizeof(attr));
}

/* The start of bpf_attr.link_create. */
struct link_head {
	uint32_t program, target, attach_type, flags;
};

static uint64_t *count_up(uint32_t count)
{
	uint64_t *numbers = calloc(count, sizeof(*numbers));

	for (uint32_t i = 0; numbers && i < count; i++)
		numbers[i] = i;
	return numbers;
}

int pp_link_uprobes(int program, const struct pp_uprobe_sites *sites)
{
	PP_AUTO_FREE uint64_t *cookies = count_up(sites->count);
	struct {
		struct link_head head;
		uint64_t path, offsets, semaphores, cookies;
		uint32_t count, flags, pid, padding;
	} attr = { { (uint32_t)program, 0, PP_BPF_UPROBE_MULTI, 0 },
		   (uintptr_t)sites->path,
		   (uintptr_t)sites->offsets,
		   (uintptr_t)sites->semaphores,
		   (uintptr_t)cookies,
		   sites->count,
		   sites->is_return,
		   (uint32_t)sites->pid,
		   0 };

	return cookies ? bpf(BPF_LINK_CREATE, &attr, sizeof(attr)) : -1;
}

int pp_link_kprobes(int program, const unsigned long *addresses, uint32_t count)
{
	PP_AUTO_FREE uint64_t *cookies = count_up(count);
	struct {
		struct link_head head;
		uint32_t flags, count;
		uint64_t symbols, addresses, cookies;
	} attr = { { (uint32_t)program, 0, PP_BPF_KPROBE_MULTI, 0 },
		   .count = count,
		   .addresses = (uintptr_t)addresses,
		   .cookies = (uintptr_t)cookies };

	return cookies ? bpf(BPF_LINK_CREATE, &attr, sizeof(attr)) : -1;
}

static int load_empty(struct pp_program_kind kind)
{
	static const struct bpf_insn empty[] = { { .code = BPF_ALU64 | BPF_MOV | BPF_K },
						 { .code = BPF_JMP | BPF_EXIT } };

	return load(kind, empty, PP_COUNT(empty), NULL);
}

/* A kernel that has such links gets as far as seeing that "/" is no file. */
static int link_to_root(int program, int32_t pid)
{
	const unsigned long offset = 0;
	PP_AUTO_CLOSE int link = pp_link_uprobes(
		program, &(struct pp_uprobe_sites){ "/", &offset, .count = 1, .pid = pid });

	return link < 0 ? errno : 0;
}

struct pp_bpf_features pp_try_bpf_features(void)
{
	PP_AUTO_CLOSE int program = load_empty(
		(struct pp_program_kind){ BPF_PROG_TYPE_KPROBE, PP_BPF_UPROBE_MULTI, true });
	struct pp_bpf_features features = { .uprobes_may_sleep = program >= 0 };

	features.links_uprobes = program >= 0 && link_to_root(program, 0) == EBADF;
	/* The fix for threads came with an early check for a negative ID. */
	features.links_one_process = features.links_uprobes && link_to_root(program, -1) == EINVAL;
	return features;
}
