#include "code/source_macros.h"

#include "base/text.h"
#include "dwarf/query.h"

enum {
	MAX_FILES = 32,
	MAX_NESTING = 16,
	MAX_USERS = 16,
	OF_ALL_DEFINITIONS = PP_MACRO_IS_CLOSED | PP_MACRO_DIVERTS,
};

struct definition {
	struct pp_token name; /* the rest of the definition follows its text */
	bool is_read;
	struct pp_macro_flow flow;
};

struct pp_macros {
	struct pp_strings paths; /* the file's, then those of its headers */
	PP_VEC(definitions, struct definition) definitions; /* by name */
	struct pp_arena arena;
	int nesting;
};

/* Finding the definitions. */

void pp_macros_free(struct pp_macros *macros)
{
	pp_vec_fini(&macros->paths);
	pp_vec_fini(&macros->definitions);
	pp_arena_fini(&macros->arena);
	free(macros);
}

static int add_definition(struct pp_macros *macros, const struct pp_strings *lines, size_t index,
			  const char *name, struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text text = { 0 };
	struct definition definition = { .is_read = false };

	pp_text_add(&text, "%s", name);
	while (pp_is_continued(lines->items[index]) && ++index < lines->count)
		pp_text_add(&text, "%s", lines->items[index]);
	definition.name.text = pp_text_chars(&text);
	if (pp_text_check(&text, err) || pp_arena_keep(&macros->arena, &definition.name.text, err))
		return -1;
	while (pp_is_word_char(name[definition.name.length]))
		definition.name.length++;
	return pp_vec_push(&macros->definitions, definition, err);
}

static int add_header(struct pp_macros *macros, const char *includer, const char *quoted,
		      struct pp_error *err)
{
	const char *slash = strrchr(includer, '/');

	if (*quoted++ != '"' || macros->paths.count == MAX_FILES)
		return 0;

	const char *path =
		pp_arena_printf(&macros->arena, "%.*s%.*s", slash ? (int)(slash + 1 - includer) : 0,
				includer, (int)strcspn(quoted, "\""), quoted);

	if (!path)
		return pp_fail_no_memory(err);
	return pp_strings_contain(&macros->paths, path) ? 0
							: pp_vec_push(&macros->paths, path, err);
}

static int read_file(struct pp_macros *macros, const struct pp_source *source, struct pp_error *err)
{
	for (size_t i = 0; i < source->lines.count; i++) {
		const char *directive = pp_directive_of(source->lines.items[i]);

		if (!directive)
			continue;

		const char *operand = directive + strcspn(directive, " \t\"");

		operand += strspn(operand, " \t");
		if ((pp_starts_with(directive, "define") &&
		     add_definition(macros, &source->lines, i, operand, err)) ||
		    (pp_starts_with(directive, "include") &&
		     add_header(macros, source->path, operand, err)))
			return -1;
	}
	return 0;
}

static int compare_definitions(const void *a, const void *b)
{
	return pp_compare_tokens(&((const struct definition *)a)->name,
				 &((const struct definition *)b)->name);
}

static int read_files(struct pp_macros *macros, const struct pp_source *source,
		      struct pp_error *err)
{
	const char *path = source->path;

	if (pp_arena_keep(&macros->arena, &path, err) || pp_vec_push(&macros->paths, path, err) ||
	    read_file(macros, source, err))
		return -1;
	for (size_t i = 1; i < macros->paths.count; i++) {
		PP_CLEANUP(pp_source_fini) struct pp_source header = { 0 };

		if (pp_source_read(macros->paths.items[i], NULL, NULL, UINT64_MAX, &header, err)
			    ? err->reason == PP_NO_MEMORY
			    : read_file(macros, &header, err))
			return -1;
	}
	pp_vec_sort(&macros->definitions, compare_definitions);
	return 0;
}

int pp_read_macros(const struct pp_source *source, struct pp_macros **out, struct pp_error *err)
{
	if (!(*out = calloc(1, sizeof(**out))))
		return pp_fail_no_memory(err);
	if (!read_files(*out, source, err))
		return 0;
	pp_macros_free(PP_TAKE(*out));
	return -1;
}

static void free_macros(void *data)
{
	pp_macros_free(data);
}

int pp_image_macros(struct pp_image *image, const struct pp_source *source, struct pp_macros **out,
		    struct pp_error *err)
{
	struct pp_image_cache *slot = pp_image_cache(image, PP_CACHED_MACROS);

	if ((*out = slot->data) && !strcmp((*out)->paths.items[0], source->path))
		return 0;
	if (pp_read_macros(source, out, err))
		return -1;
	if (slot->data)
		free_macros(slot->data);
	*slot = (struct pp_image_cache){ *out, free_macros };
	return 0;
}

/* Reading one. */

static void add_flow(struct pp_macro_flow *sum, struct pp_macro_flow part)
{
	sum->traits |= part.traits & ~OF_ALL_DEFINITIONS;
	if (sum->label.text && part.label.text && pp_compare_tokens(&sum->label, &part.label))
		sum->traits |= PP_MACRO_ROAMS;
	if (part.label.text)
		sum->label = part.label;
}

