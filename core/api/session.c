/* Opening what is probed, and describing the kernel that will take its probes. */
#include "api/session.h"

#include <unistd.h>

#include "base/rooted_path.h"
#include "base/sized.h"
#include "image/debug/symfs.h"
#include "live/live.h"
#include "live/lookup/lookup.h"
#include "live/tracefs/tracefs.h"

static bool must_be_running(const struct pp_session_options *options)
{
	return options->kernel == PP_KERNEL_RUNNING || options->kernel == PP_KERNEL_TRACED;
}

static void close_image(struct pp_image **image)
{
	pp_image_close(*image);
}

static void warn(const struct pp_session *session, const struct pp_error *warning)
{
	if (session->options.warn)
		session->options.warn(session->options.warn_context, warning);
}

static int copy_pids(struct pp_session *session, struct pp_error *err)
{
	struct pp_session_options *own = &session->options;
	size_t size = own->pid_count * sizeof(*own->pids);
	uint32_t *pids = size ? pp_arena_alloc(&session->arena, size) : NULL;

	if (pids)
		own->pids = memcpy(pids, own->pids, size);
	return size && !pids ? pp_fail_no_memory(err) : 0;
}

static int copy_options(struct pp_session *session, const struct pp_session_options *options,
			struct pp_error *err)
{
	struct pp_session_options *own = &session->options;
	const char **texts[] = { &own->vmlinux,	  &own->kallsyms, &own->readme,		 &own->btf,
				 &own->blacklist, &own->arch,	  &session->images.symfs };
	struct pp_symfs symfs;

	if (pp_take_sized(own, options, err) || pp_take_sized(&session->images, own->images, err))
		return -1;
	own->images = &session->images;
	for (size_t i = 0; i < PP_COUNT(texts); i++)
		if (pp_arena_keep(&session->arena, texts[i], err))
			return -1;
	return copy_pids(session, err) ?: pp_symfs_parse(session->images.symfs, &symfs, err);
}

int pp_session_new(const struct pp_session_options *options, struct pp_session **out,
		   struct pp_error *err)
{
	struct pp_session *session = calloc(1, sizeof(*session));

	if (!session)
		return pp_fail_no_memory(err);
	if (copy_options(session, options, err)) {
		pp_session_free(session);
		return -1;
	}
	*out = session;
	return 0;
}

void pp_session_free(struct pp_session *session)
{
	if (!session)
		return;
	PP_EACH(opened, &session->opened) {
		pp_target_free((*opened)->target);
		pp_image_close((*opened)->image);
	}
	pp_vec_fini(&session->opened);
	pp_arena_fini(&session->arena);
	free(session);
}

