/* What the parts of the value layer share about one site. */
#ifndef PP_SCOPE_H
#define PP_SCOPE_H

#include "quirks/stack.h"
#include "value/capture.h"
#include "value/loclist.h"
#include "value/object.h"
#include "value/signature.h"

/* A parameter or local variable of the site's function. */
struct pp_local {
	const char *name;
	Dwarf_Die die;
	const void *origin; /* its abstract DIE's identity */
	bool is_parameter;
	/* It is not the function's: an `extern`, a using-declaration or a named constant. */
	bool is_foreign;
	bool is_escaped;  /* Go moved it to the heap, and the DIE is its address */
	bool in_scope;	  /* its block holds the site's address */
	bool is_of_macro; /* it has a namesake, and its block lies all on the site's line */
	int depth;	  /* of its block; negative for other functions inlined at the site */
	uint32_t order;	  /* of declaration */
};

PP_VEC(pp_local_list, struct pp_local *);

struct pp_scope {
	struct pp_image *image;
	const struct pp_target *target;
	struct pp_site site;
	bool is_return;
	struct pp_builder builder;
	struct pp_dwarf *dwarf;	  /* or NULL */
	struct pp_error no_dwarf; /* why not */
	struct pp_arena locals;	  /* holds those that were looked up */
	bool has_directives;
	struct pp_dies directives;   /* the using-directives among the locals that hold here */
	bool has_doubtful_directive; /* one of them may not */
	struct pp_quirks quirks;
	struct pp_function *function; /* the site's; NULL without DWARF */
	struct pp_stack stack;
	struct {
		bool is_checked, is_contradicted;
	} convention; /* see pp_check_code_keeps_convention */
	bool is_traced;
	bool saves_registers; /* a second probe can keep those of the function's entry */
	struct pp_entry_finder entry_finder; /* cleared once it has run */
	/* With that probe: the start of the out-of-line function's call, or why it is not seen. */
	struct pp_scope *entry;
	struct pp_error no_entry;
	bool reads_late_thread_pointer; /* the last value does; see is_saved_late */
	const char *doubt;		/* about the last variable's location; see pp_machine */
	/* The last name that was looked up, and the last member selected since; or NULL. */
	const char *variable, *member;
	bool is_thread_local;	/* that variable is */
	bool is_raw_tracepoint; /* its arguments come as an array, not in registers */
};

/* value.c */

/* Follows a variable, $retval or raw argument through its accessors. `subject` names each step. */
int pp_locate_path(struct pp_scope *scope, const struct pp_argument *path, struct pp_text *subject,
		   struct pp_object *out, struct pp_error *err);
int pp_follow_accessors(struct pp_scope *scope, const struct pp_argument *path,
			struct pp_text *subject, struct pp_object *object, struct pp_error *err);
/* Any argument but $params and $vars, with its cast; the message lacks its subject. */
int pp_follow_and_cast(struct pp_scope *scope, const struct pp_argument *argument,
		       struct pp_text *subject, struct pp_value *out, struct pp_error *err);
/* Refuses what has changed between the moment and the probe. `is_address` says that it is read. */
int pp_check_not_overwritten(struct pp_scope *scope, const struct pp_expr *expr, bool is_address,
			     struct pp_error *err);
/* In a kernel's return probe, rewrites a parameter's registers as the saved $argN. */
int pp_keep_until_return(struct pp_scope *scope, const struct pp_expr **expr, struct pp_error *err);
/* Puts the subject before the message. */
int pp_fail_about(const struct pp_text *subject, struct pp_error *err);

/* stores.c */

/* Refuses a read of memory if a store to it is on the wrong side of the site. */
int pp_check_store_order(struct pp_scope *scope, const struct pp_expr *expr, struct pp_error *err);
/* The rest of a whole object is still worth showing, so there it only sets `caution`. */
int pp_doubt_store_order(struct pp_scope *scope, const struct pp_expr *address, uint64_t size,
			 const char **caution, struct pp_error *err);

/* term.c */

int pp_locate_term(struct pp_scope *scope, const struct pp_term *term, bool user,
		   struct pp_text *subject, struct pp_object *out, struct pp_error *err);

/* entry.c */

/* The scope at the start of this call, which may be `scope` itself. */
int pp_scope_entry(struct pp_scope *scope, struct pp_scope **out, struct pp_error *err);
/* Turns an object of the entry's scope into one that holds what was saved of it there. */
int pp_object_from_entry(struct pp_scope *scope, struct pp_object *object, struct pp_error *err);

/* What the register held when the out-of-line function was called. */
int pp_entry_register(struct pp_scope *scope, const struct pp_reg *reg, const struct pp_expr **out,
		      struct pp_error *err);

/* locals.c */

