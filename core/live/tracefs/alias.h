/*
 * Names for files whose path tracefs cannot take. A uprobe binds to the inode, so a link needs to
 * last only while the probe is defined. Its name spells the real path, for listing it later.
 */
#ifndef PP_LIVE_TRACEFS_ALIAS_H
#define PP_LIVE_TRACEFS_ALIAS_H

#include "base/arena.h"
#include "base/vec.h"

/* A zeroed one is empty. */
struct pp_aliases {
	char *directory;
	struct pp_strings links;
	struct pp_arena arena;
};

int pp_alias_make(struct pp_aliases *aliases, const char *path, const char **out,
		  struct pp_error *err);
/* Removes the links. */
void pp_aliases_fini(struct pp_aliases *aliases);

/* Turns an alias, in place, into the path that it stood for. Any other path is left alone. */
void pp_alias_undo(char *path);

#endif
