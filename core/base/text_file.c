#include "base/text_file.h"

#include <ctype.h>
#include <stdio.h>

#include "base/decompress.h"

static void close_file(FILE **file)
{
	if (*file)
		fclose(*file);
}

const char *pp_text_file_mistake(const void *start, size_t size)
{
	if (pp_is_compressed((struct pp_bytes){ start, size }))
		return "it is compressed; decompress it first";
	if (size >= 2 && (!memcmp(start, "\xff\xfe", 2) || !memcmp(start, "\xfe\xff", 2)))
		return "it is UTF-16; convert it with iconv -f UTF-16 -t UTF-8";
	return NULL;
}

int pp_read_text_file(const char *path, const char *what, char **out, struct pp_error *err)
{
	PP_CLEANUP(close_file) FILE *file = fopen(path, "re");
	PP_AUTO_FREE char *text = NULL;
	size_t capacity = 0;

	if (!file)
		return pp_fail_errno(err, "cannot open %s", path);
	/* Stopping at a NUL keeps a binary that was given by mistake from being read whole. */
	ssize_t length = getdelim(&text, &capacity, '\0', file);

	if (ferror(file) || (length < 0 && !feof(file)))
		return pp_fail_errno(err, "cannot read %s", path);
	if (length > 0 && text[length - 1] == '\0')
		return pp_fail(err, PP_CORRUPT, "%s is not %s: %s", path, what,
			       pp_text_file_mistake(text, length)
				       ?: "it is not ASCII or UTF-8 text");
	*out = length > 0 ? PP_TAKE(text) : strdup("");
	return *out ? 0 : pp_fail_no_memory(err);
}

char *pp_next_line(struct pp_line_reader *reader)
{
	static const char byte_order_mark[] = "\xef\xbb\xbf";

	if (!reader->number && pp_starts_with(reader->rest, byte_order_mark))
		reader->rest += strlen(byte_order_mark);
	while (*reader->rest) {
		char *line = reader->rest;
		char *end = line + strcspn(line, "\r\n");

		reader->rest = end + (pp_starts_with(end, "\r\n") ? 2 : *end != '\0');
		reader->number++;
		while (end > line && isspace((unsigned char)end[-1]))
			end--;
		*end = '\0';
		while (isspace((unsigned char)*line))
			line++;
		if (*line)
			return line;
	}
	return NULL;
}
