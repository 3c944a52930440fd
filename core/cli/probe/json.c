/* The parts of a resolution that several answers have. docs/commands.md lists their members. */
#include "cli/hints.h"
#include "cli/probe/probe.h"

json_t *pp_probe_site_json(const struct pp_resolution *resolution, size_t site, const char *key,
			   json_t *value)
{
	PP_SIZED(pp_site_source, source);
	struct pp_site_info info = { 0 };
	json_t *quirks = json_array();
	const char *quirk;

	pp_resolution_site(resolution, site, &info);
	pp_resolution_source(resolution, site, &source);
	for (size_t i = 0; (quirk = pp_resolution_quirk(resolution, site, i)); i++)
		pp_json_append(&quirks, json_string(quirk));
	return json_pack("{s:o, s:o, s:o, s:o, s:b, s:o, s:o, s:o, s:o}", "address",
			 pp_json_hex(info.address), "symbol", pp_json_text(source.symbol), "offset",
			 source.symbol ? pp_json_hex(source.symbol_offset) : json_null(),
			 "function", pp_json_text(info.function), "inlined", info.inlined, "file",
			 pp_json_text(source.file), "line",
			 source.file ? json_integer(source.line) : json_null(), "quirks", quirks,
			 key, value);
}

json_t *pp_probe_place_json(const char *path, const struct pp_site_info *site)
{
	PP_AUTO_TEXT struct pp_text place = { 0 };

	if (path)
		pp_text_add(&place, "%s:%#" PRIx64, path, site->offset);
	else
		pp_text_add(&place, "%s%s%s+%" PRId64, site->module ?: "", site->module ? ":" : "",
			    site->symbol, (int64_t)site->offset);
	return place.failed ? NULL : pp_json_text(place.chars);
}

static json_t *member_json(const struct pp_member_info *member)
{
	PP_SIZED(pp_type_info, type);

	if (member->type)
		pp_type_describe(member->type, &type);
	return json_pack("{s:s, s:o, s:o, s:I, s:i, s:o}", "role",
			 pp_member_role_name(member->role), "name", pp_json_text(member->name),
			 "type", pp_json_text(type.name), "bit_offset",
			 (json_int_t)member->bit_offset, "bit_count", (int)member->bit_count,
			 "value", pp_json_hex(member->value));
}

int pp_probe_type_json(const struct pp_type *type, json_t **out, struct pp_error *err)
{
	PP_SIZED(pp_member_info, member);
	PP_SIZED(pp_type_info, info);
	size_t count;
	bool has_members = !pp_type_count_members(type, &count, err);

	/* The value is right even where its type's members cannot be told. */
	if (!has_members && !pp_is_refusal(err))
		return -1;

	json_t *members = has_members ? json_array() : json_null();

	for (size_t i = 0; pp_type_member(type, i, &member); i++)
		pp_json_append(&members, member_json(&member));
	pp_type_describe(type, &info);
	*out = json_pack("{s:s, s:o, s:I, s:I, s:b, s:o}", "kind", pp_type_kind_name(info.kind),
			 "name", pp_json_text(info.name), "size", (json_int_t)info.size, "count",
			 (json_int_t)info.count, "signed", info.is_signed, "members", members);
	return 0;
}

json_t *pp_probe_add_report(json_t *object, const struct pp_resolution *resolution)
{
	json_t *omitted = json_array(), *cautions = json_array(), *notes = json_array();
	const struct pp_omission *omission;
	PP_SIZED(pp_caution, caution);
	const char *note;

	for (size_t i = 0; (omission = pp_resolution_omission(resolution, i)); i++)
		pp_json_append(
			&omitted,
			json_pack("{s:s, s:o, s:o, s:s, s:o}", "what",
				  omission->value ? "value" : "site", "name",
				  pp_json_text(omission->value), "address",
				  pp_json_hex(omission->address), "reason",
				  pp_reason_name(omission->reason), "message",
				  pp_json_text(
					  pp_cli_advise(omission->message, omission->hint).text)));
	for (size_t i = 0; pp_resolution_caution(resolution, i, &caution); i++)
		pp_json_append(&cautions,
			       json_pack("{s:s, s:o, s:o}", "code", pp_caution_name(caution.code),
					 "address", pp_json_hex(caution.address), "message",
					 pp_json_text(caution.message)));
	for (size_t i = 0; (note = pp_resolution_note(resolution, i)); i++)
		pp_json_append(&notes, pp_json_text(note));

	json_auto_t *report = json_pack("{s:o, s:o, s:o}", "omitted", omitted, "cautions", cautions,
					"notes", notes);

	if (json_object_update(object, report))
		json_decref(PP_TAKE(object));
	return object;
}
