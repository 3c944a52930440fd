#include "resolve/naming.h"

#include <ctype.h>
#include <libdeflate.h>
#include <stdio.h>

#include "base/names.h"
#include "dwarf/die.h"

enum {
	MAX_EVENT_NAME = 63,
	MAX_ARGUMENT_NAME = 32,
	HASH_LENGTH = 9
};

static bool is_name_char(char c)
{
	return c == '_' || ((uint8_t)c < 0x80 && isalnum((uint8_t)c));
}

static bool is_reserved(const char *name)
{
	static const char *const reserved[] = {
		"common_type", "common_flags", "common_preempt_count", "common_pid",
		"common_tgid", "__probe_ip",   "__probe_ret_ip",       "__probe_func",
	};

	for (size_t i = 0; i < PP_COUNT(reserved); i++)
		if (strcmp(name, reserved[i]) == 0)
			return true;
	return false;
}

/* Turns each run of punctuation into '_', and each byte outside ASCII into its hex digits. */
static const char *identifier(struct pp_arena *arena, const char *text, size_t length)
{
	char *name = pp_arena_alloc(arena, 2 * length + 2), *end = name;
	bool pending = false;

	if (!name)
		return NULL;
	for (size_t i = 0; i < length; i++) {
		bool is_ascii = (uint8_t)text[i] < 0x80;

		if (is_ascii && !is_name_char(text[i])) {
			pending = end > name;
			continue;
		}
		if (pending || (end == name && (!is_ascii || isdigit((uint8_t)text[i]))))
			*end++ = '_';
		pending = false;
		if (is_ascii)
			*end++ = text[i];
		else
			end += snprintf(end, 3, "%02x", (uint8_t)text[i]);
	}
	return end > name ? name : "_";
}

/* A stem that is too long is cut, and a hash of it keeps it distinct. */
static const char *fit(struct pp_arena *arena, const char *stem, const char *suffix, size_t limit)
{
	if (!stem)
		return NULL;

	size_t length = strlen(stem), room = limit - strlen(suffix);

	if (length <= room)
		return pp_arena_printf(arena, "%s%s", stem, suffix);
	return pp_arena_printf(arena, "%.*s_%08" PRIx32 "%s", (int)(room - HASH_LENGTH), stem,
			       libdeflate_crc32(0, stem, length), suffix);
}

const char *pp_group_name(struct pp_arena *arena, const struct pp_spec *spec,
			  struct pp_image *image, const struct pp_site *site)
{
	const char *file = basename(pp_image_info(image)->path), *group;
	int length = 0;

	if (spec->group)
		return pp_arena_printf(arena, "%s", spec->group);
	if (pp_image_probe_kind(image) == PP_KPROBE)
		return "probe";
	while (is_name_char(file[length]))
		length++;
	group = site->marker.name ? pp_arena_printf(arena, "sdt_%s", site->marker.provider)
				  : pp_arena_printf(arena, "probe_%.*s", length, file);
	return group ? fit(arena, identifier(arena, group, strlen(group)), "", MAX_EVENT_NAME)
		     : NULL;
}

/* A function's name without its version, signature, or the compiler's suffixes. */
static const char *function_stem(struct pp_arena *arena, const char *name)
{
	const char *signature = strchr(name, '(');
	size_t length;

	pp_symbol_role(name, &length);
	if (strcspn(name, "@") < length)
		length = strcspn(name, "@");
	/* In Go's "pkg.(*T).Method", the parenthesis is no signature. */
	if (signature && signature > name && signature[-1] != '.' &&
	    (size_t)(signature - name) < length)
		length = signature - name;
	return identifier(arena, name, length);
}

static const char *containing_stem(struct pp_arena *arena, struct pp_site *site)
{
	const char *name = site->has_dwarf ? pp_die_name(&site->instance.function) : NULL;
	PP_AUTO_FREE char *demangled = NULL;

	/* A return instruction may be in a part, which has a symbol of its own. */
	const char *symbol = site->returns.on_instruction ? site->function : site->symbol.name;

	if (!name && symbol) {
		demangled = pp_demangle(symbol, false);
		name = demangled ? demangled : symbol;
	}
	return name ? function_stem(arena, name)
		    : pp_arena_printf(arena, "abs_%" PRIx64, site->address);
}

