#include "kernel/target.h"

#include <ctype.h>
#include <errno.h>
#include <unistd.h>

#include "base/text_file.h"
#include "kernel/btf.h"

#define README_TITLE "tracing mini-HOWTO:"
#define BLANKS " \t"

struct pp_lazy_kallsyms {
	const char *unread_path;  /* or NULL */
	const char *modules_path; /* the list of those that it covers; or NULL */
	struct pp_image *image;	  /* or NULL */
};

int pp_target_new(const struct pp_arch *arch, struct pp_target **out, struct pp_error *err)
{
	struct pp_target *target = calloc(1, sizeof(*target));

	if (!target || !(target->kallsyms = calloc(1, sizeof(*target->kallsyms)))) {
		free(target);
		return pp_fail_no_memory(err);
	}
	target->arch = arch;
	target->features = (struct pp_features){
		.hex_types = true,
		.return_offset = true,
		.semaphores = true,
		.arrays = true,
		.symbol_type = true,
		.numbered_arguments = arch->has_numbered_arguments,
		.user_memory = true,
		.multi_probe = true,
		.immediates = true,
		.comm = true,
	};
	*out = target;
	return 0;
}

void pp_target_free(struct pp_target *target)
{
	if (!target)
		return;
	pp_image_close(target->kallsyms->image);
	free(target->kallsyms);
	pp_vec_fini(&target->blacklist);
	pp_vec_fini(&target->traceable);
	pp_vec_fini(&target->ftrace_sites);
	pp_target_drop_btf(target);
	pp_arena_fini(&target->arena);
	free(target);
}

/* So that a README reads the same however it was indented, wrapped or saved. */
static void drop_white_space(char *text)
{
	char *to = text;

	for (; *text; text++)
		if (!isspace((unsigned char)*text))
			*to++ = *text;
	*to = '\0';
}

/* False if `text`, which is overwritten, is no README. */
static bool read_features(struct pp_target *target, char *text)
{
	drop_white_space(text);
	if (!strstr(text, "mini-HOWTO") && !strstr(text, "probe_events-") &&
	    !strstr(text, "fetcharg:"))
		return false;

	/* The line about return probes names $arg<N> even where the kernel has none. */
	bool numbered_arguments = strstr(text, "$comm,$arg<N>");
	/*
	 * The README does not mention some changes, so this one, which is no older, stands for
	 * them.
	 */
	bool per_cpu = strstr(text, "this_cpu_read(");

	target->features = (struct pp_features){
		.hex_types = strstr(text, "x8/16/32/64"),
		.return_offset = strstr(text, "place(kretprobe):"),
		.semaphores = strstr(text, "ref_ctr_offset"),
		.arrays = strstr(text, "<array-size>"),
		.symbol_type = strstr(text, "string,symbol"),
		.symbol_string_type = strstr(text, "symstr"),
		.char_type = strstr(text, "char,string"),
		.numbered_arguments = numbered_arguments,
		.return_arguments = numbered_arguments && strstr(text, "returnprobessupport"),
		.user_memory = strstr(text, "[u]<offset>"),
		.multi_probe = strstr(text, "Create/append/"),
		.immediates = strstr(text, "\\imm-value"),
		.comm = strstr(text, "$comm"),
		.current_task = strstr(text, "$current"),
		.per_cpu = per_cpu,
		.name_types = strstr(text, "%pd/%pD"),
		.btf_names = strstr(text, "<argname>"),
		.long_fetches = per_cpu,
		.file_offsets = per_cpu,
		.recent_uprobes = per_cpu,
		.recent_kprobes = per_cpu,
		.fprobe_events = strstr(text, "f[:[<group>/][<event>]]"),
		.tracepoint_events = strstr(text, "t[:[<group>/][<event>]]"),
		.group_hyphens = strstr(text, "[<group>/][<event>]"),
	};
	target->features.only_fprobes =
		target->features.fprobe_events && !strstr(text, "kprobe_events-");
	target->has_readme = true;
	return true;
}

