/* Reading raw DIEs. A false or NULL result means that the scanner cannot read the input. */
#ifndef PP_DWARF_SCAN_DIE_H
#define PP_DWARF_SCAN_DIE_H

#include "dwarf/scan/abbrev.h"

/* A unit that is ready to be read. */
struct pp_open_unit {
	const struct pp_scan_unit *unit;
	const struct pp_abbrevs *abbrevs;
	struct pp_bytes str_offsets; /* this unit's part of .debug_str_offsets */
};

/* Leaves the abbreviations uncompiled: enough for pp_read_attributes and pp_unit_string. */
bool pp_peek_unit(const struct pp_scan_unit *unit, struct pp_open_unit *out);
/* `scratch` is as for pp_abbrevs_of. */
bool pp_open_unit(const struct pp_scan_unit *unit, struct pp_abbrevs *scratch,
		  struct pp_open_unit *out);

static inline struct pp_reader pp_unit_reader(const struct pp_scan_unit *unit, const uint8_t *at)
{
	return (struct pp_reader){ at, unit->end, unit->file->big_endian, false };
}

/* Steps over the attributes of a DIE whose code has been read. Absent roles are left alone. */
void pp_read_roles(const struct pp_open_unit *open, const struct pp_abbrev *abbrev,
		   struct pp_reader *reader, struct pp_form_value roles[PP_ATTR_COUNT]);

/* A DW_AT_sibling that points backwards or out of the unit counts as an overrun. */
static inline void pp_jump_to_sibling(struct pp_reader *reader, const struct pp_scan_unit *unit,
				      uint64_t sibling)
{
	uint64_t here = (uint64_t)(reader->at - unit->start);

	pp_read_bytes(reader, sibling >= here ? sibling - here : UINT64_MAX);
}

/*
 * Steps over a DIE's attributes, and over its children too if `leap` is set and it has
 * DW_AT_sibling. Returns whether children come next.
 */
static inline bool pp_cross_die(const struct pp_open_unit *open, const struct pp_abbrev *abbrev,
				bool leap, struct pp_reader *reader)
{
	const struct pp_scan_unit *unit = open->unit;
	bool has_children = abbrev->flags & PP_HAS_CHILDREN;

	if (leap && abbrev->flags & PP_HAS_FIXED_SIBLING) {
		pp_read_bytes(reader, abbrev->sibling_at);
		pp_jump_to_sibling(reader, unit, pp_read_uint(reader, 4));
		return false;
	}
	if (abbrev->flags & PP_HAS_FIXED_SIZE) {
		pp_read_bytes(reader, abbrev->size);
		return has_children;
	}

	struct pp_form_value roles[PP_ATTR_COUNT], *sibling = &roles[PP_ATTR_SIBLING];
	/* A copy, so that the caller's can stay in registers. */
	struct pp_reader attributes = *reader;

	sibling->form = 0;
	pp_read_roles(open, abbrev, &attributes, roles);
	reader->at = attributes.at;
	reader->overrun = attributes.overrun;
	if (!leap || sibling->form < DW_FORM_ref1 || sibling->form > DW_FORM_ref_udata)
		return has_children;
	pp_jump_to_sibling(reader, unit, sibling->number);
	return false;
}

const char *pp_unit_string(const struct pp_open_unit *open, struct pp_form_value value);

/* Follows DW_AT_abstract_origin and DW_AT_specification, as pp_die_name does. NULL if absent. */
struct pp_die_names {
	const char *name, *linkage_name;
};

bool pp_read_names(const struct pp_open_unit *open, const uint8_t *die, struct pp_die_names *out);

/* Reads the attributes in `names` by parsing the raw abbreviation. Absent ones get form 0. */
bool pp_read_attributes(const struct pp_open_unit *open, const uint8_t *die, size_t count,
			const unsigned *names, struct pp_form_value *out);

#endif
