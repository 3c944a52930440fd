#include "base/names.h"
#include "kernel/btf.h"
#include "type/btf.h"
#include "value/signature.h"

#ifdef PP_HAVE_LIBBPF

#include <bpf/btf.h>

static bool same_or_both_absent(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}

/* BTF keeps one function per name, and does not say which. */
static int check_unique(struct pp_image *image, const struct pp_symbol *function, const char *name,
			struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols namesakes = { 0 };

	if (pp_image_functions_matching(image, name, &namesakes, err))
		return -1;
	PP_EACH(other, &namesakes) {
		enum pp_symbol_role role = pp_symbol_role(other->name, NULL);

		if (other->address == function->address || role == PP_ROLE_PART ||
		    role == PP_ROLE_COLD || !same_or_both_absent(other->module, function->module))
			continue;
		/* A static function seldom outlives its cloning, so the clone may be another's. */
		if (role == PP_ROLE_CLONE &&
		    (function->global ||
		     (function->file && same_or_both_absent(function->file, other->file))))
			continue;
		return pp_fail(
			err, PP_AMBIGUOUS,
			"several functions are called '%s', and BTF does not say which one it "
			"describes; use the kernel's DWARF",
			name);
	}
	return 0;
}

static int find_prototype(const struct btf *btf, const char *name, const struct btf_type **out,
			  struct pp_error *err)
{
	const struct btf *base = btf__base_btf(btf);
	uint32_t prototype = 0;

	for (uint32_t id = base ? btf__type_cnt(base) : 1; id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		if (!btf_is_func(type) ||
		    !same_or_both_absent(pp_btf_name(btf, type->name_off), name))
			continue;
		if (prototype && prototype != type->type)
			return pp_fail(
				err, PP_AMBIGUOUS,
				"the BTF has several prototypes for '%s'; use the kernel's DWARF",
				name);
		prototype = type->type;
	}
	if (!prototype)
		return pp_fail(err, PP_NO_DEBUG_INFO, "the BTF does not describe '%s'", name);
	*out = btf__type_by_id(btf, prototype);
	if (!*out || !btf_is_func_proto(*out))
		return pp_fail(err, PP_CORRUPT, "the BTF of '%s' has no prototype", name);
	return 0;
}

static int read_signature(const struct btf *btf, struct pp_image *image,
			  const struct pp_symbol *function, const char *name,
			  struct pp_signature *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_signature signature = { 0 };
	const struct btf_type *prototype;

	if (find_prototype(btf, name, &prototype, err) ||
	    check_unique(image, function, name, err) ||
	    pp_type_of_btf(btf, prototype->type, &signature.result, err))
		return -1;
	for (unsigned i = 0; i < btf_vlen(prototype); i++) {
		const struct btf_param *raw = &btf_params(prototype)[i];
		struct pp_parameter parameter = { .name = pp_btf_name(btf, raw->name_off) };

		if (!raw->type) {
			signature.variadic = true;
			break;
		}
		if (pp_type_of_btf(btf, raw->type, &parameter.type, err) ||
		    pp_vec_push(&signature.parameters, parameter, err))
			return -1;
	}
	*out = signature;
	signature.parameters.items = NULL;
	return 0;
}

#else

static int read_signature(const struct btf *btf, struct pp_image *image,
			  const struct pp_symbol *function, const char *name,
			  struct pp_signature *out, struct pp_error *err)
{
	(void)btf, (void)image, (void)function, (void)name, (void)out;
	return pp_fail(err, PP_MISSING_TOOL, "this probeproof was built without libbpf");
}

#endif

int pp_signature_from_btf(const struct pp_target *target, struct pp_image *image,
			  const struct pp_symbol *function, struct pp_signature *out,
			  struct pp_error *err)
{
	const struct pp_image_info *info = pp_image_info(image);
	const char *module = info->module ? info->module : function->module;
	const struct btf *btf = info->kind == PP_IMAGE_USER ? NULL : pp_target_btf(target, module);

	if (!function->name)
		return pp_fail(err, PP_NO_DEBUG_INFO, "BTF describes only named functions");
	if (!btf)
		return pp_fail(err, PP_NO_DEBUG_INFO, "there is no BTF for '%s'", function->name);

	size_t length;
	enum pp_symbol_role role = pp_symbol_role(function->name, &length);

	if (role != PP_ROLE_PLAIN && role != PP_ROLE_RENAMED)
		return pp_fail(
			err, PP_AMBIGUOUS,
			"the compiler made '%s', whose parameters may differ from those that "
			"BTF lists; use the kernel's DWARF",
			function->name);

	PP_AUTO_FREE char *name = strndup(function->name, length);

	if (!name)
		return pp_fail_no_memory(err);
	return read_signature(btf, image, function, name, out, err);
}
