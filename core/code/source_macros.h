/* What the macros of a C file do to the flow of control, read from their definitions. */
#ifndef PP_CODE_SOURCE_MACROS_H
#define PP_CODE_SOURCE_MACROS_H

#include "code/source_tokens.h"
#include "image/debug/source.h"

/* A bit for each. Of several definitions, all have the last two, and any has the others. */
enum pp_macro_trait {
	PP_MACRO_RETURNS = 1,
	PP_MACRO_BREAKS = 2,
	PP_MACRO_CONTINUES = 4,
	PP_MACRO_HAS_CASE = 8,
	PP_MACRO_LOOPS = 16,
	PP_MACRO_ROAMS = 32,	 /* it goes to more labels than one */
	PP_MACRO_IS_CLOSED = 64, /* it needs no semicolon */
	PP_MACRO_DIVERTS = 128,	 /* it ends in a jump */
};

struct pp_macro_flow {
	unsigned traits;
	struct pp_token label; /* of its goto; without text if it has none */
};

struct pp_macros;

/* Those of the file, and of the headers that it includes in quotes from its own folder. */
int pp_read_macros(const struct pp_source *source, struct pp_macros **out, struct pp_error *err);
void pp_macros_free(struct pp_macros *macros);
/* The same, but borrowed until the next call: the image keeps one file's. */
int pp_image_macros(struct pp_image *image, const struct pp_source *source, struct pp_macros **out,
		    struct pp_error *err);
/* 1 if the token names one of the macros, 0 if not, -1 on failure. */
int pp_macro_flow(struct pp_macros *macros, const struct pp_token *name, struct pp_macro_flow *out,
		  struct pp_error *err);
/* Appends the name of each macro whose body has that word, or such a macro. They are borrowed. */
int pp_macros_that_use(const struct pp_macros *macros, struct pp_token word, struct pp_tokens *out,
		       struct pp_error *err);

#endif
