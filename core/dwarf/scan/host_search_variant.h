/* The search for one size of vector. host_search.c defines VARIANT, VECTOR_SIZE and TARGET. */

typedef uint8_t VARIANT(octets) __attribute__((vector_size(VECTOR_SIZE)));
typedef uint16_t VARIANT(pairs) __attribute__((vector_size(VECTOR_SIZE)));

static inline TARGET VARIANT(octets) VARIANT(load)(const uint8_t *at)
{
	VARIANT(octets) vector;

	memcpy(&vector, at, sizeof(vector));
	return vector;
}

static inline TARGET bool VARIANT(any)(VARIANT(octets) mask)
{
	uint64_t words[VECTOR_SIZE / sizeof(uint64_t)], bits = 0;

	memcpy(words, &mask, sizeof(words));
#pragma GCC unroll 8
	for (size_t i = 0; i < PP_COUNT(words); i++)
		bits |= words[i];
	return bits;
}

/* Finds the first needle that starts in [from, to). It may also find one just after `to`. */
static TARGET size_t VARIANT(search_exactly)(const struct pp_needles *needles,
					     struct pp_bytes bytes, size_t from, size_t to)
{
	for (; from < to && bytes.size - from >= VECTOR_SIZE + PP_NEEDLE_SIZE;
	     from += VECTOR_SIZE) {
		const uint8_t *at = bytes.data + from;
		VARIANT(octets) starts = { 0 };

		for (size_t n = 0; n < needles->count; n++) {
			const uint8_t *wanted = needles->items[n].bytes;
			size_t last = needles->items[n].size - 1;

			starts |= (VARIANT(octets))((VARIANT(load)(at) == wanted[0]) &
						    (VARIANT(load)(at + 1) == wanted[1]) &
						    (VARIANT(load)(at + 2) == wanted[2]) &
						    (VARIANT(load)(at + last) == wanted[last]));
		}
		if (VARIANT(any)(starts))
			return search_bytewise(needles, bytes, from, from + VECTOR_SIZE);
	}
	return search_bytewise(needles, bytes, from, to);
}

/* A block that holds none of the needles' pairs takes two comparisons a needle to rule out. */
static TARGET size_t VARIANT(search)(const struct pp_needles *needles, struct pp_bytes bytes)
{
	const size_t block_size = (size_t)BLOCK_VECTORS * VECTOR_SIZE;
	VARIANT(pairs) pairs[2 * PP_MAX_NEEDLES];
	size_t block = PAIR_REACH + (-((uintptr_t)bytes.data + PAIR_REACH) % VECTOR_SIZE);
	size_t found = VARIANT(search_exactly)(needles, bytes, 0, MIN(block, bytes.size));

	for (size_t i = 0; i < 2 * needles->count; i++)
		pairs[i] = (VARIANT(pairs)){ 0 } + pair_of(&needles->items[i / 2], i % 2);
	for (; found == bytes.size && block + block_size <= bytes.size; block += block_size) {
		const uint8_t *at = bytes.data + block;
		VARIANT(octets) seen = { 0 };

#pragma GCC unroll 8
		for (size_t ahead = 0; ahead < block_size; ahead += CACHE_LINE)
			__builtin_prefetch(
				(const void *)((uintptr_t)at + PREFETCH_DISTANCE + ahead));
		for (size_t n = 0; n < needles->count; n++)
#pragma GCC unroll 8
			for (size_t i = 0; i < block_size; i += VECTOR_SIZE) {
				VARIANT(pairs) data = (VARIANT(pairs))VARIANT(load)(at + i);

				seen |= (VARIANT(octets))((data == pairs[2 * n]) |
							  (data == pairs[2 * n + 1]));
			}
		if (VARIANT(any)(seen))
			found = VARIANT(search_exactly)(needles, bytes, block - PAIR_REACH,
							block + block_size);
	}
	if (found < bytes.size || block > bytes.size)
		return found;
	return VARIANT(search_exactly)(needles, bytes, block - PAIR_REACH, bytes.size);
}

#undef VARIANT
#undef VECTOR_SIZE
#undef TARGET