/* Those that a name means at the site, in the order of declaration. */
int pp_visible_locals(struct pp_scope *scope, struct pp_local_list *out, struct pp_error *err);
/* The line of its declaration, or 0. */
int pp_local_line(struct pp_local *local);
/* As pp_function_block_end has it. */
int pp_local_braces_end(struct pp_scope *scope, struct pp_local *local, int *out,
			struct pp_error *err);
/*
 * Gives the local that `name` means at the site in `visible`, or else one that is out of scope in
 * `hidden`; either may be NULL.
 */
int pp_find_local(struct pp_scope *scope, const char *name, struct pp_local **visible,
		  struct pp_local **hidden, struct pp_error *err);
/* Refuses if a hidden local is out of scope only because its block's extent is unknown. */
int pp_check_out_of_scope(struct pp_scope *scope, struct pp_local *hidden, struct pp_error *err);
/* Whether a declaration may come before the site, though its line is a later one. */
bool pp_may_precede_site(struct pp_scope *scope, Dwarf_Die *import);
/* The type that the source gives it. */
int pp_local_type(struct pp_scope *scope, struct pp_local *local, struct pp_type_view *out,
		  struct pp_error *err);

/* named.c */

/* A Go package's name takes the first of the argument's accessors with it. */
int pp_locate_name(struct pp_scope *scope, struct pp_argument *argument, struct pp_object *out,
		   struct pp_error *err);

/* frame.c */

/* Sets up `quirks`, `function` and `stack` for the site. */
int pp_scope_open_frame(struct pp_scope *scope, struct pp_error *err);
void pp_scope_close_frame(struct pp_scope *scope);
int pp_scope_cfa(struct pp_scope *scope, const struct pp_expr **out, struct pp_error *err);
int pp_scope_prologue_end(struct pp_scope *scope, uint64_t *out, struct pp_error *err);
/* `size` is the object's. */
int pp_locate_operations(struct pp_scope *scope, Dwarf_Die *variable,
			 const struct pp_operations *operations, uint64_t size,
			 struct pp_location *out, struct pp_error *err);
/*
 * For operations that hold at a later `pc`: the same place as seen from the site, if they name a
 * stack slot that the caller filled. 1 if so, 0 if not, -1 on failure.
 */
int pp_locate_stack_argument(struct pp_scope *scope, Dwarf_Die *variable,
			     const struct pp_operations *operations, uint64_t pc,
			     struct pp_location *out, struct pp_error *err);
/* The number that a type's expression gives. `object_address` may be NULL. */
int pp_evaluate_property(struct pp_scope *scope, const struct pp_operations *operations,
			 const struct pp_expr *object_address, const struct pp_expr **out,
			 struct pp_error *err);
/* Whether a value is computed from the stack or frame pointer itself, with no read of memory. */
bool pp_is_stack_address(struct pp_scope *scope, const struct pp_expr *expr);
/* Whether an address lies among the arguments that the caller put on the stack. */
bool pp_is_argument_address(struct pp_scope *scope, const struct pp_expr *address);
/* Refuses a record parameter, or drops its words, where nothing need have filled in its slot. */
int pp_check_record_is_filled(struct pp_scope *scope, struct pp_object *record,
			      struct pp_error *err);
/* The run-time address of the image's data (this CPU's copy), or the reason why it has none. */
int pp_data_address(struct pp_scope *scope, uint64_t address, const struct pp_expr **out,
		    struct pp_error *err);

/* cut_register.c. Takes the register for the value, where DWARF wrongly has it for its address. */
int pp_restore_cut_register(struct pp_scope *scope, Dwarf_Die *die,
			    const struct pp_operations *operations, struct pp_object *object,
			    struct pp_error *err);

/* listed.c */

/* Refuses what one entry of a location list gave, if the code or the source contradicts it. */
int pp_check_listed(struct pp_scope *scope, Dwarf_Die *die, const struct pp_operations *operations,
		    const struct pp_object *object, struct pp_error *err);
/* The same for a location that holds in the whole scope. */
int pp_check_fixed(struct pp_scope *scope, Dwarf_Die *die, const struct pp_operations *operations,
		   struct pp_error *err);

/* doubts.c. Each may give the object a caution. */

int pp_doubt_constant(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *object,
		      struct pp_error *err);
/* These two are for a location that holds in the variable's whole scope. */
int pp_doubt_slot(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *object,
		  struct pp_error *err);
int pp_doubt_fixed_register(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *object,
			    struct pp_error *err);

/* passed.c */

/* For a parameter located at its function's entry: refuses what the callers may have left out. */
int pp_check_llvm_passes(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *object,
			 struct pp_error *err);

/*
 * statics.c. Appends the statics which the site's inlined instance does not list: those of that
 * name, or for NULL all, in the order of their names.
 */
