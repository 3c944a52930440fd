/* Hits as text. A flood passes through here, so the common cases do without printf. */
#include "cli/trace/trace.h"

/* The bytes that stand for themselves. */
static const bool is_plain[UINT8_MAX + 1] = { [' ' ... '"' - 1] = true,
					      ['"' + 1 ... '\\' - 1] = true,
					      ['\\' + 1 ... '~'] = true };

/* Inline, so that a literal becomes a store or two. */
static inline void add_bytes(struct pp_text *out, const void *bytes, size_t size)
{
	size_t length = out->length;

	if (length + size >= out->capacity) {
		pp_text_add_bytes(out, bytes, size);
		return;
	}
	out->length = length + size;
	*(char *)mempcpy(out->chars + length, bytes, size) = '\0';
}

static inline void add(struct pp_text *out, const char *text)
{
	add_bytes(out, text, strlen(text));
}

/* Inline, so that the base is a constant. */
static inline void add_digits(struct pp_text *out, uint64_t number, unsigned base)
{
	char digits[sizeof("18446744073709551615")], *end = digits + sizeof(digits), *start = end;

	do
		*--start = "0123456789abcdef"[number % base];
	while (number /= base);
	add_bytes(out, start, (size_t)(end - start));
}

static void add_decimal(struct pp_text *out, uint64_t number)
{
	add_digits(out, number, 10);
}

static void add_hex(struct pp_text *out, uint64_t number)
{
	add(out, "0x");
	add_digits(out, number, 16);
}

