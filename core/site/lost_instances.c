/*
 * DWARF describes an inlined instance only while it has an instruction of its own, and GCC may
 * drop its markers too. One that was folded away or merged with another shows only where its
 * caller was copied, and another copy has kept it.
 */
#include "site/lost_instances.h"

#include "dwarf/die.h"

enum {
	/* Each takes a search by name. */
	MAX_CALLS_CHECKED = 32
};

struct call {
	struct pp_row callee, caller; /* where each is declared */
	const char *caller_name;
	const char *caller_symbol; /* it tells the instantiations of a template apart */
	int line;
};

struct search {
	struct pp_locator *locator;
	PP_VEC(calls, struct call) calls;
	uint64_t lost;
};

static void search_fini(struct search *search)
{
	pp_vec_fini(&search->calls);
}

static bool is_listed(const struct search *search, const struct call *call)
{
	PP_EACH(other, &search->calls)
		if (other->line == call->line && pp_same_line(&other->caller, &call->caller) &&
		    pp_same_line(&other->callee, &call->callee))
			return true;
	return false;
}

/* Lists the call that an instance stands for, unless its caller has no other copy. */
static int add_call(struct search *search, const struct pp_body *body,
		    const struct pp_body_instance *copy)
{
	struct pp_body_instance *caller = &body->copies.items[copy->outer];
	struct call call = { copy->declared, caller->declared, pp_die_name(&caller->origin),
			     pp_die_symbol_name(&caller->origin), copy->call_line };

	if (copy == caller || pp_same_die(&caller->die, &caller->origin) || !call.caller_name ||
	    !call.line || search->calls.count == MAX_CALLS_CHECKED || is_listed(search, &call))
		return 0;
	return pp_vec_push(&search->calls, call, search->locator->err);
}

/* What is inlined into an instance follows it, up to one whose caller comes before it. */
static bool makes_call(const struct pp_body *body, size_t index, const struct call *call)
{
	const struct pp_body_instance *copies = body->copies.items;

	for (size_t i = index + 1; i < body->copies.count && copies[i].outer >= index; i++)
		if (copies[i].outer == index && copies[i].call_line == call->line &&
		    pp_same_line(&copies[i].declared, &call->callee))
			return true;
	return false;
}

/* In another instantiation of the caller, the same text may call another function. */
static bool calls_another(const struct pp_body *body, struct pp_body_instance *caller,
			  const struct call *call)
{
	if (strcmp(pp_die_symbol_name(&caller->origin), call->caller_symbol) == 0)
		return false;
	PP_EACH(copy, &body->copies)
		if (copy != caller && &body->copies.items[copy->outer] == caller &&
		    copy->call_line == call->line)
			return true;
	PP_EACH(node, &body->graph) {
		if (node->step.flow != PP_FLOW_CALL ||
		    pp_body_innermost(body, node->address) != caller)
			continue;

		const struct pp_row *row = pp_body_row_of(body, node->address);

		if (row && row->line == call->line)
			return true;
	}
	return false;
}

static size_t count_markers(const struct pp_body *body, const char *file, int line)
{
	struct pp_line_rows rows = pp_body_rows_on(body, line);
	size_t count = 0;

	PP_EACH(index, &rows)
		count += body->rows.items[*index].is_statement &&
			 pp_same_file(body->rows.items[*index].file, file);
	return count;
}

/* The call's line has more markers than the callee's entry, and each of those has an instance. */
static bool lacks_entry_marker(const struct pp_body *body, const struct call *call)
{
	size_t entries = count_markers(body, call->callee.file, call->callee.line), instances = 0;

	PP_EACH(copy, &body->copies)
		instances += pp_same_line(&copy->declared, &call->callee);
	return entries <= instances && entries < count_markers(body, call->caller.file, call->line);
}

/* Lists the calls of the function `declared` there. With `call`, its instances must make that. */
static int search_holder(struct search *search, Dwarf_Die *holder, const struct pp_row *declared,
			 const struct call *call)
{
	PP_AUTO_SEARCHED struct pp_searched searched = { 0 };
	const struct pp_body *body;

	if (pp_locator_search(search->locator, holder, &searched) ||
	    pp_function_body(searched.function, &body, search->locator->err))
		return -1;
	if (searched.function->producer.compiler != PP_COMPILER_LLVM && !body->has_markers)
		return 0;
	PP_EACH(copy, &body->copies) {
		if (!pp_same_line(&copy->declared, declared))
			continue;
		if (call && !makes_call(body, copy - body->copies.items, call) &&
		    !calls_another(body, copy, call) &&
		    (!body->has_markers || lacks_entry_marker(body, call)))
			search->lost = searched.function->entry;
		if (add_call(search, body, copy))
			return -1;
	}
	return 0;
}

static int check_call(struct search *search, struct call call)
{
	PP_AUTO_VEC struct pp_instances instances = { 0 };
	struct pp_locator *locator = search->locator;

	if (pp_dwarf_find_instances(locator->dwarf, call.caller_name, &instances, locator->err))
		return -1;
	PP_EACH(instance, &instances)
		if ((instance == instances.items ||
		     !pp_same_die(&instance[-1].function, &instance->function)) &&
		    pp_image_is_code(locator->image,
				     pp_entry_of(locator->image, &instance->function)) &&
		    search_holder(search, &instance->function, &call.caller, &call))
			return -1;
	return 0;
}

int pp_find_lost_instance(struct pp_locator *locator, const struct pp_row *declared,
			  const struct pp_dies *holders, uint64_t *out)
{
	PP_CLEANUP(search_fini) struct search search = { .locator = locator };

	PP_EACH(holder, holders)
		if (search_holder(&search, holder, declared, NULL))
			return -1;
	for (size_t i = 0; i < search.calls.count && !search.lost; i++)
		if (check_call(&search, search.calls.items[i]))
			return -1;
	*out = search.lost ?: *out;
	return 0;
}
