/* Takes a trace's plan through all that needs no kernel. */
#ifndef PP_FUZZ_TRACE_H
#define PP_FUZZ_TRACE_H

#include <assert.h>

#include "render/trace/decode.h"
#include "render/trace/program.h"

static inline void render_programs(const struct pp_trace_layout *layout, bool tallies)
{
	const struct pp_trace_setup setup = { layout, .maps.tally = tallies ? 1 : -1, .count = 1,
					      .rate = 1, .uprobes_may_sleep = tallies };
	struct pp_error err;

	PP_EACH(step, &layout->steps) {
		PP_CLEANUP(pp_bpf_code_block_fini)
		struct pp_bpf_code_block place = { 0 }, program = { 0 };

		if (!pp_trace_render_place(&setup, step, 1, &place, &err))
			pp_trace_render_program(&setup, &place, 1, &program, &err);
		pp_step_needs_only_arguments(layout, step);
	}
}

/* Half of its words are small numbers, as the statuses of reads are. */
static inline void decode_made_up(struct pp_decoder *decoder, size_t site, unsigned *seed)
{
	size_t size = decoder->layout->sites[site].slots.end;
	PP_AUTO_FREE int32_t *words = malloc(size);
	PP_AUTO_FREE char *json = NULL;
	struct pp_error err;
	struct pp_hit hit;

	assert(words);
	for (size_t i = 0; i < size / sizeof(*words); i++)
		words[i] = rand_r(seed) % 2 ? rand_r(seed) % 300 - 20 : rand_r(seed);
	((struct pp_record_head *)words)->site = (uint32_t)site;
	if (pp_decode_record(decoder, words, size, &hit, &err) || pp_hit_json(&hit, &json, &err))
		abort();
}

static inline void exercise_plan(const struct pp_trace_plan *plan, const char *histogram,
				 unsigned seed)
{
	PP_CLEANUP(pp_trace_layout_fini) struct pp_trace_layout layout = { 0 };
	PP_CLEANUP(pp_decoder_fini) struct pp_decoder decoder = { .layout = &layout };
	struct pp_error err;

	if (pp_trace_lay_out(plan, histogram, &layout, &err) || pp_decoder_init(&decoder, &err))
		return;
	render_programs(&layout, histogram || seed % 2);
	for (size_t site = 0; site < plan->sites.count; site++)
		decode_made_up(&decoder, site, &seed);
}

#endif
