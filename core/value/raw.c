/* Raw fetch arguments: checked, and lowered like any other value. */
#include <ctype.h>
#include <errno.h>

#include "value/numbered.h"
#include "value/result.h"

enum {
	MAX_RAW_DEPTH = 14,
	MAX_STACK_INDEX = 2047
};

struct raw {
	struct pp_scope *scope;
	const struct pp_builder *b;
	const char *at;
	const struct pp_cast *cast;
	bool user;
	bool verbatim; /* the kernel takes the text, and means the same by it */
	struct pp_error *err;
};

/* A fetch before its last read, whose width comes from the type. */
struct operand {
	const struct pp_expr *expr; /* NULL for text, which only tracefs can evaluate */
	bool in_memory, user;
	bool is_text;
};

static int fail_syntax(struct raw *raw, const char *expected)
{
	return pp_fail(raw->err, PP_BAD_SPEC, "is not a fetch argument: expected %s at '%s'",
		       expected, raw->at);
}

static bool take(struct raw *raw, const char *text)
{
	bool found = pp_starts_with(raw->at, text);

	raw->at += found ? strlen(text) : 0;
	return found;
}

static int take_number(struct raw *raw, int base, uint64_t *out)
{
	char *end;

	errno = 0;
	*out = strtoull(raw->at, &end, base);
	if (!isdigit((uint8_t)*raw->at) || errno)
		return fail_syntax(raw, "a number");
	raw->at = end;
	return 0;
}

/* NULL when out of memory. */
static const char *take_name(struct raw *raw)
{
	size_t length = strcspn(raw->at, "+-()");

	raw->at += length;
	return pp_arena_strndup(raw->b->arena, raw->at - length, length);
}

static bool is_kprobe(const struct raw *raw)
{
	return pp_image_probe_kind(raw->scope->image) == PP_KPROBE;
}

/* A 32-bit program may run on a kernel whose stack slots and default type have 64 bits. */
static bool has_kernels_word(const struct raw *raw)
{
	return is_kprobe(raw) || raw->b->arch->word_size == 8;
}

static const struct pp_expr *named_register(const struct raw *raw, const char *name)
{
	return pp_expr_register(raw->b, pp_reg_by_name(raw->b->arch, name));
}

static int parse_register(struct raw *raw, struct operand *out)
{
	const char *name = take_name(raw);
	const struct pp_reg *reg;

	if (!name)
		return pp_fail_no_memory(raw->err);
	if (pp_reg_find(raw->b->arch, name, &reg, raw->err))
		return pp_fail(raw->err, PP_NO_VARIABLE, "cannot be fetched: %s",
			       raw->err->message);
	raw->verbatim &= !reg->bpf_only;
	out->expr = pp_expr_register(raw->b, reg);
	return pp_expr_check(out->expr, raw->err);
}

static int parse_stack(struct raw *raw, struct operand *out)
{
	unsigned word = raw->b->arch->word_size;
	uint64_t index;

	out->expr = named_register(raw, raw->b->arch->sp);
	if (isdigit((uint8_t)*raw->at)) {
		if (take_number(raw, 10, &index))
			return -1;
		if (index > MAX_STACK_INDEX)
			return pp_fail(raw->err, PP_LIMIT, "is past the last stack slot, %d",
				       MAX_STACK_INDEX);
		raw->verbatim &= has_kernels_word(raw);
		out->expr = pp_expr_load(raw->b,
					 pp_expr_offset(raw->b, out->expr, (int64_t)(index * word)),
					 word, false);
	}
	return pp_expr_check(out->expr, raw->err);
}

/* A trace saves it with a probe at the entry. */
static int locate_saved_argument(struct raw *raw, uint64_t index, struct operand *out)
{
	struct pp_scope *entry;

	if (pp_scope_entry(raw->scope, &entry, raw->err) ||
	    pp_locate_word_argument(entry, index, &out->expr, raw->err) ||
	    pp_check_not_overwritten(entry, out->expr, false, raw->err))
		return -1;
	out->expr = pp_expr_at_entry(raw->b, out->expr);
	return pp_expr_check(out->expr, raw->err);
}

