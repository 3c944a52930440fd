/* What the files behind image.h share. */
#ifndef PP_IMAGE_PRIVATE_H
#define PP_IMAGE_PRIVATE_H

#include "base/arena.h"
#include "base/work.h"
#include "elf/file.h"
#include "image/image.h"

/* The outcome of work that is done on first use, and repeated only if it was cancelled. */
struct pp_attempt {
	bool made;
	struct pp_error error;
};

PP_VEC(pp_elf_sections, struct pp_elf_section *);
PP_VEC(pp_segments, GElf_Phdr);

struct pp_image {
	struct pp_image_info info;
	struct pp_arena arena;
	const char *symfs; /* without a final slash: "" for the root */
	bool symfs_is_flat, no_debuginfod;
	struct pp_work work;
	struct pp_elf_file *file;      /* NULL for kallsyms */
	struct pp_elf_sections loaded; /* by address */
	struct pp_segments segments;   /* PT_LOAD only */
	GElf_Phdr thread_segment;      /* PT_TLS, or zeros */

	struct pp_symbols kallsyms;
	bool has_dot_symbols;
	struct pp_symbol_index *symbols;
	struct pp_pointers *pointers;
	struct pp_frames *frames;
	struct pp_frame_rules *frame_rules;
	struct pp_go_table *go_table;
	struct pp_image_cache caches[PP_CACHED_COUNT];

	struct pp_attempt debug_file_search, dwarf_opening;
	struct pp_elf_file *debug_file, *mini_debug_file;
	bool has_debug_file; /* even one that was rejected */
	struct pp_debug_info *debug_info;
};

#define PP_AUTO_IMAGE PP_CLEANUP(pp_image_close_pointee)

static inline void pp_image_close_pointee(struct pp_image **image)
{
	pp_image_close(*image);
}

/* An image with only its path, kind and options. */
int pp_image_new(const char *path, enum pp_image_kind kind, const struct pp_image_options *options,
		 struct pp_image **out, struct pp_error *err);
struct pp_elf_section *pp_image_loaded_section(const struct pp_image *image, uint64_t address);

void pp_symbol_index_free(struct pp_symbol_index *index);
void pp_pointers_free(struct pp_pointers *pointers);
void pp_frames_free(struct pp_frames *frames);
void pp_frame_rules_free(struct pp_frame_rules *rules);
void pp_go_table_free(struct pp_go_table *table);
void pp_debug_info_free(struct pp_debug_info *debug_info);

#endif
