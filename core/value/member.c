/* From a record to one member: its own, a base class's, a variant's or a static one. */
#include "base/suggest.h"
#include "dwarf/die.h"
#include "value/lookup.h"
#include "value/parts.h"

enum {
	MAX_ANONYMOUS_DEPTH = 32,
	MAX_MEMBERS_SEARCHED = 65536,
	MAX_MEMBERS_LISTED = 16
};

/* The field that tells a record's variants apart has no name in Rust. */
static const char discriminant_name[] = "$discriminant";

/* The base classes and anonymous members that lead to a member, and then that member. */
PP_VEC(path, struct pp_member);

struct match {
	bool is_static;
	Dwarf_Die declaration;
	/* Two matches are one member if these agree: a virtual base is shared. */
	uint64_t last_virtual_base, bit_offset, holder;
};

struct search {
	const char *name; /* without the classes that qualify it */
	struct path path, found;
	struct match match;
	size_t matches, searched;
	bool has_discriminant;
	struct pp_strings names;
	struct pp_text spellings; /* of the matches, each with a base class that leads to it */
	struct pp_error *err;
};

static void search_fini(struct search *search)
{
	pp_vec_fini(&search->path);
	pp_vec_fini(&search->found);
	pp_vec_fini(&search->names);
	pp_text_fini(&search->spellings);
}

static bool is_same_member(const struct match *a, const struct match *b)
{
	if (a->is_static || b->is_static)
		return a->is_static == b->is_static && a->holder == b->holder;
	return a->holder == b->holder && a->last_virtual_base == b->last_virtual_base &&
	       a->bit_offset == b->bit_offset;
}

static void add_spelling(struct search *search)
{
	if (search->matches > MAX_MEMBERS_LISTED)
		return;
	pp_text_add(&search->spellings, "%s", search->matches > 1 ? ", " : "");
	PP_EACH(step, &search->path) {
		const char *base =
			step->role == PP_MEMBER_BASE ? pp_die_name(&step->type.die) : NULL;

		if (base)
			pp_text_add(&search->spellings, "%.*s::", (int)strcspn(base, "<"), base);
	}
	pp_text_add(&search->spellings, "%s", search->name);
}

/* `member` is NULL for a static one. */
static int add_match(struct search *search, const struct pp_type_view *holder,
		     const struct pp_member *member, struct match match)
{
	match.holder = holder->ops->identity(holder);
	PP_EACH(step, &search->path) {
		match.bit_offset =
			step->has_computed_offset ? 0 : match.bit_offset + step->bit_offset;
		if (step->has_computed_offset)
			match.last_virtual_base = step->type.ops->identity(&step->type);
	}
	if (search->matches && is_same_member(&search->match, &match))
		return 0;
	search->matches++;
	add_spelling(search);
	if (search->matches > 1)
		return 0;
	search->match = match;
	PP_EACH(step, &search->path)
		if (pp_vec_push(&search->found, *step, search->err))
			return -1;
	return member ? pp_vec_push(&search->found, *member, search->err) : 0;
}

static const char *name_of(const struct pp_member *member)
{
	return member->role == PP_MEMBER_DISCRIMINANT ? discriminant_name : member->name;
}

/* 1 if the record itself has the member, 0 if not, -1 on failure. */
static int search_own(struct search *search, const struct pp_type_view *type,
		      const struct pp_members *members)
{
	struct match match = { .is_static = false };

	PP_EACH(member, members) {
		const char *name = name_of(member);

		search->has_discriminant |= member->role == PP_MEMBER_DISCRIMINANT;
		if (name && strcmp(name, search->name) == 0)
			return add_match(search, type, member, match) ? -1 : 1;
		if (name && pp_vec_push(&search->names, name, search->err))
			return -1;
	}
	match.is_static = type->ops->static_member &&
			  type->ops->static_member(type, search->name, &match.declaration);
	if (!match.is_static)
		return 0;
	return add_match(search, type, NULL, match) ? -1 : 1;
}

/* Moves `qualifier` past its first part, "ns::Base::", if that names the record. */
static int take_qualifier(const struct pp_type_view *type, const char **qualifier,
			  struct pp_error *err)
{
	for (const char *end = *qualifier; (end = strstr(end, "::")); end += strlen("::")) {
		PP_AUTO_FREE char *name = strndup(*qualifier, end - *qualifier);

		if (!name)
			return pp_fail_no_memory(err);
		if (type->ops->is_called(type, name)) {
			*qualifier = end + strlen("::");
			break;
		}
	}
	return 0;
}

/* A record's own members hide those of its bases and anonymous members. */
static int search_record(struct search *search, const struct pp_type_view *type,
			 const char *qualifier)
{
	PP_AUTO_VEC struct pp_members members = { 0 };
	struct pp_error *err = search->err;

	if (take_qualifier(type, &qualifier, err) || type->ops->members(type, &members, err) ||
	    (type->ops->kind(type) == PP_TYPE_VARIANT && type->ops->cases(type, &members, err)))
		return -1;
	search->searched += members.count;
	if (search->path.count > MAX_ANONYMOUS_DEPTH || search->searched > MAX_MEMBERS_SEARCHED)
		return pp_fail(err, PP_LIMIT,
			       "has members nested more than %d deep, or more than %d",
			       MAX_ANONYMOUS_DEPTH, MAX_MEMBERS_SEARCHED);

	int found = qualifier == search->name ? search_own(search, type, &members) : 0;

	if (found)
		return found < 0 ? -1 : 0;
	PP_EACH(member, &members) {
		if (name_of(member) || member->type.kind != PP_SHAPE_RECORD)
			continue;
		if (pp_vec_push(&search->path, *member, err) ||
		    search_record(search, &member->type, qualifier))
			return -1;
		search->path.count--;
	}
	return 0;
}

