/* From an argument at a site to a value expression. */
#ifndef PP_VALUE_H
#define PP_VALUE_H

#include "expr/expr.h"
#include "site/site.h"
#include "type/type.h"

struct pp_value {
	const char *name; /* valid and distinct in its event, once resolved */
	bool unnamed;	  /* the name is the kernel's own "argN" */
	const char *text; /* what the user asked for, or the variable that $params stands for */
	/*
	 * The number, extended to 64 bits by its type; for a string or an array cast, the address.
	 * NULL for a raw argument that only tracefs can evaluate.
	 */
	const struct pp_expr *expr;
	/* How it is shown. The kind is never PP_CAST_NONE or PP_CAST_BITFIELD, nor the size 0. */
	struct pp_cast format;
	struct pp_type_view type; /* before any cast; its `ops` are NULL if the source gives none */
	bool user;		  /* the string or array is in user space */
	const char *raw;	  /* FETCH[:TYPE] that tracefs takes as it stands, or NULL */
	/* "%pd" or "%pD" if the kernel must find the name from `expr` itself; or NULL. */
	const char *name_type;
	/* An assumption that the probe cannot check, worded to follow the name; or NULL. */
	const char *caution;
};

PP_VEC(pp_values, struct pp_value);

/* The variables that can be named at one site. It borrows its arguments. */
struct pp_scope;

int pp_scope_new(struct pp_image *image, const struct pp_target *target, const struct pp_site *site,
		 bool is_return, struct pp_arena *arena, struct pp_scope **out,
		 struct pp_error *err);
void pp_scope_free(struct pp_scope *scope);
/* The quirks that have shaped or refused its values so far, a bit for each. */
uint64_t pp_scope_quirks(const struct pp_scope *scope);

/* In a return probe: PP_NOT_ENTRY unless the kernel saves the arguments at the entry. */
int pp_scope_check_saves_arguments(const struct pp_scope *scope, struct pp_error *err);

/* For any argument but $params and $vars. The value lives in the scope's arena. */
int pp_scope_value(struct pp_scope *scope, const struct pp_argument *argument, struct pp_value *out,
		   struct pp_error *err);

/* The same for two scopes where a name means one local; NULL if it means none. */
int pp_scope_local_identity(struct pp_scope *scope, const char *name, const void **out,
			    struct pp_error *err);
/* The lines, counted from the function's declaration, at which a local may have a location. */
int pp_scope_live_lines(struct pp_scope *scope, const char *variable, struct pp_line_numbers *out,
			struct pp_error *err);

struct pp_variable {
	const char *name;
	enum pp_variable_class class;
	const char *type;  /* spelt in C */
	bool is_aggregate; /* only its members or elements can be fetched */
	bool has_die;	   /* false with BTF */
	Dwarf_Die die;
};

PP_VEC(pp_variables, struct pp_variable);

/* Appends the visible variables of the classes up to `widest`, parameters first and in order. */
int pp_scope_variables(struct pp_scope *scope, enum pp_variable_class widest,
		       struct pp_variables *out, struct pp_error *err);

#endif
