#include "dwarf/scan/abbrev.h"

#include "dwarf/walk.h"

struct compiler {
	struct pp_reader table;
	const struct pp_abbrev_table *source;
	struct pp_abbrevs *out;
	int8_t sizes[DW_FORM_addrx4 + 1]; /* of the standard forms */
	struct pp_error ignored;
};

static unsigned flags_of_tag(uint64_t tag)
{
	unsigned flags = 0;

	if (tag == DW_TAG_namespace || tag == DW_TAG_module)
		flags = PP_OPENS_NAMESPACE;
	else if (pp_walk_enters(PP_QUERY_TYPE, (int)tag))
		flags = PP_OPENS_TYPE;
	else if (pp_walk_enters(PP_QUERY_FUNCTION, (int)tag))
		flags = PP_OPENS_CODE;
	if (tag == DW_TAG_subprogram)
		flags |= PP_IS_SUBPROGRAM;
	if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)
		flags |= PP_HAS_NAME_STEPS | PP_IS_CODE;
	if (tag == DW_TAG_variable)
		flags |= PP_HAS_NAME_STEPS | PP_IS_GLOBAL | PP_IS_EXTERN;
	/* Before DWARF 5, a static member is declared by this tag. */
	if (tag == DW_TAG_member)
		flags |= PP_HAS_NAME_STEPS;
	if (pp_is_aggregate_tag((int)tag))
		flags |= PP_HAS_NAME_STEPS | PP_IS_TYPE;
	return flags;
}

/* For each attribute: the role that it is read as, and the PP_IS_* flags it proves or rules out. */
static const struct {
	uint8_t role, confirms, denies;
} attributes[DW_AT_linkage_name + 1] = {
	[DW_AT_sibling] = { .role = PP_ATTR_SIBLING },
	[DW_AT_name] = { .role = PP_ATTR_NAME },
	[DW_AT_linkage_name] = { .role = PP_ATTR_LINKAGE_NAME },
	[DW_AT_abstract_origin] = { .role = PP_ATTR_ORIGIN },
	[DW_AT_specification] = { .role = PP_ATTR_SPECIFICATION },
	[DW_AT_low_pc] = { .confirms = PP_IS_CODE },
	[DW_AT_ranges] = { .confirms = PP_IS_CODE },
	[DW_AT_entry_pc] = { .confirms = PP_IS_CODE },
	[DW_AT_location] = { .confirms = PP_IS_GLOBAL },
	[DW_AT_const_value] = { .confirms = PP_IS_GLOBAL },
	[DW_AT_declaration] = { .confirms = PP_IS_EXTERN, .denies = PP_IS_TYPE },
	[DW_AT_signature] = { .denies = PP_IS_TYPE },
};

static inline bool may_leave_unit(uint64_t form)
{
	return form == DW_FORM_ref_addr || form == DW_FORM_indirect || form == DW_FORM_ref_sig8 ||
	       form == DW_FORM_ref_sup4 || form == DW_FORM_ref_sup8 || form == DW_FORM_GNU_ref_alt;
}

static inline bool add_step(struct compiler *compiler, unsigned skip, uint64_t form, unsigned role)
{
	struct pp_abbrev_step step = { .form = form, .skip = skip, .role = role };

	return !pp_vec_push(&compiler->out->steps, step, &compiler->ignored);
}

static bool compile_abbrev(struct compiler *compiler)
{
	struct pp_reader table = compiler->table;
	struct pp_abbrev abbrev = { .first_step = compiler->out->steps.count,
				    .offset = table.at - compiler->source->bytes.data };
	unsigned flags = flags_of_tag(pp_read_short_uleb(&table)) | PP_HAS_FIXED_SIZE;
	unsigned unconfirmed = PP_IS_CODE | PP_IS_GLOBAL | PP_IS_EXTERN, skip = 0, total = 0;

	if (pp_read_uint(&table, 1))
		flags |= PP_HAS_CHILDREN;
	for (struct pp_attribute_spec spec; (spec = pp_read_attribute_spec(&table)).name;) {
		uint64_t name =
			spec.name == DW_AT_MIPS_linkage_name ? DW_AT_linkage_name : spec.name;
		int size = spec.form < PP_COUNT(compiler->sizes)
				   ? compiler->sizes[spec.form]
				   : pp_form_size(spec.form, compiler->source->encoding);
		unsigned role = PP_ATTR_OTHER;

		compiler->out->refers_out |= may_leave_unit(spec.form);
		if (name < PP_COUNT(attributes)) {
			if (flags & PP_HAS_NAME_STEPS || name == DW_AT_sibling)
				role = attributes[name].role;
			compiler->out->has_other_links |= attributes[name].role >= PP_ATTR_ORIGIN &&
							  spec.form != DW_FORM_ref4;
			compiler->out->has_siblings |= role == PP_ATTR_SIBLING;
			unconfirmed &= ~attributes[name].confirms;
			flags &= ~attributes[name].denies;
		}
		if (size >= 0 && !role && total + size <= UINT8_MAX) {
			skip += size;
			total += size;
			continue;
		}
		if (!spec.form || spec.form > UINT16_MAX ||
		    !add_step(compiler, skip, spec.form, role))
			return false;
		if (role == PP_ATTR_SIBLING && spec.form == DW_FORM_ref4 &&
		    flags & PP_HAS_FIXED_SIZE) {
			flags |= PP_HAS_FIXED_SIBLING;
			abbrev.sibling_at = total;
		}
		skip = 0;
		if (size >= 0 && total + size <= UINT8_MAX)
			total += size;
		else
			flags &= ~PP_HAS_FIXED_SIZE;
	}
	abbrev.flags = flags & ~unconfirmed;
	abbrev.size = total;
	compiler->table = table;
	return add_step(compiler, skip, 0, PP_ATTR_OTHER) &&
	       !pp_vec_push(&compiler->out->by_code, abbrev, &compiler->ignored);
}

