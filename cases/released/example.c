/* Usage: example PROGRAM SPEC. Prints each site's values, definition and BPF prologue size. */
#include <probeproof.h>
#include <stdio.h>
#include <stdlib.h>

static int print_site(const struct pp_resolution *resolution, size_t site, struct pp_error *err)
{
	struct pp_value_info value;
	char *definition;
	void *prologue;
	size_t count;

	for (size_t i = 0; pp_resolution_value(resolution, site, i, &value); i++)
		printf("  %s: %u bytes, %s\n", value.text, value.size,
		       value.is_signed ? "signed" : "unsigned");
	if (pp_resolution_definition(resolution, site, &definition, err))
		return -1;
	printf("  %s\n", definition);
	free(definition);
	if (pp_resolution_prologue(resolution, site, &prologue, &count, err))
		return -1;
	printf("  %zu BPF instructions\n", count);
	free(prologue);
	return 0;
}

int main(int argc, char **argv)
{
	struct pp_resolution *resolution = NULL;
	struct pp_target *target = NULL;
	struct pp_image *image = NULL;
	struct pp_spec *spec = NULL;
	struct pp_site_info site;
	struct pp_error err;

	if (argc != 3)
		return 2;

	bool failed = pp_spec_parse(argv[2], &spec, &err) ||
		      pp_image_open(argv[1], PP_IMAGE_USER, NULL, &image, &err) ||
		      pp_target_new(pp_image_arch(image), &target, &err) ||
		      pp_resolve(image, target, spec, NULL, &resolution, &err);

	for (size_t i = 0; !failed && pp_resolution_site(resolution, i, &site); i++) {
		printf("%s:%s%s\n", site.group, site.event, site.inlined ? " (inlined)" : "");
		failed = print_site(resolution, i, &err);
	}
	if (failed)
		fprintf(stderr, "%s [%s]\n", err.message, pp_reason_name(err.reason));
	pp_resolution_free(resolution);
	pp_target_free(target);
	pp_image_close(image);
	pp_spec_free(spec);
	return failed;
}
