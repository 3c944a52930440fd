#include "live/bpf/attach.h"

#include <errno.h>
#include <limits.h>
#include <linux/bpf.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* In perf_event_attr.config, as the "format" directories of both event sources say. */
enum {
	CONFIG_RETURN = 1,
	CONFIG_SEMAPHORE_SHIFT = 32,
};

/* For a file of sysfs that holds one number; false, with errno set, if it cannot be read. */
static bool read_number(const char *path, uint64_t *out)
{
	FILE *file = fopen(path, "re");
	char line[32] = "";
	bool has_line;

	if (!file)
		return false;
	has_line = fgets(line, sizeof(line), file);
	fclose(file);
	*out = strtoull(line, NULL, 0);
	return has_line;
}

static int find_section(const struct pp_anchor *anchor, uint64_t *out, struct pp_error *err)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "/sys/module/%s/sections/%s", anchor->module, anchor->symbol);
	if (read_number(path, out))
		return 0;
	return pp_fail_errno(err, "the module %s must be loaded; cannot read %s", anchor->module,
			     path);
}

/* A symbol with no module is the kernel's own, or else one that some module exports. */
static bool is_wanted(const struct pp_symbol *symbol, const char *module, bool kernel_has_it)
{
	if (module)
		return symbol->module && !strcmp(symbol->module, module);
	return !symbol->module || !kernel_has_it;
}

static int find_symbol(struct pp_image *kallsyms, const struct pp_anchor *anchor, uint64_t *out,
		       struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols named = { 0 };
	const struct pp_symbol *found = NULL;
	bool kernel_has_it = false;

	if (pp_image_symbols_named(kallsyms, anchor->symbol, &named, err))
		return -1;
	PP_EACH(symbol, &named)
		kernel_has_it |= !symbol->module;
	PP_EACH(symbol, &named) {
		if (!is_wanted(symbol, anchor->module, kernel_has_it))
			continue;
		if (found && found->address != symbol->address)
			return pp_fail(err, PP_AMBIGUOUS, "/proc/kallsyms has %s more than once",
				       anchor->symbol);
		found = symbol;
	}
	if (!found && anchor->module)
		return pp_fail(err, PP_NOT_FOUND,
			       "/proc/kallsyms has no %s in the module %s; is that loaded?",
			       anchor->symbol, anchor->module);
	if (!found)
		return pp_fail(err, PP_NOT_FOUND, "/proc/kallsyms has no %s", anchor->symbol);
	*out = pp_image_info(kallsyms)->addresses_hidden ? 0 : found->address;
	return 0;
}

int pp_bpf_kernel_address(struct pp_bpf_kernel *kernel, const struct pp_arch *arch,
			  const struct pp_anchor *anchor, uint64_t *out, struct pp_error *err)
{
	uint64_t base;

	if (anchor->module && anchor->symbol[0] == '.') {
		if (find_section(anchor, &base, err))
			return -1;
	} else if ((!kernel->kallsyms &&
		    pp_image_open_kallsyms("/proc/kallsyms", arch, &kernel->kallsyms, err)) ||
		   find_symbol(kernel->kallsyms, anchor, &base, err)) {
		return -1;
	}
	if (!base)
		return pp_fail(err, PP_PERMISSION,
			       "the address of %s is needed, but kernel.kptr_restrict hides it",
			       anchor->symbol);
	*out = (base + (uint64_t)anchor->offset) & pp_bit_mask(8 * arch->word_size);
	return 0;
}

static int choose_source(const char *name, struct perf_event_attr *attr, struct pp_error *err)
{
	char path[PATH_MAX];
	uint64_t type;

	snprintf(path, sizeof(path), "/sys/bus/event_source/devices/%s/type", name);
	if (!read_number(path, &type))
		return pp_fail(err, PP_KERNEL_FEATURE,
			       "this kernel has no %s events, or /sys is not mounted", name);
	attr->type = (uint32_t)type;
	return 0;
}

static int describe_kprobe(struct pp_bpf_kernel *kernel, const struct pp_bpf_probe *probe,
			   const struct pp_anchor *anchor, struct perf_event_attr *attr,
			   struct pp_error *err)
{
	uint64_t address;

