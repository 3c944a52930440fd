/* The instructions that fill a record. */
#include "render/trace/writer.h"

enum {
	MAX_PATH_STEPS = 64
};

static void copy_comm(struct pp_emitter *e, unsigned base, int32_t offset)
{
	pp_emit_with_register(e, BPF_MOV, BPF_REG_1, base);
	pp_emit_with_immediate(e, BPF_ADD, BPF_REG_1, offset);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_2, PP_COMM_SIZE);
	pp_emit_call(e, BPF_FUNC_get_current_comm);
}

static void write_thread_pointer(struct pp_writer *w, unsigned dst)
{
	const struct pp_arch *kernel = w->place.kernel;
	struct pp_emitter *e = &w->e;
	int32_t size =
		kernel->threads.is_descriptor ? (int32_t)sizeof(uint64_t) : kernel->word_size;

	pp_emit_call(e, BPF_FUNC_get_current_task);
	pp_emit_with_register(e, BPF_MOV, BPF_REG_3, BPF_REG_0);
	pp_emit_with_immediate(e, BPF_ADD, BPF_REG_3, (int32_t)w->setup->thread_pointer_offset);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_2, size);
	pp_emit_stack_address(e, BPF_REG_1, PP_READ_BUFFER);
	pp_emit_call(e, PP_BPF_READ_KERNEL);
	pp_emit_failure(e, pp_emit_jump_if(e, BPF_JNE, BPF_REG_0));
	pp_emit_load(e, dst, BPF_REG_10, PP_READ_BUFFER, size);
}

static void write_number_read(struct pp_writer *w, uint64_t index, unsigned dst)
{
	struct pp_emitter *e = &w->e;

	if (index >= w->reads_made) {
		e->failed = pp_fail(e->err, PP_CORRUPT, "the plan uses a read before it is made");
		return;
	}
	pp_emit_load(e, BPF_REG_0, PP_RECORD, pp_status_offset(w->slots, index), 4);
	pp_emit_failure(e, pp_emit_jump_if(e, BPF_JNE, BPF_REG_0));
	pp_emit_load(e, dst, PP_RECORD, (int)w->slots->offsets[index], 8);
}

static void write_context(struct pp_emitter *e, uint64_t what, unsigned dst)
{
	switch (what) {
	case PP_CONTEXT_PID:
	case PP_CONTEXT_TID:
		pp_emit_load(e, dst, BPF_REG_10, what == PP_CONTEXT_PID ? PP_SLOT_PID : PP_SLOT_TID,
			     4);
		break;
	case PP_CONTEXT_THREAD:
		write_thread_pointer((struct pp_writer *)e, dst);
		break;
	case PP_CONTEXT_TIME:
		pp_emit_load(e, dst, BPF_REG_10, PP_SLOT_TIME, 8);
		break;
	case PP_CONTEXT_COMM:
		e->failed =
			pp_fail(e->err, PP_CORRUPT, "the plan takes a task's name for a number");
		break;
	case PP_CONTEXT_ARGUMENT ... PP_CONTEXT_READ - 1:
		pp_emit_load(e, dst, PP_CONTEXT, 8 * (int)(what - PP_CONTEXT_ARGUMENT), 8);
		break;
	default:
		write_number_read((struct pp_writer *)e, what - PP_CONTEXT_READ, dst);
	}
}

/* Points `dst` to the saved call, and leaves the status of that read in r0. Gives its offset. */
static int32_t find_saved(struct pp_writer *w, const struct pp_read *read, unsigned dst)
{
	struct pp_emitter *e = &w->e;
	size_t index = w->call ? pp_find_saved(w->call, read) : 0;

	if (!w->call || index == w->call->reads.count) {
		e->failed = pp_fail(e->err, PP_CORRUPT, "the plan lacks the entry of a site");
		return 0;
	}
	pp_emit_load(e, dst, BPF_REG_10, PP_SLOT_CALL, 8);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_0, PP_BPF_NO_DATA);
	pp_emit_failure(e, pp_emit_jump_if(e, BPF_JEQ, dst));
	pp_emit_load(e, BPF_REG_0, dst, pp_status_offset(&w->call->slots, index), 4);
	return (int32_t)w->call->slots.offsets[index];
}

