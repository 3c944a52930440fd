#include "image/c_library.h"

#include <stdio.h>

#include "base/rooted_path.h"
#include "elf/tables.h"
#include "image/image_private.h"

#define FILE_NAME "libc.so.6"

static void close_image(void *image)
{
	pp_image_close(image);
}

static struct pp_image *open_in(const struct pp_image *user, const char *root, const char *folder)
{
	char path[2 * PATH_MAX], real[PATH_MAX];
	struct pp_image *library;
	struct pp_error ignored;

	snprintf(path, sizeof(path), "%s/" FILE_NAME, folder);
	if (!pp_rooted_path(root, path, real) ||
	    pp_image_open(real, PP_IMAGE_USER, NULL, &library, &ignored))
		return NULL;
	if (library->info.arch == user->info.arch)
		return library;
	pp_image_close(library);
	return NULL;
}

static struct pp_image *open_beside_loader(const struct pp_image *user)
{
	struct pp_reader reader =
		pp_elf_reader(user->file, pp_elf_section_named(user->file, ".interp"));
	const char *loader = pp_read_string(&reader);
	char path[PATH_MAX];

	if (reader.overrun || !pp_rooted_path(user->symfs, loader, path) || !strrchr(path, '/'))
		return NULL;
	*strrchr(path, '/') = '\0';
	return open_in(user, "", path);
}

static struct pp_image *open_library(const struct pp_image *user)
{
	const struct pp_c_target *names = &user->info.arch->c;
	struct pp_image *library = open_beside_loader(user);
	char multiarch[PATH_MAX];
	const char *const folders[] = { multiarch, "/lib64", "/lib" };

	snprintf(multiarch, sizeof(multiarch), "/lib/%s", names->multiarch ?: names->triple);
	for (size_t i = 0; i < PP_COUNT(folders) && !library; i++)
		library = open_in(user, user->symfs, folders[i]);
	return library;
}

/* The first table is that of the slots which are bound at once. */
static uint64_t slot_bound_to(const struct pp_image *image, const char *function)
{
	PP_EACH(section, &image->loaded) {
		struct pp_elf_relocations table = pp_elf_relocations_of(image->file, *section);
		struct pp_elf_symbols symbols = pp_elf_symbols_of(
			image->file, pp_elf_section(image->file, (*section)->header.sh_link));

		for (size_t i = 0; i < table.table.count; i++) {
			struct pp_elf_relocation relocation = pp_elf_relocation(&table, i);

			if (relocation.symbol && relocation.symbol < symbols.table.count &&
			    !strcmp(pp_elf_symbol_name(&symbols, relocation.symbol), function))
				return relocation.offset;
		}
	}
	return 0;
}

/* As the loader takes it, with any marks of an instruction set. */
static uint64_t exported_value(const struct pp_image *image, const char *name)
{
	struct pp_elf_symbols symbols =
		pp_elf_symbols_of(image->file, pp_elf_section_of_type(image->file, SHT_DYNSYM));

	for (size_t i = 1; i < symbols.table.count; i++)
		if (!strcmp(pp_elf_symbol_name(&symbols, i), name))
			return pp_elf_symbol(&symbols, i).value;
	return 0;
}

bool pp_image_uses_glibc(struct pp_image *image)
{
	static const char version[] = "\0GLIBC_2.";
	struct pp_bytes names =
		pp_elf_bytes(image->file, pp_elf_section_named(image->file, ".dynstr"));

	return names.size && memmem(names.data, names.size, version, sizeof(version) - 1);
}

bool pp_image_c_library(struct pp_image *image, struct pp_c_library *out)
{
	/* The start-up code calls the one, and tests the other's address. */
	const char *function = image->info.is_library ? "__cxa_finalize" : "__libc_start_main";
	struct pp_image_cache *cache = pp_image_cache(image, PP_CACHED_C_LIBRARY);

	out->slot = slot_bound_to(image, function);
	if (out->slot && !cache->data)
		*cache = (struct pp_image_cache){ open_library(image), close_image };
	out->image = cache->data;
	if (!out->image || out->image->info.build_id.size < sizeof(uint64_t))
		return false;
	out->bound_to = exported_value(out->image, function);
	return out->bound_to &&
	       pp_image_address_of_offset(
		       out->image,
		       (uint64_t)(out->image->info.build_id.data - out->image->file->contents.data),
		       &out->build_id_address);
}
