#include "render/bpf/header.h"

#include <ctype.h>
#include <linux/bpf.h>
#include <sys/param.h>

#include "render/bpf/literal.h"

struct header {
	const struct pp_resolution *resolution;
	const struct pp_probe *model;
	const char *name;
	char *macro;	   /* the name in capitals */
	size_t most_saved; /* registers of an entry, for one site */
	struct pp_arena arena;
	struct pp_text *out;
};

static void add_string_macro(struct header *h, const char *suffix, const char *text)
{
	pp_text_add(h->out, "#define %s_%s ", h->macro, suffix);
	pp_add_c_literal(h->out, text);
	pp_text_add(h->out, "\n");
}

static bool is_reserved(const char *name)
{
	static const char words[] =
		" alignas alignof asm auto bool break case char const constexpr continue default do"
		" double else enum errno extern false float for goto if inline int linux long NULL"
		" nullptr register restrict return short signed sizeof static static_assert struct"
		" switch thread_local true typedef typeof union unix unsigned void volatile while ";
	size_t length = strlen(name);

	for (const char *at = words; length && (at = strstr(at + 1, name));)
		if (at[-1] == ' ' && at[length] == ' ')
			return true;
	return false;
}

const char *pp_bpf_member_name(const struct pp_probe *model, const char *name,
			       struct pp_arena *arena)
{
	if (is_reserved(name))
		do
			name = pp_arena_printf(arena, "%s_", name);
		while (name && pp_bpf_value_named(model, name));
	return name;
}

static void add_field_name(struct header *h, const char *name)
{
	const char *member = pp_bpf_member_name(h->model, name, &h->arena);

	h->out->failed |= !member;
	pp_text_add(h->out, "%s", member ? member : "");
}

/* Copies of a template, or of a marker, may differ in a value's type. */
static bool has_one_type(const struct header *h, const struct pp_value *value)
{
	PP_EACH(event, &h->resolution->events)
		PP_EACH(probe, &event->probes) {
			const struct pp_value *other = pp_bpf_value_named(probe, value->name);

			if (other && (other->format.kind != value->format.kind ||
				      other->format.size != value->format.size))
				return false;
		}
	return true;
}

static int add_field(struct header *h, const struct pp_value *value, struct pp_error *err)
{
	static const char *const integers[] = {
		[1] = "char", [2] = "short", [4] = "int", [8] = "long long"
	};
	bool alike = has_one_type(h, value);
	unsigned size = alike ? value->format.size : 8;

	if (value->format.elements && (pp_bpf_is_string(value) || !alike))
		return pp_fail(err, PP_UNSUPPORTED, "'%s' must be an array of one integer type",
			       value->text);
	if (pp_bpf_is_string(value))
		pp_text_add(h->out, "\tchar ");
	else
		pp_text_add(h->out, "\t%s %s ",
			    value->format.kind == PP_CAST_SIGNED ? "signed" : "unsigned",
			    integers[size]);
	add_field_name(h, value->name);
	if (pp_bpf_is_string(value))
		pp_text_add(h->out, "[%s_STRING_SIZE]", h->macro);
	else if (value->format.elements)
		pp_text_add(h->out, "[%u]", value->format.elements);
	/* So that a 32-bit reader of the struct agrees on its layout. */
	if (size == 8 && !pp_bpf_is_string(value))
		pp_text_add(h->out, " __attribute__((aligned(8)))");
	pp_text_add(h->out, ";\n");
	return 0;
}

static int add_struct(struct header *h, struct pp_error *err)
{
	PP_EACH(value, &h->model->values)
		if (pp_bpf_is_string(value)) {
			pp_text_add(h->out,
				    "#ifndef %s_STRING_SIZE\n#define %s_STRING_SIZE 64\n#endif\n",
				    h->macro, h->macro);
			break;
		}
	pp_text_add(h->out, "\nstruct %s_values {\n", h->name);
	PP_EACH(value, &h->model->values)
		if (add_field(h, value, err))
			return -1;
	pp_text_add(h->out, "};\n");
	return 0;
}

static int add_site_row(struct header *h, const struct pp_probe *probe, size_t index,
			struct pp_error *err)
{
	PP_AUTO_TEXT struct pp_text section = { 0 }, symbol = { 0 };
	bool is_user = h->resolution->kind == PP_UPROBE;

