/*
 * A file's code, data and symbols. Addresses are link-time ones, and its DWARF uses the same.
 * A module's sections are given distinct non-zero addresses, which mean nothing outside the image.
 */
#ifndef PP_IMAGE_H
#define PP_IMAGE_H

#include <libelf.h>

#include "arch/arch.h"
#include "base/names.h"
#include "base/text.h"
#include "base/vec.h"

struct pp_dwarf;

struct pp_image_info {
	enum pp_image_kind kind;
	const struct pp_arch *arch;
	const char *path;   /* absolute */
	const char *module; /* a module's name, else NULL */
	uint32_t e_flags;
	struct pp_bytes build_id;
	bool symbols_only;	   /* from kallsyms: no code, sections, sizes or DWARF */
	bool addresses_hidden;	   /* from a kallsyms that shows only zeros */
	bool position_independent; /* a PIE or shared library */
	bool is_library;	   /* its exported data may be preempted */
	bool moving_stacks;	   /* its run time moves stacks, as Go's does */
};

struct pp_section {
	const char *name;
	uint64_t address, size;
	bool executable;
	struct pp_bytes bytes; /* empty if the file holds none */
};

enum pp_symbol_type {
	PP_SYMBOL_FUNCTION, /* also an untyped label in code */
	PP_SYMBOL_IFUNC,
	PP_SYMBOL_DATA, /* also any other label, such as the linker's */
	PP_SYMBOL_THREAD_LOCAL,
};

/* A defined symbol, after the architecture has decoded it. Strings are borrowed from the image. */
struct pp_symbol {
	const char *name;    /* without a version */
	const char *version; /* or NULL */
	const char *file;    /* the source that a local symbol came from, or NULL */
	const char *module;  /* kallsyms' module column, or NULL */
	uint64_t address;
	uint64_t size; /* 0 if unknown */
	enum pp_symbol_type type : 8;
	enum pp_symbol_role role : 8;
	uint8_t local_entry;
	bool global;
	bool default_version;
	bool alternate_isa;
};

PP_VEC(pp_symbols, struct pp_symbol);

static inline bool pp_symbol_is_code(const struct pp_symbol *symbol)
{
	return symbol->type == PP_SYMBOL_FUNCTION || symbol->type == PP_SYMBOL_IFUNC;
}

const struct pp_image_info *pp_image_info(const struct pp_image *image);
/* NULL for kallsyms. */
Elf *pp_image_elf(const struct pp_image *image);

/* Tells the image's user how far a long task is (pp_progress_fn). Fails with PP_CANCELLED. */
int pp_image_progress(struct pp_image *image, const char *task, uint64_t done, uint64_t total,
		      struct pp_error *err);

/*
 * Refuses unless `path` leads to the image's file, not written to since it was opened, or to a copy
 * of its code and data. Call it right before the kernel is told of that path.
 */
int pp_image_check_same_file(struct pp_image *image, const char *path, struct pp_error *err);

/* Appends the build ID in hex; for a program with none, "crc:" and a checksum of its code. */
void pp_spell_identity(struct pp_image *image, struct pp_text *out);

static inline enum pp_probe_kind pp_image_probe_kind(const struct pp_image *image)
{
	return pp_image_info(image)->kind == PP_IMAGE_USER ? PP_UPROBE : PP_KPROBE;
}

bool pp_image_section_named(struct pp_image *image, const char *name, struct pp_section *out);
/* Among the sections that are loaded. */
bool pp_image_section_at(struct pp_image *image, uint64_t address, struct pp_section *out);

static inline bool pp_image_is_code(struct pp_image *image, uint64_t address)
{
	struct pp_section section;

	return pp_image_section_at(image, address, &section) && section.executable;
}

/* Up to `size` bytes from `address`, fewer where the file's contents end. */
struct pp_bytes pp_image_bytes(struct pp_image *image, uint64_t address, uint64_t size);
/* The pointer stored at `address`, with the file's relocations applied. */
bool pp_image_read_word(struct pp_image *image, uint64_t address, uint64_t *out);
/* The address of the symbol that the loader binds a slot to, if this file defines it. */
bool pp_image_bound_symbol(struct pp_image *image, uint64_t slot, uint64_t *out);
/* Through the PT_LOAD segment that holds it. */
bool pp_image_file_offset(struct pp_image *image, uint64_t address, uint64_t *out);
bool pp_image_address_of_offset(struct pp_image *image, uint64_t file_offset, uint64_t *out);
/* The slot through which a library reaches the exported object at `address`, if there is one. */
bool pp_image_got_slot(struct pp_image *image, uint64_t address, uint64_t *out);

