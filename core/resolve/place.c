/* Names addresses in a way that the kernel accepts, and that holds after a reboot. */
#include "image/symbols/dots.h"
#include "kernel/tables.h"
#include "resolve/resolve.h"

static int kallsyms_of(const struct pp_resolution *resolution, struct pp_image **out,
		       struct pp_error *err)
{
	if (!pp_image_info(resolution->image)->symbols_only)
		return pp_target_kallsyms(resolution->target, out, err);
	*out = resolution->image;
	return 0;
}

/* Every kallsyms has _stext; it has _text too if that is code, or if it has all symbols. */
static int anchor_on_text(const struct pp_resolution *resolution, uint64_t address,
			  struct pp_anchor *out, struct pp_error *err)
{
	size_t text_count, start_count, listed = 0;
	struct pp_symbol text, start, ignored;
	struct pp_image *kallsyms;

	if (kallsyms_of(resolution, &kallsyms, err) ||
	    pp_count_kernel_symbols(resolution->image, "_text", NULL, &text_count, &text, err) ||
	    pp_count_kernel_symbols(resolution->image, "_stext", NULL, &start_count, &start, err) ||
	    (kallsyms && pp_count_kernel_symbols(kallsyms, "_text", NULL, &listed, &ignored, err)))
		return -1;
	if (text_count && (kallsyms ? listed : !start_count || text.address == start.address))
		start = text;
	else if (!start_count)
		return pp_fail(err, PP_AMBIGUOUS, "%s has neither _text nor _stext to count from",
			       pp_image_info(resolution->image)->path);
	*out = (struct pp_anchor){ .symbol = start.name,
				   .offset = (int64_t)(address - start.address) };
	return 0;
}

/* Modules move apart from _text, so a repeated name counts from a unique one before it. */
static int anchor_in_module(struct pp_image *image, const char *module, const struct pp_site *site,
			    struct pp_anchor *out, struct pp_error *err)
{
	struct pp_section section = { .address = 0 };
	struct pp_symbol base = site->symbol, ignored;
	size_t count;

	pp_image_section_at(image, site->address, &section);
	for (;;) {
		if (pp_count_kernel_symbols(image, base.name, module, &count, &ignored, err))
			return -1;
		if (count == 1)
			break;

		/* Padding lies between functions. */
		uint64_t before = base.address;
		bool found = false;

		while (!found && before > section.address && base.address - before < 256)
			found = !pp_image_symbol_at(image, --before, &base, err);
		if (!found || (base.module && strcmp(base.module, module) != 0))
			return pp_fail(
				err, PP_AMBIGUOUS,
				"module %s has several '%s', and no unique symbol before this one",
				module, site->symbol.name);
	}
	*out = (struct pp_anchor){ module, base.name, (int64_t)(site->address - base.address) };
	return 0;
}

static int anchor_code(const struct pp_resolution *resolution, const struct pp_site *site,
		       struct pp_anchor *out, struct pp_error *err)
{
	const struct pp_image_info *info = pp_image_info(resolution->image);
	const char *module = site->symbol.module ? site->symbol.module : info->module;
	bool needs_name = resolution->is_return && !site->returns.on_instruction &&
			  !resolution->target->features.return_offset;
	struct pp_image *kallsyms;
	struct pp_symbol ignored;
	size_t count;

	if (module)
		return anchor_in_module(resolution->image, module, site, out, err);
	if (kallsyms_of(resolution, &kallsyms, err))
		return -1;
	/* A module loaded later may repeat any name, so a known target counts from _text. */
	if (!info->symbols_only && kallsyms && !needs_name)
		return anchor_on_text(resolution, site->address, out, err);
	if (pp_count_kernel_symbols(resolution->image, site->symbol.name, NULL, &count, &ignored,
				    err))
		return -1;
	if (count > 1 && info->addresses_hidden)
		return pp_fail(
			err, PP_AMBIGUOUS,
			"%zu symbols are called '%s', and %s hides the addresses that tell them "
			"apart; save it as root, with kernel.kptr_restrict below 2",
			count, site->symbol.name, info->path);
	/* Recent kernels look for the very name, and find only ".NAME". */
	if (count > 1 ||
	    (pp_image_has_dot_symbols(resolution->image) && !needs_name && !info->addresses_hidden))
		return anchor_on_text(resolution, site->address, out, err);
	*out = (struct pp_anchor){ .symbol = site->symbol.name,
				   .offset = (int64_t)(site->address - site->symbol.address) };
	return 0;
}

