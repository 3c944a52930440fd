/* Most of the kernel's unwinders go wrong where probes are most often put: before the prologue. */
#include "live/stack/kernel.h"

#include <linux/perf_event.h>

enum {
	/* A landing pad and a call of ftrace may come before a function's first push. */
	LONGEST_PADDING = 12
};

struct chain {
	struct pp_kernel_code *kernel;
	uint64_t addresses[PP_MAX_KERNEL_FRAMES + 1]; /* the probed one, and return addresses */
	size_t count;
	const char *end;
};

static void remove_at(struct chain *chain, size_t index)
{
	if (index < chain->count)
		memmove(chain->addresses + index, chain->addresses + index + 1,
			(--chain->count - index) * sizeof(*chain->addresses));
}

static void insert_caller(struct chain *chain, uint64_t address)
{
	memmove(chain->addresses + 2, chain->addresses + 1,
		(chain->count++ - 1) * sizeof(*chain->addresses));
	chain->addresses[1] = address;
}

static bool is_code(struct chain *chain, uint64_t address, struct pp_symbol *out)
{
	return pp_kernel_symbol(chain->kernel, address, out) && pp_symbol_is_code(out);
}

static bool is_trampoline(struct chain *chain, uint64_t address)
{
	struct pp_symbol symbol;

	return is_code(chain, address, &symbol) && address - symbol.address <= LONGEST_PADDING &&
	       (strstr(symbol.name, "retprobe_trampoline") ||
		strstr(symbol.name, "rethook_trampoline") ||
		!strcmp(symbol.name, "return_to_handler"));
}

/* Whether `link` is the probed function's return address, which is then in no frame of the chain.
 */
static bool has_no_frame(struct chain *chain, const struct pp_trace_site *site, uint64_t link)
{
	struct pp_symbol probed, caller;

	if (site->place.is_return || !is_code(chain, link, &caller) ||
	    !is_code(chain, chain->addresses[0], &probed))
		return false;
	if (site->ends_call || site->place.starts_function)
		return true;
	if (chain->count > 1 && chain->addresses[1] == link)
		return false;
	if (chain->addresses[0] - probed.address <= LONGEST_PADDING)
		return true;
	/* Once the function has made a call, the link register points into itself. */
	return chain->kernel->arch->unwinding->link && caller.address != probed.address;
}

static bool are_in_one_function(struct chain *chain, uint64_t one, uint64_t other)
{
	struct pp_symbol first, second;

	return is_code(chain, one, &first) && is_code(chain, other, &second) &&
	       first.address == second.address;
}

static void mend_first_caller(struct chain *chain, const struct pp_trace_site *site, uint64_t link)
{
	const struct pp_unwinding *unwinding = chain->kernel->arch->unwinding;
	enum pp_kernel_unwinder unwinder = unwinding->kernel_unwinder;

	if (unwinding->exact_unwinder_symbol &&
	    pp_kernel_has_symbol(chain->kernel, unwinding->exact_unwinder_symbol))
		return;
	/* A branch before the link is saved misleads it, and so does a kprobe in the prologue. */
	if (unwinder == PP_READS_PROLOGUE && chain->count == 2 && chain->addresses[1] == link &&
	    are_in_one_function(chain, chain->addresses[0], link)) {
		chain->count = 1;
		return;
	}
	if (unwinder == PP_ADDS_LINK) {
		remove_at(chain, 1);
		if (chain->count > 1 && !chain->addresses[1])
			chain->addresses[1] = link;
	}
	if (!has_no_frame(chain, site, link))
		return;
	if (unwinder != PP_FOLLOWS_FRAMES && unwinder != PP_ADDS_LINK && chain->count > 1 &&
	    chain->addresses[1] == link)
		return;
	if (unwinder == PP_ASSUMES_PROLOGUE) {
		chain->count = 1;
		chain->end = "the kernel cannot unwind from where a function has no frame";
	}
	insert_caller(chain, link);
}

/* They end with the function that runs the program, and the one that calls each callback. */
static size_t count_tracing_frames(struct chain *chain)
{
	static const char *const names[] = { "bpf_trace_run", "__bpf_trace_", "__traceiter_" };
	struct pp_symbol symbol;
	size_t count = 0;

	for (size_t i = 0; i < chain->count && (!count || count == i); i++)
		for (size_t n = 0; n < PP_COUNT(names); n++)
			if (is_code(chain, chain->addresses[i] - 1, &symbol) &&
			    pp_starts_with(symbol.name, names[n]))
				count = i + 1;
	return count;
}

static int add_callers(struct chain *chain, size_t first, struct pp_frame_list *out,
		       struct pp_error *err)
{
	uint64_t mask = pp_bit_mask(8 * chain->kernel->arch->word_size);

	for (size_t i = first; i < chain->count; i++) {
		uint64_t address = chain->addresses[i];

		/* Those mark an interrupt, or a caller that the kernel doubts. */
		if (!address || address >= (uint64_t)PERF_CONTEXT_MAX)
			continue;
		if (is_trampoline(chain, address & mask)) {
			chain->end = "a return probe has replaced the next return address";
			break;
		}
		if (pp_kernel_frames(chain->kernel, address & mask, out, err))
			return -1;
	}
	return 0;
}

int pp_unwind_kernel(struct pp_kernel_code *kernel, const struct pp_trace_site *site,
		     const struct pp_recorded_stack *stack, struct pp_backtrace *out,
		     struct pp_error *err)
{
	struct chain chain = { .kernel = kernel };
	struct pp_frame probed = { .object = site->place.anchor.module };
	size_t first = !site->place.is_return;

	if (stack->kernel_size > 0 && (uint64_t)stack->kernel_size <= sizeof(stack->kernel))
		chain.count = (size_t)stack->kernel_size / sizeof(*stack->kernel);
	memcpy(chain.addresses, stack->kernel, chain.count * sizeof(*stack->kernel));
	if (chain.count == PP_MAX_KERNEL_FRAMES)
		chain.end = "the kernel records no more frames";
	if (!chain.count) {
		chain.end = "the kernel has recorded no stack";
	} else if (site->place.hook == PP_TRACE_TRACEPOINT) {
		/* Without them, the unwinder has not got as far as the tracepoint. */
		first = count_tracing_frames(&chain) ?: chain.count;
	} else if (site->place.is_return && kernel->arch->unwinding->return_probe_lacks_sp) {
		/* Kernels have set the program counter since the trampoline got this name. */
		chain.count = pp_kernel_has_symbol(kernel, "__kretprobe_trampoline");
		chain.end = "this kernel cannot unwind from a return probe";
	} else {
		probed.address = site->place.is_return ? 0 : chain.addresses[0];
		mend_first_caller(&chain, site, stack->link);
	}
	if (!chain.end && chain.count <= first)
		chain.end = "the kernel's unwinder has found no caller";
	if (pp_add_site_frames(site, probed, &out->frames, err) ||
	    add_callers(&chain, first, &out->frames, err))
		return -1;
	out->end = chain.end;
	return 0;
}
