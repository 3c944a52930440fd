/* A program or module: its headers, symbols, notes and DWARF, through the scanner and resolver. */
#include "fuzz.h"

#include <gelf.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

enum {
	WINDOW = 16,
	/* An input makes one request, which this unused byte of its header picks. */
	CHOICE = EI_PAD,
};

/* Changes a few bytes in place, mostly of DWARF: moving any would only ever break the headers. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
	size_t start = 0, length = size, count, names;
	GElf_Shdr header;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_memory((char *)data, size);
	if (!elf_getshdrnum(elf, &count) && count && !elf_getshdrstrndx(elf, &names))
		for (int tries = rand_r(&seed) % 12; tries--;) {
			if (!gelf_getshdr(elf_getscn(elf, rand_r(&seed) % count), &header) ||
			    !header.sh_size || header.sh_offset >= size ||
			    header.sh_size > size - header.sh_offset)
				continue;

			const char *name = elf_strptr(elf, names, header.sh_name);

			start = header.sh_offset;
			length = header.sh_size;
			if (name &&
			    (pp_starts_with(name, ".debug_l") || !strcmp(name, ".debug_info") ||
			     !strcmp(name, ".note.stapsdt")))
				break;
		}
	elf_end(elf);
	if (size < WINDOW)
		return LLVMFuzzerMutate(data, size, max_size);
	if (rand_r(&seed) % 4 == 0)
		data[CHOICE] = rand_r(&seed);
	start += rand_r(&seed) % length;
	LLVMFuzzerMutate(data + (start < size - WINDOW ? start : size - WINDOW), WINDOW, WINDOW);
	return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const specs[] = {
		"[a-d]* $vars",
		"[e-n]* $vars",
		"[o-z]* $vars",
		"[a-m]*:2 $vars",
		"[n-z]*:4 $vars",
		"*%return $retval",
		"plain counter hidden[1]",
		"members node->grid[1][2] node->flags.middle node->bytes[3]",
		"members node->next->name:string",
		"members%return *node @entry(node->next) $duration if node->wide > 1",
		"by_value pair.second",
		"dying:4 early",
		"subject.c:96 value",
		"%sdt_app:m0",
	};
	size_t choice = size > CHOICE ? data[CHOICE] : 0,
	       which = choice / 3 % (PP_COUNT(specs) + 1);
	bool is_module = size > EI_NIDENT + 1 && (data[EI_NIDENT] | data[EI_NIDENT + 1]) == ET_REL;
	struct pp_line_range range = { .function = "shadows", .last = 100 };
	struct pp_probeable_lines lines = { 0 };
	struct pp_target *target;
	struct pp_image *image;
	struct pp_error err;

	if (pp_image_open(file_of(data, size), is_module ? PP_IMAGE_MODULE : PP_IMAGE_USER,
			  "no-debug-files", &image, &err))
		return 0;
	target = new_target(pp_image_arch(image));
	if (which < PP_COUNT(specs))
		resolve(image, target, specs[which], any_purpose(choice));
	else
		pp_find_probeable_lines(image, &range, NULL, &lines, &err);
	pp_vec_fini(&lines.lines);
	pp_target_free(target);
	pp_image_close(image);
	return 0;
}
