/* Lines of dynamic_events that no Debian kernel prints. */
#include <stdio.h>
#include <unistd.h>

#include "tracefs/tracefs.h"
#include "unit.h"

static int list(const char *text, struct pp_arena *arena, struct pp_defined_probes *out,
		struct pp_error *err)
{
	struct pp_tracefs tracefs = { "/tmp/probeproof-XXXXXX" };
	char path[sizeof(tracefs.path) + sizeof("/dynamic_events")];

	assert_non_null(mkdtemp(tracefs.path));
	snprintf(path, sizeof(path), "%s/dynamic_events", tracefs.path);

	FILE *file = fopen(path, "we");

	assert_non_null(file);
	fputs(text, file);
	fclose(file);

	int status = pp_tracefs_list(&tracefs, arena, out, err);

	unlink(path);
	rmdir(tracefs.path);
	return status;
}

static void user_events_and_later_types_are_listed(void **state)
{
	struct pp_defined_probes probes = { 0 };
	struct pp_arena arena = { 0 };
	struct pp_error err;

	(void)state;
	assert_int_equal(list("w:g/watch rw@jiffies:8\n"
			      "#  a comment: on/its fetches\n"
			      "z something else\n"
			      "p:g/listed_elsewhere f\n"
			      "u:login unsigned int uid; struct who details 16\n",
			      &arena, &probes, &err),
			 0);
	assert_int_equal(probes.count, 2);

	const struct pp_defined_probe *user = &probes.items[0], *watch = &probes.items[1];

	assert_true(user->type == PP_EVENT_USER && watch->type == PP_EVENT_OTHER);
	assert_string_equal(user->group, "user_events");
	assert_string_equal(user->event, "login");
	assert_int_equal(user->argument_count, 2);
	assert_string_equal(user->arguments[0], "uid");
	assert_string_equal(user->arguments[1], "details");
	assert_string_equal(watch->event, "watch");

	assert_int_equal(list("f:g/no_place\n", &arena, &probes, &err), -1);
	assert_int_equal(err.reason, PP_CORRUPT);
	pp_vec_fini(&probes);
	pp_arena_fini(&arena);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(user_events_and_later_types_are_listed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
