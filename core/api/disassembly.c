/* The public view of disassembled functions. */
#include "base/sized.h"
#include "insn/graph.h"
#include "insn/objdump.h"
#include "site/check.h"
#include "spec/spec.h"

struct pp_disassembly {
	struct pp_graph graph;
	struct pp_checker *checker;
};

int pp_disassembly_new(struct pp_image *image, const struct pp_target *target, const char *objdump,
		       struct pp_disassembly **out, struct pp_error *err)
{
	struct pp_disassembly *disassembly = calloc(1, sizeof(*disassembly));

	if (!disassembly)
		return pp_fail_no_memory(err);
	disassembly->graph = (struct pp_graph){ .destinations.image = image, .objdump = objdump };
	if (pp_arena_keep(&disassembly->graph.destinations.arena, &disassembly->graph.objdump,
			  err) ||
	    pp_checker_new(image, target, &disassembly->checker, err)) {
		pp_disassembly_free(disassembly);
		return -1;
	}
	*out = disassembly;
	return 0;
}

void pp_disassembly_free(struct pp_disassembly *disassembly)
{
	if (!disassembly)
		return;
	pp_checker_free(disassembly->checker);
	pp_graph_fini(&disassembly->graph);
	free(disassembly);
}

int pp_disassembly_add(struct pp_disassembly *disassembly, const char *pattern,
		       struct pp_error *err)
{
	return pp_graph_add(&disassembly->graph, pattern, err);
}

int pp_disassembly_expand(struct pp_disassembly *disassembly, unsigned depth, size_t max_functions,
			  struct pp_error *err)
{
	return pp_graph_expand(&disassembly->graph, depth, max_functions, err);
}

static uint64_t shown(const struct pp_disassembly *disassembly, uint64_t address)
{
	return address - pp_objdump_bias(disassembly->graph.destinations.image, address);
}

bool pp_disassembly_function(const struct pp_disassembly *disassembly, size_t function,
			     struct pp_function_info *out)
{
	if (function >= disassembly->graph.nodes.count)
		return false;

	const struct pp_graph_node *node = &disassembly->graph.nodes.items[function];
	const struct pp_symbol *symbol = &node->listing.function;

	return pp_give_sized(
		out, .symbol = symbol->name, .address = shown(disassembly, symbol->address),
		.size = symbol->size, .build_dir = node->listing.build_dir, .owner = node->owner,
		.instruction_count = node->listing.insns.count, .depth = node->depth,
		.is_global = symbol->global, .is_ifunc = symbol->type == PP_SYMBOL_IFUNC);
}

static int find_listing(const struct pp_disassembly *disassembly, size_t function,
			size_t instruction, const struct pp_listing **out, struct pp_error *err)
{
	const struct pp_graph_nodes *nodes = &disassembly->graph.nodes;

	if (function >= nodes->count || instruction >= nodes->items[function].listing.insns.count)
		return pp_fail(err, PP_USAGE, "there is no instruction %zu of function %zu",
			       instruction, function);
	*out = &nodes->items[function].listing;
	return 0;
}

bool pp_disassembly_instruction(const struct pp_disassembly *disassembly, size_t function,
				size_t instruction, struct pp_instruction_info *out)
{
	const struct pp_listing *listing;
	struct pp_error unused;

	if (find_listing(disassembly, function, instruction, &listing, &unused))
		return false;

	const struct pp_listed *listed = &listing->insns.items[instruction];
	const struct pp_listed *jump = pp_listing_jump_target(listing, listed);
	const struct pp_insn *insn = &listed->insn;
	const struct pp_destination *to = &listed->destination;
	const struct pp_graph_node *callee = pp_graph_find(&disassembly->graph, to);

	return pp_give_sized(
		out, .address = shown(disassembly, insn->address), .text = insn->text,
		.bare_length = insn->bare_length, .file = listed->file, .line = listed->line,
		.branch = pp_branch_kind_of(insn->flow), .call = listed->call,
		.is_data = listed->is_data, .is_thunk = listed->is_thunk,
		.is_indirect = listed->is_indirect, .has_target = insn->has_target,
		.target = insn->has_target ? shown(disassembly, insn->target) : 0,
		.jump = jump ? (size_t)(jump - listing->insns.items) : PP_NO_INDEX,
		.symbol = to->name, .symbol_offset = to->offset,
		.symbol_address = to->symbol.name ? shown(disassembly, to->symbol.address) : 0,
		.symbol_is_defined = to->symbol.name, .symbol_is_global = to->symbol.global,
		.callee = callee ? (size_t)(callee - disassembly->graph.nodes.items) : PP_NO_INDEX);
}

int pp_disassembly_entry(struct pp_disassembly *disassembly, size_t function, uint64_t *out,
			 struct pp_error *err)
{
	const struct pp_listing *listing;
	uint64_t address;

	if (find_listing(disassembly, function, 0, &listing, err) ||
	    pp_checker_entry(disassembly->checker, &listing->function, &address, err))
		return -1;
	*out = shown(disassembly, address);
	return 0;
}

int pp_disassembly_check(struct pp_disassembly *disassembly, size_t function, size_t instruction,
			 struct pp_error *err)
{
	const struct pp_listing *listing;

	if (find_listing(disassembly, function, instruction, &listing, err))
		return -1;
	return pp_checker_check(disassembly->checker, &listing->function,
				listing->insns.items[instruction].insn.address, err);
}

/* A name that several functions share would probe them all. */
static int add_spec(struct pp_image *image, const struct pp_symbol *function, uint64_t address,
		    struct pp_text *text, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols namesakes = { 0 };
	bool shared = false;

	if (pp_image_symbols_named(image, function->name, &namesakes, err))
		return -1;
	PP_EACH(symbol, &namesakes)
		shared |= symbol->address != function->address;
	if (shared && pp_image_info(image)->kind != PP_IMAGE_MODULE) {
		pp_text_add(text, "0x%" PRIx64, address);
		return 0;
	}
	pp_spec_print_function(function->name, text);
	if (shared && function->file)
		pp_text_add(text, "@%s", function->file);
	pp_text_add(text, "+0x%" PRIx64, address - function->address);
	return 0;
}

int pp_disassembly_spec(struct pp_disassembly *disassembly, size_t function, size_t instruction,
			char **out, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text text = { 0 };
	const struct pp_listing *listing;

	if (find_listing(disassembly, function, instruction, &listing, err) ||
	    pp_disassembly_check(disassembly, function, instruction, err) ||
	    add_spec(disassembly->graph.destinations.image, &listing->function,
		     listing->insns.items[instruction].insn.address, &text, err) ||
	    pp_text_check(&text, err))
		return -1;
	*out = PP_TAKE(text.chars);
	return 0;
}
