#include <stdio.h>
#include <sys/stat.h>

#include "image/debug/source.h"

enum {
	COUNTED_AT_ONCE = 128
};

static bool is_regular_file(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode);
}

/* Only regular files count: DWARF could name a pipe or a device, which never ends. */
static int locate(const char *named, const char *build_dir, const char *source_dir,
		  struct pp_source *source, struct pp_error *err)
{
	/* libdw may have prepended the build directory; do not add a relative one twice. */
	bool is_whole = named[0] == '/' || !build_dir ||
			(pp_starts_with(named, build_dir) && named[strlen(build_dir)] == '/');
	const char *path = is_whole ? pp_arena_printf(&source->arena, "%s", named)
				    : pp_arena_printf(&source->arena, "%s/%s", build_dir, named);

	if (!path)
		return pp_fail_no_memory(err);
	if (!source_dir) {
		source->path = path;
		if (is_regular_file(path))
			return 0;
		/* Reproducible builds record relative paths; try the current directory. */
		source->path = pp_arena_printf(&source->arena, "%s", named);
		if (source->path && build_dir && build_dir[0] != '/' && is_regular_file(named))
			return 0;
		return pp_fail_hint(err, PP_NOT_FOUND, PP_HINT_GIVE_SOURCE,
				    "the source file %s is missing", path);
	}
	for (const char *tail = path; tail; tail = strchr(tail, '/')) {
		tail += strspn(tail, "/");
		source->path = pp_arena_printf(&source->arena, "%s/%s", source_dir, tail);
		if (!source->path)
			return pp_fail_no_memory(err);
		if (is_regular_file(source->path))
			return 0;
	}
	return pp_fail(err, PP_NOT_FOUND, "no tail of the source path %s is under %s", path,
		       source_dir);
}

static size_t count_line_ends(const char *text, size_t size)
{
	size_t count = 0, at = 0;

	/* Compilers vectorise a loop of a fixed length. */
	for (; size - at >= COUNTED_AT_ONCE; at += COUNTED_AT_ONCE) {
		uint8_t in_block = 0;

		for (size_t i = 0; i < COUNTED_AT_ONCE; i++)
			in_block += text[at + i] == '\n';
		count += in_block;
	}
	for (; at < size; at++)
		count += text[at] == '\n';
	return count;
}

/* Ends each line in place. */
static int split_lines(char *text, size_t size, struct pp_strings *out, struct pp_error *err)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf";

	if (pp_vec_reserve(out, count_line_ends(text, size) + 1, err))
		return -1;
	for (char *line = text, *next; line < text + size; line = next) {
		char *end = memchr(line, '\n', text + size - line) ?: text + size;

		next = end + 1;
		while (end > line && end[-1] == '\r')
			end--;
		*end = '\0';
		if (line == text && pp_starts_with(line, byte_order_mark))
			line += strlen(byte_order_mark);
		if (pp_vec_push(out, line, err))
			return -1;
	}
	return 0;
}

/* How many bytes the first lines take. */
static uint64_t size_of_lines(FILE *file, uint64_t count)
{
	PP_AUTO_FREE char *line = NULL;
	size_t capacity = 0;
	uint64_t size = 0;

	for (ssize_t length; count-- && (length = getline(&line, &capacity, file)) > 0;)
		size += (uint64_t)length;
	return size;
}

static int read_lines(FILE *file, uint64_t count, struct pp_source *source, struct pp_error *err)
{
	struct stat status;

	if (fstat(fileno(file), &status))
		return pp_fail_errno(err, "cannot read %s", source->path);

	uint64_t wanted = (uint64_t)status.st_size;

	if (count < wanted) {
		wanted = size_of_lines(file, count);
		if (ferror(file) || fseek(file, 0, SEEK_SET))
			return pp_fail_errno(err, "cannot read %s", source->path);
	}

	char *text = wanted < SIZE_MAX ? pp_arena_alloc(&source->arena, (size_t)wanted + 1) : NULL;

	if (!text)
		return pp_fail_no_memory(err);

	size_t size = fread(text, 1, (size_t)wanted, file);

	if (ferror(file))
		return pp_fail_errno(err, "cannot read %s", source->path);
	return split_lines(text, size, &source->lines, err);
}

