/* Opening a file, and finding its bytes by address. */
#include <sys/param.h>
#include <unistd.h>

#include "base/path.h"
#include "base/sized.h"
#include "image/debug/symfs.h"
#include "image/image_private.h"
#include "image/module.h"

static const char *absolute_path(struct pp_arena *arena, const char *path)
{
	PP_AUTO_FREE char *real = realpath(path, NULL);

	/* Links such as /proc/PID/root lead somewhere else than their text says. */
	if (real && pp_is_same_file(real, path))
		return pp_arena_printf(arena, "%s", real);

	PP_AUTO_FREE char *directory = path[0] == '/' ? NULL : get_current_dir_name();

	return pp_arena_printf(arena, "%s%s%s", directory ? directory : "", directory ? "/" : "",
			       path);
}

static bool has_section(const struct pp_elf_file *file, const char *name)
{
	return pp_elf_section_named(file, name);
}

static bool is_debug_only(const struct pp_elf_file *file)
{
	bool lacks_code = false;

	for (size_t i = 1; i < file->section_count; i++) {
		const GElf_Shdr *header = &file->sections[i].header;

		if (!(header->sh_flags & SHF_EXECINSTR) || !header->sh_size)
			continue;
		if (header->sh_type != SHT_NOBITS)
			return false;
		lacks_code = true;
	}
	return lacks_code;
}

/* What the file is and how to use it, if it cannot be probed as `kind`; else NULL. */
static const char *misfit(const struct pp_elf_file *file, enum pp_image_kind kind,
			  enum pp_hint *hint)
{
	unsigned type = file->header.e_type;

	if (type != ET_REL && type != ET_EXEC && type != ET_DYN)
		return type == ET_CORE ? "a core dump" : "not a program, library, kernel or module";
	if (kind != PP_IMAGE_KERNEL && is_debug_only(file))
		return "a separate debug file, which holds no code; name the file that it "
		       "describes";
	if (type == ET_REL && !pp_is_module(file))
		return "an object file, which is never loaded; name what it was linked into";
	if (type == ET_REL) {
		*hint = PP_HINT_GIVE_MODULE;
		return kind == PP_IMAGE_MODULE ? NULL : "a kernel module";
	}
	if (has_section(file, ".init.text") &&
	    (has_section(file, "__ksymtab") || has_section(file, "__param"))) {
		*hint = PP_HINT_GIVE_KERNEL;
		return kind == PP_IMAGE_KERNEL ? NULL : "a kernel";
	}
	if (kind == PP_IMAGE_MODULE) {
		*hint = PP_HINT_GIVE_PROGRAM;
		return "a program or library, not a kernel module";
	}
	if (kind == PP_IMAGE_USER && file->buffer)
		return "compressed, so it cannot be run as it is; decompress it";
	return NULL;
}

static bool has_dynamic_tag(const struct pp_elf_file *file, uint64_t wanted, uint64_t bits)
{
	struct pp_reader reader = pp_elf_reader(file, pp_elf_section_of_type(file, SHT_DYNAMIC));

	for (uint64_t tag; (tag = pp_read_uint(&reader, file->word_size)) != DT_NULL;)
		if ((pp_read_uint(&reader, file->word_size) & bits) == bits && tag == wanted)
			return true;
	return false;
}

static int describe(struct pp_image *image, struct pp_error *err)
{
	const struct pp_elf_file *file = image->file;
	struct pp_image_info *info = &image->info;
	enum pp_hint hint = PP_HINT_NONE;
	const char *what = misfit(file, info->kind, &hint);

	info->arch = pp_arch_for_elf(file->header.e_machine, file->word_size, file->big_endian);
	if (!info->arch)
		return pp_fail(err, PP_UNSUPPORTED,
			       "'%s' is for an unknown architecture (ELF machine %u, %u-bit, "
			       "%s-endian)",
			       file->path, file->header.e_machine, file->word_size * 8,
			       file->big_endian ? "big" : "little");
	if (what)
		return pp_fail_hint(err, PP_BAD_PATH, hint, "'%s' is %s", file->path, what);
	info->e_flags = file->header.e_flags;
	info->build_id = file->build_id;
	if (info->kind != PP_IMAGE_USER)
		return 0;
	info->position_independent = file->header.e_type == ET_DYN;
	/* PT_INTERP does not tell: the C library has one, and a static PIE has none. */
	info->is_library = info->position_independent &&
			   !has_dynamic_tag(file, DT_FLAGS_1, DF_1_PIE) &&
			   !has_dynamic_tag(file, DT_DEBUG, 0);
	info->moving_stacks = has_section(file, ".go.buildinfo") ||
			      has_section(file, ".gopclntab") ||
			      has_section(file, ".note.go.buildid");
	return 0;
}

