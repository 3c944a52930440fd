/* Names, files and lines for addresses in the running kernel. Files are opened on first use. */
#ifndef PP_LIVE_STACK_KERNEL_CODE_H
#define PP_LIVE_STACK_KERNEL_CODE_H

#include "unwind/code_file.h"

struct pp_loaded_module {
	char name[64];
	uint64_t start, size;
	bool is_sought;
	struct pp_code_file code; /* without an image if its file was not found */
};

PP_VEC(pp_loaded_modules, struct pp_loaded_module);

/* Set the first members and leave the rest zero. */
struct pp_kernel_code {
	const struct pp_arch *arch;
	const struct pp_image_options *options;
	struct pp_code_file vmlinux; /* optional */

	bool is_vmlinux_sought, has_read_kallsyms;
	/* Clear it now and then: modules come and go. */
	bool are_modules_checked;
	struct pp_code_file kallsyms; /* without an image if it cannot be read */
	uint64_t start, end;	      /* of the kernel proper */
	uint64_t slide;		      /* from vmlinux to here */
	struct pp_loaded_modules modules;
};

void pp_kernel_code_fini(struct pp_kernel_code *kernel);
/* Bounds the memory. Earlier results become invalid. */
void pp_kernel_code_trim(struct pp_kernel_code *kernel);

/* False for what has no symbol, such as a BPF program. */
bool pp_kernel_symbol(struct pp_kernel_code *kernel, uint64_t address, struct pp_symbol *out);
bool pp_kernel_has_symbol(struct pp_kernel_code *kernel, const char *name);
/* `*out` stays as it is if no symbol holds the address. */
int pp_name_in_kernel(struct pp_kernel_code *kernel, uint64_t address, const char **out,
		      struct pp_error *err);
/* Appends those of the call that returns to `address`. */
int pp_kernel_frames(struct pp_kernel_code *kernel, uint64_t address, struct pp_frame_list *out,
		     struct pp_error *err);

#endif
