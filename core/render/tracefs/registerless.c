#include "render/tracefs/registerless.h"

#include "render/tracefs/fetch.h"
#include "value/numbered.h"

static int render_result(const struct pp_arch *arch, const struct pp_reg *reg, struct pp_text *out,
			 struct pp_error *err)
{
	if (reg != pp_reg_by_name(arch, arch->result))
		return pp_fail(err, PP_KERNEL_FEATURE, "is in %%%s, which an fprobe cannot read",
			       reg->name);
	if (arch->retval_is_altered)
		return pp_fail(err, PP_KERNEL_FEATURE,
			       "reaches an fprobe only as $retval, which some %s kernels negate",
			       arch->name);
	pp_text_add(out, "$retval");
	return 0;
}

int pp_render_register_role(const struct pp_resolution *resolution, const struct pp_reg *reg,
			    struct pp_text *out, struct pp_error *err)
{
	const struct pp_arch *arch = pp_image_arch(resolution->image);
	/* The kernel does not count the pointer that comes before a tracepoint's arguments. */
	unsigned hidden = resolution->hook == PP_HOOK_TRACEPOINT;
	unsigned number = pp_argument_number(arch, reg);

	if (resolution->is_return)
		return render_result(arch, reg, out, err);
	if (reg == pp_reg_by_name(arch, arch->sp)) {
		pp_text_add(out, "$stack");
		return 0;
	}
	if (number <= hidden)
		return pp_fail(err, PP_KERNEL_FEATURE,
			       "is in %%%s, and this kind of event reads only arguments",
			       reg->name);
	if (!resolution->target->features.numbered_arguments)
		return pp_fail(err, PP_KERNEL_FEATURE,
			       "needs $argN, which the target's tracefs README does not offer");
	pp_text_add(out, "$arg%u", number - hidden);
	return 0;
}

int pp_render_registerless_fetch(const struct pp_resolution *resolution,
				 const struct pp_probe *probe, const struct pp_value *value,
				 struct pp_text *out, char *field_type, struct pp_error *err)
{
	struct pp_value lowered = *value;

	/* Only at an fprobe's entry do the registers hold what a kprobe would find there. */
	if (value->expr && strchr(value->text, '%') &&
	    (resolution->is_return || resolution->hook == PP_HOOK_TRACEPOINT))
		return pp_fail(err, PP_KERNEL_FEATURE,
			       "'%s' names a register, which this kind of event cannot read; use "
			       "a name%s",
			       value->text, resolution->is_return ? " or $retval" : " or $argN");
	/* The kernel makes a return probe of any line that holds this word, even in a string. */
	if (!resolution->is_return && strstr(value->text, "$retval"))
		return pp_fail(err, PP_UNSUPPORTED, "'%s' would make the kernel probe a return",
			       value->text);
	if (!strcmp(value->text, "$stack") && value->format.kind == PP_CAST_SYMBOL_STRING)
		return pp_fail(err, PP_BAD_TYPE, "the kernel takes no :symstr after '$stack'");
	if (value->expr)
		lowered.raw = NULL;
	return pp_render_fetch(resolution, probe, &lowered, out, field_type, err);
}
