/* What x86 instructions mean to a probe, as bytes and as disassembly. */
#ifndef PP_X86_CODE_H
#define PP_X86_CODE_H

#include "arch/backend.h"

extern const struct pp_syntax pp_x86_64_syntax, pp_i386_syntax;

bool pp_x86_64_step(struct pp_bytes code, uint64_t address, struct pp_step *out);
bool pp_i386_step(struct pp_bytes code, uint64_t address, struct pp_step *out);
const char *pp_x86_64_unprobeable(enum pp_probe_kind kind, struct pp_bytes function,
				  uint64_t offset);
bool pp_i386_operands(struct pp_bytes code, struct pp_operands *out);
bool pp_x86_64_operands(struct pp_bytes code, struct pp_operands *out);
unsigned pp_x86_64_landing_pad(struct pp_bytes function);
bool pp_x86_64_probeable_lately(struct pp_bytes code, uint64_t address);
bool pp_x86_64_call_would_harm(struct pp_bytes code, struct pp_bytes function);
const char *pp_i386_unprobeable(enum pp_probe_kind kind, struct pp_bytes function, uint64_t offset);

#endif
