#include "cli/annotate/view.h"

#include <sys/param.h>

#include "base/names.h"
#include "cli/print.h"
#include "image/debug/source.h"
#include "insn/arrows.h"

enum {
	MNEMONIC_WIDTH = 8,
	INSTRUCTION_WIDTH = 40,
	MAX_SPANS = 12,
};

struct source_file {
	const char *path;	 /* as DWARF has it */
	struct pp_source source; /* has no lines if it could not be read */
};

PP_VEC(source_files, struct source_file);

struct view {
	struct pp_cli_session *session;
	const struct pp_view_writer *writer;
	const char *source_dir;
	struct source_files files;
	bool warned;
	struct pp_error *err;

	/* The function being written. */
	const struct pp_graph_node *node;
	unsigned lane_count;
	int address_width, offset_width;
	uint64_t entry;
};

static void view_fini(struct view *view)
{
	PP_EACH(file, &view->files)
		pp_source_fini(&file->source);
	pp_vec_fini(&view->files);
}

/* Spans, with the text that they own. */
struct line {
	struct pp_span spans[MAX_SPANS];
	struct pp_text texts[MAX_SPANS];
	size_t count;
};

static void line_fini(struct line *line)
{
	for (size_t i = 0; i < line->count; i++)
		pp_text_fini(&line->texts[i]);
}

static struct pp_text *add_link(struct line *line, enum pp_style style,
				const struct pp_graph_node *node, const struct pp_listed *insn)
{
	line->spans[line->count] = (struct pp_span){ .style = style, .node = node, .insn = insn };
	return &line->texts[line->count++];
}

static struct pp_text *add_span(struct line *line, enum pp_style style)
{
	return add_link(line, style, NULL, NULL);
}

static int write_line(const struct view *view, struct line *line, const struct pp_listed *insn)
{
	for (size_t i = 0; i < line->count; i++) {
		if (pp_text_check(&line->texts[i], view->err))
			return -1;
		line->spans[i].text = pp_text_chars(&line->texts[i]);
	}
	view->writer->write_line(view->writer, view->node, insn, line->spans, line->count);
	return 0;
}

static void add_arrows(const struct view *view, struct line *line, struct pp_arrow_row row)
{
	char cells[PP_MAX_LANES + 1], *cell = cells;
	bool across = false;

	for (unsigned lane = view->lane_count; lane--;) {
		bool up = row.up >> lane & 1, down = row.down >> lane & 1;

		if (row.joined >> lane & 1) {
			*cell++ = across || (up && down) ? '+' : down ? ',' : '`';
			across = true;
		} else {
			*cell++ = up ? '|' : across ? '-' : ' ';
		}
	}
	*cell = '\0';
	pp_text_add(add_span(line, PP_STYLE_ARROW), "%s%c%c ", cells, across ? '-' : ' ',
		    row.is_target ? '>'
		    : across	  ? '-'
				  : ' ');
}

static int find_source(struct view *view, const char *path, const struct pp_source **out)
{
	struct source_file file = { .path = path };
	struct pp_error why;

	PP_EACH(known, &view->files) {
		if (strcmp(known->path, path) == 0) {
			*out = &known->source;
			return 0;
		}
	}
	if (pp_source_read(path, view->node->listing.build_dir, view->source_dir, &file.source,
			   &why)) {
		if (!view->warned)
			pp_cli_warn(why.reason, "%s", PP_CLI_MESSAGE(&why));
		view->warned = true;
	}
	if (pp_vec_push(&view->files, file, view->err)) {
		pp_source_fini(&file.source);
		return -1;
	}
	*out = &view->files.items[view->files.count - 1].source;
	return 0;
}

