/* Registers, symbols, entries and instructions. Encodings are from each architecture's manual. */
#include <elf.h>

#include "arch/dataflow.h"
#include "arch/unwinding.h"
#include "unit.h"

/* Each hexadecimal word is stored in the architecture's byte order, and is as wide as it is
 * written. */
static struct pp_bytes assemble(const struct pp_arch *arch, const char *words, uint8_t *buffer)
{
	size_t size = 0;

	for (char *end; *words; words = end + strspn(end, " ")) {
		uint64_t word = strtoull(words, &end, 16);
		size_t width = (size_t)(end - words) / 2;

		for (size_t i = 0; i < width; i++)
			buffer[size++] =
				(uint8_t)(word >> 8 * (arch->big_endian ? width - 1 - i : i));
	}
	return (struct pp_bytes){ buffer, size };
}

static void registry_finds_every_abi(void **state)
{
	const struct pp_arch *arch;
	size_t count = 0;

	(void)state;
	for (; (arch = pp_arch_at(count)); count++) {
		assert_ptr_equal(arch_named(pp_arch_name(arch)), arch);
		assert_ptr_equal(pp_arch_for_elf(arch->machine, arch->word_size, arch->big_endian),
				 arch);
	}
	assert_int_equal(count, 9);
	assert_null(pp_arch_for_elf(EM_X86_64, 4, false));
	assert_null(pp_arch_for_elf(EM_AARCH64, 8, true));
	assert_ptr_equal(pp_arch_for_uname("i686"), arch_named("i386"));
	assert_ptr_equal(pp_arch_for_uname("armv7l"), arch_named("arm"));
	assert_ptr_equal(pp_arch_for_uname("ppc64"), arch_named("ppc64"));
	assert_null(pp_arch_for_uname("armv7b"));
}

static void tables_have_no_duplicates(void **state)
{
	const struct pp_arch *arch;

	(void)state;
	for (size_t i = 0; (arch = pp_arch_at(i)); i++) {
		for (const struct pp_reg *reg = arch->regs; reg < arch->regs + arch->reg_count;
		     reg++) {
			assert_ptr_equal(pp_reg_by_name(arch, reg->name), reg);
			if (reg->alias)
				assert_ptr_equal(pp_reg_by_name(arch, reg->alias), reg);
			if (reg->dwarf != PP_NO_DWARF)
				assert_ptr_equal(pp_reg_by_dwarf(arch, (uint64_t)reg->dwarf), reg);
			assert_int_equal(reg->offset % arch->word_size, 0);
			for (const struct pp_reg *other = arch->regs; other < reg; other++)
				assert_int_not_equal(other->offset, reg->offset);
		}
		assert_non_null(pp_reg_by_name(arch, arch->sp));
		assert_non_null(pp_reg_by_name(arch, arch->pc));
		assert_non_null(pp_reg_by_name(arch, arch->result));
		assert_true(!arch->unwinding->link || pp_reg_by_name(arch, arch->unwinding->link));
		assert_true(pp_pt_regs_size(arch) <= PP_MAX_PT_REGS);
		assert_null(pp_reg_by_dwarf(arch, UINT64_MAX));
	}
}

static void registers_follow_the_psabi_and_pt_regs(void **state)
{
	static const struct {
		const char *arch, *name;
		int dwarf;
		uint32_t offset;
	} rows[] = {
		{ "x86_64", "dx", 1, 96 },	{ "x86_64", "di", 5, 112 },
		{ "x86_64", "r15", 15, 0 },	{ "i386", "cx", 1, 4 },
		{ "i386", "sp", 4, 60 },	{ "aarch64", "x21", 21, 168 },
		{ "aarch64", "lr", 30, 240 },	{ "arm", "ip", 12, 48 },
		{ "ppc64", "r31", 31, 248 },	{ "s390x", "r2", 2, 40 },
		{ "riscv64", "a0", 10, 80 },	{ "riscv64", "s2", 18, 144 },
		{ "loongarch64", "r4", 4, 32 }, { "loongarch64", "r31", 31, 248 },
	};
	struct pp_error err;
	uint32_t offset;

	(void)state;
	for (size_t i = 0; i < PP_COUNT(rows); i++) {
		const struct pp_arch *arch = arch_named(rows[i].arch);

		assert_int_equal(pp_reg_by_name(arch, rows[i].name)->dwarf, rows[i].dwarf);
		assert_int_equal(pp_arch_register_offset(arch, rows[i].name, &offset, &err), 0);
		assert_int_equal(offset, rows[i].offset);
	}
	assert_int_equal(pp_arch_register_offset(arch_named("s390x"), "%r15", &offset, &err), 0);
	assert_int_equal(offset, 144);
	assert_int_equal(pp_arch_register_offset(arch_named("arm"), "r13", &offset, &err), -1);
	assert_null(pp_reg_by_dwarf(arch_named("riscv64"), 0));
	assert_null(pp_reg_by_dwarf(arch_named("loongarch64"), 0));
	assert_string_equal(pp_reg_by_dwarf(arch_named("ppc64le"), 1224)->name, "gpr24");
	assert_null(pp_reg_by_dwarf(arch_named("ppc64le"), 1232));
}

static bool read_descriptor(void *context, uint64_t address, uint64_t *out)
{
	(void)context;
	*out = 0xa10;
	return address == 0x1000;
}

