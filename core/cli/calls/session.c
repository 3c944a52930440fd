#include "cli/calls/session.h"

#include "base/names.h"
#include "cli/print.h"
#include "insn/objdump.h"

enum {
	MAX_DEPTH = 1000
};

int pp_cli_session_take(struct pp_cli_session *session, int option, const char *value,
			struct pp_error *err)
{
	switch (option) {
	case PP_OPTION_WORD:
		return pp_vec_push(&session->functions, value, err);
	case PP_OPTION_DEPTH:
		return pp_cli_number("--depth", value, 1, MAX_DEPTH, &session->depth, err);
	case PP_OPTION_OBJDUMP:
		session->graph.objdump = value;
		return 0;
	case 'h':
		session->help = true;
		return 0;
	default:
		return pp_cli_inputs_take(&session->inputs, option, value) ? 0 : -1;
	}
}

int pp_cli_session_open(struct pp_cli_session *session, struct pp_error *err)
{
	struct pp_cli_opened *opened = &session->opened;

	if (!session->functions.count)
		return pp_fail(err, PP_USAGE, "name a function, as in '-x ./prog main'");
	if (pp_cli_open(&session->inputs, opened, err))
		return -1;
	if (pp_image_probe_kind(opened->image) == PP_KPROBE &&
	    pp_kernel_text_new(opened->image, opened->target, &session->kernel_text, err))
		return -1;
	session->graph.destinations.image = opened->image;
	PP_EACH(function, &session->functions)
		if (pp_graph_add(&session->graph, *function, err))
			return -1;
	PP_EACH(node, &session->graph.nodes)
		if (node->listing.function.type == PP_SYMBOL_IFUNC)
			pp_cli_warn(PP_IFUNC,
				    "%s is an IFUNC: this code only picks its implementation",
				    node->listing.function.name);
	return 0;
}

void pp_cli_session_fini(struct pp_cli_session *session)
{
	pp_graph_fini(&session->graph);
	pp_kernel_text_free(session->kernel_text);
	pp_cli_close(&session->opened);
	pp_vec_fini(&session->functions);
}

uint64_t pp_cli_shown_address(const struct pp_cli_session *session, uint64_t address)
{
	return address - pp_objdump_bias(session->opened.image, address);
}

void pp_cli_add_name(struct pp_text *text, const char *symbol)
{
	PP_AUTO_FREE char *demangled = pp_demangle(symbol, true);

	pp_text_add(text, "%s", demangled ?: symbol);
}

void pp_cli_add_destination(const struct pp_cli_session *session, struct pp_text *text,
			    const struct pp_listed *branch)
{
	const struct pp_destination *to = &branch->destination;

	if (to->name)
		pp_cli_add_name(text, to->name);
	else if (branch->insn.has_target && !branch->is_indirect)
		pp_text_add(text, "0x%" PRIx64, pp_cli_shown_address(session, branch->insn.target));
	if (to->offset)
		pp_text_add(text, "+0x%" PRIx64, to->offset);
}

int pp_cli_check_probe(struct pp_cli_session *session, const struct pp_listing *listing,
		       const struct pp_listed *listed, struct pp_error *why, struct pp_error *err)
{
	struct pp_image *image = session->opened.image;
	const struct pp_arch *arch = pp_image_arch(image);
	const struct pp_symbol *function = &listing->function;
	const char *what;

	why->reason = PP_OK;
	if (function->alternate_isa) {
		pp_error_set(why, PP_THUMB, "%s is %s code, which takes no probe", function->name,
			     arch->alternate_isa);
		return 0;
	}
	if (session->kernel_text &&
	    pp_kernel_text_check(session->kernel_text, function, listed->insn.address, why)) {
		*err = *why;
		return pp_is_refusal(why) ? 0 : -1;
	}
	what = arch->unprobeable(pp_image_probe_kind(image),
				 pp_image_bytes(image, function->address, function->size),
				 listed->insn.address - function->address);
	if (what)
		pp_error_set(why, PP_BAD_INSTRUCTION, "%s", what);
	else
		why->reason = PP_OK;
	return 0;
}
