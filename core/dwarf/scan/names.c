#include <stdalign.h>
#include <sys/param.h>

#include "base/threads.h"
#include "dwarf/language.h"
#include "dwarf/scan/bearers.h"
#include "dwarf/scan/filter.h"
#include "dwarf/scan/scan.h"
#include "dwarf/scan/sweep.h"

enum {
	SHORT_NAME_LENGTH = 4,
	MISSES_KEPT = 4096,
	CACHE_LINE = 64,
	PREFETCH_STEP = 1024,
	PREFETCH_DISTANCE = 2048,
};

/* Per-thread state, aligned to avoid false sharing. */
struct worker {
	alignas(128) struct pp_abbrevs scratch;
	struct pp_scan_hits hits;
	struct pp_indexes matched;
	struct pp_bearers bearers;
	struct pp_die_names *misses; /* a cache of names that matched no query; or NULL */
};

struct scan {
	const struct pp_scan_file *file;
	enum pp_query_kind kind;
	struct pp_matcher matcher;
	bool filtered;
	struct pp_needles filter;
	bool *marks; /* where the sweep found the filter's needles; or NULL */
	struct worker workers[PP_MAX_THREADS];
};

/* Abbreviation flags by kind of query, in step with pp_query_picks and pp_walk_enters. */
static const struct {
	unsigned wanted, entered;
} kinds[] = {
	[PP_QUERY_FUNCTION] = { PP_IS_CODE, PP_OPENS_NAMESPACE | PP_OPENS_TYPE | PP_OPENS_CODE },
	[PP_QUERY_GLOBAL] = { PP_IS_GLOBAL, PP_OPENS_NAMESPACE | PP_OPENS_TYPE },
	[PP_QUERY_TYPE] = { PP_IS_TYPE, PP_OPENS_NAMESPACE | PP_OPENS_TYPE },
	[PP_QUERY_EXTERN] = { PP_IS_EXTERN, 0 },
};

/* The scan of one unit. */
struct pass {
	const struct scan *scan;
	struct worker *worker;
	struct pp_open_unit open;
	unsigned wanted, entered; /* abbreviation flags */
};

static bool read_shape(const struct pp_open_unit *open, const uint8_t *die, uint64_t *out)
{
	static const unsigned names[] = { DW_AT_decl_line, DW_AT_byte_size, DW_AT_specification };
	struct pp_form_value values[PP_COUNT(names)];

	if (!pp_read_attributes(open, die, PP_COUNT(names), names, values))
		return false;
	*out = values[2].form ? 0 : pp_type_shape(values[0].number, values[1].number);
	return true;
}

static bool examine(const struct pass *pass, const uint8_t *die, unsigned flags,
		    const uint8_t *outer_function, unsigned depth)
{
	bool inlined = flags & PP_IS_CODE && !(flags & PP_IS_SUBPROGRAM);

	if (inlined && !outer_function)
		return true;

	const uint8_t *info = pass->scan->file->info.data;
	struct worker *worker = pass->worker;
	struct pp_scan_hit hit = { .die = die - info,
				   .function = (inlined ? outer_function : die) - info };
	struct pp_die_names names;
	struct pp_error ignored;

	if (!pp_read_names(&pass->open, die, &names))
		return false;

	struct pp_die_names none = { 0 };
	size_t slot = ((uintptr_t)names.name + (uintptr_t)names.linkage_name) % MISSES_KEPT;
	struct pp_die_names *miss = worker->misses ? &worker->misses[slot] : &none;

	if (miss->name == names.name && miss->linkage_name == names.linkage_name)
		return true;
	worker->matched.count = 0;
	if (!pp_matcher_match(&pass->scan->matcher, &names, &worker->matched))
		return false;
	if (!worker->matched.count)
		*miss = names;
	else if (pass->wanted == PP_IS_TYPE && depth == 1 &&
		 !read_shape(&pass->open, die, &hit.shape))
		return false;
	PP_EACH(query, &worker->matched) {
		hit.query = *query;
		if (pp_vec_push(&worker->hits, hit, &ignored))
			return false;
	}
	return true;
}