static struct pp_decoded_symbol decode(const char *arch, uint32_t e_flags, struct pp_raw_symbol raw)
{
	const struct pp_abi_file file = { e_flags, read_descriptor, NULL };
	struct pp_decoded_symbol out = { .name = raw.name, .address = raw.value };

	arch_named(arch)->decode_symbol(&file, &raw, &out);
	return out;
}

#define FUNCTION(name, section, value, other) \
	((struct pp_raw_symbol){ name, section, value, STT_FUNC, other })
#define LABEL(name) ((struct pp_raw_symbol){ name, ".text", 0x565, STT_NOTYPE, 0 })

static void symbols_are_decoded(void **state)
{
	static const uint8_t local_entries[] = { 0, 0, 4, 8, 16, 32, 64 };

	(void)state;
	for (size_t code = 0; code < PP_COUNT(local_entries); code++) {
		struct pp_raw_symbol raw = FUNCTION("f", ".text", 0x1000, code << 5 | STV_HIDDEN);

		assert_int_equal(decode("ppc64le", 2, raw).local_entry, local_entries[code]);
		assert_int_equal(decode("ppc64", 2, raw).local_entry, local_entries[code]);
		assert_int_equal(decode("ppc64", 1, raw).local_entry, 0);
	}
	assert_int_equal(decode("ppc64", 1, FUNCTION("f", ".opd", 0x1000, 0)).address, 0xa10);
	assert_string_equal(decode("ppc64", 0, FUNCTION(".f", ".text", 0xa10, 0)).name, "f");
	assert_string_equal(decode("ppc64", 1, LABEL(".TOC.")).name, ".TOC.");
	assert_int_equal(decode("arm", 0, FUNCTION("f", ".text", 0x565, 0)).address, 0x564);
	assert_true(decode("arm", 0, FUNCTION("f", ".text", 0x565, 0)).alternate_isa);
	assert_int_equal(decode("arm", 0, LABEL("odd")).address, 0x565);
	assert_true(decode("arm", 0, LABEL("$t.1")).is_mapping);
	assert_false(decode("arm", 0, LABEL("$data")).is_mapping);
	assert_true(decode("aarch64", 0, LABEL("$x")).is_mapping);
	assert_true(decode("riscv64", 0, LABEL("$xrv64i2p1_m2p0")).is_mapping);
	assert_true(decode("loongarch64", 0, LABEL(".LVL3")).is_mapping);
}

static void entries_are_where_every_call_passes(void **state)
{
	enum {
		REFUSED = -1
	};
	static const struct {
		const char *arch;
		struct pp_entry_query query;
		const char *code;
		int offset;
	} rows[] = {
		{ "ppc64le",
		  { .kind = PP_UPROBE, .has_elf_symbol = true, .local_entry = 16 },
		  "",
		  16 },
		{ "ppc64le", { .kind = PP_KPROBE, .has_elf_symbol = true }, "", 0 },
		{ "ppc64le", { .kind = PP_KPROBE }, "", 8 },
		{ "ppc64le", { .kind = PP_UPROBE }, "", 0 },
		{ "ppc64", { .kind = PP_KPROBE }, "", 0 },
		{ "riscv64", { .kind = PP_KPROBE }, "", 8 },
		{ "riscv64", { .kind = PP_KPROBE }, "0001 0001 0001 0001 8082", 8 },
		{ "riscv64", { .kind = PP_KPROBE }, "1141 e406 e022 0800 8082", 0 },
		{ "riscv64", { .kind = PP_UPROBE }, "0001 0001 0001 0001 8082", 0 },
		{ "riscv64", { .kind = PP_KPROBE, .is_return = true }, "", REFUSED },
	};

	(void)state;
	for (size_t i = 0; i < PP_COUNT(rows); i++) {
		const struct pp_arch *arch = arch_named(rows[i].arch);
		struct pp_entry_query query = rows[i].query;
		struct pp_error err;
		uint8_t buffer[32];
		uint64_t offset;

		query.code = assemble(arch, rows[i].code, buffer);
		if (arch->entry_offset(&query, &offset, &err)) {
			assert_int_equal(rows[i].offset, REFUSED);
			assert_int_equal(err.reason, PP_NOT_ENTRY);
		} else {
			assert_int_equal(offset, rows[i].offset);
		}
	}
}

