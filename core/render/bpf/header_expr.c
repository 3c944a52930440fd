/* Value expressions as C. */
#include <ctype.h>

#include "render/bpf/header.h"

/*
 * A register is loaded in assembly, since the verifier refuses the pointer into the context that
 * clang makes when it merges two such loads.
 */
static const char support[] =
	"#if (defined(__bpf__) || defined(__BPF_TRACING__)) && !defined(PP_INLINE)\n"
	"#define PP_INLINE static inline __attribute__((always_inline, unused))\n"
	"typedef unsigned long long pp_u64;\n"
	"typedef long (*pp_reader)(void *to, unsigned int size, pp_u64 from);\n"
	"\n"
	"#define pp_register(ctx, bits, offset) ({ \\\n"
	"\tpp_u64 pp_value; \\\n"
	"\t__asm__ volatile(\"%0 = *(u\" #bits \" *)(%1 + \" #offset \")\" "
	": \"=r\"(pp_value) : \"r\"(ctx)); \\\n"
	"\tpp_value; })\n"
	"\n"
	"/* Tries the helper `second`, unless it is 0, where `first` fails. */\n"
	"PP_INLINE void pp_read(int *err, void *to, unsigned int size, pp_u64 from, long first,\n"
	"\t\t       long second)\n"
	"{\n"
	"\tlong status = ((pp_reader)first)(to, size, from);\n"
	"\n"
	"\tif (status < 0 && second)\n"
	"\t\tstatus = ((pp_reader)second)(to, size, from);\n"
	"\tif (status < 0)\n"
	"\t\t*err = (int)status;\n"
	"}\n"
	"\n"
	"PP_INLINE pp_u64 pp_load(int *err, unsigned int size, pp_u64 from, long first, "
	"long second)\n"
	"{\n"
	"\tunion { unsigned char b; unsigned short h; unsigned int w; pp_u64 d; } to;\n"
	"\n"
	"\tpp_read(err, &to, size, from, first, second);\n"
	"\treturn size == 1 ? to.b : size == 2 ? to.h : size == 4 ? to.w : to.d;\n"
	"}\n"
	"\n"
	"PP_INLINE pp_u64 pp_div(pp_u64 a, pp_u64 b) { return b ? a / b : 0; }\n"
	"PP_INLINE pp_u64 pp_mod(pp_u64 a, pp_u64 b) { return b ? a % b : a; }\n"
	"PP_INLINE pp_u64 pp_sign(pp_u64 a, pp_u64 sign) { return sign >> 63 ? -a : a; }\n"
	"PP_INLINE pp_u64 pp_sdiv(pp_u64 a, pp_u64 b)\n"
	"{\n"
	"\treturn pp_sign(pp_div(pp_sign(a, a), pp_sign(b, b)), a ^ b);\n"
	"}\n"
	"#endif\n";

void pp_bpf_render_support(struct pp_text *out)
{
	pp_text_add(out, "%s", support);
}

/* The text before, between and after the operands. Every form has the type pp_u64. */
static const char *const binary_forms[][3] = {
	[PP_EXPR_ADD] = { "(", " + ", ")" },
	[PP_EXPR_SUB] = { "(", " - ", ")" },
	[PP_EXPR_MUL] = { "(", " * ", ")" },
	[PP_EXPR_DIV] = { "pp_div(", ", ", ")" },
	[PP_EXPR_MOD] = { "pp_mod(", ", ", ")" },
	[PP_EXPR_SIGNED_DIV] = { "pp_sdiv(", ", ", ")" },
	[PP_EXPR_AND] = { "(", " & ", ")" },
	[PP_EXPR_OR] = { "(", " | ", ")" },
	[PP_EXPR_XOR] = { "(", " ^ ", ")" },
	[PP_EXPR_SHL] = { "(", " << (", " & 63))" },
	[PP_EXPR_SHR] = { "(", " >> (", " & 63))" },
	[PP_EXPR_SIGNED_SHR] = { "(pp_u64)((long long)", " >> (", " & 63))" },
	[PP_EXPR_EQUAL] = { "(pp_u64)(", " == ", ")" },
	[PP_EXPR_LESS] = { "(pp_u64)(", " < ", ")" },
	[PP_EXPR_SIGNED_LESS] = { "(pp_u64)((long long)", " < (long long)", ")" },
};

struct writer {
	const struct pp_bpf_place *place;
	const struct pp_bpf_saved *saved;
	struct pp_text *out;
	struct pp_error *err;
};

static int write_operand(struct writer *w, const struct pp_expr *operand, const char *before,
			 const char *after)
{
	pp_text_add(w->out, "%s", before);
	if (pp_bpf_render_c(w->place, w->saved, operand, w->out, w->err))
		return -1;
	pp_text_add(w->out, "%s", after);
	return 0;
}

