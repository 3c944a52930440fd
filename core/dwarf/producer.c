#include "dwarf/producer.h"

#include <ctype.h>

enum {
	/* Rust 1.60 came with LLVM 14, and Rust adopts each LLVM release within weeks. */
	RUST_MINOR_WITH_LLVM_14 = 60,
	WEEKS_PER_RUST_RELEASE = 6,
	WEEKS_PER_LLVM_RELEASE = 26,
	MAX_VERSION = 9999,
};

static unsigned version_at(const char *digits)
{
	unsigned long number = isdigit((unsigned char)*digits) ? strtoul(digits, NULL, 10) : 0;

	return number <= MAX_VERSION ? number : 0;
}

/* What follows `word` in the text before `end`, or NULL. */
static const char *after(const char *text, const char *end, const char *word)
{
	const char *found = memmem(text, end - text, word, strlen(word));

	return found ? found + strlen(word) : NULL;
}

/* "GNU C17 12.2.0 -mtune=generic -g -O2". The last -O option counts, and none means -O0. */
static struct pp_producer parse_gcc(const char *text, const char *options)
{
	struct pp_producer producer = { PP_COMPILER_GCC, .has_options = *options };

	for (const char *at = text; at < options && !producer.version; at++)
		if (*at == ' ')
			producer.version = version_at(at + 1);
	while ((options = strstr(options, " -O"))) {
		options += strlen(" -O");
		producer.optimizes = *options != '0';
	}
	return producer;
}

/* "Debian clang version 14.0.6", "LDC 1.30.0 (LLVM 14.0.6)", "clang LLVM (rustc version 1.63.0)" */
static unsigned llvm_version(const char *text, const char *end)
{
	const char *rust = after(text, end, "rustc version 1.");
	const char *number = after(text, end, "clang version ") ?: after(text, end, "LLVM ");

	if (!rust)
		return number ? version_at(number) : 0;
	if (version_at(rust) < RUST_MINOR_WITH_LLVM_14)
		return 13; /* or older */
	return 14 + (version_at(rust) - RUST_MINOR_WITH_LLVM_14) * WEEKS_PER_RUST_RELEASE /
			    WEEKS_PER_LLVM_RELEASE;
}

struct pp_producer pp_producer_parse(const char *text)
{
	/* Options may hold any word, such as a path with "clang" in it. */
	const char *options = strstr(text, " -") ?: text + strlen(text);

	if (pp_starts_with(text, "GNU ") && !pp_starts_with(text, "GNU AS "))
		return parse_gcc(text, options);
	if (pp_starts_with(text, "Go cmd/compile"))
		return (struct pp_producer){ PP_COMPILER_GO, .optimizes = !strstr(options, " -N") };
	if (after(text, options, "clang") || after(text, options, "LLVM"))
		return (struct pp_producer){ PP_COMPILER_LLVM,
					     .version = llvm_version(text, options) };
	return (struct pp_producer){ .compiler = PP_COMPILER_OTHER };
}

struct pp_producer pp_producer_read(Dwarf_Die *die)
{
	const char *text = NULL;
	Dwarf_Attribute attr;
	Dwarf_Die unit;

	if (dwarf_diecu(die, &unit, NULL, NULL))
		text = dwarf_formstring(dwarf_attr_integrate(&unit, DW_AT_producer, &attr));
	return pp_producer_parse(text ? text : "");
}