	pp_bpf_section_for_site(h->resolution, probe, &section);
	if (!is_user && probe->anchor.module)
		pp_text_add(&symbol, "%s:", probe->anchor.module);
	if (!is_user)
		pp_text_add(&symbol, "%s", probe->anchor.symbol);
	if (pp_text_check(&section, err) || pp_text_check(&symbol, err))
		return -1;
	pp_text_add(h->out, " \\\n\tX(arg, %zu, ", index);
	pp_add_c_literal(h->out, section.chars);
	pp_text_add(h->out, ", ");
	pp_add_c_literal(h->out, pp_text_chars(&symbol));
	pp_text_add(h->out, ", %#" PRIx64 ", %#" PRIx64 ")",
		    is_user ? probe->file_offset : (uint64_t)probe->anchor.offset,
		    probe->semaphore_offset);
	return 0;
}

static int add_sites(struct header *h, struct pp_error *err)
{
	const struct pp_resolution *resolution = h->resolution;
	bool is_return = pp_is_kernel_return(resolution, resolution->sites.items[0].probe);
	size_t count = 0;

	PP_EACH(site, &resolution->sites)
		if (pp_is_kernel_return(resolution, site->probe) != is_return)
			return pp_fail_hint(err, PP_AMBIGUOUS, PP_HINT_CHOOSE_RETURNS,
					    "some functions of '%s' need their return instructions "
					    "probed, and a header has one kind of site",
					    resolution->spec);
	add_string_macro(h, "SPEC", h->resolution->spec);
	if (h->resolution->kind == PP_UPROBE)
		add_string_macro(h, "PATH", h->resolution->path);
	pp_text_add(h->out,
		    "#define %s_IS_RETURN %d\n"
		    "/* X(arg, site, section, kernel symbol, offset from it or in the file, "
		    "semaphore) */\n"
		    "#define %s_SITES(X, arg)",
		    h->macro, is_return, h->macro);
	PP_EACH(event, &h->resolution->events)
		PP_EACH(probe, &event->probes)
			if (add_site_row(h, probe, count++, err))
				return -1;
	pp_text_add(h->out, "\n#define %s_SITE_COUNT %zu\n", h->macro, count);
	return 0;
}

/* A site that lacks a value needs none of the others. */
static int find_saved(struct header *h, const struct pp_probe *probe, struct pp_bpf_saved *out,
		      struct pp_error *err)
{
	struct pp_bpf_place place = pp_bpf_place_of(h->resolution, probe);

	if (!pp_bpf_has_values_of(probe, h->model))
		place.saver = NULL;
	return pp_bpf_find_saved(&place, &h->arena, out, err);
}

static int add_entry_sites(struct header *h, struct pp_error *err)
{
	struct pp_bpf_saved saved;
	size_t index = 0;

	pp_text_add(h->out, "#define %s_ENTRY_SITES(X, arg)", h->macro);
	PP_EACH(event, &h->resolution->events)
		PP_EACH(probe, &event->probes) {
			if (find_saved(h, probe, &saved, err) ||
			    (saved.count && add_site_row(h, probe->call->entry, index, err)))
				return -1;
			h->most_saved = MAX(h->most_saved, saved.count);
			index++;
		}
	pp_text_add(h->out, "\n");
	return 0;
}

static int add_key(struct header *h, const struct pp_bpf_place *place, const struct pp_expr *frame,
		   struct pp_error *err)
{
	pp_text_add(h->out, "\t\tkey[0] = ");
	if (pp_bpf_render_c(place, NULL, frame, h->out, err))
		return -1;
	pp_text_add(h->out, ";\n");
	return 0;
}

static void add_key_declaration(struct header *h)
{
	pp_text_add(h->out, "\tpp_u64 key[3] = { 0, ((pp_u64 (*)(void))%d)(), site };\n",
		    BPF_FUNC_get_current_pid_tgid);
}

static int add_saving_case(struct header *h, const struct pp_probe *probe, size_t index,
			   struct pp_error *err)
{
	struct pp_bpf_saved saved;

	if (find_saved(h, probe, &saved, err))
		return -1;
	if (!saved.count)
		return 0;
	pp_text_add(h->out, "\tcase %zu:\n", index);
	for (size_t i = 0; i < saved.count; i++) {
		pp_text_add(h->out, "\t\tsaved[%zu] = ", i);
		if (pp_bpf_render_c(&saved.entry, NULL, saved.registers[i], h->out, err))
			return -1;
		pp_text_add(h->out, ";\n");
	}
	if (add_key(h, &saved.entry, saved.frame_at_entry, err))
		return -1;
	pp_text_add(h->out, "\t\tbreak;\n");
	return 0;
}

