/* Puts probes with the same arguments into one event, and names the events. */
#include <search.h>

#include "image/steps.h"
#include "resolve/naming.h"
#include "resolve/resolver.h"

/* Maps a string to a number; a glob may make thousands of events. */
struct binding {
	const char *key;
	size_t value;
};

struct grouping {
	struct pp_resolver *resolver;
	struct pp_arena scratch;
	void *events; /* what probes have in common -> index of their event */
	void *stems;  /* stem -> the last number that it got */
	void *splits; /* group and stem -> the index of its first event, plus one */
	void *names;  /* the names given so far */
};

static int compare_bindings(const void *a, const void *b)
{
	return strcmp(((const struct binding *)a)->key, ((const struct binding *)b)->key);
}

static void keep_binding(void *entry)
{
	(void)entry; /* it is in the scratch arena */
}

static void grouping_fini(struct grouping *grouping)
{
	tdestroy(grouping->events, keep_binding);
	tdestroy(grouping->stems, keep_binding);
	tdestroy(grouping->splits, keep_binding);
	tdestroy(grouping->names, keep_binding);
	pp_arena_fini(&grouping->scratch);
}

/* A new entry has the value 0. NULL when out of memory, also for a NULL key. */
static struct binding *look_up(struct grouping *grouping, void **map, const char *key)
{
	struct binding **found =
		key ? tfind(&(struct binding){ .key = key }, map, compare_bindings) : NULL;

	if (found || !key)
		return found ? *found : NULL;

	struct binding *entry = pp_arena_alloc(&grouping->scratch, sizeof(*entry));

	if (!entry || !(entry->key = pp_arena_strndup(&grouping->scratch, key, SIZE_MAX)))
		return NULL;
	return tsearch(entry, map, compare_bindings) ? entry : NULL;
}

static int name_event(struct grouping *grouping, const char *stem, struct pp_event *event)
{
	struct pp_resolver *resolver = grouping->resolver;
	const struct pp_request *request = resolver->request;
	struct binding *last = look_up(grouping, &grouping->stems, stem);
	bool is_return = resolver->resolution->is_return;

	while (last) {
		size_t number = last->value++;

		event->name =
			pp_event_name(&resolver->resolution->report.arena, stem, is_return, number);

		struct binding *used = look_up(grouping, &grouping->names, event->name);

		if (!used)
			break;
		if (request->taken && pp_string_set_has(request->taken, event->name)) {
			if (!request->force && !number)
				return pp_fail_hint(resolver->err, PP_EXISTS, PP_HINT_RENAME_EVENT,
						    "event '%s' already exists", event->name);
			is_return &= number > 0; /* as perf numbers them */
		} else if (!used->value++) {
			return 0;
		}
	}
	return pp_fail_no_memory(resolver->err);
}

/* The kernel takes one place only once in an event, so `repeat` counts the probes there. */
static void describe_probe(const struct pp_resolver *resolver, const struct pp_probe *probe,
			   size_t repeat, struct pp_text *out)
{
	const struct pp_output *output = resolver->request->output;

	/* A trace runs the sites of one address in their order. */
	if (output->check_traced)
		return;
	pp_text_add(out, " %zu %d", repeat, probe->site.returns.on_instruction);
	/* Not every kernel lets an event have two tracepoints. */
	if (probe->site.hook == PP_HOOK_TRACEPOINT)
		pp_text_add(out, " %%%s", probe->site.function);
	PP_EACH(value, &probe->values) {
		pp_text_add(out, " %s:%d.%u.%u", value->name, value->format.kind,
			    value->format.size, value->format.elements);
		if (output->field_type)
			output->field_type(resolver->resolution, probe, value, out);
	}
}

