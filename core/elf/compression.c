/* libelf supports zstd only from 0.189, and inflates slowly: with zlib, on one thread. */
#include "elf/compression.h"

#include <libdeflate.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <zstd.h>

#include "base/pages.h"
#include "base/text.h"
#include "base/threads.h"
#include "base/vec.h"
#include "elf/copy.h"
#include "elf/tables.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

enum {
	/* In place of an ELFCOMPRESS_* format. */
	NOT_COMPRESSED = -1,
	/* .zdebug sections start with "ZLIB" and a big-endian size. */
	GNU_MAGIC_SIZE = 4,
	/* From here on, inflating takes long enough to be worth a thread that watches it. */
	WATCHED_SIZE = 32 << 20,
	PREFAULT_STEP = 32 << 20,
};

struct packed_section {
	size_t index;
	int64_t format; /* ELFCOMPRESS_*, or 0 if the header is damaged */
	struct pp_bytes data;
	uint64_t size; /* when inflated */
	uint8_t *plain;
	bool is_inflated;
	const char *fault; /* or NULL */
};

PP_VEC(packed_sections, struct packed_section);

struct pp_inflater {
	struct pp_elf_copy copy;
	struct packed_sections sections; /* the largest first, since it takes longest */
	const struct pp_work *work;
};

/* Of some of them. */
struct inflation {
	const struct pp_elf_file *file;
	PP_VEC(chosen_sections, struct packed_section *) sections;
	size_t size, prefaulted;
	atomic_size_t done; /* the bytes of the sections that are whole */
};

bool pp_is_debug_section(const struct pp_elf_section *section)
{
	return section->header.sh_type != SHT_NOBITS && section->header.sh_size &&
	       (pp_starts_with(section->name, ".debug_") ||
		pp_starts_with(section->name, ".zdebug_"));
}

static bool has_gnu_format(const struct pp_elf_section *section)
{
	return pp_starts_with(section->name, ".z");
}

static bool is_compressed(const struct pp_elf_section *section)
{
	return has_gnu_format(section) || section->header.sh_flags & SHF_COMPRESSED;
}

bool pp_has_compressed_debug_sections(const struct pp_elf_file *file)
{
	for (size_t i = 1; i < file->section_count; i++)
		if (pp_is_debug_section(&file->sections[i]) && is_compressed(&file->sections[i]))
			return true;
	return false;
}

static struct packed_section describe(const struct pp_elf_file *file, size_t index)
{
	const struct pp_elf_section *section = &file->sections[index];
	struct pp_reader reader = pp_reader_of(pp_elf_bytes(file, section), true);
	struct packed_section packed = { .index = index };
	const uint8_t *header;

	if (!is_compressed(section)) {
		packed.format = NOT_COMPRESSED;
		packed.size = pp_reader_left(&reader);
	} else if (has_gnu_format(section)) {
		header = pp_read_bytes(&reader, GNU_MAGIC_SIZE);
		if (header && memcmp(header, "ZLIB", GNU_MAGIC_SIZE) == 0) {
			packed.format = ELFCOMPRESS_ZLIB;
			packed.size = pp_read_uint(&reader, 8);
		}
	} else {
		header = pp_read_bytes(&reader, gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT));
		if (header) {
			packed.format = (uint32_t)PP_ELF_FIELD(file, header, Chdr, ch_type);
			packed.size = PP_ELF_FIELD(file, header, Chdr, ch_size);
		}
	}
	packed.data = (struct pp_bytes){ reader.at, pp_reader_left(&reader) };
	return packed;
}

/* Each of these gives what is wrong, or NULL. */

static const char *inflate_zlib(const struct packed_section *packed)
{
	struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
	enum libdeflate_result result = LIBDEFLATE_SUCCESS;
	size_t read = 0, written = 0;

	if (!decompressor)
		return "out of memory";
	/* A linker may have joined the streams of several files. */
	while (result == LIBDEFLATE_SUCCESS && written < packed->size) {
		size_t in = 0, out = 0;

		result = libdeflate_zlib_decompress_ex(
			decompressor, packed->data.data + read, packed->data.size - read,
			packed->plain + written, packed->size - written, &in, &out);
		read += in;
		written += out;
	}
	libdeflate_free_decompressor(decompressor);
	return result == LIBDEFLATE_SUCCESS ? NULL : "it is not zlib data of the stated size";
}

