#include "tracefs/fetch.h"

#include <stdio.h>

enum {
	MAX_FETCH_LENGTH = 63
};

struct fetch {
	const struct pp_resolution *resolution;
	const struct pp_features *features;
	const struct pp_arch *arch;
	const struct pp_probe *probe;
	struct pp_text text;
	char *field_type;
	struct pp_error *err;
};

static int fail_computed(struct fetch *fetch, const char *what)
{
	return pp_fail(fetch->err, PP_COMPUTED_VALUE,
		       "%s, which tracefs cannot express; 'probeproof bpf' can fetch it", what);
}

static int need(struct fetch *fetch, bool feature, const char *name)
{
	if (feature)
		return 0;
	return pp_fail(fetch->err, PP_KERNEL_FEATURE,
		       "needs %s, which the target's tracefs README does not offer", name);
}

static bool is_kprobe(const struct fetch *fetch)
{
	return fetch->resolution->kind == PP_KPROBE;
}

/* A program that is not position independent runs at its link-time addresses. */
static bool constant_of(const struct fetch *fetch, const struct pp_expr *expr, uint64_t *out)
{
	uint64_t offset = 0;

	if (expr->kind == PP_EXPR_ADD && expr->right->kind == PP_EXPR_CONSTANT) {
		offset = expr->right->value;
		expr = expr->left;
	}
	*out = expr->value + offset;
	return expr->kind == PP_EXPR_CONSTANT ||
	       (expr->kind == PP_EXPR_ADDRESS && !is_kprobe(fetch) &&
		!pp_image_info(fetch->resolution->image)->position_independent);
}

static int add_register(struct fetch *fetch, const struct pp_reg *reg)
{
	const struct pp_arch *arch = fetch->arch;

	if (reg->bpf_only)
		return fail_computed(fetch, "needs the program counter");
	if (fetch->resolution->is_return && !arch->retval_is_altered &&
	    reg == pp_reg_by_name(arch, arch->result))
		pp_text_add(&fetch->text, "$retval");
	else
		pp_text_add(&fetch->text, "%%%s", reg->name);
	return 0;
}

static int add_memory(struct fetch *fetch, const struct pp_expr *address, bool user);

static int open_dereference(struct fetch *fetch, int64_t offset, bool user)
{
	if (offset < -INT32_MAX || offset > INT32_MAX)
		return fail_computed(fetch, "is more than 2 GiB from its base");
	if (user && need(fetch, fetch->features->user_memory, "+u<offset>(...)"))
		return -1;
	pp_text_add(&fetch->text, "%c%s%" PRId64 "(", offset < 0 ? '-' : '+', user ? "u" : "",
		    offset < 0 ? -offset : offset);
	return 0;
}

/* @+OFFSET would do, but many kernels add the offset twice. The PC is the probed address. */
static int add_program_data(struct fetch *fetch, uint64_t address)
{
	const struct pp_reg *pc = pp_reg_by_name(fetch->arch, fetch->arch->pc);

	if (fetch->resolution->is_return)
		return pp_fail(fetch->err, PP_UNSUPPORTED,
			       "is in a position-independent file, whose address a return probe "
			       "cannot tell");
	if (pc->bpf_only)
		return fail_computed(fetch, "is at a distance from the program counter");
	if (open_dereference(fetch, (int64_t)(address - fetch->probe->site.address), false))
		return -1;
	pp_text_add(&fetch->text, "%%%s)", pc->name);
	return 0;
}

static int add_kernel_data(struct fetch *fetch, const struct pp_expr *base, int64_t offset)
{
	struct pp_anchor anchor = { .symbol = base->symbol };

	if (base->kind == PP_EXPR_ADDRESS &&
	    pp_anchor_data(fetch->resolution, base->value, &anchor, fetch->err))
		return -1;
	if (!pp_is_tracefs_symbol(anchor.symbol))
		return pp_fail(fetch->err, PP_UNSUPPORTED,
			       "has a symbol that tracefs cannot spell");
	pp_text_add(&fetch->text, "@%s%+" PRId64, anchor.symbol,
		    (int64_t)((uint64_t)anchor.offset + (uint64_t)offset));
	return 0;
}

static int add_pointer(struct fetch *fetch, const struct pp_expr *pointer)
{
	unsigned word = fetch->arch->word_size;

	if (pointer->kind == PP_EXPR_REGISTER)
		return add_register(fetch, pointer->reg);
	if (pointer->kind != PP_EXPR_LOAD || pointer->size != word)
		return fail_computed(fetch, "is at a computed address");
	if (fetch->resolution->target->arch->word_size != word)
		return pp_fail(
			fetch->err, PP_POINTER_WIDTH,
			"is behind a %u-bit pointer, which this kernel would read as %u bits",
			8 * word, 8 * fetch->resolution->target->arch->word_size);
	return add_memory(fetch, pointer->left, pointer->user);
}

