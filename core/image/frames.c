/* libdw finds the rules at an address, but does not tell where their FDE starts. */
#include "image/frames.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "image/frame_rules.h"
#include "image/image_private.h"

enum {
	FORMAT_BITS = 0x0f,
};

PP_VEC(frame_ranges, struct pp_frame_range);

struct pp_frames {
	struct frame_ranges ranges; /* by start */
};

struct frame_section {
	const struct pp_elf_file *file;
	Elf_Data data;
	uint64_t address;
	/* The last CIE that was read, which most FDEs share. */
	Dwarf_Off cie;
	uint8_t encoding;
};

void pp_frames_free(struct pp_frames *frames)
{
	if (!frames)
		return;
	pp_vec_fini(&frames->ranges);
	free(frames);
}

/* A format that no linker writes counts as an overrun. */
static uint64_t read_encoded(struct pp_reader *reader, uint8_t encoding, unsigned word_size)
{
	static const uint8_t sizes[] = {
		[DW_EH_PE_udata2] = 2, [DW_EH_PE_udata4] = 4, [DW_EH_PE_udata8] = 8
	};
	unsigned format = encoding & FORMAT_BITS & ~DW_EH_PE_signed;
	unsigned size = format == DW_EH_PE_absptr  ? word_size
			: format < PP_COUNT(sizes) ? sizes[format]
						   : 0;
	uint64_t value = pp_read_uint(reader, size);

	reader->overrun |= !size;
	return size && encoding & DW_EH_PE_signed ? (uint64_t)pp_sign_extend(value, 8 * size)
						  : value;
}

/* How the CIE's FDEs give their addresses; DW_EH_PE_omit if those are of no use. */
static uint8_t encoding_of(const struct pp_elf_file *file, const Dwarf_CIE *cie)
{
	struct pp_reader data = pp_reader_of(
		(struct pp_bytes){ cie->augmentation_data, cie->augmentation_data_size },
		file->big_endian);

	/* The FDE of a signal trampoline may start a byte early. */
	if (strchr(cie->augmentation, 'S'))
		return DW_EH_PE_omit;
	for (const char *letter = cie->augmentation; *letter; letter++) {
		if (*letter == 'z')
			continue;
		if (!strchr("LPR", *letter))
			return DW_EH_PE_omit;

		uint8_t encoding = pp_read_uint(&data, 1);

		if (*letter == 'P')
			read_encoded(&data, encoding, file->word_size);
		if (data.overrun || *letter == 'R')
			return data.overrun ? DW_EH_PE_omit : encoding;
	}
	return DW_EH_PE_absptr;
}

static int next_entry(struct frame_section *section, Dwarf_Off at, Dwarf_Off *next,
		      Dwarf_CFI_Entry *out)
{
	return dwarf_next_cfi(section->file->header.e_ident, &section->data, true, at, next, out);
}

static bool read_range(struct frame_section *section, const Dwarf_FDE *fde,
		       struct pp_frame_range *out)
{
	const struct pp_elf_file *file = section->file;
	struct pp_reader reader = { fde->start, fde->end, file->big_endian, false };
	uint64_t here = section->address + (fde->start - (const uint8_t *)section->data.d_buf);
	Dwarf_CFI_Entry entry;
	Dwarf_Off next;

	if (fde->CIE_pointer != section->cie) {
		bool is_cie = fde->CIE_pointer < section->data.d_size &&
			      !next_entry(section, fde->CIE_pointer, &next, &entry) &&
			      dwarf_cfi_cie_p(&entry);

		section->cie = fde->CIE_pointer;
		section->encoding = is_cie ? encoding_of(file, &entry.cie) : DW_EH_PE_omit;
	}

	unsigned base = section->encoding & ~FORMAT_BITS;

	out->start = read_encoded(&reader, section->encoding, file->word_size);
	out->start += base == DW_EH_PE_pcrel ? here : 0;
	out->start &= pp_bit_mask(8 * file->word_size);
	out->size = read_encoded(&reader, section->encoding, file->word_size);
	return !reader.overrun && out->size && (base == DW_EH_PE_absptr || base == DW_EH_PE_pcrel);
}