static const char *inflate_zstd(const struct packed_section *packed)
{
	size_t size =
		ZSTD_decompress(packed->plain, packed->size, packed->data.data, packed->data.size);

	if (ZSTD_isError(size))
		return ZSTD_getErrorName(size);
	return size == packed->size ? NULL : "it ends early";
}

static bool inflate_section(void *context, unsigned worker, size_t index)
{
	struct inflation *inflation = context;
	struct packed_section *packed = inflation->sections.items[index];

	(void)worker;
	if (packed->format == NOT_COMPRESSED)
		memcpy(packed->plain, packed->data.data, packed->size);
	else if (packed->format == ELFCOMPRESS_ZLIB)
		packed->fault = inflate_zlib(packed);
	else if (packed->format == ELFCOMPRESS_ZSTD)
		packed->fault = inflate_zstd(packed);
	else
		packed->fault = "its format is unknown";
	packed->is_inflated = true;
	inflation->done += packed->size;
	/* All are tried, so that the fault reported does not depend on the threads. */
	return true;
}

static bool watch(void *context, struct pp_task *task)
{
	struct inflation *inflation = context;
	size_t before = 0;

	PP_EACH(packed, &inflation->sections) {
		size_t at = inflation->prefaulted - before, size = (*packed)->size;

		before += size;
		if (at >= size)
			continue;
		pp_prefault_pages(
			(struct pp_bytes){ (*packed)->plain + at, MIN(size - at, PREFAULT_STEP) });
		inflation->prefaulted += MIN(size - at, PREFAULT_STEP);
		break;
	}
	/* A section is inflated in one call, which would leave all of its input mapped. */
	pp_unmap_pages(pp_elf_file_mapping(inflation->file));
	return pp_task_report(task, inflation->done, inflation->size);
}

static int compare_sizes(const void *left, const void *right)
{
	const struct packed_section *a = left, *b = right;

	return PP_COMPARE(b->size, a->size) ?: PP_COMPARE(a->index, b->index);
}

/* Macros, and the indexes of names, which lack inlined instances. */
static bool is_never_read(const struct pp_elf_section *section)
{
	static const char *const suffixes[] = { "_macro",	"_macinfo",  "_names",
						"_pubnames",	"_pubtypes", "_gnu_pubnames",
						"_gnu_pubtypes" };

	for (size_t i = 0; i < PP_COUNT(suffixes); i++)
		if (!strcmp(strchr(section->name, '_'), suffixes[i]))
			return true;
	return false;
}

static bool is_wanted(const struct pp_elf_section *section,
		      const struct pp_debug_copy_options *options)
{
	return pp_is_debug_section(section) && !is_never_read(section) &&
	       (!options->only_split || !strcmp(strrchr(section->name, '.'), ".dwo"));
}

static int fail_too_large(const struct pp_elf_file *file, const struct pp_work *work,
			  struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text what = { 0 };

	pp_text_add(&what, "the debug information of '%s'", file->path);
	pp_work_set_inflated_error(work, pp_text_chars(&what), err);
	return -1;
}

static int choose_sections(struct pp_elf_copy *copy, const struct pp_debug_copy_options *options,
			   const struct pp_work *work, struct packed_sections *out,
			   struct pp_error *err)
{
	const struct pp_elf_file *file = copy->original;
	uint64_t room_to_inflate = pp_work_max_inflated_size(work);
	uint64_t room_to_copy = file->contents.size;

	for (size_t i = 1; i < file->section_count; i++) {
		const struct pp_elf_section *section = &file->sections[i];

		if (!is_wanted(section, options))
			continue;

		struct packed_section packed = describe(file, i);
		uint64_t *room = is_compressed(section) ? &room_to_inflate : &room_to_copy;
		bool has_strings = !strcmp(strchr(section->name, '_'), "_str");

		if (packed.size > *room)
			return is_compressed(section)
				       ? fail_too_large(file, work, err)
				       : pp_fail(err, PP_CORRUPT,
						 "'%s' is damaged: its debug sections overlap",
						 file->path);
		*room -= packed.size;
		copy->sections[i].kept = true;
		copy->sections[i].size =
			packed.size + (has_strings ? options->spare_string_bytes : 0);
		if (pp_vec_push(out, packed, err))
			return -1;
	}
	return 0;
}

