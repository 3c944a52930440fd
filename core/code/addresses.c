#include "code/addresses.h"

#include <sys/param.h>

enum {
	MAX_INSTRUCTIONS = 1024 /* a large function sets an address up again long before that */
};

int pp_find_data_pointer(struct pp_image *image, uint64_t *out, struct pp_error *err)
{
	const char *name = pp_image_arch(image)->linkage->data_pointer.symbol;
	PP_AUTO_VEC struct pp_symbols named = { 0 };

	if (name && pp_image_symbols_named(image, name, &named, err))
		return -1;
	*out = named.count ? named.items->address : 0;
	return 0;
}

bool pp_read_address_part(struct pp_image *image, struct pp_bytes code, uint64_t address, int reg,
			  struct pp_address_part *out)
{
	const struct pp_arch *arch = pp_image_arch(image);
	struct pp_dataflow data = pp_no_dataflow;

	if (arch->linkage->address_part && arch->linkage->address_part(code, address, out))
		return true;
	if (!arch->linkage->decode(code, &data) || data.to != reg)
		return false;
	*out = (struct pp_address_part){ data.base, (uint64_t)data.offset };
	if (data.kind == PP_DATA_COPY)
		return data.base != PP_PROGRAM_COUNTER;
	out->base = PP_NO_DWARF;
	return data.kind == PP_DATA_LOAD && data.literal.size == arch->word_size &&
	       pp_image_read_word(image, address + data.literal.offset, &out->amount);
}

int pp_guess_addresses(struct pp_image *image, const struct pp_flow_graph *graph,
		       const struct pp_flow_node *node, int reg, struct pp_addresses *out,
		       struct pp_error *err)
{
	const struct pp_arch *arch = pp_image_arch(image);
	const struct pp_flow_node *first = node - MIN(node - graph->items, MAX_INSTRUCTIONS);
	uint64_t stack = pp_reg_bit(pp_stack_register(arch)), sum = 0, data_pointer;

	if (pp_find_data_pointer(image, &data_pointer, err))
		return -1;
	while (reg != PP_NO_DWARF) {
		struct pp_dataflow data = pp_no_dataflow;
		struct pp_address_part part;

		if (data_pointer && (arch->linkage->data_pointer.registers & pp_reg_bit(reg)) &&
		    pp_vec_push(out, data_pointer + sum, err))
			return -1;
		/* A load from the stack restores the register for some other path, or reloads it.
		 */
		do {
			if (node == first)
				return 0;
		} while (!pp_decode_node(image, --node, &data) || !(data.sets & pp_reg_bit(reg)) ||
			 (data.reads == stack && data.kind != PP_DATA_COPY));
		if (!pp_read_address_part(image,
					  pp_image_bytes(image, node->address, node->step.length),
					  node->address, reg, &part))
			return 0;
		reg = part.base;
		sum += part.amount;
	}
	return pp_vec_push(out, sum, err);
}
