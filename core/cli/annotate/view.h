/* An annotated function as lines of styled text, for a terminal or a page to show. */
#ifndef PP_CLI_ANNOTATE_VIEW_H
#define PP_CLI_ANNOTATE_VIEW_H

#include <stdio.h>

#include "cli/calls/session.h"

enum pp_style {
	PP_STYLE_PLAIN,
	PP_STYLE_TITLE,
	PP_STYLE_ADDRESS,
	PP_STYLE_ARROW,
	PP_STYLE_SOURCE,
	PP_STYLE_JUMP,
	PP_STYLE_CALL,
	PP_STYLE_ENTRY,
	PP_STYLE_REFUSED,
	PP_STYLE_COUNT,
};

struct pp_span {
	enum pp_style style;
	const char *text;
	/* Where it leads: a function, or an instruction of one. Either may be NULL. */
	const struct pp_function_info *function;
	const struct pp_instruction_info *insn;
};

struct pp_view_writer {
	FILE *stream;
	const struct pp_function_info *first; /* of the session's functions */
	bool coloured;			      /* for a terminal */
	/* `insn` is the line's instruction, or NULL. */
	void (*write_line)(const struct pp_view_writer *writer,
			   const struct pp_function_info *function,
			   const struct pp_instruction_info *insn, const struct pp_span *spans,
			   size_t count);
};

/* Writes every function of the session; each starts with a line of PP_STYLE_TITLE. */
int pp_cli_write_view(struct pp_cli_session *session, const char *source_dir,
		      const struct pp_view_writer *writer, struct pp_error *err);

/* The same as one page. The file is not touched until the page is ready. */
int pp_cli_write_html(struct pp_cli_session *session, const char *source_dir, const char *path,
		      struct pp_error *err);

#endif
