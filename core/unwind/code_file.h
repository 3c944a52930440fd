/* A file whose code is on stacks. What is asked about an address is worked out once. */
#ifndef PP_UNWIND_CODE_FILE_H
#define PP_UNWIND_CODE_FILE_H

#include "arch/unwinding.h"
#include "unwind/source.h"

/* Start with `image`, which it takes over, and the rest zero. Addresses are link-time ones. */
struct pp_code_file {
	struct pp_image *image;
	void *places; /* a tsearch tree */
	size_t place_count;
	struct pp_arena arena;
};

/* Drops all that it has worked out and given. */
void pp_code_file_forget(struct pp_code_file *file);
void pp_code_file_fini(struct pp_code_file *file);

/* Appends the frames at `address`, with the object and address of `model`. */
int pp_code_file_frames(struct pp_code_file *file, uint64_t address, struct pp_frame model,
			struct pp_frame_list *out, struct pp_error *err);
/* "name" or "name+0x10"; NULL if no symbol holds the address. */
int pp_code_file_name(struct pp_code_file *file, uint64_t address, const char **out,
		      struct pp_error *err);

/* How the frame at an address is left. */
struct pp_frame_exit {
	Dwarf_Frame *rules;			      /* or NULL */
	const struct pp_signal_return *signal_return; /* if one starts here */
	bool follows_call;
	bool starts_program; /* it is in the first function that runs */
};

/* For a return address, the rules are those during the call. */
int pp_code_file_exit(struct pp_code_file *file, uint64_t address, bool is_return_address,
		      const struct pp_frame_exit **out, struct pp_error *err);

#endif
