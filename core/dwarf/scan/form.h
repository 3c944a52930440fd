/* Attribute values in raw DWARF. What cannot be read sets the reader's `overrun`. */
#ifndef PP_DWARF_SCAN_FORM_H
#define PP_DWARF_SCAN_FORM_H

#include "dwarf/scan/file.h"

struct pp_form_value {
	unsigned form;	  /* 0 if the attribute is absent */
	uint64_t number;  /* an offset, an index or an unsigned constant */
	const char *text; /* of DW_FORM_string */
};

/* pp_read_uleb with a fast path for one byte, which nearly all ULEB128 values are. */
static inline uint64_t pp_read_short_uleb(struct pp_reader *reader)
{
	if (__builtin_expect(reader->at != reader->end && *reader->at < 0x80, 1))
		return *reader->at++;
	return pp_read_uleb(reader);
}

/* -1 if it varies, or the form is unknown. */
int pp_form_size(uint64_t form, struct pp_encoding encoding);
struct pp_form_value pp_read_form(struct pp_reader *reader, uint64_t form,
				  struct pp_encoding encoding);

/* NULL unless the value is a string, or an offset that lies in one of the string sections. */
const char *pp_form_string(const struct pp_scan_file *file, const struct pp_form_value *value);

#endif
