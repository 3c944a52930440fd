/* A file as a BPF plan and as a BPF object. */
#include "fuzz.h"

#include <fcntl.h>

#include "cli/bpf/bpf.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	PP_CLEANUP(pp_bpf_plan_fini) struct pp_bpf_plan plan = { 0 };
	PP_CLEANUP(pp_bpf_object_fini) struct pp_bpf_object object = { 0 };
	const char *path = file_of(data, size);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct pp_error err;

	if (!pp_cli_bpf_read_plan(path, &plan, &err))
		pp_bpf_plan_find(&plan, "a=main");
	if (!pp_bpf_object_read(fd, path, &object, &err))
		assert(strlen(object.license) <= size);
	close(fd);
	return 0;
}
