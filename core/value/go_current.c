/*
 * Go's compiler names a register or slot for a variable as long as that holds any of the variable's
 * values, the present one or not:
 *
 *	mov %rcx,0x20(%rsp)	codeWord := w.codegen[i]
 *	lea 0x1(%rcx),%rdx	i++
 *	call writeBits		i: DW_OP_fbreg -32, from here to the end of the loop
 *
 * So the instructions that made the contents are held against the assignments that the source lets
 * be the last.
 */
#include "code/frame.h"
#include "code/go_assignments.h"
#include "code/go_origins.h"
#include "dwarf/die.h"
#include "image/debug/source.h"
#include "quirks/entry_code.h"
#include "value/go.h"

enum {
	AT_GO_KIND = 0x2900,
	GO_SLICE = 23, /* as in the package reflect */
	GO_STRING = 24,
};

/* The later ones weigh more. */
enum finding {
	IS_CURRENT,
	LACKS_SOURCE,
	IS_DOUBTFUL,
	IS_OVERWRITTEN, /* the place has what an assignment gave that cannot be the last */
};

struct check {
	struct pp_scope *scope;
	Dwarf_Die *die;
	struct pp_listed site;
	struct pp_tokens tokens;
	struct pp_go_variable variable;
	/* For one piece. The masks have a bit for each assignment. */
	struct pp_go_assignments assignments;
	uint64_t copies; /* may give a value that was made elsewhere */
	struct pp_go_origins origins;
};

static void check_fini(struct check *check)
{
	pp_vec_fini(&check->tokens);
	pp_vec_fini(&check->origins);
}

static uint64_t assignments_on(const struct check *check, int line)
{
	uint64_t mask = 0;

	for (size_t i = 0; i < check->assignments.count; i++)
		mask |= (uint64_t)(line && check->assignments.items[i].line <= line &&
				   line <= check->assignments.items[i].last_line)
			<< i;
	return mask;
}

static uint64_t assignments_of(const struct check *check, enum pp_go_value value)
{
	uint64_t mask = 0;

	for (size_t i = 0; i < check->assignments.count; i++)
		mask |= (uint64_t)(check->assignments.items[i].value == value) << i;
	return mask;
}

/* A conversion makes no call, and an inlined function may return what it was given. */
static uint64_t find_copies(const struct check *check)
{
	const struct pp_body *body = check->site.body;
	uint64_t calls = 0;

	PP_EACH(node, &body->graph)
		if (node->step.flow == PP_FLOW_CALL)
			calls |= assignments_on(check, pp_line_in_instance(&check->site, node));
	PP_EACH(copy, &body->copies)
		if (&body->copies.items[copy->outer] == check->site.instance)
			calls &= ~assignments_on(check, copy->call_line);
	return assignments_of(check, PP_GO_COPY) | (assignments_of(check, PP_GO_RESULT) & ~calls) |
	       (check->scope->site.inlined ? assignments_of(check, PP_GO_ARGUMENT) : 0);
}

static bool is_own_argument(const struct check *check, const struct pp_go_origin *origin)
{
	struct pp_holding held = origin->held;
	struct pp_operations first;
	uint64_t start;

	if (origin->kind != PP_ORIGIN_CALLER || check->variable.kind != PP_GO_PARAMETER ||
	    !pp_location_first(check->die, check->scope->function->entry, &first, &start))
		return false;
	for (const Dwarf_Op *op = first.ops; op < first.ops + first.count; op++)
		if (held.reg != PP_NO_DWARF   ? op->atom == DW_OP_reg0 + held.reg
		    : op->atom == DW_OP_fbreg ? (int64_t)op->number == held.offset
					      : op->atom == DW_OP_call_frame_cfa && !held.offset)
			return true;
	return false;
}

static int line_of(const struct check *check, const struct pp_go_origin *origin)
{
	return origin->node ? pp_line_in_instance(&check->site, origin->node) : 0;
}

/* The assignments that may have made it. A constant has the line of any of its uses. */
static uint64_t makers_of(const struct check *check, const struct pp_go_origin *origin)
{
	if (is_own_argument(check, origin))
		return assignments_of(check, PP_GO_ARGUMENT);
	return assignments_on(check, line_of(check, origin)) |
	       (origin->kind == PP_ORIGIN_CONSTANT ? assignments_of(check, PP_GO_CONSTANT) : 0);
}