	if (!anchor->module) {
		attr->kprobe_func = (uintptr_t)anchor->symbol;
		attr->probe_offset = (uint64_t)anchor->offset;
		return 0;
	}
	/* The check for unique names in Linux 6.1 finds no "MODULE:SYMBOL" at all. */
	if (pp_bpf_kernel_address(kernel, probe->kernel, anchor, &address, err))
		return -1;
	attr->kprobe_addr = address;
	return 0;
}

static int describe_uprobe(const struct pp_bpf_probe *probe, const struct pp_bpf_site *site,
			   struct perf_event_attr *attr, struct pp_error *err)
{
	if (site->semaphore_offset > UINT32_MAX)
		return pp_fail(err, PP_LIMIT, "the marker's semaphore is over 4 GiB into its file");
	attr->config |= site->semaphore_offset << CONFIG_SEMAPHORE_SHIFT;
	attr->uprobe_path = (uintptr_t)probe->path;
	attr->probe_offset = site->file_offset;
	return 0;
}

static int fail_attach(const struct pp_bpf_probe *probe, const struct pp_bpf_site *site,
		       struct pp_error *err)
{
	int cause = errno;

	if (probe->path)
		pp_error_set_errno(err, "cannot attach to %s:%#" PRIx64, probe->path,
				   site->file_offset);
	else
		pp_error_set_errno(err, "cannot attach to %s+%" PRId64, site->anchor.symbol,
				   site->anchor.offset);
	if (err->reason == PP_PERMISSION)
		pp_error_set(err, PP_PERMISSION, "%s; that needs root, or %s", err->message,
			     probe->path ? "CAP_SYS_ADMIN (CAP_PERFMON was enough on older kernels)"
					 : "CAP_PERFMON");
	if (err->reason == PP_IO && cause != EMFILE && !(probe->path && cause == ENOENT))
		err->reason = PP_KERNEL_REJECTED;
	return -1;
}

/* From the kernel's linux/bpf.h, which may be older here than on the target. */
enum {
	ATTACH_TO_PERF_EVENT = 41,
	LINKED_KPROBE = 3,
	LINKED_KRETPROBE = 4,
};

struct kprobe_link_info {
	uint32_t link[4];
	uint32_t type, padding;
	uint64_t name;
	uint32_t name_size, offset;
	uint64_t address, missed;
};

/* Only a link tells what a kprobe has missed. Linux 5.15 has them for perf events. */
static int link_program(int event, int program)
{
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.link_create.prog_fd = (uint32_t)program;
	attr.link_create.target_fd = (uint32_t)event;
	attr.link_create.attach_type = ATTACH_TO_PERF_EVENT;
	return (int)syscall(SYS_bpf, BPF_LINK_CREATE, &attr, sizeof(attr));
}

uint64_t pp_bpf_missed_hits(int probe)
{
	struct kprobe_link_info info = { .type = 0 };
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.info.bpf_fd = (uint32_t)probe;
	attr.info.info_len = sizeof(info);
	attr.info.info = (uintptr_t)&info;
	if (syscall(SYS_bpf, BPF_OBJ_GET_INFO_BY_FD, &attr, sizeof(attr)))
		return 0;
	return info.type == LINKED_KPROBE || info.type == LINKED_KRETPROBE ? info.missed : 0;
}

int pp_bpf_attach_site(struct pp_bpf_kernel *kernel, const struct pp_bpf_probe *probe,
		       const struct pp_bpf_site *site, int program, int *out, struct pp_error *err)
{
	struct perf_event_attr attr = { .size = sizeof(attr),
					.config = site->is_return ? CONFIG_RETURN : 0 };
	int event;

	if (choose_source(probe->path ? "uprobe" : "kprobe", &attr, err))
		return -1;
	if (probe->path ? describe_uprobe(probe, site, &attr, err)
			: describe_kprobe(kernel, probe, &site->anchor, &attr, err))
		return -1;
	/* A program belongs to the probe, so it runs on every CPU though the event names one. */
	event = (int)syscall(SYS_perf_event_open, &attr, -1, 0, -1, PERF_FLAG_FD_CLOEXEC);
	if (event < 0)
		return fail_attach(probe, site, err);
	*out = probe->path ? -1 : link_program(event, program);
	if (*out >= 0) {
		close(event); /* the link holds it */
		return 0;
	}
	if (ioctl(event, PERF_EVENT_IOC_SET_BPF, program)) {
		fail_attach(probe, site, err);
		close(event);
		return -1;
	}
	*out = event;
	return 0;
}
