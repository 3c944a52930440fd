/* The rules are those of the kernel's check_kprobe_address_safe() and within_notrace_func(). */
#include "kernel/text.h"

#include "dwarf/scan/host_search.h"
#include "kernel/entry.h"
#include "kernel/tables.h"

enum {
	/* How many blacklist lines must agree before their addresses are trusted. */
	SLIDE_WITNESSES = 3,
};

/* Code that no kprobe may touch: between a kernel's symbols, or in a module's section. */
static const struct forbidden_area {
	const char *start, *end, *section;
	const char *what;
	enum {
		EVERYWHERE,
		ENTRY_TEXT,
		IRQENTRY_TEXT
	} scope;
} forbidden_areas[] = {
	{ "__kprobes_text_start", "__kprobes_text_end", ".kprobes.text", "code that kprobes use",
	  EVERYWHERE },
	{ "__noinstr_text_start", "__noinstr_text_end", ".noinstr.text", "noinstr code",
	  EVERYWHERE },
	{ "__entry_text_start", "__entry_text_end", NULL, "kernel entry code", ENTRY_TEXT },
	{ "__irqentry_text_start", "__irqentry_text_end", NULL, "interrupt entry code",
	  IRQENTRY_TEXT },
	{ "_stext", "__head_end", NULL, "exception entry code", EVERYWHERE },
	{ "__idmap_text_start", "__idmap_text_end", NULL, "identity-mapped code", EVERYWHERE },
	{ "__hyp_text_start", "__hyp_text_end", NULL, "hypervisor code", EVERYWHERE },
	{ "__hyp_idmap_text_start", "__hyp_idmap_text_end", NULL, "hypervisor code", EVERYWHERE },
};

static const struct reserved_site {
	enum pp_kernel_table table;
	const char *what;
} reserved_sites[] = {
	{ PP_TABLE_JUMP_LABELS, "a jump label, which the kernel rewrites as it runs" },
	{ PP_TABLE_STATIC_CALLS, "a static call, which the kernel rewrites as it runs" },
	{ PP_TABLE_BUGS, "the trap of a BUG or WARN" },
	{ PP_TABLE_EXCEPTIONS, "an instruction that is allowed to fault" },
};

struct pp_kernel_text {
	struct pp_image *image;
	const struct pp_image_info *info;
	const struct pp_target *target;

	bool loaded;
	const struct pp_entry_style *style;
	struct pp_code_range text, init;
	struct pp_code_range forbidden[PP_COUNT(forbidden_areas)];
	struct pp_code_ranges tables[PP_TABLE_COUNT]; /* borrowed from the image */
	bool notrace_rule_known, takes_notrace;
	bool has_slide;
	uint64_t slide;		   /* from the image's addresses to the blacklist's */
	struct pp_addresses named; /* without a slide: the functions that the blacklist names */
};

int pp_kernel_text_new(struct pp_image *image, const struct pp_target *target,
		       struct pp_kernel_text **out, struct pp_error *err)
{
	struct pp_kernel_text *text = calloc(1, sizeof(*text));

	if (!text)
		return pp_fail_no_memory(err);
	text->image = image;
	text->info = pp_image_info(image);
	text->target = target;
	*out = text;
	return 0;
}

void pp_kernel_text_free(struct pp_kernel_text *text)
{
	if (text)
		pp_vec_fini(&text->named);
	free(text);
}

static bool holds(const struct pp_code_range *range, uint64_t address)
{
	return range && range->start <= address && address < range->end;
}

static bool same_module(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}

static const char *module_of(const struct pp_kernel_text *text, const struct pp_symbol *function)
{
	return text->info->module ? text->info->module : function->module;
}

/* A saved blacklist may be from a boot with another KASLR offset, or from another build. */
static int find_slide(struct pp_kernel_text *text, struct pp_error *err)
{
	unsigned witnesses = 0;

	PP_EACH(range, &text->target->blacklist) {
		PP_AUTO_VEC struct pp_symbols symbols = { 0 };

		if (!range->start || range->module)
			continue;
		if (pp_image_symbols_named(text->image, range->symbol, &symbols, err))
			return -1;
		if (symbols.count != 1)
			continue;
		if (witnesses && text->slide != range->start - symbols.items[0].address)
			return 0;
		text->slide = range->start - symbols.items[0].address;
		if (++witnesses == SLIDE_WITNESSES)
			break;
	}
	text->has_slide = witnesses > 0;
	return 0;
}

