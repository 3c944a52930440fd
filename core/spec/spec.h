/* A parsed request. Names are unescaped; an absent one is NULL. */
#ifndef PP_SPEC_H
#define PP_SPEC_H

#include "base/arena.h"
#include "base/text.h"
#include "base/vec.h"

enum {
	PP_MAX_SPEC_LENGTH = 65536,
	PP_MAX_ACCESSORS = 64,
};

enum pp_point_kind {
	PP_POINT_ENTRY,	  /* FUNC[@FILE] */
	PP_POINT_OFFSET,  /* FUNC[@FILE]+OFFSET, also for an offset of zero */
	PP_POINT_LINE,	  /* FUNC[@FILE]:LINE, counted from the function; or FILE:LINE */
	PP_POINT_PATTERN, /* FUNC[@FILE];PATTERN or FILE;PATTERN */
	PP_POINT_ADDRESS, /* 0xADDRESS */
	PP_POINT_USDT,	  /* %[sdt_PROVIDER:]NAME */
};

struct pp_point {
	enum pp_point_kind kind;
	bool is_return;
	const char *module; /* MODULE:FUNC */
	/* May be a glob, and may carry a C++ signature or a symbol's @VERSION or @@VERSION. */
	const char *function;
	const char *file;
	const char *pattern;
	const char *provider, *marker; /* the provider is without "sdt_" */
	uint64_t offset;
	uint64_t address;
	int line;
};

struct pp_accessor {
	enum {
		PP_ACCESS_ARROW,
		PP_ACCESS_DOT,
		PP_ACCESS_INDEX,
	} kind;
	const char *member;
	int64_t index;
};

struct pp_cast {
	enum {
		PP_CAST_NONE,
		PP_CAST_SIGNED,
		PP_CAST_UNSIGNED,
		PP_CAST_HEX,
		PP_CAST_STRING,
		PP_CAST_USER_STRING,
		PP_CAST_BITFIELD, /* bWIDTH@OFFSET/CONTAINER */
		PP_CAST_CHAR,
		PP_CAST_SYMBOL,
		PP_CAST_SYMBOL_STRING,
		PP_CAST_DENTRY_NAME, /* %pd */
		PP_CAST_FILE_NAME,   /* %pD */
	} kind;
	unsigned size; /* in bytes, the container's for a bitfield; 0 takes the variable's */
	unsigned bit_count, bit_offset;
	unsigned elements; /* TYPE[N], else 0 */
	const char *text;  /* as typed */
};

enum pp_argument_kind {
	PP_ARGUMENT_VARIABLE,
	PP_ARGUMENT_RETVAL, /* $retval, which may have accessors too */
	PP_ARGUMENT_PARAMS,
	PP_ARGUMENT_VARS,
	PP_ARGUMENT_RAW, /* tracefs fetch syntax, checked when it is lowered */
};

struct pp_argument {
	enum pp_argument_kind kind;
	const char *text; /* as typed, without NAME=, :TYPE and @user */
	const char *name;
	const char *variable; /* may be qualified, as ns::counter, or be $current */
	const struct pp_accessor *accessors;
	size_t accessor_count;
	struct pp_cast cast;
	bool user;
};

PP_VEC(pp_arguments, struct pp_argument);

struct pp_spec {
	const char *text;
	const char *point_text; /* as typed, for messages */
	const char *group, *event;
	struct pp_point point;
	struct pp_arguments arguments;
	struct pp_arena arena;
};

/* The argument of -L. Lines count from the function's declaration when one is named. */
struct pp_line_range {
	const char *function, *file;
	int first;
	int last; /* inclusive; INT_MAX when open */
};

int pp_line_range_parse(const char *text, struct pp_arena *arena, struct pp_line_range *out,
			struct pp_error *err);

/* Writes text that parses back to the same spec. */
void pp_spec_print(const struct pp_spec *spec, struct pp_text *out);
/* Whether a spec reads `name`, as it stands, as the name of a function. */
bool pp_spec_takes_function(const char *name);
/* Writes a function's name, with backslashes if a spec would read it as something else. */
void pp_spec_print_function(const char *name, struct pp_text *out);

/* Whether a source line matches a lazy pattern: a glob that ignores white space. */
bool pp_lazy_match(const char *pattern, const char *line);

#endif
