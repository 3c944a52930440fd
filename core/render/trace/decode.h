/* From a record's bytes to values. */
#ifndef PP_RENDER_TRACE_DECODE_H
#define PP_RENDER_TRACE_DECODE_H

#include "render/trace/layout.h"

/* It has room for the largest site, so that a hit allocates nothing. */
struct pp_decoder {
	const struct pp_trace_layout *layout;
	/* Optional. The function at an address in the hit's process or the kernel; or NULL. */
	const char *(*name_function)(void *context, const struct pp_hit *hit, uint64_t address);
	void *context;

	struct pp_datum *data;
	char *text;
	char comm[PP_COMM_SIZE + 1];
};

/* Set the first members and leave the rest zero. */
int pp_decoder_init(struct pp_decoder *decoder, struct pp_error *err);
void pp_decoder_fini(struct pp_decoder *decoder);

/* NULL after a failure. */
const struct pp_laid_site *pp_site_of_record(const struct pp_trace_layout *layout,
					     const void *record, size_t size, struct pp_error *err);
/* `record` is aligned. The hit borrows it, and lasts until the next call. */
int pp_decode_record(struct pp_decoder *decoder, const void *record, size_t size,
		     struct pp_hit *out, struct pp_error *err);

#endif