static int place_kprobe(const struct pp_resolution *resolution, struct pp_probe *probe,
			struct pp_error *err)
{
	if (anchor_code(resolution, &probe->site, &probe->anchor, err))
		return -1;
	if (probe->anchor.offset < 0 || probe->anchor.offset > UINT32_MAX)
		return pp_fail(err, PP_BLACKLISTED, "'%s' is outside the kernel's text",
			       probe->site.symbol.name);
	if (pp_is_kernel_return(resolution, probe) && probe->anchor.offset &&
	    !resolution->target->features.return_offset)
		return pp_fail(err, PP_KERNEL_FEATURE,
			       "this kernel takes no return probe with an offset, which '%s' needs",
			       probe->site.symbol.name);
	return 0;
}

int pp_place_probe(const struct pp_resolution *resolution, struct pp_probe *probe,
		   struct pp_error *err)
{
	const struct pp_site *site = &probe->site;

	if (resolution->kind == PP_KPROBE)
		return place_kprobe(resolution, probe, err);
	if (!pp_image_file_offset(resolution->image, site->address, &probe->file_offset))
		return pp_fail(err, PP_NOT_FOUND, "0x%" PRIx64 " is in no segment that is loaded",
			       site->address);
	if (!site->marker.semaphore)
		return 0;
	if (!resolution->target->features.semaphores)
		return pp_fail(err, PP_KERNEL_FEATURE,
			       "marker '%s' has a semaphore, and this kernel has no ref_ctr_offset",
			       site->marker.name);
	if (site->marker.semaphore % 2 ||
	    !pp_image_file_offset(resolution->image, site->marker.semaphore,
				  &probe->semaphore_offset))
		return pp_fail(
			err, PP_UNSUPPORTED,
			"the semaphore of marker '%s' is not in the file, where uprobes need it",
			site->marker.name);
	return 0;
}

static int fail_module_data(bool has_kallsyms, struct pp_error *err)
{
	return pp_fail_hint(
		err, PP_KERNEL_FEATURE, has_kallsyms ? PP_HINT_NONE : PP_HINT_GIVE_KALLSYMS,
		"is module data, which only a unique name in the target's kallsyms can reach%s",
		has_kallsyms ? "; that needs CONFIG_KALLSYMS_ALL, and the module loaded" : "");
}

int pp_anchor_data(const struct pp_resolution *resolution, uint64_t address, struct pp_anchor *out,
		   struct pp_error *err)
{
	const char *module = pp_image_info(resolution->image)->module;
	struct pp_symbol object, listed;
	struct pp_image *kallsyms;
	size_t own = 0, count = 0;

	if (module && pp_target_lacks_module(resolution->target, module))
		return fail_module_data(true, err);
	if (kallsyms_of(resolution, &kallsyms, err))
		return -1;
	if (pp_image_symbol_at(resolution->image, address, &object, err)) {
		if (!pp_is_refusal(err))
			return -1;
	} else if (kallsyms &&
		   (pp_count_kernel_symbols(resolution->image, object.name, NULL, &own, &listed,
					    err) ||
		    pp_count_kernel_symbols(kallsyms, object.name, NULL, &count, &listed, err))) {
		return -1;
	}
	if (own == 1 && count == 1 &&
	    (module ? listed.module && strcmp(listed.module, module) == 0 : !listed.module)) {
		*out = (struct pp_anchor){ module, object.name,
					   (int64_t)(address - object.address) };
		return 0;
	}
	if (!module)
		return anchor_on_text(resolution, address, out, err);
	return fail_module_data(kallsyms, err);
}
