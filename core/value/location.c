#include "value/location.h"

#include <sys/param.h>

int pp_expr_check(const struct pp_expr *expr, struct pp_error *err)
{
	if (!expr)
		return pp_fail_no_memory(err);
	if (expr->weight > PP_MAX_EXPR_WEIGHT)
		return pp_fail_missing(PP_LIMIT, err);
	return 0;
}

const struct pp_expr *pp_expr_or_fault(const struct pp_builder *b, const struct pp_expr *is_defined,
				       const struct pp_expr *number)
{
	/* No program can map the last page. */
	return pp_expr_select(b, is_defined, number,
			      pp_expr_load(b, pp_expr_constant(b, UINT64_MAX), 1, true));
}

bool pp_expr_may_fault(const struct pp_expr *expr)
{
	return expr->kind == PP_EXPR_SELECT && expr->right->kind == PP_EXPR_LOAD &&
	       expr->right->left->kind == PP_EXPR_CONSTANT &&
	       expr->right->left->value >= UINT32_MAX;
}

int pp_fail_missing(enum pp_reason why, struct pp_error *err)
{
	switch (why) {
	case PP_FLOAT_REGISTER:
		return pp_fail(err, why,
			       "is in a floating-point or other register that probes cannot read");
	case PP_ENTRY_VALUE:
		return pp_fail(err, why,
			       "is known only from a register's value at the function's entry");
	case PP_THREAD_LOCAL:
		return pp_fail(err, why, "is thread-local, so it has no fixed address");
	case PP_PER_CPU:
		return pp_fail(err, why, "is a per-CPU variable, so it has no single address");
	case PP_UNSUPPORTED:
		return pp_fail(err, why,
			       "is described by DWARF operations that are unknown or malformed");
	case PP_NO_DEBUG_INFO:
		return pp_fail(err, why, "is in a stack frame that nothing describes here");
	case PP_INIT_CODE:
		return pp_fail(err, why, "is in a section that is freed after initialisation");
	case PP_LIMIT:
		return pp_fail(err, why, "takes more than %d operations to compute",
			       PP_MAX_EXPR_WEIGHT);
	default:
		return pp_fail(err, PP_OPTIMIZED_OUT, "is optimized out");
	}
}

int pp_location_of(const struct pp_builder *b, const struct pp_value_piece *pieces, size_t count,
		   struct pp_location *out, struct pp_error *err)
{
	struct pp_value_piece *copy = pp_arena_alloc(b->arena, count * sizeof(*copy));

	if (!copy)
		return pp_fail_no_memory(err);
	for (size_t i = 0; i < count; i++) {
		copy[i] = pieces[i];
		if ((copy[i].kind == PP_PIECE_MEMORY || copy[i].kind == PP_PIECE_VALUE) &&
		    pp_expr_check(copy[i].expr, err))
			return -1;
	}
	*out = (struct pp_location){ copy, count };
	return 0;
}

int pp_location_in_memory(const struct pp_builder *b, const struct pp_expr *address, bool user,
			  struct pp_location *out, struct pp_error *err)
{
	struct pp_value_piece piece = {
		.kind = PP_PIECE_MEMORY, .bit_count = PP_WHOLE, .expr = address, .user = user
	};

	return pp_location_of(b, &piece, 1, out, err);
}

const struct pp_value_piece *pp_location_piece(const struct pp_location *location,
					       uint64_t bit_offset, uint64_t bit_count,
					       uint64_t *offset_in_piece)
{
	for (size_t i = 0; i < location->count; i++) {
		const struct pp_value_piece *piece = &location->pieces[i];

		if (bit_offset < piece->bit_count) {
			*offset_in_piece = bit_offset;
			return bit_count <= piece->bit_count - bit_offset ? piece : NULL;
		}
		bit_offset -= piece->bit_count;
	}
	return NULL;
}

/* Joins two runs of bits that follow each other in memory order. */
static const struct pp_expr *join(const struct pp_builder *b, const struct pp_expr *first,
				  unsigned first_bits, const struct pp_expr *second,
				  unsigned second_bits)
{
	bool big = b->arch->big_endian;
	const struct pp_expr *high =
		pp_expr_binary(b, PP_EXPR_SHL, big ? first : second,
			       pp_expr_constant(b, big ? second_bits : first_bits));

	return pp_expr_binary(b, PP_EXPR_OR, big ? second : first, high);
}

