/* The addresses of the probed thread's own variables. */
#include "image/thread_local.h"
#include "image/c_library.h"
#include "value/scope.h"

enum {
	/* The files that a program starts with have their blocks within this of the pointer. */
	STATIC_REACH = 1 << 20
};

struct finder {
	struct pp_scope *scope;
	const struct pp_builder *b;
	const struct pp_threads *threads;
	const struct pp_expr *pointer;
	const struct pp_expr *is_sound; /* what must hold for the address to be the variable's */
	struct pp_error *err;
};

static const struct pp_expr *word_at(const struct finder *f, const struct pp_expr *base,
				     int64_t offset)
{
	return pp_expr_load(f->b, pp_expr_offset(f->b, base, offset), f->b->arch->word_size, false);
}

static const struct pp_expr *sum(const struct finder *f, const struct pp_expr *left,
				 const struct pp_expr *right)
{
	return pp_expr_binary(f->b, PP_EXPR_ADD, left, right);
}

static void require(struct finder *f, const struct pp_expr *condition)
{
	f->is_sound = pp_expr_select(f->b, f->is_sound, condition, pp_expr_constant(f->b, 0));
}

static void require_static(struct finder *f, const struct pp_expr *address)
{
	const struct pp_builder *b = f->b;
	const struct pp_expr *distance = pp_expr_binary(b, PP_EXPR_SUB, address, f->pointer);

	require(f, pp_expr_binary(b, PP_EXPR_LESS,
				  pp_expr_bits(b, pp_expr_offset(b, distance, STATIC_REACH), 0,
					       8 * b->arch->word_size, false),
				  pp_expr_constant(b, 2UL * STATIC_REACH)));
}

/* Each entry of glibc's vector is two words, of which the first points to the block. */
static const struct pp_expr *block_of_module(const struct finder *f, const struct pp_expr *module)
{
	const struct pp_builder *b = f->b;
	const struct pp_expr *entry_size = pp_expr_constant(b, 2UL * b->arch->word_size);

	return word_at(f,
		       sum(f, word_at(f, f->pointer, f->threads->vector_at),
			   pp_expr_binary(b, PP_EXPR_MUL, module, entry_size)),
		       0);
}

static const struct pp_expr *base_of_descriptor(const struct pp_builder *b,
						const struct pp_expr *descriptor)
{
	return pp_expr_binary(b, PP_EXPR_OR, pp_expr_bits(b, descriptor, 16, 24, false),
			      pp_expr_binary(b, PP_EXPR_SHL,
					     pp_expr_bits(b, descriptor, 56, 8, false),
					     pp_expr_constant(b, 24)));
}

/* The task's copy may be left from the program that it ran before, so it is tested. */
static int take_pointer_from_task(struct finder *f)
{
	const struct pp_builder *b = f->b;

	if (!f->scope->is_traced)
		return pp_fail_hint(f->err, PP_THREAD_LOCAL, PP_HINT_USE_TRACE,
				    "is thread-local, and the thread's pointer is in none of the "
				    "registers that a probe gets");
	if (b->arch != f->scope->target->arch)
		return pp_fail(f->err, PP_THREAD_LOCAL,
			       "is thread-local, in a program of another ABI than the kernel's");
	f->pointer = pp_expr_context(b, PP_CONTEXT_THREAD);
	if (f->threads->is_descriptor)
		f->pointer = base_of_descriptor(b, f->pointer);
	if (f->threads->has_blocks_below)
		require(f, pp_expr_binary(b, PP_EXPR_EQUAL, word_at(f, f->pointer, 0), f->pointer));
	else
		require_static(f, block_of_module(f, pp_expr_constant(b, 1)));
	f->scope->reads_late_thread_pointer |= f->threads->is_saved_late;
	return 0;
}

static int start(struct pp_scope *scope, struct finder *out, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;

	*out = (struct finder){ scope, b, &b->arch->threads, .is_sound = pp_expr_constant(b, 1),
				.err = err };
	if (pp_image_probe_kind(scope->image) != PP_UPROBE)
		return pp_fail_missing(PP_THREAD_LOCAL, err);
	scope->is_thread_local = true;
	if (!out->threads->reg)
		return take_pointer_from_task(out);
	out->pointer = pp_expr_register(b, pp_reg_by_name(b->arch, out->threads->reg));
	return 0;
}

static int finish(const struct finder *f, const struct pp_expr *address, const struct pp_expr **out)
{
	*out = pp_expr_or_fault(f->b, f->is_sound, address);
	return pp_expr_check(*out, f->err);
}

/*
 * A block that dlopen has added may not be there yet, or be that of a file which has gone, so only
 * those near the pointer are taken. A loader may mark one of those with the index 0, and then gives
 * its distance.
 */
static const struct pp_expr *follow_slot(struct finder *f, const struct pp_thread_slot *slot,
					 const struct pp_expr *place, uint64_t offset)
{
	const struct pp_expr *first = word_at(f, place, 0), *address;
	const struct pp_expr *second = word_at(f, place, f->b->arch->word_size);
	const struct pp_expr *base = f->pointer;

	if (slot->kind == PP_SLOT_MODULE)
		base = pp_expr_select(
			f->b, first,
			pp_expr_offset(f->b, block_of_module(f, first), f->threads->vector_bias),
			base);
	address = sum(f, base, slot->kind == PP_SLOT_OFFSET ? first : second);
	if (slot->kind != PP_SLOT_OFFSET)
		require_static(f, address);
	return pp_expr_offset(f->b, address, (int64_t)(offset - slot->leads_to));
}

