#include "cli/calls/session.h"

#include "cli/print.h"

enum {
	MAX_DEPTH = 1000
};

int pp_cli_session_take(struct pp_cli_session *session, int option, const char *value,
			struct pp_error *err)
{
	switch (option) {
	case PP_OPTION_WORD:
		return pp_vec_push(&session->patterns, value, err);
	case PP_OPTION_DEPTH:
		return pp_cli_number("--depth", value, 1, MAX_DEPTH, &session->depth, err);
	case PP_OPTION_OBJDUMP:
		session->objdump = value;
		return 0;
	case 'h':
		session->help = true;
		return 0;
	default:
		return pp_cli_inputs_take(&session->inputs, option, value, err);
	}
}

static int add_callees(struct pp_cli_session *session, unsigned enough, struct pp_error *err)
{
	if (session->depth)
		return pp_disassembly_expand(session->code, (unsigned)session->depth - 1, SIZE_MAX,
					     err);
	if (enough && (pp_disassembly_expand(session->code, 1, SIZE_MAX, err) ||
		       pp_disassembly_expand(session->code, enough, enough, err)))
		return -1;
	return 0;
}

int pp_cli_session_open(struct pp_cli_session *session, unsigned enough, struct pp_error *err)
{
	const char *exec = session->inputs.exec, *module = session->inputs.module;
	PP_SIZED(pp_function_info, function);
	const struct pp_target *target;

	if (!session->patterns.count)
		return pp_fail(err, PP_USAGE, "name a function, as in '-x ./prog main'");
	if (pp_cli_open_session(&session->inputs, PP_KERNEL_AUTO, false, &session->files, err) ||
	    pp_session_image(session->files, exec, module, &session->image, err) ||
	    pp_session_target(session->files, exec, module, &target, err) ||
	    pp_disassembly_new(session->image, target, session->objdump, &session->code, err))
		return -1;
	PP_EACH(pattern, &session->patterns)
		if (pp_disassembly_add(session->code, *pattern, err))
			return -1;
	if (add_callees(session, enough, err))
		return -1;
	for (size_t i = 0; pp_disassembly_function(session->code, i, &function); i++) {
		if (function.is_ifunc)
			pp_cli_warn(PP_IFUNC,
				    "%s is an IFUNC: this code only picks its implementation",
				    function.symbol);
		if (pp_vec_push(&session->functions, function, err))
			return -1;
	}
	return 0;
}

void pp_cli_session_fini(struct pp_cli_session *session)
{
	pp_disassembly_free(session->code);
	pp_session_free(session->files);
	pp_vec_fini(&session->functions);
	pp_vec_fini(&session->patterns);
}

void pp_cli_add_name(struct pp_text *text, const char *symbol)
{
	PP_AUTO_FREE char *demangled = pp_demangle(symbol, true);

	pp_text_add(text, "%s", demangled ?: symbol);
}

void pp_cli_add_destination(struct pp_text *text, const struct pp_instruction_info *branch)
{
	if (branch->symbol)
		pp_cli_add_name(text, branch->symbol);
	else if (branch->has_target && !branch->is_indirect)
		pp_text_add(text, "0x%" PRIx64, branch->target);
	if (branch->symbol_offset)
		pp_text_add(text, "+0x%" PRIx64, branch->symbol_offset);
}
