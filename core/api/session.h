/* What the public functions share of a session. */
#ifndef PP_API_SESSION_H
#define PP_API_SESSION_H

#include "kernel/target.h"
#include "probeproof/session.h"

/* A program, a module or the kernel, by the names that it was asked for with. */
struct pp_opened {
	const char *program, *module;
	struct pp_image *image;
	struct pp_target *target;   /* made on first use */
	const char *path_on_target; /* if the image is a copy under the symfs; else NULL */
};

PP_VEC(pp_opened_list, struct pp_opened *);

struct pp_session {
	struct pp_session_options options;
	struct pp_image_options images;
	struct pp_opened_list opened;
	struct pp_arena arena;
};

/* With its image and its target. */
int pp_session_open(struct pp_session *session, const char *program, const char *module,
		    const struct pp_opened **out, struct pp_error *err);
/* The running kernel's own image, or one of its modules by name. The caller closes it. */
int pp_session_open_running(const struct pp_session *session, const char *module,
			    struct pp_image **out, struct pp_error *err);

static inline bool pp_is_module_file(const char *module)
{
	return strpbrk(module, "/.");
}

/* The kernel's spelling, with '_' for '-'; NULL when out of memory. */
const char *pp_module_name(const char *typed, struct pp_arena *arena);

#endif
