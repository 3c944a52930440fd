#include "cli/annotate/view.h"

#include <sys/param.h>

#include "cli/annotate/arrows.h"
#include "cli/print.h"

enum {
	MNEMONIC_WIDTH = 8,
	INSTRUCTION_WIDTH = 40,
	MAX_SPANS = 12,
};

struct source_file {
	const char *path;	  /* as DWARF has it */
	struct pp_source *source; /* NULL if it could not be read */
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
	const struct pp_function_info *function;
	size_t index;
	const struct pp_instruction_info *insns;
	unsigned lane_count;
	int address_width, offset_width;
	uint64_t entry;
	bool has_entry;
};

static void view_fini(struct view *view)
{
	PP_EACH(file, &view->files)
		pp_source_close(file->source);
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
				const struct pp_function_info *function,
				const struct pp_instruction_info *insn)
{
	line->spans[line->count] =
		(struct pp_span){ .style = style, .function = function, .insn = insn };
	return &line->texts[line->count++];
}

static struct pp_text *add_span(struct line *line, enum pp_style style)
{
	return add_link(line, style, NULL, NULL);
}

static int write_line(const struct view *view, struct line *line,
		      const struct pp_instruction_info *insn)
{
	for (size_t i = 0; i < line->count; i++) {
		if (pp_text_check(&line->texts[i], view->err))
			return -1;
		line->spans[i].text = pp_text_chars(&line->texts[i]);
	}
	view->writer->write_line(view->writer, view->function, insn, line->spans, line->count);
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
			*out = known->source;
			return 0;
		}
	}
	if (pp_source_open(path, view->function->build_dir, view->source_dir, &file.source, &why)) {
		if (!view->warned)
			pp_cli_warn(why.reason, "%s", PP_CLI_MESSAGE(&why));
		view->warned = true;
	}
	if (pp_vec_push(&view->files, file, view->err)) {
		pp_source_close(file.source);
		return -1;
	}
	*out = file.source;
	return 0;
}

static int write_source(struct view *view, const struct pp_instruction_info *insn, uint16_t lanes)
{
	PP_CLEANUP(line_fini) struct line line = { 0 };
	const struct pp_source *source;
	struct pp_text *text;
	const char *code;

	if (find_source(view, insn->file, &source))
		return -1;
	pp_text_add(add_span(&line, PP_STYLE_PLAIN), "%*s",
		    view->address_width + view->offset_width + 7, "");
	add_arrows(view, &line, (struct pp_arrow_row){ .up = lanes });
	text = add_span(&line, PP_STYLE_SOURCE);
	pp_text_add(text, "%s:%d", basename(insn->file), insn->line);
	code = source ? pp_source_line(source, insn->line) : NULL;
	if (code)
		pp_text_add(text, "  %s", code + strspn(code, " \t"));
	return write_line(view, &line, NULL);
}

/* objdump's own name for a branch's target is left out, and its tabs become spaces. */
static void add_instruction(struct pp_text *text, const struct pp_instruction_info *insn)
{
	const char *at = insn->text;
	const char *end = at + (insn->has_target || insn->symbol ? insn->bare_length : strlen(at));

	for (int width = MNEMONIC_WIDTH - 1; at < end; width = 0) {
		int length = (int)MIN(strcspn(at, " \t"), (size_t)(end - at));
		const char *next = at + length + strspn(at + length, " \t");

		pp_text_add(text, "%-*.*s%s", next < end ? width : 0, length, at,
			    next < end ? " " : "");
		at = next;
	}
}

