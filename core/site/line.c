/* The source lines that a point selects, and the functions that hold their code. */
#include <limits.h>
#include <sys/param.h>

#include "base/names.h"
#include "dwarf/die.h"
#include "image/debug/source.h"
#include "site/audit.h"
#include "site/exit_source.h"
#include "site/nearby.h"
#include "site/runs.h"
#include "site/statement.h"

enum {
	NEARBY_LINES = 16
};

/* A function that the point names, in one of the bodies that hold it. */
struct holder {
	Dwarf_Die body;
	Dwarf_Die origin; /* unset for FILE:LINE */
	struct pp_row declared;
};

PP_VEC(holders, struct holder);

struct search {
	struct pp_locator *locator;
	int first, last; /* relative to the function, if one is named */
	const char *pattern;
	const char *matched_file;	/* the last in which the pattern was sought; or NULL */
	struct pp_addresses matches;	/* the lines there that match it */
	struct pp_probeable_lines seen; /* every line with code, selected or not */
	bool lists_only, lacks_source;
	bool takes_any_site; /* it only asks which lines have one */
	bool may_hide_exits; /* the code is by GCC */
	struct pp_companions companions;
	/* A row of a selected line that has no is_stmt row in its function; else line 0. */
	struct pp_row unmarked;
	struct pp_exit_lines exits;
	struct pp_dies units;	       /* those of the point's file that are searched */
	struct pp_addresses with_code; /* for FUNC:*, each line that has a row of any kind */
};

static void search_fini(struct search *search)
{
	pp_vec_fini(&search->matches);
	pp_vec_fini(&search->seen.lines);
	pp_vec_fini(&search->companions);
	pp_vec_fini(&search->exits);
	pp_vec_fini(&search->units);
	pp_vec_fini(&search->with_code);
}

/* Where the source is only a help, it need not be at hand. It then has no lines. */
static int try_source(struct search *search, const char *file, const char *build_dir,
		      const struct pp_source **out)
{
	struct pp_locator *locator = search->locator;

	if (pp_image_source_if_any(locator->image, file, build_dir, locator->query->source_dir, out,
				   locator->err))
		return -1;
	search->lacks_source |= !(*out)->path;
	return 0;
}

/* A line has many rows, and each is looked at several times. */
static int match_lines(struct search *search, const char *file, const char *build_dir)
{
	struct pp_locator *locator = search->locator;
	const struct pp_source *source;

	search->matched_file = file;
	search->matches.count = 0;
	if (pp_image_source(locator->image, file, build_dir, locator->query->source_dir, &source,
			    locator->err))
		return -1;
	for (size_t i = 0; i < source->lines.count; i++)
		if (pp_lazy_match(search->pattern, source->lines.items[i]) &&
		    pp_vec_push(&search->matches, i + 1, locator->err))
			return -1;
	return 0;
}

/* 1 if the search selects the row's line, 0 if not, -1 on failure. */
static int selects(struct search *search, struct holder *holder, const struct pp_row *row)
{
	int line = row->line - holder->declared.line;

	if (!search->pattern)
		return line >= search->first && line <= search->last;
	if (!pp_same_file(search->matched_file, row->file) &&
	    match_lines(search, row->file, pp_die_build_dir(&holder->body)))
		return -1;
	return pp_addresses_contain(&search->matches, (uint64_t)row->line);
}

static bool is_wanted_file(const struct search *search, const struct pp_row *row,
			   const struct pp_row **last_match)
{
	if (!(*last_match && (*last_match)->file == row->file) &&
	    !pp_path_matches(search->locator->query->point->file, row->file))
		return false;
	*last_match = row;
	return true;
}

/* Whether the row has a line of the function's file, or of the file that the point names. */
static bool is_in_searched_file(const struct search *search, const struct holder *holder,
				const struct pp_row *row, const struct pp_row **last_match)
{
	return row->line > 0 &&
	       (holder->origin.addr ? pp_same_file(row->file, holder->declared.file)
				    : is_wanted_file(search, row, last_match));
}

