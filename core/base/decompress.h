/* The formats that modules, debug sections and MiniDebugInfo come in: gzip, xz and zstd. */
#ifndef PP_BASE_DECOMPRESS_H
#define PP_BASE_DECOMPRESS_H

#include "base/reader.h"
#include "base/work.h"

bool pp_is_compressed(struct pp_bytes start);
/* `*out` is to be freed. */
int pp_decompress(struct pp_bytes packed, const struct pp_work *work, void **out, size_t *out_size,
		  struct pp_error *err);

#endif
