/* What back ends share. Nothing outside arch/ includes this. */
#ifndef PP_BACKEND_H
#define PP_BACKEND_H

#include <elf.h>

#include "arch/dataflow.h"
#include "arch/registry.h"
#include "arch/syntax.h"
#include "arch/unwinding.h"

/* A row of a register table. */
#define PP_REG(reg_name, number, at, ...)                                          \
	{                                                                          \
		.name = (reg_name), .dwarf = (number), .offset = (at), __VA_ARGS__ \
	}

/* Instructions. */

static inline uint32_t pp_bits(uint64_t word, unsigned low, unsigned count)
{
	return (uint32_t)(word >> low & pp_bit_mask(count));
}

static inline struct pp_bytes pp_bytes_from(struct pp_bytes bytes, uint64_t offset)
{
	if (offset >= bytes.size)
		return (struct pp_bytes){ 0 };
	return (struct pp_bytes){ bytes.data + offset, bytes.size - offset };
}

/* False if `code` ends before the `size` bytes at `offset` do. */
bool pp_code_word(struct pp_bytes code, uint64_t offset, unsigned size, bool big_endian,
		  uint32_t *out);

/* The instructions with (word & mask) == value. A table of them ends with a zero mask. */
struct pp_encoding {
	uint32_t mask, value;
	const char *what;
};

/* The first matching row's `what`, which may be NULL to exempt it from later rows. */
const char *pp_encoding_find(const struct pp_encoding *table, uint32_t word);

/* The first row that matches decides. A table ends with a row that matches all. */
struct pp_trait_encoding {
	uint32_t mask, value;
	unsigned traits;
};

/* For the first `size` bytes of `code`. */
unsigned pp_traits_find(const struct pp_trait_encoding *table, struct pp_bytes code, unsigned size,
			bool big_endian);

/* Masks of the indexes in which the first tested bit is set, the second, and so on. */
#define PP_BIT_0 UINT32_C(0xaaaaaaaa)
#define PP_BIT_1 UINT32_C(0xcccccccc)
#define PP_BIT_2 UINT32_C(0xf0f0f0f0)
#define PP_BIT_3 UINT32_C(0xff00ff00)
#define PP_BIT_4 UINT32_C(0xffff0000)

/* These describe a conditional branch, and are false if it tests no register of pt_regs. */
bool pp_test_bit(const struct pp_reg *reg, unsigned bit, bool wants_set,
		 struct pp_branch_test *out);
/* Two whole registers by their DWARF numbers, of which 0 reads as zero. */
bool pp_test_registers(const struct pp_arch *arch, unsigned left, unsigned right, bool is_signed,
		       uint32_t taken, struct pp_branch_test *out);

enum pp_reservation_role {
	PP_NO_RESERVATION,
	PP_RESERVES,	      /* a load-reserved */
	PP_NEEDS_RESERVATION, /* a store-conditional */
};

/*
 * A reason if `offset` is in a load-reserved/store-conditional sequence, else NULL. Kernels accept
 * a probe there, but its trap drops the reservation and the program retries for ever.
 */
const char *pp_breaks_reservation(const struct pp_arch *arch,
				  enum pp_reservation_role (*role)(uint32_t word),
				  struct pp_bytes function, uint64_t offset);

/* Whether `name` is '$', one of `letters`, and nothing more but an optional ".suffix". */
bool pp_is_mapping_symbol(const char *name, const char *letters);
/* One of the assembler's, which stays in the symbol table if the linker may relax code. */
bool pp_is_local_label(const struct pp_raw_symbol *raw);

/* What is known of a register while a far branch is read. A zeroed one is unknown. */
struct pp_tracked {
	enum {
		PP_TRACKED_UNKNOWN,
		PP_TRACKED_VALUE,
		PP_TRACKED_LOADED, /* from the address in `value` */
	} state;
	uint64_t value;
};

struct pp_tracked pp_tracked_value(uint64_t value);
struct pp_tracked pp_tracked_add(struct pp_tracked base, int64_t offset);
struct pp_tracked pp_tracked_load(struct pp_tracked base, int64_t offset);
/* Ends a far branch of `length` bytes; false if `destination` is unknown. */
bool pp_tracked_branch(struct pp_tracked destination, uint64_t length, struct pp_far_branch *out);

