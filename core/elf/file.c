#include "elf/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/decompress.h"
#include "base/descriptor.h"
#include "elf/notes.h"

static bool fits(const struct pp_elf_file *file, uint64_t offset, uint64_t size)
{
	return offset <= file->contents.size && size <= file->contents.size - offset;
}

static int fail_damaged(const struct pp_elf_file *file, struct pp_error *err)
{
	return pp_fail(err, PP_CORRUPT, "'%s' is truncated or damaged: %s", file->path,
		       elf_errmsg(-1));
}

static int fail_truncated(const struct pp_elf_file *file, const char *what, struct pp_error *err)
{
	return pp_fail(err, PP_CORRUPT,
		       "'%s' is truncated or damaged: its %zu bytes do not hold %s", file->path,
		       file->contents.size, what);
}

static int read_sections(struct pp_elf_file *file, struct pp_error *err)
{
	size_t count, names;

	/* libelf treats a truncated section table as an absent one. */
	if (file->header.e_shoff &&
	    !fits(file, file->header.e_shoff,
		  (uint64_t)file->header.e_shnum * file->header.e_shentsize))
		return fail_truncated(file, "the section table", err);
	if (elf_getshdrnum(file->elf, &count) || elf_getshdrstrndx(file->elf, &names))
		return fail_damaged(file, err);
	file->sections = calloc(count + 1, sizeof(*file->sections));
	if (!file->sections)
		return pp_fail_no_memory(err);
	file->section_count = count;
	file->sections[0].name = "";
	for (size_t i = 1; i < count; i++) {
		struct pp_elf_section *section = &file->sections[i];
		GElf_Shdr *header = &section->header;

		if (!gelf_getshdr(elf_getscn(file->elf, i), header) ||
		    !(section->name = elf_strptr(file->elf, names, header->sh_name)))
			return fail_damaged(file, err);
		if (header->sh_type != SHT_NOBITS &&
		    !fits(file, header->sh_offset, header->sh_size))
			return fail_truncated(file, "every section", err);
	}
	return 0;
}

/* libdw's function for this would bring libdwfl and its decompressors into a static program. */
static void read_build_id(struct pp_elf_file *file)
{
	GElf_Phdr segment;

	for (size_t i = 1; i < file->section_count && !file->build_id.size; i++)
		if (file->sections[i].header.sh_type == SHT_NOTE)
			file->build_id = pp_build_id_note(pp_elf_bytes(file, &file->sections[i]),
							  file->big_endian);
	for (int i = 0; file->section_count <= 1 && !file->build_id.size &&
			gelf_getphdr(file->elf, i, &segment);
	     i++)
		if (segment.p_type == PT_NOTE && fits(file, segment.p_offset, segment.p_filesz))
			file->build_id = pp_build_id_note(
				(struct pp_bytes){ file->contents.data + segment.p_offset,
						   segment.p_filesz },
				file->big_endian);
}

static int read_headers(struct pp_elf_file *file, struct pp_error *err)
{
	if (!file->elf || !gelf_getehdr(file->elf, &file->header))
		return fail_damaged(file, err);
	file->contents.data = (const uint8_t *)elf_rawfile(file->elf, &file->contents.size);
	if (!file->contents.data)
		return fail_damaged(file, err);
	file->word_size = file->header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
	file->big_endian = file->header.e_ident[EI_DATA] == ELFDATA2MSB;
	if (read_sections(file, err))
		return -1;
	read_build_id(file);
	return 0;
}

static int check_magic(const struct pp_elf_file *file, struct pp_bytes start, struct pp_error *err)
{
	if (start.size < SELFMAG || memcmp(start.data, ELFMAG, SELFMAG) != 0)
		return pp_fail(err, PP_CORRUPT, "'%s' " PP_NOT_ELF_WORDS "%s", file->path,
			       start.size ? "" : ": it is empty");
	if (start.size < sizeof(Elf64_Ehdr))
		return pp_fail(err, PP_CORRUPT, "'%s' is truncated: it ends within its ELF header",
			       file->path);
	return 0;
}

static int begin_buffer(struct pp_elf_file *file, size_t size, struct pp_error *err)
{
	if (check_magic(file, (struct pp_bytes){ file->buffer, size }, err))
		return -1;
	file->elf = elf_memory(file->buffer, size);
	return read_headers(file, err);
}

static int begin_compressed(struct pp_elf_file *file, size_t packed_size,
			    const struct pp_work *work, struct pp_error *err)
{
	void *packed = mmap(NULL, packed_size, PROT_READ, MAP_PRIVATE, file->fd, 0);
	size_t size;

	if (packed == MAP_FAILED)
		return pp_fail_errno(err, "cannot read '%s'", file->path);

	int failed = pp_decompress((struct pp_bytes){ packed, packed_size }, work, &file->buffer,
				   &size, err);

	munmap(packed, packed_size);
	if (failed)
		return pp_fail_from(err, err, "'%s': %s", file->path, err->message);
	return begin_buffer(file, size, err);
}

