/* probeproof regs: the register tables. */
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/print.h"

static const char help[] =
	"Usage: probeproof regs [--arch ARCH] [--json] [NAME]\n\n"
	"Prints each register's tracefs name, DWARF number and byte offset in pt_regs.\n\n"
	"      --arch ARCH  Only this architecture; by default all of them\n"
	"      --json       The same as JSON\n"
	"  NAME             Only this register, with or without its '%'\n\n"
	"Example:\n"
	"  probeproof regs --arch s390x r2";

struct request {
	const struct pp_arch *arch; /* NULL for all */
	const char *name;	    /* likewise */
	bool json, help;
};

static int parse(int argc, char **argv, struct request *request, struct pp_error *err)
{
	enum {
		ARCH = PP_OPTION_OWN,
		JSON
	};
	static const struct option names[] = { { "arch", required_argument, NULL, ARCH },
					       { "json", no_argument, NULL, JSON },
					       { "help", no_argument, NULL, 'h' },
					       { 0 } };
	struct pp_cli_options options = {
		.argc = argc, .argv = argv, .letters = "h", .names = names
	};

	for (int option; (option = pp_cli_next_option(&options, err)) != PP_OPTION_END;) {
		if (option == PP_OPTION_ERROR ||
		    (option == ARCH && pp_arch_find(options.value, &request->arch, err)))
			return -1;
		if (option == PP_OPTION_WORD && request->name)
			return pp_fail(err, PP_USAGE,
				       "regs takes one register, and '%s' is a second",
				       options.value);
		if (option == PP_OPTION_WORD)
			request->name = options.value;
		request->help |= option == 'h';
	}
	return 0;
}

static bool is_wanted(const struct request *request, const struct pp_arch *arch,
		      const struct pp_register_info *reg)
{
	const char *name = request->name ? request->name + (request->name[0] == '%') : reg->name;

	return (!request->arch || request->arch == arch) &&
	       (!strcmp(name, reg->name) || (reg->alias && !strcmp(name, reg->alias)));
}

static json_t *row_json(const struct pp_arch *arch, const struct pp_register_info *reg)
{
	return json_pack("{s:s, s:s, s:s?, s:o, s:i, s:s?, s:b}", "arch", pp_arch_name(arch),
			 "name", reg->name, "alias", reg->alias, "dwarf",
			 reg->dwarf < 0 ? json_null() : json_integer(reg->dwarf), "offset",
			 (int)reg->offset, "role", reg->role, "tracefs", reg->in_tracefs);
}

static void print_row(const struct pp_arch *arch, const struct pp_register_info *reg)
{
	const char *role = reg->role, *separator = "  ";
	char dwarf[16] = "-";

	if (reg->dwarf >= 0)
		snprintf(dwarf, sizeof(dwarf), "%d", reg->dwarf);
	printf("%-8s %%%-8s %5s %6" PRIu32, pp_arch_name(arch), reg->name, dwarf, reg->offset);
	if (role) {
		printf("%s%s", separator, role);
		separator = ", ";
	}
	if (reg->alias)
		printf("%salso %%%s", separator, reg->alias);
	if (!reg->in_tracefs)
		printf("%sBPF only", separator);
	putchar('\n');
}

static int run(const struct request *request, struct pp_error *err)
{
	const struct pp_arch *arch;
	PP_SIZED(pp_register_info, reg);
	uint32_t offset;
	json_t *rows = NULL;
	size_t found = 0;

	if (request->arch && request->name &&
	    pp_arch_register_offset(request->arch, request->name, &offset, err))
		return -1;
	for (size_t i = 0; (arch = pp_arch_at(i)); i++) {
		for (size_t n = 0; pp_arch_register(arch, n, &reg); n++) {
			if (!is_wanted(request, arch, &reg))
				continue;
			if (request->json) {
				rows = found ? rows : json_array();
				pp_json_append(&rows, row_json(arch, &reg));
			} else {
				if (!found)
					puts("ARCH     NAME      DWARF OFFSET");
				print_row(arch, &reg);
			}
			found++;
		}
	}
	if (!found)
		return pp_fail(err, PP_NOT_FOUND, "no architecture has a register '%s'",
			       request->name);
	if (!request->json)
		return 0;
	return pp_cli_json(
		stdout, json_pack("{s:i, s:o}", "schema", PP_JSON_SCHEMA, "registers", rows), err);
}

int pp_cli_regs(int argc, char **argv)
{
	struct request request = { .json = pp_cli_wants_json(argc, argv) };
	struct pp_error err;

	if (parse(argc, argv, &request, &err))
		return pp_cli_fail(&err, request.json);
	if (request.help)
		puts(help);
	else if (run(&request, &err))
		return pp_cli_fail(&err, request.json);
	return 0;
}
