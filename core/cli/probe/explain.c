/* What a person is told beside the result. */
#include "cli/print.h"
#include "cli/probe/probe.h"

/* An omission or a caution, with the number of later ones of its kind that it stands for. */
struct warning {
	const char *code, *value, *message;
	enum pp_hint hint;
	bool is_caution;
	uint64_t address;
	size_t more;
};

PP_VEC(warnings, struct warning);

bool pp_probe_demangles(const struct pp_probe_options *options, const struct pp_image *image)
{
	PP_SIZED(pp_image_summary, summary);

	pp_image_describe(image, &summary);
	return summary.kind == PP_IMAGE_USER ? !options->no_demangle : options->demangle_kernel;
}

void pp_probe_name_symbol(const struct pp_probe_options *options, const struct pp_image *image,
			  const char *symbol, struct pp_text *out)
{
	PP_AUTO_FREE char *demangled =
		pp_probe_demangles(options, image) ? pp_demangle(symbol, options->verbose) : NULL;

	pp_text_add(out, "%s", demangled ?: symbol);
}

static void show(const struct pp_probe_options *options, struct pp_image *image,
		 const struct warning *warning)
{
	PP_AUTO_TEXT struct pp_text text = { 0 };
	PP_SIZED(pp_symbol_info, symbol);
	struct pp_error unused;

	if (warning->value)
		pp_text_add(&text, "left out '%s' at ", warning->value);
	else
		pp_text_add(&text, "%s", warning->is_caution ? "at " : "left out ");
	if (pp_image_find_symbol(image, warning->address, &symbol, &unused)) {
		pp_text_add(&text, "0x%" PRIx64, warning->address);
	} else {
		pp_probe_name_symbol(options, image, symbol.name, &text);
		pp_text_add(&text, "+%" PRIu64, warning->address - symbol.address);
	}
	if (warning->more)
		pp_text_add(&text, " and %zu more site%s", warning->more,
			    warning->more > 1 ? "s" : "");
	pp_cli_warn_with(warning->code, "%s: %s", pp_text_chars(&text),
			 pp_cli_advise(warning->message, warning->hint).text);
}

/* An inlined function can have hundreds of sites that lack one value for one reason. */
static void gather(const struct pp_probe_options *options, struct pp_image *image,
		   struct warnings *kinds, struct warning warning)
{
	struct pp_error unused;

	PP_EACH(kind, kinds) {
		if (!strcmp(kind->code, warning.code) &&
		    !strcmp(kind->value ?: "", warning.value ?: "")) {
			kind->more += kind->address != warning.address || !warning.is_caution;
			return;
		}
	}
	if (options->verbose || pp_vec_push(kinds, warning, &unused))
		show(options, image, &warning);
}

static void describe_sites(const struct pp_resolution *resolution)
{
	struct pp_resolution_info info = pp_probe_describe(resolution);
	PP_SIZED(pp_image_summary, image);
	PP_SIZED(pp_site_source, source);
	struct pp_site_info site;
	const char *quirk;

	pp_image_describe(info.image, &image);
	pp_cli_line(stderr, "probeproof: resolved '%s' in %s (%s)", info.spec, image.path,
		    pp_arch_name(pp_image_arch(info.image)));
	for (size_t i = 0; pp_resolution_site(resolution, i, &site) &&
			   pp_resolution_source(resolution, i, &source);
	     i++) {
		PP_AUTO_TEXT struct pp_text text = { 0 };

		if (source.symbol)
			pp_text_add(&text, " (%s+%" PRIu64 ")", source.symbol,
				    source.symbol_offset);
		if (site.inlined && site.function)
			pp_text_add(&text, ", inlined %s", site.function);
		if (source.file)
			pp_text_add(&text, ", %s:%d", source.file, source.line);
		for (size_t n = 0; (quirk = pp_resolution_quirk(resolution, i, n)); n++)
			pp_text_add(&text, ", quirk %s", quirk);
		pp_cli_line(stderr, "probeproof: %s:%s is at 0x%" PRIx64 "%s", site.group,
			    site.event, site.address, pp_text_chars(&text));
	}
}

void pp_probe_explain(const struct pp_probe_options *options,
		      const struct pp_resolution *resolution)
{
	struct pp_image *image = pp_probe_describe(resolution).image;
	PP_AUTO_VEC struct warnings kinds = { 0 };
	const struct pp_omission *omission;
	PP_SIZED(pp_caution, caution);
	const char *note;

	if (options->quiet)
		return;
	if (options->verbose)
		describe_sites(resolution);
	for (size_t i = 0; (omission = pp_resolution_omission(resolution, i)); i++)
		gather(options, image, &kinds,
		       (struct warning){ .code = pp_reason_name(omission->reason),
					 .value = omission->value,
					 .message = omission->message,
					 .hint = omission->hint,
					 .address = omission->address });
	for (size_t i = 0; pp_resolution_caution(resolution, i, &caution); i++)
		gather(options, image, &kinds,
		       (struct warning){ .code = pp_caution_name(caution.code),
					 .message = caution.message,
					 .is_caution = true,
					 .address = caution.address });
	PP_EACH(kind, &kinds)
		show(options, image, kind);
	for (size_t i = 0; (note = pp_resolution_note(resolution, i)); i++)
		pp_cli_warn(PP_OK, "%s", note);
}
