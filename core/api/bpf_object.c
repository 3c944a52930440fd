/* BPF objects, from a file or from clang. */
#include <fcntl.h>
#include <sys/param.h>
#include <sys/utsname.h>

#include "base/descriptor.h"
#include "base/sized.h"
#include "live/live.h"
#include "object/compile.h"

#define VERSION_CODE(major, minor, patch) ((major) << 16 | (minor) << 8 | MIN(patch, 255))

/* Takes over `object`. */
static int give_object(struct pp_bpf_object *object, struct pp_bpf_object **out,
		       struct pp_error *err)
{
	struct pp_bpf_object *copy = malloc(sizeof(*copy));

	if (!copy || pp_arena_keep(&object->arena, &object->name, err)) {
		free(copy);
		pp_bpf_object_fini(object);
		return pp_fail_no_memory(err);
	}
	*copy = *object;
	*out = copy;
	return 0;
}

int pp_bpf_object_open(const char *path, struct pp_bpf_object **out, struct pp_error *err)
{
	PP_AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct pp_bpf_object object;

	if (fd < 0)
		return pp_fail_errno(err, "cannot read %s", path);
	return pp_bpf_object_read(fd, path, &object, err) ?: give_object(&object, out, err);
}

static uint32_t version_code_of(const char *release)
{
	unsigned long parts[3] = { 0 };
	char *end = NULL;

	for (size_t i = 0; i < PP_COUNT(parts) && (!end || *end == '.'); i++)
		parts[i] = strtoul(end ? end + 1 : release, &end, 10);
	return VERSION_CODE(parts[0], parts[1], parts[2]);
}

static int compile_with_kbuild(struct pp_bpf_compilation compilation,
			       const struct pp_kbuild *kbuild, struct pp_bpf_object *out,
			       struct pp_text *log, struct pp_error *err)
{
	compilation.arch = kbuild->arch;
	compilation.version_code = kbuild->version_code;
	compilation.kbuild = kbuild;
	if (pp_bpf_compile(&compilation, out, log, err))
		return -1;
	if (kbuild->arch->word_size < 8)
		out->note =
			"BPF has 64-bit longs and pointers, so the structs of these headers are "
			"not laid out as in this 32-bit kernel; fetch members through the spec";
	else if (kbuild->is_randomized)
		out->note = "this kernel was built with RANDSTRUCT, so some structs are not laid "
			    "out as in its headers; fetch members through the spec";
	return 0;
}

/*
 * A kernel's <linux/...> hide the ordinary headers of the same names, so the running kernel's are
 * used only for a source that does not compile without them.
 */
static int compile_for_host(struct pp_bpf_compilation compilation, struct pp_arena *arena,
			    struct pp_bpf_object *out, struct pp_text *log, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text first_log = { 0 };
	const char *directory;
	struct pp_kbuild kbuild;
	struct pp_error unused;
	struct utsname host;
	int status;

	if (pp_live_require_arch(&compilation.arch, err))
		return -1;
	if (uname(&host))
		return pp_fail_errno(err, "cannot ask for the kernel's release");
	compilation.version_code = version_code_of(host.release);
	status = pp_bpf_compile(&compilation, out, &first_log, err);
	directory = pp_arena_printf(arena, "/lib/modules/%s/build", host.release);
	if (status && directory && !pp_kbuild_open(directory, arena, &kbuild, &unused) &&
	    kbuild.arch == compilation.arch) {
		if (!compile_with_kbuild(compilation, &kbuild, out, log, err))
			return 0;
		pp_text_add(log, "That was with %s. Without it:\n", directory);
	}
	pp_text_add(log, "%s", pp_text_chars(&first_log));
	return status;
}

static int compile(struct pp_bpf_compilation compilation, const char *kbuild_dir,
		   struct pp_bpf_object *out, struct pp_text *log, struct pp_error *err)
{
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	struct pp_kbuild kbuild;

	if (!kbuild_dir)
		return compilation.arch ? pp_bpf_compile(&compilation, out, log, err)
					: compile_for_host(compilation, &arena, out, log, err);
	if (pp_kbuild_open(kbuild_dir, &arena, &kbuild, err))
		return -1;
	if (compilation.arch && kbuild.arch != compilation.arch)
		return pp_fail(err, PP_USAGE, "%s is for %s, not %s", kbuild_dir, kbuild.arch->name,
			       compilation.arch->name);
	return compile_with_kbuild(compilation, &kbuild, out, log, err);
}

int pp_bpf_object_compile(const char *source, const struct pp_bpf_compile_options *options,
			  struct pp_bpf_object **out, char **log, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_strings words = { 0 };
	struct pp_bpf_compile_options given;
	struct pp_bpf_object object;
	struct pp_text said = { 0 };

	*log = NULL;
	if (pp_take_sized(&given, options, err))
		return -1;
	for (const char *const *word = given.words; word && *word; word++)
		if (pp_vec_push(&words, *word, err))
			return -1;

	struct pp_bpf_compilation compilation = { .source = source,
						  .clang = given.clang,
						  .arch = given.arch,
						  .version_code = VERSION_CODE(5, 10, 0),
						  .options = words };
	int status = compile(compilation, given.kbuild_dir, &object, &said, err);

	*log = said.chars;
	return status ?: give_object(&object, out, err);
}

const char *pp_bpf_object_note(const struct pp_bpf_object *object)
{
	return object->note;
}

const void *pp_bpf_object_bytes(const struct pp_bpf_object *object, size_t *size)
{
	*size = object->bytes.size;
	return object->bytes.data;
}

void pp_bpf_object_close(struct pp_bpf_object *object)
{
	if (object)
		pp_bpf_object_fini(object);
	free(object);
}
