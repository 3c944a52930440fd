#include "cli/annotate/arrows.h"

#include <sys/param.h>

#include "base/vec.h"

/* The jumps to one instruction. Members are indexes of instructions. */
struct arrow {
	size_t target, first, last;
};

static int compare_spans(const void *a, const void *b)
{
	const struct arrow *left = a, *right = b;

	return PP_COMPARE(left->last - left->first, right->last - right->first)
		       ?: PP_COMPARE(left->target, right->target);
}

/* Gives the lane's bit, or 0. */
static uint16_t draw(const struct arrow *arrow, struct pp_arrow_row *rows)
{
	const unsigned all = (1U << PP_MAX_LANES) - 1;
	unsigned taken = 0, lane;

	for (size_t i = arrow->first; i <= arrow->last && taken != all; i++)
		taken |= rows[i].up | rows[i].down;
	lane = ~taken & (taken + 1) & all;
	for (size_t i = arrow->first; lane && i < arrow->last; i++) {
		rows[i].down |= lane;
		rows[i + 1].up |= lane;
	}
	rows[arrow->target].joined |= lane;
	return (uint16_t)lane;
}

int pp_arrows_lay_out(const struct pp_instruction_info *insns, size_t count,
		      struct pp_arrow_row *rows, unsigned *lane_count, struct pp_error *err)
{
	size_t arrow_count = 0;
	PP_AUTO_FREE struct arrow *arrows = calloc(count, sizeof(*arrows));
	PP_AUTO_FREE uint16_t *lane_to = calloc(count, sizeof(*lane_to));
	unsigned used = 0;

	if (!arrows || !lane_to)
		return pp_fail_no_memory(err);
	for (size_t i = 0; i < count; i++)
		arrows[i] = (struct arrow){ i, i, i };
	for (size_t i = 0; i < count; i++) {
		if (insns[i].jump != PP_NO_INDEX) {
			struct arrow *arrow = &arrows[insns[i].jump];

			arrow->first = MIN(arrow->first, i);
			arrow->last = MAX(arrow->last, i);
			rows[arrow->target].is_target = true;
		}
	}
	for (size_t i = 0; i < count; i++)
		if (arrows[i].first != arrows[i].last)
			arrows[arrow_count++] = arrows[i];
	qsort(arrows, arrow_count, sizeof(*arrows), compare_spans);
	for (size_t i = 0; i < arrow_count; i++) {
		lane_to[arrows[i].target] = draw(&arrows[i], rows);
		used |= lane_to[arrows[i].target];
	}
	for (size_t i = 0; i < count; i++)
		if (insns[i].jump != PP_NO_INDEX)
			rows[i].joined |= lane_to[insns[i].jump];
	*lane_count = (unsigned)__builtin_popcount(used);
	return 0;
}