static int remember_line(struct search *search, struct holder *holder, const struct pp_row *row)
{
	struct pp_probeable_lines *seen = &search->seen;

	if (!seen->file) {
		seen->file = row->file;
		seen->build_dir = pp_die_build_dir(&holder->body);
		seen->function_line = holder->declared.line;
	}
	if (!pp_same_file(seen->file, row->file) || seen->function_line != holder->declared.line)
		return 0;
	return pp_vec_push(&seen->lines, row->line, search->locator->err);
}

/* One line of one source function; a line may hold several, such as a lambda and its caller. */
struct visited {
	const struct pp_row *row;
	const void *origin;
};

/* By line. */
PP_VEC(visited_lines, struct visited);

/* 1 if the line is new, 0 if it was visited before, -1 on failure. */
static int visit(struct visited_lines *visited, struct visited line, struct pp_error *err)
{
	size_t at =
		PP_COUNT_LEADING(i, visited->count, visited->items[i].row->line < line.row->line);

	for (; at < visited->count && visited->items[at].row->line == line.row->line; at++)
		if (visited->items[at].origin == line.origin &&
		    pp_same_file(visited->items[at].row->file, line.row->file))
			return 0;
	if (pp_vec_push(visited, line, err))
		return -1;
	memmove(&visited->items[at + 1], &visited->items[at],
		(visited->count - 1 - at) * sizeof(line));
	visited->items[at] = line;
	return 1;
}

/* A listing shows a line only if it really yields a site. */
static bool has_yielded(const struct pp_locator *locator, size_t before)
{
	return locator->sites.count > before &&
	       !(locator->sites.items[before].symbol.alternate_isa &&
		 pp_image_probe_kind(locator->image) == PP_UPROBE);
}

/* Like selects. To survey all lines would slow a listing, so it takes the source's returns. */
static int may_be_exit(struct search *search, struct holder *holder, const struct pp_row *row)
{
	int selected = selects(search, holder, row);
	const struct pp_source *source;

	if (selected <= 0 || !search->lists_only)
		return selected;
	return try_source(search, row->file, pp_die_build_dir(&holder->body), &source)
		       ?: pp_exit_in_source(source, row->line,
					    &(struct pp_exit_line){ .guard = 0 });
}

static bool has_branch(const struct pp_body *body)
{
	PP_EACH(node, &body->graph)
		if (node->step.conditional)
			return true;
	return false;
}

/* The selected lines that have code here, but no statement. */
static int survey_unmarked(struct search *search, struct holder *holder,
			   const struct pp_searched *searched, const struct pp_body *body,
			   struct visited_lines *visited)
{
	struct pp_error *err = search->locator->err;
	const struct pp_row *last_match = NULL;

	/* An exit's site is a way of some branch, and only a probe needs to be told why it has
	 * none. */
	if (!body->has_markers ||
	    (search->lists_only && (!search->takes_any_site || !has_branch(body))))
		return 0;
	search->may_hide_exits = true;
	PP_EACH(row, &body->rows) {
		if (!is_in_searched_file(search, holder, row, &last_match))
			continue;

		int selected = may_be_exit(search, holder, row);

		if (selected < 0)
			return -1;
		if (!selected)
			continue;

		struct visited line = { row, pp_body_function_of(body, row)->origin.addr };

		if (holder->origin.addr && line.origin != holder->origin.addr)
			continue;
		if (!search->pattern && search->first == search->last && !visited->count)
			search->unmarked = *row;

		int is_new = visit(visited, line, err);

		if (is_new < 0 ||
		    (is_new && pp_survey_exit(searched, body, row, &search->exits, err)))
			return -1;
	}
	return 0;
}

static int remember_lines_with_code(struct search *search, const struct holder *holder,
				    const struct pp_body *body)
{
	if (search->lists_only || !search->locator->query->point->every_line)
		return 0;
	PP_EACH(row, &body->rows)
		if (row->line >= holder->declared.line &&
		    pp_same_file(row->file, holder->declared.file) &&
		    pp_body_function_of(body, row)->origin.addr == holder->origin.addr &&
		    pp_vec_push(&search->with_code, (uint64_t)row->line, search->locator->err))
			return -1;
	return 0;
}

