#include "site/wrappers.h"

#include "base/variants.h"
#include "dwarf/children.h"
#include "dwarf/die.h"
#include "image/plt.h"
#include "insn/destination.h"

/* An out-of-line function or inlined instance, as one of the variants of its source function. */
struct piece {
	const char *name; /* its symbol, else its linkage name; or NULL */
	enum pp_variant variant;
	uint64_t entry;
	bool has_die, inlined;
	Dwarf_Die die, function;
	const struct pp_symbol *symbol; /* unless inlined */
};

struct chooser {
	struct pp_locator *locator;
	struct pp_matches *matches; /* the out-of-line ones first, by address */
	size_t out_of_line;
	bool is_go, has_jump_tables;
	struct pp_plt plt;
	struct pp_addresses covered; /* the DIEs of inlined instances whose caller has the probe */
	struct pp_error *err;
};

/* How a piece forwards the call to another variant. */
struct handover {
	bool leaves;  /* it calls an out-of-line variant */
	bool inlines; /* a variant is inlined into it */
};

static bool has_suffix(const char *name, const char *suffix)
{
	size_t length = name ? strlen(name) : 0;

	return length > strlen(suffix) && strcmp(name + length - strlen(suffix), suffix) == 0;
}

static bool is_with_suffix(const char *longer, const char *name, const char *suffix)
{
	return longer && name && pp_starts_with(longer, name) &&
	       strcmp(longer + strlen(name), suffix) == 0;
}

/* What `this` points to. */
static bool find_class(Dwarf_Die method, Dwarf_Die *out)
{
	*out = pp_die_origin(&method);
	if (!pp_die_follow(out, DW_AT_object_pointer))
		return false;
	for (int step = 0; step < 2; step++)
		if (!pp_die_follow(out, DW_AT_type) || dwarf_peel_type(out, out))
			return false;
	return true;
}

static bool is_constructor(Dwarf_Die method)
{
	const char *name = pp_die_name(&method), *owner;
	Dwarf_Die type;

	if (!name || !find_class(method, &type) || !(owner = dwarf_diename(&type)))
		return false;
	return strcspn(name, "<") == strcspn(owner, "<") &&
	       !strncmp(name, owner, strcspn(name, "<"));
}

static struct piece piece_of_instance(Dwarf_Die die, Dwarf_Die function)
{
	struct piece piece = { .name = pp_die_linkage_name(&die),
			       .has_die = true,
			       .inlined = true,
			       .die = die,
			       .function = function };

	pp_die_entry(&die, &piece.entry);
	if (piece.name)
		piece.variant = pp_variant_of(piece.name);
	else if (pp_starts_with(pp_die_name(&die) ?: "", "~") || is_constructor(die))
		piece.variant = PP_VARIANT_UNIFIED; /* GCC may leave it unmangled */
	return piece;
}

static struct piece piece_of_match(const struct pp_match *match)
{
	if (match->inlined)
		return piece_of_instance(match->instance.die, match->instance.function);
	return (struct piece){ .name = match->symbol.name,
			       .variant = pp_variant_of(match->symbol.name ?: ""),
			       .entry = match->entry,
			       .has_die = match->has_dwarf,
			       .die = match->instance.die,
			       .function = match->instance.function,
			       .symbol = &match->symbol };
}

/* GCC describes every inlined variant as the unified one. */
static bool is_variant_known(const struct piece *piece)
{
	return !piece->inlined || piece->variant != PP_VARIANT_UNIFIED;
}

static const void *declaration_of(Dwarf_Die die)
{
	die = pp_die_origin(&die);
	pp_die_follow(&die, DW_AT_specification);
	return die.addr;
}

/* Where GCC's variants only call the unified one, each has a declaration of its own. */
static bool are_declared_together(Dwarf_Die a, Dwarf_Die b)
{
	struct pp_row one = pp_declared_position(&a), other = pp_declared_position(&b);
	Dwarf_Die class_a, class_b;

	return one.line && pp_same_position(&one, &other) && find_class(a, &class_a) &&
	       find_class(b, &class_b) && pp_same_die(&class_a, &class_b);
}