/* Line separators, and the marks that change the direction of what follows. */
static bool is_layout_control(uint32_t code)
{
	return code == 0x61c || code == 0x200e || code == 0x200f ||
	       (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

/* The length of a valid UTF-8 character past ASCII that a terminal only displays; else 0. */
static size_t displayed_length(const uint8_t *text, size_t size)
{
	static const uint32_t least[] = { [2] = 0xa0, [3] = 0x800, [4] = 0x10000 };
	size_t length = *text >= 0xf8	? 0
			: *text >= 0xf0 ? 4
			: *text >= 0xe0 ? 3
			: *text >= 0xc0 ? 2
					: 0;
	uint32_t code = *text & (0x7f >> length);

	if (!length || length > size)
		return 0;
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	return code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ||
			       is_layout_control(code)
		       ? 0
		       : length;
}

static void add_escape(struct pp_text *out, uint8_t byte)
{
	static const char special[] = "\n\r\t\"\\", letters[] = "nrt\"\\";
	const char *found = byte ? strchr(special, byte) : NULL;

	pp_text_add_bytes(out, (char[]){ '\\', found ? letters[found - special] : 'x' }, 2);
	if (!found)
		pp_text_add_hex(out, &byte, 1);
}

void pp_add_escaped(struct pp_text *out, const char *text, size_t size)
{
	const uint8_t *at = (const uint8_t *)text, *end = at + size, *plain = at;

	while (at < end) {
		size_t length = is_plain[*at] ? 1 : displayed_length(at, (size_t)(end - at));

		at += length;
		if (length)
			continue;
		pp_text_add_bytes(out, plain, (size_t)(at - plain));
		add_escape(out, *at++);
		plain = at;
	}
	pp_text_add_bytes(out, plain, (size_t)(at - plain));
}

static void add_name(struct pp_text *out, const char *name)
{
	size_t plain = 0;

	while (is_plain[(uint8_t)name[plain]])
		plain++;
	add_bytes(out, name, plain);
	if (name[plain])
		pp_add_escaped(out, name + plain, strlen(name + plain));
}

/* With the fewest digits that give the same number back. */
static void add_float(struct pp_text *out, const struct pp_datum *datum)
{
	bool is_narrow = datum->size == sizeof(float);
	char text[40];

	for (int digits = is_narrow ? 6 : 15; digits <= 17; digits++) {
		snprintf(text, sizeof(text), "%.*g", digits, datum->real);
		if ((is_narrow ? strtof(text, NULL) : strtod(text, NULL)) == datum->real)
			break;
	}
	add(out, text);
}

static void add_duration(struct pp_text *out, uint64_t nanoseconds)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	double amount = (double)nanoseconds;
	size_t unit = 0;

	for (; amount >= 999.5 && unit + 1 < PP_COUNT(units); unit++)
		amount /= 1000;
	pp_text_add(out, amount < 999.5 ? "%.3g%s" : "%.0f%s", amount, units[unit]);
}

static void add_members(struct pp_text *out, const struct pp_datum *datum)
{
	bool is_array = datum->kind == PP_DATUM_ARRAY;

	add(out, is_array ? "[" : "{");
	for (size_t i = 0; i < datum->size; i++) {
		add(out, i ? ", " : "");
		if (!is_array) {
			add_name(out, datum->members[i].name);
			add(out, "=");
		}
		pp_add_datum_text(out, &datum->members[i]);
	}
	if (datum->is_cut)
		add(out, datum->size ? ", ..." : "...");
	add(out, is_array ? "]" : "}");
}

static void add_quoted(struct pp_text *out, const char *quote, const char *text, size_t size)
{
	add(out, quote);
	pp_add_escaped(out, text, size);
	add(out, quote);
}

void pp_add_datum_text(struct pp_text *out, const struct pp_datum *datum)
{
	bool is_negative = datum->kind == PP_DATUM_SIGNED && (int64_t)datum->number < 0;

	switch (datum->kind) {
	case PP_DATUM_MISSING:
		pp_text_add(out, "<%s>", datum->text);
		break;
	case PP_DATUM_NULL:
		add(out, "NULL");
		break;
	case PP_DATUM_SIGNED:
	case PP_DATUM_UNSIGNED:
		if (is_negative)
			add(out, "-");
		add_decimal(out, is_negative ? -datum->number : datum->number);
		break;
	case PP_DATUM_HEX:
	case PP_DATUM_ADDRESS:
		add_hex(out, datum->number);
		break;
	case PP_DATUM_CHARACTER:
		add_quoted(out, "'", &(char){ (char)datum->number }, 1);
		break;
	case PP_DATUM_NANOSECONDS:
		add_duration(out, datum->number);
		break;
	case PP_DATUM_BOOL:
		add(out, datum->number ? "true" : "false");
		break;
	case PP_DATUM_FLOAT:
		add_float(out, datum);
		break;
	case PP_DATUM_NAME:
	case PP_DATUM_DIGITS:
		pp_add_escaped(out, datum->text, datum->size);
		break;
	case PP_DATUM_STRING:
		add_quoted(out, "\"", datum->text, datum->size);
		break;
	case PP_DATUM_BYTES:
		pp_text_add_hex(out, datum->text, datum->size);
		add(out, datum->size ? "" : "\"\"");
		break;
	case PP_DATUM_RECORD:
	case PP_DATUM_ARRAY:
		add_members(out, datum);
		return;
	case PP_DATUM_EARLIER:
		pp_text_add(out, "<earlier, at line %" PRIu64 ": ", datum->number);
		pp_add_datum_text(out, datum->members);
		add(out, ">");
		break;
	}
	if (datum->is_cut)
		add(out, "...");
}

static void add_frame(struct pp_text *out, const struct pp_frame *frame)
{
	add(out, "    ");
	if (frame->function)
		add_name(out, frame->function);
	else
		add_hex(out, frame->address);
	add(out, frame->inlined ? " (inlined)" : "");
	if (frame->file || frame->object) {
		add(out, "  ");
		add_name(out, frame->file ?: frame->object);
	}
	if (frame->file)
		pp_text_add(out, ":%d", frame->line);
	add(out, "\n");
}

void pp_add_hit_text(struct pp_text *out, const struct pp_hit *hit)
{
	if (hit->count) {
		pp_text_add(out, "%8" PRIu64, hit->count);
	} else {
		add_name(out, hit->comm);
		add(out, "-");
		add_decimal(out, hit->tid);
	}
	add(out, "  ");
	add_name(out, hit->label);
	if (hit->value_count)
		add(out, " ");
	for (size_t i = 0; i < hit->value_count; i++) {
		const char *name = hit->values[i].name;

		add(out, " ");
		add_name(out, name + (*name == '$'));
		add(out, "=");
		pp_add_datum_text(out, &hit->values[i]);
	}
	add(out, "\n");
	for (size_t i = 0; i < hit->frame_count; i++)
		add_frame(out, &hit->frames[i]);
	if (hit->stack_end)
		pp_text_add(out, "    (%s)\n", hit->stack_end);
}
