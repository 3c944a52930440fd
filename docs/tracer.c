/*
 * Usage: tracer PROGRAM PATH_ON_TARGET SPEC > tracer.bpf.c
 * A tracer with a code generator of its own: it writes a BPF source that prints a spec's numbers,
 * and enums by name. probeproof says where each value is and what type it has.
 */
#include <inttypes.h>
#include <probeproof.h>
#include <stdio.h>
#include <string.h>

#define SIZED(type, name) struct type name = { .struct_size = sizeof(name) }

static struct pp_error err = { PP_UNSUPPORTED, "this tracer cannot write that" };
static SIZED(pp_arch_info, kernel);

static int emit(const char *before, const struct pp_expr *expr, const char *after);

static int on_constant(void *context, uint64_t value)
{
	return fprintf(context, "%" PRIu64 "ULL", value) < 0 ? -1 : 0;
}

static int on_register(void *context, const char *name, uint32_t offset)
{
	fprintf(context, "/* %s */ (__u64)*(volatile __u%u *)(ctx + %" PRIu32 ")", name,
		8 * kernel.word_size, offset);
	return 0;
}

static int on_load(void *context, const struct pp_expr *address, unsigned size, bool user)
{
	fprintf(context, "({ __u%u to; failed |= bpf_probe_read_%s(&to, %u, ", 8 * size,
		user ? "user" : "kernel", size);
	return emit("(void *)(", address, ")); (__u64)to; })");
}

static int on_bits(void *context, const struct pp_expr *from, unsigned offset, unsigned count,
		   bool is_signed)
{
	int status = emit(is_signed ? "(__u64)((__s64)(" : "((", from, " << ");

	fprintf(context, "%u) >> %u)", 64 - offset - count, 64 - count);
	return status;
}

static int on_binary(void *context, enum pp_expr_kind kind, const struct pp_expr *left,
		     const struct pp_expr *right)
{
	static const char *const signs[] = {
		[PP_EXPR_ADD] = " + ", [PP_EXPR_SUB] = " - ", [PP_EXPR_MUL] = " * ",
		[PP_EXPR_AND] = " & ", [PP_EXPR_OR] = " | ",  [PP_EXPR_XOR] = " ^ ",
	};

	(void)context;
	if (kind > PP_EXPR_XOR || !signs[kind])
		return -1;
	return emit("(", left, signs[kind]) ? -1 : emit("", right, ")");
}

/* A node that has no callback here is refused, so nothing wrong is ever written. */
static int emit(const char *before, const struct pp_expr *expr, const char *after)
{
	static const struct pp_expr_visitor visitor = {
		.struct_size = sizeof(visitor),
		.constant = on_constant,
		.reg = on_register,
		.load = on_load,
		.bits = on_bits,
		.binary = on_binary,
	};

	fputs(before, stdout);
	return pp_expr_visit(expr, &visitor, stdout, &err) || fputs(after, stdout) < 0 ? -1 : 0;
}

static bool fits_in_quotes(const char *text)
{
	return text && !strpbrk(text, "\"\\\n%:");
}

static int emit_value(const struct pp_resolution *resolution, size_t site, size_t index,
		      const struct pp_value_info *value)
{
	SIZED(pp_member_info, member);
	SIZED(pp_value_type, typed);
	const struct pp_expr *expr;
	size_t count;

	if (value->is_string || value->elements ||
	    pp_resolution_expr(resolution, site, index, &expr, &err) ||
	    pp_resolution_type(resolution, site, index, &typed, &err) ||
	    pp_type_count_members(typed.type, &count, &err) ||
	    emit("\tfailed = 0;\n\tvalue = ", expr, ";\n"))
		return -1;
	printf("\tif (failed) bpf_printk(\"%s is unreadable\");\n", value->name);
	for (size_t i = 0; pp_type_member(typed.type, i, &member); i++)
		if (member.role == PP_MEMBER_ENUMERATOR && fits_in_quotes(member.name))
			printf("\telse if (value == %" PRIu64 "ULL) bpf_printk(\"%s=%s\");\n",
			       member.value, value->name, member.name);
	printf("\telse bpf_printk(\"%s=%%ll%c\", value);\n", value->name,
	       value->is_signed ? 'd' : 'u');
	return 0;
}

static int emit_source(const struct pp_resolution *resolution, const char *path)
{
	SIZED(pp_site_source, place);
	struct pp_value_info value;
	struct pp_site_info site;

	puts("#include <linux/bpf.h>\n#include <bpf/bpf_helpers.h>\n"
	     "char LICENSE[] SEC(\"license\") = \"Dual BSD/GPL\";");
	for (size_t i = 0; pp_resolution_site(resolution, i, &site); i++) {
		pp_resolution_source(resolution, i, &place);
		if (site.is_return || !fits_in_quotes(path) || !fits_in_quotes(place.symbol))
			return -1;
		printf("SEC(\"uprobe/%s:%s+%" PRIu64 "\") int site%zu(char *ctx)\n{\n"
		       "\t__u64 value, failed;\n",
		       path, place.symbol, place.symbol_offset, i);
		for (size_t n = 0; pp_resolution_value(resolution, i, n, &value); n++)
			if (emit_value(resolution, i, n, &value))
				return -1;
		puts("\treturn 0;\n}");
	}
	return 0;
}

int main(int argc, char **argv)
{
	const struct pp_resolve_options options = { .purpose = PP_FOR_BPF, .strict = true };
	struct pp_resolution *resolution;
	struct pp_target *target;
	struct pp_image *image;
	struct pp_spec *spec;

	if (argc != 4)
		return 2;
	if (!pp_spec_parse(argv[3], &spec, &err) &&
	    !pp_image_open(argv[1], PP_IMAGE_USER, NULL, &image, &err) &&
	    !pp_target_new(pp_image_arch(image), &target, &err) &&
	    !pp_resolve(image, target, spec, &options, &resolution, &err)) {
		pp_arch_describe(pp_image_arch(image), &kernel);
		if (!emit_source(resolution, argv[2]))
			return 0;
	}
	fprintf(stderr, "%s [%s]\n", err.message, pp_reason_name(err.reason));
	return 1;
}
