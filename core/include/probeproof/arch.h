/* Architectures and their registers. */
#ifndef PROBEPROOF_ARCH_H
#define PROBEPROOF_ARCH_H

#include "common.h"

PP_BEGIN_DECLS

/* An ABI: x86_64, i386, aarch64, arm, ppc64le, ppc64, s390x, riscv64 or loongarch64. */
struct pp_arch;

int pp_arch_find(const char *name, const struct pp_arch **out, struct pp_error *err);
const char *pp_arch_name(const struct pp_arch *arch);
/* The byte offset in the kernel's pt_regs of a register, by tracefs name with or without '%'. */
int pp_arch_register_offset(const struct pp_arch *arch, const char *name, uint32_t *out,
			    struct pp_error *err);

struct pp_arch_info {
	size_t struct_size;
	unsigned word_size; /* in bytes */
	bool big_endian;
	/* An address does not show whether it is the kernel's or a program's. */
	bool separate_user_space;
};

struct pp_register_info {
	size_t struct_size;
	const char *name;  /* as tracefs spells it, without the '%' */
	const char *alias; /* another name that tracefs takes, or NULL */
	const char *role;  /* "stack pointer", "program counter", "return value" or NULL */
	int dwarf;	   /* its DWARF number, or -1 */
	uint32_t offset;   /* in the kernel's pt_regs */
	bool in_tracefs;   /* else only BPF can read it */
};

/* Indexes count from 0. Past the last, these give NULL or false. */
const struct pp_arch *pp_arch_at(size_t index);
bool pp_arch_register(const struct pp_arch *arch, size_t index, struct pp_register_info *out);
void pp_arch_describe(const struct pp_arch *arch, struct pp_arch_info *out);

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
