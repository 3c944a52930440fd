/* ELF notes, of a file or as /sys shows them. */
#ifndef PP_ELF_NOTES_H
#define PP_ELF_NOTES_H

#include "base/reader.h"

/* The build ID among them; empty if there is none. */
struct pp_bytes pp_build_id_note(struct pp_bytes notes, bool big_endian);

#endif