static void write_saved_number(struct pp_writer *w, const struct pp_expr *expr, unsigned dst)
{
	struct pp_read read = pp_number_read(expr);
	int32_t offset = find_saved(w, &read, dst);

	pp_emit_failure(&w->e, pp_emit_jump_if(&w->e, BPF_JNE, BPF_REG_0));
	pp_emit_load(&w->e, dst, dst, offset, 8);
}

/* A null pointer equals no text. */
static void write_text_equal(struct pp_emitter *e, const struct pp_expr *expr, unsigned dst)
{
	size_t length = strlen(expr->symbol), on_null = 0;
	bool is_comm = pp_expr_is_comm(expr->left), has_nul = expr->kind == PP_EXPR_TEXT_EQUAL;

	if (is_comm) {
		copy_comm(e, BPF_REG_10, PP_SLOT_TEXT);
	} else {
		pp_emit_expr(e, expr->left, dst);
		on_null = pp_emit_jump_if(e, BPF_JEQ, dst);
		pp_emit_copy(e, (struct pp_copy){ dst, BPF_REG_10, PP_SLOT_TEXT,
						  (uint32_t)length + 2 * has_nul,
						  .user = expr->user, .is_string = has_nul });
	}

	/* What follows a shorter string's NUL cannot undo the difference there. */
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_2, 0);
	for (size_t i = 0; i < length + has_nul; i++) {
		pp_emit_load(e, BPF_REG_0, BPF_REG_10, PP_SLOT_TEXT + (int)i, 1);
		pp_emit_with_immediate(e, BPF_XOR, BPF_REG_0, (uint8_t)expr->symbol[i]);
		pp_emit_with_register(e, BPF_OR, BPF_REG_2, BPF_REG_0);
	}
	pp_emit_with_register(e, BPF_MOV, dst, BPF_REG_2);
	pp_emit_with_immediate(e, BPF_ADD, dst, -1);
	pp_emit_with_immediate(e, BPF_RSH, dst, 63);
	if (!is_comm)
		pp_emit_land(e, on_null);
}

void pp_write_traced(struct pp_emitter *e, const struct pp_expr *expr, unsigned dst)
{
	if (expr->kind == PP_EXPR_CONTEXT)
		write_context(e, expr->value, dst);
	else if (expr->kind == PP_EXPR_AT_ENTRY)
		write_saved_number((struct pp_writer *)e, expr->left, dst);
	else if (expr->kind == PP_EXPR_TEXT_EQUAL || expr->kind == PP_EXPR_BYTES_EQUAL)
		write_text_equal(e, expr, dst);
	else
		pp_emit_anchor(e, dst, (struct pp_anchor){ .symbol = expr->symbol });
}

/* Each of these leaves the status in r0. */

static void write_saved(struct pp_writer *w, const struct pp_read *read, int32_t offset)
{
	struct pp_emitter *e = &w->e;
	int32_t saved = find_saved(w, read, BPF_REG_3);

	pp_emit_with_register(e, BPF_MOV, PP_VALUE, BPF_REG_0);
	pp_emit_with_immediate(e, BPF_ADD, BPF_REG_3, saved);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_2, (int32_t)pp_read_room(read));
	pp_emit_with_register(e, BPF_MOV, BPF_REG_1, PP_RECORD);
	pp_emit_with_immediate(e, BPF_ADD, BPF_REG_1, offset);
	pp_emit_call(e, PP_BPF_READ_KERNEL);
	pp_emit_with_register(e, BPF_MOV, BPF_REG_0, PP_VALUE);
}

static void write_number(struct pp_emitter *e, const struct pp_read *read, int32_t offset)
{
	pp_emit_expr(e, read->expr, PP_VALUE);
	pp_emit_store(e, PP_RECORD, offset, PP_VALUE, 8);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_0, 0);
}

static void clamp(struct pp_emitter *e, unsigned test, unsigned reg, int32_t bound)
{
	pp_emit(e, BPF_JMP | test | BPF_K, reg, 0, 1, bound);
	pp_emit_with_immediate(e, BPF_MOV, reg, bound);
}

