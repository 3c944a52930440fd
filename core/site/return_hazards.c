#include "site/return_hazards.h"

#include <search.h>
#include <sys/param.h>

#include "insn/pattern.h"
#include "site/return_address.h"

enum {
	/* Past these, a callee counts as one behind a pointer. */
	MAX_INSTRUCTIONS = 200000,
	MAX_DEPTH = 128,
	MAX_TAIL_CALLS = 4,
};

static const char *const unwinders[] = { "__cxa_throw",
					 "__cxa_rethrow",
					 "_Unwind_RaiseException",
					 "_Unwind_Backtrace",
					 "pthread_exit",
					 "__pthread_exit",
					 "thrd_exit",
					 "backtrace",
					 "__backtrace",
					 "unw_backtrace",
					 NULL };
static const char *const switchers[] = { "swapcontext",	 "__swapcontext", "setcontext",
					 "__setcontext", "*_fcontext",	  NULL };
/* The kernel of most architectures drops the return probes of the frames that these leave. */
static const char *const long_jumps[] = { "*longjmp", "*longjmp_chk", "*longjmp_cancel", NULL };
static const char *const twice_returning[] = { "*setjmp",      "__sigsetjmp_*",
					       "getcontext",   "__getcontext",
					       "vfork",	       "__vfork",
					       "__libc_vfork", NULL };
/* They choose a namespace or a search path by their caller's address. */
static const char *const caller_seekers[] = { "dlopen", "dlmopen", "dlsym", "dlvsym", NULL };
/* These call nothing of the program's, or go on with an unwinding that another began. */
static const char *const self_contained[] = { "mem*",
					      "str*",
					      "stp*",
					      "wcs*",
					      "bcmp",
					      "__mem*_chk",
					      "__st*_chk",
					      "malloc",
					      "calloc",
					      "realloc",
					      "free",
					      "_ZdlPv*",
					      "_ZdaPv*",
					      "abort",
					      "__assert_fail",
					      "__stack_chk_fail*",
					      "__errno_location",
					      "__tls_get_*",
					      "___tls_get_addr",
					      "__aeabi_*",
					      "__ctype_*",
					      "pthread_mutex_*",
					      "getpid",
					      "_Unwind_Resume",
					      "_mcount",
					      "mcount",
					      "atoi",
					      "atol",
					      NULL };
/* The same, but that a thread may be cancelled in them. */
static const char *const cancellation_points[] = { "*printf", "*printf_chk", "puts",  "putc*",
						   "fput*",   "fwrite",	     "fread", "fflush",
						   "read",    "write",	     "open",  "open64",
						   "close",   "*sleep",	     NULL };

/* Where libc's own cancellation points end up. */
static const char *const cancellers[] = { "*pthread_unwind*", "_Unwind_ForcedUnwind", NULL };

/* What a function and those that it reaches do. */
struct reach {
	enum pp_hazard hazard;
	const char *cause;
	bool calls_unknown, may_be_cancelled;
};

PP_VEC(callees, struct pp_callee *);

/* A function in Tarjan's search for strongly connected components. */
struct pp_callee {
	uint64_t address;
	struct reach reach;
	size_t order, lowest;
	struct pp_callee *below;	/* on the stack */
	struct callees cycle;		/* those of its callees that lead back to it */
	const struct pp_callee *sought; /* by the last search for recursion that came here */
	bool is_on_stack, returns;
};

static void merge(struct reach *into, const struct reach *from)
{
	if (!into->hazard) {
		into->hazard = from->hazard;
		into->cause = from->cause;
	}
	into->calls_unknown |= from->calls_unknown;
	into->may_be_cancelled |= from->may_be_cancelled;
}

/* False if the name says nothing, or the code will say more. */
static bool reach_by_name(const struct pp_arch *arch, const struct pp_transfer *call,
			  struct reach *out)
{
	const char *name = call->name;

	*out = (struct reach){ .cause = name };
	if (!name)
		return false;
	if (pp_patterns_match(unwinders, name, NULL))
		out->hazard = PP_HAZARD_UNWINDING;
	else if (pp_patterns_match(switchers, name, NULL))
		out->hazard = PP_HAZARD_SWITCH;
	else if (pp_patterns_match(long_jumps, name, NULL))
		out->hazard = arch->linkage->keeps_skipped_returns ? PP_HAZARD_UNWINDING : 0;
	else if (pp_patterns_match(cancellers, name, NULL))
		out->may_be_cancelled = true;
	else if (call->target)
		return strcmp(name, "_Unwind_Resume") == 0;
	else if (pp_patterns_match(cancellation_points, name, NULL))
		out->may_be_cancelled = true;
	else if (!pp_patterns_match(self_contained, name, NULL))
		out->calls_unknown = true;
	/* Another file's C++ or Rust may throw, whatever this file is written in. */
	if (out->calls_unknown && pp_is_mangled(name))
		out->hazard = PP_HAZARD_UNWINDING;
	return true;
}

