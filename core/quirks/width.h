/*
 * LLVM's integers have a width and no sign, and its operations a sign and no width. DWARF's
 * operations take both from their operands, so for `int x`, LLVM's x / 7 becomes
 *
 *	DW_OP_breg3 0; DW_OP_constu 0xffffffff; DW_OP_and; DW_OP_lit7; DW_OP_div
 *
 * which divides a positive 64-bit number.
 */
#ifndef PP_QUIRKS_WIDTH_H
#define PP_QUIRKS_WIDTH_H

#include <elfutils/libdw.h>

/*
 * What tells the width of the binary operation `op`: the conversion that its result goes into, or
 * `end` if it goes into the value itself. NULL if neither does, as when it is compared.
 */
const Dwarf_Op *pp_width_witness(const Dwarf_Op *op, const Dwarf_Op *end);

/* How many of a result's `bits` are left by the untyped extensions that follow `op`. */
unsigned pp_bits_kept(const Dwarf_Op *op, const Dwarf_Op *end, unsigned bits);

enum {
	PP_SIGN_EXTENSION_OPS = 9
};

/*
 * Before DWARF 5, LLVM extends the sign of N bits in a way that holds only if the others are clear:
 *
 *	DW_OP_dup; N - 1; DW_OP_shr; 0; DW_OP_not; DW_OP_mul; N; DW_OP_shl; DW_OP_or
 *
 * Gives N if those operations start at `op`, else 0.
 */
unsigned pp_sign_extension_at(const Dwarf_Op *op, const Dwarf_Op *end);

#endif
