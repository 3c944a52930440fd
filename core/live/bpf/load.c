#include "live/bpf/load.h"

#ifdef PP_HAVE_LIBBPF

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>

#include "live/bpf/copies.h"
#include "render/bpf/section.h"

enum {
	TRACE_VPRINTK = 177 /* a helper that older system headers do not name */
};

PP_VEC(links, struct bpf_link *);

struct pp_bpf_session {
	const struct pp_bpf_plan *plan;
	struct bpf_object *object;
	struct pp_bpf_copies copies;
	struct links links;
	bool prints;
	const char *unheard;
};

struct loading {
	struct pp_bpf_session *session;
	const struct pp_bpf_object *object;
	struct pp_bpf_loader loader;
	bool failed;
	struct pp_error *err;
};

static void note_printing(struct pp_bpf_session *session, const struct bpf_program *program)
{
	const struct bpf_insn *insns = bpf_program__insns(program);

	for (size_t i = 0; i < bpf_program__insn_cnt(program); i++) {
		if (!pp_bpf_calls(&insns[i], BPF_FUNC_trace_printk) &&
		    !pp_bpf_calls(&insns[i], TRACE_VPRINTK))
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
	return pp_bpf_copies_load(&loading->loader, program, options, probe);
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
		pp_bpf_explain_load(&loading->loader, status == -EACCES ? EINVAL : -status);
		return pp_fail_from(loading->err, loading->err, "%s: %s", object->name,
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
	PP_AUTO_FREE char *log_buffer = calloc(1, PP_BPF_LOG_SIZE);
	struct loading loading = { .session = session, .object = object, .err = err };
	LIBBPF_OPTS(libbpf_prog_handler_opts, options, .cookie = (long)&loading,
		    .prog_prepare_load_fn = before_load);
	int handler, status;

	if (!session || !log_buffer)
		return pp_fail_no_memory(err);
	session->plan = plan;
	loading.loader =
		(struct pp_bpf_loader){ &session->copies, object->license, log_buffer, err };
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

	if (pp_bpf_copies_attach(&session->copies, err))
		return -1;
	bpf_object__for_each_program(program, session->object)
		if (bpf_program__autoload(program) && !is_planned(session, program) &&
		    attach_ordinary(session, program, err))
			return pp_bpf_fail_in(bpf_program__section_name(program), err);
	return 0;
}

uint64_t pp_bpf_missed(const struct pp_bpf_session *session)
{
	uint64_t missed = 0;

	PP_EACH(copy, &session->copies.loaded)
		if (!copy->probe->path)
			missed += pp_bpf_missed_hits(copy->fd);
	return missed;
}

void pp_bpf_close(struct pp_bpf_session *session)
{
	if (!session)
		return;
	pp_bpf_copies_fini(&session->copies);
	PP_EACH(link, &session->links)
		bpf_link__destroy(*link);
	pp_vec_fini(&session->links);
	bpf_object__close(session->object);
	free(session);
}

#endif
