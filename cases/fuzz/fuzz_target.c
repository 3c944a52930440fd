/* A file as each of those that a kernel offers, and as a kernel known by kallsyms. */
#include "fuzz.h"

#ifdef PP_HAVE_LIBBPF
#include <bpf/libbpf.h>
#endif

#include "live/bpf/printk_format.h"
#include "live/tracefs/locate.h"

/* The working directory stands for tracefs, with one events file at a time. */
static void list_events(const char *path, const char *name, struct pp_image *image)
{
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	PP_AUTO_VEC struct pp_defined_probes probes = { 0 };
	struct pp_source_place place;
	struct pp_error err;

	unlink(name);
	if (symlink(path, name))
		abort();
	if (!pp_tracefs_list(&(struct pp_tracefs){ "." }, &arena, &probes, &err))
		PP_EACH(probe, &probes) {
			assert(probe->group && probe->event);
			pp_locate_probe(image, probe, &place);
		}
	unlink(name);
}

static void read_printed(const uint8_t *data, size_t size)
{
	PP_AUTO_FREE char *text = text_of(data, size);
	struct pp_bpf_printk_format format;
	struct pp_bytes printed;

	if (pp_bpf_printk_format_parse(text, &format) &&
	    pp_bpf_printk_text(&format, (struct pp_bytes){ data, size }, &printed))
		assert(printed.data + printed.size <= data + size);
}

static void resolve_all(struct pp_image *image, const struct pp_target *target)
{
	resolve(image, target, "typed $params", PP_FOR_BPF);
	resolve(image, target, "typed box->hidden box->sizes[2] box->old.narrow", PP_FOR_TRACEFS);
	resolve(image, target, "l* n=\\5 @_text+8", PP_FOR_TRACEFS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct pp_image *kernel;
	const char *path = file_of(data, size);
	struct pp_image *symbols;
	struct pp_target *target;
	struct pp_error err;
	bool loaded = false;

#ifdef PP_HAVE_LIBBPF
	libbpf_set_print(NULL);
#endif
	if (!kernel)
		kernel = open_sound("vmlinux", PP_IMAGE_KERNEL);
	list_events(path, "kprobe_events", kernel);
	list_events(path, "uprobe_events", kernel);
	read_printed(data, size);
	target = new_target(pp_image_arch(kernel));
	for (enum pp_target_file what = PP_TARGET_README; what <= PP_TARGET_BTF; what++)
		loaded |= !pp_target_load(target, what, path, &err);
	if (loaded)
		resolve_all(kernel, target);
	if (!pp_image_open_kallsyms(path, pp_image_arch(kernel), &symbols, &err)) {
		resolve_all(symbols, target);
		pp_image_close(symbols);
	}
	pp_target_free(target);
	return 0;
}