/* libbpf reads a map's attributes from the lengths of these arrays. */
static int add_save(struct header *h, struct pp_error *err)
{
	size_t count = 0;

	pp_text_add(h->out,
		    "struct {\n"
		    "\tint (*type)[%d], (*max_entries)[%d], (*key_size)[24], (*value_size)[%zu];\n"
		    "} %s_calls __attribute__((section(\".maps\"), used));\n\n"
		    "/* Keeps, at a function's entry, the registers that its site needs. */\n"
		    "PP_INLINE void %s_save(const void *ctx, unsigned int site)\n"
		    "{\n",
		    BPF_MAP_TYPE_LRU_HASH, PP_BPF_MOST_CALLS, h->most_saved * sizeof(uint64_t),
		    h->name, h->name);
	add_key_declaration(h);
	pp_text_add(h->out, "\tpp_u64 saved[%zu] = { 0 };\n\tint err = 0;\n\n\tswitch (site) {\n",
		    h->most_saved);
	PP_EACH(event, &h->resolution->events)
		PP_EACH(probe, &event->probes)
			if (add_saving_case(h, probe, count++, err))
				return -1;
	pp_text_add(
		h->out,
		"\t}\n"
		"\tif (!err)\n"
		"\t\t((long (*)(void *, void *, void *, pp_u64))%d)(&%s_calls, key, saved, 0);\n"
		"}\n\n",
		BPF_FUNC_map_update_elem, h->name);
	return 0;
}

static int add_lookup(struct header *h, const struct pp_bpf_place *place,
		      const struct pp_bpf_saved *saved, struct pp_error *err)
{
	if (add_key(h, place, saved->frame_at_site, err))
		return -1;
	pp_text_add(h->out,
		    "\t\tsaved = ((pp_u64 *(*)(void *, void *))%d)(&%s_calls, key);\n"
		    "\t\tif (!saved)\n"
		    "\t\t\treturn %d; /* ENODATA */\n",
		    BPF_FUNC_map_lookup_elem, h->name, PP_BPF_NO_DATA);
	return 0;
}

static int add_assignment(struct header *h, const struct pp_bpf_place *place,
			  const struct pp_bpf_saved *saved, const struct pp_value *value,
			  struct pp_error *err)
{
	bool user = pp_bpf_points_to_user(place->kind, value);
	int user_reader = pp_bpf_is_string(value) ? PP_BPF_READ_USER_STRING : PP_BPF_READ_USER;
	int kernel_reader =
		pp_bpf_is_string(value) ? PP_BPF_READ_KERNEL_STRING : PP_BPF_READ_KERNEL;
	bool is_copied = pp_bpf_is_string(value) || value->format.elements;
	const struct pp_expr *lowered;

	if (pp_bpf_lower(place, value->expr, &h->arena, &lowered, err))
		return -1;
	pp_text_add(h->out, "\t\t%sout->", is_copied ? "pp_read(&err, " : "");
	add_field_name(h, value->name);
	if (is_copied) {
		pp_text_add(h->out, ", sizeof(out->");
		add_field_name(h, value->name);
	}
	pp_text_add(h->out, "%s", is_copied ? "), " : " = ");
	if (pp_bpf_render_c(place, saved, lowered, h->out, err))
		return -1;
	if (is_copied)
		pp_text_add(h->out, ", %d, %d)", user ? user_reader : kernel_reader,
			    pp_bpf_tries_user(place, user) ? user_reader : 0);
	pp_text_add(h->out, ";\n");
	return 0;
}

static int add_case(struct header *h, const struct pp_probe *probe, size_t index,
		    struct pp_error *err)
{
	struct pp_bpf_place place = pp_bpf_place_of(h->resolution, probe);
	struct pp_bpf_saved saved;

	if (!pp_bpf_has_values_of(probe, h->model))
		return 0;
	pp_text_add(h->out, "\tcase %zu:\n", index);
	if (find_saved(h, probe, &saved, err) ||
	    (saved.count && add_lookup(h, &place, &saved, err)))
		return -1;
	PP_EACH(value, &probe->values)
		if (add_assignment(h, &place, &saved, value, err))
			return -1;
	pp_text_add(h->out, "\t\tbreak;\n");
	return 0;
}