/* Appends the record's type and the members that were passed to the error's message. */
static int fail_with_members(const struct pp_type_view *type, const struct search *search)
{
	PP_AUTO_TEXT struct pp_text spelling = { 0 }, listed = { 0 };
	struct pp_suggestions near = { .wanted = search->name };
	struct pp_error *err = search->err;

	type->ops->spell(type, &spelling);
	PP_EACH(name, &search->names) {
		size_t index = name - search->names.items;

		pp_suggestions_offer(&near, *name);
		if (index <= MAX_MEMBERS_LISTED)
			pp_text_add(&listed, "%s%s", index ? ", " : "has ",
				    index < MAX_MEMBERS_LISTED ? *name : "...");
	}
	if (!listed.length)
		pp_text_add(
			&listed,
			!type->is_only_declared
				? "has none"
				: "is only declared here, and has no single definition elsewhere");
	pp_error_set_from(err, err, "%s: '%s' %s", err->message, pp_text_chars(&spelling),
			  pp_text_chars(&listed));
	if (*search->name)
		pp_suggestions_append(&near, err);
	return -1;
}

int pp_fail_whole_record(const struct pp_type_view *type, struct pp_error *err)
{
	PP_CLEANUP(search_fini) struct search search = { .name = "", .err = err };

	if (search_record(&search, type, search.name))
		return -1;
	pp_error_set(err, PP_BAD_TYPE, "%s; fetch its members",
		     search.has_discriminant ? "is one of several variants"
					     : "does not fit one number");
	return fail_with_members(type, &search);
}

/* A probe reads a variant's fields whichever variant is there. */
static int caution_variant(struct pp_scope *scope, struct pp_object *object,
			   const struct pp_member *variant, struct pp_error *err)
{
	struct pp_arena *arena = scope->builder.arena;

	if (variant->role == PP_MEMBER_VARIANT)
		object->caution = pp_arena_printf(
			arena,
			"is meaningful only when '%s' is there, as a %s of %" PRId64 " shows",
			variant->name ?: "its variant", discriminant_name, (int64_t)variant->value);
	else
		object->caution =
			pp_arena_printf(arena,
					"is meaningful only when '%s' is there, as a %s that no "
					"other variant has shows",
					variant->name ?: "its variant", discriminant_name);
	return object->caution ? 0 : pp_fail_no_memory(err);
}

int pp_step_into(struct pp_scope *scope, struct pp_object *object, const struct pp_member *member,
		 struct pp_error *err)
{
	const struct pp_expr *address;

	if (pp_check_no_obstacle(&object->type, err))
		return -1;
	if (member->has_computed_offset &&
	    (pp_object_address(scope, object, &address, err) ||
	     pp_member_address(scope, member->die, address, &address, err) ||
	     pp_object_move_to(scope, object, address, err)))
		return -1;
	object->name = member->name;
	object->type = member->type;
	object->bit_offset += member->bit_offset;
	object->bit_count = member->bit_count;
	return 0;
}

int pp_select_member(struct pp_scope *scope, struct pp_object *object, const char *name,
		     struct pp_error *err)
{
	const char *last = strrchr(name, ':');
	PP_CLEANUP(search_fini)
	struct search search = { .name = last ? last + 1 : name, .err = err };

	if (pp_check_no_obstacle(&object->type, err))
		return -1;
	if (object->type.kind != PP_SHAPE_RECORD)
		return pp_fail_type(&object->type, ", which has no members", err);
	scope->member = search.name;
	if (search_record(&search, &object->type, name))
		return -1;
	if (!search.matches && last && !search.names.count)
		return pp_fail(err, PP_NO_MEMBER, "has no base class '%.*s'",
			       (int)(last - 1 - name), name);
	if (!search.matches) {
		pp_error_set(err, PP_NO_MEMBER, "has no member '%s'", name);
		return fail_with_members(&object->type, &search);
	}
	if (search.matches > 1)
		return pp_fail(err, PP_AMBIGUOUS, "inherits %zu members called '%s'; name one: %s",
			       search.matches, name, pp_text_chars(&search.spellings));
	if (search.match.is_static)
		return pp_locate_declared(scope, &search.match.declaration, object, err);
	PP_EACH(step, &search.found) {
		bool is_variant =
			step->role == PP_MEMBER_VARIANT || step->role == PP_MEMBER_DEFAULT_VARIANT;

		if (pp_step_into(scope, object, step, err) ||
		    (is_variant && search.has_discriminant &&
		     caution_variant(scope, object, step, err)))
			return -1;
	}
	return 0;
}