static void add_branch(const struct view *view, struct line *line,
		       const struct pp_instruction_info *insn)
{
	struct pp_text *text;

	if (insn->jump != PP_NO_INDEX) {
		const struct pp_instruction_info *target = &view->insns[insn->jump];

		pp_text_add(add_link(line, PP_STYLE_JUMP, view->function, target), "%s +0x%" PRIx64,
			    target > insn ? "down to" : "up to",
			    target->address - view->function->address);
		return;
	}
	if (insn->branch == PP_BRANCH_RETURN) {
		pp_text_add(add_span(line, PP_STYLE_JUMP), "return");
		return;
	}
	text = add_link(line, insn->call ? PP_STYLE_CALL : PP_STYLE_JUMP,
			insn->callee == PP_NO_INDEX ? NULL
						    : &view->session->functions.items[insn->callee],
			NULL);
	pp_text_add(text, "%s%s", insn->is_indirect ? "indirect " : "",
		    insn->call == PP_CALL_TAIL ? "tail call"
		    : insn->call	       ? "call"
					       : "jump");
	if (!insn->is_indirect && (insn->symbol || insn->has_target)) {
		pp_text_add(text, " ");
		pp_cli_add_destination(text, insn);
	} else if (!insn->call && !insn->is_thunk) {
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

/* Fills `why` if the instruction takes no probe, and else sets its reason to PP_OK. */
static int check_probe(const struct view *view, const struct pp_instruction_info *insn,
		       struct pp_error *why)
{
	if (!pp_disassembly_check(view->session->code, view->index, (size_t)(insn - view->insns),
				  why))
		why->reason = PP_OK;
	else if (!pp_is_refusal(why))
		return pp_fail_from(view->err, why, "%s", why->message);
	return 0;
}

static int write_instruction(struct view *view, const struct pp_instruction_info *insn,
			     struct pp_arrow_row arrows)
{
	PP_CLEANUP(line_fini) struct line line = { 0 };
	uint64_t address = insn->address;
	struct pp_error why;
	size_t instruction;

	if (check_probe(view, insn, &why))
		return -1;
	pp_text_add(add_span(&line, PP_STYLE_ADDRESS), "  %*" PRIx64 " +0x%-*" PRIx64 " ",
		    view->address_width, address, view->offset_width,
		    address - view->function->address);
	add_arrows(view, &line, arrows);
	instruction = line.count + 1;
	pp_text_add(add_span(&line, PP_STYLE_PLAIN), "    ");
	add_instruction(add_span(&line, PP_STYLE_PLAIN), insn);
	if (insn->branch != PP_BRANCH_NONE) {
		start_note(&line, instruction);
		add_branch(view, &line, insn);
	}
	if (view->has_entry && address == view->entry && why.reason == PP_OK) {
		start_note(&line, instruction);
		pp_text_add(add_span(&line, PP_STYLE_ENTRY), "entry probe");
	} else if (insn->is_data) {
		start_note(&line, instruction);
		pp_text_add(add_span(&line, PP_STYLE_ADDRESS), "data");
	} else if (why.reason != PP_OK && !refuses_function(why.reason)) {
		start_note(&line, instruction);
		pp_text_add(add_span(&line, PP_STYLE_REFUSED), "no probe: %s", why.message);
	}
	return write_line(view, &line, insn);
}

static int write_title(struct view *view)
{
	PP_CLEANUP(line_fini) struct line title = { 0 }, refusal = { 0 };
	struct pp_text *text = add_span(&title, PP_STYLE_TITLE);
	struct pp_error why;

	pp_cli_add_name(text, view->function->symbol);
	pp_text_add(text, ":");
	if (write_line(view, &title, NULL) || check_probe(view, view->insns, &why))
		return -1;
	if (!refuses_function(why.reason))
		return 0;
	pp_text_add(add_span(&refusal, PP_STYLE_REFUSED), "  no probe: %s [%s]", why.message,
		    pp_reason_name(why.reason));
	return write_line(view, &refusal, NULL);
}

static int hex_digits(uint64_t value)
{
	return snprintf(NULL, 0, "%" PRIx64, value);
}

static int write_function(struct view *view, size_t index)
{
	const struct pp_function_info *function = &view->session->functions.items[index];
	size_t count = function->instruction_count;
	PP_AUTO_FREE struct pp_instruction_info *insns = calloc(count, sizeof(*insns));
	PP_AUTO_FREE struct pp_arrow_row *arrows = calloc(count, sizeof(*arrows));
	const struct pp_instruction_info *sourced = NULL;

	if (!insns || !arrows)
		return pp_fail_no_memory(view->err);
	for (size_t i = 0; i < count; i++) {
		insns[i].struct_size = sizeof(insns[i]);
		pp_disassembly_instruction(view->session->code, index, i, &insns[i]);
	}
	view->function = function;
	view->index = index;
	view->insns = insns;
	view->address_width = hex_digits(function->address + function->size);
	view->offset_width = hex_digits(function->size);
	view->has_entry =
		!pp_disassembly_entry(view->session->code, index, &view->entry, view->err);
	if ((!view->has_entry && !pp_is_refusal(view->err)) ||
	    pp_arrows_lay_out(insns, count, arrows, &view->lane_count, view->err) ||
	    write_title(view))
		return -1;
	for (size_t i = 0; i < count; i++) {
		const struct pp_instruction_info *insn = &insns[i];

		if (insn->file &&
		    (!sourced || sourced->line != insn->line || sourced->file != insn->file)) {
			sourced = insn;
			if (write_source(view, insn, arrows[i].up))
				return -1;
		}
		if (write_instruction(view, insn, arrows[i]))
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

	for (size_t i = 0; i < session->functions.count; i++)
		if (write_function(&view, i))
			return -1;
	return 0;
}