static int add_sites_of_line(struct search *search, const struct pp_searched *searched,
			     const struct pp_body *body, const struct pp_row *row)
{
	if (search->takes_any_site)
		return pp_add_some_statement_site(search->locator, searched, body, row);
	return pp_add_statement_sites(search->locator, searched, body, row,
				      search->lists_only ? NULL : &search->companions);
}

static int search_body(struct search *search, struct holder *holder)
{
	struct pp_locator *locator = search->locator;
	PP_AUTO_VEC struct visited_lines visited = { 0 };
	PP_AUTO_SEARCHED struct pp_searched searched = { 0 };
	const struct pp_body *body;
	const struct pp_row *last_match = NULL;

	if (pp_check_line_table(&holder->body, locator->err) ||
	    pp_locator_search(locator, &holder->body, &searched) ||
	    pp_quirks_body(&searched.quirks, searched.function, &body, locator->err))
		return -1;
	PP_EACH(row, &body->rows) {
		if (!pp_may_start(&searched.quirks, body, row) ||
		    !is_in_searched_file(search, holder, row, &last_match))
			continue;

		struct visited line = { row, pp_body_function_of(body, row)->origin.addr };

		if (holder->origin.addr && line.origin != holder->origin.addr)
			continue;

		int selected = selects(search, holder, row);

		if (selected < 0 || (!search->lists_only && remember_line(search, holder, row)))
			return -1;

		int is_new = selected ? visit(&visited, line, locator->err) : 0;
		size_t before = locator->sites.count;

		if (!is_new)
			continue;
		if (is_new < 0 || add_sites_of_line(search, &searched, body, row) ||
		    (search->lists_only && has_yielded(locator, before) &&
		     remember_line(search, holder, row)))
			return -1;
	}
	return survey_unmarked(search, holder, &searched, body, &visited)
		       ?: remember_lines_with_code(search, holder, body);
}

static int holders_of_function(struct search *search, struct holders *out)
{
	PP_AUTO_VEC struct pp_matches matches = { 0 };
	struct pp_locator *locator = search->locator;

	if (pp_match_functions(locator, &matches) ||
	    pp_locator_need_dwarf(locator, "finding a line"))
		return -1;
	PP_EACH(match, &matches) {
		if (!match->has_dwarf)
			continue;

		struct holder holder = { match->instance.function,
					 pp_die_origin(&match->instance.die),
					 pp_declared_position(&match->instance.die) };

		if (holder.declared.file && holder.declared.line &&
		    pp_vec_push(out, holder, locator->err))
			return -1;
	}
	if (out->count)
		return 0;
	return pp_fail(locator->err, PP_NO_DEBUG_INFO, "DWARF gives no source lines for '%s'",
		       locator->query->point->function);
}

static int holders_in_unit(struct search *search, Dwarf_Die *unit, struct holders *out)
{
	struct pp_locator *locator = search->locator;
	PP_AUTO_VEC struct pp_rows rows = { 0 };
	const struct pp_row *last_match = NULL;
	struct pp_quirks quirks = pp_quirks_for(locator->image, unit, locator->query->no_quirks);
	struct holder in_unit = { .body = *unit }, holder = { 0 };

	if (pp_check_line_table(unit, locator->err) || pp_rows_of(unit, &rows, locator->err))
		return -1;
	search->may_hide_exits |= quirks.producer.compiler == PP_COMPILER_GCC;
	PP_EACH(row, &rows) {
		bool may_start = pp_row_may_start_line(&quirks, row);

		/* Which of GCC's other rows count depends on the function. */
		if ((!may_start && quirks.producer.compiler != PP_COMPILER_GCC) || row->line <= 0 ||
		    !is_wanted_file(search, row, &last_match))
			continue;

		int selected = selects(search, &in_unit, row);

		if (selected < 0 || (may_start && !(selected && search->lists_only) &&
				     remember_line(search, &in_unit, row)))
			return -1;
		if (!selected || !pp_image_is_code(locator->image, row->address) ||
		    (holder.body.addr && dwarf_haspc(&holder.body, row->address) > 0))
			continue;
		if (pp_dwarf_function_at(locator->dwarf, row->address, &holder.body,
					 locator->err)) {
			if (!pp_is_refusal(locator->err))
				return -1;
		} else if (pp_vec_push(out, holder, locator->err)) {
			return -1;
		}
	}
	return 0;
}

