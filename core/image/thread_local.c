#include "image/thread_local.h"

#include <sys/param.h>

#include "elf/tables.h"
#include "image/image_private.h"

int64_t pp_first_thread_block(const struct pp_arch *arch, uint64_t size, uint64_t alignment)
{
	const struct pp_threads *threads = &arch->threads;

	alignment = MAX(alignment, 1);
	return (int64_t)(threads->has_blocks_below
				 ? -roundup(size, alignment)
				 : roundup(threads->header_size, alignment) - threads->bias);
}

bool pp_image_thread_block(struct pp_image *image, int64_t *out)
{
	const GElf_Phdr *segment = &image->thread_segment;

	*out = pp_first_thread_block(image->info.arch, segment->p_memsz, segment->p_align);
	/* Loaders disagree on a block that does not start at its own alignment. */
	return !image->info.is_library && segment->p_type == PT_TLS &&
	       segment->p_vaddr % MAX(segment->p_align, 1) == 0;
}

bool pp_image_thread_offset(struct pp_image *image, bool may_be_address, uint64_t *number)
{
	const GElf_Phdr *segment = &image->thread_segment;
	bool is_offset = *number < segment->p_memsz;
	bool is_address = may_be_address && *number - segment->p_vaddr < segment->p_memsz;

	*number -= is_address ? segment->p_vaddr : 0;
	return is_offset != is_address;
}

struct search {
	struct pp_image *image;
	const char *import; /* or NULL, for `offset` of the file's own block */
	uint64_t offset;
	int best_fit;
	struct pp_thread_slot best;
};

static uint64_t stored_at(struct pp_image *image, uint64_t address)
{
	const struct pp_arch *arch = image->info.arch;
	struct pp_reader reader =
		pp_reader_of(pp_image_bytes(image, address, arch->word_size), arch->big_endian);

	return pp_read_uint(&reader, arch->word_size);
}

static uint64_t addend_of(struct pp_image *image, const struct pp_elf_relocations *table,
			  const struct pp_elf_relocation *relocation)
{
	return table->has_addends ? relocation->addend : stored_at(image, relocation->offset);
}

/* The word after a module's index has a relocation of its own, or else the linker has filled it. */
static uint64_t offset_after(struct pp_image *image, const struct pp_elf_relocations *table,
			     uint64_t slot)
{
	const struct pp_arch *arch = image->info.arch;

	for (size_t i = 0; i < table->table.count; i++) {
		struct pp_elf_relocation relocation = pp_elf_relocation(table, i);

		if (relocation.offset == slot + arch->word_size)
			return addend_of(image, table, &relocation);
	}
	return stored_at(image, slot + arch->word_size) + arch->threads.vector_bias;
}

/*
 * How well a slot with that symbol serves; 0 for not at all. Another file may define an exported
 * variable too, so the slot of one shows where it is, but not surely where the block is.
 */
static int fit_of(const struct search *search, const struct pp_elf_symbols *symbols, size_t index,
		  uint64_t *base)
{
	*base = 0;
	if (!index)
		return search->import ? 0 : 2;
	if (index >= symbols->table.count)
		return 0;
	if (search->import)
		return !strcmp(pp_elf_symbol_name(symbols, index), search->import);

	struct pp_elf_symbol symbol = pp_elf_symbol(symbols, index);

	*base = symbol.value;
	if (!symbol.section || symbol.type != STT_TLS)
		return 0;
	return search->offset - symbol.value < symbol.size ? 3 : 1;
}

static void search_table(struct search *search, const struct pp_elf_section *section)
{
	struct pp_image *image = search->image;
	const struct pp_threads *threads = &image->info.arch->threads;
	struct pp_elf_relocations table = pp_elf_relocations_of(image->file, section);
	struct pp_elf_symbols symbols = pp_elf_symbols_of(
		image->file, pp_elf_section(image->file, section->header.sh_link));

	for (size_t i = 0; i < table.table.count; i++) {
		struct pp_elf_relocation relocation = pp_elf_relocation(&table, i);
		struct pp_thread_slot slot = { .address = relocation.offset };

		if (relocation.type == threads->module_relocation)
			slot.kind = PP_SLOT_MODULE;
		else if (relocation.type && relocation.type == threads->descriptor_relocation)
			slot.kind = PP_SLOT_DESCRIPTOR;
		else if (relocation.type != threads->offset_relocation)
			continue;

		int fit = 2 * fit_of(search, &symbols, relocation.symbol, &slot.leads_to);

		/* A plain distance takes the fewest reads. */
		fit += fit && slot.kind == PP_SLOT_OFFSET;
		if (fit <= search->best_fit)
			continue;
		if (slot.kind != PP_SLOT_MODULE)
			slot.leads_to += addend_of(image, &table, &relocation);
		else if (!relocation.symbol)
			slot.leads_to = offset_after(image, &table, slot.address);
		search->best = slot;
		search->best_fit = fit;
	}
}

static bool find_slot(struct search search, struct pp_thread_slot *out)
{
	PP_EACH(section, &search.image->loaded)
		search_table(&search, *section);
	*out = search.best;
	return search.best_fit > 0;
}

bool pp_image_thread_slot(struct pp_image *image, uint64_t offset, struct pp_thread_slot *out)
{
	return find_slot((struct search){ image, .offset = offset }, out);
}

bool pp_image_imported_thread_slot(struct pp_image *image, const char *name,
				   struct pp_thread_slot *out)
{
	return find_slot((struct search){ image, .import = name }, out);
}
