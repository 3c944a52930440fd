/* Listing and deleting the running kernel's events. */
#include "probeproof/events.h"

#include "api/session.h"
#include "base/sized.h"
#include "live/live.h"
#include "live/tracefs/locate.h"
#include "spec/filter.h"

/* A file, module or kernel that probes are in. */
struct home {
	enum pp_image_kind kind;
	const char *name;	/* "" for the kernel */
	struct pp_image *image; /* NULL if it cannot be had */
};

PP_VEC(homes, struct home);

struct pp_event_list {
	struct pp_tracefs tracefs;
	struct pp_defined_probes probes;
	struct pp_source_place *places; /* one for each probe; NULL until they are located */
	struct homes homes;
	struct pp_arena arena;
};

static int fill(struct pp_event_list *list, const char *text, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_defined_probes all = { 0 };
	const struct pp_filter *filter;

	if (pp_filter_parse(text ?: "*", &list->arena, &filter, err) ||
	    pp_tracefs_find(&list->tracefs, err) ||
	    pp_tracefs_list(&list->tracefs, &list->arena, &all, err))
		return -1;
	PP_EACH(probe, &all) {
		const char *full_name =
			pp_arena_printf(&list->arena, "%s:%s", probe->group, probe->event);

		if (!full_name)
			return pp_fail_no_memory(err);
		if (pp_filter_matches_either(filter, probe->event, full_name) &&
		    pp_vec_push(&list->probes, *probe, err))
			return -1;
	}
	return 0;
}

int pp_list_events(const char *filter, struct pp_event_list **out, struct pp_error *err)
{
	struct pp_event_list *list = calloc(1, sizeof(*list));

	if (!list)
		return pp_fail_no_memory(err);
	if (fill(list, filter, err)) {
		pp_event_list_free(list);
		return -1;
	}
	*out = list;
	return 0;
}

void pp_event_list_free(struct pp_event_list *list)
{
	if (!list)
		return;
	PP_EACH(home, &list->homes)
		pp_image_close(home->image);
	pp_vec_fini(&list->homes);
	pp_vec_fini(&list->probes);
	pp_arena_fini(&list->arena);
	free(list);
}

bool pp_event_list_at(const struct pp_event_list *list, size_t index, struct pp_listed_probe *out)
{
	if (index >= list->probes.count)
		return false;

	const struct pp_defined_probe *probe = &list->probes.items[index];
	struct pp_source_place place = { .function = probe->symbol, .offset = probe->offset };

	if (list->places && list->places[index].function)
		place = list->places[index];
	return pp_give_sized(out, .group = probe->group, .event = probe->event,
			     .definition = probe->definition, .type = probe->type,
			     .is_return = probe->is_return,
			     .starts_event = !index || !pp_same_event(probe - 1, probe),
			     .path = probe->path, .module = probe->module, .source = probe->source,
			     .arguments = probe->arguments, .argument_count = probe->argument_count,
			     .function = place.function, .offset = place.offset, .file = place.file,
			     .line = place.line, .relative_line = place.relative_line,
			     .file_is_newer = probe->path && pp_probe_file_is_newer(probe));
}

/* A file that the user named must open, and must be what is running. */
static int add_named_home(struct homes *homes, const struct pp_session *session, const char *path,
			  enum pp_image_kind kind, struct pp_error *err)
{
	struct home home = { .kind = kind };

	if (pp_image_open_with(path, kind, &session->images, &home.image, err))
		return -1;
	home.name = kind == PP_IMAGE_MODULE ? pp_image_info(home.image)->module : "";
	if (pp_live_check_image(home.image, err) || pp_vec_push(homes, home, err)) {
		pp_image_close(home.image);
		return -1;
	}
	return 0;
}

/* Without its image, a probe is still listed as the kernel spells it. */
static int find_home(struct homes *homes, const struct pp_session *session,
		     const struct pp_defined_probe *probe, struct pp_image **out,
		     struct pp_error *err)
{
	struct home home = { PP_IMAGE_KERNEL, "", NULL };
	struct pp_error ignored;

	if (probe->path)
		home = (struct home){ PP_IMAGE_USER, probe->path, NULL };
	else if (probe->module)
		home = (struct home){ PP_IMAGE_MODULE, probe->module, NULL };
	PP_EACH(known, homes) {
		if (known->kind == home.kind && !strcmp(known->name, home.name)) {
			*out = known->image;
			return 0;
		}
	}
	if (home.kind != PP_IMAGE_USER)
		pp_session_open_running(session, probe->module, &home.image, &ignored);
	/* A relative path counted from the directory of whoever added the probe. */
	else if (*home.name == '/')
		pp_image_open_with(home.name, home.kind, &session->images, &home.image, &ignored);
	if (pp_vec_push(homes, home, err)) {
		pp_image_close(home.image);
		return -1;
	}
	*out = home.image;
	return 0;
}

int pp_event_list_locate(struct pp_event_list *list, struct pp_session *session, const char *module,
			 struct pp_error *err)
{
	const char *vmlinux = session->options.vmlinux;

	if ((vmlinux && add_named_home(&list->homes, session, vmlinux, PP_IMAGE_KERNEL, err)) ||
	    (module && pp_is_module_file(module) &&
	     add_named_home(&list->homes, session, module, PP_IMAGE_MODULE, err)))
		return -1;
	list->places =
		pp_arena_alloc(&list->arena, (list->probes.count + 1) * sizeof(*list->places));
	if (!list->places)
		return pp_fail_no_memory(err);
	PP_EACH(probe, &list->probes) {
		struct pp_image *image = NULL;
		struct pp_source_place place;

		if ((probe->path || probe->symbol) &&
		    find_home(&list->homes, session, probe, &image, err))
			return -1;
		if (image && pp_locate_probe(image, probe, &place))
			list->places[probe - list->probes.items] = place;
	}
	return 0;
}

int pp_event_list_delete(struct pp_event_list *list, bool dry_run, size_t *removed,
			 struct pp_error *err)
{
	/* They would not follow the new order. */
	list->places = NULL;
	return pp_tracefs_delete(&list->tracefs, &list->probes, dry_run, removed, err);
}
