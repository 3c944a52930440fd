#include "code/opening.h"

#include "code/frame.h"

enum {
	MAX_INSTRUCTIONS = 512,
	MAX_INSTRUCTION_SIZE = 16,
	REGISTERS = PP_FIRST_BRANCH_REGISTER,
};

static const struct pp_origin no_origin = { .reg = PP_NO_DWARF };

struct walk {
	struct pp_opening *opening;
	struct pp_origin origins[REGISTERS];
	uint64_t untouched;	 /* the registers that still hold what the caller put there */
	uint64_t set_since_mark; /* the registers that were written after the mark */
};

static struct pp_origin origin_of(const struct walk *walk, uint64_t sources)
{
	if (__builtin_popcountll(sources) != 1 || sources >> REGISTERS)
		return no_origin;
	return walk->origins[__builtin_ctzll(sources)];
}

static void set_registers(struct walk *walk, const struct pp_dataflow *data)
{
	bool computes = data->kind == PP_DATA_OTHER || data->kind == PP_DATA_COPY;
	struct pp_origin origin = computes ? origin_of(walk, data->reads) : no_origin;

	origin.is_copy &= data->kind == PP_DATA_COPY && !data->offset;
	for (int reg = 0; reg < REGISTERS; reg++)
		if (data->sets & pp_reg_bit(reg))
			walk->origins[reg] = origin;
	walk->untouched &= ~data->sets;
	if (walk->opening->reaches_mark) {
		walk->set_since_mark |= data->sets;
		return;
	}
	PP_EACH(access, &walk->opening->accesses)
		access->has_marked_base &= !(data->sets & pp_reg_bit(access->base));
}

static int note_access(struct walk *walk, uint64_t address, const struct pp_dataflow *data,
		       struct pp_error *err)
{
	uint64_t base = pp_reg_bit(data->base);
	bool is_store = data->kind == PP_DATA_STORE;
	struct pp_access access = { address,
				    is_store,
				    data->base,
				    data->offset,
				    .has_marked_base = !(base & walk->set_since_mark),
				    .value = origin_of(walk,
						       is_store ? data->reads & ~base : base) };

	/* Skip pushes, and stores at 0: the decoders give 0 for an offset they do not read. */
	if (!base || (is_store ? (data->sets & base) || !data->offset : data->kind != PP_DATA_LOAD))
		return 0;
	return pp_vec_push(&walk->opening->accesses, access, err);
}

int pp_read_opening(struct pp_image *image, uint64_t entry, uint64_t mark, struct pp_opening *out,
		    struct pp_error *err)
{
	const struct pp_arch *arch = pp_image_arch(image);
	struct walk walk = { out, .untouched = UINT64_MAX };
	int sp = pp_stack_register(arch);
	uint64_t address = entry;

	*out = (struct pp_opening){ .image = image, .mark = mark };
	for (int reg = 0; reg < REGISTERS; reg++)
		walk.origins[reg] = reg == sp ? no_origin : (struct pp_origin){ reg, true };
	for (unsigned i = 0; i < MAX_INSTRUCTIONS && !out->is_complete; i++) {
		struct pp_bytes code = pp_image_bytes(image, address, MAX_INSTRUCTION_SIZE);
		struct pp_dataflow data = pp_no_dataflow;
		struct pp_step step;

		if (address == mark) {
			out->reaches_mark = true;
			memcpy(out->at_mark, walk.origins, sizeof(out->at_mark));
		}
		if (!arch->step(code, address, &step) || !arch->linkage->decode(code, &data))
			break;
		if (note_access(&walk, address, &data, err))
			return -1;
		out->used |= data.reads & walk.untouched;
		set_registers(&walk, &data);
		/*
		 * Origins survive a call, since later code reads only callee-saved registers and
		 * the result. A call before the frame is set up is to mcount or __fentry__, which
		 * return nothing.
		 */
		if (step.flow == PP_FLOW_CALL && !(walk.untouched & pp_reg_bit(sp)))
			walk.untouched &= ~pp_reg_bit(pp_reg_by_name(arch, arch->result)->dwarf);
		out->is_complete = step.flow != PP_FLOW_NEXT && step.flow != PP_FLOW_CALL;
		address += step.length;
	}
	return 0;
}

/* The access's offset from the stack pointer's value at `pc`; false if that is unknown. */
static bool distance_from_stack(const struct pp_opening *opening, const struct pp_access *access,
				uint64_t pc, int64_t *out)
{
	if (access->base != pp_stack_register(pp_image_arch(opening->image)))
		return false;

	int64_t depth = pp_stack_depth(opening->image, access->address);
	int64_t wanted = pp_stack_depth(opening->image, pc);

	*out = access->offset - depth + wanted;
	return depth >= 0 && wanted >= 0;
}

bool pp_accesses_slot(const struct pp_opening *opening, const struct pp_access *access, int base,
		      int64_t offset)
{
	int64_t distance;

	if (access->base != base)
		return false;
	if (access->has_marked_base && opening->reaches_mark)
		return access->offset == offset;
	return distance_from_stack(opening, access, opening->mark, &distance) && distance == offset;
}

bool pp_may_load_argument(const struct pp_opening *opening, uint64_t entry, int64_t offset,
			  uint64_t size)
{
	uint64_t frame = pp_image_arch(opening->image)->linkage->frame_pointers |
			 pp_reg_bit(pp_stack_register(pp_image_arch(opening->image)));
	int64_t distance, word = pp_image_arch(opening->image)->word_size;

	PP_EACH(access, &opening->accesses) {
		if (access->is_store || !(frame & pp_reg_bit(access->base)))
			continue;
		if (!distance_from_stack(opening, access, entry, &distance) ||
		    (distance > offset - word && distance < offset + (int64_t)size))
			return true;
	}
	return !opening->is_complete;
}
