#include "kernel/entry.h"

#include "kernel/tables.h"

enum {
	/* Every architecture has its ftrace site within this many bytes of a function's start. */
	FTRACE_REACH = 16,
};

static int has_symbol(struct pp_image *image, const char *name, bool *out, struct pp_error *err)
{
	struct pp_symbol ignored;
	size_t count;

	if (pp_count_kernel_symbols(image, name, NULL, &count, &ignored, err))
		return -1;
	*out = count > 0;
	return 0;
}

/* A module has none of the kernel's symbols, so its own table or the target must tell. */
static int module_shows(struct pp_image *module, const struct pp_target *target,
			const struct pp_entry_style *style, bool *out, struct pp_error *err)
{
	struct pp_image *kallsyms;
	uint64_t entry;

	*out = style->shown_by_prefix && pp_module_table_first(module, PP_TABLE_FTRACE, &entry) &&
	       pp_is_ftrace_prefix(module, entry);
	if (*out)
		return 0;
	if (pp_target_kallsyms(target, &kallsyms, err))
		return -1;
	return kallsyms ? has_symbol(kallsyms, style->symbol, out, err) : 0;
}

int pp_kernel_entry_style(struct pp_image *image, const struct pp_target *target,
			  const struct pp_entry_style **out, struct pp_error *err)
{
	static const struct pp_entry_style plain = { 0 };
	const struct pp_image_info *info = pp_image_info(image);
	const struct pp_entry_style *style = info->arch->entry_styles;

	if (!style || info->kind == PP_IMAGE_USER)
		style = &plain;
	for (; style->symbol; style++) {
		bool shown;

		if (style->only_without_code && !info->symbols_only)
			continue;
		if (info->kind == PP_IMAGE_MODULE ? module_shows(image, target, style, &shown, err)
						  : has_symbol(image, style->symbol, &shown, err))
			return -1;
		if (shown)
			break;
	}
	*out = style;
	return 0;
}

bool pp_listed_ftrace_offset(const struct pp_target *target, const struct pp_symbol *function,
			     uint64_t *out)
{
	for (*out = 0; *out < FTRACE_REACH; ++*out)
		if (pp_addresses_contain(&target->ftrace_sites, function->address + *out))
			return true;
	return false;
}
