#include "live/stack/files.h"

#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <time.h>

#include "base/descriptor.h"

enum {
	MOST_FILES = 128,
	MOST_PLACES = 65536,
};

#define UNREADABLE UINT64_MAX /* in place of a serial number */
#define SECOND INT64_C(1000000000)

static void close_files(struct pp_mapped_files *files, size_t count)
{
	struct pp_mapped_file_list *open = &files->open;

	for (size_t i = 0; i < open->count; i++) {
		if (i >= count) {
			open->items[i - count] = open->items[i];
			continue;
		}
		pp_code_file_fini(&open->items[i]->code);
		close(open->items[i]->fd);
		free(open->items[i]);
	}
	open->count -= count;
}

void pp_mapped_files_fini(struct pp_mapped_files *files)
{
	close_files(files, files->open.count);
	pp_vec_fini(&files->open);
}

void pp_mapped_files_trim(struct pp_mapped_files *files)
{
	size_t places = 0;

	if (files->open.count > MOST_FILES)
		close_files(files, files->open.count - MOST_FILES / 2);
	PP_EACH(file, &files->open)
		places += (*file)->code.place_count;
	for (size_t i = 0; places > MOST_PLACES && i < files->open.count; i++)
		pp_code_file_forget(&files->open.items[i]->code);
}

static int64_t nanoseconds(struct timespec time)
{
	return time.tv_sec * SECOND + time.tv_nsec;
}

/* A new file often gets the inode of a deleted one. A time in the future is another clock's. */
static bool has_changed_since(const struct stat *file, const struct pp_mapping *mapping)
{
	int64_t changed = nanoseconds(file->st_ctim);
	struct timespec real, monotonic;

	clock_gettime(CLOCK_MONOTONIC, &monotonic);
	clock_gettime(CLOCK_REALTIME, &real);
	return changed <= nanoseconds(real) + SECOND &&
	       changed > nanoseconds(real) - nanoseconds(monotonic) + (int64_t)mapping->seen;
}

static bool is_unwritten(const struct pp_mapped_file *file, const struct stat *now)
{
	return now->st_ino == file->opened_as.st_ino && now->st_size == file->opened_as.st_size &&
	       nanoseconds(now->st_mtim) == nanoseconds(file->opened_as.st_mtim);
}

static struct pp_mapped_file *find_open(const struct pp_mapped_files *files,
					const struct pp_mapping *mapping)
{
	struct stat now;

	PP_EACH(each, &files->open) {
		struct pp_mapped_file *file = *each;

		if (file->inode == mapping->inode && file->device == mapping->device &&
		    (!file->inode || (!has_changed_since(&file->opened_as, mapping) &&
				      !fstat(file->fd, &now) && is_unwritten(file, &now))))
			return file;
	}
	return NULL;
}

/* `fd` is that of `path`. */
static struct pp_mapped_file *add_file(struct pp_mapped_files *files, const char *path, int fd,
				       const struct pp_mapping *mapping)
{
	PP_AUTO_FREE struct pp_mapped_file *file = calloc(1, sizeof(*file));
	struct pp_error ignored;
	struct stat now;

	if (!file || fstat(fd, &file->opened_as) ||
	    pp_image_open_with(path, PP_IMAGE_USER, files->options, &file->code.image, &ignored))
		return NULL;
	file->serial = ++files->last_serial;
	file->device = mapping->device;
	file->inode = mapping->inode;
	file->fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	if (file->fd >= 0 && !stat(path, &now) && is_unwritten(file, &now) &&
	    !pp_vec_push(&files->open, file, &ignored))
		return PP_TAKE(file);
	pp_code_file_fini(&file->code);
	pp_close_descriptor(&file->fd);
	return NULL;
}

/* There, stat gives another device than a mapping does. */
static bool renames_devices(int fd)
{
	struct statfs system;

	return !fstatfs(fd, &system) && ((uint32_t)system.f_type == OVERLAYFS_SUPER_MAGIC ||
					 (uint32_t)system.f_type == BTRFS_SUPER_MAGIC);
}

