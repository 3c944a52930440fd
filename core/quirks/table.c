#include "quirks/table.h"

#include "base/sized.h"

enum abis {
	ALL_ABIS,
	BIG_ENDIAN_ABIS,
	LITTLE_ENDIAN_ABIS,
	NARROW_ABIS,
	OWN_ARGUMENT_POINTER,
	SPLIT_RECORDS,
	REGISTER_SYNONYMS,
	DECODED_OPERANDS,
};

static const char *const abi_words[] = {
	[ALL_ABIS] = "all",
	[BIG_ENDIAN_ABIS] = "big-endian",
	[LITTLE_ENDIAN_ABIS] = "little-endian",
	[NARROW_ABIS] = "32-bit",
	[OWN_ARGUMENT_POINTER] = "argument pointer below the CFA",
	[SPLIT_RECORDS] = "structs passed as words",
	[REGISTER_SYNONYMS] = "two numbers for a register",
	[DECODED_OPERANDS] = "operands are decoded",
};

struct releases {
	unsigned first, last;
};

/* The case that needs it is under cases/quirks, by the same name. */
struct row {
	const char *name, *fault;
	enum pp_compiler compiler;
	/* A fault that the DWARF shows by itself is looked for under other producers' names too. */
	enum {
		THAT_COMPILER,
		ALL_BUT_GCC,
		ANY_COMPILER
	} reach;
	enum abis abis;
	enum pp_quirk_effect effect;
	bool refuses_unchecked;
	struct releases checked, needed;
};

