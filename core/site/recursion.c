/*
 * An optimiser may turn recursion into a loop or a closed formula. The recursive calls then never
 * reach the entry, and DWARF does not record that.
 */
#include <ctype.h>

#include "code/cycle.h"
#include "dwarf/die.h"
#include "image/debug/source.h"
#include "image/steps.h"
#include "site/counts.h"

/* Neighbouring sites share a file. It has no lines if it cannot be read. */
struct open_source {
	const char *file;
	const struct pp_source *text; /* borrowed; unset without `file` */
};

/* How often a function's text calls its own name. */
struct mentions {
	unsigned bare, of_members;
};

/* Where the scan of a function's text is. */
struct scanner {
	const char *name;
	unsigned depth; /* of braces */
	bool has_begun; /* the name was declared; a class may open on the same line */
	bool in_comment, is_over;
	struct mentions found;
};

static bool is_word_char(char c)
{
	return isalnum((uint8_t)c) || c == '_';
}

/* Steps over a string or character. A lone quote starts one of Rust's lifetimes. */
static const char *skip_literal(const char *at)
{
	char quote = *at++;

	if (quote == '\'' && *at && *at != '\\' && at[1] != '\'')
		return at;
	while (*at && *at != quote)
		at += *at == '\\' && at[1] ? 2 : 1;
	return at + (*at != '\0');
}

static const char *scan_word(struct scanner *scanner, const char *line, const char *word)
{
	const char *end = word;

	while (is_word_char(*end))
		end++;
	/* DWARF adds a template's arguments to its name. */
	if ((size_t)(end - word) != strcspn(scanner->name, "<") ||
	    strncmp(word, scanner->name, end - word) != 0)
		return end;

	char next = end[strspn(end, " \t")];

	scanner->has_begun |= next == '(' || next == '<';
	if (!scanner->depth || next != '(')
		return end;
	if (word > line && strchr(".>:", word[-1]))
		scanner->found.of_members++;
	else
		scanner->found.bare++;
	return end;
}

static void scan_line(struct scanner *scanner, const char *line)
{
	for (const char *at = line; *at && !scanner->is_over;) {
		if (pp_starts_with(at, scanner->in_comment ? "*/" : "/*")) {
			scanner->in_comment = !scanner->in_comment;
			at += 2;
		} else if (scanner->in_comment) {
			at++;
		} else if (pp_starts_with(at, "//")) {
			return;
		} else if (*at == '"' || *at == '\'') {
			at = skip_literal(at);
		} else if (is_word_char(*at)) {
			at = scan_word(scanner, line, at);
		} else {
			scanner->depth += *at == '{' && scanner->has_begun;
			scanner->is_over = *at == '}' && scanner->depth && !--scanner->depth;
			at++;
		}
	}
}

/* It finds none where the source is missing, or is not the one that was compiled. */
static int find_mentions(struct pp_locator *locator, struct open_source *source,
			 Dwarf_Die *function, struct mentions *out)
{
	struct pp_row declared = pp_declared_position(function);
	struct scanner scanner = { .name = pp_die_name(function) };

	*out = scanner.found;
	if (!declared.file || declared.line < 1 || !scanner.name)
		return 0;
	if (pp_image_source_if_any(locator->image, declared.file, pp_die_build_dir(function),
				   locator->query->source_dir, &source->text, locator->err))
		return -1;
	source->file = declared.file;

	const struct pp_strings *lines = &source->text->lines;

	for (size_t at = declared.line - 1; at < lines->count && !scanner.is_over; at++) {
		scan_line(&scanner, lines->items[at]);
		scanner.is_over |= !scanner.has_begun;
	}
	*out = scanner.found;
	return 0;
}

/* What one instance's own code calls. */
struct calls {
	unsigned namesakes; /* inlined or not */
	unsigned hidden;    /* through a pointer or the PLT */
	bool any;
};

