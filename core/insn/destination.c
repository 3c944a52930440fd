#include "insn/destination.h"

#include "insn/pattern.h"

enum {
	MAX_STUB_SIZE = 32,
	MAX_STUBS_IN_A_ROW = 4,
};

void pp_destinations_fini(struct pp_destinations *all)
{
	PP_EACH(section, &all->sections)
		pp_vec_fini(&section->relocations);
	pp_vec_fini(&all->sections);
	pp_arena_fini(&all->arena);
}

static int relocations_around(struct pp_destinations *all, uint64_t address,
			      struct pp_code_relocations *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_code_relocations relocations = { 0 };
	struct pp_section section;

	*out = relocations;
	if (!pp_image_section_at(all->image, address, &section))
		return 0;
	PP_EACH(known, &all->sections) {
		if (known->address == section.address) {
			*out = known->relocations;
			return 0;
		}
	}
	if (pp_image_section_relocations(all->image, address, &relocations, err) ||
	    pp_vec_push(&all->sections,
			((struct pp_relocated_section){ section.address, relocations }), err))
		return -1;
	*out = relocations;
	relocations.items = NULL;
	return 0;
}

/* Prefers a relocation with a symbol: others, such as R_RISCV_RELAX, only annotate the place. */
static int find_relocation(struct pp_destinations *all, uint64_t address, uint64_t size,
			   const struct pp_code_relocation **out, struct pp_error *err)
{
	struct pp_code_relocations list;

	if (relocations_around(all, address, &list, err))
		return -1;

	size_t at = PP_COUNT_LEADING(i, list.count, list.items[i].place < address);

	*out = NULL;
	for (; at < list.count && list.items[at].place - address < size; at++)
		if (!*out || !(*out)->symbol)
			*out = &list.items[at];
	return 0;
}

int pp_module_relocation_in(struct pp_destinations *all, uint64_t address, uint64_t size,
			    const struct pp_code_relocation **out, struct pp_error *err)
{
	*out = NULL;
	if (pp_image_info(all->image)->kind != PP_IMAGE_MODULE)
		return 0;
	if (find_relocation(all, address, size, out, err))
		return -1;
	if (*out && !(*out)->symbol)
		*out = NULL;
	return 0;
}

static bool starts_with_far_branch(struct pp_image *image, uint64_t address, uint64_t size,
				   struct pp_far_branch *out)
{
	struct pp_far_query query = { pp_image_bytes(image, address, size), address, 0 };
	struct pp_section got;

	if (pp_image_section_named(image, ".got.plt", &got) ||
	    pp_image_section_named(image, ".got", &got))
		query.got = got.address;
	return pp_image_info(image)->arch->syntax->read_far_branch(&query, out);
}

bool pp_read_far_branch(struct pp_image *image, uint64_t address, uint64_t size,
			struct pp_far_branch *out)
{
	return starts_with_far_branch(image, address, size, out) && out->length == size;
}

static int holder_of(struct pp_image *image, uint64_t address, struct pp_destination *out,
		     struct pp_error *err)
{
	*out = (struct pp_destination){ 0 };
	if (pp_image_symbol_at(image, address, &out->symbol, err))
		return err->reason == PP_NOT_FOUND ? 0 : -1;
	out->name = out->symbol.name;
	out->offset = address - out->symbol.address;
	if (out->offset == out->symbol.local_entry)
		out->offset = 0;
	return 0;
}

static bool read_word(void *image, uint64_t address, uint64_t *out)
{
	return pp_image_read_word(image, address, out);
}

uint64_t pp_code_address(struct pp_image *image, uint64_t pointer)
{
	const struct pp_image_info *info = pp_image_info(image);
	const struct pp_abi_file file = { info->e_flags, read_word, image };
	struct pp_section section = { .name = "" };
	struct pp_decoded_symbol decoded = { .name = "", .address = pointer };

	pp_image_section_at(image, pointer, &section);
	if (info->arch->decode_symbol)
		info->arch->decode_symbol(&file,
					  &(struct pp_raw_symbol){ .name = "",
								   .section = section.name,
								   .value = pointer,
								   .type = STT_FUNC },
					  &decoded);
	return decoded.address;
}

