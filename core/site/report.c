/* The record of what was left out, and of what else the user should know. */
#include <stdarg.h>
#include <stdio.h>

#include "site/site.h"

int pp_report_omit(struct pp_report *report, const char *value, uint64_t address,
		   const struct pp_error *why, struct pp_error *err)
{
	struct pp_omission omission = {
		.value = value ? pp_arena_printf(&report->arena, "%s", value) : NULL,
		.address = address,
		.reason = why->reason,
		.hint = pp_error_hint(why),
		.message = pp_arena_printf(&report->arena, "%s", why->message),
	};

	if (!omission.message || (value && !omission.value))
		return pp_fail_no_memory(err);
	return pp_vec_push(&report->omissions, omission, err);
}

const char *pp_caution_name(enum pp_caution_code code)
{
	static const char *const names[] = {
		[PP_CAUTION_INEXACT_COUNT] = "inexact-count",
		[PP_CAUTION_UNCHECKED] = "unchecked",
		[PP_CAUTION_MAY_LOSE_HITS] = "may-lose-hits",
		[PP_CAUTION_REPLACES_RETURN] = "replaces-return",
	};

	return (size_t)code < PP_COUNT(names) ? names[code] : "unknown";
}

int pp_report_caution(struct pp_report *report, enum pp_caution_code code, uint64_t address,
		      struct pp_error *err, const char *format, ...)
{
	struct pp_caution caution = { .code = code, .address = address };
	char text[sizeof(err->message)];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	caution.message = pp_arena_printf(&report->arena, "%s", text);
	return caution.message ? pp_vec_push(&report->cautions, caution, err)
			       : pp_fail_no_memory(err);
}

bool pp_is_count_cautioned(const struct pp_report *report, uint64_t address)
{
	PP_EACH(caution, &report->cautions)
		if (caution->code == PP_CAUTION_INEXACT_COUNT && caution->address == address)
			return true;
	return false;
}

int pp_report_note(struct pp_report *report, struct pp_error *err, const char *format, ...)
{
	char text[sizeof(err->message)];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);

	/* Repeats come in runs, one for each site. */
	if (report->notes.count && !strcmp(report->notes.items[report->notes.count - 1], text))
		return 0;

	const char *note = pp_arena_printf(&report->arena, "%s", text);

	return note ? pp_vec_push(&report->notes, note, err) : pp_fail_no_memory(err);
}

void pp_report_fini(struct pp_report *report)
{
	pp_vec_fini(&report->omissions);
	pp_vec_fini(&report->cautions);
	pp_vec_fini(&report->notes);
	pp_arena_fini(&report->arena);
}