/* By address, so that a function is also found under its other names. */
static int find_named(struct pp_kernel_text *text, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };

	PP_EACH(range, &text->target->blacklist)
		if (!range->module &&
		    pp_image_symbols_named(text->image, range->symbol, &symbols, err))
			return -1;
	PP_EACH(symbol, &symbols)
		if (!symbol->module && pp_vec_push(&text->named, symbol->address, err))
			return -1;
	pp_addresses_normalize(&text->named);
	return 0;
}

static bool is_forbidden_on(const struct pp_arch *arch, const struct forbidden_area *area)
{
	return area->scope == EVERYWHERE ||
	       (area->scope == ENTRY_TEXT ? arch->forbids_entry_text : arch->forbids_irqentry_text);
}

static int load_bounds(struct pp_kernel_text *text, struct pp_error *err)
{
	if (pp_kernel_bounds(text->image, "_stext", "_etext", &text->text, err) ||
	    pp_kernel_bounds(text->image, "_sinittext", "_einittext", &text->init, err))
		return -1;
	for (size_t i = 0; i < PP_COUNT(forbidden_areas); i++)
		if (is_forbidden_on(text->info->arch, &forbidden_areas[i]) &&
		    pp_kernel_bounds(text->image, forbidden_areas[i].start, forbidden_areas[i].end,
				     &text->forbidden[i], err))
			return -1;
	if (text->info->addresses_hidden)
		return 0;
	if (find_slide(text, err))
		return -1;
	return text->has_slide ? 0 : find_named(text, err);
}

static bool reserves_faulting_instructions(const struct pp_kernel_text *text)
{
	const struct pp_arch *arch = text->info->arch;

	return arch->reserves_faulting_instructions ||
	       (arch->lately_reserves_faulting_instructions &&
		text->target->features.recent_kprobes);
}

static int load(struct pp_kernel_text *text, struct pp_error *err)
{
	if (text->loaded)
		return 0;
	pp_vec_fini(&text->named);
	if (pp_kernel_entry_style(text->image, text->target, &text->style, err))
		return -1;
	if (text->info->kind == PP_IMAGE_KERNEL && load_bounds(text, err))
		return -1;
	for (enum pp_kernel_table table = 0; table < PP_TABLE_COUNT; table++) {
		if (table == PP_TABLE_EXCEPTIONS && !reserves_faulting_instructions(text))
			continue;
		if (pp_kernel_table_read(text->image, table, &text->tables[table], err))
			return -1;
	}
	text->loaded = true;
	return 0;
}

static const char *section_of(const struct pp_kernel_text *text, uint64_t address)
{
	struct pp_section section;

	return pp_image_section_at(text->image, address, &section) ? section.name : "";
}

static int check_resident(const struct pp_kernel_text *text, const struct pp_symbol *function,
			  uint64_t address, struct pp_error *err)
{
	const char *section = section_of(text, address);

	if (pp_starts_with(section, ".init") || holds(&text->init, address))
		return pp_fail(err, PP_INIT_CODE,
			       "'%s' is __init code, which is freed once the %s has started",
			       function->name, text->info->module ? "module" : "kernel");
	if (pp_starts_with(section, ".exit"))
		return pp_fail(err, PP_INIT_CODE, "'%s' is __exit code, which takes no kprobes",
			       function->name);
	if (text->text.end && !function->module && !holds(&text->text, address))
		return pp_fail(
			err, PP_INIT_CODE,
			"'%s' is outside the text that the kernel keeps after it has started",
			function->name);
	if (pp_starts_with(function->name, "__pfx_") || pp_starts_with(function->name, "__cfi_"))
		return pp_fail(err, PP_BAD_INSTRUCTION, "'%s' is padding before a function",
			       function->name);
	return 0;
}

static const struct pp_code_range *entry_in(const struct pp_kernel_text *text,
					    enum pp_kernel_table table,
					    const struct pp_symbol *function)
{
	const struct pp_code_range *entry = pp_code_range_below(
		&text->tables[table], function->address + (function->size ? function->size : 1));

	return entry && entry->start >= function->address ? entry : NULL;
}

static bool in_saved_blacklist(const struct pp_kernel_text *text, const struct pp_symbol *function,
			       uint64_t address)
{
	const char *module = module_of(text, function);

	if (pp_addresses_contain(&text->named, function->address))
		return true;
	PP_EACH(range, &text->target->blacklist) {
		struct pp_code_range moved = { range->start - text->slide,
					       range->end - text->slide };
		bool by_address = text->has_slide && !module && range->start;
		struct pp_symbol namesake;
		struct pp_error ignored;

		if (!same_module(range->module, module))
			continue;
		if (by_address && holds(&moved, address))
			return true;
		if (strcmp(range->symbol, function->name) != 0)
			continue;
		/* The line may mean another static function of the same name. */
		if (!by_address ||
		    pp_image_symbol_at(text->image, moved.start, &namesake, &ignored) ||
		    namesake.address != moved.start || namesake.address == function->address ||
		    strcmp(namesake.name, function->name) != 0)
			return true;
	}
	return false;
}

