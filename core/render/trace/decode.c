#include "render/trace/decode.h"

#include <stdio.h>
#include <sys/param.h>

#include "base/errno_name.h"
#include "render/bpf/lower.h"

enum {
	TEXT_ROOM = 48, /* for an error's name, or the digits of a 128-bit number */
	WIDE_SIZE = 16,
};

struct decoding {
	struct pp_decoder *decoder;
	const struct pp_laid_site *laid;
	const uint8_t *record;
	const struct pp_hit *hit;
	bool big_endian;
	struct pp_datum *free_data;
	char *free_text;
};

/* One read, as the kernel left it. */
struct slot {
	const struct pp_read *read;
	int32_t status;
	const uint8_t *bytes;
	size_t size; /* of a block: what was read */
};

struct room {
	size_t data, text;
};

static void measure(const struct pp_trace_site *site, const struct pp_shown *shown,
		    struct room *room)
{
	room->data += shown->member_count;
	room->text += TEXT_ROOM + shown->member_count;
	if (shown->form == PP_FORM_PATH)
		room->text += pp_read_room(&site->reads[shown->read]);
	for (size_t i = 0; i < shown->member_count; i++)
		measure(site, &shown->members[i], room);
}

int pp_decoder_init(struct pp_decoder *decoder, struct pp_error *err)
{
	const struct pp_trace_layout *layout = decoder->layout;
	struct room most = { 1, 1 };

	for (size_t i = 0; i < layout->plan->sites.count; i++) {
		const struct pp_trace_site *site = &layout->sites[i].site;
		struct room room = { 2, 0 }; /* a histogram has two values for one */

		measure(site, &site->values, &room);
		most = (struct room){ MAX(most.data, room.data), MAX(most.text, room.text) };
	}
	decoder->data = calloc(most.data, sizeof(*decoder->data));
	decoder->text = malloc(most.text);
	return decoder->data && decoder->text ? 0 : pp_fail_no_memory(err);
}

void pp_decoder_fini(struct pp_decoder *decoder)
{
	free(decoder->data);
	free(decoder->text);
}

static void decode(struct decoding *d, const struct pp_shown *shown, struct pp_datum *out);

static void set_text(struct pp_datum *out, enum pp_datum_kind kind, const void *text, size_t size)
{
	out->kind = kind;
	out->text = text;
	out->size = size;
}

static void set_missing(struct pp_datum *out, const char *why)
{
	set_text(out, PP_DATUM_MISSING, why, strlen(why));
	out->is_cut = false;
}

static char *take_text(struct decoding *d, size_t size)
{
	d->free_text += size;
	return d->free_text - size;
}

static struct slot slot_of(const struct decoding *d, int index)
{
	const struct pp_slots *slots = &d->laid->slots;
	struct slot slot = { &d->laid->site.reads[index],
			     .bytes = d->record + slots->offsets[index] };

	memcpy(&slot.status, d->record + pp_status_offset(slots, (size_t)index),
	       sizeof(slot.status));
	slot.size = MIN((uint32_t)slot.status, slot.read->size);
	return slot;
}

static bool holds_bits(const struct slot *slot, const struct pp_shown *shown)
{
	return (uint64_t)shown->bit_offset + shown->bit_count <= 8 * (uint64_t)slot->size;
}

/* Numbers. */

static uint64_t extract(const struct decoding *d, const uint8_t *bytes, uint32_t offset,
			uint32_t count)
{
	uint64_t value = 0;

	if (offset % 8 == 0 && count % 8 == 0) {
		struct pp_reader reader = pp_reader_of(
			(struct pp_bytes){ bytes + offset / 8, count / 8 }, d->big_endian);

		return pp_read_uint(&reader, count / 8);
	}
	for (uint32_t i = 0; i < count; i++) {
		uint8_t byte = bytes[(offset + i) / 8];
		unsigned bit = (offset + i) % 8;

		value = d->big_endian ? value << 1 | (byte >> (7 - bit) & 1)
				      : value | (uint64_t)(byte >> bit & 1) << i;
	}
	return value;
}

static void name_enumerator(const struct pp_type *enumeration, struct pp_datum *out)
{
	for (size_t i = 0; i < enumeration->member_count; i++) {
		const struct pp_member_info *enumerator = &enumeration->members[i];

		if (enumerator->value == out->number && enumerator->name) {
			set_text(out, PP_DATUM_NAME, enumerator->name, strlen(enumerator->name));
			return;
		}
	}
}

