#include "code/function.h"
#include "image/literals.h"
#include "kernel/entry.h"
#include "kernel/tables.h"
#include "site/checker.h"

int pp_checker_new(struct pp_image *image, const struct pp_target *target, struct pp_checker **out,
		   struct pp_error *err)
{
	PP_AUTO_FREE struct pp_checker *checker = calloc(1, sizeof(*checker));

	if (!checker)
		return pp_fail_no_memory(err);
	*checker = (struct pp_checker){ .image = image, .target = target };
	if (pp_image_probe_kind(image) == PP_KPROBE &&
	    pp_kernel_text_new(image, target, &checker->kernel, err))
		return -1;
	*out = PP_TAKE(checker);
	return 0;
}

void pp_checker_free(struct pp_checker *checker)
{
	if (checker)
		pp_kernel_text_free(checker->kernel);
	free(checker);
}

/* For a kernel that finds the entry itself, which it can do only from a name that is unique. */
static int find_unseen_entry(struct pp_checker *checker, const struct pp_symbol *function,
			     struct pp_entry *entry, struct pp_error *err)
{
	struct pp_symbol ignored;
	uint64_t offset = 0;
	size_t count;

	if (pp_count_kernel_symbols(checker->image, function->name, function->module, &count,
				    &ignored, err))
		return -1;
	entry->is_guess = count > 1 && !pp_listed_ftrace_offset(checker->target, function, &offset);
	if (!entry->is_guess)
		entry->address = function->address + offset;
	return 0;
}

int pp_checker_find_entry(struct pp_checker *checker, const struct pp_symbol *function,
			  bool is_return, struct pp_entry *out, struct pp_error *err)
{
	const struct pp_image_info *info = pp_image_info(checker->image);
	const struct pp_arch *arch = info->arch;
	uint64_t offset = 0;

	if (!checker->style &&
	    pp_kernel_entry_style(checker->image, checker->target, &checker->style, err))
		return -1;

	struct pp_entry_query query = {
		.kind = pp_image_probe_kind(checker->image),
		.is_return = is_return,
		.has_elf_symbol = !info->symbols_only,
		.local_entry = function->local_entry,
		.code = pp_image_bytes(checker->image, function->address, function->size),
		.style = checker->style,
	};

	if (arch->entry_offset && arch->entry_offset(&query, &offset, err))
		return -1;
	*out = (struct pp_entry){ .address = function->address + offset,
				  .padding_end = function->address + query.style->padding };
	if (arch->landing_pad)
		out->padding_end += arch->landing_pad(query.code);
	return query.style->needs_bare_symbol ? find_unseen_entry(checker, function, out, err) : 0;
}

int pp_checker_entry(struct pp_checker *checker, const struct pp_symbol *function,
		     uint64_t *address, struct pp_error *err)
{
	struct pp_entry entry;

	if (function->role == PP_ROLE_COLD)
		return pp_fail(err, PP_NOT_ENTRY, "'%s' is jumped to, not called", function->name);
	if (pp_checker_find_entry(checker, function, false, &entry, err))
		return -1;
	*address = entry.address;
	return 0;
}

bool pp_is_predicated(struct pp_image *image, const struct pp_symbol *function, uint64_t address)
{
	const struct pp_arch *arch = pp_image_arch(image);

	return arch->is_predicated && !function->alternate_isa &&
	       arch->is_predicated(pp_image_bytes(image, address, UINT32_MAX));
}

bool pp_step_repeats(struct pp_image *image, const struct pp_symbol *function, uint64_t address)
{
	const struct pp_arch *arch = pp_image_arch(image);
	struct pp_step step;

	return !function->alternate_isa && pp_image_probe_kind(image) == PP_UPROBE &&
	       arch->step(pp_image_bytes(image, address, UINT8_MAX), address, &step) &&
	       (arch->traits(pp_image_bytes(image, address, step.length)) & PP_TRAIT_REPEATS);
}

