#include "elf/notes.h"

#include <elf.h>

struct pp_bytes pp_build_id_note(struct pp_bytes notes, bool big_endian)
{
	for (struct pp_reader reader = pp_reader_of(notes, big_endian); !reader.overrun;) {
		uint64_t name_size = pp_read_uint(&reader, 4), size = pp_read_uint(&reader, 4);
		uint64_t type = pp_read_uint(&reader, 4);
		const uint8_t *name = pp_read_bytes(&reader, (name_size + 3) / 4 * 4);
		const uint8_t *id = pp_read_bytes(&reader, size);

		if (name && id && type == NT_GNU_BUILD_ID && name_size == sizeof(ELF_NOTE_GNU) &&
		    !memcmp(name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)))
			return (struct pp_bytes){ id, size };
		pp_read_bytes(&reader, -size % 4);
	}
	return (struct pp_bytes){ 0 };
}
