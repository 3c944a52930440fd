/* Architectures and their registers. */
#ifndef PROBEPROOF_ARCH_H
#define PROBEPROOF_ARCH_H

#include "common.h"

PP_BEGIN_DECLS

/* An ABI: x86_64, i386, aarch64, arm, ppc64le, ppc64, s390x or riscv64. */
struct pp_arch;

int pp_arch_find(const char *name, const struct pp_arch **out, struct pp_error *err);
const char *pp_arch_name(const struct pp_arch *arch);
/* The byte offset in the kernel's pt_regs of a register, by tracefs name with or without '%'. */
int pp_arch_register_offset(const struct pp_arch *arch, const char *name, uint32_t *out,
			    struct pp_error *err);

enum pp_branch_kind {
	PP_BRANCH_NONE, /* also an unknown instruction */
	PP_BRANCH_CALL,
	PP_BRANCH_JUMP,
	PP_BRANCH_RETURN,
};

struct pp_branch {
	uint64_t address;
	uint64_t target; /* if direct */
	enum pp_branch_kind kind;
	bool direct, conditional;
};

/* Reads one line of GNU objdump's or llvm-objdump's output; false if it holds no instruction. */
bool pp_disassembly_parse(const struct pp_arch *arch, const char *line, struct pp_branch *out);

PP_END_DECLS

#endif
