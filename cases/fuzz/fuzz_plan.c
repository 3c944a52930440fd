/* A file as a BPF plan and as a BPF object. */
#include "fuzz.h"

#include "object/object.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *path = file_of(data, size);
	struct pp_bpf_object *object = NULL;
	struct pp_bpf_plan *plan = NULL;
	PP_AUTO_FREE char *text = NULL;
	struct pp_error err;

	if (!pp_bpf_plan_open(path, &plan, &err))
		pp_bpf_plan_json(plan, &text, &err);
	if (!pp_bpf_object_open(path, &object, &err))
		assert(strlen(object->license) <= size);
	pp_bpf_plan_free(plan);
	pp_bpf_object_close(object);
	return 0;
}