/* Each row is one whole instruction at 0x1000, and fails when cut short. */
static void steps_give_length_and_flow(void **state)
{
	static const struct {
		const char *arch, *code;
		enum pp_flow flow;
		bool conditional;
		uint64_t target;
	} rows[] = {
#define NEXT PP_FLOW_NEXT, false, 0
		{ "x86_64", "48 b8 1122334455667788", NEXT },	 /* movabs */
		{ "x86_64", "66 81 84 24 00000100 1234", NEXT }, /* addw $imm, disp32(%rsp) */
		{ "x86_64", "f6 00 01", NEXT },			 /* testb */
		{ "x86_64", "f6 10", NEXT },			 /* notb */
		{ "x86_64", "67 a1 11223344", NEXT },		 /* a 32-bit address */
		{ "x86_64", "c5 f8 77", NEXT },			 /* vzeroupper */
		{ "x86_64", "c4 e3 7d 18 c1 01", NEXT },	 /* vinsertf128 */
		{ "x86_64", "62 f3 7d 48 3f 47 01 00", NEXT },	 /* vpcmpb */
		{ "x86_64", "8f e8 78 c2 c1 05", NEXT },	 /* vprotd */
		{ "x86_64", "66 0f 78 c0 01 02", NEXT },	 /* extrq */
		{ "x86_64", "0f 20 05", NEXT },			 /* mov %cr0, %rbp */
		{ "x86_64", "e8 fffffffb", PP_FLOW_CALL, false, 0x1000 },
		{ "x86_64", "0f 84 00000010", PP_FLOW_JUMP, true, 0x1016 },
		{ "x86_64", "e2 fe", PP_FLOW_JUMP, true, 0x1000 },
		{ "x86_64", "3e ff e0", PP_FLOW_INDIRECT_JUMP, false, 0 },
		{ "x86_64", "f3 c3", PP_FLOW_RETURN, false, 0 },
		{ "x86_64", "c8 0010 00", NEXT },			    /* enter */
		{ "x86_64", "66 0f 38 00 c1", NEXT },			    /* pshufb */
		{ "x86_64", "8f ea 78 10 c0 00000104", NEXT },		    /* bextr */
		{ "x86_64", "c7 f8 00000010", PP_FLOW_JUMP, true, 0x1016 }, /* xbegin */
		{ "x86_64", "0f 0b", PP_FLOW_RETURN, true, 0 },
		{ "x86_64", "d5 18 b8 1122334455667788", NEXT }, /* movabs to %r16 */
		{ "x86_64", "d5 c8 af c7", NEXT },		 /* imul, with no 0F */
		{ "x86_64", "d5 10 ff d0", PP_FLOW_CALL, false, 0 },
		{ "x86_64", "d5 00 a1 00002000 00000000", PP_FLOW_JUMP, false, 0x2000 },
		{ "x86_64", "62 f4 7c 18 81 c7 00001234", NEXT }, /* add with a new destination */
		{ "x86_64", "62 f4 7d 18 81 c7 1234", NEXT },
		{ "x86_64", "62 f4 7c 18 24 f7 03", NEXT }, /* shld */
		{ "x86_64", "62 f4 04 04 f6 c1 01", NEXT }, /* ctest */
		{ "x86_64", "62 f4 7c 18 f7 df", NEXT },    /* neg */
		{ "i386", "9a 11223344 0008", PP_FLOW_CALL, false, 0 },
		{ "i386", "ea 11223344 0008", PP_FLOW_INDIRECT_JUMP, false, 0 },
		{ "i386", "40", NEXT },		   /* inc */
		{ "i386", "c5 00", NEXT },	   /* lds */
		{ "i386", "67 8b 06 1234", NEXT }, /* a 16-bit address */
		{ "i386", "e9 ffff0000", PP_FLOW_JUMP, false, 0xffff1005 },
		{ "aarch64", "97ffffff", PP_FLOW_CALL, false, 0xffc },
		{ "aarch64", "3717ffe0", PP_FLOW_JUMP, true, 0xffc },  /* tbnz */
		{ "aarch64", "74213fe0", PP_FLOW_JUMP, true, 0xffc },  /* cbge */
		{ "aarch64", "f5220040", PP_FLOW_JUMP, true, 0x1008 }, /* cblt with a constant */
		{ "aarch64", "d65f0bff", PP_FLOW_RETURN, false, 0 },   /* retaa */
		{ "arm", "fb000000", PP_FLOW_CALL, false, 0x100a },    /* blx */
		{ "arm", "08bd8010", PP_FLOW_RETURN, true, 0 },	       /* popeq {r4, pc} */
		{ "arm", "908ff100", PP_FLOW_INDIRECT_JUMP, true, 0 },
		{ "ppc64le", "4d820020", PP_FLOW_RETURN, true, 0 },  /* beqlr */
		{ "ppc64", "4200fff8", PP_FLOW_JUMP, true, 0xff8 },  /* bdnz */
		{ "ppc64le", "4c000024", PP_FLOW_RETURN, false, 0 }, /* rfid */
		{ "ppc64le", "04100000 e5800008", NEXT },	     /* pld */
		{ "s390x", "c0e5ffffff00", PP_FLOW_CALL, false, 0xe00 },
		{ "s390x", "c00400000000", NEXT },			     /* jgnop */
		{ "s390x", "47f01000", PP_FLOW_INDIRECT_JUMP, false, 0 },    /* b 0(%r1) */
		{ "s390x", "4de01000", PP_FLOW_CALL, false, 0 },	     /* bas */
		{ "s390x", "a7e50008", PP_FLOW_CALL, false, 0x1010 },	     /* bras */
		{ "s390x", "cc16ffffffff", PP_FLOW_JUMP, true, 0xffe },	     /* brcth */
		{ "s390x", "eb2410000044", PP_FLOW_INDIRECT_JUMP, true, 0 }, /* bxhg */
		{ "s390x", "ec23e00080e4", PP_FLOW_RETURN, true, 0 },	     /* cgrbe to 0(%r14) */
		{ "s390x", "0dd0", NEXT },				     /* basr %r13, 0 */
		{ "s390x", "ec280004007e", PP_FLOW_JUMP, true, 0x1008 },
		{ "riscv64", "bffd", PP_FLOW_JUMP, false, 0xffe },
		{ "riscv64", "2505", NEXT }, /* c.addiw, which is c.jal in 32-bit code */
		{ "riscv64", "fe941ee3", PP_FLOW_JUMP, true, 0xffc },
		{ "riscv64", "8082", PP_FLOW_RETURN, false, 0 },
		{ "loongarch64", "53ffffff", PP_FLOW_JUMP, false, 0xffc },
		{ "loongarch64", "57fffdff", PP_FLOW_CALL, false, 0x8000ffc },
		{ "loongarch64", "40000090", PP_FLOW_JUMP, true,
		  0x1000 - UINT64_C(0x400000) },			   /* beqz */
		{ "loongarch64", "48000920", PP_FLOW_JUMP, true, 0x1008 }, /* bcnez */
		{ "loongarch64", "6ffff885", PP_FLOW_JUMP, true, 0xff8 },  /* bgeu */
		{ "loongarch64", "4c000020", PP_FLOW_RETURN, false, 0 },
		{ "loongarch64", "4c000280", PP_FLOW_INDIRECT_JUMP, false, 0 },
		{ "loongarch64", "4c000181", PP_FLOW_CALL, false, 0 },
	};

	(void)state;
	for (size_t i = 0; i < PP_COUNT(rows); i++) {
		const struct pp_arch *arch = arch_named(rows[i].arch);
		uint8_t buffer[32];
		struct pp_bytes code = assemble(arch, rows[i].code, buffer);
		struct pp_step step;

		if (!arch->step(code, 0x1000, &step) || step.length != code.size ||
		    step.flow != rows[i].flow || step.conditional != rows[i].conditional ||
		    step.target != rows[i].target)
			fail_msg("%s: %s", rows[i].arch, rows[i].code);
		while (code.size--)
			assert_false(arch->step(code, 0x1000, &step));
	}
}

