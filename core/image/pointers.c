/* Pointers that the loader fills in, and that the file may therefore hold as zeros. */
#include "elf/tables.h"
#include "image/image_private.h"

struct pointer {
	uint64_t place, target;
	uint64_t symbol; /* the value of the one that it names, or 0 */
	bool symbolic;	 /* the loader looks the target up by name */
	bool known;	 /* the target is in this file */
};

PP_VEC(pointer_list, struct pointer);

/* The relocated pointers of one section, by place. */
struct pp_pointers {
	struct pp_pointers *next;
	const struct pp_elf_section *section;
	struct pointer_list list;
};

void pp_pointers_free(struct pp_pointers *pointers)
{
	while (pointers) {
		struct pp_pointers *next = pointers->next;

		pp_vec_fini(&pointers->list);
		free(pointers);
		pointers = next;
	}
}

static int compare_places(const void *a, const void *b)
{
	return PP_COMPARE(((const struct pointer *)a)->place, ((const struct pointer *)b)->place);
}

static bool read_stored(struct pp_image *image, uint64_t address, uint64_t *out)
{
	const struct pp_arch *arch = image->info.arch;
	struct pp_reader reader =
		pp_reader_of(pp_image_bytes(image, address, arch->word_size), arch->big_endian);
	uint64_t word = pp_read_uint(&reader, arch->word_size);

	if (!reader.overrun)
		*out = word;
	return !reader.overrun;
}

static int collect(struct pp_image *image, const struct pp_elf_section *table,
		   struct pp_pointers *pointers, struct pp_error *err)
{
	const struct pp_elf_file *file = image->file;
	const GElf_Shdr *range = &pointers->section->header;
	struct pp_elf_relocations relocations = pp_elf_relocations_of(file, table);
	struct pp_elf_symbols symbols =
		pp_elf_symbols_of(file, pp_elf_section(file, table->header.sh_link));
	bool is_got = pp_starts_with(pointers->section->name, ".got");

	for (size_t i = 0; i < relocations.table.count; i++) {
		struct pp_elf_relocation relocation = pp_elf_relocation(&relocations, i);

		/* Type 0 does nothing, on every architecture. */
		if (relocation.offset - range->sh_addr >= range->sh_size || !relocation.type)
			continue;

		struct pointer pointer = { relocation.offset, relocation.addend, .known = true };

		/* A function's slot in the GOT holds no addend, but the stub that binds it. */
		if (!relocations.has_addends && !(is_got && relocation.symbol))
			pointer.known = read_stored(image, pointer.place, &pointer.target);
		if (relocation.symbol && relocation.symbol < symbols.table.count) {
			struct pp_elf_symbol symbol = pp_elf_symbol(&symbols, relocation.symbol);

			pointer.symbol = symbol.value;
			pointer.target += symbol.value;
			pointer.symbolic = symbol.binding != STB_LOCAL;
			pointer.known =
				(symbol.section || symbol.absolute) && symbol.type != STT_TLS;
		}
		if (pp_vec_push(&pointers->list, pointer, err))
			return -1;
	}
	return 0;
}

/* NULL when out of memory. */
static const struct pointer_list *pointers_in(struct pp_image *image,
					      const struct pp_elf_section *section)
{
	struct pp_pointers *pointers = image->pointers;
	struct pp_error err;

	for (; pointers; pointers = pointers->next)
		if (pointers->section == section)
			return &pointers->list;
	pointers = calloc(1, sizeof(*pointers));
	if (!pointers)
		return NULL;
	pointers->section = section;
	/* Tables that are not loaded are left over from linking, and already applied. */
	PP_EACH(table, &image->loaded)
		if (collect(image, *table, pointers, &err)) {
			pp_pointers_free(pointers);
			return NULL;
		}

	struct pointer_list *list = &pointers->list;

	for (size_t i = 1; i < list->count; i++)
		if (list->items[i - 1].place > list->items[i].place) {
			pp_vec_sort(list, compare_places);
			break;
		}
	pointers->next = image->pointers;
	image->pointers = pointers;
	return list;
}

bool pp_image_read_word(struct pp_image *image, uint64_t address, uint64_t *out)
{
	if (image->info.kind == PP_IMAGE_MODULE)
		return read_stored(image, address, out);

	const struct pp_elf_section *section = pp_image_loaded_section(image, address);
	const struct pointer_list *list = section ? pointers_in(image, section) : NULL;
	const struct pointer key = { .place = address }, *found = NULL;

	if (!list)
		return false;
	if (list->count)
		found = bsearch(&key, list->items, list->count, sizeof(key), compare_places);
	if (!found)
		return read_stored(image, address, out);
	if (found->known)
		*out = found->target & pp_bit_mask(8 * image->info.arch->word_size);
	return found->known;
}

bool pp_image_bound_symbol(struct pp_image *image, uint64_t slot, uint64_t *out)
{
	const struct pp_elf_section *section = pp_image_loaded_section(image, slot);
	const struct pointer_list *list = section ? pointers_in(image, section) : NULL;
	const struct pointer key = { .place = slot }, *found = NULL;

	if (list && list->count)
		found = bsearch(&key, list->items, list->count, sizeof(key), compare_places);
	if (!found || !found->known || !found->symbol)
		return false;
	*out = found->symbol;
	return true;
}

bool pp_image_got_slot(struct pp_image *image, uint64_t address, uint64_t *out)
{
	/* A pointer among ordinary data will not do, since the program may change it. */
	static const char *const tables[] = { ".got", ".toc" };

	for (size_t i = 0; image->file && i < PP_COUNT(tables); i++) {
		const struct pp_elf_section *section = pp_elf_section_named(image->file, tables[i]);
		const struct pointer_list *list = section ? pointers_in(image, section) : NULL;

		if (!list)
			continue;
		PP_EACH(pointer, list)
			if (pointer->symbolic && pointer->known && pointer->target == address) {
				*out = pointer->place;
				return true;
			}
	}
	return false;
}