static bool compile(const struct pp_abbrev_table *table, struct pp_abbrevs *out)
{
	struct compiler compiler = { pp_reader_of(table->bytes, false), table, out, { 0 }, { 0 } };

	out->by_code.count = out->steps.count = 0;
	out->has_siblings = out->has_other_links = out->refers_out = false;
	if (table->bytes.size > UINT32_MAX)
		return false;
	for (size_t form = 0; form < PP_COUNT(compiler.sizes); form++)
		compiler.sizes[form] = pp_form_size(form, table->encoding);
	for (uint64_t code; (code = pp_read_short_uleb(&compiler.table));)
		if (code != out->by_code.count + 1 || !compile_abbrev(&compiler))
			return false;
	return !compiler.table.overrun;
}

const struct pp_abbrevs *pp_abbrevs_of(struct pp_abbrev_table *table, struct pp_abbrevs *scratch)
{
	struct pp_abbrevs *published = table->compiled;

	if (published)
		return published;
	if (scratch && !table->shared)
		return compile(table, scratch) ? scratch : NULL;

	struct pp_abbrevs *ours = calloc(1, sizeof(*ours));

	if (ours && compile(table, ours) &&
	    atomic_compare_exchange_strong(&table->compiled, &published, ours))
		return ours;
	pp_abbrevs_free(ours);
	return published;
}

void pp_abbrevs_fini(struct pp_abbrevs *abbrevs)
{
	pp_vec_fini(&abbrevs->by_code);
	pp_vec_fini(&abbrevs->steps);
}

void pp_abbrevs_free(struct pp_abbrevs *abbrevs)
{
	if (abbrevs)
		pp_abbrevs_fini(abbrevs);
	free(abbrevs);
}

typedef uint8_t octets __attribute__((vector_size(16)));

/* Marks the bytes that may be an attribute which links to a DIE, and may_leave_unit. */
static inline void mark_links_out(const uint8_t *at, octets *marks)
{
	octets name, form;

	memcpy(&name, at, sizeof(name));
	memcpy(&form, at + 1, sizeof(form));
	*marks = (octets)(((name == DW_AT_abstract_origin) | (name == DW_AT_specification)) &
			  ((form == DW_FORM_ref_addr) | (form == DW_FORM_indirect) |
			   (form == DW_FORM_ref_sig8) | (form == DW_FORM_ref_sup4) |
			   (form == DW_FORM_ref_sup8) |
			   (form == ((DW_FORM_GNU_ref_alt & 0x7f) | 0x80))));
}

bool pp_abbrevs_may_link_out(const struct pp_abbrev_table *table)
{
	struct pp_bytes bytes = table->bytes;

	for (size_t at = 0; at < bytes.size; at += sizeof(octets)) {
		const uint8_t *block = bytes.data + at;
		uint8_t last[sizeof(octets) + 1];
		octets marks;
		uint64_t words[2];

		if (bytes.size - at < sizeof(last))
			block = memcpy(memset(last, 0, sizeof(last)), block, bytes.size - at);

		mark_links_out(block, &marks);
		memcpy(words, &marks, sizeof(words));
		if (!(words[0] | words[1]))
			continue;
		for (size_t i = 0; i < sizeof(marks); i++)
			if (marks[i] && !pp_starts_abbrev(bytes, bytes.data + at + i))
				return true;
	}
	return false;
}
