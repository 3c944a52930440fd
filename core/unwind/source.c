#include "unwind/source.h"

#include "code/rows.h"
#include "dwarf/die.h"

const char *pp_frame_name(struct pp_arena *arena, const char *symbol)
{
	PP_AUTO_FREE char *demangled = pp_demangle(symbol, false);

	return pp_arena_printf(arena, "%s", demangled ?: symbol);
}

static int add_frame(struct pp_frame frame, struct pp_arena *arena, struct pp_frame_list *out,
		     struct pp_error *err)
{
	if (frame.function && !(frame.function = pp_frame_name(arena, frame.function)))
		return pp_fail_no_memory(err);
	if (!frame.line)
		frame.file = NULL;
	return pp_arena_keep(arena, &frame.file, err) ?: pp_vec_push(out, frame, err);
}

static const char *name_of(Dwarf_Die *function)
{
	const char *linkage_name = pp_die_linkage_name(function);

	return linkage_name && pp_is_mangled(linkage_name) ? linkage_name : pp_die_name(function);
}

/* `scopes` leads from a function down to the place. */
static int add_scopes(const struct pp_dies *scopes, const char *file, int line,
		      struct pp_arena *arena, struct pp_frame_list *out, struct pp_error *err)
{
	for (size_t i = scopes->count; i--;) {
		Dwarf_Die *scope = &scopes->items[i];
		uint64_t call_line = 0;

		if (i && dwarf_tag(scope) != DW_TAG_inlined_subroutine)
			continue;
		if (add_frame((struct pp_frame){ name_of(scope), file, .line = line, .inlined = i },
			      arena, out, err))
			return -1;
		pp_die_number(scope, DW_AT_call_line, &call_line);
		file = i ? pp_die_file(scope, DW_AT_call_file) : NULL;
		line = (int)call_line;
	}
	return 0;
}

int pp_frames_of_instance(struct pp_instance *instance, const char *file, int line,
			  struct pp_arena *arena, struct pp_frame_list *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies scopes = { 0 };

	return pp_die_path(&instance->function, &instance->die, &scopes, err)
		       ?: add_scopes(&scopes, file, line, arena, out, err);
}

/* Extends `scopes` from its last. A block without addresses may hold scopes that have some. */
static int descend(struct pp_dies *scopes, uint64_t address, const void **last,
		   struct pp_error *err)
{
	size_t depth = scopes->count;
	Dwarf_Die parent = scopes->items[depth - 1], child;

	if (depth == PP_MAX_DIE_DEPTH)
		return 0;
	pp_for_each_child(child, &parent) {
		int tag = dwarf_tag(&child);
		bool is_bare = tag == DW_TAG_lexical_block &&
			       !dwarf_hasattr(&child, DW_AT_low_pc) &&
			       !dwarf_hasattr(&child, DW_AT_ranges);

		if (!is_bare && (tag == DW_TAG_subprogram || dwarf_haspc(&child, address) <= 0))
			continue;
		if (pp_die_check_order(&child, last, err) || pp_vec_push(scopes, child, err) ||
		    descend(scopes, address, last, err))
			return -1;
		if (!is_bare || scopes->count > depth + 1)
			break;
		scopes->count = depth;
	}
	return 0;
}

static int add_from_dwarf(struct pp_image *image, uint64_t address, struct pp_arena *arena,
			  struct pp_frame_list *out, struct pp_error *err)
{
	PP_AUTO_VEC struct pp_dies scopes = { 0 };
	struct pp_row row = { .file = NULL };
	const void *last = NULL;
	struct pp_dwarf *dwarf;
	Dwarf_Die function;

	if (pp_image_dwarf(image, &dwarf, err) ||
	    pp_dwarf_function_at(dwarf, address, &function, err) ||
	    pp_vec_push(&scopes, function, err) || descend(&scopes, address, &last, err))
		return -1;
	pp_row_at(&function, address, &row);
	return add_scopes(&scopes, row.file, row.line, arena, out, err);
}

static bool is_fatal(const struct pp_error *err)
{
	return err->reason == PP_NO_MEMORY || err->reason == PP_CANCELLED;
}

int pp_frames_at(struct pp_image *image, uint64_t address, struct pp_arena *arena,
		 struct pp_frame_list *out, struct pp_error *err)
{
	struct pp_frame frame = { .function = NULL };
	struct pp_symbol symbol;

	if (!add_from_dwarf(image, address, arena, out, err))
		return 0;
	if (!is_fatal(err) && !pp_image_symbol_at(image, address, &symbol, err))
		frame.function = pp_symbol_is_code(&symbol) ? symbol.name : NULL;
	else if (is_fatal(err))
		return -1;
	return add_frame(frame, arena, out, err);
}
