/* Gives a trace's hits their stacks, and their function pointers names. */
#ifndef PP_LIVE_STACK_NAMER_H
#define PP_LIVE_STACK_NAMER_H

#include "render/trace/decode.h"

struct pp_namer;

/* Whether names depend on when a hit came, and in which process. A tally's records tell neither. */
bool pp_names_need_each_hit(const struct pp_trace_layout *layout);

/* Before the first hit. Gives NULL if there is nothing to name. It borrows the decoder, and sets
 * its hook. */
int pp_namer_open(struct pp_decoder *decoder, const struct pp_trace_options *options,
		  struct pp_namer **out, struct pp_error *err);
void pp_namer_close(struct pp_namer *namer);

/* Gives a descriptor that is readable when `ring` is, or pp_namer_catch_up is due. */
int pp_namer_watch(struct pp_namer *namer, int ring, int *out, struct pp_error *err);
/* Before each series of records. */
int pp_namer_catch_up(struct pp_namer *namer, struct pp_error *err);
/* As pp_decode_record. */
int pp_namer_decode(struct pp_namer *namer, struct pp_bytes record, struct pp_hit *out,
		    struct pp_error *err);

#endif
