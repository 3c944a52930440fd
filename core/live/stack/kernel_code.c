#include "live/stack/kernel_code.h"

#include <stdio.h>

#include "live/live.h"

enum {
	MOST_PLACES = 65536
};

static void drop_modules(struct pp_kernel_code *kernel)
{
	PP_EACH(module, &kernel->modules)
		pp_code_file_fini(&module->code);
	pp_vec_fini(&kernel->modules);
}

void pp_kernel_code_fini(struct pp_kernel_code *kernel)
{
	drop_modules(kernel);
	pp_code_file_fini(&kernel->kallsyms);
	pp_code_file_fini(&kernel->vmlinux);
}

/* 0 unless exactly one symbol has that name. */
static uint64_t address_of(struct pp_image *image, const char *name)
{
	PP_AUTO_VEC struct pp_symbols named = { 0 };
	struct pp_error ignored;

	return !pp_image_symbols_named(image, name, &named, &ignored) && named.count == 1
		       ? named.items->address
		       : 0;
}

static void read_modules(struct pp_loaded_modules *out)
{
	FILE *file = fopen("/proc/modules", "re");
	struct pp_loaded_module module = { .is_sought = false };
	struct pp_error ignored;

	// NOLINTNEXTLINE(cert-err34-c): the kernel has written these numbers
	while (file && fscanf(file, "%63s %" SCNu64 " %*s %*s %*s %" SCNx64 "%*[^\n]", module.name,
			      &module.size, &module.start) == 3)
		if (pp_vec_push(out, module, &ignored))
			break;
	if (file)
		fclose(file);
}

static void read_kallsyms(struct pp_kernel_code *kernel)
{
	struct pp_image **image = &kernel->kallsyms.image;
	struct pp_error ignored;

	if (kernel->has_read_kallsyms)
		return;
	kernel->has_read_kallsyms = true;
	read_modules(&kernel->modules);
	if (pp_image_open_kallsyms_with("/proc/kallsyms", kernel->arch, kernel->options, image,
					&ignored))
		return;
	kernel->start = address_of(*image, "_stext");
	kernel->end = address_of(*image, "_end") ?: address_of(*image, "_etext");
}

static bool have_modules_changed(const struct pp_kernel_code *kernel)
{
	PP_AUTO_VEC struct pp_loaded_modules now = { 0 };
	const struct pp_loaded_module *known = kernel->modules.items;

	read_modules(&now);
	if (now.count != kernel->modules.count)
		return true;
	for (size_t i = 0; i < now.count; i++)
		if (now.items[i].start != known[i].start ||
		    strcmp(now.items[i].name, known[i].name) != 0)
			return true;
	return false;
}

void pp_kernel_code_trim(struct pp_kernel_code *kernel)
{
	if (!kernel->has_read_kallsyms)
		return;
	if (!kernel->are_modules_checked && have_modules_changed(kernel)) {
		drop_modules(kernel);
		pp_code_file_fini(&kernel->kallsyms);
		kernel->has_read_kallsyms = false;
	}
	kernel->are_modules_checked = true;
	if (kernel->kallsyms.place_count > MOST_PLACES)
		pp_code_file_forget(&kernel->kallsyms);
	if (kernel->vmlinux.place_count > MOST_PLACES)
		pp_code_file_forget(&kernel->vmlinux);
}

static struct pp_loaded_module *module_named(struct pp_kernel_code *kernel, const char *name)
{
	PP_EACH(module, &kernel->modules)
		if (!strcmp(module->name, name))
			return module;
	return NULL;
}

/* kallsyms has no sizes, so the last symbol of the kernel or a module would reach to the next. */
bool pp_kernel_symbol(struct pp_kernel_code *kernel, uint64_t address, struct pp_symbol *out)
{
	const struct pp_loaded_module *module;
	struct pp_error ignored;

	read_kallsyms(kernel);
	if (!kernel->kallsyms.image ||
	    pp_image_symbol_at(kernel->kallsyms.image, address, out, &ignored))
		return false;
	if (!out->module)
		return address >= kernel->start && address < kernel->end;
	module = module_named(kernel, out->module);
	return module && (address == out->address || address - module->start < module->size);
}