/* In Linux's signal frames. */
enum {
	PP_SIGINFO_SIZE = 128,
	PP_GENERIC_MCONTEXT = 176, /* in a struct ucontext that has its signal mask first */
};

/* Disassembly. */

/* A row of a mnemonic table: the flow without its prefix, then any further members. */
#define PP_MNEMONIC(pattern, operand_pattern, kind, ...)                                  \
	{                                                                                 \
		.name = (pattern), .operands = (operand_pattern), .flow = PP_FLOW_##kind, \
		__VA_ARGS__                                                               \
	}
#define PP_DIRECT(pattern, kind, ...) \
	PP_MNEMONIC(pattern, NULL, kind, .read_target = pp_last_operand, __VA_ARGS__)

/* All of `text` as a hexadecimal address, with or without "0x". */
bool pp_read_address(const char *text, uint64_t *out);
/* The last one, since the registers before it may look like numbers: "bne a5,a4,6da". */
bool pp_last_operand(const char *operands, uint64_t *out);

/* Calling conventions. */

/* The argument registers and stack that are still free. */
struct pp_slot_cursor {
	const struct pp_arch *arch;
	const uint8_t *regs; /* DWARF numbers */
	unsigned reg_count, next_reg;
	unsigned floats_left;
	uint64_t stack_base; /* from the stack pointer at entry */
	uint64_t stack_used;
};

/* If the object does not fit, these return false and leave the cursor alone. */
bool pp_slot_take_registers(struct pp_slot_cursor *cursor, uint64_t size, struct pp_abi_slot *slot);
bool pp_slot_take_float(struct pp_slot_cursor *cursor, struct pp_abi_slot *slot);
void pp_slot_take_stack(struct pp_slot_cursor *cursor, uint64_t size, unsigned alignment,
			struct pp_abi_slot *slot);
/* The next register, or else stack word, for the object's address. */
void pp_slot_take_reference(struct pp_slot_cursor *cursor, struct pp_abi_slot *slot);
/* For an object that starts in the last registers and ends on the stack. */
void pp_slot_take_split(struct pp_slot_cursor *cursor, uint64_t size, struct pp_abi_slot *slot);

/* Whether the type's class and size are enough to place it. */
bool pp_abi_type_is_plain(const struct pp_abi_type *type);

/* Places one plain parameter; false if its place, and so that of later ones, is uncertain. */
typedef bool pp_slot_rule(struct pp_slot_cursor *cursor, const struct pp_abi_type *type,
			  struct pp_abi_slot *slot);
void pp_slots_assign(struct pp_slot_cursor *cursor, const struct pp_abi_call *call,
		     pp_slot_rule *rule, struct pp_abi_slot *params);
/*
 * The convention of RISC-V and LoongArch: up to two words in any two registers, and more by
 * reference. Floats take integer registers once their own run out.
 */
void pp_slots_assign_by_pairs(const struct pp_arch *arch, const uint8_t regs[8], bool has_floats,
			      const struct pp_abi_call *call, struct pp_abi_slot *params,
			      struct pp_abi_slot *result);

/* Assembler operands. Each pp_take_ skips blanks, and moves *text only when it gives true. */

bool pp_take(const char **text, const char *literal);
bool pp_take_number(const char **text, int64_t *out);
/* `prefix` and a decimal number below `limit`, as a whole word. */
bool pp_take_numbered(const char **text, const char *prefix, unsigned limit, unsigned *out);
/* `word`, where no letter or digit follows. */
bool pp_take_word(const char **text, const char *word);
/* A register by its name in the table. */
bool pp_take_register(const char **text, const struct pp_arch *arch, const struct pp_reg **out);
/* A sum of numbers and at most one symbol, which is added to the operand. */
bool pp_take_sum(const char **text, struct pp_sdt_operand *operand);

/* Arm's optional ", lsl #N" after an index register; false if something else follows a comma. */
bool pp_take_index_shift(const char **text, struct pp_sdt_operand *operand);

/* Ends a parse: an error unless it is `understood` and nothing is left in `rest`. */
int pp_sdt_finish(bool understood, const char *text, const char *rest, struct pp_error *err);
int pp_sdt_fail_float(const char *text, struct pp_error *err);
int pp_sdt_fail_thread_local(const char *text, struct pp_error *err);

#endif
