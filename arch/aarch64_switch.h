#ifndef PP_AARCH64_SWITCH_H
#define PP_AARCH64_SWITCH_H

#include "arch/arch.h"

bool pp_aarch64_table_of_jump(const struct pp_trail *jump, struct pp_jump_table *out);

#endif
