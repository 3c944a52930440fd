/* The pieces that assembler operands are made of. */
#include <ctype.h>
#include <errno.h>

#include "arch/backend.h"

static const char *skip_blanks(const char *text)
{
	return text + strspn(text, " \t");
}

static bool is_name_char(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '$' || (c & 0x80);
}

bool pp_take(const char **text, const char *literal)
{
	const char *at = skip_blanks(*text);

	if (!pp_starts_with(at, literal))
		return false;
	*text = at + strlen(literal);
	return true;
}

bool pp_take_word(const char **text, const char *word)
{
	const char *at = *text;

	if (!pp_take(&at, word) || is_name_char(*at))
		return false;
	*text = at;
	return true;
}

bool pp_take_number(const char **text, int64_t *out)
{
	const char *at = skip_blanks(*text);
	uint64_t value;
	char *end;

	errno = 0;
	value = strtoull(at, &end, 0);
	if (end == at || errno || is_name_char(*end))
		return false;
	*out = (int64_t)value;
	*text = end;
	return true;
}

bool pp_take_numbered(const char **text, const char *prefix, unsigned limit, unsigned *out)
{
	const char *at = *text;
	unsigned long number;
	char *end;

	if (!pp_take(&at, prefix) || !isdigit((unsigned char)*at))
		return false;
	number = strtoul(at, &end, 10);
	if (number >= limit || is_name_char(*end))
		return false;
	*out = (unsigned)number;
	*text = end;
	return true;
}

bool pp_take_register(const char **text, const struct pp_arch *arch, const struct pp_reg **out)
{
	for (const struct pp_reg *reg = arch->regs; reg < arch->regs + arch->reg_count; reg++) {
		if (reg->dwarf != PP_NO_DWARF && pp_take_word(text, reg->name)) {
			*out = reg;
			return true;
		}
	}
	return false;
}

static bool take_term(const char **text, struct pp_sdt_operand *operand)
{
	const char *start = skip_blanks(*text), *end = start;
	int64_t number;

	if (pp_take_number(text, &number)) {
		operand->displacement =
			(int64_t)((uint64_t)operand->displacement + (uint64_t)number);
		return true;
	}
	while (is_name_char(*end))
		end++;
	if (end == start || isdigit((unsigned char)*start) || operand->symbol)
		return false;
	operand->symbol = start;
	operand->symbol_length = (size_t)(end - start);
	*text = end;
	return true;
}

bool pp_take_sum(const char **text, struct pp_sdt_operand *operand)
{
	const char *at = *text;

	do {
		if (!take_term(&at, operand))
			return false;
	} while (pp_take(&at, "+") || *at == '-');
	*text = at;
	return true;
}

bool pp_take_index_shift(const char **text, struct pp_sdt_operand *operand)
{
	const char *at = *text;
	unsigned shift;

	if (!pp_take(&at, ","))
		return true;
	if (!pp_take_word(&at, "lsl") ||
	    !(pp_take_numbered(&at, "#", 32, &shift) || pp_take_numbered(&at, "", 32, &shift)))
		return false;
	operand->scale = 1U << shift;
	*text = at;
	return true;
}

bool pp_read_address(const char *text, uint64_t *out)
{
	char *end;

	if (!isxdigit((unsigned char)*text))
		return false;
	errno = 0;
	*out = strtoull(text, &end, 16);
	return !*end && !errno;
}

bool pp_last_operand(const char *operands, uint64_t *out)
{
	const char *comma = strrchr(operands, ',');

	return pp_read_address(comma ? comma + 1 : operands, out);
}

int pp_sdt_finish(bool understood, const char *text, const char *rest, struct pp_error *err)
{
	if (understood && !*skip_blanks(rest))
		return 0;
	return pp_fail(err, PP_UNSUPPORTED, "the operand '%s' has a form that is not supported",
		       text);
}

int pp_sdt_fail_float(const char *text, struct pp_error *err)
{
	return pp_fail(err, PP_FLOAT_REGISTER,
		       "'%s' is a floating-point or vector register, which probes cannot read",
		       text);
}

int pp_sdt_fail_thread_local(const char *text, struct pp_error *err)
{
	return pp_fail(err, PP_THREAD_LOCAL, "the operand '%s' is thread-local", text);
}
