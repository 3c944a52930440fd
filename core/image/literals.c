#include "image/literals.h"

#include "image/symbols/index.h"

int pp_image_is_literal(struct pp_image *image, const struct pp_symbol *function, uint64_t address,
			bool *out, struct pp_error *err)
{
	struct pp_symbol_index *index;
	uint64_t nearest = function->address;

	*out = false;
	if (!image->info.arch->has_literal_pools || image->info.symbols_only || !function->name)
		return 0;
	if (pp_symbol_index_get(image, &index, err))
		return -1;
	for (size_t id = 0; id < index->id_count; id++) {
		size_t entry = id;
		const struct pp_symbol_table *table = pp_symbol_index_locate(index, &entry);

		if (table->decoded)
			continue;

		struct pp_elf_symbol symbol = pp_elf_symbol(&table->elf, entry);

		if (symbol.value < nearest || symbol.value > address || !symbol.section ||
		    !(symbol.section->header.sh_flags & SHF_EXECINSTR))
			continue;

		const char *name = pp_symbol_table_name(table, entry);

		if (name[0] != '$')
			continue;
		/* Empty data may share its address with the code after it. */
		*out = name[1] == 'd' && (symbol.value > nearest || *out);
		nearest = symbol.value;
	}
	return 0;
}
