#include "dwarf/language.h"

#include "dwarf/die.h"

/* From dwarfstd.org's registry. Older headers of libdw lack them. */
enum {
	LANG_CXX17 = 0x2a,
	LANG_CXX20 = 0x2b,
	LANG_C17 = 0x2c,
	LANG_ASSEMBLY = 0x31,
	LANG_CXX23 = 0x3a,
	LANG_C23 = 0x3e,

	AT_LANGUAGE_NAME = 0x90,
	LNAME_C = 0x03,
	LNAME_CXX = 0x04,
	LNAME_GO = 0x0a,
	LNAME_RUST = 0x19,
	LNAME_SWIFT = 0x1a,
	LNAME_ASSEMBLY = 0x1d,
};

enum pp_language pp_language_of_code(uint64_t code)
{
	switch (code) {
	case DW_LANG_Mips_Assembler:
	case LANG_ASSEMBLY:
		return PP_LANGUAGE_ASSEMBLY;
	case DW_LANG_C:
	case DW_LANG_C89:
	case DW_LANG_C99:
	case DW_LANG_C11:
	case LANG_C17:
	case LANG_C23:
		return PP_LANGUAGE_C;
	case DW_LANG_C_plus_plus:
	case DW_LANG_C_plus_plus_03:
	case DW_LANG_C_plus_plus_11:
	case DW_LANG_C_plus_plus_14:
	case LANG_CXX17:
	case LANG_CXX20:
	case LANG_CXX23:
		return PP_LANGUAGE_CXX;
	case DW_LANG_Go:
		return PP_LANGUAGE_GO;
	case DW_LANG_Rust:
		return PP_LANGUAGE_RUST;
	case DW_LANG_Swift:
		return PP_LANGUAGE_SWIFT;
	default:
		return PP_LANGUAGE_OTHER;
	}
}

static enum pp_language language_of_name(uint64_t name)
{
	switch (name) {
	case LNAME_ASSEMBLY:
		return PP_LANGUAGE_ASSEMBLY;
	case LNAME_C:
		return PP_LANGUAGE_C;
	case LNAME_CXX:
		return PP_LANGUAGE_CXX;
	case LNAME_GO:
		return PP_LANGUAGE_GO;
	case LNAME_RUST:
		return PP_LANGUAGE_RUST;
	case LNAME_SWIFT:
		return PP_LANGUAGE_SWIFT;
	default:
		return PP_LANGUAGE_OTHER;
	}
}

enum pp_language pp_unit_language(Dwarf_Die *unit)
{
	uint64_t value = 0;

	if (pp_die_number(unit, AT_LANGUAGE_NAME, &value))
		return language_of_name(value);
	pp_die_number(unit, DW_AT_language, &value);
	return pp_language_of_code(value);
}

enum pp_language pp_function_language(Dwarf_Die *function)
{
	Dwarf_Die origin = pp_die_origin(function), unit;

	return dwarf_diecu(&origin, &unit, NULL, NULL) ? pp_unit_language(&unit)
						       : PP_LANGUAGE_OTHER;
}

bool pp_unit_is_c_family(Dwarf_Die *unit)
{
	enum pp_language language = pp_unit_language(unit);
	uint64_t code = 0;

	pp_die_number(unit, DW_AT_language, &code);
	return language == PP_LANGUAGE_C || language == PP_LANGUAGE_CXX || code == DW_LANG_ObjC ||
	       code == DW_LANG_ObjC_plus_plus;
}
