#include "base/sort.h"

#include "base/pages.h"

enum {
	RADIX_BITS = 11,
	RADIX = 1 << RADIX_BITS,
};

static bool is_sorted(const struct pp_keyed *items, size_t count)
{
	for (size_t i = 1; i < count; i++)
		if (items[i - 1].key > items[i].key)
			return false;
	return true;
}

static void sort_by_digit(const struct pp_keyed *from, size_t count, unsigned shift,
			  struct pp_keyed *to)
{
	size_t starts[RADIX + 1] = { 0 };

	for (size_t i = 0; i < count; i++)
		starts[(from[i].key >> shift) % RADIX + 1]++;
	for (size_t digit = 1; digit < RADIX; digit++)
		starts[digit] += starts[digit - 1];
	for (size_t i = 0; i < count; i++)
		to[starts[(from[i].key >> shift) % RADIX]++] = from[i];
}

int pp_sort_keyed(struct pp_keyed *items, size_t count, struct pp_error *err)
{
	if (is_sorted(items, count))
		return 0;

	PP_AUTO_FREE struct pp_keyed *spare = pp_calloc_prefaulted(count, sizeof(*spare));
	struct pp_keyed *from = items, *to = spare;

	if (!spare)
		return pp_fail_no_memory(err);
	/* Addresses share their high digits, so the last passes can usually be skipped. */
	for (unsigned shift = 0; shift < 64 && !is_sorted(from, count); shift += RADIX_BITS) {
		sort_by_digit(from, count, shift, to);
		from = to;
		to = from == items ? spare : items;
	}
	if (from != items)
		memcpy(items, from, count * sizeof(*items));
	return 0;
}