static int compare_callees(const void *a, const void *b)
{
	return PP_COMPARE(((const struct pp_callee *)a)->address,
			  ((const struct pp_callee *)b)->address);
}

static struct pp_callee *known_callee(struct pp_hazards *hazards, uint64_t address)
{
	struct pp_callee key = { .address = address };
	struct pp_callee **found = tfind(&key, &hazards->functions, compare_callees);

	return found ? *found : NULL;
}

static int visit(struct pp_hazards *hazards, uint64_t address, const struct pp_routine *routine,
		 const char *name, unsigned depth, struct pp_callee **out, struct pp_error *err);

static int follow_call(struct pp_hazards *hazards, struct pp_callee *caller,
		       const struct pp_transfer *call, unsigned depth, struct pp_error *err)
{
	struct pp_callee *callee = known_callee(hazards, call->target);
	PP_AUTO_ROUTINE struct pp_routine routine = { 0 };
	struct reach named;

	if (reach_by_name(pp_image_arch(hazards->destinations->image), call, &named)) {
		merge(&caller->reach, &named);
		return 0;
	}
	if (!callee && (!call->target || !hazards->budget || depth == MAX_DEPTH)) {
		caller->reach.calls_unknown = true;
		return 0;
	}
	if (!callee &&
	    (pp_routine_at(hazards->destinations, call->target, &routine, err) ||
	     visit(hazards, call->target, &routine, call->name, depth + 1, &callee, err)))
		return -1;
	merge(&caller->reach, &callee->reach);
	if (!callee->is_on_stack)
		return 0;
	caller->lowest = MIN(caller->lowest, callee->lowest);
	return pp_vec_push(&caller->cycle, callee, err);
}

/* Pops the strongly connected component rooted at `first`, which has all its findings. */
static void close_component(struct pp_hazards *hazards, struct pp_callee *first)
{
	while (first->is_on_stack) {
		struct pp_callee *member = hazards->stack;

		member->reach = first->reach;
		member->is_on_stack = false;
		hazards->stack = member->below;
	}
}

static int visit(struct pp_hazards *hazards, uint64_t address, const struct pp_routine *routine,
		 const char *name, unsigned depth, struct pp_callee **out, struct pp_error *err)
{
	struct pp_callee *function = malloc(sizeof(*function));
	size_t order = hazards->visited++;

	if (function)
		*function = (struct pp_callee){
			address,	{ .calls_unknown = !routine->is_complete },
			order,		order,
			hazards->stack, .is_on_stack = true
		};
	if (!function || !tsearch(function, &hazards->functions, compare_callees)) {
		free(function);
		return pp_fail_no_memory(err);
	}
	*out = hazards->stack = function;
	hazards->budget -= MIN(hazards->budget, routine->graph.count);
	if (pp_switches_stack(routine))
		merge(&function->reach, &(struct reach){ PP_HAZARD_SWITCH, .cause = name });
	PP_EACH(transfer, &routine->transfers)
		function->returns |= transfer->kind != PP_TRANSFER_CALL;
	PP_EACH(transfer, &routine->transfers)
		if (transfer->kind != PP_TRANSFER_RETURN &&
		    follow_call(hazards, function, transfer, depth, err))
			return -1;
	if (function->lowest == function->order)
		close_component(hazards, function);
	return 0;
}

/* A cycle through a function that never returns, such as a fatal error's, goes round only once. */
static bool leads_back(struct pp_callee *from, const struct pp_callee *to, unsigned depth)
{
	from->sought = to;
	PP_EACH(callee, &from->cycle)
		if (*callee == to || ((*callee)->returns && (*callee)->sought != to &&
				      depth < MAX_DEPTH && leads_back(*callee, to, depth + 1)))
			return true;
	return false;
}