static int add_memory(struct fetch *fetch, const struct pp_expr *address, bool user)
{
	unsigned bits = 8 * fetch->arch->word_size;
	uint64_t constant;
	int64_t offset = 0;

	user &= is_kprobe(fetch);
	if (constant_of(fetch, address, &constant) && !user) {
		pp_text_add(&fetch->text, "@0x%" PRIx64, constant & pp_bit_mask(bits));
		return 0;
	}
	if (address->kind == PP_EXPR_ADD && address->right->kind == PP_EXPR_CONSTANT) {
		offset = pp_sign_extend(address->right->value, bits);
		address = address->left;
	}
	if (address->kind == PP_EXPR_ADDRESS && !is_kprobe(fetch))
		return add_program_data(fetch, address->value + (uint64_t)offset);
	if ((address->kind == PP_EXPR_ADDRESS || address->kind == PP_EXPR_SYMBOL) && !user)
		return add_kernel_data(fetch, address, offset);
	if (open_dereference(fetch, offset, user) || add_pointer(fetch, address))
		return -1;
	pp_text_add(&fetch->text, ")");
	return 0;
}

/* Sets the field's type, after checking that the target has it. */
static int set_type(struct fetch *fetch, struct pp_cast format)
{
	const struct pp_features *features = fetch->features;
	const char *name = format.kind == PP_CAST_SIGNED ? "s" : "u";
	bool is_offered = true, is_sized = false;

	switch (format.kind) {
	case PP_CAST_STRING:
		name = "string";
		break;
	case PP_CAST_USER_STRING:
		name = "ustring";
		is_offered = features->user_memory;
		break;
	case PP_CAST_CHAR:
		name = "char";
		is_offered = features->char_type;
		break;
	case PP_CAST_SYMBOL:
		name = "symbol";
		is_offered = features->symbol_type && is_kprobe(fetch);
		break;
	case PP_CAST_SYMBOL_STRING:
		name = "symstr";
		is_offered = features->symbol_string_type && is_kprobe(fetch) && !format.elements;
		break;
	default:
		name = format.kind == PP_CAST_HEX && features->hex_types ? "x" : name;
		is_sized = true;
	}
	if (need(fetch, is_offered, name) ||
	    (format.elements && need(fetch, features->arrays, "an array type")))
		return -1;

	int length = is_sized ? snprintf(fetch->field_type, PP_FIELD_TYPE_SIZE, "%s%u", name,
					 8 * format.size)
			      : snprintf(fetch->field_type, PP_FIELD_TYPE_SIZE, "%s", name);

	if (format.elements)
		snprintf(fetch->field_type + length, PP_FIELD_TYPE_SIZE - length, "[%u]",
			 format.elements);
	return 0;
}

static int add_type(struct fetch *fetch, struct pp_cast format)
{
	if (set_type(fetch, format))
		return -1;
	pp_text_add(&fetch->text, ":%s", fetch->field_type);
	return 0;
}

/* The kernel parses an immediate as its own long, and zero-extends that to a wider field. */
static int add_constant(struct fetch *fetch, uint64_t value, struct pp_cast format)
{
	unsigned word = fetch->resolution->target->arch->word_size;
	bool is_negative = format.kind == PP_CAST_SIGNED && (int64_t)value < 0;

	if (!fetch->features->immediates)
		return pp_fail(fetch->err, PP_KERNEL_FEATURE,
			       "is a constant, and the target's tracefs README does not offer "
			       "\\imm-value");
	if (is_negative ? pp_sign_extend(value, 8 * word) != (int64_t)value
			: value > pp_bit_mask(8 * word))
		return fail_computed(fetch, "is a constant wider than the kernel's word");
	if (is_negative && format.size > word)
		format.size = word;
	if (is_negative)
		pp_text_add(&fetch->text, "\\%" PRId64, (int64_t)value);
	else
		pp_text_add(&fetch->text, "\\%" PRIu64, value);
	return add_type(fetch, format);
}

