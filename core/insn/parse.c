#include "insn/parse.h"

#include <ctype.h>
#include <stdio.h>

#include "insn/pattern.h"

#define BLANKS " \t\r\n"
#define HEX_DIGITS "0123456789abcdefABCDEF"

/* Raw bytes end in a space, which tells them from "add", and have two digits, unlike a padded "b".
 */
static const char *skip_raw_bytes(const char *at)
{
	const char *start = at + strspn(at, BLANKS);
	const char *end = start + strspn(start, HEX_DIGITS " ");

	return strspn(start, HEX_DIGITS) > 1 && end[-1] == ' ' && strchr(BLANKS, *end)
		       ? end + strspn(end, BLANKS)
		       : start;
}

/* Returns the text after the mnemonic. */
static const char *read_mnemonic(const struct pp_syntax *syntax, const char *at,
				 struct pp_insn *insn)
{
	size_t length;

	do {
		length = strcspn(at, BLANKS);
		snprintf(insn->mnemonic, sizeof(insn->mnemonic), "%.*s", (int)length, at);
		at += length + strspn(at + length, BLANKS);
	} while (*at && pp_patterns_match(syntax->prefixes, insn->mnemonic, NULL));
	length = strlen(insn->mnemonic);
	for (const char *const *suffix = syntax->suffixes; suffix && *suffix; suffix++)
		if (length > strlen(*suffix) &&
		    strcmp(insn->mnemonic + length - strlen(*suffix), *suffix) == 0)
			insn->mnemonic[length - strlen(*suffix)] = '\0';
	return at;
}

static void read_operands(const struct pp_syntax *syntax, const char *at, struct pp_insn *insn)
{
	size_t length = 0;

	for (; *at && *at != '<' && !strchr(syntax->comment, *at); at++)
		if (!isspace((unsigned char)*at) && length + 1 < sizeof(insn->operands))
			insn->operands[length++] = *at;
	while (at > insn->text && isspace((unsigned char)at[-1]))
		at--;
	insn->bare_length = (size_t)(at - insn->text);
}

static void classify(const struct pp_syntax *syntax, struct pp_insn *insn)
{
	struct pp_match match;

	for (const struct pp_mnemonic *row = syntax->mnemonics; row->name; row++) {
		if (!pp_pattern_match(row->name, insn->mnemonic, syntax->conditions, &match) ||
		    (row->operands && !pp_pattern_match(row->operands, insn->operands, NULL, NULL)))
			continue;
		insn->has_target =
			row->read_target && row->read_target(insn->operands, &insn->target);
		if (!insn->has_target)
			insn->target = 0;
		else if (syntax->targets_are_distances)
			insn->target += insn->address;
		insn->flow = row->flow == PP_FLOW_JUMP && !insn->has_target ? PP_FLOW_INDIRECT_JUMP
									    : row->flow;
		insn->conditional =
			row->flow != PP_FLOW_NEXT && (row->conditional || match.has_condition);
		return;
	}
}

bool pp_insn_parse(const struct pp_syntax *syntax, const char *line, struct pp_insn *out)
{
	const char *start = line + strspn(line, BLANKS);
	size_t digits = strspn(start, HEX_DIGITS);
	struct pp_insn insn = { 0 };

	if (!digits || digits > 16 || start[digits] != ':')
		return false;
	insn.address = strtoull(start, NULL, 16);
	insn.text = skip_raw_bytes(start + digits + 1);
	/* `objdump -r` gives relocations lines of their own. */
	if (!*insn.text || pp_starts_with(insn.text, "R_"))
		return false;
	read_operands(syntax, read_mnemonic(syntax, insn.text, &insn), &insn);
	classify(syntax, &insn);
	*out = insn;
	return true;
}

enum pp_branch_kind pp_branch_kind_of(enum pp_flow flow)
{
	static const enum pp_branch_kind kinds[] = {
		[PP_FLOW_NEXT] = PP_BRANCH_NONE,     [PP_FLOW_CALL] = PP_BRANCH_CALL,
		[PP_FLOW_JUMP] = PP_BRANCH_JUMP,     [PP_FLOW_INDIRECT_JUMP] = PP_BRANCH_JUMP,
		[PP_FLOW_RETURN] = PP_BRANCH_RETURN,
	};

	return kinds[flow];
}

bool pp_disassembly_parse(const struct pp_arch *arch, const char *line, struct pp_branch *out)
{
	struct pp_insn insn;

	if (!pp_insn_parse(arch->syntax, line, &insn))
		return false;
	*out = (struct pp_branch){ .address = insn.address,
				   .target = insn.target,
				   .kind = pp_branch_kind_of(insn.flow),
				   .direct = insn.has_target,
				   .conditional = insn.conditional };
	return true;
}