/* An error in a pointer or an unsigned type is still a small negative number. */
static void name_error(struct decoding *d, const struct pp_shown *shown, struct pp_datum *out)
{
	int64_t number = pp_sign_extend(out->number, MAX(MIN(shown->bit_count, 64), 1));
	const char *name = pp_errno_name(number < 0 ? -(uint64_t)number : (uint64_t)number);
	char *text = take_text(d, TEXT_ROOM);

	if (!name || (number > 0 && shown->form == PP_FORM_RESULT))
		return;
	out->number = (uint64_t)number;
	set_text(out, PP_DATUM_NAME, text,
		 (size_t)snprintf(text, TEXT_ROOM, "%s%s", number < 0 ? "-" : "", name));
}

static void name_function(struct decoding *d, struct pp_datum *out)
{
	const struct pp_decoder *decoder = d->decoder;
	const char *name = decoder->name_function && out->number
				   ? decoder->name_function(decoder->context, d->hit, out->number)
				   : NULL;

	out->kind = PP_DATUM_ADDRESS;
	if (name)
		set_text(out, PP_DATUM_NAME, name, strlen(name));
}

static void set_float(uint32_t bit_count, struct pp_datum *out)
{
	uint32_t bits = (uint32_t)out->number;
	float narrow;

	out->kind = PP_DATUM_FLOAT;
	out->size = bit_count / 8;
	memcpy(&narrow, &bits, sizeof(narrow));
	memcpy(&out->real, &out->number, sizeof(out->real));
	if (out->size == sizeof(narrow))
		out->real = narrow;
}

static void decode_number(struct decoding *d, const struct pp_shown *shown, const struct slot *slot,
			  struct pp_datum *out)
{
	static const enum pp_datum_kind kinds[] = {
		[PP_FORM_HEX] = PP_DATUM_HEX,
		[PP_FORM_CHARACTER] = PP_DATUM_CHARACTER,
		[PP_FORM_BOOL] = PP_DATUM_BOOL,
		[PP_FORM_POINTER] = PP_DATUM_ADDRESS,
		[PP_FORM_DURATION] = PP_DATUM_NANOSECONDS,
	};

	if (slot->read->kind == PP_READ_NUMBER) {
		memcpy(&out->number, slot->bytes, sizeof(out->number));
	} else if (shown->bit_count && shown->bit_count <= 64 && holds_bits(slot, shown)) {
		out->number = extract(d, slot->bytes, shown->bit_offset, shown->bit_count);
		if (shown->is_signed)
			out->number = (uint64_t)pp_sign_extend(out->number, shown->bit_count);
	} else {
		set_missing(out, pp_reason_name(PP_CORRUPT));
		return;
	}
	out->kind = kinds[shown->form] ?: shown->is_signed ? PP_DATUM_SIGNED : PP_DATUM_UNSIGNED;
	/* Other bits make no bool, and to call them true would hide that. */
	if (shown->form == PP_FORM_BOOL && out->number > 1)
		out->kind = PP_DATUM_UNSIGNED;
	else if (shown->form == PP_FORM_FLOAT)
		set_float(shown->bit_count, out);
	else if (shown->form == PP_FORM_ENUM)
		name_enumerator(shown->enumeration, out);
	else if (shown->form == PP_FORM_ERRNO || shown->form == PP_FORM_RESULT)
		name_error(d, shown, out);
	else if (shown->form == PP_FORM_FUNCTION)
		name_function(d, out);
}

/* `bytes` has the highest first, and is divided down to zero. */
static void spell_wide(uint8_t *bytes, bool is_signed, char *end, struct pp_datum *out)
{
	bool is_negative = is_signed && bytes[0] >> 7, has_more = true;
	char *start = end;

	for (unsigned i = WIDE_SIZE, carry = 1; is_negative && i--; carry >>= 8)
		bytes[i] = (uint8_t)(carry += (uint8_t)~bytes[i]);
	while (has_more) {
		unsigned rest = 0;

		has_more = false;
		for (size_t i = 0; i < WIDE_SIZE; i++) {
			rest = rest << 8 | bytes[i];
			bytes[i] = (uint8_t)(rest / 10);
			rest %= 10;
			has_more |= bytes[i] != 0;
		}
		*--start = (char)('0' + rest);
	}
	if (is_negative)
		*--start = '-';
	set_text(out, PP_DATUM_DIGITS, start, (size_t)(end - start));
}