/* Without code on the lines themselves, the units with code near them tell what to suggest. */
static int find_units(struct search *search, struct pp_dies *out)
{
	struct pp_locator *locator = search->locator;
	const char *file = locator->query->point->file;

	for (int margin = 0; !search->pattern && !out->count && margin <= NEARBY_LINES;
	     margin += NEARBY_LINES)
		if (pp_dwarf_units_with_lines(locator->dwarf, file, MAX(search->first - margin, 0),
					      (uint32_t)search->last + margin, out, locator->err))
			return -1;
	return out->count ? 0 : pp_dwarf_units_with_file(locator->dwarf, file, out, locator->err);
}

static int holders_of_file(struct search *search, struct holders *out)
{
	struct pp_locator *locator = search->locator;
	const char *file = locator->query->point->file;

	if (pp_locator_need_dwarf(locator, "finding a line") || find_units(search, &search->units))
		return -1;

	int declared = search->pattern || search->lists_only
			       ? 0
			       : pp_add_declared_entries(locator, &search->units);

	if (declared)
		return declared < 0 ? -1 : 0;
	PP_EACH(unit, &search->units)
		if (holders_in_unit(search, unit, out))
			return -1;
	if (search->seen.file || out->count)
		return 0;
	return pp_fail(locator->err, PP_NOT_FOUND,
		       "no such source file: no code in %s comes from '%s'",
		       pp_image_info(locator->image)->path, file);
}

static int compare_holders(const void *left, const void *right)
{
	const struct holder *a = left, *b = right;

	return a->body.addr != b->body.addr ? PP_COMPARE(a->body.addr, b->body.addr)
					    : PP_COMPARE(a->origin.addr, b->origin.addr);
}

/* The bodies that have code of a line of the point's file. `known` may have the units, or be NULL.
 */
static int holders_of_line(struct pp_locator *locator, const struct pp_dies *known, int line,
			   struct holders *out)
{
	PP_CLEANUP(search_fini)
	struct search search = { .locator = locator, .first = line, .last = line };
	PP_AUTO_VEC struct pp_dies units = { 0 };

	if (!known && find_units(&search, &units))
		return -1;
	PP_EACH(unit, known ?: &units)
		if (holders_in_unit(&search, unit, out))
			return -1;
	return 0;
}

/* An inlined instance may have lost the line altogether, which shows only beside the others. */
static int check_instances(struct pp_locator *locator, const struct pp_companion *companion,
			   const struct holders *of_function)
{
	PP_AUTO_VEC struct holders of_file = { 0 };
	const struct holders *holders = locator->query->point->function ? of_function : &of_file;
	uint64_t lone = 0;

	if (holders == &of_file && holders_of_line(locator, NULL, companion->line, &of_file))
		return -1;
	for (size_t i = 0; i < holders->count && !lone; i++) {
		PP_AUTO_SEARCHED struct pp_searched searched = { 0 };
		struct holder *holder = &holders->items[i];

		/* A body is listed for each instance in it, and a glob lists other functions. */
		if ((i && !compare_holders(holder - 1, holder)) ||
		    (holder->origin.addr && holder->declared.line != companion->declared_line))
			continue;
		if (pp_locator_search(locator, &holder->body, &searched) ||
		    pp_find_lone_companion(&searched, companion, &lone, locator->err))
			return -1;
	}
	if (!lone)
		return 0;
	/* Those runs are missed whichever sites are left out. */
	PP_EACH(site, &locator->sites)
		if (site->line == companion->row.line &&
		    pp_report_caution(
			    locator->report, PP_CAUTION_INEXACT_COUNT, site->address, locator->err,
			    "line %d has no code in the copy of its function at 0x%" PRIx64
			    ": the probe misses the runs there",
			    site->line, lone))
			return -1;
	return 0;
}

