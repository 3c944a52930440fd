/* What DW_AT_producer says of the compiler that built a unit. */
#ifndef PP_DWARF_PRODUCER_H
#define PP_DWARF_PRODUCER_H

#include "dwarf/dwarf.h"

enum pp_compiler {
	PP_COMPILER_OTHER,
	PP_COMPILER_GCC,
	PP_COMPILER_LLVM, /* with any front end */
	PP_COMPILER_GO,	  /* Go's own, not gccgo */
};

struct pp_producer {
	enum pp_compiler compiler;
	unsigned version; /* the major release of GCC or LLVM; 0 if unknown */
	bool has_options; /* GCC recorded its command line */
	bool optimizes;	  /* by those options, or by Go's */
};

struct pp_producer pp_producer_parse(const char *text);
/* Of the unit that holds the DIE. pp_producer_of remembers the answer. */
struct pp_producer pp_producer_read(Dwarf_Die *die);

#endif