static void decode_wide(struct decoding *d, const struct pp_shown *shown, struct pp_datum *out)
{
	uint8_t bytes[WIDE_SIZE];

	if (out->size != WIDE_SIZE) {
		set_missing(out, pp_reason_name(PP_CORRUPT));
		return;
	}
	for (size_t i = 0; i < WIDE_SIZE; i++)
		bytes[i] = (uint8_t)out->text[d->big_endian ? i : WIDE_SIZE - 1 - i];

	struct pp_reader reader = pp_reader_of((struct pp_bytes){ bytes, WIDE_SIZE }, true);
	uint64_t high = pp_read_uint(&reader, 8);

	out->number = pp_read_uint(&reader, 8);
	out->kind = shown->is_signed ? PP_DATUM_SIGNED : PP_DATUM_UNSIGNED;
	if (high != (shown->is_signed && out->number >> 63 ? UINT64_MAX : 0))
		spell_wide(bytes, shown->is_signed, take_text(d, TEXT_ROOM) + TEXT_ROOM, out);
}

/* Text. */

/* Half a character would make the whole text invalid UTF-8. */
static void trim_cut_character(struct pp_datum *out)
{
	size_t tail = 0;

	if (!out->is_cut || out->kind != PP_DATUM_STRING)
		return;
	while (tail < 3 && tail < out->size && (out->text[out->size - 1 - tail] & 0xc0) == 0x80)
		tail++;
	if (tail == out->size)
		return;

	uint8_t first = (uint8_t)out->text[out->size - 1 - tail];
	size_t needed = first >= 0xf0 ? 3 : first >= 0xe0 ? 2 : first >= 0xc2;

	if (tail < needed && first < 0xf5)
		out->size -= tail + 1;
}

static void decode_string(const struct slot *slot, struct pp_datum *out)
{
	size_t length = (size_t)slot->status - 1;

	out->kind = PP_DATUM_NULL;
	if (!slot->status)
		return;
	out->is_cut = length > slot->read->size;
	set_text(out, PP_DATUM_STRING, slot->bytes, MIN(length, slot->read->size));
}

/* The names come last first, each with its NUL. */
static void decode_path(struct decoding *d, const struct slot *slot, struct pp_datum *out)
{
	size_t room = pp_read_room(slot->read),
	       size = MIN((size_t)slot->status, room - PP_PATH_NAMES);
	const char *name = (const char *)slot->bytes + PP_PATH_NAMES, *names_end = name + size;
	char *end = take_text(d, room) + room, *start = end;
	bool is_rooted = slot->bytes[0] == PP_PATH_AT_ROOT;

	for (size_t length; name < names_end; name += length + 1) {
		length = strnlen(name, (size_t)(names_end - name));
		if (length == 1 && *name == '/') {
			is_rooted = true;
			break;
		}
		start = memcpy(start - length, name, length);
		*--start = '/';
	}
	if (is_rooted && start == end)
		*--start = '/';
	else if (!is_rooted && start < end)
		start++;
	out->is_cut = slot->bytes[0] == PP_PATH_CUT;
	set_text(out, PP_DATUM_STRING, start, (size_t)(end - start));
}

/* From the block, or else from the members. False if it is missing. */
static bool gather_bytes(struct decoding *d, const struct pp_shown *shown, const struct slot *slot,
			 struct pp_datum *out)
{
	char *bytes = take_text(d, shown->member_count);

	if (slot->read) {
		size_t start = MIN(shown->bit_offset / 8, slot->size);

		set_text(out, PP_DATUM_STRING, slot->bytes + start,
			 MIN(shown->bit_count / 8, slot->size - start));
		return true;
	}
	for (size_t i = 0; i < shown->member_count; i++) {
		struct pp_datum byte;

		decode(d, &shown->members[i], &byte);
		if (byte.kind == PP_DATUM_MISSING) {
			set_missing(out, byte.text);
			return false;
		}
		bytes[i] = (char)byte.number;
	}
	set_text(out, PP_DATUM_STRING, bytes, shown->member_count);
	return true;
}

static void end_at_nul(struct pp_datum *out)
{
	size_t length = strnlen(out->text, out->size);

	out->is_cut &= length == out->size;
	out->size = length;
}

/* Records and arrays. */

