/* Where control goes, in the cases that an instruction's own bytes do not tell. */
#include "code/blocks.h"
#include "dwarf/die.h"

static bool read_entry(struct pp_image *image, uint64_t table, uint64_t index, bool is_relative,
		       uint64_t *out)
{
	const struct pp_arch *arch = pp_image_arch(image);

	if (!is_relative)
		return pp_image_read_word(image, table + index * arch->word_size, out);

	struct pp_bytes entry = pp_image_bytes(image, table + index * 4, 4);
	struct pp_reader reader = pp_reader_of(entry, arch->big_endian);

	*out = table + (uint64_t)(int64_t)(int32_t)pp_read_uint(&reader, 4);
	return entry.size == 4;
}

/* A jump table has no stated length. It ends at the next table or at the first invalid target. */
static int add_entries(struct pp_image *image, const struct pp_flow_graph *graph,
		       struct pp_link table, const struct pp_addresses *tables,
		       struct pp_links *out, struct pp_error *err)
{
	struct pp_link link = { .from = table.from };
	bool is_relative =
		!read_entry(image, table.to, 0, false, &link.to) || !pp_flow_at(graph, link.to);
	uint64_t size = is_relative ? 4 : pp_image_arch(image)->word_size;

	for (uint64_t i = 0;
	     !(i && pp_addresses_contain(tables, table.to + i * size)) &&
	     read_entry(image, table.to, i, is_relative, &link.to) && pp_flow_at(graph, link.to);
	     i++)
		if (pp_vec_push(out, link, err))
			return -1;
	return 0;
}

int pp_find_table_jumps(struct pp_image *image, const struct pp_flow_graph *graph,
			struct pp_links *out, struct pp_error *err)
{
	const struct pp_arch *arch = pp_image_arch(image);
	PP_AUTO_VEC struct pp_links uses = { 0 };
	PP_AUTO_VEC struct pp_addresses tables = { 0 };
	bool has_jump = false;
	uint64_t jump = 0; /* the one that ends this run of instructions */

	PP_EACH(node, graph)
		has_jump |= node->step.flow == PP_FLOW_INDIRECT_JUMP;
	for (size_t i = graph->count; has_jump && arch->jump_table && i-- > 0;) {
		const struct pp_flow_node *node = &graph->items[i];
		uint64_t table = arch->jump_table(
			pp_image_bytes(image, node->address, node->step.length), node->address);

		if (node->step.flow != PP_FLOW_NEXT)
			jump = node->step.flow == PP_FLOW_INDIRECT_JUMP ? node->address : 0;
		if (table && (pp_vec_push(&uses, ((struct pp_link){ jump, table }), err) ||
			      pp_vec_push(&tables, table, err)))
			return -1;
	}
	pp_addresses_normalize(&tables);
	PP_EACH(use, &uses)
		if (add_entries(image, graph, *use, &tables, out, err))
			return -1;
	return 0;
}

static bool never_returns(Dwarf_Die *call, Dwarf_Addr *return_address)
{
	bool is_standard = dwarf_tag(call) == DW_TAG_call_site;
	Dwarf_Attribute attr;
	Dwarf_Die callee;

	return dwarf_formref_die(dwarf_attr(call,
					    is_standard ? DW_AT_call_origin : DW_AT_abstract_origin,
					    &attr),
				 &callee) &&
	       dwarf_hasattr_integrate(&callee, DW_AT_noreturn) &&
	       !dwarf_formaddr(
		       dwarf_attr(call, is_standard ? DW_AT_call_return_pc : DW_AT_low_pc, &attr),
		       return_address);
}

/* pp_find_instances has bounded the depth of these scopes. */
static int add_dead_returns(Dwarf_Die *scope, struct pp_addresses *out, struct pp_error *err)
{
	Dwarf_Addr address;
	Dwarf_Die child;

	pp_for_each_child(child, scope) {
		int tag = dwarf_tag(&child);

		if ((tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site) &&
		    never_returns(&child, &address) && pp_vec_push(out, address, err))
			return -1;
		if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) &&
		    add_dead_returns(&child, out, err))
			return -1;
	}
	return 0;
}

int pp_find_dead_returns(Dwarf_Die *function, struct pp_addresses *out, struct pp_error *err)
{
	if (add_dead_returns(function, out, err))
		return -1;
	pp_addresses_normalize(out);
	return 0;
}
