#include "render/bpf/section.h"

#include <strings.h>

static const char blanks[] = " \t\r\n";

bool pp_bpf_section_has_spec(const char *name)
{
	return name[strcspn(name, "=/")] == '=';
}

bool pp_bpf_section_takes_value(const char *value)
{
	return *value && !strchr(value, ';') && !strchr(blanks, value[0]) &&
	       !strchr(blanks, value[strlen(value) - 1]);
}

static char *trim(char *text)
{
	size_t length;

	text += strspn(text, blanks);
	for (length = strlen(text); length && strchr(blanks, text[length - 1]); length--)
		text[length - 1] = '\0';
	return text;
}

static int parse_switch(const char *key, const char *value, bool *out, struct pp_error *err)
{
	static const char *const spellings[][2] = {
		{ "no", "yes" }, { "n", "y" }, { "0", "1" }, { "off", "on" }, { "false", "true" },
	};

	for (size_t i = 0; i < PP_COUNT(spellings); i++) {
		*out = !strcasecmp(value, spellings[i][true]);
		if (*out || !strcasecmp(value, spellings[i][false]))
			return 0;
	}
	return pp_fail(err, PP_BAD_SPEC, "%s= takes yes or no, not '%s'", key, value);
}

static int set_file(struct pp_bpf_section *section, const char **file, const char *key,
		    const char *value, struct pp_error *err)
{
	if (!*value)
		return pp_fail(err, PP_BAD_SPEC, "%s= needs a value", key);
	if (section->exec || section->module)
		return pp_fail(err, PP_BAD_SPEC, "only one exec= or module= can be given");
	*file = value;
	return 0;
}

static int parse_setting(char *text, struct pp_bpf_section *section, struct pp_error *err)
{
	const char *key = trim(strsep(&text, "="));
	const char *value = text ? trim(text) : "";
	bool enabled;

	if (!strcmp(key, "exec"))
		return set_file(section, &section->exec, key, value, err);
	if (!strcmp(key, "module"))
		return set_file(section, &section->module, key, value, err);
	/* These probes have no name in the kernel, so there is no clash to force. */
	if (!strcmp(key, "force"))
		return parse_switch(key, value, &enabled, err);
	if (strcmp(key, "inlines"))
		return pp_fail(err, PP_BAD_SPEC,
			       "unknown key '%s'; before a ';' come exec=, module=, inlines= and "
			       "force=",
			       key);
	if (parse_switch(key, value, &enabled, err))
		return -1;
	section->no_inlines = !enabled;
	return 0;
}

int pp_bpf_section_parse(const char *name, struct pp_arena *arena, struct pp_bpf_section *out,
			 struct pp_error *err)
{
	struct pp_bpf_section section = { 0 };
	char *rest = pp_arena_strndup(arena, name, strlen(name));

	if (!rest)
		return pp_fail_no_memory(err);
	while (strchr(rest, ';'))
		if (parse_setting(strsep(&rest, ";"), &section, err))
			return -1;
	section.spec = trim(rest);
	if (!strchr(section.spec, '='))
		return pp_fail(err, PP_BAD_SPEC, "the name must end with EVENT=SPEC");
	*out = section;
	return 0;
}
