#include "object/object.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "render/bpf/section.h"

bool pp_bpf_is_object(const char *path)
{
	char magic[SELFMAG] = "";
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	bool is_elf;

	if (fd < 0)
		return false;
	is_elf = pread(fd, magic, SELFMAG, 0) == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG);
	close(fd);
	return is_elf;
}

static int fail_damaged(const struct pp_bpf_object *object, struct pp_error *err)
{
	return pp_fail(err, PP_CORRUPT, "%s is truncated or damaged", object->name);
}

static int read_section(Elf *elf, size_t names, Elf_Scn *section, struct pp_bpf_object *object,
			struct pp_error *err)
{
	GElf_Shdr header;
	const char *name =
		gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;

	if (!name)
		return fail_damaged(object, err);
	if (!strcmp(name, "license")) {
		Elf_Data *data = elf_getdata(section, NULL);

		if (!data || !data->d_buf)
			return fail_damaged(object, err);
		object->license = pp_arena_strndup(&object->arena, data->d_buf,
						   strnlen(data->d_buf, data->d_size));
		return object->license ? 0 : pp_fail_no_memory(err);
	}
	if (!(header.sh_flags & SHF_EXECINSTR) || !pp_bpf_section_has_spec(name))
		return 0;
	name = pp_arena_strndup(&object->arena, name, strlen(name));
	return name ? pp_vec_push(&object->sections, name, err) : pp_fail_no_memory(err);
}

static int read_elf(Elf *elf, struct pp_bpf_object *object, struct pp_error *err)
{
	const char *bytes = elf_rawfile(elf, &object->bytes.size);
	GElf_Ehdr header;
	size_t names;
	void *copy;

	if (!bytes || !gelf_getehdr(elf, &header) || header.e_machine != EM_BPF ||
	    header.e_type != ET_REL)
		return pp_fail_hint(err, PP_CORRUPT, PP_HINT_COMPILE_BPF, "%s is not a BPF object",
				    object->name);
	if (elf_getshdrstrndx(elf, &names) || !elf_nextscn(elf, NULL))
		return fail_damaged(object, err);
	copy = pp_arena_alloc(&object->arena, object->bytes.size);
	if (!copy)
		return pp_fail_no_memory(err);
	object->bytes.data = memcpy(copy, bytes, object->bytes.size);
	object->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (read_section(elf, names, section, object, err))
			return -1;
	return 0;
}

int pp_bpf_object_read(int fd, const char *name, struct pp_bpf_object *out, struct pp_error *err)
{
	struct pp_bpf_object object = { .name = name, .license = "" };
	Elf *elf;
	int status;

	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ, NULL);
	if (!elf)
		return pp_fail(err, PP_IO, "cannot read %s: %s", name, elf_errmsg(-1));
	status = read_elf(elf, &object, err);
	elf_end(elf);
	if (status)
		pp_bpf_object_fini(&object);
	else
		*out = object;
	return status;
}

void pp_bpf_object_fini(struct pp_bpf_object *object)
{
	pp_vec_fini(&object->sections);
	pp_arena_fini(&object->arena);
}
