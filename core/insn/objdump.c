#include "insn/objdump.h"

#include <errno.h>
#include <stdio.h>
#include <sys/wait.h>

#include "arch/syntax.h"
#include "base/arena.h"
#include "base/descriptor.h"
#include "base/process.h"
#include "image/code_relocations.h"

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
	return pp_fail_hint(err, PP_MISSING_TOOL, PP_HINT_GIVE_OBJDUMP,
			    "%s; for %s, install binutils-multiarch or %s%s", problem, arch->name,
			    package, arch->syntax->objdump_advice ?: "");
}

static int take_output(const struct pp_arch *arch, const char *program,
		       const struct pp_process *process, char **out, struct pp_error *err)
{
	if (process->start_errno) {
		pp_error_set(err, PP_MISSING_TOOL, "cannot run '%s': %s", program,
			     strerror(process->start_errno));
		return pp_objdump_fail(arch, err->message, err);
	}
	if (WIFSIGNALED(process->status))
		return pp_fail(err, PP_MISSING_TOOL, "'%s' was killed: %s", program,
			       strsignal(WTERMSIG(process->status)));
	if (WEXITSTATUS(process->status) == 0)
		return pp_process_output(process, out, err);

	const char *first = process->errors + strspn(process->errors, "\n");
	const char *why = *first ? first : "it gives no reason";
	char problem[512];

	snprintf(problem, sizeof(problem), "'%s' cannot disassemble this file (%.*s)", program,
		 (int)strcspn(why, "\n"), why);
	return pp_objdump_fail(arch, problem, err);
}

/* An option that only GNU's objdump knows, or NULL. */
static const char *gnu_option(struct pp_image *image, const struct pp_symbol *function)
{
	const struct pp_syntax *syntax = pp_image_info(image)->arch->syntax;
	struct pp_section section;

	/*
	 * Without mapping symbols, objdump cannot always tell which instruction set a function
	 * uses.
	 */
	if (!pp_image_section_named(image, ".symtab", &section))
		return function->alternate_isa ? syntax->alternate_isa_option : NULL;
	/* Looking for linked files, binutils 2.47 reads all DWARF: seconds in a kernel. */
	if (pp_image_section_named(image, ".debug_info", &section))
		return "--dwarf=no-follow-links";
	return NULL;
}

int pp_objdump_run(struct pp_image *image, const char *program, const struct pp_symbol *function,
		   char **out, struct pp_error *err)
{
	PP_CLEANUP(pp_process_fini) struct pp_process process = PP_NO_PROCESS;
	PP_AUTO_CLOSE int decompressed = -1;
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	const struct pp_image_info *info = pp_image_info(image);
	uint64_t start = function->address - pp_objdump_bias(image, function->address);
	struct pp_section section;

	if (!pp_image_section_at(image, function->address, &section) || !section.bytes.size)
		return pp_fail(err, PP_NOT_FOUND, "'%s' does not hold the code of %s", info->path,
			       function->name);
	if (pp_image_open_decompressed(image, &decompressed, err))
		return -1;

	const char *argv[] = {
		program ?: pp_arena_printf(&arena, "%s-objdump", info->arch->syntax->triple),
		pp_arena_printf(&arena, "--start-address=0x%" PRIx64, start),
		pp_arena_printf(&arena, "--stop-address=0x%" PRIx64, start + function->size),
		pp_arena_printf(&arena, "--section=%s", section.name),
		"--disassemble",
		"--disassemble-zeroes",
		"--no-show-raw-insn",
		NULL, /* room for one more option, and the file */
		NULL,
		NULL,
	};
	const char **next = &argv[PP_COUNT(argv) - 3];
	const char *option = gnu_option(image, function);

	if (option && !(program && strstr(basename(program), "llvm")))
		*next++ = option;
	*next = decompressed < 0 ? info->path : "/dev/stdin";
	if (!argv[0] || !argv[1] || !argv[2] || !argv[3])
		return pp_fail_no_memory(err);
	if (pp_process_run(argv, decompressed, &process, err))
		return -1;
	if (process.start_errno == ENOENT && !program) {
		argv[0] = "objdump";
		if (pp_process_run(argv, decompressed, &process, err))
			return -1;
	}
	return take_output(info->arch, argv[0], &process, out, err);
}
