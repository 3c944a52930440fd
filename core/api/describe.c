/* The public views of architectures, images and specs. */
#include "base/sized.h"
#include "image/image.h"
#include "spec/spec.h"

void pp_arch_describe(const struct pp_arch *arch, struct pp_arch_info *out)
{
	pp_give_sized(out, .word_size = arch->word_size, .big_endian = arch->big_endian,
		      .separate_user_space = arch->separate_user_space);
}

static const char *role_of(const struct pp_arch *arch, const struct pp_reg *reg)
{
	if (strcmp(reg->name, arch->sp) == 0)
		return "stack pointer";
	if (strcmp(reg->name, arch->pc) == 0)
		return "program counter";
	return strcmp(reg->name, arch->result) == 0 ? "return value" : NULL;
}

bool pp_arch_register(const struct pp_arch *arch, size_t index, struct pp_register_info *out)
{
	if (index >= arch->reg_count)
		return false;

	const struct pp_reg *reg = &arch->regs[index];

	return pp_give_sized(out, .name = reg->name, .alias = reg->alias,
			     .role = role_of(arch, reg),
			     .dwarf = reg->dwarf == PP_NO_DWARF ? -1 : reg->dwarf,
			     .offset = reg->offset, .in_tracefs = !reg->bpf_only);
}

void pp_image_describe(const struct pp_image *image, struct pp_image_summary *out)
{
	const struct pp_image_info *info = pp_image_info(image);

	pp_give_sized(out, .kind = info->kind, .path = info->path, .module = info->module);
}

int pp_image_find_symbol(struct pp_image *image, uint64_t address, struct pp_symbol_info *out,
			 struct pp_error *err)
{
	struct pp_symbol symbol;

	if (pp_image_symbol_at(image, address, &symbol, err))
		return -1;
	pp_give_sized(out, .name = symbol.name, .address = symbol.address, .size = symbol.size);
	return 0;
}

int pp_image_count_symbols(struct pp_image *image, const char *name, size_t *out,
			   struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };

	if (pp_image_symbols_named(image, name, &symbols, err))
		return -1;
	*out = symbols.count;
	return 0;
}

void pp_spec_describe(const struct pp_spec *spec, struct pp_spec_info *out)
{
	pp_give_sized(out, .group = spec->group, .event = spec->event, .point = spec->point_text,
		      .argument_count = spec->arguments.count);
}

bool pp_spec_argument(const struct pp_spec *spec, size_t index, struct pp_argument_info *out)
{
	if (index >= spec->arguments.count)
		return false;

	const struct pp_argument *argument = &spec->arguments.items[index];

	return pp_give_sized(out, .name = argument->name, .value = argument->text,
			     .cast = argument->cast.kind == PP_CAST_NONE ? NULL
									 : argument->cast.text);
}
