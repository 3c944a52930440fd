#include "live/bpf/printk_format.h"

/* The decimal number that follows `label` in `text`, which may be NULL. */
static bool number_after(const char *text, const char *label, uint64_t *out)
{
	const char *found = text ? strstr(text, label) : NULL;
	char *end;

	if (!found)
		return false;
	*out = strtoull(found + strlen(label), &end, 10);
	return end > found + strlen(label);
}

/* Real-time kernels, and those of RHEL 9, have more common fields before the event's own. */
bool pp_bpf_printk_format_parse(const char *text, struct pp_bpf_printk_format *out)
{
	uint64_t id, offset;

	if (!number_after(text, "\nID:", &id) ||
	    !number_after(strstr(text, "field:__data_loc"), "offset:", &offset) ||
	    offset > UINT16_MAX)
		return false;
	*out = (struct pp_bpf_printk_format){ id, (uint32_t)offset };
	return true;
}

bool pp_bpf_printk_text(const struct pp_bpf_printk_format *format, struct pp_bytes record,
			struct pp_bytes *out)
{
	uint32_t location;

	if (record.size < format->location_offset + sizeof(location))
		return false;
	memcpy(&location, record.data + format->location_offset, sizeof(location));

	size_t start = location & UINT16_MAX;

	if (start > record.size)
		return false;

	const uint8_t *text = record.data + start;
	size_t length = strnlen((const char *)text, record.size - start);

	*out = (struct pp_bytes){ text, length - (length && text[length - 1] == '\n') };
	return true;
}
