/* Which parameters and locals a site can see. */
#include <limits.h>

#include "code/assignments.h"
#include "code/indent.h"
#include "code/locals.h"
#include "dwarf/declarations.h"
#include "value/go.h"

/* How a block stands to the site. */
struct level {
	int depth;
	bool in_scope;
	bool is_abstract;
	bool only_shared; /* only what every instance shares is wanted */
};

static bool has_place(Dwarf_Die *die)
{
	return dwarf_hasattr(die, DW_AT_location) || dwarf_hasattr(die, DW_AT_const_value);
}

static bool is_foreign(Dwarf_Die *die)
{
	int tag = dwarf_tag(die);

	return (tag != DW_TAG_variable && tag != DW_TAG_formal_parameter) ||
	       (pp_die_flag(die, DW_AT_external) && !has_place(die));
}

/* Whether all instances of the function share it, and so need not list it themselves. */
static bool is_shared(struct pp_local *local)
{
	return local->is_foreign || pp_is_static_variable(&local->die);
}

/* Whether an instance's blocks are sure to name their abstract ones. */
static bool links_blocks(const struct pp_scope *scope)
{
	return scope->quirks.producer.compiler == PP_COMPILER_GCC;
}

/* 1 if the site may see the block's names, 0 if not, -1 on failure. */
static int find_level(const struct pp_scope *scope, const struct pp_instance_locals *all,
		      uint32_t index, struct level *out, struct pp_error *err)
{
	const struct pp_moment *moment = &scope->site.moment;
	struct pp_local_block *block = &all->blocks.items[index];

	if (block->kind == PP_BLOCK_INSTANCE || block->kind == PP_BLOCK_ABSTRACT_FUNCTION) {
		*out = (struct level){ .in_scope = true,
				       .is_abstract = block->kind == PP_BLOCK_ABSTRACT_FUNCTION };
		return 1;
	}

	int found = find_level(scope, all, block->outer, out, err);

	if (found <= 0)
		return found;
	if (block->kind == PP_BLOCK_ORIGIN) {
		out->only_shared = true;
		return out->in_scope;
	}

	bool is_inlined = block->kind == PP_BLOCK_INLINED;
	uint64_t pc = is_inlined || !moment->block_pc ? moment->pc : moment->block_pc;
	int holds = out->is_abstract ? 0 : dwarf_haspc(&block->die, pc);

	if (holds < 0)
		return pp_fail_dwarf(err);
	if (is_inlined) {
		/* The function's own names win. */
		out->depth = out->depth < 0 ? out->depth + 1 : -2 * PP_MAX_DIE_DEPTH;
		return holds;
	}
	out->depth++;
	out->in_scope = holds;
	return 1;
}

/* GCC gives a function's using-declarations and directives the line at which their block ends. */
bool pp_may_precede_site(struct pp_scope *scope, Dwarf_Die *import)
{
	return scope->quirks.producer.compiler == PP_COMPILER_GCC &&
	       (dwarf_tag(import) == DW_TAG_imported_declaration ||
		dwarf_tag(import) == DW_TAG_imported_module);
}

static int add_directive(struct pp_scope *scope, Dwarf_Die *die, struct level level,
			 struct pp_error *err)
{
	bool is_later = scope->site.moment.kind == PP_MOMENT_LINE &&
			pp_declared_position(die).line > scope->site.line;
	bool may_hold = level.in_scope || (level.is_abstract && !links_blocks(scope));

	if (!may_hold || level.depth < 0 || (is_later && !pp_may_precede_site(scope, die)))
		return 0;
	scope->has_doubtful_directive |= is_later || !level.in_scope;
	return pp_vec_push(&scope->directives, *die, err);
}

static int load_directives(struct pp_scope *scope, const struct pp_instance_locals *all,
			   struct pp_error *err)
{
	struct pp_declared_locals directives = pp_locals_named(all, PP_LINKS);

	scope->has_directives = true;
	PP_EACH(directive, &directives) {
		struct level level;
		int is_seen = find_level(scope, all, directive->block, &level, err);

		if (is_seen < 0 || (is_seen && add_directive(scope, &directive->die, level, err)))
			return -1;
	}
	return 0;
}

