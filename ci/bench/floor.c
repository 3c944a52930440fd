/*
 * Usage: bench_floor VMLINUX
 * Searches .debug_info on one thread for bytes that are not there: a lower bound on the time of any
 * tool that reads the whole section.
 */
#include <stdio.h>

#include "dwarf/scan/filter.h"
#include "image/image.h"

int main(int argc, char **argv)
{
	struct pp_needles filter = { 1, { { { 0xd7, 0xfe, 0xe9, 0xc5 }, 4 } } };
	struct pp_error err = { .message = "usage: bench_floor VMLINUX" };
	struct pp_image *image;
	struct pp_dwarf *dwarf;

	if (argc != 2 || pp_image_open(argv[1], PP_IMAGE_KERNEL, NULL, &image, &err) ||
	    pp_image_dwarf(image, &dwarf, &err)) {
		fprintf(stderr, "%s\n", err.message);
		return 3;
	}

	/* Finding them would have cut the pass short. */
	bool found = pp_filter_finds(&filter, pp_debug_section(pp_dwarf_handle(dwarf), "info"));

	pp_image_close(image);
	return found;
}
