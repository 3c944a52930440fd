/* What the kernel writes in tracefs, in the forms of kernel/trace/trace_{kprobe,uprobe,events}.c.
 */
#include <unistd.h>

#include "live/bpf/printk_format.h"
#include "live/tracefs/alias.h"
#include "live/tracefs/tracefs.h"
#include "unit.h"

#define COMMON_FIELDS                                                                  \
	"name: bpf_trace_printk\nID: 431\nformat:\n"                                   \
	"\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"         \
	"\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n"         \
	"\tfield:unsigned char common_preempt_count;\toffset:3;\tsize:1;\tsigned:0;\n" \
	"\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n"
#define LAZY_COUNT \
	"\tfield:unsigned char common_preempt_lazy_count;\toffset:8;\tsize:1;\tsigned:0;\n"
#define TEXT_AT(offset) "\n\tfield:__data_loc char[] bpf_string;\toffset:" #offset ";\tsize:4;\n"

static void printed_text_is_where_the_format_says(void **state)
{
	static const struct {
		const char *format;
		uint32_t offset;
	} kernels[] = { { COMMON_FIELDS TEXT_AT(8), 8 },
			{ COMMON_FIELDS LAZY_COUNT TEXT_AT(12), 12 } };
	struct pp_bpf_printk_format format;

	(void)state;
	for (size_t i = 0; i < PP_COUNT(kernels); i++) {
		uint32_t start = kernels[i].offset + 4, location = sizeof("seen\n") << 16 | start;
		uint8_t record[32] = { 0 };
		struct pp_bytes text;

		memcpy(record + kernels[i].offset, &location, sizeof(location));
		memcpy(record + start, "seen\n", sizeof("seen\n"));
		assert_true(pp_bpf_printk_format_parse(kernels[i].format, &format));
		assert_int_equal(format.event_id, 431);
		assert_true(pp_bpf_printk_text(&format, (struct pp_bytes){ record, 32 }, &text));
		assert_int_equal(text.size, 4);
		assert_memory_equal(text.data, "seen", 4);
		assert_false(
			pp_bpf_printk_text(&format, (struct pp_bytes){ record, start - 1 }, &text));
	}
	assert_false(pp_bpf_printk_format_parse(COMMON_FIELDS, &format));
	assert_false(pp_bpf_printk_format_parse(TEXT_AT(8), &format));
}

/* Lists a directory that has only this file. */
static int list(const char *name, const char *text, struct pp_arena *arena,
		struct pp_defined_probes *out, struct pp_error *err)
{
	struct pp_tracefs tracefs = { P_tmpdir "/probeproof-test-XXXXXX" };

	assert_non_null(mkdtemp(tracefs.path));

	const char *path = pp_arena_printf(arena, "%s/%s", tracefs.path, name);
	FILE *file = fopen(path, "w");

	assert_non_null(file);
	fputs(text, file);
	fclose(file);

	int status = pp_tracefs_list(&tracefs, arena, out, err);

	unlink(path);
	rmdir(tracefs.path);
	return status;
}

static void every_kind_of_place_is_listed(void **state)
{
	struct pp_defined_probes probes = { 0 };
	struct pp_arena arena = { 0 };
	struct pp_error err;

	(void)state;
	assert_int_equal(list("kprobe_events",
			      "p:g/c 0x00000000deadbeef\nr10:g/b ext4:f.isra.0 arg1=$retval\n"
			      "p:g/a _text+4096 x=+8(%di):s32 y=\\\"a=b\"\n",
			      &arena, &probes, &err),
			 0);
	assert_int_equal(list("uprobe_events", "r:u/e /a:b/c:0x0000000000001040(0x4010) n=%ax\n",
			      &arena, &probes, &err),
			 0);
	assert_int_equal(probes.count, 4);

	const struct pp_defined_probe *found = probes.items;

	assert_true(!strcmp(found[0].symbol, "_text") && found[0].offset == 4096);
	assert_true(found[0].argument_count == 2 && !strcmp(found[0].arguments[1], "y"));
	assert_true(found[1].is_return && !strcmp(found[1].module, "ext4") &&
		    !strcmp(found[1].symbol, "f.isra.0") && !found[1].offset);
	assert_true(!found[2].symbol && found[2].offset == 0xdeadbeef && !found[2].is_return);
	assert_true(found[3].is_return && !strcmp(found[3].path, "/a:b/c") &&
		    found[3].offset == 0x1040);

	assert_int_equal(list("uprobe_events", "p:u/e /no/offset\n", &arena, &probes, &err), -1);
	assert_int_equal(err.reason, PP_CORRUPT);
	pp_vec_fini(&probes);
	pp_arena_fini(&arena);
}

static void user_events_and_later_types_are_listed(void **state)
{
	struct pp_defined_probes probes = { 0 };
	struct pp_arena arena = { 0 };
	struct pp_error err;

	(void)state;
	assert_int_equal(list("dynamic_events",
			      "w:g/watch rw@jiffies:8\n"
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

	assert_int_equal(list("dynamic_events", "f:g/no_place\n", &arena, &probes, &err), -1);
	assert_int_equal(err.reason, PP_CORRUPT);
	pp_vec_fini(&probes);
	pp_arena_fini(&arena);
}

static void an_alias_leads_to_its_path_and_spells_it(void **state)
{
	static const char path[] = "/two words/#1%41\n\xa0";
	struct pp_aliases aliases = { 0 };
	char name[PATH_MAX], target[PATH_MAX] = "";
	struct pp_error err;
	const char *link;

	(void)state;
	assert_int_equal(pp_alias_make(&aliases, path, &link, &err), 0);
	assert_null(strpbrk(link, " #\n\xa0"));
	assert_int_equal(readlink(link, target, sizeof(target) - 1), strlen(path));
	assert_string_equal(target, path);
	snprintf(name, sizeof(name), "%s", link);
	pp_aliases_fini(&aliases);
	assert_int_equal(readlink(name, target, sizeof(target)), -1);
	pp_alias_undo(name);
	assert_string_equal(name, path);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(printed_text_is_where_the_format_says),
		cmocka_unit_test(every_kind_of_place_is_listed),
		cmocka_unit_test(user_events_and_later_types_are_listed),
		cmocka_unit_test(an_alias_leads_to_its_path_and_spells_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
