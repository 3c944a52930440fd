/* A parsed request. Names are unescaped; an absent one is NULL. */
#ifndef PP_SPEC_H
#define PP_SPEC_H

#include "base/arena.h"
#include "base/text.h"
#include "base/vec.h"

enum {
	PP_MAX_SPEC_LENGTH = 65536,
	PP_MAX_ACCESSORS = 64,
	PP_MAX_TERMS = 256, /* in one value or condition */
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
	bool every_line;    /* FUNC:* */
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

struct pp_term;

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
		PP_CAST_BYTES,
		PP_CAST_PATH,
		PP_CAST_ERRNO,
		PP_CAST_BIG_ENDIAN,
	} kind;
	unsigned size; /* in bytes, the container's for a bitfield; 0 takes the variable's */
	unsigned bit_count, bit_offset;
	unsigned elements; /* TYPE[N], else 0 */
	/* Of bytes[N] and string[N]. With tracefs, a constant N makes an array of strings. */
	const struct pp_term *length;
	const char *text; /* as typed */
};

enum pp_argument_kind {
	PP_ARGUMENT_VARIABLE,
	PP_ARGUMENT_RETVAL, /* $retval, which may have accessors too */
	PP_ARGUMENT_PARAMS,
	PP_ARGUMENT_VARS,
	PP_ARGUMENT_RAW,  /* tracefs fetch syntax, checked when it is lowered */
	PP_ARGUMENT_TERM, /* anything else */
};

struct pp_argument {
	enum pp_argument_kind kind;
	const char *text; /* as typed, without NAME=, :TYPE and @user */
	const char *name;
	const char *variable; /* may be qualified, as ns::counter, or be $current */
	const struct pp_accessor *accessors;
	size_t accessor_count;
	const struct pp_term *term;
	struct pp_cast cast;
	bool user;
};

enum pp_term_kind {
	PP_TERM_PATH, /* a variable or $retval with constant accessors, or a raw argument */
	PP_TERM_NUMBER,
	PP_TERM_STRING,
	PP_TERM_PID,
	PP_TERM_TID,
	PP_TERM_CPU,
	PP_TERM_COMM,
	PP_TERM_DURATION,
	/* Of `left`. */
	PP_TERM_MEMBER,
	PP_TERM_CAST,
	PP_TERM_CONTAINER,
	PP_TERM_AT_ENTRY,
	PP_TERM_POINTEE,
	PP_TERM_ADDRESS,
	PP_TERM_NEGATIVE,
	PP_TERM_COMPLEMENT,
	PP_TERM_NOT,
	/* Of `left` and `right`. */
	PP_TERM_ELEMENT,
	PP_TERM_MUL,
	PP_TERM_DIV,
	PP_TERM_MOD,
	PP_TERM_ADD,
	PP_TERM_SUB,
	PP_TERM_SHL,
	PP_TERM_SHR,
	PP_TERM_AND,
	PP_TERM_XOR,
	PP_TERM_OR,
	PP_TERM_LESS,
	PP_TERM_AT_MOST,
	PP_TERM_GREATER,
	PP_TERM_AT_LEAST,
	PP_TERM_EQUAL,
	PP_TERM_UNEQUAL,
	PP_TERM_BOTH,
	PP_TERM_EITHER,
};

/* An expression in C's notation. */
struct pp_term {
	enum pp_term_kind kind;
	const char *text; /* as typed */
	const struct pp_term *left, *right;
	/* Also holds the accessors of a member, and those from a container to its member. */
	struct pp_argument path;
	struct {
		uint64_t value;
		unsigned longs; /* how many L its suffix has */
		bool is_unsigned, is_decimal;
	} number;
	const char *string;
	struct {
		const char *name; /* without qualifiers, its words one space apart */
		unsigned pointers;
	} type;
};

PP_VEC(pp_arguments, struct pp_argument);

struct pp_spec {
	const char *text;
	const char *point_text; /* as typed, for messages */
	const char *group, *event;
	struct pp_point point;
	struct pp_arguments arguments;
	const struct pp_term *condition;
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
