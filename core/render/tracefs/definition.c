#include "render/tracefs/definition.h"

#include <sys/param.h>

#include "render/tracefs/fetch.h"
#include "render/tracefs/limits.h"
#include "render/tracefs/registerless.h"

enum {
	MAX_LINE_LENGTH = 4094,
	/* A kretprobe has an instance for each call in progress, and takes their memory at once. */
	MAX_INSTANCES = 4096, /* the kernel's limit */
	MIN_INSTANCES = 512,
	INSTANCES_FOR_A_SPEC = 65536,
};

static int render_value(const struct pp_resolution *resolution, const struct pp_probe *probe,
			const struct pp_value *value, struct pp_text *out,
			char type[PP_FIELD_TYPE_SIZE], struct pp_error *err)
{
	if (resolution->hook == PP_HOOK_TRAP)
		return pp_render_fetch(resolution, probe, value, out, type, err);
	return pp_render_registerless_fetch(resolution, probe, value, out, type, err);
}

static int check_value(const struct pp_resolution *resolution, const struct pp_probe *probe,
		       const struct pp_value *value, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text text = { 0 };
	char type[PP_FIELD_TYPE_SIZE];

	return render_value(resolution, probe, value, &text, type, err);
}

static void field_type(const struct pp_resolution *resolution, const struct pp_probe *probe,
		       const struct pp_value *value, struct pp_text *out)
{
	PP_AUTO_TEXT struct pp_text text = { 0 };
	char type[PP_FIELD_TYPE_SIZE];
	struct pp_error err;

	if (render_value(resolution, probe, value, &text, type, &err))
		out->failed = true;
	else
		pp_text_add(out, ":%s", type);
}

const struct pp_output pp_tracefs_output = { .check_value = check_value,
					     .field_type = field_type,
					     .takes_any_hook = true,
					     .sets_instances = true };

/* The kernel splits fields on its own idea of white space, which includes the byte 0xa0. */
static int check_path(const char *path, struct pp_error *err)
{
	if (!strchr(path, '/'))
		return pp_fail(err, PP_BAD_PATH, "a uprobe's path needs a '/', and '%s' has none",
			       path);
	for (const uint8_t *c = (const uint8_t *)path; *c; c++)
		if (*c <= ' ' || *c == '#' || *c == 0x7f || *c == 0xa0)
			return pp_fail_hint(
				err, PP_BAD_PATH, PP_HINT_GIVE_TARGET_PATH,
				"the path '%s' cannot be written in a definition, where white "
				"space ends a field and '#' starts a comment",
				path);
	return 0;
}

static int add_place(const struct pp_resolution *resolution, const struct pp_probe *probe,
		     const char *path, struct pp_text *out, struct pp_error *err)
{
	const struct pp_anchor *anchor = &probe->anchor;

	if (resolution->kind == PP_UPROBE) {
		if (check_path(path, err))
			return -1;
		pp_text_add(out, "%s:0x%" PRIx64, path, probe->file_offset);
		if (probe->semaphore_offset)
			pp_text_add(out, "(0x%" PRIx64 ")", probe->semaphore_offset);
		return 0;
	}
	if (!pp_is_tracefs_symbol(anchor->symbol) ||
	    (anchor->module && !pp_is_tracefs_symbol(anchor->module)))
		return pp_fail(err, PP_UNSUPPORTED, "'%s' cannot be spelt in a definition",
			       anchor->symbol);
	if (resolution->hook != PP_HOOK_TRAP) {
		pp_text_add(out, "%s%s", anchor->symbol, resolution->is_return ? "%return" : "");
		return 0;
	}
	if (anchor->module)
		pp_text_add(out, "%s:", anchor->module);
	pp_text_add(out, "%s+%" PRId64, anchor->symbol, anchor->offset);
	return 0;
}

int pp_render_probe(const struct pp_resolution *resolution, const struct pp_probe *probe,
		    const char *path, struct pp_text *out, struct pp_error *err)
{
	struct pp_event_usage usage = { 0 };
	char type[PP_FIELD_TYPE_SIZE];

	if (add_place(resolution, probe, path, out, err))
		return -1;
	PP_EACH(value, &probe->values) {
		size_t start = out->length + 1;
		/* A register may become $argN, which the kernel would name from BTF. */
		bool is_bare = value->unnamed && resolution->hook == PP_HOOK_TRAP;

		pp_text_add(out, " %s%s", is_bare ? "" : value->name, is_bare ? "" : "=");
		if (render_value(resolution, probe, value, out, type, err) ||
		    pp_text_check(out, err) ||
		    pp_add_event_usage(&usage, out->chars + start, type,
				       resolution->target->arch->word_size, err))
			return -1;
	}
	return pp_text_check(out, err);
}

static void add_type(const struct pp_resolution *resolution, const struct pp_probe *probe,
		     struct pp_text *out)
{
	size_t share = INSTANCES_FOR_A_SPEC / MAX(resolution->sites.count, 1);

	if (resolution->hook != PP_HOOK_TRAP)
		pp_text_add(out, "%c", resolution->hook == PP_HOOK_FTRACE ? 'f' : 't');
	else
		pp_text_add(out, "%c", pp_is_kernel_return(resolution, probe) ? 'r' : 'p');
	if (resolution->kind == PP_KPROBE && resolution->hook == PP_HOOK_TRAP &&
	    pp_is_kernel_return(resolution, probe))
		pp_text_add(out, "%zu", MIN(MAX(share, MIN_INSTANCES), MAX_INSTANCES));
}

int pp_render_definition(const struct pp_resolution *resolution, const struct pp_event *event,
			 const struct pp_probe *probe, const char *path, struct pp_text *out,
			 struct pp_error *err)
{
	size_t start = out->length;

	add_type(resolution, probe, out);
	pp_text_add(out, ":%s/%s ", event->group, event->name);
	if (pp_render_probe(resolution, probe, path, out, err))
		return -1;
	if (out->length - start > MAX_LINE_LENGTH)
		return pp_fail(
			err, PP_LIMIT,
			"the definition of '%s' has %zu characters, and the kernel's limit is %d",
			event->name, out->length - start, MAX_LINE_LENGTH);
	return 0;
}
