#include "render/tracefs/limits.h"

enum {
	MAX_FETCH_LENGTH = 63,
	MAX_LONG_FETCH_LENGTH = 255,
	MAX_LONG_FETCH_DEPTH = 8,
	MAX_EVENT_BYTES = 3072,
	MAX_NAME_TEXTS = 256,
	STRING_FIELD_BYTES = 4,
};

/* The dereferences to which the kernel expands a fetch that ends in :%pd or :%pD; else 0. */
static size_t name_depth(const char *fetch)
{
	const char *type = strrchr(fetch, ':');

	if (!type || !pp_starts_with(type, ":%p"))
		return 0;
	return type[3] == 'D' ? 3 : 2;
}

static size_t expanded_length(const char *fetch)
{
	size_t depth = name_depth(fetch);

	if (!depth)
		return strlen(fetch);
	return strlen(fetch) - strlen(":%pd") + strlen("+0x0():string") +
	       (depth - 1) * strlen("+0x00()");
}

static size_t depth_of(const char *fetch)
{
	size_t depth = name_depth(fetch);

	/* What follows a backslash is a constant, and may be any text. */
	for (; *fetch && *fetch != '\\'; fetch++)
		depth += *fetch == '(';
	return depth;
}

int pp_check_fetch_limits(const struct pp_features *features, const char *fetch,
			  struct pp_error *err)
{
	size_t limit = features->long_fetches ? MAX_LONG_FETCH_LENGTH : MAX_FETCH_LENGTH;

	if (expanded_length(fetch) > limit)
		return pp_fail_hint(err, PP_LIMIT, PP_HINT_USE_BPF,
				    "takes %zu characters to fetch, and the kernel's limit is %zu",
				    expanded_length(fetch), limit);
	if (features->long_fetches && depth_of(fetch) > MAX_LONG_FETCH_DEPTH)
		return pp_fail_hint(
			err, PP_LIMIT, PP_HINT_USE_BPF,
			"takes %zu nested dereferences to fetch, and this kernel's limit is "
			"%d",
			depth_of(fetch), MAX_LONG_FETCH_DEPTH);
	return 0;
}

static size_t element_bytes(const char *type, unsigned word_size)
{
	if (pp_starts_with(type, "char"))
		return 1;
	if (pp_starts_with(type, "symbol"))
		return word_size;
	return strstr(type, "str") ? STRING_FIELD_BYTES : strtoul(type + 1, NULL, 10) / 8;
}

int pp_add_event_usage(struct pp_event_usage *usage, const char *argument, const char *field_type,
		       unsigned word_size, struct pp_error *err)
{
	const char *count = strchr(field_type, '[');

	usage->bytes +=
		element_bytes(field_type, word_size) * (count ? strtoul(count + 1, NULL, 10) : 1);
	if (usage->bytes > MAX_EVENT_BYTES)
		return pp_fail(
			err, PP_LIMIT,
			"the arguments up to '%s' take %zu bytes, and the kernel's limit for "
			"an event is %d",
			argument, usage->bytes, MAX_EVENT_BYTES);
	if (name_depth(argument))
		usage->name_texts += expanded_length(argument) + 1;
	if (usage->name_texts > MAX_NAME_TEXTS)
		return pp_fail_hint(
			err, PP_LIMIT, PP_HINT_GIVE_BTF,
			"the kernel has no room to expand '%s' after the other :%%pd and "
			":%%pD; with its DWARF or BTF there is no such limit",
			argument);
	return 0;
}
