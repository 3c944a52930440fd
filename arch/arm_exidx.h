/* The unwinding tables of the Exception Handling ABI for the Arm Architecture. */
#ifndef PP_ARCH_ARM_EXIDX_H
#define PP_ARCH_ARM_EXIDX_H

#include "arch/unwinding.h"

bool pp_arm_step_by_exidx(const struct pp_unwind_table *table, uint64_t address,
			  struct pp_unwound_registers *registers);

#endif