/* Many lines at a time, since a loop of varying length would be mispredicted. Gives their end. */
static inline uintptr_t prefetch_step(uintptr_t start)
{
#pragma GCC unroll 16
	for (size_t at = 0; at < PREFETCH_STEP; at += CACHE_LINE)
		__builtin_prefetch((const void *)(start + at));
	return start + PREFETCH_STEP;
}

static bool scan_dies(const struct pass *pass)
{
	const struct pp_abbrev_list abbrevs = pass->open.abbrevs->by_code;
	struct pp_reader reader = pp_unit_reader(pass->open.unit, pass->open.unit->root);
	/* By depth: the nearest subprogram around the DIEs there. */
	const uint8_t *functions[PP_MAX_DIE_DEPTH];
	/* DIEs deeper than `searched` are only parsed to skip them: there was no DW_AT_sibling. */
	unsigned depth = 0, searched = 0;
	uintptr_t fetched = (uintptr_t)reader.at;

	functions[0] = NULL;
	do {
		const uint8_t *die = reader.at;
		uint64_t code = pp_read_short_uleb(&reader);

		/* Jumps to siblings defeat the hardware prefetcher. */
		if (fetched < (uintptr_t)die + PREFETCH_DISTANCE)
			fetched = prefetch_step(MAX(fetched, (uintptr_t)die));

		if (!code) {
			if (!depth--)
				return false;
			searched = searched < depth ? searched : depth;
			continue;
		}
		if (code > abbrevs.count)
			return false;

		const struct pp_abbrev *abbrev = &abbrevs.items[code - 1];
		unsigned flags = depth == searched ? abbrev->flags : 0;
		bool enter = flags & pass->entered || !depth;

		if (flags & pass->wanted && !examine(pass, die, flags, functions[depth], depth))
			return false;
		if (!pp_cross_die(&pass->open, abbrev, !enter, &reader))
			continue;
		if (++depth == PP_MAX_DIE_DEPTH)
			return false;
		if (enter) {
			functions[depth] = flags & PP_IS_SUBPROGRAM ? die : functions[depth - 1];
			searched = depth;
		}
	} while (depth && pp_reader_left(&reader));
	return !reader.overrun;
}

static bool examine_bearers(const struct pass *pass)
{
	PP_EACH(bearer, &pass->worker->bearers.found)
		if (bearer->is_searched && bearer->flags & pass->wanted &&
		    !examine(pass, bearer->die, bearer->flags, bearer->outer_function,
			     bearer->depth))
			return false;
	return true;
}

/* With these sections, the root DIE may say that the unit's names are stored elsewhere. */
static bool needs_every_root(const struct pp_scan_file *file)
{
	return file->str_offsets.size || file->has_addr;
}

static bool stops_at_first_hit(const struct scan *scan)
{
	return scan->kind == PP_QUERY_EXTERN && scan->matcher.queries->count == 1;
}

static bool may_hold_name(const struct scan *scan, const struct pp_scan_unit *unit,
			  struct pp_bytes str_offsets)
{
	struct pp_bytes dies = { unit->root, unit->end - unit->root };

	return !scan->filtered ||
	       (scan->marks ? pp_unit_is_marked(unit, scan->marks)
			    : pp_filter_finds(&scan->filter, dies)) ||
	       (str_offsets.size && pp_filter_finds(&scan->filter, str_offsets)) ||
	       pp_abbrevs_may_link_out(unit->table);
}