static struct pp_macro_flow flow_of_keyword(const struct pp_token *at, const struct pp_token *end)
{
	static const struct {
		const char *word;
		unsigned traits;
	} keywords[] = { { "return", PP_MACRO_RETURNS | PP_MACRO_DIVERTS },
			 { "break", PP_MACRO_BREAKS | PP_MACRO_DIVERTS },
			 { "continue", PP_MACRO_CONTINUES | PP_MACRO_DIVERTS },
			 { "case", PP_MACRO_HAS_CASE },
			 { "for", PP_MACRO_LOOPS } };

	if (pp_token_is(at, "goto") && end - at > 1)
		return (struct pp_macro_flow){ PP_MACRO_DIVERTS, at[1] };
	if (pp_token_is(at, "while") && end - at > 3 &&
	    !(pp_is_false(at + 2) && pp_token_is(at + 3, ")")))
		return (struct pp_macro_flow){ .traits = PP_MACRO_LOOPS };
	for (size_t i = 0; i < PP_COUNT(keywords); i++)
		if (pp_token_is(at, keywords[i].word))
			return (struct pp_macro_flow){ .traits = keywords[i].traits };
	return (struct pp_macro_flow){ 0 };
}

/* What follows one of the macro's own loops or switches is taken to be inside that. */
static unsigned captured_by(const struct pp_token *token)
{
	if (pp_token_is(token, "switch"))
		return PP_MACRO_BREAKS | PP_MACRO_HAS_CASE;
	return pp_token_is(token, "do") || pp_token_is(token, "for") || pp_token_is(token, "while")
		       ? PP_MACRO_BREAKS | PP_MACRO_CONTINUES
		       : 0;
}

static int read_body(struct pp_macros *macros, const struct pp_token *first,
		     const struct pp_token *end, struct pp_macro_flow *out, struct pp_error *err)
{
	/* A block around the whole body does not make its statements conditional. */
	int depth = -(pp_token_is(first, "{") || pp_token_is(first, "do"));
	unsigned captured = 0, last = 0; /* the second has the traits of its last statement */

	for (const struct pp_token *at = first; at < end; at++) {
		struct pp_macro_flow part = flow_of_keyword(at, end);

		if (pp_macro_flow(macros, at, &part, err) < 0)
			return -1;
		if (part.traits & captured)
			part.traits &= ~(captured | PP_MACRO_DIVERTS);
		add_flow(out, part);
		if (!depth && pp_is_word_char(*at->text) &&
		    (at == first || strchr(";{}:", *at[-1].text)))
			last = part.traits;
		captured |= captured_by(at);
		depth += (*at->text == '{') - (*at->text == '}');
	}
	out->traits |= last & OF_ALL_DEFINITIONS;
	if (strchr(";}", *end[-1].text))
		out->traits |= PP_MACRO_IS_CLOSED;
	return 0;
}

static int read_definition(struct pp_macros *macros, struct definition *definition,
			   struct pp_error *err)
{
	const char *body = definition->name.text + definition->name.length;
	PP_AUTO_VEC struct pp_tokens tokens = { 0 };
	int status = 0;

	if (definition->is_read || macros->nesting == MAX_NESTING)
		return 0;
	definition->is_read = true;
	if (*body == '(')
		body = strchr(body, ')') ? strchr(body, ')') + 1 : "";
	if (pp_split_tokens(body, &tokens, err))
		return -1;
	macros->nesting++;
	if (tokens.count)
		status = read_body(macros, tokens.items, tokens.items + tokens.count,
				   &definition->flow, err);
	macros->nesting--;
	return status;
}

int pp_macro_flow(struct pp_macros *macros, const struct pp_token *name, struct pp_macro_flow *out,
		  struct pp_error *err)
{
	struct definition *all = macros->definitions.items;
	size_t count = macros->definitions.count;
	size_t first = PP_COUNT_LEADING(i, count, pp_compare_tokens(&all[i].name, name) < 0);
	size_t end = PP_COUNT_LEADING(i, count, pp_compare_tokens(&all[i].name, name) <= 0);

	if (first == end)
		return 0;
	*out = (struct pp_macro_flow){ .traits = OF_ALL_DEFINITIONS };
	for (size_t i = first; i < end; i++) {
		if (read_definition(macros, &all[i], err))
			return -1;
		add_flow(out, all[i].flow);
		out->traits &= all[i].flow.traits | ~OF_ALL_DEFINITIONS;
	}
	return 1;
}

static bool uses(const struct definition *definition, const struct pp_token *word)
{
	const char *body = definition->name.text + definition->name.length;
	const char *end = body + strlen(body);

	for (const char *at = body; (at = memmem(at, end - at, word->text, word->length)); at++)
		if (!pp_is_word_char(at[-1]) && !pp_is_word_char(at[word->length]))
			return true;
	return false;
}

static bool holds(const struct pp_tokens *tokens, const struct pp_token *wanted)
{
	PP_EACH(token, tokens)
		if (!pp_compare_tokens(token, wanted))
			return true;
	return false;
}

int pp_macros_that_use(const struct pp_macros *macros, struct pp_token word, struct pp_tokens *out,
		       struct pp_error *err)
{
	for (size_t next = out->count;; word = out->items[next++]) {
		PP_EACH(definition, &macros->definitions)
			if (out->count < MAX_USERS && uses(definition, &word) &&
			    !holds(out, &definition->name) &&
			    pp_vec_push(out, definition->name, err))
				return -1;
		if (next == out->count)
			return 0;
	}
}
