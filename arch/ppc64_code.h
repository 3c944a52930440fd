/* What POWER instructions mean to a probe, as bytes and as disassembly. */
#ifndef PP_PPC64_CODE_H
#define PP_PPC64_CODE_H

#include "arch/backend.h"

extern const struct pp_syntax pp_ppc64le_syntax, pp_ppc64_syntax;

bool pp_ppc64le_step(struct pp_bytes code, uint64_t address, struct pp_step *out);
bool pp_ppc64_step(struct pp_bytes code, uint64_t address, struct pp_step *out);
const char *pp_ppc64le_unprobeable(enum pp_probe_kind kind, struct pp_bytes function,
				   uint64_t offset);
const char *pp_ppc64_unprobeable(enum pp_probe_kind kind, struct pp_bytes function,
				 uint64_t offset);
uint64_t pp_ppc64le_only_sets(struct pp_bytes code);
uint64_t pp_ppc64_only_sets(struct pp_bytes code);
bool pp_ppc64_store(struct pp_bytes code, struct pp_store *out);
bool pp_ppc64_table_of_jump(const struct pp_trail *jump, struct pp_jump_table *out);
unsigned pp_ppc64le_traits(struct pp_bytes code);
unsigned pp_ppc64_traits(struct pp_bytes code);
bool pp_ppc64_branch_test(const struct pp_arch *arch, struct pp_bytes code,
			  struct pp_branch_test *out);

#endif
