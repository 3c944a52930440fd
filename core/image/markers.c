/* SDT notes, as SystemTap's sys/sdt.h writes them. */
#include "image/image_private.h"

enum {
	NOTE_TYPE = 3,
	NOTE_ALIGNMENT = 4,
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
			 struct pp_bytes payload, struct pp_marker *out)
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

int pp_image_markers(struct pp_image *image, struct pp_markers *out, struct pp_error *err)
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
		struct pp_marker marker;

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
