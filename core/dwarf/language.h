/* A unit's source language, as far as the resolver tells languages apart. */
#ifndef PP_DWARF_LANGUAGE_H
#define PP_DWARF_LANGUAGE_H

#include "dwarf/dwarf.h"

enum pp_language {
	PP_LANGUAGE_OTHER,
	PP_LANGUAGE_ASSEMBLY,
	PP_LANGUAGE_C,
	PP_LANGUAGE_CXX,
	PP_LANGUAGE_GO,
	PP_LANGUAGE_RUST,
	PP_LANGUAGE_SWIFT,
};

/* From a value of DW_AT_language. */
enum pp_language pp_language_of_code(uint64_t code);
enum pp_language pp_unit_language(Dwarf_Die *unit);
/* Of the unit that declares it, which with LTO is not the one that has its code. */
enum pp_language pp_function_language(Dwarf_Die *function);
/* C, C++ or Objective-C. */
bool pp_unit_is_c_family(Dwarf_Die *unit);

#endif