/* One site of each line will do. */
static int check_companions(struct search *search, const struct holders *holders)
{
	PP_AUTO_VEC struct visited_lines visited = { 0 };

	PP_EACH(companion, &search->companions) {
		int is_new = visit(&visited, (struct visited){ &companion->row, NULL },
				   search->locator->err);

		if (is_new < 0 || (is_new && check_instances(search->locator, companion, holders)))
			return -1;
	}
	return 0;
}

static bool has_site_at(const struct pp_locator *locator, int line)
{
	PP_EACH(site, &locator->sites)
		if (site->line == line)
			return true;
	return false;
}

/* Instances that have the guard may have no row of the line. */
static int add_exit(struct search *search, const struct pp_exit_line *line,
		    struct holders *of_function)
{
	struct pp_locator *locator = search->locator;
	PP_AUTO_VEC struct holders of_file = { 0 };
	struct holders *holders = locator->query->point->function ? of_function : &of_file;
	const struct pp_dies *units = search->pattern || search->lists_only ? &search->units : NULL;
	size_t before = locator->sites.count;

	if (holders == &of_file && holders_of_line(locator, units, line->guard, &of_file))
		return -1;
	pp_vec_sort(&of_file, compare_holders);
	search->unmarked.line = 0;
	PP_EACH(holder, holders) {
		PP_AUTO_SEARCHED struct pp_searched searched = { 0 };
		const struct pp_body *body;

		if (holder > holders->items && pp_same_die(&holder[-1].body, &holder->body))
			continue;
		if (pp_locator_search(locator, &holder->body, &searched) ||
		    pp_quirks_body(&searched.quirks, searched.function, &body, locator->err) ||
		    pp_add_exit_sites(locator, &searched, body, line))
			return -1;
	}
	if (!search->lists_only || !has_yielded(locator, before) ||
	    !pp_same_file(search->seen.file, line->row.file))
		return 0;
	return pp_vec_push(&search->seen.lines, line->row.line, locator->err);
}

static bool has_statement(const struct search *search, int line)
{
	PP_EACH(each, &search->seen.lines)
		if (*each == line)
			return true;
	return false;
}

/* Without the source, the line just after a test that leaves the function may be such a return. */
static int add_guessed_exit(struct search *search, struct pp_exit_line *line,
			    struct holders *holders)
{
	struct pp_locator *locator = search->locator;
	struct pp_row unmarked = search->unmarked;

	line->guard = line->row.line - 1;
	if (has_statement(search, line->row.line) || !has_statement(search, line->guard))
		return 0;
	if (add_exit(search, line, holders))
		return -1;
	/* The reasons for refusing a return would mislead, as the line may be none. */
	if (!locator->sites.count) {
		locator->report->omissions.count = 0;
		search->unmarked = unmarked;
	}
	PP_EACH(site, &locator->sites)
		if (pp_report_caution(locator->report, PP_CAUTION_INEXACT_COUNT, site->address,
				      locator->err,
				      "line %d has no statement, so the probe fires where line %d "
				      "leaves the function: only the source can show that this "
				      "is its return, and no other's",
				      line->row.line, line->guard))
			return -1;
	return 0;
}

static int add_asked_exit(struct search *search, struct holders *holders)
{
	const struct pp_probeable_lines *seen = &search->seen;
	struct pp_exit_line line = { .row = { .file = seen->file,
					      .line = seen->function_line + search->first } };
	const struct pp_source *source;

	if (search->locator->sites.count || search->locator->report->omissions.count)
		return 0;
	if (try_source(search, seen->file, seen->build_dir, &source))
		return -1;
	if (search->lacks_source)
		return add_guessed_exit(search, &line, holders);
	return pp_exit_in_source(source, line.row.line, &line) ? add_exit(search, &line, holders)
							       : 0;
}

static bool was_surveyed(const struct search *search, int line)
{
	PP_EACH(known, &search->exits)
		if (known->is_shown && known->row.line == line)
			return true;
	return false;
}

