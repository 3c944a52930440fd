#include "dwarf/scan/match.h"

#include "base/names.h"

static size_t *bucket_of(const struct pp_matcher *matcher, const char *word, size_t length)
{
	uint32_t hash = 0;

	for (size_t i = 0; i < length; i++)
		hash = hash * 33 + (uint8_t)word[i];
	return &matcher->buckets[hash & matcher->bucket_mask];
}

static bool add_words(struct pp_matcher *matcher, size_t query)
{
	struct pp_query_word word = { .text = matcher->queries->items[query].pattern,
				      .query = query };
	struct pp_error ignored;

	for (; (word.text = pp_first_word(word.text, &word.length)); word.text += word.length)
		if (pp_vec_push(&matcher->words, word, &ignored))
			return false;
	return true;
}

bool pp_matcher_init(struct pp_matcher *matcher, const struct pp_queries *queries)
{
	struct pp_error ignored;
	size_t size = 256;

	*matcher = (struct pp_matcher){ .queries = queries };
	for (size_t i = 0; i < queries->count; i++)
		if (queries->items[i].is_glob ? pp_vec_push(&matcher->globs, i, &ignored)
					      : !add_words(matcher, i))
			return false;
	for (size_t c = 0; c < PP_COUNT(matcher->rules_out); c++)
		matcher->rules_out[c] = pp_is_word_char((char)c);
	PP_EACH(word, &matcher->words) {
		matcher->rules_out[(uint8_t)*word->text] = false;
		matcher->has_mangled_word |= pp_is_mangled(word->text);
	}
	while (size < 4 * matcher->words.count)
		size *= 2;
	matcher->bucket_mask = size - 1;
	matcher->buckets = calloc(size, sizeof(*matcher->buckets));
	for (size_t i = 0; matcher->buckets && i < matcher->words.count; i++) {
		struct pp_query_word *word = &matcher->words.items[i];
		size_t *bucket = bucket_of(matcher, word->text, word->length);

		word->next = *bucket;
		*bucket = i + 1;
	}
	return matcher->buckets;
}

void pp_matcher_fini(struct pp_matcher *matcher)
{
	pp_vec_fini(&matcher->words);
	pp_vec_fini(&matcher->globs);
	free(matcher->buckets);
}

static bool match_word(const struct pp_matcher *matcher, const char *name, struct pp_indexes *out)
{
	if (!name || matcher->rules_out[(uint8_t)*name] ||
	    (pp_is_mangled(name) && !matcher->has_mangled_word))
		return true;

	size_t length;
	const char *text = pp_first_word(name, &length);
	struct pp_error ignored;

	for (size_t link = text ? *bucket_of(matcher, text, length) : 0; link;) {
		const struct pp_query_word *word = &matcher->words.items[link - 1];
		const struct pp_query *query = &matcher->queries->items[word->query];

		if (word->length == length && memcmp(word->text, text, length) == 0 &&
		    (pp_query_is_exact(query) ? !strcmp(query->pattern, name)
					      : !!strstr(name, query->keyword)) &&
		    pp_vec_push(out, word->query, &ignored))
			return false;
		link = word->next;
	}
	return true;
}

bool pp_matcher_match(const struct pp_matcher *matcher, const struct pp_die_names *names,
		      struct pp_indexes *out)
{
	struct pp_error ignored;

	PP_EACH(glob, &matcher->globs)
		if (pp_query_verdict(&matcher->queries->items[*glob], names->name,
				     names->linkage_name) != PP_NOT_PICKED &&
		    pp_vec_push(out, *glob, &ignored))
			return false;
	return match_word(matcher, names->name, out) &&
	       (pp_query_is_exact(matcher->queries->items) ||
		match_word(matcher, names->linkage_name, out));
}
