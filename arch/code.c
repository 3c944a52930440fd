/* Reading machine code, for every back end. */
#include "arch/backend.h"

enum {
	/* RISC-V guarantees progress for LR/SC loops up to this long; others' are no longer. */
	MAX_RESERVED_INSTRUCTIONS = 16
};

bool pp_code_word(struct pp_bytes code, uint64_t offset, unsigned size, bool big_endian,
		  uint32_t *out)
{
	struct pp_reader reader = pp_reader_of(pp_bytes_from(code, offset), big_endian);

	*out = (uint32_t)pp_read_uint(&reader, size);
	return !reader.overrun;
}

const char *pp_encoding_find(const struct pp_encoding *table, uint32_t word)
{
	for (; table->mask; table++)
		if ((word & table->mask) == table->value)
			return table->what;
	return NULL;
}

unsigned pp_traits_find(const struct pp_trait_encoding *table, struct pp_bytes code, unsigned size,
			bool big_endian)
{
	uint32_t word;

	if (!pp_code_word(code, 0, size, big_endian, &word))
		return 0;
	while ((word & table->mask) != table->value)
		table++;
	return table->traits;
}

bool pp_test_bit(const struct pp_reg *reg, unsigned bit, bool wants_set, struct pp_branch_test *out)
{
	*out = (struct pp_branch_test){
		reg, { bit }, 1, .taken = wants_set ? PP_BIT_0 : ~PP_BIT_0
	};
	return reg;
}

static uint32_t mirrored(uint32_t relations)
{
	return (relations & PP_IS_EQUAL) | (relations & PP_IS_LESS ? PP_IS_GREATER : 0) |
	       (relations & PP_IS_GREATER ? PP_IS_LESS : 0);
}

bool pp_test_registers(const struct pp_arch *arch, unsigned left, unsigned right, bool is_signed,
		       uint32_t taken, struct pp_branch_test *out)
{
	*out = (struct pp_branch_test){ pp_reg_by_dwarf(arch, left ?: right), .width = 64,
					.is_signed = is_signed,
					.other =
						left && right ? pp_reg_by_dwarf(arch, right) : NULL,
					.taken = left ? taken : mirrored(taken) };
	return (left || right) && out->reg;
}

const char *pp_breaks_reservation(const struct pp_arch *arch,
				  enum pp_reservation_role (*role)(uint32_t word),
				  struct pp_bytes function, uint64_t offset)
{
	for (unsigned i = 0; i < MAX_RESERVED_INSTRUCTIONS; i++) {
		struct pp_step step;
		uint32_t word;

		if (!pp_code_word(function, offset, 4, arch->big_endian, &word) ||
		    !arch->step(pp_bytes_from(function, offset), 0, &step))
			break;
		if (role(word) == PP_NEEDS_RESERVATION)
			return "part of an atomic sequence, which a trap would restart for ever";
		if (i > 0 && role(word) == PP_RESERVES)
			break;
		if (step.flow != PP_FLOW_NEXT && !step.conditional)
			break;
		offset += step.length;
	}
	return NULL;
}

struct pp_tracked pp_tracked_value(uint64_t value)
{
	return (struct pp_tracked){ PP_TRACKED_VALUE, value };
}

struct pp_tracked pp_tracked_add(struct pp_tracked base, int64_t offset)
{
	if (base.state != PP_TRACKED_VALUE)
		return offset ? (struct pp_tracked){ 0 } : base;
	return pp_tracked_value(base.value + (uint64_t)offset);
}

struct pp_tracked pp_tracked_load(struct pp_tracked base, int64_t offset)
{
	if (base.state != PP_TRACKED_VALUE)
		return (struct pp_tracked){ 0 };
	return (struct pp_tracked){ PP_TRACKED_LOADED, base.value + (uint64_t)offset };
}

bool pp_tracked_branch(struct pp_tracked destination, uint64_t length, struct pp_far_branch *out)
{
	*out = (struct pp_far_branch){ .address = destination.value,
				       .through_slot = destination.state == PP_TRACKED_LOADED,
				       .length = (unsigned)length };
	return destination.state != PP_TRACKED_UNKNOWN;
}

bool pp_is_mapping_symbol(const char *name, const char *letters)
{
	return name[0] == '$' && name[1] && strchr(letters, name[1]) &&
	       (!name[2] || name[2] == '.');
}

bool pp_is_local_label(const struct pp_raw_symbol *raw)
{
	return raw->type == STT_NOTYPE && pp_starts_with(raw->name, ".L") &&
	       !pp_starts_with(raw->name, ".LANCHOR");
}

int pp_arch_check_offset(const struct pp_arch *arch, enum pp_probe_kind kind,
			 struct pp_bytes function, uint64_t offset, struct pp_error *err)
{
	uint64_t at = 0, previous = 0;
	struct pp_step step;
	const char *what;

	if (offset >= function.size)
		return pp_fail(err, PP_NOT_BOUNDARY,
			       "offset %" PRIu64 " is past the function's %zu bytes", offset,
			       function.size);
	for (; at <= offset; at += step.length) {
		if (!arch->step(pp_bytes_from(function, at), at, &step))
			return pp_fail(err, at == offset ? PP_BAD_INSTRUCTION : PP_NOT_BOUNDARY,
				       "the bytes at offset %" PRIu64 " are not an instruction",
				       at);
		previous = at;
	}
	if (previous != offset)
		return pp_fail(err, PP_NOT_BOUNDARY,
			       "offset %" PRIu64 " is inside an instruction; the nearest start at "
			       "+%" PRIu64 " and +%" PRIu64,
			       offset, previous, at);
	what = arch->unprobeable(kind, function, offset);
	if (what)
		return pp_fail(err, PP_BAD_INSTRUCTION, "the kernel cannot probe %s", what);
	return 0;
}