/* Without types, the kernel checks the number when the program is attached. */
static int locate_tracepoint_argument(struct raw *raw, uint64_t index, struct operand *out)
{
	PP_AUTO_VEC struct pp_signature signature = { .variadic = false };
	bool has_types = !pp_scope_signature(raw->scope, &signature, raw->err);

	if (!has_types && !pp_is_refusal(raw->err))
		return -1;
	/* The first parameter is the kernel's own. */
	if (index >= PP_MAX_TRACEPOINT_ARGUMENTS ||
	    (has_types && index + 1 >= signature.parameters.count))
		return pp_fail(raw->err, PP_NO_VARIABLE, "is past the tracepoint's last argument");
	out->expr = pp_expr_bits(raw->b, pp_expr_context(raw->b, PP_CONTEXT_ARGUMENT + index), 0,
				 8 * raw->b->arch->word_size, false);
	return pp_expr_check(out->expr, raw->err);
}

static int parse_numbered_argument(struct raw *raw, struct operand *out)
{
	const struct pp_features *features = &raw->scope->target->features;
	const struct pp_site *site = &raw->scope->site;
	uint64_t number;

	if (take_number(raw, 10, &number))
		return -1;
	if (number < 1 || number > PP_MAX_ARGUMENT_NUMBER)
		return pp_fail(raw->err, PP_BAD_SPEC,
			       "is out of range: arguments count from 1 to %d",
			       PP_MAX_ARGUMENT_NUMBER);
	if (raw->scope->is_raw_tracepoint)
		return locate_tracepoint_argument(raw, number - 1, out);
	if (raw->scope->is_return && (raw->scope->entry || raw->scope->no_entry.reason))
		return locate_saved_argument(raw, number - 1, out);
	if (raw->scope->is_return && !(features->return_arguments && is_kprobe(raw)))
		return pp_fail(raw->err, PP_KERNEL_FEATURE,
			       "is gone by the return, and this kernel does not save it");
	if (!site->moment.at_entry)
		return pp_fail(raw->err, PP_NOT_ENTRY, "exists only at a function's own entry");
	/* The kernel does not count the pointer that comes before a tracepoint's arguments. */
	number += site->hook == PP_HOOK_TRACEPOINT;
	if (pp_locate_word_argument(raw->scope, number - 1, &out->expr, raw->err))
		return -1;
	if (raw->scope->is_return)
		return pp_expr_by_number(raw->b, out->expr, &out->expr, raw->err);
	/* Where the kernel will not look the argument up, the calling convention does. */
	raw->verbatim &=
		features->numbered_arguments && is_kprobe(raw) &&
		site->address == site->symbol.address &&
		(out->expr->kind == PP_EXPR_REGISTER || raw->b->arch->numbers_stack_arguments);
	return 0;
}

static int parse_current(struct raw *raw, struct operand *out)
{
	if (!is_kprobe(raw))
		return pp_fail(raw->err, PP_NO_VARIABLE,
			       "needs $current, which only kernel probes have");
	raw->verbatim &= raw->scope->target->features.current_task;
	out->expr = pp_expr_current(raw->b);
	return pp_expr_check(out->expr, raw->err);
}

static int parse_retval(struct raw *raw, struct operand *out)
{
	if (!raw->scope->is_return)
		return pp_fail(raw->err, PP_BAD_SPEC, "needs a %%return probe");
	raw->verbatim &=
		!raw->b->arch->retval_is_altered && !raw->scope->site.returns.on_instruction;
	return pp_locate_result_word(raw->scope, &out->expr, raw->err);
}

static int parse_variable(struct raw *raw, struct operand *out)
{
	if (take(raw, "stack"))
		return parse_stack(raw, out);
	if (take(raw, "arg"))
		return parse_numbered_argument(raw, out);
	if (take(raw, "comm") || take(raw, "COMM")) {
		out->is_text = true;
		return raw->scope->target->features.comm ? 0
							 : pp_fail(raw->err, PP_KERNEL_FEATURE,
								   "is not offered by this kernel");
	}
	if (take(raw, "current"))
		return parse_current(raw, out);
	if (take(raw, "retval"))
		return parse_retval(raw, out);
	return fail_syntax(raw, "stack, arg, comm, current or retval");
}

static int parse_immediate(struct raw *raw, struct operand *out)
{
	uint64_t number;

	if (take(raw, "\"")) {
		size_t length = strcspn(raw->at, "\"#;\\:=");

		raw->at += length;
		out->is_text = true;
		if (!take(raw, "\""))
			return fail_syntax(raw, "a closing quote, and none of # ; \\ : =,");
		return raw->scope->target->features.immediates
			       ? 0
			       : pp_fail(raw->err, PP_KERNEL_FEATURE,
					 "is a constant, and this kernel has no \\imm-value");
	}

	bool negative = take(raw, "-");

	if (!negative)
		take(raw, "+");
	if (take_number(raw, 0, &number))
		return -1;
	raw->verbatim &= raw->scope->target->features.immediates &&
			 number <= pp_bit_mask(8 * raw->b->arch->word_size - 1) &&
			 (!negative || raw->b->arch->word_size == 8);
	out->expr = pp_expr_constant(raw->b, negative ? -number : number);
	return pp_expr_check(out->expr, raw->err);
}

