/* Text as a spec, a line range, a filter, a lazy pattern and a BPF section's name. */
#include "fuzz.h"

#include "spec/filter.h"

#include "render/bpf/section.h"

static void print_and_parse_again(const char *text)
{
	PP_AUTO_TEXT struct pp_text first = { 0 }, second = { 0 };
	struct pp_spec *spec;
	struct pp_error err;

	if (pp_spec_parse(text, &spec, &err))
		return;
	pp_spec_print(spec, &first);
	pp_spec_free(spec);
	if (pp_spec_parse(pp_text_chars(&first), &spec, &err)) {
		fprintf(stderr, "%s\n", err.message);
		abort();
	}
	pp_spec_print(spec, &second);
	pp_spec_free(spec);
	assert(!strcmp(pp_text_chars(&first), pp_text_chars(&second)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct pp_image *image;
	static struct pp_target *target;
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	PP_AUTO_FREE char *text = text_of(data, size);
	const struct pp_filter *filter;
	struct pp_bpf_section section;
	struct pp_line_range range;
	struct pp_error err;

	if (!image) {
		image = open_sound("program", PP_IMAGE_USER);
		target = new_target(pp_image_arch(image));
	}
	print_and_parse_again(text);
	resolve(image, target, text, any_purpose(size));
	pp_line_range_parse(text, &arena, &range, &err);
	if (!pp_filter_parse(text, &arena, &filter, &err))
		pp_filter_matches(filter, "probe:vfs_read");
	pp_lazy_match(text, "\tuse(name); /* inner */");
	pp_name_matches(text, "geo::times<unsigned long, 3>(unsigned long) const");
	pp_name_matches("geo::operator<", text);
	if (pp_bpf_section_has_spec(text))
		pp_bpf_section_parse(text, &arena, &section, &err);
	return 0;
}
