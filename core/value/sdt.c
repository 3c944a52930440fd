/* A USDT probe's arguments are assembler operands, "[SIZE[f]@]OPERAND", separated by spaces. */
#include "value/sdt.h"

struct sdt_argument {
	unsigned size;
	bool is_signed, is_float;
	const char *operand;
};

/* Steps `*text` to the next argument and gives its length: 0 at the end. */
static size_t next_argument(const char **text)
{
	const char *start = *text += strspn(*text, " "), *at = start;
	unsigned depth = 0;

	/* LLVM may write a blank after the comma of an operand that has no brackets. */
	for (; *at && (depth || *at != ' ' || at[-1] == ','); at++)
		if (*at == '(' || *at == '[')
			depth++;
		else if (depth && (*at == ')' || *at == ']'))
			depth--;
	return (size_t)(at - start);
}

size_t pp_sdt_argument_count(const struct pp_usdt_note *marker)
{
	const char *text = marker->arguments;
	size_t count = 0;

	if (strcmp(text, ":") == 0)
		return 0;
	for (size_t length; (length = next_argument(&text)); text += length)
		count++;
	return count;
}

bool pp_sdt_names_argument(const struct pp_usdt_note *marker, const char *name, size_t *index)
{
	char *end;

	if (!marker->name || !pp_starts_with(name, "arg"))
		return false;
	*index = strtoul(name + strlen("arg"), &end, 10) - 1;
	return !*end && *index < pp_sdt_argument_count(marker);
}

static struct sdt_argument split_argument(const struct pp_arch *arch, const char *text)
{
	const char *digits = text + (*text == '-');
	size_t digit_count = strspn(digits, "0123456789");
	bool is_float = digits[digit_count] == 'f';
	const char *at = digits + digit_count + is_float;

	/* Old notes give no size. */
	if (!digit_count || *at != '@')
		return (struct sdt_argument){ .size = arch->word_size, .operand = text };
	return (struct sdt_argument){ .size = digit_count > 2 ? 0 : strtoul(digits, NULL, 10),
				      .is_signed = *text == '-' && !is_float,
				      .is_float = is_float,
				      .operand = at + 1 };
}

static bool is_from_file(const struct pp_symbol *symbol, const char *file)
{
	return symbol->file && strcmp(symbol->file, file) == 0;
}

/* Of several namesakes, the assembler meant the one in the probe's own file, else the global. */
static const struct pp_symbol *choose_symbol(struct pp_image *image,
					     const struct pp_usdt_note *marker,
					     const struct pp_symbols *symbols)
{
	const struct pp_symbol *local = NULL, *global = NULL;
	struct pp_symbol function;
	struct pp_error ignored;

	if (symbols->items[0].address == symbols->items[symbols->count - 1].address)
		return symbols->items;
	if (pp_image_symbol_at(image, marker->address, &function, &ignored) || !function.file)
		return NULL;
	PP_EACH(symbol, symbols) {
		if (symbol->global && symbol->default_version)
			global = symbol;
		if (!is_from_file(symbol, function.file))
			continue;
		if (local)
			return NULL;
		local = symbol;
	}
	return local ?: global;
}

static int find_address(struct pp_image *image, const struct pp_usdt_note *marker, const char *name,
			uint64_t *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };

	if (pp_image_symbols_named(image, name, &symbols, err))
		return -1;
	if (!symbols.count)
		return pp_fail(err, PP_NO_VARIABLE,
			       "the operand refers to '%s', which is not in the symbol table",
			       name);

	const struct pp_symbol *symbol = choose_symbol(image, marker, &symbols);

	if (!symbol)
		return pp_fail(err, PP_AMBIGUOUS,
			       "the operand refers to '%s', the name of %zu symbols", name,
			       symbols.count);
	if (symbol->type == PP_SYMBOL_THREAD_LOCAL)
		return pp_fail(err, PP_THREAD_LOCAL, "'%s' is thread-local", name);
	*out = symbol->address;
	return 0;
}

