/* What differs by ABI. Hooks take and return plain data; an optional one may be NULL. */
#ifndef PP_ARCH_H
#define PP_ARCH_H

#include "base/reader.h"

enum {
	PP_NO_DWARF = -1
};

/* One word of the kernel's pt_regs. */
struct pp_reg {
	const char *name;  /* tracefs name, without the '%' */
	int dwarf;	   /* or PP_NO_DWARF */
	uint32_t offset;   /* in pt_regs */
	const char *alias; /* another name that tracefs takes, or NULL */
	bool bpf_only;	   /* tracefs has no name for it */
};

enum pp_probe_kind {
	PP_KPROBE,
	PP_UPROBE,
};

/* An ELF file, as far as hooks need it. */
struct pp_abi_file {
	uint32_t e_flags;
	/* Reads the word at a link-time address, with relative relocations applied. */
	bool (*read_word)(void *context, uint64_t address, uint64_t *out);
	void *context;
};

struct pp_raw_symbol {
	const char *name;
	const char *section; /* its section's name, or "" */
	uint64_t value;
	uint8_t type; /* STT_* */
	uint8_t other;
};

struct pp_decoded_symbol {
	const char *name;    /* points into the raw name */
	uint64_t address;    /* of the code itself */
	uint8_t local_entry; /* where calls from the same file enter */
	bool alternate_isa;  /* the code is in pp_arch.alternate_isa */
	bool is_mapping;     /* marks code or data, and names nothing */
};

/* One way in which an architecture's kernels start their functions. */
struct pp_entry_style {
	const char *symbol;	/* a symbol that only such kernels have */
	bool shown_by_prefix;	/* also shown by ftrace entries before the functions */
	bool only_without_code; /* needed only when there is nothing but kallsyms */
	/* Only SYMBOL+0 sees every call, since the kernel moves it to the ftrace site. */
	bool needs_bare_symbol;
	/* The bytes at the start of a traceable function that leave arguments and stack alone. */
	uint8_t padding;
	/* The bytes that kprobes must leave to ftrace, counted from the start of its site. */
	struct {
		uint8_t offset, size;
	} reserved;
};

struct pp_entry_query {
	enum pp_probe_kind kind;
	bool is_return;
	bool has_elf_symbol; /* false with kallsyms alone */
	uint8_t local_entry;
	struct pp_bytes code;		    /* the function as it is in the file; may be empty */
	const struct pp_entry_style *style; /* a kernel's, or NULL */
};

enum pp_flow {
	PP_FLOW_NEXT,
	PP_FLOW_CALL,
	PP_FLOW_JUMP,
	PP_FLOW_INDIRECT_JUMP,
	PP_FLOW_RETURN, /* or a trap, which is conditional if a WARN can resume after it */
};

/* What an instruction's bytes say about control flow. */
struct pp_step {
	uint8_t length;
	enum pp_flow flow;
	bool conditional; /* may also go on to the next instruction */
	bool is_trap;
	uint64_t target; /* of a direct jump or call, else 0 */
};

/* What else an instruction is. Only the forms that compilers commonly emit are known. */
enum pp_trait {
	PP_TRAIT_NOP = 1,
	PP_TRAIT_STORE = 2,    /* to memory other than the stack */
	PP_TRAIT_SELECT = 4,   /* a conditional move, or the like: it stands for a branch */
	PP_TRAIT_VECTOR = 8,   /* it works on several elements at once */
	PP_TRAIT_RESUME = 16,  /* a branch back to a string instruction that has stopped early */
	PP_TRAIT_REPEATS = 32, /* a single step does one element, and comes back to it */
};

/* An instruction, and those before it on one path from its function's entry. */
struct pp_trail {
	uint64_t address;
	struct pp_bytes code;
	const struct pp_trail *previous; /* or NULL */
};

/* Each entry leads to `base` plus itself, shifted left. */
struct pp_jump_table {
	uint64_t address, base;
	uint32_t count;	    /* 0 if the code does not tell */
	uint8_t entry_size; /* 0 if the entries are instructions, and so stand for their index */
	uint8_t shift;
	bool is_signed;
};

enum {
	PP_MAX_TESTED_BITS = 5,
	/* How a left operand stands to a right one. */
	PP_IS_GREATER = 1,
	PP_IS_LESS = 2,
	PP_IS_EQUAL = 4,
};