enum route {
	BY_MAPPING, /* it leads to what is mapped now */
	BY_ITS_PATH,
	BY_GUESS,
};

static struct pp_mapped_file *try_path(struct pp_mapped_files *files, const char *path,
				       enum route route, const struct pp_mapping *mapping)
{
	PP_AUTO_CLOSE int fd = open(path, O_PATH | O_CLOEXEC);
	struct stat file;

	if (fd < 0 || fstat(fd, &file) || !S_ISREG(file.st_mode) || file.st_ino != mapping->inode ||
	    (file.st_dev != mapping->device && (route == BY_GUESS || !renames_devices(fd))) ||
	    (route != BY_MAPPING && has_changed_since(&file, mapping)))
		return NULL;
	return add_file(files, path, fd, mapping);
}

/* Its own path comes first, since a debug file is sought beside it. */
static struct pp_mapped_file *open_file(struct pp_mapped_files *files, uint32_t pid,
					const struct pp_mapping *mapping)
{
	struct pp_mapped_file *file = try_path(files, mapping->path, BY_ITS_PATH, mapping);
	char path[PATH_MAX + sizeof("/proc/4294967295/root")];

	for (int i = 0; !file && i < 2; i++) {
		snprintf(path, sizeof(path), "/proc/%" PRIu32 "/root%s", i ? mapping->parent : pid,
			 mapping->path);
		file = try_path(files, path, BY_ITS_PATH, mapping);
	}
	snprintf(path, sizeof(path), "/proc/%" PRIu32 "/map_files/%" PRIx64 "-%" PRIx64, pid,
		 mapping->start, mapping->end);
	file = file ?: try_path(files, path, BY_MAPPING, mapping);
	PP_EACH(probed, &files->plan->files)
		if (!file && probed->path)
			file = try_path(files, probed->path, BY_GUESS, mapping);
	return file;
}

/* All processes of one word size have the same. It ends with its section headers. */
static struct pp_mapped_file *open_vdso(struct pp_mapped_files *files,
					const struct pp_mapping *mapping)
{
	// NOLINTNEXTLINE(performance-no-int-to-ptr)
	const ElfW(Ehdr) *own = (const void *)getauxval(AT_SYSINFO_EHDR);
	char path[sizeof("/proc/self/fd/2147483647")];

	if (!own || strcmp(mapping->path, "[vdso]") != 0 ||
	    (mapping->start > UINT32_MAX) != (sizeof(own) > sizeof(uint32_t)))
		return NULL;

	struct pp_mapped_file *file = find_open(files, mapping);
	size_t size = own->e_shoff + (size_t)own->e_shnum * own->e_shentsize;
	PP_AUTO_CLOSE int copy = file ? -1 : memfd_create("vdso", MFD_CLOEXEC);

	if (copy < 0 || write(copy, own, size) != (ssize_t)size)
		return file;
	snprintf(path, sizeof(path), "/proc/self/fd/%d", copy);
	return add_file(files, path, copy, mapping);
}

static struct pp_mapped_file *file_of(struct pp_mapped_files *files, uint32_t pid,
				      const struct pp_mapping *mapping)
{
	if (mapping->file == UNREADABLE)
		return NULL;
	PP_EACH(file, &files->open)
		if ((*file)->serial == mapping->file)
			return *file;
	if (!mapping->inode)
		return open_vdso(files, mapping);
	return find_open(files, mapping) ?: open_file(files, pid, mapping);
}

struct pp_code_file *pp_mapped_code(struct pp_mapped_files *files, uint32_t pid,
				    struct pp_mapping *mapping, uint64_t address, uint64_t *linked)
{
	struct pp_mapped_file *file = file_of(files, pid, mapping);
	uint64_t offset = address - mapping->start + (mapping->inode ? mapping->offset : 0);

	mapping->file = file ? file->serial : UNREADABLE;
	return file && pp_image_address_of_offset(file->code.image, offset, linked) ? &file->code
										    : NULL;
}
