/* Where control goes, in the cases that an instruction's own bytes do not tell. */
#include "code/addresses.h"
#include "code/blocks.h"
#include "code/table_trail.h"
#include "dwarf/die.h"

struct table_reader {
	struct pp_image *image;
	const struct pp_flow_graph *graph;
	struct pp_addresses starts; /* of all that may be tables */
	uint64_t data_pointer;	    /* if tables may count from it or be reached by it; else 0 */
	struct pp_links *out;
	struct pp_error *err;
};

static void table_reader_fini(struct table_reader *reader)
{
	pp_vec_fini(&reader->starts);
}

/* False unless the entry leads to an instruction of the function. */
static bool read_entry(const struct table_reader *reader, const struct pp_jump_table *table,
		       uint64_t index, uint64_t *out)
{
	uint64_t address = table->address + index * table->entry_size;

	if (!table->entry_size) {
		*out = table->base + (index << table->shift);
		return pp_flow_at(reader->graph, *out);
	}
	if (!table->base && table->entry_size == pp_image_arch(reader->image)->word_size)
		return pp_image_read_word(reader->image, address, out) &&
		       pp_flow_at(reader->graph, *out);

	struct pp_bytes bytes = pp_image_bytes(reader->image, address, table->entry_size);
	struct pp_reader from = pp_reader_of(bytes, pp_image_arch(reader->image)->big_endian);
	uint64_t entry = pp_read_uint(&from, table->entry_size);

	if (table->is_signed)
		entry = (uint64_t)pp_sign_extend(entry, 8 * table->entry_size);
	*out = table->base + (entry << table->shift);
	/* A table among the instructions does not lead into itself. */
	return bytes.size == table->entry_size && (*out < table->address || *out > address) &&
	       pp_flow_at(reader->graph, *out);
}

/* A table of unknown length ends at the next table or at the first invalid target. */
static int add_entries(const struct table_reader *reader, uint64_t jump,
		       const struct pp_jump_table *table)
{
	struct pp_link link = { .from = jump };

	for (uint64_t i = 0; (!table->count || i < table->count) &&
			     !(i && pp_addresses_contain(&reader->starts,
							 table->address + i * table->entry_size)) &&
			     read_entry(reader, table, i, &link.to);
	     i++) {
		link.entry = table->address + i * table->entry_size;
		if (pp_vec_push(reader->out, link, reader->err))
			return -1;
	}
	return 0;
}

/* Its first entry tells its form. */
static int add_named_table(const struct table_reader *reader, struct pp_link use)
{
	uint8_t word_size = pp_image_arch(reader->image)->word_size;
	const struct pp_jump_table forms[] = {
		{ use.to, .entry_size = word_size },
		{ use.to, reader->data_pointer ?: use.to, .entry_size = 4, .is_signed = true },
		{ use.to, use.to, .entry_size = word_size, .is_signed = true },
	};
	uint64_t first;

	for (size_t i = 0; i < PP_COUNT(forms); i++)
		if (read_entry(reader, &forms[i], 0, &first))
			return add_entries(reader, use.from, &forms[i]);
	return 0;
}

static struct pp_bytes code_of(const struct table_reader *reader, const struct pp_flow_node *node)
{
	return pp_image_bytes(reader->image, node->address, node->step.length);
}

/* 0 unless the instruction takes an address as for a table. */
static uint64_t table_named_by(const struct table_reader *reader, const struct pp_flow_node *node)
{
	const struct pp_arch *arch = pp_image_arch(reader->image);
	int64_t offset;

	if (reader->data_pointer && arch->jump_table_offset(code_of(reader, node), &offset))
		return reader->data_pointer + (uint64_t)offset;
	return arch->jump_table(code_of(reader, node), node->address);
}

static int read_named_tables(struct table_reader *reader)
{
	PP_AUTO_VEC struct pp_links uses = { 0 };
	uint64_t jump = 0; /* the one that ends this run of instructions */

	if (pp_image_arch(reader->image)->jump_table_offset &&
	    pp_find_data_pointer(reader->image, &reader->data_pointer, reader->err))
		return -1;
	for (size_t i = reader->graph->count; i-- > 0;) {
		const struct pp_flow_node *node = &reader->graph->items[i];
		uint64_t table = table_named_by(reader, node);

		if (node->step.flow != PP_FLOW_NEXT)
			jump = node->step.flow == PP_FLOW_INDIRECT_JUMP ? node->address : 0;
		if (table && (pp_vec_push(&uses, ((struct pp_link){ .from = jump, .to = table }),
					  reader->err) ||
			      pp_vec_push(&reader->starts, table, reader->err)))
			return -1;
	}
	pp_addresses_normalize(&reader->starts);
	PP_EACH(use, &uses)
		if (add_named_table(reader, *use))
			return -1;
	return 0;
}

