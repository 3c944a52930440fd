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