static int count_calls(struct pp_locator *locator, const struct pp_body *body,
		       const struct pp_body_instance *copy, const char *name, struct calls *out)
{
	size_t length = strcspn(name, "<");

	*out = (struct calls){ 0 };
	PP_EACH(inner, &body->copies)
		if (inner != copy && &body->copies.items[inner->outer] == copy) {
			out->any = true;
			out->namesakes += !strncmp(pp_die_name(&inner->die) ?: "", name, length);
		}
	PP_EACH(node, &body->graph) {
		const struct pp_step *step = &node->step;
		struct pp_symbol callee = { 0 };

		if (step->flow == PP_FLOW_NEXT || step->flow == PP_FLOW_RETURN ||
		    (step->flow == PP_FLOW_JUMP && step->target != body->copies.items->entry &&
		     step->target != node->address && pp_flow_at(&body->graph, step->target)) ||
		    pp_body_innermost(body, node->address) != copy)
			continue;
		if (step->target && step->target != node->address &&
		    pp_image_symbol_at(locator->image, step->target, &callee, locator->err) &&
		    !pp_is_refusal(locator->err))
			return -1;
		out->any = true;
		if (!callee.name || step->target - callee.address > callee.local_entry)
			out->hidden++;
		else if (pp_is_mangled(callee.name) || strstr(callee.name, ".plt_"))
			out->namesakes += !!memmem(callee.name, strlen(callee.name), name, length);
		else
			out->namesakes += !strncmp(callee.name, name, length) &&
					  !is_word_char(callee.name[length]);
	}
	return 0;
}

/* 1 if the source has more calls of itself than the code, 0 if not, -1 on failure. */
static int lacks_calls(struct pp_locator *locator, const struct pp_body *body,
		       struct pp_body_instance *copy, struct mentions mentions, bool loops)
{
	const struct pp_image_info *info = pp_image_info(locator->image);
	bool hides_own_calls = info->is_library || info->kind == PP_IMAGE_MODULE;
	struct calls calls;

	if (count_calls(locator, body, copy, pp_die_name(&copy->die), &calls))
		return -1;
	/* Without a loop, only a formula can have replaced them, or a constant argument. */
	if (!loops)
		return mentions.bare && !calls.any && copy == body->copies.items;
	return mentions.bare + mentions.of_members >
	       calls.namesakes + (mentions.of_members || hides_own_calls ? calls.hidden : 0);
}

static bool has_label_up_to(Dwarf_Die *function, int line)
{
	Dwarf_Die origin = pp_die_origin(function), child;
	uint64_t at;

	pp_for_each_child(child, &origin)
		if (dwarf_tag(&child) == DW_TAG_label &&
		    pp_die_number(&child, DW_AT_decl_line, &at) && at <= (uint64_t)line)
			return true;
	return false;
}

/* False if the source is not at hand. */
static bool starts_loop(const struct open_source *source, const struct pp_row *row)
{
	static const char *const keywords[] = { "for", "while", "do" };

	if (!pp_same_file(source->file, row->file) ||
	    (size_t)row->line - 1 >= source->text->lines.count)
		return false;

	const char *text = source->text->lines.items[row->line - 1];

	text += strnlen(text, (size_t)row->column - 1);
	for (size_t i = 0; i < PP_COUNT(keywords); i++)
		if (pp_starts_with(text, keywords[i]) && !is_word_char(text[strlen(keywords[i])]))
			return true;
	return false;
}

/*
 * GCC puts the is_stmt row of a conditional loop before the loop head. So a path back to the row of
 * a function's first statement means recursion, a `goto`, or an endless loop. 1 if such a row is on
 * a cycle, 0 if not, -1 on failure. This needs no source, and finds mutual recursion.
 */
static int repeats_first_statement(const struct pp_body *body, const struct open_source *source,
				   struct pp_error *err)
{
	struct pp_body_instance *outer = body->copies.items;
	const struct pp_row *end = pp_body_rows_end(body), *first = NULL, *previous = NULL;
	const struct pp_row *opening = pp_body_row_from(body, outer->entry);
	int cycles = 0;