static int read_segments(struct pp_image *image, struct pp_error *err)
{
	const struct pp_elf_file *file = image->file;
	size_t count = 0;
	bool readable = elf_getphdrnum(file->elf, &count) == 0;

	for (size_t i = 0; readable && i < count; i++) {
		GElf_Phdr segment;

		readable = gelf_getphdr(file->elf, (int)i, &segment);
		if (readable && segment.p_type == PT_TLS)
			image->thread_segment = segment;
		if (!readable || segment.p_type != PT_LOAD)
			continue;
		readable = !segment.p_filesz ||
			   (segment.p_offset <= file->contents.size &&
			    segment.p_filesz <= file->contents.size - segment.p_offset);
		if (pp_vec_push(&image->segments, segment, err))
			return -1;
	}
	/* A kernel's separate debug file may keep program headers that point past its end. */
	if (image->info.kind == PP_IMAGE_USER && (!readable || !image->segments.count))
		return pp_fail(err, PP_CORRUPT,
			       "'%s' is truncated or damaged: its segments cannot be loaded",
			       file->path);
	return 0;
}

/* A file needs no section table to run. */
static int take_segments_as_sections(struct pp_image *image, struct pp_error *err)
{
	PP_EACH(segment, &image->segments) {
		struct pp_elf_section *section = pp_arena_alloc(&image->arena, sizeof(*section));

		if (!section)
			return pp_fail_no_memory(err);
		section->name = "";
		section->header = (GElf_Shdr){
			.sh_type = SHT_PROGBITS,
			.sh_flags = SHF_ALLOC | (segment->p_flags & PF_X ? SHF_EXECINSTR : 0),
			.sh_addr = segment->p_vaddr,
			.sh_offset = segment->p_offset,
			.sh_size = segment->p_filesz,
		};
		if (segment->p_filesz && pp_vec_push(&image->loaded, section, err))
			return -1;
	}
	return 0;
}

static int compare_sections(const void *a, const void *b)
{
	const struct pp_elf_section *const *first = a, *const *second = b;

	return PP_COMPARE((*first)->header.sh_addr, (*second)->header.sh_addr);
}

static int list_loaded_sections(struct pp_image *image, struct pp_error *err)
{
	for (size_t i = 1; i < image->file->section_count; i++) {
		struct pp_elf_section *section = &image->file->sections[i];
		const GElf_Shdr *header = &section->header;
		/* .tbss takes up no addresses, and so overlaps what follows it. */
		bool is_tbss = header->sh_flags & SHF_TLS && header->sh_type == SHT_NOBITS;

		if (header->sh_flags & SHF_ALLOC && header->sh_size && !is_tbss &&
		    pp_vec_push(&image->loaded, section, err))
			return -1;
	}
	if (!image->loaded.count && image->info.kind == PP_IMAGE_USER &&
	    take_segments_as_sections(image, err))
		return -1;
	pp_vec_sort(&image->loaded, compare_sections);
	return 0;
}

static int take_options(struct pp_image *image, const struct pp_image_options *given,
			struct pp_error *err)
{
	struct pp_image_options options;
	struct pp_symfs symfs;

	if (pp_take_sized(&options, given, err) || pp_symfs_parse(options.symfs, &symfs, err))
		return -1;
	image->work = pp_work_of(&options);
	image->no_debuginfod = options.no_debuginfod;
	image->symfs = *symfs.root ? absolute_path(&image->arena, symfs.root) : "";
	image->symfs_is_flat = symfs.is_flat;
	if (!image->symfs)
		return pp_fail_no_memory(err);
	if (strcmp(image->symfs, "/") == 0)
		image->symfs = "";
	return 0;
}

int pp_image_new(const char *path, enum pp_image_kind kind, const struct pp_image_options *options,
		 struct pp_image **out, struct pp_error *err)
{
	PP_AUTO_IMAGE struct pp_image *image = calloc(1, sizeof(*image));

	if (!image || !(image->info.path = absolute_path(&image->arena, path)))
		return pp_fail_no_memory(err);
	image->info.kind = kind;
	if (take_options(image, options, err))
		return -1;
	*out = PP_TAKE(image);
	return 0;
}

static int open_file(struct pp_image *image, const char *path, struct pp_error *err)
{
	if (!pp_elf_file_open(path, &image->work, &image->file, err))
		return 0;
	if (image->info.kind != PP_IMAGE_KERNEL || !strstr(err->message, PP_NOT_ELF_WORDS))
		return -1;
	return pp_fail_hint(
		err, PP_CORRUPT, PP_HINT_GIVE_KALLSYMS,
		"%s. A boot image (vmlinuz, Image) has no symbols that can be read: give "
		"the vmlinux of the kernel's build or debug package, or else its kallsyms or "
		"System.map",
		err->message);
}

