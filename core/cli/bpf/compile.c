/* `bpf compile`, and the object that the other subcommands start from. */
#include <fcntl.h>
#include <sys/param.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/path.h"
#include "cli/bpf/bpf.h"
#include "cli/output_file.h"
#include "cli/print.h"
#include "live/live.h"
#include "object/compile.h"

#define VERSION_CODE(major, minor, patch) ((major) << 16 | (minor) << 8 | MIN(patch, 255))

void pp_cli_bpf_show(const char *lines)
{
	while (*lines) {
		int length = (int)strcspn(lines, "\n");

		pp_cli_line(stderr, "%.*s", length, lines);
		lines += length + (lines[length] == '\n');
	}
}

static uint32_t version_code_of(const char *release)
{
	unsigned long parts[3] = { 0 };
	char *end = NULL;

	for (size_t i = 0; i < PP_COUNT(parts) && (!end || *end == '.'); i++)
		parts[i] = strtoul(end ? end + 1 : release, &end, 10);
	return VERSION_CODE(parts[0], parts[1], parts[2]);
}

static int compile_and_show(const struct pp_bpf_compilation *compilation, struct pp_bpf_object *out,
			    struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text diagnostics = { 0 };
	int status = pp_bpf_compile(compilation, out, &diagnostics, err);

	pp_cli_bpf_show(pp_text_chars(&diagnostics));
	if (!status && compilation->kbuild && compilation->arch->word_size < 8)
		pp_cli_warn(
			PP_OK,
			"BPF has 64-bit longs and pointers, so the structs of these headers are "
			"not laid out as on %s; fetch members through the spec",
			compilation->arch->name);
	else if (!status && compilation->kbuild && compilation->kbuild->is_randomized)
		pp_cli_warn(PP_OK, "this kernel was built with RANDSTRUCT, so some structs are not "
				   "laid out as in its headers; fetch members through the spec");
	return status;
}

/*
 * A kernel's <linux/...> hide the ordinary headers of the same names, so the running kernel's are
 * used only for a source that does not compile without them.
 */
static int compile_for_host(struct pp_bpf_compilation compilation, struct pp_arena *arena,
			    struct pp_bpf_object *out, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text diagnostics = { 0 };
	const char *directory;
	struct pp_kbuild kbuild;
	struct pp_error unused;
	struct utsname host;
	int status;

	if (pp_live_require_arch(&compilation.arch, err) || uname(&host))
		return -1;
	compilation.version_code = version_code_of(host.release);
	status = pp_bpf_compile(&compilation, out, &diagnostics, err);
	directory = pp_arena_printf(arena, "/lib/modules/%s/build", host.release);
	if (status && directory && !pp_kbuild_open(directory, arena, &kbuild, &unused) &&
	    kbuild.arch == compilation.arch) {
		compilation.kbuild = &kbuild;
		compilation.version_code = kbuild.version_code;
		if (!compile_and_show(&compilation, out, err))
			return 0;
		pp_cli_line(stderr, "probeproof: that was with %s; without it:", directory);
	}
	pp_cli_bpf_show(pp_text_chars(&diagnostics));
	return status;
}

static int compile(const struct pp_bpf_options *options, struct pp_bpf_object *out,
		   struct pp_error *err)
{
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	struct pp_bpf_compilation compilation = { .source = options->words.items[0],
						  .clang = options->clang,
						  .version_code = VERSION_CODE(5, 10, 0),
						  .options = options->clang_options };
	const char *arch = options->probe.inputs.arch;
	struct pp_kbuild kbuild;

	if (!arch && !options->kbuild_dir)
		return compile_for_host(compilation, &arena, out, err);
	if (arch && pp_arch_find(arch, &compilation.arch, err))
		return -1;
	if (options->kbuild_dir) {
		if (pp_kbuild_open(options->kbuild_dir, &arena, &kbuild, err))
			return -1;
		if (arch && kbuild.arch != compilation.arch)
			return pp_fail(err, PP_USAGE, "--kbuild-dir %s is for %s, not %s",
				       options->kbuild_dir, kbuild.arch->name, arch);
		compilation.arch = kbuild.arch;
		compilation.version_code = kbuild.version_code;
		compilation.kbuild = &kbuild;
	}
	return compile_and_show(&compilation, out, err);
}

int pp_cli_bpf_object(const struct pp_bpf_options *options, bool may_compile,
		      struct pp_bpf_object *out, struct pp_error *err)
{
	const char *path = options->words.items[0];
	int fd, status;

	if (may_compile && !pp_bpf_is_object(path))
		return compile(options, out, err);
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd < 0)
		return pp_fail_errno(err, "cannot read %s", path);
	status = pp_bpf_object_read(fd, path, out, err);
	close(fd);
	return status;
}

int pp_cli_bpf_compile(struct pp_bpf_options *options, struct pp_error *err)
{
	PP_CLEANUP(pp_bpf_object_fini) struct pp_bpf_object object = { 0 };
	const char *source = options->words.items[0], *name = basename(source);
	const char *suffix = strrchr(name, '.'), *output = options->output;

	if (!output)
		output = pp_arena_printf(&options->probe.arena, "%.*s.o",
					 (int)(suffix ? (size_t)(suffix - name) : strlen(name)),
					 name);
	if (!output)
		return pp_fail_no_memory(err);
	if (pp_is_same_file(source, output))
		return pp_fail(err, PP_USAGE, "the object would overwrite its source, %s", source);
	if (compile(options, &object, err))
		return -1;
	if (strcmp(output, "-") != 0)
		return pp_cli_save(output, object.bytes.data, object.bytes.size, err);
	fwrite(object.bytes.data, 1, object.bytes.size, stdout);
	return 0;
}
