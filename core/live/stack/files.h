/* The files behind mappings. A path may lead elsewhere by now, or from here, so each is checked. */
#ifndef PP_LIVE_STACK_FILES_H
#define PP_LIVE_STACK_FILES_H

#include <sys/stat.h>

#include "live/stack/changes.h"
#include "render/trace/plan.h"
#include "unwind/code_file.h"

struct pp_mapped_file {
	uint64_t serial;
	int fd; /* while it is open, no other file gets its inode */
	struct stat opened_as;
	uint64_t device, inode; /* as mappings give them */
	struct pp_code_file code;
};

PP_VEC(pp_mapped_file_list, struct pp_mapped_file *);

/* Set the first members and leave the rest zero. */
struct pp_mapped_files {
	const struct pp_trace_plan *plan;
	const struct pp_image_options *options;

	struct pp_mapped_file_list open;
	uint64_t last_serial;
};

void pp_mapped_files_fini(struct pp_mapped_files *files);
/* Bounds the memory. Earlier results become invalid. */
void pp_mapped_files_trim(struct pp_mapped_files *files);

/*
 * The file in a mapping of that process, and an address of the mapping at link time. NULL if the
 * very file cannot be read.
 */
struct pp_code_file *pp_mapped_code(struct pp_mapped_files *files, uint32_t pid,
				    struct pp_mapping *mapping, uint64_t address, uint64_t *linked);

#endif