static const struct row table[PP_QUIRK_COUNT] = {
	[PP_GCC_OWN_LINE_TABLE] = {
		.name = "gcc-own-line-table",
		.fault = "A line table that GCC writes itself sets each column one row late, and counts views across addresses",
		.compiler = PP_COMPILER_GCC,
		.reach = ANY_COMPILER,
		.effect = PP_QUIRK_PLACES,
		.checked = { 12, 16 },
		.needed = { 12, 16 },
	},
	[PP_GCC_HOISTED_STATEMENT] = {
		.name = "gcc-hoisted-statement",
		.fault = "The scheduler lifts a statement's is_stmt row above the branch of an earlier if or loop",
		.compiler = PP_COMPILER_GCC,
		.effect = PP_QUIRK_PLACES,
		.checked = { 12, 16 },
		.needed = { 12, 16 },
	},
	[PP_GCC_LATE_STATEMENT] = {
		.name = "gcc-late-statement",
		.fault = "The scheduler issues calls ahead of the is_stmt rows of their statements",
		.compiler = PP_COMPILER_GCC,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 12, 16 },
		.needed = { 12, 16 },
	},
	[PP_GCC_DUPLICATED_INSTANCE] = {
		.name = "gcc-duplicated-instance",
		.fault = "An inlined instance that was duplicated keeps only one DW_AT_entry_pc",
		.compiler = PP_COMPILER_GCC,
		.effect = PP_QUIRK_PLACES,
		.checked = { 12, 16 },
		.needed = { 12, 16 },
	},
	[PP_GCC_UNMARKED_INSTANCE] = {
		.name = "gcc-unmarked-instance",
		.fault = "An inlined instance has no recorded entry, and its lowest address may be on any path",
		.compiler = PP_COMPILER_GCC,
		.effect = PP_QUIRK_PLACES,
		.checked = { 12, 16 },
		.needed = { 12, 14 },
	},
	[PP_GCC_LATE_BINDING] = {
		.name = "gcc-late-binding",
		.fault = "A parameter's location starts one view after the entry",
		.compiler = PP_COMPILER_GCC,
		.effect = PP_QUIRK_CORRECTS,
		.checked = { 12, 16 },
		.needed = { 12, 16 },
	},
	[PP_GCC_COLLAPSED_CONSTANT] = {
		.name = "gcc-collapsed-constant",
		.fault = "A loop whose passes share one address keeps only its counter's last value",
		.compiler = PP_COMPILER_GCC,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 12, 16 },
		.needed = { 12, 14 },
	},
	[PP_GCC_INDIRECT_PARAMETER] = {
		.name = "gcc-indirect-parameter",
		.fault = "A struct passed by address is placed by the argument register for the whole function",
		.compiler = PP_COMPILER_GCC,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 12, 16 },
		.needed = { 12, 16 },
	},
	[PP_GCC_ARGUMENT_POINTER] = {
		.name = "gcc-argument-pointer",
		.fault = "A location list's frame offset is too low by twice the distance from the argument pointer to the CFA",
		.compiler = PP_COMPILER_GCC,
		.abis = OWN_ARGUMENT_POINTER,
		.effect = PP_QUIRK_CORRECTS,
		.refuses_unchecked = true,
		.checked = { 12, 16 },
		.needed = { 12, 16 },
	},
	[PP_GCC_BIT_PIECE_OFFSET] = {
		.name = "gcc-bit-piece-offset",
		.fault = "DW_OP_bit_piece counts from the top of a stack slot whose low bits hold the field",
		.compiler = PP_COMPILER_GCC,
		.abis = LITTLE_ENDIAN_ABIS,
		.effect = PP_QUIRK_CORRECTS,
		.refuses_unchecked = true,
		.checked = { 12, 16 },
		.needed = { 12, 16 },
	},
	[PP_GCC_NEGATIVE_SHIFT] = {
		.name = "gcc-negative-shift",
		.fault = "A signed bitfield is computed with a shift by a negative count",
		.compiler = PP_COMPILER_GCC,
		.reach = ANY_COMPILER,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 12, 16 },
		.needed = { 12, 16 },
	},
	[PP_GCC_EARLY_SLOT] = {
		.name = "gcc-early-slot",
		.fault = "A variable is placed in its stack slot before the scheduled store has filled it",
		.compiler = PP_COMPILER_GCC,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 11, 12 },
		.needed = { 12, 12 },
	},
	[PP_GCC_LOST_SIGN] = {
		.name = "gcc-lost-sign",
		.fault = "A narrow operand of a shift or division is taken without its sign, or with the rest of its register",
		.compiler = PP_COMPILER_GCC,
		.effect = PP_QUIRK_CORRECTS,
		.checked = { 11, 12 },
		.needed = { 11, 12 },
	},
	[PP_GCC_WIDE_BOOL] = {
		.name = "gcc-wide-bool",
		.fault = "A bool that is the lowest bit of a number has the location of that whole number",
		.compiler = PP_COMPILER_GCC,
		.effect = PP_QUIRK_CORRECTS,
		.checked = { 11, 12 },
		.needed = { 11, 12 },
	},
	[PP_GCC_LOST_PASS] = {
		.name = "gcc-lost-pass",
		.fault = "Each pass of a loop starts with the value from before the loop, though the source assigns another",
		.compiler = PP_COMPILER_GCC,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 11, 12 },
		.needed = { 11, 12 },
	},
	[PP_GCC_EARLY_STEP] = {
		.name = "gcc-early-step",
		.fault = "A loop's counter is one step ahead, if the code after the loop needs its next value",
		.compiler = PP_COMPILER_GCC,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 11, 12 },
		.needed = { 11, 12 },
	},
	[PP_GCC_FROZEN_COUNTER] = {
		.name = "gcc-frozen-counter",
		.fault = "A loop's counter keeps its first value in every pass, if the code counts with a pointer",
		.compiler = PP_COMPILER_GCC,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 11, 12 },
		.needed = { 11, 12 },
	},
	[PP_GCC_HOISTED_ASSIGNMENT] = {
		.name = "gcc-hoisted-assignment",
		.fault = "An assignment is lifted above the branch of an earlier test, and its value is given on the side that skips it",
		.compiler = PP_COMPILER_GCC,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 11, 12 },
		.needed = { 11, 12 },
	},
	[PP_GCC_LOST_HALF] = {
		.name = "gcc-lost-half",
		.fault = "A parameter stays in its two registers after the second has been overwritten",
		.compiler = PP_COMPILER_GCC,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 11, 12 },
		.needed = { 11, 12 },
	},
	[PP_GCC_UNUSED_RECORD] = {
		.name = "gcc-unused-record",
		.fault = "The unused words of a struct parameter are placed in a frame slot that nothing fills",
		.compiler = PP_COMPILER_GCC,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 12, 12 },
		.needed = { 12, 12 },
	},
	[PP_GCC_REMOVED_PARAMETER] = {
		.name = "gcc-removed-parameter",
		.fault = "A parameter that a clone or an inlined call does not take is the entry value of its old register",
		.compiler = PP_COMPILER_GCC,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 12, 12 },
		.needed = { 12, 12 },
	},
	[PP_GCC_FRAME_SKEW] = {
		.name = "gcc-frame-skew",
		.fault = "A location list's frame offset is off in a frame that is large, is made by a helper, or has its pointer at the bottom",
		.compiler = PP_COMPILER_GCC,
		.effect = PP_QUIRK_CORRECTS,
		.checked = { 11, 12 },
		.needed = { 11, 12 },
	},
	[PP_LLVM_KEY_INSTRUCTIONS] = {
		.name = "llvm-key-instructions",
		.fault = "A line's first instructions, or all of them, have no is_stmt row",
		.compiler = PP_COMPILER_LLVM,
		.effect = PP_QUIRK_PLACES,
		.checked = { 14, 22 },
		.needed = { 22, 22 },
	},
	[PP_LLVM_EARLY_PROLOGUE_END] = {
		.name = "llvm-early-prologue-end",
		.fault = "prologue_end comes before the parameters are stored in the frame",
		.compiler = PP_COMPILER_LLVM,
		.reach = ANY_COMPILER,
		.effect = PP_QUIRK_PLACES,
		.checked = { 14, 22 },
		.needed = { 14, 16 },
	},
	[PP_LLVM_MOVED_STACK_POINTER] = {
		.name = "llvm-moved-stack-pointer",
		.fault = "An offset from the stack pointer ignores pushed arguments and the epilogue's pops",
		.compiler = PP_COMPILER_LLVM,
		.effect = PP_QUIRK_CORRECTS,
		.refuses_unchecked = true,
		.checked = { 14, 22 },
		.needed = { 14, 16 },
	},
	[PP_LLVM_NARROW_SPILL] = {
		.name = "llvm-narrow-spill",
		.fault = "A narrow value is placed at the start of its spill slot, and is at the end",
		.compiler = PP_COMPILER_LLVM,
		.abis = BIG_ENDIAN_ABIS,
		.effect = PP_QUIRK_CORRECTS,
		.checked = { 14, 22 },
		.needed = { 14, 22 },
	},
	[PP_LLVM_UNREAD_SPILL] = {
		.name = "llvm-unread-spill",
		.fault = "A value is computed from the address of a spill slot in place of its contents",
		.compiler = PP_COMPILER_LLVM,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 14, 22 },
		.needed = { 14, 14 },
	},
	[PP_LLVM_COMPUTED_AT_ENTRY] = {
		.name = "llvm-computed-at-entry",
		.fault = "A parameter's first location is its value after the first statement",
		.compiler = PP_COMPILER_LLVM,
		.reach = ALL_BUT_GCC,
		.effect = PP_QUIRK_CORRECTS,
		.checked = { 14, 22 },
		.needed = { 14, 22 },
	},
	[PP_LLVM_SKIPPED_ARGUMENT] = {
		.name = "llvm-skipped-argument",
		.fault = "A parameter that callers do not pass starts with the value that is later assigned to it",
		.compiler = PP_COMPILER_LLVM,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 14, 22 },
		.needed = { 14, 22 },
	},
	[PP_LLVM_SKIPPED_WORD] = {
		.name = "llvm-skipped-word",
		.fault = "Callers do not pass the unused words of a small struct",
		.compiler = PP_COMPILER_LLVM,
		.abis = SPLIT_RECORDS,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 14, 22 },
		.needed = { 14, 22 },
	},
	[PP_LLVM_INDIRECT_PARAMETER] = {
		.name = "llvm-indirect-parameter",
		.fault = "A struct passed by address is placed in the stack slot that holds the address",
		.compiler = PP_COMPILER_LLVM,
		.effect = PP_QUIRK_CORRECTS,
		.checked = { 14, 22 },
		.needed = { 14, 16 },
	},
	[PP_LLVM_OVERSIZED_PIECE] = {
		.name = "llvm-oversized-piece",
		.fault = "A variable has the pieces of a wider value that it is computed from",
		.compiler = PP_COMPILER_LLVM,
		.reach = ANY_COMPILER,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 14, 22 },
		.needed = { 14, 22 },
	},
	[PP_LLVM_DROPPED_MEMBER] = {
		.name = "llvm-dropped-member",
		.fault = "An unused member is cut from an integer that no longer holds it",
		.compiler = PP_COMPILER_LLVM,
		.reach = ANY_COMPILER,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 14, 22 },
		.needed = { 14, 22 },
	},
	[PP_LLVM_MIXED_TYPES] = {
		.name = "llvm-mixed-types",
		.fault = "The operands of one operation have different widths",
		.compiler = PP_COMPILER_LLVM,
		.reach = ANY_COMPILER,
		.effect = PP_QUIRK_CORRECTS,
		.checked = { 14, 22 },
		.needed = { 14, 22 },
	},
	[PP_LLVM_WIDE_CONSTANT] = {
		.name = "llvm-wide-constant",
		.fault = "An untyped constant is wider than an address",
		.compiler = PP_COMPILER_LLVM,
		.reach = ANY_COMPILER,
		.abis = NARROW_ABIS,
		.effect = PP_QUIRK_CORRECTS,
		.checked = { 14, 22 },
		.needed = { 14, 22 },
	},
	[PP_LLVM_ROUNDED_TYPE] = {
		.name = "llvm-rounded-type",
		.fault = "A conversion's type has its size rounded to bytes, and its true width only in its name",
		.compiler = PP_COMPILER_LLVM,
		.reach = ANY_COMPILER,
		.effect = PP_QUIRK_CORRECTS,
		.checked = { 14, 22 },
		.needed = { 14, 22 },
	},
	[PP_LLVM_REGISTER_SYNONYM] = {
		.name = "llvm-register-synonym",
		.fault = "A 32-bit value in a general register has the number of a register that the ABI lacks",
		.compiler = PP_COMPILER_LLVM,
		.reach = ANY_COMPILER,
		.abis = REGISTER_SYNONYMS,
		.effect = PP_QUIRK_CORRECTS,
		.checked = { 14, 22 },
		.needed = { 14, 22 },
	},
	[PP_LLVM_UNREAD_RECORD] = {
		.name = "llvm-unread-record",
		.fault = "Callers do not fill in a struct on the stack that the function never reads",
		.compiler = PP_COMPILER_LLVM,
		.abis = DECODED_OPERANDS,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 14, 22 },
		.needed = { 14, 22 },
	},
	[PP_LLVM_UNEXTENDED_REGISTER] = {
		.name = "llvm-unextended-register",
		.fault = "A value that was extended with zeros is placed in the register that it came from",
		.compiler = PP_COMPILER_LLVM,
		.abis = DECODED_OPERANDS,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 14, 22 },
		.needed = { 14, 22 },
	},
	[PP_LLVM_ZEROED_OPERAND] = {
		.name = "llvm-zeroed-operand",
		.fault = "A value is computed from a zero that stands for an operand whose bits the code ignores",
		.compiler = PP_COMPILER_LLVM,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 14, 22 },
		.needed = { 14, 16 },
	},
	[PP_LLVM_LOST_SIGN] = {
		.name = "llvm-lost-sign",
		.fault = "A division, remainder, right shift or extension has an operand of another sign or width",
		.compiler = PP_COMPILER_LLVM,
		.effect = PP_QUIRK_CORRECTS,
		.refuses_unchecked = true,
		.checked = { 14, 22 },
		.needed = { 14, 22 },
	},
	[PP_LLVM_LATE_STORE] = {
		.name = "llvm-late-store",
		.fault = "A parameter or a spilled value is placed in its stack slot before the code has stored it",
		.compiler = PP_COMPILER_LLVM,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 14, 22 },
		.needed = { 14, 22 },
	},
	[PP_LLVM_REUSED_SLOT] = {
		.name = "llvm-reused-slot",
		.fault = "A variable stays in a spill slot, or a formula's operand in a register, that another value has taken",
		.compiler = PP_COMPILER_LLVM,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 14, 16 },
		.needed = { 14, 16 },
	},
	[PP_LLVM_EARLY_REGISTER] = {
		.name = "llvm-early-register",
		.fault = "A variable is placed in its register before the scheduled instruction has filled it",
		.compiler = PP_COMPILER_LLVM,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 14, 16 },
		.needed = { 14, 16 },
	},
	[PP_LLVM_LOST_ASSIGNMENT] = {
		.name = "llvm-lost-assignment",
		.fault = "A variable keeps its old location past an assignment that the source shows",
		.compiler = PP_COMPILER_LLVM,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 14, 16 },
		.needed = { 14, 16 },
	},
	[PP_LLVM_EARLY_ASSIGNMENT] = {
		.name = "llvm-early-assignment",
		.fault = "A variable has the value of a later assignment, from ahead of earlier lines",
		.compiler = PP_COMPILER_LLVM,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 14, 16 },
		.needed = { 14, 16 },
	},
	[PP_LLVM_VALUE_AS_ADDRESS] = {
		.name = "llvm-value-as-address",
		.fault = "A narrowed register lacks DW_OP_stack_value, and so stands for an address",
		.compiler = PP_COMPILER_LLVM,
		.effect = PP_QUIRK_CORRECTS,
		.checked = { 19, 22 },
		.needed = { 19, 22 },
	},
	[PP_LLVM_SPLIT_FORMULA] = {
		.name = "llvm-split-formula",
		.fault = "Each half of a value of two words is computed with the formula of the whole",
		.compiler = PP_COMPILER_LLVM,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 14, 22 },
		.needed = { 14, 22 },
	},
	[PP_LLVM_REALIGNED_ARGUMENT] = {
		.name = "llvm-realigned-argument",
		.fault = "A parameter on the stack is placed as if the frame had not been realigned",
		.compiler = PP_COMPILER_LLVM,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 14, 22 },
		.needed = { 14, 22 },
	},
	[PP_LLVM_MERGED_INSTANCE] = {
		.name = "llvm-merged-instance",
		.fault = "The common end of two inlined calls is described as a third call",
		.compiler = PP_COMPILER_LLVM,
		.effect = PP_QUIRK_PLACES,
		.checked = { 14, 22 },
		.needed = { 19, 22 },
	},
	[PP_LLVM_ESCAPED_VARIABLE] = {
		.name = "llvm-escaped-variable",
		.fault = "A variable stays in a register past a call that may change it through its address",
		.compiler = PP_COMPILER_LLVM,
		.effect = PP_QUIRK_REFUSES,
		.checked = { 14, 22 },
		.needed = { 14, 14 },
	},
	[PP_LLVM_BARE_VALUE] = {
		.name = "llvm-bare-value",
		.fault = "Before DWARF 4, a constant or an entry value is written as an address",
		.compiler = PP_COMPILER_LLVM,
		.effect = PP_QUIRK_CORRECTS,
		.checked = { 14, 22 },
		.needed = { 14, 22 },
	},
};

