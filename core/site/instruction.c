/* Whether the instruction at a site can take a probe, and which neighbour can if it cannot. */
#include "image/literals.h"
#include "kernel/tables.h"
#include "site/locator.h"

static bool is_predicated(struct pp_image *image, const struct pp_site *site, uint64_t address)
{
	const struct pp_arch *arch = pp_image_arch(image);

	return arch->is_predicated && !site->symbol.alternate_isa &&
	       arch->is_predicated(pp_image_bytes(image, address, UINT32_MAX));
}

static int check_probeable(struct pp_image *image, const struct pp_site *site, struct pp_error *err)
{
	const struct pp_arch *arch = pp_image_arch(image);
	enum pp_probe_kind kind = pp_image_probe_kind(image);
	uint64_t start = site->symbol.name ? site->symbol.address : site->address;
	struct pp_bytes code = pp_image_bytes(image, start, site->symbol.size ?: UINT32_MAX);
	bool is_literal = false;

	if (site->symbol.alternate_isa && kind == PP_UPROBE)
		return pp_fail(
			err, PP_THUMB,
			"the code is %s, which uprobes cannot handle: a probe would never fire, "
			"and would corrupt the program",
			arch->alternate_isa);
	if (arch->alternate_isa && !site->symbol.name)
		return pp_fail(
			err, PP_THUMB,
			"no symbol shows that the code is not %s, which a uprobe would corrupt",
			arch->alternate_isa);
	if (!code.size || site->symbol.alternate_isa)
		return 0;
	if (site->is_exact &&
	    pp_image_is_literal(image, &site->symbol, site->address, &is_literal, err))
		return -1;
	if (is_literal)
		return pp_fail(
			err, PP_NOT_BOUNDARY,
			"the bytes are a constant of the function, which a probe would change");
	/* The compiler's own addresses start instructions, but kprobes walk up to them anyway. */
	if (site->is_exact || kind == PP_KPROBE)
		return pp_arch_check_offset(arch, kind, code, site->address - start, err);

	const char *what = site->address - start < code.size
				   ? arch->unprobeable(kind, code, site->address - start)
				   : NULL;

	return what ? pp_fail(err, PP_BAD_INSTRUCTION, "the kernel does not probe %s", what) : 0;
}

/* Only the kernel's symbols or README can tell that it is from before or after the fault. */
static int may_call_from_nops(const struct pp_target *target, bool *out, struct pp_error *err)
{
	struct pp_image *kallsyms;
	struct pp_symbol ignored;
	size_t count = 1;

	*out = false;
	if (target->features.recent_uprobes ||
	    (target->has_readme && !target->features.return_arguments))
		return 0;
	if (pp_target_kallsyms(target, &kallsyms, err) ||
	    (kallsyms && pp_count_kernel_symbols(kallsyms, "arch_uprobe_optimize", NULL, &count,
						 &ignored, err)))
		return -1;
	*out = count > 0;
	return 0;
}

static int check_harmless(struct pp_locator *locator, const struct pp_site *site)
{
	struct pp_image *image = locator->image;
	const struct pp_arch *arch = pp_image_arch(image);
	bool may_call;

	if (pp_image_probe_kind(image) != PP_UPROBE || site->at_entry || !arch->call_would_harm ||
	    !arch->call_would_harm(pp_image_bytes(image, site->address, UINT32_MAX),
				   pp_image_bytes(image, site->symbol.address, site->symbol.size)))
		return 0;
	if (may_call_from_nops(locator->query->target, &may_call, locator->err))
		return -1;
	if (!may_call)
		return 0;
	return pp_fail(locator->err, PP_BAD_INSTRUCTION,
		       "some kernels turn a uprobe on this NOP into a call, which would overwrite "
		       "variables below the stack pointer, and neither the target's README nor its "
		       "kallsyms rules that out; probe a neighbouring instruction");
}

/* After a refusal: whether it holds only for kernels older than the target. */
static bool target_takes_it(struct pp_locator *locator, const struct pp_site *site)
{
	const struct pp_arch *arch = pp_image_arch(locator->image);

	return locator->err->reason == PP_BAD_INSTRUCTION &&
	       pp_image_probe_kind(locator->image) == PP_UPROBE &&
	       locator->query->target->features.recent_uprobes && arch->probeable_lately &&
	       arch->probeable_lately(pp_image_bytes(locator->image, site->address, UINT32_MAX),
				      site->address);
}

int pp_check_instruction(struct pp_locator *locator, const struct pp_site *site)
{
	static const char why[] =
		"the instruction is conditional, and a probe fires only when its condition holds";
	char place[PP_SITE_NAME_SIZE];

	if ((check_probeable(locator->image, site, locator->err) &&
	     !target_takes_it(locator, site)) ||
	    check_harmless(locator, site))
		return -1;
	if (!is_predicated(locator->image, site, site->address))
		return 0;
	/* Whoever names a conditional call by its address wants the calls that are made. */
	if (site->is_exact)
		return pp_report_note(locator->report, locator->err, "at %s, %s",
				      pp_site_name(site, place), why);
	return pp_fail(locator->err, PP_BAD_INSTRUCTION, "%s", why);
}

static bool will_do(struct pp_image *image, const struct pp_site *site, uint64_t address)
{
	struct pp_bytes code = pp_image_bytes(image, site->symbol.address, site->symbol.size);
	uint64_t offset = address - site->symbol.address;

	return offset < code.size && !is_predicated(image, site, address) &&
	       !pp_image_arch(image)->unprobeable(pp_image_probe_kind(image), code, offset);
}

/* Goes one way through straight-line code, over instructions that do nothing but set registers. */
static bool move(struct pp_image *image, const struct pp_flow_graph *graph, bool forward,
		 struct pp_site *site)
{
	const struct pp_flow_node *node = pp_flow_at(graph, site->address);
	uint64_t overwritten = 0;

	while (node && node != (forward ? graph->items + graph->count - 1 : graph->items)) {
		const struct pp_flow_node *crossed = forward ? node : node - 1;
		uint64_t registers = pp_image_arch(image)->only_sets(
			pp_image_bytes(image, crossed->address, crossed->step.length));

		if (!registers || crossed->step.flow != PP_FLOW_NEXT || !crossed[1].fallen_into ||
		    crossed[1].jumped_to)
			break;
		overwritten |= registers;
		node += forward ? 1 : -1;
		if (will_do(image, site, node->address)) {
			site->address = node->address;
			site->overwritten = overwritten;
			return true;
		}
	}
	return false;
}

int pp_move_to_probeable(struct pp_locator *locator, struct pp_site *site)
{
	struct pp_image *image = locator->image;
	PP_AUTO_VEC struct pp_flow_graph graph = { 0 };

	if (!pp_image_arch(image)->only_sets || !site->has_dwarf || site->is_exact ||
	    site->marker.name || site->symbol.alternate_isa || locator->query->point->is_return ||
	    will_do(image, site, site->address))
		return 0;
	if (pp_flow_of_function(image, &site->instance.function, &graph, locator->err))
		return -1;
	/* No jump table leads to a predicated instruction, whose flags were set just before. */
	if (!move(image, &graph, true, site) && is_predicated(image, site, site->address))
		move(image, &graph, false, site);
	return 0;
}
