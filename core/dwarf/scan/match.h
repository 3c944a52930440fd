/* Tests a DIE's names against many queries at once. */
#ifndef PP_DWARF_SCAN_MATCH_H
#define PP_DWARF_SCAN_MATCH_H

#include "dwarf/scan/die.h"
#include "dwarf/scan/scan.h"

struct pp_query_word {
	const char *text;
	size_t length, query;
	size_t next; /* 1 + the index of the next word in its bucket, or 0 */
};

PP_VEC(pp_query_words, struct pp_query_word);

struct pp_matcher {
	const struct pp_queries *queries;
	struct pp_query_words words; /* of the queries that are not globs */
	size_t *buckets, bucket_mask;
	bool rules_out[UINT8_MAX + 1]; /* by a name's first character */
	bool has_mangled_word;
	struct pp_indexes globs;
};

/* It needs pp_matcher_fini even if this fails. */
bool pp_matcher_init(struct pp_matcher *matcher, const struct pp_queries *queries);
void pp_matcher_fini(struct pp_matcher *matcher);

/* Appends the queries that may pick a DIE of these names, perhaps twice. */
bool pp_matcher_match(const struct pp_matcher *matcher, const struct pp_die_names *names,
		      struct pp_indexes *out);

#endif
