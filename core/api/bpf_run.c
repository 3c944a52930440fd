/* Running an object's programs where its plan says. */
#include "base/sized.h"
#include "live/bpf/load.h"
#include "live/bpf/printk.h"
#include "live/live.h"
#include "live/tracefs/tracefs.h"

#ifdef PP_HAVE_LIBBPF

int pp_bpf_check_loader(struct pp_error *err)
{
	(void)err;
	return 0;
}

struct pp_bpf_run {
	struct pp_bpf_session *session;
	struct pp_bpf_printk *printk; /* NULL if no program prints */
	uint64_t missed_hits;
};

static int check_plan(const struct pp_bpf_object *object, const struct pp_bpf_plan *plan,
		      struct pp_error *err)
{
	const struct pp_arch *host;

	if (pp_live_require_arch(&host, err))
		return -1;
	PP_EACH(section, &object->sections) {
		const struct pp_bpf_probe *probe = pp_bpf_plan_find(plan, *section);

		if (!probe)
			return pp_fail(err, PP_USAGE,
				       "%s is another object's: it lacks SEC(\"%s\")", plan->name,
				       *section);
		if (probe->kernel != host)
			return pp_fail(err, PP_USAGE, "%s is for %s, but this kernel is for %s",
				       plan->name, probe->kernel->name, host->name);
		if (pp_live_check_identity(probe->path,
					   probe->sites.count ? probe->sites.items[0].anchor.module
							      : NULL,
					   probe->build_id, err))
			return -1;
	}
	return 0;
}

static int start(struct pp_bpf_run *run, const struct pp_bpf_object *object,
		 const struct pp_bpf_plan *plan, struct pp_text *log, struct pp_error *err)
{
	struct pp_tracefs tracefs;

	if (check_plan(object, plan, err) || pp_bpf_load(object, plan, &run->session, log, err))
		return -1;
	if (pp_bpf_prints(run->session) &&
	    (pp_tracefs_find(&tracefs, err) || pp_bpf_printk_open(tracefs.path, &run->printk, err)))
		return -1;
	return pp_bpf_attach(run->session, err);
}

int pp_bpf_run_start(const struct pp_bpf_object *object, const struct pp_bpf_plan *plan,
		     struct pp_bpf_run **out, char **log, struct pp_error *err)
{
	struct pp_bpf_run *run = calloc(1, sizeof(*run));
	struct pp_text said = { 0 };
	int status = run ? start(run, object, plan, &said, err) : pp_fail_no_memory(err);

	*log = said.chars;
	if (status)
		pp_bpf_run_close(run);
	else
		*out = run;
	return status;
}

void pp_bpf_run_describe(const struct pp_bpf_run *run, struct pp_bpf_run_info *out)
{
	pp_give_sized(out, .unheard = pp_bpf_unheard(run->session),
		      .lost_lines = run->printk ? pp_bpf_printk_lost(run->printk) : 0,
		      .missed_hits = run->missed_hits,
		      .fd = run->printk ? pp_bpf_printk_fd(run->printk) : -1);
}

int pp_bpf_run_read(struct pp_bpf_run *run,
		    void (*take)(void *context, const struct pp_bpf_line *line), void *context,
		    struct pp_error *err)
{
	const struct pp_bpf_message *messages;
	size_t count = 0;

	if (run->printk && pp_bpf_printk_read(run->printk, &messages, &count, err))
		return -1;
	for (size_t i = 0; i < count; i++) {
		PP_SIZED(pp_bpf_line, line, .text = messages[i].text, .time = messages[i].time,
			 .thread = messages[i].pid, .cpu = messages[i].cpu);

		take(context, &line);
	}
	return 0;
}

void pp_bpf_run_stop(struct pp_bpf_run *run)
{
	run->missed_hits = pp_bpf_missed(run->session);
	if (run->printk)
		pp_bpf_printk_stop(run->printk);
}

void pp_bpf_run_close(struct pp_bpf_run *run)
{
	if (!run)
		return;
	pp_bpf_close(run->session);
	pp_bpf_printk_close(run->printk);
	free(run);
}

#else

int pp_bpf_check_loader(struct pp_error *err)
{
	return pp_fail(err, PP_MISSING_TOOL,
		       "loading a program needs libbpf 1.0 or later, and this build has none; "
		       "install libbpf-dev and run make again");
}

int pp_bpf_run_start(const struct pp_bpf_object *object, const struct pp_bpf_plan *plan,
		     struct pp_bpf_run **out, char **log, struct pp_error *err)
{
	(void)object, (void)plan, (void)out;
	*log = NULL;
	return pp_bpf_check_loader(err);
}

/* No run can exist; these are here so that programs link. */

void pp_bpf_run_describe(const struct pp_bpf_run *run, struct pp_bpf_run_info *out)
{
	(void)run;
	pp_give_sized(out, .fd = -1);
}

int pp_bpf_run_read(struct pp_bpf_run *run,
		    void (*take)(void *context, const struct pp_bpf_line *line), void *context,
		    struct pp_error *err)
{
	(void)run, (void)take, (void)context;
	return pp_bpf_check_loader(err);
}

void pp_bpf_run_stop(struct pp_bpf_run *run)
{
	(void)run;
}

void pp_bpf_run_close(struct pp_bpf_run *run)
{
	(void)run;
}

#endif