static void close_file(FILE **file)
{
	if (*file)
		fclose(*file);
}

int pp_source_read(const char *path, const char *build_dir, const char *source_dir,
		   uint64_t most_lines, struct pp_source *out, struct pp_error *err)
{
	PP_CLEANUP(pp_source_fini) struct pp_source source = { 0 };
	PP_CLEANUP(close_file) FILE *file = NULL;

	if (locate(path, build_dir, source_dir, &source, err))
		return -1;
	file = fopen(source.path, "re");
	if (!file)
		return pp_fail_errno(err, "cannot open %s", source.path);
	if (read_lines(file, most_lines, &source, err))
		return -1;
	*out = source;
	source = (struct pp_source){ 0 };
	return 0;
}

void pp_source_fini(struct pp_source *source)
{
	pp_vec_fini(&source->lines);
	pp_arena_fini(&source->arena);
	source->path = NULL;
}

struct kept_source {
	struct pp_source source;
	const char *path, *build_dir, *source_dir; /* as asked for, with "" for NULL */
	struct pp_arena names;
};

static void free_kept_source(void *data)
{
	struct kept_source *kept = data;

	pp_source_fini(&kept->source);
	pp_arena_fini(&kept->names);
	free(kept);
}

/* NULL if the image keeps another file, or none. */
static const struct pp_source *kept_source(struct pp_image *image, const char *path,
					   const char *build_dir, const char *source_dir)
{
	const struct kept_source *kept = pp_image_cache(image, PP_CACHED_SOURCE)->data;

	return kept && !strcmp(kept->path, path) && !strcmp(kept->build_dir, build_dir ?: "") &&
			       !strcmp(kept->source_dir, source_dir ?: "")
		       ? &kept->source
		       : NULL;
}

int pp_image_source(struct pp_image *image, const char *path, const char *build_dir,
		    const char *source_dir, const struct pp_source **out, struct pp_error *err)
{
	if ((*out = kept_source(image, path, build_dir, source_dir)) && (*out)->path)
		return 0;

	struct pp_image_cache *slot = pp_image_cache(image, PP_CACHED_SOURCE);
	struct kept_source *kept = malloc(sizeof(*kept));

	if (!kept)
		return pp_fail_no_memory(err);
	*kept = (struct kept_source){ .path = path,
				      .build_dir = build_dir ?: "",
				      .source_dir = source_dir ?: "" };
	if (pp_arena_keep(&kept->names, &kept->path, err) ||
	    pp_arena_keep(&kept->names, &kept->build_dir, err) ||
	    pp_arena_keep(&kept->names, &kept->source_dir, err)) {
		free_kept_source(kept);
		return -1;
	}
	pp_image_forget_source(image);
	*slot = (struct pp_image_cache){ kept, free_kept_source };
	*out = &kept->source;
	return pp_source_read(path, build_dir, source_dir, UINT64_MAX, &kept->source, err);
}

void pp_image_forget_source(struct pp_image *image)
{
	struct pp_image_cache *slot = pp_image_cache(image, PP_CACHED_SOURCE);

	if (slot->data)
		free_kept_source(slot->data);
	*slot = (struct pp_image_cache){ 0 };
}

int pp_image_source_if_any(struct pp_image *image, const char *path, const char *build_dir,
			   const char *source_dir, const struct pp_source **out,
			   struct pp_error *err)
{
	if ((*out = kept_source(image, path, build_dir, source_dir)) ||
	    !pp_image_source(image, path, build_dir, source_dir, out, err))
		return 0;
	return err->reason == PP_NO_MEMORY ? -1 : 0;
}
