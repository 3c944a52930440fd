#include "insn/listing.h"

#include <stdio.h>

#include "dwarf/die.h"
#include "insn/branches.h"
#include "insn/objdump.h"

void pp_listing_fini(struct pp_listing *listing)
{
	pp_vec_fini(&listing->insns);
	free(PP_TAKE(listing->text));
}

/* The index of the first instruction at or after `address`. */
static size_t index_from(const struct pp_listing *listing, uint64_t address)
{
	return PP_COUNT_LEADING(i, listing->insns.count,
				listing->insns.items[i].insn.address < address);
}

const struct pp_listed *pp_listing_jump_target(const struct pp_listing *listing,
					       const struct pp_listed *jump)
{
	size_t index;

	if (jump->insn.flow != PP_FLOW_JUMP || !jump->insn.has_target)
		return NULL;
	index = index_from(listing, jump->insn.target);
	if (index == listing->insns.count ||
	    listing->insns.items[index].insn.address != jump->insn.target)
		return NULL;
	return &listing->insns.items[index];
}

static int parse_text(struct pp_image *image, struct pp_listing *listing, struct pp_error *err)
{
	const struct pp_arch *arch = pp_image_info(image)->arch;
	uint64_t next = listing->function.address, end = next + listing->function.size;
	uint64_t bias = pp_objdump_bias(image, next);
	char *rest = listing->text;

	for (char *line; (line = strsep(&rest, "\r\n"));) {
		struct pp_listed listed = { 0 };

		if (!pp_insn_parse(arch->syntax, line, &listed.insn))
			continue;
		listed.insn.address += bias;
		listed.insn.target += listed.insn.has_target ? bias : 0;
		if (listed.insn.address < next || listed.insn.address >= end)
			continue;
		next = listed.insn.address + 1;
		if (pp_vec_push(&listing->insns, listed, err))
			return -1;
	}
	for (size_t i = listing->insns.count; i--; end = listing->insns.items[i].insn.address)
		listing->insns.items[i].length = end - listing->insns.items[i].insn.address;
	return listing->insns.count ? 0
				    : pp_objdump_fail(arch, "objdump printed no instructions", err);
}

static void mark_data(struct pp_image *image, struct pp_listing *listing)
{
	const struct pp_syntax *syntax = pp_image_info(image)->arch->syntax;
	const struct pp_symbol *function = &listing->function;

	PP_EACH(listed, &listing->insns) {
		const struct pp_insn *insn = &listed->insn;
		struct pp_data_query query = { .mnemonic = insn->mnemonic,
					       .operands = insn->operands,
					       .address = insn->address,
					       .alternate_isa = function->alternate_isa };
		uint64_t start, size;

		/* Such as ".word". */
		listed->is_data |= insn->mnemonic[0] == '.';
		if (listed->is_data || !syntax->find_data)
			continue;
		query.code = pp_image_bytes(image, insn->address,
					    function->address + function->size - insn->address);
		if (!syntax->find_data(&query, &start, &size))
			continue;
		for (size_t i = index_from(listing, start); i < index_from(listing, start + size);
		     i++)
			listing->insns.items[i].is_data = true;
	}
	PP_EACH(listed, &listing->insns)
		if (listed->is_data)
			listed->insn.flow = PP_FLOW_NEXT;
}

static int add_source_lines(struct pp_image *image, struct pp_listing *listing,
			    struct pp_error *err)
{
	/* DWARF may leave out the padding at a function's start. */
	uint64_t middle = listing->insns.items[listing->insns.count / 2].insn.address;
	Dwarf_Attribute attribute;
	struct pp_dwarf *dwarf;
	Dwarf_Die unit, lines;

	if (pp_image_dwarf(image, &dwarf, err) || pp_dwarf_unit_at(dwarf, middle, &unit, err))
		return pp_is_refusal(err) ? 0 : -1;
	if (!pp_die_line_unit(&unit, &lines))
		return 0;
	listing->build_dir = dwarf_formstring(dwarf_attr(&lines, DW_AT_comp_dir, &attribute));
	PP_EACH(listed, &listing->insns) {
		Dwarf_Line *row = dwarf_getsrc_die(&lines, listed->insn.address);

		if (row && dwarf_lineno(row, &listed->line) == 0 && listed->line > 0)
			listed->file = dwarf_linesrc(row, NULL, NULL);
	}
	return 0;
}

int pp_listing_read(struct pp_destinations *destinations, const char *objdump,
		    const struct pp_symbol *function, struct pp_listing *out, struct pp_error *err)
{
	PP_CLEANUP(pp_listing_fini) struct pp_listing listing = { .function = *function };
	struct pp_image *image = destinations->image;

	if (!function->size) {
		struct pp_symbol sized;

		if (pp_image_symbol_at(image, function->address, &sized, err))
			return -1;
		listing.function.size = sized.address + sized.size - function->address;
	}
	if (pp_objdump_run(image, objdump, &listing.function, &listing.text, err) ||
	    parse_text(image, &listing, err))
		return -1;
	mark_data(image, &listing);
	if (pp_resolve_branches(destinations, &listing, err) ||
	    add_source_lines(image, &listing, err))
		return -1;
	*out = listing;
	listing = (struct pp_listing){ 0 };
	return 0;
}
