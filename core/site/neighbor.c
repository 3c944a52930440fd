/* Which neighbour can take the probe of an instruction that cannot. */
#include "arch/dataflow.h"
#include "code/blocks.h"
#include "site/locator.h"

struct mover {
	struct pp_locator *locator;
	const struct pp_flow_graph *graph;
	const struct pp_flow_node *from;
	struct pp_site *site;
};

/* Jump labels, static calls and the like. An entry has its own way around ftrace's site. */
static bool is_reserved(const struct pp_locator *locator, const struct pp_site *site,
			uint64_t address)
{
	struct pp_kernel_text *kernel = locator->checker->kernel;
	struct pp_error why;

	return kernel && site->moment.kind != PP_MOMENT_CALL &&
	       pp_kernel_text_check(kernel, &site->symbol, address, &why) &&
	       (why.reason == PP_BAD_INSTRUCTION || why.reason == PP_NOT_BOUNDARY);
}

static bool will_do(const struct pp_locator *locator, const struct pp_site *site, uint64_t address)
{
	struct pp_image *image = locator->image;
	struct pp_bytes code = pp_image_bytes(image, site->symbol.address, site->symbol.size);
	uint64_t offset = address - site->symbol.address;

	return offset < code.size && !pp_is_predicated(image, &site->symbol, address) &&
	       !pp_step_repeats(image, &site->symbol, address) &&
	       !pp_image_arch(image)->unprobeable(pp_image_probe_kind(image), code, offset) &&
	       !is_reserved(locator, site, address);
}

/* The registers that are lost across an instruction; 0 if the probe cannot go there. */
static uint64_t lost_across(const struct mover *mover, const struct pp_flow_node *node,
			    bool may_lose_memory)
{
	const struct pp_arch *arch = pp_image_arch(mover->locator->image);
	struct pp_bytes code =
		pp_image_bytes(mover->locator->image, node->address, node->step.length);

	if (!node[1].fallen_into || node[1].jumped_to)
		return 0;
	if (is_reserved(mover->locator, mover->site, node->address))
		return may_lose_memory && node->step.flow == PP_FLOW_CALL ? UINT64_MAX : 0;
	if (node->step.flow != PP_FLOW_NEXT)
		return 0;
	struct pp_dataflow data;

	if (may_lose_memory && (arch->traits(code) & PP_TRAIT_REPEATS))
		return pp_decode_node(mover->locator->image, node, &data) ? data.sets : UINT64_MAX;
	if (may_lose_memory && arch->update_sets && arch->update_sets(code))
		return arch->update_sets(code);
	return arch->only_sets ? arch->only_sets(code) : 0;
}

/* Goes one way through straight-line code. */
static bool move(const struct mover *mover, bool forward, bool may_lose_memory)
{
	const struct pp_flow_graph *graph = mover->graph;
	const struct pp_flow_node *node = mover->from;
	struct pp_site *site = mover->site;
	uint64_t overwritten = 0;

	while (node != (forward ? graph->items + graph->count - 1 : graph->items)) {
		uint64_t registers = lost_across(mover, forward ? node : node - 1, may_lose_memory);

		if (!registers)
			break;
		overwritten |= registers;
		node += forward ? 1 : -1;
		if (will_do(mover->locator, site, node->address)) {
			site->address = node->address;
			site->moment.overwritten = overwritten;
			site->moment.doubts |= may_lose_memory ? PP_DOUBT_MEMORY : 0;
			return true;
		}
	}
	return false;
}

/* The kernel switches a jump label between a NOP and a jump, so the file shows only one way. */
static int pass_jump_label(const struct mover *mover)
{
	struct pp_locator *locator = mover->locator;
	const struct pp_flow_node *label = mover->from;
	uint64_t next = label->address + label->step.length;

	if (label->step.flow == PP_FLOW_JUMP && !label->step.conditional)
		next = label->step.target;
	else if (!(pp_traits_at(locator->image, label) & PP_TRAIT_NOP))
		return 0;
	if (!is_reserved(locator, mover->site, label->address) || !pp_flow_at(mover->graph, next) ||
	    !will_do(locator, mover->site, next))
		return 0;
	mover->site->address = next;
	return pp_report_caution(
		locator->report, PP_CAUTION_INEXACT_COUNT, next, locator->err,
		"the probe is past the jump label at 0x%" PRIx64
		", which takes none: it may miss runs when the kernel switches that",
		label->address);
}

/* The instruction only prepares a loop that its own line goes on with. */
static bool opens_own_loop(const struct mover *mover)
{
	const struct pp_flow_node *next = mover->from + 1;
	Dwarf_Die function = mover->site->instance.function;
	struct pp_row row;

	return !mover->locator->query->wants_values && !mover->locator->is_local &&
	       next < mover->graph->items + mover->graph->count && next->loop_end &&
	       next->fallen_into && mover->from->step.flow == PP_FLOW_NEXT &&
	       pp_row_at(&function, next->loop_end, &row) && row.line == mover->site->line &&
	       will_do(mover->locator, mover->site, next->address);
}