/* The lines that a pattern or a listing selects, and that the source shows to be exits. */
static int find_selected_exits(struct search *search, struct pp_exit_lines *out)
{
	const struct pp_probeable_lines *seen = &search->seen;
	int end = seen->function_line ? 0 : INT_MAX;
	const struct pp_source *source;

	if ((search->pattern && !pp_same_file(search->matched_file, seen->file) &&
	     match_lines(search, seen->file, seen->build_dir)) ||
	    try_source(search, seen->file, seen->build_dir, &source))
		return -1;
	PP_EACH(line, &seen->lines)
		end = MAX(end, *line);
	for (int at = seen->function_line + 1; at < end && (size_t)at <= source->lines.count;
	     at++) {
		struct pp_exit_line line = { .row = { .file = seen->file, .line = at } };
		bool is_selected = search->pattern
					   ? pp_addresses_contain(&search->matches, (uint64_t)at)
					   : at >= search->first && at <= search->last;

		if (is_selected && pp_exit_in_source(source, at, &line) &&
		    pp_vec_push(out, line, search->locator->err))
			return -1;
	}
	return 0;
}

/* A line that takes no probe is left to the pattern or the listing to report. */
static int add_selected_exits(struct search *search, struct holders *holders)
{
	struct pp_locator *locator = search->locator;
	PP_AUTO_VEC struct pp_exit_lines lines = { 0 };

	if (find_selected_exits(search, &lines))
		return -1;
	PP_EACH(line, &lines) {
		size_t sites = locator->sites.count, omissions = locator->report->omissions.count;

		if (has_site_at(locator, line->row.line) || was_surveyed(search, line->row.line))
			continue;
		if (add_exit(search, line, holders))
			return -1;
		if (locator->sites.count == sites)
			locator->report->omissions.count = omissions;
	}
	return 0;
}

/* Those that GCC has left no row, or one that shows too little. */
static int add_hidden_exits(struct search *search, struct holders *holders)
{
	if (!search->may_hide_exits || !search->seen.file)
		return 0;
	if (search->pattern || search->lists_only)
		return add_selected_exits(search, holders);
	return search->first == search->last ? add_asked_exit(search, holders) : 0;
}

static int compare_lines(const void *a, const void *b)
{
	return PP_COMPARE(*(const int *)a, *(const int *)b);
}

static int run_search(struct search *search)
{
	struct pp_line_numbers *lines = &search->seen.lines;
	PP_AUTO_VEC struct holders holders = { 0 };
	size_t kept = 0;

	if (search->locator->query->point->function ? holders_of_function(search, &holders)
						    : holders_of_file(search, &holders))
		return -1;
	pp_vec_sort(&holders, compare_holders);
	PP_EACH(holder, &holders)
		if ((holder == holders.items || compare_holders(holder - 1, holder)) &&
		    search_body(search, holder))
			return -1;
	PP_EACH(line, &search->exits)
		if (line->is_shown && !has_site_at(search->locator, line->row.line) &&
		    add_exit(search, line, &holders))
			return -1;
	if (add_hidden_exits(search, &holders))
		return -1;
	pp_vec_sort(lines, compare_lines);
	PP_EACH(line, lines)
		if (!kept || *line != lines->items[kept - 1])
			lines->items[kept++] = *line;
	lines->count = kept;
	return search->locator->query->no_inlines ? 0 : check_companions(search, &holders);
}

/* Spells those of the lines that have no site. */
static int list_unprobed(const struct pp_locator *locator, const struct pp_addresses *lines,
			 struct pp_text *out)
{
	PP_AUTO_VEC struct pp_addresses probed = { 0 };

	PP_EACH(site, &locator->sites)
		if (pp_vec_push(&probed, (uint64_t)site->line, locator->err))
			return -1;
	pp_addresses_normalize(&probed);
	PP_EACH(line, lines)
		if (!pp_addresses_contain(&probed, *line))
			pp_text_add(out, "%s%" PRIu64, out->length ? ", " : "", *line);
	return pp_text_check(out, locator->err);
}

