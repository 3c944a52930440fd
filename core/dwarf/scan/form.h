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
struct pp_form_value pp_read_any_form(struct pp_reader *reader, uint64_t form,
				      struct pp_encoding encoding);

/* The same, with a fast path for the forms of most references, names and entries of files. */
static inline struct pp_form_value pp_read_form(struct pp_reader *reader, uint64_t form,
						struct pp_encoding encoding)
{
	bool is_offset = form == DW_FORM_strp || form == DW_FORM_line_strp;

	if (form == DW_FORM_ref4 || (is_offset && encoding.offset_size == 4))
		return (struct pp_form_value){ form, pp_read_uint(reader, 4), NULL };
	if (form == DW_FORM_udata)
		return (struct pp_form_value){ form, pp_read_short_uleb(reader), NULL };
	return pp_read_any_form(reader, form, encoding);
}

static inline const char *pp_string_at(struct pp_bytes strings, uint64_t offset)
{
	return offset < strings.size ? (const char *)strings.data + offset : NULL;
}

/* NULL unless the value is a string, or an offset that lies in one of the string sections. */
static inline const char *pp_form_string(const struct pp_scan_file *file,
					 const struct pp_form_value *value)
{
	switch (value->form) {
	case DW_FORM_string:
		return value->text;
	case DW_FORM_strp:
		return pp_string_at(file->str, value->number);
	case DW_FORM_line_strp:
		return pp_string_at(file->line_str, value->number);
	case DW_FORM_GNU_strp_alt:
	case DW_FORM_strp_sup:
		return file->alt ? pp_string_at(file->alt->str, value->number) : NULL;
	default:
		return NULL;
	}
}

#endif
