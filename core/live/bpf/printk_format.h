/* The layout of the bpf_trace_printk event, which differs by kernel. */
#ifndef PP_LIVE_BPF_PRINTK_FORMAT_H
#define PP_LIVE_BPF_PRINTK_FORMAT_H

#include "base/reader.h"

struct pp_bpf_printk_format {
	uint64_t event_id;
	uint32_t location_offset; /* of the field that says where a record's text is */
};

/* Reads the text of the event's "format" file; false if it lacks something. */
bool pp_bpf_printk_format_parse(const char *text, struct pp_bpf_printk_format *out);
/* The text in a record of the running kernel, without its line end; false if there is none. */
bool pp_bpf_printk_text(const struct pp_bpf_printk_format *format, struct pp_bytes record,
			struct pp_bytes *out);

#endif
