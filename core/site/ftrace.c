/* The sites that an fprobe can take. It names a function, and ftrace finds the place. */
#include "site/locator.h"

static int check_only_one(struct pp_image *image, const char *name, const char *module,
			  struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };
	size_t count = 0;
	bool has_own = false;

	if (pp_image_symbols_named(image, name, &symbols, err))
		return -1;
	PP_EACH(symbol, &symbols) {
		count += pp_symbol_is_code(symbol);
		has_own |= !module || (symbol->module && !strcmp(symbol->module, module));
	}
	/* A module that is not loaded yet will bring one more. */
	if (count + !has_own > 1)
		return pp_fail(err, PP_AMBIGUOUS,
			       "several functions are called '%s', and an fprobe would fire in all",
			       name);
	return 0;
}

static int check_name(struct pp_locator *locator, const char *name, struct pp_error *err)
{
	struct pp_image *kallsyms;

	if (check_only_one(locator->image, name, NULL, err) ||
	    pp_target_kallsyms(locator->query->target, &kallsyms, err))
		return -1;
	return kallsyms ? check_only_one(kallsyms, name, pp_image_info(locator->image)->module, err)
			: 0;
}

int pp_check_ftrace_hook(struct pp_locator *locator, const struct pp_site *site,
			 struct pp_error *err)
{
	char place[PP_SITE_NAME_SIZE];

	if (!site->moment.at_entry || site->inlined ||
	    (site->moment.kind == PP_MOMENT_INSTRUCTION && site->address != site->symbol.address))
		return pp_fail(
			err, PP_KERNEL_FEATURE,
			"%s is not a function's own entry, so it needs a kprobe event, which "
			"the target's tracefs README does not offer",
			pp_site_name(site, place));
	/* Without kprobes there is no alternative, so leave an unknown case to the kernel. */
	if (pp_kernel_text_check_ftrace(locator->checker->kernel, &site->symbol,
					locator->query->target->features.only_fprobes, err))
		return -1;
	return check_name(locator, site->symbol.name, err);
}

void pp_suggest_ftrace_hook(struct pp_locator *locator, const struct pp_site *site)
{
	struct pp_error *err = locator->err, why;

	if (!pp_check_ftrace_hook(locator, site, &why))
		pp_error_set_hint(err, err->reason, PP_HINT_WITHOUT_INLINES,
				  "%s; a spec with no other site gets an fprobe event there",
				  err->message);
	else if (why.reason == PP_NO_DEBUG_INFO || why.reason == PP_AMBIGUOUS)
		pp_error_set_hint(err, err->reason, pp_error_hint(&why), "%s; %s", err->message,
				  why.message);
}