/* When a conditional branch is taken. */
struct pp_branch_test {
	const struct pp_reg *reg;
	/* Either some of its bits, lowest first, make an index to a bit of `taken`; */
	uint8_t bits[PP_MAX_TESTED_BITS], bit_count;
	/* or its low `width` bits are compared, and `taken` has PP_IS_LESS and the like. */
	uint8_t width;
	bool is_signed;
	const struct pp_reg *other; /* NULL for `constant` */
	int64_t constant;
	uint32_t taken;
};

/* An instruction's operands. Registers are DWARF numbers. */
struct pp_operands {
	int base; /* of an address that it reads, writes or takes; or PP_NO_DWARF */
	int64_t offset;
	bool is_offset_known;
	uint8_t copied_bytes; /* if it only copies one register to another; else 0 */
	int from, to;
};

enum {
	PP_ABSOLUTE = -2 /* the base of a store whose offset is all of its address */
};

struct pp_store {
	int base; /* a DWARF number, PP_ABSOLUTE, or PP_PROGRAM_COUNTER for the instruction's
		     address */
	int64_t offset;
	uint8_t size;
};

/* A parameter or result, as calling conventions see it. */
struct pp_abi_type {
	enum {
		PP_ABI_VOID,
		PP_ABI_INTEGER, /* also pointers */
		PP_ABI_FLOAT,	/* real and binary */
		/* A plain struct or union with no floating-point member. */
		PP_ABI_INTEGER_RECORD,
		PP_ABI_OTHER,
	} class;
	uint64_t size;
	unsigned alignment;
	bool is_packed; /* its alignment may be less; DWARF does not record that */
	bool has_misaligned_member;
	bool is_overaligned; /* an attribute asks for more than any member needs */
};

enum {
	PP_MAX_SLOT_REGS = 8
};

/* Where a parameter is at the function's entry, or a result at its return. */
struct pp_abi_slot {
	enum {
		PP_SLOT_UNKNOWN, /* the back end is not sure of the place */
		PP_SLOT_FLOAT_REGISTER,
		PP_SLOT_REGISTERS,
		PP_SLOT_STACK,
		PP_SLOT_SPLIT, /* it starts in the last registers and ends on the stack */
	} kind;
	bool by_reference; /* the slot holds the object's address */
	/* In memory order, a word each; an object smaller than a word is in the low bits. */
	const struct pp_reg *regs[PP_MAX_SLOT_REGS];
	unsigned reg_count;
	int64_t stack_offset; /* of its first byte there, from the stack pointer at entry */
};

struct pp_abi_call {
	enum pp_probe_kind kind; /* a kernel may have its own convention */
	uint32_t e_flags;
	const char *options; /* the compiler's, as far as DWARF records them; or NULL */
	bool variadic;
	struct pp_abi_type result;
	const struct pp_abi_type *params;
	size_t param_count;
};

/* A USDT operand, after its "SIZE@": symbol + base + index * scale + displacement. */
struct pp_sdt_operand {
	bool in_memory; /* the sum is the value's address, not the value */
	const struct pp_reg *base, *index;
	unsigned scale;
	unsigned base_shift; /* bits below the operand in its register: 8 for %ah */
	int64_t displacement;
	const char *symbol; /* points into the text; NULL if none */
	size_t symbol_length;
	const char *minus_symbol; /* a symbol whose address is subtracted from the sum, or NULL */
};

/* What C sources expect of the ABI, and clang's BPF target does not give them. */
struct pp_c_target {
	const char *kernel_name; /* its directory under the kernel's arch/ */
	const char *triple;
	const char *multiarch; /* Debian's name, if that is not the triple */
	const char *macros;    /* NAME or NAME=VALUE, separated by spaces */
};

enum pp_relocation_effect {
	PP_RELOCATION_SET,	/* to the target: symbol + addend */
	PP_RELOCATION_RELATIVE, /* to the target's distance from the field */
	PP_RELOCATION_ADD,
	PP_RELOCATION_SUBTRACT,
};

enum {
	PP_RELOCATION_ULEB128 = 0
};

/* A type of relocation that a module's DWARF or tables may hold. */
struct pp_relocation {
	uint32_t type;
	enum pp_relocation_effect effect;
	uint8_t bits; /* the field's width, or PP_RELOCATION_ULEB128 */
};