/* What kind of forbidden code the address is in, or NULL. */
static const char *blacklisted_as(const struct pp_kernel_text *text,
				  const struct pp_symbol *function, uint64_t address)
{
	const char *section = section_of(text, address);

	for (size_t i = 0; i < PP_COUNT(forbidden_areas); i++) {
		const struct forbidden_area *area = &forbidden_areas[i];

		if (holds(&text->forbidden[i], address) ||
		    (area->section && !strcmp(section, area->section)))
			return area->what;
	}
	if (entry_in(text, PP_TABLE_NOKPROBE, function))
		return "marked NOKPROBE_SYMBOL";
	return in_saved_blacklist(text, function, address) ? "listed by the target" : NULL;
}

/* The kernel also checks "f.cold" and the like against the first symbol called "f". */
static int find_parent(const struct pp_kernel_text *text, const struct pp_symbol *function,
		       struct pp_symbol *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };
	const char *dot = strchr(function->name, '.');

	*out = (struct pp_symbol){ 0 };
	if (!dot)
		return 0;

	PP_AUTO_FREE char *name = strndup(function->name, (size_t)(dot - function->name));

	if (!name)
		return pp_fail_no_memory(err);
	if (pp_image_symbols_named(text->image, name, &symbols, err))
		return -1;
	PP_EACH(symbol, &symbols)
		if (!out->name || symbol->address < out->address)
			*out = *symbol;
	return 0;
}

/* Where the function's ftrace site begins; false if it has none. */
static bool find_ftrace_site(const struct pp_kernel_text *text, const struct pp_symbol *function,
			     uint64_t *out)
{
	const struct pp_code_range *entry = entry_in(text, PP_TABLE_FTRACE, function);
	const struct pp_arch *arch = text->info->arch;

	/* Ignore an entry that is the ftrace prefix of the next function. */
	if (entry && !pp_is_ftrace_prefix(text->image, entry->start)) {
		*out = entry->start;
		return true;
	}
	*out = function->address;
	if (arch->landing_pad)
		*out += arch->landing_pad(
			pp_image_bytes(text->image, function->address, function->size));
	entry = pp_code_range_below(&text->tables[PP_TABLE_FTRACE], function->address);
	return entry && entry->start + PP_FTRACE_PREFIX == function->address &&
	       pp_is_ftrace_prefix(text->image, entry->start);
}

/* ftrace lists a function under one of its names only. */
static bool is_listed_as_traceable(const struct pp_kernel_text *text,
				   const struct pp_symbol *function)
{
	const struct pp_symbols *symbols;
	struct pp_error ignored;

	if (pp_target_may_trace(text->target, function->name) || text->info->addresses_hidden ||
	    pp_image_symbols(text->image, &symbols, &ignored))
		return true;
	PP_EACH(alias, symbols)
		if (alias->address == function->address &&
		    pp_target_may_trace(text->target, alias->name))
			return true;
	return false;
}

/* A kernel built with CONFIG_KPROBE_EVENTS_ON_NOTRACE has kprobe events but not this message. */
static bool takes_notrace_functions(struct pp_kernel_text *text)
{
	static const char complaint[] = "Could not probe notrace function";
	PP_AUTO_VEC struct pp_symbols found = { 0 };
	struct pp_section constants;
	struct pp_error ignored;

	if (text->notrace_rule_known)
		return text->takes_notrace;
	text->notrace_rule_known = true;
	text->takes_notrace =
		pp_image_section_named(text->image, ".rodata", &constants) &&
		constants.bytes.size &&
		!pp_image_symbols_named(text->image, "kprobe_dispatcher", &found, &ignored) &&
		found.count &&
		pp_find_text(constants.bytes, 0, complaint, strlen(complaint)) ==
			constants.bytes.size;
	return text->takes_notrace;
}

static bool is_traceable(const struct pp_kernel_text *text, const struct pp_symbol *function)
{
	uint64_t site;

	if (text->info->symbols_only)
		return is_listed_as_traceable(text, function);
	return !text->tables[PP_TABLE_FTRACE].count || find_ftrace_site(text, function, &site);
}