static bool same_source_function(const struct piece *a, const struct piece *b)
{
	if (a->name && b->name)
		return pp_same_source_function(a->name, b->name);
	return a->has_die && b->has_die &&
	       (declaration_of(a->die) == declaration_of(b->die) ||
		are_declared_together(a->die, b->die));
}

/* Compares two names of Go, without their type arguments and ABI. */
static bool same_go_function(const char *a, const char *b)
{
	size_t stem = strcspn(a, "[");

	if (a[stem])
		return strncmp(a, b, stem + 1) == 0 &&
		       strcmp(strrchr(a, ']') ?: "", strrchr(b, ']') ?: "") == 0;
	return strcmp(a, b) == 0 || is_with_suffix(a, b, ".abi0") || is_with_suffix(b, a, ".abi0");
}

/*
 * Go wraps a function for its other ABI, in either direction, and wraps the shared body of a
 * generic function for each instantiation.
 */
static bool is_go_wrapper_of(struct piece *from, struct piece *to)
{
	const char *outer = from->has_die ? pp_die_name(&from->die) : from->name;
	const char *inner = to->has_die ? pp_die_name(&to->die) : to->name;

	return outer && inner && same_go_function(outer, inner) &&
	       (has_suffix(from->name, ".abi0") != has_suffix(to->name, ".abi0") ||
		(!strstr(outer, "go.shape") && strstr(inner, "go.shape")));
}

static int flow_of(struct chooser *chooser, struct piece *piece, struct pp_function **function,
		   const struct pp_flow_graph **out)
{
	struct pp_image *image = chooser->locator->image;

	if (piece->has_die ? pp_function_of_die(image, &piece->function, function, chooser->err)
			   : pp_function_of_symbol(image, piece->symbol, function, chooser->err))
		return -1;
	return pp_function_flow(*function, out, chooser->err);
}

/* Whether control goes from the piece's entry to `address` with no choice on the way. */
static bool opens_with(const struct pp_flow_graph *graph, const struct piece *piece,
		       uint64_t address)
{
	uint64_t end = pp_flow_block_end(graph, piece->entry);

	if (address < piece->entry || address >= end)
		return false;
	/* After inlining, a real recursive call may have lost its branch. */
	for (const struct pp_flow_node *node = pp_flow_at(graph, piece->entry);
	     piece->inlined && node->address + node->step.length <= address; node++)
		if (node->step.flow == PP_FLOW_CALL)
			return false;
	return true;
}

/*
 * Whether `from` forwards its own call when it reaches `to` at `address`. A destructor may also
 * destroy another object of its class, but such recursion needs a branch.
 */
static bool hands_on(const struct chooser *chooser, const struct pp_flow_graph *graph,
		     struct piece *from, struct piece *to, uint64_t address)
{
	if (chooser->is_go && !pp_is_mangled(from->name ?: ""))
		return is_go_wrapper_of(from, to);
	/* With -fsanitize=cfi, a function's address is a slot in a table of jumps. */
	if (is_with_suffix(to->name, from->name, ".cfi") ||
	    is_with_suffix(from->name, to->name, ".cfi_jt"))
		return opens_with(graph, from, address);
	if (!from->variant || (!to->variant && from->variant != PP_VARIANT_THUNK) ||
	    !same_source_function(from, to))
		return false;
	if (from->variant <= PP_VARIANT_DELETING)
		return to->variant != from->variant &&
		       (from->has_die || opens_with(graph, from, address));
	if (is_variant_known(from) && is_variant_known(to))
		return to->variant > from->variant &&
		       (from->has_die || opens_with(graph, from, address));
	return to->variant > PP_VARIANT_DELETING && opens_with(graph, from, address);
}

/* The out-of-line match that a call to `address` enters, or NULL. */
static struct pp_match *match_at(const struct chooser *chooser, uint64_t address)
{
	struct pp_match *matches = chooser->matches->items;

