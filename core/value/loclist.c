#include "value/loclist.h"

#include "dwarf/declarations.h"

/* Of .debug_loclists, with offsets of 32 and 64 bits. */
enum {
	HEADER_SIZE = 12,
	LONG_HEADER_SIZE = 20,
};

bool pp_is_location_list(Dwarf_Attribute *attr)
{
	unsigned form = dwarf_whatform(attr);

	return form == DW_FORM_sec_offset || form == DW_FORM_loclistx || form == DW_FORM_data4 ||
	       form == DW_FORM_data8;
}

/*
 * libdw does not read DW_AT_GNU_locviews: a first and an end view for each entry of the list.
 * The reader is empty when there are none.
 */
static struct pp_reader open_views(Dwarf_Die *die)
{
	Dwarf_Attribute attr;
	Dwarf_Half version;
	uint8_t offset_size, type;

	if (!dwarf_attr(die, DW_AT_GNU_locviews, &attr) ||
	    dwarf_cu_info(die->cu, &version, &type, NULL, NULL, NULL, NULL, &offset_size))
		return (struct pp_reader){ 0 };

	/* dwarf_formudata may add another base than GCC means. */
	struct pp_reader value = pp_reader_of((struct pp_bytes){ attr.valp, offset_size },
					      pp_die_is_big_endian(die));
	struct pp_reader views =
		pp_reader_of(pp_die_section(die, version >= 5 ? "loclists" : "loc"), false);

	/* In a split unit it counts from the end of the section's header, which DWARF 4 lacks. */
	if (version >= 5 && type == DW_UT_split_compile)
		pp_read_bytes(&views,
			      offset_size == sizeof(uint64_t) ? LONG_HEADER_SIZE : HEADER_SIZE);
	pp_read_bytes(&views, pp_read_uint(&value, offset_size));
	return views;
}

struct entry {
	Dwarf_Addr start, end;
	Dwarf_Op *ops;
	size_t count;
};

struct list {
	Dwarf_Attribute *attr;
	Dwarf_Addr base;
	ptrdiff_t next; /* negative after an entry that libdw cannot parse */
};

/* Reads up to the next expression. It is empty for the kinds of entry that GCC does not need. */
static struct pp_bytes read_entry(struct pp_reader *reader, unsigned address_size, Dwarf_Addr *base)
{
	uint64_t kind = pp_read_uint(reader, 1);

	for (; kind == DW_LLE_base_address; kind = pp_read_uint(reader, 1))
		*base = pp_read_uint(reader, address_size);
	if (kind == DW_LLE_start_end || kind == DW_LLE_start_length)
		pp_read_bytes(reader, address_size);
	else if (kind == DW_LLE_offset_pair)
		pp_read_uleb(reader);
	else
		return (struct pp_bytes){ 0 };
	if (kind == DW_LLE_start_end)
		pp_read_bytes(reader, address_size);
	else
		pp_read_uleb(reader);

	size_t size = pp_read_uleb(reader);

	return (struct pp_bytes){ pp_read_bytes(reader, size), size };
}

/* The same before DWARF 5. */
static struct pp_bytes read_old_entry(struct pp_reader *reader, unsigned address_size,
				      Dwarf_Addr *base)
{
	while (pp_read_uint(reader, address_size) == pp_bit_mask(8 * address_size))
		*base = pp_read_uint(reader, address_size);
	pp_read_bytes(reader, address_size);

	size_t size = pp_read_uint(reader, 2);

	return (struct pp_bytes){ pp_read_bytes(reader, size), size };
}

/*
 * libdw 0.188 stops at an entry with DW_OP_GNU_uninit, which says that there is no value yet. Gives
 * the offset of the next entry if the one at `offset` is such, else -1. The first is at 0.
 */
