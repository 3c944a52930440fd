/*
 * A made-up count for each block and edge: as much enters a block as leaves it, and the counts are
 * otherwise arbitrary. So two sums of them are equal just if they are equal in every run, short of
 * a chance of one in 2^31. They are numbers modulo a prime, which lets a count be divided.
 */
#ifndef PP_CODE_TRAFFIC_H
#define PP_CODE_TRAFFIC_H

#include "code/blocks.h"

#define PP_TRAFFIC_PRIME UINT32_C(0x7fffffff)

struct pp_traffic {
	uint32_t *through; /* each block */
	uint32_t *out;	   /* of the function, from each block */
	uint32_t *along;   /* each of the edges that is a successor */
};

/* `out` must be zeroed, and needs pp_traffic_fini also after a failure. */
int pp_traffic_init(const struct pp_body *body, const struct pp_blocks *blocks,
		    struct pp_traffic *out, struct pp_error *err);
void pp_traffic_fini(struct pp_traffic *traffic);

static inline uint32_t pp_traffic_add(uint32_t a, uint32_t b)
{
	return (a + b) % PP_TRAFFIC_PRIME;
}

/* The sum for the instructions at those addresses, which are sorted. */
uint32_t pp_traffic_at(const struct pp_blocks *blocks, const struct pp_traffic *traffic,
		       const struct pp_addresses *addresses);
/* Of some of the traffic through a block, that which goes where `part` of the `whole` goes. */
uint32_t pp_traffic_share(uint32_t some, uint32_t part, uint32_t whole);

#endif
