#include "image/scan_filter.h"

#include <sys/param.h>

#include "image/dwarf_query.h"

/* The compiler maps these to the host's vector instructions, or else to plain ones. */
typedef uint16_t lanes __attribute__((vector_size(16)));
/* Only static functions pass these, so it does not matter how a machine without vectors does. */
#pragma GCC diagnostic ignored "-Wpsabi"

enum {
	BLOCK_VECTORS = 8,
	BLOCK_SIZE = BLOCK_VECTORS * sizeof(lanes),
	PREFETCH_DISTANCE = 2048,
};

static bool add_needle(struct pp_filter *filter, const void *bytes, size_t size)
{
	if (filter->count == PP_MAX_NEEDLES)
		return false;

	struct pp_needle *needle = &filter->needles[filter->count++];

	needle->size = MIN(size, sizeof(needle->bytes));
	memcpy(needle->bytes, bytes, needle->size);
	return true;
}

/* The low half also finds a 64-bit offset. */
static bool add_offset(struct pp_filter *filter, size_t offset, bool big_endian)
{
	uint8_t bytes[4];

	for (unsigned i = 0; i < 4; i++)
		bytes[big_endian ? 3 - i : i] = offset >> 8 * i;
	return add_needle(filter, bytes, sizeof(bytes));
}

/* A match in the middle of a string counts too, since linkers merge the tails of strings. */
static bool add_offsets(struct pp_filter *filter, struct pp_bytes section, bool big_endian,
			const char *word, size_t length)
{
	const char *strings = (const char *)section.data, *found;

	for (size_t from = 0;
	     from < section.size &&
	     (found = memmem(strings + from, section.size - from, word, length));) {
		size_t offset = (size_t)(found - strings);

		from = offset + 1;
		if (pp_is_word_char(found[length]))
			continue;
		do {
			if (!add_offset(filter, offset, big_endian))
				return false;
		} while (offset-- && strings[offset] && !pp_is_word_char(strings[offset]));
	}
	return true;
}

bool pp_filter_add_word(struct pp_filter *filter, const struct pp_scan_file *file, const char *word,
			size_t length)
{
	return length >= 3 && add_needle(filter, word, length) &&
	       add_offsets(filter, file->str, file->big_endian, word, length) &&
	       add_offsets(filter, file->line_str, file->big_endian, word, length) &&
	       (!file->alt || add_offsets(filter, file->alt->str, file->big_endian, word, length));
}

static bool starts_at(const struct pp_needle *needle, struct pp_bytes bytes, size_t at)
{
	return at < bytes.size && bytes.size - at >= needle->size &&
	       memcmp(bytes.data + at, needle->bytes, 3) == 0 &&
	       bytes.data[at + needle->size - 1] == needle->bytes[needle->size - 1];
}

static bool any(lanes mask)
{
	uint64_t halves[2];

	memcpy(halves, &mask, sizeof(halves));
	return halves[0] | halves[1];
}

/* Two neighbouring bytes of a needle in every lane, for where it starts at even and odd places. */
struct probe {
	lanes even, odd;
	size_t skipped; /* the needle's bytes before those of `even` */
};

static lanes repeat(const uint8_t *pair)
{
	uint16_t value;

	memcpy(&value, pair, sizeof(value));
	return (lanes){ 0 } + value;
}

static struct probe probe_for(const struct pp_needle *needle)
{
	/* Zeros are everywhere, and a big-endian offset starts with one. */
	size_t skipped = needle->size == 4 && !needle->bytes[0];

	return (struct probe){ repeat(needle->bytes + skipped), repeat(needle->bytes + skipped + 1),
			       skipped };
}

static inline lanes compare(const uint8_t *at, const struct probe *probe)
{
	lanes data;

	memcpy(&data, at, sizeof(data));
	return (lanes)((data == probe->even) | (data == probe->odd));
}

static bool confirm(const struct pp_needle *needle, const struct probe *probe,
		    struct pp_bytes bytes, size_t block)
{
	for (size_t at = block; at < block + BLOCK_SIZE; at += sizeof(lanes)) {
		if (!any(compare(bytes.data + at, probe)))
			continue;
		/* A place before the first byte wraps around, and is out of range. */
		for (size_t i = 0; i < sizeof(lanes); i++)
			if (starts_at(needle, bytes, at + i - 1 - probe->skipped))
				return true;
	}
	return false;
}

bool pp_filter_finds(const struct pp_filter *filter, struct pp_bytes bytes)
{
	struct probe probes[PP_MAX_NEEDLES];
	size_t block = 0;

	for (size_t n = 0; n < filter->count; n++)
		probes[n] = probe_for(&filter->needles[n]);
	for (; bytes.size - block >= BLOCK_SIZE; block += BLOCK_SIZE) {
		const uint8_t *at = bytes.data + block;

		__builtin_prefetch((const void *)((uintptr_t)at + PREFETCH_DISTANCE));
		__builtin_prefetch((const void *)((uintptr_t)at + PREFETCH_DISTANCE + 64));
		for (size_t n = 0; n < filter->count; n++) {
			lanes seen = { 0 };

#pragma GCC unroll 8
			for (size_t i = 0; i < BLOCK_VECTORS; i++)
				seen |= compare(at + i * sizeof(lanes), &probes[n]);
			if (any(seen) && confirm(&filter->needles[n], &probes[n], bytes, block))
				return true;
		}
	}
	for (size_t at = block < 2 ? 0 : block - 2; at < bytes.size; at++)
		for (size_t n = 0; n < filter->count; n++)
			if (starts_at(&filter->needles[n], bytes, at))
				return true;
	return false;
}