bool pp_kernel_has_symbol(struct pp_kernel_code *kernel, const char *name)
{
	read_kallsyms(kernel);
	return kernel->kallsyms.image && address_of(kernel->kallsyms.image, name);
}

int pp_name_in_kernel(struct pp_kernel_code *kernel, uint64_t address, const char **out,
		      struct pp_error *err)
{
	struct pp_symbol symbol;

	return pp_kernel_symbol(kernel, address, &symbol)
		       ? pp_code_file_name(&kernel->kallsyms, address, out, err)
		       : 0;
}

/* Only one of the running build, and only with DWARF, says more than kallsyms. */
static void keep_if_useful(struct pp_code_file *file)
{
	struct pp_dwarf *dwarf;
	struct pp_error ignored;

	if (file->image && (pp_live_check_image(file->image, &ignored) ||
			    pp_image_dwarf(file->image, &dwarf, &ignored)))
		pp_code_file_fini(file);
}

static struct pp_code_file *find_in_vmlinux(struct pp_kernel_code *kernel, uint64_t *address)
{
	struct pp_code_file *file = &kernel->vmlinux;
	struct pp_error passed_over, ignored;

	if (!kernel->is_vmlinux_sought) {
		kernel->is_vmlinux_sought = true;
		if (!file->image)
			pp_live_open_vmlinux(kernel->options, &file->image, &passed_over, &ignored);
		keep_if_useful(file);

		uint64_t start = file->image ? address_of(file->image, "_stext") : 0;

		kernel->slide = kernel->start - start;
		if (!start)
			pp_code_file_fini(file);
	}
	if (!file->image)
		return NULL;
	*address = (*address - kernel->slide) & pp_bit_mask(8 * kernel->arch->word_size);
	return file;
}

/* Its sections move apart, but a function stays in one piece. */
static struct pp_code_file *find_in_module(struct pp_kernel_code *kernel,
					   const struct pp_symbol *symbol, uint64_t *address)
{
	struct pp_loaded_module *module = module_named(kernel, symbol->module);
	struct pp_error ignored;
	uint64_t start;

	if (!module->is_sought &&
	    !pp_live_open_module_file(module->name, kernel->options, &module->code.image, &ignored))
		keep_if_useful(&module->code);
	module->is_sought = true;
	if (!module->code.image || !(start = address_of(module->code.image, symbol->name)))
		return NULL;
	*address += start - symbol->address;
	return &module->code;
}

/* Entry code sets such a return address by hand, so what lies before it is another function. */
static bool is_return_label(struct pp_kernel_code *kernel, uint64_t address, struct pp_symbol *out)
{
	PP_AUTO_VEC struct pp_symbols labels = { 0 };
	struct pp_error ignored;

	if (!pp_kernel_symbol(kernel, address, out) || out->address != address ||
	    pp_image_symbols_at(kernel->kallsyms.image, address, &labels, &ignored))
		return false;
	PP_EACH(label, &labels)
		if (pp_starts_with(label->name, "ret_")) {
			*out = *label;
			return true;
		}
	return false;
}

int pp_kernel_frames(struct pp_kernel_code *kernel, uint64_t address, struct pp_frame_list *out,
		     struct pp_error *err)
{
	struct pp_frame frame = { .address = address };
	uint64_t call = address - 1;
	struct pp_symbol symbol;

	if (is_return_label(kernel, address, &symbol))
		frame.function = symbol.name;
	if (frame.function || !pp_kernel_symbol(kernel, call, &symbol))
		return pp_vec_push(out, frame, err);
	frame.object = symbol.module;

	struct pp_code_file *file = symbol.module ? find_in_module(kernel, &symbol, &call)
						  : find_in_vmlinux(kernel, &call);

	return pp_code_file_frames(file ?: &kernel->kallsyms, call, frame, out, err);
}
