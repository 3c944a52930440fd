/* The back ends' hooks that tell what an instruction does. */
#ifndef PP_ARCH_TRAITS_H
#define PP_ARCH_TRAITS_H

#include "arch/backend.h"

unsigned pp_aarch64_traits(struct pp_bytes code);
unsigned pp_arm_traits(struct pp_bytes code);
unsigned pp_ppc64le_traits(struct pp_bytes code);
unsigned pp_ppc64_traits(struct pp_bytes code);
unsigned pp_riscv64_traits(struct pp_bytes code);
unsigned pp_s390x_traits(struct pp_bytes code);

unsigned pp_x86_64_traits(struct pp_bytes code);
unsigned pp_i386_traits(struct pp_bytes code);
uint64_t pp_x86_64_jump_table(struct pp_bytes code, uint64_t address);
uint64_t pp_i386_jump_table(struct pp_bytes code, uint64_t address);
uint64_t pp_x86_64_only_sets(struct pp_bytes code);
uint64_t pp_i386_only_sets(struct pp_bytes code);
uint64_t pp_x86_64_update_sets(struct pp_bytes code);
uint64_t pp_i386_update_sets(struct pp_bytes code);

bool pp_aarch64_branch_test(const struct pp_arch *arch, struct pp_bytes code,
			    struct pp_branch_test *out);
bool pp_ppc64_branch_test(const struct pp_arch *arch, struct pp_bytes code,
			  struct pp_branch_test *out);
bool pp_riscv64_branch_test(const struct pp_arch *arch, struct pp_bytes code,
			    struct pp_branch_test *out);
bool pp_s390x_branch_test(const struct pp_arch *arch, struct pp_bytes code,
			  struct pp_branch_test *out);
bool pp_x86_branch_test(const struct pp_arch *arch, struct pp_bytes code,
			struct pp_branch_test *out);

#endif