/* Whether one of the last assignments may have copied it. */
static bool may_be_copied(const struct check *check, const struct pp_go_origin *origin)
{
	bool is_former = origin->kind != PP_ORIGIN_CONSTANT && makers_of(check, origin);

	for (uint64_t rest = check->copies & check->assignments.last; rest; rest &= rest - 1) {
		const struct pp_go_assignment *copy =
			&check->assignments.items[__builtin_ctzll(rest)];

		if (is_former ? copy->may_keep
			      : origin->kind != PP_ORIGIN_CALL || !copy->line ||
					line_of(check, origin) <= copy->horizon)
			return true;
	}
	return false;
}

static enum finding judge_origin(const struct check *check, const struct pp_go_origin *origin)
{
	uint64_t makers = makers_of(check, origin), last = check->assignments.last;

	if (origin->kind == PP_ORIGIN_UNKNOWN || (makers & last) || may_be_copied(check, origin))
		return IS_CURRENT;
	return makers && origin->kind != PP_ORIGIN_CONSTANT && !(check->copies & last)
		       ? IS_OVERWRITTEN
		       : IS_DOUBTFUL;
}

static bool has_one_origin(const struct pp_go_origins *origins)
{
	PP_EACH(origin, origins)
		if (origin->node != origins->items->node)
			return false;
	return true;
}

static enum finding judge(const struct check *check, struct pp_holding held)
{
	uint64_t last = check->assignments.last, shown = check->copies;
	bool has_unknown = false;
	enum finding worst = IS_CURRENT;

	PP_EACH(origin, &check->origins) {
		enum finding finding = judge_origin(check, origin);

		worst = finding > worst ? finding : worst;
		shown |= makers_of(check, origin);
		has_unknown |= origin->kind == PP_ORIGIN_UNKNOWN;
	}
	if (worst || has_unknown)
		return worst;
	if (last & ~shown)
		return IS_DOUBTFUL;
	if (last & (last - 1))
		return has_one_origin(&check->origins) ? IS_DOUBTFUL : IS_CURRENT;
	/* Constants are made anew where they are needed, and never spilled. */
	if (held.reg == PP_NO_DWARF && (last & assignments_of(check, PP_GO_CONSTANT)))
		return IS_DOUBTFUL;
	return IS_CURRENT;
}

static bool find_holding(const struct check *check, const struct pp_value_piece *piece,
			 struct pp_holding *out)
{
	const struct pp_arch *arch = check->scope->builder.arch;
	int64_t depth = pp_stack_depth(check->scope->image, check->site.pc);

	*out = (struct pp_holding){ PP_NO_DWARF, 0 };
	if (piece->kind == PP_PIECE_VALUE && piece->expr->kind == PP_EXPR_REGISTER) {
		out->reg = piece->expr->reg->dwarf;
		return true;
	}
	if (piece->kind != PP_PIECE_MEMORY || depth < 0 ||
	    pp_expr_split_address(piece->expr, &out->offset) != pp_reg_by_name(arch, arch->sp))
		return false;
	out->offset -= depth;
	return true;
}

static bool is_as_passed(const struct check *check)
{
	PP_EACH(origin, &check->origins)
		if (!is_own_argument(check, origin))
			return false;
	return true;
}

static int check_piece(struct check *check, const struct pp_value_piece *piece, enum finding *out,
		       struct pp_error *err)
{
	struct pp_holding held;

	*out = IS_CURRENT;
	check->origins.count = 0;
	if (!find_holding(check, piece, &held))
		return 0;
	if (pp_find_go_origins(check->scope->function, check->site.pc, held, &check->origins,
			       err) ||
	    pp_find_go_assignments(&check->tokens, &check->variable, check->site.line,
				   &check->assignments, err))
		return -1;
	if (check->assignments.last) {
		check->copies = find_copies(check);
		*out = judge(check, held);
	} else if (!check->tokens.count && !is_as_passed(check)) {
		*out = LACKS_SOURCE;
	}
	return 0;
}

static bool is_sequence(const struct pp_type_view *type)
{
	Dwarf_Die die = type->die;
	uint64_t kind;

	return pp_die_number(&die, AT_GO_KIND, &kind) && (kind == GO_SLICE || kind == GO_STRING);
}

/* For the piece that starts at that bit. */
static int name_part(const struct pp_type_view *type, uint64_t bit, struct pp_go_variable *variable,
		     struct pp_error *err)
{
	PP_AUTO_VEC struct pp_members members = { 0 };

