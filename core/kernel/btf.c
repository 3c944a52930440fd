#include "kernel/btf.h"

#ifdef PP_HAVE_LIBBPF

#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <unistd.h>

#include "kernel/btf_module.h"

/* sysfs has a module's BTF raw. */
static struct btf *parse_module(const char *path, struct btf *kernel)
{
	struct btf *btf = btf__parse_raw_split(path, kernel);
	PP_AUTO_ELF_FILE struct pp_elf_file *file = NULL;
	struct pp_error ignored;

	if (btf || pp_elf_file_open(path, NULL, &file, &ignored))
		return btf;
	return pp_btf_of_module(file, kernel);
}

static int parse(const struct pp_arch *arch, const char *path, struct btf *base, struct btf **out,
		 struct pp_error *err)
{
	if (access(path, R_OK))
		return pp_fail_errno(err, "cannot open %s", path);

	struct btf *btf = base ? parse_module(path, base) : btf__parse(path, NULL);

	if (!btf && errno == ENOMEM)
		return pp_fail_no_memory(err);
	if (!btf)
		return pp_fail(err, PP_CORRUPT,
			       "%s is neither BTF nor an ELF file with BTF that libbpf %s can read",
			       path, libbpf_version_string());

	/* libbpf takes the pointer size from the ELF class or from "long"; else it is 0. */
	size_t pointer_size = btf__pointer_size(btf);

	if ((btf__endianness(btf) == BTF_BIG_ENDIAN) != arch->big_endian ||
	    (pointer_size && pointer_size != arch->word_size)) {
		btf__free(btf);
		return pp_fail(err, PP_USAGE,
			       "the BTF in %s is not for %s: its byte order or word size differs",
			       path, arch->name);
	}
	btf__set_pointer_size(btf, arch->word_size);
	*out = btf;
	return 0;
}

static void release(struct btf *btf)
{
	btf__free(btf);
}

#else

static int parse(const struct pp_arch *arch, const char *path, struct btf *base, struct btf **out,
		 struct pp_error *err)
{
	(void)arch, (void)base, (void)out;
	return pp_fail(err, PP_MISSING_TOOL,
		       "cannot read the BTF in %s: this probeproof was built without libbpf", path);
}

static void release(struct btf *btf)
{
	(void)btf;
}

#endif

int pp_target_load_btf(struct pp_target *target, const char *path, struct pp_error *err)
{
	struct btf *btf;

	if (parse(target->arch, path, NULL, &btf, err))
		return -1;
	pp_target_drop_btf(target);
	target->btf = btf;
	return 0;
}

int pp_target_load_module_btf(struct pp_target *target, const char *module, const char *path,
			      struct pp_error *err)
{
	if (pp_target_btf(target, module))
		return 0;
	if (!target->btf)
		return pp_fail(err, PP_NO_DEBUG_INFO,
			       "the BTF of module %s extends the kernel's, which is not loaded",
			       module);

	struct pp_module_btf loaded = { pp_arena_strndup(&target->arena, module, strlen(module)),
					NULL };

	if (!loaded.module)
		return pp_fail_no_memory(err);
	if (parse(target->arch, path, target->btf, &loaded.btf, err))
		return -1;
	if (pp_vec_push(&target->module_btfs, loaded, err)) {
		release(loaded.btf);
		return -1;
	}
	return 0;
}

const struct btf *pp_target_btf(const struct pp_target *target, const char *module)
{
	if (!module)
		return target->btf;
	PP_EACH(loaded, &target->module_btfs)
		if (!strcmp(loaded->module, module))
			return loaded->btf;
	return NULL;
}

void pp_target_drop_btf(struct pp_target *target)
{
	PP_EACH(loaded, &target->module_btfs)
		release(loaded->btf);
	pp_vec_fini(&target->module_btfs);
	release(PP_TAKE(target->btf));
}