static int load_locals(struct pp_scope *scope, const struct pp_instance_locals **out,
		       struct pp_error *err)
{
	static const struct pp_instance_locals none;
	/* An address may be meant for what is inlined there. */
	bool with_inlined = scope->site.moment.kind == PP_MOMENT_INSTRUCTION;

	*out = &none;
	if (!scope->site.has_dwarf)
		return 0;
	if (pp_function_locals(scope->function, &scope->site.instance.die, with_inlined, out, err))
		return -1;
	return scope->has_directives ? 0 : load_directives(scope, *out, err);
}

static struct pp_local local_of(struct pp_declared_local *declared, struct level level)
{
	Dwarf_Die *die = &declared->die, origin = pp_die_origin(die);

	return (struct pp_local){
		.name = declared->name,
		.die = *die,
		.origin = origin.addr,
		/* Go lists results among the parameters. */
		.is_parameter = dwarf_tag(&origin) == DW_TAG_formal_parameter &&
				!pp_die_flag(die, DW_AT_variable_parameter),
		.is_foreign = is_foreign(die),
		.is_escaped = declared->is_escaped,
		.in_scope = level.in_scope,
		.depth = level.depth,
		.order = declared->order,
	};
}

static int compare_identities(const struct pp_local *a, const struct pp_local *b)
{
	return PP_COMPARE(a->origin, b->origin) ?: PP_COMPARE(a->depth < 0, b->depth < 0);
}

static int compare_by_order(const void *left, const void *right)
{
	const struct pp_local *a = *(void *const *)left, *b = *(void *const *)right;

	return PP_COMPARE(a->order, b->order) ?: PP_COMPARE(a->die.addr, b->die.addr);
}

static int compare_by_identity(const void *left, const void *right)
{
	return compare_identities(*(void *const *)left, *(void *const *)right)
		       ?: compare_by_order(left, right);
}

static bool says_more(struct pp_local *later, struct pp_local *known)
{
	return known->die.addr == known->origin || (!known->in_scope && later->in_scope) ||
	       (known->in_scope == later->in_scope && !has_place(&known->die));
}

/* A variable may have several DIEs. The most informative replaces the first. */
static void merge_dies(struct pp_local_list *locals)
{
	size_t kept = 0;

	pp_vec_sort(locals, compare_by_identity);
	PP_EACH(local, locals) {
		struct pp_local *first = kept ? locals->items[kept - 1] : NULL;

		if (!first || compare_identities(first, *local)) {
			locals->items[kept++] = *local;
		} else if (says_more(*local, first)) {
			(*local)->order = first->order;
			locals->items[kept - 1] = *local;
		}
	}
	locals->count = kept;
	pp_vec_sort(locals, compare_by_order);
}

static int add_stray_statics(struct pp_scope *scope, const char *name, struct pp_local_list *out,
			     struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies statics = { 0 };

	if (pp_find_stray_statics(scope, name, &statics, err))
		return -1;
	PP_EACH(die, &statics) {
		struct pp_declared_local declared = { pp_die_name(die), .die = *die,
						      .order = UINT32_MAX };
		struct pp_local *local = pp_arena_alloc(&scope->locals, sizeof(*local));

		if (!local)
			return pp_fail_no_memory(err);
		*local = local_of(&declared, (struct level){ .in_scope = true });
		if (pp_vec_push(out, local, err))
			return -1;
	}
	return 0;
}

/* 1 if a block has code of a later line than the site's, 0 if not, -1 on failure. */
static int has_later_lines(struct pp_scope *scope, Dwarf_Die *block, struct pp_error *err)
{
	const struct pp_body *body;

	if (pp_function_body(scope->function, &body, err))
		return -1;
	PP_EACH(row, &body->rows)
		if (row->owns_instruction && row->line > scope->site.line &&
		    dwarf_haspc(block, row->address) > 0 &&
		    pp_same_die(&pp_body_innermost(body, row->address)->die,
				&scope->site.instance.die))
			return 1;
	return 0;
}

/* One for each variable of that name, in scope or not, in the order of declaration. */
static int list_named(struct pp_scope *scope, const char *name, struct pp_local_list *out,
		      struct pp_error *err)
{
	const struct pp_instance_locals *all;

