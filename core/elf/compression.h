/* Compressed debug sections. libdw would drop those that it cannot inflate, without a word. */
#ifndef PP_ELF_COMPRESSION_H
#define PP_ELF_COMPRESSION_H

#include "base/work.h"
#include "elf/file.h"

bool pp_is_debug_section(const struct pp_elf_section *section);
bool pp_has_compressed_debug_sections(const struct pp_elf_file *file);

struct pp_debug_copy_options {
	/* Only the sections of a split unit, whose names end in ".dwo". */
	bool only_split;
	/* This many zeros follow the strings of .debug_str. */
	size_t spare_string_bytes;
};

/* A copy (elf/copy.h) of the debug sections, each inflated. */
int pp_copy_debug_sections(const struct pp_elf_file *file,
			   const struct pp_debug_copy_options *options, const struct pp_work *work,
			   struct pp_elf_file **out, struct pp_error *err);

/* The size that the section has in such a copy. */
uint64_t pp_inflated_size(const struct pp_elf_file *file, const struct pp_elf_section *section);

/* Makes that copy in steps. It borrows the file and `work`. */
struct pp_inflater;

int pp_inflater_new(const struct pp_elf_file *file, const struct pp_debug_copy_options *options,
		    const struct pp_work *work, struct pp_inflater **out, struct pp_error *err);
void pp_inflater_free(struct pp_inflater *inflater);
/* Those that are not inflated yet, among `names`, which ends with NULL; or among all, for NULL. */
int pp_inflate_sections(struct pp_inflater *inflater, const char *const *names,
			struct pp_error *err);
/* Where the section is or will be; empty if there is none. */
struct pp_bytes pp_inflater_bytes(const struct pp_inflater *inflater, const char *name);
/* The section counts as not inflated again. */
void pp_inflater_forget(struct pp_inflater *inflater, const char *name);
/* Once only. Sections can be inflated afterwards too, for as long as the copy is open. */
int pp_inflater_open(struct pp_inflater *inflater, struct pp_elf_file **out, struct pp_error *err);

#endif
