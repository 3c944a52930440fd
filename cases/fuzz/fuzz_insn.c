/* Bytes as a line of objdump's and as machine code, on every ABI. */
#include "fuzz.h"

#include "insn/parse.h"

static void decode(const struct pp_arch *arch, struct pp_bytes code)
{
	struct pp_far_query query = { .code = code, .address = 0x1000, .got = 0x8000 };
	struct pp_far_branch far;
	struct pp_error err;
	struct pp_step step;
	uint64_t offset;

	if (arch->step(code, 0x1000, &step))
		assert(step.length && step.length <= code.size);
	if (arch->syntax->read_far_branch(&query, &far))
		assert(far.length <= code.size);
	for (enum pp_probe_kind kind = PP_KPROBE; kind <= PP_UPROBE; kind++) {
		struct pp_entry_query entry = { .kind = kind,
						.has_elf_symbol = true,
						.code = code };

		pp_arch_check_offset(arch, kind, code, 0, &err);
		pp_arch_check_offset(arch, kind, code, code.size / 2, &err);
		if (arch->entry_offset)
			arch->entry_offset(&entry, &offset, &err);
	}
}

static void parse(const struct pp_syntax *syntax, const char *line, struct pp_bytes code)
{
	struct pp_insn insn;
	struct pp_data_query query = { insn.mnemonic, insn.operands, code, 0x1000, code.size % 2 };
	uint64_t start, size;

	if (!pp_insn_parse(syntax, line, &insn))
		return;
	assert(insn.bare_length <= strlen(insn.text));
	if (syntax->find_data)
		syntax->find_data(&query, &start, &size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	PP_AUTO_FREE char *line = text_of(data, size);
	struct pp_bytes code = { data, size };

	for (size_t i = 0; pp_arch_at(i); i++) {
		decode(pp_arch_at(i), code);
		parse(pp_arch_at(i)->syntax, line, code);
	}
	return 0;
}
