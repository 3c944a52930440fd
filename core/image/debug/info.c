/* Making an image's DWARF ready for libdw: inflated, relocated, and with its side files. */
#include "base/names.h"
#include "base/pages.h"
#include "dwarf/dwarf.h"
#include "image/debug/file.h"
#include "image/debug/partial.h"
#include "image/debug/split.h"
#include "image/module.h"
#include "image/steps.h"

/* Weak: only a libdw that reads DWARF 5 supplementary files defines it. */
__attribute__((weak)) ssize_t dwelf_dwarf_debug_sup(Dwarf *dwarf, uint16_t *version,
						    uint8_t *is_supplementary, const char **path,
						    const uint8_t **id);

struct opened {
	Dwarf *handle;
	struct pp_elf_file *copy; /* what `handle` reads, unless that is the file itself */
};

struct pp_debug_info {
	struct opened own, shared;
	struct pp_elf_file *shared_file;
	struct pp_partial_copy partial; /* of its own */
	struct pp_bytes mapping;	/* as for pp_dwarf_new */
	struct pp_dwarf *dwarf;
};

static void close_dwarf(struct opened *opened)
{
	dwarf_end(PP_TAKE(opened->handle));
	pp_elf_file_close(PP_TAKE(opened->copy));
}

void pp_debug_info_free(struct pp_debug_info *debug_info)
{
	if (!debug_info)
		return;
	pp_dwarf_free(debug_info->dwarf);
	pp_partial_copy_fini(&debug_info->partial);
	close_dwarf(&debug_info->own);
	close_dwarf(&debug_info->shared);
	pp_elf_file_close(debug_info->shared_file);
	free(debug_info);
}

/* With `options`, libdw gets a copy of the debug sections instead of the file. `out` may have it.
 */
static int begin_dwarf(const struct pp_image *image, const struct pp_elf_file *file,
		       const struct pp_debug_copy_options *options, struct opened *out,
		       struct pp_error *err)
{
	if (options && !out->copy &&
	    pp_copy_debug_sections(file, options, &image->work, &out->copy, err))
		return -1;

	const struct pp_elf_file *plain = out->copy ?: file;

	if (image->info.kind == PP_IMAGE_MODULE &&
	    pp_module_relocate_dwarf(image, file, plain, err))
		return -1;
	out->handle = dwarf_begin_elf(plain->elf, DWARF_C_READ, NULL);
	if (!out->handle)
		return pp_fail(err, PP_CORRUPT, "cannot read the DWARF in '%s': %s", file->path,
			       dwarf_errmsg(-1));
	return 0;
}

static int open_dwarf(const struct pp_image *image, const struct pp_elf_file *file,
		      struct opened *out, struct pp_error *err)
{
	static const struct pp_debug_copy_options plain = { 0 };
	static const struct pp_debug_copy_options for_linking = { .spare_string_bytes =
									  PP_SPLIT_PATH_SIZE };
	/* libdw finds a .dwp only beside a file on disk, so it must then inflate that file. */
	bool inflates = pp_has_compressed_debug_sections(file) &&
			(image->info.kind == PP_IMAGE_MODULE || !pp_has_usable_dwarf_package(file));

	/* An older libdw would follow its references into the wrong file. */
	if (pp_elf_section_named(file, ".debug_sup") && !dwelf_dwarf_debug_sup)
		return pp_fail(err, PP_NO_DEBUG_INFO,
			       "the debug information in '%s' uses a DWARF 5 supplementary file, "
			       "which this libdw misreads; use 0.196, or dwz without --dwarf-5",
			       file->path);
	if (begin_dwarf(image, file, inflates ? &plain : NULL, out, err))
		return -1;
	if (!pp_lacks_split_units(out->handle))
		return 0;
	close_dwarf(out);
	if (begin_dwarf(image, file, &for_linking, out, err))
		return -1;
	return pp_link_split_units(image, file, out->handle, err);
}

/* Only where nothing is written into the copy, and no other file has a part of the DWARF. */
static bool may_drop_units(const struct pp_image *image, const struct pp_elf_file *file)
{
	return image->info.kind != PP_IMAGE_MODULE && !image->debug_info->shared_file &&
	       pp_has_compressed_debug_sections(file) && pp_is_worth_dropping_units(file) &&
	       !pp_has_usable_dwarf_package(file);
}

static int open_debug_info(struct pp_image *image, const char *function, struct pp_error *err)
{
	struct pp_debug_info *info = image->debug_info = calloc(1, sizeof(*info));
	struct pp_elf_file *file;

	if (!info)
		return pp_fail_no_memory(err);
	if (!image->file)
		return pp_fail_hint(err, PP_NO_DEBUG_INFO, PP_HINT_GIVE_KERNEL,
				    "'%s' holds only symbols", image->info.path);
	if (pp_image_dwarf_file(image, &file, err) ||
	    pp_open_shared_debug_file(image, file, &info->shared_file, err))
		return -1;
	if (function && !pp_is_glob(function) && may_drop_units(image, file) &&
	    pp_copy_debug_sections_for(file, function, &image->work, &info->partial,
				       &info->own.copy, err))
		return -1;
	if (open_dwarf(image, file, &info->own, err))
		return -1;
	if (info->shared_file) {
		if (open_dwarf(image, info->shared_file, &info->shared, err))
			return -1;
		dwarf_setalt(info->own.handle, info->shared.handle);
	}
	info->mapping = pp_elf_file_mapping(info->own.copy ?: file);
	if (pp_dwarf_new(info->own.handle, info->mapping, &image->work, &info->dwarf, err))
		return -1;
	if (info->partial.units.pattern)
		pp_dwarf_set_partial(info->dwarf, &info->partial.units);
	return 0;
}

void pp_image_unmap_dwarf(struct pp_image *image)
{
	if (image->debug_info)
		pp_unmap_pages(image->debug_info->mapping);
}

int pp_image_dwarf(struct pp_image *image, struct pp_dwarf **out, struct pp_error *err)
{
	return pp_image_dwarf_for(image, NULL, out, err);
}

int pp_image_dwarf_for(struct pp_image *image, const char *function, struct pp_dwarf **out,
		       struct pp_error *err)
{
	struct pp_attempt *attempt = &image->dwarf_opening;

	if (!attempt->made && open_debug_info(image, function, &attempt->error) == 0)
		attempt->error.reason = PP_OK;
	attempt->made = attempt->error.reason != PP_CANCELLED;
	if (!attempt->made)
		pp_debug_info_free(PP_TAKE(image->debug_info));
	if (attempt->error.reason) {
		*err = attempt->error;
		return -1;
	}
	*out = image->debug_info->dwarf;
	return 0;
}
