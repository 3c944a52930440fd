#include "live/bpf/copies.h"

#ifdef PP_HAVE_LIBBPF

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <sys/param.h>

#include "base/descriptor.h"
#include "render/bpf/section.h"

/* The verifier also says EACCES and EPERM, but with a log. */
int pp_bpf_explain_load(const struct pp_bpf_loader *loader, int cause)
{
	if (*loader->log)
		return pp_fail(loader->err, PP_KERNEL_REJECTED, "the verifier refused it");
	if (cause == EPERM || cause == EACCES)
		return pp_fail(loader->err, PP_PERMISSION,
			       "loading BPF programs needs root, or CAP_BPF and CAP_PERFMON; many "
			       "kernels also want CAP_SYS_ADMIN to attach one to a uprobe");
	if (cause == ENOSYS)
		return pp_fail(loader->err, PP_KERNEL_FEATURE, "this kernel has no BPF");
	return pp_fail(loader->err, PP_KERNEL_REJECTED, "cannot load it: %s", strerror(cause));
}

bool pp_bpf_calls(const struct bpf_insn *insn, int helper)
{
	return insn->code == (BPF_JMP | BPF_CALL) && !insn->src_reg && insn->imm == helper;
}

/* `entries` is the map that a site shares with its function's entry, or -1. */
static int write_prologue(const struct pp_bpf_loader *loader, const struct pp_arch *kernel,
			  const struct pp_bpf_code_block *prologue, int entries,
			  struct bpf_insn *insns)
{
	struct bpf_insn *next = insns;

	PP_EACH(insn, &prologue->insns)
		*next++ = (struct bpf_insn){ .code = insn->code,
					     .dst_reg = insn->dst,
					     .src_reg = insn->src,
					     .off = insn->offset,
					     .imm = insn->immediate };
	PP_EACH(relocation, &prologue->relocations) {
		uint64_t value = (uint32_t)entries;

		if (!relocation->anchor.symbol)
			insns[relocation->index].src_reg = BPF_PSEUDO_MAP_FD;
		else if (pp_bpf_kernel_address(&loader->copies->kernel, kernel, &relocation->anchor,
					       &value, loader->err))
			return -1;
		insns[relocation->index].imm = (int32_t)value;
		insns[relocation->index + 1].imm = (int32_t)(value >> 32);
	}
	return 0;
}

/*
 * Both kinds of record start with an instruction's index. The first stays at zero, where the
 * verifier wants it, and so covers the prologue too.
 */
static void *shift_records(const void *records, uint32_t count, uint32_t size, size_t distance)
{
	char *shifted = calloc((size_t)count + 1, size ? size : 1);

	for (size_t i = 0; shifted && i < count; i++) {
		uint32_t index;

		memcpy(&index, memcpy(shifted + i * size, (const char *)records + i * size, size),
		       sizeof(index));
		index += i ? distance : 0;
		memcpy(shifted + i * size, &index, sizeof(index));
	}
	return shifted;
}

static bool replace_calls(struct bpf_insn *insns, size_t count, int from, int to)
{
	bool found = false;

	for (size_t i = 0; i < count; i++)
		if (pp_bpf_calls(&insns[i], from)) {
			insns[i].imm = to;
			found = true;
		}
	return found;
}

/* The libbpf that is running may have a longer struct than the one this was compiled against. */
static struct bpf_prog_load_opts *copy_options(const struct bpf_prog_load_opts *options)
{
	struct bpf_prog_load_opts *copy = calloc(1, MAX(options->sz, sizeof(*options)));

	return copy ? memcpy(copy, options, options->sz) : NULL;
}

static int load_copy(const struct pp_bpf_loader *loader, const struct bpf_program *program,
		     const struct bpf_prog_load_opts *given, int entries, struct pp_bpf_copy *copy)
{
	const char *name = bpf_program__name(program), *license = loader->license;
	size_t added = copy->site->prologue.insns.count;
	size_t count = added + bpf_program__insn_cnt(program);
	PP_AUTO_FREE struct bpf_prog_load_opts *options = copy_options(given);
	PP_AUTO_FREE struct bpf_insn *insns = calloc(count, sizeof(*insns));
	PP_AUTO_FREE void *functions = shift_records(given->func_info, given->func_info_cnt,
						     given->func_info_rec_size, added);
	PP_AUTO_FREE void *lines = shift_records(given->line_info, given->line_info_cnt,
						 given->line_info_rec_size, added);

	if (!options || !insns || !functions || !lines)
		return pp_fail_no_memory(loader->err);
	if (write_prologue(loader, copy->probe->kernel, &copy->site->prologue, entries, insns))
		return -1;
	memcpy(insns + added, bpf_program__insns(program), (count - added) * sizeof(*insns));
	options->func_info = options->func_info_cnt ? functions : NULL;
	options->line_info = options->line_info_cnt ? lines : NULL;
	options->log_level = 0;

	/*
	 * A sleepable uprobe can also read pages that the process has not touched yet. That takes
	 * Linux 6.0, and a program whose maps and helpers allow it.
	 */
	if (copy->probe->path &&
	    replace_calls(insns, added, PP_BPF_READ_USER, PP_BPF_COPY_FROM_USER)) {
		options->prog_flags |= BPF_F_SLEEPABLE;
		copy->fd =
			bpf_prog_load(BPF_PROG_TYPE_KPROBE, name, license, insns, count, options);
		if (copy->fd >= 0)
			return 0;
		options->prog_flags = given->prog_flags;
		replace_calls(insns, added, PP_BPF_COPY_FROM_USER, PP_BPF_READ_USER);
	}
	copy->fd = bpf_prog_load(BPF_PROG_TYPE_KPROBE, name, license, insns, count, options);
	if (copy->fd >= 0)
		return 0;

	int cause = errno;

	options->log_level = 1;
	options->log_buf = loader->log;
	options->log_size = PP_BPF_LOG_SIZE;
	copy->fd = bpf_prog_load(BPF_PROG_TYPE_KPROBE, name, license, insns, count, options);
	if (copy->fd >= 0)
		return 0;
	pp_bpf_explain_load(loader, cause);
	return pp_fail_from(loader->err, loader->err, "%s() at %#" PRIx64 ": %s", name,
			    copy->site->address, loader->err->message);
}

