#include "arch/unwinding.h"

#include <elf.h>
#include <sys/param.h>

#include "arch/arm_exidx.h"

enum {
	SIGINFO_SIZE = 128,
	GENERIC_MCONTEXT = 176, /* in a struct ucontext that has its signal mask first */
	S390_SAVE_AREA = 160,
	S390_PSW = 8, /* in pt_regs. A signal frame's registers start with it */
};

/* An ABI without a row pushes its return addresses, and needs nothing else. */
static const struct pp_unwinding unwindings[] = {
	{ EM_X86_64, .exact_unwinder_symbol = "unwind_init" },
	/* The tag is a pointer's signature, and the fault address comes before the registers. */
	{ EM_AARCH64, "x30", 30, .code_tag_bits = UINT64_C(0xffff) << 48,
	  .signal_returns = { { "__kernel_rt_sigreturn", SIGINFO_SIZE + GENERIC_MCONTEXT + 8 } } },
	{ EM_ARM, "lr", 14, .code_tag_bits = 1, .kernel_unwinder = PP_ASSUMES_PROLOGUE,
	  .return_probe_lacks_sp = true, .table_section = ".ARM.exidx",
	  .step_by_table = pp_arm_step_by_exidx },
	{ EM_PPC64, "link", 65, .kernel_unwinder = PP_ADDS_LINK },
	{ EM_S390, "r14", 14, S390_SAVE_AREA, .kernel_unwinder = PP_FOLLOWS_FTRACE_FRAME,
	  .signal_returns = { { "__kernel_sigreturn", S390_SAVE_AREA + 16 - S390_PSW },
			      { "__kernel_rt_sigreturn",
				S390_SAVE_AREA + 8 + SIGINFO_SIZE + 40 - S390_PSW } } },
	{ EM_RISCV, "ra", 1,
	  .signal_returns = { { "__vdso_rt_sigreturn", SIGINFO_SIZE + GENERIC_MCONTEXT } } },
	{ .machine = EM_NONE },
};

const struct pp_unwinding *pp_arch_unwinding(const struct pp_arch *arch)
{
	const struct pp_unwinding *row = unwindings;

	while (row->machine != EM_NONE && row->machine != arch->machine)
		row++;
	return row;
}

uint32_t pp_pt_regs_size(const struct pp_arch *arch)
{
	uint32_t last = 0;

	for (size_t i = 0; i < arch->reg_count; i++)
		last = MAX(last, arch->regs[i].offset);
	return last + arch->word_size;
}
