/* A hit as JSON. docs/trace.md has the format. */
#include <math.h>

#include "base/json.h"
#include "base/text.h"
#include "probeproof/trace.h"

/* Past this, many readers of JSON round. */
#define MAX_EXACT (INT64_C(1) << 53)

struct writer {
	json_t *missing;
	struct pp_text path; /* of the part being written: "box.sides[2]" */
	bool is_cut, has_failed;
};

static json_t *number_json(uint64_t number, bool is_signed)
{
	if (is_signed && (int64_t)number < 0)
		return (int64_t)number >= -MAX_EXACT ? json_integer((json_int_t)number)
						     : json_sprintf("%" PRId64, (int64_t)number);
	return number <= MAX_EXACT ? json_integer((json_int_t)number)
				   : json_sprintf("%" PRIu64, number);
}

static json_t *float_json(double real)
{
	if (isfinite(real))
		return json_real(real);
	return json_string(isnan(real) ? "NaN" : real < 0 ? "-Infinity" : "Infinity");
}

static json_t *bytes_json(const struct pp_datum *datum)
{
	PP_AUTO_TEXT struct pp_text digits = { 0 };

	pp_text_add_hex(&digits, datum->text, datum->size);
	return digits.failed ? NULL : json_string(pp_text_chars(&digits));
}

/* Takes over `value`. */
static void set(struct writer *w, json_t *object, const char *key, json_t *value)
{
	json_auto_t *valid = pp_json_text(key);

	w->has_failed |= json_object_set_new(object, json_string_value(valid), value) != 0;
}

static json_t *datum_json(struct writer *w, const struct pp_datum *datum);

/* A missing member is left out, and a missing element is null. */
static void add_member(struct writer *w, json_t *holder, const struct pp_datum *member,
		       size_t index)
{
	size_t length = w->path.length;

	if (member->kind == PP_DATUM_MISSING || member->kind >= PP_DATUM_RECORD) {
		if (json_is_array(holder))
			pp_text_add(&w->path, "[%zu]", index);
		else
			pp_text_add(&w->path, "%s%s", length ? "." : "", member->name);
	}
	if (member->kind == PP_DATUM_MISSING)
		set(w, w->missing, pp_text_chars(&w->path), json_string(member->text));
	if (json_is_array(holder))
		w->has_failed |= json_array_append_new(holder, datum_json(w, member)) != 0;
	else if (member->kind != PP_DATUM_MISSING)
		set(w, holder, member->name, datum_json(w, member));
	w->path.length = length;
}

static json_t *datum_json(struct writer *w, const struct pp_datum *datum)
{
	json_t *holder;

	w->is_cut |= datum->is_cut;
	switch (datum->kind) {
	case PP_DATUM_MISSING:
	case PP_DATUM_NULL:
		return json_null();
	case PP_DATUM_SIGNED:
	case PP_DATUM_UNSIGNED:
	case PP_DATUM_HEX:
	case PP_DATUM_CHARACTER:
	case PP_DATUM_NANOSECONDS:
		return number_json(datum->number, datum->kind == PP_DATUM_SIGNED);
	case PP_DATUM_BOOL:
		return json_boolean(datum->number);
	case PP_DATUM_ADDRESS:
		return pp_json_hex(datum->number);
	case PP_DATUM_FLOAT:
		return float_json(datum->real);
	case PP_DATUM_NAME:
	case PP_DATUM_DIGITS:
	case PP_DATUM_STRING:
		return pp_json_sized_text(datum->text, datum->size);
	case PP_DATUM_BYTES:
		return bytes_json(datum);
	case PP_DATUM_EARLIER:
		return json_pack("{s:o, s:I}", "value", datum_json(w, datum->members), "line",
				 (json_int_t)datum->number);
	case PP_DATUM_RECORD:
	case PP_DATUM_ARRAY:
		break;
	}
	holder = datum->kind == PP_DATUM_ARRAY ? json_array() : json_object();
	for (size_t i = 0; holder && i < datum->size; i++)
		add_member(w, holder, &datum->members[i], i);
	return holder;
}

static void add_values(struct writer *w, json_t *object, const struct pp_hit *hit)
{
	json_t *values = json_object();
	json_auto_t *earlier = json_object();
	json_auto_t *cut = json_array();

	for (size_t i = 0; values && earlier && i < hit->value_count; i++) {
		w->is_cut = false;
		add_member(w, hit->values[i].kind == PP_DATUM_EARLIER ? earlier : values,
			   &hit->values[i], i);
		if (w->is_cut)
			w->has_failed |=
				json_array_append_new(cut, pp_json_text(hit->values[i].name)) != 0;
	}
	set(w, object, "values", values);
	if (json_object_size(w->missing))
		set(w, object, "missing", json_incref(w->missing));
	if (!earlier || json_object_size(earlier))
		set(w, object, "earlier", json_incref(earlier));
	if (json_array_size(cut))
		set(w, object, "cut", json_incref(cut));
}

static json_t *stack_json(const struct pp_hit *hit)
{
	json_t *frames = json_array();

	for (const struct pp_frame *frame = hit->frames; frame < hit->frames + hit->frame_count;
	     frame++)
		pp_json_append(
			&frames,
			json_pack("{s:o, s:o, s:o, s:b, s:o, s:o}", "function",
				  pp_json_text(frame->function), "file", pp_json_text(frame->file),
				  "line", frame->file ? json_integer(frame->line) : json_null(),
				  "inlined", frame->inlined, "object", pp_json_text(frame->object),
				  "address",
				  frame->address ? pp_json_hex(frame->address) : json_null()));
	return frames;
}

int pp_hit_json(const struct pp_hit *hit, char **out, struct pp_error *err)
{
	struct writer w = { .missing = json_object() };
	json_t *object =
		hit->count ? json_pack("{s:i, s:o, s:I}", "schema", PP_JSON_SCHEMA, "event",
				       pp_json_text(hit->event), "count", (json_int_t)hit->count)
			   : json_pack("{s:i, s:o, s:I, s:I, s:I, s:o, s:i}", "schema",
				       PP_JSON_SCHEMA, "event", pp_json_text(hit->event), "time_ns",
				       (json_int_t)hit->time, "pid", (json_int_t)hit->pid, "tid",
				       (json_int_t)hit->tid, "comm", pp_json_text(hit->comm), "cpu",
				       hit->cpu);

	if (hit->file) {
		set(&w, object, "file", pp_json_text(hit->file));
		set(&w, object, "line", json_integer(hit->line));
	}
	add_values(&w, object, hit);
	if (hit->stack_end) {
		set(&w, object, "stack", stack_json(hit));
		set(&w, object, "stack_end", pp_json_text(hit->stack_end));
	}
	if (w.has_failed || w.path.failed)
		json_decref(PP_TAKE(object));
	json_decref(w.missing);
	pp_text_fini(&w.path);
	return pp_json_dump(object, out, err);
}