/* Where a thread's variables are. All offsets count from the thread pointer. */
struct pp_threads {
	const char *reg;    /* that has this pointer in pt_regs; if NULL, the task has a copy */
	bool is_descriptor; /* the copy is the base of a segment descriptor */
	/* A program sets it without the kernel, which notes it only when it switches tasks. */
	bool is_saved_late;
	/* The program's own block ends at the pointer, which then points to itself. */
	bool has_blocks_below;
	/* Otherwise that block is aligned after a header, which starts `bias` bytes below. */
	uint16_t header_size, bias;
	int32_t vector_at;    /* where glibc keeps the address of the thread's vector of blocks */
	uint16_t vector_bias; /* by which the loader lessens an offset into one of those */
	/* The relocations that fill a slot of the GOT; 0 for a kind that is not followed. */
	uint32_t offset_relocation, module_relocation, descriptor_relocation;
};

struct pp_linkage;
struct pp_syntax;
struct pp_unwinding;

struct pp_arch {
	const char *name;
	const char *uname; /* a glob for the machine names that uname gives */
	/* Its other names in distributions, compilers and the kernel's tree. NULL ends them. */
	const char *const *spellings;
	uint16_t machine;
	uint8_t word_size;
	bool big_endian;
	bool has_signed_char; /* unless the compiler is told otherwise */
	struct pp_c_target c;

	const struct pp_reg *regs;
	size_t reg_count;
	const char *sp, *pc, *result; /* register names */
	const char *go_closure;	      /* the register in which Go passes a closure its captures */
	/* `count` DWARF numbers from `first` stand for those from zero again. */
	struct {
		uint16_t first, count;
	} dwarf_synonyms;
	/* $retval is not simply the result register. */
	bool retval_is_altered;
	/* The kernel cannot tell a user pointer from its own by its value. */
	bool separate_user_space;
	/* A signal during a uprobe's single step makes the kernel start over, and fire it again. */
	bool signals_repeat_hits;
	/* The name of a second instruction set, which uprobes cannot handle; or NULL. */
	const char *alternate_isa;
	const char *main_isa_option; /* the compilers' option that avoids it */
	/* Functions may hold constants, which a mapping symbol "$d" marks. */
	bool has_literal_pools;
	/* Stack slots from this far above the CFA are filled by the caller, never by a spill. */
	uint8_t stack_arguments_offset;
	/* With another convention (ms_abi), the callee may spill into this many of those bytes. */
	uint8_t home_area_size;
	/* A record of up to this many words (PP_MAX_SLOT_REGS at most) may be passed split up. */
	uint8_t split_record_words;
	/*
	 * GCC's argument pointer, where it is not the CFA. It is `gap` bytes below the argument
	 * registers that the function pushed, or at them in the alternate ISA. Below those come the
	 * saved registers, whose DWARF numbers start at `first_saved_register`.
	 */
	struct {
		bool is_below_cfa;
		uint8_t gap, first_saved_register;
	} argument_pointer;
	/* Optional. The last row has no symbol, and is for the kernels that show no other. */
	const struct pp_entry_style *entry_styles;
	/* An entry of ftrace's table may point at two words before its function. */
	bool may_have_ftrace_prefix;
	/* All kernels, or recent ones, take no kprobe on an instruction in the exception table. */
	bool reserves_faulting_instructions, lately_reserves_faulting_instructions;
	/* Which of the areas that every kernel has are on its kprobe blacklist. */
	bool forbids_entry_text, forbids_irqentry_text;
	/* The bytes before the trap of a kCFI check that the kernel reads or rewrites. */
	uint8_t cfi_check_size;
	/* `unprobeable` looks this many bytes past an instruction, even past its function. */
	uint8_t judged_bytes_after;
	/* The layout of struct alt_instr, where its size alone would suggest another. */
	struct {
		uint8_t size, length_at;
	} alternative_entry;
	/* Linux 5.10, whose features are assumed when none are known, has $argN. */
	bool has_numbered_arguments;
	/* Past the registers, $argN goes on to the stack. Elsewhere it gives 0. */
	bool numbers_stack_arguments;
	/* Ends with a row of zeros. */
	const struct pp_relocation *relocations;

	const struct pp_syntax *syntax;
	const struct pp_linkage *linkage;
	const struct pp_unwinding *unwinding;
	struct pp_threads threads;

