/* Which parameters and locals a site can see. */
#include "code/body.h"
#include "dwarf/die.h"
#include "value/scope.h"

struct level {
	int depth;
	unsigned nesting;
	bool in_scope;
	bool is_abstract;
};

static bool has_place(Dwarf_Die *die)
{
	return dwarf_hasattr(die, DW_AT_location) || dwarf_hasattr(die, DW_AT_const_value);
}

static int add_local(struct pp_scope *scope, Dwarf_Die *die, struct level level,
		     struct pp_error *err)
{
	Dwarf_Die origin = pp_die_origin(die);
	struct pp_local local = {
		.name = pp_die_name(die),
		.die = *die,
		.origin = origin.addr,
		/* Go lists results among the parameters. */
		.is_parameter = dwarf_tag(&origin) == DW_TAG_formal_parameter &&
				!pp_die_flag(die, DW_AT_variable_parameter),
		.in_scope = level.in_scope,
		.depth = level.depth,
	};

	/* A block's `extern` declaration is found among the globals. */
	if (!local.name || (pp_die_flag(die, DW_AT_external) && !has_place(die)))
		return 0;
	return pp_vec_push(&scope->locals, local, err);
}

static bool block_holds(Dwarf_Die *block, uint64_t pc)
{
	if (!dwarf_hasattr(block, DW_AT_low_pc) && !dwarf_hasattr(block, DW_AT_ranges))
		return false;
	return dwarf_haspc(block, pc) > 0;
}

static int add_block(struct pp_scope *scope, Dwarf_Die *block, struct level level,
		     const void **last, struct pp_error *err)
{
	Dwarf_Die child;

	if (++level.nesting > PP_MAX_DIE_DEPTH)
		return pp_fail(err, PP_CORRUPT, "DWARF scopes are nested more than %d deep",
			       PP_MAX_DIE_DEPTH);
	pp_for_each_child(child, block) {
		struct level inner = level;
		int tag = dwarf_tag(&child), status = 0;

		if (pp_die_check_order(&child, last, err))
			return -1;
		if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
			status = add_local(scope, &child, level, err);
		} else if (tag == DW_TAG_GNU_formal_parameter_pack) {
			status = add_block(scope, &child, inner, last, err);
		} else if (tag == DW_TAG_lexical_block) {
			inner.depth++;
			inner.in_scope = !level.is_abstract &&
					 block_holds(&child, scope->site.moment.block_pc
								     ?: scope->site.moment.pc);
			status = add_block(scope, &child, inner, last, err);
		} else if (tag == DW_TAG_inlined_subroutine &&
			   scope->site.moment.kind == PP_MOMENT_INSTRUCTION &&
			   block_holds(&child, scope->site.moment.pc)) {
			/* An address may be meant for what is inlined there; the function's own
			 * names win. */
			inner.depth = level.depth < 0 ? level.depth + 1 : -2 * PP_MAX_DIE_DEPTH;
			status = add_block(scope, &child, inner, last, err);
		}
		if (status)
			return -1;
	}
	return 0;
}

static int compare_identities(const struct pp_local *a, const struct pp_local *b)
{
	return PP_COMPARE(a->origin, b->origin) ?: PP_COMPARE(a->depth < 0, b->depth < 0);
}

static int compare_by_identity(const void *left, const void *right)
{
	const struct pp_local *a = *(void *const *)left, *b = *(void *const *)right;

	return compare_identities(a, b) ?: PP_COMPARE(a, b);
}

static int compare_by_name(const void *left, const void *right)
{
	const struct pp_local *a = *(void *const *)left, *b = *(void *const *)right;

	return strcmp(a->name, b->name) ?: PP_COMPARE(a, b);
}

static int compare_by_order(const void *left, const void *right)
{
	return PP_COMPARE(*(void *const *)left, *(void *const *)right);
}

static bool says_more(struct pp_local *later, struct pp_local *known)
{
	return known->die.addr == known->origin || (!known->in_scope && later->in_scope) ||
	       (known->in_scope == later->in_scope && !has_place(&known->die));
}