	if (load_locals(scope, &all, err))
		return -1;

	struct pp_declared_locals named = pp_locals_named(all, name);

	PP_EACH(declared, &named) {
		struct level level;
		int is_seen = find_level(scope, all, declared->block, &level, err);

		if (is_seen < 0)
			return -1;
		if (!is_seen)
			continue;

		struct pp_local *local = pp_arena_alloc(&scope->locals, sizeof(*local));

		if (!local)
			return pp_fail_no_memory(err);
		*local = local_of(declared, level);
		if ((local->is_foreign && level.depth < 0) ||
		    (level.only_shared && !is_shared(local)))
			continue;

		bool is_new = named.count > 1 && scope->site.moment.kind == PP_MOMENT_LINE &&
			      level.depth > 0 && pp_local_line(local) == scope->site.line;
		int is_wider = is_new ? has_later_lines(
						scope, &all->blocks.items[declared->block].die, err)
				      : 1;

		local->is_of_macro = !is_wider;
		if (is_wider < 0 || pp_vec_push(out, local, err))
			return -1;
	}
	merge_dies(out);
	return out->count ? 0 : add_stray_statics(scope, name, out, err);
}

int pp_local_line(struct pp_local *local)
{
	uint64_t line = 0;

	pp_die_number(&local->die, DW_AT_decl_line, &line);
	return (int)line;
}

static bool is_declared_yet(struct pp_scope *scope, struct pp_local *local)
{
	return scope->site.moment.kind != PP_MOMENT_LINE || local->is_parameter ||
	       pp_local_line(local) <= scope->site.line || pp_is_go_capture(scope, local);
}

/* A statement's address may be outside its block's ranges, yet in its variables' lists. */
static bool is_live_outside_block(struct pp_scope *scope, struct pp_local *local)
{
	struct pp_operations operations;

	return scope->site.moment.kind == PP_MOMENT_LINE &&
	       scope->site.moment.view != PP_LAST_VIEW &&
	       pp_location_at(&local->die, DW_AT_location, scope->site.moment, &operations) &&
	       pp_is_location_list(&operations.attr);
}

static bool is_visible(struct pp_scope *scope, struct pp_local *local)
{
	return is_declared_yet(scope, local) &&
	       (local->in_scope || is_live_outside_block(scope, local));
}

/* Of two that are out of scope: the last one declared before the site, else the first after it. */
static bool is_likelier(struct pp_scope *scope, struct pp_local *local, struct pp_local *other)
{
	return is_declared_yet(scope, local) &&
	       (!is_declared_yet(scope, other) || pp_local_line(local) > pp_local_line(other));
}

/* An instance omits the variables that it lost, so nothing shows where their blocks end. */
static bool may_be_in_scope(struct pp_scope *scope, struct pp_local *hidden)
{
	Dwarf_Die *concrete = &scope->site.instance.die;

	return scope->site.moment.kind == PP_MOMENT_LINE && hidden->die.addr == hidden->origin &&
	       pp_die_origin(concrete).addr != concrete->addr && is_declared_yet(scope, hidden) &&
	       !(links_blocks(scope) && is_shared(hidden));
}

int pp_local_type(struct pp_scope *scope, struct pp_local *local, struct pp_type_view *out,
		  struct pp_error *err)
{
	if (pp_type_of_die(scope->dwarf, &local->die, out, err))
		return -1;

	struct pp_type_view pointer = *out;

	return local->is_escaped && pointer.kind == PP_SHAPE_POINTER
		       ? pointer.ops->target(&pointer, out, err)
		       : 0;
}

/* clang lists a static at the top of its function, whichever block declares it. */
static bool are_unordered(struct pp_local *a, struct pp_local *b)
{
	return !a->depth && !b->depth && !a->is_foreign && !b->is_foreign &&
	       (pp_local_line(a) != pp_local_line(b)
			? pp_is_static_variable(&a->die) || pp_is_static_variable(&b->die)
			: pp_is_static_variable(&a->die) && pp_is_static_variable(&b->die));
}

