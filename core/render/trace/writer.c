#include "render/trace/writer.h"

void pp_writer_init(struct pp_writer *w, const struct pp_trace_setup *setup, struct pp_error *err)
{
	*w = (struct pp_writer){ .e = { &w->place, pp_write_traced, PP_CONTEXT, .err = err },
				 .place.kernel = setup->layout->plan->kernel,
				 .setup = setup };
}

static void load_map(struct pp_writer *w, unsigned dst, unsigned what, int map, size_t offset)
{
	pp_emit(&w->e, BPF_LD | BPF_IMM | BPF_DW, dst, what, 0, map);
	pp_emit(&w->e, 0, 0, 0, 0, (int32_t)offset);
}

void pp_write_map_call(struct pp_writer *w, int32_t helper, int map, int key_slot)
{
	load_map(w, BPF_REG_1, BPF_PSEUDO_MAP_FD, map, 0);
	if (key_slot)
		pp_emit_stack_address(&w->e, BPF_REG_2, key_slot);
	pp_emit_call(&w->e, helper);
}

void pp_write_map_value(struct pp_writer *w, unsigned dst, int map, size_t offset)
{
	load_map(w, dst, BPF_PSEUDO_MAP_VALUE, map, offset);
}

void pp_write_add_one(struct pp_writer *w, unsigned base, int offset)
{
	pp_emit_with_immediate(&w->e, BPF_MOV, BPF_REG_2, 1);
	pp_emit(&w->e, BPF_STX | BPF_XADD | BPF_DW, base, BPF_REG_2, offset, 0);
}

void pp_write_count(struct pp_writer *w, size_t offset)
{
	pp_write_map_value(w, BPF_REG_1, w->setup->maps.state, offset);
	pp_write_add_one(w, BPF_REG_1, 0);
}

void pp_write_exit(struct pp_writer *w)
{
	pp_emit_with_immediate(&w->e, BPF_MOV, BPF_REG_0, 0);
	pp_emit(&w->e, BPF_JMP | BPF_EXIT, 0, 0, 0, 0);
}

void pp_write_exit_if(struct pp_writer *w, unsigned test, unsigned reg, int32_t immediate)
{
	size_t otherwise = pp_emit(&w->e, BPF_JMP | (test == BPF_JEQ ? BPF_JNE : BPF_JEQ) | BPF_K,
				   reg, 0, 0, immediate);

	pp_write_exit(w);
	pp_emit_land(&w->e, otherwise);
}
