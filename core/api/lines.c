/* The lines that take a probe, and their text. */
#include "base/sized.h"
#include "image/debug/source.h"
#include "site/site.h"

struct pp_line_list {
	struct pp_line_range range;
	struct pp_probeable_lines found;
	struct pp_arena arena;
};

static int compare_lines(const void *a, const void *b)
{
	return PP_COMPARE(*(const int *)a, *(const int *)b);
}

/* FUNC:0 is the entry, whether or not the declaration's line has code. */
static int add_entry_line(struct pp_probeable_lines *found, struct pp_error *err)
{
	if (!found->function_line)
		return 0;
	PP_EACH(line, &found->lines)
		if (*line == found->function_line)
			return 0;
	if (pp_vec_push(&found->lines, found->function_line, err))
		return -1;
	pp_vec_sort(&found->lines, compare_lines);
	return 0;
}

static int fill(struct pp_line_list *list, struct pp_image *image, const char *range,
		const char *source_dir, struct pp_error *err)
{
	struct pp_line_numbers *lines = &list->found.lines;
	size_t kept = 0;

	if (pp_line_range_parse(range, &list->arena, &list->range, err) ||
	    pp_find_probeable_lines(image, &list->range, source_dir, &list->found, err) ||
	    add_entry_line(&list->found, err))
		return -1;
	PP_EACH(line, lines) {
		int64_t number = (int64_t)*line - list->found.function_line;

		if (number >= list->range.first && number <= list->range.last)
			lines->items[kept++] = *line;
	}
	lines->count = kept;
	return kept ? 0 : pp_fail(err, PP_NO_LINE, "no line of '%s' can be probed", range);
}

int pp_list_lines_with_source(struct pp_image *image, const char *range, const char *source_dir,
			      struct pp_line_list **out, struct pp_error *err)
{
	struct pp_line_list *list = calloc(1, sizeof(*list));

	if (!list)
		return pp_fail_no_memory(err);
	if (fill(list, image, range, source_dir, err)) {
		pp_line_list_free(list);
		return -1;
	}
	/* The caller will most likely read the file now, and can reuse the memory. */
	pp_image_forget_source(image);
	*out = list;
	return 0;
}

int pp_list_lines(struct pp_image *image, const char *range, struct pp_line_list **out,
		  struct pp_error *err)
{
	return pp_list_lines_with_source(image, range, NULL, out, err);
}

void pp_line_list_describe(const struct pp_line_list *list, struct pp_line_list_info *out)
{
	pp_give_sized(out, .function = list->range.function, .file = list->found.file,
		      .build_dir = list->found.build_dir, .base = list->found.function_line,
		      .first = list->range.first, .last = list->range.last);
}

int pp_line_list_at(const struct pp_line_list *list, size_t index)
{
	return index < list->found.lines.count ? list->found.lines.items[index] : 0;
}

void pp_line_list_free(struct pp_line_list *list)
{
	if (!list)
		return;
	pp_vec_fini(&list->found.lines);
	pp_arena_fini(&list->arena);
	free(list);
}

int pp_source_open_start(const char *path, const char *build_dir, const char *source_dir,
			 uint64_t most_lines, struct pp_source **out, struct pp_error *err)
{
	PP_AUTO_FREE struct pp_source *source = malloc(sizeof(*source));

	if (!source)
		return pp_fail_no_memory(err);
	if (pp_source_read(path, build_dir, source_dir, most_lines, source, err))
		return -1;
	*out = PP_TAKE(source);
	return 0;
}

int pp_source_open(const char *path, const char *build_dir, const char *source_dir,
		   struct pp_source **out, struct pp_error *err)
{
	return pp_source_open_start(path, build_dir, source_dir, UINT64_MAX, out, err);
}

const char *pp_source_path(const struct pp_source *source)
{
	return source->path;
}

const char *pp_source_line(const struct pp_source *source, int64_t line)
{
	return line >= 1 && (uint64_t)line <= source->lines.count ? source->lines.items[line - 1]
								  : NULL;
}

void pp_source_close(struct pp_source *source)
{
	if (source)
		pp_source_fini(source);
	free(source);
}
