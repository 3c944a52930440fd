#include "insn/objdump.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "arch/syntax.h"
#include "base/arena.h"
#include "image/code_relocations.h"

/* The child's standard streams. Its output goes to memory files, which cannot fill up. */
struct streams {
	int input, output, errors;
};

static void streams_close(struct streams *streams)
{
	const int all[] = { streams->input, streams->output, streams->errors };

	for (size_t i = 0; i < PP_COUNT(all); i++)
		if (all[i] >= 0)
			close(all[i]);
}

uint64_t pp_objdump_bias(struct pp_image *image, uint64_t address)
{
	struct pp_section section;

	return pp_image_info(image)->kind == PP_IMAGE_MODULE &&
			       pp_image_section_at(image, address, &section)
		       ? section.address
		       : 0;
}

int pp_objdump_fail(const struct pp_arch *arch, const char *problem, struct pp_error *err)
{
	char package[64];

	snprintf(package, sizeof(package), "binutils-%s", arch->syntax->triple);
	for (char *underscore; (underscore = strchr(package, '_'));)
		*underscore = '-';
	return pp_fail(err, PP_MISSING_TOOL,
		       "%s; for %s, install binutils-multiarch or %s, or give --objdump PATH",
		       problem, arch->name, package);
}

/* Gives 0 or an errno. */
static int spawn(const char **argv, const struct streams *streams, pid_t *child)
{
	posix_spawn_file_actions_t actions;
	int failure = posix_spawn_file_actions_init(&actions);

	if (failure)
		return failure;
	failure = streams->input < 0
			  ? posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0)
			  : posix_spawn_file_actions_adddup2(&actions, streams->input, 0);
	if (!failure)
		failure = posix_spawn_file_actions_adddup2(&actions, streams->output, 1);
	if (!failure)
		failure = posix_spawn_file_actions_adddup2(&actions, streams->errors, 2);
	if (!failure)
		failure =
			posix_spawnp(child, argv[0], &actions, NULL, (char *const *)argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	return failure;
}

static int read_all(int fd, char **out, struct pp_error *err)
{
	off_t size = lseek(fd, 0, SEEK_END);
	PP_AUTO_FREE char *text = size < 0 ? NULL : malloc((size_t)size + 1);

	if (!text || pread(fd, text, (size_t)size, 0) != size)
		return pp_fail_errno(err, "cannot read objdump's output");
	text[size] = '\0';
	*out = PP_TAKE(text);
	return 0;
}

static int finish(const struct pp_arch *arch, const char *program, pid_t child,
		  const struct streams *streams, char **out, struct pp_error *err)
{
	PP_AUTO_FREE char *errors = NULL;
	char problem[512];
	const char *first;
	int status;

	while (waitpid(child, &status, 0) < 0)
		if (errno != EINTR)
			return pp_fail_errno(err, "cannot wait for '%s'", program);
	if (WIFSIGNALED(status))
		return pp_fail(err, PP_MISSING_TOOL, "'%s' was killed: %s", program,
			       strsignal(WTERMSIG(status)));
	if (WEXITSTATUS(status) == 0)
		return read_all(streams->output, out, err);
	if (read_all(streams->errors, &errors, err))
		return -1;
	first = errors + strspn(errors, "\n");
	snprintf(problem, sizeof(problem), "'%s' cannot disassemble this file (%.*s)", program,
		 *first ? (int)strcspn(first, "\n") : 32, *first ? first : "it gives no reason");
	return pp_objdump_fail(arch, problem, err);
}

/* Without mapping symbols, objdump cannot always tell which instruction set a function uses. */
static bool needs_isa_option(struct pp_image *image, const char *program,
			     const struct pp_symbol *function)
{
	struct pp_section symbols;

	return function->alternate_isa && !pp_image_section_named(image, ".symtab", &symbols) &&
	       !(program && strstr(basename(program), "llvm"));
}

int pp_objdump_run(struct pp_image *image, const char *program, const struct pp_symbol *function,
		   char **out, struct pp_error *err)
{
	PP_CLEANUP(streams_close) struct streams streams = { -1, -1, -1 };
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	const struct pp_image_info *info = pp_image_info(image);
	uint64_t start = function->address - pp_objdump_bias(image, function->address);
	struct pp_section section;
	char problem[512];
	int failure;
	pid_t child;

	if (!pp_image_section_at(image, function->address, &section) || !section.bytes.size)
		return pp_fail(err, PP_NOT_FOUND, "'%s' does not hold the code of %s", info->path,
			       function->name);
	if (pp_image_open_decompressed(image, &streams.input, err))
		return -1;
	streams.output = memfd_create("objdump", MFD_CLOEXEC);
	streams.errors = memfd_create("objdump", MFD_CLOEXEC);
	if (streams.output < 0 || streams.errors < 0)
		return pp_fail_errno(err, "cannot make room for objdump's output");

	const char *argv[] = {
		program ?: pp_arena_printf(&arena, "%s-objdump", info->arch->syntax->triple),
		pp_arena_printf(&arena, "--start-address=0x%" PRIx64, start),
		pp_arena_printf(&arena, "--stop-address=0x%" PRIx64, start + function->size),
		pp_arena_printf(&arena, "--section=%s", section.name),
		"--disassemble",
		"--disassemble-zeroes",
		"--no-show-raw-insn",
		streams.input < 0 ? info->path : "/dev/stdin",
		needs_isa_option(image, program, function)
			? info->arch->syntax->alternate_isa_option
			: NULL,
		NULL,
	};

	if (!argv[0] || !argv[1] || !argv[2] || !argv[3])
		return pp_fail_no_memory(err);
	failure = spawn(argv, &streams, &child);
	if (failure == ENOENT && !program) {
		argv[0] = "objdump";
		failure = spawn(argv, &streams, &child);
	}
	if (!failure)
		return finish(info->arch, argv[0], child, &streams, out, err);
	snprintf(problem, sizeof(problem), "cannot run '%s': %s", argv[0], strerror(failure));
	return pp_objdump_fail(info->arch, problem, err);
}
