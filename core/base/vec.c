#include "base/vec.h"

void *pp_vec_double(void *items, size_t *capacity, size_t item_size, struct pp_error *err)
{
	size_t wanted = *capacity ? *capacity * 2 : 8;
	void *grown = reallocarray(items, wanted, item_size);

	if (grown)
		*capacity = wanted;
	else
		(void)pp_fail_no_memory(err);
	return grown;
}

bool pp_strings_contain(const struct pp_strings *strings, const char *text)
{
	PP_EACH(string, strings)
		if (strcmp(*string, text) == 0)
			return true;
	return false;
}

static int compare_addresses(const void *a, const void *b)
{
	return PP_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

void pp_addresses_normalize(struct pp_addresses *addresses)
{
	size_t kept = 0;

	pp_vec_sort(addresses, compare_addresses);
	PP_EACH(address, addresses)
		if (!kept || *address != addresses->items[kept - 1])
			addresses->items[kept++] = *address;
	addresses->count = kept;
}

bool pp_addresses_contain(const struct pp_addresses *addresses, uint64_t address)
{
	return addresses->count && bsearch(&address, addresses->items, addresses->count,
					   sizeof(address), compare_addresses);
}