/* Of the last file that was read, and for a function only as far as its code goes. */
static int list_skipped_matches(const struct search *search, struct pp_text *out)
{
	const struct pp_line_numbers *with_code = &search->seen.lines;
	PP_AUTO_VEC struct pp_addresses lines = { 0 };
	bool is_function = search->locator->query->point->function;

	if (!with_code->count || !pp_same_file(search->matched_file, search->seen.file))
		return 0;

	int first = is_function ? search->seen.function_line + 1 : 1;
	int last = is_function ? with_code->items[with_code->count - 1] + 1 : INT_MAX;

	PP_EACH(line, &search->matches)
		if ((int)*line >= first && (int)*line <= last &&
		    pp_vec_push(&lines, *line, search->locator->err))
			return -1;
	return list_unprobed(search->locator, &lines, out);
}

static int fail_no_match(const struct search *search, const char *name)
{
	PP_AUTO_TEXT struct pp_text lines = { 0 };

	if (list_skipped_matches(search, &lines))
		return -1;
	return pp_fail(search->locator->err, PP_NO_LINE,
		       "no line of '%s' that has code matches '%s'%s%s", name, search->pattern,
		       lines.length ? "; these match, but take no probe: " : "",
		       pp_text_chars(&lines));
}

static int fail_no_line(const struct search *search)
{
	const struct pp_point *point = search->locator->query->point;
	const char *name = point->function ? point->function : point->file;
	PP_AUTO_TEXT struct pp_text nearest = { 0 };
	int before = -1, after = -1;

	if (point->pattern)
		return fail_no_match(search, name);
	PP_EACH(absolute, &search->seen.lines) {
		int line = *absolute - search->seen.function_line;

		if (line < point->line)
			before = line;
		else if (line > point->line && after < 0)
			after = line;
	}
	if (before >= 0)
		pp_text_add(&nearest, "; try %s:%d", name, before);
	if (after >= 0)
		pp_text_add(&nearest, "%s %s:%d", before >= 0 ? " or" : "; try", name, after);

	bool source_may_help = search->lacks_source && before >= 0 && after >= 0;

	if (source_may_help)
		pp_text_add(&nearest, "; only the source can show that it is a return under an if");
	return pp_fail_hint(search->locator->err, PP_NO_LINE,
			    source_may_help ? PP_HINT_GIVE_SOURCE : PP_HINT_NONE, "%s:%d has %s%s",
			    name, point->line,
			    search->unmarked.line ? "code, but none that runs just when it does"
						  : "no code",
			    pp_text_chars(&nearest));
}

/* Else the path through a function would seem not to have passed them. */
static int note_lines_without_sites(struct search *search)
{
	struct pp_locator *locator = search->locator;
	PP_AUTO_TEXT struct pp_text lines = { 0 };

	pp_addresses_normalize(&search->with_code);
	/* The last is the closing brace. */
	search->with_code.count -= search->with_code.count > 0;
	if (list_unprobed(locator, &search->with_code, &lines))
		return -1;
	if (!lines.length)
		return 0;
	return pp_report_note(
		locator->report, locator->err,
		"these lines of '%s' have no statement of their own, and are never shown: %s",
		locator->query->point->function, lines.chars);
}

static int note_skipped_matches(struct search *search)
{
	struct pp_locator *locator = search->locator;
	PP_AUTO_TEXT struct pp_text lines = { 0 };

	if (list_skipped_matches(search, &lines))
		return -1;
	if (!lines.length)
		return 0;
	return pp_report_note(locator->report, locator->err,
			      "these lines of %s match too, but take no probe: %s",
			      basename(search->matched_file), lines.chars);
}

