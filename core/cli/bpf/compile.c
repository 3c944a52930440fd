/* `bpf compile` */
#include "base/path.h"
#include "cli/bpf/bpf.h"
#include "cli/output_file.h"
#include "cli/print.h"

void pp_cli_bpf_show(const char *lines)
{
	while (lines && *lines) {
		int length = (int)strcspn(lines, "\n");

		pp_cli_line(stderr, "%.*s", length, lines);
		lines += length + (lines[length] == '\n');
	}
}

int pp_cli_bpf_build(struct pp_bpf_options *options, struct pp_error *err)
{
	PP_SIZED(pp_bpf_compile_options, wanted, .kbuild_dir = options->kbuild_dir,
		 .clang = options->clang, .words = options->clang_options.items);
	const char *arch = options->probe.inputs.session.arch;
	PP_AUTO_FREE char *log = NULL;

	if (arch && pp_arch_find(arch, &wanted.arch, err))
		return -1;

	int status = pp_bpf_object_compile(options->words.items[0], &wanted, &options->object, &log,
					   err);

	pp_cli_bpf_show(log);
	if (!status && pp_bpf_object_note(options->object))
		pp_cli_warn(PP_OK, "%s", pp_bpf_object_note(options->object));
	return status;
}

int pp_cli_bpf_compile(struct pp_bpf_options *options, struct pp_error *err)
{
	const char *source = options->words.items[0], *name = basename(source);
	const char *suffix = strrchr(name, '.'), *output = options->output;
	const void *bytes;
	size_t size;

	if (!output)
		output = pp_arena_printf(&options->probe.arena, "%.*s.o",
					 (int)(suffix ? (size_t)(suffix - name) : strlen(name)),
					 name);
	if (!output)
		return pp_fail_no_memory(err);
	if (pp_is_same_file(source, output))
		return pp_fail(err, PP_USAGE, "the object would overwrite its source, %s", source);
	if (pp_cli_bpf_build(options, err))
		return -1;
	bytes = pp_bpf_object_bytes(options->object, &size);
	if (strcmp(output, "-") != 0)
		return pp_cli_save(output, bytes, size, err);
	fwrite(bytes, 1, size, stdout);
	return 0;
}
