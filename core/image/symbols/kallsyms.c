/* A kernel known by /proc/kallsyms or System.map: lines of "ADDRESS TYPE NAME [MODULE]". */
#include <ctype.h>
#include <stdio.h>

#include "base/text_file.h"
#include "image/symbols/table.h"

enum {
	LONGEST_LINE = 4096,
	LINES_PER_REPORT = 1 << 14,
};

static const char blanks[] = " \t\r\n";

struct entry {
	uint64_t address;
	char type;
	char *name, *module;
};

static bool parse_line(char *line, struct entry *out)
{
	char *rest, *end;
	char *address = strtok_r(line, blanks, &rest), *type = strtok_r(NULL, blanks, &rest);

	out->name = strtok_r(NULL, blanks, &rest);
	out->module = strtok_r(NULL, blanks, &rest);
	if (!out->name || type[1] || !(isalpha((uint8_t)*type) || *type == '?') ||
	    !isxdigit((uint8_t)*address) || strlen(address) > 2 * sizeof(out->address))
		return false;
	out->type = *type;
	out->address = strtoull(address, &end, 16);
	if (*end)
		return false;
	if (!out->module)
		return true;
	end = out->module + strlen(out->module) - 1;
	if (*out->module++ != '[' || *end != ']')
		return false;
	*end = '\0';
	return true;
}

/* Code made at run time. A probe there would wait for ever for a module of that name to load. */
static bool is_in_pseudo_module(const struct entry *entry)
{
	return entry->module &&
	       (!strcmp(entry->module, "bpf") || pp_starts_with(entry->module, "__builtin__"));
}

static enum pp_symbol_type type_of(const struct entry *entry)
{
	if (strchr("tTwW", entry->type))
		return PP_SYMBOL_FUNCTION;
	/* A module's per-CPU variables are listed as absolute. */
	return entry->module && strchr("aA", entry->type) ? PP_SYMBOL_THREAD_LOCAL : PP_SYMBOL_DATA;
}

static int add_entry(struct pp_image *image, const struct entry *entry, struct pp_error *err)
{
	bool is_code = type_of(entry) == PP_SYMBOL_FUNCTION;
	const struct pp_raw_symbol raw = { .name = entry->name,
					   .section = "",
					   .value = entry->address,
					   .type = is_code ? STT_FUNC : STT_OBJECT };
	struct pp_decoded_symbol decoded;

	if (entry->type == 'U' || is_in_pseudo_module(entry) || pp_starts_with(raw.name, ".L") ||
	    !pp_symbol_decode(image, &raw, &decoded))
		return 0;
	image->has_dot_symbols |= decoded.name != raw.name;

	const struct pp_symbol symbol = {
		.name = pp_arena_strndup(&image->arena, decoded.name, LONGEST_LINE),
		.module = entry->module
				  ? pp_arena_strndup(&image->arena, entry->module, LONGEST_LINE)
				  : NULL,
		.address = decoded.address,
		.type = type_of(entry),
		.role = pp_symbol_role(decoded.name, NULL),
		.global = isupper((uint8_t)entry->type),
		.default_version = true,
		.alternate_isa = decoded.alternate_isa,
	};

	if (!symbol.name || (entry->module && !symbol.module))
		return pp_fail_no_memory(err);
	return pp_vec_push(&image->kallsyms, symbol, err);
}

/* What a file that starts with this line is, if it is a known mistake; else NULL. */
static const char *mistake(const char *line)
{
	if (pp_starts_with(line, ELFMAG))
		return "it is an ELF file, which must be given as the kernel's image";
	if (strstr(line, "The real System.map"))
		return "it is Debian's stub; the real one is under /usr/lib/debug/boot in the "
		       "kernel's -dbg package, and the target's /proc/kallsyms will do too";
	return pp_text_file_mistake(line, strlen(line));
}

static int read_lines(struct pp_image *image, const char *path, FILE *stream, struct pp_error *err)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf";
	const struct pp_arch *arch = image->info.arch;
	uint64_t address_bits = 0;
	char line[LONGEST_LINE];

	for (size_t number = 1; fgets_unlocked(line, sizeof(line), stream); number++) {
		char *text = line + (pp_starts_with(line, byte_order_mark) ? 3 : 0);
		bool is_whole = strchr(line, '\n') || (*line && feof_unlocked(stream));
		struct entry entry;

		if (number == 1 && mistake(line))
			return pp_fail(err, PP_CORRUPT, "'%s' is not a kallsyms file: %s", path,
				       mistake(line));
		if (number % LINES_PER_REPORT == 0 &&
		    pp_image_progress(image, "indexing", 0, 0, err))
			return -1;
		if (is_whole && !text[strspn(text, blanks)])
			continue;
		if (!is_whole || !parse_line(text, &entry))
			return pp_fail(err, PP_CORRUPT,
				       "'%s' is not a kallsyms file: line %zu is not of the form "
				       "\"ADDRESS TYPE NAME [MODULE]\"",
				       path, number);
		if (entry.address & ~pp_bit_mask(8 * arch->word_size))
			return pp_fail(
				err, PP_USAGE,
				"'%s' is not from an %s kernel: line %zu has a 64-bit address",
				path, arch->name, number);
		address_bits |= entry.address;
		if (add_entry(image, &entry, err))
			return -1;
	}
	if (ferror(stream))
		return pp_fail_errno(err, "cannot read '%s'", path);
	if (!image->kallsyms.count)
		return pp_fail(err, PP_CORRUPT, "'%s' is not a kallsyms file: it has no symbols",
			       path);
	image->info.addresses_hidden = !address_bits;
	return 0;
}

int pp_image_open_kallsyms_with(const char *path, const struct pp_arch *arch,
				const struct pp_image_options *options, struct pp_image **out,
				struct pp_error *err)
{
	PP_AUTO_IMAGE struct pp_image *image = NULL;

	if (pp_image_new(path, PP_IMAGE_KERNEL, options, &image, err))
		return -1;
	image->info.arch = arch;
	image->info.symbols_only = true;

	FILE *stream = fopen(path, "re");

	if (!stream)
		return pp_fail_errno(err, "cannot open '%s'", path);

	int failed = read_lines(image, path, stream, err);

	fclose(stream);
	if (failed)
		return -1;
	*out = PP_TAKE(image);
	return 0;
}

int pp_image_open_kallsyms(const char *path, const struct pp_arch *arch, struct pp_image **out,
			   struct pp_error *err)
{
	return pp_image_open_kallsyms_with(path, arch, NULL, out, err);
}
