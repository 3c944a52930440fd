#include "base/decompress.h"

#include <libdeflate.h>
#include <lzma.h>
#include <sys/param.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/text.h"

enum {
	/* Far more than the 65 MiB of xz -9. */
	MAX_XZ_DECODER_SIZE = 1 << 30
};

enum outcome {
	DONE,
	NEEDS_ROOM,
	DAMAGED,
	NO_MEMORY,
};

/* `*size` is the capacity of `out` on entry, and the decompressed size on return. */
typedef enum outcome unpack_fn(struct pp_bytes packed, uint8_t *out, size_t *size);

static enum outcome unpack_gzip(struct pp_bytes packed, uint8_t *out, size_t *size)
{
	struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();

	if (!decompressor)
		return NO_MEMORY;

	enum libdeflate_result result = libdeflate_gzip_decompress(decompressor, packed.data,
								   packed.size, out, *size, size);

	libdeflate_free_decompressor(decompressor);
	if (result == LIBDEFLATE_SUCCESS)
		return DONE;
	return result == LIBDEFLATE_INSUFFICIENT_SPACE ? NEEDS_ROOM : DAMAGED;
}

static enum outcome unpack_xz(struct pp_bytes packed, uint8_t *out, size_t *size)
{
	lzma_stream stream = {
		.next_in = packed.data, .avail_in = packed.size, .next_out = out, .avail_out = *size
	};

	if (lzma_stream_decoder(&stream, MAX_XZ_DECODER_SIZE, 0) != LZMA_OK)
		return NO_MEMORY;

	lzma_ret status = lzma_code(&stream, LZMA_FINISH);

	*size = stream.total_out;
	lzma_end(&stream);
	return status == LZMA_STREAM_END ? DONE : stream.avail_out ? DAMAGED : NEEDS_ROOM;
}

static enum outcome unpack_zstd(struct pp_bytes packed, uint8_t *out, size_t *size)
{
	*size = ZSTD_decompress(out, *size, packed.data, packed.size);
	if (!ZSTD_isError(*size))
		return DONE;
	return ZSTD_getErrorCode(*size) == ZSTD_error_dstSize_tooSmall ? NEEDS_ROOM : DAMAGED;
}

static const struct format {
	const char *name, *magic;
	unpack_fn *unpack;
} formats[] = {
	{ "gzip", "\x1f\x8b", unpack_gzip },
	{ "xz", "\3757zXZ", unpack_xz },
	{ "zstd", "\x28\xb5\x2f\xfd", unpack_zstd },
};

static const struct format *format_of(struct pp_bytes start)
{
	for (size_t i = 0; i < PP_COUNT(formats); i++) {
		size_t length = strlen(formats[i].magic);

		if (start.size >= length && memcmp(start.data, formats[i].magic, length) == 0)
			return &formats[i];
	}
	return NULL;
}

bool pp_is_compressed(struct pp_bytes start)
{
	return format_of(start);
}

int pp_decompress(struct pp_bytes packed, const struct pp_work *work, void **out, size_t *out_size,
		  struct pp_error *err)
{
	/* Pages that are never written cost nothing, so the first guess is generous. */
	enum {
		GROWTH = 16
	};
	const struct format *format = format_of(packed);
	size_t most = pp_work_max_inflated_size(work);
	PP_AUTO_TEXT struct pp_text what = { 0 };

	if (!format)
		return pp_fail(err, PP_CORRUPT, "the data is not in gzip, xz or zstd format");
	for (size_t room = 0; room < most;) {
		if (pp_work_report(work, "inflating", 0, 0, err))
			return -1;

		size_t size = room = MIN(MAX(room, (uint64_t)packed.size) * GROWTH, most);
		PP_AUTO_FREE uint8_t *buffer = malloc(size);
		enum outcome outcome = buffer ? format->unpack(packed, buffer, &size) : NO_MEMORY;

		if (outcome == NO_MEMORY)
			return pp_fail_no_memory(err);
		if (outcome == DAMAGED)
			return pp_fail(err, PP_CORRUPT, "the %s data is truncated or damaged",
				       format->name);
		if (outcome == DONE) {
			*out = PP_TAKE(buffer);
			*out_size = size;
			return 0;
		}
	}
	pp_text_add(&what, "the %s data", format->name);
	pp_work_set_inflated_error(work, pp_text_chars(&what), err);
	return -1;
}