static bool is_relocatable(struct pp_bytes start)
{
	struct pp_reader reader = pp_reader_of(start, start.data[EI_DATA] == ELFDATA2MSB);

	pp_read_bytes(&reader, EI_NIDENT);
	return pp_read_uint(&reader, sizeof(Elf64_Half)) == ET_REL;
}

static int begin_path(struct pp_elf_file *file, const struct pp_work *work, struct pp_error *err)
{
	uint8_t header[sizeof(Elf64_Ehdr)];
	struct stat status;

	/* Without O_NONBLOCK, a FIFO would hang us. */
	file->fd = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (file->fd < 0 || fstat(file->fd, &status))
		return pp_fail_errno(err, "cannot open '%s'", file->path);
	if (!S_ISREG(status.st_mode))
		return pp_fail(err, PP_IO, "'%s' is %s", file->path,
			       S_ISDIR(status.st_mode) ? "a directory" : "not a regular file");

	file->opened_as = status;

	ssize_t got = pread(file->fd, header, sizeof(header), 0);
	struct pp_bytes start = { header, (size_t)got };

	if (got < 0)
		return pp_fail_errno(err, "cannot read '%s'", file->path);
	if (pp_is_compressed(start))
		return begin_compressed(file, (size_t)status.st_size, work, err);
	if (check_magic(file, start, err))
		return -1;
	file->elf = elf_begin(
		file->fd, is_relocatable(start) ? ELF_C_READ_MMAP_PRIVATE : ELF_C_READ_MMAP, NULL);
	return read_headers(file, err);
}

static struct pp_elf_file *new_file(const char *path)
{
	struct pp_elf_file *file = calloc(1, sizeof(*file));

	if (!file || !(file->path = strdup(path))) {
		free(file);
		return NULL;
	}
	file->fd = -1;
	elf_version(EV_CURRENT);
	return file;
}

int pp_elf_file_open(const char *path, const struct pp_work *work, struct pp_elf_file **out,
		     struct pp_error *err)
{
	PP_AUTO_ELF_FILE struct pp_elf_file *file = new_file(path);

	if (!file)
		return pp_fail_no_memory(err);
	if (begin_path(file, work, err))
		return -1;
	*out = PP_TAKE(file);
	return 0;
}

int pp_elf_file_from_memory(const char *label, void *buffer, size_t size, struct pp_elf_file **out,
			    struct pp_error *err)
{
	PP_AUTO_ELF_FILE struct pp_elf_file *file = new_file(label);

	if (!file) {
		free(buffer);
		return pp_fail_no_memory(err);
	}
	file->buffer = buffer;
	if (begin_buffer(file, size, err))
		return -1;
	*out = PP_TAKE(file);
	return 0;
}

void pp_elf_file_close(struct pp_elf_file *file)
{
	if (!file)
		return;
	elf_end(file->elf);
	if (file->fd >= 0)
		close(file->fd);
	free(file->sections);
	free(file->buffer);
	free(file->path);
	free(file);
}

int pp_elf_file_to_memfd(const struct pp_elf_file *file, int *fd, struct pp_error *err)
{
	int copy = memfd_create("elf", MFD_CLOEXEC);

	for (size_t done = 0; done < file->contents.size;) {
		ssize_t written = copy < 0 ? -1
					   : write(copy, file->contents.data + done,
						   file->contents.size - done);

		if (written <= 0) {
			pp_error_set_errno(err, "cannot keep a copy of '%s' in memory", file->path);
			pp_close_descriptor(&copy);
			return -1;
		}
		done += (size_t)written;
	}
	*fd = copy;
	return 0;
}

struct pp_bytes pp_elf_file_mapping(const struct pp_elf_file *file)
{
	if (file->buffer || file->header.e_type == ET_REL)
		return (struct pp_bytes){ 0 };

	/* If mmap fails, libelf silently reads the file into the heap, so try mmap here too. */
	void *trial = mmap(NULL, file->contents.size, PROT_READ, MAP_PRIVATE, file->fd, 0);

	if (trial == MAP_FAILED)
		return (struct pp_bytes){ 0 };
	munmap(trial, file->contents.size);
	return file->contents;
}

struct pp_elf_section *pp_elf_section_named(const struct pp_elf_file *file, const char *name)
{
	for (size_t i = 1; i < file->section_count; i++)
		if (strcmp(file->sections[i].name, name) == 0)
			return &file->sections[i];
	return NULL;
}

struct pp_elf_section *pp_elf_section_of_type(const struct pp_elf_file *file, uint32_t type)
{
	for (size_t i = 1; i < file->section_count; i++)
		if (file->sections[i].header.sh_type == type)
			return &file->sections[i];
	return NULL;
}

struct pp_bytes pp_elf_bytes(const struct pp_elf_file *file, const struct pp_elf_section *section)
{
	if (!section || section->header.sh_type == SHT_NOBITS)
		return (struct pp_bytes){ 0 };
	return (struct pp_bytes){ file->contents.data + section->header.sh_offset,
				  section->header.sh_size };
}