/* The part of the operand that no register supplies. */
static int lower_fixed_part(struct pp_image *image, const struct pp_builder *b,
			    const struct pp_usdt_note *marker, const struct pp_sdt_operand *operand,
			    const struct pp_expr **out, struct pp_error *err)
{
	uint64_t address = 0, origin = 0;

	if (operand->symbol) {
		const char *name =
			pp_arena_strndup(b->arena, operand->symbol, operand->symbol_length);

		if (!name)
			return pp_fail_no_memory(err);
		if (find_address(image, marker, name, &address, err))
			return -1;
	}
	if (operand->minus_symbol &&
	    find_address(image, marker, operand->minus_symbol, &origin, err))
		return -1;
	address += (uint64_t)operand->displacement - origin;
	/* The distance between two symbols does not change when the file is loaded. */
	*out = operand->symbol && !operand->minus_symbol ? pp_expr_address(b, address)
							 : pp_expr_constant(b, address);
	return 0;
}

static const struct pp_expr *add_registers(const struct pp_builder *b,
					   const struct pp_sdt_operand *operand,
					   const struct pp_expr *sum)
{
	if (operand->base)
		sum = pp_expr_binary(b, PP_EXPR_ADD, pp_expr_register(b, operand->base), sum);
	if (operand->index)
		sum = pp_expr_binary(b, PP_EXPR_ADD, sum,
				     pp_expr_binary(b, PP_EXPR_MUL,
						    pp_expr_register(b, operand->index),
						    pp_expr_constant(b, operand->scale)));
	return sum;
}

static struct pp_cast format_of(const struct sdt_argument *argument)
{
	struct pp_cast format = { .kind = PP_CAST_HEX, .size = argument->size };

	if (!argument->is_float)
		format.kind = argument->is_signed ? PP_CAST_SIGNED : PP_CAST_UNSIGNED;
	return format;
}

static int lower_argument(struct pp_image *image, const struct pp_builder *b,
			  const struct pp_usdt_note *marker, const char *text, struct pp_value *out,
			  struct pp_error *err)
{
	const struct pp_arch *arch = b->arch;
	struct sdt_argument argument = split_argument(arch, text);
	struct pp_sdt_operand operand;
	const struct pp_expr *expr;

	if (argument.size > 8 || __builtin_popcount(argument.size) != 1)
		return pp_fail(err, PP_BAD_TYPE, "the operand '%s' is not of 1, 2, 4 or 8 bytes",
			       text);
	if (!arch->parse_sdt_operand)
		return pp_fail(err, PP_UNSUPPORTED, "SDT operands are not supported on %s",
			       arch->name);
	if (arch->parse_sdt_operand(arch, argument.operand, &operand, err))
		return -1;
	if (argument.is_float && !operand.in_memory && !operand.base)
		return pp_fail(err, PP_UNSUPPORTED,
			       "the operand '%s' may be a floating-point number or its bits", text);
	if (!operand.in_memory && operand.base && argument.size > arch->word_size)
		return pp_fail(err, PP_UNSUPPORTED,
			       "the operand '%s' names the register of only half of its value",
			       text);
	if (lower_fixed_part(image, b, marker, &operand, &expr, err))
		return -1;
	expr = add_registers(b, &operand, expr);
	if (operand.in_memory)
		expr = pp_expr_load(b, expr, argument.size, false);
	expr = pp_expr_bits(b, expr, operand.base_shift, 8 * argument.size, argument.is_signed);
	if (!expr)
		return pp_fail_no_memory(err);
	out->expr = expr;
	out->format = format_of(&argument);
	return 0;
}

int pp_sdt_argument(struct pp_image *image, const struct pp_builder *builder,
		    const struct pp_usdt_note *marker, size_t index, struct pp_value *out,
		    struct pp_error *err)
{
	const char *text = marker->arguments;
	size_t length = next_argument(&text);

	if (index >= pp_sdt_argument_count(marker))
		return pp_fail(err, PP_NO_VARIABLE, "the marker '%s' has %zu arguments",
			       marker->name, pp_sdt_argument_count(marker));
	while (index--) {
		text += length;
		length = next_argument(&text);
	}
	text = pp_arena_strndup(builder->arena, text, length);
	if (!text)
		return pp_fail_no_memory(err);
	return lower_argument(image, builder, marker, text, out, err);
}