static int take_offset(struct raw *raw, bool negative, int64_t *out)
{
	uint64_t number;

	if (take_number(raw, 0, &number))
		return -1;
	if (number > INT32_MAX)
		return pp_fail(raw->err, PP_LIMIT, "has an offset of more than 2 GiB");
	*out = negative ? -(int64_t)number : (int64_t)number;
	return 0;
}

/* @+OFFSET counts from where the file would start, if all were mapped like the probed code. */
static int parse_file_offset(struct raw *raw, struct operand *out)
{
	uint64_t address = raw->scope->site.address, in_file;
	int64_t offset;

	if (is_kprobe(raw) || !pp_image_file_offset(raw->scope->image, address, &in_file))
		return pp_fail(
			raw->err, PP_KERNEL_FEATURE,
			"counts from a file's start, which only a uprobe can; name the symbol");
	if (take_offset(raw, take(raw, "-"), &offset))
		return -1;
	raw->verbatim &= raw->scope->target->features.file_offsets;
	out->expr = pp_expr_address(raw->b, address - in_file + (uint64_t)offset);
	return pp_expr_check(out->expr, raw->err);
}

/* `per_cpu` says that it stands in this_cpu_ptr() or this_cpu_read(). */
static int parse_absolute(struct raw *raw, bool per_cpu, struct operand *out)
{
	uint64_t number;
	int64_t offset = 0;

	*out = (struct operand){ .in_memory = true };
	if (take(raw, "+"))
		return parse_file_offset(raw, out);
	if (isdigit((uint8_t)*raw->at)) {
		if (take_number(raw, 0, &number))
			return -1;
		out->expr = pp_expr_constant(raw->b, number);
		return pp_expr_check(out->expr, raw->err);
	}

	const char *name = take_name(raw);
	bool negative = *raw->at == '-';

	if (!name)
		return pp_fail_no_memory(raw->err);
	if (((take(raw, "+") || take(raw, "-")) && take_offset(raw, negative, &offset)) ||
	    pp_symbol_address(raw->scope, name, &out->expr, &number, raw->err))
		return -1;
	if (out->expr->kind == PP_EXPR_THIS_CPU && !per_cpu)
		return pp_fail(raw->err, PP_PER_CPU,
			       "names a per-CPU variable, which has no single address; write "
			       "this_cpu_read(@%s)",
			       name);
	if (out->expr->kind == PP_EXPR_THIS_CPU)
		out->expr = out->expr->left;
	else if (per_cpu)
		return pp_fail(raw->err, PP_BAD_TYPE,
			       "takes '%s' for a per-CPU variable, and it is none", name);
	raw->verbatim = false; /* the target may not know the name */
	out->expr = pp_expr_offset(raw->b, out->expr, offset);
	return pp_expr_check(out->expr, raw->err);
}

static const struct pp_expr *read_operand(const struct raw *raw, struct operand operand,
					  unsigned size)
{
	return operand.in_memory ? pp_expr_load(raw->b, operand.expr, size, operand.user)
				 : operand.expr;
}

static int parse_operand(struct raw *raw, unsigned depth, struct operand *out);

/* After its '('. As in the kernel, @SYMBOL stands for an address here, and is not read. */
static int parse_this_cpu(struct raw *raw, unsigned depth, bool reads, struct operand *out)
{
	bool is_address = take(raw, "@");
	struct operand inner;

	if (!is_kprobe(raw))
		return pp_fail(raw->err, PP_PER_CPU, "is per-CPU data, which only the kernel has");
	if (is_address ? parse_absolute(raw, true, &inner) : parse_operand(raw, depth + 1, &inner))
		return -1;
	if (inner.is_text || !take(raw, ")"))
		return fail_syntax(raw, "an address and ')'");
	raw->verbatim = false; /* as typed, it may exceed the kernel's fetch steps */
	inner.in_memory &= !is_address;
	out->expr = pp_expr_this_cpu(raw->b, read_operand(raw, inner, raw->b->arch->word_size));
	out->in_memory = reads;
	return pp_expr_check(out->expr, raw->err);
}

