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

static const char *const select_form[] = { "(", " ? ", " : ", ")" };

/* libbpf fills in such an extern from kallsyms. */
static int render_address(const struct pp_bpf_place *place, const struct pp_expr *expr,
			  struct pp_text *out, struct pp_error *err)
{
	struct pp_anchor anchor;

	if (place->addressing == PP_BPF_ADDRESS_FROM_ENTRY)
		return pp_fail_hint(
			err, PP_UNSUPPORTED, PP_HINT_USE_BPF_LOADER,
			"at a return, a header cannot reach a global of a position-independent "
			"file");
	if (pp_bpf_anchor_of(place, expr, &anchor, err))
		return -1;
	for (const char *at = anchor.symbol; *at; at++)
		if (*at != '_' && !isalnum((unsigned char)*at))
			return pp_fail_hint(err, PP_UNSUPPORTED, PP_HINT_USE_BPF_LOADER,
					    "libbpf cannot find %s for a header", anchor.symbol);
	pp_text_add(out,
		    "({ extern const void %s __attribute__((section(\".ksyms\"))); "
		    "(pp_u64)&%s + %#" PRIx64 "ULL; })",
		    anchor.symbol, anchor.symbol, (uint64_t)anchor.offset);
	return 0;
}

int pp_bpf_render_c(const struct pp_bpf_place *place, const struct pp_expr *expr,
		    struct pp_text *out, struct pp_error *err)
{
	const struct pp_expr *operands[] = { expr->condition, expr->left, expr->right };
	const char *const *form;

	switch (expr->kind) {
	case PP_EXPR_CONSTANT:
		pp_text_add(out, "%#" PRIx64 "ULL", expr->value);
		return 0;
	case PP_EXPR_REGISTER:
		pp_text_add(out, "pp_register(ctx, %d, %" PRIu32 ")", place->kernel->word_size * 8,
			    expr->reg->offset);
		return 0;
	case PP_EXPR_ADDRESS:
	case PP_EXPR_SYMBOL:
		return render_address(place, expr, out, err);
	case PP_EXPR_CURRENT:
		pp_text_add(out, "((pp_u64 (*)(void))%d)()", PP_BPF_GET_CURRENT_TASK);
		return 0;
	case PP_EXPR_LOAD:
		pp_text_add(out, "pp_load(&err, %d, ", expr->size);
		if (pp_bpf_render_c(place, expr->left, out, err))
			return -1;
		pp_text_add(out, ", %d, %d)", expr->user ? PP_BPF_READ_USER : PP_BPF_READ_KERNEL,
			    pp_bpf_tries_user(place, expr->user) ? PP_BPF_READ_USER : 0);
		return 0;
	case PP_EXPR_BITS:
		pp_text_add(out, "%s", expr->is_signed ? "(pp_u64)((long long)(" : "((");
		if (pp_bpf_render_c(place, expr->left, out, err))
			return -1;
		pp_text_add(out, " << %d) >> %d)", 64 - expr->bit_offset - expr->bit_count,
			    64 - expr->bit_count);
		return 0;
	case PP_EXPR_SELECT:
		form = select_form;
		break;
	default:
		form = binary_forms[expr->kind];
	}
	for (size_t i = 0; i < PP_COUNT(operands); i++) {
		if (!operands[i])
			continue;
		pp_text_add(out, "%s", *form++);
		if (pp_bpf_render_c(place, operands[i], out, err))
			return -1;
	}
	pp_text_add(out, "%s", *form);
	return 0;
}