static void offsets_are_checked(void **state)
{
	enum {
		BAD = PP_BAD_INSTRUCTION
	};
	static const struct {
		const char *arch, *code;
		uint64_t offset;
		int kprobe, uprobe;
	} rows[] = {
		{ "x86_64", "48 89 e5 c3", 1, PP_NOT_BOUNDARY, PP_NOT_BOUNDARY },
		{ "x86_64", "48 89 e5 c3", 3, PP_OK, PP_OK },
		{ "x86_64", "48 89 e5 c3", 4, PP_NOT_BOUNDARY, PP_NOT_BOUNDARY },
		{ "x86_64", "f0 ff 07", 0, PP_OK, BAD },
		{ "x86_64", "ff 50 08", 0, BAD, PP_OK },
		{ "x86_64", "f3 0f 1e fa", 0, PP_OK, PP_OK },
		{ "x86_64", "64 48 8b 04 25 00000028", 0, PP_OK, PP_OK },
		{ "x86_64", "c5 fd 74 0f", 0, PP_OK, BAD }, /* vpcmpeqb has je's opcode */
		{ "i386", "cd 80", 0, BAD, BAD },
		{ "x86_64", "f1", 0, BAD, BAD },    /* int1 */
		{ "x86_64", "d6 c3", 0, BAD, BAD }, /* udb */
		{ "x86_64", "d6 c3", 1, PP_OK, PP_OK },
		{ "x86_64", "0f 0b", 0, BAD, PP_OK },	       /* ud2 */
		{ "x86_64", "67 0f b9 40 02", 0, BAD, PP_OK }, /* ud1, as clang's checks have it */
		{ "x86_64", "48 cf", 0, BAD, BAD },	       /* iretq */
		{ "x86_64", "ff 28", 0, BAD, PP_OK },	       /* ljmp */
		{ "x86_64", "0f 01 c1", 0, BAD, PP_OK },       /* vmcall */
		{ "x86_64", "8e d0", 0, BAD, BAD },	       /* mov to %ss */
		{ "x86_64", "f4", 0, PP_OK, BAD },	       /* hlt */
		{ "x86_64", "3e ff e0", 0, PP_OK, BAD },       /* notrack jmp */
		{ "x86_64", "c5 fd ef c0", 0, PP_OK, BAD },    /* vpxor has out's opcode */
		{ "x86_64", "06", 0, BAD, BAD },	       /* push %es is gone */
		{ "i386", "1f", 0, PP_OK, BAD },	       /* pop %ds */
		{ "aarch64", "54000040", 0, PP_OK, PP_OK },    /* b.eq */
		{ "aarch64", "54000050", 0, BAD, BAD },	       /* bc.eq */
		{ "aarch64", "74210040", 0, BAD, BAD },	       /* cbge */
		{ "x86_64", "d5 08 53 c3", 0, BAD, BAD },      /* pushp */
		{ "x86_64", "d5 08 53 c3", 3, PP_OK, PP_OK },
		{ "x86_64", "0f 0b 78 65 6e 0f a2 c3", 5, BAD, PP_OK }, /* Xen's cpuid */
		{ "x86_64", "0f 0b 78 65 6e 0f a2 c3", 7, PP_OK, PP_OK },
		{ "arm", "e8bdc010", 0, PP_OK, BAD },		      /* pop {r4, lr, pc} */
		{ "arm", "e1901f9f e2811001 e1802f91", 4, BAD, BAD }, /* in ldrex, strex */
		{ "ppc64le", "7c7f1b78", 0, PP_OK, BAD },	      /* mr r31, r3 */
		{ "ppc64le", "7fe3fb78", 0, PP_OK, PP_OK },	      /* mr r3, r31 */
		{ "ppc64le", "7c7f206a", 0, PP_OK, BAD },	      /* ldux r3, r31, r4 */
		{ "ppc64le", "7c7f216a", 0, PP_OK, BAD },	      /* stdux r3, r31, r4 */
		{ "ppc64le", "8c7f0001", 0, PP_OK, BAD },	      /* lbzu r3, 1(r31) */
		{ "ppc64le", "9c7f0001", 0, PP_OK, BAD },	      /* stbu r3, 1(r31) */
		{ "ppc64le", "13e32173", 0, PP_OK, BAD },	      /* maddld r31, r3, r4, r5 */
		{ "riscv64", "00000073", 0, BAD, BAD },		      /* ecall */
		{ "riscv64", "100527af 0785 18f5272f", 4, BAD, BAD }, /* in lr.w, sc.w */
		{ "aarch64", "d503233f", 0, PP_OK, PP_OK },	      /* paciasp */
		{ "aarch64", "d50323bf", 0, BAD, BAD },		      /* autiasp */
		{ "aarch64", "d53bd040", 0, PP_OK, PP_OK },	      /* mrs tpidr_el0 */
		{ "aarch64", "58000040", 0, PP_OK, BAD },	      /* ldr literal */
		{ "aarch64", "885f7c01 11000421 88027c01 d65f03c0", 4, BAD, BAD },
		{ "aarch64", "885f7c01 11000421 88027c01 d65f03c0", 12, PP_OK, PP_OK },
		{ "aarch64", "88dffc01 11000421", 4, BAD, PP_OK }, /* after ldar */
		{ "arm", "e92d4010", 0, PP_OK, PP_OK },
		{ "arm", "ed2d8b02", 0, BAD, BAD },   /* vpush */
		{ "arm", "e52d0100", 0, BAD, PP_OK }, /* str r0, [sp, #-256]! */
		{ "ppc64le", "44000002", 0, BAD, BAD },
		{ "ppc64le", "04100000 e5800008", 4, PP_NOT_BOUNDARY, PP_NOT_BOUNDARY },
		{ "ppc64", "7d201828 39290001 7d20192d", 4, BAD, BAD },
		{ "s390x", "c61000000010", 0, BAD, BAD },     /* exrl */
		{ "s390x", "c61d00000010", 0, PP_OK, PP_OK }, /* crl */
		{ "riscv64", "0ff0000f", 0, BAD, BAD },
		{ "riscv64", "0001 0001 0001 0001 8082", 2, BAD, PP_OK },
		{ "loongarch64", "386a14c4", 0, BAD, BAD },	       /* amadd_db.w */
		{ "loongarch64", "03400000 386a14c4", 0, PP_OK, BAD }, /* before it */
		{ "loongarch64", "385914c4", 0, PP_OK, PP_OK },	       /* amcas.w */
		{ "loongarch64", "385788a4", 0, BAD, BAD },	       /* llacq.d */
		{ "loongarch64", "2000008c 0280058c 03400000 2100008c", 4, BAD, BAD },
		{ "loongarch64", "48000920", 0, BAD, BAD },	       /* bcnez */
		{ "loongarch64", "03400000 48000920", 0, PP_OK, BAD }, /* before it */
		{ "loongarch64", "1e000021", 0, PP_OK, PP_OK },	       /* pcaddu18i $ra, 1 */
		{ "loongarch64", "1fffffe1", 0, BAD, BAD },	       /* pcaddu18i $ra, -1 */
		{ "loongarch64", "002a000c", 0, BAD, BAD },	       /* a uprobe's break */
	};

	(void)state;
	for (size_t i = 0; i < PP_COUNT(rows); i++) {
		for (enum pp_probe_kind kind = PP_KPROBE; kind <= PP_UPROBE; kind++) {
			const struct pp_arch *arch = arch_named(rows[i].arch);
			struct pp_error err = { .reason = PP_OK };
			uint8_t buffer[32];

			pp_arch_check_offset(arch, kind, assemble(arch, rows[i].code, buffer),
					     rows[i].offset, &err);
			if ((int)err.reason !=
			    (kind == PP_KPROBE ? rows[i].kprobe : rows[i].uprobe))
				fail_msg("%s: %s, kind %d: %s", rows[i].arch, rows[i].code, kind,
					 err.message);
		}
	}
}

