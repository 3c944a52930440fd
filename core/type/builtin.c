/* The types that a cast can name without debug information. */
#include <stdio.h>

#include "type/type.h"

enum {
	WORD = UINT8_MAX /* as a size */
};

static const struct builtin {
	const char *name;
	uint8_t size;
	bool is_signed, is_alias;
} builtins[] = {
	{ "void", 0, false, false },	    { "char", 1, false, false },
	{ "signed char", 1, true, false },  { "unsigned char", 1, false, false },
	{ "short", 2, true, false },	    { "unsigned short", 2, false, false },
	{ "int", 4, true, false },	    { "unsigned", 4, false, false },
	{ "long", WORD, true, false },	    { "unsigned long", WORD, false, false },
	{ "long long", 8, true, false },    { "unsigned long long", 8, false, false },
	{ "bool", 1, false, false },	    { "_Bool", 1, false, false },
	{ "float", 4, true, false },	    { "double", 8, true, false },
	{ "size_t", WORD, false, true },    { "ssize_t", WORD, true, true },
	{ "uintptr_t", WORD, false, true }, { "intptr_t", WORD, true, true },
	{ "uint8_t", 1, false, true },	    { "int8_t", 1, true, true },
	{ "uint16_t", 2, false, true },	    { "int16_t", 2, true, true },
	{ "uint32_t", 4, false, true },	    { "int32_t", 4, true, true },
	{ "uint64_t", 8, false, true },	    { "int64_t", 8, true, true },
	{ "u8", 1, false, true },	    { "s8", 1, true, true },
	{ "u16", 2, false, true },	    { "s16", 2, true, true },
	{ "u32", 4, false, true },	    { "s32", 4, true, true },
	{ "u64", 8, false, true },	    { "s64", 8, true, true },
};

static bool is_called(const struct pp_type_view *type, const char *name)
{
	return !strcmp(type->builtin, name);
}

static enum pp_type_kind kind_of(const struct pp_type_view *type)
{
	if (type->kind != PP_SHAPE_INTEGER)
		return type->kind == PP_SHAPE_VOID ? PP_TYPE_VOID : PP_TYPE_FLOAT;
	return is_called(type, "bool") || is_called(type, "_Bool") ? PP_TYPE_BOOL : PP_TYPE_INTEGER;
}

static uint64_t identity_of(const struct pp_type_view *type)
{
	return (uintptr_t)type->builtin;
}

static void spell(const struct pp_type_view *type, struct pp_text *out)
{
	pp_text_add(out, "%s", type->builtin);
}

/* Drops the words that C lets one leave out: "signed long int" is "long". */
static void shorten(const char *name, char *out, size_t size)
{
	size_t length;

	if (pp_starts_with(name, "signed ") && strcmp(name, "signed char") != 0)
		name += strlen("signed ");
	snprintf(out, size, "%s", strcmp(name, "signed") ? name : "int");
	length = strlen(out);
	if (length > strlen(" int") && !strcmp(out + length - strlen(" int"), " int"))
		out[length - strlen(" int")] = '\0';
}

bool pp_builtin_type(const struct pp_arch *arch, const char *name, struct pp_type_view *out)
{
	static const struct pp_type_ops ops = {
		.kind = kind_of, .identity = identity_of, .is_called = is_called, .spell = spell
	};
	const struct builtin *found = builtins, *end = builtins + PP_COUNT(builtins);
	char shortest[32];

	shorten(name, shortest, sizeof(shortest));
	while (found < end && strcmp(found->name, shortest) != 0)
		found++;
	if (found == end)
		return false;
	*out = (struct pp_type_view){ .ops = &ops,
				      .kind = found->size ? PP_SHAPE_INTEGER : PP_SHAPE_VOID,
				      .size = found->size == WORD ? arch->word_size : found->size,
				      .is_signed = found->is_signed,
				      .has_alias = found->is_alias,
				      .builtin = found->name };
	if (is_called(out, "char"))
		out->is_signed = arch->has_signed_char;
	if (is_called(out, "float") || is_called(out, "double"))
		out->kind = PP_SHAPE_FLOAT;
	return true;
}
