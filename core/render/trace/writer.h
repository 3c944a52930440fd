/* What the parts that write a trace's programs share. */
#ifndef PP_RENDER_TRACE_WRITER_H
#define PP_RENDER_TRACE_WRITER_H

#include "render/trace/program.h"

/* The registers that a helper keeps. */
enum {
	PP_CONTEXT = BPF_REG_6,
	PP_VALUE = BPF_REG_7,
	PP_SECOND = BPF_REG_8,
	PP_RECORD = BPF_REG_9,
};

/* From the frame pointer, below what expressions use. */
enum {
	PP_SLOT_TID = -PP_EXPR_STACK - 8, /* the two halves of a struct bpf_pidns_info */
	PP_SLOT_PID = PP_SLOT_TID + 4,
	PP_SLOT_TIME = PP_SLOT_TID - 8,
	PP_SLOT_CALL = PP_SLOT_TIME - 8, /* points to the saved call, or is 0 */
	PP_SLOT_CALL_KEY = PP_SLOT_CALL - (int)sizeof(struct pp_call_map_key),
	PP_SLOT_DRAFT_KEY = PP_SLOT_CALL_KEY - (int)sizeof(struct pp_draft_key),
	PP_SLOT_WORD = PP_SLOT_DRAFT_KEY - 8,
	PP_SLOT_COUNTER = PP_SLOT_WORD - 8,
	PP_SLOT_TEXT = -512, /* PP_MAX_COMPARED_TEXT + 2 bytes */
};

/* From the kernel's linux/bpf.h, which may be older here than on the target. */
enum {
	PP_BPF_GET_NS_PID = 120,
	PP_BPF_RESERVE = 131,
	PP_BPF_SUBMIT = 132,
	PP_BPF_GET_COOKIE = 174,
};

struct pp_writer {
	struct pp_emitter e; /* first, so that its callback finds the rest */
	struct pp_bpf_place place;
	const struct pp_trace_setup *setup;
	const struct pp_saved_call *call; /* that of the site being written, or NULL */
	const struct pp_slots *slots;	  /* being filled, up to `reads_made` */
	size_t reads_made;
};

/* writer.c */

void pp_writer_init(struct pp_writer *w, const struct pp_trace_setup *setup, struct pp_error *err);
/* Calls a map helper with the map and the key in a slot, unless that is 0. Other arguments are set
 * before. */
void pp_write_map_call(struct pp_writer *w, int32_t helper, int map, int key_slot);
/* Points `dst` into the one value of an array map. */
void pp_write_map_value(struct pp_writer *w, unsigned dst, int map, size_t offset);
/* Adds one to a member of the state. */
void pp_write_count(struct pp_writer *w, size_t offset);
void pp_write_add_one(struct pp_writer *w, unsigned base, int offset);
void pp_write_exit(struct pp_writer *w);
/* `test` is BPF_JEQ or BPF_JNE. */
void pp_write_exit_if(struct pp_writer *w, unsigned test, unsigned reg, int32_t immediate);

/* reads.c */

/* The emitter's callback. */
void pp_write_traced(struct pp_emitter *e, const struct pp_expr *expr, unsigned dst);
/* Fills the slots of the record at PP_RECORD. No failure is left pending. */
void pp_write_reads(struct pp_writer *w, const struct pp_read *reads, size_t count,
		    const struct pp_slots *slots);

/* The same for one of them. */
void pp_write_read(struct pp_writer *w, const struct pp_read *read, const struct pp_slots *slots,
		   size_t index);

/* stack.c */

/* Fills the stack of the record at PP_RECORD. */
void pp_write_stack(struct pp_writer *w, const struct pp_laid_site *laid);

/* tasks.c */

/* Fills a struct bpf_pidns_info, with zeros for a task of another namespace. */
void pp_write_ids(struct pp_emitter *e, struct pp_pid_namespace namespace, int slot);
/* Fills PP_SLOT_TID and PP_SLOT_PID, and leaves the program unless this task is traced. */
void pp_write_task_filter(struct pp_writer *w);

#endif