/* Bits counted in memory order, out of a number that is `width` bits wide. */
static const struct pp_expr *bits_within(const struct pp_builder *b, const struct pp_expr *number,
					 unsigned width, unsigned offset, unsigned count)
{
	return pp_expr_bits(b, number, b->arch->big_endian ? width - offset - count : offset, count,
			    false);
}

static const struct pp_expr *read_memory(const struct pp_builder *b,
					 const struct pp_value_piece *piece, uint64_t offset,
					 unsigned count)
{
	unsigned skip = offset % 8, size = 1;

	if (skip + count > 64)
		return join(b, read_memory(b, piece, offset, 64 - skip), 64 - skip,
			    read_memory(b, piece, offset + 64 - skip, skip + count - 64),
			    skip + count - 64);
	while (8 * size < skip + count)
		size *= 2;
	/* An aligned load that covers the bits cannot run off the object's last page. */
	if (offset % (8UL * size) + count <= 8UL * size)
		skip = offset % (8UL * size);

	const struct pp_expr *address =
		pp_expr_offset(b, piece->expr, (int64_t)(offset - skip) / 8);

	return bits_within(b, pp_expr_load(b, address, size, piece->user), 8 * size, skip, count);
}

static const struct pp_expr *read_bytes(const struct pp_builder *b, struct pp_bytes bytes,
					uint64_t offset, unsigned count)
{
	uint64_t value = 0;

	for (unsigned i = 0; i < count; i++) {
		uint8_t byte = bytes.data[(offset + i) / 8];
		unsigned bit = (offset + i) % 8;

		if (b->arch->big_endian)
			value = value << 1 | (byte >> (7 - bit) & 1);
		else
			value |= (uint64_t)(byte >> bit & 1) << i;
	}
	return pp_expr_constant(b, value);
}

static int read_piece(const struct pp_builder *b, const struct pp_value_piece *piece,
		      uint64_t offset, unsigned count, const struct pp_expr **out,
		      struct pp_error *err)
{
	uint64_t lowest = b->arch->big_endian ? piece->bit_count - offset - count : offset;

	switch (piece->kind) {
	case PP_PIECE_MEMORY:
		*out = read_memory(b, piece, piece->skip_bits + offset, count);
		return 0;
	case PP_PIECE_VALUE:
		if (lowest > 64 || piece->skip_bits > 64 ||
		    piece->skip_bits + lowest + count > piece->valid_bits)
			return pp_fail(err, PP_OPTIMIZED_OUT, "is only partly available");
		*out = pp_expr_bits(b, piece->expr, piece->skip_bits + lowest, count, false);
		return 0;
	case PP_PIECE_BYTES:
		if (piece->skip_bits)
			return pp_fail_missing(PP_UNSUPPORTED, err);
		if (offset / 8 >= piece->bytes.size || offset + count > 8 * piece->bytes.size)
			break;
		*out = read_bytes(b, piece->bytes, offset, count);
		return 0;
	case PP_PIECE_POINTER:
		return pp_fail(err, PP_OPTIMIZED_OUT,
			       "is optimized out, though what it points to may be fetched");
	case PP_PIECE_MISSING:
		break;
	}
	return pp_fail_missing(piece->why_missing, err);
}

int pp_location_read(const struct pp_builder *b, const struct pp_location *location,
		     uint64_t bit_offset, unsigned bit_count, const struct pp_expr **out,
		     struct pp_error *err)
{
	const struct pp_expr *whole = NULL, *part = NULL;

	for (unsigned done = 0, count; done < bit_count; done += count) {
		uint64_t offset;
		const struct pp_value_piece *piece =
			pp_location_piece(location, bit_offset + done, 1, &offset);

		if (!piece)
			return pp_fail_missing(PP_OPTIMIZED_OUT, err);
		count = MIN(bit_count - done, piece->bit_count - offset);
		if (read_piece(b, piece, offset, count, &part, err))
			return -1;
		whole = done ? join(b, whole, done, part, count) : part;
	}
	if (pp_expr_check(whole, err))
		return -1;
	*out = whole;
	return 0;
}
