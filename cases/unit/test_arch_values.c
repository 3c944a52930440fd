/* Calling conventions, from each psABI, and SDT operands, as gcc writes them. */
#include <elf.h>

#include "base/text.h"
#include "unit.h"

/*
 * A class (void, integer, float, record or other) and a size, as in "i4" and "r12". An "m" is a
 * packed record with a misaligned member, which may also have one of eight bytes that is aligned.
 */
static struct pp_abi_type read_type(const char **text)
{
	static const char classes[] = "vifro";
	bool is_packed = **text == 'm';
	char letter = is_packed ? 'r' : **text, *end;
	struct pp_abi_type type = { .class = strchr(classes, letter) - classes,
				    .size = strtoul(*text + 1, &end, 10) };

	type.alignment = is_packed ? 8 : letter == 'r' ? 4 : (unsigned)type.size;
	type.is_packed = type.has_misaligned_member = is_packed;
	*text = end + strspn(end, " ");
	return type;
}

static void add_slot(struct pp_text *text, const struct pp_abi_slot *slot)
{
	pp_text_add(text, "%s%s", text->length ? " " : "", slot->by_reference ? "*" : "");
	if (slot->kind == PP_SLOT_UNKNOWN || slot->kind == PP_SLOT_FLOAT_REGISTER)
		pp_text_add(text, slot->kind == PP_SLOT_UNKNOWN ? "?" : "float");
	for (unsigned i = 0; i < slot->reg_count; i++)
		pp_text_add(text, "%s%s", i ? ":" : "", slot->regs[i]->name);
	if (slot->kind == PP_SLOT_STACK || slot->kind == PP_SLOT_SPLIT)
		pp_text_add(text, "+%" PRId64, slot->stack_offset);
}

