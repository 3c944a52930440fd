#include "cli/inputs.h"

#include "cli/print.h"
#include "cli/progress.h"

enum {
	MIB_SHIFT = 20,
	MAX_DEBUG_MIB = 1 << 20
};

static const char **text_option(struct pp_cli_inputs *inputs, int option)
{
	switch (option) {
	case 'x':
		inputs->module = NULL;
		return &inputs->exec;
	case 'm':
		inputs->exec = NULL;
		return &inputs->module;
	case 'k':
		return &inputs->session.vmlinux;
	case PP_OPTION_KALLSYMS:
		return &inputs->session.kallsyms;
	case PP_OPTION_ARCH:
		return &inputs->session.arch;
	case PP_OPTION_SYMFS:
		return &inputs->images.symfs;
	case PP_OPTION_README:
		return &inputs->session.readme;
	case PP_OPTION_BTF:
		return &inputs->session.btf;
	case PP_OPTION_BLACKLIST:
		return &inputs->session.blacklist;
	default:
		return NULL;
	}
}

int pp_cli_inputs_take(struct pp_cli_inputs *inputs, int option, const char *value,
		       struct pp_error *err)
{
	const char **text = text_option(inputs, option);
	uint64_t mib;

	if (text) {
		*text = value;
		return 0;
	}
	if (option != PP_OPTION_MAX_DEBUG_SIZE ||
	    pp_cli_number("--max-debug-size", value, 1, MAX_DEBUG_MIB, &mib, err))
		return -1;
	inputs->images.max_inflated_size = mib << MIB_SHIFT;
	return 0;
}

static void show_warning(void *context, const struct pp_error *warning)
{
	(void)context;
	pp_cli_warn(warning->reason, "%s", PP_CLI_MESSAGE(warning));
}

int pp_cli_open_session(const struct pp_cli_inputs *inputs, enum pp_kernel_choice kernel,
			bool quiet, struct pp_session **out, struct pp_error *err)
{
	struct pp_session_options options = inputs->session;
	struct pp_image_options images = inputs->images;

	images.struct_size = sizeof(images);
	images.progress = quiet ? NULL : pp_cli_progress_start();
	options.struct_size = sizeof(options);
	options.images = &images;
	options.kernel = kernel;
	options.warn = quiet ? NULL : show_warning;
	return pp_session_new(&options, out, err);
}