const char *pp_module_name(const char *typed, struct pp_arena *arena)
{
	char *name = pp_arena_printf(arena, "%s", typed);

	for (char *dash = name; dash && (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

int pp_session_open_running(const struct pp_session *session, const char *module,
			    struct pp_image **out, struct pp_error *err)
{
	PP_CLEANUP(close_image) struct pp_image *image = NULL;
	struct pp_error passed_over = { .reason = PP_OK };

	if (module ? pp_live_open_module(module, &session->images, &image, err) ||
			     pp_live_check_image(image, err)
		   : pp_live_open_kernel(&session->images, &image, &passed_over, err))
		return -1;
	if (passed_over.reason) {
		pp_error_set_from(&passed_over, &passed_over, "%s; using kallsyms",
				  passed_over.message);
		warn(session, &passed_over);
	}
	*out = PP_TAKE(image);
	return 0;
}

/* Here a path means the file that lies there now, which later processes will run too. */
static int find_in_namespace(const struct pp_session *session,
			     const struct pp_program_lookup *lookup, struct pp_found_program *out,
			     struct pp_error *err)
{
	const uint32_t *pid = &session->options.namespace_pid;
	const char *root = pp_arena_printf(lookup->arena, "/proc/%" PRIu32 "/root", *pid);
	char path[PATH_MAX];

	if (!root)
		return pp_fail_no_memory(err);

	bool exists = pp_rooted_path(root, lookup->name, path);

	if (!exists)
		pp_error_set_errno(err, "cannot find %s under %s", lookup->name, root);
	if (pp_is_program_name(lookup->name, exists ? path : NULL))
		return pp_look_up_in_processes(lookup, true, pid, 1, out, err);
	*out = (struct pp_found_program){ path, lookup->name, root, false };
	return exists ? pp_arena_keep(lookup->arena, &out->path, err) : -1;
}

static int find_in_processes(const struct pp_session *session,
			     const struct pp_program_lookup *lookup, struct pp_found_program *out,
			     struct pp_error *err)
{
	const struct pp_session_options *options = &session->options;
	struct pp_error warning;

	if (pp_look_up_in_processes(lookup, pp_is_program_name(lookup->name, lookup->name),
				    options->pids, options->pid_count, out, err))
		return -1;
	if (!out->is_running && !access(out->path, F_OK)) {
		pp_error_set(&warning, PP_NOT_FOUND, "%s loaded %s so far",
			     options->pid_count == 1 ? "the process has not" : "no process has",
			     out->path);
		warn(session, &warning);
	}
	return 0;
}

static int find_installed(const struct pp_session *session, const struct pp_symfs *symfs,
			  struct pp_program_lookup lookup, struct pp_found_program *out,
			  struct pp_error *err)
{
	const char *root = symfs->root;
	struct pp_error warning;

	if (symfs->is_flat)
		return pp_fail(err, PP_IO,
			       "there is no file '%s'; a flat symfs does not "
			       "tell where the target has it, so give its path there",
			       lookup.name);
	if (*root)
		return pp_arena_keep(lookup.arena, &root, err)
			       ?: pp_look_up_installed(&lookup, root, out, err);
	if (lookup.arch && lookup.arch != pp_live_arch())
		return pp_fail(err, PP_IO,
			       "there is no file '%s'; this machine's programs "
			       "are not for %s, so give a path or a symfs",
			       lookup.name, pp_arch_name(lookup.arch));
	lookup.arch = pp_live_arch();
	if (pp_look_up_installed(&lookup, NULL, out, err))
		return -1;
	if (session->options.kernel == PP_KERNEL_OTHER) {
		pp_error_set(&warning, PP_OK,
			     "'%s' is this machine's %s, and the target may have another build",
			     lookup.name, out->path);
		warn(session, &warning);
	}
	return 0;
}

static int find_program(const struct pp_session *session, const struct pp_symfs *symfs,
			const struct pp_program_lookup *lookup, struct pp_found_program *out,
			struct pp_error *err)
{
	if (session->options.namespace_pid)
		return find_in_namespace(session, lookup, out, err);
	if (session->options.pid_count)
		return find_in_processes(session, lookup, out, err);
	if (pp_is_program_name(lookup->name, lookup->name))
		return find_installed(session, symfs, *lookup, out, err);
	*out = (struct pp_found_program){ lookup->name, .name = lookup->name };
	return 0;
}

static bool is_copy_of(const char *copy, const char *path)
{
	PP_CLEANUP(close_image) struct pp_image *image = NULL;
	struct pp_error ignored;

	return !pp_image_open(copy, PP_IMAGE_USER, NULL, &image, &ignored) &&
	       !pp_image_check_same_file(image, path, &ignored);
}

static int open_program(struct pp_session *session, const struct pp_arch *arch,
			struct pp_opened *opened, struct pp_image **out, struct pp_error *err)
{
	const struct pp_program_lookup lookup = { opened->program, arch, &session->arena };
	struct pp_image_options options = session->images;
	bool is_traced = session->options.pid_count;
	struct pp_found_program found;
	struct pp_symfs symfs;
	char copy[PATH_MAX];

	if (pp_symfs_parse(options.symfs, &symfs, err) ||
	    find_program(session, &symfs, &lookup, &found, err))
		return -1;
	/* The symfs may have a copy that is not stripped. */
	if (options.symfs && !session->options.namespace_pid && found.name[0] == '/' &&
	    pp_rooted_path(symfs.root, symfs.is_flat ? basename(found.name) : found.name, copy) &&
	    (!is_traced || is_copy_of(copy, found.path))) {
		opened->path_on_target = is_traced ? found.path : found.name;
		found.path = copy;
	}
	options.symfs = options.symfs ?: found.root;
	return pp_image_open_with(found.path, PP_IMAGE_USER, &options, out, err);
}

static int open_vmlinux(const struct pp_session *session, struct pp_image **out,
			struct pp_error *err)
{
	return pp_image_open_with(session->options.vmlinux, PP_IMAGE_KERNEL, &session->images, out,
				  err);
}

static int open_kallsyms(const struct pp_session *session, const struct pp_arch *arch,
			 struct pp_image **out, struct pp_error *err)
{
	PP_CLEANUP(close_image) struct pp_image *kernel = NULL;

	if (session->options.vmlinux && open_vmlinux(session, &kernel, err))
		return -1;
	if (!kernel && !arch)
		return pp_fail_hint(err, PP_USAGE, PP_HINT_GIVE_ARCH,
				    "a kallsyms does not show its architecture");
	return pp_image_open_kallsyms_with(session->options.kallsyms,
					   kernel ? pp_image_arch(kernel) : arch, &session->images,
					   out, err);
}

static int open_any(struct pp_session *session, const struct pp_arch *arch,
		    struct pp_opened *opened, struct pp_image **out, struct pp_error *err)
{
	const struct pp_session_options *options = &session->options;
	const char *module = opened->module;

	if (opened->program)
		return open_program(session, arch, opened, out, err);
	if (module && pp_is_module_file(module))
		return pp_image_open_with(module, PP_IMAGE_MODULE, &session->images, out, err);
	if (!module && options->vmlinux)
		return open_vmlinux(session, out, err);
	if (options->kallsyms)
		return open_kallsyms(session, arch, out, err);
	/* The running kernel's module of that name could be another build. */
	if (options->vmlinux && !must_be_running(options))
		return pp_fail_hint(
			err, PP_USAGE, PP_HINT_GIVE_MODULE,
			"%s does not hold the module '%s', which needs its own file or a kallsyms",
			options->vmlinux, module);
	return pp_session_open_running(session, module, out, err);
}

static int check_arch(const struct pp_image *image, const struct pp_arch *arch,
		      struct pp_error *err)
{
	if (!arch || pp_image_arch(image) == arch)
		return 0;
	return pp_fail(err, PP_USAGE, "%s is for %s, not %s", pp_image_info(image)->path,
		       pp_arch_name(pp_image_arch(image)), pp_arch_name(arch));
}

static bool same_text(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}

static int find_opened(struct pp_session *session, const char *program, const char *module,
		       struct pp_opened **out, struct pp_error *err)
{
	PP_CLEANUP(close_image) struct pp_image *image = NULL;
	const struct pp_arch *arch = NULL;
	struct pp_opened *opened;

	PP_EACH(known, &session->opened) {
		if (same_text((*known)->program, program) && same_text((*known)->module, module)) {
			*out = *known;
			return 0;
		}
	}
	opened = pp_arena_alloc(&session->arena, sizeof(*opened));
	if (!opened)
		return pp_fail_no_memory(err);
	*opened = (struct pp_opened){ .program = program, .module = module };
	if (pp_arena_keep(&session->arena, &opened->program, err) ||
	    pp_arena_keep(&session->arena, &opened->module, err) ||
	    (session->options.arch && pp_arch_find(session->options.arch, &arch, err)) ||
	    open_any(session, arch, opened, &image, err) || check_arch(image, arch, err) ||
	    pp_vec_push(&session->opened, opened, err))
		return -1;
	opened->image = PP_TAKE(image);
	*out = opened;
	return 0;
}

int pp_session_image(struct pp_session *session, const char *program, const char *module,
		     struct pp_image **out, struct pp_error *err)
{
	struct pp_opened *opened;

	if (find_opened(session, program, module, &opened, err))
		return -1;
	*out = opened->image;
	return 0;
}

static bool is_for_running_kernel(const struct pp_session_options *options,
				  const struct pp_image *image)
{
	if (options->kernel != PP_KERNEL_AUTO)
		return must_be_running(options);
	return pp_image_arch(image) == pp_live_arch() && !options->vmlinux && !options->kallsyms &&
	       !options->arch && !options->readme && !options->btf && !options->blacklist;
}

/* Unless that kernel was asked for, what it does not let us read stays unknown. */
static int describe_running_kernel(const struct pp_session *session, struct pp_image *image,
				   struct pp_target **out, struct pp_error *err)
{
	struct pp_tracefs tracefs;

	if (must_be_running(&session->options) && pp_live_check_image(image, err))
		return -1;
	if (!pp_tracefs_find(&tracefs, err))
		return pp_live_target(image, tracefs.path, out, err);
	return session->options.kernel == PP_KERNEL_RUNNING ? -1
							    : pp_live_target(image, NULL, out, err);
}

/* Beside a program or a module, the vmlinux only describes the kernel. */
static int open_described_kernel(const struct pp_session *session, const struct pp_opened *opened,
				 struct pp_image **out, struct pp_error *err)
{
	const struct pp_arch *arch = pp_image_arch(opened->image);

	if (!session->options.vmlinux || (!opened->program && !opened->module))
		return 0;
	if (open_vmlinux(session, out, err))
		return -1;
	/* A 64-bit kernel may run a 32-bit program. */
	if (opened->program && !session->options.arch &&
	    arch->word_size < pp_image_arch(*out)->word_size)
		return 0;
	return check_arch(*out, arch, err);
}

static int load_files(const struct pp_session_options *options, const struct pp_opened *opened,
		      struct pp_target *target, struct pp_error *err)
{
	bool is_kallsyms = pp_image_info(opened->image)->symbols_only;
	const char *const paths[] = {
		[PP_TARGET_README] = options->readme,
		[PP_TARGET_KALLSYMS] = opened->program || is_kallsyms ? NULL : options->kallsyms,
		[PP_TARGET_BLACKLIST] = options->blacklist,
		[PP_TARGET_BTF] = options->btf,
	};

	/* Few requests about a program depend on its kernel's symbols. */
	if (opened->program && options->kallsyms)
		pp_target_defer_kallsyms(target, options->kallsyms);
	for (size_t what = 0; what < PP_COUNT(paths); what++)
		if (paths[what] && pp_target_load(target, what, paths[what], err))
			return -1;
	return 0;
}

static int make_target(const struct pp_session *session, struct pp_opened *opened,
		       struct pp_error *err)
{
	PP_CLEANUP(close_image) struct pp_image *kernel = NULL;
	struct pp_target *target;

	if (open_described_kernel(session, opened, &kernel, err) ||
	    (is_for_running_kernel(&session->options, opened->image)
		     ? describe_running_kernel(session, opened->image, &target, err)
		     : pp_target_new(pp_image_arch(kernel ?: opened->image), &target, err)))
		return -1;
	if (load_files(&session->options, opened, target, err)) {
		pp_target_free(target);
		return -1;
	}
	if (kernel)
		pp_target_read_image(target, kernel);
	pp_target_read_image(target, opened->image);
	opened->target = target;
	return 0;
}

int pp_session_open(struct pp_session *session, const char *program, const char *module,
		    const struct pp_opened **out, struct pp_error *err)
{
	struct pp_opened *opened;

	if (find_opened(session, program, module, &opened, err) ||
	    (!opened->target && make_target(session, opened, err)))
		return -1;
	*out = opened;
	return 0;
}

int pp_session_target(struct pp_session *session, const char *program, const char *module,
		      const struct pp_target **out, struct pp_error *err)
{
	const struct pp_opened *opened;

	if (pp_session_open(session, program, module, &opened, err))
		return -1;
	*out = opened->target;
	return 0;
}