static void slots_follow_the_psabi(void **state)
{
#define USER(flags)                                   \
	{                                             \
		.kind = PP_UPROBE, .e_flags = (flags) \
	}
#define KERNEL                    \
	{                         \
		.kind = PP_KPROBE \
	}
	/* The result comes first. */
	static const struct {
		const char *arch;
		struct pp_abi_call call;
		const char *types, *slots;
	} rows[] = {
		{ "x86_64", USER(0), "i4 i1 f8 i8 i8 i8 i8 i8 i4 i4",
		  "ax di float si dx cx r8 r9 +8 +16" },
		{ "x86_64", USER(0), "r24 r12 r20 i8", "*ax si:dx +8 cx" },
		{ "x86_64", USER(0), "r16 i8 i8 i8 i8 i8 r16 i8", "ax:dx di si dx cx r8 +8 r9" },
		{ "x86_64", USER(0), "v0 i8 o16 i8", "? di ? ?" },
		{ "x86_64", USER(0), "o32 i8", "? ?" },
		{ "x86_64", USER(0), "m16 m16 i8", "*ax +8 si" },
		{ "arm", KERNEL, "v0 m16 i4", "? r0:r1:r2:r3 +0" },
		{ "arm", KERNEL, "v0 i4 m16 i4", "? r0 ? ?" },
		{ "x86_64", USER(0), "f8 i8 f16 i8", "float di ? ?" },
		{ "i386", USER(0), "f8 i4", "float +4" },
		{ "ppc64le", USER(2), "f8 i8 f16 i8", "float gpr3 ? ?" },
		{ "i386", USER(0), "i8 i1 i8 f8 i4", "ax:dx +4 +8 +16 +24" },
		{ "i386", USER(0), "r4 i4", "*ax +8" },
		{ "i386", KERNEL, "i4 i4 i8 i4", "ax ax dx:cx +4" },
		{ "i386", KERNEL, "v0 i4 i4 i8 i4", "? ax dx +4 +12" },
		{ "i386", KERNEL, "r8 i4", "ax:dx ax" },
		{ "i386", KERNEL, "r12 i4", "*ax dx" },
		{ "i386", { .kind = PP_KPROBE, .variadic = true }, "i4 i4", "ax +4" },
		{ "aarch64", USER(0), "r24 i4 i16 r24 f8 r12 r16 i4",
		  "? x0 x2:x3 *x4 float x5:x6 +0 +16" },
		{ "arm", KERNEL, "i8 i4 i8 i4 i8", "r0:r1 r0 r2:r3 +0 +8" },
		{ "arm", KERNEL, "r8 i4 r12 i4", "? r1 r2:r3+0 +4" },
		{ "arm", KERNEL, "v0 i4 i4 i4 i8 i4", "? r0 r1 r2 +0 +8" },
		{ "arm", USER(EF_ARM_ABI_FLOAT_HARD), "f8 f8 i4", "float float r0" },
		{ "arm", USER(EF_ARM_ABI_FLOAT_SOFT), "f8 f8 i4", "r0:r1 r0:r1 r2" },
		{ "ppc64le", USER(2), "r16 f8 r20 i8 i8 i8 i8 i4",
		  "gpr3:gpr4 float gpr4:gpr5:gpr6 gpr7 gpr8 gpr9 gpr10 +96" },
		{ "ppc64", USER(1), "r8 r48 i8 i4 i1",
		  "? gpr4:gpr5:gpr6:gpr7:gpr8:gpr9 gpr10 +116 +127" },
		{ "ppc64", USER(2), "v0 r56 r16 i4",
		  "? gpr3:gpr4:gpr5:gpr6:gpr7:gpr8:gpr9 gpr10+96 +108" },
		{ "s390x", USER(0), "i4 r3 f8 r4 i16 i8 i8 i4 r12",
		  "r2 *r2 float r3 *r4 r5 r6 +164 *+168" },
		{ "s390x", USER(0), "r4 i4", "? r3" },
		{ "riscv64", USER(EF_RISCV_FLOAT_ABI_DOUBLE), "r24 f8 r24 i16 r16 i8 r16 i4",
		  "? float *a1 a2:a3 a4:a5 a6 a7+0 +8" },
		{ "riscv64", KERNEL, "r16 f8", "a0:a1 a0" },
		{ "loongarch64", USER(EF_LARCH_ABI_DOUBLE_FLOAT), "r24 f8 r24 i16 r16 i8 r16 i4",
		  "? float *r5 r6:r7 r8:r9 r10 r11+0 +8" },
		{ "loongarch64", USER(EF_LARCH_ABI_SOFT_FLOAT), "f8 f8 i4", "r4 r4 r5" },
		{ "loongarch64", USER(EF_LARCH_ABI_SINGLE_FLOAT), "i4 i4", "? ?" },
		{ "loongarch64", KERNEL, "r16 i8", "r4:r5 r4" },
	};

	(void)state;
	for (size_t i = 0; i < PP_COUNT(rows); i++) {
		struct pp_abi_slot slots[16] = { 0 }, result = { 0 };
		struct pp_abi_call call = rows[i].call;
		const char *types = rows[i].types;
		struct pp_abi_type params[16];
		struct pp_text text = { 0 };
		const struct pp_arch *arch;
		struct pp_error err;

		assert_int_equal(pp_arch_find(rows[i].arch, &arch, &err), 0);
		call.result = read_type(&types);
		call.params = params;
		while (*types)
			params[call.param_count++] = read_type(&types);
		arch->assign_slots(arch, &call, slots, &result);
		add_slot(&text, &result);
		for (size_t n = 0; n < call.param_count; n++)
			add_slot(&text, &slots[n]);
		assert_string_equal(pp_text_chars(&text), rows[i].slots);
		pp_text_fini(&text);
	}
}

static void add_operand(struct pp_text *text, const struct pp_sdt_operand *operand)
{
	pp_text_add(text, "%s", operand->in_memory ? "[" : "");
	if (operand->symbol)
		pp_text_add(text, "%.*s+", (int)operand->symbol_length, operand->symbol);
	if (operand->base)
		pp_text_add(text, "%s%s+", operand->base->name,
			    operand->base_shift == 8 ? ">>8" : "");
	if (operand->index)
		pp_text_add(text, "%s*%u+", operand->index->name, operand->scale);
	pp_text_add(text, "%" PRId64 "%s%s", operand->displacement,
		    operand->minus_symbol ? "-GOT" : "", operand->in_memory ? "]" : "");
}