uint64_t pp_inflated_size(const struct pp_elf_file *file, const struct pp_elf_section *section)
{
	return is_wanted(section, &(struct pp_debug_copy_options){ 0 })
		       ? describe(file, (size_t)(section - file->sections)).size
		       : 0;
}

void pp_inflater_free(struct pp_inflater *inflater)
{
	if (!inflater)
		return;
	pp_elf_copy_fini(&inflater->copy);
	pp_vec_fini(&inflater->sections);
	free(inflater);
}

static void free_inflater(struct pp_inflater **inflater)
{
	pp_inflater_free(*inflater);
}

int pp_inflater_new(const struct pp_elf_file *file, const struct pp_debug_copy_options *options,
		    const struct pp_work *work, struct pp_inflater **out, struct pp_error *err)
{
	PP_CLEANUP(free_inflater) struct pp_inflater *inflater = calloc(1, sizeof(*inflater));

	if (!inflater)
		return pp_fail_no_memory(err);
	inflater->work = work;
	if (pp_elf_copy_init(file, &inflater->copy, err) ||
	    choose_sections(&inflater->copy, options, work, &inflater->sections, err) ||
	    pp_elf_copy_lay_out(&inflater->copy, err))
		return -1;
	PP_EACH(packed, &inflater->sections)
		packed->plain = inflater->copy.sections[packed->index].bytes;
	pp_vec_sort(&inflater->sections, compare_sizes);
	*out = PP_TAKE(inflater);
	return 0;
}

static const char *name_of(const struct pp_inflater *inflater, const struct packed_section *packed)
{
	return inflater->copy.original->sections[packed->index].name;
}

static bool is_among(const char *name, const char *const *names)
{
	while (*names && strcmp(*names, name) != 0)
		names++;
	return *names;
}

static void inflation_fini(struct inflation *inflation)
{
	pp_vec_fini(&inflation->sections);
}

int pp_inflate_sections(struct pp_inflater *inflater, const char *const *names,
			struct pp_error *err)
{
	PP_CLEANUP(inflation_fini) struct inflation inflation = { .file = inflater->copy.original };

	PP_EACH(packed, &inflater->sections) {
		if (packed->is_inflated || (names && !is_among(name_of(inflater, packed), names)))
			continue;
		if (pp_vec_push(&inflation.sections, packed, err))
			return -1;
		inflation.size += packed->size;
	}

	struct pp_task task = pp_task_of(inflater->work, "inflating", inflation.size);

	task.watch = inflation.size < WATCHED_SIZE ? NULL : watch;
	pp_run_jobs(&task, inflation.sections.count, inflate_section, &inflation);
	if (pp_task_check(&task, err))
		return -1;
	PP_EACH(packed, &inflater->sections)
		if (packed->fault)
			return pp_fail(err, PP_CORRUPT, "'%s' is damaged: cannot decompress %s: %s",
				       inflation.file->path, name_of(inflater, packed),
				       packed->fault);
	return 0;
}

struct pp_bytes pp_inflater_bytes(const struct pp_inflater *inflater, const char *name)
{
	PP_EACH(packed, &inflater->sections)
		if (!strcmp(name_of(inflater, packed), name))
			return (struct pp_bytes){ packed->plain, packed->size };
	return (struct pp_bytes){ 0 };
}

void pp_inflater_forget(struct pp_inflater *inflater, const char *name)
{
	PP_EACH(packed, &inflater->sections)
		packed->is_inflated &= strcmp(name_of(inflater, packed), name) != 0;
}

int pp_inflater_open(struct pp_inflater *inflater, struct pp_elf_file **out, struct pp_error *err)
{
	return pp_elf_copy_open(&inflater->copy, out, err);
}

int pp_copy_debug_sections(const struct pp_elf_file *file,
			   const struct pp_debug_copy_options *options, const struct pp_work *work,
			   struct pp_elf_file **out, struct pp_error *err)
{
	PP_CLEANUP(free_inflater) struct pp_inflater *inflater = NULL;

	if (pp_inflater_new(file, options, work, &inflater, err) ||
	    pp_inflate_sections(inflater, NULL, err))
		return -1;
	return pp_inflater_open(inflater, out, err);
}