static bool is_whole_type(unsigned bits)
{
	return bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

static int add_number(struct fetch *fetch, const struct pp_expr *expr, struct pp_cast format)
{
	struct pp_expr field = { .left = expr, .bit_count = 64 };
	uint64_t constant;

	if (expr->kind == PP_EXPR_BITS)
		field = *expr;
	if (constant_of(fetch, field.left, &constant)) {
		constant = constant >> field.bit_offset & pp_bit_mask(field.bit_count);
		return add_constant(fetch,
				    field.is_signed
					    ? (uint64_t)pp_sign_extend(constant, field.bit_count)
					    : constant,
				    format);
	}

	const struct pp_expr *source = field.left;
	bool in_memory = source->kind == PP_EXPR_LOAD;
	unsigned width = 8 * (in_memory ? source->size : fetch->arch->word_size);

	if (!in_memory && source->kind != PP_EXPR_REGISTER)
		return fail_computed(fetch, source->kind == PP_EXPR_OR ? "is made of several pieces"
								       : "is computed");
	if (field.bit_count > width)
		field.bit_count = width;
	if (in_memory ? add_memory(fetch, source->left, source->user)
		      : add_register(fetch, source->reg))
		return -1;

	/* A type reads that many bytes from memory, but cuts a register to its low bits. */
	bool is_plain = !field.bit_offset && is_whole_type(field.bit_count) &&
			(!in_memory || field.bit_count == width);
	bool is_number = format.kind <= PP_CAST_HEX;

	if (field.is_signed && format.kind != PP_CAST_SIGNED)
		return fail_computed(fetch, "is sign-extended and then shown as unsigned");
	if (is_plain && (is_number || 8 * format.size == field.bit_count)) {
		if (format.kind == PP_CAST_SIGNED && !field.is_signed && field.bit_count < 64)
			format.kind = PP_CAST_UNSIGNED;
		format.size = field.bit_count / 8;
		return add_type(fetch, format);
	}
	if (!is_number)
		return fail_computed(fetch, "is only a part of what holds it");
	if (field.is_signed && !in_memory && is_whole_type(field.bit_count) &&
	    field.bit_offset % 8 == 0)
		return pp_fail(fetch->err, PP_COMPUTED_VALUE,
			       "is in the upper part of a register, where tracefs cannot extend "
			       "its sign; cast it to :u for the bits, or use 'probeproof bpf'");
	if (field.is_signed)
		return pp_fail(
			fetch->err, PP_SIGNED_BITFIELD,
			"is a signed field of %u bits, and tracefs cannot extend its sign; cast it "
			"to :u for the bits, or use 'probeproof bpf'",
			field.bit_count);

	unsigned container = in_memory ? width : 8;

	while (container < field.bit_offset + field.bit_count)
		container *= 2;
	pp_text_add(&fetch->text, ":b%u@%u/%u", field.bit_count, field.bit_offset, container);
	return set_type(fetch, (struct pp_cast){ .kind = PP_CAST_UNSIGNED, .size = container / 8 });
}

static bool has_pointer_chain(const struct pp_value *value)
{
	const char *first = strchr(value->raw, '(');

	return first && strpbrk(first + 1, "(@");
}

static int add_value(struct fetch *fetch, const struct pp_value *value)
{
	struct pp_cast format = value->format;
	bool is_string = format.kind == PP_CAST_STRING || format.kind == PP_CAST_USER_STRING;
	bool is_native = fetch->resolution->target->arch->word_size == fetch->arch->word_size;

	if (value->raw && (is_native || !value->expr || !has_pointer_chain(value))) {
		pp_text_add(&fetch->text, "%s", value->raw);
		return set_type(fetch, format);
	}
	if (!is_string && !format.elements)
		return add_number(fetch, value->expr, format);
	if (is_string && format.elements && !is_native)
		return pp_fail(fetch->err, PP_POINTER_WIDTH,
			       "is an array of pointers narrower than this kernel's");
	/* ustring says where the characters are; any other read says it in the operand. */
	if (is_string && !format.elements)
		format.kind = value->user && is_kprobe(fetch) ? PP_CAST_USER_STRING : format.kind;
	if (add_memory(fetch, value->expr, value->user && format.elements))
		return -1;
	return add_type(fetch, format);
}

int pp_render_fetch(const struct pp_resolution *resolution, const struct pp_probe *probe,
		    const struct pp_value *value, struct pp_text *out,
		    char field_type[PP_FIELD_TYPE_SIZE], struct pp_error *err)
{
	struct fetch fetch = { .resolution = resolution,
			       .features = &resolution->target->features,
			       .arch = pp_image_arch(resolution->image),
			       .probe = probe,
			       .field_type = field_type,
			       .err = err };
	int status = add_value(&fetch, value);

	if (!status)
		status = pp_text_check(&fetch.text, err);
	if (!status && fetch.text.length > MAX_FETCH_LENGTH)
		status = pp_fail(err, PP_LIMIT,
				 "takes %zu characters to fetch, and the kernel's limit is %d; "
				 "'probeproof bpf' has none",
				 fetch.text.length, MAX_FETCH_LENGTH);
	if (!status)
		pp_text_add(out, "%s", fetch.text.chars);
	else if (pp_is_refusal(err))
		pp_error_set(err, err->reason, "'%s' %s", value->text, err->message);
	pp_text_fini(&fetch.text);
	return status;
}

bool pp_is_tracefs_symbol(const char *name)
{
	return *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz"
					   "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$")];
}