static bool scan_unit(void *context, unsigned worker, size_t index)
{
	static const unsigned names[] = { DW_AT_language, DW_AT_GNU_dwo_id };
	struct scan *scan = context;
	const struct pp_scan_unit *unit = &scan->file->units.items[index];
	struct pass pass = { .scan = scan,
			     .worker = &scan->workers[worker],
			     .wanted = kinds[scan->kind].wanted,
			     .entered = kinds[scan->kind].entered };
	bool root_first = needs_every_root(scan->file);
	struct pp_form_value root[PP_COUNT(names)];

	if (scan->file->only_roots &&
	    !pp_addresses_contain(scan->file->only_roots, unit->root - scan->file->info.data))
		return true;
	/* Each worker takes units in order, so its later hits cannot be the first overall. */
	if (stops_at_first_hit(scan) && pass.worker->hits.count)
		return true;
	if (!root_first && !may_hold_name(scan, unit, (struct pp_bytes){ 0 }))
		return true;
	if (!pp_open_unit(unit, &pass.worker->scratch, &pass.open) ||
	    !pp_read_attributes(&pass.open, unit->root, PP_COUNT(names), names, root) ||
	    root[1].form)
		return false;
	if (root_first && !may_hold_name(scan, unit, pass.open.str_offsets))
		return true;
	/* Members are most of the DIEs, and in C no query matches anything inside a type. */
	if (pp_language_of_code(root[0].number) == PP_LANGUAGE_C)
		pass.entered &= ~PP_OPENS_TYPE;
	if (scan->filtered && pp_find_bearers(&pass.open, &scan->filter, &scan->matcher,
					      pass.entered, &pass.worker->bearers))
		return examine_bearers(&pass);
	if (!pass.worker->misses)
		pass.worker->misses = calloc(MISSES_KEPT, sizeof(*pass.worker->misses));
	return pass.worker->misses && scan_dies(&pass);
}

/* Then the name is most likely missing: compilers write only the shortest in the units. */
static bool is_in_no_string_section(const struct scan *scan)
{
	PP_EACH(word, &scan->matcher.words)
		if (word->length <= SHORT_NAME_LENGTH)
			return false;
	return scan->filter.count == scan->matcher.words.count;
}

static bool find_units(struct scan *scan, struct pp_scan_file *file, size_t likely_end,
		       struct pp_task *task)
{
	if (file->only_roots)
		return pp_scan_file_list_units(file, file->info.size);
	if (!scan->filtered || stops_at_first_hit(scan))
		return pp_sweep_for_units(file, task);
	return pp_sweep_for_needles(file, &scan->filter, !needs_every_root(file),
				    is_in_no_string_section(scan) ? 0 : likely_end, task,
				    &scan->marks);
}

/* If so, no unit has the name, and none can take it from another. */
static bool is_nowhere(const struct scan *scan)
{
	return scan->marks && !needs_every_root(scan->file) && !scan->file->alt &&
	       !scan->file->has_types && !pp_any_is_marked(scan->file, scan->marks);
}

static int compare_hits(const void *left, const void *right)
{
	const struct pp_scan_hit *a = left, *b = right;

	return a->query != b->query ? PP_COMPARE(a->query, b->query) : PP_COMPARE(a->die, b->die);
}

static bool merge_hits(const struct scan *scan, struct pp_scan_hits *out)
{
	struct pp_error ignored;
	size_t kept = 0;

	for (size_t i = 0; i < PP_MAX_THREADS; i++)
		PP_EACH(hit, &scan->workers[i].hits)
			if (pp_vec_push(out, *hit, &ignored))
				return false;
	pp_vec_sort(out, compare_hits);
	PP_EACH(hit, out)
		if (!kept || compare_hits(hit, &out->items[kept - 1]))
			out->items[kept++] = *hit;
	out->count = kept;
	return true;
}

static void scan_fini(struct scan *scan)
{
	for (size_t i = 0; i < PP_MAX_THREADS; i++) {
		struct worker *worker = &scan->workers[i];

		pp_abbrevs_fini(&worker->scratch);
		pp_vec_fini(&worker->hits);
		pp_vec_fini(&worker->matched);
		pp_bearers_fini(&worker->bearers);
		free(worker->misses);
	}
	pp_matcher_fini(&scan->matcher);
	free(scan->marks);
}

bool pp_scan_names(struct pp_scan_file *file, const struct pp_queries *queries, size_t likely_end,
		   struct pp_task *task, struct pp_scan_hits *out)
{
	PP_CLEANUP(scan_fini) struct scan scan = { .file = file, .kind = queries->items[0].kind };

	if (!pp_matcher_init(&scan.matcher, queries))
		return false;
	scan.filtered = pp_filter_add_queries(&scan.filter, file, &scan.matcher);
	if (!find_units(&scan, file, likely_end, task))
		return false;
	return is_nowhere(&scan) ||
	       (pp_run_jobs(task, file->units.count, scan_unit, &scan) && merge_hits(&scan, out));
}
