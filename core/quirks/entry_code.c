#include "quirks/entry_code.h"

#include "code/frame.h"
#include "quirks/stale.h"

enum {
	MAX_PUSHED = 256 /* bytes of arguments */
};

int pp_line_in_instance(const struct pp_listed *entry, const struct pp_flow_node *node)
{
	const struct pp_body_instance *all = entry->body->copies.items,
				      *copy = pp_body_innermost(entry->body, node->address);
	const struct pp_row *row = pp_body_row_of(entry->body, node->address);
	/* Go gives an inlined function no file. */
	int line = row && (!copy->declared.file || pp_same_file(row->file, copy->declared.file))
			   ? row->line
			   : 0;

	for (; copy > entry->instance; copy = &all[copy->outer])
		line = copy->call_line;
	return copy == entry->instance ? line : 0;
}

bool pp_stores_into(const struct pp_listed *entry, const struct pp_flow_node *node,
		    const struct pp_slot *slot)
{
	struct pp_image *image = entry->function->image;
	uint64_t sets;
	struct pp_store store = pp_store_at(image, node, &sets);
	int64_t offset = (int64_t)((uint64_t)store.offset - (uint64_t)slot->offset);

	if (store.base != slot->base->dwarf || offset < -MAX_PUSHED || offset > MAX_PUSHED)
		return false;
	if (store.base == pp_stack_register(pp_image_arch(image))) {
		int64_t there = pp_stack_depth(image, node->address),
			here = pp_stack_depth(image, entry->pc);

		offset += there < 0 || here < 0 ? 0 : here - there;
	}
	return offset < (int64_t)slot->size && offset + (store.size ?: 1) > 0;
}

const struct pp_flow_node *pp_first_to_read(const struct pp_listed *entry,
					    const struct pp_flow_node *site)
{
	const struct pp_flow_node *all = entry->body->graph.items;
	size_t before = (size_t)(site - all);
	size_t first = PP_COUNT_LEADING(i, before, all[i].address < entry->start);

	return before - first > PP_MAX_READ ? site - PP_MAX_READ : all + first;
}

bool pp_decode_plain(const struct pp_listed *entry, const struct pp_flow_node *node,
		     struct pp_dataflow *out)
{
	return node->step.flow == PP_FLOW_NEXT && pp_decode_node(entry->function->image, node, out);
}

/* As pp_decode_plain, for the instruction before, if that is the only way to the node. */
static bool decode_previous(const struct pp_listed *entry, const struct pp_flow_node *node,
			    struct pp_dataflow *out)
{
	return node->address != entry->function->entry && node->fallen_into && !node->jumped_to &&
	       pp_decode_plain(entry, node - 1, out);
}

const struct pp_flow_node *pp_unset_since(const struct pp_listed *entry,
					  const struct pp_flow_node *site, uint64_t reg_bit)
{
	const struct pp_flow_node *node = site;
	struct pp_dataflow data;

	while (site - node < PP_MAX_READ && decode_previous(entry, node, &data) &&
	       !(data.sets & reg_bit))
		node--;
	return node;
}

static bool is_push(const struct pp_arch *arch, const struct pp_dataflow *store)
{
	return store->base == pp_stack_register(arch) && (store->sets & pp_reg_bit(store->base));
}

bool pp_may_change(const struct pp_listed *entry, const struct pp_flow_node *node,
		   const struct pp_inputs *inputs)
{
	struct pp_image *image = entry->function->image;
	const struct pp_arch *arch = pp_image_arch(image);
	struct pp_dataflow data;

	if (inputs->has_entry_value)
		return false;
	if (node->step.flow == PP_FLOW_CALL)
		return inputs->registers & (pp_reg_bit(pp_reg_by_name(arch, arch->result)->dwarf) |
					    pp_reg_bit(arch->linkage->second_result));
	if (!pp_decode_node(image, node, &data))
		return node->step.flow == PP_FLOW_NEXT;

	uint64_t sets;
	bool is_known = inputs->slots.count && pp_store_at(image, node, &sets).base != PP_NO_DWARF;

	PP_EACH(slot, &inputs->slots)
		if (data.kind == PP_DATA_STORE && !is_push(arch, &data) &&
		    (is_known ? pp_stores_into(entry, node, slot) : data.base == slot->base->dwarf))
			return true;
	return data.sets & inputs->registers;
}

const struct pp_flow_node *pp_find_writer(const struct pp_listed *entry, uint64_t registers)
{
	const struct pp_flow_node *site = pp_flow_at(&entry->body->graph, entry->pc);
	const struct pp_flow_node *since = site ? pp_unset_since(entry, site, registers) : NULL;
	struct pp_dataflow data;

	if (!since || !decode_previous(entry, since, &data))
		return NULL;
	return data.sets & registers ? since - 1 : NULL;
}