	pp_plt_target(chooser->locator->image, &chooser->plt, address, &address);

	size_t after = PP_COUNT_LEADING(i, chooser->out_of_line, matches[i].entry <= address);

	if (!after || address - matches[after - 1].entry > matches[after - 1].symbol.local_entry)
		return NULL;
	return &matches[after - 1];
}

/* A far call may take two instructions, of which only the first has the target's high bits. */
static uint64_t target_of(struct pp_image *image, const struct pp_flow_node *node)
{
	struct pp_far_branch far;

	if (node->step.target || !node->fallen_into ||
	    (node->step.flow != PP_FLOW_CALL && node->step.flow != PP_FLOW_INDIRECT_JUMP))
		return node->step.target;

	uint64_t size = node[-1].step.length + node->step.length;

	return pp_read_far_branch(image, node[-1].address, size, &far) && !far.through_slot
		       ? far.address
		       : 0;
}

/* As match_at, and also through a stub that the linker has put among the functions. */
static int match_called(struct chooser *chooser, uint64_t address, struct pp_match **out)
{
	struct pp_destinations all = { .image = chooser->locator->image };
	struct pp_destination beyond;
	int status;

	*out = match_at(chooser, address);
	if (*out || !pp_image_info(all.image)->arch->syntax->stubs)
		return 0;
	status = pp_destination_at(&all, address, &beyond, chooser->err);
	if (!status && beyond.symbol.name && !beyond.offset)
		*out = match_at(chooser, beyond.symbol.address);
	pp_destinations_fini(&all);
	return status;
}

/* Sets `out` to NULL if no match has a symbol of that name. */
static int match_named(struct chooser *chooser, const char *name, struct pp_match **out)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };

	*out = NULL;
	if (name && pp_image_symbols_named(chooser->locator->image, name, &symbols, chooser->err))
		return -1;
	PP_EACH(symbol, &symbols)
		*out = *out ?: match_at(chooser, symbol->address);
	return 0;
}

static bool hands_on_to_match(const struct chooser *chooser, const struct pp_flow_graph *graph,
			      struct piece *from, const struct pp_match *match, uint64_t address)
{
	if (!match || match->symbol.role >= PP_ROLE_PART ||
	    (!from->inlined && match->entry == from->entry))
		return false;

	struct piece to = piece_of_match(match);

	return hands_on(chooser, graph, from, &to, address);
}

static bool is_callee(Dwarf_Die *die)
{
	int tag = dwarf_tag(die);

	return tag == DW_TAG_inlined_subroutine || tag == DW_TAG_call_site ||
	       tag == DW_TAG_GNU_call_site;
}

/* DWARF names the callee also of a call through the GOT. */
static int follow_call_site(struct chooser *chooser, const struct pp_flow_graph *graph,
			    struct piece *from, Dwarf_Die *call, struct handover *out)
{
	Dwarf_Attribute attr;
	Dwarf_Die callee = *call;
	struct pp_match *match;
	Dwarf_Addr after;

	if (dwarf_formaddr(dwarf_attr(call, DW_AT_call_return_pc, &attr)
				   ?: dwarf_attr(call, DW_AT_low_pc, &attr),
			   &after) ||
	    !(pp_die_follow(&callee, DW_AT_call_origin) ||
	      pp_die_follow(&callee, DW_AT_abstract_origin)))
		return 0;
	if (match_named(chooser, pp_die_linkage_name(&callee), &match))
		return -1;
	out->leaves |= hands_on_to_match(chooser, graph, from, match, after - 1);
	return 0;
}

static bool is_own_code(struct piece *piece, struct pp_dies *callees, uint64_t address)
{
	if (piece->inlined && dwarf_haspc(&piece->die, address) <= 0)
		return false;
	PP_EACH(callee, callees)
		if (dwarf_tag(callee) == DW_TAG_inlined_subroutine &&
		    dwarf_haspc(callee, address) > 0)
			return false;
	return true;
}

