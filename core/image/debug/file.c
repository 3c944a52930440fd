#include "image/debug/file.h"

#include <elfutils/libdwelf.h>
#include <libdeflate.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/decompress.h"
#include "base/text.h"
#include "image/debug/sources.h"
#include "image/module.h"

static const char debug_root[] = "/usr/lib/debug";

struct search {
	const struct pp_image *image;
	/* What a candidate must match. The checksum counts only if there is no build ID. */
	struct pp_bytes build_id;
	uint32_t checksum;
	bool has_checksum;

	struct pp_elf_file *found;
	struct pp_error rejection; /* why the first existing candidate was rejected */
};

static bool is_over(const struct search *search)
{
	return search->found || search->rejection.reason == PP_CANCELLED;
}

static void reject(struct search *search, const struct pp_error *why)
{
	if (!search->rejection.reason || why->reason == PP_CANCELLED)
		search->rejection = *why;
}

/* Fails if the search was cancelled or ran out of memory, so that the file may yet exist. */
static int check_finished(const struct pp_error *outcome, struct pp_error *err)
{
	if (outcome->reason != PP_CANCELLED && outcome->reason != PP_NO_MEMORY)
		return 0;
	*err = *outcome;
	return -1;
}

static bool has_dwarf(const struct pp_elf_file *file)
{
	return pp_elf_bytes(file, pp_elf_section_named(file, ".debug_info")).size ||
	       pp_elf_bytes(file, pp_elf_section_named(file, ".zdebug_info")).size;
}

static bool has_symtab(const struct pp_elf_file *file)
{
	return pp_elf_section_of_type(file, SHT_SYMTAB);
}

static bool is_same_abi(const struct pp_elf_file *a, const struct pp_elf_file *b)
{
	return a->header.e_machine == b->header.e_machine && a->word_size == b->word_size &&
	       a->big_endian == b->big_endian;
}

/* .gnu_debugaltlink or .debug_sup: names the shared dwz file, or identifies this file as it. */
struct shared_link {
	const char *path; /* empty in the shared file */
	struct pp_bytes id;
};

static struct shared_link read_shared_link(const struct pp_elf_file *file)
{
	const struct pp_elf_section *standard = pp_elf_section_named(file, ".debug_sup");
	struct pp_reader reader =
		pp_elf_reader(file, standard ?: pp_elf_section_named(file, ".gnu_debugaltlink"));
	struct shared_link link;

	/* The version, and whether this is the shared file. */
	if (standard)
		pp_read_bytes(&reader, sizeof(uint16_t) + sizeof(uint8_t));
	link.path = pp_read_string(&reader);
	link.id.size = standard ? pp_read_uleb(&reader) : pp_reader_left(&reader);
	link.id.data = pp_read_bytes(&reader, link.id.size);
	return reader.overrun ? (struct shared_link){ .path = "" } : link;
}

/* DWARF 5's shared file has no build ID, but a checksum that serves as one. */
static struct pp_bytes id_of(const struct pp_elf_file *file)
{
	struct shared_link link = read_shared_link(file);

	return link.id.size && !*link.path ? link.id : file->build_id;
}

/* Why the file is not the one sought, or NULL. */
static const char *mismatch(const struct search *search, const struct pp_elf_file *file)
{
	struct pp_bytes id = search->build_id, own = id_of(file);

	if (!is_same_abi(file, search->image->file))
		return "it is for another architecture";
	if (id.size && (own.size || !search->has_checksum))
		return id.size == own.size && !memcmp(id.data, own.data, id.size)
			       ? NULL
			       : "its build ID differs";
	if (search->has_checksum &&
	    libdeflate_crc32(0, file->contents.data, file->contents.size) == search->checksum)
		return NULL;
	return "its checksum differs";
}

static int check_candidate(struct search *search, const char *path, struct pp_error *err)
{
	PP_AUTO_ELF_FILE struct pp_elf_file *file = NULL;

	if (pp_elf_file_open(path, &search->image->work, &file, err))
		return -1;

	const char *why = mismatch(search, file);

	if (why)
		return pp_fail(err, PP_NO_DEBUG_INFO, "'%s' is from another build: %s", path, why);
	/* A debug link may bear the name of the stripped file itself. */
	if (has_dwarf(file) || has_symtab(file) || pp_elf_section_named(file, ".debug_str"))
		search->found = PP_TAKE(file);
	return 0;
}