int pp_find_line_sites(struct pp_locator *locator)
{
	const struct pp_point *point = locator->query->point;
	PP_CLEANUP(search_fini)
	struct search search = { .locator = locator,
				 .first = point->line,
				 .last = point->every_line ? INT_MAX : point->line,
				 .pattern = point->pattern };

	if (run_search(&search) || (point->every_line && note_lines_without_sites(&search)) ||
	    (point->pattern && note_skipped_matches(&search)))
		return -1;
	PP_EACH(site, &locator->sites)
		if (search.unmarked.line && !locator->query->no_inlines &&
		    pp_report_caution(locator->report, PP_CAUTION_INEXACT_COUNT, site->address,
				      locator->err,
				      "line %d also has code at 0x%" PRIx64
				      ", where DWARF does not mark its start: the probe misses the "
				      "runs there",
				      search.unmarked.line, search.unmarked.address))
			return -1;
	if (pp_audit_line(locator))
		return -1;
	return locator->sites.count || locator->report->omissions.count ? 0 : fail_no_line(&search);
}

/* 1 if the site takes a probe, or can be moved to where it does; 0 if not; -1 on failure. */
static int make_probeable(struct pp_locator *locator, struct pp_site *site)
{
	struct pp_kernel_text *kernel = locator->checker->kernel;
	struct pp_error *err = locator->err;

	site->no_quirks = locator->query->no_quirks;
	site->source_dir = locator->query->source_dir;
	if (pp_move_to_probeable(locator, site))
		return -1;
	if ((kernel && pp_kernel_text_check(kernel, &site->symbol, site->address, err)) ||
	    pp_check_instruction(locator->checker, site, err))
		return pp_is_refusal(err) ? 0 : -1;
	return 1;
}

int pp_find_sites_beside(const struct pp_site_query *query, const struct pp_site *site, int line,
			 bool exact_only, struct pp_sites *out, struct pp_error *err)
{
	Dwarf_Die die = site->instance.die;
	struct holder holder = { site->instance.function, pp_die_origin(&die),
				 pp_declared_position(&die) };
	struct pp_point point = { .kind = PP_POINT_LINE, .line = holder.declared.line + line };
	struct pp_site_query beside = *query;
	PP_CLEANUP(pp_report_fini) struct pp_report report = { 0 };
	PP_CLEANUP(pp_locator_fini) struct pp_locator locator = { 0 };
	PP_CLEANUP(search_fini)
	struct search search = {
		.locator = &locator, .first = line, .last = line, .lists_only = !exact_only
	};
	size_t before = out->count;

	beside.point = &point;
	if (pp_locator_init(&locator, &beside, &report, err) || search_body(&search, &holder))
		return -1;
	locator.is_local = true;
	if (exact_only && locator.sites.count && pp_audit_line(&locator))
		return -1;
	PP_EACH(found, &locator.sites) {
		int is_probeable = make_probeable(&locator, found);

		if (is_probeable < 0 || (is_probeable && pp_vec_push(out, *found, err)))
			return -1;
	}
	if (exact_only && (report.cautions.count || report.omissions.count ||
			   out->count - before < locator.sites.count))
		out->count = before;
	return 0;
}

int pp_find_probeable_lines(struct pp_image *image, const struct pp_line_range *range,
			    const char *source_dir, struct pp_probeable_lines *out,
			    struct pp_error *err)
{
	struct pp_point point = { .kind = PP_POINT_LINE,
				  .function = range->function,
				  .file = range->file };
	struct pp_site_query query = { .image = image, .point = &point, .source_dir = source_dir };
	PP_CLEANUP(pp_report_fini) struct pp_report report = { 0 };
	PP_CLEANUP(pp_locator_fini) struct pp_locator locator = { 0 };
	PP_CLEANUP(search_fini)
	struct search search = { .locator = &locator,
				 .first = range->first,
				 .last = range->last,
				 .lists_only = true,
				 .takes_any_site = true };

	/* A function's few lines are all listed, so that the caller knows where it ends. */
	if (range->function) {
		search.first = 0;
		search.last = INT_MAX;
	}
	if (pp_locator_init(&locator, &query, &report, err) || run_search(&search))
		return -1;
	if (!search.seen.lines.count && locator.sites.count &&
	    pp_check_isa(image, &locator.sites.items[0].symbol, err))
		return -1;
	if (!search.seen.file)
		return pp_fail(err, PP_NO_LINE, "no line of '%s' has code",
			       range->function ? range->function : range->file);
	*out = search.seen;
	search.seen.lines = (struct pp_line_numbers){ 0 };
	return 0;
}