static int load_readme(struct pp_target *target, const char *path, struct pp_error *err)
{
	PP_AUTO_FREE char *text = NULL;

	if (pp_read_text_file(path, "a tracefs README", &text, err))
		return -1;
	if (!read_features(target, text))
		return pp_fail(err, PP_CORRUPT,
			       "%s is not a tracefs README; save the target's "
			       "/sys/kernel/tracing/README",
			       path);
	return 0;
}

static struct pp_bytes find_readme(struct pp_image *kernel)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };
	struct pp_section constants;
	struct pp_error ignored;

	if (!pp_image_symbols_named(kernel, "readme_msg", &symbols, &ignored) && symbols.count == 1)
		return pp_image_bytes(kernel, symbols.items[0].address, symbols.items[0].size);
	/* The image may have lost its local symbols. */
	if (!pp_image_section_named(kernel, ".rodata", &constants) || !constants.bytes.size)
		return (struct pp_bytes){ 0 };

	const uint8_t *end = constants.bytes.data + constants.bytes.size;
	const uint8_t *start = memmem(constants.bytes.data, constants.bytes.size, README_TITLE,
				      strlen(README_TITLE));

	return (struct pp_bytes){ start, start ? (size_t)(end - start) : 0 };
}

void pp_target_read_image(struct pp_target *target, struct pp_image *kernel)
{
	const struct pp_image_info *info = pp_image_info(kernel);
	struct pp_section section;
	struct pp_error ignored;

	if (info->kind == PP_IMAGE_USER || info->symbols_only)
		return;
	if (info->kind == PP_IMAGE_KERNEL && !target->has_readme) {
		struct pp_bytes readme = find_readme(kernel);
		PP_AUTO_FREE char *text =
			readme.size ? strndup((const char *)readme.data, readme.size) : NULL;

		if (text)
			read_features(target, text);
	}
	if (pp_image_section_named(kernel, ".debug_info", &section) ||
	    !pp_image_section_named(kernel, ".BTF", &section))
		return;
	/* Errors are ignored: a request that needs this BTF will report it as missing. */
	if (info->kind == PP_IMAGE_MODULE)
		pp_target_load_module_btf(target, info->module, info->path, &ignored);
	else if (!target->btf)
		pp_target_load_btf(target, info->path, &ignored);
}

static bool parse_address(char **at, uint64_t *out)
{
	*at += strspn(*at, BLANKS);
	if (!isxdigit((unsigned char)**at))
		return false;
	errno = 0;
	*out = strtoull(*at, at, 16);
	return !errno;
}

/* "0xSTART-0xEND SYMBOL [MODULE]". The names point into the line. */
static bool parse_blacklist_line(char *line, struct pp_blacklist_range *out)
{
	if (!parse_address(&line, &out->start))
		return false;
	line += strspn(line, BLANKS);
	if (*line++ != '-' || !parse_address(&line, &out->end) || !strspn(line, BLANKS))
		return false;

	char *rest;

	out->symbol = strtok_r(line, BLANKS, &rest);
	rest += strspn(rest, BLANKS);
	if (*rest && (*rest != '[' || rest[strlen(rest) - 1] != ']'))
		return false;
	out->module = strtok_r(NULL, "[]" BLANKS, &rest);
	return out->symbol && out->start <= out->end;
}

/* The file's lines, in memory that lasts as long as the target. */
static int read_lines(struct pp_target *target, const char *path, const char *what,
		      struct pp_line_reader *out, struct pp_error *err)
{
	PP_AUTO_FREE char *text = NULL;

	if (pp_read_text_file(path, what, &text, err))
		return -1;
	*out = (struct pp_line_reader){ pp_arena_strndup(&target->arena, text, strlen(text)), 0 };
	return out->rest ? 0 : pp_fail_no_memory(err);
}

static int load_blacklist(struct pp_target *target, const char *path, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_blacklist ranges = { 0 };
	struct pp_line_reader lines;

	if (read_lines(target, path, "a kprobe blacklist", &lines, err))
		return -1;
	for (char *line; (line = pp_next_line(&lines));) {
		struct pp_blacklist_range range;

		if (!parse_blacklist_line(line, &range))
			return pp_fail(err, PP_CORRUPT,
				       "%s is not a kprobe blacklist: line %zu is not "
				       "'0xSTART-0xEND SYMBOL'; save the target's "
				       "/sys/kernel/debug/kprobes/blacklist",
				       path, lines.number);
		if (pp_vec_push(&ranges, range, err))
			return -1;
	}
	pp_vec_fini(&target->blacklist);
	target->blacklist = ranges;
	target->has_blacklist = true;
	ranges.items = NULL;
	return 0;
}

