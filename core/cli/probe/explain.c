/* What a person is told beside the result. */
#include "base/names.h"
#include "cli/print.h"
#include "cli/probe/probe.h"

bool pp_probe_demangles(const struct pp_probe_options *options, const struct pp_image *image)
{
	return pp_image_probe_kind(image) == PP_UPROBE ? !options->no_demangle
						       : options->demangle_kernel;
}

void pp_probe_name_symbol(const struct pp_probe_options *options, const struct pp_image *image,
			  const struct pp_symbol *symbol, struct pp_text *out)
{
	PP_AUTO_FREE char *demangled = pp_probe_demangles(options, image)
					       ? pp_demangle(symbol->name, options->verbose)
					       : NULL;

	pp_text_add(out, "%s", demangled ? demangled : symbol->name);
}

static bool same_kind(const struct pp_omission *a, const struct pp_omission *b)
{
	return a->reason == b->reason &&
	       (a->value && b->value ? !strcmp(a->value, b->value) : a->value == b->value);
}

static void warn(const struct pp_probe_options *options, const struct pp_resolution *resolution,
		 const struct pp_omission *omission, size_t more)
{
	PP_AUTO_TEXT struct pp_text place = { 0 };
	struct pp_symbol symbol;
	struct pp_error unused;

	if (pp_image_symbol_at(resolution->image, omission->address, &symbol, &unused)) {
		pp_text_add(&place, "0x%" PRIx64, omission->address);
	} else {
		pp_probe_name_symbol(options, resolution->image, &symbol, &place);
		pp_text_add(&place, "+%" PRIu64, omission->address - symbol.address);
	}
	if (more)
		pp_text_add(&place, " and %zu more site%s", more, more > 1 ? "s" : "");
	if (omission->value)
		pp_cli_warn(omission->reason, "left out '%s' at %s: %s", omission->value,
			    pp_text_chars(&place),
			    pp_cli_advise(omission->message, omission->hint).text);
	else
		pp_cli_warn(omission->reason, "left out %s: %s", pp_text_chars(&place),
			    pp_cli_advise(omission->message, omission->hint).text);
}

/* An inlined function can have hundreds of sites that lack one value for one reason. */
static void warn_once_per_kind(const struct pp_probe_options *options,
			       const struct pp_resolution *resolution)
{
	const struct pp_omissions *all = &resolution->report.omissions;

	PP_EACH(omission, all) {
		const struct pp_omission *first = omission;
		size_t more = 0;

		for (size_t i = (size_t)(omission - all->items); i-- && first == omission;)
			if (same_kind(&all->items[i], omission))
				first = &all->items[i];
		if (first != omission)
			continue;
		for (const struct pp_omission *at = first + 1; at < all->items + all->count; at++)
			more += same_kind(at, first);
		warn(options, resolution, first, more);
	}
}

static void describe_site(const struct pp_event *event, struct pp_site *site)
{
	PP_AUTO_TEXT struct pp_text text = { 0 };
	const char *file;
	int line;

	if (site->symbol.name)
		pp_text_add(&text, " (%s+%" PRIu64 ")", site->symbol.name,
			    site->address - site->symbol.address);
	if (site->inlined && site->function)
		pp_text_add(&text, ", inlined %s", site->function);
	if (pp_site_line(site, &file, &line))
		pp_text_add(&text, ", %s:%d", file, line);
	pp_cli_line(stderr, "probeproof: %s:%s is at 0x%" PRIx64 "%s", event->group, event->name,
		    site->address, pp_text_chars(&text));
}

static void explain_all(const struct pp_probe_options *options,
			const struct pp_resolution *resolution)
{
	const struct pp_image_info *info = pp_image_info(resolution->image);

	pp_cli_line(stderr, "probeproof: resolved '%s' in %s (%s)", resolution->spec, info->path,
		    pp_arch_name(info->arch));
	PP_EACH(event, &resolution->events)
		PP_EACH(probe, &event->probes)
			describe_site(event, &probe->site);
	PP_EACH(omission, &resolution->report.omissions)
		warn(options, resolution, omission, 0);
}

void pp_probe_explain(const struct pp_probe_options *options,
		      const struct pp_resolution *resolution)
{
	if (options->quiet)
		return;
	if (options->verbose)
		explain_all(options, resolution);
	else
		warn_once_per_kind(options, resolution);
	PP_EACH(note, &resolution->report.notes)
		pp_cli_warn(PP_OK, "%s", *note);
}
