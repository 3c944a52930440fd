/* The ELF notes of USDT probes, as SystemTap's sys/sdt.h writes them. */
#include <sys/param.h>

#include "image/image_private.h"

enum {
	NOTE_TYPE = 3,
	NOTE_ALIGNMENT = 4,
	SMALLEST_PAGE = 4 << 10,
	LARGEST_PAGE = 64 << 10,
};

static const char note_owner[] = "stapsdt";

static struct pp_bytes read_padded(struct pp_reader *reader, uint64_t size)
{
	struct pp_bytes bytes = { pp_read_bytes(reader, size), size };

	if (pp_reader_left(reader))
		pp_read_bytes(reader, -size % NOTE_ALIGNMENT);
	return bytes;
}

/* `base` is .stapsdt.base, which shows how far prelinking has moved the file; or NULL. */
static bool parse_marker(const struct pp_elf_file *file, const struct pp_elf_section *base,
			 struct pp_bytes payload, struct pp_usdt_note *out)
{
	struct pp_reader reader = pp_reader_of(payload, file->big_endian);
	uint64_t address = pp_read_uint(&reader, file->word_size);
	uint64_t recorded_base = pp_read_uint(&reader, file->word_size);
	uint64_t semaphore = pp_read_uint(&reader, file->word_size);
	/* A linker that discards the section records zero for it. */
	uint64_t shift = base && recorded_base ? base->header.sh_addr - recorded_base : 0;

	out->address = address ? address + shift : 0;
	out->semaphore = semaphore ? semaphore + shift : 0;
	out->provider = pp_read_string(&reader);
	out->name = pp_read_string(&reader);
	out->arguments = pp_reader_left(&reader) ? pp_read_string(&reader) : "";
	return !reader.overrun;
}

int pp_image_usdt_notes(struct pp_image *image, struct pp_usdt_notes *out, struct pp_error *err)
{
	const struct pp_elf_file *file = image->file;

	if (!file)
		return 0;

	const struct pp_elf_section *base = pp_elf_section_named(file, ".stapsdt.base");
	struct pp_reader reader = pp_elf_reader(file, pp_elf_section_named(file, ".note.stapsdt"));

	for (size_t number = 1; pp_reader_left(&reader); number++) {
		uint64_t owner_size = pp_read_uint(&reader, 4), size = pp_read_uint(&reader, 4);
		uint64_t type = pp_read_uint(&reader, 4);
		struct pp_bytes owner = read_padded(&reader, owner_size);
		struct pp_bytes payload = read_padded(&reader, size);
		struct pp_usdt_note marker;

		if (!reader.overrun && (type != NOTE_TYPE || owner.size != sizeof(note_owner) ||
					memcmp(owner.data, note_owner, owner.size) != 0))
			continue;
		if (reader.overrun || !parse_marker(file, base, payload, &marker))
			return pp_fail(err, PP_CORRUPT,
				       "'%s' is damaged: SDT note %zu is cut short", file->path,
				       number);

		/* A note may outlive code that the linker discarded. */
		const struct pp_elf_section *code = pp_image_loaded_section(image, marker.address);

		if (marker.address && code && code->header.sh_flags & SHF_EXECINSTR &&
		    pp_vec_push(out, marker, err))
			return -1;
	}
	return 0;
}

static bool maps_offset(const GElf_Phdr *segment, uint64_t offset, uint64_t page)
{
	return segment->p_filesz && segment->p_offset / page <= offset / page &&
	       offset / page <= (segment->p_offset + segment->p_filesz - 1) / page;
}

enum pp_semaphore_page pp_image_semaphore_page(struct pp_image *image, uint64_t semaphore)
{
	enum pp_semaphore_page page = PP_SEMAPHORE_MAPPED_ONCE;
	uint64_t offset;

	if (!pp_image_file_offset(image, semaphore, &offset))
		return page;
	PP_EACH(segment, &image->segments) {
		if (semaphore - segment->p_vaddr < segment->p_filesz)
			break;
		if (!(segment->p_flags & PF_W))
			continue;
		if (maps_offset(segment, offset, SMALLEST_PAGE))
			return PP_SEMAPHORE_MAPPED_TWICE;
		if (segment->p_align > SMALLEST_PAGE &&
		    maps_offset(segment, offset, MIN(segment->p_align, LARGEST_PAGE)))
			page = PP_SEMAPHORE_MAPPED_TWICE_IN_LARGE_PAGES;
	}
	return page;
}