static int compare_starts(const void *a, const void *b)
{
	return PP_COMPARE(((const struct pp_frame_range *)a)->start,
			  ((const struct pp_frame_range *)b)->start);
}

/* What follows a damaged entry stays unknown. */
static int read_ranges(struct pp_image *image, struct frame_ranges *out, struct pp_error *err)
{
	struct pp_section found;

	if (image->info.kind != PP_IMAGE_USER ||
	    !pp_image_section_named(image, ".eh_frame", &found) || !found.bytes.size)
		return 0;

	struct frame_section section = {
		.file = image->file,
		.data = { .d_buf = (void *)found.bytes.data, .d_size = found.bytes.size },
		.address = found.address,
		.cie = UINT64_MAX,
		.encoding = DW_EH_PE_omit,
	};
	Dwarf_CFI_Entry entry;

	for (Dwarf_Off at = 0, next; !next_entry(&section, at, &next, &entry); at = next) {
		struct pp_frame_range range;

		if (!dwarf_cfi_cie_p(&entry) && read_range(&section, &entry.fde, &range) &&
		    pp_image_is_code(image, range.start) && pp_vec_push(out, range, err))
			return -1;
	}
	pp_vec_sort(out, compare_starts);
	return 0;
}

int pp_image_frame_range(struct pp_image *image, uint64_t address, struct pp_frame_range *out,
			 struct pp_error *err)
{
	if (!image->frames) {
		if (!(image->frames = calloc(1, sizeof(*image->frames))))
			return pp_fail_no_memory(err);
		if (read_ranges(image, &image->frames->ranges, err)) {
			pp_frames_free(PP_TAKE(image->frames));
			return -1;
		}
	}

	const struct frame_ranges *ranges = &image->frames->ranges;
	size_t begun = PP_COUNT_LEADING(i, ranges->count, ranges->items[i].start <= address);

	*out = (struct pp_frame_range){ 0 };
	if (begun && address - ranges->items[begun - 1].start < ranges->items[begun - 1].size)
		*out = ranges->items[begun - 1];
	return 0;
}

/* Whether the return address is still in its register, or on top of the stack. */
static bool has_fresh_return_address(const struct pp_arch *arch, Dwarf_Frame *frame)
{
	Dwarf_Op storage[3], *cfa, *rule;
	size_t cfa_count, count;

	if (dwarf_frame_cfa(frame, &cfa, &cfa_count) || cfa_count != 1 ||
	    cfa->atom != DW_OP_bregx ||
	    pp_reg_by_dwarf(arch, cfa->number) != pp_reg_by_name(arch, arch->sp) ||
	    dwarf_frame_register(frame, dwarf_frame_info(frame, NULL, NULL, NULL), storage, &rule,
				 &count))
		return false;
	/* With no operations, libdw gives NULL for "same value", and non-NULL for "undefined". */
	if (!count)
		return !rule;
	return count == 2 && rule[0].atom == DW_OP_call_frame_cfa &&
	       rule[1].atom == DW_OP_plus_uconst && cfa->number2 == arch->word_size &&
	       cfa->number2 + rule[1].number == 0;
}

bool pp_image_frame_is_fresh(struct pp_image *image, uint64_t address)
{
	PP_AUTO_FREE Dwarf_Frame *frame = NULL;
	struct pp_frame_range range;
	struct pp_error ignored;

	if (address == image->file->header.e_entry ||
	    pp_image_frame_range(image, address, &range, &ignored) || !range.size)
		return false;
	return !dwarf_cfi_addrframe(pp_image_eh_frame(image), address, &frame) &&
	       has_fresh_return_address(image->info.arch, frame);
}

uint8_t pp_image_local_entry(struct pp_image *image, uint64_t address, uint64_t size)
{
	const struct pp_arch *arch = image->info.arch;
	const struct pp_entry_query query = { .kind = PP_UPROBE,
					      .code = pp_image_bytes(image, address, size) };
	struct pp_error ignored;
	uint64_t offset;

	return arch->entry_offset && !arch->entry_offset(&query, &offset, &ignored) ? offset : 0;
}