static void sdt_operands_are_exact_or_refused(void **state)
{
	static const char *const rows[][3] = {
		{ "x86_64", "%edi", "di+0" },
		{ "x86_64", "%r10b", "r10+0" },
		{ "x86_64", "%ah", "ax>>8+0" },
		{ "x86_64", "$-5", "-5" },
		{ "x86_64", "-8(%rsi,%rdx,8)", "[si+dx*8+-8]" },
		{ "x86_64", "g(,%rax,4)", "[g+ax*4+0]" },
		{ "x86_64", "8+g(%rip)", "[g+8]" },
		{ "x86_64", "g.0-4(%rip)", "[g.0+-4]" },
		{ "x86_64", "$g", "g+0" },
		{ "x86_64", "8(%rip)", "unsupported" },
		{ "x86_64", "(%eax)", "unsupported" },
		{ "x86_64", "%xmm0", "float-register" },
		{ "x86_64", "%fs:t@tpoff", "thread-local" },
		{ "i386", "44(%esp)", "[sp+44]" },
		{ "i386", "g@GOTOFF+4(%ebx)", "[g+bx+4-GOT]" },
		{ "i386", "%r8", "unsupported" },
		{ "aarch64", "x20", "x20+0" },
		{ "aarch64", "w1", "x1+0" },
		{ "aarch64", "xzr", "0" },
		{ "aarch64", "[sp]", "[sp+0]" },
		{ "aarch64", "[x1, 16]", "[x1+16]" },
		{ "aarch64", "[x1, x2, lsl 3]", "[x1+x2*8+0]" },
		{ "aarch64", "[x2, #:lo12:g+8]", "[g+8]" },
		{ "aarch64", "[x1, w2, sxtw 2]", "unsupported" },
		{ "aarch64", "v0", "float-register" },
		{ "arm", "#-5", "-5" },
		{ "arm", "sl", "r10+0" },
		{ "arm", "[fp, #-12]", "[fp+-12]" },
		{ "arm", "[r1, ip, lsl #2]", "[r1+ip*4+0]" },
		{ "arm", "[r1, -r2]", "unsupported" },
		{ "ppc64le", "3", "gpr3+0" },
		{ "ppc64le", "i3", "3" },
		{ "ppc64le", "-16(%r31)", "[gpr31+-16]" },
		{ "ppc64le", "9,10", "[gpr9+gpr10*1+0]" },
		{ "ppc64", "0,9", "[gpr9*1+0]" },
		{ "ppc64", "g+4@toc@l(9)", "[g+4]" },
		{ "ppc64", "32", "unsupported" },
		{ "s390x", "%r0", "r0+0" },
		{ "s390x", "-5", "-5" },
		{ "s390x", "8(%r2,%r3)", "[r3+r2*1+8]" },
		{ "s390x", "%f0", "float-register" },
		{ "riscv64", "s11", "s11+0" },
		{ "riscv64", "zero", "0" },
		{ "riscv64", "-36(s0)", "[s0+-36]" },
		{ "riscv64", "%lo(g+4)(a5)", "[g+4]" },
		{ "riscv64", "", "unsupported" },
		{ "loongarch64", "$r23", "r23+0" },
		{ "loongarch64", "$s8", "r31+0" },
		{ "loongarch64", "$zero", "0" },
		{ "loongarch64", "-5", "-5" },
		{ "loongarch64", "$r22,-36", "[r22+-36]" },
		{ "loongarch64", "$a0, $a1", "[r4+r5*1+0]" },
		{ "loongarch64", "$a0, %pc_lo12(g+4)", "[g+4]" },
		{ "loongarch64", "$a0, %le_lo12_r(t)", "thread-local" },
		{ "loongarch64", "$fa0", "float-register" },
		{ "loongarch64", "$r32", "unsupported" },
		{ "loongarch64", "$r4,", "unsupported" },
	};

	(void)state;
	for (size_t i = 0; i < PP_COUNT(rows); i++) {
		struct pp_sdt_operand operand;
		struct pp_text text = { 0 };
		const struct pp_arch *arch;
		struct pp_error err;

		assert_int_equal(pp_arch_find(rows[i][0], &arch, &err), 0);
		if (arch->parse_sdt_operand(arch, rows[i][1], &operand, &err))
			pp_text_add(&text, "%s", pp_reason_name(err.reason));
		else
			add_operand(&text, &operand);
		assert_string_equal(pp_text_chars(&text), rows[i][2]);
		pp_text_fini(&text);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(slots_follow_the_psabi),
		cmocka_unit_test(sdt_operands_are_exact_or_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