static void write_block(struct pp_emitter *e, const struct pp_read *read, int32_t offset,
			int status)
{
	struct pp_copy copy = { PP_VALUE, PP_RECORD, offset, read->size, .user = read->user };

	if (pp_expr_is_comm(read->expr)) {
		copy_comm(e, PP_RECORD, offset);
		pp_emit_with_immediate(e, BPF_MOV, BPF_REG_0, PP_COMM_SIZE);
		return;
	}
	pp_emit_expr(e, read->expr, PP_VALUE);
	if (!read->second) {
		pp_emit_copy(e, copy);
		pp_emit_with_immediate(e, BPF_MOV, BPF_REG_0, (int32_t)read->size);
		return;
	}
	pp_emit_expr(e, read->second, copy.size_register = PP_SECOND);
	clamp(e, BPF_JSGE, PP_SECOND, 0);
	clamp(e, BPF_JLE, PP_SECOND, (int32_t)read->size + 1);
	pp_emit_store(e, PP_RECORD, status, PP_SECOND, 4);
	clamp(e, BPF_JLE, PP_SECOND, (int32_t)read->size);
	pp_emit_copy(e, copy);
	pp_emit_load(e, BPF_REG_0, PP_RECORD, status, 4);
}

static void write_string(struct pp_emitter *e, const struct pp_read *read, int32_t offset)
{
	pp_emit_expr(e, read->expr, PP_VALUE);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_0, 0);
	pp_emit_failure(e, pp_emit_jump_if(e, BPF_JEQ, PP_VALUE));
	pp_emit_copy(e, (struct pp_copy){ PP_VALUE, PP_RECORD, offset, read->size + 2,
					  .user = read->user, .is_string = true });
}

/* Leaves the kernel's pointer at `base` + `offset` in r0. */
static void follow(struct pp_emitter *e, unsigned base, int32_t offset)
{
	unsigned word_size = e->place->kernel->word_size;

	pp_emit_stack_address(e, BPF_REG_1, PP_READ_BUFFER);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_2, (int32_t)word_size);
	pp_emit_with_register(e, BPF_MOV, BPF_REG_3, base);
	pp_emit_with_immediate(e, BPF_ADD, BPF_REG_3, offset);
	pp_emit_call(e, PP_BPF_READ_KERNEL);
	pp_emit_failure(e, pp_emit_jump_if(e, BPF_JNE, BPF_REG_0));
	pp_emit_load(e, BPF_REG_0, BPF_REG_10, PP_READ_BUFFER, word_size);
}

static size_t jump_if_r0(struct pp_emitter *e, unsigned test, unsigned other)
{
	return pp_emit(e, BPF_JMP | test | BPF_X, BPF_REG_0, other, 0, 0);
}

static void mark_path_end(struct pp_emitter *e, int32_t offset, enum pp_path_end end)
{
	pp_emit_with_register(e, BPF_MOV, BPF_REG_1, PP_RECORD);
	pp_emit_with_immediate(e, BPF_ADD, BPF_REG_1, offset);
	pp_emit_store_immediate(e, BPF_REG_1, 0, end, 1);
}

/* At the root of its mount, the dentry moves to the mount point. Gives the two ways out. */
static void leave_mount(struct pp_emitter *e, const int32_t *offsets, size_t *at_root,
			size_t *moved)
{
	follow(e, PP_SECOND, offsets[PP_VFSMOUNT_ROOT]);

	size_t inside = jump_if_r0(e, BPF_JNE, PP_VALUE);

	follow(e, PP_SECOND, offsets[PP_MOUNT_POINT]);
	pp_emit_with_register(e, BPF_MOV, PP_VALUE, BPF_REG_0);
	follow(e, PP_SECOND, offsets[PP_MOUNT_PARENT]);
	pp_emit_with_immediate(e, BPF_SUB, BPF_REG_0, offsets[PP_MOUNT_START]);
	*at_root = jump_if_r0(e, BPF_JEQ, PP_SECOND);
	pp_emit_with_register(e, BPF_MOV, PP_SECOND, BPF_REG_0);
	*moved = pp_emit_jump(e);
	pp_emit_land(e, inside);
}