static int add_fetch(struct header *h, struct pp_error *err)
{
	size_t count = 0;

	pp_text_add(h->out,
		    "/* Returns 0, or a negative errno with *out zeroed. */\n"
		    "PP_INLINE int %s_fetch(const void *ctx, unsigned int site, "
		    "struct %s_values *out)\n"
		    "{\n",
		    h->name, h->name);
	if (h->most_saved) {
		add_key_declaration(h);
		pp_text_add(h->out, "\tconst pp_u64 *saved;\n");
	}
	pp_text_add(h->out, "\tint err = 0;\n\n"
			    "\t(void)ctx;\n"
			    "\t__builtin_memset(out, 0, sizeof(*out));\n"
			    "\tswitch (site) {\n");
	PP_EACH(event, &h->resolution->events)
		PP_EACH(probe, &event->probes)
			if (add_case(h, probe, count++, err))
				return -1;
	pp_text_add(h->out,
		    "\tdefault:\n"
		    "\t\terr = %d; /* ENODATA */\n"
		    "\t}\n"
		    "\tif (err)\n"
		    "\t\t__builtin_memset(out, 0, sizeof(*out));\n"
		    "\treturn err;\n"
		    "}\n",
		    PP_BPF_NO_DATA);
	return 0;
}

static void add_programs(struct header *h)
{
	pp_text_add(
		h->out,
		"\n#define %s_PROGRAM(handler, site, name, ...) \\\n"
		"\t__attribute__((section(name), used)) int handler##_##site(void *ctx) \\\n"
		"\t{ \\\n"
		"\t\tstruct %s_values values; \\\n"
		"\t\tint err = %s_fetch(ctx, site, &values); \\\n"
		"\t\treturn handler(ctx, err, &values); \\\n"
		"\t}\n"
		"#define %s_ENTRY_PROGRAM(handler, site, name, ...) \\\n"
		"\t__attribute__((section(name), used)) int handler##_entry_##site(void *ctx) \\\n"
		"\t{ \\\n"
		"\t\t%s_save(ctx, site); \\\n"
		"\t\treturn 0; \\\n"
		"\t}\n",
		h->macro, h->name, h->name, h->macro, h->name);
	pp_text_add(
		h->out,
		"/* Defines a program for each site, which calls handler(ctx, err, &values). */\n"
		"#define %s_PROGRAMS(handler) \\\n"
		"\t%s_ENTRY_SITES(%s_ENTRY_PROGRAM, handler) %s_SITES(%s_PROGRAM, handler)\n",
		h->macro, h->macro, h->macro, h->macro, h->macro);
}

static int render(struct header *h, struct pp_error *err)
{
	const struct pp_arch *kernel = h->resolution->target->arch;

	if (pp_bpf_model_probe(h->resolution, false, &h->model, err))
		return -1;
	h->macro = pp_arena_strndup(&h->arena, h->name, strlen(h->name));
	if (!h->macro)
		return pp_fail_no_memory(err);
	for (char *at = h->macro; *at; at++)
		*at = (char)toupper((unsigned char)*at);

	pp_text_add(h->out, "\n#ifndef PP_VALUES_%s\n#define PP_VALUES_%s\n", h->name, h->name);
	if (add_sites(h, err) || add_entry_sites(h, err) || add_struct(h, err))
		return -1;
	pp_text_add(h->out,
		    "\n#ifdef PP_INLINE\n"
		    "#if __BYTE_ORDER__ != __ORDER_%s_ENDIAN__ || "
		    "(defined(PP_ARCH) && !defined(PP_ARCH_%s))\n"
		    "#error \"this header is for a kernel on %s, and the target %s\"\n"
		    "#endif\n\n",
		    kernel->big_endian ? "BIG" : "LITTLE", kernel->name, kernel->name,
		    kernel->big_endian ? "bpfeb" : "bpfel");
	if ((h->most_saved && add_save(h, err)) || add_fetch(h, err))
		return -1;
	add_programs(h);
	pp_text_add(h->out, "#endif\n#endif\n");
	return pp_text_check(h->out, err);
}

int pp_bpf_render_header(const struct pp_resolution *resolution, const char *name,
			 struct pp_text *out, struct pp_error *err)
{
	struct header header = { .resolution = resolution, .name = name, .out = out };
	int status = render(&header, err);

	pp_arena_fini(&header.arena);
	return status;
}
