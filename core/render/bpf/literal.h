/* Text as a C string literal, in plain ASCII. */
#ifndef PP_RENDER_BPF_LITERAL_H
#define PP_RENDER_BPF_LITERAL_H

#include "base/text.h"

void pp_add_c_literal(struct pp_text *out, const char *text);
/* From version 17, clang takes no numeric escape in an attribute such as a section's name. */
bool pp_c_literal_suits_attribute(const char *text);

#endif