static int fail_unordered(struct pp_local *a, struct pp_local *b, struct pp_error *err)
{
	if (pp_local_line(a) == pp_local_line(b))
		return pp_fail(
			err, PP_AMBIGUOUS,
			"has several copies from line %d, and DWARF does not tell which is meant",
			pp_local_line(a));
	return pp_fail(err, PP_AMBIGUOUS,
		       "is declared at lines %d and %d, and DWARF does not tell which is meant",
		       pp_local_line(a), pp_local_line(b));
}

int pp_local_braces_end(struct pp_scope *scope, struct pp_local *local, int *out,
			struct pp_error *err)
{
	const struct pp_body *body;

	*out = 0;
	if (pp_function_body(scope->function, &body, err))
		return -1;

	struct pp_body_instance *copy = pp_body_instance_of(body, &scope->site.instance.die);

	return copy ? pp_function_block_end(scope->function, copy, scope->site.source_dir,
					    local->name, pp_local_line(local), out, err)
		    : 0;
}

/* 0 unless inner braces show it: the block of a loop's own variable has none. */
static int find_block_end(struct pp_scope *scope, struct pp_local *local, int *out,
			  struct pp_error *err)
{
	if (pp_local_braces_end(scope, local, out, err))
		return -1;
	*out = *out == INT_MAX ? 0 : *out;
	return 0;
}

/*
 * For a line that has no instruction to tell its block, at an address outside the local's: 1 if
 * that block has ended before the line; 0 if nothing shows that; -1 on failure. The source's braces
 * show it, a line that is indented less than the declaration, or a call between the two that lies
 * outside the block.
 */
static int has_block_ended(struct pp_scope *scope, struct pp_local *local, struct pp_error *err)
{
	Dwarf_Die *instance = &scope->site.instance.die;
	PP_AUTO_VEC struct pp_dies path = { 0 };
	const struct pp_body *body;

	if (pp_function_body(scope->function, &body, err) ||
	    pp_die_path(instance, &local->die, &path, err))
		return -1;

	int indent = pp_body_indent(body, scope->site.file, scope->site.line), end;

	if (find_block_end(scope, local, &end, err))
		return -1;
	if (end)
		return end < scope->site.line;
	if (indent && indent < pp_body_indent(body, scope->site.file, pp_local_line(local)))
		return 1;
	PP_EACH(node, &body->graph) {
		const struct pp_row *row = node->step.flow == PP_FLOW_CALL
						   ? pp_body_row_of(body, node->address)
						   : NULL;

		if (row && row->line > pp_local_line(local) && row->line < scope->site.line &&
		    pp_same_file(row->file, scope->site.file) &&
		    pp_same_die(&pp_body_innermost(body, node->address)->die, instance) &&
		    !dwarf_haspc(&path.items[path.count - 2], node->address))
			return 1;
	}
	return 0;
}

/* 1 if a line with no code may be in the local's block, which has none there either; or -1. */
static int may_be_in_block(struct pp_scope *scope, struct pp_local *hidden, struct pp_error *err)
{
	if (scope->site.moment.kind != PP_MOMENT_LINE || scope->site.moment.block_pc ||
	    hidden->depth <= 0 || !is_declared_yet(scope, hidden) || is_shared(hidden))
		return 0;

	int has_ended = has_block_ended(scope, hidden, err);

	return has_ended < 0 ? -1 : !has_ended;
}

int pp_check_out_of_scope(struct pp_scope *scope, struct pp_local *hidden, struct pp_error *err)
{
	int may_be = may_be_in_scope(scope, hidden) ? 1 : may_be_in_block(scope, hidden, err);

	if (may_be <= 0)
		return may_be;
	if (is_shared(hidden))
		return pp_fail(err, PP_AMBIGUOUS,
			       "is declared again at line %d, and DWARF does not tell where that "
			       "block ends",
			       pp_local_line(hidden));
	return pp_fail(err, PP_OPTIMIZED_OUT,
		       "may be the one declared at line %d, which is optimized out",
		       pp_local_line(hidden));
}

/* An optimiser can put an entry's address inside a block, which the source has yet to reach. */
static bool hides(const struct pp_site *site, struct pp_local *inner, struct pp_local *outer)
{
	bool is_entry =
		site->moment.kind == PP_MOMENT_CALL || site->moment.kind == PP_MOMENT_INLINED_CALL;

	/* Go lists a parameter as it arrives, and again as its copy on the heap. */
	if (inner->depth == outer->depth && inner->is_escaped != outer->is_escaped)
		return inner->is_escaped != is_entry;
	return inner->depth >= outer->depth && !(is_entry && outer->is_parameter);
}