static int write_source(struct view *view, const struct pp_listed *listed, uint16_t lanes)
{
	PP_CLEANUP(line_fini) struct line line = { 0 };
	const struct pp_source *source;
	struct pp_text *text;

	if (find_source(view, listed->file, &source))
		return -1;
	pp_text_add(add_span(&line, PP_STYLE_PLAIN), "%*s",
		    view->address_width + view->offset_width + 7, "");
	add_arrows(view, &line, (struct pp_arrow_row){ .up = lanes });
	text = add_span(&line, PP_STYLE_SOURCE);
	pp_text_add(text, "%s:%d", basename(listed->file), listed->line);
	if ((size_t)listed->line <= source->lines.count) {
		const char *code = source->lines.items[listed->line - 1];

		pp_text_add(text, "  %s", code + strspn(code, " \t"));
	}
	return write_line(view, &line, NULL);
}

/* objdump's own name for a branch's target is left out, and its tabs become spaces. */
static void add_instruction(struct pp_text *text, const struct pp_listed *listed)
{
	const struct pp_insn *insn = &listed->insn;
	const char *at = insn->text;
	const char *end = at + (insn->has_target || listed->destination.name ? insn->bare_length
									     : strlen(at));

	for (int width = MNEMONIC_WIDTH - 1; at < end; width = 0) {
		int length = (int)MIN(strcspn(at, " \t"), (size_t)(end - at));
		const char *next = at + length + strspn(at + length, " \t");

		pp_text_add(text, "%-*.*s%s", next < end ? width : 0, length, at,
			    next < end ? " " : "");
		at = next;
	}
}

static void add_branch(const struct view *view, struct line *line, const struct pp_listed *listed)
{
	const struct pp_listing *listing = &view->node->listing;
	const struct pp_listed *target = pp_listing_jump_target(listing, listed);
	struct pp_text *text;

	if (target) {
		pp_text_add(add_link(line, PP_STYLE_JUMP, view->node, target), "%s +0x%" PRIx64,
			    target > listed ? "down to" : "up to",
			    target->insn.address - listing->function.address);
		return;
	}
	if (listed->insn.flow == PP_FLOW_RETURN) {
		pp_text_add(add_span(line, PP_STYLE_JUMP), "return");
		return;
	}
	text = add_link(line, listed->call ? PP_STYLE_CALL : PP_STYLE_JUMP,
			pp_graph_find(&view->session->graph, &listed->destination), NULL);
	pp_text_add(text, "%s%s", listed->is_indirect ? "indirect " : "",
		    listed->call == PP_CALL_TAIL ? "tail call"
		    : listed->call		 ? "call"
						 : "jump");
	if (!listed->is_indirect && (listed->destination.name || listed->insn.has_target)) {
		pp_text_add(text, " ");
		pp_cli_add_destination(view->session, text, listed);
	} else if (!listed->call && !listed->is_thunk) {
		pp_text_add(text, " through a table");
	}
}

static void start_note(struct line *line, size_t instruction_span)
{
	size_t length = line->texts[instruction_span].length;
	bool first = line->count == instruction_span + 1;

	pp_text_add(add_span(line, PP_STYLE_PLAIN), "%*s; ",
		    first ? (int)(INSTRUCTION_WIDTH - MIN(length, INSTRUCTION_WIDTH - 2)) : 0, "");
}

static bool refuses_function(enum pp_reason reason)
{
	return reason != PP_OK && reason != PP_BAD_INSTRUCTION && reason != PP_NOT_BOUNDARY;
}

static int write_instruction(struct view *view, const struct pp_listed *listed,
			     struct pp_arrow_row arrows)
{
	PP_CLEANUP(line_fini) struct line line = { 0 };
	const struct pp_listing *listing = &view->node->listing;
	uint64_t address = listed->insn.address;
	struct pp_error why;
	size_t instruction;

