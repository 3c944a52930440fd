#include "image/debug_compression.h"

#include <sys/param.h>
#include <zstd.h>

#include "image/decompress.h"
#include "image/elf_tables.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

enum {
	ALIGNMENT = 16,
	/* .zdebug sections start with "ZLIB" and a big-endian size. */
	GNU_MAGIC_SIZE = 4,
};

struct packed_section {
	enum {
		PLAIN,
		GNU_ZLIB,
		ZLIB, /* or a format that only a newer libelf knows */
		ZSTD,
	} format;
	uint64_t size; /* when inflated */
	struct pp_bytes data;
};

static struct packed_section describe(const struct pp_elf_file *file,
				      const struct pp_elf_section *section)
{
	struct pp_bytes bytes = pp_elf_bytes(file, section);
	size_t header_size = file->word_size == 8 ? sizeof(Elf64_Chdr) : sizeof(Elf32_Chdr);

	if (pp_starts_with(section->name, ".zdebug_") && bytes.size) {
		struct pp_reader reader = pp_reader_of(bytes, true);

		pp_read_bytes(&reader, GNU_MAGIC_SIZE);
		return (struct packed_section){ .format = GNU_ZLIB,
						.size = pp_read_uint(&reader, 8) };
	}
	if (!pp_starts_with(section->name, ".debug_") ||
	    !(section->header.sh_flags & SHF_COMPRESSED) || bytes.size < header_size)
		return (struct packed_section){ .format = PLAIN };
	return (struct packed_section){
		.format = PP_ELF_FIELD(file, bytes.data, Chdr, ch_type) == ELFCOMPRESS_ZSTD ? ZSTD
											    : ZLIB,
		.size = PP_ELF_FIELD(file, bytes.data, Chdr, ch_size),
		.data = { bytes.data + header_size, bytes.size - header_size },
	};
}

static int fail_inflating(const struct pp_elf_file *file, const struct pp_elf_section *section,
			  const char *why, struct pp_error *err)
{
	return pp_fail(err, PP_CORRUPT, "'%s' is damaged: cannot decompress %s: %s", file->path,
		       section->name, why);
}

/* Inflates a section to `offset` in the file's own buffer, and points its header there. */
static int inflate_zstd(struct pp_elf_file *file, struct pp_elf_section *section,
			const struct packed_section *packed, size_t offset, struct pp_error *err)
{
	size_t size = ZSTD_decompress((uint8_t *)file->buffer + offset, packed->size,
				      packed->data.data, packed->data.size);

	if (size != packed->size)
		return fail_inflating(
			file, section,
			ZSTD_isError(size) ? ZSTD_getErrorName(size) : "it ends early", err);
	section->header.sh_flags &= ~(uint64_t)SHF_COMPRESSED;
	section->header.sh_offset = offset;
	section->header.sh_size = size;
	if (!gelf_update_shdr(pp_elf_scn(file, section), &section->header))
		return fail_inflating(file, section, elf_errmsg(-1), err);
	return 0;
}

/* `spare` is where the room for zstd sections starts. */
static int inflate_all(struct pp_elf_file *file, size_t spare, struct pp_error *err)
{
	for (size_t i = 1; i < file->section_count; i++) {
		struct pp_elf_section *section = &file->sections[i];
		struct packed_section packed = describe(file, section);
		Elf_Scn *scn = pp_elf_scn(file, section);

		if ((packed.format == ZLIB && elf_compress(scn, 0, 0) < 0) ||
		    (packed.format == GNU_ZLIB && elf_compress_gnu(scn, 0, 0) < 0))
			return fail_inflating(file, section, elf_errmsg(-1), err);
		if (packed.format != ZSTD)
			continue;
		if (!file->buffer || spare > file->contents.size ||
		    packed.size > file->contents.size - spare)
			return fail_inflating(file, section, "it overlaps another", err);
		if (inflate_zstd(file, section, &packed, spare, err))
			return -1;
		spare += roundup(packed.size, ALIGNMENT);
	}
	return 0;
}

int pp_inflate_debug_sections(struct pp_elf_file *file, struct pp_elf_file **copy,
			      struct pp_error *err)
{
	PP_AUTO_ELF_FILE struct pp_elf_file *roomy = NULL;
	size_t spare = roundup(file->contents.size, ALIGNMENT), total = 0, room = 0;

	for (size_t i = 1; i < file->section_count; i++) {
		struct packed_section packed = describe(file, &file->sections[i]);

		if (packed.size > PP_MAX_DECOMPRESSED_SIZE - total)
			return pp_fail(err, PP_LIMIT,
				       "the debug sections of '%s' expand past the limit of %d MiB",
				       file->path, PP_MAX_DECOMPRESSED_SIZE >> 20);
		total += packed.size;
		room += packed.format == ZSTD ? packed.size + ALIGNMENT : 0;
	}
	/* libelf learns zstd in 0.189, and has no way to be given a section's bytes. */
	if (room) {
		void *buffer = calloc(1, spare + room);

		if (!buffer)
			return pp_fail_no_memory(err);
		memcpy(buffer, file->contents.data, file->contents.size);
		if (pp_elf_file_from_memory(file->path, buffer, spare + room, &roomy, err))
			return -1;
	}
	if (inflate_all(roomy ?: file, spare, err))
		return -1;
	*copy = PP_TAKE(roomy);
	return 0;
}
