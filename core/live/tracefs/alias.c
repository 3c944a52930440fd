#include "live/tracefs/alias.h"

#include <ctype.h>
#include <limits.h>
#include <unistd.h>

#include "base/text.h"

#define PREFIX "/tmp/probeproof-"
#define TEMPLATE PREFIX "XXXXXX"
#define ESCAPED_ROOT "/%2F"

static void add_escaped(struct pp_text *out, const char *path)
{
	for (const unsigned char *at = (const unsigned char *)path; *at; at++)
		if (*at < 0x80 && (isalnum(*at) || strchr("._-+", *at)))
			pp_text_add(out, "%c", *at);
		else
			pp_text_add(out, "%%%02X", *at);
}

int pp_alias_make(struct pp_aliases *aliases, const char *path, const char **out,
		  struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text name = { 0 };

	if (!aliases->directory) {
		char *directory = pp_arena_printf(&aliases->arena, TEMPLATE);

		if (!directory)
			return pp_fail_no_memory(err);
		if (!mkdtemp(directory))
			return pp_fail_errno(err, "cannot make a link in /tmp for '%s'", path);
		aliases->directory = directory;
	}
	add_escaped(&name, path);

	/* A path that is too long to spell is only numbered. */
	const char *link = name.length <= NAME_MAX
				   ? pp_arena_printf(&aliases->arena, "%s/%s", aliases->directory,
						     pp_text_chars(&name))
				   : pp_arena_printf(&aliases->arena, "%s/%zu", aliases->directory,
						     aliases->links.count);

	if (!link || name.failed)
		return pp_fail_no_memory(err);
	if (!pp_strings_contain(&aliases->links, link)) {
		if (pp_vec_push(&aliases->links, link, err))
			return -1;
		if (symlink(path, link))
			return pp_fail_errno(err, "cannot make the link %s", link);
	}
	*out = link;
	return 0;
}

void pp_aliases_fini(struct pp_aliases *aliases)
{
	PP_EACH(link, &aliases->links)
		unlink(*link);
	if (aliases->directory)
		rmdir(aliases->directory);
	pp_vec_fini(&aliases->links);
	pp_arena_fini(&aliases->arena);
	aliases->directory = NULL;
}

void pp_alias_undo(char *path)
{
	if (!pp_starts_with(path, PREFIX) || strlen(path) < strlen(TEMPLATE) ||
	    !pp_starts_with(path + strlen(TEMPLATE), ESCAPED_ROOT))
		return;

	char *to = path;

	for (const char *at = path + strlen(TEMPLATE "/"); *at; at++) {
		if (*at == '%' && isxdigit((unsigned char)at[1]) &&
		    isxdigit((unsigned char)at[2])) {
			const char digits[] = { at[1], at[2], '\0' };

			*to++ = (char)strtoul(digits, NULL, 16);
			at += 2;
		} else {
			*to++ = *at;
		}
	}
	*to = '\0';
}