int pp_find_stray_statics(struct pp_scope *scope, const char *name, struct pp_dies *out,
			  struct pp_error *err);

/* variable.c */

bool pp_is_static_variable(Dwarf_Die *die);
/* Its location is a plain address: the compiler has neither split nor encoded it. */
bool pp_is_at_one_address(Dwarf_Die *die);
/* Refuses an attribute that changes where or how the variable is stored. */
int pp_check_variable_attributes(Dwarf_Die *die, struct pp_error *err);
/* Sets the location of an object, which has its type, from a DW_AT_const_value. */
int pp_locate_constant(struct pp_scope *scope, Dwarf_Attribute *attr, struct pp_object *object,
		       struct pp_error *err);
int pp_locate_variable(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *out,
		       struct pp_error *err);
/* Whether it is a parameter of the site's function, and that is not inlined. */
bool pp_is_own_parameter(struct pp_scope *scope, Dwarf_Die *die);

/* symbol.c */

/* The address of a data symbol (this CPU's copy), and its size if known. */
int pp_symbol_address(struct pp_scope *scope, const char *name, const struct pp_expr **out,
		      uint64_t *size, struct pp_error *err);
/* The same for one that another file defines, whatever statics have its name here. */
int pp_imported_address(struct pp_scope *scope, const char *name, const struct pp_expr **out,
			struct pp_error *err);

/* thread_local.c */

/* `offset` is in the file's own block. */
int pp_thread_local_address(struct pp_scope *scope, uint64_t offset, const struct pp_expr **out,
			    struct pp_error *err);
int pp_imported_thread_local_address(struct pp_scope *scope, const char *name,
				     const struct pp_expr **out, struct pp_error *err);
/* The running goroutine, where Go has no register for it. */
int pp_thread_goroutine(struct pp_scope *scope, const struct pp_expr **out, struct pp_error *err);
int pp_locate_errno(struct pp_scope *scope, struct pp_object *out, struct pp_error *err);

/* convention.c: these give PP_NO_DEBUG_INFO when nothing describes the function. */

int pp_scope_signature(struct pp_scope *scope, struct pp_signature *out, struct pp_error *err);
/* Where the calling convention puts a parameter; PP_OPTIMIZED_OUT if it cannot be trusted. */
int pp_locate_parameter(struct pp_scope *scope, const char *name, struct pp_object *out,
			struct pp_error *err);
/* Whether a record of integers with that size is passed by its address. */
bool pp_is_passed_by_reference(const struct pp_arch *arch, uint64_t size);
/* The slot of the parameter at `index`, or the result's for an index past the last. */
int pp_find_slot(struct pp_scope *scope, const struct pp_signature *signature, size_t index,
		 struct pp_abi_slot *out, struct pp_error *err);
int pp_locate_slot(struct pp_scope *scope, const struct pp_abi_slot *slot,
		   const struct pp_type_view *type, struct pp_object *out, struct pp_error *err);
/* The word-sized argument at `index`, from 0, if all before it are words too. */
int pp_locate_word_argument(struct pp_scope *scope, size_t index, const struct pp_expr **out,
			    struct pp_error *err);

/* kernel.c */

bool pp_names_current(const struct pp_scope *scope, const char *name);
int pp_locate_current(struct pp_scope *scope, bool needs_type, struct pp_object *out,
		      struct pp_error *err);
/* Refuses a type that cannot be the pointer that :%pd or :%pD takes. */
int pp_check_has_name(const struct pp_type_view *type, const struct pp_cast *cast,
		      struct pp_error *err);
/* 1 if the raw tracepoint has that argument, 0 if not, or -1. */
int pp_locate_tracepoint_argument(struct pp_scope *scope, const char *name, struct pp_object *out,
				  struct pp_error *err);
/* PP_NO_DEBUG_INFO unless the DWARF or the target's BTF defines it. */
int pp_kernel_struct(struct pp_scope *scope, const char *name, struct pp_type_view *out,
		     struct pp_error *err);
/* Replaces a pointer to a dentry or file with its name. */
int pp_cast_to_name(struct pp_scope *scope, const struct pp_cast *cast, struct pp_value *value,
		    struct pp_error *err);

/* raw.c */

int pp_raw_value(struct pp_scope *scope, const struct pp_argument *argument, struct pp_value *out,
		 struct pp_error *err);

/* For a name that pp_builtin_type knows. */
static inline struct pp_type_view pp_integer_type(const struct pp_scope *scope, const char *name)
{
	struct pp_type_view type;

	pp_builtin_type(scope->builder.arch, name, &type);
	return type;
}

/* A type known only by its size. */
static inline struct pp_type_view pp_untyped(uint64_t size)
{
	return (struct pp_type_view){ .kind = PP_SHAPE_INTEGER, .size = size };
}

#endif