static void arm_instructions_tell_their_condition_and_what_they_set(void **state)
{
#define R(number) (1 << (number))
	static const struct {
		const char *code;
		bool is_predicated;
		uint64_t sets;
	} rows[] = {
		{ "b3a03001", true, R(3) },	    /* movlt r3, #1 */
		{ "00810312", true, R(0) },	    /* addeq r0, r1, r2, lsl r3 */
		{ "e0040291", false, R(4) },	    /* mul r4, r1, r2 */
		{ "e0854291", false, R(4) | R(5) }, /* umull r4, r5, r1, r2 */
		{ "15912004", true, R(2) },	    /* ldrne r2, [r1, #4] */
		{ "e4912004", false, R(1) | R(2) }, /* ldr r2, [r1], #4 */
		{ "e1f120f2", false, R(1) | R(2) }, /* ldrsh r2, [r1, #2]! */
		{ "e1c120d0", false, R(2) | R(3) }, /* ldrd r2, r3, [r1] */
		{ "13500003", true, R(15) },	    /* cmpne r0, #3 */
		{ "e3007009", false, R(7) },	    /* movw r7, #9 */
		{ "e6ef6070", false, R(6) },	    /* uxtb r6, r0 */
		{ "15812000", true, 0 },	    /* strne */
		{ "e1c120f0", false, 0 },	    /* strd */
		{ "e1910f9f", false, 0 },	    /* ldrex */
		{ "012fff1e", true, 0 },	    /* bxeq */
		{ "f5d0f000", false, 0 },	    /* pld */
		{ "08bd0030", true, 0 },	    /* popeq {r4, r5} */
	};
	const struct pp_arch *arch = arch_named("arm");

	(void)state;
	for (size_t i = 0; i < PP_COUNT(rows); i++) {
		uint8_t buffer[4];
		struct pp_bytes code = assemble(arch, rows[i].code, buffer);

		/* Each of them also sets the program counter. */
		if (arch->is_predicated(code) != rows[i].is_predicated ||
		    arch->only_sets(code) != (rows[i].sets ? rows[i].sets | R(15) : 0))
			fail_msg("%s", rows[i].code);
	}
}

