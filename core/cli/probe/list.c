/* probe -l */
#include "cli/json.h"
#include "cli/live.h"
#include "cli/print.h"
#include "cli/probe/live_events.h"
#include "image/debug/symfs.h"
#include "live/live.h"
#include "live/tracefs/locate.h"

enum {
	LONGEST_FILE = 30
};

/* A file, module or kernel that probes are in. */
struct home {
	enum pp_image_kind kind;
	const char *name;	/* "" for the kernel */
	struct pp_image *image; /* NULL if it cannot be had */
};

PP_VEC(homes, struct home);

static void homes_fini(struct homes *homes)
{
	PP_EACH(home, homes)
		pp_image_close(home->image);
	pp_vec_fini(homes);
}

/* A file that the user named must open, and must be what is running. */
static int open_named(const char *path, enum pp_image_kind kind, const char *symfs,
		      struct homes *homes, struct pp_error *err)
{
	struct home home = { .kind = kind };

	if (pp_image_open(path, kind, symfs, &home.image, err))
		return -1;
	home.name = kind == PP_IMAGE_MODULE ? pp_image_info(home.image)->module : "";
	if (pp_live_check_image(home.image, err) || pp_vec_push(homes, home, err)) {
		pp_image_close(home.image);
		return -1;
	}
	return 0;
}

/* Without its image, a probe is still listed as the kernel spells it. */
static int find_home(struct homes *homes, const struct pp_defined_probe *probe, const char *symfs,
		     struct pp_image **out, struct pp_error *err)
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
	/* A relative path counted from the directory of whoever added the probe. */
	if (home.kind == PP_IMAGE_USER && *home.name == '/')
		pp_image_open(home.name, home.kind, symfs, &home.image, &ignored);
	else if (home.kind == PP_IMAGE_MODULE)
		pp_cli_live_module(home.name, symfs, &home.image, &ignored);
	else if (home.kind == PP_IMAGE_KERNEL)
		pp_cli_live_kernel(symfs, &home.image, &ignored);
	if (pp_vec_push(homes, home, err)) {
		pp_image_close(home.image);
		return -1;
	}
	*out = home.image;
	return 0;
}

static int locate(struct homes *homes, const struct pp_defined_probe *probe, const char *symfs,
		  struct pp_source_place *out, struct pp_error *err)
{
	struct pp_image *image = NULL;

	if ((probe->path || probe->symbol) && find_home(homes, probe, symfs, &image, err))
		return -1;
	if (!image || !pp_locate_probe(image, probe, out))
		*out = (struct pp_source_place){ .function = probe->symbol,
						 .offset = probe->offset };
	return 0;
}

static const char *shorten(const char *file)
{
	size_t length = strlen(file);

	if (length <= LONGEST_FILE)
		return file;

	const char *tail = file + length - LONGEST_FILE, *slash = strchr(tail, '/');

	return slash ? slash + 1 : tail;
}

static int print_probe(const struct pp_defined_probe *probe, const struct pp_source_place *place,
		       struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text where = { 0 };

	if (probe->source)
		pp_text_add(&where, "%s%s", probe->type == PP_EVENT_TPROBE ? "%" : "event ",
			    probe->source);
	else if (probe->type >= PP_EVENT_SYNTHETIC)
		pp_text_add(&where, "%s event", pp_event_type_name(probe->type));
	else if (!place->function)
		pp_text_add(&where, "0x%" PRIx64, place->offset);
	else if (place->offset)
		pp_text_add(&where, "%s+%" PRIu64, place->function, place->offset);
	else if (place->relative_line)
		pp_text_add(&where, "%s:%d", place->function, place->relative_line);
	else
		pp_text_add(&where, "%s", place->function);
	if (probe->is_return)
		pp_text_add(&where, "%%return");
	if (place->file)
		pp_text_add(&where, "@%s", shorten(place->file));
	if (probe->path || probe->module)
		pp_text_add(&where, " in %s", probe->path ? probe->path : probe->module);
	if (probe->type == PP_EVENT_FPROBE)
		pp_text_add(&where, " by fprobe");
	for (size_t i = 0; i < probe->argument_count; i++)
		pp_text_add(&where, "%s %s", i ? "" : " with", probe->arguments[i]);
	if (pp_text_check(&where, err))
		return -1;
	pp_cli_print_event(stdout, probe->group, probe->event, where.chars);
	return 0;
}

static json_t *site_json(const struct pp_defined_probe *probe, const struct pp_source_place *place)
{
	return json_pack(
		"{s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "path", pp_cli_json_text(probe->path),
		"module", pp_cli_json_text(probe->module), "function",
		pp_cli_json_text(place->function), "file", pp_cli_json_text(place->file), "line",
		place->file ? json_integer(place->line) : json_null(), "source",
		pp_cli_json_text(probe->source), "definition", pp_cli_json_text(probe->definition));
}

/* Takes over `sites`. */
static json_t *event_json(const struct pp_defined_probe *probe, json_t *sites)
{
	json_t *arguments = json_array();

	for (size_t i = 0; i < probe->argument_count; i++)
		pp_cli_json_append(&arguments, pp_cli_json_text(probe->arguments[i]));
	return json_pack("{s:o, s:o, s:s, s:b, s:o, s:o}", "group", pp_cli_json_text(probe->group),
			 "name", pp_cli_json_text(probe->event), "kind",
			 pp_event_type_name(probe->type), "return", probe->is_return, "args",
			 arguments, "sites", sites);
}

static int print_json(const struct pp_defined_probes *probes, const struct pp_source_place *places,
		      struct pp_error *err)
{
	json_t *events = json_array();

	for (size_t at = 0; at < probes->count;) {
		const struct pp_defined_probe *first = &probes->items[at];
		json_t *sites = json_array();

		for (; at < probes->count && pp_same_event(first, &probes->items[at]); at++)
			pp_cli_json_append(&sites, site_json(&probes->items[at], &places[at]));
		pp_cli_json_append(&events, event_json(first, sites));
	}
	return pp_cli_json_write(
		stdout, json_pack("{s:i, s:o}", "schema", PP_JSON_SCHEMA, "events", events), err);
}

int pp_cli_live_list(const struct pp_filter *filter, const struct pp_cli_inputs *inputs, bool json,
		     struct pp_error *err)
{
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	PP_AUTO_VEC struct pp_defined_probes probes = { 0 };
	PP_CLEANUP(homes_fini) struct homes homes = { 0 };
	struct pp_tracefs tracefs;
	struct pp_symfs symfs;

	if (pp_symfs_parse(inputs->symfs, &symfs, err) ||
	    pp_cli_find_events(filter, &arena, &tracefs, &probes, err))
		return -1;
	if (inputs->vmlinux &&
	    open_named(inputs->vmlinux, PP_IMAGE_KERNEL, inputs->symfs, &homes, err))
		return -1;
	if (inputs->module && strchr(inputs->module, '/') &&
	    open_named(inputs->module, PP_IMAGE_MODULE, inputs->symfs, &homes, err))
		return -1;

	struct pp_source_place *places =
		pp_arena_alloc(&arena, (probes.count + 1) * sizeof(*places));

	if (!places)
		return pp_fail_no_memory(err);
	for (size_t i = 0; i < probes.count; i++)
		if (locate(&homes, &probes.items[i], inputs->symfs, &places[i], err))
			return -1;
	if (json)
		return print_json(&probes, places, err);
	for (size_t i = 0; i < probes.count; i++)
		if (print_probe(&probes.items[i], &places[i], err))
			return -1;
	return 0;
}