static int write_constant(void *context, uint64_t value)
{
	struct writer *w = context;

	pp_text_add(w->out, "%#" PRIx64 "ULL", value);
	return 0;
}

static int write_register(void *context, const char *name, uint32_t offset)
{
	struct writer *w = context;

	(void)name;
	pp_text_add(w->out, "pp_register(ctx, %d, %" PRIu32 ")", w->place->kernel->word_size * 8,
		    offset);
	return 0;
}

/* libbpf fills in such an extern from kallsyms. */
static int write_anchor(struct writer *w, struct pp_anchor anchor)
{
	for (const char *at = anchor.symbol; *at; at++)
		if (*at != '_' && !isalnum((unsigned char)*at))
			return pp_fail_hint(w->err, PP_UNSUPPORTED, PP_HINT_USE_BPF_LOADER,
					    "libbpf cannot find %s for a header", anchor.symbol);
	pp_text_add(w->out,
		    "({ extern const void %s __attribute__((section(\".ksyms\"))); "
		    "(pp_u64)&%s + %#" PRIx64 "ULL; })",
		    anchor.symbol, anchor.symbol, (uint64_t)anchor.offset);
	return 0;
}

static int write_address(void *context, uint64_t address)
{
	struct writer *w = context;
	struct pp_anchor anchor;

	if (w->place->addressing == PP_BPF_ADDRESS_FROM_ENTRY)
		return pp_fail_hint(
			w->err, PP_UNSUPPORTED, PP_HINT_USE_BPF_LOADER,
			"at a return, a header cannot reach a global of a position-independent "
			"file");
	return pp_bpf_anchor_of(w->place->resolution, address, &anchor, w->err)
		       ? -1
		       : write_anchor(w, anchor);
}

static int write_symbol(void *context, const char *name)
{
	return write_anchor(context, (struct pp_anchor){ .symbol = name });
}

static int write_current(void *context)
{
	struct writer *w = context;

	pp_text_add(w->out, "((pp_u64 (*)(void))%d)()", PP_BPF_GET_CURRENT_TASK);
	return 0;
}

static int write_load(void *context, const struct pp_expr *address, unsigned size, bool user)
{
	struct writer *w = context;

	pp_text_add(w->out, "pp_load(&err, %u", size);
	if (write_operand(w, address, ", ", ", "))
		return -1;
	pp_text_add(w->out, "%d, %d)", user ? PP_BPF_READ_USER : PP_BPF_READ_KERNEL,
		    pp_bpf_tries_user(w->place, user) ? PP_BPF_READ_USER : 0);
	return 0;
}

static int write_bits(void *context, const struct pp_expr *from, unsigned offset, unsigned count,
		      bool is_signed)
{
	struct writer *w = context;

	if (write_operand(w, from, is_signed ? "(pp_u64)((long long)(" : "((", " << "))
		return -1;
	pp_text_add(w->out, "%u) >> %u)", 64 - offset - count, 64 - count);
	return 0;
}

static int write_select(void *context, const struct pp_expr *condition, const struct pp_expr *then,
			const struct pp_expr *otherwise)
{
	if (write_operand(context, condition, "(", "") || write_operand(context, then, " ? ", ""))
		return -1;
	return write_operand(context, otherwise, " : ", ")");
}

static int write_binary(void *context, enum pp_expr_kind kind, const struct pp_expr *left,
			const struct pp_expr *right)
{
	const char *const *form = binary_forms[kind];

	return write_operand(context, left, form[0], form[1])
		       ?: write_operand(context, right, "", form[2]);
}

int pp_bpf_render_c(const struct pp_bpf_place *place, const struct pp_bpf_saved *saved,
		    const struct pp_expr *expr, struct pp_text *out, struct pp_error *err)
{
	static const struct pp_expr_visitor visitor = {
		.struct_size = sizeof(visitor),
		.constant = write_constant,
		.reg = write_register,
		.address = write_address,
		.symbol = write_symbol,
		.current = write_current,
		.load = write_load,
		.bits = write_bits,
		.select = write_select,
		.binary = write_binary,
	};

	if (pp_expr_is_cpu(expr)) {
		pp_text_add(out, "(pp_u64)((unsigned int (*)(void))%d)()", PP_BPF_GET_CPU);
		return 0;
	}
	if (expr->kind == PP_EXPR_AT_ENTRY) {
		pp_text_add(out, "saved[%zu]", pp_bpf_saved_slot(saved, expr));
		return 0;
	}
	return pp_expr_visit(expr, &visitor, &(struct writer){ place, saved, out, err }, err);
}