/* Each instruction has one trail, which is empty until the search comes to it. */
struct search {
	const struct table_reader *reader;
	struct pp_trail *trails;
	struct pp_indexes reached;
};

static void search_fini(struct search *search)
{
	free(search->trails);
	pp_vec_fini(&search->reached);
}

static int reach(struct search *search, const struct pp_trail *from, uint64_t address)
{
	const struct pp_flow_graph *graph = search->reader->graph;
	const struct pp_flow_node *node = pp_flow_at(graph, address);

	if (!node || search->trails[node - graph->items].code.size)
		return 0;

	struct pp_trail *trail = &search->trails[node - graph->items];

	*trail = (struct pp_trail){ address, code_of(search->reader, node), from };
	return trail->code.size
		       ? pp_vec_push(&search->reached, node - graph->items, search->reader->err)
		       : 0;
}

/* Distances of 4 bytes give no valid target when two are read as one. */
static bool find_table(const struct table_reader *reader, const struct pp_trail *jump,
		       struct pp_jump_table *out)
{
	const struct pp_arch *arch = pp_image_arch(reader->image);
	uint64_t first;

	if (arch->table_of_jump && arch->table_of_jump(jump, out) &&
	    read_entry(reader, out, 0, &first))
		return true;
	if (!pp_trace_table(reader->image, reader->data_pointer, jump, out))
		return false;
	out->entry_size = arch->word_size;
	if (!read_entry(reader, out, 0, &first))
		out->entry_size = 4;
	return true;
}

static int go_on_from(struct search *search, uint32_t index)
{
	const struct table_reader *reader = search->reader;
	const struct pp_flow_node *node = &reader->graph->items[index];
	const struct pp_trail *trail = &search->trails[index];
	size_t known = reader->out->count;
	struct pp_jump_table table;

	if (node->step.flow == PP_FLOW_INDIRECT_JUMP && find_table(reader, trail, &table) &&
	    add_entries(reader, node->address, &table))
		return -1;
	for (; known < reader->out->count; known++)
		if (reach(search, trail, reader->out->items[known].to))
			return -1;
	if (index + 1 < reader->graph->count && node[1].fallen_into &&
	    reach(search, trail, node[1].address))
		return -1;
	return node->step.flow == PP_FLOW_JUMP ? reach(search, trail, node->step.target) : 0;
}

/* A table's address is the same on every path to its jump, so any one of them shows it. */
static int read_traced_tables(struct table_reader *reader, uint64_t entry)
{
	PP_CLEANUP(search_fini)
	struct search search = { reader,
				 .trails = calloc(reader->graph->count, sizeof(*search.trails)) };

	if (!search.trails)
		return pp_fail_no_memory(reader->err);
	if (pp_find_data_pointer(reader->image, &reader->data_pointer, reader->err) ||
	    reach(&search, NULL, entry))
		return -1;
	for (size_t i = 0; i < search.reached.count; i++)
		if (go_on_from(&search, search.reached.items[i]))
			return -1;
	return 0;
}

int pp_find_table_jumps(struct pp_image *image, const struct pp_flow_graph *graph, uint64_t entry,
			struct pp_links *out, struct pp_error *err)
{
	const struct pp_arch *arch = pp_image_arch(image);
	PP_CLEANUP(table_reader_fini)
	struct table_reader reader = { image, graph, .out = out, .err = err };
	bool has_jump = false;

	PP_EACH(node, graph)
		has_jump |= node->step.flow == PP_FLOW_INDIRECT_JUMP;
	if (!has_jump)
		return 0;
	return arch->jump_table ? read_named_tables(&reader) : read_traced_tables(&reader, entry);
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

/* Go's DWARF describes no calls. Its compiler ends a block with these. */
static bool is_go_panic(const char *callee)
{
	return strcmp(callee, "runtime.gopanic") == 0 ||
	       (pp_starts_with(callee, "runtime.panic") &&
		!pp_starts_with(callee, "runtime.panicCheck"));
}

static int add_go_panics(struct pp_image *image, const struct pp_flow_graph *graph,
			 struct pp_addresses *out, struct pp_error *err)
{
	PP_EACH(node, graph)
		if (node->step.flow == PP_FLOW_CALL &&
		    is_go_panic(pp_callee_name(image, node) ?: "") &&
		    pp_vec_push(out, node->address + node->step.length, err))
			return -1;
	return 0;
}

int pp_find_dead_returns(struct pp_function *function, const struct pp_flow_graph *graph,
			 struct pp_addresses *out, struct pp_error *err)
{
	if (add_dead_returns(&function->die, out, err) ||
	    (function->producer.compiler == PP_COMPILER_GO &&
	     add_go_panics(function->image, graph, out, err)))
		return -1;
	pp_addresses_normalize(out);
	return 0;
}
