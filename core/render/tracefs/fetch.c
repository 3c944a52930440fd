#include "render/tracefs/fetch.h"

#include <stdio.h>

#include "render/tracefs/limits.h"
#include "render/tracefs/registerless.h"

enum {
	NULL_PAGE_SIZE = 4096
};

struct fetch {
	const struct pp_resolution *resolution;
	const struct pp_features *features;
	const struct pp_arch *arch;
	const struct pp_probe *probe;
	const struct pp_value *value;
	struct pp_text text;
	char *field_type;
	struct pp_error *err;
};

static int fail_computed(struct fetch *fetch, const char *what)
{
	return pp_fail_hint(fetch->err, PP_COMPUTED_VALUE, PP_HINT_USE_BPF,
			    "%s, which tracefs cannot express", what);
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
	/* The function may return nothing, and then the kernel takes no $retval. */
	bool was_named = strchr(fetch->value->text, '%');

	if (fetch->resolution->hook != PP_HOOK_TRAP)
		return pp_render_register_role(fetch->resolution, reg, &fetch->text, fetch->err);
	if (reg->bpf_only)
		return fail_computed(fetch, "needs the program counter");
	if (pp_is_kernel_return(fetch->resolution, fetch->probe) && !arch->retval_is_altered &&
	    !was_named && reg == pp_reg_by_name(arch, arch->result))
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

/* Many kernels add the offset of @+OFFSET twice. But for a return, the PC is the probed address. */
static int add_program_data(struct fetch *fetch, uint64_t address)
{
	const struct pp_reg *pc = pp_reg_by_name(fetch->arch, fetch->arch->pc);
	uint64_t distance = address - fetch->probe->site.address;

	if (fetch->features->file_offsets &&
	    (pp_is_kernel_return(fetch->resolution, fetch->probe) || pc->bpf_only)) {
		pp_text_add(&fetch->text, "@+%" PRId64,
			    (int64_t)(fetch->probe->file_offset + distance));
		return 0;
	}
	if (pp_is_kernel_return(fetch->resolution, fetch->probe))
		return pp_fail_hint(
			fetch->err, PP_UNSUPPORTED, PP_HINT_USE_BPF,
			"is in a position-independent file, whose address a return probe "
			"cannot tell on this kernel");
	if (pc->bpf_only)
		return fail_computed(fetch, "is at a distance from the program counter");
	if (open_dereference(fetch, (int64_t)distance, false))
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

static const struct pp_expr *split_offset(const struct fetch *fetch, const struct pp_expr *address,
					  int64_t *offset)
{
	bool has_offset = address->kind == PP_EXPR_ADD && address->right->kind == PP_EXPR_CONSTANT;

	*offset =
		has_offset ? pp_sign_extend(address->right->value, 8 * fetch->arch->word_size) : 0;
	return has_offset ? address->left : address;
}

static bool is_data(const struct pp_expr *base)
{
	return base->kind == PP_EXPR_ADDRESS || base->kind == PP_EXPR_SYMBOL;
}

static int add_pointer(struct fetch *fetch, const struct pp_expr *pointer);

/* Where per-CPU addresses count from zero, they do not move with the text. */
static int check_moves_with_anchor(struct fetch *fetch, const struct pp_expr *base)
{
	struct pp_anchor anchor = { .offset = 0 };

	if (base->kind == PP_EXPR_ADDRESS &&
	    pp_anchor_data(fetch->resolution, base->value, &anchor, fetch->err))
		return -1;
	if ((uint64_t)anchor.offset <= base->value)
		return 0;
	return pp_fail(
		fetch->err, PP_PER_CPU,
		"is a per-CPU variable that only a unique name in the target's kallsyms can reach");
}

static int add_this_cpu(struct fetch *fetch, const struct pp_expr *address)
{
	int64_t offset;
	const struct pp_expr *base = split_offset(fetch, address, &offset);

	if (!fetch->features->per_cpu)
		return pp_fail(fetch->err, PP_PER_CPU,
			       "is per-CPU data, and the target's tracefs README does not offer "
			       "this_cpu_ptr()");
	pp_text_add(&fetch->text, "this_cpu_ptr(");

	size_t start = fetch->text.length;

	if (is_data(base)) {
		if (check_moves_with_anchor(fetch, base) || add_kernel_data(fetch, base, offset))
			return -1;
	} else if (address->kind == PP_EXPR_CONSTANT) {
		pp_text_add(&fetch->text, "\\0x%" PRIx64,
			    address->value & pp_bit_mask(8 * fetch->arch->word_size));
	} else if (add_pointer(fetch, address) || pp_text_check(&fetch->text, fetch->err)) {
		return -1;
	} else if (fetch->text.chars[start] == '@') {
		/* The kernel would take the pointer's own address. */
		return pp_fail(
			fetch->err, PP_PER_CPU,
			"is behind a per-CPU pointer in a global, which tracefs cannot follow");
	}
	pp_text_add(&fetch->text, ")");
	return 0;
}

/* Whether the kernel has it at hand, with no read of memory. */
static bool is_word(const struct pp_expr *expr)
{
	return expr->kind == PP_EXPR_REGISTER || expr->kind == PP_EXPR_ARGUMENT ||
	       expr->kind == PP_EXPR_CURRENT || expr->kind == PP_EXPR_THIS_CPU;
}

static int add_word(struct fetch *fetch, const struct pp_expr *word)
{
	switch (word->kind) {
	case PP_EXPR_ARGUMENT:
		pp_text_add(&fetch->text, "$arg%" PRIu64, word->value);
		return 0;
	case PP_EXPR_CURRENT:
		if (!fetch->features->current_task)
			return pp_fail_hint(
				fetch->err, PP_KERNEL_FEATURE, PP_HINT_USE_BPF,
				"needs $current, which the target's tracefs README does not offer; "
				"$comm, or the common_pid field of every event, may do");
		pp_text_add(&fetch->text, "$current");
		return 0;
	case PP_EXPR_THIS_CPU:
		return add_this_cpu(fetch, word->left);
	default:
		return add_register(fetch, word->reg);
	}
}

static int add_pointer(struct fetch *fetch, const struct pp_expr *pointer)
{
	unsigned word = fetch->arch->word_size;

	if (is_word(pointer))
		return add_word(fetch, pointer);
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
	int64_t offset;

	user &= is_kprobe(fetch);
	if (constant_of(fetch, address, &constant) && !user) {
		pp_text_add(&fetch->text, "@0x%" PRIx64, constant & pp_bit_mask(bits));
		return 0;
	}
	address = split_offset(fetch, address, &offset);
	if (address->kind == PP_EXPR_ADDRESS && !is_kprobe(fetch))
		return add_program_data(fetch, address->value + (uint64_t)offset);
	if (is_data(address) && !user)
		return add_kernel_data(fetch, address, offset);
	if (open_dereference(fetch, offset, user) || add_pointer(fetch, address))
		return -1;
	pp_text_add(&fetch->text, ")");
	return 0;
}

/*
 * For the types that the kernel rejects after +uOFFSET(...). A plain read goes to user memory too,
 * where the address shows its space.
 */
static int add_unmarked_memory(struct fetch *fetch, const struct pp_expr *address, bool user,
			       const char *what)
{
	if (user && is_kprobe(fetch) && fetch->arch->separate_user_space)
		return fail_computed(fetch, what);
	return add_memory(fetch, address, false);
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

/* `source` is a load or a word. */
static int add_source(struct fetch *fetch, const struct pp_expr *source, struct pp_cast format)
{
	if (source->kind != PP_EXPR_LOAD)
		return add_word(fetch, source);
	if (source->left->kind == PP_EXPR_CONSTANT && source->left->value < NULL_PAGE_SIZE)
		return pp_fail(fetch->err, PP_OPTIMIZED_OUT,
			       "is behind a pointer that is null here, and tracefs would not show "
			       "that the read failed");
	if (format.kind == PP_CAST_SYMBOL_STRING)
		return add_unmarked_memory(fetch, source->left, source->user,
					   "is a symstr in user memory");
	return add_memory(fetch, source->left, source->user);
}

static int check_takes_symstr(struct fetch *fetch, const struct pp_expr *expr)
{
	const struct pp_expr *source = expr->kind == PP_EXPR_BITS ? expr->left : expr;

	if (source->kind == PP_EXPR_REGISTER || source->kind == PP_EXPR_LOAD ||
	    (source->kind == PP_EXPR_ARGUMENT &&
	     !pp_is_kernel_return(fetch->resolution, fetch->probe)))
		return 0;
	return pp_fail(fetch->err, PP_BAD_TYPE,
		       "is not in a register or in memory, as the kernel demands for :symstr; "
		       ":symbol shows the same");
}

static int add_number(struct fetch *fetch, const struct pp_expr *expr, struct pp_cast format)
{
	struct pp_expr field = { .left = expr, .bit_count = 64 };
	uint64_t constant;

	if (format.kind == PP_CAST_SYMBOL_STRING && check_takes_symstr(fetch, expr))
		return -1;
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

	if (!in_memory && !is_word(source))
		return fail_computed(fetch, source->kind == PP_EXPR_OR ? "is made of several pieces"
								       : "is computed");
	if (field.bit_count > width)
		field.bit_count = width;
	if (add_source(fetch, source, format))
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
		return pp_fail_hint(
			fetch->err, PP_COMPUTED_VALUE, PP_HINT_USE_BPF,
			"is in the upper part of a register, where tracefs cannot extend "
			"its sign; cast it to :u for the bits");
	if (field.is_signed)
		return pp_fail_hint(
			fetch->err, PP_SIGNED_BITFIELD, PP_HINT_USE_BPF,
			"is a signed field of %u bits, and tracefs cannot extend its sign; cast it "
			"to :u for the bits",
			field.bit_count);

	unsigned container = in_memory ? width : 8;

	while (container < field.bit_offset + field.bit_count)
		container *= 2;
	pp_text_add(&fetch->text, ":b%u@%u/%u", field.bit_count, field.bit_offset, container);
	return set_type(fetch, (struct pp_cast){ .kind = PP_CAST_UNSIGNED, .size = container / 8 });
}

static int add_name(struct fetch *fetch, const struct pp_value *value)
{
	if (add_pointer(fetch, value->expr))
		return -1;
	pp_text_add(&fetch->text, ":%s", value->name_type);
	return set_type(fetch, value->format);
}

static int add_value(struct fetch *fetch, const struct pp_value *value)
{
	struct pp_cast format = value->format;
	bool is_string = format.kind == PP_CAST_STRING || format.kind == PP_CAST_USER_STRING;
	bool is_native = fetch->resolution->target->arch->word_size == fetch->arch->word_size;

	if (value->raw && (is_native || !value->expr)) {
		pp_text_add(&fetch->text, "%s", value->raw);
		return set_type(fetch, format);
	}
	if (value->name_type)
		return add_name(fetch, value);
	if (!is_string && !format.elements)
		return add_number(fetch, value->expr, format);
	if (is_string && format.elements && !is_native)
		return pp_fail(fetch->err, PP_POINTER_WIDTH,
			       "is an array of pointers narrower than this kernel's");
	/* ustring says where the characters are; any other read says it in the operand. */
	if (is_string && !format.elements)
		format.kind = value->user && is_kprobe(fetch) ? PP_CAST_USER_STRING : format.kind;
	if (is_string ? add_memory(fetch, value->expr, value->user && format.elements)
		      : add_unmarked_memory(fetch, value->expr, value->user,
					    "is an array in user memory"))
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
			       .value = value,
			       .field_type = field_type,
			       .err = err };
	int status = add_value(&fetch, value);

	if (!status)
		status = pp_text_check(&fetch.text, err);
	if (!status)
		status = pp_check_fetch_limits(fetch.features, fetch.text.chars, err);
	if (!status)
		pp_text_add(out, "%s", fetch.text.chars);
	else if (pp_is_refusal(err))
		pp_error_set_from(err, err, "'%s' %s", value->text, err->message);
	pp_text_fini(&fetch.text);
	return status;
}

bool pp_is_tracefs_symbol(const char *name)
{
	return *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz"
					   "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$")];
}