int pp_image_open_with(const char *path, enum pp_image_kind kind,
		       const struct pp_image_options *options, struct pp_image **out,
		       struct pp_error *err)
{
	PP_AUTO_IMAGE struct pp_image *image = NULL;

	if (pp_image_new(path, kind, options, &image, err) || open_file(image, path, err) ||
	    describe(image, err) || read_segments(image, err) ||
	    (kind == PP_IMAGE_MODULE && pp_module_init(image, err)) ||
	    list_loaded_sections(image, err))
		return -1;
	*out = PP_TAKE(image);
	return 0;
}

int pp_image_open(const char *path, enum pp_image_kind kind, const char *symfs,
		  struct pp_image **out, struct pp_error *err)
{
	PP_SIZED(pp_image_options, options, .symfs = symfs);

	return pp_image_open_with(path, kind, &options, out, err);
}

void pp_image_close(struct pp_image *image)
{
	if (!image)
		return;
	for (size_t i = 0; i < PP_CACHED_COUNT; i++)
		if (image->caches[i].data)
			image->caches[i].free(image->caches[i].data);
	pp_debug_info_free(image->debug_info);
	pp_symbol_index_free(image->symbols);
	pp_pointers_free(image->pointers);
	pp_frames_free(image->frames);
	pp_frame_rules_free(image->frame_rules);
	pp_go_table_free(image->go_table);
	pp_elf_file_close(image->mini_debug_file);
	pp_elf_file_close(image->debug_file);
	pp_elf_file_close(image->file);
	pp_vec_fini(&image->kallsyms);
	pp_vec_fini(&image->segments);
	pp_vec_fini(&image->loaded);
	pp_arena_fini(&image->arena);
	free(image);
}

const struct pp_arch *pp_image_arch(const struct pp_image *image)
{
	return image->info.arch;
}

const struct pp_image_info *pp_image_info(const struct pp_image *image)
{
	return &image->info;
}

int pp_image_progress(struct pp_image *image, const char *task, uint64_t done, uint64_t total,
		      struct pp_error *err)
{
	return pp_work_report(&image->work, task, done, total, err);
}

struct pp_image_cache *pp_image_cache(struct pp_image *image, enum pp_cached what)
{
	return &image->caches[what];
}

Elf *pp_image_elf(const struct pp_image *image)
{
	return image->file ? image->file->elf : NULL;
}

static int compare_address_to_section(const void *key, const void *item)
{
	uint64_t address = *(const uint64_t *)key;
	const GElf_Shdr *header = &(*(const struct pp_elf_section *const *)item)->header;

	return address < header->sh_addr ? -1 : address - header->sh_addr >= header->sh_size;
}

struct pp_elf_section *pp_image_loaded_section(const struct pp_image *image, uint64_t address)
{
	if (!image->loaded.count)
		return NULL;

	struct pp_elf_section **found = bsearch(&address, image->loaded.items, image->loaded.count,
						sizeof(*found), compare_address_to_section);

	return found ? *found : NULL;
}

static bool present(struct pp_image *image, struct pp_elf_section *section, struct pp_section *out)
{
	if (!section)
		return false;
	if (image->info.kind == PP_IMAGE_MODULE)
		pp_module_relocate_loaded(image, section);
	*out = (struct pp_section){ .name = section->name,
				    .address = section->header.sh_addr,
				    .size = section->header.sh_size,
				    .executable = section->header.sh_flags & SHF_EXECINSTR,
				    .bytes = pp_elf_bytes(image->file, section) };
	return true;
}

bool pp_image_section_named(struct pp_image *image, const char *name, struct pp_section *out)
{
	return image->file && present(image, pp_elf_section_named(image->file, name), out);
}

bool pp_image_section_at(struct pp_image *image, uint64_t address, struct pp_section *out)
{
	return present(image, pp_image_loaded_section(image, address), out);
}

struct pp_bytes pp_image_bytes(struct pp_image *image, uint64_t address, uint64_t size)
{
	struct pp_section section;

	if (!pp_image_section_at(image, address, &section) || !section.bytes.size)
		return (struct pp_bytes){ 0 };

	uint64_t offset = address - section.address;

	return (struct pp_bytes){ section.bytes.data + offset, MIN(size, section.size - offset) };
}

bool pp_image_file_offset(struct pp_image *image, uint64_t address, uint64_t *out)
{
	PP_EACH(segment, &image->segments)
		if (address - segment->p_vaddr < segment->p_filesz) {
			*out = address - segment->p_vaddr + segment->p_offset;
			return true;
		}
	return false;
}

bool pp_image_address_of_offset(struct pp_image *image, uint64_t file_offset, uint64_t *out)
{
	PP_EACH(segment, &image->segments)
		if (file_offset - segment->p_offset < segment->p_filesz) {
			*out = file_offset - segment->p_offset + segment->p_vaddr;
			return true;
		}
	return false;
}
