/* The addresses of data symbols, in a file or in kallsyms. */
#include "image/imports.h"
#include "value/scope.h"

/*
 * Moves the address of a per-CPU symbol to this CPU's copy. A module's has a type of its own, and
 * two symbols bracket the kernel's. Where addresses are hidden, the order still shows that.
 */
static int localize(struct pp_scope *scope, struct pp_image *kallsyms,
		    const struct pp_symbol *wanted, const struct pp_expr **address,
		    struct pp_error *err)
{
	const struct pp_symbol *start = NULL, *end = NULL, *listed = NULL;
	const struct pp_symbols *symbols;

	if (pp_image_symbols(kallsyms, &symbols, err))
		return -1;
	PP_EACH(symbol, symbols) {
		if (strcmp(symbol->name, "__per_cpu_start") == 0)
			start = symbol;
		else if (strcmp(symbol->name, "__per_cpu_end") == 0)
			end = symbol;
		else if (symbol->address == wanted->address &&
			 strcmp(symbol->name, wanted->name) == 0)
			listed = symbol;
	}

	bool is_bracketed =
		start && end && listed &&
		(end->address ? start->address <= listed->address && listed->address < end->address
			      : start < listed && listed < end);

	if (is_bracketed || wanted->type == PP_SYMBOL_THREAD_LOCAL)
		*address = pp_expr_this_cpu(&scope->builder, *address);
	return pp_expr_check(*address, err);
}

/* The loader resolves what a program only refers to, and the kernel what a module does. */
int pp_imported_address(struct pp_scope *scope, const char *name, const struct pp_expr **out,
			struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };
	const struct pp_builder *b = &scope->builder;
	struct pp_image *kallsyms = NULL;
	struct pp_import import;

	if (pp_image_probe_kind(scope->image) == PP_UPROBE &&
	    pp_image_find_import(scope->image, name, &import)) {
		if (import.is_thread_local)
			return pp_imported_thread_local_address(scope, name, out, err);
		if (!import.slot)
			return pp_fail(err, PP_UNSUPPORTED,
				       "is defined in another file, and this one's GOT has no slot "
				       "for its address");
		*out = pp_expr_load(b, pp_expr_address(b, import.slot), b->arch->word_size, false);
		return pp_expr_check(*out, err);
	}
	if (pp_image_info(scope->image)->kind == PP_IMAGE_MODULE &&
	    pp_target_kallsyms(scope->target, &kallsyms, err))
		return -1;
	if (kallsyms && pp_image_symbols_named(kallsyms, name, &symbols, err))
		return -1;
	if (symbols.count != 1)
		return pp_fail(err, PP_NO_VARIABLE, "is not defined in %s",
			       pp_image_info(scope->image)->path);
	*out = pp_expr_symbol(b, symbols.items->name);
	return localize(scope, kallsyms, symbols.items, out, err);
}

int pp_symbol_address(struct pp_scope *scope, const char *name, const struct pp_expr **out,
		      uint64_t *size, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };

	*size = 0;
	if (pp_image_symbols_named(scope->image, name, &symbols, err))
		return -1;
	if (!symbols.count)
		return pp_imported_address(scope, name, out, err);

	const struct pp_symbol *chosen = symbols.items;

	PP_EACH(symbol, &symbols)
		if (symbol->global && (!chosen->global || symbol->default_version))
			chosen = symbol;
	if (symbols.count > 1 && !chosen->global)
		return pp_fail(err, PP_AMBIGUOUS, "is the name of %zu static objects",
			       symbols.count);
	*size = chosen->size;
	if (chosen->type == PP_SYMBOL_THREAD_LOCAL && !pp_image_info(scope->image)->symbols_only)
		return pp_thread_local_address(scope, chosen->address, out, err);
	if (!pp_image_info(scope->image)->symbols_only)
		return pp_data_address(scope, chosen->address, out, err);
	if (symbols.count > 1 && (chosen->module || pp_image_info(scope->image)->addresses_hidden))
		return pp_fail(err, PP_AMBIGUOUS, "is the name of %zu objects", symbols.count);
	*out = chosen->module || !chosen->address
		       ? pp_expr_symbol(&scope->builder, chosen->name)
		       : pp_expr_address(&scope->builder, chosen->address);
	return localize(scope, scope->image, chosen, out, err);
}
