/* Lines as GNU objdump and llvm-objdump print them. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/base.h"

#include <cmocka.h>

static void lines_are_classified(void **state)
{
	/* A '?' marks a conditional branch, and a number its target. */
	static const char *const rows[][3] = {
		{ "x86_64", "  10:\tcall   1030 <puts@plt>", "call 1030" },
		{ "x86_64", "  10:\te8 1b 10 00 00       \tcall   1030 <f<a, b>::g(int, 5)>\r\n",
		  "call 1030" },
		{ "x86_64", "      10: e8 1b 10 00 00               \tcallq\t0x1030 <puts@plt>",
		  "call 1030" },
		{ "x86_64", "10:\tbnd jmp *0x2f(%rip)        # 4018 <puts>", "jump" },
		{ "x86_64", "10:\tnotrack jmp *%rax", "jump" },
		{ "x86_64", "10:\tcs call ffffffff81e01580 <thunk>", "call ffffffff81e01580" },
		{ "x86_64", "10:\tjne,pt 20 <f+0x10>", "jump? 20" },
		{ "x86_64", "10:\trepz ret", "return" },
		{ "x86_64", "10:\t00 00 00 ", "" },
		{ "x86_64", "0000000000000010 <f>:", "" },
		{ "x86_64", "\t\t\t11: R_X86_64_PLT32\tputs-0x4", "" },
		{ "i386", "10:\tcall   *0x10", "call" },
		{ "aarch64", "10:\tb\t848 <f+0x88>", "jump 848" },
		{ "aarch64", "10:\tb.ne\t808 <f+0x48>  // b.any", "jump? 808" },
		{ "aarch64", "10:\ttbnz\tw20, #2, 848 <f+0x88>", "jump? 848" },
		{ "aarch64", "10:\tblraa\tx1, x2", "call" },
		{ "aarch64", "10:\tbrk\t#0x800", "none" },
		{ "arm", "10:\tbls.n\t58a <f+0x26>", "jump? 58a" },
		{ "arm", "10:\tblls\t58a <f@plt>", "call? 58a" },
		{ "arm", "10:      \tbne\t0x58a <f+0x26>          @ imm = #-18", "jump? 58a" },
		{ "arm", "10:\tf7ff ef10 \tblx\t3e4 <puts@plt>", "call 3e4" },
		{ "arm", "10:\tblx\tfp", "call" },
		{ "arm", "10:\tldmiaeq.w\tsp!, {r4, r5, pc}", "return?" },
		{ "arm", "10:\tbic\tr0, r0, #3", "none" },
		{ "ppc64le", "10:\tbl      620 <0000004d.plt_call.puts@@GLIBC_2.17>", "call 620" },
		{ "ppc64le", "10:\tbnl-    cr7,970 <f+0x10>", "jump? 970" },
		{ "ppc64le", "10:      \tbf\t2, 0x970 <f+0x10>", "jump? 970" },
		{ "ppc64", "10:\tbeqlr   cr7", "return?" },
		{ "ppc64", "10:\tbrd     r3,r4", "none" },
		{ "s390x", "10:\tbrasl\t%r14,41d60 <abort>", "call 41d60" },
		{ "s390x", "10:      \tbrasl\t%r14, 0x758", "call 758" },
		{ "s390x", "10:\tbasr\t%r14,%r9", "call" },
		{ "s390x", "10:\tbr\t%r1", "jump" },
		{ "s390x", "10:\tber\t%r14", "return?" },
		{ "s390x", "10:\tjgnop\t10 <f>", "none" },
		{ "s390x", "10:\tclgijnh\t%r2,12,7c8 <f+0x8>", "jump? 7c8" },
		{ "riscv64", "10:\tjal\tra,694 <leaf>", "call 694" },
		{ "riscv64", "10:\tjalr\ta5", "call" },
		{ "riscv64", "10:\tbne\ta5,a4,6da <f+0x8>", "jump? 6da" },
		{ "riscv64", "10:\tbset\ta0,a1,a2", "none" },
		{ "riscv64", "10:      \t<unknown>", "none" },
		{ "loongarch64", "10:\tbl          \t-12\t# 4 <leaf>", "call 4" },
		{ "loongarch64", "10:\tbl          \t-12(0xffffff4)\t# 4 <leaf>", "call 4" },
		{ "loongarch64", "10:      \tbeq\t$a0, $a1, 20 <f+0x24>", "jump? 24" },
		{ "loongarch64", "10:\tbceqz       \t$fcc0, 8\t# 18 <f+0x18>", "jump? 18" },
		{ "loongarch64", "10:\tjirl        \t$zero, $ra, 0", "return" },
		{ "loongarch64", "10:\tjirl        \t$ra, $t0, 0", "call" },
		{ "loongarch64", "10:\tb           \t-12\t# 4 <leaf>", "jump 4" },
		{ "loongarch64", "10:\t53fff7ff \tb           \t-12\t# 4 <leaf>", "jump 4" },
		{ "loongarch64", "10:\tjr          \t$t8", "jump" },
		{ "loongarch64", "10:\tbreak       \t0x1", "none" },
	};
	static const char *const kinds[] = { "none", "call", "jump", "return" };

	(void)state;
	for (size_t i = 0; i < PP_COUNT(rows); i++) {
		const struct pp_arch *arch;
		struct pp_branch branch;
		struct pp_error err;
		char seen[64] = "";

		assert_int_equal(pp_arch_find(rows[i][0], &arch, &err), 0);
		if (pp_disassembly_parse(arch, rows[i][1], &branch)) {
			assert_int_equal(branch.address, 0x10);
			snprintf(seen, sizeof(seen), branch.direct ? "%s%s %" PRIx64 : "%s%s",
				 kinds[branch.kind], branch.conditional ? "?" : "", branch.target);
		}
		if (strcmp(seen, rows[i][2]) != 0)
			fail_msg("%s: '%s' is '%s'", rows[i][0], rows[i][1], seen);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(lines_are_classified) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