	variable->part = PP_GO_SCALAR;
	variable->member = NULL;
	if (type->kind != PP_SHAPE_RECORD)
		return 0;
	if (type->ops->members(type, &members, err))
		return -1;
	PP_EACH(member, &members) {
		if (bit - member->bit_offset >= 8 * member->type.size)
			continue;
		if (is_sequence(type)) {
			variable->part = PP_GO_ADDRESS + (member - members.items);
		} else {
			variable->member = member->name;
			variable->part =
				member->type.kind == PP_SHAPE_RECORD ? PP_GO_NESTED : PP_GO_SCALAR;
		}
	}
	return 0;
}

static int check_pieces(struct check *check, struct pp_object *object, struct pp_error *err)
{
	size_t count = object->location.count;
	PP_AUTO_FREE struct pp_value_piece *pieces = calloc(count, sizeof(*pieces));
	enum finding finding;

	if (!pieces)
		return pp_fail_no_memory(err);
	for (uint64_t i = 0, bit = 0; i < count; bit += pieces[i++].bit_count) {
		pieces[i] = object->location.pieces[i];
		if (name_part(&object->type, bit, &check->variable, err) ||
		    check_piece(check, &pieces[i], &finding, err))
			return -1;

		/* It is seldom used, and so often stale, that it would taint most slices. */
		bool is_capacity = check->variable.part == PP_GO_CAPACITY;

		if (finding == IS_OVERWRITTEN && count == 1)
			return pp_fail(
				err, PP_OPTIMIZED_OUT,
				"is lost: the place that Go's DWARF names has another of its "
				"values");
		if (finding >= (is_capacity ? IS_DOUBTFUL : IS_OVERWRITTEN))
			pieces[i] = (struct pp_value_piece){ .bit_count = pieces[i].bit_count,
							     .why_missing = PP_OPTIMIZED_OUT };
		else if (finding == IS_DOUBTFUL)
			check->scope->doubt =
				"may be an earlier or later value: what Go's DWARF names "
				"does not come from the source's last assignments";
		else if (finding == LACKS_SOURCE)
			check->scope->doubt =
				"may be an earlier value: Go's DWARF keeps those too, and the "
				"source, which would tell, is not at hand";
	}
	return pp_location_of(&check->scope->builder, pieces, count, &object->location, err);
}

static enum pp_go_kind kind_of(Dwarf_Die *die)
{
	if (dwarf_tag(die) != DW_TAG_formal_parameter)
		return PP_GO_LOCAL;
	return pp_die_flag(die, DW_AT_variable_parameter) ? PP_GO_NAMED_RESULT : PP_GO_PARAMETER;
}

/* The compiler keeps a larger object, or one whose address is taken, in memory all the time. */
static bool lives_in_memory(const struct pp_object *object)
{
	return object->location.pieces->bit_count == PP_WHOLE &&
	       object->location.pieces->kind == PP_PIECE_MEMORY &&
	       (object->type.kind == PP_SHAPE_RECORD || object->type.kind == PP_SHAPE_ARRAY);
}

int pp_check_go_is_current(struct pp_scope *scope, Dwarf_Die *die, struct pp_object *object,
			   struct pp_error *err)
{
	PP_CLEANUP(check_fini)
	struct check check = { scope, die, .site.pc = scope->site.moment.pc };
	struct pp_site *site = &scope->site;
	const struct pp_source *source;
	const char *file;

	if (!scope->function || scope->function->producer.compiler != PP_COMPILER_GO ||
	    !scope->function->producer.optimizes || site->moment.kind != PP_MOMENT_LINE ||
	    site->moment.at_entry || !pp_die_name(die) || lives_in_memory(object) ||
	    !pp_site_line(site, &file, &check.site.line))
		return 0;
	check.site.function = scope->function;
	check.variable = (struct pp_go_variable){ pp_die_name(die), pp_declared_position(die).line,
						  .kind = kind_of(die) };
	if (pp_function_body(scope->function, &check.site.body, err))
		return -1;
	check.site.instance = pp_body_instance_of(check.site.body, &site->instance.die);
	if (!check.site.instance)
		return 0;
	if (pp_image_source_if_any(scope->image, file, pp_die_build_dir(&scope->function->die),
				   site->source_dir, &source, err) ||
	    pp_read_go_tokens(&source->lines,
			      check.site.instance->declared.line ?: check.variable.line ?: check.site.line,
			      &check.tokens, err))
		return -1;
	return check_pieces(&check, object, err);
}
