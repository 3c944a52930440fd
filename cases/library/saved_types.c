/* Usage: saved_types PLAN SECTION. Prints the types of that section's arguments, or the error. */
#include <inttypes.h>
#include <probeproof.h>
#include <stdio.h>

static void print_type(const struct pp_type *type)
{
	struct pp_member_info member = { .struct_size = sizeof(member) };
	struct pp_type_info info = { .struct_size = sizeof(info) };
	const struct pp_type *target;
	struct pp_error err;
	size_t count = 0;

	pp_type_describe(type, &info);
	printf(" %s", info.name);
	if (!pp_type_target(type, &target, &err)) {
		printf(" of");
		print_type(target);
	}
	if (pp_type_count_members(type, &count, &err) || !count)
		return;
	printf(" {");
	for (size_t i = 0; pp_type_member(type, i, &member); i++) {
		if (member.type) {
			printf(" %s@%" PRIu64 ":", member.name, member.bit_offset);
			print_type(member.type);
		} else {
			printf(" %s=%" PRId64, member.name, (int64_t)member.value);
		}
	}
	printf(" }");
}

int main(int argc, char **argv)
{
	struct pp_planned_value value = { .struct_size = sizeof(value) };
	struct pp_bpf_plan *plan = NULL;
	struct pp_error err;

	if (argc != 3)
		return 2;
	if (pp_bpf_plan_open(argv[1], &plan, &err))
		printf("%s [%s]\n", err.message, pp_reason_name(err.reason));
	for (size_t i = 0; plan && pp_bpf_plan_value(plan, argv[2], i, &value); i++) {
		printf("%s:", value.name);
		print_type(value.type);
		putchar('\n');
	}
	pp_bpf_plan_free(plan);
	return 0;
}