/* A wrapper's parameters are not the function's, so what is inlined there is the better place. */
static bool yields_to_inlined(const struct chooser *chooser, const struct piece *piece)
{
	const struct pp_site_query *query = chooser->locator->query;

	return (chooser->is_go || piece->variant == PP_VARIANT_THUNK) &&
	       (piece->inlined || (!query->point->is_return && !query->no_inlines));
}

static int follow(struct chooser *chooser, const struct pp_flow_graph *graph, struct piece *from,
		  unsigned depth, struct handover *out)
{
	PP_AUTO_VEC struct pp_flow_graph own = { 0 };
	PP_AUTO_VEC struct pp_dies callees = { 0 };

	if ((from->has_die &&
	     pp_die_collect(&from->die, DW_TAG_lexical_block, is_callee, &callees, chooser->err)) ||
	    (from->inlined &&
	     pp_flow_of_ranges(chooser->locator->image, &from->die, &own, chooser->err)))
		return -1;
	PP_EACH(node, from->inlined ? &own : graph) {
		uint64_t target = target_of(chooser->locator->image, node);
		struct pp_match *called = NULL;

		if (target && match_called(chooser, target, &called))
			return -1;
		if (hands_on_to_match(chooser, graph, from, called, node->address))
			out->leaves |= is_own_code(from, &callees, node->address);
	}
	PP_EACH(callee, &callees) {
		if (dwarf_tag(callee) != DW_TAG_inlined_subroutine) {
			if (follow_call_site(chooser, graph, from, callee, out))
				return -1;
			continue;
		}

		struct piece to = piece_of_instance(*callee, from->function);

		/* No call passes more pieces than there are variants. */
		if (depth > PP_VARIANT_UNIFIED || !hands_on(chooser, graph, from, &to, to.entry))
			continue;
		out->inlines = true;
		if ((!yields_to_inlined(chooser, from) &&
		     pp_vec_push(&chooser->covered, (uintptr_t)callee->addr, chooser->err)) ||
		    follow(chooser, graph, &to, depth + 1, out))
			return -1;
	}
	return 0;
}

/* The calls that a function makes before its first branch. */
struct opening {
	unsigned calls;	      /* not counting C functions, which instrumentation calls */
	bool first_is_hidden; /* it goes through the GOT, a register or a stub */
	bool is_all;	      /* the function has no branch */
};

static int read_opening(struct chooser *chooser, struct piece *piece, struct opening *out)
{
	PP_AUTO_FUNCTION struct pp_function *function = NULL;
	const struct pp_flow_graph *graph;

	*out = (struct opening){ 0 };
	if (flow_of(chooser, piece, &function, &graph))
		return -1;
	for (const struct pp_flow_node *node = pp_flow_at(graph, piece->entry);
	     node && node < graph->items + graph->count && !out->is_all; node++) {
		const struct pp_step *step = &node->step;
		struct pp_symbol callee = { 0 };
		uint64_t bound;

		if (step->conditional ||
		    (step->flow == PP_FLOW_JUMP && pp_flow_at(graph, step->target)))
			break;
		out->is_all = step->flow != PP_FLOW_NEXT && step->flow != PP_FLOW_CALL;
		if (step->flow == PP_FLOW_NEXT || step->flow == PP_FLOW_RETURN)
			continue;
		if (pp_plt_target(chooser->locator->image, &chooser->plt, step->target, &bound)) {
			out->calls++;
			continue;
		}
		if (step->target &&
		    pp_image_symbol_at(chooser->locator->image, step->target, &callee,
				       chooser->err) &&
		    !pp_is_refusal(chooser->err))
			return -1;

		bool is_hidden = !callee.name || strstr(callee.name, ".plt_") ||
				 step->target - callee.address > callee.local_entry;

		if ((is_hidden || pp_is_mangled(callee.name)) && !out->calls++)
			out->first_is_hidden = is_hidden;
	}
	return 0;
}

/*
 * For a thunk or destructor with no visible forwarding: it may call the next variant through the
 * GOT, or have it inlined without any record in DWARF.
 */
