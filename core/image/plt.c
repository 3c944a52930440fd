#include "image/plt.h"

#include <sys/param.h>

#include "elf/tables.h"
#include "image/image_private.h"

/* The address of the first indirect jump from `address` on, or 0. Some ABIs link with theirs. */
static uint64_t next_jump(struct pp_image *image, uint64_t address, uint64_t end, uint64_t *after)
{
	struct pp_step step;

	for (;
	     address < end &&
	     image->info.arch->step(pp_image_bytes(image, address, end - address), address, &step);
	     address += step.length)
		if (step.flow == PP_FLOW_INDIRECT_JUMP ||
		    (step.flow == PP_FLOW_CALL && !step.target)) {
			*after = address + step.length;
			return address;
		}
	return 0;
}

struct pp_plt pp_plt_of(struct pp_image *image)
{
	struct pp_plt plt = { .first_slot = UINT64_MAX };
	struct pp_section section;

	/* With IBT, calls go to a second table, which has no header. */
	bool has_header = !pp_image_section_named(image, ".plt.sec", &section);

	if (!image->file || (has_header && !pp_image_section_named(image, ".plt", &section)) ||
	    !section.executable)
		return (struct pp_plt){ 0 };

	const struct pp_elf_section *table =
		pp_elf_section_named(image->file, ".rela.plt")
			?: pp_elf_section_named(image->file, ".rel.plt");

	if (!table)
		return (struct pp_plt){ 0 };

	struct pp_elf_relocations relocations = pp_elf_relocations_of(image->file, table);
	uint64_t at = section.address, end = section.address + section.size;

	for (size_t i = 0; i < relocations.table.count; i++)
		plt.first_slot = MIN(plt.first_slot, pp_elf_relocation(&relocations, i).offset);
	if (!relocations.table.count || (has_header && !next_jump(image, at, end, &at)))
		return (struct pp_plt){ 0 };
	plt.start = at;
	plt.end = end;
	plt.first_jump = next_jump(image, at, end, &at);
	plt.entry_size = (next_jump(image, at, end, &at) ?: end) - plt.first_jump;
	return plt.first_jump ? plt : (struct pp_plt){ 0 };
}

bool pp_plt_target(struct pp_image *image, const struct pp_plt *plt, uint64_t address,
		   uint64_t *out)
{
	uint64_t after,
		jump = address >= plt->start ? next_jump(image, address, plt->end, &after) : 0;

	if (!jump || (jump - plt->first_jump) % plt->entry_size)
		return false;

	uint64_t index = (jump - plt->first_jump) / plt->entry_size;

	if (!pp_image_bound_symbol(image, plt->first_slot + index * image->info.arch->word_size,
				   out))
		*out = 0;
	return true;
}
