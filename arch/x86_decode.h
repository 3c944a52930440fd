/* Splits an x86 instruction into its fields, without knowing what it does. */
#ifndef PP_X86_DECODE_H
#define PP_X86_DECODE_H

#include "base/reader.h"

struct pp_x86_insn {
	uint8_t length;
	uint8_t map; /* 0 for one-byte opcodes, 1 after 0F, 2 after 0F 38, 3 after 0F 3A, ... */
	uint8_t opcode;
	uint8_t modrm;			 /* 0 if it has none */
	uint8_t sib;			 /* likewise */
	uint8_t rex;			 /* likewise; the second byte of a REX2 prefix */
	bool apx;			 /* has a REX2 prefix, or is in EVEX's map 4 */
	bool vector;			 /* has a VEX, EVEX or XOP prefix */
	bool lock;			 /* F0 */
	bool repne;			 /* F2 */
	bool operand_size;		 /* 66 */
	bool address_size;		 /* 67 */
	bool flat_segment;		 /* ES, CS, SS or DS */
	int64_t displacement, immediate; /* sign-extended */
};

/* False if the instruction is cut short or has no valid length. */
bool pp_x86_decode(struct pp_bytes code, bool long_mode, struct pp_x86_insn *out);

#endif