static void stores_give_their_place_and_size(void **state)
{
	static const struct {
		const char *arch, *code;
		struct pp_store store; /* zero if it is none */
	} rows[] = {
		{ "s390x", "e320f0a80024", { 15, 168, 8 } },		    /* stg */
		{ "s390x", "5020f0a4", { 15, 164, 4 } },		    /* st */
		{ "s390x", "e320bff8ff50", { 11, -8, 4 } },		    /* sty */
		{ "s390x", "4220f007", { 15, 7, 1 } },			    /* stc */
		{ "s390x", "e54cf0a00005", { 15, 160, 4 } },		    /* mvhi */
		{ "s390x", "d201f0a01000", { 15, 160, 2 } },		    /* mvc */
		{ "s390x", "d20ff0a01000", { 0 } },			    /* mvc of 16 bytes */
		{ "s390x", "c41ffffffffe", { PP_PROGRAM_COUNTER, -4, 4 } }, /* strl */
		{ "s390x", "c41d00000010", { 0 } },			    /* lrl */
		{ "s390x", "5021f000", { 0 } },				    /* st with an index */
		{ "s390x", "e320f0a80004", { 0 } },			    /* lg */
		{ "ppc64", "f861fff8", { 1, -8, 8 } },			    /* std */
		{ "ppc64", "907f0070", { 31, 112, 4 } },		    /* stw */
		{ "ppc64", "f821ffe1", { 0 } },				    /* stdu */
		{ "ppc64", "e8610008", { 0 } },				    /* ld */
		{ "x86_64", "48 89 43 70", { 3, 112, 8 } },   /* mov %rax, 0x70(%rbx) */
		{ "x86_64", "41 c6 04 24 01", { 12, 0, 1 } }, /* movb $1, (%r12) */
		{ "x86_64", "66 83 47 fe 04", { 5, -2, 2 } }, /* addw $4, -2(%rdi) */
		{ "x86_64", "0f 11 48 10", { 0, 16, 16 } },   /* movups */
		{ "x86_64", "f3 0f 11 48 10", { 0, 16, 4 } }, /* movss */
		{ "x86_64", "83 7f 08 00", { 0 } },	      /* cmpl */
		{ "x86_64", "89 04 8b", { 0 } },	      /* mov with an index */
		{ "x86_64", "89 05 10 00 00 00", { PP_PROGRAM_COUNTER, 22, 4 } }, /* mov at %rip */
		{ "i386", "ff 46 08", { 6, 8, 4 } },				  /* incl 8(%esi) */
		{ "i386", "a3 10 c0 04 08", { PP_ABSOLUTE, 0x804c010, 4 } }, /* mov %eax, ADDRESS */
		{ "i386", "fe 05 10 c0 04 08", { PP_ABSOLUTE, 0x804c010, 1 } }, /* incb ADDRESS */
	};

	(void)state;
	for (size_t i = 0; i < PP_COUNT(rows); i++) {
		const struct pp_arch *arch = arch_named(rows[i].arch);
		struct pp_store store;
		uint8_t buffer[8];

		if (!arch->store(assemble(arch, rows[i].code, buffer), &store))
			store = (struct pp_store){ 0 };
		if (store.base != rows[i].store.base || store.offset != rows[i].store.offset ||
		    store.size != rows[i].store.size)
			fail_msg("%s: %s", rows[i].arch, rows[i].code);
	}
}

