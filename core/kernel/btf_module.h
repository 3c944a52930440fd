/* The BTF in a module's file, which may be compressed and built outside the kernel's tree. */
#ifndef PP_KERNEL_BTF_MODULE_H
#define PP_KERNEL_BTF_MODULE_H

#include "elf/file.h"

struct btf;

/* Returns split BTF on top of `kernel`, or NULL with errno set. Needs libbpf. */
struct btf *pp_btf_of_module(const struct pp_elf_file *module, struct btf *kernel);

#endif