static ptrdiff_t pass_uninitialized(struct list *list, Dwarf_Word offset)
{
	static const uint8_t in_piece[] = { DW_OP_GNU_uninit, DW_OP_piece };
	Dwarf_Half version;
	Dwarf_Die unit;
	uint8_t address_size;

	if (!dwarf_cu_die(list->attr->cu, &unit, &version, NULL, &address_size, NULL, NULL, NULL))
		return -1;
	if (!offset && (list->attr->form != DW_FORM_sec_offset ||
			dwarf_formudata(list->attr, &offset) || dwarf_lowpc(&unit, &list->base)))
		return -1;

	struct pp_bytes section = pp_die_section(&unit, version >= 5 ? "loclists" : "loc");
	struct pp_reader reader = pp_reader_of(section, pp_die_is_big_endian(&unit));

	pp_read_bytes(&reader, offset);

	struct pp_bytes expression =
		(version >= 5 ? read_entry : read_old_entry)(&reader, address_size, &list->base);

	if (reader.overrun || !expression.size ||
	    (expression.data[expression.size - 1] != DW_OP_GNU_uninit &&
	     !memmem(expression.data, expression.size, in_piece, sizeof(in_piece))))
		return -1;
	return (ptrdiff_t)(section.size - pp_reader_left(&reader));
}

static bool next_entry(struct list *list, struct entry *out)
{
	ptrdiff_t offset = list->next;

	list->next = dwarf_getlocations(list->attr, offset, &list->base, &out->start, &out->end,
					&out->ops, &out->count);
	if (list->next < 0) {
		list->next = pass_uninitialized(list, (Dwarf_Word)offset);
		*out = (struct entry){ 0 };
	}
	/* In split DWARF, GCC may write -1 as the length of an entry that starts in a call. */
	if (out->end - out->start == UINT32_MAX)
		out->end = out->start - 1;
	return list->next > 0;
}

static bool is_before(struct pp_moment moment, uint64_t pc, uint64_t view)
{
	return moment.pc < pc || (moment.pc == pc && moment.view < view);
}

/* Where GCC counts views itself, it may write -1 for the 0 at which it starts again. */
static uint64_t read_view(struct pp_reader *views)
{
	uint64_t view = pp_read_uleb(views);

	return view == UINT32_MAX ? 0 : view;
}

static bool find_by_view(struct list *list, struct pp_reader *views, struct pp_moment moment,
			 struct entry *out)
{
	while (next_entry(list, out)) {
		uint64_t first_view = read_view(views), end_view = read_view(views);

		if (!is_before(moment, out->start, first_view) &&
		    is_before(moment, out->end, end_view))
			return true;
	}
	return false;
}

static bool find_by_address(struct list *list, struct pp_moment moment, bool is_parameter,
			    struct entry *out)
{
	bool is_initial = is_parameter;

	while (next_entry(list, out)) {
		if (out->start == moment.pc && pp_moment_is_start(&moment))
			return true;
		/* A location that starts here may be the work of a statement yet to run. */
		if (out->start <= moment.pc && moment.pc < out->end)
			return out->start < moment.pc || is_initial ||
			       !(moment.doubts & PP_DOUBT_STATEMENT);
		is_initial = false;
	}
	return false;
}

/*
 * For a list with an entry that libdw cannot parse. Its own look-up skips the entries for other
 * addresses, but knows no views, and so is exact only inside a range or a gap.
 */
static int find_past_error(Dwarf_Attribute *attr, uint64_t pc, struct entry *out,
			   struct pp_error *err)
{
	const char *why = dwarf_errmsg(-1);
	struct entry before;
	int found = dwarf_getlocation_addr(attr, pc, &out->ops, &out->count, 1);

	out->start = out->end = 0;
	if (found >= 0 &&
	    dwarf_getlocation_addr(attr, pc - 1, &before.ops, &before.count, 1) == found &&
	    (!found || before.ops == out->ops))
		return found;
	/* To libdw, an operation that it does not know is "invalid DWARF" too. */
	return pp_fail(err, PP_UNSUPPORTED, "has a location that libdw cannot read: %s", why);
}

