/* Text as a marker's operands, on every ABI. The notes themselves are fuzz_elf's. */
#include "fuzz.h"

#include "value/sdt.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct pp_image *images[32];
	PP_CLEANUP(pp_arena_fini) struct pp_arena arena = { 0 };
	PP_AUTO_FREE char *text = text_of(data, size);
	struct pp_usdt_note marker = { .provider = "app", .name = "mark", .arguments = text };
	size_t count = pp_sdt_argument_count(&marker);
	struct pp_error err;

	for (size_t i = 0; i < PP_COUNT(images) && pp_arch_at(i); i++) {
		struct pp_builder builder = { pp_arch_at(i), &arena };

		if (!images[i])
			images[i] = open_sound(builder.arch->name, PP_IMAGE_USER);
		for (size_t index = 0; index < count; index++) {
			struct pp_value value = { .text = "arg" };

			if (!pp_sdt_argument(images[i], &builder, &marker, index, &value, &err))
				assert(value.expr && value.format.size);
		}
	}
	return 0;
}