static struct pp_datum *take_members(struct decoding *d, enum pp_datum_kind kind, size_t count,
				     struct pp_datum *out)
{
	out->kind = kind;
	out->size = count;
	out->members = d->free_data;
	d->free_data += count;
	return d->free_data - count;
}

static void decode_members(struct decoding *d, const struct pp_shown *shown,
			   const struct slot *slot, struct pp_datum *out)
{
	size_t count = shown->member_count;

	/* The program has told the length of this array. */
	if (shown->form == PP_FORM_ARRAY && slot->read && slot->read->second &&
	    shown->bit_count == 8 * slot->read->size)
		count = count * slot->size / slot->read->size;

	struct pp_datum *members = take_members(
		d, shown->form == PP_FORM_ARRAY ? PP_DATUM_ARRAY : PP_DATUM_RECORD, count, out);

	for (size_t i = 0; i < count; i++)
		decode(d, &shown->members[i], &members[i]);
}

static void decode_optional(struct decoding *d, const struct pp_shown *shown, struct pp_datum *out)
{
	decode(d, &shown->members[0], out);
	if (out->kind != PP_DATUM_MISSING && out->number)
		decode(d, &shown->members[1], out);
	else if (out->kind != PP_DATUM_MISSING && shown->member_count > 2)
		decode(d, &shown->members[2], out);
	else if (out->kind != PP_DATUM_MISSING)
		out->kind = PP_DATUM_NULL;
	out->name = shown->name;
}

static void decode_counted(struct decoding *d, const struct pp_shown *shown, struct pp_datum *out)
{
	size_t most = shown->member_count - 1;
	struct pp_datum count;

	decode(d, shown->members, &count);
	if (count.kind == PP_DATUM_MISSING) {
		set_missing(out, count.text);
		return;
	}

	struct pp_datum *elements = take_members(d, PP_DATUM_ARRAY, MIN(count.number, most), out);

	out->is_cut = count.number > most;
	for (size_t i = 0; i < out->size; i++)
		decode(d, &shown->members[i + 1], &elements[i]);
}

static void decode_earlier(struct decoding *d, const struct pp_shown *shown, struct pp_datum *out)
{
	struct pp_datum line, *value = take_members(d, PP_DATUM_EARLIER, 1, out);

	decode(d, &shown->members[0], &line);
	decode(d, &shown->members[1], value);
	value->name = shown->name;
	out->number = line.number;
	if (line.kind == PP_DATUM_MISSING || (int64_t)line.number < 0)
		set_missing(out, pp_reason_name(shown->reason));
	else if (value->kind == PP_DATUM_MISSING)
		set_missing(out, value->text);
}

/* "None", {"Some": 11}, {"Move": {"x": 1}} */
static void decode_variant(struct decoding *d, const struct pp_shown *shown, struct pp_datum *out)
{
	const struct pp_shown *chosen = NULL;
	struct pp_datum tag = { .kind = PP_DATUM_UNSIGNED };

	if (shown->member_count)
		decode(d, shown->members, &tag);
	for (size_t i = 1; i < shown->member_count; i++)
		if (shown->members[i].is_default ? !chosen
						 : shown->members[i].discriminant == tag.number)
			chosen = &shown->members[i];
	if (tag.kind == PP_DATUM_MISSING || !chosen || !chosen->name) {
		set_missing(out,
			    tag.kind == PP_DATUM_MISSING ? tag.text : pp_reason_name(PP_BAD_TYPE));
		return;
	}

	struct pp_datum *inner = take_members(d, PP_DATUM_RECORD, 1, out);

	decode(d, chosen, inner);
	if (inner->kind != PP_DATUM_RECORD || inner->is_cut)
		return;
	if (!inner->size)
		set_text(out, PP_DATUM_NAME, chosen->name, strlen(chosen->name));
	if (inner->size == 1 && !strcmp(inner->members->name, "__0")) {
		*inner = *inner->members;
		inner->name = chosen->name;
	}
}

