/* libelf learns zstd only in 0.189, and inflates with zlib, which is slow, on one thread. */
#include "elf/compression.h"

#include <libdeflate.h>
#include <sys/param.h>
#include <zstd.h>

#include "base/decompress.h"
#include "base/threads.h"
#include "base/vec.h"
#include "elf/tables.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

enum {
	ALIGNMENT = 16,
	/* .zdebug sections start with "ZLIB" and a big-endian size. */
	GNU_MAGIC_SIZE = 4,
};

struct packed_section {
	struct pp_elf_section *section;
	uint32_t format; /* ELFCOMPRESS_*, or 0 if the header is damaged */
	struct pp_bytes data;
	uint64_t size; /* when inflated */
	uint8_t *plain;
	const char *fault; /* or NULL */
};

PP_VEC(packed_sections, struct packed_section);

/* False if it is not a compressed debug section. */
static bool describe(const struct pp_elf_file *file, struct pp_elf_section *section,
		     struct packed_section *out)
{
	struct pp_reader reader = pp_reader_of(pp_elf_bytes(file, section), true);
	const uint8_t *header;

	*out = (struct packed_section){ .section = section };
	if (!pp_reader_left(&reader))
		return false;
	if (pp_starts_with(section->name, ".zdebug_")) {
		header = pp_read_bytes(&reader, GNU_MAGIC_SIZE);
		if (header && memcmp(header, "ZLIB", GNU_MAGIC_SIZE) == 0) {
			out->format = ELFCOMPRESS_ZLIB;
			out->size = pp_read_uint(&reader, 8);
		}
	} else if (pp_starts_with(section->name, ".debug_") &&
		   section->header.sh_flags & SHF_COMPRESSED) {
		header = pp_read_bytes(&reader, gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT));
		if (header) {
			out->format = PP_ELF_FIELD(file, header, Chdr, ch_type);
			out->size = PP_ELF_FIELD(file, header, Chdr, ch_size);
		}
	} else {
		return false;
	}
	out->data = (struct pp_bytes){ reader.at, pp_reader_left(&reader) };
	return true;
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

static bool inflate_section(void *sections, unsigned worker, size_t index)
{
	struct packed_section *packed = (struct packed_section *)sections + index;

	(void)worker;
	if (packed->format == ELFCOMPRESS_ZLIB)
		packed->fault = inflate_zlib(packed);
	else if (packed->format == ELFCOMPRESS_ZSTD)
		packed->fault = inflate_zstd(packed);
	else
		packed->fault = "its format is unknown";
	/* All are tried, so that the fault reported does not depend on the threads. */
	return true;
}

/* libdw takes a section's bytes from one or the other of these descriptors, by its version. */
static bool give_to_libelf(const struct pp_elf_file *file, const struct packed_section *packed)
{
	Elf_Scn *scn = pp_elf_scn(file, packed->section);
	Elf_Data *descriptors[] = { elf_rawdata(scn, NULL), elf_getdata(scn, NULL) };
	GElf_Shdr header = packed->section->header;

	for (size_t i = 0; i < PP_COUNT(descriptors); i++) {
		if (!descriptors[i])
			return false;
		descriptors[i]->d_buf = packed->plain;
		descriptors[i]->d_size = packed->size;
		descriptors[i]->d_type = ELF_T_BYTE;
	}
	header.sh_flags &= ~(uint64_t)SHF_COMPRESSED;
	header.sh_size = packed->size;
	return gelf_update_shdr(scn, &header);
}

int pp_inflate_debug_sections(struct pp_elf_file *file, struct pp_error *err)
{
	PP_AUTO_VEC struct packed_sections sections = { 0 };
	size_t total = 0;

	for (size_t i = 1; i < file->section_count; i++) {
		struct packed_section packed;

		if (!describe(file, &file->sections[i], &packed))
			continue;
		if (packed.size > PP_MAX_DECOMPRESSED_SIZE - total)
			return pp_fail(err, PP_LIMIT,
				       "the debug sections of '%s' expand past the limit of %d MiB",
				       file->path, PP_MAX_DECOMPRESSED_SIZE >> 20);
		total += roundup(packed.size, ALIGNMENT);
		if (pp_vec_push(&sections, packed, err))
			return -1;
	}
	if (!sections.count)
		return 0;

	uint8_t *room = file->inflated = malloc(total + 1);

	if (!room)
		return pp_fail_no_memory(err);
	PP_EACH(packed, &sections) {
		packed->plain = room;
		room += roundup(packed->size, ALIGNMENT);
	}
	pp_run_jobs(sections.count, pp_threads_for(total), inflate_section, sections.items);
	PP_EACH(packed, &sections)
		if (packed->fault || !give_to_libelf(file, packed))
			return pp_fail(err, PP_CORRUPT, "'%s' is damaged: cannot decompress %s: %s",
				       file->path, packed->section->name,
				       packed->fault ?: elf_errmsg(-1));
	return 0;
}