/* A variable may have several DIEs. The one that says most takes the place of the first. */
static int index_locals(struct pp_scope *scope, struct pp_error *err)
{
	struct pp_local_list *index = &scope->locals_by_name;
	size_t kept = 0;

	PP_EACH(local, &scope->locals)
		if (pp_vec_push(index, local, err))
			return -1;
	pp_vec_sort(index, compare_by_identity);
	PP_EACH(local, index) {
		if (!kept || compare_identities(index->items[kept - 1], *local))
			index->items[kept++] = *local;
		else if (says_more(*local, index->items[kept - 1]))
			*index->items[kept - 1] = **local;
	}
	index->count = kept;
	pp_vec_sort(index, compare_by_name);
	return 0;
}

static int load_locals(struct pp_scope *scope, struct pp_error *err)
{
	if (scope->has_locals || !scope->site.has_dwarf)
		return 0;

	Dwarf_Die *concrete = &scope->site.instance.die, origin = pp_die_origin(concrete);
	const void *last_abstract = NULL, *last = NULL;

	/* The abstract function has the true order, the statics, and what this copy lost. */
	scope->has_locals = true;
	if (!pp_same_die(&origin, concrete) &&
	    add_block(scope, &origin, (struct level){ .in_scope = true, .is_abstract = true },
		      &last_abstract, err))
		return -1;
	if (add_block(scope, concrete, (struct level){ .in_scope = true }, &last, err))
		return -1;
	return index_locals(scope, err);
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
	       pp_local_line(local) <= scope->site.line;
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

/* A copy omits the variables that it lost, so nothing shows where their blocks end. */
static bool may_hide(struct pp_scope *scope, struct pp_local *lost, struct pp_local *visible)
{
	const struct pp_site *site = &scope->site;
	Dwarf_Die concrete = site->instance.die;

	return site->moment.kind == PP_MOMENT_LINE && lost->die.addr == lost->origin &&
	       pp_die_origin(&concrete).addr != concrete.addr && is_declared_yet(scope, lost) &&
	       pp_local_line(lost) > pp_local_line(visible);
}

/* An optimiser can put an entry's address inside a block, which the source has yet to reach. */
static bool hides(const struct pp_site *site, struct pp_local *inner, struct pp_local *outer)
{
	bool is_entry =
		site->moment.kind == PP_MOMENT_CALL || site->moment.kind == PP_MOMENT_INLINED_CALL;

	return inner->depth >= outer->depth && !(is_entry && outer->is_parameter);
}

int pp_find_local(struct pp_scope *scope, const char *name, struct pp_local **visible,
		  struct pp_local **hidden, struct pp_error *err)
{
	const struct pp_local_list *index = &scope->locals_by_name;
	struct pp_local *inside = NULL, *outside = NULL;

	*hidden = NULL;
	if (load_locals(scope, err))
		return -1;
	for (size_t at = PP_COUNT_LEADING(i, index->count, strcmp(index->items[i]->name, name) < 0);
	     at < index->count && strcmp(index->items[at]->name, name) == 0; at++) {
		struct pp_local *local = index->items[at];

		if (!is_visible(scope, local))
			*hidden = !*hidden || is_likelier(scope, local, *hidden) ? local : *hidden;
		else if (local->in_scope && (!inside || hides(&scope->site, local, inside)))
			inside = local;
		else if (!local->in_scope &&
			 (!outside || pp_local_line(local) > pp_local_line(outside)))
			outside = local;
	}
	if (inside && outside && !scope->site.moment.block_pc &&
	    pp_local_line(outside) > pp_local_line(inside))
		return pp_fail(
			err, PP_AMBIGUOUS,
			"is declared at lines %d and %d, and DWARF does not tell which is meant",
			pp_local_line(inside), pp_local_line(outside));
	if (inside && *hidden && may_hide(scope, *hidden, inside))
		return pp_fail(err, PP_OPTIMIZED_OUT,
			       "may be the one declared at line %d, which is optimized out",
			       pp_local_line(*hidden));
	*visible = inside ? inside : outside;
	return 0;
}

int pp_visible_locals(struct pp_scope *scope, struct pp_local_list *out, struct pp_error *err)
{
	const char *previous = NULL;

	if (load_locals(scope, err))
		return -1;
	PP_EACH(local, &scope->locals_by_name) {
		struct pp_local *meant = NULL, *hidden;

		if (previous && strcmp(previous, (*local)->name) == 0)
			continue;
		previous = (*local)->name;
		if (pp_find_local(scope, previous, &meant, &hidden, err) && !pp_is_refusal(err))
			return -1;
		if (meant && meant->depth >= 0 && pp_vec_push(out, meant, err))
			return -1;
	}
	pp_vec_sort(out, compare_by_order);
	return 0;
}