const char *pp_event_stem(struct pp_arena *arena, const struct pp_spec *spec, struct pp_site *site)
{
	const struct pp_point *point = &spec->point;

	if (spec->event)
		return pp_arena_printf(arena, "%s", spec->event);
	if (point->kind == PP_POINT_ADDRESS)
		return pp_arena_printf(arena, "abs_%" PRIx64, point->address);
	if (site->hook == PP_HOOK_TRACEPOINT)
		return identifier(arena, site->function, strlen(site->function));
	if (point->kind == PP_POINT_USDT)
		return identifier(arena, site->marker.name, strlen(site->marker.name));
	if (!point->function || pp_is_glob(point->function))
		return containing_stem(arena, site);

	const char *stem = function_stem(arena, point->function);

	if (stem && point->kind == PP_POINT_LINE && !point->every_line)
		return pp_arena_printf(arena, "%s_L%d", stem, point->line);
	return stem;
}

const char *pp_event_name(struct pp_arena *arena, const char *stem, bool is_return, size_t number)
{
	char suffix[32];
	int length = snprintf(suffix, sizeof(suffix), "%s", is_return ? "__return" : "");

	if (number)
		snprintf(suffix + length, sizeof(suffix) - length, "_%zu", number);
	return fit(arena, stem, suffix, MAX_EVENT_NAME);
}

static const char *argument_stem(struct pp_arena *arena, const struct pp_argument *argument,
				 size_t position)
{
	const char *name = argument->kind == PP_ARGUMENT_VARIABLE ? argument->variable : NULL;

	if (argument->term && argument->term->kind == PP_TERM_MEMBER)
		argument = &argument->term->path;
	for (size_t i = 0; i < argument->accessor_count; i++)
		if (argument->accessors[i].kind != PP_ACCESS_INDEX)
			name = argument->accessors[i].member;
	if (!name)
		return pp_arena_printf(arena, "arg%zu", position);
	if (!argument->accessor_count && argument->cast.kind != PP_CAST_NONE)
		name = pp_arena_printf(arena, "%s_%s", name,
				       argument->cast.text + (*argument->cast.text == '%'));
	return name ? identifier(arena, name, strlen(name)) : NULL;
}

const char *pp_argument_name(struct pp_arena *arena, const struct pp_argument *argument,
			     size_t position, const struct pp_strings *used)
{
	if (argument->name)
		return pp_arena_printf(arena, "%s", argument->name);

	const char *stem = argument_stem(arena, argument, position);
	const char *name = fit(arena, stem, "", MAX_ARGUMENT_NAME);

	for (size_t number = 1; name && (is_reserved(name) || pp_strings_contain(used, name));
	     number++) {
		char suffix[24];

		snprintf(suffix, sizeof(suffix), "_%zu", number);
		name = fit(arena, stem, suffix, MAX_ARGUMENT_NAME);
	}
	return name;
}

static int check_length(const char *what, const char *name, size_t limit, struct pp_error *err)
{
	if (name && strlen(name) > limit)
		return pp_fail(err, PP_LIMIT, "the %s name '%s' is longer than %zu characters",
			       what, name, limit);
	return 0;
}

int pp_check_given_names(const struct pp_spec *spec, struct pp_error *err)
{
	size_t suffix = spec->point.is_return ? strlen("__return") : 0;

	if (check_length("group", spec->group, MAX_EVENT_NAME, err) ||
	    check_length("event", spec->event, MAX_EVENT_NAME - suffix, err))
		return -1;
	PP_EACH(argument, &spec->arguments) {
		if (!argument->name)
			continue;
		if (check_length("argument", argument->name, MAX_ARGUMENT_NAME, err))
			return -1;
		if (is_reserved(argument->name))
			return pp_fail(err, PP_BAD_SPEC,
				       "the kernel reserves the argument name '%s'",
				       argument->name);
		for (const struct pp_argument *other = spec->arguments.items; other < argument;
		     other++)
			if (other->name && strcmp(other->name, argument->name) == 0)
				return pp_fail(err, PP_BAD_SPEC, "two arguments are called '%s'",
					       argument->name);
	}
	return 0;
}
