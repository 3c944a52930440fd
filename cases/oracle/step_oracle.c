/*
 * Usage: objdump -dz --no-show-raw-insn FILE | step_oracle FILE
 *
 * Compares what pp_arch.step makes of each instruction's bytes with what the line parser makes of
 * objdump's text. The two share no code. Prints each difference, and then the counts.
 */
#include <stdio.h>

#include "image/image.h"
#include "insn/parse.h"
#include "insn/pattern.h"

struct totals {
	unsigned long instructions, branches, differences;
};

/* What objdump could not decode, or split otherwise than the processor does. */
static bool is_comparable(const struct pp_insn *insn)
{
	const char *const *lone_prefixes =
		PP_LIST("rex*", "data16", "addr*", "cs", "ds", "es", "fs", "gs", "ss", "lock",
			"rep*", "bnd", "notrack");

	return insn->mnemonic[0] != '.' && !strstr(insn->text, "(bad)") &&
	       !strstr(insn->text, ".byte") && !strstr(insn->text, "UNDEFINED") &&
	       !strstr(insn->text, "<unknown>") &&
	       (*insn->operands || !pp_patterns_match(lone_prefixes, insn->mnemonic, NULL));
}

/* objdump joins fwait to the x87 instruction after it. */
static uint64_t joined_bytes(const struct pp_arch *arch, struct pp_bytes code, uint64_t length)
{
	return arch->syntax->branches_count_from_end && length > 1 && code.size &&
	       code.data[0] == 0x9b;
}

static bool agrees(const struct pp_insn *insn, const struct pp_step *step, uint64_t length)
{
	bool is_trap =
		step->flow == PP_FLOW_RETURN && step->conditional && insn->flow == PP_FLOW_NEXT;

	if (step->length != length)
		return false;
	return is_trap || (step->flow == insn->flow && step->conditional == insn->conditional &&
			   step->target == insn->target);
}

static void compare(struct pp_image *image, const struct pp_insn *insn, uint64_t length,
		    struct totals *totals)
{
	const struct pp_arch *arch = pp_image_arch(image);
	uint64_t skipped = joined_bytes(arch, pp_image_bytes(image, insn->address, 1), length);
	uint64_t address = insn->address + skipped;
	struct pp_step step = { 0 };
	struct pp_symbol symbol;
	struct pp_error err;

	totals->instructions++;
	totals->branches += insn->flow != PP_FLOW_NEXT;
	if (arch->step(pp_image_bytes(image, address, 16), address, &step) &&
	    agrees(insn, &step, length - skipped))
		return;
	/* objdump dumps the data objects of a code section in a form of their own. */
	if (pp_image_symbol_at(image, address, &symbol, &err) == 0 && symbol.type == PP_SYMBOL_DATA)
		return;
	totals->differences++;
	printf("%" PRIx64 ": length %u/%" PRIu64 " flow %d/%d conditional %d/%d target %" PRIx64
	       ": %s",
	       insn->address, step.length, length, step.flow, insn->flow, step.conditional,
	       insn->conditional, step.target, insn->text);
}

int main(int argc, char **argv)
{
	struct totals totals = { 0 };
	struct pp_insn previous = { 0 }, insn;
	struct pp_image *image;
	struct pp_error err;
	bool pending = false;
	char lines[2][4096];

	if (argc != 2 ||
	    pp_image_open(argv[1], strstr(argv[1], "vmlinux") ? PP_IMAGE_KERNEL : PP_IMAGE_USER,
			  NULL, &image, &err)) {
		fprintf(stderr, "step_oracle: %s\n", argc == 2 ? err.message : "give one file");
		return 2;
	}
	for (unsigned turn = 0; fgets(lines[turn], sizeof(lines[turn]), stdin); turn ^= 1) {
		bool parsed = pp_insn_parse(pp_image_arch(image)->syntax, lines[turn], &insn);

		if (parsed && pending)
			compare(image, &previous, insn.address - previous.address, &totals);
		pending = parsed && is_comparable(&insn);
		if (pending)
			previous = insn;
	}
	printf("%lu instructions, %lu branches, %lu differences\n", totals.instructions,
	       totals.branches, totals.differences);
	pp_image_close(image);
	return totals.differences || !totals.branches;
}
