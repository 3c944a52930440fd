#include <ctype.h>

#include "base/text_file.h"
#include "live/tracefs/alias.h"
#include "live/tracefs/files.h"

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

/* "SYMBOL[%return]" */
static void parse_function(char *place, struct pp_defined_probe *out)
{
	char *suffix = strchr(place, '%');

	out->symbol = place;
	out->is_return = suffix;
	if (suffix)
		*suffix = '\0';
}

static bool parse_place(char *place, struct pp_defined_probe *out)
{
	if (!place)
		return false;
	if (out->type == PP_EVENT_UPROBE)
		return parse_file_place(place, out);
	if (out->type == PP_EVENT_KPROBE)
		parse_kernel_place(place, out);
	else if (out->type == PP_EVENT_FPROBE)
		parse_function(place, out);
	else
		out->source = place;
	return true;
}

/* "NAME=FETCH..." */
static size_t name_arguments(char *text, const char **names)
{
	size_t count = 0;

	for (char *argument; (argument = strtok_r(NULL, " ", &text));) {
		argument[strcspn(argument, "=")] = '\0';
		names[count++] = argument;
	}
	return count;
}

/* "TYPE NAME; ...", where a type may have several words, and a struct's size follows its name. */
static size_t name_fields(char *text, const char **names)
{
	size_t count = 0;

	for (char *field; (field = strtok_r(NULL, ";", &text));) {
		const char *name = NULL;

		for (char *word; (word = strtok_r(NULL, " ", &field));)
			if (!isdigit((unsigned char)*word))
				name = word;
		if (name)
			names[count++] = name;
	}
	return count;
}

/*
 * "p:GROUP/EVENT PLACE ARGUMENTS", where a return probe begins with "r" or "rMAXACTIVE"; or, for
 * events that have no place, "s:GROUP/EVENT FIELDS" and "u:EVENT FIELDS".
 */
static bool parse_words(char *words, const char **names, struct pp_defined_probe *out)
{
	char *rest;

	strtok_r(words, ":", &rest);
	out->group = out->type == PP_EVENT_USER ? "user_events" : strtok_r(NULL, "/", &rest);
	out->event = strtok_r(NULL, " \t", &rest);
	if (!out->event)
		return false;
	if (out->type == PP_EVENT_SYNTHETIC || out->type == PP_EVENT_USER) {
		out->argument_count = name_fields(rest, names);
	} else if (out->type != PP_EVENT_OTHER) {
		if (!parse_place(strtok_r(NULL, " ", &rest), out))
			return false;
		out->argument_count = name_arguments(rest, names);
	}
	return true;
}

static enum pp_event_type type_of(const char *line, enum pp_events_file file)
{
	if (file != PP_DYNAMIC_EVENTS)
		return file == PP_KPROBE_EVENTS ? PP_EVENT_KPROBE : PP_EVENT_UPROBE;
	switch (*line) {
	case 'f':
		return PP_EVENT_FPROBE;
	case 't':
		return PP_EVENT_TPROBE;
	case 'e':
		return PP_EVENT_EPROBE;
	case 's':
		return PP_EVENT_SYNTHETIC;
	case 'u':
		return PP_EVENT_USER;
	default:
		return PP_EVENT_OTHER;
	}
}

static int add_line(const char *line, enum pp_events_file file, struct pp_arena *arena,
		    struct pp_defined_probes *out, struct pp_error *err)
{
	size_t length = strlen(line), separators = 0;

	for (const char *at = line; *at; at++)
		separators += *at == ' ' || *at == ';';

	char *words = pp_arena_strndup(arena, line, length);
	const char **names = pp_arena_alloc(arena, (separators + 1) * sizeof(*names));
	struct pp_defined_probe probe = { .type = type_of(line, file),
					  .kind = file == PP_UPROBE_EVENTS ? PP_UPROBE : PP_KPROBE,
					  .is_return = *line == 'r',
					  .arguments = names,
					  .definition = pp_arena_strndup(arena, line, length) };

	if (!words || !names || !probe.definition)
		return pp_fail_no_memory(err);
	if (parse_words(words, names, &probe))
		return pp_vec_push(out, probe, err);
	/* A type that a later kernel brings must not stop the work with all the others. */
	if (probe.type == PP_EVENT_OTHER)
		return 0;
	return pp_fail(err, PP_CORRUPT, "cannot understand this line of %s: %s",
		       pp_events_file_name(file), line);
}

bool pp_same_event(const struct pp_defined_probe *a, const struct pp_defined_probe *b)
{
	return a->type == b->type && !strcmp(a->event, b->event) && !strcmp(a->group, b->group);
}

static int compare_probes(const void *a, const void *b)
{
	const struct pp_defined_probe *left = a, *right = b;
	int order = PP_COMPARE(left->type, right->type);

	if (!order)
		order = strcmp(left->group, right->group);
	if (!order)
		order = strcmp(left->event, right->event);
	if (!order)
		order = PP_COMPARE(left->offset, right->offset);
	return order ? order : strcmp(left->definition, right->definition);
}

static int list_file(const struct pp_tracefs *tracefs, enum pp_events_file file,
		     struct pp_arena *arena, struct pp_defined_probes *out, struct pp_error *err)
{
	PP_AUTO_FREE char *text = NULL;

	if (pp_tracefs_read(tracefs, pp_events_file_name(file), &text, err))
		return -1;

	struct pp_line_reader lines = { .rest = text };
	/* A kernel may explain a probe in comments, and dynamic_events repeats the other files. */
	const char *passed_over = file == PP_DYNAMIC_EVENTS ? "#pr" : "#";

	for (char *line; text && (line = pp_next_line(&lines));)
		if (!strchr(passed_over, *line) && add_line(line, file, arena, out, err))
			return -1;
	return 0;
}

int pp_tracefs_list(const struct pp_tracefs *tracefs, struct pp_arena *arena,
		    struct pp_defined_probes *out, struct pp_error *err)
{
	for (enum pp_events_file file = 0; file < PP_EVENTS_FILE_COUNT; file++)
		if (list_file(tracefs, file, arena, out, err))
			return -1;
	pp_vec_sort(out, compare_probes);
	return 0;
}