/* For a name from a stub or a relocation, which may have a dot before it or a version after. */
static int named(struct pp_destinations *all, const char *name, size_t length,
		 struct pp_destination *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_symbols symbols = { 0 };
	size_t dot = name[0] == '.', plain = strcspn(name, "@+");

	length = plain < length ? plain : length;
	*out = (struct pp_destination){ 0 };
	if (length <= dot)
		return 0;
	out->name = pp_arena_strndup(&all->arena, name + dot, length - dot);
	if (!out->name)
		return pp_fail_no_memory(err);
	if (pp_image_symbols_named(all->image, out->name, &symbols, err))
		return -1;
	PP_EACH(symbol, &symbols)
		if (symbol->type == PP_SYMBOL_FUNCTION &&
		    (symbols.count == 1 || (symbol->global && symbol->default_version)))
			out->symbol = *symbol;
	return 0;
}

int pp_destination_in_slot(struct pp_destinations *all, uint64_t slot, struct pp_destination *out,
			   struct pp_error *err)
{
	const struct pp_code_relocation *relocation;
	struct pp_section section;
	uint64_t pointer;

	*out = (struct pp_destination){ 0 };
	if (!pp_image_section_at(all->image, slot, &section) ||
	    !pp_patterns_match(PP_LIST(".got*", ".igot*", ".plt", ".iplt", ".branch_lt"),
			       section.name, NULL))
		return 0;
	if (find_relocation(all, slot, 1, &relocation, err))
		return -1;
	if (relocation && relocation->symbol && *relocation->symbol)
		return named(all, relocation->symbol, strlen(relocation->symbol), out, err);
	/* For an IFUNC this is its resolver, whose symbol has the function's name. */
	if (!pp_image_read_word(all->image, slot, &pointer))
		return 0;
	return holder_of(all->image, pp_code_address(all->image, pointer), out, err);
}

/* Gives true with the target if the stub at `address` starts with a plain branch. */
static bool branches_on(struct pp_image *image, const struct pp_symbol *stub, uint64_t *out)
{
	struct pp_step step;

	if (stub->alternate_isa ||
	    !pp_image_info(image)->arch->step(pp_image_bytes(image, stub->address, MAX_STUB_SIZE),
					      stub->address, &step) ||
	    step.flow != PP_FLOW_JUMP || step.conditional)
		return false;
	*out = step.target;
	return true;
}

int pp_destination_at(struct pp_destinations *all, uint64_t address, struct pp_destination *out,
		      struct pp_error *err)
{
	const struct pp_syntax *syntax = pp_image_info(all->image)->arch->syntax;

	for (unsigned hops = 0; hops < MAX_STUBS_IN_A_ROW; hops++) {
		struct pp_destination beyond;
		struct pp_far_branch far;
		struct pp_match match;

		if (holder_of(all->image, address, out, err))
			return -1;
		if (out->name && !out->offset) {
			if (!pp_patterns_match(syntax->stubs, out->name, &match))
				return 0;
			if (branches_on(all->image, &out->symbol, &address))
				continue;
			/* The linker names a stub for a local symbol "SECTION:INDEX". */
			if (match.star_length && !strchr(match.star, ':'))
				return named(all, match.star, match.star_length, out, err);
		}
		if (!starts_with_far_branch(all->image, address, MAX_STUB_SIZE, &far))
			return 0;
		if (far.through_slot) {
			if (pp_destination_in_slot(all, far.address, &beyond, err))
				return -1;
			if (beyond.name)
				*out = beyond;
			return 0;
		}
		if (out->offset)
			return 0;
		address = far.address;
	}
	return 0;
}
