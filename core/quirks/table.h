/* The table of the compilers' faults, and the switch that each workaround sits behind. */
#ifndef PP_QUIRKS_TABLE_H
#define PP_QUIRKS_TABLE_H

#include "arch/arch.h"
#include "dwarf/producer.h"
#include "probeproof/quirks.h"

enum pp_quirk {
	PP_GCC_OWN_LINE_TABLE,
	PP_GCC_HOISTED_STATEMENT,
	PP_GCC_LATE_STATEMENT,
	PP_GCC_DUPLICATED_INSTANCE,
	PP_GCC_UNMARKED_INSTANCE,
	PP_GCC_LATE_BINDING,
	PP_GCC_COLLAPSED_CONSTANT,
	PP_GCC_INDIRECT_PARAMETER,
	PP_GCC_ARGUMENT_POINTER,
	PP_GCC_BIT_PIECE_OFFSET,
	PP_GCC_NEGATIVE_SHIFT,
	PP_GCC_EARLY_SLOT,
	PP_GCC_LOST_SIGN,
	PP_GCC_WIDE_BOOL,
	PP_GCC_LOST_PASS,
	PP_GCC_EARLY_STEP,
	PP_GCC_FROZEN_COUNTER,
	PP_GCC_HOISTED_ASSIGNMENT,
	PP_GCC_LOST_HALF,
	PP_GCC_UNUSED_RECORD,
	PP_GCC_REMOVED_PARAMETER,
	PP_GCC_FRAME_SKEW,
	PP_LLVM_KEY_INSTRUCTIONS,
	PP_LLVM_EARLY_PROLOGUE_END,
	PP_LLVM_MOVED_STACK_POINTER,
	PP_LLVM_NARROW_SPILL,
	PP_LLVM_UNREAD_SPILL,
	PP_LLVM_COMPUTED_AT_ENTRY,
	PP_LLVM_SKIPPED_ARGUMENT,
	PP_LLVM_SKIPPED_WORD,
	PP_LLVM_INDIRECT_PARAMETER,
	PP_LLVM_OVERSIZED_PIECE,
	PP_LLVM_DROPPED_MEMBER,
	PP_LLVM_MIXED_TYPES,
	PP_LLVM_WIDE_CONSTANT,
	PP_LLVM_ROUNDED_TYPE,
	PP_LLVM_REGISTER_SYNONYM,
	PP_LLVM_UNREAD_RECORD,
	PP_LLVM_UNEXTENDED_REGISTER,
	PP_LLVM_ZEROED_OPERAND,
	PP_LLVM_LOST_SIGN,
	PP_LLVM_LATE_STORE,
	PP_LLVM_REUSED_SLOT,
	PP_LLVM_EARLY_REGISTER,
	PP_LLVM_LOST_ASSIGNMENT,
	PP_LLVM_EARLY_ASSIGNMENT,
	PP_LLVM_VALUE_AS_ADDRESS,
	PP_LLVM_SPLIT_FORMULA,
	PP_LLVM_REALIGNED_ARGUMENT,
	PP_LLVM_MERGED_INSTANCE,
	PP_LLVM_ESCAPED_VARIABLE,
	PP_LLVM_BARE_VALUE,
	PP_QUIRK_COUNT
};

/* The quirks as they stand for one unit's code. The masks have a bit for each. */
struct pp_quirks {
	const struct pp_arch *arch;
	struct pp_producer producer;
	uint64_t off, applied;
};

/* Whether to look for the fault: the compiler and the ABI may have it, and the quirk is not off. */
bool pp_quirk_is_on(const struct pp_quirks *quirks, enum pp_quirk quirk);
/* Call this once the fault is found: as pp_quirk_is_on, and records the quirk as applied. */
bool pp_quirk_apply(struct pp_quirks *quirks, enum pp_quirk quirk);
/*
 * Refuses a value whose correction rests on the compiler's name alone, if the release is later than
 * those checked: it may have mended the fault, and would then be corrected twice.
 */
int pp_quirk_check_release(const struct pp_quirks *quirks, enum pp_quirk quirk,
			   struct pp_error *err);

#endif
