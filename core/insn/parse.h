/* One line of GNU objdump's or llvm-objdump's disassembly. Nothing is run or opened. */
#ifndef PP_PARSE_H
#define PP_PARSE_H

#include "arch/syntax.h"

struct pp_insn {
	uint64_t address;
	const char *text;   /* from the first prefix or the mnemonic; points into the line */
	size_t bare_length; /* of the text, without the symbol and comment after the operands */
	/* Truncated if too long, which never happens for a branch. */
	char mnemonic[24]; /* without prefixes and suffixes */
	char operands[80]; /* without spaces */
	enum pp_flow flow;
	bool conditional;
	bool has_target;
	uint64_t target;
};

/* False for a line that holds no instruction. An unknown one has PP_FLOW_NEXT. */
bool pp_insn_parse(const struct pp_syntax *syntax, const char *line, struct pp_insn *out);
enum pp_branch_kind pp_branch_kind_of(enum pp_flow flow);

#endif
