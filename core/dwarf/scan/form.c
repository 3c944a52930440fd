#include "dwarf/scan/form.h"

int pp_form_size(uint64_t form, struct pp_encoding encoding)
{
	switch (form) {
	case DW_FORM_flag_present:
	case DW_FORM_implicit_const:
		return 0;
	case DW_FORM_addrx1:
	case DW_FORM_data1:
	case DW_FORM_flag:
	case DW_FORM_ref1:
	case DW_FORM_strx1:
		return 1;
	case DW_FORM_addrx2:
	case DW_FORM_data2:
	case DW_FORM_ref2:
	case DW_FORM_strx2:
		return 2;
	case DW_FORM_addrx3:
	case DW_FORM_strx3:
		return 3;
	case DW_FORM_addrx4:
	case DW_FORM_data4:
	case DW_FORM_ref4:
	case DW_FORM_ref_sup4:
	case DW_FORM_strx4:
		return 4;
	case DW_FORM_data8:
	case DW_FORM_ref8:
	case DW_FORM_ref_sig8:
	case DW_FORM_ref_sup8:
		return 8;
	case DW_FORM_data16:
		return 16;
	case DW_FORM_addr:
		return encoding.address_size;
	case DW_FORM_ref_addr:
		return encoding.version == 2 ? encoding.address_size : encoding.offset_size;
	case DW_FORM_GNU_ref_alt:
	case DW_FORM_GNU_strp_alt:
	case DW_FORM_line_strp:
	case DW_FORM_sec_offset:
	case DW_FORM_strp:
	case DW_FORM_strp_sup:
		return encoding.offset_size;
	default:
		return -1;
	}
}

struct pp_form_value pp_read_any_form(struct pp_reader *reader, uint64_t form,
				      struct pp_encoding encoding)
{
	if (form == DW_FORM_indirect)
		form = pp_read_uleb(reader);

	struct pp_form_value value = { .form = form };
	int size;

	switch (form) {
	case DW_FORM_string:
		value.text = pp_read_string(reader);
		break;
	case DW_FORM_GNU_addr_index:
	case DW_FORM_GNU_str_index:
	case DW_FORM_addrx:
	case DW_FORM_loclistx:
	case DW_FORM_ref_udata:
	case DW_FORM_rnglistx:
	case DW_FORM_sdata:
	case DW_FORM_strx:
	case DW_FORM_udata:
		value.number = pp_read_short_uleb(reader);
		break;
	case DW_FORM_block:
	case DW_FORM_exprloc:
		pp_read_bytes(reader, pp_read_short_uleb(reader));
		break;
	case DW_FORM_block1:
		pp_read_bytes(reader, pp_read_uint(reader, 1));
		break;
	case DW_FORM_block2:
		pp_read_bytes(reader, pp_read_uint(reader, 2));
		break;
	case DW_FORM_block4:
		pp_read_bytes(reader, pp_read_uint(reader, 4));
		break;
	default:
		size = pp_form_size(form, encoding);
		if (size < 0)
			pp_read_bytes(reader, UINT64_MAX);
		else
			value.number = pp_read_uint(reader, size);
	}
	return value;
}