static int read_file(struct pp_hazards *hazards, struct pp_error *err)
{
	static const struct pp_verdict signs[] = {
		{ PP_HAZARD_UNWINDING, .cause = "__cxa_throw" },
		{ PP_HAZARD_UNWINDING, .cause = "__gxx_personality_v0" },
		{ PP_HAZARD_UNWINDING, .cause = "rust_eh_personality" },
		{ PP_HAZARD_UNWINDING, .cause = "pthread_exit" },
		{ PP_HAZARD_UNWINDING, .cause = "thrd_exit" },
		{ PP_HAZARD_UNWINDING, .cause = "pthread_cancel" },
		{ PP_HAZARD_SWITCH, .cause = "swapcontext" },
		{ PP_HAZARD_SWITCH, .cause = "makecontext" },
		{ PP_HAZARD_SWITCH, .cause = "jump_fcontext" },
	};
	struct pp_image *image = hazards->destinations->image;
	struct pp_section section;
	bool is_there;

	hazards->knows_file = true;
	if (pp_image_uses(image, "pthread_cancel", &hazards->cancels, err))
		return -1;
	for (size_t i = 0; i < PP_COUNT(signs) && !hazards->file.hazard; i++) {
		if (pp_image_uses(image, signs[i].cause, &is_there, err))
			return -1;
		if (is_there)
			hazards->file = signs[i];
	}
	if (!hazards->file.hazard && pp_image_imports(image, "_Unwind_RaiseException"))
		hazards->file = (struct pp_verdict){ PP_HAZARD_UNWINDING,
						     .cause = "_Unwind_RaiseException" };
	/* A static program without symbols shows no more than that it has handlers. */
	if (!hazards->file.hazard && !pp_image_section_named(image, ".symtab", &section) &&
	    !pp_image_section_named(image, ".interp", &section) &&
	    !pp_image_info(image)->is_library &&
	    pp_image_section_named(image, ".gcc_except_table", &section))
		hazards->file.hazard = PP_HAZARD_UNWINDING;
	return 0;
}

/* A tail call hands the return address on, so its callee counts as the function itself. */
static int judge_own_code(struct pp_hazards *hazards, const struct pp_routine *routine,
			  const char *name, unsigned depth, struct pp_verdict *out,
			  struct pp_error *err)
{
	int reads = pp_reads_return_address(routine, err);

	if (reads < 0)
		return -1;
	out->returns_twice |= name && pp_patterns_match(twice_returning, name, NULL);
	if (!depth &&
	    ((name && pp_patterns_match(switchers, name, NULL)) || pp_switches_stack(routine)))
		out->hazard = PP_HAZARD_IS_SWITCH;
	else if (reads || out->returns_twice ||
		 (name && pp_patterns_match(caller_seekers, name, NULL)))
		out->hazard = PP_HAZARD_READS;
	if (out->hazard)
		out->cause = depth ? name : NULL;
	PP_EACH(jump, &routine->transfers) {
		PP_AUTO_ROUTINE struct pp_routine callee = { .image = routine->image };

		if (out->hazard || jump->kind != PP_TRANSFER_TAIL_CALL || depth == MAX_TAIL_CALLS ||
		    !hazards->budget)
			continue;
		if (jump->target &&
		    pp_routine_at(hazards->destinations, jump->target, &callee, err))
			return -1;
		hazards->budget -= MIN(hazards->budget, callee.graph.count);
		if (judge_own_code(hazards, &callee, jump->name, depth + 1, out, err))
			return -1;
	}
	return 0;
}

int pp_judge_return(struct pp_hazards *hazards, const struct pp_routine *routine, const char *name,
		    bool may_throw, struct pp_verdict *out, struct pp_error *err)
{
	struct pp_callee *function = known_callee(hazards, routine->entry);

	*out = (struct pp_verdict){ .is_direct = true };
	hazards->budget = MAX_INSTRUCTIONS;
	if (judge_own_code(hazards, routine, name, 0, out, err))
		return -1;
	if (out->hazard)
		return 0;
	if ((!function && visit(hazards, routine->entry, routine, name, 0, &function, err)) ||
	    (!hazards->knows_file && read_file(hazards, err)))
		return -1;

	const struct reach *reach = &function->reach;

	if (reach->hazard) {
		out->hazard = reach->hazard;
		out->cause = reach->cause;
	} else if (reach->calls_unknown && hazards->file.hazard) {
		*out = hazards->file;
	} else if (reach->calls_unknown && may_throw) {
		*out = (struct pp_verdict){ .hazard = PP_HAZARD_UNWINDING };
	} else if (reach->may_be_cancelled && hazards->cancels) {
		*out = (struct pp_verdict){ PP_HAZARD_UNWINDING, .cause = "pthread_cancel" };
	}
	out->is_recursive = leads_back(function, function, 0);
	return 0;
}

static void free_callee(void *item)
{
	struct pp_callee *callee = item;

	pp_vec_fini(&callee->cycle);
	free(callee);
}

void pp_hazards_fini(struct pp_hazards *hazards)
{
	tdestroy(hazards->functions, free_callee);
}