/* Every symbol, once, from .symtab, .dynsym, the debug file, MiniDebugInfo or Go. Borrowed. */
int pp_image_symbols(struct pp_image *image, const struct pp_symbols **out, struct pp_error *err);
/* Appends those called exactly `name`, of any version or type. */
int pp_image_symbols_named(struct pp_image *image, const char *name, struct pp_symbols *out,
			   struct pp_error *err);
/*
 * Appends those that `wanted` accepts. It runs on several threads, and sees names undecoded,
 * perhaps with a dot or version.
 */
int pp_image_symbols_where(struct pp_image *image, bool (*wanted)(const char *, const void *),
			   const void *context, struct pp_symbols *out, struct pp_error *err);
/* Whether the file refers to a symbol that `pattern` picks, and leaves it to another to define. */
bool pp_image_imports(struct pp_image *image, const char *pattern);
/* Whether it imports a function of a run time, or has it linked in. */
int pp_image_uses(struct pp_image *image, const char *name, bool *out, struct pp_error *err);
/*
 * Appends the functions and IFUNCs that `pattern` matches (see pp_name_matches), raw or demangled,
 * with their clones and parts ("f.isra.0", "f.cold"). "NAME@VERSION" picks one version.
 */
int pp_image_functions_matching(struct pp_image *image, const char *pattern, struct pp_symbols *out,
				struct pp_error *err);
/*
 * The function, or else data object, that holds `address`; PP_NOT_FOUND if none does. A symbol
 * without a size extends to the next symbol, but not into a later function that a program's
 * .eh_frame or DWARF shows. Of aliases, the best known name is chosen.
 */
int pp_image_symbol_at(struct pp_image *image, uint64_t address, struct pp_symbol *out,
		       struct pp_error *err);
/* Appends every symbol that starts at `address`. */
int pp_image_symbols_at(struct pp_image *image, uint64_t address, struct pp_symbols *out,
			struct pp_error *err);

/* Opened on first use. PP_NO_DEBUG_INFO names the missing or stale file, or the package. */
int pp_image_dwarf(struct pp_image *image, struct pp_dwarf **out, struct pp_error *err);
/* The same, but a file that it opens may take less memory while only `function` is looked up. */
int pp_image_dwarf_for(struct pp_image *image, const char *function, struct pp_dwarf **out,
		       struct pp_error *err);
/* After pp_image_dwarf: whether it found debug information, even stale or partial. */
bool pp_image_has_debug_file(const struct pp_image *image);

/* What a later layer has worked out about the image. It is freed first when the image closes. */
struct pp_image_cache {
	void *data;
	void (*free)(void *data);
};

enum pp_cached {
	PP_CACHED_FUNCTIONS,
	PP_CACHED_KERNEL_TABLES,
	PP_CACHED_C_LIBRARY,
	PP_CACHED_SOURCE,
	PP_CACHED_MACROS,
	PP_CACHED_COUNT,
};

struct pp_image_cache *pp_image_cache(struct pp_image *image, enum pp_cached what);

/* A USDT probe (perf's SDT marker), with its addresses corrected for prelinking. */
struct pp_usdt_note {
	const char *provider, *name, *arguments;
	uint64_t address;
	uint64_t semaphore; /* its address, or 0 */
};

PP_VEC(pp_usdt_notes, struct pp_usdt_note);

int pp_image_usdt_notes(struct pp_image *image, struct pp_usdt_notes *out, struct pp_error *err);

/*
 * The kernel increments a USDT semaphore in the first writable mapping of its file page. At program
 * start that may be the wrong mapping: lld and mold do not pad segments, so the page can also hold
 * the end of the previous one.
 */
enum pp_semaphore_page {
	PP_SEMAPHORE_MAPPED_ONCE,
	PP_SEMAPHORE_MAPPED_TWICE,
	PP_SEMAPHORE_MAPPED_TWICE_IN_LARGE_PAGES, /* if the target uses such pages */
};

enum pp_semaphore_page pp_image_semaphore_page(struct pp_image *image, uint64_t semaphore);

#endif