/* The other back ends describe a store with the rest of its data flow. */
static void dataflow_gives_the_size_of_a_store(void **state)
{
	static const struct {
		const char *arch, *code;
		struct pp_store store; /* zero unless it writes at just a constant offset */
	} rows[] = {
		{ "aarch64", "f9000be1", { 31, 16, 8 } },      /* str x1, [sp, #16] */
		{ "aarch64", "b9000e61", { 19, 12, 4 } },      /* str w1, [x19, #12] */
		{ "aarch64", "79000c41", { 2, 6, 2 } },	       /* strh */
		{ "aarch64", "39001c41", { 2, 7, 1 } },	       /* strb */
		{ "aarch64", "b81fc3a1", { 29, -4, 4 } },      /* stur */
		{ "aarch64", "a9020be1", { 31, 32, 16 } },     /* stp x1, x2, [sp, #32] */
		{ "aarch64", "29010861", { 3, 8, 8 } },	       /* stp w1, w2, [x3, #8] */
		{ "aarch64", "3d800800", { 0, 32, 16 } },      /* str q0, [x0, #32] */
		{ "aarch64", "b8236841", { 0 } },	       /* str w1, [x2, x3] */
		{ "aarch64", "f9400be1", { 0 } },	       /* ldr */
		{ "arm", "e58d1010", { 13, 16, 4 } },	       /* str r1, [sp, #16] */
		{ "arm", "e5441003", { 4, -3, 1 } },	       /* strb */
		{ "arm", "e1c411b2", { 4, 18, 2 } },	       /* strh */
		{ "arm", "e1cd20f8", { 13, 8, 8 } },	       /* strd */
		{ "arm", "e7821003", { 0 } },		       /* str r1, [r2, r3] */
		{ "arm", "e59d1010", { 0 } },		       /* ldr */
		{ "riscv64", "00a13823", { 2, 16, 8 } },       /* sd a0, 16(sp) */
		{ "riscv64", "fea42623", { 8, -20, 4 } },      /* sw */
		{ "riscv64", "00a59323", { 11, 6, 2 } },       /* sh */
		{ "riscv64", "00a583a3", { 11, 7, 1 } },       /* sb */
		{ "riscv64", "e82a", { 2, 16, 8 } },	       /* c.sdsp */
		{ "riscv64", "c5c8", { 11, 12, 4 } },	       /* c.sw */
		{ "riscv64", "01013503", { 0 } },	       /* ld */
		{ "loongarch64", "29c04064", { 3, 16, 8 } },   /* st.d $a0, $sp, 16 */
		{ "loongarch64", "29bfb2c4", { 22, -20, 4 } }, /* st.w $a0, $fp, -20 */
		{ "loongarch64", "29001ca4", { 5, 7, 1 } },    /* st.b $a0, $a1, 7 */
		{ "loongarch64", "28c04064", { 0 } },	       /* ld.d */
	};

	(void)state;
	for (size_t i = 0; i < PP_COUNT(rows); i++) {
		const struct pp_arch *arch = arch_named(rows[i].arch);
		const struct pp_store *store = &rows[i].store;
		struct pp_dataflow data = pp_no_dataflow;
		uint8_t buffer[4];

		arch->linkage->decode(assemble(arch, rows[i].code, buffer), &data);
		if (data.stored != store->size ||
		    (store->size && (data.base != store->base || data.offset != store->offset)))
			fail_msg("%s: %s", rows[i].arch, rows[i].code);
	}
}

static void dataflow_gives_both_words_of_a_pair(void **state)
{
	static const struct {
		const char *code;
		bool moves_pair;
		int first, second;
		int64_t offset;
	} rows[] = {
		{ "a9020be1", true, 1, 2, 32 },	     /* stp x1, x2, [sp, #32] */
		{ "a97f0fe4", true, 4, 3, -16 },     /* ldp x4, x3, [sp, #-16] */
		{ "29010861", .moves_pair = false }, /* stp w1, w2, [x3, #8] */
		{ "a8c17bfd", .moves_pair = false }, /* ldp x29, x30, [sp], #16 */
		{ "ad4107e0", .moves_pair = false }, /* ldp q0, q1, [sp, #32] */
	};
	const struct pp_arch *arch = arch_named("aarch64");

	(void)state;
	for (size_t i = 0; i < PP_COUNT(rows); i++) {
		struct pp_dataflow data = pp_no_dataflow;
		uint8_t buffer[4];

		arch->linkage->decode(assemble(arch, rows[i].code, buffer), &data);
		if (data.moves_pair != rows[i].moves_pair ||
		    (data.moves_pair &&
		     (data.pair[0] != rows[i].first || data.pair[1] != rows[i].second ||
		      data.base != 31 || data.offset != rows[i].offset)))
			fail_msg("%s", rows[i].code);
	}
}

static bool is_taken(const struct pp_branch_test *test, const uint64_t registers[2])
{
	unsigned index = 0, unused = 64 - test->width;

	for (unsigned i = 0; i < test->bit_count; i++)
		index |= (registers[0] >> test->bits[i] & 1) << i;
	if (test->bit_count)
		return test->taken >> index & 1;

	uint64_t flip = (uint64_t)test->is_signed << 63, left = (registers[0] << unused) ^ flip;
	uint64_t right = ((test->other ? registers[1] : (uint64_t)test->constant) << unused) ^ flip;

	return test->taken & (left == right  ? PP_IS_EQUAL
			      : left < right ? PP_IS_LESS
					     : PP_IS_GREATER);
}

