#include "image/target_file.h"
#include "tracefs/alias.h"
#include "tracefs/files.h"

/* "PATH:0xOFFSET[(0xSEMAPHORE)]" */
static bool parse_file_place(char *place, struct pp_defined_probe *out)
{
	char *colon = strrchr(place, ':');

	if (!colon)
		return false;
	*colon = '\0';
	pp_alias_undo(place);
	out->path = place;
	out->offset = strtoull(colon + 1, NULL, 0);
	return true;
}

/* "[MODULE:]SYMBOL[+OFFSET]" or "0xADDRESS" */
static void parse_kernel_place(char *place, struct pp_defined_probe *out)
{
	char *colon = strchr(place, ':'), *plus = strrchr(place, '+');

	if (pp_starts_with(place, "0x")) {
		out->offset = strtoull(place, NULL, 16);
		return;
	}
	if (plus) {
		*plus = '\0';
		out->offset = strtoull(plus + 1, NULL, 0);
	}
	if (colon) {
		*colon = '\0';
		out->module = place;
	}
	out->symbol = colon ? colon + 1 : place;
}

/* "p:GROUP/EVENT PLACE NAME=FETCH...", where a return probe begins with "r" or "rMAXACTIVE". */
static int parse_line(const char *line, enum pp_probe_kind kind, struct pp_arena *arena,
		      struct pp_defined_probe *out, struct pp_error *err)
{
	size_t length = strlen(line), spaces = 0;

	for (const char *at = line; *at; at++)
		spaces += *at == ' ';

	char *words = pp_arena_strndup(arena, line, length), *rest;
	const char **names = pp_arena_alloc(arena, (spaces + 1) * sizeof(*names));

	*out = (struct pp_defined_probe){ .kind = kind,
					  .is_return = *line == 'r',
					  .arguments = names,
					  .definition = pp_arena_strndup(arena, line, length) };
	if (!words || !names || !out->definition)
		return pp_fail_no_memory(err);
	strtok_r(words, ":", &rest);
	out->group = strtok_r(NULL, "/", &rest);
	out->event = strtok_r(NULL, " ", &rest);

	char *place = strtok_r(NULL, " ", &rest);

	if (!place || (kind == PP_UPROBE && !parse_file_place(place, out)))
		return pp_fail(err, PP_CORRUPT, "cannot understand this line of %s: %s",
			       pp_events_file_name(kind), line);
	if (kind == PP_KPROBE)
		parse_kernel_place(place, out);
	for (char *argument; (argument = strtok_r(NULL, " ", &rest));) {
		argument[strcspn(argument, "=")] = '\0';
		names[out->argument_count++] = argument;
	}
	return 0;
}

bool pp_same_event(const struct pp_defined_probe *a, const struct pp_defined_probe *b)
{
	return a->kind == b->kind && !strcmp(a->event, b->event) && !strcmp(a->group, b->group);
}

static int compare_probes(const void *a, const void *b)
{
	const struct pp_defined_probe *left = a, *right = b;
	int order = PP_COMPARE(left->kind, right->kind);

	if (!order)
		order = strcmp(left->group, right->group);
	if (!order)
		order = strcmp(left->event, right->event);
	if (!order)
		order = PP_COMPARE(left->offset, right->offset);
	return order ? order : strcmp(left->definition, right->definition);
}

static int list_kind(const struct pp_tracefs *tracefs, enum pp_probe_kind kind,
		     struct pp_arena *arena, struct pp_defined_probes *out, struct pp_error *err)
{
	PP_AUTO_FREE char *text = NULL;

	if (pp_tracefs_read(tracefs, pp_events_file_name(kind), &text, err))
		return -1;

	struct pp_line_reader lines = { .rest = text };

	for (char *line; text && (line = pp_next_line(&lines));) {
		struct pp_defined_probe probe;

		if (parse_line(line, kind, arena, &probe, err) || pp_vec_push(out, probe, err))
			return -1;
	}
	return 0;
}

int pp_tracefs_list(const struct pp_tracefs *tracefs, struct pp_arena *arena,
		    struct pp_defined_probes *out, struct pp_error *err)
{
	if (list_kind(tracefs, PP_KPROBE, arena, out, err) ||
	    list_kind(tracefs, PP_UPROBE, arena, out, err))
		return -1;
	pp_vec_sort(out, compare_probes);
	return 0;
}