/* A line starts outside the blocks that its macros open, so their variables hide no other. */
static void drop_macro_locals(struct pp_scope *scope, struct pp_local_list *named)
{
	bool has_other = false;
	size_t kept = 0;

	PP_EACH(local, named)
		has_other |= !(*local)->is_of_macro && is_visible(scope, *local);
	PP_EACH(local, named)
		if (!has_other || !(*local)->is_of_macro)
			named->items[kept++] = *local;
	named->count = kept;
}

int pp_find_local(struct pp_scope *scope, const char *name, struct pp_local **visible,
		  struct pp_local **hidden, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_local_list named = { 0 };
	struct pp_local *inside = NULL, *outside = NULL, *using = NULL;

	*hidden = NULL;
	if (list_named(scope, name, &named, err))
		return -1;
	drop_macro_locals(scope, &named);
	PP_EACH(each, &named) {
		struct pp_local *local = *each;
		bool is_seen = is_visible(scope, local);
		int has_ended = is_seen && !local->in_scope && !scope->site.moment.block_pc
					? has_block_ended(scope, local, err)
					: 0;

		if (has_ended < 0)
			return -1;
		if (local->in_scope && !is_declared_yet(scope, local) &&
		    pp_may_precede_site(scope, &local->die))
			using = local;
		else if (!is_seen || has_ended)
			*hidden = !*hidden || is_likelier(scope, local, *hidden) ? local : *hidden;
		else if (local->in_scope && inside && scope->site.moment.kind == PP_MOMENT_LINE &&
			 are_unordered(inside, local))
			return fail_unordered(inside, local, err);
		else if (local->in_scope && (!inside || hides(&scope->site, local, inside)))
			inside = local;
		else if (!local->in_scope &&
			 (!outside || pp_local_line(local) > pp_local_line(outside)))
			outside = local;
	}
	if (inside && outside && !scope->site.moment.block_pc &&
	    pp_local_line(outside) > pp_local_line(inside)) {
		int end;

		if (find_block_end(scope, outside, &end, err))
			return -1;
		if (!end)
			return fail_unordered(inside, outside, err);
		inside = NULL;
	}

	struct pp_local *meant = inside ? inside : outside;

	PP_EACH(each, &named)
		if (meant && pp_local_line(*each) > pp_local_line(meant) &&
		    !is_visible(scope, *each) && pp_check_out_of_scope(scope, *each, err))
			return -1;
	if (inside && using && using->depth > inside->depth)
		return pp_fail(
			err, PP_AMBIGUOUS,
			"is declared at line %d and again by 'using', and DWARF does not tell "
			"whether that comes before this line",
			pp_local_line(inside));
	*hidden = using ?: *hidden;
	*visible = meant;
	return 0;
}

static int add_if_visible(struct pp_scope *scope, const char *name, struct pp_local_list *out,
			  struct pp_error *err)
{
	struct pp_local *meant = NULL, *hidden;

	if (pp_find_local(scope, name, &meant, &hidden, err) && !pp_is_refusal(err))
		return -1;
	return meant && meant->depth >= 0 && !meant->is_foreign ? pp_vec_push(out, meant, err) : 0;
}

int pp_visible_locals(struct pp_scope *scope, struct pp_local_list *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies statics = { 0 };
	const struct pp_instance_locals *all;
	const char *previous = PP_LINKS;

	if (load_locals(scope, &all, err) || pp_find_stray_statics(scope, NULL, &statics, err))
		return -1;
	PP_EACH(declared, &all->by_name) {
		if (strcmp(previous, declared->name) != 0 &&
		    add_if_visible(scope, declared->name, out, err))
			return -1;
		previous = declared->name;
	}
	PP_EACH(die, &statics) {
		const char *name = pp_die_name(die);

		if (strcmp(previous, name) != 0 && !pp_locals_named(all, name).count &&
		    add_if_visible(scope, name, out, err))
			return -1;
		previous = name;
	}
	pp_vec_sort(out, compare_by_order);
	return 0;
}