static int parse_operand(struct raw *raw, unsigned depth, struct operand *out)
{
	*out = (struct operand){ .expr = NULL };
	if (depth > MAX_RAW_DEPTH)
		return pp_fail(raw->err, PP_LIMIT, "has more than %d dereferences", MAX_RAW_DEPTH);
	if (take(raw, "this_cpu_ptr("))
		return parse_this_cpu(raw, depth, false, out);
	if (take(raw, "this_cpu_read("))
		return parse_this_cpu(raw, depth, true, out);
	if (take(raw, "%"))
		return parse_register(raw, out);
	if (take(raw, "$"))
		return parse_variable(raw, out);
	if (take(raw, "\\"))
		return parse_immediate(raw, out);
	if (take(raw, "@"))
		return parse_absolute(raw, false, out);

	bool negative = *raw->at == '-';

	if (!take(raw, "+") && !take(raw, "-"))
		return fail_syntax(raw, "one of % $ \\ @ + -");

	bool user = take(raw, "u");
	struct operand inner;
	int64_t offset;

	if (take_offset(raw, negative, &offset))
		return -1;
	if (!take(raw, "("))
		return fail_syntax(raw, "'('");
	if (parse_operand(raw, depth + 1, &inner))
		return -1;
	if (inner.is_text || !take(raw, ")"))
		return fail_syntax(raw, "an address and ')'");
	raw->verbatim &= !user || raw->scope->target->features.user_memory;
	raw->verbatim &= !user || depth || !raw->cast->elements;
	*out = (struct operand){ .in_memory = true, .user = (user || raw->user) && is_kprobe(raw) };
	out->expr =
		pp_expr_offset(raw->b, read_operand(raw, inner, raw->b->arch->word_size), offset);
	return pp_expr_check(out->expr, raw->err);
}

static int lower(struct raw *raw, struct operand operand, const struct pp_cast *cast,
		 struct pp_value *out)
{
	struct pp_cast word = { .kind = PP_CAST_HEX, .size = raw->b->arch->word_size };

	if (operand.is_text) {
		if (cast->kind != PP_CAST_NONE && (cast->kind != PP_CAST_STRING || cast->elements))
			return pp_fail(raw->err, PP_BAD_TYPE, "is a string");
		out->format = (struct pp_cast){ .kind = PP_CAST_STRING, .size = word.size };
		return 0;
	}
	if (pp_cast_reads_memory(cast) && !operand.in_memory)
		return pp_fail(raw->err, PP_BAD_TYPE, "is not in memory; write +0(...) around it");

	unsigned size = cast->kind == PP_CAST_CHAR ? 1 : cast->size ? cast->size : word.size;

	/* The kernel takes symstr after only some kinds of fetch. */
	raw->verbatim &=
		cast->kind != PP_CAST_SYMBOL_STRING &&
		(cast->kind != PP_CAST_NONE || !operand.in_memory || has_kernels_word(raw));
	if (pp_cast_reads_memory(cast))
		return pp_cast_memory(raw->b, operand.expr, operand.user, cast, out, raw->err);
	return pp_cast_number(raw->b, read_operand(raw, operand, size), word, cast, out, raw->err);
}

int pp_raw_value(struct pp_scope *scope, const struct pp_argument *argument, struct pp_value *out,
		 struct pp_error *err)
{
	const struct pp_cast *cast = &argument->cast;
	bool is_unsized = !cast->size && cast->kind >= PP_CAST_SIGNED && cast->kind <= PP_CAST_HEX;
	struct raw raw = { .scope = scope,
			   .b = &scope->builder,
			   .at = argument->text,
			   .cast = cast,
			   .user = argument->user,
			   .verbatim = !argument->user && !is_unsized,
			   .err = err };
	struct operand operand;

	if (parse_operand(&raw, 0, &operand))
		return -1;
	if (*raw.at)
		return fail_syntax(&raw, "the end");
	if (lower(&raw, operand, cast, out))
		return -1;
	if (!raw.verbatim)
		return out->expr ? 0
				 : pp_fail(err, PP_UNSUPPORTED, "cannot be fetched in this form");
	out->raw = pp_arena_printf(raw.b->arena, "%s%s%s", argument->text, cast->kind ? ":" : "",
				   cast->kind ? cast->text : "");
	return out->raw ? 0 : pp_fail_no_memory(err);
}
