#include "bpf/load.h"

#ifdef PP_HAVE_LIBBPF

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <unistd.h>

#include "bpf/attach.h"
#include "bpf/section.h"

enum {
	/* The most that Linux 5.10 is sure to take. Pages that stay untouched cost nothing. */
	LOG_SIZE = UINT32_MAX >> 8,
	MOST_ENTRIES = 16384, /* threads inside one function */
	/* Helpers that older system headers do not name. */
	COPY_FROM_USER = 148,
	TRACE_VPRINTK = 177,
};

struct copy {
	const struct pp_bpf_probe *probe;
	const struct pp_bpf_site *site;
	bool is_return;
	int fd; /* the program's, and then its probe's */
};

PP_VEC(copies, struct copy);
PP_VEC(links, struct bpf_link *);

struct pp_bpf_session {
	const struct pp_bpf_plan *plan;
	struct bpf_object *object;
	struct pp_bpf_kernel kernel;
	struct copies copies;
	struct links links;
	bool prints;
	const char *unheard;
};

struct loading {
	struct pp_bpf_session *session;
	const struct pp_bpf_object *object;
	char *log;   /* LOG_SIZE bytes */
	int entries; /* the map that the current site's return probe needs, or -1 */
	bool failed;
	struct pp_error *err;
};

/* After a failure of bpf(2) or libbpf. The verifier also says EACCES and EPERM, but with a log. */
static int fail_load(const struct loading *loading, int cause)
{
	if (*loading->log)
		return pp_fail(loading->err, PP_KERNEL_REJECTED, "the verifier refused it");
	if (cause == EPERM || cause == EACCES)
		return pp_fail(loading->err, PP_PERMISSION,
			       "loading BPF programs needs root, or CAP_BPF and CAP_PERFMON");
	if (cause == ENOSYS)
		return pp_fail(loading->err, PP_KERNEL_FEATURE, "this kernel has no BPF");
	return pp_fail(loading->err, PP_KERNEL_REJECTED, "cannot load it: %s", strerror(cause));
}

static bool calls(const struct bpf_insn *insn, int helper)
{
	return insn->code == (BPF_JMP | BPF_CALL) && !insn->src_reg && insn->imm == helper;
}

