/* What x86 instructions do, as far as that decides where a line's probe may go. */
#ifndef PP_X86_TRAITS_H
#define PP_X86_TRAITS_H

#include "arch/backend.h"

unsigned pp_x86_64_traits(struct pp_bytes code);
unsigned pp_i386_traits(struct pp_bytes code);
uint64_t pp_x86_64_jump_table(struct pp_bytes code, uint64_t address);
uint64_t pp_i386_jump_table(struct pp_bytes code, uint64_t address);
bool pp_i386_jump_table_offset(struct pp_bytes code, int64_t *out);
uint64_t pp_x86_64_only_sets(struct pp_bytes code);
uint64_t pp_i386_only_sets(struct pp_bytes code);
uint64_t pp_x86_64_update_sets(struct pp_bytes code);
uint64_t pp_i386_update_sets(struct pp_bytes code);
bool pp_x86_branch_test(const struct pp_arch *arch, struct pp_bytes code,
			struct pp_branch_test *out);

/* x86_dataflow.c */
bool pp_x86_64_store(struct pp_bytes code, struct pp_store *out);
bool pp_i386_store(struct pp_bytes code, struct pp_store *out);

#endif
