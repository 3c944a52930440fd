/*
 * Resolves a spec in a program under an image's options, and prints all that happens. A call that
 * is cancelled is made again, on the same image.
 */
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "probeproof.h"

struct watcher {
	pthread_t caller;
	uint64_t reports, cancel_at;
};

// NOLINTBEGIN(bugprone-reserved-identifier)
__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
			  void *argument)
{
	puts("thread");
	return __real_pthread_create(thread, attributes, run, argument);
}
// NOLINTEND(bugprone-reserved-identifier)

static int watch(void *context, const char *task, uint64_t done, uint64_t total)
{
	struct watcher *watcher = context;

	if (!pthread_equal(pthread_self(), watcher->caller))
		abort();
	printf("progress %s %" PRIu64 " %" PRIu64 "\n", task, done, total);
	return ++watcher->reports == watcher->cancel_at;
}

static int print_definitions(struct pp_image *image, const struct pp_target *target,
			     const struct pp_spec *spec, struct pp_error *err)
{
	struct pp_resolution *resolution;
	struct pp_site_info site;
	int status = 0;
	char *line;

	if (pp_resolve(image, target, spec, NULL, &resolution, err))
		return -1;
	for (size_t i = 0; !status && pp_resolution_site(resolution, i, &site); i++) {
		status = pp_resolution_definition(resolution, i, &line, err);
		if (!status) {
			printf("definition %s\n", line);
			free(line);
		}
	}
	pp_resolution_free(resolution);
	return status;
}

static uint64_t option(char **words, const char *name)
{
	for (; *words; words++)
		if (!strncmp(*words, name, strlen(name)))
			return strtoull(*words + strlen(name), NULL, 10);
	return 0;
}

int main(int argc, char **argv)
{
	if (argc < 3) {
		fputs("usage: with_options FILE SPEC [OPTION=NUMBER]...\n", stderr);
		return 2;
	}

	struct watcher watcher = { pthread_self(), 0, option(argv + 3, "cancel_at=") };
	const struct pp_image_options options = {
		.struct_size = sizeof(options),
		.progress = watch,
		.progress_context = &watcher,
		.max_inflated_size = option(argv + 3, "max_inflated_size="),
		.max_threads = option(argv + 3, "max_threads="),
		.no_debuginfod = option(argv + 3, "no_debuginfod="),
	};
	struct pp_target *target = NULL;
	struct pp_image *image = NULL;
	struct pp_spec *spec = NULL;
	struct pp_error err;
	bool opened = !pp_image_open_with(argv[1], PP_IMAGE_USER, &options, &image, &err) &&
		      !pp_target_new(pp_image_arch(image), &target, &err) &&
		      !pp_spec_parse(argv[2], &spec, &err);

	while (!opened || print_definitions(image, target, spec, &err)) {
		printf("error %s %s\n", pp_reason_name(err.reason), err.message);
		if (!opened || err.reason != PP_CANCELLED)
			break;
	}
	pp_spec_free(spec);
	pp_target_free(target);
	pp_image_close(image);
	return 0;
}