static void decode(struct decoding *d, const struct pp_shown *shown, struct pp_datum *out)
{
	struct slot slot = { .read = NULL };

	*out = (struct pp_datum){ .name = shown->name, .is_cut = shown->is_cut };
	if (shown->form == PP_FORM_MISSING) {
		set_missing(out, pp_reason_name(shown->reason));
		return;
	}
	if (shown->read != PP_NO_READ)
		slot = slot_of(d, shown->read);
	if (slot.status < 0) {
		set_missing(out, slot.status == PP_BPF_NO_DATA ? "not-captured" : "fault");
		return;
	}
	if (slot.read && shown->form <= PP_FORM_DURATION) {
		decode_number(d, shown, &slot, out);
		return;
	}
	if (slot.read && slot.read->kind == PP_READ_BLOCK &&
	    (!shown->bit_count || shown->bit_count == 8 * slot.read->size))
		out->is_cut |= (uint32_t)slot.status > slot.read->size;
	if (slot.read && shown->form == PP_FORM_STRING)
		decode_string(&slot, out);
	else if (slot.read && shown->form == PP_FORM_PATH && slot.read->kind == PP_READ_PATH)
		decode_path(d, &slot, out);
	else if (shown->form == PP_FORM_TEXT || shown->form == PP_FORM_BYTES)
		set_text(out, shown->form == PP_FORM_TEXT ? PP_DATUM_STRING : PP_DATUM_BYTES,
			 slot.bytes, slot.size);
	else if (shown->form == PP_FORM_CHARACTERS && gather_bytes(d, shown, &slot, out))
		end_at_nul(out);
	else if (shown->form == PP_FORM_WIDE_INTEGER && gather_bytes(d, shown, &slot, out))
		decode_wide(d, shown, out);
	else if (shown->form == PP_FORM_OPTIONAL && shown->member_count >= 2)
		decode_optional(d, shown, out);
	else if (shown->form == PP_FORM_COUNTED && shown->member_count)
		decode_counted(d, shown, out);
	else if (shown->form == PP_FORM_EARLIER && shown->member_count == 2)
		decode_earlier(d, shown, out);
	else if (shown->form == PP_FORM_VARIANT)
		decode_variant(d, shown, out);
	else if (shown->form == PP_FORM_RECORD || shown->form == PP_FORM_ARRAY)
		decode_members(d, shown, &slot, out);
	else if (!out->text || out->kind != PP_DATUM_MISSING)
		set_missing(out, pp_reason_name(PP_CORRUPT));
	trim_cut_character(out);
}

/* The kernel has moved the value to the end of its power of two that is further from zero. */
static void decode_bucket(struct decoding *d, struct pp_datum *out)
{
	struct pp_shown shown = *d->laid->site.values.members;
	struct pp_datum *ends = take_members(d, PP_DATUM_RECORD, 2, out);

	if (shown.form != PP_FORM_MISSING && shown.form != PP_FORM_DURATION)
		shown.form = PP_FORM_INTEGER;
	decode(d, &shown, ends);
	ends[1] = ends[0];
	ends[0].name = "low";
	ends[1].name = "high";
	if (ends->kind == PP_DATUM_MISSING || !ends->number)
		return;
	if (shown.is_signed && (int64_t)ends->number < 0)
		ends[1].number = ends->number == UINT64_MAX ? UINT64_MAX : ~(~ends->number / 2 + 1);
	else
		ends[0].number = ends->number / 2 + 1;
}

const struct pp_laid_site *pp_site_of_record(const struct pp_trace_layout *layout,
					     const void *record, size_t size, struct pp_error *err)
{
	const struct pp_record_head *head = record;

	if (size >= sizeof(*head) && head->site < layout->plan->sites.count &&
	    size >= pp_record_size(layout, head->site))
		return &layout->sites[head->site];
	pp_error_set(err, PP_CORRUPT, "the kernel has sent a record that no site has");
	return NULL;
}

int pp_decode_record(struct pp_decoder *decoder, const void *record, size_t size,
		     struct pp_hit *out, struct pp_error *err)
{
	const struct pp_trace_layout *layout = decoder->layout;
	const struct pp_record_head *head = record;

	if (!pp_site_of_record(layout, record, size, err))
		return -1;

	struct decoding d = { decoder,	    &layout->sites[head->site],	      record,
			      out,	    layout->plan->kernel->big_endian, decoder->data,
			      decoder->text };
	const struct pp_trace_site *site = &d.laid->site;
	struct pp_datum values;

	*out = (struct pp_hit){ site->event,
				site->label,
				site->file,
				site->line,
				site->spec,
				.time = head->time,
				.pid = head->pid,
				.tid = head->tid,
				.cpu = (int)head->cpu,
				.comm = memcpy(decoder->comm, head->comm, sizeof(head->comm)) };
	if (layout->is_histogram)
		decode_bucket(&d, &values);
	else
		decode(&d, &site->values, &values);
	out->values = values.members;
	out->value_count = values.size;
	return 0;
}