static int follow_hidden_call(struct chooser *chooser, struct pp_match *match, struct piece *from,
			      struct handover *out)
{
	PP_AUTO_FREE char *name = pp_next_variant(from->name);
	struct opening wrapper, body;
	struct pp_match *next;

	if (match_named(chooser, name, &next))
		return -1;
	/* LLVM omits a complete destructor that equals the base one. */
	if (name && !next) {
		PP_AUTO_FREE char *base = pp_next_variant(name);

		if (match_named(chooser, base, &next))
			return -1;
	}
	if (!next || next->entry == from->entry)
		return 0;

	struct piece to = piece_of_match(next);
	unsigned expected = from->variant == PP_VARIANT_DELETING ? 2 : 1;
	enum pp_compiler compiler =
		to.has_die ? pp_producer_of(chooser->locator->image, &to.die).compiler
			   : PP_COMPILER_OTHER;

	/* GCC's thunks jump to a local alias, and its complete destructor has its own body. */
	if (compiler == PP_COMPILER_GCC && from->variant != PP_VARIANT_DELETING)
		return 0;
	if (read_opening(chooser, from, &wrapper) || read_opening(chooser, &to, &body))
		return -1;
	if (!wrapper.first_is_hidden || wrapper.calls < expected)
		return 0;

	bool only_calls = wrapper.is_all && wrapper.calls == expected;
	bool copy_looks_alike = body.is_all && body.calls == 1 && body.first_is_hidden;

	/* With a DIE, a call that an inlined variant makes would be recorded as such. */
	if (!from->has_die &&
	    (from->variant == PP_VARIANT_COMPLETE || (only_calls && copy_looks_alike)))
		match->may_repeat = true;
	else
		out->leaves = from->has_die || only_calls;
	return 0;
}

static int choose(struct chooser *chooser, struct pp_match *match)
{
	PP_AUTO_FUNCTION struct pp_function *function = NULL;
	struct piece piece = piece_of_match(match);
	struct handover handover = { 0 };
	const struct pp_flow_graph *graph;

	if (match->is_continuation || match->symbol.alternate_isa ||
	    !(piece.variant || chooser->is_go || (chooser->has_jump_tables && !match->inlined)))
		return 0;
	if (flow_of(chooser, &piece, &function, &graph) ||
	    follow(chooser, graph, &piece, 0, &handover))
		return -1;
	if (!handover.leaves && !handover.inlines && !piece.inlined && piece.variant &&
	    follow_hidden_call(chooser, match, &piece, &handover))
		return -1;
	match->is_continuation =
		handover.leaves || (handover.inlines && yields_to_inlined(chooser, &piece));
	return 0;
}

static int compare_matches(const void *left, const void *right)
{
	const struct pp_match *a = left, *b = right;

	return PP_COMPARE(a->inlined, b->inlined)	 ?:
	       PP_COMPARE(a->entry, b->entry) ?:
	       PP_COMPARE(a->instance.die.addr, b->instance.die.addr);
}

static void index_matches(struct chooser *chooser)
{
	const struct pp_matches *matches = chooser->matches;

	pp_vec_sort(matches, compare_matches);
	if (!chooser->plt.end)
		chooser->plt = pp_plt_of(chooser->locator->image);
	chooser->out_of_line = PP_COUNT_LEADING(i, matches->count, !matches->items[i].inlined);
}

static bool may_have_thunks(struct pp_match *match)
{
	return !match->inlined && pp_starts_with(match->symbol.name ?: "", "_Z") &&
	       (!match->has_dwarf ||
		dwarf_hasattr_integrate(&match->instance.die, DW_AT_virtuality) ||
		pp_variant_of(match->symbol.name));
}

static bool is_thunk_name(const char *name, const void *context)
{
	(void)context;
	return pp_is_thunk(name + (*name == '.'));
}

