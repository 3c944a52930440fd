#include "dwarf/scan/bearers.h"

#include "dwarf/scan/filter.h"

struct search {
	const struct pp_open_unit *open;
	const struct pp_matcher *matcher;
	unsigned entered;
	struct pp_bearers *out;
	struct pp_reader outliner; /* at the first of the root's children that is not outlined */
	/* Of this round. The bearers that it looks for links to are `linked` to before `known`. */
	struct pp_needles needles;
	size_t linked, known;
	const uint8_t *spot; /* the next needle, or the unit's end */
};

static void seek_spot(struct search *search, const uint8_t *from)
{
	struct pp_bytes rest = { from, (size_t)(search->open->unit->end - from) };

	search->spot = from + pp_find_needle(&search->needles, rest);
}

/* NULL at the end of a list of children, or with `overrun` set. */
static inline const struct pp_abbrev *read_abbrev(struct pp_abbrev_list abbrevs,
						  struct pp_reader *reader)
{
	uint64_t code = pp_read_short_uleb(reader);

	if (code - 1 < abbrevs.count)
		return &abbrevs.items[code - 1];
	if (code)
		pp_read_bytes(reader, UINT64_MAX);
	return NULL;
}

/* Lists the root's children up to the one that holds the spot. */
static bool extend_outline(struct search *search)
{
	const struct pp_abbrev_list abbrevs = search->open->abbrevs->by_code;
	struct pp_reader reader = search->outliner;
	struct pp_error ignored;

	for (size_t depth = 0; depth || reader.at <= search->spot;) {
		if (!depth && pp_vec_push(&search->out->outline,
					  reader.at - search->open->unit->start, &ignored))
			return false;

		const struct pp_abbrev *abbrev = read_abbrev(abbrevs, &reader);

		if (abbrev)
			depth += pp_cross_die(search->open, abbrev, true, &reader);
		else if (reader.overrun || !depth--)
			return false;
	}
	search->outliner = reader;
	return !reader.overrun;
}

static bool links_to_bearer(const struct search *search, const struct pp_form_value *link)
{
	for (size_t i = search->linked; link->form && i < search->known; i++)
		if (link->number ==
		    (size_t)(search->out->found.items[i].die - search->open->unit->start))
			return true;
	return false;
}

/* Keeps a DIE that holds a needle, unless that is by chance. */
static bool consider(struct search *search, struct pp_bearer bearer)
{
	enum {
		NAME,
		LINKAGE_NAME,
		OLD_LINKAGE_NAME,
		ORIGIN,
		SPECIFICATION,
		COUNT
	};
	static const unsigned names[COUNT] = { DW_AT_name, DW_AT_linkage_name,
					       DW_AT_MIPS_linkage_name, DW_AT_abstract_origin,
					       DW_AT_specification };
	struct pp_bearers *out = search->out;
	struct pp_form_value values[COUNT];
	struct pp_error ignored;

	if (!pp_read_attributes(search->open, bearer.die, COUNT, names, values))
		return false;
	out->matched.count = 0;
	for (size_t i = NAME; !search->known && i <= OLD_LINKAGE_NAME; i++) {
		const struct pp_die_names own = { .name = pp_unit_string(search->open, values[i]) };

		if (!pp_matcher_match(search->matcher, &own, &out->matched))
			return false;
	}
	if (!out->matched.count && !links_to_bearer(search, &values[ORIGIN]) &&
	    !links_to_bearer(search, &values[SPECIFICATION]))
		return true;
	return out->found.count - search->known < PP_MAX_NEEDLES &&
	       !pp_vec_push(&out->found, bearer, &ignored);
}

/*
 * Steps over a DIE and its children, and considers those that hold a spot. `place` has all that
 * the scopes around it decide.
 */
static bool visit(struct search *search, const struct pp_abbrev *abbrev, struct pp_bearer place,
		  struct pp_reader *reader)
{
	struct pp_reader leapt = *reader;
	bool can_leap = !pp_cross_die(search->open, abbrev, true, &leapt);

	if (!can_leap || search->spot < leapt.at) {
		bool has_children = pp_cross_die(search->open, abbrev, false, reader);

		place.flags = abbrev->flags;
		if (reader->overrun || place.depth + 1 == PP_MAX_DIE_DEPTH)
			return false;
		if (search->spot < reader->at) {
			if (!consider(search, place))
				return false;
			seek_spot(search, reader->at);
		}
		if (abbrev->flags & PP_IS_SUBPROGRAM)
			place.outer_function = place.die;
		place.is_searched &= !!(abbrev->flags & search->entered);
		place.depth++;
		while (has_children && (!can_leap || search->spot < leapt.at)) {
			place.die = reader->at;
			if (!(abbrev = read_abbrev(search->open->abbrevs->by_code, reader)))
				return !reader->overrun && (!can_leap || reader->at == leapt.at);
			if (!visit(search, abbrev, place, reader))
				return false;
		}
	}
	*reader = leapt;
	return !reader->overrun;
}

static bool run_round(struct search *search)
{
	const struct pp_scan_unit *unit = search->open->unit;
	const struct pp_indexes *outline = &search->out->outline;

	for (seek_spot(search, unit->root); search->spot < unit->end;) {
		if (!extend_outline(search))
			return false;

		size_t begun = PP_COUNT_LEADING(i, outline->count,
						unit->start + outline->items[i] <= search->spot);

		/* The root itself holds it. */
		if (!begun)
			return false;

		struct pp_bearer place = { .die = unit->start + outline->items[begun - 1],
					   .depth = 1,
					   .is_searched = true };
		struct pp_reader reader = pp_unit_reader(unit, place.die);
		const struct pp_abbrev *abbrev =
			read_abbrev(search->open->abbrevs->by_code, &reader);

		if (!abbrev || !visit(search, abbrev, place, &reader))
			return false;
		/* It began in the zeros that end lists of children. */
		if (search->spot < reader.at)
			seek_spot(search, reader.at);
	}
	return true;
}

bool pp_find_bearers(const struct pp_open_unit *open, const struct pp_needles *filter,
		     const struct pp_matcher *matcher, unsigned entered, struct pp_bearers *out)
{
	const struct pp_scan_unit *unit = open->unit;
	struct search search = { open,	  matcher, entered, out, pp_unit_reader(unit, unit->root),
				 *filter, 0,	   0,	    NULL };
	const struct pp_abbrev *root = read_abbrev(open->abbrevs->by_code, &search.outliner);

	out->found.count = out->outline.count = 0;
	if (!open->abbrevs->has_siblings || open->abbrevs->has_other_links ||
	    open->str_offsets.size || (uint64_t)(unit->end - unit->start) > UINT32_MAX || !root ||
	    !pp_cross_die(open, root, false, &search.outliner))
		return false;
	/* Links may lead in a circle. */
	for (unsigned round = 0; round < PP_MAX_DIE_LINKS && run_round(&search); round++) {
		if (search.known == out->found.count)
			return true;
		search.linked = search.known;
		search.needles.count = 0;
		for (; search.known < out->found.count; search.known++)
			pp_filter_add_offset(&search.needles,
					     out->found.items[search.known].die - unit->start,
					     unit->file->big_endian);
	}
	return false;
}

void pp_bearers_fini(struct pp_bearers *bearers)
{
	pp_vec_fini(&bearers->found);
	pp_vec_fini(&bearers->outline);
	pp_vec_fini(&bearers->matched);
}
