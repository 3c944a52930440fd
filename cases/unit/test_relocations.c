/* Relocations that no assembler at hand emits, applied to a module that is written here. */
#include <endian.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

#include "image/image.h"

enum {
	NAMES = 1,
	MODINFO,
	DATA,
	SYMBOLS,
	RELOCATIONS,
	SECTION_COUNT,
	/* From the RISC-V ELF psABI. */
	SET_ULEB128 = 60,
	SUB_ULEB128 = 61,
};

#define NAME_TABLE "\0.modinfo\0.data"

struct module {
	Elf64_Ehdr header;
	Elf64_Shdr sections[SECTION_COUNT];
	Elf64_Sym symbols[2];
	Elf64_Rela relocations[2];
	char names[sizeof(NAME_TABLE)], modinfo[sizeof("name=demo")];
	uint8_t data[4];
};

#define SECTION(type, member, ...)                                               \
	{                                                                        \
		.sh_type = (type), .sh_offset = offsetof(struct module, member), \
		.sh_size = sizeof(((struct module *)0)->member), __VA_ARGS__     \
	}

/* Relocates the bytes by a pair of types whose targets are `distance` apart. */
static void assert_relocated(uint32_t first, uint32_t second, int64_t distance, const char *before,
			     const char *after)
{
	struct module module = {
		.header = { .e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
					 ELFDATA2LSB, EV_CURRENT },
			    .e_type = ET_REL,
			    .e_machine = EM_RISCV,
			    .e_shoff = offsetof(struct module, sections),
			    .e_shentsize = sizeof(Elf64_Shdr),
			    .e_shnum = SECTION_COUNT,
			    .e_shstrndx = NAMES },
		.sections = { [NAMES] = SECTION(SHT_STRTAB, names, ),
			      [MODINFO] = SECTION(SHT_PROGBITS, modinfo, .sh_name = 1),
			      [DATA] = SECTION(SHT_PROGBITS, data, .sh_flags = SHF_ALLOC,
					       .sh_name = sizeof("\0.modinfo")),
			      [SYMBOLS] = SECTION(SHT_SYMTAB, symbols, .sh_link = NAMES),
			      [RELOCATIONS] = SECTION(SHT_RELA, relocations, .sh_link = SYMBOLS,
						      .sh_info = DATA) },
		.symbols = { [1] = { .st_shndx = DATA } },
		.relocations = { { 0, ELF64_R_INFO(1, first), 7 + distance },
				 { 0, ELF64_R_INFO(1, second), 7 } },
		.names = NAME_TABLE,
		.modinfo = "name=demo",
	};
	int fd = memfd_create("module", 0);
	struct pp_section section;
	struct pp_image *image;
	struct pp_error err;
	char path[64];

	memcpy(module.data, before, sizeof(module.data));
	assert_int_equal(write(fd, &module, sizeof(module)), sizeof(module));
	snprintf(path, sizeof(path), "/dev/fd/%d", fd);
	assert_int_equal(pp_image_open(path, PP_IMAGE_MODULE, NULL, &image, &err), 0);
	close(fd);
	/* The second look must not relocate again. */
	for (int look = 0; look < 2; look++) {
		assert_true(pp_image_section_named(image, ".data", &section));
		assert_memory_equal(section.bytes.data, after, sizeof(module.data));
	}
	pp_image_close(image);
}

static void test_riscv_differences(void **state)
{
	(void)state;
	/* The module is written in the host's byte order. */
	if (BYTE_ORDER != LITTLE_ENDIAN)
		skip();
	assert_relocated(R_RISCV_SET6, R_RISCV_SUB6, 0x3a, "\x45zzz", "\x7azzz");
	assert_relocated(R_RISCV_ADD8, R_RISCV_SUB8, 0xf0, "\x01zzz", "\xf1zzz");
	assert_relocated(R_RISCV_SET16, R_RISCV_SUB16, 0x1234, "zzzz", "\x34\x12zz");
	assert_relocated(SET_ULEB128, SUB_ULEB128, 300, "\x80\x80\x00z", "\xac\x82\x00z");
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(test_riscv_differences) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