static void PP_PRINTF(2, 3) try_path(struct search *search, const char *format, ...)
{
	char path[PATH_MAX];
	struct pp_error err;
	va_list args;

	if (is_over(search))
		return;
	va_start(args, format);
	int length = vsnprintf(path, sizeof(path), format, args);
	va_end(args);

	if (length >= (int)sizeof(path) || strcmp(path, search->image->info.path) == 0 ||
	    access(path, F_OK))
		return;
	if (check_candidate(search, path, &err))
		reject(search, &err);
}

static void add_build_id_path(const struct search *search, struct pp_text *out)
{
	pp_text_add(out, "%s%s/.build-id/", search->image->symfs, debug_root);
	for (size_t i = 0; i < search->build_id.size; i++)
		pp_text_add(out, i ? "%02x" : "%02x/", search->build_id.data[i]);
	pp_text_add(out, ".debug");
}

static void try_flat_symfs(struct search *search, const char *path)
{
	if (search->image->symfs_is_flat)
		try_path(search, "%s/%s", search->image->symfs, basename(path));
}

static void try_build_id(struct search *search)
{
	PP_AUTO_TEXT struct pp_text path = { 0 };

	add_build_id_path(search, &path);
	if (!search->build_id.size)
		return;
	try_flat_symfs(search, pp_text_chars(&path));
	try_path(search, "%s", pp_text_chars(&path));
}

static void try_debuginfod(struct search *search)
{
	struct pp_error err = { 0 };

	if (is_over(search) || !search->build_id.size || search->image->no_debuginfod)
		return;

	PP_AUTO_FREE char *path = pp_debuginfod_fetch(search->build_id, &search->image->work, &err);

	if (path)
		try_path(search, "%s", path);
	else
		reject(search, &err);
}

/* The length of the path up to its last slash. */
static int directory_length(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? (int)(slash - path) : 0;
}

/* The image's path as its own system sees it. */
static const char *path_within_symfs(const struct pp_image *image)
{
	size_t length = strlen(image->symfs);
	const char *path = image->info.path;

	return pp_starts_with(path, image->symfs) && path[length] == '/' ? path + length : path;
}

/* Packages install the debug file of /usr/lib/F as that of either /usr/lib/F or /lib/F. */
static void try_debug_root(struct search *search, const char *name, int name_length,
			   const char *suffix)
{
	const char *path = path_within_symfs(search->image);
	const char *spellings[] = { path, pp_starts_with(path, "/usr/") ? path + 4 : path };

	if (search->image->symfs_is_flat)
		try_path(search, "%s/%.*s%s", search->image->symfs, name_length, name, suffix);
	for (size_t i = 0; i < PP_COUNT(spellings); i++)
		try_path(search, "%s%s%.*s/%.*s%s", search->image->symfs, debug_root,
			 directory_length(spellings[i]), spellings[i], name_length, name, suffix);
}

static void try_debug_link(struct search *search, const char *link)
{
	const char *path = search->image->info.path, *inner = path_within_symfs(search->image);

	try_path(search, "%.*s/%s", directory_length(path), path, link);
	try_path(search, "%.*s/.debug/%s", directory_length(path), path, link);
	try_path(search, "%s%.*s/%s", search->image->symfs, directory_length(inner), inner, link);
	try_debug_root(search, link, (int)strlen(link), "");
}

/* Kernels and modules have no debug link: their packages mirror the path. */
static void try_own_name(struct search *search)
{
	const char *name = basename(search->image->info.path), *packed = strstr(name, ".ko.");
	int length = packed ? (int)(packed - name + strlen(".ko")) : (int)strlen(name);

	try_debug_root(search, name, length, "");
	try_debug_root(search, name, length, ".debug");
}

static int fail_missing(const struct search *search, const char *link, struct pp_error *err)
{
	const struct pp_image *image = search->image;
	PP_AUTO_FREE char *package = pp_debug_package(image->symfs, path_within_symfs(image));
	PP_AUTO_TEXT struct pp_text text = { 0 };

	if (check_finished(&search->rejection, err))
		return -1;
	if (search->rejection.reason)
		pp_text_add(&text, ": %s", search->rejection.message);
	else if (link)
		pp_text_add(&text, ": its debug file '%s' is missing", link);
	if (package) {
		pp_text_add(&text, "; install the package %s", package);
	} else if (search->build_id.size && !search->rejection.reason) {
		pp_text_add(&text, "; build it with -g, or supply '");
		add_build_id_path(search, &text);
		pp_text_add(&text, "'");
	} else if (!text.length) {
		pp_text_add(&text, "; build it with -g");
	}
	return pp_fail(err, PP_NO_DEBUG_INFO, "'%s' has no debug information%s", image->info.path,
		       pp_text_chars(&text));
}