/* `out` has no length unless decoding from the symbol's start leads to the address. */
static int find_instruction(struct pp_image *image, const struct pp_symbol *symbol,
			    uint64_t address, struct pp_flow_node *out, struct pp_error *err)
{
	PP_AUTO_FUNCTION struct pp_function *function = NULL;
	const struct pp_flow_graph *graph;

	if (pp_function_of_symbol(image, symbol, &function, err) ||
	    pp_function_flow(function, &graph, err))
		return -1;

	const struct pp_flow_node *node = pp_flow_at(graph, address);

	*out = node ? *node : (struct pp_flow_node){ 0 };
	return 0;
}

int pp_check_isa(struct pp_image *image, const struct pp_symbol *function, struct pp_error *err)
{
	const struct pp_arch *arch = pp_image_arch(image);

	if (function->alternate_isa && pp_image_probe_kind(image) == PP_UPROBE)
		return pp_fail(
			err, PP_THUMB,
			"the code is %s, which uprobes cannot handle: a probe would never fire, "
			"and would corrupt the program; compile it with %s",
			arch->alternate_isa, arch->main_isa_option);
	return 0;
}

int pp_caution_unread(struct pp_checker *checker, const struct pp_site *site,
		      struct pp_report *report, struct pp_error *err)
{
	char place[PP_SITE_NAME_SIZE];

	if (site->moment.kind != PP_MOMENT_INSTRUCTION || site->moment.at_entry ||
	    site->address == site->symbol.address ||
	    pp_image_bytes(checker->image, site->address, 1).size)
		return 0;
	return pp_report_caution(report, PP_CAUTION_UNCHECKED, site->address, err,
				 "%s has no instructions to show that one starts at %s, and that "
				 "it can be probed",
				 pp_image_info(checker->image)->path, pp_site_name(site, place));
}

static int check_probeable(struct pp_image *image, const struct pp_site *site, struct pp_error *err)
{
	const struct pp_arch *arch = pp_image_arch(image);
	enum pp_probe_kind kind = pp_image_probe_kind(image);
	uint64_t start =
		site->symbol.name || site->symbol.size ? site->symbol.address : site->address;
	struct pp_bytes code = pp_image_bytes(image, start, site->symbol.size ?: UINT32_MAX);
	bool is_given = site->moment.kind == PP_MOMENT_INSTRUCTION, is_literal = false;
	struct pp_flow_node node = { 0 };

	if (pp_check_isa(image, &site->symbol, err))
		return -1;
	if (arch->alternate_isa && !site->symbol.name)
		return pp_fail(
			err, PP_THUMB,
			"no symbol shows that the code is not %s, which a uprobe would corrupt",
			arch->alternate_isa);
	if (!code.size || site->symbol.alternate_isa)
		return 0;
	if (is_given && pp_image_is_literal(image, &site->symbol, site->address, &is_literal, err))
		return -1;
	if (is_literal)
		return pp_fail(
			err, PP_NOT_BOUNDARY,
			"the bytes are a constant of the function, which a probe would change");
	if (is_given && site->address != start &&
	    find_instruction(image, &site->symbol, site->address, &node, err))
		return -1;
	/* The compiler's own addresses start instructions, but kprobes walk up to them anyway. */
	if (!node.step.length && (is_given || kind == PP_KPROBE) &&
	    pp_arch_check_offset(arch, kind, code, site->address - start, err))
		return -1;
	if (site->address - start >= code.size)
		return 0;
	code = pp_image_bytes(image, start, (uint64_t)code.size + arch->judged_bytes_after);

	const char *what = arch->unprobeable(kind, code, site->address - start);

	return what ? pp_fail(err, PP_BAD_INSTRUCTION, "the kernel cannot probe %s", what) : 0;
}

/*
 * Whether the kernel may turn a uprobe on a nop into a call. Only kallsyms or the README can rule
 * that out.
 */