static int load_kallsyms(const struct pp_target *target, const char *path, struct pp_error *err)
{
	struct pp_image *kallsyms;

	if (pp_image_open_kallsyms(path, target->arch, &kallsyms, err))
		return -1;
	pp_image_close(target->kallsyms->image);
	*target->kallsyms = (struct pp_lazy_kallsyms){ .image = kallsyms };
	return 0;
}

void pp_target_defer_kallsyms(struct pp_target *target, const char *path)
{
	target->kallsyms->unread_path = path;
	target->kallsyms->modules_path = NULL;
}

void pp_target_defer_modules(struct pp_target *target, const char *path)
{
	target->kallsyms->modules_path = path;
}

bool pp_target_lacks_module(const struct pp_target *target, const char *module)
{
	const struct pp_lazy_kallsyms *kallsyms = target->kallsyms;
	struct pp_line_reader reader = { 0 };
	PP_AUTO_FREE char *list = NULL;
	struct pp_error ignored;

	if (!kallsyms->modules_path || !kallsyms->unread_path ||
	    access(kallsyms->unread_path, R_OK))
		return false;
	/* A kernel that takes no modules has no list. */
	if (access(kallsyms->modules_path, F_OK))
		return errno == ENOENT;
	if (pp_read_text_file(kallsyms->modules_path, "a list of modules", &list, &ignored))
		return false;
	reader.rest = list;
	for (const char *line; (line = pp_next_line(&reader));)
		if (pp_starts_with(line, module) && line[strlen(module)] == ' ')
			return false;
	return true;
}

int pp_target_kallsyms(const struct pp_target *target, struct pp_image **out, struct pp_error *err)
{
	struct pp_error why;

	if (target->kallsyms->unread_path &&
	    load_kallsyms(target, target->kallsyms->unread_path, &why) &&
	    why.reason == PP_NO_MEMORY)
		return pp_fail_no_memory(err);
	target->kallsyms->unread_path = NULL;
	*out = target->kallsyms->image;
	return 0;
}

int pp_target_load(struct pp_target *target, enum pp_target_file what, const char *path,
		   struct pp_error *err)
{
	switch (what) {
	case PP_TARGET_README:
		return load_readme(target, path, err);
	case PP_TARGET_KALLSYMS:
		return load_kallsyms(target, path, err);
	case PP_TARGET_BLACKLIST:
		return load_blacklist(target, path, err);
	case PP_TARGET_BTF:
		return pp_target_load_btf(target, path, err);
	}
	return pp_fail(err, PP_USAGE, "%d is not a kind of target file", (int)what);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

int pp_target_load_traceable(struct pp_target *target, const char *path, struct pp_error *err)
{
	struct pp_line_reader lines;

	if (read_lines(target, path, "a list of functions", &lines, err))
		return -1;
	for (char *line; (line = pp_next_line(&lines));) {
		char *name = line;
		uint64_t site;
		/* "[ADDRESS ]NAME[ [MODULE]]", where a name too may look like a number. */
		bool has_site = parse_address(&name, &site) && name[0] == ' ' && name[1] != '[';

		name = has_site ? name + 1 : line;
		name[strcspn(name, BLANKS)] = '\0';
		if (pp_vec_push(&target->traceable, name, err) ||
		    (has_site && pp_vec_push(&target->ftrace_sites, site, err))) {
			pp_vec_fini(&target->traceable);
			return -1;
		}
	}
	pp_addresses_normalize(&target->ftrace_sites);
	pp_vec_sort(&target->traceable, compare_names);
	return 0;
}

bool pp_target_may_trace(const struct pp_target *target, const char *function)
{
	const struct pp_strings *names = &target->traceable;

	return !names->count ||
	       bsearch(&function, names->items, names->count, sizeof(function), compare_names);
}