	/* Optional. `out` arrives filled with the raw name and value. */
	void (*decode_symbol)(const struct pp_abi_file *file, const struct pp_raw_symbol *raw,
			      struct pp_decoded_symbol *out);
	/* Optional. The offset from its symbol at which a function's probe sees every call. */
	int (*entry_offset)(const struct pp_entry_query *query, uint64_t *out,
			    struct pp_error *err);
	/* Optional. The length of a first instruction that only lets indirect calls land, or 0. */
	unsigned (*landing_pad)(struct pp_bytes function);
	/* Decodes the instruction at the start of `code`; false if it is cut short or invalid. */
	bool (*step)(struct pp_bytes code, uint64_t address, struct pp_step *out);
	/*
	 * Why the kernel will not probe the instruction that starts at `offset` in a function, as a
	 * noun phrase ("a locked instruction"); or NULL.
	 */
	const char *(*unprobeable)(enum pp_probe_kind kind, struct pp_bytes function,
				   uint64_t offset);
	/* Optional. Recent kernels take a uprobe here, though `unprobeable` says no. */
	bool (*probeable_lately)(struct pp_bytes code, uint64_t address);
	/*
	 * Optional. Whether the first kernels that optimise a uprobe into a call would do so for
	 * `code`, and overwrite the red zone of `function`, which is empty if unknown.
	 */
	bool (*call_would_harm)(struct pp_bytes code, struct pp_bytes function);
	/* Optional. The instruction has a condition, and a probe fires only if it holds. */
	bool (*is_predicated)(struct pp_bytes code);
	/*
	 * Optional. For an instruction that does nothing but set registers: a bit for the DWARF
	 * number of each. Else 0. A probe can move past it, and lose only those registers.
	 */
	uint64_t (*only_sets)(struct pp_bytes code);
	/* Optional. The same for an atomic update, past which memory is lost too. */
	uint64_t (*update_sets)(struct pp_bytes code);
	/* Optional. False unless `code` is a known branch that changes no register. */
	bool (*branch_test)(const struct pp_arch *arch, struct pp_bytes code,
			    struct pp_branch_test *out);
	/* Those of enum pp_trait that hold for `code`, which is one whole instruction. */
	unsigned (*traits)(struct pp_bytes code);
	/*
	 * Optional. The address that the instruction takes, if it does so as for a jump table; else
	 * 0. Such a table holds pointers, or signed distances from its own start.
	 */
	uint64_t (*jump_table)(struct pp_bytes code, uint64_t address);
	/* Optional. The same for one at an offset from the data pointer, as its entries are too. */
	bool (*jump_table_offset)(struct pp_bytes code, int64_t *out);
	/* Optional, for a table that `linkage` does not lead to. False if the jump has none. */
	bool (*table_of_jump)(const struct pp_trail *jump, struct pp_jump_table *out);
	/* Optional. False for an instruction that it does not know. */
	bool (*operands)(struct pp_bytes code, struct pp_operands *out);
	/*
	 * False unless it stores at a register plus a constant. Big-endian ABIs need it, and any
	 * whose dataflow does not show all common stores.
	 */
	bool (*store)(struct pp_bytes code, struct pp_store *out);
	/* Fills one slot per parameter, and the result's. All arrive as PP_SLOT_UNKNOWN. */
	void (*assign_slots)(const struct pp_arch *arch, const struct pp_abi_call *call,
			     struct pp_abi_slot *params, struct pp_abi_slot *result);
	int (*parse_sdt_operand)(const struct pp_arch *arch, const char *text,
				 struct pp_sdt_operand *out, struct pp_error *err);
};

/* The registry, in the order that the documentation uses; NULL past its end. */
const struct pp_arch *pp_arch_at(size_t index);
/* NULL if no back end takes such a file. */
const struct pp_arch *pp_arch_for_elf(uint16_t machine, unsigned word_size, bool big_endian);
/* By uname's name for the machine; NULL if unknown. */
const struct pp_arch *pp_arch_for_uname(const char *machine);

/* These give NULL for a register that pt_regs lacks. */
const struct pp_reg *pp_reg_by_name(const struct pp_arch *arch, const char *name);
const struct pp_reg *pp_reg_by_dwarf(const struct pp_arch *arch, uint64_t number);
/* True too for a convention with no such registers, since a compiler may then choose its own. */
bool pp_may_hold_argument(const struct pp_arch *arch, const struct pp_reg *reg);
/* For a name that a user typed, with or without its '%'. */
int pp_reg_find(const struct pp_arch *arch, const char *name, const struct pp_reg **out,
		struct pp_error *err);

/* Walks from the function's start: PP_NOT_BOUNDARY or PP_BAD_INSTRUCTION if `offset` won't do. */
int pp_arch_check_offset(const struct pp_arch *arch, enum pp_probe_kind kind,
			 struct pp_bytes function, uint64_t offset, struct pp_error *err);

#endif
