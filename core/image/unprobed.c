#include "image/unprobed.h"

#include <unistd.h>

#include "image/image_private.h"

bool pp_image_read_unprobed(struct pp_image *image, uint64_t address, void *out, size_t size)
{
	uint64_t offset;

	return pp_image_file_offset(image, address, &offset) &&
	       pread(image->file->fd, out, size, (off_t)offset) == (ssize_t)size;
}