/* Only for a line that has no exact count in any case. The new caution replaces that. */
static int enter_loop(const struct mover *mover)
{
	struct pp_report *report = mover->locator->report;
	size_t kept = 0;

	PP_EACH(caution, &report->cautions)
		if (caution->code != PP_CAUTION_INEXACT_COUNT ||
		    caution->address != mover->from->address)
			report->cautions.items[kept++] = *caution;
	if (kept == report->cautions.count)
		return 0;
	report->cautions.count = kept;
	mover->site->address = mover->from[1].address;
	return pp_report_caution(report, PP_CAUTION_INEXACT_COUNT, mover->site->address,
				 mover->locator->err,
				 "line %d holds a loop, and 0x%" PRIx64
				 " before that takes no probe: the probe fires for each pass",
				 mover->site->line, mover->from->address);
}

/*
 * A jump table may lead to the instruction, which only a back end that finds tables can rule out.
 * None leads to a predicated one, whose flags were set just before.
 */
static int may_go_back(const struct mover *mover, struct pp_function *function, bool *out)
{
	struct pp_image *image = mover->locator->image;
	const struct pp_blocks *blocks;

	*out = pp_is_predicated(image, &mover->site->symbol, mover->from->address);
	if (*out || !pp_image_arch(image)->jump_table)
		return 0;
	if (pp_function_blocks(function, &blocks, mover->locator->err))
		return -1;
	*out = true;
	PP_EACH(block, blocks)
		*out &= block->first != mover->from;
	return 0;
}

/* A move passes no jump's target, so only a jump table can have started a block on its way. */
static bool has_entered_block(const struct mover *mover, const struct pp_blocks *blocks)
{
	PP_EACH(block, blocks)
		if (block->first && block->first->address > mover->from->address &&
		    block->first->address <= mover->site->address)
			return true;
	return false;
}

/* A later statement that the probe has moved into may be a case of a jump table. */
static int caution_passed_case(const struct mover *mover, struct pp_function *function)
{
	struct pp_locator *locator = mover->locator;
	const struct pp_site *site = mover->site;
	const struct pp_blocks *blocks;
	const struct pp_body *body;

	if (site->moment.kind != PP_MOMENT_LINE)
		return 0;
	if (pp_function_body(function, &body, locator->err) ||
	    pp_function_blocks(function, &blocks, locator->err))
		return -1;
	if (!blocks->has_unread_table && !has_entered_block(mover, blocks))
		return 0;
	for (const struct pp_row *row = pp_body_row_from(body, mover->from->address + 1);
	     row < pp_body_rows_end(body) && row->address <= site->address; row++)
		if (row->is_statement && row->line > site->line)
			return pp_report_caution(
				locator->report, PP_CAUTION_INEXACT_COUNT, site->address,
				locator->err,
				"the probe had to move into line %d, which a switch may also jump "
				"to: it may fire for those runs too",
				row->line);
	return 0;
}

static int find_neighbour(struct pp_locator *locator, struct pp_site *site)
{
	PP_AUTO_SEARCHED struct pp_searched searched = { 0 };
	struct mover mover = { locator, .site = site };
	bool may;

	if (pp_locator_search(locator, &site->instance.function, &searched) ||
	    pp_function_flow(searched.function, &mover.graph, locator->err))
		return -1;
	mover.from = pp_flow_at(mover.graph, site->address);
	if (!mover.from)
		return 0;
	if (move(&mover, true, false))
		return caution_passed_case(&mover, searched.function);
	if (may_go_back(&mover, searched.function, &may))
		return -1;
	if ((may && move(&mover, false, false)) || site->moment.kind == PP_MOMENT_CALL)
		return 0;
	if (move(&mover, true, true))
		return caution_passed_case(&mover, searched.function);
	return opens_own_loop(&mover) ? enter_loop(&mover) : pass_jump_label(&mover);
}

int pp_move_start_to_probeable(struct pp_locator *locator, struct pp_site *site)
{
	uint64_t before = site->address;

	if (!site->has_dwarf || site->moment.kind == PP_MOMENT_INSTRUCTION || site->marker.name ||
	    site->way || site->symbol.alternate_isa || will_do(locator, site, site->address))
		return 0;
	if (find_neighbour(locator, site))
		return -1;
	PP_EACH(caution, &locator->report->cautions)
		if (caution->address == before)
			caution->address = site->address;
	return 0;
}

int pp_move_to_probeable(struct pp_locator *locator, struct pp_site *site)
{
	return locator->query->point->is_return ? 0 : pp_move_start_to_probeable(locator, site);
}
