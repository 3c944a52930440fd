/* Whether a path still leads to the code that an image was read from. */
#include <libdeflate.h>
#include <sys/stat.h>

#include "image/image_private.h"

static bool is_unwritten(const struct pp_elf_file *file)
{
	struct stat now;

	return !fstat(file->fd, &now) && now.st_size == file->opened_as.st_size &&
	       now.st_mtim.tv_sec == file->opened_as.st_mtim.tv_sec &&
	       now.st_mtim.tv_nsec == file->opened_as.st_mtim.tv_nsec;
}

/* A copy of the file matches, even a stripped one. */
static bool has_same_contents(const struct pp_image *image, const struct pp_elf_file *other)
{
	PP_EACH(section, &image->loaded) {
		struct pp_bytes ours = pp_elf_bytes(image->file, *section);
		struct pp_reader theirs = pp_reader_of(other->contents, false);

		pp_read_bytes(&theirs, (*section)->header.sh_offset);
		if (ours.size && (pp_reader_left(&theirs) < ours.size ||
				  memcmp(ours.data, theirs.at, ours.size) != 0))
			return false;
	}
	return true;
}

int pp_image_check_same_file(struct pp_image *image, const char *path, struct pp_error *err)
{
	PP_AUTO_ELF_FILE struct pp_elf_file *other = NULL;
	const struct pp_elf_file *file = image->file;
	struct stat named;

	/* The image's own mapping shows such a write too, so there is nothing to compare with. */
	if (!is_unwritten(file))
		return pp_fail(
			err, PP_BAD_PATH,
			"'%s' was written to after it was read, so the probes' offsets may be "
			"stale; resolve them again",
			image->info.path);
	if (stat(path, &named))
		return pp_fail_errno(err, "cannot find '%s'", path);
	if (named.st_dev == file->opened_as.st_dev && named.st_ino == file->opened_as.st_ino)
		return 0;
	if (pp_elf_file_open(path, NULL, &other, err) && err->reason != PP_CORRUPT)
		return -1;
	if (other && !other->buffer && has_same_contents(image, other))
		return 0;
	if (strcmp(path, image->info.path) != 0)
		return pp_fail(err, PP_BAD_PATH,
			       "'%s' is another build than '%s', in which the probes were resolved",
			       path, image->info.path);
	return pp_fail(
		err, PP_BAD_PATH,
		"'%s' was replaced after it was read, so the probes' offsets are those of the "
		"old file; resolve them again",
		path);
}

void pp_spell_identity(struct pp_image *image, struct pp_text *out)
{
	const struct pp_image_info *info = pp_image_info(image);
	struct pp_section text;

	pp_text_add_hex(out, info->build_id.data, info->build_id.size);
	if (!info->build_id.size && info->kind == PP_IMAGE_USER &&
	    pp_image_section_named(image, ".text", &text))
		pp_text_add(out, "crc:%08" PRIx32,
			    libdeflate_crc32(0, text.bytes.data, text.bytes.size));
}
