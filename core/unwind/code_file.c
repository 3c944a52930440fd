#include "unwind/code_file.h"

#include <gelf.h>
#include <search.h>

#include "code/frame.h"
#include "image/unprobed.h"

enum {
	LONGEST_CALL = 8
};

struct place {
	uint64_t address;
	struct pp_frame_list frames;
	const char *name;
	struct pp_frame_exit exits[2]; /* by whether it is a return address */
	bool has_name, has_exit[2];
};

static int compare_places(const void *a, const void *b)
{
	return PP_COMPARE(((const struct place *)a)->address, ((const struct place *)b)->address);
}

/* NULL when out of memory. */
static struct place *place_at(struct pp_code_file *file, uint64_t address)
{
	struct place key = { .address = address }, *added;
	struct place **found = tfind(&key, &file->places, compare_places);

	if (found)
		return *found;
	if (!(added = pp_arena_alloc(&file->arena, sizeof(*added))))
		return NULL;
	*added = key;
	file->place_count++;
	return tsearch(added, &file->places, compare_places) ? added : NULL;
}

static void place_fini(void *node)
{
	struct place *place = node;

	pp_vec_fini(&place->frames);
	free(place->exits[0].rules);
	free(place->exits[1].rules);
}

void pp_code_file_forget(struct pp_code_file *file)
{
	tdestroy(file->places, place_fini);
	pp_arena_fini(&file->arena);
	*file = (struct pp_code_file){ .image = file->image };
}

void pp_code_file_fini(struct pp_code_file *file)
{
	pp_code_file_forget(file);
	pp_image_close(PP_TAKE(file->image));
}

int pp_code_file_frames(struct pp_code_file *file, uint64_t address, struct pp_frame model,
			struct pp_frame_list *out, struct pp_error *err)
{
	struct place *place = place_at(file, address);

	if (!place)
		return pp_fail_no_memory(err);
	if (!place->frames.count &&
	    pp_frames_at(file->image, address, &file->arena, &place->frames, err))
		return -1;
	PP_EACH(frame, &place->frames) {
		frame->object = model.object;
		frame->address = model.address;
		if (pp_vec_push(out, *frame, err))
			return -1;
	}
	return 0;
}

int pp_code_file_name(struct pp_code_file *file, uint64_t address, const char **out,
		      struct pp_error *err)
{
	struct place *place = place_at(file, address);
	struct pp_symbol symbol;
	struct pp_error ignored;

	if (!place)
		return pp_fail_no_memory(err);
	if (!place->has_name && !pp_image_symbol_at(file->image, address, &symbol, &ignored)) {
		place->name = pp_frame_name(&file->arena, symbol.name);
		if (place->name && address != symbol.address)
			place->name = pp_arena_printf(&file->arena, "%s+%#" PRIx64, place->name,
						      address - symbol.address);
		if (!place->name)
			return pp_fail_no_memory(err);
	}
	place->has_name = true;
	*out = place->name;
	return 0;
}

static bool follows_call(struct pp_image *image, uint64_t address)
{
	uint8_t code[LONGEST_CALL];
	struct pp_step step;

	if (!pp_image_read_unprobed(image, address - sizeof(code), code, sizeof(code)))
		return false;
	for (unsigned length = 2; length <= sizeof(code); length++)
		if (pp_image_arch(image)->step(
			    (struct pp_bytes){ code + sizeof(code) - length, length },
			    address - length, &step) &&
		    step.length == length && step.flow == PP_FLOW_CALL)
			return true;
	return false;
}

static const struct pp_signal_return *signal_return_at(struct pp_image *image, uint64_t address)
{
	const struct pp_unwinding *unwinding = pp_image_arch(image)->unwinding;
	struct pp_symbol symbol;
	struct pp_error ignored;

	if (pp_image_symbol_at(image, address, &symbol, &ignored) || symbol.address != address)
		return NULL;
	for (size_t i = 0; i < PP_COUNT(unwinding->signal_returns); i++)
		if (!strcmp(unwinding->signal_returns[i].symbol ?: "", symbol.name))
			return &unwinding->signal_returns[i];
	return NULL;
}

static bool starts_program(struct pp_image *image, uint64_t address)
{
	uint64_t tag = pp_image_arch(image)->unwinding->code_tag_bits;
	struct pp_symbol symbol;
	struct pp_error ignored;
	GElf_Ehdr header;

	return !pp_image_info(image)->is_library && gelf_getehdr(pp_image_elf(image), &header) &&
	       !pp_image_symbol_at(image, address, &symbol, &ignored) &&
	       symbol.address == (header.e_entry & ~tag);
}

int pp_code_file_exit(struct pp_code_file *file, uint64_t address, bool is_return_address,
		      const struct pp_frame_exit **out, struct pp_error *err)
{
	struct place *place = place_at(file, address);

	if (!place)
		return pp_fail_no_memory(err);
	if (!place->has_exit[is_return_address])
		place->exits[is_return_address] = (struct pp_frame_exit){
			pp_frame_rules(file->image, address - is_return_address),
			signal_return_at(file->image, address),
			follows_call(file->image, address),
			starts_program(file->image, address - is_return_address),
		};
	place->has_exit[is_return_address] = true;
	*out = &place->exits[is_return_address];
	return 0;
}
