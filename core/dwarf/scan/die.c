#include "dwarf/scan/die.h"

/* Returns a reader at the abbreviation's tag, or an empty reader if no entry has that code. */
static struct pp_reader seek_abbrev(const struct pp_open_unit *open, uint64_t wanted)
{
	struct pp_bytes bytes = open->unit->table->bytes;
	uint8_t first_byte = wanted < 0x80 ? wanted : (wanted & 0x7f) | 0x80;

	if (open->abbrevs && wanted - 1 < open->abbrevs->by_code.count)
		return pp_reader_from(bytes, open->abbrevs->by_code.items[wanted - 1].offset,
				      false);
	for (const uint8_t *at = bytes.data;
	     wanted && (at = memchr(at, first_byte, bytes.data + bytes.size - at)); at++) {
		struct pp_reader table = pp_reader_from(bytes, at - bytes.data, false);

		if (pp_starts_abbrev(bytes, at) && pp_read_uleb(&table) == wanted)
			return table;
	}
	return pp_reader_from(bytes, bytes.size, false);
}

bool pp_read_attributes(const struct pp_open_unit *open, const uint8_t *die, size_t count,
			const unsigned *names, struct pp_form_value *out)
{
	const struct pp_scan_unit *unit = open->unit;
	struct pp_reader reader = pp_unit_reader(unit, die);
	struct pp_reader table = seek_abbrev(open, pp_read_uleb(&reader));

	memset(out, 0, count * sizeof(*out));
	pp_read_uleb(&table);	  /* the tag */
	pp_read_bytes(&table, 1); /* whether it has children */
	for (struct pp_attribute_spec spec; (spec = pp_read_attribute_spec(&table)).name;) {
		struct pp_form_value value = pp_read_form(&reader, spec.form, unit->encoding);

		value.number += spec.implicit;
		for (size_t i = 0; i < count; i++)
			if (names[i] == spec.name)
				out[i] = value;
	}
	return !reader.overrun && !table.overrun;
}

static bool find_str_offsets(struct pp_open_unit *open)
{
	const struct pp_scan_unit *unit = open->unit;
	static const unsigned name = DW_AT_str_offsets_base;
	const struct pp_scan_file *file = unit->file;
	/* The base points past a length, a version and padding. */
	unsigned header_size = unit->encoding.offset_size == 8 ? 16 : 8;
	struct pp_form_value base;
	uint8_t offset_size;

	if (!file->str_offsets.size)
		return true;
	if (!pp_read_attributes(open, unit->root, 1, &name, &base))
		return false;
	if (!base.form)
		return true;

	struct pp_reader section =
		pp_reader_from(file->str_offsets, base.number - header_size, file->big_endian);
	struct pp_reader part = pp_read_contribution(&section, &offset_size);

	pp_read_bytes(&part, 4);
	open->str_offsets = (struct pp_bytes){ part.at, pp_reader_left(&part) };
	return !part.overrun && offset_size == unit->encoding.offset_size;
}

bool pp_peek_unit(const struct pp_scan_unit *unit, struct pp_open_unit *out)
{
	*out = (struct pp_open_unit){ .unit = unit };
	return find_str_offsets(out);
}

bool pp_open_unit(const struct pp_scan_unit *unit, struct pp_abbrevs *scratch,
		  struct pp_open_unit *out)
{
	*out = (struct pp_open_unit){ .unit = unit,
				      .abbrevs = pp_abbrevs_of(unit->table, scratch) };
	return out->abbrevs && find_str_offsets(out);
}

void pp_read_roles(const struct pp_open_unit *open, const struct pp_abbrev *abbrev,
		   struct pp_reader *reader, struct pp_form_value roles[PP_ATTR_COUNT])
{
	for (const struct pp_abbrev_step *step = &open->abbrevs->steps.items[abbrev->first_step];;
	     step++) {
		pp_read_bytes(reader, step->skip);
		if (!step->form)
			return;

		struct pp_form_value value = pp_read_form(reader, step->form, open->unit->encoding);

		/* By member: a wide copy of what was just stored in parts stalls the processor. */
		roles[step->role].form = value.form;
		roles[step->role].number = value.number;
		roles[step->role].text = value.text;
	}
}

const char *pp_unit_string(const struct pp_open_unit *open, struct pp_form_value value)
{
	const struct pp_scan_file *file = open->unit->file;
	unsigned size = open->unit->encoding.offset_size;

	if (value.form == DW_FORM_strx ||
	    (value.form >= DW_FORM_strx1 && value.form <= DW_FORM_strx4)) {
		if (value.number >= open->str_offsets.size / size)
			return NULL;

		struct pp_reader entry =
			pp_reader_from(open->str_offsets, value.number * size, file->big_endian);

		value.form = DW_FORM_strp;
		value.number = pp_read_uint(&entry, size);
	}
	return pp_form_string(file, &value);
}

/* Returns the DIE referred to, and changes `open` to its unit. */
static const uint8_t *follow(struct pp_open_unit *open, const struct pp_form_value *reference)
{
	const struct pp_scan_unit *unit = open->unit;
	const struct pp_scan_file *file = unit->file;

	if (reference->form >= DW_FORM_ref1 && reference->form <= DW_FORM_ref_udata)
		return reference->number < (size_t)(unit->end - unit->start)
			       ? unit->start + reference->number
			       : NULL;
	if (reference->form == DW_FORM_GNU_ref_alt || reference->form == DW_FORM_ref_sup4 ||
	    reference->form == DW_FORM_ref_sup8)
		file = file->alt;
	else if (reference->form != DW_FORM_ref_addr)
		return NULL;
	unit = pp_scan_unit_at(file, reference->number);
	if (!unit || (unit != open->unit && !pp_open_unit(unit, NULL, open)))
		return NULL;
	return file->info.data + reference->number;
}

static bool take_string(const struct pp_open_unit *open, const struct pp_form_value *value,
			const char **slot)
{
	return *slot || !value->form || (*slot = pp_unit_string(open, *value));
}

bool pp_read_names(const struct pp_open_unit *open, const uint8_t *die, struct pp_die_names *out)
{
	struct pp_open_unit at = *open;

	*out = (struct pp_die_names){ 0 };
	for (unsigned links = 0; die && links < PP_MAX_DIE_LINKS; links++) {
		struct pp_reader reader = pp_unit_reader(at.unit, die);
		uint64_t index = pp_read_short_uleb(&reader) - 1;
		struct pp_form_value roles[PP_ATTR_COUNT];

		if (index >= at.abbrevs->by_code.count)
			return false;

		const struct pp_abbrev *abbrev = &at.abbrevs->by_code.items[index];

		for (size_t i = 0; i < PP_ATTR_COUNT; i++)
			roles[i].form = 0;
		pp_read_roles(&at, abbrev, &reader, roles);
		if (reader.overrun || !(abbrev->flags & PP_HAS_NAME_STEPS) ||
		    !take_string(&at, &roles[PP_ATTR_NAME], &out->name) ||
		    !take_string(&at, &roles[PP_ATTR_LINKAGE_NAME], &out->linkage_name))
			return false;

		enum pp_role link =
			roles[PP_ATTR_ORIGIN].form ? PP_ATTR_ORIGIN : PP_ATTR_SPECIFICATION;

		if (!roles[link].form || (out->name && out->linkage_name))
			return true;
		die = follow(&at, &roles[link]);
	}
	return false;
}
