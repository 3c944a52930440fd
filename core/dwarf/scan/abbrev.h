/* Abbreviations, compiled into the few steps that it takes to skip a DIE or read its names. */
#ifndef PP_DWARF_SCAN_ABBREV_H
#define PP_DWARF_SCAN_ABBREV_H

#include "dwarf/scan/form.h"

/* The attributes whose values the scanner reads. */
enum pp_role {
	PP_ATTR_OTHER,
	PP_ATTR_SIBLING,
	PP_ATTR_NAME,
	PP_ATTR_LINKAGE_NAME,
	/* The links to a DIE that may have the names. */
	PP_ATTR_ORIGIN,
	PP_ATTR_SPECIFICATION,
	PP_ATTR_COUNT,
};

/* Skips some bytes, then reads a value. The last step has form 0, and only skips. */
struct pp_abbrev_step {
	uint16_t form;
	uint8_t skip;
	uint8_t role;
};

enum pp_abbrev_flag {
	PP_HAS_CHILDREN = 1 << 0,
	PP_HAS_FIXED_SIZE = 1 << 1,
	PP_HAS_FIXED_SIBLING = 1 << 2, /* a DW_FORM_ref4 at a known place */
	PP_HAS_NAME_STEPS = 1 << 3,    /* without it, only DW_AT_sibling is read */
	/* The kinds of query that the DIE can match. */
	PP_IS_CODE = 1 << 4,
	PP_IS_GLOBAL = 1 << 5,
	PP_IS_TYPE = 1 << 6,
	PP_IS_EXTERN = 1 << 7,
	/* The kind of scope that it opens, which decides whether its children are searched. */
	PP_OPENS_NAMESPACE = 1 << 8,
	PP_OPENS_TYPE = 1 << 9,
	PP_OPENS_CODE = 1 << 10,
	PP_IS_SUBPROGRAM = 1 << 11,
};

struct pp_abbrev {
	uint16_t flags;
	uint8_t size, sibling_at;
	uint32_t first_step;
	uint32_t offset; /* of its tag, in the table */
};

PP_VEC(pp_abbrev_list, struct pp_abbrev);
PP_VEC(pp_abbrev_steps, struct pp_abbrev_step);

/* A zeroed one is empty. */
struct pp_abbrevs {
	struct pp_abbrev_list by_code; /* from code 1 */
	struct pp_abbrev_steps steps;
	bool has_siblings;
	bool refers_out;      /* some attribute may refer to a DIE of another unit */
	bool has_other_links; /* an origin or a specification that is no DW_FORM_ref4 */
};

/*
 * The compiled table, or NULL if it cannot be read or its codes do not count up from 1. It is
 * cached for all threads, unless only one unit uses it and `scratch` is given: then it is built
 * there.
 */
const struct pp_abbrevs *pp_abbrevs_of(struct pp_abbrev_table *table, struct pp_abbrevs *scratch);
void pp_abbrevs_fini(struct pp_abbrevs *abbrevs);
void pp_abbrevs_free(struct pp_abbrevs *abbrevs);

/* False if no DIE that uses the table takes its name from another unit. Compiles nothing. */
bool pp_abbrevs_may_link_out(const struct pp_abbrev_table *table);

/* Whether the non-zero byte at `at` starts an abbreviation: it follows the last one's 0, 0. */
static inline bool pp_starts_abbrev(struct pp_bytes table, const uint8_t *at)
{
	return at == table.data || (at - table.data >= 2 && !at[-1] && !at[-2]);
}

/* An attribute and its form; both are 0 after an abbreviation's last. */
struct pp_attribute_spec {
	uint64_t name, form, implicit;
};

static inline struct pp_attribute_spec pp_read_attribute_spec(struct pp_reader *table)
{
	struct pp_attribute_spec spec = { .name = pp_read_short_uleb(table) };

	spec.form = pp_read_short_uleb(table);
	if (spec.form == DW_FORM_implicit_const)
		spec.implicit = pp_read_short_uleb(table);
	return spec;
}

#endif
