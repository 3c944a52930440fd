/* What an image remembers of its code: analysed functions, producers and frame information. */
#include <search.h>

#include "code/analysis.h"
#include "code/index.h"

enum {
	/* A pattern may match every function of a kernel, so idle analyses have a budget. */
	MAX_IDLE_BYTES = 2 << 20,
	/* Keep at least this many, or a huge function would be decoded again for each site. */
	MIN_IDLE_COUNT = 4,
};

struct unit {
	const struct Dwarf_CU *cu;
	struct pp_producer producer;
};

struct cache {
	void *analyses, *units;		/* trees, for tsearch */
	TAILQ_HEAD(, pp_analysis) idle; /* those with no user, the longest idle first */
	size_t idle_bytes, idle_count;
};

static void free_analysis(void *item)
{
	struct pp_analysis *analysis = item;

	pp_body_free_index(&analysis->body);
	pp_vec_fini(&analysis->body.copies);
	pp_vec_fini(&analysis->body.rows);
	pp_vec_fini(&analysis->body.graph);
	pp_blocks_free(analysis->blocks);
	pp_vec_fini(&analysis->outline.parts);
	pp_vec_fini(&analysis->outline.exits);
	for (size_t i = 0; i < PP_COUNT(analysis->locals); i++) {
		pp_vec_fini(&analysis->locals[i].blocks);
		pp_vec_fini(&analysis->locals[i].by_name);
	}
	pp_assignments_fini(&analysis->assignments);
	free(analysis);
}

static void free_cache(void *data)
{
	struct cache *cache = data;

	tdestroy(cache->analyses, free_analysis);
	tdestroy(cache->units, free);
	free(cache);
}

/* NULL if there is no memory for it. */
static struct cache *cache_of(struct pp_image *image)
{
	struct pp_image_cache *slot = pp_image_cache(image, PP_CACHED_FUNCTIONS);
	struct cache *cache = slot->data;

	if (!cache && (cache = calloc(1, sizeof(*cache)))) {
		TAILQ_INIT(&cache->idle);
		*slot = (struct pp_image_cache){ cache, free_cache };
	}
	return cache;
}

static int compare_analyses(const void *left, const void *right)
{
	const struct pp_analysis *a = left, *b = right;

	return PP_COMPARE((uintptr_t)a->function.die.addr, (uintptr_t)b->function.die.addr)	?:
	       PP_COMPARE(a->function.symbol.address, b->function.symbol.address) ?:
	       PP_COMPARE(a->function.symbol.size, b->function.symbol.size)	  ?:
	       PP_COMPARE(a->keeps_rows_as_written, b->keeps_rows_as_written);
}

static void end_idleness(struct cache *cache, struct pp_analysis *analysis)
{
	TAILQ_REMOVE(&cache->idle, analysis, idle);
	cache->idle_bytes -= analysis->bytes;
	cache->idle_count--;
}

int pp_cache_analysis(const struct pp_analysis *blank, struct pp_function **out, bool *is_new,
		      struct pp_error *err)
{
	struct cache *cache = cache_of(blank->function.image);
	struct pp_analysis **found =
		cache ? tsearch(blank, &cache->analyses, compare_analyses) : NULL;

	if (!found)
		return pp_fail_no_memory(err);
	*is_new = *found == blank;
	if (*is_new) {
		struct pp_analysis *copy = malloc(sizeof(*copy));

		if (!copy) {
			tdelete(blank, &cache->analyses, compare_analyses);
			return pp_fail_no_memory(err);
		}
		*copy = *blank;
		*found = copy;
	} else if (!(*found)->users) {
		end_idleness(cache, *found);
	}
	(*found)->users++;
	*out = &(*found)->function;
	return 0;
}

#define BYTES_OF(vec) ((vec).capacity * sizeof(*(vec).items))

void pp_function_release(struct pp_function *function)
{
	struct pp_analysis *analysis = pp_analysis_of(function);

	if (!function || --analysis->users)
		return;

	struct cache *cache = pp_image_cache(function->image, PP_CACHED_FUNCTIONS)->data;

	analysis->bytes = sizeof(*analysis) + pp_body_index_bytes(&analysis->body) +
			  BYTES_OF(analysis->body.copies) + BYTES_OF(analysis->body.rows) +
			  BYTES_OF(analysis->body.graph) + BYTES_OF(analysis->outline.parts) +
			  BYTES_OF(analysis->outline.exits);
	analysis->bytes += pp_blocks_bytes(analysis->blocks);
	analysis->bytes += BYTES_OF(analysis->assignments.by_name) +
			   BYTES_OF(analysis->assignments.blocks) +
			   pp_arena_bytes(&analysis->assignments.names);
	for (size_t i = 0; i < PP_COUNT(analysis->locals); i++)
		analysis->bytes += BYTES_OF(analysis->locals[i].blocks) +
				   BYTES_OF(analysis->locals[i].by_name);
	TAILQ_INSERT_TAIL(&cache->idle, analysis, idle);
	cache->idle_bytes += analysis->bytes;
	cache->idle_count++;
	for (struct pp_analysis *oldest = TAILQ_FIRST(&cache->idle), *next;
	     oldest && cache->idle_bytes > MAX_IDLE_BYTES && cache->idle_count > MIN_IDLE_COUNT;
	     oldest = next) {
		next = TAILQ_NEXT(oldest, idle);
		end_idleness(cache, oldest);
		tdelete(oldest, &cache->analyses, compare_analyses);
		free_analysis(oldest);
	}
}

static int compare_units(const void *left, const void *right)
{
	const struct unit *a = left, *b = right;

	return PP_COMPARE((uintptr_t)a->cu, (uintptr_t)b->cu);
}

/* If memory runs out, the result is still right, but is not cached. */
struct pp_producer pp_producer_of(struct pp_image *image, Dwarf_Die *die)
{
	struct cache *cache = cache_of(image);
	struct unit unit = { .cu = die->cu };
	struct unit **found = cache ? tfind(&unit, &cache->units, compare_units) : NULL;

	if (found)
		return (*found)->producer;
	unit.producer = pp_producer_read(die);

	struct unit *kept = cache ? malloc(sizeof(*kept)) : NULL;

	if (kept) {
		*kept = unit;
		if (!tsearch(kept, &cache->units, compare_units))
			free(kept);
	}
	return unit.producer;
}