_Static_assert(PP_QUIRK_COUNT <= 64, "a set of quirks is a 64-bit mask");

static bool has_abi(const struct row *row, const struct pp_arch *arch)
{
	switch (row->abis) {
	case ALL_ABIS:
		break;
	case BIG_ENDIAN_ABIS:
		return arch->big_endian;
	case LITTLE_ENDIAN_ABIS:
		return !arch->big_endian;
	case NARROW_ABIS:
		return arch->word_size < sizeof(uint64_t);
	case OWN_ARGUMENT_POINTER:
		return arch->argument_pointer.is_below_cfa;
	case SPLIT_RECORDS:
		return arch->split_record_words;
	case REGISTER_SYNONYMS:
		return arch->dwarf_synonyms.count;
	case DECODED_OPERANDS:
		return arch->operands;
	}
	return true;
}

static bool reaches(const struct row *row, enum pp_compiler compiler)
{
	return compiler == row->compiler || row->reach == ANY_COMPILER ||
	       (row->reach == ALL_BUT_GCC && compiler != PP_COMPILER_GCC);
}

bool pp_quirk_is_on(const struct pp_quirks *quirks, enum pp_quirk quirk)
{
	return !(quirks->off >> quirk & 1) && reaches(&table[quirk], quirks->producer.compiler) &&
	       has_abi(&table[quirk], quirks->arch);
}