static int check_function(struct pp_kernel_text *text, const struct pp_symbol *function,
			  uint64_t address, struct pp_error *err)
{
	const char *what = blacklisted_as(text, function, address);
	struct pp_symbol parent;

	if (what)
		return pp_fail(err, PP_BLACKLISTED, "'%s' is on the kprobe blacklist: it is %s",
			       function->name, what);
	if (find_parent(text, function, &parent, err))
		return -1;
	if (parent.name && blacklisted_as(text, &parent, parent.address))
		return pp_fail(err, PP_BLACKLISTED,
			       "'%s' counts as a part of '%s', which is on the kprobe blacklist",
			       function->name, parent.name);
	if (!is_traceable(text, function) && !(parent.name && is_traceable(text, &parent)) &&
	    !takes_notrace_functions(text))
		return pp_fail(
			err, PP_NOTRACE,
			"'%s' has no ftrace site (it is notrace or assembly), and the kernel "
			"takes no probe events in such a function; probe its callers",
			function->name);
	return 0;
}

static bool is_in_cfi_check(const struct pp_kernel_text *text, uint64_t address)
{
	const struct pp_code_range *trap = pp_code_range_below(
		&text->tables[PP_TABLE_CFI_TRAPS], address + text->info->arch->cfi_check_size + 1);

	return trap && trap->start >= address;
}

static int check_instruction(const struct pp_kernel_text *text, const struct pp_symbol *function,
			     uint64_t address, struct pp_error *err)
{
	uint64_t offset = address - function->address, site;
	const char *what = NULL;

	if (find_ftrace_site(text, function, &site) &&
	    address - site - text->style->reserved.offset < text->style->reserved.size)
		what = "the function's ftrace site";
	if (is_in_cfi_check(text, address))
		what = "part of the CFI check of an indirect call";
	for (size_t i = 0; i < PP_COUNT(reserved_sites); i++)
		if (holds(pp_code_range_below(&text->tables[reserved_sites[i].table], address + 1),
			  address))
			what = reserved_sites[i].what;
	if (what)
		return pp_fail(err, PP_BAD_INSTRUCTION, "%s+%" PRIu64 " is %s, and takes no kprobe",
			       function->name, offset, what);
	if (holds(pp_code_range_below(&text->tables[PP_TABLE_ALTERNATIVES], address), address))
		return pp_fail(err, PP_NOT_BOUNDARY,
			       "%s+%" PRIu64 " is inside code that the kernel replaces as it boots",
			       function->name, offset);
	return 0;
}

int pp_kernel_text_check(struct pp_kernel_text *text, const struct pp_symbol *function,
			 uint64_t address, struct pp_error *err)
{
	if (!function->name)
		return pp_fail(err, PP_NOT_FOUND, "no kernel function holds 0x%" PRIx64, address);
	if (load(text, err) || check_resident(text, function, address, err) ||
	    check_function(text, function, address, err))
		return -1;
	return check_instruction(text, function, address, err);
}

const char *pp_kernel_text_unchecked(const struct pp_kernel_text *text)
{
	if (text->info->addresses_hidden)
		return "the kallsyms hides its addresses, so init and noinstr code cannot be told "
		       "from the rest; read it as root, with kernel.kptr_restrict below 2";
	if (text->target->has_blacklist && !text->target->blacklist.count)
		return "the kprobe blacklist is empty, which no kernel's is, so it rules nothing "
		       "out; save /sys/kernel/debug/kprobes/blacklist as root, with cat";
	return NULL;
}

int pp_kernel_text_check_ftrace(struct pp_kernel_text *text, const struct pp_symbol *function,
				bool trust_unknown, struct pp_error *err)
{
	bool is_known, is_suspect = false;

	if (load(text, err) || check_resident(text, function, function->address, err))
		return -1;
	is_known = text->info->symbols_only ? text->target->traceable.count
					    : text->tables[PP_TABLE_FTRACE].count;
	for (size_t i = 0; i < PP_COUNT(forbidden_areas); i++)
		is_suspect |= holds(&text->forbidden[i], function->address);
	if (is_known ? !is_traceable(text, function) : is_suspect || !text->info->symbols_only)
		return pp_fail(err, PP_NOTRACE, "'%s' has no ftrace site, which an fprobe needs",
			       function->name);
	if (!is_known && !trust_unknown)
		return pp_fail_hint(err, PP_NO_DEBUG_INFO, PP_HINT_GIVE_KERNEL,
				    "the kernel's image would show if an fprobe can serve");
	return 0;
}