	for (const struct pp_row *row = opening; row < end && !first; row++)
		if (row->is_statement && !pp_same_position(row, opening))
			first = row;
	if (!body->has_markers || !first || !first->column ||
	    first->address > pp_flow_block_end(&body->graph, outer->entry) ||
	    pp_body_function_of(body, first) != outer ||
	    has_label_up_to(&outer->die, first->line) || starts_loop(source, first))
		return 0;
	/* An inlined recursion has its own sites. */
	PP_EACH(copy, &body->copies)
		if (copy != outer && pp_same_die(&copy->origin, &outer->origin))
			return 0;
	PP_EACH(row, &body->rows) {
		if (!row->is_statement || pp_body_function_of(body, row) != outer)
			continue;
		if (pp_same_position(row, first)) {
			/* All the statements of a macro have one position. */
			if (previous && pp_same_position(previous, first) &&
			    row->address < pp_flow_block_end(&body->graph, previous->address))
				return 0;
			/* A loop head at the entry has its own caution. */
			if (!cycles && row->address != outer->entry)
				cycles = pp_flow_is_on_cycle(&body->graph, row->address, NULL, err);
		}
		previous = row;
	}
	return cycles;
}

static int has_cycle(const struct pp_flow_graph *graph, const struct pp_flow_graph *own,
		     struct pp_error *err)
{
	const struct pp_flow_filter filter = { pp_flow_is_decided_by, own };
	int cycles = 0;

	PP_EACH(node, own)
		if (node->loop_end && !cycles)
			cycles = pp_flow_is_on_cycle(graph, node->address, &filter, err);
	return cycles;
}

static bool jumps_back(const struct pp_flow_graph *graph)
{
	PP_EACH(node, graph)
		if (node->loop_end)
			return true;
	return false;
}

/* 1 if recursive calls seem to bypass the function's entry, 0 if not, -1 on failure. */
static int loses_recursion(struct pp_locator *locator, struct pp_site *site)
{
	PP_AUTO_SEARCHED struct pp_searched searched = { 0 };
	PP_AUTO_VEC struct pp_flow_graph own = { 0 };
	struct pp_error *err = locator->err;
	const struct pp_body *body;
	struct open_source source = { 0 };
	struct mentions mentions;

	if (pp_locator_search(locator, &site->instance.function, &searched) ||
	    pp_flow_of_ranges(locator->image, &site->instance.die, &own, err))
		return -1;

	enum pp_compiler compiler = searched.function->producer.compiler;
	bool may_loop = jumps_back(&own);

	if (searched.function->is_unoptimized ||
	    (compiler != PP_COMPILER_GCC && compiler != PP_COMPILER_LLVM) ||
	    (site->inlined && !may_loop))
		return 0;
	if (find_mentions(locator, &source, &site->instance.die, &mentions))
		return -1;

	bool is_mentioned = mentions.bare || mentions.of_members;
	bool has_marks = may_loop && !site->inlined && compiler == PP_COMPILER_GCC;

	if (!is_mentioned && !has_marks)
		return 0;
	if (pp_function_body(searched.function, &body, err))
		return -1;

	int found = has_marks ? repeats_first_statement(body, &source, err) : 0;

	PP_EACH(copy, &body->copies)
		if (!found && is_mentioned && pp_same_die(&copy->die, &site->instance.die)) {
			int loops = has_cycle(&body->graph, &own, err);

			found = loops < 0 ? -1 : lacks_calls(locator, body, copy, mentions, loops);
		}
	return found;
}

int pp_caution_lost_recursion(struct pp_locator *locator, struct pp_sites *sites)
{

	PP_EACH(site, sites) {
		if (pp_image_step(locator->image, site - sites->items, sites->count, locator->err))
			return -1;
		if (locator->query->point->kind != PP_POINT_ENTRY &&
		    site->moment.kind == PP_MOMENT_LINE)
			continue;

		int loses = site->has_dwarf && !site->symbol.alternate_isa
				    ? loses_recursion(locator, site)
				    : 0;

		if (loses < 0 ||
		    (loses &&
		     pp_report_caution(locator->report, PP_CAUTION_INEXACT_COUNT, site->address,
				       locator->err,
				       "the compiler seems to have replaced recursive calls of "
				       "'%s' by a loop or a formula, and those do not fire",
				       site->function ?: "the function")))
			return -1;
	}
	return 0;
}