/* Says once for each name that it does not cover all of its sites. */
static int note_split(struct grouping *grouping, const char *stem)
{
	struct pp_resolution *resolution = grouping->resolver->resolution;
	struct binding *first = look_up(grouping, &grouping->splits, stem);
	const struct pp_events *events = &resolution->events;

	if (!first)
		return pp_fail_no_memory(grouping->resolver->err);
	if (!first->value)
		first->value = events->count;
	if (first->value >= events->count)
		return 0;

	const struct pp_event *plain = &events->items[first->value - 1];

	first->value = SIZE_MAX;
	return pp_report_note(
		&resolution->report, grouping->resolver->err,
		"%s:%s covers only some of the sites, and the others are in events numbered from "
		"%s, since %s; enable them all",
		plain->group, plain->name, events->items[events->count - 1].name,
		resolution->target->features.multi_probe
			? "an event's probes must have one kind, the same values and distinct "
			  "places"
			: "this kernel takes one probe for an event");
}

/* Counts the probe in its event, and gives that event's index. */
static int add_probe(struct grouping *grouping, struct pp_probe *probe, size_t repeat, size_t *out)
{
	struct pp_resolver *resolver = grouping->resolver;
	struct pp_resolution *resolution = resolver->resolution;
	struct pp_events *events = &resolution->events;
	PP_CLEANUP(pp_arena_fini) struct pp_arena names = { 0 };
	const char *stem = pp_event_stem(&names, resolver->spec, &probe->site);
	struct pp_event event = { .group = pp_group_name(&names, resolver->spec, resolution->image,
							 &probe->site) };
	PP_AUTO_TEXT struct pp_text key = { 0 };

	if (!stem || !event.group)
		return pp_fail_no_memory(resolver->err);
	pp_text_add(&key, "%s/%s", event.group, stem);
	describe_probe(resolver, probe, repeat, &key);

	struct binding *known = look_up(grouping, &grouping->events, key.failed ? NULL : key.chars);

	if (!known)
		return pp_fail_no_memory(resolver->err);
	if (!known->value || !resolution->target->features.multi_probe) {
		if (pp_arena_keep(&resolution->report.arena, &event.group, resolver->err) ||
		    name_event(grouping, stem, &event) ||
		    pp_vec_push(events, event, resolver->err) ||
		    (resolver->request->output->field_type && note_split(grouping, stem)))
			return -1;
		known->value = events->count;
	}
	*out = known->value - 1;
	events->items[*out].probes.count++;
	return 0;
}

/* Sorts the probes in place, since they are large. `places` starts with their events' indexes. */
static void sort_into_events(struct pp_resolution *resolution, size_t *places)
{
	struct pp_probe *probes = resolution->probes.items, *next = probes;

	PP_EACH(event, &resolution->events) {
		size_t count = event->probes.count;

		event->probes = (struct pp_probes){ .items = next };
		next += count;
	}
	for (size_t i = 0; i < resolution->probes.count; i++) {
		struct pp_probes *own = &resolution->events.items[places[i]].probes;

		places[i] = (size_t)(own->items - probes) + own->count++;
	}
	for (size_t i = 0; i < resolution->probes.count; i++) {
		for (size_t to; (to = places[i]) != i; places[to] = to) {
			struct pp_probe displaced = probes[to];

			probes[to] = probes[i];
			probes[i] = displaced;
			places[i] = places[to];
		}
	}
}

static bool is_same_place(const struct pp_probe *a, const struct pp_probe *b)
{
	return a->site.address == b->site.address &&
	       (!a->anchor.symbol || strcmp(a->anchor.symbol, b->anchor.symbol) == 0);
}

int pp_group_probes(struct pp_resolver *resolver)
{
	PP_CLEANUP(grouping_fini) struct grouping grouping = { .resolver = resolver };
	struct pp_probes *probes = &resolver->probes;
	PP_AUTO_FREE size_t *events = calloc(probes->count + 1, sizeof(*events));
	size_t repeat = 0;

	if (!events)
		return pp_fail_no_memory(resolver->err);
	for (size_t i = 0; i < probes->count; i++) {
		repeat = i && is_same_place(&probes->items[i - 1], &probes->items[i]) ? repeat + 1
										      : 0;
		if (pp_image_step(resolver->resolution->image, i, probes->count, resolver->err) ||
		    add_probe(&grouping, &probes->items[i], repeat, &events[i]))
			return -1;
	}
	resolver->resolution->probes = *probes;
	*probes = (struct pp_probes){ 0 };
	sort_into_events(resolver->resolution, events);
	return 0;
}