static int write_prologue(struct loading *loading, const struct pp_arch *kernel,
			  const struct pp_bpf_prologue *prologue, struct bpf_insn *insns)
{
	struct bpf_insn *next = insns;

	PP_EACH(insn, &prologue->insns)
		*next++ = (struct bpf_insn){ .code = insn->code,
					     .dst_reg = insn->dst,
					     .src_reg = insn->src,
					     .off = insn->offset,
					     .imm = insn->immediate };
	PP_EACH(relocation, &prologue->relocations) {
		uint64_t value = (uint32_t)loading->entries;

		if (!relocation->anchor.symbol)
			insns[relocation->index].src_reg = BPF_PSEUDO_MAP_FD;
		else if (pp_bpf_kernel_address(&loading->session->kernel, kernel,
					       &relocation->anchor, &value, loading->err))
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
		if (calls(&insns[i], from)) {
			insns[i].imm = to;
			found = true;
		}
	return found;
}

static int load_copy(struct loading *loading, const struct bpf_program *program,
		     struct bpf_prog_load_opts options, struct copy *copy)
{
	const char *name = bpf_program__name(program), *license = loading->object->license;
	size_t added = copy->site->prologue.insns.count;
	size_t count = added + bpf_program__insn_cnt(program);
	PP_AUTO_FREE struct bpf_insn *insns = calloc(count, sizeof(*insns));
	PP_AUTO_FREE void *functions = shift_records(options.func_info, options.func_info_cnt,
						     options.func_info_rec_size, added);
	PP_AUTO_FREE void *lines = shift_records(options.line_info, options.line_info_cnt,
						 options.line_info_rec_size, added);

	if (!insns || !functions || !lines)
		return pp_fail_no_memory(loading->err);
	if (write_prologue(loading, copy->probe->kernel, &copy->site->prologue, insns))
		return -1;
	memcpy(insns + added, bpf_program__insns(program), (count - added) * sizeof(*insns));
	options.func_info = options.func_info_cnt ? functions : NULL;
	options.line_info = options.line_info_cnt ? lines : NULL;
	options.log_level = 0;

	/*
	 * A sleepable uprobe can also read pages that the process has not touched yet. That takes
	 * Linux 6.0, and a program whose maps and helpers allow it.
	 */
	if (copy->probe->path && replace_calls(insns, added, PP_BPF_READ_USER, COPY_FROM_USER)) {
		struct bpf_prog_load_opts sleepable = options;

		sleepable.prog_flags |= BPF_F_SLEEPABLE;
		copy->fd = bpf_prog_load(BPF_PROG_TYPE_KPROBE, name, license, insns, count,
					 &sleepable);
		if (copy->fd >= 0)
			return 0;
		replace_calls(insns, added, COPY_FROM_USER, PP_BPF_READ_USER);
	}
	copy->fd = bpf_prog_load(BPF_PROG_TYPE_KPROBE, name, license, insns, count, &options);
	if (copy->fd >= 0)
		return 0;

	int cause = errno;

	options.log_level = 1;
	options.log_buf = loading->log;
	options.log_size = LOG_SIZE;
	copy->fd = bpf_prog_load(BPF_PROG_TYPE_KPROBE, name, license, insns, count, &options);
	if (copy->fd >= 0)
		return 0;
	fail_load(loading, cause);
	return pp_fail(loading->err, loading->err->reason, "%s() at %#" PRIx64 ": %s", name,
		       copy->site->address, loading->err->message);
}

static bool needs_entry(const struct pp_bpf_site *site)
{
	PP_EACH(relocation, &site->prologue.relocations)
		if (!relocation->anchor.symbol)
			return true;
	return false;
}

static int load_entry(struct loading *loading, struct copy *copy)
{
	PP_CLEANUP(pp_bpf_prologue_fini) struct pp_bpf_prologue code = { 0 };
	PP_AUTO_FREE struct bpf_insn *insns = NULL;

	loading->entries = bpf_map_create(BPF_MAP_TYPE_LRU_HASH, "entries", sizeof(uint64_t),
					  sizeof(uint64_t), MOST_ENTRIES, NULL);
	if (loading->entries < 0)
		return fail_load(loading, errno);
	if (pp_bpf_render_entry(copy->probe->kernel, &code, loading->err))
		return -1;
	insns = calloc(code.insns.count, sizeof(*insns));
	if (!insns)
		return pp_fail_no_memory(loading->err);
	if (write_prologue(loading, copy->probe->kernel, &code, insns))
		return -1;
	copy->fd = bpf_prog_load(BPF_PROG_TYPE_KPROBE, "entry", loading->object->license, insns,
				 code.insns.count, NULL);
	return copy->fd < 0 ? fail_load(loading, errno) : 0;
}

static int keep(struct loading *loading, const struct copy *copy)
{
	if (!pp_vec_push(&loading->session->copies, *copy, loading->err))
		return 0;
	close(copy->fd);
	return -1;
}

static int load_site(struct loading *loading, const struct bpf_program *program,
		     const struct bpf_prog_load_opts *options, const struct pp_bpf_probe *probe,
		     const struct pp_bpf_site *site)
{
	struct copy entry = { .probe = probe, .site = site };
	struct copy copy = { .probe = probe, .site = site, .is_return = probe->is_return };
	bool failed;

	loading->entries = -1;
	failed = (needs_entry(site) && (load_entry(loading, &entry) || keep(loading, &entry))) ||
		 load_copy(loading, program, *options, &copy) || keep(loading, &copy);
	if (loading->entries >= 0)
		close(loading->entries);
	return failed ? -1 : 0;
}

static void note_printing(struct pp_bpf_session *session, const struct bpf_program *program)
{
	const struct bpf_insn *insns = bpf_program__insns(program);

	for (size_t i = 0; i < bpf_program__insn_cnt(program); i++) {
		if (!calls(&insns[i], BPF_FUNC_trace_printk) && !calls(&insns[i], TRACE_VPRINTK))
			continue;
		session->prints = true;
		if (bpf_program__type(program) == BPF_PROG_TYPE_TRACEPOINT)
			session->unheard = bpf_program__name(program);
	}
}

static int load_copies(struct loading *loading, const struct bpf_program *program,
		       const struct bpf_prog_load_opts *options)
{
	struct pp_bpf_session *session = loading->session;
	const struct pp_bpf_probe *probe =
		pp_bpf_plan_find(session->plan, bpf_program__section_name(program));

	if (!probe)
		return pp_fail(loading->err, PP_BAD_SPEC,
			       "this is neither [KEY=VALUE;]EVENT=SPEC nor a name that libbpf "
			       "knows, such as raw_tracepoint/NAME");
	note_printing(session, program);
	PP_EACH(site, &probe->sites)
		if (load_site(loading, program, options, probe, site))
			return -1;
	return 0;
}

/*
 * libbpf calls this once the maps exist and the program is relocated and has its subprograms. It
 * then loads the program itself, which cannot pass without a prologue, so it gets an empty one.
 */
static int before_load(struct bpf_program *program, struct bpf_prog_load_opts *options, long cookie)
{
	struct bpf_insn empty[] = { { .code = BPF_ALU64 | BPF_MOV | BPF_K },
				    { .code = BPF_JMP | BPF_EXIT } };
	struct loading *loading = (struct loading *)cookie;

	if (!loading->failed && load_copies(loading, program, options))
		loading->failed = pp_bpf_fail_in(bpf_program__section_name(program), loading->err);
	options->func_info = options->line_info = NULL;
	options->func_info_cnt = options->line_info_cnt = 0;
	return bpf_program__set_insns(program, empty, PP_COUNT(empty));
}

static bool is_planned(const struct pp_bpf_session *session, const struct bpf_program *program)
{
	return pp_bpf_plan_find(session->plan, bpf_program__section_name(program));
}

static int load_object(struct loading *loading)
{
	LIBBPF_OPTS(bpf_object_open_opts, options, .object_name = "probeproof");
	const struct pp_bpf_object *object = loading->object;
	struct pp_bpf_session *session = loading->session;
	struct bpf_program *program;
	int status;

	session->object = bpf_object__open_mem(object->bytes.data, object->bytes.size, &options);
	if (!session->object)
		return pp_fail(loading->err, PP_CORRUPT, "libbpf cannot read %s", object->name);
	if (!bpf_object__next_program(session->object, NULL))
		return pp_fail(loading->err, PP_BAD_SPEC, "%s has no function with a SEC(...)",
			       object->name);
	status = bpf_object__load(session->object);
	if (loading->failed)
		return -1;
	if (status) {
		/* libbpf has shown the verifier's log of an ordinary program. */
		fail_load(loading, status == -EACCES ? EINVAL : -status);
		return pp_fail(loading->err, loading->err->reason, "%s: %s", object->name,
			       loading->err->message);
	}
	bpf_object__for_each_program(program, session->object)
		note_printing(session, program);
	return 0;
}

int pp_bpf_load(const struct pp_bpf_object *object, const struct pp_bpf_plan *plan,
		struct pp_bpf_session **out, struct pp_text *log, struct pp_error *err)
{
	PP_AUTO_FREE struct pp_bpf_session *session = calloc(1, sizeof(*session));
	PP_AUTO_FREE char *log_buffer = calloc(1, LOG_SIZE);
	struct loading loading = {
		.session = session, .object = object, .log = log_buffer, .err = err
	};
	LIBBPF_OPTS(libbpf_prog_handler_opts, options, .cookie = (long)&loading,
		    .prog_prepare_load_fn = before_load);
	int handler, status;

	if (!session || !log_buffer)
		return pp_fail_no_memory(err);
	session->plan = plan;
	handler = libbpf_register_prog_handler(NULL, BPF_PROG_TYPE_KPROBE, 0, &options);
	if (handler < 0)
		return pp_fail_errno(err, "cannot register a section handler with libbpf");
	status = load_object(&loading);
	libbpf_unregister_prog_handler(handler);
	if (status) {
		pp_text_add(log, "%s", log_buffer);
		pp_bpf_close(PP_TAKE(session));
		return -1;
	}
	*out = PP_TAKE(session);
	return 0;
}

bool pp_bpf_prints(const struct pp_bpf_session *session)
{
	return session->prints;
}

const char *pp_bpf_unheard(const struct pp_bpf_session *session)
{
	return session->unheard;
}

static int attach_ordinary(struct pp_bpf_session *session, const struct bpf_program *program,
			   struct pp_error *err)
{
	struct bpf_link *link = bpf_program__attach(program);

	if (!link && errno == EOPNOTSUPP)
		return pp_fail(err, PP_UNSUPPORTED, "this does not say where to attach %s()",
			       bpf_program__name(program));
	if (!link)
		return pp_fail(err, PP_KERNEL_REJECTED, "cannot attach %s(): %s",
			       bpf_program__name(program), strerror(errno));
	if (!pp_vec_push(&session->links, link, err))
		return 0;
	bpf_link__destroy(link);
	return -1;
}

int pp_bpf_attach(struct pp_bpf_session *session, struct pp_error *err)
{
	struct bpf_program *program;

	PP_EACH(copy, &session->copies) {
		struct pp_bpf_probe probe = *copy->probe;
		int event;

		probe.is_return = copy->is_return;
		if (pp_bpf_attach_site(&session->kernel, &probe, copy->site, copy->fd, &event, err))
			return pp_bpf_fail_in(copy->probe->section, err);
		close(copy->fd);
		copy->fd = event;
	}
	bpf_object__for_each_program(program, session->object)
		if (bpf_program__autoload(program) && !is_planned(session, program) &&
		    attach_ordinary(session, program, err))
			return pp_bpf_fail_in(bpf_program__section_name(program), err);
	return 0;
}

void pp_bpf_close(struct pp_bpf_session *session)
{
	if (!session)
		return;
	PP_EACH(copy, &session->copies)
		close(copy->fd);
	PP_EACH(link, &session->links)
		bpf_link__destroy(*link);
	pp_vec_fini(&session->copies);
	pp_vec_fini(&session->links);
	bpf_object__close(session->object);
	pp_image_close(session->kernel.kallsyms);
	free(session);
}

#endif
