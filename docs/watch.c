/* Usage: watch PROGRAM SPEC [ARGUMENT]... Runs the program, and prints each hit's numbers and
 * texts. */
#include <inttypes.h>
#include <poll.h>
#include <probeproof.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>

extern char **environ;

static bool print_hit(void *context, const struct pp_hit *hit)
{
	FILE *out = context;

	fprintf(out, "%s:", hit->label);
	for (size_t i = 0; i < hit->value_count; i++) {
		const struct pp_datum *value = &hit->values[i];

		if (value->kind == PP_DATUM_SIGNED)
			fprintf(out, " %s=%" PRId64, value->name, (int64_t)value->number);
		else if (value->kind == PP_DATUM_STRING || value->kind == PP_DATUM_NAME)
			fprintf(out, " %s=%.*s", value->name, (int)value->size, value->text);
	}
	return fputc('\n', out) != EOF;
}

/* The plan borrows nothing, so the debug information can go before the trace starts. */
static int make_plan(const char *program, const char *spec, struct pp_trace_plan **out,
		     struct pp_error *err)
{
	struct pp_session_options here = { sizeof(here), .kernel = PP_KERNEL_TRACED };
	struct pp_batch_options options = { sizeof(options), program, .purpose = PP_FOR_TRACE };
	struct pp_session *session = NULL;
	struct pp_batch *batch = NULL;
	bool failed = pp_session_new(&here, &session, err) || pp_batch_new(session, &batch, err) ||
		      pp_batch_add(batch, spec, &options, err) ||
		      pp_trace_plan_new(batch, out, err);

	pp_batch_free(batch);
	pp_session_free(session);
	return failed;
}

static int follow(struct pp_trace *trace, pid_t child, struct pp_error *err)
{
	struct pp_trace_info info = { .struct_size = sizeof(info) };

	pp_trace_describe(trace, &info);
	while (child && !waitpid(child, NULL, WNOHANG)) {
		poll(&(struct pollfd){ .fd = info.fd, .events = POLLIN }, 1, 100);
		if (pp_trace_read(trace, print_hit, stdout, err))
			return -1;
	}
	pp_trace_stop(trace);
	if (pp_trace_read(trace, print_hit, stdout, err))
		return -1;
	pp_trace_describe(trace, &info);
	printf("%" PRIu64 " hits, %" PRIu64 " lost\n", info.hits, info.lost);
	return 0;
}

int main(int argc, char **argv)
{
	struct pp_trace_options options = { sizeof(options), .children = true };
	struct pp_trace_plan *plan = NULL;
	struct pp_trace *trace = NULL;
	struct pp_error err;
	pid_t child = 0;

	if (argc < 3)
		return 2;

	bool failed = make_plan(argv[1], argv[2], &plan, &err) ||
		      pp_trace_start(plan, &options, &trace, &err);

	argv[2] = argv[1];
	if (!failed && posix_spawnp(&child, argv[2], NULL, NULL, argv + 2, environ))
		fprintf(stderr, "cannot run %s\n", argv[2]);
	failed = failed || follow(trace, child, &err);
	if (failed)
		fprintf(stderr, "%s [%s]\n", err.message, pp_reason_name(err.reason));
	pp_trace_close(trace);
	pp_trace_plan_free(plan);
	return failed || !child;
}