static int add_thunks(struct chooser *chooser)
{
	PP_AUTO_VEC struct pp_symbols thunks = { 0 };
	struct pp_locator *locator = chooser->locator;

	if (pp_image_symbols_where(locator->image, is_thunk_name, NULL, &thunks, chooser->err))
		return -1;
	PP_EACH(thunk, &thunks) {
		PP_AUTO_FREE char *name = pp_next_variant(thunk->name);
		struct pp_match *target;

		if (!pp_symbol_is_code(thunk) || thunk->role >= PP_ROLE_PART ||
		    match_at(chooser, thunk->address))
			continue;
		if (match_named(chooser, name, &target) ||
		    (target && pp_match_symbol(locator, thunk, chooser->matches)))
			return -1;
	}
	index_matches(chooser);
	return 0;
}

/* Sets `out` to NULL unless the match is a thunk that takes a probe. */
static int target_of_thunk(struct chooser *chooser, const struct pp_match *thunk,
			   struct pp_match **out)
{
	bool counts = !thunk->is_continuation && pp_is_thunk(thunk->symbol.name ?: "");
	PP_AUTO_FREE char *name = counts ? pp_next_variant(thunk->symbol.name) : NULL;

	return match_named(chooser, name, out);
}

/* DWARF gives a thunk no parameters, but they arrive as its target's do. */
static int lend_prototype(struct chooser *chooser, struct pp_match *thunk)
{
	struct pp_match *target;

	if (target_of_thunk(chooser, thunk, &target))
		return -1;
	if (target && (target->has_dwarf || target->has_prototype)) {
		thunk->instance = target->instance;
		thunk->has_dwarf = false;
		thunk->has_prototype = true;
	}
	return 0;
}

int pp_find_copied_into_thunks(struct pp_locator *locator, struct pp_matches *functions,
			       struct pp_addresses *out)
{
	struct chooser chooser = { locator, functions, .err = locator->err };
	bool has_thunks = false;
	struct pp_match *target;
	int status = 0;

	PP_EACH(function, functions)
		has_thunks |= may_have_thunks(function);
	if (!has_thunks)
		return 0;
	index_matches(&chooser);
	if (add_thunks(&chooser))
		return -1;
	PP_EACH(match, functions)
		if (!status && pp_is_thunk(match->symbol.name) &&
		    (choose(&chooser, match) || target_of_thunk(&chooser, match, &target) ||
		     (target && pp_vec_push(out, target->entry, chooser.err))))
			status = -1;
	pp_addresses_normalize(out);
	pp_vec_fini(&chooser.covered);
	return status;
}

int pp_choose_among_wrappers(struct pp_locator *locator, struct pp_matches *matches)
{
	const struct pp_image_info *info = pp_image_info(locator->image);
	struct chooser chooser = { locator, matches, .is_go = info->moving_stacks,
				   .err = locator->err };
	bool has_variants = false, has_thunks = false;
	int status = 0;

	PP_EACH(match, matches) {
		has_thunks |= may_have_thunks(match);
		has_variants |= piece_of_match(match).variant != PP_VARIANT_NONE;
		chooser.has_jump_tables |= has_suffix(match->symbol.name, ".cfi") ||
					   has_suffix(match->symbol.name, ".cfi_jt");
	}
	if (info->symbols_only ||
	    !(has_thunks || has_variants || chooser.has_jump_tables || chooser.is_go))
		return 0;
	index_matches(&chooser);
	/* A mangled name asks for that symbol alone. */
	if (has_thunks && !pp_is_mangled(locator->query->point->function) && add_thunks(&chooser))
		return -1;
	for (size_t i = 0; i < matches->count && matches->count > 1 && !status; i++)
		status = choose(&chooser, &matches->items[i]);
	PP_EACH(match, matches)
		status = status ?: lend_prototype(&chooser, match);
	pp_addresses_normalize(&chooser.covered);
	PP_EACH(match, matches)
		match->is_continuation |=
			match->inlined &&
			pp_addresses_contain(&chooser.covered, (uintptr_t)match->instance.die.addr);
	pp_vec_fini(&chooser.covered);
	return status;
}
