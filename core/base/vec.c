#include "base/vec.h"

#include "base/pages.h"

static void *resize(void *items, size_t wanted, size_t *capacity, size_t item_size,
		    struct pp_error *err)
{
	void *grown = reallocarray(items, wanted, item_size);

	if (grown)
		*capacity = wanted;
	else
		(void)pp_fail_no_memory(err);
	return grown;
}

void *pp_vec_extend(void *items, size_t count, size_t *capacity, size_t item_size,
		    struct pp_error *err)
{
	if (count < *capacity)
		return items;
	items = resize(items, count + 1, capacity, item_size, err);
	if (items)
		pp_prefault_pages((struct pp_bytes){ items, count * item_size });
	return items;
}

void *pp_vec_double(void *items, size_t *capacity, size_t item_size, struct pp_error *err)
{
	return resize(items, *capacity ? *capacity * 2 : 8, capacity, item_size, err);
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