/* The length so far waits in the status, so that the verifier sees each pass alike. */
static size_t append_name(struct pp_emitter *e, const struct pp_read *read, int32_t offset,
			  int status)
{
	follow(e, PP_VALUE, read->offsets[PP_DENTRY_NAME]);
	pp_emit_with_register(e, BPF_MOV, BPF_REG_3, BPF_REG_0);
	pp_emit_load(e, BPF_REG_0, PP_RECORD, status, 4);

	size_t on_full =
		pp_emit(e, BPF_JMP | BPF_JGT | BPF_K, BPF_REG_0, 0, 0, (int32_t)read->size);

	pp_emit_with_register(e, BPF_MOV, BPF_REG_1, PP_RECORD);
	pp_emit_with_register(e, BPF_ADD, BPF_REG_1, BPF_REG_0);
	pp_emit_with_immediate(e, BPF_ADD, BPF_REG_1, offset + PP_PATH_NAMES);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_2, PP_NAME_ROOM);
	pp_emit_call(e, PP_BPF_READ_KERNEL_STRING);
	pp_emit_failure(e, pp_emit_jump_if(e, BPF_JSLT, BPF_REG_0));
	pp_emit_load(e, BPF_REG_1, PP_RECORD, status, 4);
	pp_emit_with_register(e, BPF_ADD, BPF_REG_1, BPF_REG_0);
	pp_emit_store(e, PP_RECORD, status, BPF_REG_1, 4);
	return on_full;
}

/* PP_VALUE is the dentry, and PP_SECOND its vfsmount. */
static void write_path(struct pp_emitter *e, const struct pp_read *read, int32_t offset, int status)
{
	size_t at_root = 0, moved = 0;

	pp_emit_expr(e, read->expr, PP_VALUE);
	if (read->second)
		pp_emit_expr(e, read->second, PP_SECOND);
	pp_emit_store_immediate(e, PP_RECORD, status, 0, 4);
	mark_path_end(e, offset, PP_PATH_CUT);
	pp_emit_with_immediate(e, BPF_MOV, BPF_REG_0, MAX_PATH_STEPS);

	size_t pass = e->code.insns.count;

	pp_emit_spill(e, PP_SLOT_COUNTER, BPF_REG_0);
	if (read->second)
		leave_mount(e, read->offsets, &at_root, &moved);

	size_t on_full = append_name(e, read, offset, status);

	follow(e, PP_VALUE, read->offsets[PP_DENTRY_PARENT]);

	size_t detached = jump_if_r0(e, BPF_JEQ, PP_VALUE);

	pp_emit_with_register(e, BPF_MOV, PP_VALUE, BPF_REG_0);
	if (read->second)
		pp_emit_land(e, moved);
	pp_emit_load(e, BPF_REG_0, BPF_REG_10, PP_SLOT_COUNTER, 8);
	pp_emit_with_immediate(e, BPF_ADD, BPF_REG_0, -1);
	pp_emit(e, BPF_JMP | BPF_JNE | BPF_K, BPF_REG_0, 0, (int)(pass - e->code.insns.count - 1),
		0);

	size_t too_long = pp_emit_jump(e), done = 0;

	if (read->second) {
		pp_emit_land(e, at_root);
		mark_path_end(e, offset, PP_PATH_AT_ROOT);
		done = pp_emit_jump(e);
	}
	pp_emit_land(e, detached);
	mark_path_end(e, offset, PP_PATH_DETACHED);
	if (read->second)
		pp_emit_land(e, done);
	pp_emit_land(e, too_long);
	pp_emit_land(e, on_full);
	pp_emit_load(e, BPF_REG_0, PP_RECORD, status, 4);
}

void pp_write_read(struct pp_writer *w, const struct pp_read *read, const struct pp_slots *slots,
		   size_t index)
{
	struct pp_emitter *e = &w->e;
	int32_t offset = (int32_t)slots->offsets[index];
	int status = pp_status_offset(slots, index);

	if (read->at_entry)
		write_saved(w, read, offset);
	else if (read->kind == PP_READ_NUMBER)
		write_number(e, read, offset);
	else if (read->kind == PP_READ_BLOCK)
		write_block(e, read, offset, status);
	else if (read->kind == PP_READ_STRING)
		write_string(e, read, offset);
	else
		write_path(e, read, offset, status);
	pp_emit_land_failures(e);
	pp_emit_store(e, PP_RECORD, status, BPF_REG_0, 4);
}

void pp_write_reads(struct pp_writer *w, const struct pp_read *reads, size_t count,
		    const struct pp_slots *slots)
{
	w->slots = slots;
	for (w->reads_made = 0; w->reads_made < count; w->reads_made++)
		pp_write_read(w, &reads[w->reads_made], slots, w->reads_made);
	w->reads_made = 0;
}