	if (pp_cli_check_probe(view->session, listing, listed, &why, view->err))
		return -1;
	pp_text_add(add_span(&line, PP_STYLE_ADDRESS), "  %*" PRIx64 " +0x%-*" PRIx64 " ",
		    view->address_width, pp_cli_shown_address(view->session, address),
		    view->offset_width, address - listing->function.address);
	add_arrows(view, &line, arrows);
	instruction = line.count + 1;
	pp_text_add(add_span(&line, PP_STYLE_PLAIN), "    ");
	add_instruction(add_span(&line, PP_STYLE_PLAIN), listed);
	if (listed->insn.flow != PP_FLOW_NEXT) {
		start_note(&line, instruction);
		add_branch(view, &line, listed);
	}
	if (address == view->entry && why.reason == PP_OK) {
		start_note(&line, instruction);
		pp_text_add(add_span(&line, PP_STYLE_ENTRY), "entry probe");
	} else if (listed->is_data) {
		start_note(&line, instruction);
		pp_text_add(add_span(&line, PP_STYLE_ADDRESS), "data");
	} else if (why.reason != PP_OK && !refuses_function(why.reason)) {
		start_note(&line, instruction);
		pp_text_add(add_span(&line, PP_STYLE_REFUSED), "no probe: %s", why.message);
	}
	return write_line(view, &line, listed);
}

static int write_title(struct view *view)
{
	PP_CLEANUP(line_fini) struct line title = { 0 }, refusal = { 0 };
	const struct pp_listing *listing = &view->node->listing;
	struct pp_text *text = add_span(&title, PP_STYLE_TITLE);
	struct pp_error why;

	pp_cli_add_name(text, listing->function.name);
	pp_text_add(text, ":");
	if (write_line(view, &title, NULL) ||
	    pp_cli_check_probe(view->session, listing, listing->insns.items, &why, view->err))
		return -1;
	if (!refuses_function(why.reason))
		return 0;
	pp_text_add(add_span(&refusal, PP_STYLE_REFUSED), "  no probe: %s [%s]", why.message,
		    pp_reason_name(why.reason));
	return write_line(view, &refusal, NULL);
}

/* 0 for a cold part, which has no entry. */
static uint64_t entry_of(const struct view *view)
{
	struct pp_image *image = view->session->opened.image;
	const struct pp_symbol *function = &view->node->listing.function;
	const struct pp_arch *arch = pp_image_arch(image);
	const struct pp_entry_query query = {
		.kind = pp_image_probe_kind(image),
		.has_elf_symbol = true,
		.local_entry = function->local_entry,
		.code = pp_image_bytes(image, function->address, function->size),
	};
	struct pp_error ignored;
	uint64_t offset = 0;

	if (pp_symbol_role(function->name, NULL) == PP_ROLE_COLD ||
	    (arch->entry_offset && arch->entry_offset(&query, &offset, &ignored)))
		return 0;
	return function->address + offset;
}

static int hex_digits(uint64_t value)
{
	return snprintf(NULL, 0, "%" PRIx64, value);
}

static int write_function(struct view *view, const struct pp_graph_node *node)
{
	const struct pp_listing *listing = &node->listing;
	PP_AUTO_FREE struct pp_arrow_row *arrows = calloc(listing->insns.count, sizeof(*arrows));
	uint64_t start = pp_cli_shown_address(view->session, listing->function.address);
	const struct pp_listed *sourced = NULL;

	if (!arrows)
		return pp_fail_no_memory(view->err);
	view->node = node;
	view->entry = entry_of(view);
	view->address_width = hex_digits(start + listing->function.size);
	view->offset_width = hex_digits(listing->function.size);
	if (pp_arrows_lay_out(listing, arrows, &view->lane_count, view->err) || write_title(view))
		return -1;
	for (size_t i = 0; i < listing->insns.count; i++) {
		const struct pp_listed *listed = &listing->insns.items[i];

		if (listed->file &&
		    (!sourced || sourced->line != listed->line || sourced->file != listed->file)) {
			sourced = listed;
			if (write_source(view, listed, arrows[i].up))
				return -1;
		}
		if (write_instruction(view, listed, arrows[i]))
			return -1;
	}
	return 0;
}

int pp_cli_write_view(struct pp_cli_session *session, const char *source_dir,
		      const struct pp_view_writer *writer, struct pp_error *err)
{
	PP_CLEANUP(view_fini)
	struct view view = {
		.session = session, .writer = writer, .source_dir = source_dir, .err = err
	};

	PP_EACH(node, &session->graph.nodes)
		if (write_function(&view, node))
			return -1;
	return 0;
}
