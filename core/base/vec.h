/* Growable arrays. A zeroed one is empty. */
#ifndef PP_VEC_H
#define PP_VEC_H

#include "base/base.h"

/* Declares `struct name`, a vector of `type`. */
#define PP_VEC(name, type)               \
	struct name {                    \
		__typeof__(type) *items; \
		size_t count, capacity;  \
	}

/* For a local vector: `PP_AUTO_VEC struct pp_strings names = { 0 };` */
#define PP_AUTO_VEC PP_CLEANUP(pp_free_pointee)

#define PP_EACH(item, vec)                                      \
	for (__typeof__((vec)->items + 0)(item) = (vec)->items; \
	     (item) && (item) < (vec)->items + (vec)->count; (item)++)

/* Appends a copy of `value`; gives 0 or -1. Earlier pointers into the vector become invalid. */
#define pp_vec_push(vec, value, err)                                                  \
	({                                                                            \
		__typeof__(vec) vec_ = (vec);                                         \
		__typeof__(vec_->items[0]) item_ = (value);                           \
		void *items_ = pp_vec_grow(vec_->items, vec_->count, &vec_->capacity, \
					   sizeof(__typeof__(item_)), err);           \
		if (items_) {                                                         \
			vec_->items = items_;                                         \
			vec_->items[vec_->count++] = item_;                           \
		}                                                                     \
		items_ ? 0 : -1;                                                      \
	})

/* Makes room for `more` items that are about to be pushed; gives 0 or -1. */
#define pp_vec_reserve(vec, more, err)                                                           \
	({                                                                                       \
		__typeof__(vec) vec_ = (vec);                                                    \
		void *items_ = pp_vec_extend(vec_->items, vec_->count + (more), &vec_->capacity, \
					     sizeof(__typeof__(vec_->items[0])), err);           \
		if (items_)                                                                      \
			vec_->items = items_;                                                    \
		items_ ? 0 : -1;                                                                 \
	})

#define pp_vec_sort(vec, compare)                                                              \
	do {                                                                                   \
		if ((vec)->count > 1)                                                          \
			qsort((vec)->items, (vec)->count, sizeof(__typeof__((vec)->items[0])), \
			      compare);                                                        \
	} while (0)

/* Bisects: how many indexes `i` below `count` meet `condition`, given that those come first. */
#define PP_COUNT_LEADING(i, count, condition)                 \
	({                                                    \
		size_t low_ = 0, high_ = (count);             \
		while (low_ < high_) {                        \
			size_t i = low_ + (high_ - low_) / 2; \
			if (condition)                        \
				low_ = (i) + 1;               \
			else                                  \
				high_ = (i);                  \
		}                                             \
		low_;                                         \
	})

#define pp_vec_fini(vec) (free((vec)->items), (void)memset(vec, 0, sizeof(*(vec))))

/* For comparison callbacks: -1, 0 or 1 without overflow. */
#define PP_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

void *pp_vec_extend(void *items, size_t count, size_t *capacity, size_t item_size,
		    struct pp_error *err);
void *pp_vec_double(void *items, size_t *capacity, size_t item_size, struct pp_error *err);

/* Returns the array with room for one more item, or NULL. */
static inline void *pp_vec_grow(void *items, size_t count, size_t *capacity, size_t item_size,
				struct pp_error *err)
{
	return count < *capacity ? items : pp_vec_double(items, capacity, item_size, err);
}

PP_VEC(pp_strings, const char *);
PP_VEC(pp_addresses, uint64_t);
PP_VEC(pp_indexes, uint32_t);

bool pp_strings_contain(const struct pp_strings *strings, const char *text);
/* Sorts and drops repeats. */
void pp_addresses_normalize(struct pp_addresses *addresses);
/* For a normalized vector. */
bool pp_addresses_contain(const struct pp_addresses *addresses, uint64_t address);

#endif