/*
 * Go keeps the block forms of DWARF 3, which libdw rejects in later versions. DW_FORM_exprloc
 * differs only in that its length is a ULEB128, as a byte below 128 is too.
 */
static void take_block_as_expression(Dwarf_Attribute *attr)
{
	Dwarf_Block block;

	if (attr->form == DW_FORM_block ||
	    (attr->form == DW_FORM_block1 && !dwarf_formblock(attr, &block) && block.length < 128))
		attr->form = DW_FORM_exprloc;
}

int pp_find_location(Dwarf_Die *die, unsigned attribute, struct pp_moment moment,
		     struct pp_operations *out, struct pp_error *err)
{
	struct list list = { .attr = &out->attr };
	struct pp_reader views = open_views(die);
	bool has_views = dwarf_hasattr(die, DW_AT_GNU_locviews);
	struct entry entry;
	int found = pp_find_attribute(die, attribute, &out->attr, err);

	if (found <= 0)
		return found;
	take_block_as_expression(&out->attr);
	found = has_views ? find_by_view(&list, &views, moment, &entry)
			  : find_by_address(&list, moment,
					    dwarf_tag(die) == DW_TAG_formal_parameter, &entry);
	if (list.next < 0)
		found = find_past_error(&out->attr, moment.pc, &entry, err);
	else if (views.overrun)
		return pp_fail(err, PP_UNSUPPORTED, "has location views that cannot be read");
	if (found <= 0)
		return found;
	out->ops = entry.ops;
	out->count = entry.count;
	out->start = entry.start;
	out->end = entry.end;
	return entry.count > 0;
}

int pp_register_of(const struct pp_operations *operations)
{
	unsigned atom = operations->ops->atom;

	return operations->count == 1 && atom >= DW_OP_reg0 && atom <= DW_OP_reg31
		       ? (int)(atom - DW_OP_reg0)
		       : PP_NO_DWARF;
}

bool pp_location_at(Dwarf_Die *die, unsigned attribute, struct pp_moment moment,
		    struct pp_operations *out)
{
	struct pp_error ignored;

	return pp_find_location(die, attribute, moment, out, &ignored) > 0;
}

bool pp_location_first(Dwarf_Die *die, uint64_t from, struct pp_operations *out, uint64_t *start)
{
	struct list list = { .attr = &out->attr };
	struct entry entry, first = { .count = 0, .start = UINT64_MAX };

	if (!dwarf_attr(die, DW_AT_location, &out->attr) || !pp_is_location_list(&out->attr))
		return false;
	while (next_entry(&list, &entry))
		if (entry.end && entry.start >= from && entry.start < first.start)
			first = entry;
	*start = out->start = first.start;
	out->end = first.end;
	out->ops = first.ops;
	out->count = first.count;
	return first.count > 0;
}

bool pp_is_ever_in_register(Dwarf_Die *die)
{
	Dwarf_Attribute attr;
	struct list list = { .attr = &attr };
	struct entry entry;

	if (!dwarf_attr(die, DW_AT_location, &attr) || !pp_is_location_list(&attr))
		return false;
	while (next_entry(&list, &entry))
		if (entry.count == 1 &&
		    (entry.ops->atom == DW_OP_regx ||
		     (entry.ops->atom >= DW_OP_reg0 && entry.ops->atom <= DW_OP_reg31)))
			return true;
	return false;
}

bool pp_same_operations(const struct pp_operations *a, const struct pp_operations *b)
{
	for (size_t i = 0; i < a->count && a->count == b->count; i++)
		if (a->ops[i].atom != b->ops[i].atom || a->ops[i].number != b->ops[i].number)
			return false;
	return a->count == b->count;
}

bool pp_is_located_so(Dwarf_Die *variable, uint64_t address, uint32_t view,
		      const struct pp_operations *operations)
{
	struct pp_moment moment = { address, view, .kind = PP_MOMENT_LINE };
	struct pp_operations there;

	return pp_location_at(variable, DW_AT_location, moment, &there) &&
	       pp_same_operations(operations, &there);
}
