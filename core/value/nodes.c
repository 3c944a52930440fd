/* Follows the nodes of a list or tree. Each node's address is a read, from which the next starts.
 */
#include <sys/param.h>

#include "value/showing.h"

enum {
	MAX_NODES = 8,
	/* What a red-black tree can take between two of its first MAX_NODES. */
	MAX_DESCENT = 7,
	MAX_CLIMB = 4,
};

struct walk {
	struct pp_showing *s;
	const struct pp_builder *b;
	const struct pp_nodes *nodes;
};

static const struct pp_expr *link_of(const struct walk *w, const struct pp_expr *node,
				     int64_t offset)
{
	return pp_expr_load(w->b, pp_expr_offset(w->b, node, offset), w->b->arch->word_size, false);
}

/* Replaces the number with the read that gives it, so that it is computed once. */
static int hold(const struct walk *w, const struct pp_expr **number)
{
	struct pp_shown read;

	if (pp_show_number(w->s, *number, PP_FORM_INTEGER, false, &read))
		return -1;
	*number = pp_expr_context(w->b, PP_CONTEXT_READ + (unsigned)read.read);
	return 0;
}

static const struct pp_expr *fault(const struct walk *w)
{
	const struct pp_expr *zero = pp_expr_constant(w->b, 0);

	return pp_expr_or_fault(w->b, zero, zero);
}

static const struct pp_expr *leftmost(const struct walk *w, const struct pp_expr *node,
				      unsigned steps)
{
	const struct pp_expr *left = link_of(w, node, w->nodes->left);

	return pp_expr_select(w->b, left, steps ? leftmost(w, left, steps - 1) : fault(w), node);
}

/* The nearest that has `node` on its left. */
static const struct pp_expr *next_ancestor(const struct walk *w, const struct pp_expr *node,
					   unsigned steps)
{
	const struct pp_expr *parent = link_of(w, node, w->nodes->parent);

	return pp_expr_select(
		w->b, pp_expr_binary(w->b, PP_EXPR_EQUAL, link_of(w, parent, w->nodes->left), node),
		parent, steps ? next_ancestor(w, parent, steps - 1) : fault(w));
}

static int advance(const struct walk *w, bool is_tree, const struct pp_expr **node)
{
	const struct pp_expr *next = link_of(w, *node, w->nodes->next);

	if (hold(w, &next))
		return -1;
	*node = is_tree ? pp_expr_select(w->b, next, leftmost(w, next, MAX_DESCENT - 1),
					 next_ancestor(w, *node, MAX_CLIMB - 1))
			: next;
	return is_tree ? hold(w, node) : 0;
}

int pp_show_nodes(struct pp_showing *s, const struct pp_container *container, struct pp_level level,
		  struct pp_shown *out)
{
	const struct walk w = { s, &s->scope->builder, &container->nodes };
	const struct pp_expr *node = container->nodes.first;
	struct pp_shown parts[1 + MAX_NODES] = { { .bit_count = 64 } };
	size_t count = level.depth++ < s->options->depth
			       ? MIN(MAX_NODES, s->most_elements ?: MAX_NODES)
			       : 0;

	out->form = PP_FORM_COUNTED;
	if (pp_show_number(s, container->count, PP_FORM_INTEGER, false, parts))
		return -1;
	for (size_t i = 0; i < count; i++) {
		struct pp_object element = { .type = container->content.type };

		if ((i ? advance(&w, container->kind == PP_CONTAINER_TREE, &node)
		       : hold(&w, &node)) ||
		    pp_location_in_memory(w.b, pp_expr_offset(w.b, node, w.nodes->element), false,
					  &element.location, s->err) ||
		    pp_show_target(s, &element, level, &parts[1 + i]))
			return -1;
	}
	return pp_keep_members(s, &(struct pp_shown_list){ parts, 1 + count, 0 }, out);
}
