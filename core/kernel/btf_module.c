#include "kernel/btf_module.h"

#ifdef PP_HAVE_LIBBPF

#include <bpf/btf.h>
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/descriptor.h"

static void free_btf(struct btf **btf)
{
	int saved = errno;

	btf__free(*btf);
	errno = saved;
}

#define AUTO_BTF PP_CLEANUP(free_btf)

/* Before 1.4, libbpf takes split BTF only by a path. */
static struct btf *parse_split(struct pp_bytes bytes, struct btf *base)
{
	PP_AUTO_CLOSE int fd = memfd_create("btf", MFD_CLOEXEC);
	char path[32];

	if (fd < 0 || write(fd, bytes.data, bytes.size) != (ssize_t)bytes.size)
		return NULL;
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	return btf__parse_raw_split(path, base);
}

static bool is_outline(const struct btf_type *type)
{
	return type->name_off && (btf_is_composite(type) || btf_is_any_enum(type));
}

/* The kernel's one type of that name, kind and size; else 0. */
static uint32_t find_definition(const struct btf *kernel, const char *name,
				const struct btf_type *outline)
{
	uint32_t found = 0;

	for (uint32_t id = 1, count = btf__type_cnt(kernel); name && id < count; id++) {
		const struct btf_type *type = btf__type_by_id(kernel, id);

		if (type->size != outline->size ||
		    (btf_is_any_enum(outline) ? !btf_is_any_enum(type)
					      : btf_kind(type) != btf_kind(outline)) ||
		    strcmp(name, btf__name_by_offset(kernel, type->name_off) ?: "") != 0)
			continue;
		if (found)
			return 0;
		found = id;
	}
	return found;
}

/* Appends a const that the caller will point at `definition`; without one, a declaration. */
static int add_stand_in(struct btf *whole, const struct btf *distilled,
			const struct btf_type *outline, uint32_t definition)
{
	if (definition)
		return btf__add_const(whole, 0);
	if (!btf_is_composite(outline))
		return btf__add_type(whole, distilled, outline);
	return btf__add_fwd(whole, btf__name_by_offset(distilled, outline->name_off),
			    btf_is_union(outline) ? BTF_FWD_UNION : BTF_FWD_STRUCT);
}

/*
 * An external module's types are numbered after those of .BTF.base, which has only the names and
 * sizes of the kernel's types. libbpf before 1.5 does not know that, and would misread them all.
 */
static struct btf *rebase(const struct btf *split, const struct btf *distilled, struct btf *kernel)
{
	uint32_t base_count = btf__type_cnt(distilled);
	PP_AUTO_FREE uint32_t *definitions = calloc(base_count, sizeof(*definitions));
	AUTO_BTF struct btf *whole = btf__new_empty();
	AUTO_BTF struct btf *rebased = btf__new_empty_split(kernel);

	if (!definitions || !whole || !rebased)
		return NULL;
	for (uint32_t id = 1; id < btf__type_cnt(split); id++) {
		const struct btf_type *type = btf__type_by_id(split, id);
		bool stands_in = id < base_count && is_outline(type);

		if (stands_in)
			definitions[id] = find_definition(
				kernel, btf__name_by_offset(distilled, type->name_off), type);
		if ((stands_in ? add_stand_in(whole, distilled, type, definitions[id])
			       : btf__add_type(whole, split, type)) < 0)
			return NULL;
	}

	int first = btf__add_btf(rebased, whole);

	if (first < 0)
		return NULL;
	for (uint32_t id = 1; id < base_count; id++)
		if (definitions[id])
			((struct btf_type *)btf__type_by_id(rebased, first + id - 1))->type =
				definitions[id];
	btf__set_endianness(rebased, btf__endianness(split));
	return PP_TAKE(rebased);
}

struct btf *pp_btf_of_module(const struct pp_elf_file *module, struct btf *kernel)
{
	struct pp_bytes own = pp_elf_bytes(module, pp_elf_section_named(module, ".BTF"));
	struct pp_bytes base = pp_elf_bytes(module, pp_elf_section_named(module, ".BTF.base"));

	if (!base.size)
		return module->buffer ? parse_split(own, kernel)
				      : btf__parse_elf_split(module->path, kernel);

	AUTO_BTF struct btf *distilled = btf__new(base.data, base.size);
	AUTO_BTF struct btf *split = distilled ? parse_split(own, distilled) : NULL;

	return split ? rebase(split, distilled, kernel) : NULL;
}

#endif