static int find_debug_file(struct pp_image *image, struct pp_error *err)
{
	struct search search = { .image = image, .build_id = image->info.build_id };
	const char *link = dwelf_elf_gnu_debuglink(image->file->elf, &search.checksum);

	search.has_checksum = link;
	try_build_id(&search);
	if (link)
		try_debug_link(&search, link);
	if (search.build_id.size)
		try_own_name(&search);
	image->has_debug_file = search.rejection.reason != PP_OK;
	try_debuginfod(&search);
	if (!search.found)
		return fail_missing(&search, link, err);
	image->debug_file = search.found;
	if (image->info.kind == PP_IMAGE_MODULE)
		pp_module_place_debug_file(image, image->debug_file);
	if (!has_dwarf(image->debug_file))
		return pp_fail(err, PP_NO_DEBUG_INFO,
			       "'%s' has no debug information: '%s' holds only symbols",
			       image->info.path, image->debug_file->path);
	return 0;
}

/* Gives the error, if no file with DWARF was found. */
static const struct pp_error *search_once(struct pp_image *image)
{
	struct pp_attempt *attempt = &image->debug_file_search;

	if (!attempt->made && !find_debug_file(image, &attempt->error))
		attempt->error.reason = PP_OK;
	attempt->made = attempt->error.reason != PP_CANCELLED;
	return attempt->error.reason ? &attempt->error : NULL;
}

int pp_image_dwarf_file(struct pp_image *image, struct pp_elf_file **out, struct pp_error *err)
{
	bool is_embedded = has_dwarf(image->file);
	const struct pp_error *failure = is_embedded ? NULL : search_once(image);

	if (failure) {
		*err = *failure;
		return -1;
	}
	image->has_debug_file = true;
	*out = is_embedded ? image->file : image->debug_file;
	return 0;
}

bool pp_image_has_debug_file(const struct pp_image *image)
{
	return image->has_debug_file;
}

static int open_mini_debug_file(struct pp_image *image, struct pp_error *err)
{
	const struct pp_elf_section *section = pp_elf_section_named(image->file, ".gnu_debugdata");
	void *buffer;
	size_t size;

	if (!section || image->mini_debug_file)
		return 0;
	if (pp_decompress(pp_elf_bytes(image->file, section), &image->work, &buffer, &size, err) ||
	    pp_elf_file_from_memory(section->name, buffer, size, &image->mini_debug_file, err))
		return pp_fail_from(err, err, "cannot read the MiniDebugInfo of '%s': %s",
				    image->info.path, err->message);
	return 0;
}

int pp_image_symtab_file(struct pp_image *image, const struct pp_elf_file **out,
			 struct pp_error *err)
{
	if (has_symtab(image->file)) {
		*out = image->file;
		return 0;
	}

	const struct pp_error *failure = search_once(image);

	if (failure && check_finished(failure, err))
		return -1;
	if (image->debug_file && has_symtab(image->debug_file)) {
		*out = image->debug_file;
		return 0;
	}
	if (open_mini_debug_file(image, err))
		return -1;
	*out = image->mini_debug_file;
	return 0;
}

int pp_open_shared_debug_file(const struct pp_image *image, const struct pp_elf_file *owner,
			      struct pp_elf_file **out, struct pp_error *err)
{
	struct shared_link shared = read_shared_link(owner);
	const char *link = shared.path;
	struct search search = { .image = image, .build_id = shared.id };
	/* A relative link is resolved from the real file, not from its symlink in .build-id. */
	PP_AUTO_FREE char *real = *link ? realpath(owner->path, NULL) : NULL;

	if (!*link) {
		*out = NULL;
		return 0;
	}
	try_build_id(&search);
	try_flat_symfs(&search, link);
	if (*link == '/') {
		try_path(&search, "%s%s", image->symfs, link);
		try_path(&search, "%s", link);
	} else if (real) {
		try_path(&search, "%.*s/%s", directory_length(real), real, link);
	}
	try_debuginfod(&search);
	if (!search.found && check_finished(&search.rejection, err))
		return -1;
	if (!search.found)
		return pp_fail(err, PP_NO_DEBUG_INFO,
			       "the debug information in '%s' needs the dwz file '%s'%s%s",
			       owner->path, link,
			       search.rejection.reason ? ": " : ", which is missing",
			       search.rejection.message);
	*out = search.found;
	return 0;
}