static int may_call_from_nops(const struct pp_target *target, bool *out, struct pp_error *err)
{
	struct pp_image *kallsyms;
	struct pp_symbol ignored;
	size_t count = 1;

	*out = false;
	if (target->features.recent_uprobes ||
	    (target->has_readme && !target->features.return_arguments))
		return 0;
	if (pp_target_kallsyms(target, &kallsyms, err) ||
	    (kallsyms && pp_count_kernel_symbols(kallsyms, "arch_uprobe_optimize", NULL, &count,
						 &ignored, err)))
		return -1;
	*out = count > 0;
	return 0;
}

static int check_harmless(struct pp_checker *checker, const struct pp_site *site,
			  struct pp_error *err)
{
	struct pp_image *image = checker->image;
	const struct pp_arch *arch = pp_image_arch(image);
	bool may_call;

	if (pp_image_probe_kind(image) != PP_UPROBE || site->moment.at_entry ||
	    !arch->call_would_harm ||
	    !arch->call_would_harm(pp_image_bytes(image, site->address, UINT32_MAX),
				   pp_image_bytes(image, site->symbol.address, site->symbol.size)))
		return 0;
	if (may_call_from_nops(checker->target, &may_call, err))
		return -1;
	if (!may_call)
		return 0;
	return pp_fail(err, PP_BAD_INSTRUCTION,
		       "some kernels turn a uprobe on this NOP into a call, which would overwrite "
		       "variables below the stack pointer, and neither the target's README nor its "
		       "kallsyms rules that out; probe a neighbouring instruction");
}

/* After a refusal: whether it holds only for kernels older than the target. */
static bool target_takes_it(struct pp_checker *checker, const struct pp_site *site,
			    const struct pp_error *err)
{
	const struct pp_arch *arch = pp_image_arch(checker->image);

	return err->reason == PP_BAD_INSTRUCTION &&
	       pp_image_probe_kind(checker->image) == PP_UPROBE &&
	       checker->target->features.recent_uprobes && arch->probeable_lately &&
	       arch->probeable_lately(pp_image_bytes(checker->image, site->address, UINT32_MAX),
				      site->address);
}

int pp_check_instruction(struct pp_checker *checker, const struct pp_site *site,
			 struct pp_error *err)
{
	if ((check_probeable(checker->image, site, err) && !target_takes_it(checker, site, err)) ||
	    check_harmless(checker, site, err))
		return -1;
	/* A spec that gives a conditional call's address wants only the calls made. */
	if (site->moment.kind != PP_MOMENT_INSTRUCTION && !site->returns.on_instruction &&
	    pp_is_predicated(checker->image, &site->symbol, site->address))
		return pp_fail(err, PP_BAD_INSTRUCTION, PP_PREDICATED_WORDS);
	return 0;
}

/* Whether the stack is still as the caller left it. */
static int is_at_entry(struct pp_checker *checker, const struct pp_symbol *function,
		       uint64_t address, bool *out, struct pp_error *err)
{
	struct pp_flow_node node = { 0 };
	struct pp_entry entry;

	if (pp_checker_find_entry(checker, function, false, &entry, err) ||
	    (address > entry.address && address <= entry.padding_end &&
	     find_instruction(checker->image, function, address, &node, err)))
		return -1;
	*out = function->role != PP_ROLE_COLD &&
	       (address <= entry.address || (node.step.length && !node.loop_end));
	return 0;
}

int pp_checker_check(struct pp_checker *checker, const struct pp_symbol *function, uint64_t address,
		     struct pp_error *err)
{
	struct pp_site site = { .address = address,
				.symbol = *function,
				.moment = { address, PP_LAST_VIEW,
					    .kind = PP_MOMENT_INSTRUCTION } };

	if (is_at_entry(checker, function, address, &site.moment.at_entry, err) ||
	    (checker->kernel && pp_kernel_text_check(checker->kernel, function, address, err)))
		return -1;
	return pp_check_instruction(checker, &site, err);
}
