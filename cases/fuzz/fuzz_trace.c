/* A file as a trace's plan, which is then laid out, turned into programs and given records. */
#include "fuzz.h"

#include "base/json.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

struct member {
	json_t *holder, *value;
	const char *key; /* NULL in an array */
	size_t index;
};

PP_VEC(members, struct member);

static void list_members(json_t *holder, struct members *out)
{
	struct member member = { .holder = holder };
	struct pp_error err;
	size_t first = out->count;

	json_array_foreach(holder, member.index, member.value)
		pp_vec_push(out, member, &err);
	json_object_foreach(holder, member.key, member.value) pp_vec_push(out, member, &err);
	for (size_t i = first, end = out->count; i < end; i++)
		list_members(out->items[i].value, out);
}

/* A number near a limit, or else what the plan has elsewhere, preferably under the same key. */
static json_t *replacement(const struct members *all, const struct member *old, unsigned *seed)
{
	const struct member *other = old;

	if (json_is_integer(old->value) && rand_r(seed) % 4)
		return json_integer((INT64_C(1) << rand_r(seed) % 34) + rand_r(seed) % 4 - 2);
	if (json_is_boolean(old->value))
		return json_boolean(json_is_false(old->value));
	for (int tries = rand_r(seed) % 200; tries >= 0; tries--) {
		other = &all->items[(size_t)rand_r(seed) % all->count];
		if (other != old && !strcmp(other->key ?: "", old->key ?: ""))
			break;
	}
	return json_deep_copy(other->value);
}

/* Changed bytes would seldom get past the JSON parser. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
	json_auto_t *plan = json_loadb((const char *)data, size, 0, NULL);
	PP_AUTO_VEC struct members all = { 0 };
	PP_AUTO_FREE char *text = NULL;

	list_members(plan, &all);
	if (!all.count || rand_r(&seed) % 8 == 0)
		return LLVMFuzzerMutate(data, size, max_size);

	const struct member *old = &all.items[(size_t)rand_r(&seed) % all.count];

	if (old->key)
		json_object_set_new(old->holder, old->key, replacement(&all, old, &seed));
	else
		json_array_set_new(old->holder, old->index, replacement(&all, old, &seed));
	text = json_dumps(plan, JSON_COMPACT);
	if (!text || strlen(text) > max_size)
		return size;
	size = strlen(text);
	memcpy(data, text, size);
	return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	PP_CLEANUP(pp_trace_plan_cleanup) struct pp_trace_plan *plan = NULL;
	struct pp_error err;
	unsigned seed = 0;

	if (pp_trace_plan_open(file_of(data, size), &plan, &err))
		return 0;
	for (size_t i = 0; i < size; i++)
		seed = 31 * seed + data[i];
	check_saving(plan);
	exercise_plan(plan, NULL, seed);
	exercise_plan(plan, "n", seed);
	return 0;
}