static int use_own_slot(struct finder *f, const struct pp_thread_slot *slot, uint64_t offset,
			const struct pp_expr **out)
{
	if (slot->kind == PP_SLOT_MODULE && !pp_image_uses_glibc(f->scope->image))
		return pp_fail(
			f->err, PP_THREAD_LOCAL,
			"is thread-local, and only glibc's way to find a library's is known");
	return finish(f, follow_slot(f, slot, pp_expr_address(f->b, slot->address), offset), out);
}

static int fail_no_slot(struct pp_error *err)
{
	return pp_fail(err, PP_THREAD_LOCAL, "is thread-local, and no slot of the GOT leads to it");
}

int pp_thread_local_address(struct pp_scope *scope, uint64_t offset, const struct pp_expr **out,
			    struct pp_error *err)
{
	struct pp_thread_slot slot;
	struct finder f;
	int64_t block;

	if (start(scope, &f, err))
		return -1;
	if (pp_image_thread_block(scope->image, &block))
		return finish(&f, pp_expr_offset(f.b, f.pointer, (int64_t)(block + offset)), out);
	return pp_image_thread_slot(scope->image, offset, &slot)
		       ? use_own_slot(&f, &slot, offset, out)
		       : fail_no_slot(err);
}

int pp_imported_thread_local_address(struct pp_scope *scope, const char *name,
				     const struct pp_expr **out, struct pp_error *err)
{
	struct pp_thread_slot slot;
	struct finder f;

	if (start(scope, &f, err))
		return -1;
	return pp_image_imported_thread_slot(scope->image, name, &slot)
		       ? use_own_slot(&f, &slot, 0, out)
		       : fail_no_slot(err);
}

/* 1 if the file defines the variable, 0 if not, or -1. */
static int find_own(struct pp_image *image, const char *name, uint64_t *offset,
		    struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };

	if (pp_image_symbols_named(image, name, &symbols, err))
		return -1;
	PP_EACH(symbol, &symbols)
		if (symbol->type == PP_SYMBOL_THREAD_LOCAL) {
			*offset = symbol->address;
			return 1;
		}
	return 0;
}

/* Go's own linker gives it no symbol, and the word below the pointer. */
int pp_thread_goroutine(struct pp_scope *scope, const struct pp_expr **out, struct pp_error *err)
{
	const struct pp_builder *b = &scope->builder;
	const struct pp_expr *address = NULL;
	uint64_t offset = 0;
	int64_t block;
	struct finder f;
	int has_symbol = find_own(scope->image, "runtime.tlsg", &offset, err);

	if (has_symbol < 0)
		return -1;
	pp_image_thread_block(scope->image, &block);
	if (!has_symbol && block < -b->arch->word_size)
		return pp_fail(
			err, PP_MOVING_STACK,
			"Go moves its stacks, and no symbol says where it keeps the goroutine");
	if (!scope->is_traced)
		return pp_fail_hint(
			err, PP_MOVING_STACK, PP_HINT_USE_TRACE,
			"Go moves its stacks, and keeps the goroutine in no register here");
	if (has_symbol ? pp_thread_local_address(scope, offset, &address, err)
		       : start(scope, &f, err) ||
				 finish(&f, pp_expr_offset(b, f.pointer, -b->arch->word_size),
					&address))
		return -1;
	*out = pp_expr_load(b, address, b->arch->word_size, false);
	return pp_expr_check(*out, err);
}

static int find_errno(struct pp_image *image, uint64_t *offset, struct pp_error *err)
{
	return find_own(image, "errno", offset, err)
		       ?: find_own(image, "__libc_errno", offset, err);
}

/* Others reach it only through a call, so the way leads through the C library's own GOT. */
static int errno_of_c_library(struct pp_scope *scope, const struct pp_expr **out,
			      struct pp_error *err)
{
	struct pp_c_library library;
	struct pp_thread_slot slot;
	uint64_t offset = 0;
	struct finder f;

	if (start(scope, &f, err))
		return -1;

	int found = pp_image_c_library(scope->image, &library)
			    ? find_errno(library.image, &offset, err)
			    : 0;

	if (found < 0)
		return -1;
	if (!found || !pp_image_thread_slot(library.image, offset, &slot))
		return pp_fail(err, PP_THREAD_LOCAL,
			       "is the C library's, and no glibc for %s is on this machine, or "
			       "under the root for debug files",
			       pp_image_info(scope->image)->path);

	const struct pp_builder *b = f.b;
	const struct pp_expr *base = pp_expr_offset(
		b, word_at(&f, pp_expr_address(b, library.slot), 0), -(int64_t)library.bound_to);
	struct pp_reader build_id =
		pp_reader_of(pp_image_info(library.image)->build_id, b->arch->big_endian);

	require(&f, pp_expr_binary(
			    b, PP_EXPR_EQUAL, word_at(&f, base, (int64_t)library.build_id_address),
			    pp_expr_constant(b, pp_read_uint(&build_id, b->arch->word_size))));
	return finish(
		&f, follow_slot(&f, &slot, pp_expr_offset(b, base, (int64_t)slot.address), offset),
		out);
}

int pp_locate_errno(struct pp_scope *scope, struct pp_object *out, struct pp_error *err)
{
	const struct pp_expr *address = NULL;
	uint64_t offset = 0;
	int is_own = find_errno(scope->image, &offset, err);

	if (is_own < 0 || (is_own ? pp_thread_local_address(scope, offset, &address, err)
				  : errno_of_c_library(scope, &address, err)))
		return -1;
	*out = (struct pp_object){ .type = pp_integer_type(scope, "int") };
	return pp_location_in_memory(&scope->builder, address, false, &out->location, err);
}
