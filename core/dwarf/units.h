/* The units of a file's DWARF, and which of them holds an address. */
#ifndef PP_DWARF_UNITS_H
#define PP_DWARF_UNITS_H

#include "dwarf/die.h"

/* One address range of a unit or function. */
struct pp_owned_range {
	uint64_t start, end;
	uint64_t reach; /* the highest end up to here, since ranges may overlap */
	size_t owner;
};

PP_VEC(pp_owned_ranges, struct pp_owned_range);

/* Each part is filled on first use. Start with `handle` set and the rest zero. */
struct pp_units {
	Dwarf *handle;
	const struct pp_partial_info *partial; /* NULL once all units are in memory */
	bool listed, mapped;
	unsigned raw_searches; /* of .debug_aranges, without libdw */
	struct pp_dies dies;
	struct pp_owned_ranges ranges;
	void *functions; /* a tsearch tree of each unit's function ranges */
};

void pp_units_fini(struct pp_units *units);
/* Brings all units into memory. The functions below do so themselves if they need it. */
int pp_units_complete(struct pp_units *units, struct pp_error *err);

/*
 * Every unit, borrowed: a split unit in place of its skeleton, and last the units of the dwz file
 * that this file imports. A missing split unit is PP_NO_DEBUG_INFO.
 */
int pp_units_list(struct pp_units *units, const struct pp_dies **out, struct pp_error *err);
int pp_units_unit_at(struct pp_units *units, uint64_t address, Dwarf_Die *out,
		     struct pp_error *err);
int pp_units_function_at(struct pp_units *units, uint64_t address, Dwarf_Die *out,
			 struct pp_error *err);

/* The file that holds a skeleton's split unit, and the attribute that names it; or NULL. */
const char *pp_split_file_name(Dwarf_Die *skeleton, Dwarf_Attribute *attribute);
/* Where in .debug_info the unit with that code seems to start. It opens no unit. */
bool pp_units_guess_offset(struct pp_units *units, uint64_t address, uint64_t *out);

#endif