bool pp_quirk_apply(struct pp_quirks *quirks, enum pp_quirk quirk)
{
	if (!pp_quirk_is_on(quirks, quirk))
		return false;
	quirks->applied |= UINT64_C(1) << quirk;
	return true;
}

static const char *compiler_name(const struct row *row)
{
	return row->compiler == PP_COMPILER_GCC ? "gcc" : "llvm";
}

int pp_quirk_check_release(const struct pp_quirks *quirks, enum pp_quirk quirk,
			   struct pp_error *err)
{
	const struct row *row = &table[quirk];
	unsigned version = quirks->producer.version;

	if (!row->refuses_unchecked || (version && version <= row->checked.last))
		return 0;
	return pp_fail(err, PP_OPTIMIZED_OUT,
		       "is lost: %s up to %u misplaces such a value (%s), and whether this release "
		       "does is not known",
		       compiler_name(row), row->checked.last, row->name);
}

const char *pp_quirk_name(size_t index)
{
	return index < PP_QUIRK_COUNT ? table[index].name : NULL;
}

bool pp_quirk_describe(size_t index, struct pp_quirk_info *out)
{
	if (index >= PP_QUIRK_COUNT)
		return false;

	const struct row *row = &table[index];

	return pp_give_sized(out, .name = row->name, .fault = row->fault,
			     .compiler = compiler_name(row), .abis = abi_words[row->abis],
			     .effect = row->effect, .first_checked = row->checked.first,
			     .last_checked = row->checked.last, .first_needed = row->needed.first,
			     .last_needed = row->needed.last,
			     .refuses_unchecked = row->refuses_unchecked);
}