static void branches_tell_when_they_are_taken(void **state)
{
	static const struct {
		const char *arch, *code, *reg;
		uint64_t taken[2], not_taken[2];
	} rows[] = {
		{ "x86_64", "7c fe", "flags", { 0x80, 0 }, { 0x880, 0 } },	       /* jl */
		{ "x86_64", "0f 8f fa 0f 00 00", "flags", { 0x880, 0 }, { 0x40, 0 } }, /* jg */
		{ "x86_64", "76 fe", "flags", { 0x1, 0 }, { 0x880, 0 } },	       /* jbe */
		{ "x86_64", "79 fe", "flags", { 0x41, 0 }, { 0x80, 0 } },	       /* jns */
		{ "x86_64", "7a fe", "flags", { 0x4, 0 }, { 0x1, 0 } },		       /* jp */
		{ "aarch64",
		  "54000008",
		  "pstate",
		  { 0x20000000, 0 },
		  { 0x60000000, 0 } }, /* b.hi */
		{ "aarch64",
		  "5400000d",
		  "pstate",
		  { 0x10000000, 0 },
		  { 0x90000000, 0 } }, /* b.le */
		{ "aarch64",
		  "5400000a",
		  "pstate",
		  { 0x40000000, 0 },
		  { 0x80000000, 0 } },					       /* b.ge */
		{ "aarch64", "34000003", "x3", { 0x100000000, 0 }, { 1, 0 } }, /* cbz w3 */
		{ "aarch64", "b5000003", "x3", { 0x100000000, 0 }, { 0, 0 } }, /* cbnz x3 */
		{ "aarch64", "b7080005", "x5", { 0x200000000, 0 }, { 2, 0 } }, /* tbnz x5, 33 */
		{ "ppc64le", "41800000", "ccr", { 0x80000000, 0 }, { 0x40000000, 0 } }, /* blt 0 */
		{ "ppc64le", "409e0000", "ccr", { 0x4, 0 }, { 0x2, 0 } },		/* bne 7 */
		{ "s390x",
		  "a7240000",
		  "pswm",
		  { 0x200000000000, 0 },
		  { 0x100000000000, 0 } },					      /* jh */
		{ "s390x", "c07400000000", "pswm", { 0x300000000000, 0 }, { 0, 0 } }, /* jgne */
		{ "s390x",
		  "ec240000ff7e",
		  "r2",
		  { 0xfffffffe, 0 },
		  { 0xffffffff, 0 } }, /* cijl %r2,-1 */
		{ "s390x",
		  "ec220000c87d",
		  "r2",
		  { UINT64_MAX, 0 },
		  { 200, 0 } },							/* clgijh %r2,200 */
		{ "s390x", "ec230000c076", "r2", { UINT64_MAX, 0 }, { 1, 0 } }, /* crjle %r2,%r3 */
		{ "s390x",
		  "ec2300004065",
		  "r2",
		  { 1, UINT64_MAX },
		  { UINT64_MAX, 1 } },					      /* clgrjl %r2,%r3 */
		{ "riscv64", "00b54063", "a0", { UINT64_MAX, 0 }, { 0, 0 } }, /* blt a0,a1 */
		{ "riscv64", "00b57063", "a0", { UINT64_MAX, 1 }, { 0, 1 } }, /* bgeu a0,a1 */
		{ "riscv64", "00a04063", "a0", { 1, 0 }, { UINT64_MAX, 0 } }, /* bgtz a0 */
		{ "riscv64", "e201", "a2", { 1, 0 }, { 0, 0 } },	      /* c.bnez a2 */
		{ "loongarch64", "60000085", "r4", { UINT64_MAX, 0 }, { 0, 0 } }, /* blt */
		{ "loongarch64", "6c000085", "r4", { UINT64_MAX, 1 }, { 0, 1 } }, /* bgeu */
		{ "loongarch64", "60000004", "r4", { 1, 0 }, { UINT64_MAX, 0 } }, /* bgtz */
		{ "loongarch64", "440000c0", "r6", { UINT64_MAX, 0 }, { 0, 0 } }, /* bnez */
	};

	(void)state;
	for (size_t i = 0; i < PP_COUNT(rows); i++) {
		const struct pp_arch *arch = arch_named(rows[i].arch);
		struct pp_branch_test test;
		uint8_t buffer[8];

		if (!arch->branch_test(arch, assemble(arch, rows[i].code, buffer), &test) ||
		    test.reg != pp_reg_by_name(arch, rows[i].reg) ||
		    !is_taken(&test, rows[i].taken) || is_taken(&test, rows[i].not_taken))
			fail_msg("%s: %s", rows[i].arch, rows[i].code);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(registry_finds_every_abi),
		cmocka_unit_test(tables_have_no_duplicates),
		cmocka_unit_test(registers_follow_the_psabi_and_pt_regs),
		cmocka_unit_test(symbols_are_decoded),
		cmocka_unit_test(entries_are_where_every_call_passes),
		cmocka_unit_test(steps_give_length_and_flow),
		cmocka_unit_test(offsets_are_checked),
		cmocka_unit_test(arm_instructions_tell_their_condition_and_what_they_set),
		cmocka_unit_test(stores_give_their_place_and_size),
		cmocka_unit_test(dataflow_gives_the_size_of_a_store),
		cmocka_unit_test(dataflow_gives_both_words_of_a_pair),
		cmocka_unit_test(branches_tell_when_they_are_taken),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
