#include "dwarf/scan/host_search.h"

#include <sys/param.h>

/* Only static functions pass vectors, so the warning about their ABI does not apply. */
#pragma GCC diagnostic ignored "-Wpsabi"

enum {
	BLOCK_VECTORS = 8,
	CACHE_LINE = 64,
	PREFETCH_DISTANCE = 2048,
	/* How far before a pair of its bytes (pair_of) a needle may start. */
	PAIR_REACH = 2,
};

static size_t search_bytewise(const struct pp_needles *needles, struct pp_bytes bytes, size_t from,
			      size_t to)
{
	for (size_t at = from; at < to; at++)
		for (size_t n = 0; n < needles->count; n++) {
			const struct pp_needle *needle = &needles->items[n];

			if (bytes.data[at] == needle->bytes[0] && bytes.size - at >= needle->size &&
			    memcmp(bytes.data + at, needle->bytes, needle->size) == 0)
				return at;
		}
	return bytes.size;
}

/* Bytes 0-1 or 1-2 of a needle. At any alignment, one of the two pairs fills a 16-bit lane. */
static uint16_t pair_of(const struct pp_needle *needle, unsigned which)
{
	/* Skip the leading zero of a big-endian offset, which would match too often. */
	size_t skipped = needle->size == PP_NEEDLE_SIZE && !needle->bytes[0];
	uint16_t pair;

	memcpy(&pair, needle->bytes + skipped + which, sizeof(pair));
	return pair;
}

/* The compiler maps these vectors to the host's basic ones, or else to plain instructions. */
#define VARIANT(name) name##_portable
#define VECTOR_SIZE 16
#define TARGET
#include "dwarf/scan/host_search_variant.h"

#if defined(__x86_64__) || defined(__i386__)
#define VARIANT(name) name##_avx2
#define VECTOR_SIZE 32
#define TARGET __attribute__((target("avx2")))
#include "dwarf/scan/host_search_variant.h"
#endif

pp_search_fn *pp_host_search(unsigned rank)
{
#if defined(__x86_64__) || defined(__i386__)
	if (__builtin_cpu_supports("avx2") && !rank--)
		return search_avx2;
#endif
	return rank ? NULL : search_portable;
}

/* Where the text has the bytes that are likely to be the rarest. */
static size_t choose_needle(const char *text, size_t length, size_t size)
{
	static const char by_frequency[] = "_etsrniaocld pm";
	size_t best = 0, least = SIZE_MAX;

	for (size_t at = 0; at + size <= length; at++) {
		size_t weight = 0;

		/* These make the pairs that the search looks for first. */
		for (size_t i = at; i <= at + PAIR_REACH; i++)
			weight += strlen(strchrnul(by_frequency, text[i]));
		if (weight <= least) {
			least = weight;
			best = at;
		}
	}
	return best;
}

size_t pp_find_text(struct pp_bytes bytes, size_t from, const char *text, size_t length)
{
	if (from >= bytes.size || length > bytes.size - from)
		return bytes.size;
	if (length <= PAIR_REACH) {
		const uint8_t *found = memmem(bytes.data + from, bytes.size - from, text, length);

		return found ? (size_t)(found - bytes.data) : bytes.size;
	}

	struct pp_needles needles = { .count = 1, .items[0].size = MIN(length, PP_NEEDLE_SIZE) };
	size_t lead = choose_needle(text, length, needles.items->size);

	memcpy(needles.items->bytes, text + lead, needles.items->size);
	for (; from + length <= bytes.size; from++) {
		from += pp_find_needle(&needles, (struct pp_bytes){ bytes.data + from + lead,
								    bytes.size - from - lead });
		if (from + length <= bytes.size && !memcmp(bytes.data + from, text, length))
			return from;
	}
	return bytes.size;
}
