/* One ELF file in memory: its header, section table and raw contents. */
#ifndef PP_ELF_FILE_H
#define PP_ELF_FILE_H

#include <gelf.h>
#include <sys/stat.h>

#include "base/reader.h"
#include "base/work.h"

struct pp_elf_section {
	const char *name;
	GElf_Shdr header;
	const struct pp_elf_section *pending_relocations; /* in a module; or NULL */
};

struct pp_elf_file {
	char *path;
	Elf *elf;
	int fd;
	struct stat opened_as;
	void *buffer; /* the contents, if they are not those of the file at `fd` */
	struct pp_bytes contents;
	GElf_Ehdr header;
	unsigned word_size;
	bool big_endian;
	struct pp_elf_section *sections; /* by ELF index */
	size_t section_count;
	struct pp_bytes build_id;
};

/* In the message for a file of another format, as against a damaged one. */
#define PP_NOT_ELF_WORDS "is not an ELF file"

#define PP_AUTO_ELF_FILE PP_CLEANUP(pp_elf_file_close_pointee)

/* The file may be compressed. The contents of a relocatable one are a private, writable copy. */
int pp_elf_file_open(const char *path, const struct pp_work *work, struct pp_elf_file **out,
		     struct pp_error *err);
/* Takes `buffer` over, also on failure. `label` stands for a path in messages. */
int pp_elf_file_from_memory(const char *label, void *buffer, size_t size, struct pp_elf_file **out,
			    struct pp_error *err);
void pp_elf_file_close(struct pp_elf_file *file);
/* For libraries and tools that need a path to open. `*fd` is to be closed. */
int pp_elf_file_to_memfd(const struct pp_elf_file *file, int *fd, struct pp_error *err);

static inline void pp_elf_file_close_pointee(struct pp_elf_file **file)
{
	pp_elf_file_close(*file);
}

/* The contents, if they are a read-only mapping of the file; else empty. */
struct pp_bytes pp_elf_file_mapping(const struct pp_elf_file *file);

/* These give NULL if there is no such section. */
struct pp_elf_section *pp_elf_section_named(const struct pp_elf_file *file, const char *name);
struct pp_elf_section *pp_elf_section_of_type(const struct pp_elf_file *file, uint32_t type);

static inline struct pp_elf_section *pp_elf_section(const struct pp_elf_file *file, size_t index)
{
	return index && index < file->section_count ? &file->sections[index] : NULL;
}

static inline Elf_Scn *pp_elf_scn(const struct pp_elf_file *file,
				  const struct pp_elf_section *section)
{
	return elf_getscn(file->elf, (size_t)(section - file->sections));
}

/* As they are in the file; empty for NULL. */
struct pp_bytes pp_elf_bytes(const struct pp_elf_file *file, const struct pp_elf_section *section);

static inline struct pp_reader pp_elf_reader(const struct pp_elf_file *file,
					     const struct pp_elf_section *section)
{
	return pp_reader_of(pp_elf_bytes(file, section), file->big_endian);
}

#endif