static bool needs_entry(const struct pp_bpf_site *site)
{
	PP_EACH(relocation, &site->prologue.relocations)
		if (!relocation->anchor.symbol)
			return true;
	return false;
}

static int load_entry(const struct pp_bpf_loader *loader, const struct pp_bpf_site *site,
		      int entries, struct pp_bpf_copy *copy)
{
	PP_CLEANUP(pp_bpf_code_block_fini) struct pp_bpf_code_block for_return = { 0 };
	const struct pp_bpf_code_block *code = site->entry ? &site->entry->prologue : &for_return;
	PP_AUTO_FREE struct bpf_insn *insns = NULL;

	if (!site->entry && pp_bpf_render_entry(copy->probe->kernel, &for_return, loader->err))
		return -1;
	insns = calloc(code->insns.count + 1, sizeof(*insns));
	if (!insns)
		return pp_fail_no_memory(loader->err);
	if (write_prologue(loader, copy->probe->kernel, code, entries, insns))
		return -1;
	copy->fd = bpf_prog_load(BPF_PROG_TYPE_KPROBE, "entry", loader->license, insns,
				 code->insns.count, NULL);
	return copy->fd < 0 ? pp_bpf_explain_load(loader, errno) : 0;
}

static int keep(const struct pp_bpf_loader *loader, const struct pp_bpf_copy *copy)
{
	if (!pp_vec_push(&loader->copies->loaded, *copy, loader->err))
		return 0;
	close(copy->fd);
	return -1;
}

static int load_site(const struct pp_bpf_loader *loader, const struct bpf_program *program,
		     const struct bpf_prog_load_opts *options, const struct pp_bpf_probe *probe,
		     const struct pp_bpf_site *site)
{
	struct pp_bpf_copy entry = { .probe = probe, .site = site->entry ?: site };
	struct pp_bpf_copy copy = { .probe = probe, .site = site, .is_return = site->is_return };
	PP_AUTO_CLOSE int entries = -1;

	if (needs_entry(site)) {
		uint32_t slot = sizeof(uint64_t);

		entries = bpf_map_create(
			BPF_MAP_TYPE_LRU_HASH, "entries", site->entry ? PP_BPF_CALL_KEY_SIZE : slot,
			site->entry ? site->saved_registers * slot : slot, PP_BPF_MOST_CALLS, NULL);
		if (entries < 0)
			return pp_bpf_explain_load(loader, errno);
		if (load_entry(loader, site, entries, &entry) || keep(loader, &entry))
			return -1;
	}
	return load_copy(loader, program, options, entries, &copy) ? -1 : keep(loader, &copy);
}

int pp_bpf_copies_load(const struct pp_bpf_loader *loader, const struct bpf_program *program,
		       const struct bpf_prog_load_opts *options, const struct pp_bpf_probe *probe)
{
	PP_EACH(site, &probe->sites)
		if (load_site(loader, program, options, probe, site))
			return -1;
	return 0;
}

int pp_bpf_copies_attach(struct pp_bpf_copies *copies, struct pp_error *err)
{
	PP_EACH(copy, &copies->loaded) {
		struct pp_bpf_site site = *copy->site;
		int event;

		site.is_return = copy->is_return;
		if (pp_bpf_attach_site(&copies->kernel, copy->probe, &site, copy->fd, &event, err))
			return pp_bpf_fail_in(copy->probe->section, err);
		close(copy->fd);
		copy->fd = event;
	}
	return 0;
}

void pp_bpf_copies_fini(struct pp_bpf_copies *copies)
{
	/* A site that outlived its entry would read what an earlier call left. */
	for (size_t i = copies->loaded.count; i--;)
		close(copies->loaded.items[i].fd);
	pp_vec_fini(&copies->loaded);
	pp_image_close(PP_TAKE(copies->kernel.kallsyms));
}

#endif
